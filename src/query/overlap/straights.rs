//! A straight service whose outline steps along its length, as it does where lagging stops for a wall.

use super::compactness::{STRIP, open_sides};
use super::creases::PARALLEL;
use super::flanges::THICKEST;
use super::polytope::Polytope;
use super::sections::{Run, Section};
use super::steps::{Step, step_between};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along, vector_area};
use crate::memory::TryPush;
use glam::DVec3;

/// A duct or a pipe, which may be solid, or a square tray, in the coordinates of its run.
pub struct Stepped<'a> {
    pub run: Run<'a>,
    /// The cut between each two steps, and their z.
    lengths: Vec<(Section, [f64; 2])>,
}

impl<'a> Stepped<'a> {
    /// None unless the service is longer along `run` than it is wide, and has a step that is square to it.
    pub fn of(run: Run<'a>, facets: &[Facet], job: &Job) -> Result<Option<Self>> {
        let (along, gap) = (run.axes.z_axis, 2.0 * run.pair.flush);
        // Rounding may tilt a narrow facet far.
        let is_a_plate = |facet: &Facet| {
            let (low, high) = extent_along(&facet.corners, DVec3::ZERO, along);
            facet.normal.dot(along).abs() > PARALLEL || high - low <= gap
        };
        if !facets.iter().all(|it| is_a_plate(it) || it.normal.cross(along).length() > PARALLEL) {
            return Ok(None);
        }
        let run = run.along_faces(run.local_faces(facets));
        let whole = Bounds::around(run.local_faces(facets).flatten());
        let plates =
            facets.iter().filter(|it| is_a_plate(it) && vector_area(&it.corners).length() > gap * gap);
        let levels = plates.map(|it| run.local(it.centroid()).z).chain([whole.min.z, whole.max.z]);
        let mut levels = job.collect(levels)?;
        job.sort_by(&mut levels, f64::total_cmp)?;
        levels.dedup_by(|next, kept| *next - *kept <= 2.0 * gap);
        if levels.len() < 3 {
            return Ok(None);
        }
        let (mut lengths, mut has_a_step) = (Vec::<(Section, _)>::new(), false);
        for &[from, to] in levels.array_windows() {
            let cut = run.section_across(&whole, (from.midpoint(to) - whole.min.z) / whole.size().z, job)?;
            let sides = cut.sides();
            if cut.outline.len() < 3 || sides.y <= STRIP * sides.x || sides.x > whole.size().z {
                return Ok(None);
            }
            let is_square = cut.is_rectangular(gap);
            let step =
                lengths.last().map_or(Step::Flush, |last| step_between([&last.0.outline, &cut.outline], gap));
            if step == Step::Aside || open_sides(&run, &cut, sides.y, job)?.len() > usize::from(is_square) {
                return Ok(None);
            }
            has_a_step |= step == Step::InLine;
            lengths.try_push((cut, [from, to]))?;
        }
        // With steps near its ends only, it may be a U-bend, and `flanges` decides.
        let is_midway = |z: &f64| (z - whole.min.z).min(whole.max.z - z) >= THICKEST * whole.size().z;
        Ok((has_a_step && levels.iter().any(is_midway)).then_some(Self { run, lengths }))
    }

    /// The parts of the host's faces that are in its envelope, in the pair's frame.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let mut polygons = Vec::new();
        for (cut, ends) in &self.lengths {
            if !self.run.is_solid(cut, job)? {
                let prism = Polytope::prism(&cut.outline, *ends, self.run.pair.flush, job)?;
                prism.add_host_faces(&self.run, &mut polygons, job)?;
            }
        }
        Ok(polygons)
    }
}
