//! Takes a stream through the top level and the bottom-level BVHs, and its candidates to the exact test.

use super::exact_stage::{ExactStage, Report};
use super::rays::StreamRays;
use crate::bvh::{
    Bvh, Cull, NodeTest, Query, RayStream, STREAM_SIZE, Slots, StepScratch, TriangleBlock, WorldRay,
};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::Boxed;
use crate::query::filter::QueryFilter;
use crate::query::ray::candidates::{self, CandidateQueue, DONE};
use crate::query::ray::cast::{Cast, Wanted};
use crate::query::ray::filter_cache::FilterCache;
use crate::query::ray::goals::AnyHit;
use crate::query::target::Target;
use crate::scene::{Blas, BoxSet, Entry};
use crate::simd::{Kernel, LANES, Simd, with_widest_simd};

/// What holds for a whole stream.
pub struct TraceContext<'c, 'q, 'a> {
    pub kernel: Kernel,
    pub cull: Cull,
    /// What each slot's ray sees, unless all see everything.
    pub filters: Option<&'c dyn Fn(usize) -> QueryFilter<'q>>,
    pub report: Report<'c, 'a>,
    pub job: &'c Job<'c>,
}

/// With `CLOSEST` it finds closest hits, and without it any hit. It is large, and serves many streams.
pub struct StreamTracer<'a, const CLOSEST: bool> {
    pub rays: Boxed<StreamRays<'a>>,
    pub bottom: Boxed<RayStream<'a>>,
    /// Made on first use, since most scenes have too few entries for a BVH.
    top: Option<Boxed<RayStream<'a>>>,
    queues: Boxed<[CandidateQueue; STREAM_SIZE]>,
    queue_lengths: [u8; STREAM_SIZE],
    exact: Boxed<ExactStage<'a>>,
    verdicts: Boxed<FilterCache>,
}

impl<'a, const CLOSEST: bool> StreamTracer<'a, CLOSEST> {
    pub fn new() -> Result<Self> {
        Ok(Self {
            rays: Boxed::copy_of(StreamRays::BLANK)?,
            bottom: Boxed::copy_of(RayStream::IDLE)?,
            top: None,
            verdicts: Boxed::copy_of(FilterCache::EMPTY)?,
            queues: Boxed::copy_of(const { &[CandidateQueue::EMPTY; STREAM_SIZE] })?,
            queue_lengths: [0; STREAM_SIZE],
            exact: Boxed::copy_of(ExactStage::EMPTY)?,
        })
    }

    /// The rays that must be traced again, singly.
    #[inline(always)]
    pub fn dropped(&self) -> Slots {
        let dropped = &self.bottom.dropped[..self.rays.count()];
        let is_any_dropped = dropped.iter().fold(false, |any, &dropped| any | dropped);
        Slots::of(0..if is_any_dropped { dropped.len() } else { 0 }, |slot| dropped[slot])
    }

    /// Traces the rays that it was loaded with.
    pub fn run(&mut self, target: Target<'a>, context: &mut TraceContext<'_, '_, 'a>) -> Result<()> {
        match target {
            Target::Mesh(shape, bvh) => self.enter_together(Blas::of_mesh(shape, bvh), context),
            Target::Scene(state) => state.top().sets().into_iter().try_for_each(|set| match set.bvh() {
                Some(bvh) => self.traverse_top(set, bvh, context),
                None => set.iter().try_for_each(|(_, entry)| self.enter_together(entry.blas(), context)),
            }),
        }
    }

    /// In each round, every ray goes on to its next entry, and through that entry's BVH.
    fn traverse_top(
        &mut self,
        set: &'a BoxSet<Entry>,
        bvh: &'a Bvh,
        context: &mut TraceContext<'_, '_, 'a>,
    ) -> Result<()> {
        let mut top = self.top.take().map_or_else(|| Boxed::copy_of(RayStream::IDLE), Ok)?;
        let (count, mut numbers) = (self.rays.count(), [0; STREAM_SIZE]);
        top.dropped.fill(false);
        with_widest_simd!(context.kernel, |simd| {
            top.set_up(simd, 0..count, &self.rays.rays, &bvh.frame, bvh);
            Slots::of(0..count, |slot| top.meets_root(slot)).iter().for_each(|slot| top.start(slot, bvh));
        });
        for round in 0usize.. {
            with_widest_simd!(context.kernel, |simd| {
                let scratch = &mut StepScratch::new(simd);
                if round > 0 {
                    top.step_boxes(
                        simd,
                        CLOSEST,
                        scratch,
                        #[inline(always)]
                        |slot| {
                            let ray = self.rays.rays.get(slot);
                            WorldRay::new(&ray).seen_in(&bvh.frame).limit(ray.t_max)
                        },
                    );
                }
                while top.is_at_nodes() {
                    top.step_nodes(simd, CLOSEST, scratch);
                }
            });
            if top.is_done() {
                break;
            }
            let arrived =
                Slots::of(top.at_leaves().map(|(slot, number)| (numbers[slot] = number, slot).1), |_| true);
            self.enter_each(&arrived, |slot| set.get(numbers[slot]).map(Entry::blas), context)?;
        }
        self.bottom.dropped.iter_mut().zip(top.dropped).for_each(|(ours, theirs)| *ours |= theirs);
        self.top = Some(top);
        Ok(())
    }

