//! The part of a loft between one joint and the next, as the service's folds give it.

use super::folds::{Fold, Folds};
use super::polytope::{Polytope, Ring};
use super::surface::Surface;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Polygon, convex_hull, extent_along, vector_area};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};

/// A fold leaves a joint if it has more than this product with its normal.
const LEAVES: f64 = 1.0 / 32.0;

pub struct Length {
    pub near: Ring,
    pub far: Ring,
    /// The numbers of the corners that each fold joins, in the near ring and in the far one. There is at least one.
    links: Vec<[usize; 2]>,
}

/// What follows a ring.
pub enum Next {
    Length(Length),
    /// No fold goes on from it.
    End,
    /// Only some do, or they do not end in one plane.
    Neither,
}

impl Length {
    /// The far ring is flat to within `gap`. The corners of a cut need not be vertices.
    pub fn after(mut near: Ring, is_a_cut: bool, folds: &Folds, gap: f64, job: &Job) -> Result<Next> {
        let (mut ends, mut middles) = (Vec::new(), Vec::new());
        for own in 0..near.corners.len() {
            // A corner has several where a face is warped, or a square end becomes a round one.
            let (corner, first, mut sum) = (near.corners[own], ends.len(), DVec3::ZERO);
            let leaves = |it: &Fold| it.direction().dot(near.normal) > LEAVES;
            let is_midway = is_a_cut && !folds.leaving(corner).any(|it| leaves(&it));
            let passing = is_midway.then(|| folds.through(corner)).into_iter().flatten();
            for fold in folds.leaving(corner).chain(passing).filter(leaves) {
                // Rounding tilts the plane of a thin end, so a cut there may pass just behind its vertices.
                if fold.from.distance(corner) <= 4.0 * gap {
                    near.corners[own] = fold.from;
                }
                let end = folds.extended(fold, job)?.to;
                sum += end;
                ends.try_push((own, end))?;
            }
            if ends.len() > first {
                middles.try_push(sum / (ends.len() - first) as f64)?;
            }
        }
        if middles.len() < near.corners.len() {
            return Ok(if ends.is_empty() { Next::End } else { Next::Neither });
        }
        let Some(normal) = vector_area(&middles).try_normalize() else { return Ok(Next::Neither) };
        near.normal = vector_area(&near.corners).normalize_or(near.normal);
        let points = memory::collect(ends.iter().map(|it| it.1))?;
        let (low, high) = extent_along(&points, points[0], normal);
        let arrives =
            |&(own, end): &(usize, DVec3)| (end - near.corners[own]).normalize().dot(normal) > LEAVES;
        if high - low > gap || !ends.iter().all(arrives) {
            return Ok(Next::Neither);
        }
        let (x, y) = normal.any_orthonormal_pair();
        let (seen, mut outline) = (|at: &DVec3| DVec2::new(at.dot(x), at.dot(y)), Vec::new());
        convex_hull(&mut memory::collect(points.iter().map(seen))?, folds.gap, &mut outline)?;
        let corners =
            job.collect(outline.iter().filter_map(|&it| points.iter().copied().find(|at| seen(at) == it)))?;
        let number = |end: DVec3| corners.iter().position(|at| at.distance(end) <= folds.gap);
        let links = job.collect(ends.iter().filter_map(|&(own, end)| Some([own, number(end)?])))?;
        let is_whole = corners.len() > 2 && !links.is_empty();
        Ok(if is_whole {
            Next::Length(Self { near, far: Ring { corners, normal }, links })
        } else {
            Next::Neither
        })
    }

    pub fn middle(&self) -> DVec3 {
        self.near.middle().midpoint(self.far.middle())
    }

    /// Roughly, unless it is a prism.
    pub fn volume(&self) -> f64 {
        let Self { near, far, .. } = self;
        (vector_area(&near.corners) + vector_area(&far.corners)).dot(far.middle() - near.middle()).abs() / 2.0
    }

    pub fn hull(&self, flush: f64, job: &Job) -> Result<Polytope> {
        Polytope::between(&self.near, &self.far, flush, job)
    }

    /// Adds the parts that are within it, in the pair's frame.
    pub fn add_host_faces(&self, surface: &Surface, polygons: &mut Vec<Polygon>, job: &Job) -> Result<()> {
        let parts = self.parts(surface.pair.flush, job)?;
        parts.iter().try_for_each(|part| part.add_host_faces(&surface.frame(), polygons, job))
    }

    /// Convex parts that make it up. A warped wall may fold inwards, and then they are the cones from its middle.
    fn parts(&self, flush: f64, job: &Job) -> Result<Vec<Polytope>> {
        let (Self { near, far, .. }, sides) = (self, self.sides(job)?);
        let is_outermost = |side: &Ring| {
            [near, far].iter().all(|it| extent_along(&it.corners, side.corners[0], side.normal).1 <= flush)
        };
        if sides.iter().all(is_outermost) {
            return memory::collect([self.hull(flush, job)?]);
        }
        let (middle, mut cones) = (self.middle(), Vec::new());
        let back =
            Ring { corners: memory::collect(near.corners.iter().rev().copied())?, normal: -near.normal };
        for (at, base) in [&back, far].into_iter().chain(&sides).enumerate() {
            let apex = Ring { corners: memory::collect([middle])?, normal: base.normal };
            let mut cone = Polytope::between(&apex, base, flush, job)?;
            // Only the base of a cone on a side is the envelope's surface.
            cone.sides.iter_mut().for_each(|it| it.is_outer = !it.is_outer && at > 1);
            cones.try_push(cone)?;
        }
        Ok(cones)
    }

    /// The triangles round it, facing out. They have the folds as edges, and are otherwise convex.
    fn sides(&self, job: &Job) -> Result<Vec<Ring>> {
        let (rings, first) = ([&self.near.corners, &self.far.corners], self.links[0]);
        let (mut steps, mut sides) = ([0, 0], Vec::new());
        while steps != rings.map(Vec::len) {
            job.poll()?;
            let numbers =
                |ahead: [usize; 2]| [0, 1].map(|at| (first[at] + steps[at] + ahead[at]) % rings[at].len());
            let [[a, b], [c, d]] =
                [[0, 0], [1, 1]].map(numbers).map(|[near, far]| [rings[0][near], rings[1][far]]);
            let is_near = match [[1, 0], [0, 1]].map(|ahead| self.links.contains(&numbers(ahead))) {
                _ if steps[0] == rings[0].len() || steps[1] == rings[1].len() => steps[0] < rings[0].len(),
                [near, far] if near != far => near,
                _ => (c - a).cross(b - a).dot(d - a) <= 0.0,
            };
            let corners = [a, if is_near { c } else { d }, b];
            steps[usize::from(!is_near)] += 1;
            if let Some(normal) = vector_area(&corners).try_normalize() {
                sides.try_push(Ring { corners: memory::collect(corners)?, normal })?;
            }
        }
        Ok(sides)
    }
}
