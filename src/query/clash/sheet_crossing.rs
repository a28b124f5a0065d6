//! Proves that two sheets cross, even where no two triangles do: over a flush stretch, or through a crack.
//!
//! Take a path on one sheet whose ends are clear of the other, and which keeps clear of the other's rim. If it
//! passes through that sheet an odd number of times, it still does after any short move or trimming.

use super::collider::stop_if;
use super::element::Element;
use super::rim::Rims;
use super::tolerance::Tolerances;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, Offset, Polygon, perpendicular_part};
use crate::memory::{self, TryPush};
use crate::mesh::Kind;
use glam::DVec3;

/// Facets within this fraction of the tolerance of each other touch, or are one surface.
const GAP: f64 = 1.0 / 64.0;
/// The steps that all paths may take together: at the start, and in addition for each face that is met.
const BUDGET: usize = 4096;
const BUDGET_FOR_A_FACE: usize = 4;
/// A path is moved this way to be counted, since no face is likely to lie along it.
const SKEW: DVec3 = DVec3::new(0.8191, 0.4731, 0.3245);

struct Search<'a> {
    /// The path lies on the first.
    elements: [&'a Element<'a>; 2],
    tolerances: Tolerances,
    gap: f64,
    budget: usize,
    job: &'a Job<'a>,
}

