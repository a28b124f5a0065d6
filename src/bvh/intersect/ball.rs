//! The points within the reach of a centre.

use super::boxes::Boxes;
use super::query::{NodeTest, Query};
use super::region::RegionTest;
use crate::bvh::aabb::{Aabb, F32_ROUNDING};
use crate::bvh::block::{Corners, Points};
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::exact::two_to;
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3A};

/// Past this, a squared distance could overflow f32.
const FARTHEST: f64 = two_to(60);

pub struct Ball(pub DVec3);

/// Its keys are squared local distances.
pub struct LocalBall {
    centre: Vec3A,
    /// How far the centre and the BVH's geometry may be off, together.
    padding: f64,
    /// How far rounding to f32 has moved a corner that is near the centre.
    rounding: f32,
    /// The most that a world length can measure here.
    stretch: f64,
}

impl Query for Ball {
    type Local = LocalBall;

    #[inline(always)]
    fn seen_in(&self, frame: &Frame) -> LocalBall {
        let centre = frame.point(self.0);
        let distance = centre.abs().element_sum();
        let padding = 2.0 * frame.error_from(self.0) + f64::from(F32_ROUNDING) * distance;
        if distance + padding < FARTHEST {
            let rounding = 2.0 * F32_ROUNDING * centre.abs().max_element() as f32;
            LocalBall { centre: centre.as_vec3a(), padding, rounding, stretch: frame.stretch }
        } else {
            LocalBall { centre: Vec3A::ZERO, padding: f64::INFINITY, rounding: 0.0, stretch: 1.0 }
        }
    }
}

impl LocalBall {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, limit: f32) -> (u32, S::F32) {
        let squared = boxes.squared_distances(simd, &Aabb { min: self.centre, max: self.centre });
        (squared.at_most(simd.splat(limit)), squared)
    }

    /// A guess at the limit for the true distance of a triangle with this key. Nothing may rely on it.
    #[inline(always)]
    pub fn likely_limit(&self, key: f32) -> f32 {
        let radius = key.sqrt() * 1.001 + (self.padding as f32 + 2.0 * self.rounding + 32.0 * F32_ROUNDING);
        radius * radius
    }
}

impl NodeTest for LocalBall {
    #[inline(always)]
    fn limit(&self, reach: f64) -> f32 {
        let radius = (reach * self.stretch + self.padding) * (1.0 + 8.0 * f64::from(F32_ROUNDING));
        ((radius * radius) as f32).min(f32::MAX)
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        self.test_boxes(simd, &Boxes::of(simd, node), limit)
    }
}

impl RegionTest for LocalBall {
    /// No point of a triangle is nearer than its nearest corner is along any one direction. That holds
    /// however rounding has bent the direction, and is tight for the normal or the way to the nearest edge.
    #[inline(always)]
    fn test_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32) {
        let (met, to_boxes) = self.test_boxes(simd, &Boxes::around(simd, corners), limit);
        if met == 0 {
            return (0, to_boxes);
        }
        let (zero, one, tiny) = (simd.splat(0.0), simd.splat(1.0), simd.splat(f32::MIN_POSITIVE));
        let centre = [simd.splat(self.centre.x), simd.splat(self.centre.y), simd.splat(self.centre.z)];
        let arms = [minus(corners[0], centre), minus(corners[1], centre), minus(corners[2], centre)];
        let edges =
            [minus(corners[1], corners[0]), minus(corners[2], corners[1]), minus(corners[0], corners[2])];

        let (mut to_edge, mut least, mut longest) = (arms[0], simd.splat(f32::INFINITY), zero);
        for (arm, edge) in arms.into_iter().zip(edges) {
            let share = ((zero - dot(arm, edge)) / (dot(edge, edge) + tiny)).max(zero).min(one);
            let closest = [
                edge[0].mul_add(share, arm[0]),
                edge[1].mul_add(share, arm[1]),
                edge[2].mul_add(share, arm[2]),
            ];
            let squared = dot(closest, closest);
            for axis in 0..3 {
                to_edge[axis] = squared.if_at_most(least, closest[axis], to_edge[axis]);
                longest = longest.max(arm[axis].abs());
            }
            least = least.min(squared);
        }
        let [[ax, ay, az], [bx, by, bz], _] = edges;
        let normal = [ay.mul_sub(bz, az * by), az.mul_sub(bx, ax * bz), ax.mul_sub(by, ay * bx)];
        let error = longest.mul_add(simd.splat(8.0 * F32_ROUNDING), simd.splat(self.rounding));
        let keys =
            clearance(simd, &arms, normal, error).max(clearance(simd, &arms, to_edge, error)).max(to_boxes);
        (met & keys.at_most(simd.splat(limit)), keys)
    }
}

/// A lower bound on the squared distance to a triangle, from its corners' heights along `direction`.
#[inline(always)]
fn clearance<S: Simd>(simd: S, arms: &Corners<S>, [x, y, z]: Points<S>, error: S::F32) -> S::F32 {
    let (zero, scale) =
        (simd.splat(0.0), simd.splat(1.0) / (x.abs() + y.abs() + z.abs() + simd.splat(1e-36)));
    let direction = [x * scale, y * scale, z * scale];
    let [a, b, c] = [dot(arms[0], direction), dot(arms[1], direction), dot(arms[2], direction)];
    let height = (a.min(b).min(c).max(zero - a.max(b).max(c)) - error).max(zero);
    // The squared length is at least 1/3, unless the direction was all but zero.
    height * height * simd.splat(1.0 - 16.0 * F32_ROUNDING) / dot(direction, direction).max(simd.splat(0.25))
}

#[inline(always)]
fn minus<L: Lanes>(a: [L; 3], b: [L; 3]) -> [L; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot<L: Lanes>(a: [L; 3], b: [L; 3]) -> L {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}
