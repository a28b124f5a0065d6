//! Eight triangles side by side, as one vector test reads them.

use super::aabb::Aabb;
use crate::simd::{LANES, Row, Simd};
use glam::{Vec3, Vec3A};

/// Set in the first id of a block whose leaf goes on in the next one.
const CONTINUES: u32 = 1 << 31;

/// Eight points, by axis.
pub type Points<S> = [<S as Simd>::F32; 3];
pub type Corners<S> = [Points<S>; 3];

/// A triangle in a BVH's coordinates, anticlockwise from its front.
#[derive(Clone, Copy)]
pub struct LocalTriangle {
    corners: [Vec3; 3],
    pub id: u32,
}

impl LocalTriangle {
    pub fn new(corners: [Vec3A; 3], id: u32) -> Self {
        Self { corners: corners.map(Vec3::from), id }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vec3A; 3] {
        self.corners.map(Vec3A::from)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.corners())
    }
}

/// The lanes in use come first. The others hold NaNs, which no test passes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct TriangleBlock {
    /// By axis, then corner.
    pub(super) coordinates: [[Row; 3]; 3],
    ids: [u32; LANES],
}

impl Default for TriangleBlock {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl TriangleBlock {
    pub(super) const EMPTY: Self = Self { coordinates: [[Row([f32::NAN; LANES]); 3]; 3], ids: [0; LANES] };

    #[inline(always)]
    pub fn id(&self, lane: usize) -> u32 {
        self.ids[lane] & !CONTINUES
    }

    #[inline(always)]
    pub(super) fn continues(&self) -> bool {
        self.ids[0] & CONTINUES != 0
    }

    pub(super) fn set_continues(&mut self) {
        self.ids[0] |= CONTINUES;
    }

    #[inline]
    pub(super) fn triangles(&self) -> impl Iterator<Item = LocalTriangle> {
        let [x, y, z] = &self.coordinates;
        (0..LANES).take_while(|&lane| !x[0].0[lane].is_nan()).map(|lane| LocalTriangle {
            corners: [0, 1, 2]
                .map(|corner| Vec3::new(x[corner].0[lane], y[corner].0[lane], z[corner].0[lane])),
            id: self.id(lane),
        })
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, triangle: &LocalTriangle) {
        self.ids[lane] = self.ids[lane] & CONTINUES | triangle.id;
        for (axis, rows) in self.coordinates.iter_mut().enumerate() {
            for (row, corner) in rows.iter_mut().zip(triangle.corners) {
                row.0[lane] = corner[axis];
            }
        }
    }

    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, simd: S) -> Corners<S> {
        let mut corners = [[simd.splat(0.0); 3]; 3];
        for (axis, rows) in self.coordinates.iter().enumerate() {
            for (corner, row) in corners.iter_mut().zip(rows) {
                corner[axis] = simd.load(row);
            }
        }
        corners
    }
}
