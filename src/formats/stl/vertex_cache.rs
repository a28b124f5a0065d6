//! A direct-mapped cache that welds the positions which STL repeats at every corner.

use crate::error::Result;
use crate::formats::contents::Contents;
use crate::formats::text::check_coordinate;
use crate::memory;
use glam::DVec3;

const SLOT_BITS: u32 = 14;

/// STL repeats a position at each corner. Sharing the ones seen lately saves most of that memory, with a
/// table that stays in the cache.
pub struct RecentVertices(Vec<u32>);

impl RecentVertices {
    pub fn new() -> Result<Self> {
        memory::filled(u32::MAX, 1 << SLOT_BITS).map(Self)
    }

    /// A vertex with exactly these bits, which is checked and added if none is remembered.
    #[inline(always)]
    pub fn vertex(&mut self, position: DVec3, contents: &mut Contents) -> Result<u32> {
        let bits = |DVec3 { x, y, z }| (x.to_bits(), y.to_bits(), z.to_bits());
        let (x, y, z) = bits(position);
        let mixed = x ^ y.rotate_right(21) ^ z.rotate_right(42);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[(hash >> (u64::BITS - SLOT_BITS)) as usize];
        if contents.positions.get(*slot as usize).is_none_or(|&known| bits(known) != (x, y, z)) {
            check_coordinate(position.x)?;
            check_coordinate(position.y)?;
            check_coordinate(position.z)?;
            *slot = contents.positions.len() as u32;
            contents.add_position(position)?;
        }
        Ok(*slot)
    }
}
