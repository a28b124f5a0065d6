//! Spans in an open mesh, where counting crossings fails. The places at which the ray crosses the surface
//! or comes near it divide the ray, and the winding number judges the stretches between them.

use super::{End, Mark, Span, Spans};
use crate::error::Result;
use crate::exact::{Cone, Ray, Triangle, two_to};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Surface};
use crate::pace::Pace;
use crate::query::inside::{Place, Rule, Solid};
use crate::query::ray::Crossing;
use crate::scene::Patch;
use crate::simd::Kernel;
use crate::work::Work;
use glam::DVec3;

/// A stretch shorter than this share of its coordinates has no point that is surely within it.
const NOISE: f64 = two_to(-46);
/// In a stretch of many hairlines, a hole may let the ray in or out. It is sampled this many from each end.
const INSET: f64 = 4.0;

pub(super) struct Walk<'a, 'q> {
    kernel: Kernel,
    ray: &'q Ray,
    body: Body<'a>,
    solid: Solid<'a>,
    /// About the whole line, with the hairline as its radius.
    tube: Cone,
    /// The triangles near the line in whose planes it lies.
    faces: Scratch<u32, 32>,
    work: &'q Work<'q>,
}

impl<'a, 'q> Walk<'a, 'q> {
    pub(super) fn new(
        kernel: Kernel,
        ray: &'q Ray,
        body: Body<'a>,
        patch: Patch<'a>,
        work: &'q Work,
    ) -> Self {
        let line = Ray { t_min: f64::NEG_INFINITY, t_max: f64::INFINITY, ..*ray };
        let (solid, tube) = (Solid::new(body, Some(patch)), Cone::new(&line, body.hairline(), 0.0));
        Self { kernel, ray, body, solid, tube, faces: Scratch::new(), work }
    }

    /// The line is in the body's box from `first` to `last`.
    pub(super) fn spans(
        mut self,
        triangles: &[u32],
        [first, last]: [f64; 2],
        spans: &mut Spans<'a>,
    ) -> Result<()> {
        if !(first < last && (last - first).is_finite()) {
            return Ok(());
        }
        let ends = self.ends(triangles, [first, last])?;
        let (mut entry, mut pace) = (None, Pace::new(self.work));
        let mut turn = |is_inside: bool, end: End<'a>| {
            let left = entry.take_if(|_| !is_inside);
            entry = entry.or(is_inside.then_some(end));
            left.map_or(Ok(()), |start| spans.try_push(Span::of(self.body, start, end)))
        };
        let inset = INSET * self.tube.radius / self.tube.speed;
        for [from, to] in ends.array_windows() {
            // Each sample looks at every face.
            pace.count(256 * (1 + self.faces.len()))?;
            let (middle, length) = (from.t.midpoint(to.t), to.t - from.t);
            let samples: &[f64] =
                if length > 4.0 * inset { &[from.t + inset, middle, to.t - inset] } else { &[middle] };
            // A crack within a flat face is still that face.
            let is_along_a_face =
                samples.len() > 1 && samples.iter().all(|&t| self.is_by_a_face(t, self.tube.radius));
            let mut previous = None;
            for &t in samples {
                let is_inside = !is_along_a_face && self.is_inside(t)?;
                match previous {
                    None => turn(is_inside, *from)?,
                    Some((before, was_inside)) if was_inside != is_inside => {
                        turn(is_inside, End::open(self.change_between(before, t, is_inside)?))?;
                    }
                    Some(_) => {}
                }
                previous = Some((t, is_inside));
            }
        }
        turn(false, ends[ends.len() - 1])
    }

    /// In order, with the best of those that rounding cannot tell apart.
    fn ends(&mut self, triangles: &[u32], [first, last]: [f64; 2]) -> Result<Scratch<End<'a>, 64>> {
        let (mut ends, mut pace) =
            (Scratch::from_iter([End::open(first), End::open(last)]), Pace::new(self.work));
        for &triangle in triangles {
            pace.step()?;
            let corners = self.body.triangle(triangle);
            if corners.is_pierced_by(self.ray) {
                let crossing = Crossing { t: corners.parameter(self.ray), surface: self.body, triangle };
                let mark = Mark::Crossing(self.body, triangle, crossing.sides(self.ray, &corners));
                ends.try_push(End { t: crossing.t, mark })?;
            } else if let Some(spot) = self.tube.innermost_on(&corners).filter(|_| has_area(&corners)) {
                if corners.is_in_plane_with(self.ray) {
                    self.faces.try_push(triangle)?;
                } else {
                    let t = (spot.depth() / self.tube.speed).clamp(first, last);
                    ends.try_push(End { t, mark: Mark::Near(self.body, triangle) })?;
                }
            }
        }
        self.work.sort_by(&mut ends, |a, b| a.t.total_cmp(&b.t).then(a.rank().cmp(&b.rank())))?;
        ends.dedup_by(|next, kept| {
            let is_same = next.t - kept.t <= self.noise_at(kept.t);
            if is_same && next.rank().0 < kept.rank().0 {
                *kept = *next;
            }
            is_same
        });
        Ok(ends)
    }

    /// As a difference in `t`.
    fn noise_at(&self, t: f64) -> f64 {
        ((self.ray.origin.abs().max_element() + self.tube.radius) / self.tube.speed + t.abs()) * NOISE
    }

    /// Whether a face in whose plane the ray runs is within `reach` of its point at `t`.
    fn is_by_a_face(&self, t: f64, reach: f64) -> bool {
        let point = self.ray.origin + self.ray.direction * t;
        point.is_finite()
            && self.faces.iter().any(|&face| self.body.triangle(face).nearest(point).distance <= reach)
    }

    /// Rounding may take the point off a face that the ray runs along, so those are asked first.
    fn is_inside(&self, t: f64) -> Result<bool> {
        let point = self.ray.origin + self.ray.direction * t;
        Ok(point.is_finite()
            && !self.is_by_a_face(t, self.noise_at(t) * self.tube.speed / 8.0)
            && self.solid.locate(self.kernel, point, Rule::Auto, self.work)? == Place::Inside)
    }

    /// Halves a stretch at whose end alone the answer is `becomes_inside`.
    fn change_between(&self, mut before: f64, mut after: f64, becomes_inside: bool) -> Result<f64> {
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = before.midpoint(after);
            let is_changed = self.is_inside(middle)? == becomes_inside;
            *if is_changed { &mut after } else { &mut before } = middle;
        }
        Ok(after)
    }
}

fn has_area(triangle: &Triangle) -> bool {
    triangle.normal() != DVec3::ZERO
}
