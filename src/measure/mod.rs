//! Geometry in plain f64, for answers that have a tolerance anyway.
//!
//! Errors here are a few ulps of the coordinates. The exact layer would spend most of its time on flush
//! faces, telling nanometres from zero.

mod cell;
mod delaunay;
mod facet;
mod facet_pair;
mod hull;
mod least_norm;
mod oriented_box;
mod overlay;
mod polygon;
mod rounding;
mod swept_pair;
mod tight_box;
mod triangulate;

pub use cell::Cell;
pub use delaunay::delaunay;
pub use facet::{Facet, Offset, extent_along, perpendicular_part};
pub use facet_pair::{
    Witness, intervals_are_disjoint, is_a_contact_normal, nearest_points, penetration_depth, planes_separate,
    separating_axes,
};
pub use hull::{
    convex_hull, hull_area, hull_centroid, hulls_meet, least_rectangle, rectangle_along, sides_of,
};
pub use least_norm::{Constraint, least_norm};
pub use oriented_box::OrientedBox;
pub use overlay::{Labeller, Tagged, outlines};
pub use polygon::{Polygon, vector_area};
pub use rounding::{
    F32_ERROR, F32Range, F64_ERROR, f32_rounding_of, given_rounding_of, noise_of, rounding_of,
};
pub use swept_pair::{Graze, Passage, shadow_of, shadow_overlap};
pub use tight_box::TightBox;
pub use triangulate::Triangulator;
