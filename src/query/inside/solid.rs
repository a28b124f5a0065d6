//! The rules by which one body holds a point.

use super::count::Heading;
use crate::error::Result;
use crate::exact::{Bounds, Triangle, Winding};
use crate::mesh::{Body, Closure};
use crate::scene::{Instance, Patch};
use crate::simd::Kernel;
use crate::tree::TriangleSource;
use crate::work::{POLL_STRIDE, Work};
use glam::DVec3;

/// The error that one plate may add to an estimate, in steradians, for each try.
const TOLERANCES: [f64; 4] = [1.0 / 16.0, 1.0 / 256.0, 1.0 / 4096.0, 1.0 / 65536.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Auto,
    Parity,
    Winding,
}

impl Rule {
    pub(super) fn goes_by_parity(self, closure: Closure) -> bool {
        self == Self::Parity || (self == Self::Auto && closure == Closure::Unoriented)
    }

    /// Whether a ray's count of crossings decides, whatever its direction.
    pub(super) fn goes_by_any_ray(self, closure: Closure) -> bool {
        closure == Closure::Oriented || (closure == Closure::Unoriented && self != Self::Winding)
    }
}

/// Among several bodies, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Outside,
    OnSurface,
    Inside,
}

impl Place {
    pub(super) fn inside_if(is_inside: bool) -> Self {
        if is_inside { Self::Inside } else { Self::Outside }
    }
}

/// A body that points are tested against.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub(super) body: Body<'a>,
    /// The placed box of the mesh, outside which it holds nothing.
    pub(super) bounds: Bounds,
    pub(super) patch: Option<Patch<'a>>,
}

impl<'a> Solid<'a> {
    /// `patch` is any tree that has the body's triangles: its cluster's, or that of a `PlacedTree`.
    /// Without one, each point is tested against every triangle. The answers are the same.
    pub fn new(body: Body<'a>, patch: Option<Patch<'a>>) -> Self {
        Self { body, bounds: body.placement.transform.bounds(&body.shape.bounds()), patch }
    }

    /// With no tree.
    pub fn of(instance: &'a Instance) -> Self {
        Self { body: instance.body(), bounds: instance.bounds, patch: None }
    }

    #[inline]
    pub fn locate(&self, kernel: Kernel, point: DVec3, rule: Rule, work: &Work) -> Result<Place> {
        if !self.bounds.contains(&Bounds { min: point, max: point }) {
            return Ok(Place::Outside);
        }
        let closure = self.body.shape.seams(work)?.closure;
        let by_parity = rule.goes_by_parity(closure);
        let by_count = |count: i64| Place::inside_if(if by_parity { count % 2 != 0 } else { count != 0 });
        let is_closed = rule.goes_by_any_ray(closure);
        if is_closed && let Some(count) = self.quick_count(kernel, point) {
            return Ok(by_count(count));
        }
        let heading = Heading::out_of(&self.bounds, point);
        Ok(match self.exact_count(kernel, point, heading, work)? {
            None => Place::OnSurface,
            Some(count) if is_closed || by_parity => by_count(count),
            Some(count) => Place::inside_if(self.winds_around(point, heading, count, work)?),
        })
    }

    /// Whether the point is inside by `Rule::Auto`, for a caller that has its own index. `along` is given a
    /// segment, and visits once each of the body's triangles that may meet it.
    pub fn holds(
        &self,
        point: DVec3,
        work: &Work,
        along: impl FnOnce([DVec3; 2], &mut dyn FnMut([DVec3; 3])),
    ) -> Result<bool> {
        if !self.bounds.contains(&Bounds { min: point, max: point }) {
            return Ok(false);
        }
        let (heading, mut count) = (Heading::out_of(&self.bounds, point), Some(0));
        along([point, heading.end(point, &self.bounds)], &mut |corners| {
            let sign =
                Triangle(corners.map(|corner| heading.view(corner))).upward_crossing(heading.view(point));
            count = count.zip(sign).map(|(count, sign)| count + i64::from(sign));
        });
        let Some(count) = count else { return Ok(false) };
        match self.body.shape.seams(work)?.closure {
            Closure::Oriented => Ok(count != 0),
            Closure::Unoriented => Ok(count % 2 != 0),
            Closure::Open => self.winds_around(point, heading, count, work),
        }
    }

    /// For a point off the surface, from which the ray along `heading` has this signed count of crossings.
    #[inline(never)]
    fn winds_around(&self, point: DVec3, heading: Heading, count: i64, work: &Work) -> Result<bool> {
        let (shape, transform) = (self.body.shape, &self.body.placement.transform);
        let rim = &shape.seams(work)?.rim;
        if let Some(dipoles) = shape.dipoles(work)? {
            let most_steps = (rim.len() / 2).min(4 * POLL_STRIDE);
            let estimates = TOLERANCES
                .iter()
                .map_while(|&tolerance| dipoles.estimate(self.body, point, tolerance, most_steps));
            for estimate in estimates {
                if (estimate.value.abs() - 0.5).abs() > estimate.error {
                    return Ok(estimate.value.abs() > 0.5);
                }
            }
        }
        let (mut winding, point) = (Winding::of_crossings(count), heading.view(point));
        let place = |vertex: u32| heading.view(transform.point(shape.positions()[vertex as usize]));
        for (step, &[from, to]) in rim.iter().enumerate() {
            work.poll_at(step)?;
            winding.add_rim_edge(point, place(from), place(to));
        }
        Ok(winding.is_over_half())
    }
}
