//! Joins triangles into quads, which halves a build and saves a third of the memory of leaves.

use crate::bvh::quad::{LocalTriangle, Quad};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use glam::Vec3A;

/// A quad's box may have this much of the mean area of its triangles' boxes. Triangles that follow each other
/// choose first, and more strictly, since they are mostly the halves of a rectangle.
const MOST_WASTE: [f32; 2] = [1.1, 2.5];
/// Meshers list neighbours close together, so only this many recent edges are remembered.
const MOST_EDGES: usize = 1024;

#[inline(always)]
fn joined(first: &LocalTriangle, second: &LocalTriangle, most_waste: f32) -> Option<(Quad, f32)> {
    let (own, other) = (first.bounds(), second.bounds());
    let waste = 2.0 * own.union(other).half_area() / (own.half_area() + other.half_area());
    let may_join = waste <= most_waste && first.may_pair_with(second);
    Some((may_join.then(|| Quad::joining(first, second))??, waste))
}

#[inline(always)]
fn hash_of(corner: Vec3A) -> u32 {
    let [x, y, z] = corner.to_array().map(f32::to_bits);
    x.wrapping_mul(0x9E37_79B9) ^ y.wrapping_mul(0x85EB_CA6B) ^ z.wrapping_mul(0xC2B2_AE35)
}

/// There are `count` triangles at most.
pub fn quads_of(
    triangles: impl Iterator<Item = LocalTriangle>,
    count: usize,
    job: &Job,
) -> Result<Vec<Quad>> {
    let (mut quads, mut left, mut previous) = (memory::with_capacity(count.div_ceil(2))?, Vec::new(), None);
    for (step, triangle) in triangles.enumerate() {
        job.poll_at(4 * step + 3)?;
        match previous.replace(triangle).map(|first| (first, joined(&first, &triangle, MOST_WASTE[0]))) {
            Some((_, Some((quad, _)))) => {
                previous = None;
                quads.try_push(quad)?;
            }
            Some((first, None)) => left.try_push(Some(first))?,
            None => {}
        }
    }
    left.try_push(previous)?;

    // By the hash of a directed edge, the last triangle that had it and found no mate.
    let mut waiting = memory::filled(u32::MAX, (8 * left.len()).min(MOST_EDGES))?;
    for number in 0..left.len() {
        job.poll_at(4 * number + 3)?;
        let Some(triangle) = left[number] else { continue };
        let ([a, b, c], slots) = (triangle.corners.map(hash_of), waiting.len() as u64);
        let slot_of = |[from, to]: [u32; 2]| {
            ((u64::from((from ^ to.rotate_left(13)).wrapping_mul(0x9E37_79B9)) * slots) >> 32) as usize
        };
        let mates = [[b, a], [c, b], [a, c]].into_iter().filter_map(|edge| {
            let mate = waiting[slot_of(edge)] as usize;
            Some((mate, joined(left.get(mate)?.as_ref()?, &triangle, MOST_WASTE[1])?))
        });
        if let Some((mate, (quad, _))) = mates.min_by(|a, b| a.1.1.total_cmp(&b.1.1)) {
            (left[mate], left[number]) = (None, None);
            quads.try_push(quad)?;
        } else {
            [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| waiting[slot_of(edge)] = number as u32);
        }
    }
    left.iter().flatten().try_for_each(|triangle| quads.try_push(Quad::lone(triangle)))?;
    Ok(quads)
}
