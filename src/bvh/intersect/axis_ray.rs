//! A ray along one of a BVH's own axes, which is the cheapest way to count the surfaces around a point.

use super::boxes::{BoxOverlap, Boxes};
use super::ray::{Cull, RaySetup, WorldRay};
use crate::bvh::aabb::{Aabb, F32_ROUNDING};
use crate::bvh::block::TriangleBlock;
use crate::bvh::frame::Frame;
use crate::exact::{Bounds, Ray, two_to};
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3A};

pub struct AxisRay {
    setup: RaySetup,
    /// A box around the ray, as far as it matters.
    pub bounds: BoxOverlap,
}

/// Lanes of a block. The ray crosses the first two kinds from opposite sides, clear of edges and its start.
#[derive(Default)]
pub struct AxisCrossings {
    pub positive: u32,
    pub negative: u32,
    pub unsure: u32,
}

impl AxisRay {
    /// The shortest way from `point` out of `bounds`. None if the frame cannot locate it.
    #[inline(always)]
    pub fn leaving(point: DVec3, bounds: &Bounds, frame: &Frame) -> Option<Self> {
        let (origin, error) = (frame.point(point), frame.error_from(point));
        let (low, high) = frame.extent_from(point, bounds);
        if !(error < two_to(-11) && (origin.abs() + (high - low)).element_sum() < two_to(10)) {
            return None;
        }
        let (start, low, high) = (origin.as_vec3a(), low.as_vec3a(), high.as_vec3a());
        let axis = (-low).min(high).min_position();
        let (forward, far) =
            std::hint::select_unpredictable(high[axis] <= -low[axis], (1.0, high), (-1.0, low));
        let way = Vec3A::AXES[axis] * far * 1.001;
        let margin = 4.0 * (F32_ROUNDING * start.abs().max_element() + error as f32);
        let (min, max) = (start + way.min(Vec3A::ZERO) - margin, start + way.max(Vec3A::ZERO) + margin);
        let local = Ray { origin, direction: DVec3::AXES[axis] * forward, t_min: 0.0, t_max: f64::INFINITY };
        let setup = WorldRay::ordinary(&local).set_up(error, error).setup;
        Some(Self { setup, bounds: BoxOverlap(Aabb { min, max }) })
    }
}

impl TriangleBlock {
    #[inline(always)]
    pub fn test_axis_ray<S: Simd>(&self, simd: S, ray: &AxisRay) -> AxisCrossings {
        let edges = self.edge_functions(simd, &ray.setup, Cull::None);
        if !edges.may_pierce() {
            return AxisCrossings::default();
        }
        let (found, finite) = (edges.candidates(simd, &ray.setup), simd.splat(f32::MAX));
        let (sure, positive) = (found.proved_by.at_most(finite), edges.positive_lanes());
        let mut unsure = found.earliest.at_most(finite) & !sure;
        if unsure != 0 {
            // A triangle whose plane holds the ray is unsure, however far to the side it lies.
            unsure &= Boxes::around(simd, &self.corners(simd)).overlapping(simd, &ray.bounds.0);
        }
        AxisCrossings { positive: sure & positive, negative: sure & !positive, unsure }
    }
}
