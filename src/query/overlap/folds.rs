//! The edges at which a service's surface folds or ends, by the vertices that they leave.

use super::creases::PARALLEL;
use crate::error::Result;
use crate::exact::position_key;
use crate::job::Job;
use crate::measure::{Facet, Offset, perpendicular_part};
use crate::memory::{MakeRoom, TryPush};
use crate::topology::SKEW;
use glam::DVec3;
use hashbrown::HashMap;

/// Faces that meet at less than this angle are one flat face.
const FLAT: f64 = 1.0 / 512.0;

/// An edge, in one of its two directions.
#[derive(Clone, Copy)]
pub struct Fold {
    pub from: DVec3,
    pub to: DVec3,
}

impl Fold {
    pub fn direction(&self) -> DVec3 {
        (self.to - self.from).normalize()
    }
}

pub struct Folds {
    /// In the order of their starts along `SKEW`.
    pub all: Vec<Fold>,
    /// Vertices this near each other are one.
    pub gap: f64,
}

impl Folds {
    pub fn of(facets: &[Facet], gap: f64, job: &Job) -> Result<Self> {
        let (mut numbers, mut edges) = (HashMap::new(), Vec::new());
        numbers.make_room(3 * facets.len())?;
        for (at, &Facet { corners: [a, b, c], .. }) in facets.iter().enumerate() {
            job.poll_at(at)?;
            for [from, to, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                let [start, end] = [from, to].map(position_key);
                let number = *numbers.entry([start.min(end), start.max(end)]).or_insert(edges.len());
                if number == edges.len() {
                    edges.try_push((from, to, DVec3::ZERO))?;
                }
                edges[number].2 += perpendicular_part(third - from, to - from).normalize_or_zero();
            }
        }
        // The unit vectors into the faces of an edge cancel out where those are flat.
        edges.retain(|(from, to, sum)| sum.length() > FLAT && from.distance(*to) > 2.0 * gap);
        let both_ways = |&(from, to, _): &_| [Fold { from, to }, Fold { from: to, to: from }];
        let mut all = job.collect(edges.iter().flat_map(both_ways))?;
        job.sort_by(&mut all, |a, b| a.from.dot(SKEW).total_cmp(&b.from.dot(SKEW)))?;
        Ok(Self { all, gap })
    }

    /// Each in one of its directions, which parallel ones share.
    pub fn one_way(&self) -> impl Iterator<Item = Fold> {
        self.all.iter().copied().filter(|it| (it.to - it.from).dot(SKEW) > 0.0)
    }

    /// Each at least once.
    pub fn vertices(&self) -> impl Iterator<Item = DVec3> {
        self.all.chunk_by(|a, b| a.from == b.from).map(|folds| folds[0].from)
    }

    pub fn leaving(&self, point: DVec3) -> impl Iterator<Item = Fold> + Clone {
        let [first, end] = [-self.gap, self.gap]
            .map(|by| self.all.partition_point(|it| it.from.dot(SKEW) < point.dot(SKEW) + by));
        self.all[first..end].iter().copied().filter(move |it| it.from.distance(point) <= self.gap)
    }

    /// The same for a point that may be in the middle of one. It reads them all.
    pub fn through(&self, point: DVec3) -> impl Iterator<Item = Fold> {
        let passes = move |it: &&Fold| {
            Offset::from_segment(it.from, it.to, point).vector.length() <= self.gap
                && it.to.distance(point) > self.gap
        };
        self.all.iter().filter(passes).copied()
    }

    /// With the folds that go on from it in line.
    pub fn extended(&self, mut fold: Fold, job: &Job) -> Result<Fold> {
        loop {
            job.poll()?;
            let goes_on = |next: &Fold| {
                (next.to - fold.to).dot(fold.direction()) > self.gap
                    && Offset::from_segment(fold.from, next.to, fold.to).vector.length() <= self.gap
            };
            let Some(next) = self.leaving(fold.to).find(goes_on) else { return Ok(fold) };
            fold.to = next.to;
        }
    }
}

/// Each set has three or more, and its longest first.
pub fn parallel_sets(folds: &[Fold], job: &Job) -> Result<Vec<Vec<Fold>>> {
    // Parallel folds have nearly the same product with any one direction.
    let keyed = folds.iter().map(|it| (it.direction().dot(SKEW), Some(*it)));
    let (mut keyed, mut sets) = (job.collect(keyed)?, Vec::new());
    job.sort_by(&mut keyed, |a, b| a.0.total_cmp(&b.0))?;
    let spread = SKEW.length() * (2.0 * (1.0 - PARALLEL)).sqrt();
    for first in 0..keyed.len() {
        let (key, Some(own)) = keyed[first] else { continue };
        let near = keyed[first..].iter_mut().take_while(|it| it.0 <= key + spread);
        let set = job.collect(
            near.filter_map(|it| it.1.take_if(|it| it.direction().dot(own.direction()) > PARALLEL)),
        )?;
        if set.len() > 2 {
            sets.try_push(longest_first(set, job)?)?;
        }
    }
    Ok(sets)
}

/// The median of the long ones. The longest may be the diagonal of a narrow face that rounding has creased.
pub fn main_direction(set: &[Fold], job: &Job) -> Result<DVec3> {
    let is_long = |it: &&Fold| 2.0 * it.from.distance(it.to) >= set[0].from.distance(set[0].to);
    let mut all = job.collect(set.iter().take_while(is_long).map(Fold::direction))?;
    job.sort_by(&mut all, |a, b| a.dot(SKEW).total_cmp(&b.dot(SKEW)))?;
    Ok(all[all.len() / 2])
}

pub fn longest_first(mut folds: Vec<Fold>, job: &Job) -> Result<Vec<Fold>> {
    job.sort_by(&mut folds, |a, b| b.from.distance(b.to).total_cmp(&a.from.distance(a.to)))?;
    Ok(folds)
}
