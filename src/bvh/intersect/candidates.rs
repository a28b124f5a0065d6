//! The triangles that the f32 test cannot rule out, and what it may decide about them. They wait in a queue, since a
//! nearer one may spare them the exact test.

use crate::bvh::block::TriangleBlock;
use crate::simd::{Lanes, SetLanes, Simd, Tags};
use std::hint::select_unpredictable;

/// Set on a candidate's id when f32 has proved that the line pierces it from a side that counts.
pub const PIERCED: u32 = 1 << 31;
/// The limit of a ray that need go no farther.
pub const DONE: f32 = f32::NEG_INFINITY;

/// How much a traversal may skip: what lies behind a hit, all else once there is one, or nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Closest,
    Any,
    All,
}

/// The triangles of a block that a ray may hit, and where.
#[derive(Clone, Copy)]
pub struct Candidates<S: Simd> {
    /// The earliest depth of each crossing that is possible, and infinity elsewhere.
    pub earliest: S::F32,
    /// The latest depth of each crossing that is certain and after the ray's start, and infinity elsewhere.
    pub proved_by: S::F32,
    /// Negative where the triangle is certainly pierced, from a side that is not culled.
    pub uncertainty: S::F32,
}

impl<S: Simd> Candidates<S> {
    /// Forgets those within `limit` whose ids `admits` refuses.
    #[inline(always)]
    pub fn filter(
        &mut self,
        simd: S,
        block: &TriangleBlock,
        limit: f32,
        mut admits: impl FnMut(u32) -> bool,
    ) {
        let (never, mut hidden) = (f32::INFINITY.to_bits(), 0);
        for lane in SetLanes(self.earliest.at_most(simd.splat(limit))) {
            hidden |= u32::from(!admits(block.id(lane))) << lane;
        }
        self.earliest = simd.load_bits(simd.set_lanes(hidden, self.earliest.to_bits(), never));
        self.proved_by = simd.load_bits(simd.set_lanes(hidden, self.proved_by.to_bits(), never));
    }

    /// The limit that is left once f32 has proved what it can. For `Wanted::Any` it is `DONE` if there is a hit.
    #[inline(always)]
    pub fn narrowed(&self, simd: S, limit: f32, wanted: Wanted) -> f32 {
        match wanted {
            Wanted::Closest => self.proved_by.min(simd.splat(limit)).least(),
            Wanted::Any => {
                let is_proved = self.proved_by.at_most(simd.splat(limit)) != 0;
                f32::from_bits(select_unpredictable(is_proved, DONE.to_bits(), limit.to_bits()))
            }
            Wanted::All => limit,
        }
    }

    /// The earliest depths and the ids of those within `limit`, and how many there are.
    #[inline(always)]
    pub fn entries(&self, simd: S, block: &TriangleBlock, limit: f32) -> ([Tags; 2], u32) {
        let (within, signs) = (self.earliest.at_most(simd.splat(limit)), self.uncertainty.to_bits());
        let tags = std::array::from_fn(|lane| block.id(lane) | signs[lane] & PIERCED);
        (simd.keep(within, [self.earliest.to_bits(), tags]), within.count_ones())
    }
}
