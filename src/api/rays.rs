//! Ray queries on a mesh or a scene.

use super::batch::{Faults, check_length, to_vec};
use super::hit::{Answer, Hit};
use super::hit_arrays::{ArraySink, HitArrays};
use super::lists::{Lists, ListsOut};
use super::options::QueryOptions;
use super::ray_array::RayArray;
use super::target::{Query, Target};
use super::trace::Batch;
use crate::error::Result;
use crate::exact::Ray;
use crate::job::Job;
use crate::memory::Unaligned;
use crate::query::ray::{Cast, ClosestHit, RayGrid, RaySource};
use crate::simd::{Out, with_simd};

impl Target {
    /// The first hit of one ray. It allocates nothing.
    pub fn first_hit(&self, ray: &Ray, options: &QueryOptions) -> Result<Option<Hit>> {
        let mut hit = [Hit::default()];
        self.raycast_into(&[Unaligned(*ray)], options, Out::slice(&mut hit))?;
        Ok(Some(hit[0]).filter(Hit::is_found))
    }

    /// The first hit of each ray: the least `t`, then model, element, order of adding and triangle.
    pub fn raycast(&self, rays: &[Ray], options: &QueryOptions) -> Result<Vec<Hit>> {
        to_vec(rays.len(), |hits| self.raycast_into(Unaligned::slice(rays), options, hits))
    }

    pub fn raycast_into(
        &self,
        rays: &[Unaligned<Ray>],
        options: &QueryOptions,
        hits: &mut [Out<Hit>],
    ) -> Result<()> {
        check_length(hits.len(), rays.len(), "hits")?;
        if let ([ray], [hit]) = (rays, &mut *hits)
            && ray.get().is_plainly_good()
            && options.clip_planes.is_empty()
        {
            // The call that a mouse move makes, which would spend a tenth of its time in the machinery for batches.
            // The ray is copied first: reading a fresh copy at other offsets would stall.
            let cast = Cast { ray: ray.get(), cull: options.cull };
            return self.query(options, 1, |query, job| {
                let mut closest = ClosestHit::new();
                query.view(0).trace(&cast, &mut closest, job)?;
                with_simd!(query.kernel, |_simd| hit.set(Hit::new(closest.hit(&cast.ray))));
                Ok(())
            });
        }
        self.batch(RaySource::Array(rays), options, rays.len(), |query, batch, job| {
            query.first_hits(batch, hits, job)
        })
    }

    /// `raycast`, for the fields that the caller wants.
    pub fn raycast_arrays(
        &self,
        rays: &[Unaligned<Ray>],
        options: &QueryOptions,
        out: HitArrays,
    ) -> Result<()> {
        self.raycast_source(RaySource::Array(rays), rays.len(), options, out)
    }

    /// `raycast_arrays` for the rays of a grid.
    pub fn raycast_grid(&self, grid: &RayGrid, options: &QueryOptions, out: HitArrays) -> Result<()> {
        self.raycast_source(RaySource::Grid(grid, [0; 2]), grid.count(), options, out)
    }

    fn raycast_source(
        &self,
        source: RaySource,
        count: usize,
        options: &QueryOptions,
        out: HitArrays,
    ) -> Result<()> {
        let out = ArraySink::new(out, count)?;
        self.batch(source, options, count, |query, batch, job| query.first_hits(batch, out, job))
    }

    fn batch(
        &self,
        source: RaySource,
        options: &QueryOptions,
        count: usize,
        trace: impl FnOnce(&Query, Batch, &Job) -> Result<()>,
    ) -> Result<()> {
        let faults = Faults::of("ray");
        let batch = Batch { source, note_fault: &|index, fault| faults.note(index, fault) };
        self.clipped_query(options, count, |query, job| trace(query, batch, job))?;
        faults.into_result()
    }

    /// Whether each ray has a hit.
    pub fn raycast_any(&self, rays: &[Ray], options: &QueryOptions) -> Result<Vec<Answer>> {
        to_vec(rays.len(), |answers| self.raycast_any_into(Unaligned::slice(rays), options, answers))
    }

    pub fn raycast_any_into(
        &self,
        rays: &[Unaligned<Ray>],
        options: &QueryOptions,
        answers: &mut [Out<Answer>],
    ) -> Result<()> {
        check_length(answers.len(), rays.len(), "answers")?;
        self.batch(RaySource::Array(rays), options, rays.len(), |query, batch, job| {
            query.any_hits(batch, answers, job)
        })
    }

    /// Every hit of each ray, nearest first. Hits of one instance at exactly one point are reported once.
    pub fn raycast_all(&self, rays: &[Ray], options: &QueryOptions) -> Result<Lists<Hit>> {
        Lists::collect(rays.len(), |hits| self.raycast_all_into(Unaligned::slice(rays), options, hits))
    }

    pub fn raycast_all_into(
        &self,
        rays: &[Unaligned<Ray>],
        options: &QueryOptions,
        hits: ListsOut<Hit>,
    ) -> Result<()> {
        let (count, rays) = (rays.len(), RayArray::new(rays));
        self.clipped_query(options, count, |query, job| rays.all_hits(query, hits, job))?;
        rays.faults.into_result()
    }
}
