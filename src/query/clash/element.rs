//! Queries on the union of one element's instances that are near another element.

use super::collider::{Collider, Step, meeting, stop_if};
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::Offset;
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Face, Kind};
use glam::DVec3;

pub struct Element<'a> {
    pub colliders: &'a [Collider<'a>],
    index: BoxIndex,
}

impl<'a> Element<'a> {
    pub fn new(colliders: &'a [Collider<'a>], job: &Job) -> Result<Self> {
        let boxes = colliders.iter().map(|collider| collider.oriented_box.world_bounds());
        Ok(Self { colliders, index: BoxIndex::build(boxes, colliders[0].oriented_box.to_world.origin, job)? })
    }

    /// Visits the instances within `margin` of some points' box.
    pub fn near(
        &self,
        points: &[DVec3],
        margin: f64,
        job: &Job,
        mut visit: impl FnMut(&'a Collider<'a>) -> Step,
    ) -> Result<()> {
        meeting(&self.index, &Bounds::around(points.iter().copied()).grown(margin), job, |at| {
            visit(&self.colliders[at])
        })
    }

    /// Visits the surface faces within `margin` of some points' box.
    pub fn meeting(
        &self,
        points: &[DVec3],
        margin: f64,
        job: &Job,
        mut visit: impl FnMut(&'a Collider<'a>, usize) -> Step,
    ) -> Result<()> {
        self.near(points, margin, job, |collider| {
            let mut is_done = false;
            collider.meeting(&collider.around(points, margin), job, |face| {
                is_done = visit(collider, face)?.is_break();
                stop_if(is_done)
            })?;
            stop_if(is_done)
        })
    }

    /// Whether a point is inside an instance, and more than `depth` from its faces.
    pub fn contains_deeply(&self, point: DVec3, depth: f64, job: &Job) -> Result<bool> {
        let mut is_inside = false;
        self.near(&[point], 0.0, job, |collider| {
            is_inside = collider.contains(point, job)?
                && collider.closest_point(point, [depth; 2], Face::is_surface, job)?.is_none();
            stop_if(is_inside)
        })?;
        Ok(is_inside)
    }

    /// The longest stretch of material along a line that comes within `near` of its point, as far as `reach`
    /// either way. Gaps of up to `joint` do not break it.
    pub fn thickness(&self, line: (DVec3, DVec3), [joint, near, reach]: [f64; 3], job: &Job) -> Result<f64> {
        let at = |distance: f64| line.0 + line.1 * distance;
        let mut cuts = Scratch::<f64, 16>::from_slice(&[-reach, reach]);
        self.near(&[at(-reach), at(reach)], 0.0, job, |collider| {
            collider.crossings(line, [-reach, reach], job, |distance| cuts.try_push(distance))?;
            stop_if(false)
        })?;
        job.sort_by(&mut cuts, f64::total_cmp)?;
        let (mut start, mut longest) = (None, 0f64);
        for &[from, to] in cuts.array_windows().filter(|[from, to]| to - from > joint) {
            job.poll()?;
            if !self.contains_deeply(at(from.midpoint(to)), 0.0, job)? {
                start = None;
            } else if *start.get_or_insert(from) <= near && to >= -near {
                longest = longest.max(to - start.unwrap_or(from));
            }
        }
        Ok(longest)
    }

    pub fn has_solid_near(&self, point: DVec3, reach: f64, job: &Job) -> Result<bool> {
        let mut is_near = false;
        self.near(&[point], reach, job, |collider| {
            is_near = collider
                .closest_point(point, [reach; 2], |face| face.is_surface() && face.kind != Kind::Sheet, job)?
                .is_some();
            stop_if(is_near)
        })?;
        Ok(is_near)
    }

    /// Whether one boundary edge of a sheet is within `reach` of all the points.
    pub fn has_boundary_edge_near(&self, points: &[DVec3], reach: f64, job: &Job) -> Result<bool> {
        let (point, mut is_near) = (points[0], false);
        self.near(&[point], reach, job, |collider| {
            if collider.mesh.has_sheets {
                let creases = collider.mesh.creases(job)?;
                meeting(&creases.index, &collider.around(&[point], reach), job, |at| {
                    let edge = &creases.edges[at];
                    let [from, to] = edge.ends.map(|end| collider.oriented_box.to_world.point(end));
                    is_near = edge.is_boundary
                        && collider.face(edge.face as usize).kind == Kind::Sheet
                        && points
                            .iter()
                            .all(|&at| Offset::from_segment(from, to, at).vector.length() <= reach);
                    stop_if(is_near)
                })?;
            }
            stop_if(is_near)
        })?;
        Ok(is_near)
    }
}
