//! A service that goes from one end to the other in straight lengths, in any number of planes.
//!
//! From each corner of an end's outline, folds lead to the next joint, and so on to the other end. The lengths must take
//! in the whole service, which rules out nearly every plane that is not an end.

use super::compactness::{STRIP, open_sides};
use super::lengths::{Length, Next};
use super::polytope::Ring;
use super::ports::Port;
use super::sections::Run;
use super::surface::Surface;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Polygon, convex_hull, least_rectangle, vector_area};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use glam::DVec3;

/// Points within this share of an end's size of a plane are in it.
const FLAT: f64 = 1.0 / 1024.0;
/// Ends are compared by how many of these parts of their least rectangles they fill.
const PARTS: f64 = 16.0;

pub struct Loft {
    lengths: Vec<Length>,
    /// The lesser is the better: how much its end lacks of a rectangle, and then its volume.
    rank: (f64, f64),
    is_solid: bool,
}

impl Loft {
    /// The best that has a joint between its ends. Walls that fold both along and across the run make a second one, with
    /// the edge of a rail as its end.
    pub fn of(surface: &Surface, job: &Job) -> Result<Option<Self>> {
        let mut best = None::<Self>;
        for port in &surface.ports {
            let limit = best.as_ref().map_or((f64::INFINITY, 0.0), |it| it.rank);
            best = Self::from_port(port, surface, limit, job)?.or(best);
        }
        Ok(best)
    }

    fn from_port(port: &Port, surface: &Surface, limit: (f64, f64), job: &Job) -> Result<Option<Self>> {
        let &Surface { pair, service, ref folds, ref facets, .. } = surface;
        let run = Run::towards(port.inward, (pair, service));
        let at = run.local(port.corner);
        let faces = facets.iter().map(|it| it.corners.map(|at| run.local(at)));
        let faces = job.collect(faces.filter(|face| run.goes_on(face, at.z)))?;
        let (end, mut outline) = (run.connected((at.z, &[at.truncate()]), &faces, job)?.0, Vec::new());
        convex_hull(&mut memory::copied(&end.outline)?, pair.flush, &mut outline)?;
        if outline.len() < 3 {
            return Ok(None);
        }
        let mut corners = memory::collect(outline.iter().map(|it| run.axes * it.extend(at.z)))?;
        let (mut normal, mut lengths) = (port.inward, Vec::new());
        let (gap, mut volume, mut is_a_strip) = ((2.0 * pair.flush).max(FLAT * end.size()), 0.0, false);
        loop {
            let length = match Length::after(Ring { corners, normal }, folds, gap, job)? {
                // A ring main has no other end.
                Next::Length(length) if lengths.len() < folds.len() => length,
                Next::End => break,
                _ => return Ok(None),
            };
            let Length { near, far, .. } = &length;
            let along = far.middle() - near.middle();
            volume += (vector_area(&near.corners) + vector_area(&far.corners)).dot(along) / 2.0;
            let across = Run::towards(along.normalize(), (pair, service));
            let seen = memory::collect(near.corners.iter().map(|&at| across.local(at).truncate()))?;
            let sides = least_rectangle(&seen).1;
            is_a_strip |= sides.min_element() < STRIP * sides.max_element();
            (corners, normal) = (memory::copied(&far.corners)?, far.normal);
            lengths.try_push(length)?;
        }
        let lack = 1.0 - end.area() / least_rectangle(&outline).1.element_product();
        let rank = ((PARTS * lack).round(), volume);
        if lengths.len() < 2 || rank >= limit {
            return Ok(None);
        }
        let (open, Length { near, far, .. }) = (open_sides(&run, &end, job)?.len(), &lengths[0]);
        let is_solid = open == 0 && pair.contains(service, near.middle().midpoint(far.middle()), job)?;
        let is_closed = |end: &Ring| facets.iter().any(|it| it.distance_to(end.middle()) <= gap);
        let is_blind = || is_closed(near) || is_closed(&lengths[lengths.len() - 1].far);
        // A solid strip is the sheet metal of a tray that runs square to it, and a blind end is one of its walls.
        if open > 1 || if is_solid { is_a_strip } else { is_blind() } {
            return Ok(None);
        }
        let loft = Self { lengths, rank, is_solid };
        Ok(loft.holds(surface, gap, job)?.then_some(loft))
    }

    fn holds(&self, surface: &Surface, gap: f64, job: &Job) -> Result<bool> {
        let mut hulls = memory::with_capacity(self.lengths.len())?;
        for length in &self.lengths {
            hulls.push(length.hull(surface.pair.flush, job)?);
        }
        let index = BoxIndex::build(hulls.iter().map(|it| it.bounds.grown(gap)), DVec3::ZERO, job)?;
        for vertex in surface.folds.vertices() {
            let mut is_within = false;
            meeting(&index, &Bounds::around([vertex]), job, |at| {
                is_within = hulls[at].planes.iter().all(|it| (vertex - it.point).dot(it.outward) <= gap);
                stop_if(is_within)
            })?;
            if !is_within {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The parts of the host's faces that are in it, in the pair's frame. A solid needs none.
    pub fn host_faces(&self, surface: &Surface, job: &Job) -> Result<Vec<Polygon>> {
        let mut polygons = Vec::new();
        for length in self.lengths.iter().filter(|_| !self.is_solid) {
            for part in length.parts(surface.pair.flush, job)? {
                part.add_host_faces(&surface.frame(), &mut polygons, job)?;
            }
        }
        Ok(polygons)
    }
}
