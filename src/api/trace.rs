//! Shares a batch of rays among threads and traces it. No other file of this layer calls `query::ray`.
//!
//! A new kind of batch is a [`RaySource`] or a [`HitSink`]. Each pair of them compiles the vector kernels
//! that load rays and describe hits once more.

use super::batch::{CHUNK, Faults};
use super::hit::{Answer, Hit};
use super::lists::ListsOut;
use super::target::Query;
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::Unaligned;
use crate::mesh::{Body, Geometry, Surface};
use crate::query::ray::{self, AllHits, Cast, ClosestHit, Cull, Tracer};
use crate::query::{self, QueryFilter};
use crate::simd::{Out, Upcoming};
use crate::split::Split;
use std::ops::Range;

/// The rays of a batch, good or bad.
pub(super) trait RaySource: Sync {
    fn ray(&self, index: usize) -> Ray;
    fn note_fault(&self, index: usize, fault: &'static str);
    /// The memory that these rays lie in, for prefetching. The range may run past the batch.
    fn upcoming(&self, _indices: Range<usize>) -> Upcoming {
        Upcoming::NONE
    }
}

/// Where first hits go. If an entry is set twice, the second holds.
pub(super) trait HitSink: Split {
    fn set(&mut self, index: usize, hit: Option<query::Hit<Body>>);
    fn set_invalid(&mut self, index: usize);
    /// Its memory and the size of an entry, for prefetching.
    fn upcoming(&self) -> (Upcoming, usize) {
        (Upcoming::NONE, 0)
    }
}

impl HitSink for &mut [Out<Hit>] {
    #[inline(always)]
    fn set(&mut self, index: usize, hit: Option<query::Hit<Body>>) {
        self[index].set(Hit::new(hit));
    }

    #[inline(always)]
    fn set_invalid(&mut self, index: usize) {
        self[index].set(Hit::invalid());
    }

    #[inline(always)]
    fn upcoming(&self) -> (Upcoming, usize) {
        (Upcoming::of(self), size_of::<Hit>())
    }
}

impl<'a> Query<'a> {
    /// For about `total` rays in all.
    #[inline(always)]
    pub(super) fn tracer<const FIRST: bool>(&self, total: usize) -> Tracer<'a, FIRST> {
        Tracer::new(self.kernel, self.target, self.cull, total)
    }

    #[inline(always)]
    pub(super) fn first_hits(&self, rays: &impl RaySource, out: impl HitSink, job: &Job) -> Result<()> {
        let tracer = self.tracer(out.count());
        job.fill_split(
            out,
            CHUNK,
            #[inline(always)]
            |start, mut out, job| {
                tracer.first_hits(
                    &Chunk { rays, start, count: out.count(), output: out.upcoming(), query: self, job },
                    #[inline(always)]
                    |index, answer| match answer {
                        Ok(hit) => out.set(index, hit),
                        Err(fault) => {
                            rays.note_fault(start + index, fault);
                            out.set_invalid(index);
                        }
                    },
                )
            },
        )
    }

    #[inline(always)]
    pub(super) fn any_hits(&self, rays: &impl RaySource, out: &mut [Out<Answer>], job: &Job) -> Result<()> {
        let tracer = self.tracer(out.len());
        job.fill(
            out,
            CHUNK,
            #[inline(always)]
            |start, out, job| {
                let output = (Upcoming::of(out), size_of::<Answer>());
                tracer.any_hits(
                    &Chunk { rays, start, count: out.len(), output, query: self, job },
                    |index, answer| {
                        let answer = answer.inspect_err(|fault| rays.note_fault(start + index, fault));
                        out[index].set(answer.map_or(Answer::Invalid, Answer::from));
                    },
                )
            },
        )
    }

    pub(super) fn all_hits(&self, rays: &RayArray, out: ListsOut<Hit>, job: &Job) -> Result<()> {
        rays.list((self.cull, CHUNK), out, job, |index, cast, all, job| {
            self.view(index).trace(cast, all, job)
        })
    }
}

/// The rays that one thread traces in one go.
struct Chunk<'a, R> {
    rays: &'a R,
    start: usize,
    count: usize,
    /// See [`HitSink::upcoming`].
    output: (Upcoming, usize),
    query: &'a Query<'a>,
    job: &'a Job<'a>,
}

