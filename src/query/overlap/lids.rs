//! The surfaces that span a tray's walls: from rail to rail by Delaunay diagonals, and from each lip down to the floor.

use super::plan::{Plan, corners_of};
use super::skyline::{ABOVE, BELOW, Skyline};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Offset, delaunay};
use crate::memory::{self, TryPush};
use glam::DVec3;

/// A lip stands out by at most this share of the width of the plan.
const WIDEST_LIP: f64 = 1.0 / 4.0;
/// The face from its tip to the foot of its wall has at least this slope.
const FLATTEST: f64 = 1.0 / 4.0;

/// The lid of a tray with a floor. None unless each side is an open end, or a wall whose top is above `lowest`. A top that
/// slopes needs two ends. Walls are at most `wall` thick. Also gives whether it had to be lifted to clear them.
pub fn lid(
    skyline: &Skyline,
    plan: &Plan,
    [lowest, wall]: [f64; 2],
    job: &Job,
) -> Result<Option<(Vec<[DVec3; 3]>, bool)>> {
    let on_top = |at: DVec3| skyline.rim_at(at, [ABOVE, 0.0], job).map(|top| at.with_z(top));
    let (mut is_an_end, slack) = (Vec::new(), wall / 8.0 + 4.0 * skyline.gap);
    for first in 0..plan.corners.len() {
        let [before, from, to, after] = plan.around(first);
        let (from, middle, to) = (on_top(from)?, on_top(from.midpoint(to))?, on_top(to)?);
        let inward = DVec3::Z.cross(to - from).normalize_or_zero();
        let floor = skyline.outermost(middle + inward * skyline.gap, BELOW, job)?.map_or(middle.z, |it| it.1);
        let lower = from.z.min(to.z);
        let is_open = middle.z < floor.midpoint(lower).min(lower - slack);
        // Walls that go on past the end of the floor would leave a wedge out.
        if is_open && [before, after].iter().any(|at| (from - at).dot(inward) > slack) {
            return Ok(None);
        }
        is_an_end.try_push(is_open)?;
    }
    let Some(mut rim) = rim(skyline, (plan, &is_an_end), [ABOVE, 0.0], slack, job)? else { return Ok(None) };
    // The tilted end of a riser looks like a leaning wall, and its diagonals need not go across the run.
    let is_level = rim.iter().all(|at| (at.z - rim[0].z).abs() <= skyline.gap);
    let has_ends = is_an_end.iter().filter(|it| **it).count() >= 2;
    if rim.iter().any(|at| at.z < lowest) || !(is_level || has_ends) {
        return Ok(None);
    }
    // The top of a wall that leans, or is folded over, is inside the plan's outline and above the edge there.
    let (first, mut is_lifted) =
        (Skyline::of(delaunay(&rim, job)?, [skyline.flush, skyline.gap], job)?, false);
    for corner in &mut rim {
        let excess = excess_near(*corner, wall / 2.0, skyline, &first, job)?;
        if excess > skyline.gap {
            (corner.z, is_lifted) = (corner.z + excess, true);
        }
    }
    Ok(Some((if is_lifted { delaunay(&rim, job)? } else { first.faces }, is_lifted)))
}

/// How far the service's vertices within `reach` of a point stand above a lid.
fn excess_near(point: DVec3, reach: f64, service: &Skyline, lid: &Skyline, job: &Job) -> Result<f64> {
    let mut excess = 0f64;
    service.near(&[point - reach, point + reach], job, |face| {
        for &at in face.iter().filter(|at| at.distance(point) <= reach) {
            excess = lid.outermost(at, ABOVE, job)?.map_or(excess, |(_, z)| excess.max(at.z - z));
        }
        Ok(())
    })?;
    Ok(excess)
}

