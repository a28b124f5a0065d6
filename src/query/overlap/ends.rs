//! The open ends of a service. At a tee, or where the sides of a bend have different facets, a cut can leave
//! through one, and so miss a rail. With the end capped, the cut has the outline that it has in a solid.

use super::creases::{are_square, creases};
use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, extent_along};
use crate::memory::TryPush;
use glam::{DVec2, DVec3};

/// An end is thin: a cut through it is under this share of the section's length.
const THIN: f64 = 1.0 / 8.0;
/// A plane is across the run if its normal has more than this product with it. The walls at a square mitre have less.
pub const ACROSS: f64 = 0.75;
/// A line is in a plane if it leaves it by no more than this slope.
const IN_PLANE: f64 = 1.0 / 64.0;

/// A section with each end capped that it leaves through. `caps` keeps them for later cuts.
pub fn capped(run: &Run, section: Section, caps: &mut Vec<[DVec3; 3]>, job: &Job) -> Result<Section> {
    add_caps(run, &section, caps, job)?;
    if caps.is_empty() || section.outline.is_empty() {
        return Ok(section);
    }
    Run { caps, ..*run }.section(section.z, &section.outline, job)
}

fn add_caps(run: &Run, section: &Section, caps: &mut Vec<[DVec3; 3]>, job: &Job) -> Result<()> {
    if section.outline.is_empty() {
        return Ok(());
    }
    let [length, width] = section.sides().to_array();
    // A plane that holds a side of the outline is a wall, or the top of a tray.
    let holds_a_side = |corner: DVec3, normal: DVec3| {
        let mut arms = section.outline.iter().map(|at| at.extend(section.z) - corner);
        arms.any(|arm| arm.length() > width / 4.0 && arm.dot(normal).abs() <= IN_PLANE * arm.length())
    };
    for face in &section.faces {
        job.poll()?;
        let (facet, chord) = (Facet::new(Triangle(*face)), run.chord(face, section.z));
        let is_corner = |at: &DVec2| section.outline.iter().any(|it| it.distance(*at) <= run.pair.flush);
        for corner in chord.into_iter().filter(is_corner).map(|at| at.extend(section.z)) {
            // A wall with a thickness ends in a face, and a sheet in an edge.
            let own = (chord[0].distance(chord[1]) < THIN * length).then_some(facet.normal);
            let edges = facet.edges().into_iter().filter_map(|[from, to]| {
                let across = (to - from).cross(facet.normal).try_normalize()?;
                ((corner - from).dot(across).abs() <= run.pair.flush).then_some(across)
            });
            for normal in own.into_iter().chain(edges).filter(|&it| !holds_a_side(corner, it)) {
                add_cap(run, [corner, normal].map(|it| run.axes * it), caps, job)?;
            }
        }
    }
    Ok(())
}

/// Does nothing unless the service ends in this plane, with no material in the middle.
fn add_cap(run: &Run, [point, normal]: [DVec3; 2], caps: &mut Vec<[DVec3; 3]>, job: &Job) -> Result<()> {
    let flush = run.pair.flush;
    if caps.iter().any(|&cap| Facet::new(Triangle(cap)).distance_to(point) <= flush) {
        return Ok(());
    }
    // Most planes have the service on both sides at that very point.
    let (mut least, mut most) = (0.0, 0.0);
    run.pair.faces(run.service, (&[point], flush), job, |face, _| {
        let (low, high) = extent_along(&face, point, normal);
        if Facet::new(Triangle(face)).distance_to(point) <= flush {
            (least, most) = (low.min(least), high.max(most));
        }
        Ok(())
    })?;
    if most.min(-least) > flush {
        return Ok(());
    }
    let across = Run { caps: run.caps, ..Run::towards(normal, (run.pair, run.service)) };
    for inward in [across, across.reversed()] {
        let at = inward.local(point);
        let end = inward.section(at.z, &[at.truncate()], job)?;
        if end.outline.len() > 2
            && inward.reversed().section(-at.z, &end.outline, job)?.faces.is_empty()
            && !inward.is_solid(&end, job)?
            // Beside the run it may be the top of a curved rail, unless a branch leads straight to it.
            && (normal.dot(run.axes.z_axis).abs() > ACROSS || are_square(&creases(&inward, &end, job)?))
        {
            for [from, to] in end.outline[1..].array_windows() {
                caps.try_push([end.outline[0], *from, *to].map(|it| inward.axes * it.extend(at.z)))?;
            }
        }
    }
    Ok(())
}
