//! The binned surface area heuristic (Wald, 2007): the split that a random ray is expected to find cheapest.

use super::prim_ref::{PrimRef, Summary};
use super::simple::partition;
use crate::bvh::aabb::Aabb;
use crate::error::Result;
use crate::job::{Job, POLL_STRIDE};
use crate::simd::LANES;
use glam::Vec3A;

/// A group that fits one leaf is still split if that leaves this share of its area.
const WORTH_TWO_LEAVES: f32 = 0.5;

/// Equal slices of a box, on each axis.
#[derive(Clone, Copy)]
pub struct Binning {
    start: Vec3A,
    per_unit: Vec3A,
    last: f32,
}

impl Binning {
    pub fn new(bounds: Aabb, count: usize) -> Self {
        let per_unit = Vec3A::splat(count as f32) / bounds.size();
        let per_unit = Vec3A::select(per_unit.cmplt(Vec3A::INFINITY), per_unit, Vec3A::ZERO);
        Self { start: bounds.min, per_unit, last: count as f32 - 1.0 }
    }

    #[inline(always)]
    pub fn containing(&self, point: Vec3A) -> [usize; 3] {
        let position = (point - self.start) * self.per_unit;
        // Adding 2^23 leaves the rounded value in the low bits, which is quicker than a saturating cast.
        let rounded = (position - 0.5).max(Vec3A::ZERO).min(Vec3A::splat(self.last)) + 8_388_608.0;
        rounded.to_array().map(|value| (value.to_bits() & 0xFF) as usize)
    }

    /// Where a slice begins.
    pub fn plane(&self, axis: usize, slice: usize) -> f32 {
        self.start[axis] + slice as f32 / self.per_unit[axis]
    }
}

#[derive(Clone, Copy)]
pub struct Bin {
    bounds: Aabb,
    weight: u32,
}

impl Bin {
    pub const EMPTY: Self = Self { bounds: Aabb::EMPTY, weight: 0 };

    #[inline(always)]
    pub fn add(&mut self, item: &PrimRef) {
        self.bounds = self.bounds.union(item.bounds());
        self.weight += item.weight() as u32;
    }
}

/// The plane before `slice`, with the box of what lies on each side of it.
#[derive(Clone, Copy)]
pub struct SplitPlane {
    pub axis: usize,
    pub slice: usize,
    pub cost: f32,
    pub sides: [Aabb; 2],
}

/// A leaf costs the same however full its blocks are, which steers splits towards full ones.
#[inline(always)]
fn side_cost(bounds: Aabb, weight: u32, leaf_size: usize) -> f32 {
    bounds.half_area() * if leaf_size >= LANES { weight.div_ceil(LANES as u32) } else { weight } as f32
}

/// `starting` and `ending` hold the items by their first and last slice, and `trim` cuts the boxes of
/// the two sides back to a plane.
#[inline(always)]
pub fn cheapest_plane<const N: usize>(
    starting: &[[Bin; N]; 3],
    ending: &[[Bin; N]; 3],
    leaf_size: usize,
    trim: impl Fn(usize, usize, [Aabb; 2]) -> [Aabb; 2],
) -> Option<SplitPlane> {
    let mut best: Option<SplitPlane> = None;
    let joined =
        |side: Bin, bin: Bin| Bin { bounds: side.bounds.union(bin.bounds), weight: side.weight + bin.weight };
    for axis in 0..3 {
        let mut rights = ending[axis];
        for slice in (1..N - 1).rev() {
            rights[slice] = joined(rights[slice], rights[slice + 1]);
        }
        let mut left = Bin::EMPTY;
        for (slice, right) in rights.iter().enumerate().skip(1) {
            left = joined(left, starting[axis][slice - 1]);
            let sides = trim(axis, slice, [left.bounds, right.bounds]);
            let cost =
                side_cost(sides[0], left.weight, leaf_size) + side_cost(sides[1], right.weight, leaf_size);
            if left.weight > 0 && right.weight > 0 && best.as_ref().is_none_or(|best| cost < best.cost) {
                best = Some(SplitPlane { axis, slice, cost, sides });
            }
        }
    }
    best
}

/// A split that sends each item whole to the side of its centre.
pub struct ObjectSplit {
    pub plane: SplitPlane,
    slices: Binning,
}

/// None if all centres coincide.
pub fn best_object_split(
    items: &[PrimRef],
    summary: &Summary,
    leaf_size: usize,
    job: &Job,
) -> Result<Option<ObjectSplit>> {
    match items.len() {
        ..=6 => binned::<4>(items, summary, leaf_size, job),
        7..=32 => binned::<8>(items, summary, leaf_size, job),
        33..=256 => binned::<16>(items, summary, leaf_size, job),
        _ => binned::<32>(items, summary, leaf_size, job),
    }
}

fn binned<const N: usize>(
    items: &[PrimRef],
    summary: &Summary,
    leaf_size: usize,
    job: &Job,
) -> Result<Option<ObjectSplit>> {
    let slices = Binning::new(summary.centres, N);
    let mut bins = [[Bin::EMPTY; N]; 3];
    for stretch in items.chunks(POLL_STRIDE) {
        job.poll_at(stretch.len() - 1)?;
        for item in stretch {
            for (bins, slice) in bins.iter_mut().zip(slices.containing(item.bounds().centre())) {
                bins[slice % N].add(item);
            }
        }
    }
    Ok(cheapest_plane(&bins, &bins, leaf_size, |_, _, sides| sides)
        .map(|plane| ObjectSplit { plane, slices }))
}

impl ObjectSplit {
    pub fn beats_one_leaf(&self, summary: &Summary) -> bool {
        let [left, right] = self.plane.sides;
        left.half_area() + right.half_area() < WORTH_TWO_LEAVES * summary.bounds.half_area()
    }

    pub fn apply(&self, items: &mut [PrimRef], job: &Job) -> Result<Option<[Summary; 2]>> {
        let SplitPlane { axis, slice, .. } = self.plane;
        partition(items, job, |item| self.slices.containing(item.bounds().centre())[axis] < slice)
    }
}
