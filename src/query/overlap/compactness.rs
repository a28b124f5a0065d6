//! How much a cut is like a cross-section: small, round rather than flat, and the same wherever it is followed to.

use super::creases::{Crease, creases};
use super::ends::{ACROSS, capped};
use super::sections::{Run, Section};
use super::slices::Slice;
use super::walls::wall_ahead;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{hull_centroid, hulls_meet, sides_of};
use crate::memory::TryPush;
use glam::{DVec2, DVec3};

/// A cut is a strip if its width is under this share of its length.
pub const STRIP: f64 = 1.0 / 28.0;
/// A solid cut may be through one wall of a tray if its width is under this share of its length.
const THIN: f64 = 1.0 / 8.0;
/// Gaps and faces under this share of a cut's width do not count in judging it.
const DETAIL: f64 = 1.0 / 16.0;
/// A cut is followed for this many slices each way.
const SLICES: usize = 16;

// A cut counts as this many times as long, where a solid one that is square to the run has 1.
/// A closed outline.
const CLOSED: f64 = 8.0;
/// An open outline may be a tray's, or the side view of a bend.
const OPEN: f64 = 32.0;
/// A strip, or a cut within a plate, is likely to be along one wall.
const ALONG_A_WALL: f64 = 256.0;
/// A cut that comes up against a wall.
const BLOCKED: f64 = 1024.0;
/// A further factor for an open one that is not square to its creases, such as a cut along a sloping rail.
const SKEW: f64 = 3.0;
/// The greatest further factor for a hollow cut whose area changes, as it may at a tee.
const HOLLOW_CHANGE: f64 = 8.0;
/// The same for a solid cut, which may only graze a corner.
const SOLID_CHANGE: f64 = 64.0;

/// The cube of a cut's weighted length, times its length over its width. Work stops once that is known to pass `limit`.
/// `is_square` says whether it is square to its creases.
pub fn size_of(run: &Run, section: &Section, is_square: bool, limit: f64, job: &Job) -> Result<f64> {
    let [length, width] = section.sides().to_array();
    if width <= 0.0 {
        return Ok(f64::INFINITY);
    }
    // The faces of a cross-section go along the run. An oblique cut is fatter, and could else be the lesser.
    let long = section.faces.iter().filter(|face| {
        let [from, to] = run.chord(face, section.z);
        from.distance(to) > DETAIL * width
    });
    let slant = long.map(|&face| Triangle(face).normal().z.abs()).fold(0.0, f64::max);
    let is_open = !open_sides(run, section, width, job)?.is_empty();
    let oblique =
        if is_open && !is_square { SKEW } else { 1.0 } / ((1.0 - slant) * (1.0 - slant)).max(DETAIL);
    let size = |weight: f64| {
        let weighted = weight * oblique * length;
        weighted * weighted * weighted * length / width
    };

    let is_solid = !is_open && run.is_solid(section, job)?;
    let is_along_a_wall = width < STRIP * length || is_solid && !is_deep(run, section, STRIP * length, job)?;
    let mut weight = match (is_along_a_wall, is_open, is_solid && is_square) {
        (true, ..) => ALONG_A_WALL,
        (_, true, _) => OPEN,
        (.., false) => CLOSED,
        (.., true) => 1.0,
    };
    let may_be_blocked = !is_along_a_wall && (is_open || is_solid && width < THIN * length);
    if size(weight) < limit && may_be_blocked && wall_ahead(run, section, job)?.is_some() {
        weight = BLOCKED;
    }
    if size(weight) < limit && !(is_solid && is_square) {
        weight *= change_of(run, section, job)?.min(if is_solid { SOLID_CHANGE } else { HOLLOW_CHANGE });
    }
    Ok(size(weight))
}

pub fn is_thin(section: &Section) -> bool {
    let [length, width] = section.sides().to_array();
    width < THIN * length
}

/// The sides of the outline that have no material near their middle. `width` is the lesser of the section's `sides`.
pub fn open_sides(run: &Run, section: &Section, width: f64, job: &Job) -> Result<Vec<[DVec2; 2]>> {
    let (gap, mut sides) = (DETAIL * width, Vec::new());
    let chords = job.collect(section.faces.iter().map(|it| run.chord(it, section.z)))?;
    for [from, to] in sides_of(&section.outline).filter(|[from, to]| from.distance(*to) > 2.0 * gap) {
        job.poll()?;
        if !chords.iter().any(|chord| hulls_meet(chord, &[from.midpoint(to)], gap)) {
            sides.try_push([from, to])?;
        }
    }
    Ok(sides)
}

/// Whether there is material `depth` ahead of the middle of a cut, or as far behind it.
fn is_deep(run: &Run, section: &Section, depth: f64, job: &Job) -> Result<bool> {
    let middle = hull_centroid(&section.outline);
    let holds = |z: f64| run.pair.contains(run.service, run.axes * middle.extend(z), job);
    Ok(holds(section.z + depth)? || holds(section.z - depth)?)
}

/// The greatest area of the next cuts each way over the least, as seen along their creases.
fn change_of(run: &Run, section: &Section, job: &Job) -> Result<f64> {
    let (mut least, mut most) = (f64::INFINITY, 0f64);
    for (mut run, z) in [(*run, section.z), (run.reversed(), -section.z)] {
        let (mut near, mut caps) = (run.section(z, &section.outline, job)?, Vec::new());
        for _ in 0..SLICES {
            let Some(slice) = Slice::after(&near, &run, job)? else { break };
            let along: DVec3 = creases(&run, &near, job)?.iter().map(Crease::direction).sum();
            let area = near.area() * along.normalize_or_zero().z;
            (least, most, run) = (least.min(area), most.max(area), slice.run);
            near = capped(&run, run.section(slice.vertex.z, &slice.far_outline, job)?, &mut caps, job)?;
            // A cut that leaves through the end shrinks to nothing, whatever it is a cut of.
            if caps.iter().any(|&cap| Triangle(cap).normal().dot(run.axes.z_axis).abs() > ACROSS) {
                break;
            }
        }
    }
    Ok(if least > 0.0 { (most / least).max(1.0) } else { f64::INFINITY })
}
