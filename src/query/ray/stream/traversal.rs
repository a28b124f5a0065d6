//! Takes a stream through the top level and the bottom-level BVHs, and its candidates to the exact test.

use super::exact_stage::{ExactStage, Report};
use super::rays::StreamRays;
use crate::bvh::{Bvh, Cull, RayStream, STREAM_SIZE, Slots};
use crate::error::Result;
use crate::job::Job;
use crate::memory::Boxed;
use crate::query::ray::filter_cache::FilterCache;
use crate::query::target::Target;
use crate::scene::{Blas, BoxSet, Entry};
use crate::simd::{Kernel, with_widest_simd};

/// With `CLOSEST` it finds closest hits, and without it any hit. It is large, and serves many streams.
pub struct StreamTracer<'a, const CLOSEST: bool> {
    kernel: Kernel,
    cull: Cull,
    pub rays: Boxed<StreamRays<'a>>,
    pub bottom: Boxed<RayStream<'a, CLOSEST>>,
    /// Made on first use, since most scenes have too few entries for a BVH.
    top: Option<Boxed<RayStream<'a, CLOSEST>>>,
    exact: Boxed<ExactStage<'a>>,
    verdicts: Boxed<FilterCache>,
}

impl<'a, const CLOSEST: bool> StreamTracer<'a, CLOSEST> {
    pub fn new(kernel: Kernel, cull: Cull) -> Result<Self> {
        let (rays, bottom) = (Boxed::copy_of(StreamRays::BLANK)?, Boxed::copy_of(RayStream::IDLE)?);
        let (exact, verdicts) = (Boxed::copy_of(ExactStage::EMPTY)?, Boxed::copy_of(FilterCache::EMPTY)?);
        Ok(Self { kernel, cull, rays, bottom, top: None, exact, verdicts })
    }

    /// Traces the rays that it was loaded with, and gives those that must be traced again, singly.
    pub fn run(&mut self, target: Target<'a>, report: Report<'_, 'a>, job: &Job) -> Result<Slots> {
        match target {
            Target::Mesh(shape, bvh) => self.enter_together(Blas::of_mesh(shape, bvh), report, job),
            Target::Scene(state) => state.top.sets().into_iter().try_for_each(|set| match set.bvh() {
                Some(bvh) => self.traverse_top((set, bvh), report, job),
                None => set.iter().try_for_each(|(_, entry)| self.enter_together(entry.blas(), report, job)),
            }),
        }?;
        let dropped = &self.bottom.dropped[..self.rays.count()];
        let is_any_dropped = dropped.iter().fold(false, |any, &dropped| any | dropped);
        Ok(Slots::of(0..if is_any_dropped { dropped.len() } else { 0 }, |slot| dropped[slot]))
    }

    /// In each round, every ray goes on to its next entry, and through that entry's BVH.
    fn traverse_top(
        &mut self,
        (set, bvh): (&'a BoxSet<Entry>, &'a Bvh),
        report: Report<'_, 'a>,
        job: &Job,
    ) -> Result<()> {
        let mut top = self.top.take().map_or_else(|| Boxed::copy_of(RayStream::IDLE), Ok)?;
        let (count, mut numbers) = (self.rays.count(), [0; STREAM_SIZE]);
        top.dropped.fill(false);
        with_widest_simd!(self.kernel, |simd| {
            top.set_up(simd, 0..count, &self.rays.rays, &bvh.frame, bvh);
            Slots::of(0..count, |slot| top.is_open(slot)).iter().for_each(|slot| top.start(slot, bvh));
        });
        loop {
            let arrived = with_widest_simd!(self.kernel, |simd| top.reach_boxes(simd, &mut numbers));
            if arrived.len() == 0 {
                break;
            }
            let started = with_widest_simd!(self.kernel, |simd| Slots::of(
                arrived.iter(),
                #[inline(always)]
                |slot| {
                    let sees =
                        |blas: &Blas| !self.rays.is_filtered || self.rays.filters[slot].may_admit(blas);
                    let Some(blas) = set.get(numbers[slot]).map(Entry::blas).filter(sees) else {
                        return false;
                    };
                    self.bottom.set_up(simd, slot..slot + 1, &self.rays.rays, blas.frame, blas.bvh);
                    self.bottom.is_open(slot).then(|| self.start(slot, blas)).is_some()
                }
            ));
            self.finish(&started, report, job)?;
            with_widest_simd!(self.kernel, |simd| top.leave_boxes(simd, &self.rays.rays, &bvh.frame));
        }
        self.bottom.dropped.iter_mut().zip(top.dropped).for_each(|(ours, theirs)| *ours |= theirs);
        self.top = Some(top);
        Ok(())
    }

    /// Takes all rays through one BVH.
    fn enter_together(&mut self, blas: Blas<'a>, report: Report<'_, 'a>, job: &Job) -> Result<()> {
        let started = with_widest_simd!(self.kernel, |simd| {
            self.bottom.set_up(simd, 0..self.rays.count(), &self.rays.rays, blas.frame, blas.bvh);
            let meeting = Slots::of(0..self.rays.count(), |slot| self.bottom.is_open(slot));
            for slot in meeting.iter() {
                self.start(slot, blas);
            }
            meeting
        });
        self.finish(&started, report, job)
    }

    #[inline(always)]
    fn start(&mut self, slot: usize, blas: Blas<'a>) {
        self.rays.owners[slot] = Some(blas.owners);
        self.bottom.start(slot, blas.bvh);
    }

    /// Takes the started rays through their BVHs, and tests their candidates exactly.
    fn finish(&mut self, started: &Slots, report: Report<'_, 'a>, job: &Job) -> Result<()> {
        if started.len() == 0 {
            return job.poll();
        }
        let (kernel, cull, stream, rays) = (self.kernel, self.cull, &mut *self.bottom, &mut *self.rays);
        let (exact, verdicts) = (&mut *self.exact, &mut *self.verdicts);
        with_widest_simd!(kernel, |simd| {
            let admits = |slot: usize, id| {
                rays.owners[slot].as_ref().is_some_and(|it| verdicts.admits(&rays.filters[slot], it, id))
            };
            stream.traverse(simd, cull, rays.is_filtered.then_some(admits), job)
        })?;
        with_widest_simd!(kernel, |simd| {
            let unproved = |slot| {
                rays.note_any_hit(slot, !stream.is_open(slot));
                stream.is_open(slot) & stream.has_candidates(slot)
            };
            for slot in if CLOSEST { *started } else { Slots::of(started.iter(), unproved) }.iter() {
                exact.add(slot, stream.candidates(simd, slot));
                if exact.is_full() {
                    exact.run(kernel, cull, rays, report);
                }
            }
        });
        exact.run(kernel, cull, rays, report);
        job.poll()
    }
}
