//! The points within the reach of a centre.

use super::probe::{Boxes, Probe, Region};
use super::{F32_ROUNDING, Frame};
use crate::exact::two_to;
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3};

/// Past this, a squared distance could overflow f32.
const FARTHEST: f64 = two_to(60);

pub struct Ball(pub DVec3);

/// Its keys are squared local distances.
pub struct LocalBall {
    centre: Vec3,
    /// How far the centre and the tree's geometry may be off, together.
    padding: f64,
    /// The most that a world length can measure here.
    stretch: f64,
}

impl Region for Ball {
    type Local = LocalBall;

    #[inline(always)]
    fn seen_in(&self, frame: &Frame) -> LocalBall {
        let centre = frame.point(self.0);
        let distance = centre.abs().element_sum();
        let padding = 2.0 * frame.slack_from(self.0) + f64::from(F32_ROUNDING) * distance;
        if distance + padding < FARTHEST {
            LocalBall { centre: centre.as_vec3(), padding, stretch: frame.stretch() }
        } else {
            LocalBall { centre: Vec3::ZERO, padding: f64::INFINITY, stretch: 1.0 }
        }
    }
}

impl Probe for LocalBall {
    #[inline(always)]
    fn limit(&self, reach: f64) -> f32 {
        let radius = (reach * self.stretch + self.padding) * (1.0 + 8.0 * f64::from(F32_ROUNDING));
        ((radius * radius) as f32).min(f32::MAX)
    }

    #[inline(always)]
    fn meet_boxes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, limit: f32) -> (u32, S::F32) {
        let mut squared = simd.splat(0.0);
        for axis in 0..3 {
            let centre = simd.splat(self.centre[axis]);
            let gap = (boxes.min[axis] - centre).max(centre - boxes.max[axis]).max(simd.splat(0.0));
            squared = gap.mul_add(gap, squared);
        }
        (squared.at_most(simd.splat(limit)), squared)
    }
}
