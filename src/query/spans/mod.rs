//! Spans: the intervals of a ray that lie inside each element.

mod events;
mod span;

pub use span::{Span, Spans};

use super::View;
use super::ray::{Cast, Crossing, Cull, Flow, Goal, ended, or_fail};
use crate::bvh::{Convex, HalfSpace, TriangleSource};
use crate::error::Result;
use crate::exact::{Bounds, Ray, Triangle, two_to, unit_scale};
use crate::job::Job;
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Material};
use crate::scene::PlacedBvh;
use events::{Event, Events};
use glam::DVec3;
use span::End;

/// Testing this many triangles is quicker than walking a tree for them.
const FEW_TRIANGLES: usize = 24;
/// More than the error of a reported `t`, and of the depths that stand for it here.
const PADDING: f64 = two_to(-40);

/// A body whose box the ray meets, with its material.
type Candidate<'a> = (Body<'a>, &'a Material);

/// Collects the crossings of some bodies, which are in the order of their instances.
struct Collector<'a, 'g> {
    bodies: &'g [Candidate<'a>],
    events: &'g mut Events<'a>,
}

impl<'a> Goal<Body<'_>> for Collector<'a, '_> {
    fn take(&mut self, cast: &Cast, Crossing { t, surface, triangle }: Crossing<Body>, _: &Triangle) -> Flow {
        let found = self
            .bodies
            .binary_search_by_key(&surface.placement.instance, |candidate| candidate.0.placement.instance);
        let Ok((given, material)) = found.map(|at| self.bodies[at]) else { return Flow::Continue(()) };
        let crossing =
            Crossing { t, surface: Body { shape: material.boundary(given.shape), ..given }, triangle };
        or_fail(
            Event::new(&cast.ray, crossing, given, material).map_or(Ok(()), |it| self.events.try_push(it)),
        )
    }
}

/// Finds the spans of a valid ray within the clip planes, ordered by entry, then by model and element.
pub fn find<'a>(view: &View<'a>, ray: &Ray, spans: &mut Spans<'a>, job: &Job) -> Result<()> {
    let ([enters, leaves], _) = view.clip.map_or(([ray.t_min, ray.t_max], None), |clip| clip.crossings(ray));
    let ray = &Ray { t_min: ray.t_min.max(enters), t_max: ray.t_max.min(leaves), ..*ray };
    if ray.t_max <= ray.t_min {
        return Ok(());
    }
    let (mut events, mut in_shared_trees) = (Events::new(), Scratch::<Candidate, 256>::new());
    let depth_per_t = scaled_direction(ray).dot(ray.direction);
    // Windings are counted from outside each body, so the line is followed from before the ray's start.
    let line_from = |t_min: f64| {
        let [t_min, t_max] = [-t_min, ray.t_max].map(|t| (t + t.abs() * PADDING).next_up());
        Cast { ray: Ray { t_min: -t_min, t_max, ..*ray }, cull: Cull::None }
    };
    let mut earliest = f64::INFINITY;
    view.bodies(
        (&Convex(&tube(ray, [ray.t_min * depth_per_t, ray.t_max * depth_per_t])), 0.0),
        job,
        |body, bounds, _| {
            let Some(entry) = entry_into(ray, &bounds) else { return Ok(()) };
            let material = body.shape.material(job)?;
            let (boundary, line) =
                (Body { shape: material.boundary(body.shape), ..body }, line_from(f64::NEG_INFINITY));
            let mut collector = Collector { bodies: &[(body, material)], events: &mut events };
            if material.shell_count() == 0 {
                return Ok(());
            } else if boundary.shape.count() <= FEW_TRIANGLES {
                for triangle in boundary.shape.hittable() {
                    ended(line.intersect(boundary, triangle, false, &mut collector))?;
                }
            } else if material.repaired().is_some() {
                let tree = PlacedBvh::kept(boundary, job)?;
                view.trace_within(&tree.blas(boundary), &line, &mut collector, job)?;
            } else {
                earliest = earliest.min(entry);
                in_shared_trees.try_push((body, material))?;
            }
            Ok(())
        },
    )?;
    if !in_shared_trees.is_empty() {
        job.sort_by_key(&mut in_shared_trees, |candidate| candidate.0.placement.instance)?;
        let mut collector = Collector { bodies: &in_shared_trees, events: &mut events };
        view.trace(&line_from(earliest), &mut collector, job)?;
    }
    events::spans(ray, &mut events, spans, job)?;
    merge_spans(ray, spans, job)
}

/// The direction, scaled without rounding to a length near 1.
fn scaled_direction(ray: &Ray) -> DVec3 {
    ray.direction * unit_scale(ray.direction)
}

/// A convex region round the points of the line whose depths along `scaled_direction` are in the range.
fn tube(ray: &Ray, [least, most]: [f64; 2]) -> [HalfSpace; 6] {
    let (scaled_direction, point) = (scaled_direction(ray), ray.origin);
    // These normals are exactly square to the line, so the tube holds it however long it is.
    let [u, v] = [1, 2]
        .map(|turn| scaled_direction.cross(DVec3::AXES[(scaled_direction.abs().max_position() + turn) % 3]));
    let end = |normal, depth: f64| HalfSpace { point, normal, offset: depth + depth.abs() * PADDING };
    let side = |normal| HalfSpace { point, normal, offset: 0.0 };
    [end(scaled_direction, most), end(-scaled_direction, -least), side(u), side(-u), side(v), side(-v)]
}

/// The `t` at which the line enters the box. None if the ray is surely never in it.
fn entry_into(ray: &Ray, bounds: &Bounds) -> Option<f64> {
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
    (first <= last || first - last <= first.abs() * PADDING + f64::MIN_POSITIVE).then_some(entry)
}

/// Cuts spans to the ray's range, and makes one of those of an element that overlap or touch.
fn merge_spans(ray: &Ray, spans: &mut Spans, job: &Job) -> Result<()> {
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
    job.sort_by(spans, |a, b| {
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
    job.sort_by(spans, |a, b| by_entry(a, b).then(a.element.cmp(&b.element)))
}
