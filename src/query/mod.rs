//! The questions. Each walks the trees for candidates, and has `exact` judge them.

mod filter;
mod hit;
pub mod ray;
mod target;

pub use filter::{Admission, Filter, Selector};
pub use hit::{Hit, Sides};
pub use target::Target;
