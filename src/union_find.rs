//! Union-find with parity: each member agrees or disagrees with its root, as a face's orientation does with
//! its shell's.

use crate::error::Result;
use crate::memory;

/// The root of a set is its lowest member.
pub struct UnionFind {
    /// Each member's parent, times two, plus one if they disagree.
    links: Vec<u32>,
}

impl UnionFind {
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { links: memory::collect((0..count as u32).map(|member| member << 1))? })
    }

    /// The root, and whether the member disagrees with it.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut flips = 0;
        loop {
            let link = self.links[member as usize];
            if link >> 1 == member {
                return (member, flips & 1 != 0);
            }
            // Path halving: the member skips to its grandparent.
            let skipping = self.links[link as usize >> 1] ^ (link & 1);
            self.links[member as usize] = skipping;
            (member, flips) = (skipping >> 1, flips ^ skipping);
        }
    }

    #[inline]
    pub fn root(&mut self, member: u32) -> u32 {
        self.find(member).0
    }

    /// Merges two sets. False if the members were already joined with the opposite parity.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, disagree: bool) -> bool {
        let ((a, a_flipped), (b, b_flipped)) = (self.find(a), self.find(b));
        let flipped = a_flipped ^ b_flipped ^ disagree;
        if a != b {
            self.links[a.max(b) as usize] = a.min(b) << 1 | u32::from(flipped);
        }
        a != b || !flipped
    }

    #[inline]
    pub fn union(&mut self, a: u32, b: u32) {
        self.join(a, b, false);
    }
}
