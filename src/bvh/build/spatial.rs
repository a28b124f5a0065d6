//! Splits that cut triangles in two (Stich, Friedrich and Dietrich's SBVH). Walls and slabs are long
//! triangles, whose boxes would otherwise overlap all that stands beside them.

use super::item::{Item, LocalTriangle, Summary};
use super::sah::{Bin, Cut, Slices, Wall, cheapest_wall};
use crate::bvh::local_box::LocalBox;
use crate::error::Result;
use crate::job::Job;

const SLICES: usize = 16;
/// Cutting is considered when the halves of the best plain split overlap by this share of the area.
const WORTH_TRYING: f32 = 0.05;
/// It may then cost this much more than that split: a hit in one of two halves that do not overlap spares the other.
const WORTH_CUTTING: f32 = 1.05;

/// Splits the items at the start of `room` if cutting is as good as `rival` and the pieces fit.
pub fn split(
    room: &mut [Item],
    summary: &Summary,
    rival: Option<&Cut>,
    leaf_size: usize,
    triangles: &[LocalTriangle],
    job: &Job,
) -> Result<Option<[Summary; 2]>> {
    let Some(Cut { wall: rival, .. }) = rival else { return Ok(None) };
    let overlap = rival.sides[0].0.intersection(rival.sides[1].0);
    if room.len() == summary.count
        || overlap.is_empty()
        || overlap.half_area() < WORTH_TRYING * summary.bounds.half_area()
    {
        return Ok(None);
    }
    let slices = Slices::new(summary.bounds, SLICES);
    let wall = best_wall(&room[..summary.count], &slices, leaf_size, job)?;
    let Some(wall) = wall.filter(|wall| wall.cost < WORTH_CUTTING * rival.cost) else { return Ok(None) };
    cut_at(room, summary.count, &wall, slices.wall(wall.axis, wall.slice), triangles, job)
}

/// Judges walls by the items' boxes alone, which is exact for what lies along the axes.
fn best_wall(items: &[Item], slices: &Slices, leaf_size: usize, job: &Job) -> Result<Option<Wall>> {
    // An item counts on the left of every wall after its first slice, and on the right of every wall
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
    Ok(cheapest_wall(&starting, &ending, leaf_size, |axis, slice, [left, right]| {
        let wall = slices.wall(axis, slice);
        [below(left, axis, wall), above(right, axis, wall)]
    }))
}

#[inline(always)]
fn below(mut bounds: LocalBox, axis: usize, wall: f32) -> LocalBox {
    bounds.max[axis] = bounds.max[axis].min(wall);
    bounds
}

#[inline(always)]
fn above(mut bounds: LocalBox, axis: usize, wall: f32) -> LocalBox {
    bounds.min[axis] = bounds.min[axis].max(wall);
    bounds
}

fn cut_at(
    room: &mut [Item],
    count: usize,
    wall: &Wall,
    position: f32,
    triangles: &[LocalTriangle],
    job: &Job,
) -> Result<Option<[Summary; 2]>> {
    let axis = wall.axis;
    let straddles = |item: &Item| item.bounds().min[axis] < position && position < item.bounds().max[axis];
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
    let [(left_box, left_weight), (right_box, right_weight)] = wall.sides;
    let (mut left, mut end) = (0, count);
    for i in 0..count {
        job.poll_at(i)?;
        let item = room[i];
        let mut to_left = item.bounds().max[axis] <= position;
        if straddles(&item) {
            // Keeping an item whole costs one side some area, and spares the other its weight.
            let growth = |side: LocalBox, weight: u32| {
                (side.union(item.bounds()).half_area() - side.half_area()) * weight as f32
            };
            let all_left = growth(left_box, left_weight) - right_box.half_area() * item.weight() as f32;
            let all_right = growth(right_box, right_weight) - left_box.half_area() * item.weight() as f32;
            to_left = all_left < all_right;
            if all_left.min(all_right) > 0.0 {
                let [low, high] = clip(&item, axis, position, triangles);
                to_left = !low.is_empty();
                if !low.is_empty() && !high.is_empty() {
                    room[i] = Item::new(low, item.first(), item.weight());
                    room[end] = Item::new(high, item.first(), item.weight());
                    end += 1;
                }
            }
        }
        room.swap(left, i);
        left += usize::from(to_left);
    }
    Ok(Some([Summary::of(&room[..left]), Summary::of(&room[left..end])]))
}

/// The boxes of what an item holds on each side of a plane.
fn clip(item: &Item, axis: usize, position: f32, triangles: &[LocalTriangle]) -> [LocalBox; 2] {
    let mut sides = [LocalBox::EMPTY; 2];
    for triangle in item.triangles(triangles) {
        let [a, b, c] = triangle.corners();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let side = usize::from(from[axis] > position);
            sides[side] = sides[side].with(from);
            if (from[axis] > position) != (to[axis] > position) {
                let mut crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
                crossing[axis] = position;
                sides = sides.map(|side| side.with(crossing));
            }
        }
    }
    sides.map(|side| side.intersection(item.bounds()))
}
