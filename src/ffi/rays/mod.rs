//! Rays and picks. The header follows this order.

mod cast;
mod direct;
mod pick;

pub use cast::*;
pub use direct::*;
pub use pick::*;
