//! Geometry in plain f64, for answers that have a tolerance anyway.
//!
//! Errors here are a few ulps of the coordinates. The exact layer would spend most of its time on flush
//! faces, telling nanometres from zero.

mod facet;
mod facet_pair;
mod overlay;
mod polygon;
mod triangulate;

pub use facet::{Facet, Offset, across, span};
pub use facet_pair::{Escape, Witness, nearest_points, planes_part};
pub use overlay::{Labeller, Tagged, outlines};
pub use polygon::Polygon;
pub use triangulate::Triangulator;
