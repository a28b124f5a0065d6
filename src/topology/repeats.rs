//! Finds connected surfaces that the host gave several times over, or with both sides.
//!
//! A single pair of equal triangles proves nothing, since two solids that touch have those too.

use super::edges::{Edges, FOLDED, HalfEdge};
use super::faces::Faces;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;

struct Entry {
    component: u32,
    /// The face's vertices, in ascending order.
    corners: [u32; 3],
    face: u32,
    /// Whether the face runs against `corners`.
    is_reversed: bool,
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Leaves one copy of each such surface in `pending`, and says whether there was any. The faces that have lost
/// their reverse side are added to `two_sided`.
pub fn drop_repeats(
    faces: Faces,
    (edges, normals): (&Edges, &[DVec3]),
    pending: &mut Vec<u32>,
    two_sided: &mut Vec<u32>,
    job: &Job,
) -> Result<bool> {
    let entries = candidates(faces, edges, pending, job)?;
    let (mut dropped, mut poll) = (Vec::new(), CancelPoll::new(job));
    for component in entries.chunk_by(|a, b| a.component == b.component) {
        // Among single faces, a flat one may be where two solids touch, with cracks all round it.
        let normal = normals[component[0].face as usize];
        poll.count(component.len())?;
        if entries.len() < pending.len()
            && component.iter().all(|entry| normals[entry.face as usize].dot(normal).abs() > FOLDED)
        {
            continue;
        }
        let groups = || component.chunk_by(|a, b| a.corners == b.corners);
        let (mut times, mut is_two_sided) = (0, true);
        for same in groups() {
            poll.count(8 * same.len())?;
            let reversed = same.iter().filter(|entry| entry.is_reversed).count();
            times = gcd(gcd(times, reversed), same.len());
            is_two_sided &= 2 * reversed == same.len();
        }
        for same in groups() {
            poll.count(8 * same.len())?;
            if is_two_sided {
                // Hosts mostly give the front first, which helps to pair the faces of solids that touch.
                let (fronts, others) = same.split_at(same.len() / (2 * times));
                fronts.iter().try_for_each(|entry| two_sided.try_push(entry.face))?;
                others.iter().try_for_each(|entry| dropped.try_push(entry.face))?;
                continue;
            }
            for way in [false, true] {
                let alike = || same.iter().filter(|entry| entry.is_reversed == way);
                alike().skip(alike().count() / times).try_for_each(|entry| dropped.try_push(entry.face))?;
            }
        }
    }
    job.sort_by(&mut dropped, Ord::cmp)?;
    job.sort_by(two_sided, Ord::cmp)?;
    let mut next = dropped.iter().peekable();
    pending.retain(|face| next.next_if_eq(&face).is_none());
    Ok(!dropped.is_empty())
}

/// The faces of the components in which no edge shows a face to be single, with equal ones together.
fn candidates(faces: Faces, edges: &Edges, pending: &[u32], job: &Job) -> Result<Vec<Entry>> {
    let apex = |half: &HalfEdge| faces.apex(half.side());
    let mut components = UnionFind::new(faces.positions.len())?;
    let mut has_single = memory::filled(false, faces.positions.len())?;
    edges.each(job, |(ends, uses)| {
        let is_single =
            uses.len() == 1 || (uses.len() < 4 && uses.iter().any(|half| apex(half) != apex(&uses[0])));
        let [a, b] = ends.map(|end| components.root(end));
        components.union(a, b);
        has_single[a.min(b) as usize] |= is_single || has_single[a.max(b) as usize];
        Ok(())
    })?;
    let (mut entries, mut poll) = (Vec::new(), CancelPoll::new(job));
    for &face in pending {
        poll.count(8)?;
        let mut corners @ [a, b, c] = faces.corners[face as usize];
        let component = components.root(a);
        if !has_single[component as usize] {
            corners.sort_unstable();
            entries.try_push(Entry { component, corners, face, is_reversed: (a < b) ^ (b < c) ^ (c < a) })?;
        }
    }
    job.sort_by_key(&mut entries, |entry| (entry.component, entry.corners, entry.face))?;
    Ok(entries)
}
