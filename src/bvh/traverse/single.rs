//! One query at a time: depth first, and nearest child first.

use crate::bvh::block::TriangleBlock;
use crate::bvh::intersect::NodeTest;
use crate::bvh::node::{MAX_DEPTH, Node, NodeRef};
use crate::bvh::tree::Bvh;
use crate::simd::{LANES, Lanes, SetLanes, Simd, prefetch};
use arrayvec::ArrayVec;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Continue};

type Stack = ArrayVec<(NodeRef, f32), { MAX_DEPTH * (LANES - 1) + 1 }>;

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
        let (built, mut stack, mut next) = (self.nodes.built(), Stack::new(), self.root.root);
        let blocks = self.blocks.built();
        if next == NodeRef::NONE {
            return Continue(());
        }
        loop {
            if next.is_leaf() {
                visit(next.index(), limit)?;
            } else {
                let node = self.nodes.get_with(built, next.index());
                let (met, keys) = test.test_node(simd, node, *limit);
                if met != 0 {
                    next = nearest_child::<T>(
                        &node.children,
                        SetLanes(met),
                        keys.to_array(),
                        &mut stack,
                        |child| Self::prefetch((built, blocks), child),
                    );
                    continue;
                }
            }
            loop {
                let Some((waiting, key)) = stack.pop() else { return Continue(()) };
                if !T::IS_ORDERED || key <= *limit {
                    next = waiting;
                    break;
                }
            }
        }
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

/// Pushes the other children in `met`, farthest first. One or two are by far the commonest.
#[inline(always)]
fn nearest_child<T: NodeTest>(
    children: &[NodeRef; LANES],
    mut met: SetLanes,
    keys: [f32; LANES],
    stack: &mut Stack,
    prefetch: impl Fn(NodeRef),
) -> NodeRef {
    let first = met.next().unwrap_or(0);
    if !T::IS_ORDERED {
        stack.extend(met.map(|lane| (children[lane], 0.0)));
        return children[first];
    }
    prefetch(children[first]);
    let Some(second) = met.next() else { return children[first] };
    prefetch(children[second]);
    let (mut nearest, farther) =
        select_unpredictable(keys[first] <= keys[second], (first, second), (second, first));
    let base = stack.len();
    stack.push((children[farther], keys[farther]));
    for mut lane in met {
        prefetch(children[lane]);
        if keys[lane] < keys[nearest] {
            std::mem::swap(&mut lane, &mut nearest);
        }
        let mut at = stack.len();
        stack.push((children[lane], keys[lane]));
        while at > base && stack[at - 1].1 <= keys[lane] {
            stack.swap(at - 1, at);
            at -= 1;
        }
    }
    children[nearest]
}
