//! A ladder or perforated tray. It has no whole floor, so its plan is what its rails and its ends enclose, and its underside
//! spans from rail to rail as its top does.

use super::columns::Columns;
use super::creases::PARALLEL;
use super::lids::rim;
use super::plan::Plan;
use super::sections::Run;
use super::skyline::{ABOVE, BELOW, Skyline};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, delaunay, extent_along, sides_of, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::DVec3;

// Shares of the service's least extent.
/// The top and bottom of a rail come this near the plan's outline, as where its folds are round.
const NEAR: f64 = 1.0 / 8.0;
/// The same for the middle of a rail's tip, which may have a lip on one edge only.
const NEAR_A_TIP: f64 = 3.0 / 8.0;
/// A rail is at least this high.
const LOWEST: f64 = 1.0 / 4.0;

/// Between two rails, the middle of an end has less than this share of the height of either.
const OPEN: f64 = 7.0 / 8.0;

pub struct Frame<'a> {
    pub columns: Columns<'a>,
    /// Without any it is a tray whose walls are too thick, or whose floor is too steep, for a `Filling`.
    pub has_holes: bool,
    /// Whether its holes have rails all round, as the bore of a duct has when it is seen from its end.
    pub is_walled: bool,
    /// The lesser is the better: whether its rails are not exactly upright, and then its plan's area times their height.
    rank: (bool, f64),
}

/// A service as it is seen along the upright of its rails.
struct View<'a> {
    run: Run<'a>,
    service: Skyline,
    /// The least extent of the service in any direction.
    size: f64,
}

/// None unless the rails stand along one of the `runs`, and there are two ends.
pub fn least_frame<'a>(facets: &[Facet], runs: &[Run<'a>], job: &Job) -> Result<Option<Frame<'a>>> {
    let corners = job.collect(facets.iter().flat_map(|it| it.corners))?;
    let extents = job.collect(runs.iter().map(|run| extent_along(&corners, DVec3::ZERO, run.axes.z_axis)))?;
    let size = extents.iter().map(|(low, high)| high - low).fold(f64::INFINITY, f64::min);
    let mut least = None::<Frame>;
    for &run in runs {
        let faces = job.collect(run.local_faces(facets))?;
        if corners_stand(faces.as_flattened(), size)
            && let service = Skyline::of(faces, [run.pair.flush, 4.0 * run.pair.flush], job)?
            && let Some(found) = (View { run, service, size }).frame(job)?
        {
            least = least.filter(|it| it.rank <= found.rank).or(Some(found));
        }
    }
    Ok(least)
}

/// Whether there is a rail at four corners of the plan. This rules out most directions quickly.
fn corners_stand(points: &[DVec3], size: f64) -> bool {
    let skew = SKEW.with_z(0.0);
    [skew, -skew, skew.cross(DVec3::Z), -skew.cross(DVec3::Z)].into_iter().all(|along| {
        let corner = points.iter().max_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
        corner.is_some_and(|corner| {
            let arms = points.iter().map(|at| at - corner);
            // The corner may be a vertex halfway up the rail.
            arms.filter(|arm| 2.0 * arm.z.abs() >= LOWEST * size)
                .any(|arm| arm.truncate().length() <= (NEAR_A_TIP * size).min(arm.z.abs() / 2.0))
        })
    })
}

