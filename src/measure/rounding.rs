//! Bounds on how far a host's rounding may have moved a position, and the test for f32 coordinates.

use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use glam::DVec3;

/// Relative errors that allow for a few operations in each precision.
pub const F64_ERROR: f64 = two_to(-48);
pub const F32_ERROR: f64 = two_to(-22);

/// The magnitude up to which some positions' coordinates were rounded to f32. Zero if they show no sign of
/// such rounding.
#[derive(Clone, Copy)]
pub struct F32Range(f64);

impl F32Range {
    pub const ALL: Self = Self(f64::INFINITY);

    /// None if the point does not fit in f32.
    pub fn of_point(point: DVec3) -> Option<Self> {
        f32_evidence(point).map(Self)
    }

    pub fn of_mesh(positions: &[DVec3], job: &Job) -> Result<Self> {
        let mut range = 0f64;
        for (step, &position) in positions.iter().enumerate() {
            job.poll_at(step)?;
            let Some(evidence) = f32_evidence(position) else { return Ok(Self(0.0)) };
            range = range.max(evidence);
        }
        Ok(Self(range))
    }

    /// The error along each axis, for coordinates up to those of `position`.
    pub fn error_at(self, position: DVec3) -> DVec3 {
        position.abs().min(DVec3::splat(self.0)) * F32_ERROR
    }
}

/// The range that one position is evidence for, or None if it does not fit in f32.
///
/// Round numbers fit without having been rounded, even at map coordinates, where the error of f32 would be a
/// metre. So whole sixteenths are no evidence. Any other coordinate is also evidence for somewhat larger
/// ones, which may be round by chance.
#[inline]
fn f32_evidence(position: DVec3) -> Option<f64> {
    (position.as_vec3().as_dvec3() == position).then(|| {
        let sixteenths = 16.0 * position.abs().min(DVec3::splat(two_to(20)));
        let is_round = sixteenths.as_ivec3().as_dvec3().cmpeq(sixteenths);
        16.0 * DVec3::select(is_round, DVec3::ZERO, position.abs()).max_element()
    })
}

/// How far apart two copies of a vertex may lie through rounding alone: that of f64 at their place, and that
/// of f32 within a triangle of this size.
#[inline]
pub fn rounding_of(bounds: &Bounds) -> f64 {
    bounds.size().length() * two_to(-22) + noise_of(bounds)
}

/// `rounding_of` for the box of some of the host's positions, which may also have been rounded to f32 where
/// they stand.
pub fn given_rounding_of(bounds: &Bounds) -> f64 {
    rounding_of(bounds) + f32_rounding_of(bounds)
}

/// An ulp of f32 along each axis, if the box's coordinates are evidently f32. Capped at a small fraction of
/// the box, so that a tiny solid stays whole.
pub fn f32_rounding_of(bounds: &Bounds) -> f64 {
    let (Some(low), Some(high)) = (f32_evidence(bounds.min), f32_evidence(bounds.max)) else { return 0.0 };
    let range = low.max(high);
    let ulp = bounds.reach_from(DVec3::ZERO).min(DVec3::splat(range)).length() * two_to(-23);
    ulp.min(bounds.size().length() * two_to(-8))
}

/// Eight ulps of the largest coordinate.
#[inline]
pub fn noise_of(bounds: &Bounds) -> f64 {
    bounds.reach_from(DVec3::ZERO).max_element() * two_to(-49)
}
