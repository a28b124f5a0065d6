//! Rays that wait for their turn at a node or a leaf.

use super::{BLOCK, STREAM_SIZE};
use crate::bvh::node::Child;
use crate::simd::{LANES, Simd, Tags, prefetch};

const ROOM: usize = STREAM_SIZE + BLOCK;

/// Each entry has a ray's slot, the child that it is at, and that child's node or packet.
#[derive(Clone, Copy)]
pub struct Queue<'a, T> {
    pub len: usize,
    slots: [u32; ROOM],
    children: [u32; ROOM],
    items: [&'a T; ROOM],
}

impl<'a, T> Queue<'a, T> {
    pub const fn new(filler: &'a T) -> Self {
        Self { len: 0, slots: [0; ROOM], children: [0; ROOM], items: [filler; ROOM] }
    }

    #[inline(always)]
    pub fn push(&mut self, slot: usize, child: Child, item: &'a T) {
        let at = self.len % STREAM_SIZE;
        (self.slots[at], self.children[at], self.items[at]) = (slot as u32, child.0, item);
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
    pub fn fetch_from(&mut self, first: usize, item_of: impl Fn(usize, Child) -> &'a T) {
        for at in first..self.len.min(STREAM_SIZE) {
            self.items[at] = item_of(self.slot(at), Child(self.children[at]));
            prefetch(self.items[at]);
        }
    }

    #[inline(always)]
    pub fn slot(&self, at: usize) -> usize {
        self.slots[at] as usize % STREAM_SIZE
    }

    #[inline(always)]
    pub fn child(&self, at: usize) -> Child {
        Child(self.children[at])
    }

    #[inline(always)]
    pub fn item(&self, at: usize) -> &'a T {
        self.items[at]
    }

    #[inline(always)]
    pub fn slot_lanes(&self, first: usize) -> Tags {
        std::array::from_fn(|lane| self.slots[first % STREAM_SIZE + lane])
    }
}
