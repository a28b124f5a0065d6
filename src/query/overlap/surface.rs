//! A service as a whole: its faces, its folds, and the planes in which it may end.

use super::folds::Folds;
use super::pair::Pair;
use super::polytope::Ring;
use super::ports::{Port, ports};
use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, convex_hull};
use crate::memory::{self, TryPush};
use glam::{DMat3, DVec3};

/// In the pair's frame.
pub struct Surface<'a> {
    pub pair: &'a Pair<'a>,
    pub service: usize,
    pub facets: Vec<Facet>,
    pub folds: Folds,
    pub ports: Vec<Port>,
}

/// The faces of a service that have an area, in the pair's frame.
fn facets_of((pair, service): (&Pair, usize), with_caps: bool, job: &Job) -> Result<Vec<Facet>> {
    let mut facets = Vec::new();
    for faces in pair.faces_by_instance(service, with_caps, job) {
        let own = faces?.into_iter().map(|face| Facet::new(Triangle(face)));
        own.filter(Facet::has_area).try_for_each(|facet| facets.try_push(facet))?;
    }
    Ok(facets)
}

impl<'a> Surface<'a> {
    pub fn of((pair, service): (&'a Pair, usize), with_caps: bool, job: &Job) -> Result<Self> {
        let facets = facets_of((pair, service), with_caps, job)?;
        let folds = Folds::of(&facets, pair.flush, job)?;
        Ok(Self { pair, service, facets, ports: ports(&folds, pair.flush, job)?, folds })
    }

    /// The facets that reach `z` and go on beyond it, in the coordinates of a run.
    pub fn faces_from(&self, run: &Run, z: f64, job: &Job) -> Result<Vec<[DVec3; 3]>> {
        job.collect(run.local_faces(&self.facets).filter(|face| run.goes_on(face, z)))
    }

    /// The cut that meets a ring, towards its normal times `side`.
    pub fn cut(&self, ring: &Ring, side: f64, job: &Job) -> Result<(Run<'a>, Section)> {
        let run = Run::towards(ring.normal * side, (self.pair, self.service));
        let (z, mut seed) = (run.local(ring.middle()).z, Vec::new());
        let mut corners = memory::collect(ring.corners.iter().map(|&at| run.local(at).truncate()))?;
        convex_hull(&mut corners, self.pair.noise, &mut seed)?;
        Ok((run, run.connected((z, &seed), &self.faces_from(&run, z, job)?, job)?.0))
    }

    /// The run whose coordinates are those of the pair's frame.
    pub fn frame(&self) -> Run<'a> {
        Run { pair: self.pair, service: self.service, axes: DMat3::IDENTITY, caps: &[] }
    }
}