impl<'a> View<'a> {
    fn frame(&self, job: &Job) -> Result<Option<Frame<'a>>> {
        let (Self { run, service, .. }, flush) = (self, self.run.pair.flush);
        let faces = service.plan_faces(job)?;
        let mut loops = Plan::loops(&faces, [flush; 2], job)?;
        let holes = job.collect(loops.extract_if(.., |points| vector_area(points).z < 0.0))?;
        let Some(open) = Plan::within(&loops, flush, job)? else { return Ok(None) };
        let spans = self.spans(&open, job)?;
        // Between the flanges of a valve there is no floor.
        if holes.is_empty() && !spans.is_empty() {
            return Ok(None);
        }
        for reach in [0.0, NEAR * self.size] {
            let Some(plan) = bridged(&open, &spans, flush, job)? else { break };
            let Some((is_an_end, height)) = self.ends(&plan, reach, job)? else { continue };
            let ends = (0..is_an_end.len()).filter(|&at| is_an_end[at]).map(|at| plan.around(at));
            let ends = memory::collect(ends.map(|[_, from, to, _]| [from, to]))?;
            let Some(columns) = self.columns(plan, &is_an_end, reach, job)? else { continue };
            // Cuts give a straight run its exact outline, whatever shape its rails have.
            let is_straight = is_an_end.len() == 4
                && matches!(ends[..], [[a, b], [c, d]] if (b - a).normalize().dot((c - d).normalize()) > PARALLEL);
            // A hole with rails all round it is the inside of a ring main, unless all rungs are as deep as the rails.
            let mut walled = 0;
            for hole in &holes {
                walled += usize::from(self.is_walled(hole, &columns, job)?);
            }
            // The web of a beam is no floor.
            for &[from, to] in ends.iter().filter(|_| holes.is_empty()) {
                let Some([low, high]) = columns.ends_at(from.midpoint(to), job)? else { return Ok(None) };
                if run.pair.reaches(run.service, run.axes * low.midpoint(high), service.gap, job)? {
                    return Ok(None);
                }
            }
            let is_a_tray = (reach == 0.0 || !is_straight && !holes.is_empty())
                && (walled == 0 || walled == holes.len() && spans.len() == ends.len());
            let rank = (reach > 0.0, columns.plan.area() * height);
            return Ok(is_a_tray.then_some(Frame {
                columns,
                has_holes: !holes.is_empty(),
                is_walled: walled > 0,
                rank,
            }));
        }
        Ok(None)
    }

    /// Whether each side of the plan is an end, and the greatest height of a corner. None unless there are two ends, and
    /// all corners are on rails.
    fn ends(&self, plan: &Plan, reach: f64, job: &Job) -> Result<Option<(Vec<bool>, f64)>> {
        let (mut is_an_end, mut greatest) = (Vec::new(), 0f64);
        for first in 0..plan.corners.len() {
            let [own, middle, next] = self.heights(plan, first, reach, job)?;
            if own < LOWEST * self.size {
                return Ok(None);
            }
            greatest = greatest.max(own);
            is_an_end.try_push(is_convex(plan, first) && middle < OPEN * own.min(next))?;
        }
        Ok((is_an_end.iter().filter(|it| **it).count() > 1).then_some((is_an_end, greatest)))
    }

    /// At the start, the middle and the end of a side.
    fn heights(&self, plan: &Plan, first: usize, reach: f64, job: &Job) -> Result<[f64; 3]> {
        let [_, from, to, _] = plan.around(first);
        let [start, middle, end] =
            [from, from.midpoint(to), to].map(|at| self.service.height_at(at, reach, job));
        Ok([start?, middle?, end?])
    }

    /// What is between the bottom and the top of the rails. None if the service stands out of it by more than `reach`.
    fn columns(&self, plan: Plan, is_an_end: &[bool], reach: f64, job: &Job) -> Result<Option<Columns<'a>>> {
        let Skyline { flush, gap, ref faces, .. } = self.service;
        let lid = |side: f64| -> Result<Option<Skyline>> {
            let rim = rim(&self.service, (&plan, is_an_end), [side, reach], reach + 4.0 * gap, job)?;
            rim.map(|rim| Skyline::of(delaunay(&rim, job)?, [flush, gap], job)).transpose()
        };
        let (Some(underside), Some(roof)) = (lid(BELOW)?, lid(ABOVE)?) else { return Ok(None) };
        let columns = Columns { run: self.run, slope: DVec3::ZERO, plan, underside, roof };
        for &corner in faces.as_flattened() {
            job.poll()?;
            if let Some([low, high]) = columns.ends_at(corner, job)?
                && (low.z - corner.z).max(corner.z - high.z) > reach + 4.0 * gap
            {
                return Ok(None);
            }
        }
        Ok(Some(columns))
    }

    /// Whether there is material near the underside and the roof at the middle of each side, and near both its ends. A rail
    /// may have slots between them.
    fn is_walled(&self, hole: &[DVec3], columns: &Columns, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        for point in
            sides_of(hole).flat_map(|[from, to]| [0.5, 0.125, 0.875].map(|share| from.lerp(to, share)))
        {
            for end in columns.ends_at(point, job)?.into_iter().flatten() {
                if !pair.reaches(service, axes * end, NEAR * self.size, job)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Where two rails stop side by side past their last rung: the numbers of the corners on their outsides.
    fn spans(&self, plan: &Plan, job: &Job) -> Result<Vec<[usize; 2]>> {
        let (mut tips, mut spans) = (Vec::new(), Vec::new());
        for first in (0..plan.corners.len()).filter(|&first| is_convex(plan, first)) {
            let [start, middle, end] = self.heights(plan, first, NEAR_A_TIP * self.size, job)?;
            if middle >= (LOWEST * self.size).max(OPEN * start.min(end)) {
                tips.try_push(first + 1)?;
            }
        }
        let (side, gap) = (|tip: usize| [tip, tip + 1].map(|at| plan.corner(at)), 2.0 * self.run.pair.flush);
        while let Some(own) = tips.pop() {
            job.poll()?;
            let [from, to] = side(own);
            // A tip is too short to give the direction of the line.
            let is_in_line = |other: &mut usize| {
                let [start, end] = side(*other);
                let middle = from.midpoint(to);
                let line = (start.midpoint(end) - middle).normalize_or_zero();
                (end - start).dot(to - from) > 0.0
                    && [from, to, start, end].iter().all(|at| (at - middle).cross(line).length() <= gap)
            };
            let mut row = job.collect(tips.extract_if(.., is_in_line).chain([own]))?;
            let place = |tip: &usize| plan.corner(*tip).dot(to - from);
            job.sort_by(&mut row, |a, b| place(a).total_cmp(&place(b)))?;
            // Both ends of a U-bend are in one row.
            row.as_chunks().0.iter().try_for_each(|&[left, right]| spans.try_push([left, right + 1]))?;
        }
        Ok(spans)
    }
}

/// The plan with a straight side across each span. None if the plan crosses one of those.
fn bridged(plan: &Plan, spans: &[[usize; 2]], flush: f64, job: &Job) -> Result<Option<Plan>> {
    let count = plan.corners.len();
    let mut is_kept = memory::filled(true, count)?;
    for &[from, to] in spans {
        job.poll()?;
        let [a, b] = [from, to].map(|at| plan.corner(at));
        let (along, length) = (b - a).normalize_and_length();
        let crosses = |[start, end]: [DVec3; 2]| {
            let [near, far] = [start, end].map(|at| along.cross(at - a).z + 2.0 * flush);
            let place = (start.lerp(end, near / (near - far)) - a).dot(along);
            near * far < 0.0 && (0.0..length).contains(&place)
        };
        if sides_of(&plan.corners).any(crosses) {
            return Ok(None);
        }
        (1..(to + count - from) % count).for_each(|step| is_kept[(from + step) % count] = false);
    }
    let kept = job.collect(plan.corners.iter().zip(is_kept).filter(|it| it.1).map(|it| *it.0))?;
    if kept.is_empty() { Ok(None) } else { Plan::within(&[kept], flush, job) }
}

/// Whether the plan is convex at both ends of a side.
fn is_convex(plan: &Plan, first: usize) -> bool {
    plan.around(first).array_windows().all(|[a, b, c]| (b - a).cross(c - b).z > 0.0)
}
