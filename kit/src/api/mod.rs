//! A binding of the C ABI, for the tests of the boundary and for the benchmark. All else uses `plumbray`'s
//! own safe API.
//!
//! Values keep their C types (`plumb_ray`, `plumb_hit`), which this module re-exports with the constants.
#![allow(unsafe_code)]

mod clashes;
mod error;
mod filter;
mod geometry;
mod lists;
mod mesh;
mod models;
mod options;
mod points;
mod regions;
mod scene;
mod target;
mod values;

pub use clashes::{ClashSearch, listed_clashes};
pub use error::{Error, Result, check};
pub use filter::{Filter, PreparedFilter};
pub use geometry::{Geometry, raycast_triangle};
pub use lists::gather;
pub use mesh::Mesh;
pub use models::Built;
pub use options::{Build, Progress, Query};
pub use plumbray::Tags;
pub use plumbray::ffi::*;
pub use points::{PointQueries, Sky};
pub use regions::{RegionQueries, Section, between, plane, sphere};
pub use scene::{Edit, Scene};
pub use target::Target;
pub use values::{IDENTITY, array, c_ray, element, found, ray, transform, translation, vec3, whole_model};
