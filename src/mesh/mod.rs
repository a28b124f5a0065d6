//! Triangle meshes: as the host hands them over (`Geometry`), as the library keeps them (`Shape`), and placed
//! (`Body`).

mod body;
mod collision;
mod dipoles;
mod extras;
mod geometry;
mod indexed;
mod material;
mod parts;
mod placement;
mod rounding;
mod seams;
mod shape;
mod winding_estimate;

pub use body::Body;
pub use collision::{CollisionMesh, Face, Insets, Kind};
pub use dipoles::Dipoles;
pub use extras::{CornerValues, Extras, NO_VALUE};
pub use geometry::{Geometry, Indices, Precision, Strided};
pub use material::Windings;
pub use parts::{Part, Parts};
pub use placement::{ElementId, Placement, Surface};
pub use rounding::Rounding;
pub use seams::{Closure, Seams};
pub use shape::{Material, Shape};
