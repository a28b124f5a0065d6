//! Frees the built arrays once edits have left much of them unused.

use crate::bvh::block::TriangleBlock;
use crate::bvh::node::{Child, NodeRef};
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::persistent::Pool;

/// An edit moves this many nodes and blocks out of a wasteful pool.
const MOVED_AT_ONCE: usize = 2048;
/// A BVH of up to this many nodes and blocks is copied whole instead, which keeps its slabs small and
/// so its edits quick.
const COPIED_AT_ONCE: usize = 1 << 16;

impl Bvh {
    /// The same tree in new arrays, over what `copy_leaf` makes of each leaf.
    pub(super) fn copied(
        &self,
        job: &Job,
        mut copy_leaf: impl FnMut(Child, &mut Pool<TriangleBlock>) -> Result<Child>,
    ) -> Result<Self> {
        let mut copy = self.clone();
        copy.allocate([self.nodes.len(), self.blocks.len()])?;
        copy.root = self.copy_to(self.root, &mut copy, job, &mut copy_leaf)?;
        Ok(copy)
    }

    fn copy_to(
        &self,
        at: Child,
        copy: &mut Self,
        job: &Job,
        copy_leaf: &mut impl FnMut(Child, &mut Pool<TriangleBlock>) -> Result<Child>,
    ) -> Result<Child> {
        if at.root.is_leaf() {
            return if at.is_none() { Ok(at) } else { copy_leaf(at, &mut copy.blocks) };
        }
        job.poll()?;
        let mut node = *self.nodes.get(at.root.index());
        for slot in node.slots() {
            node.set_child(slot, self.copy_to(node.child(slot), copy, job, copy_leaf)?);
        }
        copy.add_node(&node)
    }

    /// Copies what is in use to new arrays.
    pub(super) fn compact(&mut self, job: &Job) -> Result<()> {
        *self = self.copied(job, |leaf, blocks| {
            if !self.has_triangles {
                return Ok(leaf);
            }
            let root = NodeRef::leaf(blocks.len());
            self.leaf(leaf.root.index()).try_for_each(|block| blocks.insert(*block).map(drop))?;
            Ok(Child { root, ..leaf })
        })?;
        Ok(())
    }

    /// A step of the same that is short enough for any edit, if it is due. An edit that inserts takes one.
    pub fn compact_a_little(&mut self, job: &Job) -> Result<()> {
        if !self.nodes.is_wasteful() && !self.blocks.is_wasteful() {
            Ok(())
        } else if self.size() <= COPIED_AT_ONCE {
            self.compact(job)
        } else {
            self.move_out_of_built(self.root, &mut { MOVED_AT_ONCE }, job).map(|root| self.root = root)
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
