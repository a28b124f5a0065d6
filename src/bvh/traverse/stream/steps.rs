//! The state of a stream's rays, and their steps at nodes and at leaves.

use super::queue::{CHUNK, Queue};
use super::slots::{ROWS, STREAM_SIZE};
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::TriangleBlock;
use crate::bvh::frame::Frame;
use crate::bvh::intersect::{Candidates, Cull, EdgeFunctions, NodeTest, RaySetup, WorldRay};
use crate::bvh::node::{Node, NodeRef};
use crate::bvh::traverse::short_stack::ShortStack;
use crate::bvh::tree::Bvh;
use crate::columns::Columns;
use crate::exact::Ray;
use crate::simd::{LANES, Lanes, Simd, Tags, Upcoming};
use std::hint::{cold_path, select_unpredictable};
use std::ops::Range;

/// Each ray in the coordinates of the BVH that it is in.
#[derive(Clone, Copy)]
struct Setups {
    rays: Columns<RaySetup, ROWS>,
    /// Minus infinity for a ray that misses the BVH, and NaN for one that its frame cannot locate.
    limits: [f32; ROWS],
}

/// Each ray may be in a BVH of its own. Where a step `is_ordered`, it visits near children first, and limits
/// may shrink on the way.
#[derive(Clone, Copy)]
pub struct RayStream<'a> {
    setups: Setups,
    /// The rays that a stream cannot serve, or has no more room for. They must be traced singly.
    pub dropped: [bool; STREAM_SIZE],
    /// What to load meanwhile: the next rays, and the room for these ones' answers.
    pub upcoming: [Upcoming; 2],
    bvhs: [Option<&'a Bvh>; STREAM_SIZE],
    built_nodes: [&'a [Node]; STREAM_SIZE],
    built_blocks: [&'a [TriangleBlock]; STREAM_SIZE],
    at_nodes: Queue<'a, Node>,
    at_leaves: Queue<'a, TriangleBlock>,
    /// The children still to visit, by how far past its start a ray enters them. `NodeRef::NONE` lies lowest.
    stacks: [ShortStack<24>; STREAM_SIZE],
    stack_lengths: [u8; STREAM_SIZE],
}

/// A step is several short loops, which overlap better than a long one. This is what each leaves for the next.
pub struct StepScratch<S: Simd> {
    keys: [S::F32; CHUNK],
    edge_functions: [EdgeFunctions<S>; CHUNK],
    found: [Candidates<S>; CHUNK],
    next: [u32; CHUNK],
}

impl<S: Simd> StepScratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = simd.splat(0.0);
        let found = [Candidates { earliest: zero, proved_by: zero, uncertainty: zero }; CHUNK];
        Self {
            keys: [zero; CHUNK],
            edge_functions: [EdgeFunctions::blank(simd); CHUNK],
            found,
            next: [0; CHUNK],
        }
    }
}

impl<'a> RayStream<'a> {
    pub const IDLE: &'static RayStream<'static> = &RayStream {
        setups: Setups { rays: Columns::BLANK, limits: [0.0; ROWS] },
        dropped: [false; STREAM_SIZE],
        upcoming: [Upcoming::NONE; 2],
        bvhs: [None; STREAM_SIZE],
        built_nodes: [&[]; STREAM_SIZE],
        built_blocks: [&[]; STREAM_SIZE],
        at_nodes: Queue::new(&Node::EMPTY),
        at_leaves: Queue::new(&TriangleBlock::EMPTY),
        stacks: [ShortStack::EMPTY; STREAM_SIZE],
        stack_lengths: [0; STREAM_SIZE],
    };

