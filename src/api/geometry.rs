//! Short ways to write the library's input.
//!
//! For other formats, fill in a [`Geometry`] or a [`Strided`]. A call panics if the bytes are too few for the counts.

use crate::error::Result;
use crate::exact::{Bounds, Plane, Ray, Sphere};
use crate::limits;
use crate::memory::Unaligned;
use crate::mesh::{Geometry, Indices, Part, Precision, Strided};
use crate::simd::{f64_bytes, u32_bytes};
use glam::DVec3;

impl Ray {
    /// From `t = 0`, with no upper limit.
    pub fn new(origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), direction: direction.into(), t_min: 0.0, t_max: f64::INFINITY }
    }
}

impl Plane {
    pub fn new(origin: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), normal: normal.into() }
    }
}

impl Sphere {
    pub fn new(centre: impl Into<DVec3>, radius: f64) -> Self {
        Self { centre: centre.into(), radius }
    }
}

impl Bounds {
    pub fn between(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl<'a> Strided<'a> {
    /// `components` numbers for each vertex, with no gaps.
    pub fn packed(values: &'a [f64], components: usize) -> Self {
        let count = values.len().checked_div(components).unwrap_or(0);
        Self { bytes: f64_bytes(values), stride: 8 * components, precision: Precision::Double, count }
    }
}

impl<'a> Geometry<'a> {
    pub fn new(positions: &'a [[f64; 3]], triangles: &'a [[u32; 3]]) -> Self {
        let indices = Indices::U32(u32_bytes(triangles.as_flattened()));
        Self { indices, triangle_count: triangles.len(), ..Self::soup(positions) }
    }

    /// Every three positions are a triangle.
    pub fn soup(positions: &'a [[f64; 3]]) -> Self {
        Self {
            positions: Strided::packed(positions.as_flattened(), 3),
            indices: Indices::Consecutive,
            triangle_count: positions.len() / 3,
            parts: &[],
        }
    }

    /// If there are any parts, only triangles in one can be hit.
    pub fn with_parts(self, parts: &'a [Part]) -> Self {
        Self { parts: Unaligned::slice(parts), ..self }
    }

    pub(super) fn check_counts(&self) -> Result<()> {
        limits::check_count(self.triangle_count, limits::TRIANGLES, "triangles")?;
        limits::check_count(self.parts.len(), limits::TRIANGLES, "parts")?;
        limits::check_count(self.positions.count, limits::VERTICES, "vertices")
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        Self::around(points)
    }
}
