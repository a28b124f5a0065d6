//! Many rays walking their trees in turns, a step each.
//!
//! A lone ray spends most of its time waiting: for its next node, and on branches that cannot be
//! predicted. Here a step has no such branch and does not depend on the one before, so the CPU overlaps
//! them, and a ray's next node loads while the others take their turns.

mod aim;
mod pile;
mod queue;
mod slots;

pub use pile::Piles;
pub use slots::{ROWS, STREAM_SIZE, Slots};

use super::node::{Child, Node, Tree};
use super::packet::Packet;
use super::sight::{Candidates, Sight};
use super::{F32_ROUNDING, Frame};
use crate::columns::Columns;
use crate::exact::Ray;
use crate::simd::{LANES, Lanes, Simd, Tags, Upcoming};
use aim::{Aims, Outlook};
use queue::Queue;
use std::hint::{cold_path, select_unpredictable};
use std::ops::Range;

/// A step is several short loops, which overlap better than a long one. Each takes this many rays at a time.
const BLOCK: usize = 32;

/// The rays have slots below `STREAM_SIZE`. Where a method is told `NEAREST`, it visits near children first, and
/// limits may shrink on the way.
#[derive(Clone, Copy)]
pub struct Wave<'a> {
    aims: Aims,
    /// The rays that a wave cannot serve, or has no more room for. They must be traced alone.
    pub lost: [bool; STREAM_SIZE],
    /// What to load meanwhile: the next wave's rays, and the room for this one's answers.
    pub upcoming: [Upcoming; 2],
    nodes: [&'a [Node]; STREAM_SIZE],
    packets: [&'a [Packet]; STREAM_SIZE],
    at_nodes: Queue<'a, Node>,
    at_leaves: Queue<'a, Packet>,
    /// The children still to visit, by how far past its start a ray enters them. `Child::NONE` lies lowest.
    waiting: Piles<24>,
}

/// What each loop of a step leaves for the next.
pub struct Room<S: Simd> {
    keys: [S::F32; BLOCK],
    sights: [Sight<S>; BLOCK],
    found: [Candidates<S>; BLOCK],
    next: [u32; BLOCK],
}

impl<S: Simd> Room<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = simd.splat(0.0);
        let found = [Candidates { earliest: zero, proved_by: zero, doubt: zero }; BLOCK];
        Self { keys: [zero; BLOCK], sights: [Sight::blank(simd); BLOCK], found, next: [0; BLOCK] }
    }
}

/// The places in a queue of this length, a block at a time. A step refills the queue behind itself.
#[inline(always)]
fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.div_ceil(BLOCK))
        .map(move |block| block * BLOCK % STREAM_SIZE)
        .map(move |first| first..first + BLOCK.min(len - first))
}

impl<'a> Wave<'a> {
    pub const IDLE: &'static Wave<'static> = &Wave {
        aims: Aims::BLANK,
        lost: [false; STREAM_SIZE],
        upcoming: [Upcoming::NONE; 2],
        nodes: [&[]; STREAM_SIZE],
        packets: [&[]; STREAM_SIZE],
        at_nodes: Queue::new(&Node::EMPTY),
        at_leaves: Queue::new(&Packet::EMPTY),
        waiting: Piles::EMPTY,
    };

    /// Brings idle rays into a tree's frame, each as far as its `t_max`.
    #[inline(always)]
    pub fn aim(
        &mut self,
        simd: impl Simd,
        slots: Range<usize>,
        rays: &Columns<Ray, ROWS>,
        tree: (&Frame, &Tree),
    ) {
        self.aims.take(simd, slots.clone(), rays, tree);
        for slot in slots.start..slots.end.min(STREAM_SIZE) {
            self.lost[slot] |= self.aims.outlooks[slot] == Outlook::Unlocated;
        }
    }

    #[inline(always)]
    pub fn meets_tree(&self, slot: usize) -> bool {
        self.aims.outlooks[slot] == Outlook::MeetsTree
    }

