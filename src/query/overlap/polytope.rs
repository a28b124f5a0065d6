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

/// Rounding may tilt the end of a polytope by this slope, where a narrow flange gives its direction.
const TILT: f64 = 1.0 / 4096.0;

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
    /// Their hull holds it.
    pub corners: Vec<DVec3>,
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
        let corners = memory::collect(near.corners.iter().chain(&far.corners).copied())?;
        Ok(Self { bounds: Bounds::around(corners.iter().copied()), corners, sides })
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

    /// Adds the parts that are within it, in the pair's frame. A face that is flush with an outer side is not within,
    /// nor is one that it is seated on.
    pub fn add_host_faces(&self, run: &Run, polygons: &mut Vec<Polygon>, job: &Job) -> Result<()> {
        let (mut waiting, &Pair { noise, flush, .. }) = (Vec::new(), run.pair);
        let within = self.bounds.corners().map(|corner| run.axes * corner);
        run.pair.faces(1 - run.service, (&within, flush), job, |face, is_sheet| {
            if is_sheet || !self.is_seated_on(face, run, job)? {
                let face = face.map(|at| run.local(at));
                waiting.try_push((face, Polygon::of(&face), 0))?;
            }
            Ok(())
        })?;
        while let Some((face, mut polygon, first)) = waiting.pop() {
            job.poll()?;
            for (at, Side { plane, is_outer }) in self.sides.iter().enumerate().skip(first) {
                if let Some(half) = polygon.split_off_excess() {
                    waiting.try_push((face, half, at))?;
                }
                // The polytope beyond this side may be seated on the face.
                let slack = if !is_outer && is_parallel(face, plane) { flush } else { 0.0 };
                let height = |at| plane.height_of(at) - slack;
                polygon = polygon.below(|at| Some(height(at)).filter(|it| it.abs() > noise).unwrap_or(0.0));
            }
            if polygon.corners().len() > 2
                && polygon.width() > noise
                && !self.is_a_film(polygon.corners(), face, flush)
            {
                polygons.try_push(polygon.mapped(|corner| run.axes * corner))?;
            }
        }
        Ok(())
    }

    /// Whether it stays outside a face of the host, in the pair's frame, with which the service is flush there, as the
    /// back of a flange is.
    fn is_seated_on(&self, face: [DVec3; 3], run: &Run, job: &Job) -> Result<bool> {
        let (plane, flush) = (Plane { point: face[0], normal: Triangle(face).normal() }, run.pair.flush);
        let mut is_seated = false;
        if extent_along(&self.corners, run.local(plane.point), run.local(plane.normal)).0.abs() <= flush {
            let within = self.bounds.corners().map(|corner| run.axes * corner);
            run.pair.faces(run.service, (&within, flush), job, |own, _| {
                is_seated |=
                    is_parallel(own, &plane) && own.iter().all(|&at| plane.height_of(at).abs() <= flush);
                job.poll()
            })?;
        }
        Ok(is_seated)
    }

    /// Whether a part of the host's face is flush with an outer side, or crosses another only to end there.
    fn is_a_film(&self, part: &[DVec3], face: [DVec3; 3], flush: f64) -> bool {
        self.sides.iter().any(|Side { plane, is_outer }| {
            let depth = |corners| -extent_along(corners, plane.point, plane.normal).0;
            // The tip of a face that goes on deeper is no film, however thin it is here.
            let ends_here = |tilt: f64| depth(&face) <= flush + tilt * Bounds::around(face).size().length();
            depth(part) <= flush
                && match is_outer {
                    true => is_parallel(face, plane) || ends_here(0.0),
                    false => !is_parallel(face, plane) && ends_here(TILT),
                }
        })
    }
}

fn is_parallel(face: [DVec3; 3], plane: &Plane) -> bool {
    Triangle(face).normal().dot(plane.normal).abs() > PARALLEL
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
