//! The points behind each of several planes.

use super::boxes::Boxes;
use super::query::{NodeTest, Query};
use super::region::RegionTest;
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::{Corners, Points};
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::exact::{Plane, unit_scale};
use crate::simd::{Lanes, Simd};
use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

/// Further planes do not filter.
const MOST_PLANES: usize = 16;

/// The points `x` with `normal · (x - point) <= offset`. The normal may have any length.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    pub point: DVec3,
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// The points up to `distance` above it.
    pub fn half_space(&self, distance: f64) -> HalfSpace {
        let normal = self.normal * unit_scale(self.normal);
        HalfSpace { point: self.origin, normal, offset: distance * self.height_of_a_unit() }
    }
}

/// The reach adds to the first plane's offset, so traversals go along that plane's normal.
pub struct Convex<'a>(pub &'a [HalfSpace]);

/// The local points `p` with `normal · p <= height + reach * rate`.
struct LocalPlane {
    normal: Vec3,
    height: f64,
    rate: f64,
    /// For no reach.
    limit: f32,
}

pub struct LocalConvex(ArrayVec<LocalPlane, MOST_PLANES>);

impl Query for Convex<'_> {
    type Local = LocalConvex;

    fn seen_in(&self, frame: &Frame) -> LocalConvex {
        LocalConvex(self.0.iter().take(MOST_PLANES).map(|plane| LocalPlane::new(plane, frame)).collect())
    }
}

impl LocalPlane {
    fn new(plane: &HalfSpace, frame: &Frame) -> Self {
        let (normal, height) = frame.plane(plane.point, plane.normal, plane.offset);
        let rate = normal.abs().element_sum().recip();
        let mut local = if rate.is_normal() && (height * rate).is_finite() {
            Self { normal: (normal * rate).as_vec3(), height: height * rate, rate, limit: 0.0 }
        } else {
            // The frame cannot locate this plane, so everything must pass.
            Self { normal: Vec3::ZERO, height: 1.0, rate: 0.0, limit: 0.0 }
        };
        local.limit = local.limit_for(0.0);
        local
    }

    #[inline(always)]
    fn limit_for(&self, reach: f64) -> f32 {
        let height = self.height + reach * self.rate;
        let rounding = (self.height.abs() + height.abs()) * f64::from(2.0 * F32_ROUNDING);
        ((height + rounding) as f32).min(f32::MAX)
    }

    #[inline(always)]
    fn height_of<S: Simd>(&self, simd: S, [x, y, z]: Points<S>) -> S::F32 {
        let normal = self.normal;
        x.mul_add(simd.splat(normal.x), y.mul_add(simd.splat(normal.y), z * simd.splat(normal.z)))
    }
}

/// More than the error of the height of a triangle's corner.
#[inline(always)]
pub(super) fn margin_of<S: Simd>(simd: S, corners: &Corners<S>) -> S::F32 {
    let mut magnitude = simd.splat(0.0);
    for coordinate in corners.as_flattened() {
        magnitude = magnitude.max(coordinate.abs());
    }
    magnitude * simd.splat(8.0 * F32_ROUNDING)
}

impl LocalConvex {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// How far points lie beyond one of the planes. `limit` is that of the first.
    #[inline(always)]
    pub(super) fn excess<S: Simd>(&self, simd: S, plane: usize, points: Points<S>, limit: f32) -> S::F32 {
        self.0[plane].height_of(simd, points)
            - simd.splat(if plane == 0 { limit } else { self.0[plane].limit })
    }

    /// `lowest` gives a lower bound of the heights along a plane's normal.
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, limit: f32, lowest: impl Fn(&LocalPlane) -> S::F32) -> (u32, S::F32) {
        let Some((first, others)) = self.0.split_first() else { return (u32::MAX, simd.splat(0.0)) };
        let keys = lowest(first);
        let mut met = keys.at_most(simd.splat(limit));
        for plane in others {
            met &= lowest(plane).at_most(simd.splat(plane.limit));
        }
        (met, keys)
    }
}

impl NodeTest for LocalConvex {
    #[inline(always)]
    fn limit(&self, reach: f64) -> f32 {
        self.0.first().map_or(0.0, |first| first.limit_for(reach))
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let boxes = Boxes::of(simd, node);
        let (met, keys) = self.meet(
            simd,
            limit,
            #[inline(always)]
            |plane| {
                let side = |axis: usize| if plane.normal[axis] < 0.0 { &boxes.max } else { &boxes.min }[axis];
                plane.height_of(simd, [side(0), side(1), side(2)])
            },
        );
        (met & boxes.min[0].at_most(boxes.max[0]), keys)
    }
}

impl RegionTest for LocalConvex {
    #[inline(always)]
    fn test_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32) {
        let (margin, [a, b, c]) = (margin_of(simd, corners), *corners);
        self.meet(
            simd,
            limit,
            #[inline(always)]
            |plane| {
                plane.height_of(simd, a).min(plane.height_of(simd, b)).min(plane.height_of(simd, c)) - margin
            },
        )
    }
}
