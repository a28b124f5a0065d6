//! The region that is seen within a closed outline on the screen, which may be concave or cross itself.
//!
//! A triangle that does not touch the outline is wholly inside or outside, so one of its points tells which.

use super::Target;
use super::select::Zone;
use crate::bvh::{BoxIndex, Convex, HalfSpace, Region, TriangleSource};
use crate::error::{Error, Result};
use crate::exact::{Bounds, Judge, Plane, Probe, Ray, Screen, Triangle, TrianglePart};
use crate::job::Job;
use crate::limits;
use crate::memory::{self, Unaligned};
use crate::scene::Bounded;
use glam::{DVec2, DVec3};
use std::ops::ControlFlow::{Break, Continue};

/// An outline on a view's screen. The view's ray at `(x, y)` is `ray` with `x * x_step + y * y_step` added to its
/// direction, or in a parallel view to its origin.
#[derive(Clone, Copy)]
pub struct Lasso<'a> {
    pub ray: Ray,
    pub x_step: DVec3,
    pub y_step: DVec3,
    pub is_parallel: bool,
    /// Selects only what is the first hit of a ray at some whole `x` and `y` within the outline.
    pub is_for_visible: bool,
    /// The last is joined to the first.
    pub corners: &'a [Unaligned<[f64; 2]>],
}

pub struct LassoZone {
    screen: Screen,
    sides: Vec<[DVec2; 2]>,
    index: BoxIndex,
    frustum: [HalfSpace; 6],
}

impl Lasso<'_> {
    pub(crate) fn screen(&self) -> Result<(Screen, f64)> {
        limits::check_count(self.corners.len(), limits::LASSO_CORNERS, "corners of a lasso")?;
        let fault = if let Some(fault) = self.ray.fault() {
            return Err(Error::Argument(format!("the lasso's ray {fault}")));
        } else if !self.is_parallel && self.ray.t_max <= 0.0 {
            "ray ends behind the eye"
        } else if !(self.x_step.is_finite() && self.y_step.is_finite()) {
            "steps hold a NaN or an infinity"
        } else if !self
            .corners
            .iter()
            .all(|corner| DVec2::from(corner.get()).abs().cmple(DVec2::splat(limits::COORDINATE)).all())
        {
            "corners hold a NaN, or a number past the limit of coordinates"
        } else if let Some(screen) = Screen::new(self.ray, [self.x_step, self.y_step], self.is_parallel) {
            return Ok(screen);
        } else {
            "steps and direction lie in one plane"
        };
        Err(Error::Argument(format!("the lasso's {fault}")))
    }

    pub fn zone(&self, target: Target, job: &Job) -> Result<LassoZone> {
        let (screen, y_factor) = self.screen()?;
        let corners = self.corners.iter().map(|corner| DVec2::from(corner.get()) * DVec2::new(1.0, y_factor));
        let sides = memory::collect(
            corners.clone().zip(corners.cycle().skip(1)).filter(|(a, b)| a != b).map(<[_; 2]>::from),
        )?;
        if sides.is_empty() {
            return Err(Error::Argument("the lasso has no two corners that differ".into()));
        }
        let boxes = sides.iter().map(|side: &[DVec2; 2]| Bounds::around(side.map(|end| end.extend(0.0))));
        let world = match target {
            Target::Mesh(shape, _) => shape.bounds(),
            Target::Scene(state) => {
                Bounds::enclosing(state.top.sets().iter().flat_map(|set| set.iter()).map(|it| it.1.bounds()))
            }
        };
        let frustum = (screen.frustum(&Bounds::enclosing(boxes.clone()), &world))
            .map(|(normal, offset)| HalfSpace { point: self.ray.origin, normal, offset });
        Ok(LassoZone { index: BoxIndex::build(boxes, sides[0][0].extend(0.0), job)?, screen, sides, frustum })
    }
}

impl LassoZone {
    fn any_side(&self, near: &Bounds, test: impl Fn([DVec2; 2]) -> bool) -> bool {
        self.index
            .meeting(near, |side| if test(self.sides[side]) { Break(()) } else { Continue(()) })
            .is_break()
    }

    fn touches(&self, triangle: &Triangle, clip: &[Plane]) -> bool {
        self.any_side(&self.screen.bounds_of(triangle.0), |side| self.screen.touches(side, triangle, clip))
    }

    fn holds(&self, point: DVec3) -> bool {
        self.screen.shows(point) && self.accepts(point)
    }
}

impl Judge for LassoZone {
    /// Whether it encloses a point, by the even-odd rule. One on the outline may be taken either way.
    fn accepts(&self, probe: impl Probe) -> bool {
        let (bounds, mut is_inside) = (self.screen.bounds_of(probe.hull().iter().copied()), false);
        _ = self.index.meeting(&Bounds { max: bounds.max.with_x(f64::INFINITY), ..bounds }, |side| {
            is_inside ^= self.screen.crosses(self.sides[side], probe, &bounds);
            Continue::<()>(())
        });
        is_inside
    }
}

impl Zone for LassoZone {
    fn outline(&self) -> (impl Region, f64) {
        (Convex(&self.frustum), 0.0)
    }

    fn holds_triangle(&self, triangle: &Triangle) -> bool {
        triangle.0.into_iter().all(|corner| self.holds(corner)) && !self.touches(triangle, &[])
    }

    fn holds_part(&self, triangle: &Triangle, part: &TrianglePart<Plane>, clip: &[Plane]) -> bool {
        part.corners().all(|corner| self.screen.shows_probe(corner))
            && part
                .corners()
                .next()
                .is_none_or(|corner| self.accepts(corner) && !self.touches(triangle, clip))
    }

    fn holds_box(&self, bounds: &Bounds) -> bool {
        let corners = bounds.corners();
        self.holds(corners[0])
            && !self.any_side(&self.screen.bounds_of(corners), |_| true)
            && corners.into_iter().all(|corner| self.screen.shows(corner))
    }

    fn meets(&self, triangle: &Triangle, clip: &[Plane]) -> bool {
        let is_kept = |corner| clip.iter().all(|plane| plane.side_of(corner).is_le());
        let encloses_a_point = match triangle.0.into_iter().find(|&it| self.screen.shows(it) && is_kept(it)) {
            Some(corner) => self.accepts(corner),
            None => self.screen.judge_a_point(triangle, clip, self),
        };
        encloses_a_point || self.touches(triangle, clip)
    }
}
