//! A short stack of keyed tags for each ray of a wave. It takes up to eight at a time, with no branch on
//! how many.

use super::slots::STREAM_SIZE;
use crate::simd::{LANES, Lanes, Row, Simd, Tags};

/// The keys are the bits of floats.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Pile<const N: usize> {
    keys: [u32; N],
    tags: [u32; N],
}

/// A pile is full once fewer than eight of its `N` places are free.
#[derive(Clone, Copy)]
pub struct Piles<const N: usize> {
    lengths: [u8; STREAM_SIZE],
    piles: [Pile<N>; STREAM_SIZE],
}

impl<const N: usize> Piles<N> {
    pub const EMPTY: Self =
        Self { lengths: [0; STREAM_SIZE], piles: [Pile { keys: [0; N], tags: [0; N] }; STREAM_SIZE] };

    #[inline(always)]
    pub fn len(&self, slot: usize) -> usize {
        usize::from(self.lengths[slot])
    }

    /// Keeps the lowest `len` entries.
    #[inline(always)]
    pub fn cut(&mut self, slot: usize, len: usize) {
        self.lengths[slot] = len as u8;
    }

    /// Leaves one entry, which `pop_within` never drops.
    #[inline(always)]
    pub(super) fn reset_to(&mut self, slot: usize, bottom: u32) {
        (self.lengths[slot], self.piles[slot].tags[0]) = (1, bottom);
    }

    /// Adds the first `count` keys and tags, and gives the new length. None if it is full.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, entries: [Tags; 2], count: u32) -> Option<usize> {
        let len = self.len(slot);
        (len <= N - LANES).then(
            #[inline(always)]
            || {
                self.piles[slot].put(len, entries);
                self.cut(slot, len + count as usize);
                len + count as usize
            },
        )
    }

    /// Pops from a pile of this length.
    #[inline(always)]
    pub(super) fn pop(&mut self, slot: usize, len: usize) -> u32 {
        self.cut(slot, len.wrapping_sub(1));
        self.piles[slot].tags[len - 1]
    }

    /// Drops those of the top eight entries whose key is past `limit`, and pops.
    #[inline(always)]
    pub(super) fn pop_within<S: Simd>(&mut self, simd: S, slot: usize, limit: f32) -> u32 {
        let start = self.len(slot).saturating_sub(LANES).clamp(1, N - LANES);
        let (count, kept) = self.window(simd, slot, start, limit);
        self.piles[slot].put(start, kept);
        self.pop(slot, start + count)
    }

    /// How many of the first eight entries are within `limit`, and their tags at the front.
    #[inline(always)]
    pub fn within<S: Simd>(&self, simd: S, slot: usize, limit: f32) -> (usize, Tags) {
        let (count, [_, tags]) = self.window(simd, slot, 0, limit);
        (count, tags)
    }

    #[inline(always)]
    fn window<S: Simd>(&self, simd: S, slot: usize, start: usize, limit: f32) -> (usize, [Tags; 2]) {
        let (mut keys, mut tags) = ([0; LANES], [0; LANES]);
        keys.copy_from_slice(&self.piles[slot].keys[start..start + LANES]);
        tags.copy_from_slice(&self.piles[slot].tags[start..start + LANES]);
        let used = !(u32::MAX << ((self.len(slot) - start) % 32));
        let within = simd.load(&Row(keys.map(f32::from_bits))).at_most(simd.splat(limit)) & used;
        (within.count_ones() as usize, simd.keep(within, [keys, tags]))
    }
}

impl<const N: usize> Pile<N> {
    #[inline(always)]
    fn put(&mut self, start: usize, [keys, tags]: [Tags; 2]) {
        self.keys[start..start + LANES].copy_from_slice(&keys);
        self.tags[start..start + LANES].copy_from_slice(&tags);
    }
}
