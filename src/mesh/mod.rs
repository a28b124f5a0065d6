//! Triangles in a host's numbering: as it hands them over, as we keep them, and as it places them.

mod body;
mod collision;
mod dipoles;
mod extras;
mod geometry;
mod material;
mod parts;
mod rounding;
mod seams;
mod shape;

pub use body::{Body, ElementId, Placement, Surface};
pub use collision::{CollisionMesh, Face, Insets, Kind};
pub use dipoles::Dipoles;
pub use extras::{CornerValues, Extras, NO_VALUE};
pub use geometry::{Geometry, Indices, Precision, Strided};
pub use material::{Material, Windings};
pub use parts::{Part, Parts};
pub use rounding::{F32Range, Rounding};
pub use seams::{Closure, Seams};
pub use shape::Shape;
