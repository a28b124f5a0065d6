//! First or any hits for the rays of one call: in waves when they are many, and otherwise one by one.

use super::docket::Docket;
use super::hunt::{Hunt, Pursuit};
use super::volley::Volley;
use super::{AnyHit, Cast, ClosestHit, Cull, Goal, Search};
use crate::bvh::{STREAM_SIZE, Slots};
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::TryPush;
use crate::mesh::Body;
use crate::query::{Hit, QueryFilter, Target};
use crate::simd::{Kernel, Upcoming, with_widest_simd};
use parking_lot::Mutex;
use std::ops::Range;

/// A call needs this many rays to pay for a volley's memory, and a piece of it so many for a wave.
const WORTH_A_VOLLEY: usize = 256;
const WORTH_A_WAVE: usize = 32;

/// A ray's answer, or what is wrong with the ray.
pub type Answer<T> = std::result::Result<T, &'static str>;

/// Numbered rays, good or bad.
pub trait Rays {
    /// Of the thread that traces them.
    fn job(&self) -> &Job<'_>;
    fn count(&self) -> usize;
    fn ray(&self, index: usize) -> Ray;
    fn admission(&self, index: usize) -> QueryFilter<'_>;
    /// Whether every ray's admission admits everything.
    fn see_everything(&self) -> bool;
    /// Where the rays after these lie, and where the answers for these will go.
    fn upcoming(&self, _indices: Range<usize>) -> [Upcoming; 2] {
        [Upcoming::NONE; 2]
    }
}

/// With `FIRST` it finds first hits, and without it any hit. A call's threads share it.
pub struct Tracer<'a, const FIRST: bool> {
    kernel: Kernel,
    target: Target<'a>,
    cull: Cull,
    uses_waves: bool,
    spare: Mutex<Vec<Volley<'a, FIRST>>>,
}

impl<'a, const FIRST: bool> Tracer<'a, FIRST> {
    /// For about `total` rays in all.
    #[inline(always)]
    pub fn new(kernel: Kernel, target: Target<'a>, cull: Cull, total: usize) -> Self {
        // A wave relies on f32's proofs, which know nothing of sides.
        let uses_waves = total >= WORTH_A_VOLLEY && cull == Cull::None;
        Self { kernel, target, cull, uses_waves, spare: Mutex::new(Vec::new()) }
    }

    #[inline(always)]
    fn alone<G: Goal<Body<'a>>>(&self, rays: &impl Rays, index: usize, goal: &mut G) -> Result<Answer<Ray>> {
        let cast = Cast { ray: rays.ray(index), cull: self.cull };
        if let Some(fault) = cast.ray.fault() {
            return Ok(Err(fault));
        }
        Search::run(self.kernel, self.target, &cast, &rays.admission(index), goal, rays.job())?;
        Ok(Ok(cast.ray))
    }

    /// Traces the rays a wave at a time. `report` hears of new leaders, and `conclude` of each finished wave,
    /// both with the index of the wave's first ray.
    #[inline(always)]
    fn in_waves<A>(
        &self,
        rays: &impl Rays,
        answer: &mut A,
        report: impl Fn(&mut A, usize, &Docket<'a>),
        conclude: impl Fn(&mut A, usize, &Hunt<'a, FIRST>) -> Result<()>,
    ) -> Result<()> {
        let spare = self.spare.lock().pop();
        let mut volley = spare.map_or_else(Volley::new, Ok)?;
        for start in (0..rays.count()).step_by(STREAM_SIZE) {
            let (standings, wave) = (&mut *volley.hunt.standings, &mut *volley.hunt.wave);
            with_widest_simd!(self.kernel, |simd| {
                standings.load(
                    simd,
                    rays.count() - start,
                    #[inline(always)]
                    |slot| rays.ray(start + slot),
                    &mut wave.lost,
                );
            });
            wave.upcoming = rays.upcoming(start..start + STREAM_SIZE);
            let admission = |slot| rays.admission(start + slot);
            let filters = (!rays.see_everything()).then_some(&admission as _);
            let report = &mut |docket: &Docket<'a>| report(answer, start, docket);
            volley.run(self.target, Pursuit { kernel: self.kernel, filters, report, job: rays.job() })?;
            conclude(answer, start, &volley.hunt)?;
        }
        self.spare.lock().try_push(volley)
    }
}

impl<'a> Tracer<'a, true> {
    /// Gives `answer` each ray's first hit by its index. Where it hears of a ray again, the last word holds.
    #[inline(always)]
    pub fn first_hits(
        &self,
        rays: &impl Rays,
        mut answer: impl FnMut(usize, Answer<Option<Hit<Body<'a>>>>),
    ) -> Result<()> {
        if self.uses_waves && rays.count() >= WORTH_A_WAVE {
            return self.first_hits_in_waves(rays, answer);
        }
        for index in 0..rays.count() {
            answer(index, self.first_alone(rays, index)?);
        }
        Ok(())
    }

    #[inline(always)]
    fn first_alone(&self, rays: &impl Rays, index: usize) -> Result<Answer<Option<Hit<Body<'a>>>>> {
        let mut first = ClosestHit::new();
        Ok(self.alone(rays, index, &mut first)?.map(
            #[inline(always)]
            |ray| first.hit(&ray),
        ))
    }

    #[inline(never)]
    fn first_hits_in_waves(
        &self,
        rays: &impl Rays,
        mut answer: impl FnMut(usize, Answer<Option<Hit<Body<'a>>>>),
    ) -> Result<()> {
        self.in_waves(
            rays,
            &mut answer,
            |answer, start, docket| {
                with_widest_simd!(self.kernel, |_simd| docket.for_leaders(
                    #[inline(always)]
                    |slot, hit| answer(start + slot, Ok(Some(hit)))
                ));
            },
            |answer, start, hunt| {
                let missing = Slots::of(0..hunt.standings.count(), |slot| !hunt.standings.has_winner(slot));
                with_widest_simd!(self.kernel, |_simd| for slot in missing.iter() {
                    answer(start + slot, Ok(None));
                });
                for slot in hunt.lost().iter() {
                    answer(start + slot, self.first_alone(rays, start + slot)?);
                }
                Ok(())
            },
        )
    }
}

impl Tracer<'_, false> {
    /// Tells `answer` whether each ray has a hit. Where it hears of a ray again, the last word holds.
    #[inline(always)]
    pub fn any_hits(&self, rays: &impl Rays, mut answer: impl FnMut(usize, Answer<bool>)) -> Result<()> {
        if self.uses_waves && rays.count() >= WORTH_A_WAVE {
            return self.any_hits_in_waves(rays, answer);
        }
        for index in 0..rays.count() {
            answer(index, self.any_alone(rays, index)?);
        }
        Ok(())
    }

    #[inline(always)]
    fn any_alone(&self, rays: &impl Rays, index: usize) -> Result<Answer<bool>> {
        let mut any = AnyHit::default();
        Ok(self.alone(rays, index, &mut any)?.map(|_| any.found))
    }

    #[inline(never)]
    fn any_hits_in_waves(&self, rays: &impl Rays, mut answer: impl FnMut(usize, Answer<bool>)) -> Result<()> {
        self.in_waves(
            rays,
            &mut answer,
            |_, _, _| {},
            |answer, start, hunt| {
                for slot in 0..hunt.standings.count() {
                    answer(start + slot, Ok(hunt.standings.has_ended(slot)));
                }
                for slot in hunt.lost().iter() {
                    answer(start + slot, self.any_alone(rays, start + slot)?);
                }
                Ok(())
            },
        )
    }
}
