//! A convex part of a service's envelope, and the host's faces within it.

use super::creases::PARALLEL;
use super::pair::Pair;
use super::sections::Run;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Polygon, extent_along, sides_of};
use crate::memory::TryPush;
use glam::{DVec2, DVec3};

/// One side of a polytope.
pub struct Plane {
    pub point: DVec3,
    /// The unit normal.
    pub outward: DVec3,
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
    pub planes: Vec<Plane>,
}

impl Polytope {
    /// The hull of two rings, whose normals lead from the first to the second. The envelope may go on past either.
    pub fn between(near: &Ring, far: &Ring, flush: f64, job: &Job) -> Result<Self> {
        let mut planes = Vec::new();
        for (Ring { corners: own, normal }, other, sign) in [(near, far, 1.0), (far, near, -1.0)] {
            let inward = normal * sign;
            planes.try_push(Plane { point: own[0], outward: -inward, is_outer: false })?;
            for [from, to] in sides_of(own) {
                job.poll()?;
                if let Some(outward) = (to - from).cross(*normal).try_normalize()
                    && let Some(outward) = supporting(from, [outward, inward], &other.corners, flush)
                {
                    // Rounding leaves a very short edge with any direction, so the plane is moved clear of all corners.
                    let point = from + outward * extent_along(own, from, outward).1;
                    planes.try_push(Plane { point, outward, is_outer: true })?;
                }
            }
        }
        Ok(Self { bounds: Bounds::around(near.corners.iter().chain(&far.corners).copied()), planes })
    }

    pub fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.planes.iter().all(|it| (point - it.point).dot(it.outward) <= margin)
    }

    /// Adds the parts that are within it, in the pair's frame. A face that is flush with an outer side is not within.
    pub fn add_host_faces(&self, run: &Run, polygons: &mut Vec<Polygon>, job: &Job) -> Result<()> {
        let (mut waiting, &Pair { noise, flush, .. }) = (Vec::new(), run.pair);
        run.faces(1 - run.service, &self.bounds, job, |face| {
            waiting.try_push((face, Polygon::of(&face), 0))
        })?;
        while let Some((face, mut polygon, first)) = waiting.pop() {
            job.poll()?;
            for (at, &Plane { point, outward, .. }) in self.planes.iter().enumerate().skip(first) {
                if let Some(half) = polygon.split_off_excess() {
                    waiting.try_push((face, half, at))?;
                }
                let height = |corner: DVec3| (corner - point).dot(outward);
                polygon =
                    polygon.below(|corner| Some(height(corner)).filter(|it| it.abs() > noise).unwrap_or(0.0));
            }
            // The tip of a face that goes on deeper is no film, however thin it is here.
            let is_flush = |it: &Plane| {
                let is_shallow = |corners| extent_along(corners, it.point, it.outward).0 >= -flush;
                is_shallow(polygon.corners())
                    && (is_shallow(&face) || Triangle(face).normal().dot(it.outward).abs() > PARALLEL)
            };
            if polygon.corners().len() > 2
                && polygon.width() > noise
                && !self.planes.iter().filter(|it| it.is_outer).any(is_flush)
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
