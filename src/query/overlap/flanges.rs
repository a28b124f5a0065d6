//! A straight run with flanges. However short it is, it runs square to them: they are not the floor and top of a bend.

use super::compactness::{STRIP, open_sides};
use super::creases::PARALLEL;
use super::piece::Piece;
use super::polytope::Polytope;
use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along, least_rectangle, rectangle_along, sides_of};
use glam::{DVec2, DVec3};

/// A flange takes up at most this share of the length.
pub const THICKEST: f64 = 1.0 / 4.0;
/// A tray is at most this many times as high as it is long.
const HIGHEST: f64 = 3.0;
/// Its flanges are at most this share of its length wide.
const WIDEST: f64 = 1.0 / 4.0;

/// A duct or a pipe, which may be solid, or a square tray, in the coordinates of its run.
pub struct Flanged<'a> {
    pub run: Run<'a>,
    /// The cut halfway along.
    section: Section,
    /// The corners of the faces that are square to the run, by rising z.
    plates: Vec<DVec3>,
    ends: [f64; 2],
}

impl<'a> Flanged<'a> {
    /// None unless the service is straight, and has a flange that is square to `run`.
    pub fn of(run: Run<'a>, facets: &[Facet], pieces: &[Piece], job: &Job) -> Result<Option<Self>> {
        let (along, flush) = (run.axes.z_axis, run.pair.flush);
        let whole = Bounds::around(run.local_faces(facets).flatten());
        let [start, end] = [THICKEST, 1.0 - THICKEST].map(|share| whole.min.lerp(whole.max, share).z);
        let is_a_plate = |facet: &&Facet| facet.normal.dot(along).abs() > PARALLEL;
        let fits = |facet: &Facet| {
            let (low, high) = extent_along(&facet.corners, DVec3::ZERO, along);
            facet.normal.cross(along).length() > PARALLEL || is_a_plate(&facet) && (high < start || low > end)
        };
        if !facets.iter().all(fits) {
            return Ok(None);
        }
        // A flange is too narrow to give the direction exactly.
        let run = run.along_faces(run.local_faces(facets));
        let whole = Bounds::around(run.local_faces(facets).flatten());
        let section = run.section_across(&whole, 0.5, job)?;
        let (side, size) = least_rectangle(&section.outline);
        // A cut between the rails of a bend has only the floor.
        if size.min_element() <= STRIP * size.max_element() {
            return Ok(None);
        }
        // A cut through a ladder's rungs may have material in its middle too, but its faces are not its outline.
        let is_solid = run.is_solid(&section, job)?;
        if is_solid && !is_its_outline(&run, &section) {
            return Ok(None);
        }
        let corners = facets.iter().filter(is_a_plate).flat_map(|it| it.corners);
        let mut plates = job.collect(corners.map(|at| run.local(at)))?;
        job.sort_by(&mut plates, |a, b| a.z.total_cmp(&b.z))?;
        let ([min, max], mut has_a_flange) = (rectangle_along(&section.outline, side), false);
        for level in plates.chunk_by(|a, b| b.z - a.z <= flush) {
            let [low, high] = rectangle_along(&job.collect(level.iter().map(|at| at.truncate()))?, side);
            // The other legs of elbows and tees stand out on two sides at most.
            let widths = [min - low, high - max].map(<[f64; 2]>::from);
            let count = widths.as_flattened().iter().filter(|&&it| it > 2.0 * flush).count();
            // The rails of a ladder stand out of a rung on three.
            has_a_flange |= count > 2 + usize::from(is_solid);
        }
        if !has_a_flange {
            return Ok(None);
        }
        let is_square = section.is_rectangular(2.0 * flush);
        let open = open_sides(&run, &section, size.min_element(), job)?;
        let flanged = Self { run, section, plates, ends: [whole.min.z, whole.max.z] };
        let is_straight = match open[..] {
            [] => true,
            [top] => is_square && !flanged.is_a_u_bend(top, pieces, job)?,
            _ => false,
        };
        Ok(is_straight.then_some(flanged))
    }

    /// A tray with two flanges that stop at its `top` is also a square U-bend that is open to its outer side. They are
    /// its rails. No test of shape is right for both, so the host and the proportions decide.
    fn is_a_u_bend(&self, [from, to]: [DVec2; 2], pieces: &[Piece], job: &Job) -> Result<bool> {
        let (Run { pair, service, axes, .. }, Section { z, outline, .. }) = (self.run, &self.section);
        let (down, flush, length) = ((to - from).perp().normalize(), pair.flush, self.ends[1] - self.ends[0]);
        let height = outline.iter().map(|at| (at - from).dot(down)).fold(0.0, f64::max);
        let (first, last) = self.plates.split_at(self.plates.partition_point(|at| at.z < *z));
        let [near, far] = [first, last].map(|it| extent_along(it, from.extend(0.0), down.extend(0.0)));
        let width = near.1.min(far.1) - height;
        if width <= 2.0 * flush || near.0.min(far.0) < -2.0 * flush {
            return Ok(false);
        }
        let is_a_leg = |piece: &&Piece| {
            let (low, high) = extent_along(&piece.points, DVec3::ZERO, axes.z_axis);
            high - low >= length - 2.0 * flush
        };
        if pieces.iter().filter(is_a_leg).count() > 1 {
            return Ok(true);
        }
        // The floor of a bend is as thick as its rails.
        let gauge = first.last().map_or(0.0, |at| at.z - self.ends[0]);
        let within = from.midpoint(to) + down * (height - gauge);
        Ok((height > HIGHEST * length || width > WIDEST * length)
            && pair.reaches(service, axes * within.extend(*z), flush, job)?)
    }

    /// The parts of the host's faces that are in its envelope, in the pair's frame: a prism from each plate to the next.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let ([start, end], flush) = (self.ends, self.run.pair.flush);
        let mut levels =
            job.collect([start].into_iter().chain(self.plates.iter().map(|at| at.z)).chain([end]))?;
        levels.dedup_by(|next, kept| *next - *kept <= 4.0 * flush);
        let mut polygons = Vec::new();
        for &[from, to] in levels.array_windows() {
            let section = self.run.section(from.midpoint(to), &self.section.outline, job)?;
            if section.outline.len() > 2 && !self.run.is_solid(&section, job)? {
                let prism = Polytope::prism(&section.outline, [from, to], flush, job)?;
                prism.add_host_faces(&self.run, &mut polygons, job)?;
            }
        }
        Ok(polygons)
    }
}

/// Whether the cuts through a section's faces are as long as its outline.
fn is_its_outline(run: &Run, section: &Section) -> bool {
    let length = |[from, to]: [DVec2; 2]| from.distance(to);
    let cuts: f64 = section.faces.iter().map(|face| length(run.chord(face, section.z))).sum();
    (cuts - sides_of(&section.outline).map(length).sum::<f64>()).abs() <= 4.0 * run.pair.flush
}
