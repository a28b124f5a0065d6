//! A caller's array of rays, answered one by one.

use super::batch::{CHUNK, Faults};
use super::hit::Hit;
use super::lists::{ListsOut, Sink};
use super::target::Query;
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::{Scratch, TryPush, Unaligned};
use crate::mesh::{Geometry, Surface};
use crate::query;
use crate::query::ray::{AllHits, Cast, ClosestHit, Cull};
use crate::simd::Out;
use std::ops::Range;

pub(super) struct RayArray<'a> {
    rays: &'a [Unaligned<Ray>],
    pub(super) faults: Faults,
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
        let ray = self.rays[index].get();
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

    pub(super) fn all_hits(&self, query: &Query, out: ListsOut<Hit>, job: &Job) -> Result<()> {
        let search = |index, cast: &Cast, all: &mut AllHits<_>, job: &Job| {
            let view = query.view(index);
            let Some(clipped) = view.clipped(cast) else { return Ok(()) };
            view.trace(&clipped, all, job)?;
            all.finish(&cast.ray)?;
            let Some(entry) = view.entry(cast) else { return Ok(()) };
            let mut cut = Scratch::<_, 16>::new();
            view.cut_bodies((entry.point, &entry.plane), job, |body| cut.try_push(body))?;
            job.sort_by_key(&mut cut, |body| body.placement.rank())?;
            all.prepend_cuts(entry.t, &cut)
        };
        self.list((query.cull, CHUNK), out, job, search, |index, cast, body| {
            Some(query::Hit::on_cut(body, &query.view(index).entry(cast)?))
        })
    }

    pub(super) fn all_hits_on(
        &self,
        geometry: &Geometry,
        cull: Cull,
        out: ListsOut<Hit>,
        job: &Job,
    ) -> Result<()> {
        let search = |_, cast: &Cast, all: &mut AllHits<_>, job: &Job| {
            cast.against_geometry(geometry, all, job).and_then(|()| all.finish(&cast.ray))
        };
        self.list((cull, chunk_for(geometry.triangle_count)), out, job, search, |_, _, _| None)
    }

    /// A list of hits for each ray, which `search` gathers. `on_cut` describes those that are on no triangle.
    fn list<S: Surface + Send + Sync>(
        &self,
        (cull, chunk): (Cull, usize),
        out: ListsOut<Hit>,
        job: &Job,
        search: impl Fn(usize, &Cast, &mut AllHits<S>, &Job) -> Result<()> + Sync,
        on_cut: impl Fn(usize, &Cast, S) -> Option<query::Hit<S>> + Sync,
    ) -> Result<()> {
        let find = |indices: Range<usize>, sink: Sink<_>, job: &Job| {
            let mut all = AllHits::new(job);
            for index in indices {
                all.found.clear();
                self.checked(index)
                    .map_or(Ok(()), |ray| search(index, &Cast { ray, cull }, &mut all, job))?;
                sink(&all.found)?;
            }
            Ok(())
        };
        out.fill((self.rays.len(), chunk), job, find, |index, &(crossing, sides)| {
            let cast = Cast { ray: self.rays[index].get(), cull };
            Hit::new(match crossing.triangle {
                Hit::NO_TRIANGLE => on_cut(index, &cast, crossing.surface),
                _ => Some(crossing.hit(&crossing.corners().details(&cast.ray, crossing.t), sides)),
            })
        })
    }
}
