//! Eight boxes, of a node's children or of triangles, and a box against them.

use super::query::NodeTest;
use crate::bvh::aabb::{Aabb, MARGIN};
use crate::bvh::block::{Corners, Points};
use crate::bvh::node::Node;
use crate::simd::{Lanes, Simd};
use glam::Vec3;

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

    /// How far each box is from `other` on each axis; negative where they overlap.
    #[inline(always)]
    fn gaps(&self, simd: S, other: &Aabb) -> [S::F32; 3] {
        let mut gaps = self.min;
        for (axis, gap) in gaps.iter_mut().enumerate() {
            *gap = (*gap - simd.splat(other.max[axis])).max(simd.splat(other.min[axis]) - self.max[axis]);
        }
        gaps
    }

    #[inline(always)]
    pub fn overlapping(&self, simd: S, other: &Aabb) -> u32 {
        let [x, y, z] = self.gaps(simd, other);
        x.max(y).max(z).at_most(simd.splat(0.0))
    }

    #[inline(always)]
    pub fn squared_distances(&self, simd: S, other: &Aabb) -> S::F32 {
        let ([x, y, z], zero) = (self.gaps(simd, other), simd.splat(0.0));
        let (x, y, z) = (x.max(zero), y.max(zero), z.max(zero));
        z.mul_add(z, y.mul_add(y, x * x))
    }
}

pub struct BoxOverlap(pub Aabb);

impl NodeTest for BoxOverlap {
    const IS_ORDERED: bool = false;

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, _: f32) -> (u32, S::F32) {
        (Boxes::of(simd, node).overlapping(simd, &self.0), simd.splat(0.0))
    }
}

/// Its keys are squared distances.
pub struct BoxDistance {
    pub query: Aabb,
    /// A unit normal and a margin. Boxes that the plane through `query.min` misses by more fail.
    pub plane: Option<(Vec3, f32)>,
}

impl NodeTest for BoxDistance {
    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let (boxes, zero) = (Boxes::of(simd, node), simd.splat(0.0));
        let keys = boxes.squared_distances(simd, &self.query);
        let mut met = keys.at_most(simd.splat(limit));
        if let Some((normal, margin)) = self.plane {
            let (mut least, mut most) = (zero, zero);
            for axis in 0..3 {
                let (start, slope) = (simd.splat(self.query.min[axis]), simd.splat(normal[axis]));
                let (low, high) = ((boxes.min[axis] - start) * slope, (boxes.max[axis] - start) * slope);
                (least, most) = (least + low.min(high), most + low.max(high));
            }
            met &= least.at_most(simd.splat(margin)) & zero.at_most(most + simd.splat(margin));
        }
        (met, keys)
    }
}
