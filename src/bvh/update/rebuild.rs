//! Partial rebuilds: the largest subtrees below a node are opened and built anew, as in re-braiding (Benthin and
//! others, 2017).

use crate::bvh::aabb::Aabb;
use crate::bvh::block::LeafWriter;
use crate::bvh::build::Primitives;
use crate::bvh::node::{Child, MAX_DEPTH};
use crate::bvh::quad::Quad;
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use std::collections::BinaryHeap;

/// The most quads or boxes in one partial rebuild, which bounds how long an edit can take.
pub(super) const REBUILT_AT_ONCE: usize = 512;
/// A rebuild opens subtrees taller than this first, or it would pile new levels on them.
const TALL: u8 = MAX_DEPTH as u8 / 3;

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
            return self.build(
                Primitives::of_parts(pieces, Vec::new(), job)?,
                self.settings.for_edits(),
                job,
            );
        }
        self.blocks.free(at.root.index())?;
        let mut writer = LeafWriter::new(&mut self.blocks);
        old.quads().filter(|quad| keeps(quad.ids[0])).try_for_each(|quad| writer.push(&quad))?;
        writer.finish(at.bounds)
    }

    /// Frees a leaf, and lists its quads, each with the box of its piece in that leaf.
    fn take_leaf(&mut self, at: Child, pieces: &mut Vec<(Quad, Aabb)>) -> Result<()> {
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
                node.children().try_for_each(|child| seen.try_push(child))?;
                self.nodes.free(child.root.index())?;
            }
        }
        self.rebuild_budget -= (pieces.len() + kept.len()).min(REBUILT_AT_ONCE) as isize;
        self.build(Primitives::of_parts(pieces, kept, job)?, self.settings.for_edits(), job)
    }
}
