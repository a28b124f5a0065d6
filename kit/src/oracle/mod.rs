//! The right answers, by brute force and by other methods than the library's.

pub mod clashes;
pub mod facets;
pub mod points;
pub mod rational;
pub mod regions;
