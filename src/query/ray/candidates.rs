//! The triangles that the f32 test cannot rule out. They wait in a queue, since a nearer one may spare them the
//! exact test.

use super::cast::{Cast, Goal, Wanted};
use crate::bvh::{Candidates, ShortStack, TriangleBlock};
use crate::mesh::Body;
use crate::scene::Owners;
use crate::simd::{LANES, Lanes, Row, SetLanes, Simd, Tags};
use std::hint::select_unpredictable;

/// Set on a candidate's id when f32 has proved that the line pierces it from a side that counts.
pub const PIERCED: u32 = 1 << 31;
/// The limit of a ray that need go no farther.
pub const DONE: f32 = f32::NEG_INFINITY;

/// Ids, by the earliest depth at which each can be hit.
pub type CandidateQueue = ShortStack<{ 2 * LANES }>;

/// Forgets the candidates within `limit` whose ids `admits` refuses.
#[inline(always)]
pub fn filter<S: Simd>(
    simd: S,
    found: &mut Candidates<S>,
    limit: f32,
    block: &TriangleBlock,
    mut admits: impl FnMut(u32) -> bool,
) {
    let mut hidden = 0;
    for lane in SetLanes(found.earliest.at_most(simd.splat(limit))) {
        hidden |= u32::from(!admits(block.id(lane))) << lane;
    }
    if hidden != 0 {
        let floors =
            std::array::from_fn(
                |lane| if hidden >> lane & 1 != 0 { f32::INFINITY } else { f32::NEG_INFINITY },
            );
        let floors = simd.load(&Row(floors));
        (found.earliest, found.proved_by) = (found.earliest.max(floors), found.proved_by.max(floors));
    }
}

/// The queue's entries for the candidates within `limit`, and how many there are.
#[inline(always)]
pub fn entries<S: Simd>(
    simd: S,
    found: &Candidates<S>,
    limit: f32,
    block: &TriangleBlock,
) -> ([Tags; 2], u32) {
    let (within, signs) = (found.earliest.at_most(simd.splat(limit)), found.uncertainty.to_bits());
    let tags = std::array::from_fn(|lane| block.id(lane) | signs[lane] & PIERCED);
    (simd.keep(within, [found.earliest.to_bits(), tags]), within.count_ones())
}

/// The limit that is left once f32 has proved what it can. For `Wanted::Any` it is `DONE` if there is a hit.
#[inline(always)]
pub fn narrowed<S: Simd>(simd: S, found: &Candidates<S>, limit: f32, wanted: Wanted) -> f32 {
    match wanted {
        Wanted::Closest => found.proved_by.min(simd.splat(limit)).least(),
        Wanted::Any => {
            let is_proved = found.proved_by.at_most(simd.splat(limit)) != 0;
            f32::from_bits(select_unpredictable(is_proved, DONE.to_bits(), limit.to_bits()))
        }
        Wanted::All => limit,
    }
}

/// Runs the exact test on the first `len` of a queue's candidates that are within `limit`.
#[inline(always)]
pub fn test_exactly<'a>(
    simd: impl Simd,
    (queue, len): (&CandidateQueue, u8),
    limit: f32,
    (cast, owners): (&Cast, Owners<'a>),
    goal: &mut impl Goal<Body<'a>>,
) {
    for start in (0..usize::from(len)).step_by(LANES) {
        let (count, [_, tags]) = queue.within(simd, start % (2 * LANES)..len.into(), limit);
        for &tag in tags.iter().take(count as usize) {
            let (body, triangle) = owners.resolve(tag & !PIERCED);
            cast.intersect(body, triangle, tag & PIERCED != 0, goal);
        }
    }
}
