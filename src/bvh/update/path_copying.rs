//! A changed node is a new node, so that earlier versions of the BVH stay as they were.

use crate::bvh::node::{Child, Node, NodeRef};
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::simd::LANES;

impl Bvh {
    /// A child whose own children fit in the free slots is merged in, which spares rays its test.
    pub(super) fn replace_node(&mut self, old: Child, mut node: Node) -> Result<Child> {
        self.nodes.free(old.root.index())?;
        for slot in node.slots() {
            let (child, free) = (node.children[slot], LANES - node.slots().count());
            if free > 0 && !child.is_leaf() && self.nodes.get(child.index()).slots().count() <= free + 1 {
                let inner = self.nodes.get(child.index());
                node.set_child(slot, Child::NONE);
                let slots = node.children;
                let vacant = (0..LANES).filter(|&at| slots[at] == NodeRef::NONE);
                vacant.zip(inner.slots()).for_each(|(to, from)| node.set_child(to, inner.child(from)));
                self.nodes.free(child.index())?;
            }
        }
        match (node.slots().next(), node.slots().count()) {
            (None, _) => Ok(Child::NONE),
            (Some(only), 1) => Ok(node.child(only)),
            _ => self.add_node(&node),
        }
    }

    /// Copies a node only if `map` changes one of its children.
    pub(super) fn map_children(
        &mut self,
        at: Child,
        mut map: impl FnMut(&mut Self, Child) -> Result<Child>,
    ) -> Result<Child> {
        let (mut node, mut has_changed) = (*self.nodes.get(at.root.index()), false);
        for slot in node.slots() {
            let old = node.child(slot);
            let new = map(self, old)?;
            if new != old {
                node.set_child(slot, new);
                has_changed = true;
            }
        }
        if has_changed { self.replace_node(at, node) } else { Ok(at) }
    }
}
