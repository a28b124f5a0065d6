//! A ray along one of a BVH's own axes, which is the cheapest way to count the surfaces around a point.

use super::boxes::BoxOverlap;
use super::region::Boxes;
use crate::bvh::aabb::{Aabb, F32_ROUNDING};
use crate::bvh::block::TriangleBlock;
use crate::bvh::frame::Frame;
use crate::exact::{Bounds, two_to};
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3A};

pub struct AxisRay {
    start: Vec3A,
    /// A box around the ray, as far as it matters.
    pub bounds: BoxOverlap,
    axis: usize,
    forward: f32,
    /// How far the start and a corner near it may be off, together.
    error: f32,
}

/// Lanes of a block. The ray crosses the first two kinds from opposite sides, clear of edges and its start.
#[derive(Default)]
pub struct AxisCrossings {
    pub positive: u32,
    pub negative: u32,
    pub unsure: u32,
}

impl AxisRay {
    /// The shortest way from `point` out of `bounds`. None if the frame cannot locate it.
    #[inline(always)]
    pub fn leaving(point: DVec3, bounds: &Bounds, frame: &Frame) -> Option<Self> {
        let (start, frame_error) = (frame.point(point), 2.0 * frame.error_from(point));
        let (low, high) = frame.extent_from(point, bounds);
        if !(frame_error < two_to(-10) && (start.abs() + (high - low)).element_sum() < two_to(10)) {
            return None;
        }
        let (start, low, high) = (start.as_vec3a(), low.as_vec3a(), high.as_vec3a());
        let axis = (-low).min(high).min_position();
        let error = 2.0 * F32_ROUNDING * start.abs().max_element() + frame_error as f32;
        let is_forward = high[axis] <= -low[axis];
        let way = Vec3A::AXES[axis] * std::hint::select_unpredictable(is_forward, high, low) * 1.001;
        let (min, max) =
            (start + way.min(Vec3A::ZERO) - 2.0 * error, start + way.max(Vec3A::ZERO) + 2.0 * error);
        Some(Self {
            start,
            bounds: BoxOverlap(Aabb { min, max }),
            axis,
            forward: if is_forward { 1.0 } else { -1.0 },
            error,
        })
    }
}

impl TriangleBlock {
    #[inline(always)]
    pub fn test_axis_ray<S: Simd>(&self, simd: S, ray: &AxisRay) -> AxisCrossings {
        let mut corners = self.corners(simd);
        let met = Boxes::around(simd, &corners).overlapping(simd, &ray.bounds.0)
            & corners[0][0].at_most(corners[0][0]);
        if met == 0 {
            return AxisCrossings::default();
        }
        for corner in &mut corners {
            for (axis, coordinate) in corner.iter_mut().enumerate() {
                *coordinate = *coordinate - simd.splat(ray.start[axis]);
            }
            let [x, y, z] = *corner;
            *corner = match ray.axis {
                0 => [y, z, x],
                1 => [z, x, y],
                _ => [x, y, z],
            };
        }
        let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = corners;
        let (u, v, w) = (bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx));
        let width = ax.abs().max(bx.abs()).max(cx.abs().max(ay.abs())).max(by.abs().max(cy.abs()));
        let error = width.mul_add(simd.splat(4.0 * F32_ROUNDING), simd.splat(ray.error));
        let (zero, edge_error) = (simd.splat(0.0), (width + error) * (error * simd.splat(4.0)));
        let (least, most) = (u.min(v).min(w), u.max(v).max(w));
        let near = met & (zero - edge_error).at_most(least.max(zero - most));
        if near == 0 {
            return AxisCrossings::default();
        }

        // The height of the crossing, times the signed area.
        let ahead = u.mul_add(az, v.mul_add(bz, w * cz)) * simd.splat(ray.forward);
        let depth = az.abs().max(bz.abs()).max(cz.abs());
        let depth_error = depth.mul_add(simd.splat(8.0 * F32_ROUNDING), simd.splat(ray.error));
        let height_error =
            (u + v + w).abs().mul_add(depth_error, edge_error * simd.splat(4.0) * (depth + depth_error));
        let height_error = height_error + simd.splat(two_to(-120) as f32);
        let (positive, negative) = (near & edge_error.at_most(least), near & edge_error.at_most(zero - most));
        let (above, below) = (height_error.at_most(ahead), height_error.at_most(zero - ahead));
        AxisCrossings {
            positive: positive & above,
            negative: negative & below,
            unsure: near & !((positive | negative) & (above | below)),
        }
    }
}