/// The polygon that follows a plan's walls, as `Skyline::rim_at` sees them with `view`, and goes straight across its ends.
/// None if a wall has a step of more than twice the `slack`.
pub fn rim(
    skyline: &Skyline,
    (plan, is_an_end): (&Plan, &[bool]),
    view: [f64; 2],
    slack: f64,
    job: &Job,
) -> Result<Option<Vec<DVec3>>> {
    let mut rim = Vec::new();
    for (first, &is_an_end) in is_an_end.iter().enumerate() {
        let [_, from, to, _] = plan.around(first);
        let mut points =
            if is_an_end { memory::collect([from])? } else { stations(skyline, [from, to], job)? };
        points.iter_mut().try_for_each(|at| skyline.rim_at(*at, view, job).map(|z| at.z = z))?;
        for &[start, end] in points.array_windows() {
            let middle = start.midpoint(end);
            if !(-slack..=slack).contains(&(skyline.rim_at(middle, view, job)? - middle.z)) {
                return Ok(None);
            }
        }
        // A vertex in the middle of a straight edge would draw diagonals to it.
        corners_of(&points, skyline.gap, job)?.into_iter().try_for_each(|corner| rim.try_push(corner))?;
    }
    Ok(Some(rim))
}

/// The faces from the tips of lips that turn outwards to the feet of their walls, as a cross-section's outline goes.
/// Lips are at least `drop` above those feet. Also gives the width of the widest.
pub fn skirt(skyline: &Skyline, drop: f64, job: &Job) -> Result<(Vec<[DVec3; 3]>, f64)> {
    let (mut struts, mut skirt) = (Vec::new(), Vec::new());
    let faces = skyline.plan_faces(job)?;
    let Some(plan) = Plan::of(&faces, [skyline.flush, skyline.gap], job)? else { return Ok((skirt, 0.0)) };
    let reach = WIDEST_LIP * plan.width();
    for [before, corner, after, _] in (0..plan.corners.len()).map(|first| plan.around(first)) {
        let tip = corner.with_z(skyline.rim_at(corner, [BELOW, 0.0], job)?);
        // In an inner corner the foot is on the mitre, though other vertices of a wall may be nearer.
        let (a, b) = ((corner - before).normalize(), (after - corner).normalize());
        let off_mitre = if a.cross(b).z < 0.0 { a + b } else { DVec3::ZERO };
        let (mut foot, mut steepest) = (tip, FLATTEST);
        skyline.near(&[tip - reach, tip + reach], job, |face| {
            for &at in face {
                let arm = tip - at;
                let (fall, distance) = (arm.z, arm.truncate().length() + arm.dot(off_mitre).abs());
                if fall > drop.max(steepest * distance) && distance <= reach {
                    (foot, steepest) = (at, fall / distance);
                }
            }
            Ok(())
        })?;
        struts.try_push([tip, foot])?;
    }
    for (&[a, b], &[d, c]) in struts.iter().zip(struts.iter().cycle().skip(1)) {
        // Under a sloping lip the four corners are in no plane. They fold outwards, as the side of a loft does.
        let is_convex = (b - a).cross(c - a).dot(d - a) <= 0.0;
        let faces = if is_convex { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
        let mut faces = faces.into_iter().filter(|&face| !skyline.is_upright(face));
        faces.try_for_each(|face| skirt.try_push(face))?;
    }
    Ok((skirt, struts.iter().map(|[tip, foot]| (tip - foot).truncate().length()).fold(0.0, f64::max)))
}

/// The ends of a side of the plan, and the points between them that a vertex is over.
fn stations(skyline: &Skyline, [from, to]: [DVec3; 2], job: &Job) -> Result<Vec<DVec3>> {
    let ((along, length), gap) = ((to - from).normalize_and_length(), skyline.gap);
    let mut runs = memory::collect([0.0])?;
    skyline.near(&[from, to], job, |face| {
        let is_on = |at: &DVec3| Offset::from_segment(from, to, *at).vector.length() <= gap;
        let own = face.iter().map(|at| at.with_z(0.0)).filter(is_on).map(|at| (at - from).dot(along));
        own.filter(|&run| 0.0 < run && run < length - 2.0 * gap).try_for_each(|run| runs.try_push(run))
    })?;
    job.sort_by(&mut runs, f64::total_cmp)?;
    runs.dedup_by(|next, kept| *next - *kept <= 2.0 * gap);
    memory::collect(runs.into_iter().chain([length]).map(|run| from + along * run))
}
