//! The exact test of one ray and one triangle, which crossings count, and their order.

use crate::bvh::{Cull, Wanted};
use crate::error::Result;
use crate::exact::{Details, Ray, Triangle};
use crate::job::Job;
use crate::mesh::{Geometry, Surface};
use crate::query::hit::{Hit, Sides};
use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

/// A search ends early with an error, or with `Ok` once its goal is met.
pub type Flow = ControlFlow<Result<()>>;

#[inline(always)]
pub fn or_fail(step: Result<()>) -> Flow {
    if step.is_ok() { Continue(()) } else { Break(step) }
}

/// Whether the goal was met early.
#[inline(always)]
pub fn ended(flow: Flow) -> Result<bool> {
    flow.break_value().map_or(Ok(false), |end| end.map(|()| true))
}

/// A ray without a fault, and the sides that it ignores.
#[derive(Clone, Copy)]
pub struct Cast {
    pub ray: Ray,
    pub cull: Cull,
}

/// A hit before its point and normal are worked out.
#[derive(Clone, Copy)]
pub struct Crossing<S> {
    pub t: f64,
    pub surface: S,
    pub triangle: u32,
}

/// What a query makes of the crossings that count. They come in any order, some more than once.
pub trait Goal<S: Surface> {
    const WANTED: Wanted = Wanted::All;

    fn take(&mut self, cast: &Cast, crossing: Crossing<S>, corners: &Triangle) -> Flow;

    /// The greatest `t` that is still of interest.
    #[inline(always)]
    fn t_max(&self, ray: &Ray) -> f64 {
        ray.t_max
    }
}

impl Cast {
    /// Whether the line pierces a triangle from a side that is not culled.
    #[inline(always)]
    pub(in crate::query::ray) fn pierces(&self, corners: &Triangle, is_mirrored: bool) -> bool {
        let is_front = || corners.is_entered_from_above(&self.ray) != is_mirrored;
        corners.is_pierced_by(&self.ray)
            && (self.cull == Cull::None || is_front() != (self.cull == Cull::Front))
    }

    /// Gives `goal` the triangle's crossing if it counts. `is_pierced` spares a test that f32 has passed.
    #[inline(always)]
    pub(in crate::query) fn intersect<S: Surface>(
        &self,
        surface: S,
        triangle: u32,
        is_pierced: bool,
        goal: &mut impl Goal<S>,
    ) -> Flow {
        let corners = surface.triangle(triangle);
        if is_pierced || self.pierces(&corners, surface.placement().mirrored) {
            let crossing = Crossing { t: corners.parameter(&self.ray), surface, triangle };
            if self.ray.reaches(crossing.t) {
                return goal.take(self, crossing, &corners);
            }
        }
        Continue(())
    }

    /// Tests every triangle of a geometry that has passed its check.
    pub fn against_geometry<'a>(
        &self,
        geometry: &'a Geometry<'a>,
        goal: &mut impl Goal<&'a Geometry<'a>>,
        job: &Job,
    ) -> Result<()> {
        for (step, triangle) in geometry.hittable().enumerate() {
            job.poll_at(step)?;
            ended(self.intersect(geometry, triangle, false, goal))?;
        }
        Ok(())
    }
}

impl<S: Surface> Crossing<S> {
    #[inline(always)]
    pub(in crate::query) fn order(&self, other: &Self) -> Ordering {
        let rank = |crossing: &Self| (crossing.surface.placement().rank(), crossing.triangle);
        self.t.total_cmp(&other.t).then_with(|| rank(self).cmp(&rank(other)))
    }

    #[inline(always)]
    pub fn corners(&self) -> Triangle {
        self.surface.triangle(self.triangle)
    }

    #[inline(always)]
    pub(in crate::query) fn sides(&self, ray: &Ray, corners: &Triangle) -> Sides {
        Sides::one(corners.is_entered_from_above(ray) != self.surface.placement().mirrored)
    }

    #[inline(always)]
    pub fn hit(&self, details: &Details, sides: Sides) -> Hit<S> {
        Hit {
            surface: self.surface,
            triangle: self.triangle,
            t: self.t,
            point: details.point,
            normal: if self.surface.placement().mirrored { -details.normal } else { details.normal },
            weights: (details.u, details.v),
            sides,
        }
    }

    /// The hit, from the side that the ray meets.
    #[inline(always)]
    pub(super) fn one_sided_hit(&self, details: &Details) -> Hit<S> {
        self.hit(details, Sides::one(details.from_above != self.surface.placement().mirrored))
    }
}
