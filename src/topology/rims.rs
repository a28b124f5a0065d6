//! Stitches boundary loops that are different polygons in one circle, as where a pipe and its end were meshed
//! apart. With few facets or a thin wall, such a crack is wider than the faces beside it would allow.

use super::edges::{Edges, HalfEdge, is_boundary};
use super::faces::Faces;
use super::smooth::SMOOTH;
use super::stitches::Stitches;
use super::weld::MAX_CANDIDATES;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use crate::measure::{Offset, given_rounding_of};
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use arrayvec::ArrayVec;
use glam::DVec3;
use std::f64::consts::TAU;
use std::ops::ControlFlow::{Break, Continue};

/// Every triangle and rectangle lies in a circle without standing for it.
const FEWEST_CORNERS: usize = 5;
/// More rims than this in one circle are left to the search for the nearest edges.
const MAX_IN_A_CIRCLE: usize = 8;
/// A crack may have moved a rim by this fraction of its radius.
const MOST_SHIFT: f64 = 1.0 / 32.0;

/// One way along a boundary edge.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    edge: u32,
    face: u32,
}

/// A boundary loop whose corners lie in a circle.
struct Rim {
    vertices: Vec<u32>,
    face: u32,
    centre: DVec3,
    /// The circle's normal, times its radius.
    axis: DVec3,
    error: f64,
}

impl Rim {
    fn new(steps: &[Step], faces: Faces) -> Result<Option<Self>> {
        let (vertices, face) = (memory::collect(steps.iter().map(|step| step.from))?, steps[0].face);
        let roundings = steps.iter().map(|step| given_rounding_of(&faces.triangle(step.face).bounds()));
        let nth = |at: usize| faces.point(vertices[at % vertices.len()]);
        let is_corner = |&at: &usize| {
            let (before, after) = (nth(at) - nth(at - 1), nth(at + 1) - nth(at));
            before.cross(after).length() > two_to(-6) * before.length() * after.length()
        };
        let corners = memory::collect((1..=vertices.len()).filter(is_corner).map(nth))?;
        if corners.len() < FEWEST_CORNERS {
            return Ok(None);
        }
        let [a, b] = [1, 2].map(|third| corners[third * corners.len() / 3] - corners[0]);
        let normal = a.cross(b);
        let arm =
            (b * a.length_squared() - a * b.length_squared()).cross(normal) / normal.length_squared() / 2.0;
        let (centre, radius, normal) = (corners[0] + arm, arm.length(), normal.normalize());
        let error = 2.0 * roundings.fold(f64::INFINITY, f64::min) + radius * two_to(-12);
        let is_on_circle = |corner: &DVec3| {
            (corner.distance(centre) - radius).abs() <= error && (corner - centre).dot(normal).abs() <= error
        };
        // A chord of a quarter turn or more is a flat side.
        let is_facet = |at: usize| (nth(at) - centre).dot(nth(at + 1) - centre) > radius * radius / 8.0;
        let is_round = corners.iter().all(is_on_circle) && (0..vertices.len()).all(is_facet);
        Ok(is_round.then(|| Self { vertices, face, centre, axis: normal * radius, error }))
    }

    /// Whether the two are in one circle, but for a crack that has moved one by up to `shift`.
    fn has_circle_of(&self, other: &Self, shift: f64) -> bool {
        let tilt = self.axis.distance(other.axis).min(self.axis.distance(-other.axis));
        (self.centre.distance(other.centre) - shift).max(tilt) <= self.error + other.error
    }
}

/// The loops that are round, of the edges that are `wanted`. Where several touch at a vertex, each goes on with the
/// edge most like its last.
fn round_loops(
    faces: Faces,
    edges: &Edges,
    wanted: impl Fn(&[HalfEdge]) -> bool,
    job: &Job,
) -> Result<Vec<Rim>> {
    let mut steps = Vec::new();
    edges.each(job, |([low, high], uses)| {
        let (edge, face) = (steps.len() as u32 / 2, uses[0].face());
        let mut both = [(low, high), (high, low)].into_iter().map(|(from, to)| Step { from, to, edge, face });
        if wanted(uses) { both.try_for_each(|step| steps.try_push(step)) } else { Ok(()) }
    })?;
    job.sort_by_key(&mut steps, |step| (step.from, step.to))?;
    let (mut is_used, mut is_on_path) =
        (memory::filled(false, steps.len() / 2)?, memory::filled(false, faces.positions.len())?);
    let (mut rims, mut path, mut poll) = (Vec::new(), Vec::<Step>::new(), CancelPoll::new(job));
    let along = |Step { from, to, .. }| faces.point(to) - faces.point(from);
    for &first in &steps {
        let mut next = Some(first).filter(|step| !is_used[step.edge as usize]);
        while let Some(step @ Step { from, to, edge, .. }) = next {
            poll.count(32)?;
            (is_used[edge as usize], is_on_path[from as usize]) = (true, true);
            path.try_push(step)?;
            if is_on_path[to as usize] {
                let start = path.iter().rposition(|step| step.from == to).unwrap_or(0);
                Rim::new(&path[start..], faces)?.into_iter().try_for_each(|rim| rims.try_push(rim))?;
                path.drain(start..).for_each(|step| is_on_path[step.from as usize] = false);
            }
            let leaving = steps[steps.partition_point(|step| step.from < to)..].iter().copied();
            let onward = (leaving.take(2 * MAX_IN_A_CIRCLE)).filter(|&it| {
                it.from == to && !is_used[it.edge as usize] && along(it).dot(along(step)) > 0.0
            });
            next = onward.min_by_key(|&it| along(it).distance_squared(along(step)).to_bits());
        }
        path.drain(..).for_each(|step| is_on_path[step.from as usize] = false);
    }
    Ok(rims)
}