    /// Starts a ray that was aimed at the tree, and meets it. A tree of boxes has no packets.
    #[inline(always)]
    pub fn launch(&mut self, slot: usize, tree: &'a Tree, packets: &'a [Packet]) {
        (self.nodes[slot], self.packets[slot]) = (&tree.nodes, packets);
        self.waiting.reset_to(slot, Child::NONE.0);
        if let Some(root) = tree.nodes.first() {
            self.at_nodes.push(slot, tree.root, root);
        } else if tree.root != Child::NONE {
            self.at_leaves.push(slot, tree.root, packets.first().unwrap_or(&Packet::EMPTY));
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
    pub fn arrivals(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.at_leaves.len).map(|at| (self.at_leaves.slot(at), self.at_leaves.child(at).index()))
    }

    #[inline(always)]
    pub fn limit(&self, slot: usize) -> f32 {
        self.aims.limits[slot]
    }

    /// Moves on each ray that is at a node.
    #[inline(always)]
    pub fn step_nodes<S: Simd, const NEAREST: bool>(&mut self, simd: S, room: &mut Room<S>) {
        for block in blocks(std::mem::take(&mut self.at_nodes.len)) {
            for (at, keys) in block.clone().zip(&mut room.keys) {
                let slot = self.at_nodes.slot(at);
                let ray = self.aims.rays.get(slot);
                let (entry, exit) = ray.span(simd, self.at_nodes.item(at), self.aims.limits[slot]);
                *keys = if NEAREST {
                    (entry - simd.splat(ray.start)).or_sign(exit - entry)
                } else {
                    exit - entry
                };
            }
            for ((at, keys), next) in block.clone().zip(&room.keys).zip(&mut room.next) {
                let (slot, met) = (self.at_nodes.slot(at), keys.unsigned_lanes());
                let children = self.at_nodes.item(at).children.map(|child| child.0);
                let entries = if NEAREST {
                    keys.sort_falling(children)
                } else {
                    simd.keep(met, [[0; LANES], children])
                };
                *next = match self.waiting.push(slot, entries, met.count_ones()) {
                    Some(len) => self.waiting.pop(slot, len),
                    None => self.lose(slot),
                };
            }
            self.go_on(
                simd,
                block,
                &room.next,
                #[inline(always)]
                |wave, first| wave.at_nodes.slot_lanes(first),
            );
        }
    }

    /// Tests the packet of each ray that is at a leaf. `visit` hears its slot, the packet, the candidates
    /// and its limit, and gives the new limit.
    #[inline(always)]
    pub fn step_packets<S: Simd, const NEAREST: bool>(
        &mut self,
        simd: S,
        room: &mut Room<S>,
        mut visit: impl FnMut(usize, &Packet, Candidates<S>, f32) -> f32,
    ) {
        for block in blocks(std::mem::take(&mut self.at_leaves.len)) {
            for (at, sight) in block.clone().zip(&mut room.sights) {
                *sight = self.at_leaves.item(at).sight(simd, &self.aims.rays.get(self.at_leaves.slot(at)));
            }
            for ((at, sight), found) in block.clone().zip(&room.sights).zip(&mut room.found) {
                *found = sight.candidates(simd, &self.aims.rays.get(self.at_leaves.slot(at)));
            }
            for (at, found) in block.clone().zip(&room.found) {
                let (slot, packet) = (self.at_leaves.slot(at), self.at_leaves.item(at));
                if packet.continues() {
                    cold_path();
                    let rest = Child::leaf(self.at_leaves.child(at).index() + 1);
                    self.lost[slot] |= self.waiting.push(slot, [[0; LANES], [rest.0; LANES]], 1).is_none();
                }
                self.aims.limits[slot] = visit(slot, packet, *found, self.aims.limits[slot]);
            }
            self.leave::<S, NEAREST>(simd, block, room);
        }
    }

    /// Moves on each ray that is at a leaf, with the limit that `limit_of` gives for its slot.
    #[inline(always)]
    pub fn step_boxes<S: Simd, const NEAREST: bool>(
        &mut self,
        simd: S,
        room: &mut Room<S>,
        limit_of: impl Fn(usize) -> f32,
    ) {
        for block in blocks(std::mem::take(&mut self.at_leaves.len)) {
            for at in block.clone() {
                let slot = self.at_leaves.slot(at);
                self.aims.limits[slot] = limit_of(slot);
            }
            self.leave::<S, NEAREST>(simd, block, room);
        }
    }

    /// Takes rays from their leaves to the next child within their limits.
    #[inline(always)]
    fn leave<S: Simd, const NEAREST: bool>(&mut self, simd: S, block: Range<usize>, room: &mut Room<S>) {
        for (at, next) in block.clone().zip(&mut room.next) {
            let slot = self.at_leaves.slot(at);
            let reach = self.aims.limits[slot] - self.aims.rays.get(slot).start;
            let top = if NEAREST {
                // Sorting has changed the keys' last bits.
                self.waiting.pop_within(simd, slot, reach * (1.0 + 32.0 * F32_ROUNDING) + f32::MIN_POSITIVE)
            } else {
                self.waiting.pop(slot, self.waiting.len(slot))
            };
            *next = select_unpredictable(reach < 0.0, Child::NONE.0, top);
        }
        self.go_on(
            simd,
            block,
            &room.next,
            #[inline(always)]
            |wave, first| wave.at_leaves.slot_lanes(first),
        );
    }

    /// Queues a block's rays for their next children, and starts loading those.
    #[inline(always)]
    fn go_on(
        &mut self,
        simd: impl Simd,
        block: Range<usize>,
        next: &[u32; BLOCK],
        slots_from: impl Fn(&Self, usize) -> Tags,
    ) {
        let before = (self.at_nodes.len, self.at_leaves.len);
        for (first, &children) in block.clone().step_by(LANES).zip(next.as_chunks().0) {
            let (rows, used) =
                ([slots_from(self, first), children], !(u32::MAX << (block.end - first).min(LANES)));
            self.at_nodes.push_lanes(simd, used & !simd.below(children, 0), rows);
            self.at_leaves.push_lanes(simd, used & simd.below(children, Child::NONE.0), rows);
            self.upcoming[0].load_lines::<2>();
            self.upcoming[1].load_lines::<4>();
        }
        let Self { nodes, packets, at_nodes, at_leaves, .. } = self;
        at_nodes.fetch_from(before.0, |slot, child| &nodes[slot][child.0 as usize]);
        at_leaves
            .fetch_from(before.1, |slot, child| packets[slot].get(child.index()).unwrap_or(&Packet::EMPTY));
    }

    #[inline(always)]
    fn lose(&mut self, slot: usize) -> u32 {
        cold_path();
        self.lost[slot] = true;
        Child::NONE.0
    }
}