impl<R: RaySource> ray::Rays for Chunk<'_, R> {
    #[inline(always)]
    fn job(&self) -> &Job<'_> {
        self.job
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        self.rays.ray(self.start + index)
    }

    #[inline(always)]
    fn filter(&self, index: usize) -> QueryFilter<'_> {
        self.query.filter(self.start + index)
    }

    fn see_everything(&self) -> bool {
        self.query.sees_everything()
    }

    fn upcoming(&self, indices: Range<usize>) -> [Upcoming; 2] {
        let (next, (output, size)) = (self.start + indices.end, self.output);
        [
            self.rays.upcoming(next..next + indices.len()),
            output.within(indices.start * size..indices.end * size),
        ]
    }
}

/// The caller's array of rays.
pub(super) struct RayArray<'a> {
    rays: &'a [Unaligned<Ray>],
    pub(super) faults: Faults,
}

impl RaySource for RayArray<'_> {
    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        self.rays[index].get()
    }

    #[inline(always)]
    fn note_fault(&self, index: usize, fault: &'static str) {
        self.faults.note(index, fault);
    }

    fn upcoming(&self, indices: Range<usize>) -> Upcoming {
        let rest = self.rays.get(indices.start..).unwrap_or_default();
        Upcoming::of(&rest[..indices.len().min(rest.len())])
    }
}

/// Rays for a thread to take at a time, if each tests this many triangles.
fn chunk_for(triangles: usize) -> usize {
    (16 * CHUNK / triangles.max(16)).max(1)
}

impl<'a> RayArray<'a> {
    #[inline(always)]
    pub(super) fn new(rays: &'a [Unaligned<Ray>]) -> Self {
        Self { rays, faults: Faults::of("ray") }
    }

    /// None for a bad ray, which is noted.
    #[inline(always)]
    pub(super) fn checked(&self, index: usize) -> Option<Ray> {
        let ray = self.ray(index);
        ray.fault().inspect(|fault| self.faults.note(index, fault)).is_none().then_some(ray)
    }

    /// Answers the rays one by one. Each costs about as much as testing `triangles`.
    #[inline(always)]
    pub(super) fn each(
        &self,
        (cull, triangles): (Cull, usize),
        out: &mut [Out<Hit>],
        job: &Job,
        answer: impl Fn(usize, &Cast, &Job) -> Result<Hit> + Sync,
    ) -> Result<()> {
        job.fill(out, chunk_for(triangles), |start, out, job| {
            for (index, out) in (start..).zip(out) {
                out.set(match self.checked(index) {
                    Some(ray) => answer(index, &Cast { ray, cull }, job)?,
                    None => Hit::invalid(),
                });
            }
            Ok(())
        })
    }

    pub(super) fn first_hits_on(
        &self,
        geometry: &Geometry,
        cull: Cull,
        out: &mut [Out<Hit>],
        job: &Job,
    ) -> Result<()> {
        self.each((cull, geometry.triangle_count), out, job, |_, cast, job| {
            let mut first = ClosestHit::new();
            cast.against_geometry(geometry, &mut first, job)?;
            Ok(Hit::new(first.hit(&cast.ray)))
        })
    }

    pub(super) fn all_hits_on(
        &self,
        geometry: &Geometry,
        cull: Cull,
        out: ListsOut<Hit>,
        job: &Job,
    ) -> Result<()> {
        self.list((cull, chunk_for(geometry.triangle_count)), out, job, |_, cast, all, job| {
            cast.against_geometry(geometry, all, job)
        })
    }

    /// A list of hits for each ray, which `search` gathers.
    fn list<S: Surface + Send + Sync>(
        &self,
        (cull, chunk): (Cull, usize),
        out: ListsOut<Hit>,
        job: &Job,
        search: impl Fn(usize, &Cast, &mut AllHits<S>, &Job) -> Result<()> + Sync,
    ) -> Result<()> {
        out.fill(
            (self.rays.len(), chunk),
            job,
            |indices, sink, job| {
                let mut all = AllHits::new(job);
                for index in indices {
                    let Some(ray) = self.checked(index) else {
                        sink(&[])?;
                        continue;
                    };
                    all.clear();
                    search(index, &Cast { ray, cull }, &mut all, job)?;
                    sink(all.finish(&ray)?)?;
                }
                Ok(())
            },
            |index, crossing| Hit::new(Some(AllHits::describe(&self.ray(index), crossing))),
        )
    }
}
