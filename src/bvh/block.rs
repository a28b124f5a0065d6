//! Four quads side by side, which one vector test reads as eight triangles.

use super::aabb::Aabb;
use super::node::Child;
use super::quad::Quad;
use crate::error::Result;
use crate::persistent::Pool;
use crate::simd::{LANES, Lanes, Row, Simd};
use glam::Vec3A;

pub const QUADS: usize = LANES / 2;
/// Set in the first id of a block whose leaf goes on in the next one.
const CONTINUES: u32 = 1 << 31;

/// Eight points, by axis.
pub type Points<S> = [<S as Simd>::F32; 3];
pub type Corners<S> = [Points<S>; 3];

/// A quad has two adjacent lanes, so the third corner of each triangle is the first of its neighbour. A lane that
/// is not in use has NaN for its second corner.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TriangleBlock {
    /// By axis, the first and the second corners.
    pub(super) coordinates: [[Row; 2]; 3],
    ids: [u32; LANES],
}

impl TriangleBlock {
    pub(super) const EMPTY: Self = Self { coordinates: [[Row([f32::NAN; LANES]); 2]; 3], ids: [0; LANES] };

    #[inline(always)]
    pub fn id(&self, lane: usize) -> u32 {
        self.ids[lane] & !CONTINUES
    }

    #[inline(always)]
    pub(super) fn continues(&self) -> bool {
        self.ids[0] & CONTINUES != 0
    }

    #[inline]
    pub(super) fn quads(&self) -> impl Iterator<Item = Quad> {
        let [x, y, z] = &self.coordinates;
        let corner = |row: usize, lane: usize| Vec3A::new(x[row].0[lane], y[row].0[lane], z[row].0[lane]);
        (0..QUADS).map(|place| 2 * place).take_while(|&lane| !x[1].0[lane].is_nan()).map(move |lane| {
            let (a, ids) = (corner(0, lane), [self.id(lane), self.id(lane + 1)]);
            let d = if ids[0] == ids[1] { a } else { corner(1, lane + 1) };
            Quad::new([a, corner(1, lane), corner(0, lane + 1), d], ids)
        })
    }

    #[inline(always)]
    fn set(&mut self, place: usize, quad: &Quad) {
        let ([a, b, c, d], lane) = (quad.corners(), place % QUADS * 2);
        let d = quad.second_id().map_or(Vec3A::NAN, |_| d);
        self.ids[lane..lane + 2].copy_from_slice(&quad.ids);
        for (axis, [first, second]) in self.coordinates.iter_mut().enumerate() {
            first.0[lane..lane + 2].copy_from_slice(&[a[axis], c[axis]]);
            second.0[lane..lane + 2].copy_from_slice(&[b[axis], d[axis]]);
        }
    }

    /// All NaN in the lanes that are not in use, which no test passes.
    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, simd: S) -> Corners<S> {
        let zero = simd.splat(0.0);
        let mut corners = [[zero; 3]; 3];
        for (axis, [first, second]) in self.coordinates.iter().enumerate() {
            let (first, second) = (simd.load(first), simd.load(second));
            corners[0][axis] = second.mul_add(zero, first);
            corners[1][axis] = second;
            corners[2][axis] = second.mul_add(zero, first.swap_pairs());
        }
        corners
    }
}

/// Adds the blocks of one leaf to a pool. If they are several, nothing in the pool may have been freed.
pub struct LeafWriter<'a> {
    blocks: &'a mut Pool<TriangleBlock>,
    open: TriangleBlock,
    count: usize,
    whole: Aabb,
}

impl<'a> LeafWriter<'a> {
    #[inline(always)]
    pub fn new(blocks: &'a mut Pool<TriangleBlock>) -> Self {
        Self { blocks, open: TriangleBlock::EMPTY, count: 0, whole: Aabb::EMPTY }
    }

    #[inline(always)]
    pub fn push(&mut self, quad: &Quad) -> Result<()> {
        if self.count > 0 && self.count.is_multiple_of(QUADS) {
            self.open.ids[0] |= CONTINUES;
            self.blocks.insert(std::mem::replace(&mut self.open, TriangleBlock::EMPTY))?;
        }
        self.open.set(self.count, quad);
        (self.count, self.whole) = (self.count + 1, self.whole.union(quad.bounds()));
        Ok(())
    }

    /// `pieces` holds the parts of the quads that belong to this leaf.
    #[inline(always)]
    pub fn finish(&mut self, pieces: Aabb) -> Result<Child> {
        let Some(last) = self.count.checked_sub(1) else { return Ok(Child::NONE) };
        let first = self.blocks.insert(self.open)? - last / QUADS;
        Ok(Child::leaf(first, self.whole.intersection(pieces).with_margin_for(self.whole)))
    }
}
