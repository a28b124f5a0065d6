//! What a shell does round one of its openings: whether that is small beside it, and whether it curves over that.

use super::chord_error::SHARPEST_BEND;
use super::faces::Faces;
use super::opening::{BoundaryEdge, STEEP};
use super::stitches::Stitches;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::Polygon;
use crate::memory::TryPush;
use crate::union_find::UnionFind;
use glam::DVec3;
use std::f64::consts::PI;

/// An opening is small if, within this many of its radii, the shell has most of the area of a flat disc.
const SURROUNDINGS: f64 = 4.0;
const FRACTION_OF_DISC: f64 = 0.6;
/// Faces overhang a loop if they cover this fraction of it, and reach into this fraction of its warp or width.
const OVERHANG: f64 = 1.0 / 64.0;
/// The sine of the least lean at which a face is the start of a curve.
const LEAST_LEAN: f64 = 1.0 / 256.0;

/// The centre and radius of the ball round a loop.
fn ball_of(edges: &[BoundaryEdge], faces: Faces) -> (DVec3, f64) {
    let origin = faces.point(edges[0].ends[0]);
    let lines = || edges.iter().map(|edge| edge.ends.map(|end| faces.point(end) - origin));
    let moment: DVec3 = lines().map(|[from, to]| from.midpoint(to) * from.distance(to)).sum();
    let centre = moment / lines().map(|[from, to]| from.distance(to)).sum::<f64>();
    (origin + centre, lines().map(|[from, _]| from.distance(centre)).fold(0.0, f64::max))
}

/// The area that a shell needs near a loop for that to be a small opening.
pub fn area_needed(edges: &[BoundaryEdge], faces: Faces) -> f64 {
    let radius = SURROUNDINGS * ball_of(edges, faces).1;
    FRACTION_OF_DISC * PI * radius * radius
}

/// A spatial index of a shell's faces.
pub struct Surroundings<'a> {
    faces: Faces<'a>,
    /// Each face, with whether the shell reverses it.
    members: Vec<(u32, bool)>,
    index: BoxIndex,
}

impl<'a> Surroundings<'a> {
    pub fn new(faces: Faces<'a>, members: Vec<(u32, bool)>, job: &Job) -> Result<Self> {
        let boxes = members.iter().map(|&(face, _)| faces.triangle(face).bounds());
        let index = BoxIndex::build(boxes, faces.triangle(members[0].0).0[0], job)?;
        Ok(Self { faces, members, index })
    }

    fn near(&self, centre: DVec3, radius: f64, job: &Job) -> Result<Vec<(u32, bool)>> {
        let (mut near, mut poll) = (Vec::new(), CancelPoll::new(job));
        into_result(self.index.meeting(&Bounds::around([centre]).grown(radius), |at| {
            break_on_error(poll.step().and_then(|()| near.try_push(self.members[at])))
        }))?;
        Ok(near)
    }

    pub fn is_small_opening(&self, edges: &[BoundaryEdge], job: &Job) -> Result<bool> {
        let ((centre, radius), mut area) = (ball_of(edges, self.faces), 0.0);
        for (step, (face, _)) in self.near(centre, SURROUNDINGS * radius, job)?.into_iter().enumerate() {
            job.poll_at(16 * step + 15)?;
            area += area_within(self.faces.triangle(face), centre, SURROUNDINGS * radius);
        }
        Ok(area >= area_needed(edges, self.faces))
    }

    /// Whether the faces at a warped loop start to curve in over it, within its own extent along `axis`. The floor of
    /// a tray with a U-bend does, though it leaves the loop as the wall of a saddled pipe would.
    pub fn overhangs(
        &self,
        edges: &[BoundaryEdge],
        axis: DVec3,
        stitches: &Stitches,
        job: &Job,
    ) -> Result<bool> {
        let (faces, (centre, radius)) = (self.faces, ball_of(edges, self.faces));
        let arm = |vertex: u32| faces.point(vertex) - centre;
        let heights = edges.iter().map(|edge| arm(edge.ends[0]).dot(axis));
        let (low, high) = heights.fold((0f64, 0f64), |(low, high), at| (low.min(at), high.max(at)));
        let whole: f64 = edges.iter().map(|edge| arm(edge.ends[0]).cross(arm(edge.ends[1])).dot(axis)).sum();
        let margin = OVERHANG * (high - low).min(whole.sqrt() / 8.0);
        let heights = |face: u32| DVec3::from(faces.corners[face as usize].map(|at| arm(at).dot(axis)));
        let is_beyond = |face: u32| heights(face).min_element() >= high - margin;
        let leans = |(face, is_reversed): (u32, bool)| {
            faces.triangle(face).normal().dot(if is_reversed { -axis } else { axis }) > LEAST_LEAN
        };
        let mut near = self.near(centre, 1.5 * radius, job)?;
        near.retain(|&it| heights(it.0).max_element() > low - margin && (!is_beyond(it.0) || leans(it)));
        // Twice the vector area of each face, and the pieces of its sides. The loop comes last.
        let (mut areas, mut sides) = (Vec::new(), Vec::new());
        let key = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
        for (number, &(face, is_reversed)) in (0..).zip(&near) {
            job.poll_at(8 * number as usize + 7)?;
            let [a, b, c] = faces.corners[face as usize];
            areas
                .try_push((arm(b) - arm(a)).cross(arm(c) - arm(a)) * if is_reversed { -1.0 } else { 1.0 })?;
            for piece in [[a, b], [b, c], [c, a]].into_iter().flat_map(|side| stitches.pieces(side)) {
                sides.try_push((key(piece), number))?;
            }
        }
        let (rim, mut smooth) = (near.len() as u32, UnionFind::new(near.len() + 1)?);
        edges.iter().try_for_each(|edge| sides.try_push((key(edge.ends), rim)))?;
        job.sort_by(&mut sides, Ord::cmp)?;
        let normal = |at: u32| areas[at as usize].normalize_or_zero();
        // Past the loop's extent, only a curve that has begun is followed.
        let goes_on = |pair: [u32; 2]| {
            let pair = pair.map(|at| near[at as usize]);
            pair.iter().all(|it| !is_beyond(it.0)) || pair.into_iter().all(leans)
        };
        for &[(side, a), (next, b)] in sides.array_windows() {
            let is_met = || !is_beyond(near[a as usize].0);
            let is_smooth = || normal(a).dot(normal(b)) >= SHARPEST_BEND && goes_on([a, b]);
            if side == next && a != rim && if b == rim { is_met() } else { is_smooth() } {
                smooth.union(a, b);
            }
        }
        let leaning =
            (0..rim).filter(|&at| normal(at).dot(axis) > STEEP && smooth.root(at) == smooth.root(rim));
        let covered: f64 = leaning.map(|at| areas[at as usize].dot(axis)).sum();
        Ok(covered > OVERHANG * whole)
    }
}

/// The area of a triangle within a ball, with the ball's cut taken as a regular polygon.
fn area_within(triangle: Triangle, centre: DVec3, radius: f64) -> f64 {
    const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let normal = triangle.normal();
    let height = (triangle.0[0] - centre).dot(normal);
    if normal == DVec3::ZERO || height.abs() >= radius {
        return 0.0;
    }
    let ((u, v), reach) = (normal.any_orthonormal_pair(), (radius * radius - height * height).sqrt());
    let sides = [u, v, (u + v) * SLANT, (u - v) * SLANT].into_iter().flat_map(|side| [side, -side]);
    sides
        .fold(Polygon::of(&triangle.0), |part, side| part.below(|point| (point - centre).dot(side) - reach))
        .area()
}
