//! The questions. Each walks the trees for candidates, and has `exact` judge them.

pub mod clash;
mod filter;
mod hit;
#[allow(dead_code)]
pub mod inside;
pub mod ray;
#[allow(dead_code)]
mod scan;
mod target;

pub use filter::{Admission, Filter, Selector};
pub use hit::{Hit, Sides};
#[allow(unused_imports)]
pub use scan::Scan;
pub use target::Target;
