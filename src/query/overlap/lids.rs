//! The surface that spans the top of a tray's walls. Its Delaunay diagonals go from rail to rail.

use super::plan::{Plan, corners_of};
use super::skyline::{BELOW, Skyline};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Offset, delaunay};
use crate::memory::{self, TryPush};
use glam::DVec3;

/// Triangles over a plan, with their corners on the top of its walls. None unless each side is an open end, or a wall
/// whose top is above `waist` and has no step. A top that slopes needs two ends. Walls are at most `wall` thick.
pub fn lid(
    skyline: &Skyline,
    plan: &Plan,
    [waist, wall]: [f64; 2],
    job: &Job,
) -> Result<Option<Vec<[DVec3; 3]>>> {
    let on_top = |at: DVec3| skyline.top_at(at, job).map(|top| at.with_z(top));
    let (mut rim, mut ends, slack) = (Vec::new(), 0, wall / 8.0 + 4.0 * skyline.gap);
    for first in 0..plan.corners.len() {
        let [before, from, to, after] = [0, 1, 2, 3].map(|step| plan.corner(first + step));
        let (from, middle, to) = (on_top(from)?, on_top(from.midpoint(to))?, on_top(to)?);
        let inward = DVec3::Z.cross(to - from).normalize_or_zero();
        let floor = skyline.outermost(middle + inward * skyline.gap, BELOW, job)?.map_or(middle.z, |it| it.1);
        let lower = from.z.min(to.z);
        if middle.z < floor.midpoint(lower).min(lower - wall) {
            // Walls that go on past the end of the floor would leave a wedge out.
            if from.z < waist || [before, after].iter().any(|at| (from - at).dot(inward) > slack) {
                return Ok(None);
            }
            rim.try_push(from)?;
            ends += 1;
            continue;
        }
        let top = stations(skyline, [from, to], job)?;
        for &[start, end] in top.array_windows() {
            let middle = start.midpoint(end);
            if start.z < waist || (skyline.top_at(middle, job)? - middle.z).abs() > slack {
                return Ok(None);
            }
        }
        // A vertex in the middle of a straight edge would draw diagonals to it.
        corners_of(&top, skyline.gap, job)?.into_iter().try_for_each(|corner| rim.try_push(corner))?;
    }
    // The tilted end of a riser looks like a leaning wall, and its diagonals need not go across the run.
    let is_level = rim.iter().all(|at| (at.z - rim[0].z).abs() <= skyline.gap);
    (is_level || ends >= 2).then(|| delaunay(&rim, job)).transpose()
}

/// The top of the service along a side of the plan: over its ends, and over each vertex between them.
fn stations(skyline: &Skyline, side: [DVec3; 2], job: &Job) -> Result<Vec<DVec3>> {
    let ([from, to], gap) = (side.map(|at| at.with_z(0.0)), skyline.gap);
    let (along, length) = (to - from).normalize_and_length();
    let mut runs = memory::collect([0.0])?;
    skyline.near(&side, job, |face| {
        let is_on = |at: &DVec3| Offset::from_segment(from, to, *at).vector.length() <= gap;
        let own = face.iter().map(|at| at.with_z(0.0)).filter(is_on).map(|at| (at - from).dot(along));
        own.filter(|&run| 0.0 < run && run < length - 2.0 * gap).try_for_each(|run| runs.try_push(run))
    })?;
    job.sort_by(&mut runs, f64::total_cmp)?;
    runs.dedup_by(|next, kept| *next - *kept <= 2.0 * gap);
    let mut points = memory::collect(runs.into_iter().chain([length]).map(|run| from + along * run))?;
    points.iter_mut().try_for_each(|at| skyline.top_at(*at, job).map(|top| at.z = top))?;
    Ok(points)
}
