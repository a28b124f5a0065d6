//! A new subtree goes where it adds least area.

use super::rebuild::REBUILT_AT_ONCE;
use crate::bvh::aabb::Aabb;
use crate::bvh::build::Primitives;
use crate::bvh::node::{Child, Node};
use crate::bvh::source::TriangleSource;
use crate::bvh::tree::{Bvh, Settings, TreeKind};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::simd::LANES;

/// A node is rebuilt at this staleness.
const STALE: f32 = 4.0;
/// Each inserted primitive pays for rebuilding this many.
const REBUILT_PER_INSERTED: usize = 4;
/// More triangles than this are inserted by the quickest build, and left to later rebuilds.
const WORTH_SAH: usize = 6144;
/// Inserted triangles are clipped while their box has this share of the area of the whole, if the BVH has so many
/// nodes and blocks. That adds at most `CLIPPING_ROOM` pieces.
const LARGE: f32 = 0.01;
const WORTH_CLIPPING: usize = 64;
const CLIPPING_ROOM: usize = 1024;
/// The search for an insertion's place looks into so many nodes from each level.
const SEARCHED_NODES: usize = 32;

impl Bvh {
    /// The frame must cover the triangles.
    pub fn insert_triangles(&mut self, source: &impl TriangleSource, job: &Job) -> Result<()> {
        let mut settings = self.settings.for_edits();
        if source.count() > WORTH_SAH {
            settings.kind = TreeKind::Midpoint;
        }
        let room = if settings.kind == TreeKind::Sah { CLIPPING_ROOM } else { 0 };
        self.insert_clipped(Primitives::of(source, &self.frame, settings, job)?, room, settings, job)
    }

    /// A wall's box would overlap all that stands beside it, so a large one goes in as several parts: early split
    /// clipping (Ernst and Greiner, 2007). Cuts lie on a grid, so that the parts of different walls line up.
    fn insert_clipped(&mut self, new: Primitives, room: usize, settings: Settings, job: &Job) -> Result<()> {
        let (bounds, count) = (new.bounds(), new.len());
        if room > 0
            && self.size() > WORTH_CLIPPING
            && bounds.half_area() > LARGE * self.root.bounds.half_area()
        {
            let axis = bounds.size().max_position();
            let step = f32::from_bits((0.9 * bounds.size()[axis]).to_bits() & f32::INFINITY.to_bits());
            let halves = new.halves(axis, (bounds.centre()[axis] / step).round() * step)?;
            if let Some(left) = (room + count).checked_sub(halves[0].len() + halves[1].len() + 1) {
                return halves
                    .into_iter()
                    .try_for_each(|half| self.insert_clipped(half, left / 2, settings, job));
            }
        }
        let child = self.build(new, settings, job)?;
        self.insert(child, count, job)
    }

    /// A box that lies outside the frame scales the BVH down, by a power of two, which is far quicker than a build.
    pub fn insert_box(&mut self, number: usize, bounds: &Bounds, job: &Job) -> Result<()> {
        if !self.frame.covers(bounds) {
            let (frame, scale) = self.frame.refitted(self.frame.origin(), bounds);
            *self = self.copied(job, |leaf, _| Ok(Child { bounds: leaf.bounds.scaled(scale), ..leaf }))?;
            self.frame = frame;
        }
        self.insert(Child::leaf(number, self.frame.aabb([bounds.min, bounds.max], 0.0)), 1, job)
    }

    fn insert(&mut self, new: Child, primitives: usize, job: &Job) -> Result<()> {
        let budget = self.rebuild_budget + (REBUILT_PER_INSERTED * primitives) as isize;
        self.rebuild_budget = budget.min(REBUILT_AT_ONCE as isize);
        self.root = self.insert_below(self.root, new, job)?;
        self.limit_depth(job)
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
                let child = self.nodes.get(node.children[slot].index());
                let (_, below) = self.cheapest_slot(child, new, cheapest.1 - growth, budget);
                if below < cheapest.1 - growth {
                    cheapest = (slot, growth + below);
                }
            }
        }
        cheapest
    }
}
