//! A short stack of tags with f32 keys, which takes up to eight at a time with no branch on how many.

use crate::simd::{LANES, Lanes, Simd, Tags};

/// Ids, by the earliest depth at which each can be hit.
pub type CandidateQueue = ShortStack<{ 2 * LANES }>;

/// The keys are the bits of floats. Its user keeps the length, so that the lengths of many lie together.
/// It is full once fewer than eight of its `N` places are free.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct ShortStack<const N: usize> {
    keys: [u32; N],
    pub tags: [u32; N],
}

impl<const N: usize> ShortStack<N> {
    pub const EMPTY: Self = Self { keys: [0; N], tags: [0; N] };

    /// Adds the first `count` keys and tags, unless it is full.
    #[inline(always)]
    pub fn push(&mut self, len: &mut u8, [keys, tags]: [Tags; 2], count: u32) -> bool {
        let start = usize::from(*len);
        if start > N - LANES {
            return false;
        }
        self.keys[start..start + LANES].copy_from_slice(&keys);
        self.tags[start..start + LANES].copy_from_slice(&tags);
        *len += count as u8;
        true
    }

    #[inline(always)]
    pub(super) fn pop(&self, len: &mut u8) -> u32 {
        *len = len.wrapping_sub(1);
        self.tags[usize::from(*len)]
    }

    /// Drops those of the top eight entries whose key is past `limit`, but never the lowest of all.
    #[inline(always)]
    pub(super) fn prune(&mut self, simd: impl Simd, len: &mut u8, limit: f32) {
        let start = usize::from(*len).saturating_sub(LANES).clamp(1, N - LANES);
        let (count, kept) = self.within(simd, start..usize::from(*len), limit);
        *len = start as u8;
        self.push(len, kept, count);
    }

    /// How many of the first eight entries of a range have keys within `limit`, and those at the front.
    #[inline(always)]
    pub fn within(&self, simd: impl Simd, range: std::ops::Range<usize>, limit: f32) -> (u32, [Tags; 2]) {
        let (mut keys, mut tags) = ([0; LANES], [0; LANES]);
        keys.copy_from_slice(&self.keys[range.start..range.start + LANES]);
        tags.copy_from_slice(&self.tags[range.start..range.start + LANES]);
        let used = !(u32::MAX << ((range.end - range.start) % 32));
        let within = simd.load_bits(keys).at_most(simd.splat(limit)) & used;
        (within.count_ones(), simd.keep(within, [keys, tags]))
    }
}
