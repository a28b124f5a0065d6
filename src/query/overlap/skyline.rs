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

/// A fold or a lip rises by more than this slope, and the top of a rail by less.
const STEEP: f64 = 1.0 / 2.0;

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

    /// The faces that make up the plan. A level sliver has no width, but without it the edges of its neighbours would not
    /// cancel, and an overlay would have to snap each of a fan to all the others.
    pub fn plan_faces(&self, job: &Job) -> Result<Vec<[DVec3; 3]>> {
        let is_level = |area: DVec3| area.z.abs() > area.truncate().length();
        job.collect(
            self.faces.iter().copied().filter(|face| !self.is_upright(*face) || is_level(vector_area(face))),
        )
    }

    /// Visits the edges within `reach` of a point as seen from above: how far to one `side` each is where it is nearest,
    /// and how near that is.
    fn edges_near(
        &self,
        point: DVec3,
        [side, reach]: [f64; 2],
        job: &Job,
        mut visit: impl FnMut(f64, f64),
    ) -> Result<()> {
        self.near(&[point - reach, point + reach], job, |face| {
            for [from, to] in sides_of(face) {
                let along = (to - from).truncate();
                let share = match along.length() > self.gap {
                    true => ((point - from).truncate().dot(along) / along.length_squared()).clamp(0.0, 1.0),
                    false => f64::from(to.z * side > from.z * side),
                };
                let nearest = from.lerp(to, share);
                let distance = (nearest - point).truncate().length();
                if distance <= self.gap + reach {
                    visit(nearest.z * side, distance);
                }
            }
            Ok(())
        })
    }

    /// The outermost z of the edges over a point, or of those within `reach` that rise steeply from there, as round a fold.
    pub fn rim_at(&self, point: DVec3, [side, reach]: [f64; 2], job: &Job) -> Result<f64> {
        let mut over = f64::NEG_INFINITY;
        self.edges_near(point, [side, 0.0], job, |z, _| over = over.max(z))?;
        let mut rim = over;
        if reach > 0.0 {
            self.edges_near(point, [side, reach], job, |z, distance| {
                rim = if z - over > STEEP * distance { rim.max(z) } else { rim };
            })?;
        }
        Ok(rim * side)
    }

    /// From the rim below a point to that above it. Negative where there is none.
    pub fn height_at(&self, point: DVec3, reach: f64, job: &Job) -> Result<f64> {
        Ok(self.rim_at(point, [ABOVE, reach], job)? - self.rim_at(point, [BELOW, reach], job)?)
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

    /// The faces that are seen from one side, with those within `thickness` of them, and the greatest step between them. None
    /// if one that is seen goes below `lowest`, or the step is more than that thickness.
    pub fn skin(
        &self,
        side: f64,
        [thickness, lowest]: [f64; 2],
        job: &Job,
    ) -> Result<Option<(Vec<[DVec3; 3]>, f64)>> {
        let (mut skin, mut step) = (Vec::new(), 0f64);
        for face in self.plan_faces(job)? {
            job.poll()?;
            let depth = self.depth_of(Facet::new(Triangle(face)).centroid(), side, job)?.unwrap_or(0.0);
            if depth <= thickness {
                skin.try_push(face)?;
            }
            if depth > self.flush || self.is_upright(face) {
                continue;
            }
            let sense = vector_area(&face).z.signum();
            for [from, to] in sides_of(&face) {
                let (middle, outward) = (from.midpoint(to), (to - from).cross(DVec3::Z).normalize_or_zero());
                let next = self.outermost(middle + outward * (sense * 4.0 * self.flush), side, job)?;
                step = next.map_or(step, |it| step.max(it.0.height_of(middle).abs()));
                if from.z < lowest || step > thickness {
                    return Ok(None);
                }
            }
        }
        Ok(Some((skin, step)))
    }
}
