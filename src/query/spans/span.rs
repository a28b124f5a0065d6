//! An interval of a ray inside an element, and its two ends.

use crate::exact::Ray;
use crate::memory::Scratch;
use crate::mesh::{Body, ElementId, Surface};
use crate::query::ray::Crossing;
use crate::query::{Hit, Sides};

/// Where a span begins or ends.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub t: f64,
    kind: EndKind<'a>,
}

#[derive(Clone, Copy)]
enum EndKind<'a> {
    /// The end of the ray, or an opening of a solid.
    Open,
    Crossing(Body<'a>, u32, Sides),
    /// A triangle that the ray passes within a crack's width of.
    Near(Body<'a>, u32),
}

#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub element: ElementId,
    pub entry: End<'a>,
    pub exit: End<'a>,
}

pub type Spans<'a> = Scratch<Span<'a>, 64>;

impl<'a> End<'a> {
    pub(super) fn open(t: f64) -> Self {
        Self { t, kind: EndKind::Open }
    }

    pub(super) fn crossing(t: f64, body: Body<'a>, triangle: u32, sides: Sides) -> Self {
        Self { t, kind: EndKind::Crossing(body, triangle, sides) }
    }

    pub(super) fn near(t: f64, body: Body<'a>, triangle: u32) -> Self {
        Self { t, kind: EndKind::Near(body, triangle) }
    }

    pub(super) fn is_on_a_triangle(&self) -> bool {
        !matches!(self.kind, EndKind::Open)
    }

    /// Orders ends as hits are ordered, with those that are no crossing last.
    pub(super) fn rank(&self) -> (u8, (u32, u64, u64), u32) {
        match self.kind {
            EndKind::Crossing(body, triangle, _) => (0, body.placement.rank(), triangle),
            EndKind::Near(body, triangle) => (1, body.placement.rank(), triangle),
            EndKind::Open => (2, Default::default(), 0),
        }
    }

    pub fn hit(&self, ray: &Ray) -> Option<Hit<Body<'a>>> {
        let t = self.t;
        match self.kind {
            EndKind::Open => None,
            EndKind::Crossing(surface, triangle, sides) => Some(
                Crossing { t, surface, triangle }.hit(&surface.triangle(triangle).details(ray, t), sides),
            ),
            EndKind::Near(surface, triangle) => {
                let nearest = surface.triangle(triangle).nearest(ray.origin + ray.direction * t);
                Some(Hit::seen_along(ray.direction, surface, triangle, t, nearest.point, nearest.weights))
            }
        }
    }
}
