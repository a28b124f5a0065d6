//! Questions about points. The header follows this order.

mod inside;

mod drape;
mod visibility;

pub use drape::*;
pub use inside::*;
pub use visibility::*;
