//! Insertion and removal by path copying, with partial rebuilds that keep the BVH good.
//!
//! A new subtree goes where it adds least area. Once enough has been inserted
//! below a node, its largest descendants are opened and built anew, as in re-braiding (Benthin and others, 2017).

use super::aabb::Aabb;
use super::block::TriangleBlock;
use super::build::{Piece, Primitives, Subtree, TreeKind};
use super::node::{Child, MAX_DEPTH, Node, NodeRef};
use super::source::TriangleSource;
use super::tree::Bvh;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::persistent::Pool;
use crate::simd::LANES;
use arrayvec::ArrayVec;
use glam::DVec3;
use std::collections::BinaryHeap;

/// A node is rebuilt at this staleness.
const STALE: f32 = 4.0;
/// The most primitives in one partial rebuild, which bounds how long an edit can take.
const REBUILT_AT_ONCE: usize = 3072;
/// Each inserted primitive pays for rebuilding this many.
const REBUILT_PER_INSERTED: usize = 4;
/// More triangles than this are inserted by the quickest build, and left to later rebuilds.
const WORTH_SAH: usize = 2048;
/// An insertion moves this many nodes and blocks out of a wasteful pool.
const MOVED_AT_ONCE: usize = 2048;
/// The search for an insertion's place looks into so many nodes from each level.
const SEARCHED_NODES: usize = 32;
/// More regions than this are cleared in one pass over all of them.
const MOST_PASSES: usize = 64;
/// A rebuild opens subtrees taller than this first, or it would pile new levels on them.
const TALL: u8 = MAX_DEPTH as u8 / 3;
/// In a rebuilt subtree, the leaves from this number on stand for subtrees that were kept.
const FIRST_KEPT: usize = 1 << 29;

impl Bvh {
    /// The frame must cover the triangles.
    pub fn insert_triangles(&mut self, source: &impl TriangleSource, job: &Job) -> Result<()> {
        let mut settings = self.settings.for_edits();
        if source.count() > WORTH_SAH {
            settings.kind = TreeKind::Midpoint;
        }
        let subtree = Primitives::of(source, &self.frame, settings, job)?.build(settings, job)?;
        let child = self.graft(&subtree, subtree.root, &[])?;
        self.insert(child, source.count(), job)
    }

    /// The frame must cover the box.
    pub fn insert_box(&mut self, number: usize, bounds: &Bounds, job: &Job) -> Result<()> {
        self.insert(Child::leaf(number, self.frame.aabb([bounds.min, bounds.max], 0.0)), 1, job)
    }

