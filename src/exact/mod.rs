//! The definitions that answers are made of, on the host's own f64 triangles. No tree appears here.
//! `docs/error-bounds.md` derives the constants.

mod bounds;
mod compensated;
mod cone;
mod crossing;
mod dyadic;
mod error_free;
mod float;
mod nearest;
mod number;
mod plane;
mod polyhedron;
mod polynomial;
mod ray;
mod sectors;
mod sphere;
mod transform;
mod triangle;
mod upward;
mod vector;
mod volume;
mod winding;

pub use bounds::Bounds;
pub use cone::{Cone, Spot};
pub use crossing::{Details, T_ERROR};
pub use float::two_to;
pub use nearest::{DISTANCE_ERROR, DISTANCE_UNDERFLOW, Nearest};
pub use plane::Plane;
pub use ray::Ray;
pub use sectors::{Sectors, Wedge};
pub use sphere::Sphere;
pub use transform::Transform;
pub use triangle::Triangle;
pub use vector::{length, position_key, pseudo_angle, unit, unit_scale};
pub use volume::cross_terms;
pub use winding::Winding;
