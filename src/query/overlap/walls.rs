//! The wall that a cut comes up against. A cut along the rails of a tray comes to its floor, and one across a rung to a
//! rail. A cross-section only ends, or turns.

use super::creases::Joint;
use super::sections::{Run, Section, projected};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, convex_hull, extent_along, hulls_meet};
use crate::memory;
use glam::DVec3;

/// A face is parallel to a joint if their normals have more than this product.
const PARALLEL: f64 = 0.99;

// Shares of the cut's size.
/// How far off the wall may be.
const REACH: f64 = 32.0;
/// How far the cut's own walls may go on past its face, as where plates overlap.
const OVERLAP: f64 = 1.0 / 4.0;
/// The side of a square with the least area of a wall. A step between two plates has less.
const LEAST_SIDE: f64 = 1.0 / 8.0;
/// A wall is at a corner of the outline if it comes this near.
const NEAR: f64 = 1.0 / 16.0;

/// The largest face of the wall at the next joint in either direction, in the pair's frame.
pub fn wall_ahead(run: &Run, section: &Section, job: &Job) -> Result<Option<Facet>> {
    if let Some(face) = wall_after(run, section, job)? {
        return Ok(Some(face));
    }
    let back = run.reversed();
    wall_after(&back, &back.section(-section.z, &section.outline, job)?, job)
}

fn wall_after(run: &Run, section: &Section, job: &Job) -> Result<Option<Facet>> {
    let Some(Joint { normal, offset, ends }) = Joint::after(section, REACH, run, job)? else {
        return Ok(None);
    };
    let (size, flush) = (section.size(), run.pair.flush);
    // Sloping walls carry the outline aside on the way.
    let (mut seen, mut outline) = (memory::collect(ends.iter().map(|at| at.truncate()))?, Vec::new());
    convex_hull(&mut seen, flush, &mut outline)?;
    if normal.z <= 0.0 {
        return Ok(None);
    }
    let range = offset - OVERLAP * size..=offset + flush;
    let corners = [*range.start(), *range.end()].into_iter().flat_map(|offset| {
        outline.iter().map(move |at| at.extend((offset - at.dot(normal.truncate())) / normal.z))
    });
    let (mut area, mut largest, mut is_reached) = (0.0, (0.0, None), memory::filled(false, outline.len())?);
    run.faces(run.service, &Bounds::around(corners), job, |face| {
        let (facet, (seen, doubled)) = (Facet::new(Triangle(face)), projected(face));
        let beyond = Polygon::of(&face).below(|at| section.z + 2.0 * flush - at.z);
        // An end of the service has material before it, and so has a face that is buried.
        let before = run.axes * (facet.centroid() - normal * (4.0 * flush));
        if facet.normal.dot(normal).abs() > PARALLEL
            && range.contains(&extent_along(&face, DVec3::ZERO, normal).0)
            && beyond.corners().len() > 2
            && beyond.fan().any(|part| hulls_meet(&outline, &projected(part).0, flush))
            && !run.pair.contains(run.service, before, job)?
        {
            area += doubled / 2.0;
            for (&corner, is_reached) in outline.iter().zip(&mut is_reached) {
                *is_reached |= hulls_meet(&seen, &[corner], NEAR * size);
            }
            if doubled > largest.0 {
                largest = (doubled, Some(Facet::new(Triangle(face.map(|at| run.axes * at)))));
            }
        }
        Ok(())
    })?;
    // The side of a branch is at only half of the corners.
    let is_across = 4 * is_reached.iter().filter(|it| **it).count() >= 3 * outline.len();
    Ok(largest.1.filter(|_| is_across && area.sqrt() > LEAST_SIDE * size))
}
