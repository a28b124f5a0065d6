//! Ray queries on a mesh or a scene.

use super::batch::{check_length, to_vec};
use super::hit::{Answer, Hit};
use super::lists::{Lists, ListsOut};
use super::options::QueryOptions;
use super::target::Target;
use super::trace::RayArray;
use crate::error::Result;
use crate::exact::Ray;
use crate::memory::Unaligned;
use crate::simd::Out;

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
        let rays = RayArray::new(rays);
        self.query(options, hits.len(), |query, job| query.first_hits(&rays, hits, job))?;
        rays.faults.into_result()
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
        let rays = RayArray::new(rays);
        self.query(options, answers.len(), |query, job| query.any_hits(&rays, answers, job))?;
        rays.faults.into_result()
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
        self.query(options, count, |query, job| query.all_hits(&rays, hits, job))?;
        rays.faults.into_result()
    }
}
