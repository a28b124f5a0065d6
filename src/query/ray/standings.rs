//! A wave's rays in the world, and the best that each has found.

use super::Crossing;
use crate::bvh::{Course, ROWS, STREAM_SIZE};
use crate::columns::Columns;
use crate::exact::Ray;
use crate::mesh::Body;
use crate::scene::Owners;
use crate::simd::Simd;
use std::hint::select_unpredictable;

/// The `t_max` of a ray that need go no farther.
const ENDED: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy)]
pub struct Standings<'a> {
    count: usize,
    /// Each `t_max` falls to the winner's `t`.
    pub rays: Columns<Ray, ROWS>,
    /// Of the tree that each ray is in.
    pub owners: [Option<Owners<'a>>; STREAM_SIZE],
    has_winner: [bool; STREAM_SIZE],
    winners: [Option<(Body<'a>, u32)>; STREAM_SIZE],
}

impl<'a> Standings<'a> {
    pub const BLANK: &'static Standings<'static> = &Standings {
        count: 0,
        rays: Columns::BLANK,
        owners: [None; STREAM_SIZE],
        has_winner: [false; STREAM_SIZE],
        winners: [None; STREAM_SIZE],
    };

    /// Takes up to `STREAM_SIZE` rays, and marks as lost those that a wave cannot serve.
    #[inline(always)]
    pub fn load(
        &mut self,
        simd: impl Simd,
        count: usize,
        ray: impl Fn(usize) -> Ray,
        lost: &mut [bool; STREAM_SIZE],
    ) {
        let count = count.min(STREAM_SIZE);
        for slot in 0..count {
            self.rays.set(slot, ray(slot));
        }
        (self.count, self.has_winner) = (count, [false; STREAM_SIZE]);
        let is_any_lost = simd.enter_with(
            &self.rays,
            lost,
            #[inline(always)]
            |rays, lost| {
                let mut is_any_lost = false;
                for (slot, lost) in lost[..count.min(STREAM_SIZE)].iter_mut().enumerate() {
                    // A wave relies on f32's proofs, which know nothing of a `t` that overflows.
                    *lost = !(rays.get(slot).is_plainly_good() & Course::is_ordinary(&rays.get(slot)));
                    is_any_lost |= *lost;
                }
                is_any_lost
            },
        );
        if is_any_lost {
            (0..count).for_each(|slot| self.end_if(slot, lost[slot]));
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.min(STREAM_SIZE)
    }

    /// The body and triangle behind an id of the ray's tree.
    #[inline(always)]
    pub fn resolve(&self, slot: usize, id: u32) -> Option<(Body<'a>, u32)> {
        self.owners[slot]?.resolve(id)
    }

    #[inline(always)]
    pub fn end_if(&mut self, slot: usize, ends: bool) {
        let ray = self.rays.get(slot);
        let t_max = f64::from_bits(select_unpredictable(ends, ENDED.to_bits(), ray.t_max.to_bits()));
        self.rays.set(slot, Ray { t_max, ..ray });
    }

    #[inline(always)]
    pub fn has_ended(&self, slot: usize) -> bool {
        self.rays.get(slot).t_max == ENDED
    }

    #[inline(always)]
    pub fn has_winner(&self, slot: usize) -> bool {
        self.has_winner[slot]
    }

    /// Makes the crossing its ray's winner if it counts and comes first.
    #[inline(always)]
    pub fn offer(&mut self, slot: usize, crossing: Crossing<Body<'a>>) -> bool {
        let ray = self.rays.get(slot);
        let rival = self.has_winner[slot].then(|| self.winners[slot]).flatten();
        let is_ahead =
            |(surface, triangle)| crossing.order(&Crossing { t: ray.t_max, surface, triangle }).is_lt();
        let wins = ray.reaches(crossing.t) && rival.is_none_or(is_ahead);
        if wins {
            (self.has_winner[slot], self.winners[slot]) = (true, Some((crossing.surface, crossing.triangle)));
            self.rays.set(slot, Ray { t_max: crossing.t, ..ray });
        }
        wins
    }
}