    /// Brings idle rays into the frame that leads to a BVH, each as far as its `t_max`.
    #[inline(always)]
    pub fn set_up(
        &mut self,
        simd: impl Simd,
        slots: Range<usize>,
        rays: &Columns<Ray, ROWS>,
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
                    let limit = if local.setup.meets(&bounds, limit) { limit } else { f32::NEG_INFINITY };
                    setups.limits[slot] = if is_located { limit } else { f32::NAN };
                    setups.rays.set(slot, local.setup);
                }
            },
        );
        slots.for_each(|slot| self.dropped[slot] |= self.setups.limits[slot].is_nan());
    }

    /// For a ray that has just been set up.
    #[inline(always)]
    pub fn meets_root(&self, slot: usize) -> bool {
        self.setups.limits[slot] > f32::NEG_INFINITY
    }

    /// Starts a ray that meets the root of the BVH that it was set up for.
    #[inline(always)]
    pub fn start(&mut self, slot: usize, bvh: &'a Bvh) {
        (self.bvhs[slot], self.built_nodes[slot], self.built_blocks[slot]) =
            (Some(bvh), bvh.nodes.built(), bvh.blocks.built());
        (self.stack_lengths[slot], self.stacks[slot].tags[0]) = (1, NodeRef::NONE.0);
        match bvh.root.root {
            NodeRef::NONE => {}
            root if root.is_leaf() => self.at_leaves.push(slot, root, block_at(Some(bvh), root)),
            root => self.at_nodes.push(slot, root, bvh.nodes.get(root.index())),
        }
    }

    #[inline(always)]
    pub fn is_at_nodes(&self) -> bool {
        self.at_nodes.len > 0
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at_nodes.len + self.at_leaves.len == 0
    }

    /// The slot and the leaf's number of each ray that is at a leaf.
    #[inline(always)]
    pub fn at_leaves(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.at_leaves.len).map(|at| (self.at_leaves.slot(at), self.at_leaves.child(at).index()))
    }

    #[inline(always)]
    pub fn limit(&self, slot: usize) -> f32 {
        self.setups.limits[slot]
    }

    /// Moves on each ray that is at a node.
    #[inline(always)]
    pub fn step_nodes<S: Simd>(&mut self, simd: S, is_ordered: bool, scratch: &mut StepScratch<S>) {
        for chunk in self.at_nodes.drain() {
            for (at, keys) in chunk.clone().zip(&mut scratch.keys) {
                let slot = self.at_nodes.slot(at);
                let ray = self.setups.rays.get(slot);
                let (entry, exit) = ray.slab_test(simd, self.at_nodes.item(at), self.setups.limits[slot]);
                *keys = if is_ordered {
                    (entry - simd.splat(ray.start)).or_sign(exit - entry)
                } else {
                    exit - entry
                };
            }
            for ((at, keys), next) in chunk.clone().zip(&scratch.keys).zip(&mut scratch.next) {
                let (slot, met) = (self.at_nodes.slot(at), keys.unsigned_lanes());
                let children = self.at_nodes.item(at).children.map(|child| child.0);
                let entries = if is_ordered {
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
            self.enqueue(
                simd,
                chunk,
                &scratch.next,
                #[inline(always)]
                |stream, first| stream.at_nodes.slot_lanes(first),
            );
        }
    }

    /// Tests the block of each ray that is at a leaf. For each that may have a hit, `sift` and then `visit` hear its slot,
    /// the block, the candidates and its limit. `visit` gives the new limit.
    #[inline(always)]
    pub fn step_blocks<S: Simd>(
        &mut self,
        simd: S,
        (is_ordered, cull): (bool, Cull),
        scratch: &mut StepScratch<S>,
        mut sift: Option<impl FnMut(usize, &TriangleBlock, &mut Candidates<S>, f32)>,
        mut visit: impl FnMut(usize, &TriangleBlock, Candidates<S>, f32) -> f32,
    ) {
        for chunk in self.at_leaves.drain() {
            let (mut near, mut count) = ([(0, &TriangleBlock::EMPTY); CHUNK], 0);
            for at in chunk.clone() {
                let (slot, block) = (self.at_leaves.slot(at), self.at_leaves.item(at));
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
            if let Some(sift) = &mut sift {
                for ((slot, block), found) in near().zip(&mut scratch.found) {
                    sift(slot, block, found, self.setups.limits[slot]);
                }
            }
            for ((slot, block), found) in near().zip(&scratch.found) {
                self.setups.limits[slot] = visit(slot, block, *found, self.setups.limits[slot]);
            }
            self.leave_leaves(simd, is_ordered, chunk, scratch);
        }
    }

    /// Moves on each ray that is at the leaf of a box, with the limit that `limit_of` gives for its slot.
    #[inline(always)]
    pub fn step_boxes<S: Simd>(
        &mut self,
        simd: S,
        is_ordered: bool,
        scratch: &mut StepScratch<S>,
        limit_of: impl Fn(usize) -> f32,
    ) {
        for chunk in self.at_leaves.drain() {
            for at in chunk.clone() {
                let slot = self.at_leaves.slot(at);
                self.setups.limits[slot] = limit_of(slot);
            }
            self.leave_leaves(simd, is_ordered, chunk, scratch);
        }
    }

    /// Takes rays from their leaves to the next child within their limits.
    #[inline(always)]
    fn leave_leaves<S: Simd>(
        &mut self,
        simd: S,
        is_ordered: bool,
        chunk: Range<usize>,
        scratch: &mut StepScratch<S>,
    ) {
        for (at, next) in chunk.clone().zip(&mut scratch.next) {
            let slot = self.at_leaves.slot(at);
            let reach = self.setups.limits[slot] - self.setups.rays.get(slot).start;
            let (stack, mut len) = (&mut self.stacks[slot], self.stack_lengths[slot]);
            if is_ordered {
                // Sorting has changed the keys' last bits.
                stack.prune(simd, &mut len, reach * (1.0 + 32.0 * F32_ROUNDING) + f32::MIN_POSITIVE);
            }
            *next = select_unpredictable(reach < 0.0, NodeRef::NONE.0, stack.pop(&mut len));
            self.stack_lengths[slot] = len;
        }
        self.enqueue(
            simd,
            chunk,
            &scratch.next,
            #[inline(always)]
            |stream, first| stream.at_leaves.slot_lanes(first),
        );
    }

    /// Queues a chunk's rays for their next children, and starts loading those.
    #[inline(always)]
    fn enqueue(
        &mut self,
        simd: impl Simd,
        chunk: Range<usize>,
        next: &[u32; CHUNK],
        slots_from: impl Fn(&Self, usize) -> Tags,
    ) {
        let before = (self.at_nodes.len, self.at_leaves.len);
        for (first, &children) in chunk.clone().step_by(LANES).zip(next.as_chunks().0) {
            let (rows, used) =
                ([slots_from(self, first), children], !(u32::MAX << (chunk.end - first).min(LANES)));
            self.at_nodes.push_lanes(simd, used & !simd.below(children, 0), rows);
            self.at_leaves.push_lanes(simd, used & simd.below(children, NodeRef::NONE.0), rows);
            self.upcoming[0].load_lines::<2>();
            self.upcoming[1].load_lines::<4>();
        }
        let Self { bvhs, built_nodes, built_blocks, at_nodes, at_leaves, .. } = self;
        at_nodes.fetch_from(
            before.0,
            #[inline(always)]
            |slot, child| match built_nodes[slot].get(child.0 as usize) {
                Some(node) => node,
                None => bvhs[slot].map_or(&Node::EMPTY, |bvh| bvh.nodes.get_with(&[], child.0 as usize)),
            },
        );
        at_leaves.fetch_from(
            before.1,
            #[inline(always)]
            |slot, child| match built_blocks[slot].get(child.index()) {
                Some(block) => block,
                None => block_at(bvhs[slot], child),
            },
        );
    }
}

/// An empty block for the leaf of a box.
#[inline(always)]
fn block_at(bvh: Option<&Bvh>, leaf: NodeRef) -> &TriangleBlock {
    bvh.filter(|bvh| bvh.has_triangles).map_or(&TriangleBlock::EMPTY, |bvh| bvh.blocks.get(leaf.index()))
}
