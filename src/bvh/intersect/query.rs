//! What a traversal asks of a query.

use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::simd::Simd;

/// A part of the world whose size goes with one number, the *reach*, which a search may shrink: a ray's
/// `t_max`, or a ball's radius.
pub trait Query {
    type Local: NodeTest;

    fn seen_in(&self, frame: &Frame) -> Self::Local;
}

/// A query in one BVH's coordinates, where an f32 *limit* stands for its reach.
pub trait NodeTest {
    /// Whether the limit may shrink, so that it pays to visit children by rising key.
    const IS_ORDERED: bool = true;

    #[inline(always)]
    fn limit(&self, _reach: f64) -> f32 {
        0.0
    }

    /// A bit for each child that may be within `limit`, and for each a key that is at most any limit that
    /// takes it in. The boxes are 32 roundings too wide. An empty one, whose sides are infinite, must fail.
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32);
}
