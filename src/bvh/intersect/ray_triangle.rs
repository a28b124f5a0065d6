//! A ray against eight triangles: the watertight test of Woop, Benthin and Wald (2013), with error bounds.

use super::candidates::Candidates;
use super::ray::{Cull, RaySetup};
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::TriangleBlock;
use crate::simd::{Lanes, Simd};

/// The first half of the test, which rules out most triangles.
#[derive(Clone, Copy)]
pub struct EdgeFunctions<S: Simd> {
    /// Of the edge opposite each corner. For a hit from the front, all three have the sign of `-forward`.
    values: [S::F32; 3],
    depths: [S::F32; 3],
    /// A bound on the error of each value.
    error: S::F32,
    /// Negative when all three agree on a side that is not culled.
    disagreement: S::F32,
}

impl TriangleBlock {
    /// Shears each triangle so that the ray becomes a point.
    #[inline(always)]
    pub fn edge_functions<S: Simd>(
        &self,
        simd: S,
        RaySetup { shear, .. }: &RaySetup,
        cull: Cull,
    ) -> EdgeFunctions<S> {
        let (zero, forward) = (simd.splat(0.0), simd.splat(shear.forward));
        let mut corners = [[zero; 2]; 3];
        for (corners, axis) in corners.iter_mut().zip(shear.axes) {
            let [a, b] = &self.coordinates[axis as usize];
            *corners = [simd.load(a), simd.load(b)];
        }
        let [x, y, z] = corners;
        let depths = [z[0] * forward, z[1] * forward, z[0].swap_pairs() * forward];
        let [ax, bx, cx] = sheared(x, depths, simd.splat(shear.slope[0]), simd.splat(shear.offset[0]));
        let [ay, by, cy] = sheared(y, depths, simd.splat(shear.slope[1]), simd.splat(shear.offset[1]));
        let values @ [u, v, w] = [bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx)];

        let width = ax.abs().max(ay.abs());
        let width = width.max(width.swap_pairs()).max(bx.abs().max(by.abs()));
        let depth = z[0].abs().max(depths[2].abs()).max(z[1].abs());
        let shift = depth.mul_add(simd.splat(6.0 * F32_ROUNDING), simd.splat(shear.error));
        let shift = width.mul_add(simd.splat(4.0 * F32_ROUNDING), shift);
        // A lane that is not in use gets an error of NaN, which fails every test.
        let error = (width + shift) * (shift * z[1].mul_add(zero, simd.splat(4.0)));
        let disagreement = if cull == Cull::None {
            u.max(v).max(w).min(zero - u.min(v).min(w))
        } else {
            let sign = forward * simd.splat(if cull == Cull::Back { 1.0 } else { -1.0 });
            (u * sign).max(v * sign).max(w * sign)
        };
        EdgeFunctions { values, depths, error, disagreement }
    }
}

impl<S: Simd> EdgeFunctions<S> {
    #[inline(always)]
    pub(in crate::bvh) fn blank(simd: S) -> Self {
        let zero = simd.splat(0.0);
        Self { values: [zero; 3], depths: [zero; 3], error: zero, disagreement: zero }
    }

    #[inline(always)]
    pub fn may_pierce(&self) -> bool {
        self.disagreement.at_most(self.error) != 0
    }

    /// Of the triangles that the ray surely pierces, those that it meets from one of the two sides.
    #[inline(always)]
    pub(super) fn positive_lanes(&self) -> u32 {
        self.values[0].unsigned_lanes()
    }

    #[inline(always)]
    pub fn candidates(&self, simd: S, ray: &RaySetup) -> Candidates<S> {
        let Self { values: [u, v, w], depths: [a, b, c], error, disagreement } = *self;
        let quarter = simd.splat(0.25);
        let (u, v, w) = (
            error.mul_add(quarter, u.abs()),
            error.mul_add(quarter, v.abs()),
            error.mul_add(quarter, w.abs()),
        );
        let share = simd.splat(1.0) / (u + v + w);
        let along = (u * share).mul_add(a, (v * share).mul_add(b, w * share * c));
        let (nearest, farthest) = (a.min(b).min(c), a.max(b).max(c));
        let spread = (farthest - nearest) * (error * simd.splat(8.0) * share);
        let depth = farthest.max(simd.splat(0.0) - nearest);
        let margin = depth.mul_add(simd.splat(16.0 * F32_ROUNDING), simd.splat(ray.shear.depth_error));
        let earliest = (along - spread).max(nearest) - margin;
        let latest = (along + spread).min(farthest) + margin;

        let never = simd.splat(f32::INFINITY);
        let (uncertainty, start) = (disagreement + error, simd.splat(ray.start));
        Candidates {
            earliest: disagreement.if_at_most(error, start.if_at_most(latest, earliest, never), never),
            proved_by: uncertainty.if_at_most(
                simd.splat(0.0),
                start.if_at_most(earliest, latest, never),
                never,
            ),
            uncertainty,
        }
    }
}

/// How far each corner lies from the ray on one of the two axes across it.
#[inline(always)]
fn sheared<F: Lanes>([a, b]: [F; 2], depths: [F; 3], slope: F, offset: F) -> [F; 3] {
    let a = a - depths[0].mul_add(slope, offset);
    [a, b - depths[1].mul_add(slope, offset), a.swap_pairs()]
}
