//! A ray along one of a tree's own axes, which is the cheapest way to count the surfaces around a point.

use super::probe::{Boxes, Probe};
use super::{F32_ROUNDING, Frame, Packet};
use crate::exact::{Bounds, two_to};
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3A};

pub struct Shaft {
    start: Vec3A,
    /// A box around the ray, as far as it matters.
    min: Vec3A,
    max: Vec3A,
    axis: usize,
    forward: f32,
    /// How far the start and a corner near it may be off, together.
    blur: f32,
}

/// Lanes of a packet. The ray crosses the first two kinds from opposite sides, clear of edges and its start.
#[derive(Default)]
pub struct Passes {
    pub positive: u32,
    pub negative: u32,
    pub unsure: u32,
}

impl Shaft {
    /// The shortest way from `point` out of `bounds`. None if the frame cannot locate it.
    #[inline(always)]
    pub fn leaving(point: DVec3, bounds: &Bounds, frame: &Frame) -> Option<Self> {
        let (start, slack) = (frame.point(point), 2.0 * frame.slack_from(point));
        let (low, high) = frame.extent_from(point, bounds);
        if !(slack < two_to(-10) && (start.abs() + (high - low)).element_sum() < two_to(10)) {
            return None;
        }
        let (start, low, high) = (start.as_vec3a(), low.as_vec3a(), high.as_vec3a());
        let axis = (-low).min(high).min_position();
        let blur = 2.0 * F32_ROUNDING * start.abs().max_element() + slack as f32;
        let is_forward = high[axis] <= -low[axis];
        let way = Vec3A::AXES[axis] * std::hint::select_unpredictable(is_forward, high, low) * 1.001;
        let (min, max) =
            (start + way.min(Vec3A::ZERO) - 2.0 * blur, start + way.max(Vec3A::ZERO) + 2.0 * blur);
        Some(Self { start, min, max, axis, forward: if is_forward { 1.0 } else { -1.0 }, blur })
    }
}

impl Probe for Shaft {
    #[inline(always)]
    fn limit(&self, _: f64) -> f32 {
        0.0
    }

    #[inline(always)]
    fn meet_boxes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, _: f32) -> (u32, S::F32) {
        let mut gaps = boxes.min;
        for (axis, gap) in gaps.iter_mut().enumerate() {
            *gap = (*gap - simd.splat(self.max[axis])).max(simd.splat(self.min[axis]) - boxes.max[axis]);
        }
        (gaps[0].max(gaps[1]).max(gaps[2]).at_most(simd.splat(0.0)), simd.splat(0.0))
    }
}

impl Packet {
    #[inline(always)]
    pub fn pass<S: Simd>(&self, simd: S, shaft: &Shaft) -> Passes {
        let (met, _) = self.probe(simd, shaft, 0.0);
        if met == 0 {
            return Passes::default();
        }
        let mut corners = self.lanes(simd);
        for corner in &mut corners {
            for (axis, coordinate) in corner.iter_mut().enumerate() {
                *coordinate = *coordinate - simd.splat(shaft.start[axis]);
            }
            let [x, y, z] = *corner;
            *corner = match shaft.axis {
                0 => [y, z, x],
                1 => [z, x, y],
                _ => [x, y, z],
            };
        }
        let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = corners;
        let (u, v, w) = (bx.mul_sub(cy, by * cx), cx.mul_sub(ay, cy * ax), ax.mul_sub(by, ay * bx));
        let width = ax.abs().max(bx.abs()).max(cx.abs().max(ay.abs())).max(by.abs().max(cy.abs()));
        let blur = width.mul_add(simd.splat(4.0 * F32_ROUNDING), simd.splat(shaft.blur));
        let (zero, error) = (simd.splat(0.0), (width + blur) * (blur * simd.splat(4.0)));
        let (least, most) = (u.min(v).min(w), u.max(v).max(w));
        let near = met & (zero - error).at_most(least.max(zero - most));
        if near == 0 {
            return Passes::default();
        }

        // The height of the crossing, times the signed area.
        let ahead = u.mul_add(az, v.mul_add(bz, w * cz)) * simd.splat(shaft.forward);
        let depth = az.abs().max(bz.abs()).max(cz.abs());
        let depth_blur = depth.mul_add(simd.splat(8.0 * F32_ROUNDING), simd.splat(shaft.blur));
        let doubt = (u + v + w).abs().mul_add(depth_blur, error * simd.splat(4.0) * (depth + depth_blur));
        let doubt = doubt + simd.splat(two_to(-120) as f32);
        let (positive, negative) = (near & error.at_most(least), near & error.at_most(zero - most));
        let (above, below) = (doubt.at_most(ahead), doubt.at_most(zero - ahead));
        Passes {
            positive: positive & above,
            negative: negative & below,
            unsure: near & !((positive | negative) & (above | below)),
        }
    }
}
