//! Closest or any hits for the rays of one call: in streams when they are many, and otherwise singly.

use super::cast::Cast;
use super::clip::clip_stream;
use super::source::RaySource;
use super::stream::{ExactStage, StreamTracer};
use crate::bvh::{Cull, STREAM_SIZE, Slots};
use crate::error::Result;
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

pub enum Outcome<'a> {
    Closest(Option<Hit<Body<'a>>>),
    Any(bool),
    /// What is wrong with the ray.
    Bad(&'static str),
}

/// The rays that one thread traces in one go. Each has a *place*, which counts from `start` in the source.
pub struct Rays<'r, 'a> {
    pub source: RaySource<'r>,
    pub start: usize,
    pub count: usize,
    /// Their places, unless those are the first `count`.
    pub picked: Option<&'r [usize]>,
    /// What the ray at each place sees, unless all see everything.
    pub filters: Option<&'r dyn Fn(usize) -> QueryFilter<'a>>,
    /// The memory for the answers, for prefetching.
    pub output: Upcoming,
}

impl Rays<'_, '_> {
    #[inline(always)]
    fn place(&self, number: usize) -> usize {
        self.picked.map_or(number, |picked| picked[number])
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

    /// Gives `answer` each ray's place and outcome. Where it hears of a ray again, the last word holds.
    #[inline(always)]
    pub fn trace(
        &self,
        rays: &Rays<'_, 'a>,
        job: &Job,
        mut answer: impl FnMut(usize, Outcome<'a>),
    ) -> Result<()> {
        if !self.uses_streams || rays.count < WORTH_A_STREAM {
            let mut places = (0..rays.count).map(|number| rays.place(number));
            return places.try_for_each(|place| self.single(rays, place, job).map(|it| answer(place, it)));
        }
        let (kernel, spare) = (self.view.kernel, self.spare.lock().pop());
        let mut stream = spare.map_or_else(|| StreamTracer::new(kernel, self.cull), Ok)?;
        for first in (0..rays.count).step_by(STREAM_SIZE) {
            let place = |slot| rays.place(first + slot);
            self.load(&mut stream, rays, first..rays.count.min(first + STREAM_SIZE));
            let report = &mut |exact: &ExactStage<'a>| {
                with_widest_simd!(kernel, |_simd| exact.for_closer_hits(
                    #[inline(always)]
                    |slot, hit| answer(place(slot), Outcome::Closest(Some(hit)))
                ))
            };
            let (dropped, slots) = (stream.run(self.view.target, report, job)?, 0..stream.rays.count());
            if CLOSEST {
                let missing = Slots::of(slots, |slot| !stream.rays.has_hit[slot]);
                with_widest_simd!(kernel, |_simd| for slot in missing.iter() {
                    answer(place(slot), Outcome::Closest(None));
                });
            } else {
                slots.for_each(|slot| answer(place(slot), Outcome::Any(stream.rays.has_hit[slot])));
            }
            for place in dropped.iter().map(place) {
                answer(place, self.single(rays, place, job)?);
            }
        }
        self.spare.lock().try_push(stream)
    }

    fn single(&self, rays: &Rays<'_, 'a>, place: usize, job: &Job) -> Result<Outcome<'a>> {
        let cast = Cast { ray: rays.source.ray(rays.start + place), cull: self.cull };
        let view = View { filter: rays.filters.map_or(QueryFilter::EVERYTHING, |of| of(place)), ..self.view };
        match cast.ray.fault() {
            Some(fault) => Ok(Outcome::Bad(fault)),
            None if CLOSEST => view.first_face(&cast, job).map(Outcome::Closest),
            None => view.meets_face(&cast, job).map(Outcome::Any),
        }
    }

    fn load(&self, stream: &mut StreamTracer<'a, CLOSEST>, rays: &Rays<'_, 'a>, numbers: Range<usize>) {
        let (own, bottom, kernel) = (&mut *stream.rays, &mut *stream.bottom, self.view.kernel);
        let (places, next) = (numbers.clone().map(|number| rays.place(number)), rays.start + numbers.end);
        // With AVX-512 the compiler would use gathers here, which take three times as long.
        match (rays.source, rays.picked) {
            (RaySource::Array(all), None) => {
                own.load(all[next - numbers.len()..next].iter().map(Unaligned::get))
            }
            (source, _) => own.load(places.clone().map(|place| source.ray(rays.start + place))),
        }
        own.is_filtered = rays.filters.is_some();
        if let Some(of) = rays.filters {
            own.filters.iter_mut().zip(places).for_each(|(filter, place)| *filter = of(place));
        }
        with_widest_simd!(kernel, |simd| own.drop_unusual(simd, &mut bottom.dropped));
        if let Some(clip) = self.view.clip {
            clip_stream(kernel, clip, own.count(), &mut own.rays);
        }
        bottom.upcoming = match rays.picked {
            Some(_) => [Upcoming::NONE; 2],
            None => [rays.source.upcoming(next..next + STREAM_SIZE), rays.output.within(numbers)],
        };
    }
}
