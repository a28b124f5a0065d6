//! Symbolic perturbation of a ray that meets edges or corners: the parallel lines infinitely close beside it.
//!
//! Seen along the ray, the edges that it meets divide the directions around it into sectors. All lines in one
//! sector cross the same triangles, each in its interior, so counting crossings is never ambiguous.

use super::triple_product::{Difference, TripleProduct};
use super::{Ray, Triangle};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{Scratch, TryPush};
use arrayvec::ArrayVec;
use glam::DVec3;
use std::cmp::Ordering;

pub struct Sectors<'a> {
    ray: &'a Ray,
    /// The directions of the edges, each once and pointing into the upper half, by rising angle. Sector
    /// `i` begins at the `i`th, and the second half of the sectors at their opposites.
    borders: Scratch<Difference, 128>,
}

/// The sectors whose lines cross a triangle: those within half a turn after each of these.
#[derive(Clone, Default)]
pub struct Wedge(ArrayVec<u32, 2>);

impl<'a> Sectors<'a> {
    /// The ray must pierce each of the triangles.
    pub fn new(ray: &'a Ray, triangles: impl Iterator<Item = Triangle>, job: &Job) -> Result<Self> {
        let (mut sectors, mut borders) = (Self { ray, borders: Scratch::new() }, Scratch::new());
        let mut poll = CancelPoll::new(job);
        for edge in triangles.flat_map(|triangle| edges_met(ray, &triangle)) {
            poll.step()?;
            borders.try_push(sectors.upward(edge).0)?;
        }
        job.sort_by(&mut borders, |&a, &b| sectors.turn(b, a))?;
        borders.dedup_by(|a, b| sectors.turn(*a, *b).is_eq());
        sectors.borders = borders;
        Ok(sectors)
    }

    pub fn count(&self) -> usize {
        (2 * self.borders.len()).max(1)
    }

    /// The sectors that cross `triangle`, which must be one of those given to `new`.
    pub fn wedge(&self, triangle: &Triangle) -> Wedge {
        if self.borders.is_empty() {
            return Wedge::default();
        }
        let first_sector = |edge| {
            let (upward, is_reversed) = self.upward(edge);
            let border = self.borders.partition_point(|&border| self.turn(border, upward).is_gt());
            (border + if is_reversed { self.borders.len() } else { 0 }) as u32
        };
        Wedge(edges_met(self.ray, triangle).into_iter().map(first_sector).collect())
    }

    pub fn is_within(&self, sector: usize, wedge: &Wedge) -> bool {
        wedge
            .0
            .iter()
            .all(|&first| (sector + self.count() - first as usize) % self.count() < self.borders.len())
    }

    /// Greater if `to` lies less than half a turn after `from`.
    fn turn(&self, from: Difference, to: Difference) -> Ordering {
        TripleProduct { outer: from, left: Difference::vector(self.ray.direction), right: to }.sign()
    }

    /// The edge or its opposite, whichever points into the upper half, and whether that is the opposite.
    fn upward(&self, edge: Difference) -> (Difference, bool) {
        let along = self.ray.direction.abs().max_position();
        let after = |axis: usize| self.turn(Difference::vector(DVec3::AXES[(along + axis) % 3]), edge);
        let is_reversed = after(1).then_with(|| after(2)).is_lt();
        (if is_reversed { Difference::new(edge.to, edge.from) } else { edge }, is_reversed)
    }
}

/// The edges of a pierced triangle that the ray meets, each pointing so that the triangle comes after it.
fn edges_met(ray: &Ray, &Triangle([a, b, c]): &Triangle) -> ArrayVec<Difference, 2> {
    let edges =
        [(a, b), (b, c), (c, a)].map(|(from, to)| (from, to, Triangle::edge_function(ray, from, to).sign()));
    let is_positive = edges.iter().any(|edge| edge.2.is_gt());
    let met = edges.into_iter().filter(|edge| edge.2.is_eq());
    met.map(|(from, to, _)| if is_positive { Difference::new(to, from) } else { Difference::new(from, to) })
        .collect()
}