    /// Takes all rays through one BVH.
    fn enter_together(&mut self, blas: Blas<'a>, context: &mut TraceContext<'_, '_, 'a>) -> Result<()> {
        let started = with_widest_simd!(context.kernel, |simd| {
            self.bottom.set_up(simd, 0..self.rays.count(), &self.rays.rays, blas.frame, blas.bvh);
            let meeting = Slots::of(0..self.rays.count(), |slot| self.bottom.meets_root(slot));
            for slot in meeting.iter() {
                self.start(slot, blas);
            }
            meeting
        });
        self.finish(&started, context)
    }

    /// Takes each of the rays through a BVH of its own.
    #[inline(always)]
    fn enter_each(
        &mut self,
        slots: &Slots,
        blas_of: impl Fn(usize) -> Option<Blas<'a>>,
        context: &mut TraceContext<'_, '_, 'a>,
    ) -> Result<()> {
        let started = with_widest_simd!(context.kernel, |simd| Slots::of(
            slots.iter(),
            #[inline(always)]
            |slot| {
                let is_seen = |blas: &Blas| context.filters.is_none_or(|of| of(slot).may_admit(blas));
                let Some(blas) = blas_of(slot).filter(is_seen) else { return false };
                self.bottom.set_up(simd, slot..slot + 1, &self.rays.rays, blas.frame, blas.bvh);
                let meets = self.bottom.meets_root(slot);
                if meets {
                    self.start(slot, blas);
                }
                meets
            }
        ));
        self.finish(&started, context)
    }

    #[inline(always)]
    fn start(&mut self, slot: usize, blas: Blas<'a>) {
        (self.rays.owners[slot], self.queue_lengths[slot]) = (Some(blas.owners), 0);
        self.bottom.start(slot, blas.bvh);
    }

    /// Takes the started rays through their BVHs, and tests their candidates exactly.
    fn finish(&mut self, started: &Slots, context: &mut TraceContext<'_, '_, 'a>) -> Result<()> {
        if started.len() > 0 {
            with_widest_simd!(context.kernel, |simd| self.gather(simd, context))?;
            if CLOSEST {
                with_widest_simd!(context.kernel, |simd| self.test_closest(simd, started, context));
            } else {
                with_widest_simd!(context.kernel, |simd| self.test_unproved(simd, started, context.cull));
            }
        }
        context.job.poll()
    }

    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, context: &TraceContext) -> Result<()> {
        let (owners, scratch, mut poll) =
            (&self.rays.owners, &mut StepScratch::new(simd), CancelPoll::new(context.job));
        let (stream, queues, lengths) = (&mut *self.bottom, &mut *self.queues, &mut self.queue_lengths);
        while !stream.is_done() {
            poll.step()?;
            stream.step_nodes(simd, CLOSEST, scratch);
            stream.step_blocks(
                simd,
                (CLOSEST, context.cull),
                scratch,
                context.filters.map(|filter_of| {
                    let verdicts = &mut *self.verdicts;
                    #[inline(always)]
                    move |slot: usize, block: &TriangleBlock, found: &mut _, limit| {
                        let (filter, Some(owners)) = (filter_of(slot), &owners[slot]) else { return };
                        candidates::filter(
                            simd,
                            found,
                            limit,
                            block,
                            #[inline(always)]
                            |id| verdicts.admits(&filter, owners, id),
                        );
                    }
                }),
                #[inline(always)]
                |slot, block, found, limit| {
                    let limit = candidates::narrowed(
                        simd,
                        &found,
                        limit,
                        if CLOSEST { Wanted::Closest } else { Wanted::Any },
                    );
                    let (entries, count) = candidates::entries(simd, &found, limit, block);
                    if queues[slot].push(&mut lengths[slot], entries, count) { limit } else { DONE }
                },
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn test_closest<S: Simd>(&mut self, simd: S, started: &Slots, context: &mut TraceContext<'_, '_, 'a>) {
        let (stream, exact) = (&mut *self.bottom, &mut *self.exact);
        for slot in started.iter() {
            let len = usize::from(self.queue_lengths[slot]);
            stream.dropped[slot] |= len > LANES;
            exact.add(slot, self.queues[slot].within(simd, 0..len, stream.limit(slot)));
            if exact.is_full() {
                exact.run(context.kernel, context.cull, &mut self.rays, context.report);
            }
        }
        exact.run(context.kernel, context.cull, &mut self.rays, context.report);
    }

    #[inline(always)]
    fn test_unproved<S: Simd>(&mut self, simd: S, started: &Slots, cull: Cull) {
        let (rays, stream, lengths) = (&mut *self.rays, &mut *self.bottom, &self.queue_lengths);
        let unproved = Slots::of(started.iter(), |slot| {
            stream.dropped[slot] |= usize::from(lengths[slot]) > LANES;
            rays.note_any_hit(slot, stream.limit(slot) == DONE);
            (stream.limit(slot) != DONE) & (lengths[slot] > 0)
        });
        for slot in unproved.iter() {
            let (cast, mut any) = (Cast { ray: rays.rays.get(slot), cull }, AnyHit::default());
            let Some(owners) = rays.owners[slot] else { continue };
            candidates::test_exactly(
                simd,
                (&self.queues[slot], lengths[slot]),
                f32::INFINITY,
                (&cast, owners),
                &mut any,
            );
            rays.note_any_hit(slot, any.found);
        }
    }
}
