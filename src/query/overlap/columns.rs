//! The space over a plan between two surfaces, as convex columns.

use super::fragments::Plane;
use super::plan::Plan;
use super::polytope::{Polytope, Side};
use super::run_hint::RunHint;
use super::sections::{Run, projected};
use super::skyline::{ABOVE, BELOW, Skyline};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, hulls_meet, sides_of};
use crate::memory;
use glam::DVec3;

pub struct Columns<'a> {
    /// Its z is upwards. All else is in its coordinates, with z measured from a plane of this `slope`.
    pub run: Run<'a>,
    pub slope: DVec3,
    pub plan: Plan,
    /// The floor and the leaning walls, or what spans the bottom of the rails.
    pub underside: Skyline,
    /// The top of a duct, or the lid of a tray.
    pub roof: Skyline,
}

impl Columns<'_> {
    fn sloped(&self, point: DVec3) -> DVec3 {
        point + DVec3::Z * point.dot(self.slope)
    }

    /// A point in the pair's frame.
    pub fn placed(&self, point: DVec3) -> DVec3 {
        self.run.axes * self.sloped(point)
    }

    pub fn run_hint(&self) -> RunHint {
        RunHint::Planar(self.run.axes.z_axis)
    }

    /// The points of the underside and of the roof that are over a point. None if that is off the plan.
    pub fn ends_at(&self, point: DVec3, job: &Job) -> Result<Option<[DVec3; 2]>> {
        let ends = self.underside.outermost(point, BELOW, job)?.zip(self.roof.outermost(point, ABOVE, job)?);
        Ok(ends.map(|(low, high)| [low.1, high.1].map(|z| point.with_z(z))))
    }

    /// The parts of the host's faces that are in it, in the pair's frame.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let top = Bounds::around(self.roof.faces.iter().flatten().copied()).max.z;
        let is_flat = self.roof.faces.iter().flatten().all(|at| top - at.z <= self.roof.flush);
        let mut polygons = Vec::new();
        for &low in &self.underside.faces {
            let count = polygons.len();
            self.column([low, low.map(|at| at.with_z(top))], job)?.add_host_faces(
                &self.run,
                &mut polygons,
                job,
            )?;
            if is_flat || polygons.len() == count {
                continue;
            }
            polygons.truncate(count);
            self.roof.near(&low, job, |&high| {
                if hulls_meet(&projected(low).0, &projected(high).0, 0.0) && !self.roof.is_upright(high) {
                    self.column([low, high], job)?.add_host_faces(&self.run, &mut polygons, job)?;
                }
                Ok(())
            })?;
        }
        Ok(polygons)
    }

    /// What is over the first face and under the second.
    fn column(&self, faces: [[DVec3; 3]; 2], job: &Job) -> Result<Polytope> {
        let mut sides = memory::with_capacity(8)?;
        for (face, side) in faces.map(|face| face.map(|at| self.sloped(at))).into_iter().zip([-1.0, 1.0]) {
            let normal = Facet::new(Triangle(face)).normal;
            let plane = Plane { point: face[0], normal: normal * side * normal.z.signum() };
            sides.push(Side { plane, is_outer: true });
            for [from, to] in sides_of(&projected(face).0.map(|at| at.extend(0.0))) {
                let plane = Plane { point: from, normal: (to - from).cross(DVec3::Z).normalize() };
                sides.push(Side {
                    plane,
                    is_outer: self.plan.is_near(from.midpoint(to), self.roof.gap, job)?,
                });
            }
        }
        let above = faces[0].into_iter().flat_map(|low| faces[1].map(|high| low.with_z(high.z)));
        let bounds = Bounds::around(above.chain(faces[0]).map(|at| self.sloped(at)));
        // The last three sides stand round the second face.
        let plan = sides[5..]
            .iter()
            .fold(Polygon::of(&faces[0]), |plan, side| plan.below(|at| side.plane.height_of(at)));
        let corners = plan.corners().iter().flat_map(|at| [bounds.min.z, bounds.max.z].map(|z| at.with_z(z)));
        Ok(Polytope { corners: memory::collect(corners)?, bounds, sides })
    }
}
