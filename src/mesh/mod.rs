//! Triangles in a host's numbering: as it hands them over, as we keep them, and as it places them.

mod body;
mod closure;
mod geometry;
mod parts;
mod shape;

pub use body::{Body, Placement, Surface};
pub use closure::Closure;
pub use geometry::{Geometry, Indices, Precision, Strided};
pub use parts::{Part, Parts};
pub use shape::Shape;
