//! The f32 test of a ray against eight triangles.

use super::{F32_ROUNDING, LocalRay};
use crate::simd::{Lanes, Row, Simd};

/// How the triangles look from along the ray.
#[derive(Clone, Copy)]
pub struct Sight<S: Simd> {
    /// The corners' weights and places.
    weights: [S::F32; 3],
    places: [S::F32; 3],
    /// A bound on the error of each weight.
    error: S::F32,
}

/// The triangles that the ray may hit, and where.
#[derive(Clone, Copy)]
pub struct Candidates<S: Simd> {
    /// The earliest place of each crossing that is possible, and infinity elsewhere.
    pub earliest: S::F32,
    /// The latest place of each crossing that is certain and after the ray's start, and infinity elsewhere.
    pub proved_by: S::F32,
    /// Negative where the triangle is certainly pierced.
    pub doubt: S::F32,
}

impl<S: Simd> Sight<S> {
    /// Shears each triangle so that the ray becomes a point. `corners` go by the ray's axes, then by corner.
    #[inline(always)]
    pub(super) fn new(simd: S, [x, y, z]: [[S::F32; 3]; 3], LocalRay { shear, .. }: &LocalRay) -> Self {
        let forward = simd.splat(shear.forward);
        let places = [z[0] * forward, z[1] * forward, z[2] * forward];
        let [ax, bx, cx] = sheared(x, places, simd.splat(shear.slope[0]), simd.splat(shear.offset[0]));
        let [ay, by, cy] = sheared(y, places, simd.splat(shear.slope[1]), simd.splat(shear.offset[1]));
        let weights = [bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx)];

        let width = ax.abs().max(bx.abs()).max(cx.abs().max(ay.abs())).max(by.abs().max(cy.abs()));
        let depth = z[0].abs().max(z[1].abs()).max(z[2].abs());
        let blur = depth.mul_add(simd.splat(6.0 * F32_ROUNDING), simd.splat(shear.blur));
        let blur = width.mul_add(simd.splat(4.0 * F32_ROUNDING), blur);
        Self { weights, places, error: (width + blur) * (blur * simd.splat(4.0)) }
    }

    #[inline(always)]
    pub(super) fn blank(simd: S) -> Self {
        let zero = simd.splat(0.0);
        Self { weights: [zero; 3], places: [zero; 3], error: zero }
    }

    /// Negative when all three edges agree on a side.
    #[inline(always)]
    fn disagreement(&self, simd: S) -> S::F32 {
        let [u, v, w] = self.weights;
        u.max(v).max(w).min(simd.splat(0.0) - u.min(v).min(w))
    }

    #[inline(always)]
    pub fn may_pierce(&self, simd: S) -> bool {
        self.disagreement(simd).at_most(self.error) != 0
    }

    #[inline(always)]
    pub fn candidates(&self, simd: S, ray: &LocalRay) -> Candidates<S> {
        let Self { weights: [u, v, w], places: [a, b, c], error } = *self;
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
        let margin = depth.mul_add(simd.splat(16.0 * F32_ROUNDING), simd.splat(ray.shear.depth_blur));
        let earliest = (along - spread).max(nearest) - margin;
        let latest = (along + spread).min(farthest) + margin;

        let (disagreement, never) = (self.disagreement(simd), simd.splat(f32::INFINITY));
        let (doubt, start) = (disagreement + error, simd.splat(ray.start));
        Candidates {
            earliest: disagreement.if_at_most(error, start.if_at_most(latest, earliest, never), never),
            proved_by: doubt.if_at_most(simd.splat(0.0), start.if_at_most(earliest, latest, never), never),
            doubt,
        }
    }
}

impl<S: Simd> Candidates<S> {
    /// Forgets all but `lanes`.
    #[inline(always)]
    pub fn keep(&mut self, simd: S, lanes: u32) {
        let floors =
            std::array::from_fn(
                |lane| if lanes >> lane & 1 != 0 { f32::NEG_INFINITY } else { f32::INFINITY },
            );
        let floors = simd.load(&Row(floors));
        (self.earliest, self.proved_by) = (self.earliest.max(floors), self.proved_by.max(floors));
    }
}

/// How far each corner lies from the ray on one of the two axes across it.
#[inline(always)]
fn sheared<F: Lanes>(across: [F; 3], places: [F; 3], slope: F, offset: F) -> [F; 3] {
    [
        across[0] - places[0].mul_add(slope, offset),
        across[1] - places[1].mul_add(slope, offset),
        across[2] - places[2].mul_add(slope, offset),
    ]
}
