//! The top of a service's walls, and the surface that spans it.

use super::plan::Plan;
use super::sections::projected;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Offset, hulls_meet, sides_of};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use glam::DVec3;

/// Faces under an index of their boxes as seen from above.
pub struct Skyline<'f> {
    faces: &'f [[DVec3; 3]],
    index: BoxIndex,
    /// Points this near each other coincide.
    gap: f64,
}

impl<'f> Skyline<'f> {
    pub fn of(faces: &'f [[DVec3; 3]], gap: f64, job: &Job) -> Result<Self> {
        let boxes = faces.iter().map(|face| Bounds::around(face.map(|at| at.with_z(0.0))));
        Ok(Self { faces, index: BoxIndex::build(boxes, DVec3::ZERO, job)?, gap })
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

    /// Triangles over a plan, with their corners on the top of its walls, which is above `waist`. None if the plan
    /// has no triangulation.
    pub fn lid(&self, plan: &Plan, waist: f64, job: &Job) -> Result<Option<Vec<[DVec3; 3]>>> {
        let (mut rim, mut shares) = (Vec::new(), Vec::new());
        for [from, to] in sides_of(&plan.corners) {
            // The top of a flat wall may turn at any of its vertices.
            let (along, length) = (to - from).normalize_and_length();
            shares.clear();
            shares.try_push(0.0)?;
            self.near(&[from, to], job, |face| {
                let is_on = |at: &DVec3| Offset::from_segment(from, to, *at).vector.length() <= self.gap;
                let runs =
                    face.iter().map(|at| at.with_z(0.0)).filter(is_on).map(|at| (at - from).dot(along));
                runs.filter(|&run| 0.0 < run && run < length - 2.0 * self.gap)
                    .try_for_each(|run| shares.try_push(run))
            })?;
            job.sort_by(&mut shares, f64::total_cmp)?;
            shares.dedup_by(|next, kept| *next - *kept <= 2.0 * self.gap);
            for at in shares.iter().map(|&run| from + along * run) {
                // At an open end the top is the floor.
                let top = self.top_at(at, job)?;
                if top >= waist {
                    rim.try_push(at.with_z(top))?;
                }
            }
        }
        spanning(rim, self.gap, job)
    }
}

/// Ear clipping, with the shortest diagonal first, so that the triangles go across the run.
fn spanning(mut rim: Vec<DVec3>, gap: f64, job: &Job) -> Result<Option<Vec<[DVec3; 3]>>> {
    let mut triangles = memory::with_capacity(rim.len())?;
    while rim.len() > 2 {
        let (count, mut best) = (rim.len(), None::<(f64, usize, [DVec3; 3])>);
        for at in 0..count {
            job.poll_at(64 * at)?;
            let ear @ [a, b, c] = [count - 1, 0, 1].map(|step| rim[(at + step) % count]);
            let (length, seen) = (a.truncate().distance(c.truncate()), projected(ear).0);
            let is_within =
                |step: usize| hulls_meet(&seen, &[rim[(at + step) % count].truncate()], gap / 1024.0);
            if best.is_none_or(|it| length < it.0)
                && ((b - a).cross(c - b).z > gap / 1024.0 * length || count == 3)
                && !(2..count - 1).any(is_within)
            {
                best = Some((length, at, ear));
            }
        }
        let Some((_, at, ear)) = best else { return Ok(None) };
        triangles.push(ear);
        rim.remove(at);
    }
    Ok(Some(triangles))
}
