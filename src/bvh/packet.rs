//! Eight triangles side by side.

use super::LocalRay;
use super::probe::Corners;
use super::sight::Sight;
use crate::simd::{LANES, Row, Simd};
use glam::Vec3A;

/// Set in the first id of a packet whose leaf goes on in the next one.
const CONTINUES: u32 = 1 << 31;

/// An unused lane holds NaNs, which no test passes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Packet {
    /// By axis, then corner.
    coordinates: [[Row; 3]; 3],
    ids: [u32; LANES],
}

impl Packet {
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

    pub fn used_lanes(&self) -> usize {
        self.coordinates[0][0].0.iter().filter(|x| !x.is_nan()).count()
    }

    #[inline(always)]
    pub(super) fn corners(&self, lane: usize) -> [Vec3A; 3] {
        let [x, y, z] = &self.coordinates;
        [0, 1, 2].map(|corner| Vec3A::new(x[corner].0[lane], y[corner].0[lane], z[corner].0[lane]))
    }

    #[inline]
    pub(super) fn set_corners(&mut self, lane: usize, corners: [Vec3A; 3]) {
        for (axis, rows) in self.coordinates.iter_mut().enumerate() {
            for (row, corner) in rows.iter_mut().zip(corners) {
                row.0[lane] = corner[axis];
            }
        }
    }

    #[inline(always)]
    pub(super) fn lanes<S: Simd>(&self, simd: S) -> Corners<S> {
        let mut corners = [[simd.splat(0.0); 3]; 3];
        for (axis, rows) in self.coordinates.iter().enumerate() {
            for (corner, row) in corners.iter_mut().zip(rows) {
                corner[axis] = simd.load(row);
            }
        }
        corners
    }

    pub(super) fn set_id(&mut self, lane: usize, id: u32) {
        self.ids[lane] = id;
    }

    /// One ray against the eight triangles.
    #[inline(always)]
    pub fn sight<S: Simd>(&self, simd: S, ray: &LocalRay) -> Sight<S> {
        let mut corners = [[simd.splat(0.0); 3]; 3];
        for (corners, axis) in corners.iter_mut().zip(ray.shear.axes) {
            let [a, b, c] = &self.coordinates[axis as usize];
            *corners = [simd.load(a), simd.load(b), simd.load(c)];
        }
        Sight::new(simd, corners, ray)
    }
}
