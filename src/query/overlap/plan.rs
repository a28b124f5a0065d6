//! The outline of a service as it is seen from above its floor. Unlike a section's, it need not be convex.

use super::sections::projected;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Offset, outlines, sides_of, vector_area};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use glam::DVec3;

/// A simple polygon in the plane z = 0.
pub struct Plan {
    /// Anticlockwise, with none in the middle of a side.
    pub corners: Vec<DVec3>,
    sides: BoxIndex,
}

impl Plan {
    /// The union of some faces. None unless it is one polygon. Slivers and cracks that are narrower than `gap` do not count.
    pub fn of(faces: &[[DVec3; 3]], [snap, gap]: [f64; 2], job: &Job) -> Result<Option<Self>> {
        Self::within(&Self::loops(faces, [snap, gap], job)?, snap, job)
    }

    /// The outlines of that union. Those of its holes run clockwise. It is the air that is traced, so that plates that touch
    /// only at a corner are one.
    pub fn loops(faces: &[[DVec3; 3]], [snap, gap]: [f64; 2], job: &Job) -> Result<Vec<Vec<DVec3>>> {
        let (mut curves, mut far) = (Vec::new(), 0f64);
        for &face in faces {
            far = face.iter().fold(far, |far, at| far.max(2.0 * at.abs().max_element() + 4.0 * snap));
            sides_of(&projected(face).0.map(|at| at.extend(0.0)))
                .try_for_each(|side| curves.try_push((side, 0)))?;
        }
        let border = [[far, far], [-far, far], [-far, -far], [far, -far]].map(|[x, y]| DVec3::new(x, y, 0.0));
        sides_of(&border).try_for_each(|side| curves.try_push((side, 1)))?;
        let mut loops = outlines(&curves, DVec3::Z, snap, &|tags| (tags == [1]).then_some(0), job)?;
        loops.retain(|points| {
            !border.contains(&points[0]) && 2.0 * vector_area(points).z.abs() > gap * perimeter(points)
        });
        loops.iter_mut().for_each(|points| points.reverse());
        Ok(loops)
    }

    /// None unless there is one loop.
    pub fn within(loops: &[Vec<DVec3>], snap: f64, job: &Job) -> Result<Option<Self>> {
        let [points] = loops else { return Ok(None) };
        // The farthest point from any other is a corner.
        let distance = |at: usize| points[at].distance_squared(points[0]);
        let first = (0..points.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let corners = corners_of(
            &memory::collect(points[first..].iter().chain(&points[..=first]).copied())?,
            snap,
            job,
        )?;
        let sides = BoxIndex::build(
            memory::collect(sides_of(&corners).map(Bounds::around))?.into_iter(),
            DVec3::ZERO,
            job,
        )?;
        Ok((corners.len() > 2).then_some(Self { corners, sides }))
    }

    pub fn area(&self) -> f64 {
        vector_area(&self.corners).z
    }

    /// The shorter side of the rectangle with its area and perimeter. For a bend it is the distance between the rails.
    pub fn width(&self) -> f64 {
        let mean = perimeter(&self.corners) / 4.0;
        mean - (mean * mean - self.area()).max(0.0).sqrt()
    }

    /// Numbers go on round the polygon.
    pub fn corner(&self, number: usize) -> DVec3 {
        self.corners[number % self.corners.len()]
    }

    /// Four corners in a row: the ends of one side, between their neighbours.
    pub fn around(&self, first: usize) -> [DVec3; 4] {
        [0, 1, 2, 3].map(|step| self.corner(first + step))
    }

    /// Whether a point is within `reach` of a side, as seen from above.
    pub fn is_near(&self, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        let (point, mut is_near) = (point.with_z(0.0), false);
        meeting(&self.sides, &Bounds::around([point]).grown(reach), job, |at| {
            is_near |=
                Offset::from_segment(self.corner(at), self.corner(at + 1), point).vector.length() <= reach;
            stop_if(is_near)
        })?;
        Ok(is_near)
    }
}

fn perimeter(points: &[DVec3]) -> f64 {
    sides_of(points).map(|[from, to]| from.distance(to)).sum()
}

/// The start of a polyline and the points at which it turns. The others are within `snap` of the lines between those.
pub fn corners_of(points: &[DVec3], snap: f64, job: &Job) -> Result<Vec<DVec3>> {
    let (mut corners, mut last) = (memory::collect([points[0]])?, 0);
    for next in 2..points.len() {
        job.poll()?;
        let is_off =
            |&at: &DVec3| Offset::from_segment(points[last], points[next], at).vector.length() > snap;
        if points[last + 1..next].iter().any(is_off) {
            last = next - 1;
            corners.try_push(points[last])?;
        }
    }
    Ok(corners)
}
