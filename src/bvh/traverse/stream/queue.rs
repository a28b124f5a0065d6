//! Rays that wait for their turn at a node or a leaf.

use super::slots::STREAM_SIZE;
use crate::bvh::node::NodeRef;
use crate::simd::{LANES, Simd, Tags, prefetch};
use std::hint::cold_path;

/// Each loop of a step takes this many rays at a time.
pub const CHUNK: usize = 32;
const CAPACITY: usize = STREAM_SIZE + CHUNK;

/// Each entry has a ray's slot, the child that it is at, and that child's node or block.
#[derive(Clone, Copy)]
pub struct Queue<'a, T> {
    pub len: usize,
    slots: [u32; CAPACITY],
    children: [u32; CAPACITY],
    pub items: [&'a T; CAPACITY],
    /// Stands in for the block that the leaf of a box lacks.
    blank: &'a T,
}

impl<'a, T> Queue<'a, T> {
    pub const fn new(blank: &'a T) -> Self {
        Self { len: 0, slots: [0; CAPACITY], children: [0; CAPACITY], items: [blank; CAPACITY], blank }
    }

    /// Empties it, and gives the places of its entries a chunk at a time. A step refills the queue behind itself.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = std::ops::Range<usize>> + use<T> {
        let len = std::mem::take(&mut self.len);
        let starts = (0..len.div_ceil(CHUNK)).map(|chunk| chunk * CHUNK % STREAM_SIZE);
        starts.map(move |first| first..first + CHUNK.min(len - first))
    }

    #[inline(always)]
    pub fn push(&mut self, slot: usize, child: NodeRef, item: Option<&'a T>) {
        let at = self.len % STREAM_SIZE;
        (self.slots[at], self.children[at], self.items[at]) =
            (slot as u32, child.0, item.unwrap_or(self.blank));
        self.len += 1;
    }

    /// Adds the lanes in `mask` of eight slots and children. `fetch_from` must follow.
    #[inline(always)]
    pub fn push_lanes(&mut self, simd: impl Simd, mask: u32, rows: [Tags; 2]) {
        let (at, [slots, children]) = (self.len.min(STREAM_SIZE), simd.keep(mask, rows));
        self.slots[at..at + LANES].copy_from_slice(&slots);
        self.children[at..at + LANES].copy_from_slice(&children);
        self.len += mask.count_ones() as usize;
    }

    /// Looks up the items of the entries from `first` on, and starts loading them.
    #[inline(always)]
    pub fn fetch_from(&mut self, first: usize, item_of: impl Fn(usize, NodeRef) -> Option<&'a T>) {
        for at in first..self.len.min(STREAM_SIZE) {
            self.items[at] = item_of(self.slot(at), self.child(at)).unwrap_or_else(|| {
                cold_path();
                self.blank
            });
            prefetch(self.items[at]);
        }
    }

    #[inline(always)]
    pub fn slot(&self, at: usize) -> usize {
        self.slots[at] as usize % STREAM_SIZE
    }

    #[inline(always)]
    pub fn child(&self, at: usize) -> NodeRef {
        NodeRef(self.children[at])
    }

    #[inline(always)]
    pub fn slot_lanes(&self, first: usize) -> Tags {
        std::array::from_fn(|lane| self.slots[first % STREAM_SIZE + lane])
    }
}
