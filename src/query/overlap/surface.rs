//! A service as a whole: its faces, its folds, and the planes in which it may end.

use super::folds::Folds;
use super::pair::Pair;
use super::ports::{Port, ports};
use super::sections::Run;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::TryPush;
use glam::DMat3;

/// In the pair's frame.
pub struct Surface<'a> {
    pub pair: &'a Pair<'a>,
    pub service: usize,
    pub facets: Vec<Facet>,
    pub folds: Folds,
    pub ports: Vec<Port>,
}

impl<'a> Surface<'a> {
    pub fn of((pair, service): (&'a Pair, usize), with_caps: bool, job: &Job) -> Result<Self> {
        let mut facets = Vec::new();
        for faces in pair.faces_by_instance(service, with_caps, job) {
            let own = faces?.into_iter().map(|face| Facet::new(Triangle(face)));
            own.filter(Facet::has_area).try_for_each(|facet| facets.try_push(facet))?;
        }
        let folds = Folds::of(&facets, pair.flush, job)?;
        Ok(Self { pair, service, facets, ports: ports(&folds, pair.flush, job)?, folds })
    }

    /// The run whose coordinates are those of the pair's frame.
    pub fn frame(&self) -> Run<'a> {
        Run { pair: self.pair, service: self.service, axes: DMat3::IDENTITY, caps: &[] }
    }
}
