//! Line segments under an index, for the outlines and cuts of sheets: which run along each other, and how far.

use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Polygon, perpendicular_part, sides_of};
use crate::memory::TryPush;
use crate::query::clash::{meeting, stop_if};
use glam::DVec3;

pub type Segment = [DVec3; 2];

pub struct Segments {
    pub all: Vec<Segment>,
    index: BoxIndex,
    /// Segments this near each other coincide.
    gap: f64,
}

impl Segments {
    pub fn new(all: Vec<Segment>, gap: f64, job: &Job) -> Result<Self> {
        Ok(Self {
            index: BoxIndex::build(all.iter().map(|&ends| Bounds::around(ends)), DVec3::ZERO, job)?,
            all,
            gap,
        })
    }

    /// The edges of some polygons, and for each the number of its polygon.
    pub fn round<'p>(
        polygons: impl Iterator<Item = &'p Polygon>,
        gap: f64,
        job: &Job,
    ) -> Result<(Self, Vec<usize>)> {
        let (mut edges, mut owners) = (Vec::new(), Vec::new());
        for (owner, polygon) in polygons.enumerate() {
            for edge in sides_of(polygon.corners()) {
                edges.try_push(edge)?;
                owners.try_push(owner)?;
            }
        }
        Ok((Self::new(edges, gap, job)?, owners))
    }

    /// Visits the segments whose boxes come within the gap of one's, itself among them.
    pub fn near(&self, own: usize, job: &Job, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        job.poll()?;
        meeting(&self.index, &Bounds::around(self.all[own]).grown(self.gap), job, |other| {
            visit(other).and_then(|()| stop_if(false))
        })
    }

    /// The range of distances from the start of one segment over which another runs along it.
    pub fn shared(&self, own: usize, other: usize) -> Option<[f64; 2]> {
        let ([start, end], [from, to]) = (self.all[own], self.all[other]);
        let (along, length) = (end - start).normalize_and_length();
        let [first, last] = [from, to].map(|point| (point - start).dot(along));
        let range = [first.min(last).max(0.0), first.max(last).min(length)];
        let offset =
            |run: f64| perpendicular_part(from.lerp(to, (run - first) / (last - first)) - start, along);
        // Segments that meet at an angle are within the gap for about its own length.
        let is_long = range[1] - range[0] > (4.0 * self.gap).min(length / 2.0);
        (is_long && range.iter().all(|&run| offset(run).length() <= self.gap)).then_some(range)
    }

    /// The length and first moment of the parts of a segment that are in none of some ranges.
    pub fn uncovered(&self, own: usize, ranges: &mut [[f64; 2]], job: &Job) -> Result<(f64, DVec3)> {
        job.sort_by(ranges, |a, b| a[0].total_cmp(&b[0]))?;
        let [start, end] = self.all[own];
        let (along, whole) = (end - start).normalize_and_length();
        let (mut reached, mut length, mut moment) = (0.0, 0.0, DVec3::ZERO);
        for &[from, to] in ranges.iter().chain(&[[whole; 2]]) {
            if from > reached {
                length += from - reached;
                moment += (start + along * reached.midpoint(from)) * (from - reached);
            }
            reached = to.max(reached);
        }
        Ok((length, moment))
    }
}
