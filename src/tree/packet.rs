//! Eight triangles side by side, and the f32 test of a ray against them.

use super::probe::Corners;
use super::{F32_ROUNDING, LocalRay};
use crate::simd::{LANES, Lanes, Row, Simd};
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

/// The lanes that a ray may hit, and where along it.
pub struct Candidates {
    pub maybe: u32,
    /// The lanes that are certainly pierced, after the ray's start.
    pub surely: u32,
    pub earliest: [f32; LANES],
    pub latest: [f32; LANES],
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

    #[inline]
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

    /// Shears the triangles so that the ray becomes a point, and asks which of them hold it.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, ray: &LocalRay, limit: f32) -> Option<Candidates> {
        let rows = |role: usize| {
            let rows = &self.coordinates[ray.shear.axes[role].min(2) as usize];
            rows.each_ref()
        };
        let [z0, z1, z2] = rows(2);
        let forward = simd.splat(ray.shear.forward);
        let (sa, sb, sc) = (simd.load(z0) * forward, simd.load(z1) * forward, simd.load(z2) * forward);
        let [ax, bx, cx] = sheared(simd, rows(0), [sa, sb, sc], ray.shear.slope[0], ray.shear.offset[0]);
        let [ay, by, cy] = sheared(simd, rows(1), [sa, sb, sc], ray.shear.slope[1], ray.shear.offset[1]);
        let (u, v, w) = (bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx));

        let width = ax.abs().max(bx.abs()).max(cx.abs().max(ay.abs())).max(by.abs().max(cy.abs()));
        let (nearest, farthest) = (sa.min(sb).min(sc), sa.max(sb).max(sc));
        let depth = nearest.abs().max(farthest.abs());
        let rounding = simd.splat(6.0 * F32_ROUNDING);
        let blur = depth.mul_add(rounding, simd.splat(ray.shear.blur));
        let blur = width.mul_add(simd.splat(4.0 * F32_ROUNDING), blur);
        let error = (width + blur) * (blur * simd.splat(4.0));
        // Positive when all three edges agree on a side.
        let agreement = u.min(v).min(w).max(simd.splat(0.0) - u.max(v).max(w));
        let pierced = (simd.splat(0.0) - error).at_most(agreement);
        if pierced == 0 {
            return None;
        }

        let floor = error * simd.splat(0.25);
        let (u, v, w) = (u.abs() + floor, v.abs() + floor, w.abs() + floor);
        let share = simd.splat(1.0) / (u + v + w);
        let along = (u * share).mul_add(sa, (v * share).mul_add(sb, w * share * sc));
        let spread = (farthest - nearest) * (error * simd.splat(8.0) * share);
        let margin = depth.mul_add(simd.splat(16.0 * F32_ROUNDING), simd.splat(ray.shear.depth_blur));
        let earliest = (along - spread).max(nearest) - margin;
        let latest = (along + spread).min(farthest) + margin;
        let start = simd.splat(ray.start);
        let maybe = pierced & start.at_most(latest) & earliest.at_most(simd.splat(limit));
        let surely = maybe & error.at_most(agreement) & start.at_most(earliest);
        (maybe != 0).then_some(Candidates {
            maybe,
            surely,
            earliest: earliest.to_array(),
            latest: latest.to_array(),
        })
    }
}

/// How far each corner lies from the ray on one of the two axes across it.
#[inline(always)]
fn sheared<S: Simd>(simd: S, rows: [&Row; 3], along: [S::F32; 3], slope: f32, offset: f32) -> [S::F32; 3] {
    let (slope, offset) = (simd.splat(slope), simd.splat(offset));
    [
        simd.load(rows[0]) - along[0].mul_add(slope, offset),
        simd.load(rows[1]) - along[1].mul_add(slope, offset),
        simd.load(rows[2]) - along[2].mul_add(slope, offset),
    ]
}
