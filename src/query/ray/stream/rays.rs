//! A stream's rays in the world, and the best that each has found.

use crate::bvh::{RayColumns, STREAM_SIZE, WorldRay};
use crate::exact::Ray;
use crate::mesh::Body;
use crate::query::filter::QueryFilter;
use crate::query::ray::cast::Crossing;
use crate::scene::Owners;
use crate::simd::Simd;
use std::hint::select_unpredictable;

/// The `t_max` of a ray that need go no farther.
pub const ENDED: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy)]
pub struct StreamRays<'a> {
    count: usize,
    /// Each `t_max` falls to the closest hit's `t`.
    pub rays: RayColumns,
    /// What each ray sees, if `is_filtered`.
    pub filters: [QueryFilter<'a>; STREAM_SIZE],
    pub is_filtered: bool,
    /// Of the BVH that each ray is in.
    pub owners: [Option<Owners<'a>>; STREAM_SIZE],
    pub has_hit: [bool; STREAM_SIZE],
    closest: [Option<(Body<'a>, u32)>; STREAM_SIZE],
}

impl<'a> StreamRays<'a> {
    pub const BLANK: &'static StreamRays<'static> = &StreamRays {
        count: 0,
        rays: RayColumns::BLANK,
        filters: [QueryFilter::EVERYTHING; STREAM_SIZE],
        is_filtered: false,
        owners: [None; STREAM_SIZE],
        has_hit: [false; STREAM_SIZE],
        closest: [None; STREAM_SIZE],
    };

    /// Takes up to `STREAM_SIZE` rays.
    #[inline(always)]
    pub fn load(&mut self, rays: impl ExactSizeIterator<Item = Ray>) {
        (self.count, self.has_hit) = (rays.len(), [false; STREAM_SIZE]);
        for (slot, ray) in (0..STREAM_SIZE).zip(rays) {
            self.rays.set(slot, ray);
        }
    }

    /// Marks as dropped the rays that a stream cannot serve.
    #[inline(always)]
    pub fn drop_unusual(&mut self, simd: impl Simd, dropped: &mut [bool; STREAM_SIZE]) {
        let count = self.count();
        let is_any_dropped = simd.enter_with(
            &self.rays,
            dropped,
            #[inline(always)]
            |rays, dropped| {
                let mut is_any_dropped = false;
                for (slot, dropped) in dropped[..count.min(STREAM_SIZE)].iter_mut().enumerate() {
                    // A stream relies on f32's proofs, which know nothing of a `t` that overflows.
                    *dropped = !(rays.get(slot).is_plainly_good() & WorldRay::is_ordinary(&rays.get(slot)));
                    is_any_dropped |= *dropped;
                }
                is_any_dropped
            },
        );
        if is_any_dropped {
            (0..count).for_each(|slot| self.end_if(slot, dropped[slot]));
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.min(STREAM_SIZE)
    }

    #[inline(always)]
    fn end_if(&mut self, slot: usize, ends: bool) {
        let ray = self.rays.get(slot);
        let t_max = f64::from_bits(select_unpredictable(ends, ENDED.to_bits(), ray.t_max.to_bits()));
        self.rays.set(slot, Ray { t_max, ..ray });
    }

    /// For a ray that needs just any hit.
    #[inline(always)]
    pub fn note_any_hit(&mut self, slot: usize, has_hit: bool) {
        self.has_hit[slot] |= has_hit;
        self.end_if(slot, has_hit);
    }

    /// Makes the crossing its ray's closest hit if it counts and comes first.
    #[inline(always)]
    pub fn offer(&mut self, slot: usize, crossing: Crossing<Body<'a>>) -> bool {
        let ray = self.rays.get(slot);
        let rival = self.has_hit[slot].then(|| self.closest[slot]).flatten();
        let is_ahead =
            |(surface, triangle)| crossing.order(&Crossing { t: ray.t_max, surface, triangle }).is_lt();
        let wins = ray.reaches(crossing.t) && rival.is_none_or(is_ahead);
        if wins {
            (self.has_hit[slot], self.closest[slot]) = (true, Some((crossing.surface, crossing.triangle)));
            self.rays.set(slot, Ray { t_max: crossing.t, ..ray });
        }
        wins
    }
}
