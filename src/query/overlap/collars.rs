//! The flanges on the ends of a fitting that forks. Without them it is a floor with walls.

use super::compactness::open_sides;
use super::lengths::Length;
use super::lofts::follow;
use super::polytope::Ring;
use super::sections::{Run, Section};
use super::surface::Surface;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, least_rectangle};
use crate::memory::TryPush;
use crate::topology::SKEW;
use glam::{DVec2, DVec3};

/// A flange is at most this share of its height thick.
const THICKEST: f64 = 1.0 / 4.0;
/// No more parts of one plane are tried.
const MOST_PARTS: usize = 4;

/// The flanges, and the facets of what is between them.
pub fn collars(surface: &Surface, job: &Job) -> Result<(Vec<Length>, Vec<Facet>)> {
    let (mut flanges, mut rest) = (Vec::new(), job.collect(surface.facets.iter().copied())?);
    let gap = 2.0 * surface.pair.flush;
    for (run, end) in ends(surface, job)? {
        let Ok([flange]) = <[Length; 1]>::try_from(follow(&run, &end, surface, gap, job)?) else { continue };
        let size = sides(&end.outline);
        if run.local(flange.far.middle()).z - end.z > THICKEST * size.min_element() {
            continue;
        }
        let (onward, beyond) = surface.cut(&flange.far, 1.0, job)?;
        // The side view of a fitting is open at its ends, and the edges of two flanges have air between them.
        if beyond.outline.len() > 2
            && (size - sides(&beyond.outline)).min_element() > gap
            && open_sides(&onward, &beyond, job)?.len() < 2
            && open_sides(&run, &end, job)?.len() < 2
        {
            let hull = flange.hull(surface.pair.flush, job)?;
            rest.retain(|facet| !facet.corners.iter().all(|&at| hull.holds(at, gap)));
            // In one mesh the inside of a wall goes on through the flange, and its outside stops at the back.
            let Ring { corners, normal } = &flange.far;
            let behind = |at: DVec3| match hull.holds(at, gap) {
                true => at + normal * (corners[0] - at).dot(*normal),
                false => at,
            };
            rest.iter_mut().for_each(|facet| *facet = Facet::new(Triangle(facet.corners.map(behind))));
            rest.retain(Facet::has_area);
            flanges.try_push(flange)?;
        }
    }
    Ok((flanges, rest))
}

/// The parts of the cut at each port. The edge of a flange is one, which does not touch the bore.
fn ends<'a>(surface: &Surface<'a>, job: &Job) -> Result<Vec<(Run<'a>, Section)>> {
    let mut ends = Vec::new();
    for port in &surface.ports {
        let run = Run::towards(port.inward, (surface.pair, surface.service));
        let z = run.local(port.corner).z;
        let mut faces = surface.faces_from(&run, z, job)?;
        // The farthest face first, since a part takes in those within it.
        for _ in 0..MOST_PARTS {
            let seeds = faces.iter().flat_map(|face| run.chord(face, z));
            let place = |at: &DVec2| at.dot(SKEW.truncate());
            let Some(seed) = seeds.max_by(|a, b| place(a).total_cmp(&place(b))) else { break };
            let (end, is_taken) = run.connected((z, &[seed]), &faces, job)?;
            faces = job.collect(faces.iter().zip(is_taken).filter(|it| !it.1).map(|it| *it.0))?;
            ends.try_push((run, end))?;
        }
    }
    Ok(ends)
}

/// Of the least rectangle, the longer first.
fn sides(outline: &[DVec2]) -> DVec2 {
    let size = least_rectangle(outline).1;
    DVec2::new(size.max_element(), size.min_element())
}
