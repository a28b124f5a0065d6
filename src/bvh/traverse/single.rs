//! One query at a time: depth first, and nearest child first.
//!
//! Most children that pass a node's test fail by their turn, so they are not sorted. The stack keeps each node's keys,
//! and the least that is left is picked.

use crate::bvh::block::TriangleBlock;
use crate::bvh::intersect::NodeTest;
use crate::bvh::node::{MAX_DEPTH, Node, NodeRef};
use crate::bvh::tree::Bvh;
use crate::simd::{LANES, Lanes, Simd, prefetch};
use arrayvec::ArrayVec;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Continue};

impl Bvh {
    /// Gives `visit` the number of each leaf that is within the limit, which it may lower.
    #[inline(always)]
    pub fn traverse<S: Simd, T: NodeTest, B>(
        &self,
        simd: S,
        test: &T,
        limit: &mut f32,
        mut visit: impl FnMut(usize, &mut f32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (nodes, blocks, mut next) = (self.nodes.built(), self.blocks.built(), self.root.root);
        let mut stack = ArrayVec::<(&Node, u32, S::F32), { MAX_DEPTH + 1 }>::new();
        while next != NodeRef::NONE {
            let (mut node, mut met, mut keys) = (&Node::EMPTY, 0, simd.splat(0.0));
            if next.is_leaf() {
                visit(next.index(), limit)?;
            } else {
                node = self.nodes.get_with(nodes, next.index());
                (met, keys) = test.test_node(simd, node, *limit);
            }
            let mut lane = met.trailing_zeros();
            while met == 0 {
                let Some(above) = stack.pop() else { return Continue(()) };
                (node, met, keys) = above;
                met &= if T::IS_ORDERED { keys.at_most(simd.splat(*limit)) } else { met };
                lane = (met | 1).ilog2();
            }
            if met & (met - 1) != 0 {
                if T::IS_ORDERED {
                    for child in [met.trailing_zeros(), met.ilog2()] {
                        Self::prefetch((nodes, blocks), node.children[child as usize % LANES]);
                    }
                    let open = simd.load_bits(simd.set_lanes(!met, keys.to_bits(), f32::INFINITY.to_bits()));
                    lane = (met & open.at_most(simd.splat(open.least()))).trailing_zeros();
                }
                stack.push((node, met & !(1 << lane), keys));
            }
            next = node.children[lane as usize % LANES];
        }
        Continue(())
    }

    /// The same for each block of those leaves.
    #[inline(always)]
    pub fn traverse_blocks<S: Simd, B>(
        &self,
        simd: S,
        test: &impl NodeTest,
        limit: &mut f32,
        mut visit: impl FnMut(&TriangleBlock, &mut f32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.traverse(
            simd,
            test,
            limit,
            #[inline(always)]
            |number, limit| {
                for block in self.leaf(number) {
                    visit(block, limit)?;
                }
                Continue(())
            },
        )
    }

    /// Starts loading all of a child, if it is as the build left it.
    #[inline(always)]
    pub(super) fn prefetch((nodes, blocks): (&[Node], &[TriangleBlock]), child: NodeRef) {
        let (node, block) =
            (nodes.as_ptr().wrapping_add(child.index()), blocks.as_ptr().wrapping_add(child.index()));
        prefetch(select_unpredictable(child.is_leaf(), block, node.cast()));
    }
}