/// Puts each vertex of a rim on the others of its circle. Raises `vertex_error` to the width of those stitches,
/// and returns pairs of faces that they join. The creases and cracks of a face that `is_closed` take none.
pub fn stitch(
    faces: Faces,
    (edges, normals): (&Edges, &[DVec3]),
    is_closed: impl Fn(u32) -> bool,
    mut widest_crack: impl FnMut(u32) -> f64,
    (stitches, merging): (&mut Stitches, &mut UnionFind),
    vertex_error: &mut [f64],
    job: &Job,
) -> Result<Vec<[u32; 2]>> {
    let normal = |half: &HalfEdge| normals[half.face() as usize];
    let is_creased =
        |uses: &[HalfEdge]| uses.iter().any(|half| normal(half).dot(normal(&uses[0])).abs() < SMOOTH);
    // A doubled face can balance the end of another, so a crease of more than two faces counts too.
    let may_end = |uses: &[HalfEdge]| is_boundary(uses, normals) || (uses.len() > 2 && is_creased(uses));
    let is_stitched = |uses: &[HalfEdge]| matches!(uses, [half] if is_closed(half.face()));
    let (mut rims, mut joints) =
        (round_loops(faces, edges, |uses| may_end(uses) && !is_stitched(uses), job)?, Vec::new());
    let open_count = rims.len();
    // Of two meshes of one face, one may share its rim with the next face. The other must join them there.
    if open_count > 0 {
        let creases = round_loops(
            faces,
            edges,
            |uses| !may_end(uses) && is_creased(uses) && !is_closed(uses[0].face()),
            job,
        )?;
        creases.into_iter().try_for_each(|crease| rims.try_push(crease))?;
    }
    let [first, _, ..] = &rims[..] else { return Ok(joints) };
    let box_of = |rim: &Rim| Bounds::around([rim.centre]).grown(rim.error);
    let (index, mut poll) =
        (BoxIndex::build(rims.iter().map(box_of), first.centre, job)?, CancelPoll::new(job));
    let shifts = rims.iter().map(|rim| widest_crack(rim.face).min(MOST_SHIFT * rim.axis.length()));
    let shifts = job.collect(shifts)?;
    for (number, rim) in rims[..open_count].iter().enumerate() {
        let (mut mates, mut shift, mut candidates) =
            (ArrayVec::<usize, MAX_IN_A_CIRCLE>::new(), shifts[number], 0);
        // The narrowest face near decides, so that the two sides of a thin disc stay apart.
        let end = index.meeting(&box_of(rim).grown(shift), |other| {
            candidates += 1;
            if rim.has_circle_of(&rims[other], shifts[number]) {
                shift = shift.min(shifts[other]);
            }
            if candidates == MAX_CANDIDATES { Break(()) } else { Continue(()) }
        });
        poll.count(16 * candidates)?;
        if end.is_break() {
            continue;
        }
        let end = index.meeting(&box_of(rim).grown(shift), |other| {
            let is_crowded = rim.has_circle_of(&rims[other], shift) && mates.try_push(other).is_err();
            if is_crowded { Break(()) } else { Continue(()) }
        });
        mates.sort_unstable();
        for mate in mates.into_iter().filter(|&at| at > number && end.is_continue()).map(|at| &rims[at]) {
            poll.count(256 * (rim.vertices.len() + mate.vertices.len()))?;
            join([rim, mate], faces, (stitches, merging), vertex_error, job)?;
            joints.try_push([rim.face, mate.face])?;
        }
    }
    Ok(joints)
}

fn join(
    rims: [&Rim; 2],
    faces: Faces,
    (stitches, merging): (&mut Stitches, &mut UnionFind),
    vertex_error: &mut [f64],
    job: &Job,
) -> Result<()> {
    let (x, y) = rims[0].axis.normalize().any_orthonormal_pair();
    let by_angle = |rim: &Rim| -> Result<Vec<(f64, u32)>> {
        let angle = |arm: DVec3| arm.dot(y).atan2(arm.dot(x));
        let angles = rim.vertices.iter().map(|&at| (angle(faces.point(at) - rim.centre), at));
        let mut angles = memory::collect(angles)?;
        job.sort_by(&mut angles, |a, b| a.0.total_cmp(&b.0)).map(|()| angles)
    };
    let same_angle = (rims[0].error.max(rims[1].error) / rims[0].axis.length()).min(two_to(-8));
    let (first, second) = (by_angle(rims[0])?, by_angle(rims[1])?);
    for (own, other) in [(&first, &second), (&second, &first)] {
        for &(angle, vertex) in own {
            let after = other.partition_point(|entry| entry.0 < angle);
            let [from, to] = [after + other.len() - 1, after].map(|at| other[at % other.len()]);
            let [past, short] = [angle - from.0, to.0 - angle].map(|turn| turn.rem_euclid(TAU));
            if past.min(short) <= same_angle {
                merging.union(vertex, if past < short { from.1 } else { to.1 });
            } else {
                let fraction = if from.1 < to.1 { past } else { short } / (past + short);
                stitches.split([from.1.min(to.1), from.1.max(to.1)], (fraction, vertex))?;
            }
            let [start, end, point] = [from.1, to.1, vertex].map(|at| faces.point(at));
            let gap = Offset::from_segment(start, end, point).vector.length();
            for at in [vertex, from.1, to.1] {
                vertex_error[at as usize] = vertex_error[at as usize].max(gap);
            }
        }
    }
    Ok(())
}
