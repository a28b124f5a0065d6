//! A service that goes from one end to the other in straight lengths, in any number of planes.
//!
//! From each corner of an end's outline, folds lead to the next joint, and so on to the other end. The lengths must take
//! in the whole service, which rules out nearly every plane that is not an end.

use super::compactness::{STRIP, open_sides};
use super::ladders::has_rungs;
use super::lengths::{Length, Next};
use super::polytope::Ring;
use super::run_hint::RunHint;
use super::sections::{Run, Section};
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
/// A rail is tried with this many other parts of its plane. The ends of a ladder's U-bend have four in all.
const MOST_RAILS: usize = 3;

pub struct Loft {
    lengths: Vec<Length>,
    /// One for each end that has a flange.
    flanges: Vec<Length>,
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
            let run = Run::towards(port.inward, (surface.pair, surface.service));
            let at = run.local(port.corner);
            let (faces, corner) = (surface.faces_from(&run, at.z, job)?, at.truncate());
            let (mut other, mut is_tried) = (corner, memory::filled(false, faces.len())?);
            for _ in 0..=MOST_RAILS {
                let (end, is_taken) = run.connected((at.z, &[corner, other]), &faces, job)?;
                let limit = best.as_ref().map_or((f64::INFINITY, 0.0), |it| it.rank);
                best = Self::from_end((run, end), surface, limit, job)?.or(best);
                is_tried.iter_mut().zip(is_taken).for_each(|(is_tried, is_taken)| *is_tried |= is_taken);
                let Some(next) = is_tried.iter().position(|it| !it).filter(|_| best.is_none()) else { break };
                other = run.chord(&faces[next], at.z)[0];
            }
        }
        Ok(best)
    }

    fn from_end<'a>(
        (mut run, mut end): (Run<'a>, Section),
        surface: &Surface<'a>,
        limit: (f64, f64),
        job: &Job,
    ) -> Result<Option<Self>> {
        let &Surface { pair, service, ref facets, .. } = surface;
        let gap = (2.0 * pair.flush).max(FLAT * end.size());
        let (mut lengths, mut flanges) = (follow(&run, &end, surface, gap, job)?, Vec::new());
        // The edges of a flange stop at its back, and those of the run go on from within it.
        if let [flange] = &lengths[..] {
            // The edges of two flanges have air between them.
            if open_sides(&run, &end, end.sides().y, job)?.len() > 1 {
                return Ok(None);
            }
            (run, end) = surface.cut(&flange.far, 1.0, job)?;
            flanges = std::mem::replace(&mut lengths, follow(&run, &end, surface, gap, job)?);
        }
        let [first, .., last] = &lengths[..] else { return Ok(None) };
        let sides = end.sides();
        let lack = 1.0 - end.area() / sides.element_product();
        let rank = ((PARTS * lack).round(), lengths.iter().map(Length::volume).sum());
        if rank >= limit {
            return Ok(None);
        }
        for side in [1.0, -1.0] {
            let (run, cut) = surface.cut(&last.far, side, job)?;
            if cut.area() > vector_area(&last.far.corners).length() + gap * cut.size() {
                let flange = follow(&run, &cut, surface, gap, job)?.into_iter().next();
                flange.into_iter().try_for_each(|it| flanges.try_push(it))?;
            }
        }
        let open = open_sides(&run, &end, sides.y, job)?;
        // From a facet of its web, the first length of a bent channel is solid too.
        let mut is_solid = open.is_empty();
        for length in &lengths {
            is_solid = is_solid && pair.contains(service, length.middle(), job)?;
        }
        // A solid strip is the sheet metal of a tray that runs square to it, and a blind end is one of its walls.
        let is_blind = |end: &Ring| facets.iter().any(|it| it.distance_to(end.middle()) <= gap);
        let is_a_run = match open[..] {
            _ if is_solid => !has_a_strip(&lengths, &run)?,
            _ if is_blind(&first.near) || is_blind(&last.far) => false,
            [] | [_] => true,
            [[from, to], _] => has_rungs(&lengths, run.axes * (to - from).extend(0.0), surface, job)?,
            _ => false,
        };
        let loft = Self { lengths, flanges, rank, is_solid };
        Ok((is_a_run && loft.holds(surface, gap, job)?).then_some(loft))
    }

    pub fn has_flanges(&self) -> bool {
        !self.flanges.is_empty()
    }

    pub fn run_hint(&self) -> Result<RunHint> {
        let along = |it: &Length| (it.far.middle() - it.near.middle()).normalize_or_zero();
        memory::collect(self.lengths.iter().map(along)).map(RunHint::Lengths)
    }

    fn holds(&self, surface: &Surface, gap: f64, job: &Job) -> Result<bool> {
        let mut hulls = Vec::new();
        for length in self.lengths.iter().chain(&self.flanges) {
            hulls.try_push(length.hull(surface.pair.flush, job)?)?;
        }
        // A rung in one mesh with its tray would else be a run, with all the rest as its flange.
        if hulls[self.lengths.len()..]
            .iter()
            .any(|it| self.lengths.iter().all(|own| it.holds(own.middle(), gap)))
        {
            return Ok(false);
        }
        let index = BoxIndex::build(hulls.iter().map(|it| it.bounds.grown(gap)), DVec3::ZERO, job)?;
        for vertex in surface.folds.vertices() {
            let mut is_within = false;
            meeting(&index, &Bounds::around([vertex]), job, |at| {
                is_within = hulls[at].holds(vertex, gap);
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
        for length in self.lengths.iter().chain(&self.flanges).filter(|_| !self.is_solid) {
            length.add_host_faces(surface, &mut polygons, job)?;
        }
        Ok(polygons)
    }
}

/// The lengths from a cut to where no fold goes on. There are none if the folds part company on the way.
fn follow(run: &Run, cut: &Section, surface: &Surface, gap: f64, job: &Job) -> Result<Vec<Length>> {
    let (folds, mut outline, mut lengths) = (&surface.folds, Vec::new(), Vec::new());
    convex_hull(&mut memory::copied(&cut.outline)?, folds.gap, &mut outline)?;
    let corners = memory::collect(outline.iter().map(|it| run.axes * it.extend(cut.z)))?;
    let mut ring = Ring { corners, normal: run.axes.z_axis };
    // A ring main has no other end.
    while ring.corners.len() > 2 && lengths.len() < folds.all.len() {
        match Length::after(ring, lengths.is_empty(), folds, gap, job)? {
            Next::Length(length) => {
                ring = Ring { corners: memory::copied(&length.far.corners)?, ..length.far };
                lengths.try_push(length)?;
            }
            Next::End => return Ok(lengths),
            Next::Neither => break,
        }
    }
    Ok(Vec::new())
}

fn has_a_strip(lengths: &[Length], run: &Run) -> Result<bool> {
    for Length { near, far, .. } in lengths {
        let across = Run::towards((far.middle() - near.middle()).normalize(), (run.pair, run.service));
        let seen = memory::collect(near.corners.iter().map(|&at| across.local(at).truncate()))?;
        let sides = least_rectangle(&seen).1;
        if sides.min_element() < STRIP * sides.max_element() {
            return Ok(true);
        }
    }
    Ok(false)
}
