//! A convex part of a service's envelope, and the host's faces within it.

use super::creases::PARALLEL;
use super::fragments::Plane;
use super::pair::Pair;
use super::sections::Run;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Polygon, extent_along, sides_of};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};

/// One side of a polytope.
pub struct Side {
    /// Its normal is a unit vector, and points out.
    pub plane: Plane,
    /// Whether the envelope ends here, rather than going on in another polytope.
    pub is_outer: bool,
}

/// A flat convex polygon with at least one corner.
pub struct Ring {
    /// Anticlockwise about the normal.
    pub corners: Vec<DVec3>,
    pub normal: DVec3,
}

impl Ring {
    /// The mean of its corners.
    pub fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }
}

/// In the coordinates of a `Run`.
pub struct Polytope {
    pub bounds: Bounds,
    pub sides: Vec<Side>,
}

impl Polytope {
    /// The hull of two rings, whose normals lead from the first to the second. The envelope may go on past either.
    pub fn between(near: &Ring, far: &Ring, flush: f64, job: &Job) -> Result<Self> {
        let mut sides = Vec::new();
        for (Ring { corners: own, normal }, other, sign) in [(near, far, 1.0), (far, near, -1.0)] {
            let inward = normal * sign;
            sides.try_push(Side { plane: Plane { point: own[0], normal: -inward }, is_outer: false })?;
            for [from, to] in sides_of(own) {
                job.poll()?;
                if let Some(outward) = (to - from).cross(*normal).try_normalize()
                    && let Some(outward) = supporting(from, [outward, inward], &other.corners, flush)
                {
                    // Rounding leaves a very short edge with any direction, so the plane is moved clear of all corners.
                    let point = from + outward * extent_along(own, from, outward).1;
                    sides.try_push(Side { plane: Plane { point, normal: outward }, is_outer: true })?;
                }
            }
        }
        Ok(Self { bounds: Bounds::around(near.corners.iter().chain(&far.corners).copied()), sides })
    }

    /// What is within a convex outline, from one z to another.
    pub fn prism(outline: &[DVec2], ends: [f64; 2], flush: f64, job: &Job) -> Result<Self> {
        let [near, far] = ends.map(|z| memory::collect(outline.iter().map(|at| at.extend(z))));
        let ring = |corners| Ring { corners, normal: DVec3::Z };
        Self::between(&ring(near?), &ring(far?), flush, job)
    }

    pub fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.sides.iter().all(|it| it.plane.height_of(point) <= margin)
    }

    /// Adds the parts that are within it, in the pair's frame. A face that is flush with an outer side is not within.
    pub fn add_host_faces(&self, run: &Run, polygons: &mut Vec<Polygon>, job: &Job) -> Result<()> {
        let (mut waiting, &Pair { noise, flush, .. }) = (Vec::new(), run.pair);
        run.faces(1 - run.service, &self.bounds, job, |face| {
            waiting.try_push((face, Polygon::of(&face), 0))
        })?;
        while let Some((face, mut polygon, first)) = waiting.pop() {
            job.poll()?;
            for (at, Side { plane, .. }) in self.sides.iter().enumerate().skip(first) {
                if let Some(half) = polygon.split_off_excess() {
                    waiting.try_push((face, half, at))?;
                }
                polygon = polygon
                    .below(|at| Some(plane.height_of(at)).filter(|it| it.abs() > noise).unwrap_or(0.0));
            }
            // The tip of a face that goes on deeper is no film, however thin it is here.
            let is_flush = |&Side { plane, .. }: &Side| {
                let is_shallow = |corners| extent_along(corners, plane.point, plane.normal).0 >= -flush;
                is_shallow(polygon.corners())
                    && (is_shallow(&face) || Triangle(face).normal().dot(plane.normal).abs() > PARALLEL)
            };
            if polygon.corners().len() > 2
                && polygon.width() > noise
                && !self.sides.iter().filter(|it| it.is_outer).any(is_flush)
            {
                polygons.try_push(polygon.mapped(|corner| run.axes * corner))?;
            }
        }
        Ok(())
    }
}

/// The normal of the plane through an edge that has all the points behind it. `outward` and `inward` are square to the
/// edge: in its ring, and into the polytope. None if all the points are on the edge's line.
fn supporting(start: DVec3, [outward, inward]: [DVec3; 2], points: &[DVec3], flush: f64) -> Option<DVec3> {
    let seen =
        points.iter().map(|at| DVec2::new((at - start).dot(outward), (at - start).dot(inward).max(0.0)));
    let arms = seen.filter(|arm| arm.length() > 2.0 * flush).map(DVec2::normalize);
    let outermost = arms.max_by(|a, b| a.x.total_cmp(&b.x))?;
    Some(outward * outermost.y - inward * outermost.x)
}
