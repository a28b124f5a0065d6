//! How far one of two instances must move to be free of the other, estimated from below.
//!
//! Each of four searches finds proof of some depth. They share the deepest so far, and look only for what
//! would beat it by a tenth.

mod ball;
mod burial;
mod crossing;
mod piercing;
mod sheet;
mod walker;

pub use crossing::deepest_crossing;

use super::hull::Hull;
use super::skin::Skin;
use super::skins::Skins;
use super::{Gauge, Witness};
use crate::error::Result;
use crate::scene::Instance;
use crate::work::Work;

/// A depth is reported unless there is one this many times as great. The contract allows 1 / 0.9.
const WORTH_FINDING: f64 = 1.1;

/// The deepest overlap that a pair has shown so far.
#[derive(Clone, Copy)]
struct Deepest {
    gauge: Gauge,
    found: Option<Witness>,
    /// A depth that is known or does not count.
    floor: f64,
    /// The length of a move that is known to free the two.
    ceiling: f64,
}

impl Deepest {
    fn new(gauge: Gauge, floor: f64, [a, b]: [&Skin; 2]) -> Self {
        let ceiling = a.hull.overlap(&b.hull).min(a.instance.bounds.overlap(&b.instance.bounds));
        Self { gauge, found: None, floor: floor.max(gauge.limit()), ceiling }
    }

    fn is_hard(&self) -> bool {
        self.floor > self.gauge.limit()
    }

    /// Depths up to this may be overlooked.
    fn bar(&self) -> f64 {
        self.gauge.bar().max(if self.is_hard() { self.floor * WORTH_FINDING } else { 0.0 })
    }

    fn is_final(&self) -> bool {
        self.bar() >= self.ceiling
    }

    /// Only an open mesh can show more than the ceiling, since its nearest triangle may be far from the
    /// opening. The ceiling is then the better estimate.
    fn raise(&mut self, witness: Witness) {
        let length = witness.length.min(self.ceiling);
        if length > self.floor {
            (self.floor, self.found) = (length, Some(Witness { length, ..witness }));
        }
    }

    /// Runs a search from the first skin (0) and then from the second (1). Its witnesses start with that one.
    fn both_ways(&mut self, mut search: impl FnMut(usize, &mut Self) -> Result<()>) -> Result<()> {
        for own in 0..2 {
            if !self.is_final() {
                search(own, self)?;
            }
            self.found = self.found.map(Witness::swapped);
        }
        Ok(())
    }

    fn search(&mut self, skins: [&Skin; 2], work: &Work) -> Result<()> {
        if self.is_final() {
            return Ok(());
        }
        deepest_crossing(skins, self.bar(), work)?.into_iter().for_each(|witness| self.raise(witness));
        self.both_ways(|own, deepest| burial::search(skins[own], skins[1 - own], deepest, work))?;
        if !self.is_hard() {
            ball::search(skins, self.bar(), self, work)?;
        }
        if self.is_hard() { Ok(()) } else { piercing::search(skins, self, work) }
    }
}

/// An overlap of two instances that is over the tolerance and deeper than `known`.
pub fn deeper_than<'a>(
    known: f64,
    pair: [&'a Instance; 2],
    gauge: Gauge,
    skins: &mut Skins<'a>,
    work: &Work,
) -> Result<Option<Witness>> {
    let most = pair[0].bounds.overlap(&pair[1].bounds);
    let bar = gauge.bar().max(known * WORTH_FINDING);
    // In a turned building only the meshes' own boxes show, before any triangle is read, that a pair just rests.
    if most <= bar || Hull::of(pair[0]).overlap(&Hull::of(pair[1])) <= bar {
        return Ok(None);
    }
    // An excerpt of a large mesh gives true distances only up to its margin, so that grows until it is enough.
    let mut margin = (8.0 * gauge.tolerance).max(most / 64.0);
    loop {
        let [a, b] = skins.facing(pair, margin, work)?;
        let mut deepest = Deepest::new(gauge, known, [&a, &b]);
        deepest.search([&a, &b], work)?;
        let is_whole = pair.iter().all(|instance| instance.shape.is_small());
        if is_whole || deepest.found.is_none_or(|found| found.length < margin) {
            return Ok(deepest.found);
        }
        margin *= 4.0;
    }
}

/// For duplicates, a ball inside both that is wider than their noise, however thin they are.
pub fn shared_ball(skins: [&Skin; 2], gauge: Gauge, work: &Work) -> Result<Option<Witness>> {
    let mut deepest = Deepest::new(Gauge::new(0.0, skins.map(|skin| skin.instance)), 0.0, skins);
    ball::search(skins, gauge.bar(), &mut deepest, work)?;
    Ok(deepest.found)
}
