//! Spatial splits, which cut triangles in two (Stich, Friedrich and Dietrich, 2009). Walls and slabs are long
//! triangles, whose boxes would otherwise overlap all that stands beside them.

use super::prim_ref::{PrimRef, Summary};
use super::sah::{Bin, Binning, SplitPlane, cheapest_plane};
use super::simple::halves_at;
use crate::bvh::quad::Quad;
use crate::error::Result;
use crate::job::Job;

const SLICES: usize = 16;
/// Cutting is considered when the halves of the best plain split overlap by this share of the area.
const WORTH_TRYING: f32 = 0.05;
/// It may then cost this much more than that split: a hit in one of two halves that do not overlap spares the other.
const WORTH_CUTTING: f32 = 1.05;

/// Splits the items at the start of `room` if cutting is as good as `rival` and the pieces fit.
pub fn split(
    room: &mut [PrimRef],
    summary: &Summary,
    rival: &SplitPlane,
    leaf_size: usize,
    quads: &[Quad],
    job: &Job,
) -> Result<Option<[Summary; 2]>> {
    let overlap = rival.sides[0].intersection(rival.sides[1]);
    if room.len() == summary.count
        || overlap.is_empty()
        || overlap.half_area() < WORTH_TRYING * summary.bounds.half_area()
    {
        return Ok(None);
    }
    let slices = Binning::new(summary.bounds, SLICES);
    let plane = best_plane(&room[..summary.count], &slices, leaf_size, job)?;
    let Some(plane) = plane.filter(|plane| plane.cost < WORTH_CUTTING * rival.cost) else { return Ok(None) };
    cut_at(room, summary.count, plane.axis, slices.plane(plane.axis, plane.slice), quads, job)
}

/// Judges planes by the items' boxes alone, which is exact for what lies along the axes.
fn best_plane(
    items: &[PrimRef],
    slices: &Binning,
    leaf_size: usize,
    job: &Job,
) -> Result<Option<SplitPlane>> {
    // An item counts on the left of every plane after its first slice, and on the right of every plane
    // up to its last, so two bins take it however many slices it spans.
    let mut starting = [[Bin::EMPTY; SLICES]; 3];
    let mut ending = [[Bin::EMPTY; SLICES]; 3];
    for (i, item) in items.iter().enumerate() {
        job.poll_at(i)?;
        let bounds = item.bounds();
        let (first, last) = (slices.containing(bounds.min), slices.containing(bounds.max));
        for axis in 0..3 {
            starting[axis][first[axis] % SLICES].add(item);
            ending[axis][last[axis] % SLICES].add(item);
        }
    }
    Ok(cheapest_plane(&starting, &ending, leaf_size, |axis, slice, [mut left, mut right]| {
        let plane = slices.plane(axis, slice);
        (left.max[axis], right.min[axis]) = (left.max[axis].min(plane), right.min[axis].max(plane));
        [left, right]
    }))
}

fn cut_at(
    room: &mut [PrimRef],
    count: usize,
    axis: usize,
    position: f32,
    quads: &[Quad],
    job: &Job,
) -> Result<Option<[Summary; 2]>> {
    let straddles = |item: &PrimRef| item.bounds().min[axis] < position && position < item.bounds().max[axis];
    let (mut wholly, mut straddling) = ([0, 0], 0);
    for item in &room[..count] {
        match straddles(item) {
            true => straddling += 1,
            false => wholly[usize::from(item.bounds().max[axis] > position)] += 1,
        }
    }
    // An item wholly on each side guarantees that both halves are smaller than the group.
    if wholly.contains(&0) || count + straddling > room.len() {
        return Ok(None);
    }
    let (mut left, mut end) = (0, count);
    for i in 0..count {
        job.poll_at(i)?;
        let item = room[i];
        let mut to_left = item.bounds().max[axis] <= position;
        if straddles(&item) && item.is_opaque() {
            to_left = item.bounds().centre()[axis] <= position;
        } else if straddles(&item) {
            let [low, high] = quads[item.number()].clip(item.bounds(), axis, position);
            to_left = !low.is_empty();
            if !low.is_empty() && !high.is_empty() {
                (room[i], room[end]) = (PrimRef::new(low, item.number()), PrimRef::new(high, item.number()));
                end += 1;
            }
        }
        room.swap(left, i);
        left += usize::from(to_left);
    }
    Ok(Some(halves_at(&room[..end], left)))
}
