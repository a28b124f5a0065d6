//! The state of a stream's rays, and their steps at nodes and at leaves.

use super::queue::{CHUNK, Queue};
use super::slots::{ROWS, RayColumns, STREAM_SIZE, Slots};
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::TriangleBlock;
use crate::bvh::frame::Frame;
use crate::bvh::intersect::{
    Candidates, Cull, DONE, EdgeFunctions, NodeTest, Query, RaySetup, Wanted, WorldRay,
};
use crate::bvh::node::{Node, NodeRef};
use crate::bvh::traverse::short_stack::{CandidateQueue, ShortStack};
use crate::bvh::tree::Bvh;
use crate::cancel_poll::CancelPoll;
use crate::columns::Columns;
use crate::error::Result;
use crate::job::Job;
use crate::simd::{LANES, Lanes, Simd, Tags, Upcoming};
use std::hint::{cold_path, select_unpredictable};
use std::ops::Range;

/// Each ray in the coordinates of the BVH that it is in.
#[derive(Clone, Copy)]
struct Setups {
    rays: Columns<RaySetup, f32, { size_of::<RaySetup>() / size_of::<f32>() }, ROWS>,
    /// `DONE` for a ray that misses the BVH, and NaN for one that its frame cannot locate.
    limits: [f32; ROWS],
}

