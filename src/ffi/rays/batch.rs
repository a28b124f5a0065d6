//! Answers a host's array of rays, whatever they are cast against.

use super::plumb_ray;
use crate::error::Result;
use crate::exact::Ray;
use crate::ffi::boundary::host::Out;
use crate::ffi::boundary::{Faults, Lists, Query};
use crate::ffi::plumb_hit;
use crate::job::Job;
use crate::memory::Unaligned;
use crate::mesh::Surface;
use crate::query::QueryFilter;
use crate::query::ray::{self, AllHits, Answer, Cast, Cull};
use crate::simd::Upcoming;
use std::ops::Range;

/// Rays for a thread to take at a time, against a tree.
const CHUNK: usize = 1024;

pub(super) struct Rays<'a> {
    rays: &'a [Unaligned<plumb_ray>],
    cull: Cull,
    chunk: usize,
    faults: Faults,
}

impl<'a> Rays<'a> {
    #[inline(always)]
    pub(super) fn new(rays: &'a [Unaligned<plumb_ray>], cull: Cull) -> Self {
        Self { rays, cull, chunk: CHUNK, faults: Faults::of("ray") }
    }

    /// For rays that each test this many triangles.
    pub(super) fn each_testing(self, triangles: usize) -> Self {
        Self { chunk: (16 * CHUNK / triangles.max(16)).max(1), ..self }
    }

    #[inline(always)]
    fn cast(&self, index: usize) -> Option<Cast> {
        let ray = Ray::from(self.rays[index].get());
        ray.fault()
            .inspect(|fault| self.faults.note(index, fault))
            .is_none()
            .then_some(Cast { ray, cull: self.cull })
    }

    /// One result for each ray.
    #[inline(always)]
    pub(super) fn answer<T: Copy + Send + Sync>(
        self,
        out: &mut [Out<T>],
        invalid: impl Fn() -> T + Sync,
        job: &Job,
        answer: impl Fn(usize, &Cast, &Job) -> Result<T> + Sync,
    ) -> Result<()> {
        job.fill(out, self.chunk, |start, out, job| {
            for (index, out) in (start..).zip(out) {
                out.set(match self.cast(index) {
                    Some(cast) => answer(index, &cast, job)?,
                    None => invalid(),
                });
            }
            Ok(())
        })?;
        self.faults.verdict()
    }

    /// One result for each ray against a target, which `trace` writes for a piece of them at a time.
    #[inline(always)]
    pub(super) fn trace<T: Copy + Send + Sync>(
        self,
        (query, job): (&Query, &Job),
        out: &mut [Out<T>],
        trace: impl Fn(&Piece, &mut [Out<T>]) -> Result<()> + Sync,
    ) -> Result<()> {
        job.fill(
            out,
            self.chunk,
            #[inline(always)]
            |start, out, job| {
                trace(
                    &Piece {
                        rays: &self.rays[start..],
                        count: out.len(),
                        answers: (Upcoming::of(out), size_of::<T>()),
                        start,
                        query,
                        faults: &self.faults,
                        job,
                    },
                    out,
                )
            },
        )?;
        self.faults.verdict()
    }

    /// A list of hits for each ray, which `search` gathers.
    pub(super) fn list<S: Surface + Send + Sync>(
        self,
        out: Lists<plumb_hit>,
        job: &Job,
        search: impl Fn(usize, &Cast, &mut AllHits<S>, &Job) -> Result<()> + Sync,
    ) -> Result<()> {
        out.fill(
            self.chunk,
            job,
            |indices, sink, job| {
                let mut all = AllHits::new(job);
                for index in indices {
                    let Some(cast) = self.cast(index) else {
                        sink(&[])?;
                        continue;
                    };
                    all.clear();
                    search(index, &cast, &mut all, job)?;
                    sink(all.finish(&cast.ray)?)?;
                }
                Ok(())
            },
            |index, crossing| {
                plumb_hit::new(Some(AllHits::describe(&self.rays[index].get().into(), crossing)))
            },
        )?;
        self.faults.verdict()
    }
}

/// Some of a batch's rays.
pub(super) struct Piece<'a> {
    /// From its first ray to the batch's last.
    rays: &'a [Unaligned<plumb_ray>],
    count: usize,
    /// The room for its answers, and the size of one.
    answers: (Upcoming, usize),
    start: usize,
    query: &'a Query<'a>,
    faults: &'a Faults,
    job: &'a Job<'a>,
}

impl Piece<'_> {
    /// None for a bad ray, which the call will complain of.
    #[inline(always)]
    pub(super) fn checked<T>(&self, index: usize, answer: Answer<T>) -> Option<T> {
        answer.inspect_err(|fault| self.faults.note(self.start + index, fault)).ok()
    }
}

impl ray::Rays for Piece<'_> {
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
        self.rays[index].get().into()
    }

    #[inline(always)]
    fn admission(&self, index: usize) -> QueryFilter<'_> {
        self.query.admission(self.start + index)
    }

    fn see_everything(&self) -> bool {
        self.query.sees_everything()
    }

    fn upcoming(&self, indices: Range<usize>) -> [Upcoming; 2] {
        let (next, (answers, size)) = (self.rays.get(indices.end..).unwrap_or_default(), self.answers);
        [
            Upcoming::of(&next[..indices.len().min(next.len())]),
            answers.within(indices.start * size..indices.end * size),
        ]
    }
}
