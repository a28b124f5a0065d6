//! The stretches of a ray that lie inside each element.

mod closed;
mod cracked;

use super::ray::Crossing;
use super::{Hit, Sides, View};
use crate::error::Result;
use crate::exact::{Bounds, Ray, length, two_to, unit_scale};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Closure, ElementId, Surface};
use crate::scene::Patch;
use crate::tree::{Convex, HalfSpace, TriangleSource};
use crate::work::Work;
use glam::DVec3;

/// Testing this many triangles is quicker than walking a tree for them.
const FEW_TRIANGLES: usize = 24;
/// More than the error of a reported `t`, and of the depths that stand for it here.
const PADDING: f64 = two_to(-40);

/// Where a span begins or ends.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub t: f64,
    mark: Mark<'a>,
}

#[derive(Clone, Copy)]
enum Mark<'a> {
    /// The end of the ray, or a hole in the surface.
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
type Triangles = Scratch<u32, 256>;

impl<'a> Span<'a> {
    fn of(body: Body, entry: End<'a>, exit: End<'a>) -> Self {
        Self { element: body.placement.element_id(), entry, exit }
    }
}

impl<'a> End<'a> {
    fn open(t: f64) -> Self {
        Self { t, mark: Mark::Open }
    }

    /// Orders ends as hits are ordered, with those that are no crossing last.
    fn rank(&self) -> (u8, (u32, u64, u64), u32) {
        match self.mark {
            Mark::Crossing(body, triangle, _) => (0, body.placement.rank(), triangle),
            Mark::Near(body, triangle) => (1, body.placement.rank(), triangle),
            Mark::Open => (2, Default::default(), 0),
        }
    }

    pub fn hit(&self, ray: &Ray) -> Option<Hit<Body<'a>>> {
        let t = self.t;
        match self.mark {
            Mark::Open => None,
            Mark::Crossing(surface, triangle, sides) => Some(
                Crossing { t, surface, triangle }.hit(&surface.triangle(triangle).details(ray, t), sides),
            ),
            Mark::Near(surface, triangle) => {
                let nearest = surface.triangle(triangle).nearest(ray.origin + ray.direction * t);
                Some(Hit::seen_along(ray.direction, surface, triangle, t, nearest.point, nearest.weights))
            }
        }
    }
}

/// In the order of their entries, then by model and element. The ray has no fault.
pub fn find<'a>(view: &View<'a>, ray: &Ray, spans: &mut Spans<'a>, work: &Work) -> Result<()> {
    let (mut passages, mut triangles) = (closed::Passages::new(), Triangles::new());
    let speed = heading(ray).dot(ray.direction);
    let range = [ray.t_min * speed, ray.t_max * speed];
    view.bodies((&Convex(&tube(ray, 0.0, range)), 0.0), work, |body, bounds, patch| {
        let Some(within_box) = clipped(ray, &bounds) else { return Ok(()) };
        let closure = body.shape.seams(work)?.closure;
        let radius = if closure == Closure::Open { 2.0 * body.hairline() } else { 0.0 };
        gather(view, ray, (body, &bounds, &patch), radius, &mut triangles, work)?;
        if closure == Closure::Open {
            cracked::Walk::new(view.kernel, ray, body, patch, work).spans(&triangles, within_box, spans)
        } else {
            closed::add_passages(ray, body, closure, &triangles, &mut passages, work)
        }
    })?;
    closed::spans(ray, &mut passages, spans, work)?;
    unite(ray, spans, work)
}

/// The direction, exactly, at a length near 1.
fn heading(ray: &Ray) -> DVec3 {
    ray.direction * unit_scale(ray.direction)
}

/// Holds the points within `radius` of the line whose depths along `heading` are in the range.
fn tube(ray: &Ray, radius: f64, [least, most]: [f64; 2]) -> [HalfSpace; 6] {
    let (heading, point) = (heading(ray), ray.origin);
    // These are exactly square to the line, so the tube holds it however long it is.
    let [u, v] = [1, 2].map(|turn| heading.cross(DVec3::AXES[(heading.abs().max_position() + turn) % 3]));
    let end = |normal, depth: f64| HalfSpace { point, normal, offset: depth + depth.abs() * PADDING };
    let side = |normal| HalfSpace { point, normal, offset: radius * length(normal) };
    [end(heading, most), end(-heading, -least), side(u), side(-u), side(v), side(-v)]
}

/// The range of `t` in which the line is within the box. None if the ray is surely never in it.
fn clipped(ray: &Ray, bounds: &Bounds) -> Option<[f64; 2]> {
    let (mut entry, mut exit) = (f64::NEG_INFINITY, f64::INFINITY);
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|side| side[axis] - ray.origin[axis]);
        if ray.direction[axis] != 0.0 {
            let (a, b) = (low / ray.direction[axis], high / ray.direction[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    let (first, last) = (entry.max(ray.t_min), exit.min(ray.t_max));
    (first <= last || first - last <= first.abs() * PADDING + f64::MIN_POSITIVE).then_some([entry, exit])
}

/// At least the body's triangles within `radius` of the ray's whole line, in order.
fn gather<'a>(
    view: &View<'a>,
    ray: &Ray,
    (body, bounds, patch): (Body<'a>, &Bounds, &Patch<'a>),
    radius: f64,
    triangles: &mut Triangles,
    work: &Work,
) -> Result<()> {
    triangles.clear();
    if body.shape.count() <= FEW_TRIANGLES {
        triangles.extend(body.shape.hittable());
        return Ok(());
    }
    let (mut planes, heading) = (tube(ray, radius, [0.0; 2]), heading(ray));
    planes[0].point = DVec3::select(heading.cmplt(DVec3::ZERO), bounds.min, bounds.max);
    planes[1].point = DVec3::select(heading.cmplt(DVec3::ZERO), bounds.max, bounds.min);
    view.within(patch, (&Convex(&planes), 0.0), work, |owner, triangle| {
        if owner.placement.instance == body.placement.instance {
            triangles.try_push(triangle)?;
        }
        Ok(true)
    })?;
    work.sort_by(triangles, Ord::cmp)?;
    triangles.dedup();
    Ok(())
}

/// Cuts spans to the ray's range, and makes one of those of an element that overlap or touch.
fn unite(ray: &Ray, spans: &mut Spans, work: &Work) -> Result<()> {
    spans.retain(|span| {
        if span.entry.t < ray.t_min {
            span.entry = End::open(ray.t_min);
        }
        if span.exit.t > ray.t_max {
            span.exit = End::open(ray.t_max);
        }
        span.entry.t < span.exit.t
    });
    let by_entry = |a: &Span, b: &Span| (a.entry.t + 0.0).total_cmp(&(b.entry.t + 0.0));
    work.sort_by(spans, |a, b| {
        a.element.cmp(&b.element).then(by_entry(a, b)).then(a.entry.rank().cmp(&b.entry.rank()))
    })?;
    spans.dedup_by(|next, kept| {
        let is_joined = next.element == kept.element && next.entry.t <= kept.exit.t;
        let is_later =
            next.exit.t > kept.exit.t || (next.exit.t == kept.exit.t && next.exit.rank() < kept.exit.rank());
        if is_joined && is_later {
            kept.exit = next.exit;
        }
        is_joined
    });
    work.sort_by(spans, |a, b| by_entry(a, b).then(a.element.cmp(&b.element)))
}
