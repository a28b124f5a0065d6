//! A straight service whose outline steps along its length: at flanges, at sockets, or where lagging stops for a wall.

use super::compactness::{STRIP, open_sides};
use super::creases::PARALLEL;
use super::piece::Piece;
use super::polytope::Polytope;
use super::sections::{Run, Section};
use super::steps::{Step, sides_moved, step_between};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along, sides_of, vector_area};
use glam::{DVec2, DVec3};

/// A flange takes up at most this share of the length.
const THICKEST: f64 = 1.0 / 4.0;
/// A tray is at most this many times as high as it is long.
const HIGHEST: f64 = 3.0;
/// Its flanges are at most this share of its length wide.
const WIDEST: f64 = 1.0 / 4.0;

/// A duct or a pipe, which may be solid, or a square tray, in the coordinates of its run.
pub struct Straight<'a> {
    pub run: Run<'a>,
    whole: Bounds,
    /// The corners of the faces that are square to the run, by rising z.
    plates: Vec<DVec3>,
    /// The z of its ends and of the steps between them.
    levels: Vec<f64>,
}

impl<'a> Straight<'a> {
    /// None unless the service is straight along `run`, and has a step that is square to it.
    pub fn of(run: Run<'a>, facets: &[Facet], pieces: &[Piece], job: &Job) -> Result<Option<Self>> {
        let (along, gap) = (run.axes.z_axis, 2.0 * run.pair.flush);
        // Rounding may tilt a narrow facet far.
        let is_a_plate = |facet: &Facet| {
            let (low, high) = extent_along(&facet.corners, DVec3::ZERO, along);
            facet.normal.dot(along).abs() > PARALLEL || high - low <= gap
        };
        if !facets.iter().all(|it| is_a_plate(it) || it.normal.cross(along).length() > PARALLEL) {
            return Ok(None);
        }
        // A flange is too narrow to give the direction exactly.
        let run = run.along_faces(run.local_faces(facets));
        let whole = Bounds::around(run.local_faces(facets).flatten());
        let plates =
            facets.iter().filter(|it| is_a_plate(it) && vector_area(&it.corners).length() > gap * gap);
        let mut plates = job.collect(plates.flat_map(|it| it.corners).map(|at| run.local(at)))?;
        job.sort_by(&mut plates, |a, b| a.z.total_cmp(&b.z))?;
        let levels = [whole.min.z].into_iter().chain(plates.iter().map(|at| at.z)).chain([whole.max.z]);
        let mut levels = job.collect(levels)?;
        levels.dedup_by(|next, kept| *next - *kept <= 2.0 * gap);
        let is_midway = |z: &f64| (z - whole.min.z).min(whole.max.z - z) >= THICKEST * whole.size().z;
        let has_a_step_midway = levels.iter().any(is_midway);
        let straight = Self { run, whole, plates, levels };
        let is_straight = if has_a_step_midway {
            straight.steps_in_line(job)?
        } else {
            straight.has_flanges(pieces, job)?
        };
        Ok(is_straight.then_some(straight))
    }

    /// The cut halfway between two values of z.
    fn cut(&self, [from, to]: [f64; 2], job: &Job) -> Result<Section> {
        let share = (from.midpoint(to) - self.whole.min.z) / self.whole.size().z;
        self.run.section_across(&self.whole, share, job)
    }

    /// Whether it is longer than it is wide, and each length is in line with the last.
    fn steps_in_line(&self, job: &Job) -> Result<bool> {
        let (gap, mut last, mut has_a_step) = (2.0 * self.run.pair.flush, None::<Section>, false);
        for &ends in self.levels.array_windows() {
            let cut = self.cut(ends, job)?;
            let sides = cut.sides();
            if cut.outline.len() < 3 || sides.y <= STRIP * sides.x || sides.x > self.whole.size().z {
                return Ok(false);
            }
            let step = last.map_or(Step::Flush, |last| step_between([&last.outline, &cut.outline], gap));
            let most_open = usize::from(cut.is_rectangular(gap));
            if step == Step::Aside || open_sides(&self.run, &cut, sides.y, job)?.len() > most_open {
                return Ok(false);
            }
            has_a_step |= step == Step::InLine;
            last = Some(cut);
        }
        Ok(has_a_step)
    }

    /// Whether the steps near its ends are flanges. However short it is, it then runs square to them: they are not the
    /// floor and top of a bend.
    fn has_flanges(&self, pieces: &[Piece], job: &Job) -> Result<bool> {
        let (run, flush) = (&self.run, self.run.pair.flush);
        let section = run.section_across(&self.whole, 0.5, job)?;
        let sides = section.sides();
        // A cut between the rails of a bend has only the floor.
        if sides.y <= STRIP * sides.x {
            return Ok(false);
        }
        // A cut through a ladder's rungs may have material in its middle too, but its faces are not its outline.
        let is_solid = run.is_solid(&section, job)?;
        if is_solid && !is_its_outline(run, &section) {
            return Ok(false);
        }
        let mut has_a_flange = false;
        for level in self.plates.chunk_by(|a, b| b.z - a.z <= flush) {
            let corners = job.collect(level.iter().map(|at| at.truncate()))?;
            let [standing_out, _] = sides_moved([&section.outline, &corners], 2.0 * flush);
            // The other legs of elbows and tees stand out on two sides at most, and a ladder's rails out of a rung on three.
            has_a_flange |= standing_out > 2 + usize::from(is_solid);
        }
        Ok(has_a_flange
            && match open_sides(run, &section, sides.y, job)?[..] {
                [] => true,
                [top] => {
                    section.is_rectangular(2.0 * flush) && !self.is_a_u_bend(&section, top, pieces, job)?
                }
                _ => false,
            })
    }

    /// A tray with two flanges that stop at its `top` is also a square U-bend that is open to its outer side. They are
    /// its rails. No test of shape is right for both, so the host and the proportions decide.
    fn is_a_u_bend(
        &self,
        section: &Section,
        [from, to]: [DVec2; 2],
        pieces: &[Piece],
        job: &Job,
    ) -> Result<bool> {
        let (Run { pair, service, axes, .. }, Section { z, outline, .. }) = (self.run, section);
        let (down, flush, length) = ((to - from).perp().normalize(), pair.flush, self.whole.size().z);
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
        let gauge = first.last().map_or(0.0, |at| at.z - self.whole.min.z);
        let within = from.midpoint(to) + down * (height - gauge);
        Ok((height > HIGHEST * length || width > WIDEST * length)
            && pair.reaches(service, axes * within.extend(*z), flush, job)?)
    }

    /// The parts of the host's faces that are in its envelope, in the pair's frame: a prism from each level to the next.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let mut polygons = Vec::new();
        for &ends in self.levels.array_windows() {
            let cut = self.cut(ends, job)?;
            if cut.outline.len() > 2 && !self.run.is_solid(&cut, job)? {
                let prism = Polytope::prism(&cut.outline, ends, self.run.pair.flush, job)?;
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
