//! A flat ladder or perforated tray. It has no whole floor, so its plan is what its rails and its ends enclose.

use super::creases::PARALLEL;
use super::plan::Plan;
use super::polytope::{Polytope, Ring};
use super::sections::{Run, projected};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, Polygon, delaunay, extent_along, sides_of, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::DVec3;

/// The top and bottom of a rail come within this share of its height of the plan's outline, as where its folds are round.
const NEAR: f64 = 1.0 / 8.0;
/// The same for the middle of a rail's tip, which may have a lip on one edge only.
const NEAR_A_TIP: f64 = 3.0 / 8.0;

/// The two planes between which a service lies.
struct Frame<'a> {
    /// Its z is square to them. All else is in its coordinates.
    run: Run<'a>,
    levels: [f64; 2],
}

/// The parts of the host's faces that are over the plan and between the bottom and top of the rails, in the pair's frame.
/// The service is flattest along one of the `runs`. None unless it has two ends, and holes between its rails.
pub fn host_faces_in_frame(facets: &[Facet], runs: &[Run], job: &Job) -> Result<Option<Vec<Polygon>>> {
    let corners = job.collect(facets.iter().flat_map(|it| it.corners))?;
    let frames = job.collect(
        runs.iter()
            .map(|&run| Frame { run, levels: extent_along(&corners, DVec3::ZERO, run.axes.z_axis).into() }),
    )?;
    let Some(frame) = frames.iter().min_by(|a, b| a.height().total_cmp(&b.height())) else { return Ok(None) };
    let Some(plan) = frame.plan(facets, job)? else { return Ok(None) };
    let mut polygons = Vec::new();
    for tile in delaunay(&plan.corners, job)? {
        let [bottom, top] = frame.levels.map(|z| {
            let corners = memory::collect(projected(tile).0.map(|at| at.extend(z)));
            corners.map(|corners| Ring { corners, normal: DVec3::Z })
        });
        let mut prism = Polytope::between(&bottom?, &top?, frame.run.pair.flush, job)?;
        // The envelope ends at the top and the bottom, and its rails hide its sides.
        prism.planes.iter_mut().for_each(|it| it.is_outer = !it.is_outer);
        prism.add_host_faces(&frame.run, &mut polygons, job)?;
    }
    Ok(Some(polygons))
}

impl Frame<'_> {
    fn height(&self) -> f64 {
        self.levels[1] - self.levels[0]
    }

    fn plan(&self, facets: &[Facet], job: &Job) -> Result<Option<Plan>> {
        let flush = self.run.pair.flush;
        let mut faces = job.collect(facets.iter().map(|it| it.corners.map(|at| self.run.local(at))))?;
        faces.retain(|&face| projected(face).1 > flush * Bounds::around(face).size().truncate().length());
        // The outermost points are on rails. This rules out most services quickly.
        for along in [SKEW, -SKEW].map(|it| it.with_z(0.0)) {
            let farthest = faces.iter().flatten().max_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
            if !farthest.map_or(Ok(false), |&at| self.is_a_rail(at, NEAR * self.height(), job))? {
                return Ok(None);
            }
        }
        let is_a_hole = |points: &Vec<DVec3>| vector_area(points).z < 0.0;
        let mut loops = Plan::loops(&faces, [flush; 2], job)?;
        let holes = job.collect(loops.extract_if(.., |it| is_a_hole(it)))?;
        if holes.is_empty() {
            return Ok(None);
        }
        let Some(open) = Plan::within(&loops, flush, job)? else { return Ok(None) };
        let spans = self.spans(&open, job)?;
        let Some(plan) = bridged(&open, &spans, flush, job)? else { return Ok(None) };
        let Some(ends) = self.ends(&plan, job)? else { return Ok(None) };
        // A hole with rails all round it is the inside of a ring main, unless all rungs are as deep as the rails.
        let mut walled = 0;
        for hole in &holes {
            walled += usize::from(self.are_rails(sides_of(hole), NEAR * self.height(), job)?);
        }
        Ok((ends > 1 && (walled == 0 || walled == holes.len() && spans.len() == ends)).then_some(plan))
    }

    /// Where two rails stop side by side past their last rung: the numbers of the corners on their outsides.
    fn spans(&self, plan: &Plan, job: &Job) -> Result<Vec<[usize; 2]>> {
        let (mut tips, mut spans) = (Vec::new(), Vec::new());
        for first in 0..plan.corners.len() {
            if let Some([from, to]) = convex_side(plan, first)
                && self.is_a_rail(from.midpoint(to), NEAR_A_TIP * self.height(), job)?
            {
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

    /// How many sides of the plan are ends. None unless the others are rails.
    fn ends(&self, plan: &Plan, job: &Job) -> Result<Option<usize>> {
        let (mut ends, mut rails, near) = (Vec::new(), Vec::new(), NEAR * self.height());
        for first in 0..plan.corners.len() {
            let side = [1, 2].map(|step| plan.corner(first + step));
            if self.are_rails([side].into_iter(), near, job)? {
                rails.try_push(side)?;
            } else if convex_side(plan, first).is_some()
                && self.is_a_rail(side[0], near, job)?
                && self.is_a_rail(side[1], near, job)?
            {
                ends.try_push((side[1] - side[0]).normalize())?;
            } else {
                return Ok(None);
            }
        }
        // Cuts give a straight run its exact outline, whatever shape its rails have.
        let is_straight = rails.len() == 2 && matches!(ends[..], [a, b] if a.dot(b) < -PARALLEL);
        let is_square = !is_straight || self.are_rails(rails.into_iter(), 4.0 * self.run.pair.flush, job)?;
        Ok(is_square.then_some(ends.len()))
    }

    /// Whether there is a rail at the middle of each side, and near both its ends.
    fn are_rails(&self, sides: impl Iterator<Item = [DVec3; 2]>, reach: f64, job: &Job) -> Result<bool> {
        for point in sides.flat_map(|[from, to]| [0.5, 0.125, 0.875].map(|share| from.lerp(to, share))) {
            if !self.is_a_rail(point, reach, job)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether there is material within `reach` of both planes over a point. A rail may have slots between them.
    fn is_a_rail(&self, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let reaches = |z: f64| pair.reaches(service, axes * point.with_z(z), reach, job);
        Ok(reaches(self.levels[0])? && reaches(self.levels[1])?)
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

/// The side after the one that starts at corner `first`, if the plan is convex at both its ends.
fn convex_side(plan: &Plan, first: usize) -> Option<[DVec3; 2]> {
    let [before, from, to, after] = [0, 1, 2, 3].map(|step| plan.corner(first + step));
    ((from - before).cross(to - from).z > 0.0 && (to - from).cross(after - to).z > 0.0).then_some([from, to])
}