/// A point at which the two touch as they cross.
pub fn crossing_point(elements: [&Element; 2], tolerances: Tolerances, job: &Job) -> Result<Option<DVec3>> {
    let gap = (GAP * tolerances.tolerance).max(tolerances.noise);
    for elements @ [own, other] in [elements, [elements[1], elements[0]]] {
        let (mut search, mut found) = (Search { elements, tolerances, gap, budget: BUDGET, job }, None);
        for scanned in own.colliders.iter().filter(|collider| collider.mesh.has_sheets) {
            let regions = other.colliders.iter().map(|target| scanned.around_other(target, DVec3::ZERO, gap));
            scanned.meeting_in_order(&Bounds::enclosing(regions), job, |face| {
                if scanned.face(face).kind == Kind::Sheet {
                    found = search.examine(&scanned.facet(face))?;
                }
                stop_if(found.is_some())
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
    }
    Ok(None)
}

/// Where a facet meets a plane, given as a point and a normal.
fn chord_of(facet: &Facet, (point, normal): (DVec3, DVec3)) -> Option<[DVec3; 2]> {
    let plane = Facet { corners: [point; 3], normal };
    let mut ends = facet.edges().into_iter().filter_map(|edge| plane.plane_crossing(edge));
    Some([ends.next()?, ends.next()?])
}

impl Search<'_> {
    /// Tries a path from each place where a facet leaves the other sheet, in the plane square to that contact.
    fn examine(&mut self, facet: &Facet) -> Result<Option<DVec3>> {
        let (other, gap, job, mut found) = (self.elements[1], self.gap, self.job, None);
        self.budget += BUDGET_FOR_A_FACE;
        other.meeting(&facet.corners, gap, job, |collider, face| {
            let touched = collider.facet(face);
            let (low, high) = touched.heights_of(&facet.corners);
            if collider.face(face).kind == Kind::Sheet
                && high.max(-low) > 2.0 * gap
                && let contact = Polygon::of(&facet.corners).near(&touched, gap)
                && !contact.corners().is_empty()
                && let Some(away) = perpendicular_part(touched.normal, facet.normal).try_normalize()
                && self.crosses(facet, (contact.centre(), away.cross(facet.normal)))?
            {
                let start = contact.centre();
                found = Some(start - touched.offset_of(start).vector);
            }
            stop_if(found.is_some() || self.budget == 0)
        })?;
        Ok(found)
    }

    /// Follows the first sheet both ways from the plane's point, which lies on `facet`.
    fn crosses(&mut self, facet: &Facet, plane: (DVec3, DVec3)) -> Result<bool> {
        let Some(mut ends) = chord_of(facet, plane) else { return Ok(false) };
        // A sheet that only stands on the other ends at once on the shorter side.
        ends.sort_by(|a, b| a.distance_squared(plane.0).total_cmp(&b.distance_squared(plane.0)));
        let mut path = memory::copied(&[plane.0])?;
        for end in ends {
            path.reverse();
            if !self.extend(&mut path, (end, facet), plane)? {
                return Ok(false);
            }
        }
        let rims = Rims { element: self.elements[1], reach: self.tolerances.prune_limit(), job: self.job };
        for &leg in path.array_windows() {
            if rims.are_near(leg)? {
                return Ok(false);
            }
        }
        // A path that lies against the foot of a fin passes through it when moved one way, but not both.
        let shift = SKEW * (4.0 * self.gap);
        Ok(self.is_odd(&path, shift)? && self.is_odd(&path, -shift)?)
    }

    /// Goes on towards `next` and beyond, and says whether the path has come clear of the second element.
    fn extend(
        &mut self,
        path: &mut Vec<DVec3>,
        (mut next, first): (DVec3, &Facet),
        plane: (DVec3, DVec3),
    ) -> Result<bool> {
        let ([own, other], gap, job) = (self.elements, self.gap, self.job);
        let (limit, mut here) = (self.tolerances.prune_limit() + 4.0 * gap, plane.0);
        let mut passed = memory::copied(&[first.corners])?;
        while let Some(left) = self.budget.checked_sub(1) {
            self.budget = left;
            let doubling = std::iter::successors(Some(2.0 * limit), |run| Some(2.0 * run));
            let stops = doubling.take_while(|&run| run < here.distance(next));
            for stop in stops.map(|run| here.move_towards(next, run)).chain([next]) {
                if other.closest_point(stop, limit, job)?.is_none() {
                    return path.try_push(stop).map(|()| true);
                }
            }
            path.try_push(next)?;
            here = next;
            let mut farthest = None;
            own.meeting(&[here], gap, job, |collider, face| {
                let facet = collider.facet(face);
                if collider.face(face).kind == Kind::Sheet
                    && !passed.iter().rev().take(16).any(|corners| *corners == facet.corners)
                    && let Some(ends) = chord_of(&facet, plane)
                    && Offset::from_segment(ends[0], ends[1], here).vector.length() <= gap
                {
                    for end in ends {
                        if end.distance_squared(here) > next.distance_squared(here) {
                            (next, farthest) = (end, Some(facet.corners));
                        }
                    }
                }
                stop_if(false)
            })?;
            // A sheet that closes on itself leads back to the first facet.
            match farthest.filter(|&corners| corners != first.corners) {
                Some(corners) => passed.try_push(corners)?,
                None => break,
            }
        }
        Ok(false)
    }

    /// Whether the moved path passes through the second element's sheets an odd number of times.
    fn is_odd(&self, path: &[DVec3], shift: DVec3) -> Result<bool> {
        let (mut count, mut distances, job) = (0, Vec::new(), self.job);
        for leg in path.array_windows::<2>().map(|leg| leg.map(|end| end + shift)) {
            distances.clear();
            self.elements[1].meeting(&leg, 0.0, job, |collider, face| {
                let facet = collider.facet(face);
                if collider.face(face).kind == Kind::Sheet
                    && let Some(point) = facet.plane_crossing(leg)
                    && facet.distance_to(point) <= self.tolerances.noise
                {
                    distances.try_push(point.distance(leg[0]))?;
                }
                stop_if(false)
            })?;
            job.sort_by(&mut distances, f64::total_cmp)?;
            // Copies of a sheet count once.
            distances.dedup_by(|later, earlier| *later - *earlier <= 4.0 * self.tolerances.noise);
            count += distances.len();
        }
        Ok(count % 2 == 1)
    }
}
