//! Frees the built arrays once edits have left much of them unused.

use crate::bvh::block::TriangleBlock;
use crate::bvh::node::{Child, Node, NodeRef};
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::persistent::Pool;

/// An insertion moves this many nodes and blocks out of a wasteful pool.
const MOVED_AT_ONCE: usize = 2048;
/// A BVH of up to this many nodes and blocks is copied whole instead, which keeps its slabs small and
/// so its edits quick.
const COPIED_AT_ONCE: usize = 1 << 16;

impl Bvh {
    /// Copies what is in use to new arrays.
    pub(super) fn compact(&mut self) -> Result<()> {
        let (mut nodes, mut blocks) =
            (memory::with_capacity(self.nodes.len())?, memory::with_capacity(self.blocks.len())?);
        self.root = self.copy_to(self.root, &mut nodes, &mut blocks);
        (self.nodes, self.blocks) = (Pool::new(nodes), Pool::new(blocks));
        Ok(())
    }

    /// A step of the same that is short enough for any edit, if it is due.
    pub(super) fn compact_a_little(&mut self, job: &Job) -> Result<()> {
        if !self.nodes.is_wasteful() && !self.blocks.is_wasteful() {
            Ok(())
        } else if self.nodes.len() + self.blocks.len() <= COPIED_AT_ONCE {
            self.compact()
        } else {
            self.move_out_of_built(self.root, &mut { MOVED_AT_ONCE }, job).map(|root| self.root = root)
        }
    }

    fn copy_to(&self, at: Child, nodes: &mut Vec<Node>, blocks: &mut Vec<TriangleBlock>) -> Child {
        if !at.root.is_leaf() {
            let (index, node) = (nodes.len(), self.nodes.get(at.root.index()));
            nodes.push(*node);
            for slot in node.slots() {
                nodes[index].children[slot] = self.copy_to(node.child(slot), nodes, blocks).root;
            }
            Child { root: NodeRef::node(index), ..at }
        } else if self.has_triangles && !at.is_none() {
            let root = NodeRef::leaf(blocks.len());
            blocks.extend(self.leaf(at.root.index()));
            Child { root, ..at }
        } else {
            at
        }
    }

    /// Moves up to `budget` nodes and blocks to the slabs. The built arrays are freed when nothing is left in them.
    fn move_out_of_built(&mut self, at: Child, budget: &mut usize, job: &Job) -> Result<Child> {
        if *budget == 0 || at.is_none() {
            Ok(at)
        } else if !at.root.is_leaf() {
            let moved = self.map_children(at, |bvh, child| bvh.move_out_of_built(child, budget, job))?;
            if moved.root != at.root || !self.nodes.is_built(at.root.index()) {
                return Ok(moved);
            }
            *budget = budget.saturating_sub(1);
            self.replace_node(at, *self.nodes.get(at.root.index()))
        } else if self.has_triangles && self.blocks.is_built(at.root.index()) {
            *budget -= 1;
            self.rewrite_leaf(at, &|_| true, job)
        } else {
            Ok(at)
        }
    }
}
