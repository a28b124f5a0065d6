//! The space between a service's floor and the top of its walls, for one upward direction.

use super::compactness::STRIP;
use super::creases::PARALLEL;
use super::lids::Skyline;
use super::plan::Plan;
use super::polytope::{Plane, Polytope};
use super::sections::{Run, projected};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, hulls_meet, perpendicular_part, sides_of};
use crate::memory::{self, TryPush};
use glam::DVec3;

/// The faces cover a flat floor at most this many times. A duct's two plates have four sides.
const MOST_LAYERS: f64 = 8.0;
/// Points within this share of the height of a plane or an outline are on it.
const FLAT: f64 = 1.0 / 1024.0;
/// A wall is at most this share of the lesser of the width and the height.
const THICKEST: f64 = 1.0 / 4.0;
/// The floor stays below this share of the height, and the top of the walls above it.
const WAIST: f64 = 3.0 / 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Walls {
    /// They stand on a flat floor, and may lean out.
    OfOneHeight,
    /// The floor and the top may slope.
    Upright,
}

pub struct Filling<'a> {
    /// Its z is upwards. All else is in its coordinates.
    run: Run<'a>,
    bottom: f64,
    top: f64,
    /// Points this near each other coincide.
    gap: f64,
    /// The floor and the leaning walls.
    underside: Vec<[DVec3; 3]>,
    /// None for walls of one height.
    lid: Option<Vec<[DVec3; 3]>>,
    plan: Plan,
}

impl<'a> Filling<'a> {
    /// None unless the service's `faces` are a floor with such walls round it.
    pub fn of(run: Run<'a>, faces: &[[DVec3; 3]], walls: Walls, job: &Job) -> Result<Option<Self>> {
        let Bounds { min: DVec3 { z: bottom, .. }, max: DVec3 { z: top, .. } } =
            Bounds::around(faces.iter().flatten().copied());
        let (gap, waist) = (run.pair.flush.max(FLAT * (top - bottom)), bottom + WAIST * (top - bottom));
        let (mut floor, mut all, mut underside, mut ceiling) = (0.0, 0.0, Vec::new(), Vec::new());
        for &face in faces.iter().filter(|&&face| !is_upright(face, run.pair.flush)) {
            let (Bounds { min, max }, doubled) = (Bounds::around(face), projected(face).1);
            if walls == Walls::Upright && (min.z..=max.z).contains(&waist) {
                return Ok(None);
            }
            all += doubled;
            floor += if max.z - bottom <= gap { doubled } else { 0.0 };
            let is_ceiling = min.z > waist && (walls == Walls::Upright || max.z - min.z <= gap);
            if is_ceiling { &mut ceiling } else { &mut underside }.try_push(face)?;
        }
        if underside.is_empty()
            || top - bottom <= gap
            || walls == Walls::OfOneHeight && MOST_LAYERS * floor <= all
        {
            return Ok(None);
        }
        let Some(plan) = Plan::of([&underside, &ceiling], [run.pair.flush, gap], job)? else {
            return Ok(None);
        };
        let (lid, rim) =
            if walls == Walls::Upright { (Some(Vec::new()), waist) } else { (None, top - 2.0 * gap) };
        let mut filling = Self { run, bottom, top, gap, underside, lid, plan };
        let skyline = Skyline::of(faces, 2.0 * gap, job)?;
        if filling.plan.width() < STRIP * filling.height()
            || !filling.is_open_only_at_ends(&skyline, rim, job)?
            || !filling.is_lined_by(faces, job)?
        {
            return Ok(None);
        }
        if walls == Walls::Upright {
            // A wall that goes on past the ceiling belongs to a branch, as in a tee that lies on its back.
            let step = filling.thickest_wall() / 4.0 + 8.0 * gap;
            for &corner in ceiling.iter().flatten() {
                if skyline.top_at(corner, job)? - corner.z > step {
                    return Ok(None);
                }
            }
            let covered = Plan::of([&ceiling, &[]], [run.pair.flush, gap], job)?.map_or(0.0, |it| it.area());
            let is_closed = covered >= filling.plan.area() * (1.0 - FLAT);
            let Some(lid) =
                (if is_closed { Some(ceiling) } else { skyline.lid(&filling.plan, waist, job)? })
            else {
                return Ok(None);
            };
            filling.lid = Some(lid);
        }
        Ok(Some(filling))
    }

    fn height(&self) -> f64 {
        self.top - self.bottom
    }

    /// Of its plan, from its lowest point to its highest.
    pub fn volume(&self) -> f64 {
        self.plan.area() * self.height()
    }

    fn thickest_wall(&self) -> f64 {
        THICKEST * self.height().min(self.plan.width())
    }

