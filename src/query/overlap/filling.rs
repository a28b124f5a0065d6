//! The space between a service's floor and the top of its walls, for one upward direction.

use super::columns::Columns;
use super::compactness::STRIP;
use super::lids::{lid, skirt};
use super::plan::Plan;
use super::sections::Run;
use super::skyline::{ABOVE, BELOW, Skyline};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, extent_along, sides_of, vector_area};
use crate::topology::SKEW;
use glam::DVec3;

/// Points within this share of the height of a plane or an outline are on it.
const FLAT: f64 = 1.0 / 1024.0;
/// A wall is at most this share of the lesser of the width and the height.
const THICKEST: f64 = 1.0 / 4.0;
/// A ceiling stays above this share of the height, and a floor below it.
const WAIST: f64 = 1.0 / 4.0;
/// The top of the walls stays above this share of the height.
const LOWEST: f64 = 1.0 / 16.0;

/// The lesser is the better: whether the underside has a step, whether the walls lean, whether their top is inside the
/// plan's outline, and the plan's area times the height.
pub type Rank = (bool, bool, bool, f64);

/// All that is over a service's underside and under its roof.
pub struct Filling<'a> {
    pub columns: Columns<'a>,
    pub rank: Rank,
    /// Whether its roof is the service's own, as in a duct.
    pub has_a_ceiling: bool,
    /// The greatest thickness of a wall.
    wall: f64,
    /// The width of the widest lip that turns outwards.
    pub lip: f64,
    service: Skyline,
}

impl<'a> Filling<'a> {
    /// None unless the service's `faces` line it, and its rank is under `limit`.
    pub fn of(run: Run<'a>, mut faces: Vec<[DVec3; 3]>, limit: Rank, job: &Job) -> Result<Option<Self>> {
        let slope = level(&mut faces, run.pair.flush);
        let (bounds, flush) = (Bounds::around(faces.iter().flatten().copied()), run.pair.flush);
        let (bottom, height) = (bounds.min.z, bounds.size().z);
        let (gap, waist) = (flush.max(FLAT * height), bottom + WAIST * height);
        let lowest = bottom + LOWEST * height;
        if height <= gap || !corners_rise(&faces, [lowest, 2.0 * gap]) {
            return Ok(None);
        }
        let (mut service, thickness) =
            (Skyline::of(faces, [flush, 2.0 * gap], job)?, THICKEST * bounds.size().min_element());
        let (mut skin, mut lip) = (service.skin(BELOW, [thickness, bottom], job)?, 0.0);
        if skin.is_none()
            && let (skirt, width) = skirt(&service, thickness / 4.0, job)?
            && !skirt.is_empty()
        {
            let faces = job.collect(service.faces.into_iter().chain(skirt))?;
            service = Skyline::of(faces, [flush, 2.0 * gap], job)?;
            (skin, lip) = (service.skin(BELOW, [thickness, bottom], job)?, width);
        }
        // There is a step where the roof overhangs an open end.
        let Some((mut underside, step)) = skin else { return Ok(None) };
        let Some(plan) = Plan::of(&underside, [flush, gap], job)? else { return Ok(None) };
        underside.retain(|&face| !service.is_upright(face));
        let wall = THICKEST * height.min(plan.width());
        let mut rank = (
            step > 4.0 * gap,
            underside.iter().flatten().any(|at| at.z >= waist),
            false,
            plan.area() * height,
        );
        if rank >= limit {
            return Ok(None);
        }
        let ceiling = service.skin(ABOVE, [wall, waist], job)?;
        let has_a_ceiling = ceiling.is_some();
        let roof = match ceiling {
            None => lid(&service, &plan, [lowest, wall], job)?,
            Some((mut ceiling, _)) => {
                ceiling.retain(|&face| !service.is_upright(face));
                Some((ceiling, false))
            }
        };
        let Some((roof, is_lifted)) = roof else { return Ok(None) };
        rank.2 = is_lifted;
        if rank >= limit {
            return Ok(None);
        }
        let (underside, roof) =
            (Skyline::of(underside, [flush, gap], job)?, Skyline::of(roof, [flush, gap], job)?);
        let filling = Self {
            columns: Columns { run, slope, plan, underside, roof },
            rank,
            has_a_ceiling,
            wall,
            lip,
            service,
        };
        // A solid strip is the sheet metal of a tray that runs square to it.
        let is_a_strip = !filling.is_wide(STRIP * height, job)? && filling.is_solid(job)?;
        Ok((!is_a_strip && filling.is_wide(wall, job)? && filling.is_lined(job)?).then_some(filling))
    }

