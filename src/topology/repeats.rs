//! Finds connected surfaces that the host gave several times over, or with both sides.
//!
//! A single pair of equal polygons proves nothing, since two solids that touch have those too.

use super::edges::{Edges, FOLDED, HalfEdge};
use super::faces::Faces;
use super::polygons::{Polygon, Polygons, is_level};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;
use std::ops::ControlFlow::Break;

/// What the edges of a component show.
const SINGLE: u8 = 1;
const JUNCTION: u8 = 2;
/// A free edge within this fraction of the length of a rim's edge may be across a crack from it.
const WIDEST_CRACK: f64 = 1.0 / 64.0;
/// More copies than this are not counted.
const MOST_TIMES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Undecided,
    Kept,
    /// Kept, and it stands for this many copies and their reverses.
    TwoSided(u8),
    Dropped,
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Leaves one copy of each such surface in `pending`, and says whether there was any. The faces that have lost
/// their reverse side are added to `two_sided`, once for each pair of sides that they stand for.
pub fn drop_repeats(
    faces: Faces,
    (edges, normals): (&Edges, &[DVec3]),
    pending: &mut Vec<u32>,
    two_sided: &mut Vec<u32>,
    job: &Job,
) -> Result<bool> {
    let (mut chosen, mut components) = candidates(faces, (edges, normals), pending, job)?;
    let (has_singles, mut dropped, mut poll) =
        (chosen.len() < pending.len(), Vec::new(), CancelPoll::new(job));
    for has_backs in [true, false] {
        if chosen.is_empty() {
            break;
        }
        let is_shared =
            |[backs, fronts]: [usize; 2]| if has_backs { backs == fronts } else { gcd(backs, fronts) > 1 };
        let mut polygons = Polygons::new(faces, (edges, normals), &chosen, is_shared, job)?;
        let component_of = |polygon: &Polygon| components.root(faces.corners[polygon.first as usize][0]);
        let mut order = job.collect(polygons.all.iter().map(component_of).zip(&polygons.all))?;
        let compare = |a: &Polygon, b: &Polygon| polygons.outline(a).cmp(polygons.outline(b));
        job.sort_by(&mut order, |a, b| {
            a.0.cmp(&b.0).then_with(|| compare(a.1, b.1)).then(a.1.first.cmp(&b.1.first))
        })?;
        let mut fates = memory::filled(Fate::Undecided, faces.corners.len())?;
        for component in order.chunk_by(|a, b| a.0 == b.0) {
            poll.count(32 * component.len())?;
            let groups = || component.chunk_by(|a, b| compare(a.1, b.1).is_eq());
            let counts =
                || groups().map(|same| (same.iter().filter(|it| it.1.is_reversed).count(), same.len()));
            let times = counts().fold(0, |times, (reversed, all)| gcd(gcd(times, reversed), all));
            // Among single faces, a flat one may be a joint, whichever way its copies face.
            let normal = |it: &(u32, &Polygon)| normals[it.1.first as usize];
            let is_plane = component.iter().all(|it| normal(it).dot(normal(&component[0])).abs() > FOLDED);
            let is_repeated =
                if has_backs { counts().all(|(reversed, all)| 2 * reversed == all) } else { times > 1 };
            if !is_repeated || (has_singles && is_plane) || component.iter().any(|it| !it.1.is_flat) {
                continue;
            }
            for same in groups() {
                poll.count(8 * same.len())?;
                same.iter().for_each(|it| fates[it.1.first as usize] = Fate::Dropped);
                if has_backs {
                    // Hosts mostly give the front first.
                    let fronts = &same[..same.len() / (2 * times)];
                    fronts.iter().for_each(|it| {
                        fates[it.1.first as usize] = Fate::TwoSided(times.min(MOST_TIMES) as u8)
                    });
                    continue;
                }
                for way in [false, true] {
                    let alike = || same.iter().filter(|it| it.1.is_reversed == way);
                    alike()
                        .take(alike().count() / times)
                        .for_each(|it| fates[it.1.first as usize] = Fate::Kept);
                }
            }
        }
        for face in std::mem::take(&mut chosen) {
            poll.count(2)?;
            match fates[polygons.sets.root(face) as usize] {
                Fate::Undecided => chosen.try_push(face)?,
                Fate::Kept => {}
                Fate::TwoSided(times) => (0..times).try_for_each(|_| two_sided.try_push(face))?,
                Fate::Dropped => dropped.try_push(face)?,
            }
        }
    }
    job.sort_by(&mut dropped, Ord::cmp)?;
    job.sort_by(two_sided, Ord::cmp)?;
    let mut next = dropped.iter().peekable();
    pending.retain(|face| next.next_if_eq(&face).is_none());
    Ok(!dropped.is_empty())
}

/// The faces of the components in which no edge shows a face to be single, and the components of the vertices.
fn candidates(
    faces: Faces,
    (edges, normals): (&Edges, &[DVec3]),
    pending: &[u32],
    job: &Job,
) -> Result<(Vec<u32>, UnionFind)> {
    let apex = |half: &HalfEdge| faces.apex(half.side());
    let mut components = UnionFind::new(faces.positions.len())?;
    let (mut free, mut rims) = (Vec::new(), Vec::new());
    let mut signs = memory::filled(0, faces.positions.len())?;
    edges.each(job, |(ends, uses)| {
        let differ = || uses.iter().any(|half| apex(half) != apex(&uses[0])) && !is_level(uses, normals);
        let is_single = uses.len() == 1 || (uses.len() < 4 && differ());
        match uses {
            [_] => free.try_push(ends)?,
            [a, b] if a.is_forward() != b.is_forward() && a.cosine_to(*b, normals) > FOLDED => {
                rims.try_push(ends)?
            }
            _ => {}
        }
        let own = if is_single {
            SINGLE
        } else if uses.len() > 4 {
            JUNCTION
        } else {
            0
        };
        let [a, b] = ends.map(|end| components.root(end));
        components.union(a, b);
        signs[a.min(b) as usize] |= own | signs[a.max(b) as usize];
        Ok(())
    })?;
    // A plain surface with both sides may be where two solids touch, with cracks all round it.
    rims.retain(|ends| signs[components.root(ends[0]) as usize] == 0);
    if !rims.is_empty() && !free.is_empty() {
        let line = |ends: &[u32; 2]| ends.map(|end| faces.point(end));
        let index =
            BoxIndex::build(free.iter().map(|ends| Bounds::around(line(ends))), line(&free[0])[0], job)?;
        for ends in &rims {
            job.poll()?;
            let [from, to] = line(ends);
            let near = Bounds::around([from.midpoint(to)]).grown(from.distance(to) * WIDEST_CRACK);
            if index.meeting(&near, |_| Break(())).is_break() {
                signs[components.root(ends[0]) as usize] = SINGLE;
            }
        }
    }
    let is_candidate =
        |face: &u32| signs[components.root(faces.corners[*face as usize][0]) as usize] & SINGLE == 0;
    Ok((job.collect(pending.iter().copied().filter(is_candidate))?, components))
}
