//! Partial rebuilds: the largest subtrees below a node are opened and built anew, as in re-braiding (Benthin and
//! others, 2017).

use crate::bvh::aabb::Aabb;
use crate::bvh::block::TriangleBlock;
use crate::bvh::build::{Piece, Primitives, Subtree};
use crate::bvh::node::{Child, MAX_DEPTH, NodeRef};
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use std::collections::BinaryHeap;

/// The most quads or boxes in one partial rebuild, which bounds how long an edit can take.
pub(super) const REBUILT_AT_ONCE: usize = 512;
/// A rebuild opens subtrees taller than this first, or it would pile new levels on them.
const TALL: u8 = MAX_DEPTH as u8 / 3;
/// In a rebuilt subtree, the leaves from this number on stand for subtrees that were kept.
const FIRST_KEPT: usize = 1 << 29;

impl Bvh {
    pub(super) fn limit_depth(&mut self, job: &Job) -> Result<()> {
        for most in [REBUILT_AT_ONCE, usize::MAX] {
            if usize::from(self.root.height) > MAX_DEPTH {
                self.root = self.rebuild(&[self.root], most, job)?;
            }
        }
        Ok(())
    }

    pub(super) fn rewrite_leaf(
        &mut self,
        at: Child,
        keeps: &dyn Fn(u32) -> bool,
        job: &Job,
    ) -> Result<Child> {
        let old = *self.blocks.get(at.root.index());
        if old.continues() {
            // The slabs hold only leaves of one block.
            let mut pieces = Vec::new();
            self.take_leaf(at, &mut pieces)?;
            pieces.retain(|(quad, _)| keeps(quad.ids[0]));
            return self.build_from(pieces, &[], job);
        }
        self.blocks.free(at.root.index())?;
        let (mut block, mut whole) = (TriangleBlock::EMPTY, Aabb::EMPTY);
        for (place, quad) in old.quads().filter(|quad| keeps(quad.ids[0])).enumerate() {
            block.set(place, &quad);
            whole = whole.union(quad.bounds());
        }
        match whole.with_margin_for(whole).intersection(at.bounds) {
            bounds if whole.is_empty() || bounds.is_empty() => Ok(Child::NONE),
            bounds => Ok(Child::leaf(self.blocks.insert(block)?, bounds)),
        }
    }

    /// Frees a leaf, and lists its quads, each with the box of its piece in that leaf.
    fn take_leaf(&mut self, at: Child, pieces: &mut Vec<Piece>) -> Result<()> {
        let clipped = self.quads_of(at).map(|quad| (quad, quad.bounds().intersection(at.bounds)));
        clipped.filter(|(_, bounds)| !bounds.is_empty()).try_for_each(|piece| pieces.try_push(piece))?;
        (0..self.leaf(at.root.index()).count())
            .try_for_each(|block| self.blocks.free(at.root.index() + block))
    }

    /// Opens subtrees, largest first, until they have come apart into `most` primitives, and builds over those.
    pub(super) fn rebuild(&mut self, roots: &[Child], most: usize, job: &Job) -> Result<Child> {
        let (mut seen, mut by_area) = (memory::copied(roots)?, BinaryHeap::new());
        let (mut pieces, mut kept, mut queued) = (Vec::new(), Vec::new(), 0);
        loop {
            by_area.make_room(seen.len() - queued)?;
            by_area.extend(
                (queued..seen.len())
                    .map(|at| ((seen[at].height > TALL, seen[at].bounds.half_area().to_bits()), at)),
            );
            queued = seen.len();
            let Some(child) = by_area.pop().map(|(_, at)| seen[at]) else { break };
            if pieces.len() + kept.len() + by_area.len() >= most
                || (child.root.is_leaf() && !self.has_triangles)
            {
                kept.try_push(child)?;
            } else if child.root.is_leaf() {
                self.take_leaf(child, &mut pieces)?;
            } else {
                let node = self.nodes.get(child.root.index());
                node.slots().try_for_each(|slot| seen.try_push(node.child(slot)))?;
                self.nodes.free(child.root.index())?;
            }
        }
        self.rebuild_budget -= (pieces.len() + kept.len()).min(REBUILT_AT_ONCE) as isize;
        self.build_from(pieces, &kept, job)
    }

    fn build_from(&mut self, pieces: Vec<Piece>, kept: &[Child], job: &Job) -> Result<Child> {
        let settings = self.settings.for_edits();
        let mut primitives = Primitives::opaque((FIRST_KEPT..).zip(kept.iter().map(|child| child.bounds)))?;
        primitives.add_pieces(pieces, job)?;
        let subtree = primitives.build(settings, job)?;
        self.graft(&subtree, subtree.root, kept)
    }

    /// Copies part of a new subtree into the pools.
    pub(super) fn graft(&mut self, subtree: &Subtree, at: Child, kept: &[Child]) -> Result<Child> {
        let index = at.root.index();
        if at.is_none() {
            Ok(at)
        } else if !at.root.is_leaf() {
            let mut node = subtree.nodes[index];
            for slot in node.slots() {
                node.set_child(slot, self.graft(subtree, node.child(slot), kept)?);
            }
            self.add_node(&node)
        } else if index >= FIRST_KEPT {
            Ok(kept[index - FIRST_KEPT])
        } else {
            Ok(Child { root: NodeRef::leaf(self.blocks.insert(subtree.blocks[index])?), ..at })
        }
    }
}
