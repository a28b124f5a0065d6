//! A service as it is seen from above or below: which of its faces are outermost, and how high it is.

use super::sections::projected;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, hulls_meet, sides_of, vector_area};
use crate::memory::TryPush;
use crate::query::clash::{meeting, stop_if};
use glam::DVec3;

// The sides from which it is seen.
pub const ABOVE: f64 = 1.0;
pub const BELOW: f64 = -1.0;

/// Faces under an index of their boxes as seen from above.
pub struct Skyline {
    pub faces: Vec<[DVec3; 3]>,
    index: BoxIndex,
    pub flush: f64,
    /// Points this near each other coincide.
    pub gap: f64,
}

impl Skyline {
    pub fn of(faces: Vec<[DVec3; 3]>, [flush, gap]: [f64; 2], job: &Job) -> Result<Self> {
        let boxes = faces.iter().map(|face| Bounds::around(face.map(|at| at.with_z(0.0))));
        Ok(Self { index: BoxIndex::build(boxes, DVec3::ZERO, job)?, faces, flush, gap })
    }

    /// Visits the faces whose boxes are over or under that of some points.
    pub fn near(
        &self,
        points: &[DVec3],
        job: &Job,
        mut visit: impl FnMut(&[DVec3; 3]) -> Result<()>,
    ) -> Result<()> {
        let bounds = Bounds::around(points.iter().map(|at| at.with_z(0.0))).grown(self.gap);
        meeting(&self.index, &bounds, job, |at| visit(&self.faces[at]).and_then(|()| stop_if(false)))
    }

    /// Whether a face has no width as seen from above.
    pub fn is_upright(&self, face: [DVec3; 3]) -> bool {
        projected(face).1 <= self.flush * Bounds::around(face).size().truncate().length()
    }

    /// The greatest z of the edges over a point.
    pub fn top_at(&self, point: DVec3, job: &Job) -> Result<f64> {
        let (point, mut top) = (point.truncate(), f64::NEG_INFINITY);
        self.near(&[point.extend(0.0)], job, |face| {
            for [from, to] in sides_of(face) {
                let along = (to - from).truncate();
                let share = match along.length() > self.gap {
                    true => ((point - from.truncate()).dot(along) / along.length_squared()).clamp(0.0, 1.0),
                    false => f64::from(to.z > from.z),
                };
                let nearest = from.lerp(to, share);
                if nearest.truncate().distance(point) <= self.gap {
                    top = top.max(nearest.z);
                }
            }
            Ok(())
        })?;
        Ok(top)
    }

    /// The face that is seen at a point from one side, with its normal to that side, and its z there.
    pub fn outermost(&self, point: DVec3, side: f64, job: &Job) -> Result<Option<(Facet, f64)>> {
        let mut found = None::<(Facet, f64)>;
        self.near(&[point], job, |&face| {
            if !self.is_upright(face) && hulls_meet(&projected(face).0, &[point.truncate()], self.flush) {
                let mut facet = Facet::new(Triangle(face));
                facet.normal *= side * facet.normal.z.signum();
                let z = point.z - facet.height_of(point) / facet.normal.z;
                found = found.filter(|it| it.1 * side >= z * side).or(Some((facet, z)));
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// How far a point is behind the plane of that face.
    pub fn depth_of(&self, point: DVec3, side: f64, job: &Job) -> Result<Option<f64>> {
        Ok(self.outermost(point, side, job)?.map(|(facet, _)| -facet.height_of(point)))
    }

    /// The faces that are seen from one side, with those within `thickness` of them. None if one that is seen goes
    /// below `lowest`, or ends in a step of more than that thickness.
    pub fn skin(
        &self,
        side: f64,
        [thickness, lowest]: [f64; 2],
        job: &Job,
    ) -> Result<Option<Vec<[DVec3; 3]>>> {
        let mut skin = Vec::new();
        for &face in self.faces.iter().filter(|&&face| !self.is_upright(face)) {
            job.poll()?;
            let depth = self.depth_of(Facet::new(Triangle(face)).centroid(), side, job)?.unwrap_or(0.0);
            if depth <= thickness {
                skin.try_push(face)?;
            }
            if depth > self.flush {
                continue;
            }
            let sense = vector_area(&face).z.signum();
            for [from, to] in sides_of(&face) {
                let (middle, outward) = (from.midpoint(to), (to - from).cross(DVec3::Z).normalize_or_zero());
                let next = self.outermost(middle + outward * (sense * 4.0 * self.flush), side, job)?;
                if from.z < lowest || next.is_some_and(|it| it.0.height_of(middle).abs() > thickness) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(skin))
    }
}