    /// Whether the service rises to the z of `rim` all round its plan, but for straight sides at which the walls end.
    fn is_open_only_at_ends(&self, skyline: &Skyline, rim: f64, job: &Job) -> Result<bool> {
        let (wall, rises) = (self.thickest_wall(), |at: DVec3| skyline.top_at(at, job).map(|top| top >= rim));
        for first in 0..self.plan.corners.len() {
            let [before, from, to, after] = [0, 1, 2, 3].map(|step| self.plan.corner(first + step));
            let outward = (to - from).cross(DVec3::Z).normalize_or_zero();
            let is_an_end = [before, after].iter().all(|at| (at - from).dot(outward) <= wall);
            if !(rises(from)? && (is_an_end || rises(from.midpoint(to))?)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether all faces are within a wall's thickness of its surface, and some wall lies on that. Between the flanges of a
    /// spool none does.
    fn is_lined_by(&self, faces: &[[DVec3; 3]], job: &Job) -> Result<bool> {
        let (wall, mut has_a_wall) = (self.thickest_wall(), false);
        for facet in faces.iter().map(|&face| Facet::new(Triangle(face))) {
            job.poll()?;
            let (middle, uphill) = (facet.centroid(), perpendicular_part(DVec3::Z, facet.normal));
            let is_a_plate = self.lid.is_some() && !is_upright(facet.corners, self.run.pair.flush);
            if !is_a_plate && middle.z - self.bottom > wall && self.top - middle.z > wall {
                let is_level = facet.normal.z.abs() > PARALLEL;
                let rim =
                    if is_level { middle } else { middle + uphill * ((self.top - middle.z) / uphill.z) };
                if !self.plan.is_near(rim, wall, job)? && !self.is_buried(&facet, job)? {
                    return Ok(false);
                }
                has_a_wall = has_a_wall || self.plan.is_near(rim, 2.0 * self.gap, job)?;
            }
        }
        Ok(has_a_wall)
    }

    /// Whether there is material on both sides, as where two lengths of a solid meet.
    fn is_buried(&self, facet: &Facet, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let holds = |side: f64| pair.contains(service, axes * (facet.centroid() + facet.normal * side), job);
        Ok(holds(4.0 * pair.flush)? && holds(-4.0 * pair.flush)?)
    }

    /// Whether there is material behind the walls.
    pub fn is_solid(&self, job: &Job) -> Result<bool> {
        let length = |[from, to]: &[DVec3; 2]| from.distance_squared(*to);
        let longest = sides_of(&self.plan.corners).max_by(|a, b| length(a).total_cmp(&length(b)));
        let [from, to] = longest.unwrap_or_default();
        let within = from.midpoint(to) + DVec3::Z.cross(to - from).normalize_or_zero() * self.thickest_wall();
        let middle = self.run.axes * within.with_z(self.bottom + WAIST * self.height());
        self.run.pair.contains(self.run.service, middle, job)
    }

    /// The parts of the host's faces that are in it, in the pair's frame.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let lid = self.lid.as_ref().map(|lid| Skyline::of(lid, self.gap, job)).transpose()?;
        let mut polygons = Vec::new();
        for &low in &self.underside {
            let mut add = |high| self.column([low, high], job)?.add_host_faces(&self.run, &mut polygons, job);
            let overlaps = |high| {
                hulls_meet(&projected(low).0, &projected(high).0, 0.0)
                    && !is_upright(high, self.run.pair.flush)
            };
            match &lid {
                Some(lid) => lid.near(&low, job, |&high| if overlaps(high) { add(high) } else { Ok(()) })?,
                None => add(low.map(|at| at.with_z(self.top)))?,
            }
        }
        Ok(polygons)
    }

    /// What is over the first face and under the second.
    fn column(&self, faces: [[DVec3; 3]; 2], job: &Job) -> Result<Polytope> {
        let mut planes = memory::with_capacity(8)?;
        for (face, side) in faces.into_iter().zip([-1.0, 1.0]) {
            let normal = Facet::new(Triangle(face)).normal;
            planes.push(Plane { point: face[0], outward: normal * side * normal.z.signum(), is_outer: true });
            for [from, to] in sides_of(&projected(face).0.map(|at| at.extend(0.0))) {
                let is_outer = self.plan.is_near(from.midpoint(to), self.gap, job)?;
                planes.push(Plane {
                    point: from,
                    outward: (to - from).cross(DVec3::Z).normalize(),
                    is_outer,
                });
            }
        }
        Ok(Polytope {
            bounds: Bounds::around(faces[0].into_iter().chain([faces[0][0].with_z(self.top)])),
            planes,
        })
    }
}

/// Whether a face has no width as seen from above.
fn is_upright(face: [DVec3; 3], flush: f64) -> bool {
    projected(face).1 <= flush * Bounds::around(face).size().truncate().length()
}
