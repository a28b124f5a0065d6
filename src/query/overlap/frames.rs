//! A flat ladder fitting, such as a tee. It has no floor, so its plan is what its rails and its ends enclose.

use super::compactness::open_sides;
use super::creases::PARALLEL;
use super::plan::Plan;
use super::polytope::{Polytope, Ring};
use super::sections::{Run, projected};
use super::surface::Surface;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Polygon, delaunay, extent_along, least_rectangle, sides_of, vector_area};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};

/// An end fills at least this share of a rectangle.
const RECTANGULAR: f64 = 63.0 / 64.0;

/// Where two rails stop side by side, in the pair's frame.
struct End {
    /// From the outside of one rail to that of the other.
    span: [DVec3; 2],
    inward: DVec3,
    up: DVec3,
    height: f64,
}

/// The parts of the host's faces that are over the plan and between the bottom and top of the rails, in the pair's frame.
/// None unless it turns or forks, and two rungs join the rails.
pub fn host_faces_in_frame(surface: &Surface, job: &Job) -> Result<Option<Vec<Polygon>>> {
    let (&Surface { pair, service, .. }, ends) = (surface, ends(surface, job)?);
    let Some(first) = ends.first() else { return Ok(None) };
    let (run, flush) = (Run::towards(first.up, (pair, service)), pair.flush);
    let mut faces = job.collect(surface.facets.iter().map(|it| it.corners.map(|at| run.local(at))))?;
    let Bounds { min, max } = Bounds::around(faces.iter().flatten().copied());
    let is_upright =
        |end: &End| end.up.dot(first.up).abs() > PARALLEL && max.z - min.z - end.height <= 4.0 * flush;
    if !ends.iter().all(is_upright) || ends[1..].iter().all(|end| end.inward.dot(first.inward) < -PARALLEL) {
        return Ok(None);
    }
    faces.retain(|&face| projected(face).1 > flush * Bounds::around(face).size().truncate().length());
    // Two rungs and the rails between them enclose a hole.
    let is_a_hole = |points: &Vec<DVec3>| vector_area(points).z < 0.0;
    if !Plan::loops(&faces, [flush; 2], job)?.iter().any(is_a_hole) {
        return Ok(None);
    }
    for &End { span: [a, b], inward, .. } in &ends {
        let [c, d] = [b, a].map(|at| at + inward * (16.0 * flush));
        [[a, b, c], [a, c, d]].into_iter().try_for_each(|it| faces.try_push(it.map(|at| run.local(at))))?;
    }
    let mut loops = Plan::loops(&faces, [flush; 2], job)?;
    loops.retain(|points| !is_a_hole(points));
    let Some(plan) = Plan::within(&loops, flush, job)? else { return Ok(None) };
    for [from, to] in sides_of(&plan.corners) {
        let middle = run.axes * from.midpoint(to).with_z(min.z.midpoint(max.z));
        let is_an_end = ends.iter().any(|end| (middle - end.span[0]).dot(end.inward).abs() <= 2.0 * flush);
        if !is_an_end && !pair.reaches(service, middle, first.height / 2.0, job)? {
            return Ok(None);
        }
    }
    let mut polygons = Vec::new();
    for tile in delaunay(&plan.corners, job)? {
        let ring = |z: f64| {
            let corners = memory::collect(projected(tile).0.map(|at| at.extend(z)));
            corners.map(|corners| Ring { corners, normal: DVec3::Z })
        };
        let mut prism = Polytope::between(&ring(min.z)?, &ring(max.z)?, flush, job)?;
        // The envelope ends at the top and the bottom, and its rails hide its sides.
        prism.planes.iter_mut().for_each(|it| it.is_outer = !it.is_outer);
        prism.add_host_faces(&run, &mut polygons, job)?;
    }
    Ok(Some(polygons))
}

fn ends(surface: &Surface, job: &Job) -> Result<Vec<End>> {
    let mut ends = Vec::new();
    for port in &surface.ports {
        let run = Run::towards(port.inward, (surface.pair, surface.service));
        let at = run.local(port.corner);
        let faces = surface.faces_from(&run, at.z, job)?;
        let is_taken = run.connected((at.z, &[at.truncate()]), &faces, job)?.1;
        let others = faces.iter().zip(is_taken).filter(|it| !it.1).map(|it| run.chord(it.0, at.z)[0]);
        let distance = |point: &DVec2| point.distance_squared(at.truncate());
        let Some(other) = others.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { continue };
        let (cut, back) = (run.connected((at.z, &[at.truncate(), other]), &faces, job)?.0, run.reversed());
        if cut.area() > RECTANGULAR * least_rectangle(&cut.outline).1.element_product()
            && let [[from, to], _] = open_sides(&run, &cut, job)?[..]
            && back
                .connected((-at.z, &cut.outline), &surface.faces_from(&back, -at.z, job)?, job)?
                .0
                .faces
                .is_empty()
        {
            let up = (to - from).perp().normalize().extend(0.0);
            let corners = memory::collect(cut.outline.iter().map(|it| it.extend(0.0)))?;
            let height = extent_along(&corners, from.extend(0.0), up).1;
            let span = [from, to].map(|it| run.axes * it.extend(at.z));
            ends.try_push(End { span, inward: port.inward, up: run.axes * up, height })?;
        }
    }
    Ok(ends)
}
