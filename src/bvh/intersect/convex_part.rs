//! The triangles that have a corner or a side in a convex region.
//!
//! Many more pass each of its planes alone: every long triangle that runs by aslant does.

use super::convex::{Convex, LocalConvex, margin_of};
use super::query::{NodeTest, Query};
use super::region::RegionTest;
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::Corners;
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::simd::{Lanes, Simd};

#[derive(Clone, Copy)]
pub enum TrianglePart {
    Corner,
    Side,
    Any,
}

/// A region, and the part of a triangle that must meet it.
pub struct ConvexPart<C>(pub C, pub TrianglePart);

impl Query for ConvexPart<Convex<'_>> {
    type Local = ConvexPart<LocalConvex>;

    fn seen_in(&self, frame: &Frame) -> Self::Local {
        ConvexPart(self.0.seen_in(frame), self.1)
    }
}

impl NodeTest for ConvexPart<LocalConvex> {
    #[inline(always)]
    fn limit(&self, reach: f64) -> f32 {
        self.0.limit(reach)
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        self.0.test_node(simd, node, limit)
    }
}

impl RegionTest for ConvexPart<LocalConvex> {
    #[inline(always)]
    fn test_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32) {
        let (met, keys) = self.0.test_triangles(simd, corners, limit);
        let parts = match self.1 {
            TrianglePart::Corner if met != 0 => self.test_corners(simd, corners, limit),
            TrianglePart::Side if met != 0 => self.test_sides(simd, corners, limit),
            _ => met,
        };
        (met & parts, keys)
    }
}

impl ConvexPart<LocalConvex> {
    #[inline(always)]
    fn test_corners<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> u32 {
        let (margin, mut within) = (margin_of(simd, corners), [u32::MAX; 3]);
        for plane in 0..self.0.len() {
            for at in 0..3 {
                within[at] &= self.0.excess(simd, plane, corners[at], limit).at_most(margin);
            }
        }
        within[0] | within[1] | within[2]
    }

    /// Liang and Barsky's clipping: a side is left if the shares that the planes cut off its two ends do not overlap.
    #[inline(always)]
    fn test_sides<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> u32 {
        let (margin, zero, tiny) = (margin_of(simd, corners), simd.splat(0.0), simd.splat(f32::MIN_POSITIVE));
        let mut cut_off = [[zero; 2]; 3];
        for plane in 0..self.0.len() {
            let (mut above, mut below) = ([zero; 3], [zero; 3]);
            for at in 0..3 {
                let excess = self.0.excess(simd, plane, corners[at], limit) - margin;
                (above[at], below[at]) = (excess.max(zero), (zero - excess).max(tiny));
            }
            for (from, [start, end]) in cut_off.iter_mut().enumerate() {
                let to = (from + 1) % 3;
                *start = start.max(above[from] / (above[from] + below[to]));
                *end = end.max(above[to] / (above[to] + below[from]));
            }
        }
        let [a, b, c] = cut_off;
        (a[0] + a[1]).min(b[0] + b[1]).min(c[0] + c[1]).at_most(simd.splat(1.0 + 16.0 * F32_ROUNDING))
    }
}
