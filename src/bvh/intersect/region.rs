//! Queries that have a volume, and so test triangles as they do boxes.

use super::query::{NodeTest, Query};
use crate::bvh::block::{Corners, TriangleBlock};
use crate::simd::{Lanes, Simd};

pub trait Region: Query<Local: RegionTest> {}

impl<Q: Query<Local: RegionTest>> Region for Q {}

pub trait RegionTest: NodeTest {
    /// As `test_node`. The corners have no margin: each coordinate is off by a rounding and the frame's error.
    fn test_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32);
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
