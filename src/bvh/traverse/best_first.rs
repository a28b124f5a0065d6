//! The traversal for a nearest point, which `bench/run points` finds a third faster than the usual one.
//!
//! That search starts with no limit, so most boxes pass at first and fail by their turn. Rather than sort them,
//! this keeps each node's keys and picks the least that is left.

use crate::bvh::block::TriangleBlock;
use crate::bvh::intersect::NodeTest;
use crate::bvh::node::{MAX_DEPTH, Node, NodeRef};
use crate::bvh::tree::Bvh;
use crate::simd::{LANES, Lanes, Row, Simd};
use arrayvec::ArrayVec;
use std::ops::ControlFlow::{self, Continue};

const LANE_NUMBERS: Row = Row([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

impl Bvh {
    /// `traverse_blocks`, for a finite limit and a test that its keys alone decide.
    #[inline(always)]
    pub fn traverse_best_first<S: Simd, B>(
        &self,
        simd: S,
        test: &impl NodeTest,
        mut limit: f32,
        mut visit: impl FnMut(&TriangleBlock, &mut f32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut open = ArrayVec::<(S::F32, &Node), { MAX_DEPTH + 1 }>::new();
        let (built, mut next) = (self.nodes.built(), self.root.root);
        while next != NodeRef::NONE {
            let (mut keys, mut node);
            if next.is_leaf() {
                for block in self.leaf(next.index()) {
                    visit(block, &mut limit)?;
                }
                let Some(above) = open.pop() else { break };
                (keys, node) = above;
            } else {
                node = self.nodes.get_with(built, next.index());
                keys = test.test_node(simd, node, limit).1;
            }
            while keys.at_most(simd.splat(limit)) == 0 {
                let Some(above) = open.pop() else { return Continue(()) };
                (keys, node) = above;
            }
            let lane = keys.at_most(simd.splat(keys.least())).trailing_zeros() as usize % LANES;
            let apart = (simd.load(&LANE_NUMBERS) - simd.splat(lane as f32)).abs();
            open.push((apart.if_at_most(simd.splat(0.0), simd.splat(f32::INFINITY), keys), node));
            next = node.children[lane];
        }
        Continue(())
    }
}