/// Each ray may be in a BVH of its own. With `CLOSEST` it visits near children first, and limits shrink on the way.
/// Without, a ray stops at the first hit that f32 proves.
#[derive(Clone, Copy)]
pub struct RayStream<'a, const CLOSEST: bool> {
    setups: Setups,
    /// The rays that a stream cannot serve, or has no more room for. They must be traced singly.
    pub dropped: [bool; STREAM_SIZE],
    /// What to load meanwhile: the next rays, and the room for these ones' answers.
    pub upcoming: [Upcoming; 2],
    bvhs: [Option<&'a Bvh>; STREAM_SIZE],
    built_nodes: [&'a [Node]; STREAM_SIZE],
    built_blocks: [&'a [TriangleBlock]; STREAM_SIZE],
    /// Whether any BVH so far has nodes or blocks beyond those.
    has_edits: bool,
    at_nodes: Queue<'a, Node>,
    at_leaves: Queue<'a, TriangleBlock>,
    /// The children still to visit, by how far past its start a ray enters them. `NodeRef::NONE` lies lowest.
    stacks: [ShortStack<24>; STREAM_SIZE],
    stack_lengths: [u8; STREAM_SIZE],
    candidates: [CandidateQueue; STREAM_SIZE],
    candidate_counts: [u8; STREAM_SIZE],
}

/// A step is several short loops, which overlap better than a long one. This is what each leaves for the next.
struct Scratch<S: Simd> {
    keys: [S::F32; CHUNK],
    edge_functions: [EdgeFunctions<S>; CHUNK],
    found: [Candidates<S>; CHUNK],
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = simd.splat(0.0);
        let found = [Candidates { earliest: zero, proved_by: zero, uncertainty: zero }; CHUNK];
        Self { keys: [zero; CHUNK], edge_functions: [EdgeFunctions::blank(simd); CHUNK], found }
    }
}

impl<'a, const CLOSEST: bool> RayStream<'a, CLOSEST> {
    pub const IDLE: &'static RayStream<'static, CLOSEST> = &RayStream {
        setups: Setups { rays: Columns::BLANK, limits: [0.0; ROWS] },
        dropped: [false; STREAM_SIZE],
        upcoming: [Upcoming::NONE; 2],
        bvhs: [None; STREAM_SIZE],
        built_nodes: [&[]; STREAM_SIZE],
        built_blocks: [&[]; STREAM_SIZE],
        has_edits: false,
        at_nodes: Queue::new(&Node::EMPTY),
        at_leaves: Queue::new(&TriangleBlock::EMPTY),
        stacks: [ShortStack::EMPTY; STREAM_SIZE],
        stack_lengths: [0; STREAM_SIZE],
        candidates: [CandidateQueue::EMPTY; STREAM_SIZE],
        candidate_counts: [0; STREAM_SIZE],
    };

    /// Brings idle rays into a frame, each as far as its `t_max`. Those that meet the BVH there are to be started.
    #[inline(always)]
    pub fn set_up(
        &mut self,
        simd: impl Simd,
        slots: Range<usize>,
        rays: &RayColumns,
        frame: &Frame,
        bvh: &Bvh,
    ) {
        let slots = slots.start..slots.end.min(STREAM_SIZE);
        simd.enter_with(
            rays,
            &mut self.setups,
            #[inline(always)]
            |rays, setups| {
                let (frame, bounds) = (*frame, bvh.root.bounds);
                for slot in slots.start..slots.end.min(STREAM_SIZE) {
                    let ray = rays.get(slot);
                    let (local, is_located) = WorldRay::ordinary(&ray).try_in(&frame);
                    let limit = local.limit(ray.t_max);
                    let limit = if local.setup.meets(&bounds, limit) { limit } else { DONE };
                    setups.limits[slot] = if is_located { limit } else { f32::NAN };
                    setups.rays.set(slot, local.setup);
                }
            },
        );
        self.has_edits |= bvh.nodes.has_added() | bvh.blocks.has_added();
        slots.for_each(|slot| self.dropped[slot] |= self.setups.limits[slot].is_nan());
    }

    /// After `set_up`, whether the ray meets the BVH. After `traverse`, false for one with a proved hit.
    #[inline(always)]
    pub fn is_open(&self, slot: usize) -> bool {
        self.setups.limits[slot] > DONE
    }

    #[inline(always)]
    pub fn start(&mut self, slot: usize, bvh: &'a Bvh) {
        (self.bvhs[slot], self.built_nodes[slot], self.built_blocks[slot]) =
            (Some(bvh), bvh.nodes.built(), bvh.blocks.built());
        (self.stack_lengths[slot], self.stacks[slot].tags[0]) = (1, NodeRef::NONE.0);
        self.candidate_counts[slot] = 0;
        match bvh.root.root {
            NodeRef::NONE => {}
            root if root.is_leaf() => {
                self.at_leaves.push(slot, root, bvh.blocks.select(bvh.blocks.built(), root.index()))
            }
            root => self.at_nodes.push(slot, root, Some(bvh.nodes.get(root.index()))),
        }
    }

    /// Takes the started rays through BVHs of triangles. `admits` hears a slot and a candidate's id.
    #[inline(always)]
    pub fn traverse(
        &mut self,
        simd: impl Simd,
        cull: Cull,
        mut admits: Option<impl FnMut(usize, u32) -> bool>,
        job: &Job,
    ) -> Result<()> {
        let (scratch, mut poll) = (&mut Scratch::new(simd), CancelPoll::new(job));
        while self.at_nodes.len + self.at_leaves.len > 0 {
            poll.step()?;
            self.step_nodes(simd, scratch);
            self.step_blocks(simd, cull, scratch, &mut admits);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn has_candidates(&self, slot: usize) -> bool {
        self.candidate_counts[slot] > 0
    }

    /// How many of a ray's candidates are still within its limit, and those.
    #[inline(always)]
    pub fn candidates(&self, simd: impl Simd, slot: usize) -> (u32, [Tags; 2]) {
        self.candidates[slot].within(simd, 0..self.candidate_counts[slot].into(), self.setups.limits[slot])
    }

    /// Takes each ray on to a leaf of a BVH of boxes. Gives those that reach one, and notes its number by their slots.
    #[inline(always)]
    pub fn reach_boxes(&mut self, simd: impl Simd, numbers: &mut [usize; STREAM_SIZE]) -> Slots {
        let scratch = &mut Scratch::new(simd);
        while self.at_nodes.len > 0 {
            self.step_nodes(simd, scratch);
        }
        let places = 0..self.at_leaves.len;
        places.clone().for_each(|at| numbers[self.at_leaves.slot(at)] = self.at_leaves.child(at).index());
        Slots::of(places.map(|at| self.at_leaves.slot(at)), |_| true)
    }

    /// Takes them out of those leaves, each as far as its `t_max` is now.
    #[inline(always)]
    pub fn leave_boxes(&mut self, simd: impl Simd, rays: &RayColumns, frame: &Frame) {
        for chunk in self.at_leaves.drain() {
            for slot in chunk.clone().map(|at| self.at_leaves.slot(at)) {
                let ray = rays.get(slot);
                self.setups.limits[slot] = WorldRay::new(&ray).seen_in(frame).limit(ray.t_max);
            }
            self.leave_leaves(simd, chunk);
        }
    }

    /// Moves on each ray that is at a node.
    #[inline(always)]
    fn step_nodes<S: Simd>(&mut self, simd: S, scratch: &mut Scratch<S>) {
        let mut next = [0; CHUNK];
        for chunk in self.at_nodes.drain() {
            for (at, keys) in chunk.clone().zip(&mut scratch.keys) {
                let slot = self.at_nodes.slot(at);
                let ray = self.setups.rays.get(slot);
                let (entry, exit) = ray.slab_test(simd, self.at_nodes.items[at], self.setups.limits[slot]);
                *keys = if CLOSEST {
                    (entry - simd.splat(ray.start)).or_sign(exit - entry)
                } else {
                    exit - entry
                };
            }
            for ((at, keys), next) in chunk.clone().zip(&scratch.keys).zip(&mut next) {
                let (slot, met) = (self.at_nodes.slot(at), keys.unsigned_lanes());
                let children = self.at_nodes.items[at].children.map(|child| child.0);
                let entries = if CLOSEST {
                    keys.sort_falling(children)
                } else {
                    simd.keep(met, [[0; LANES], children])
                };
                let (stack, len) = (&mut self.stacks[slot], &mut self.stack_lengths[slot]);
                *next = if stack.push(len, entries, met.count_ones()) {
                    stack.pop(len)
                } else {
                    cold_path();
                    self.dropped[slot] = true;
                    NodeRef::NONE.0
                };
            }
            self.enqueue::<true>(simd, chunk, &next);
        }
    }

    /// Tests the block of each ray that is at a leaf, and moves the ray on.
    #[inline(always)]
    fn step_blocks<S: Simd>(
        &mut self,
        simd: S,
        cull: Cull,
        scratch: &mut Scratch<S>,
        admits: &mut Option<impl FnMut(usize, u32) -> bool>,
    ) {
        for chunk in self.at_leaves.drain() {
            let (mut near, mut count) = ([(0, &TriangleBlock::EMPTY); CHUNK], 0);
            for at in chunk.clone() {
                let (slot, block) = (self.at_leaves.slot(at), self.at_leaves.items[at]);
                if block.continues() {
                    cold_path();
                    let rest = [[0; LANES], [NodeRef::leaf(self.at_leaves.child(at).index() + 1).0; LANES]];
                    self.dropped[slot] |= !self.stacks[slot].push(&mut self.stack_lengths[slot], rest, 1);
                }
                let edges = block.edge_functions(simd, &self.setups.rays.get(slot), cull);
                (scratch.edge_functions[count % CHUNK], near[count % CHUNK]) = (edges, (slot, block));
                count += usize::from(edges.may_pierce());
            }
            let near = || near[..count.min(CHUNK)].iter().map(|&(slot, block)| (slot % STREAM_SIZE, block));
            for (((slot, _), edges), found) in near().zip(&scratch.edge_functions).zip(&mut scratch.found) {
                *found = edges.candidates(simd, &self.setups.rays.get(slot));
            }
            if let Some(admits) = admits {
                for ((slot, block), found) in near().zip(&mut scratch.found) {
                    found.filter(simd, block, self.setups.limits[slot], |id| admits(slot, id));
                }
            }
            for ((slot, block), found) in near().zip(&scratch.found) {
                let (limit, len) = (&mut self.setups.limits[slot], &mut self.candidate_counts[slot]);
                *limit = found.narrowed(simd, *limit, if CLOSEST { Wanted::Closest } else { Wanted::Any });
                let (entries, count) = found.entries(simd, block, *limit);
                self.candidates[slot].push(len, entries, count);
                if usize::from(*len) > LANES {
                    cold_path();
                    (self.dropped[slot], *limit, *len) = (true, DONE, 0);
                }
            }
            self.leave_leaves(simd, chunk);
        }
    }

    /// Takes rays from their leaves to the next child within their limits.
    #[inline(always)]
    fn leave_leaves(&mut self, simd: impl Simd, chunk: Range<usize>) {
        let mut next = [0; CHUNK];
        for (at, next) in chunk.clone().zip(&mut next) {
            let slot = self.at_leaves.slot(at);
            let reach = self.setups.limits[slot] - self.setups.rays.get(slot).start;
            let (stack, mut len) = (&mut self.stacks[slot], self.stack_lengths[slot]);
            if CLOSEST {
                // Sorting has changed the keys' last bits.
                stack.prune(simd, &mut len, reach * (1.0 + 32.0 * F32_ROUNDING) + f32::MIN_POSITIVE);
            }
            *next = select_unpredictable(reach < 0.0, NodeRef::NONE.0, stack.pop(&mut len));
            self.stack_lengths[slot] = len;
        }
        self.enqueue::<false>(simd, chunk, &next);
    }

    /// Queues a chunk's rays for their next children, and starts loading those.
    #[inline(always)]
    fn enqueue<const FROM_NODES: bool>(&mut self, simd: impl Simd, chunk: Range<usize>, next: &[u32; CHUNK]) {
        let before = (self.at_nodes.len, self.at_leaves.len);
        for (first, &children) in chunk.clone().step_by(LANES).zip(next.as_chunks().0) {
            let slots =
                if FROM_NODES { self.at_nodes.slot_lanes(first) } else { self.at_leaves.slot_lanes(first) };
            let (rows, used) = ([slots, children], !(u32::MAX << (chunk.end - first).min(LANES)));
            self.at_nodes.push_lanes(simd, used & !simd.below(children, 0), rows);
            self.at_leaves.push_lanes(simd, used & simd.below(children, NodeRef::NONE.0), rows);
            self.upcoming[0].load_lines::<2>();
            self.upcoming[1].load_lines::<4>();
        }
        if self.has_edits {
            return self.fetch_edited(before);
        }
        self.at_nodes.fetch_from(before.0, |slot, child| self.built_nodes[slot].get(child.0 as usize));
        self.at_leaves.fetch_from(before.1, |slot, child| self.built_blocks[slot].get(child.index()));
    }

    #[inline(never)]
    fn fetch_edited(&mut self, from: (usize, usize)) {
        let Self { bvhs, built_nodes, built_blocks, at_nodes, at_leaves, .. } = self;
        at_nodes.fetch_from(from.0, |slot, child| bvhs[slot]?.nodes.select(built_nodes[slot], child.index()));
        at_leaves
            .fetch_from(from.1, |slot, child| bvhs[slot]?.blocks.select(built_blocks[slot], child.index()));
    }
}
