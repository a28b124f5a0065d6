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
struct Binning {
    start: Vec3A,
    per_unit: Vec3A,
    last: f32,
}

impl Binning {
    fn new(bounds: Aabb, count: usize) -> Self {
        let per_unit = Vec3A::splat(count as f32) / bounds.size();
        let per_unit = Vec3A::select(per_unit.cmplt(Vec3A::INFINITY), per_unit, Vec3A::ZERO);
        Self { start: bounds.min, per_unit, last: count as f32 - 1.0 }
    }

    #[inline(always)]
    fn containing(&self, point: Vec3A) -> [usize; 3] {
        let position = (point - self.start) * self.per_unit;
        // Adding 2^23 leaves the rounded value in the low bits, which is quicker than a saturating cast.
        let rounded = (position - 0.5).max(Vec3A::ZERO).min(Vec3A::splat(self.last)) + 8_388_608.0;
        rounded.to_array().map(|value| (value.to_bits() & 0xFF) as usize)
    }

    /// Where a slice begins.
    fn plane(&self, axis: usize, slice: usize) -> f32 {
        self.start[axis] + slice as f32 / self.per_unit[axis]
    }
}

/// The box and the weight of some items.
type Bin = (Aabb, u32);

#[inline(always)]
fn joined(a: Bin, b: Bin) -> Bin {
    (a.0.union(b.0), a.1 + b.1)
}

/// A leaf costs the same however full its blocks are, which steers splits towards full ones.
#[inline(always)]
fn cost_of((bounds, weight): Bin, leaf_size: usize) -> f32 {
    bounds.half_area() * if leaf_size >= LANES { weight.div_ceil(LANES as u32) } else { weight } as f32
}

/// The plane before `slice`, with the box of what lies on each side of it.
pub struct SplitPlane {
    slices: Binning,
    pub axis: usize,
    slice: usize,
    pub cost: f32,
    pub sides: [Aabb; 2],
}

impl SplitPlane {
    /// For an object split, which sends each item whole to the side of its centre. None if all centres coincide.
    pub fn between(items: &[PrimRef], centres: Aabb, leaf_size: usize, job: &Job) -> Result<Option<Self>> {
        match items.len() {
            ..=6 => Self::cheapest::<4, false>(items, centres, leaf_size, job),
            7..=32 => Self::cheapest::<8, false>(items, centres, leaf_size, job),
            33..=256 => Self::cheapest::<16, false>(items, centres, leaf_size, job),
            _ => Self::cheapest::<32, false>(items, centres, leaf_size, job),
        }
    }

    /// Among those that part `N` slices of a box. With `CUTS` it cuts the items that it meets. It judges their pieces
    /// by their boxes alone, which is exact for what lies along the axes.
    pub fn cheapest<const N: usize, const CUTS: bool>(
        items: &[PrimRef],
        bounds: Aabb,
        leaf_size: usize,
        job: &Job,
    ) -> Result<Option<Self>> {
        // An item counts on the left of every plane after its first slice, and on the right of every plane
        // up to its last, so two bins take it however many slices it spans.
        let (mut starting, mut ending) = ([[(Aabb::EMPTY, 0); N]; 3], [[(Aabb::EMPTY, 0); N]; 3]);
        let (slices, mut best) = (Binning::new(bounds, N), None::<Self>);
        for stretch in items.chunks(POLL_STRIDE) {
            job.poll_at(stretch.len() - 1)?;
            for own @ (bounds, _) in stretch.iter().map(|item| (item.bounds(), item.weight() as u32)) {
                let first = slices.containing(if CUTS { bounds.min } else { bounds.centre() });
                for (axis, last) in slices.containing(bounds.max).into_iter().enumerate() {
                    starting[axis][first[axis] % N] = joined(starting[axis][first[axis] % N], own);
                    if CUTS {
                        ending[axis][last % N] = joined(ending[axis][last % N], own);
                    }
                }
            }
        }
        for axis in 0..3 {
            let (mut before, mut after) =
                ((Aabb::EMPTY, 0), if CUTS { ending[axis] } else { starting[axis] });
            for slice in (1..N - 1).rev() {
                after[slice] = joined(after[slice], after[slice + 1]);
            }
            for slice in 1..N {
                before = joined(before, starting[axis][slice - 1]);
                let (mut left, mut right, plane) = (before, after[slice], slices.plane(axis, slice));
                if CUTS {
                    left.0.max[axis] = left.0.max[axis].min(plane);
                    right.0.min[axis] = right.0.min[axis].max(plane);
                }
                let cost = cost_of(left, leaf_size) + cost_of(right, leaf_size);
                if left.1 > 0 && right.1 > 0 && best.as_ref().is_none_or(|best| cost < best.cost) {
                    best = Some(Self { slices, axis, slice, cost, sides: [left.0, right.0] });
                }
            }
        }
        Ok(best)
    }

    pub fn beats_one_leaf(&self, summary: &Summary) -> bool {
        self.sides[0].half_area() + self.sides[1].half_area() < WORTH_TWO_LEAVES * summary.bounds.half_area()
    }

    pub fn position(&self) -> f32 {
        self.slices.plane(self.axis, self.slice)
    }

    /// Makes the object split.
    pub fn partition(&self, items: &mut [PrimRef], job: &Job) -> Result<Option<[Summary; 2]>> {
        partition(items, job, |item| self.slices.containing(item.bounds().centre())[self.axis] < self.slice)
    }
}
