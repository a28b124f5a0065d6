//! Queries that have a volume, and so test triangles as they do boxes.

use super::query::{NodeTest, Query};
use crate::bvh::aabb::MARGIN;
use crate::bvh::block::{Corners, Points, TriangleBlock};
use crate::bvh::node::Node;
use crate::simd::{Lanes, Simd};

pub trait Region: Query<Local: RegionTest> {}

impl<Q: Query<Local: RegionTest>> Region for Q {}

pub trait RegionTest: NodeTest {
    /// As `test_node`. The corners have no margin: each coordinate is off by a rounding and the frame's error.
    fn test_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32);
}

pub struct Boxes<S: Simd> {
    pub min: Points<S>,
    pub max: Points<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn of(simd: S, Node { planes: [x, y, z], .. }: &Node) -> Self {
        let min = [simd.load(&x[0]), simd.load(&y[0]), simd.load(&z[0])];
        Self { min, max: [simd.load(&x[1]), simd.load(&y[1]), simd.load(&z[1])] }
    }

    #[inline(always)]
    pub fn around(simd: S, [a, b, c]: &Corners<S>) -> Self {
        let (mut min, mut max) = (*a, *a);
        for axis in 0..3 {
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            min[axis] = low.abs().mul_add(simd.splat(-MARGIN), low);
            max[axis] = high.abs().mul_add(simd.splat(MARGIN), high);
        }
        Self { min, max }
    }
}

impl TriangleBlock {
    /// The lanes in use that may lie in a region, and their keys.
    #[inline(always)]
    pub fn test_region<S: Simd>(&self, simd: S, region: &impl RegionTest, limit: f32) -> (u32, S::F32) {
        let corners = self.corners(simd);
        let (met, keys) = region.test_triangles(simd, &corners, limit);
        (met & corners[0][0].at_most(corners[0][0]), keys)
    }
}
