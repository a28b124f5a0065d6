//! The envelope of a service that is a closed tube: its material and its bores, whichever way they turn or fork.

use super::pair::Pair;
use super::tubes::{Bore, Tubes};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, Tagged, Triangulator, outlines, sides_of, vector_area};
use crate::memory::TryPush;
use glam::DVec3;

/// The bores of a tube have at least this share of its area. With less, the rest may be a tray.
const LEAST_AREA: f64 = 1.0 / 3.0;
/// They have at least this many times the area of the flat faces that they end in. The middle of a ring main has less.
const LEAST_OVER_ENDS: f64 = 4.0;

/// The parts of the host's faces that are in the bores, in the pair's frame. None unless the service is a tube.
pub fn host_faces_in_bores((pair, service): (&Pair, usize), job: &Job) -> Result<Option<Vec<Polygon>>> {
    let (mut bores, mut area, mut end_area) = (Vec::new(), 0.0, 0.0);
    for faces in pair.faces_by_instance(service, true, job) {
        let faces = faces?;
        area += faces.iter().map(|face| vector_area(face).length()).sum::<f64>();
        let Some(tubes) = Tubes::of(&faces, job)? else { return Ok(None) };
        end_area += tubes.end_area;
        tubes.bores.into_iter().try_for_each(|bore| bores.try_push(bore))?;
    }
    if bores.iter().map(|it| it.area).sum::<f64>() < (LEAST_AREA * area).max(LEAST_OVER_ENDS * end_area) {
        return Ok(None);
    }
    let mut polygons = Vec::new();
    for bore in &bores {
        let corners = Bounds::around(bore.faces.iter().flatten().copied()).corners();
        pair.faces(1 - service, (&corners, pair.flush), job, |face, _| {
            add_parts_within(bore, &Facet::new(Triangle(face)), pair, &mut polygons, job)
        })?;
    }
    Ok(Some(polygons))
}

/// Intersects a facet with the section of the bore in its plane.
fn add_parts_within(
    bore: &Bore,
    facet: &Facet,
    pair: &Pair,
    polygons: &mut Vec<Polygon>,
    job: &Job,
) -> Result<()> {
    let mut curves = section(bore, facet, pair.flush, job)?;
    if curves.is_empty() {
        return Ok(());
    }
    sides_of(&facet.corners).try_for_each(|side| curves.try_push((side, 1)))?;
    let mut triangulator = Triangulator::default();
    for corners in outlines(&curves, facet.normal, pair.flush, &|tags| (tags.len() == 2).then_some(0), job)? {
        // The outline round a hole covers that too, and the hole's corners are on the service.
        if vector_area(&corners).dot(facet.normal) > 0.0 {
            for triangle in triangulator.triangles(&corners)? {
                let polygon = Polygon::of(&triangle.map(|at| corners[at as usize]));
                if polygon.width() > pair.noise {
                    polygons.try_push(polygon)?;
                }
            }
        }
    }
    Ok(())
}

/// Closed curves, with the tag 0. A corner that is flush with the facet counts as outside the host.
fn section(bore: &Bore, facet: &Facet, flush: f64, job: &Job) -> Result<Vec<Tagged>> {
    let is_behind = |at: DVec3| facet.height_of(at) < -flush;
    let crossing = |outer: DVec3, inner: DVec3| {
        let height = facet.height_of(outer).max(0.0);
        outer.lerp(inner, height / (height - facet.height_of(inner)))
    };
    let mut curves = Vec::new();
    for (at, face) in bore.faces.iter().enumerate() {
        job.poll_at(at)?;
        if let Some([outer, inner]) = sides_of(face).find(|&[from, to]| !is_behind(from) && is_behind(to))
            && let Some([from, to]) = sides_of(face).find(|&[from, to]| is_behind(from) && !is_behind(to))
        {
            curves.try_push(([crossing(outer, inner), crossing(to, from)], 0))?;
        }
    }
    Ok(curves)
}