    /// Removes the triangles or boxes whose ids fail `keeps`. Each lies in one of the regions, which are the hulls
    /// of eight points, with a margin.
    pub fn remove(
        &mut self,
        regions: impl Iterator<Item = ([DVec3; 8], f64)>,
        keeps: &dyn Fn(u32) -> bool,
        job: &Job,
    ) -> Result<()> {
        let mut regions = memory::collect(regions.map(|(corners, margin)| self.frame.aabb(corners, margin)))?;
        let whole = regions.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        if regions.len() > MOST_PASSES
            || regions.iter().map(|it| it.half_area()).sum::<f32>() >= whole.half_area()
        {
            regions = vec![whole];
        }
        let before = self.nodes.len() + self.blocks.len();
        for region in regions {
            self.root = self.remove_below(self.root, region, keeps, job)?;
        }
        // A large removal pays for copying the rest, so that a small remnant does not hold on to large arrays.
        if 4 * (self.nodes.len() + self.blocks.len()) < 3 * before {
            let (mut nodes, mut blocks) =
                (memory::with_capacity(self.nodes.len())?, memory::with_capacity(self.blocks.len())?);
            self.root = self.copy_to(self.root, &mut nodes, &mut blocks);
            (self.nodes, self.blocks) = (Pool::new(nodes), Pool::new(blocks));
        }
        self.limit_depth(job)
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

    fn insert(&mut self, new: Child, primitives: usize, job: &Job) -> Result<()> {
        let budget = self.rebuild_budget + (REBUILT_PER_INSERTED * primitives) as isize;
        self.rebuild_budget = budget.min(REBUILT_AT_ONCE as isize);
        self.root = self.insert_below(self.root, new, job)?;
        if self.nodes.is_wasteful() || self.blocks.is_wasteful() {
            self.root = self.move_out_of_built(self.root, &mut { MOVED_AT_ONCE }, job)?;
        }
        self.limit_depth(job)
    }

    fn limit_depth(&mut self, job: &Job) -> Result<()> {
        for most in [REBUILT_AT_ONCE, usize::MAX] {
            if usize::from(self.root.height) > MAX_DEPTH {
                self.root = self.rebuild(&[self.root], most, job)?;
            }
        }
        Ok(())
    }

    fn add_node(&mut self, node: &Node) -> Result<Child> {
        self.nodes.insert(*node).map(|index| node.as_child(index))
    }

    /// A child whose own children fit in the free slots is merged in, which spares rays its test.
    fn replace_node(&mut self, old: Child, mut node: Node) -> Result<Child> {
        self.nodes.free(old.root.index())?;
        for slot in node.slots() {
            let (child, free) = (node.children[slot], LANES - node.slots().count());
            if free > 0 && !child.is_leaf() && self.nodes.get(child.index()).slots().count() <= free + 1 {
                let inner = self.nodes.get(child.index());
                let mut vacant = (0..LANES)
                    .filter(|&at| at == slot || node.children[at] == NodeRef::NONE)
                    .collect::<ArrayVec<_, LANES>>();
                node.set_child(slot, Child::NONE);
                vacant
                    .drain(..)
                    .zip(inner.slots())
                    .for_each(|(to, from)| node.set_child(to, inner.child(from)));
                self.nodes.free(child.index())?;
            }
        }
        match (node.slots().next(), node.slots().count()) {
            (None, _) => Ok(Child::NONE),
            (Some(only), 1) => Ok(node.child(only)),
            _ => self.add_node(&node),
        }
    }

    fn insert_below(&mut self, at: Child, new: Child, job: &Job) -> Result<Child> {
        if at.is_none() || new.is_none() {
            return Ok(if at.is_none() { new } else { at });
        } else if at.root.is_leaf() {
            return self.add_node(&Node::of([at, new]));
        }
        let mut node = *self.nodes.get(at.root.index());
        let (area, joint_area) = (new.bounds.half_area(), at.bounds.union(new.bounds).half_area());
        node.staleness += ((area + joint_area - at.bounds.half_area()) / joint_area).min(1.0);
        if node.staleness > STALE && self.rebuild_budget > 0 {
            return self.rebuild(&[at, new], REBUILT_AT_ONCE, job);
        }
        let slot = self.cheapest_slot(&node, new.bounds, f32::INFINITY, &mut { SEARCHED_NODES }).0;
        node.set_child(slot, self.insert_below(node.child(slot), new, job)?);
        self.replace_node(at, node)
    }

    /// The slot in or below which a box adds least area, and that area if it is under `best`. A branch and bound
    /// search (Bittner, Hapala and Havran, 2013) of at most `budget` nodes.
    fn cheapest_slot(&self, node: &Node, new: Aabb, best: f32, budget: &mut usize) -> (usize, f32) {
        // A free slot adds no area, but is better saved for something that fits in no child.
        let mut options: [_; LANES] = std::array::from_fn(|slot| {
            let bounds = node.child(slot).bounds;
            let joint = bounds.union(new).half_area();
            (joint - bounds.half_area(), if bounds.is_empty() { 0.5 * joint } else { joint }, slot)
        });
        let here = options.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or((0, best), |it| (it.2, it.1));
        let mut cheapest = (here.0, here.1.min(best));
        options.sort_unstable_by(|a, b| (a.0 + 1e-3 * a.1).total_cmp(&(b.0 + 1e-3 * b.1)));
        for (growth, _, slot) in options {
            if !node.children[slot].is_leaf() && growth < cheapest.1 && *budget > 0 {
                *budget -= 1;
                let below = self
                    .cheapest_slot(
                        self.nodes.get(node.children[slot].index()),
                        new,
                        cheapest.1 - growth,
                        budget,
                    )
                    .1;
                if below < cheapest.1 - growth {
                    cheapest = (slot, growth + below);
                }
            }
        }
        cheapest
    }

    fn remove_below(
        &mut self,
        at: Child,
        region: Aabb,
        keeps: &dyn Fn(u32) -> bool,
        job: &Job,
    ) -> Result<Child> {
        if at.bounds.intersection(region).is_empty() {
            Ok(at)
        } else if !at.root.is_leaf() {
            self.map_children(at, |bvh, child| bvh.remove_below(child, region, keeps, job))
        } else if !self.has_triangles {
            Ok(if keeps(at.root.index() as u32) { at } else { Child::NONE })
        } else if self.leaf(at.root.index()).all(|block| block.triangles().all(|it| keeps(it.id))) {
            Ok(at)
        } else {
            self.rewrite_leaf(at, keeps, job)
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

    /// Copies a node only if `map` changes one of its children.
    fn map_children(
        &mut self,
        at: Child,
        mut map: impl FnMut(&mut Self, Child) -> Result<Child>,
    ) -> Result<Child> {
        let (mut node, mut has_changed) = (*self.nodes.get(at.root.index()), false);
        for slot in node.slots() {
            let old = node.child(slot);
            let new = map(self, old)?;
            has_changed |= (new.root, new.bounds, new.height) != (old.root, old.bounds, old.height);
            node.set_child(slot, new);
        }
        if has_changed { self.replace_node(at, node) } else { Ok(at) }
    }

    fn rewrite_leaf(&mut self, at: Child, keeps: &dyn Fn(u32) -> bool, job: &Job) -> Result<Child> {
        let old = *self.blocks.get(at.root.index());
        if old.continues() {
            // The slabs hold only leaves of one block.
            let mut pieces = Vec::new();
            self.take_leaf(at, &mut pieces)?;
            pieces.retain(|(triangle, _)| keeps(triangle.id));
            return self.build_from(pieces, &[], job);
        }
        self.blocks.free(at.root.index())?;
        let (mut block, mut whole) = (TriangleBlock::EMPTY, Aabb::EMPTY);
        for (lane, triangle) in old.triangles().filter(|triangle| keeps(triangle.id)).enumerate() {
            block.set(lane, &triangle);
            whole = whole.union(triangle.bounds());
        }
        match whole.with_margin_for(whole).intersection(at.bounds) {
            bounds if whole.is_empty() || bounds.is_empty() => Ok(Child::NONE),
            bounds => Ok(Child::leaf(self.blocks.insert(block)?, bounds)),
        }
    }

    /// Frees a leaf, and lists its triangles, each with the box of its piece in that leaf.
    fn take_leaf(&mut self, at: Child, pieces: &mut Vec<Piece>) -> Result<()> {
        let mut count = 0;
        for block in self.leaf(at.root.index()) {
            count += 1;
            let clipped =
                block.triangles().map(|triangle| (triangle, triangle.bounds().intersection(at.bounds)));
            clipped.filter(|(_, bounds)| !bounds.is_empty()).try_for_each(|piece| pieces.try_push(piece))?;
        }
        (0..count).try_for_each(|block| self.blocks.free(at.root.index() + block))
    }

    /// Opens subtrees, largest first, until they have come apart into `most` primitives, and builds over those.
    fn rebuild(&mut self, roots: &[Child], most: usize, job: &Job) -> Result<Child> {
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
        primitives.add_pieces(pieces, settings, job)?;
        let subtree = primitives.build(settings, job)?;
        self.graft(&subtree, subtree.root, kept)
    }

    /// Copies part of a new subtree into the pools.
    fn graft(&mut self, subtree: &Subtree, at: Child, kept: &[Child]) -> Result<Child> {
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
