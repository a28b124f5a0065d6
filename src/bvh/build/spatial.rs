//! Spatial splits, which cut triangles in two (Stich, Friedrich and Dietrich, 2009). Walls and slabs are long
//! triangles, whose boxes would otherwise overlap all that stands beside them.

use super::prim_ref::{PrimRef, Summary};
use super::sah::SplitPlane;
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
    match SplitPlane::cheapest::<SLICES, true>(&room[..summary.count], summary.bounds, leaf_size, job)? {
        Some(plane) if plane.cost < WORTH_CUTTING * rival.cost => {
            cut_at(room, summary.count, &plane, quads, job)
        }
        _ => Ok(None),
    }
}

fn cut_at(
    room: &mut [PrimRef],
    count: usize,
    plane: &SplitPlane,
    quads: &[Quad],
    job: &Job,
) -> Result<Option<[Summary; 2]>> {
    let (axis, position) = (plane.axis, plane.position());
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
