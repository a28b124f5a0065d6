//! How far a host's rounding may have moved points and triangles from where they were meant.

use super::{Body, Surface};
use crate::error::Result;
use crate::exact::{Bounds, Triangle, length, two_to};
use crate::tree::TriangleSource;
use crate::work::Work;
use glam::DVec3;

/// Relative errors that allow for a few operations in each precision.
const F64_ERROR: f64 = two_to(-48);
const F32_ERROR: f64 = two_to(-22);

/// The magnitude up to which some positions' coordinates were rounded to f32. Zero if they show no sign of it.
#[derive(Clone, Copy)]
pub struct F32Range(f64);

impl F32Range {
    pub const ALL: Self = Self(f64::INFINITY);

    /// None if it does not fit in f32.
    pub fn of_point(point: DVec3) -> Option<Self> {
        f32_evidence(point).map(Self)
    }

    pub(super) fn of_mesh(positions: &[DVec3], work: &Work) -> Result<Self> {
        let mut range = 0f64;
        for (step, &position) in positions.iter().enumerate() {
            work.poll_at(step)?;
            let Some(evidence) = f32_evidence(position) else { return Ok(Self(0.0)) };
            range = range.max(evidence);
        }
        Ok(Self(range))
    }

    /// Along each axis, for coordinates up to those of `position`.
    pub fn error_at(self, position: DVec3) -> DVec3 {
        position.abs().min(DVec3::splat(self.0)) * F32_ERROR
    }
}

/// The range that one position vouches for, or None if it does not fit in f32.
///
/// Round numbers fit without having been rounded, even at map coordinates, where the error of f32 would
/// be a metre. So whole sixteenths are no evidence. Any other coordinate also vouches for somewhat larger
/// ones, which may be round by chance.
#[inline]
fn f32_evidence(position: DVec3) -> Option<f64> {
    (position.as_vec3().as_dvec3() == position).then(|| {
        let sixteenths = 16.0 * position.abs().min(DVec3::splat(two_to(20)));
        let is_round = sixteenths.as_ivec3().as_dvec3().cmpeq(sixteenths);
        16.0 * DVec3::select(is_round, DVec3::ZERO, position.abs()).max_element()
    })
}

/// Bounds on the error of placed triangles, in the target's units.
pub struct Rounding {
    /// In any direction: f64 at their place, and f32 at their size, since they may have been f32 in some
    /// frame of their own.
    pub isotropic: f64,
    /// Along each axis, for a mesh whose coordinates are f32.
    pub per_axis: DVec3,
}

impl Body<'_> {
    pub fn rounding_of(&self, triangle: u32) -> Rounding {
        let Triangle([a, b, c]) = self.triangle(triangle);
        let longest_edge = length(b - a).max(length(c - b)).max(length(a - c));
        self.rounding_within(&self.shape.triangle(triangle).bounds(), longest_edge)
    }

    /// A bound, over its triangles, on `isotropic` plus three times the largest of `per_axis`.
    pub fn most_rounding(&self) -> f64 {
        let bounds = self.shape.bounds();
        if bounds.is_empty() {
            return 0.0;
        }
        let size = (self.placement.transform.axes.abs() * bounds.size()).element_sum();
        let rounding = self.rounding_within(&bounds, size);
        rounding.isotropic + 3.0 * rounding.per_axis.max_element()
    }

    fn rounding_within(&self, local: &Bounds, size: f64) -> Rounding {
        let transform = &self.placement.transform;
        Rounding {
            isotropic: F64_ERROR * transform.magnitude_over(local) + F32_ERROR * size,
            per_axis: transform.axes.abs() * self.shape.f32_range().error_at(local.reach_from(DVec3::ZERO)),
        }
    }
}
