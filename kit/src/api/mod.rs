//! Thin safe wrappers over the C ABI. They add ownership and `Result`, and no logic of their own.
//!
//! Values keep their C types (`plumb_ray`, `plumb_hit`), which this module re-exports with the constants.
#![allow(unsafe_code)]

mod clashes;
mod error;
mod files;
mod filter;
mod geometry;
mod lists;
mod mesh;
mod options;
mod points;
mod regions;
mod scene;
mod target;
mod values;

pub use clashes::{ClashSearch, EVERY_CLASH_KIND};
pub use error::{Error, Result, check};
pub use files::{MeshArrays, interpolate_loaded};
pub use filter::{Filter, PreparedFilter};
pub use geometry::{Geometry, raycast_triangle};
pub use lists::Lists;
pub use mesh::Mesh;
pub use options::{Build, Progress, Query};
pub use plumbray::ffi::*;
pub use points::{PointQueries, Sky};
pub use regions::{RegionQueries, Section, between, plane, sphere};
pub use scene::{Edit, Scene, Tags};
pub use target::Target;
pub use values::{IDENTITY, array, element, found, ray, transform, translation, vec3, whole_model};

/// A default `$type` with its `struct_size` set, and any fields given.
#[macro_export]
macro_rules! sized {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let sized = $type { struct_size: size_of::<$type>() as u32, $($field $(: $value)?,)* ..Default::default() };
        sized
    }};
}
