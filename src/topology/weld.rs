//! Vertex welding: merges vertices that are at one position, or that only rounding has separated.

use super::edges::{Edges, FOLDED, is_boundary};
use super::faces::Faces;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, position_key};
use crate::job::Job;
use crate::measure::given_rounding_of;
use crate::memory::{self, MakeRoom};
use crate::union_find::UnionFind;
use glam::DVec3;
use hashbrown::HashMap;
use std::ops::ControlFlow::{Break, Continue};

/// A vertex reaches no farther than this fraction of its shortest edge, so that a long, thin solid stays
/// whole.
const FRACTION_OF_EDGE: f64 = 1.0 / 8.0;
/// Keeps a search near-linear where thousands of vertices or edges crowd one place.
pub const MAX_CANDIDATES: usize = 2048;
/// Each face at an edge is compared with no more than this many others.
const MAX_AT_AN_EDGE: usize = 8;

/// For each vertex, the first one at its position.
pub fn equal_positions(positions: &[DVec3], job: &Job) -> Result<Vec<u32>> {
    let (mut first_at, mut welded) = (HashMap::new(), memory::with_capacity(positions.len())?);
    first_at.make_room(positions.len())?;
    let mut poll = CancelPoll::new(job);
    for (vertex, &position) in (0..).zip(positions) {
        poll.count(16)?;
        welded.push(*first_at.entry(position_key(position)).or_insert(vertex));
    }
    Ok(welded)
}

/// For each vertex, whether it is on a boundary edge.
pub fn boundary_vertices(
    vertex_count: usize,
    edges: &Edges,
    normals: &[DVec3],
    job: &Job,
) -> Result<Vec<bool>> {
    let mut is_on_boundary = memory::filled(false, vertex_count)?;
    edges.each(job, |(ends, uses)| {
        if is_boundary(uses, normals) {
            ends.into_iter().for_each(|end| is_on_boundary[end as usize] = true);
        }
        Ok(())
    })?;
    Ok(is_on_boundary)
}

/// Marks the vertices of the `components` that lie on another at an edge, and face the same way.
///
/// Two copies of a surface are cut into patches where they share edges, and one of each pair is kept. Those
/// cuts must not depend on whether the copies' vertices are equal or only within rounding.
pub fn mark_doubled(
    faces: Faces,
    pending: &[u32],
    (edges, normals): (&Edges, &[DVec3]),
    components: &mut UnionFind,
    is_marked: &mut [bool],
    job: &Job,
) -> Result<()> {
    let mut is_doubled = memory::filled(false, faces.corners.len())?;
    edges.each(job, |(_, uses)| {
        for (at, a) in uses.iter().enumerate().filter(|_| uses.len() > 2) {
            for b in uses[..at].iter().rev().take(MAX_AT_AN_EDGE) {
                if a.is_forward() == b.is_forward() && a.cosine_to(*b, normals) > FOLDED {
                    [a, b].iter().for_each(|half| is_doubled[components.root(half.face()) as usize] = true);
                }
            }
        }
        Ok(())
    })?;
    for (step, &face) in pending.iter().enumerate() {
        job.poll_at(step)?;
        if is_doubled[components.root(face) as usize] {
            faces.corners[face as usize].iter().for_each(|&at| is_marked[at as usize] = true);
        }
    }
    Ok(())
}

/// For each vertex, the one that stands for all loose vertices within rounding of it. None if there are no
/// two.
pub fn within_rounding(
    faces: Faces,
    pending: &[u32],
    is_loose: &[bool],
    job: &Job,
) -> Result<Option<Vec<u32>>> {
    let loose =
        memory::collect((0..).zip(is_loose).filter(|(_, is_loose)| **is_loose).map(|(vertex, _)| vertex))?;
    let Some(&first) = loose.first() else { return Ok(None) };
    let (mut limits, mut poll) =
        (memory::filled((0.0, f64::INFINITY), is_loose.len())?, CancelPoll::new(job));
    for &face in pending {
        poll.count(8)?;
        let corners = faces.corners[face as usize];
        for at in (0..3).filter(|&at| is_loose[corners[at] as usize]) {
            let (triangle, (rounding, shortest)) = (faces.triangle(face), &mut limits[corners[at] as usize]);
            let length = |step: usize| triangle.0[at].distance(triangle.0[(at + step) % 3]);
            *rounding = given_rounding_of(&triangle.bounds()).max(*rounding);
            *shortest = shortest.min(length(1)).min(length(2));
        }
    }
    let reach_of = |vertex: u32| limits[vertex as usize].0.min(limits[vertex as usize].1 * FRACTION_OF_EDGE);
    let box_of = |vertex: u32| Bounds::around([faces.point(vertex)]);
    let index = BoxIndex::build(loose.iter().map(|&vertex| box_of(vertex)), faces.point(first), job)?;

    // A vertex that one with a longer reach has found need not search, which keeps a fan's hub linear.
    let mut by_reach = job.collect(loose.iter().map(|&vertex| (reach_of(vertex), vertex)))?;
    job.sort_by(&mut by_reach, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)))?;
    let (mut sets, mut is_found) = (UnionFind::new(is_loose.len())?, memory::filled(false, is_loose.len())?);
    let mut is_any_welded = false;
    for (reach, vertex) in by_reach {
        if is_found[vertex as usize] {
            continue;
        }
        let (mut found, mut missed) = (0, 0);
        let _ = index.meeting(&box_of(vertex).grown(reach), |number| {
            let other = loose[number];
            if other != vertex && faces.point(other).distance(faces.point(vertex)) <= reach {
                (is_found[other as usize], is_any_welded, found) = (true, true, found + 1);
                sets.union(vertex, other);
            } else {
                missed += 1;
            }
            if missed < MAX_CANDIDATES { Continue(()) } else { Break(()) }
        });
        poll.count(32 * (found + missed))?;
    }
    is_any_welded.then(|| job.collect((0..is_loose.len() as u32).map(|vertex| sets.root(vertex)))).transpose()
}
