//! The questions. Each walks the trees for candidates, and has `exact` judge them.

pub mod clash;
mod filter;
mod gather;
mod hit;
pub mod inside;
mod nearest;
pub mod pick;
pub mod ray;
#[allow(dead_code)]
mod scan;
pub mod section;
pub mod select;
pub mod spans;
mod target;
pub mod visibility;

pub use filter::{Admission, Filter, Selector};
pub use gather::View;
pub use hit::{Hit, Sides};
pub use nearest::nearest;
pub use scan::Scan;
pub use target::Target;