    pub fn has_a_step(&self) -> bool {
        self.rank.0
    }

    /// The point halfway between the underside and the roof, `depth` from the middle of a side of the plan, in the
    /// pair's frame. None if the plan is not that wide there.
    fn behind(&self, [from, to]: [DVec3; 2], depth: f64, job: &Job) -> Result<Option<DVec3>> {
        let point = from.midpoint(to) + DVec3::Z.cross(to - from).normalize_or_zero() * depth;
        if self.columns.plan.is_near(point, self.service.flush, job)? {
            return Ok(None);
        }
        Ok(self.columns.ends_at(point, job)?.map(|[low, high]| self.columns.placed(low.midpoint(high))))
    }

    /// Whether the plan goes on for `depth` behind each long side.
    fn is_wide(&self, depth: f64, job: &Job) -> Result<bool> {
        let width = self.columns.plan.width();
        for side in sides_of(&self.columns.plan.corners).filter(|[from, to]| from.distance(*to) > width) {
            if self.behind(side, depth, job)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether all faces are within a wall's thickness of its surface, and some wall leans or lies on that. Between the
    /// flanges of a valve none does. A wall may stand a lip's width farther in.
    fn is_lined(&self, job: &Job) -> Result<bool> {
        let mut has_a_wall = self.rank.1;
        for facet in self.service.faces.iter().map(|&face| Facet::new(Triangle(face))) {
            job.poll()?;
            let middle = facet.centroid();
            let depths =
                [self.service.depth_of(middle, BELOW, job)?, self.columns.roof.depth_of(middle, ABOVE, job)?];
            let depth = depths.into_iter().flatten().fold(f64::INFINITY, f64::min);
            if depth < -self.wall
                || depth > self.wall
                    && !self.columns.plan.is_near(middle, self.lip + self.wall, job)?
                    && !self.is_buried(&facet, job)?
            {
                return Ok(false);
            }
            has_a_wall = has_a_wall
                || depth > self.wall && self.columns.plan.is_near(middle, self.service.gap, job)?;
        }
        Ok(has_a_wall)
    }

    /// Whether there is material on both sides, as where two lengths of a solid meet.
    fn is_buried(&self, facet: &Facet, job: &Job) -> Result<bool> {
        let Run { pair, service, .. } = self.columns.run;
        let holds = |side: f64| {
            pair.contains(service, self.columns.placed(facet.centroid() + facet.normal * side), job)
        };
        Ok(holds(4.0 * pair.flush)? && holds(-4.0 * pair.flush)?)
    }

    /// Whether there is material behind all the walls. A rung may be behind one.
    pub fn is_solid(&self, job: &Job) -> Result<bool> {
        let (Columns { run, plan, .. }, mut is_solid) = (&self.columns, false);
        for side in sides_of(&plan.corners) {
            job.poll()?;
            match self.behind(side, self.wall, job)? {
                Some(point) if !run.pair.surrounds(run.service, point, job)? => return Ok(false),
                point => is_solid |= point.is_some(),
            }
        }
        Ok(is_solid)
    }
}

/// Shears a service along z until its floor is level, if that makes it lower. Gives the slope that it had.
fn level(faces: &mut [[DVec3; 3]], flush: f64) -> DVec3 {
    let floors = faces.iter().map(|face| vector_area(face)).filter(|it| it.z.abs() > it.truncate().length());
    let floor = floors.max_by(|a, b| a.z.abs().total_cmp(&b.z.abs())).unwrap_or(DVec3::Z);
    let (points, up) = (faces.as_flattened_mut(), floor / floor.z);
    let [before, after] = [DVec3::Z, up].map(|it| extent_along(points, DVec3::ZERO, it));
    if after.1 - after.0 >= before.1 - before.0 - flush {
        return DVec3::ZERO;
    }
    points.iter_mut().for_each(|at| at.z = at.dot(up));
    DVec3::Z - up
}

/// Whether some faces rise to `lowest` at four corners of their plan. This rules out most directions quickly.
fn corners_rise(faces: &[[DVec3; 3]], [lowest, gap]: [f64; 2]) -> bool {
    let (points, skew) = (faces.as_flattened(), SKEW.with_z(0.0).normalize());
    [skew, skew.cross(DVec3::Z)].into_iter().all(|along| {
        let (least, most) = extent_along(points, DVec3::ZERO, along);
        [least, most]
            .iter()
            .all(|end| points.iter().any(|at| at.z >= lowest && (at.dot(along) - end).abs() <= gap))
    })
}
