//! Closest or any hits for the rays of one call: in streams when they are many, and otherwise singly.

use super::cast::{Cast, Goal};
use super::clip::clip_stream;
use super::goals::{AnyHit, ClosestHit};
use super::stream::{ExactStage, StreamTracer, TraceContext};
use crate::bvh::{Cull, STREAM_SIZE, Slots};
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::{TryPush, Unaligned};
use crate::mesh::Body;
use crate::query::filter::QueryFilter;
use crate::query::hit::Hit;
use crate::query::view::View;
use crate::simd::{Upcoming, with_widest_simd};
use parking_lot::Mutex;
use std::ops::Range;

/// A call needs this many rays to pay for a stream's memory, and a piece of it so many to be worth a stream.
const WORTH_MEMORY: usize = 256;
const WORTH_A_STREAM: usize = 32;

/// A ray's answer, or what is wrong with the ray.
pub type Answer<T> = std::result::Result<T, &'static str>;

/// Numbered rays, good or bad.
pub trait Rays {
    /// Of the thread that traces them.
    fn job(&self) -> &Job<'_>;
    fn count(&self) -> usize;
    fn ray(&self, index: usize) -> Ray;
    /// All of them, if they lie so in memory.
    fn as_array(&self) -> Option<&[Unaligned<Ray>]> {
        None
    }
    fn filter(&self, index: usize) -> QueryFilter<'_>;
    /// Whether every ray's filter admits everything.
    fn see_everything(&self) -> bool;
    /// Where the rays after these lie, and where the answers for these will go.
    fn upcoming(&self, _indices: Range<usize>) -> [Upcoming; 2] {
        [Upcoming::NONE; 2]
    }
}

/// With `CLOSEST` it finds closest hits, and without it any hit, on triangles within the clip planes. A call's threads
/// share it.
pub struct Tracer<'a, const CLOSEST: bool> {
    view: View<'a>,
    cull: Cull,
    uses_streams: bool,
    spare: Mutex<Vec<StreamTracer<'a, CLOSEST>>>,
}

impl<'a, const CLOSEST: bool> Tracer<'a, CLOSEST> {
    /// For about `total` rays in all. They bring their own filters.
    #[inline(always)]
    pub fn new(&view: &View<'a>, cull: Cull, total: usize) -> Self {
        Self { view, cull, uses_streams: total >= WORTH_MEMORY, spare: Mutex::new(Vec::new()) }
    }

    #[inline(always)]
    fn single<G: Goal<Body<'a>>>(&self, rays: &impl Rays, index: usize, goal: &mut G) -> Result<Answer<Ray>> {
        let mut cast = Cast { ray: rays.ray(index), cull: self.cull };
        if let Some(fault) = cast.ray.fault() {
            return Ok(Err(fault));
        } else if let Some(clip) = self.view.clip {
            let Some(ray) = clip.narrowed(&cast.ray) else { return Ok(Ok(cast.ray)) };
            cast.ray = ray;
        }
        self.view.trace_filtered(&rays.filter(index), &cast, goal, rays.job())?;
        Ok(Ok(cast.ray))
    }

    /// Traces each ray in a stream or by `single`. `report` hears of closer hits and `conclude` of each finished stream,
    /// both with the index of the stream's first ray.
    #[inline(always)]
    fn trace<A>(
        &self,
        (rays, answer): (&impl Rays, &mut A),
        single: impl Fn(&mut A, usize) -> Result<()>,
        report: impl Fn(&mut A, usize, &ExactStage<'a>),
        conclude: impl Fn(&mut A, usize, &StreamTracer<'a, CLOSEST>),
    ) -> Result<()> {
        if !self.uses_streams || rays.count() < WORTH_A_STREAM {
            return (0..rays.count()).try_for_each(
                #[inline(always)]
                |index| single(answer, index),
            );
        }
        let spare = self.spare.lock().pop();
        let mut stream = spare.map_or_else(StreamTracer::new, Ok)?;
        for start in (0..rays.count()).step_by(STREAM_SIZE) {
            // With AVX-512 the compiler would use gathers here, which take three times as long.
            let indices = start..rays.count().min(start + STREAM_SIZE);
            match rays.as_array() {
                Some(array) => stream.rays.load(array[indices].iter().map(Unaligned::get)),
                None => stream.rays.load(indices.map(
                    #[inline(always)]
                    |index| rays.ray(index),
                )),
            }
            with_widest_simd!(self.view.kernel, |simd| stream
                .rays
                .drop_unusual(simd, &mut stream.bottom.dropped));
            if let Some(clip) = self.view.clip {
                clip_stream(self.view.kernel, clip, stream.rays.count(), &mut stream.rays.rays);
            }
            stream.bottom.upcoming = rays.upcoming(start..start + STREAM_SIZE);
            let filter = |slot| rays.filter(start + slot);
            let filters = (!rays.see_everything()).then_some(&filter as _);
            let report = &mut |exact: &ExactStage<'a>| report(answer, start, exact);
            stream.run(
                self.view.target,
                &mut TraceContext {
                    kernel: self.view.kernel,
                    cull: self.cull,
                    filters,
                    report,
                    job: rays.job(),
                },
            )?;
            conclude(answer, start, &stream);
            stream.dropped().iter().try_for_each(|slot| single(answer, start + slot))?;
        }
        self.spare.lock().try_push(stream)
    }
}

impl<'a> Tracer<'a, true> {
    /// Gives `answer` each ray's closest hit by its index. Where it hears of a ray again, the last word holds.
    #[inline(always)]
    pub fn first_hits(
        &self,
        rays: &impl Rays,
        mut answer: impl FnMut(usize, Answer<Option<Hit<Body<'a>>>>),
    ) -> Result<()> {
        self.trace(
            (rays, &mut answer),
            #[inline(always)]
            |answer, index| {
                let mut closest = ClosestHit::new();
                let ray = self.single(rays, index, &mut closest)?;
                answer(
                    index,
                    ray.map(
                        #[inline(always)]
                        |ray| closest.hit(&ray),
                    ),
                );
                Ok(())
            },
            |answer, start, exact| {
                with_widest_simd!(self.view.kernel, |_simd| exact.for_closer_hits(
                    #[inline(always)]
                    |slot, hit| answer(start + slot, Ok(Some(hit)))
                ));
            },
            |answer, start, stream| {
                let missing = Slots::of(0..stream.rays.count(), |slot| !stream.rays.has_hit(slot));
                with_widest_simd!(self.view.kernel, |_simd| for slot in missing.iter() {
                    answer(start + slot, Ok(None));
                });
            },
        )
    }
}

impl Tracer<'_, false> {
    /// Tells `answer` whether each ray has a hit. Where it hears of a ray again, the last word holds.
    #[inline(always)]
    pub fn any_hits(&self, rays: &impl Rays, mut answer: impl FnMut(usize, Answer<bool>)) -> Result<()> {
        self.trace(
            (rays, &mut answer),
            #[inline(always)]
            |answer, index| {
                let mut any = AnyHit::default();
                self.single(rays, index, &mut any).map(|ray| answer(index, ray.map(|_| any.found)))
            },
            |_, _, _| {},
            |answer, start, stream| {
                (0..stream.rays.count()).for_each(|slot| answer(start + slot, Ok(stream.rays.has_hit(slot))))
            },
        )
    }
}
