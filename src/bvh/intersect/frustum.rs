//! A beam in a BVH's coordinates, and its test against boxes: the slab test in interval arithmetic (Wald, Boulos and
//! Shirley, 2007).

use super::beam::{Beam, LONGEST, Rectangles};
use super::query::{NodeTest, Query};
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::exact::two_to;
use crate::simd::{Baseline, LANES, Lanes, Row, Simd};
use glam::{DMat3, DVec3, Vec3};

/// A bound on the f64 error of a beam's axes in a frame, relative to the frame's stretch.
pub(super) const AXIS_ERROR: f64 = two_to(-44);
/// Past every depth that a located beam can have.
const DEEPEST: f32 = two_to(100) as f32;

pub struct LocalBeam<'b> {
    pub(super) beam: &'b Beam,
    pub(super) origin: DVec3,
    pub(super) axes: DMat3,
    pub(super) error: f64,
    pub(super) stretch: f64,
}

impl<'b> LocalBeam<'b> {
    /// None if the frame cannot locate the beam well enough.
    #[inline(always)]
    pub fn new(beam: &'b Beam, frame: &Frame) -> Option<Self> {
        let (origin, error, stretch) =
            (frame.point(beam.origin()), frame.error_from(beam.origin()), frame.stretch);
        let DMat3 { x_axis, y_axis, z_axis } = beam.axes;
        let axes = DMat3::from_cols(frame.vector(x_axis), frame.vector(y_axis), frame.vector(z_axis));
        let reach =
            origin.abs().element_sum() + stretch * f64::from(1.0 + 2.0 * beam.radius + beam.origin_depth);
        (error < 1.0 && stretch > two_to(-40) && reach < f64::from(LONGEST)).then_some(Self {
            beam,
            origin,
            axes,
            error,
            stretch,
        })
    }

    #[inline(always)]
    pub fn whole(&self, simd: impl Simd) -> Frusta {
        self.frusta(simd, &self.beam.bounds)
    }

    #[inline(always)]
    pub fn bundles(&self, simd: impl Simd) -> Frusta {
        self.frusta(simd, &self.beam.bundle_bounds)
    }

    /// On each axis: how far a ray's offset may be off, and its slope.
    #[inline(always)]
    pub(super) fn margins(&self) -> [Vec3; 2] {
        let Beam { radius, origin_depth, .. } = *self.beam;
        let [right, up, ahead] = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis].map(DVec3::as_vec3);
        let (rounding, spread) = (16.0 * F32_ROUNDING, (right.abs() + up.abs()) * radius);
        let offset = rounding * self.origin.as_vec3().abs() + 128.0 * self.error as f32;
        let least_slope = 8.0 * (AXIS_ERROR * self.stretch) as f32;
        match self.beam.is_perspective() {
            true => [offset, rounding * (ahead.abs() + spread) + least_slope],
            false => [
                offset
                    + rounding * (spread + ahead.abs() * origin_depth)
                    + least_slope * (radius + origin_depth),
                Vec3::ZERO,
            ],
        }
    }

    /// On each axis, a frustum at depth `d` lies between two planes, each at some `offset + slope * d`.
    #[inline(always)]
    fn frusta<S: Simd>(&self, simd: S, bounds: &Rectangles) -> Frusta {
        let [right, up, ahead] = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis].map(DVec3::as_vec3);
        let (origin, least_slope) = (self.origin.as_vec3(), (AXIS_ERROR * self.stretch) as f32);
        let [offset_margin, slope_margin] = self.margins();
        let [x, y] = [simd.load(&bounds.centre[0]), simd.load(&bounds.centre[1])];
        let [width, height] = [simd.load(&bounds.half_size[0]), simd.load(&bounds.half_size[1])];
        let (zero, infinity) = (simd.splat(0.0), simd.splat(f32::INFINITY));
        let start = self.beam.flip(simd, simd.load(&bounds.ceiling)).max(simd.splat(-DEEPEST));
        let mut frusta = Frusta { start: start.to_row(), ..Frusta::EVERYTHING };
        for (axis, sides) in frusta.sides.iter_mut().enumerate() {
            let (right, up) = (simd.splat(right[axis]), simd.splat(up[axis]));
            let (centre, half) = (x.mul_add(right, y * up), width.mul_add(right.abs(), height * up.abs()));
            // A box's low side is tested against the frustum's high plane.
            for (side, sign) in sides.iter_mut().zip([1.0, -1.0]) {
                let edge = half.mul_add(simd.splat(sign), centre);
                let mut offset = simd.splat(origin[axis] + sign * offset_margin[axis]);
                let mut slope = simd.splat(ahead[axis] + sign * slope_margin[axis]);
                if self.beam.is_perspective() {
                    slope = slope + edge
                } else {
                    offset = offset + edge
                }
                let least = simd.splat(least_slope);
                let scale = simd.splat(1.0) / slope.abs().if_at_most(least, least, slope);
                let cap = zero.if_at_most(scale * simd.splat(sign), infinity, zero - infinity);
                *side = Side { scale: scale.to_row(), shift: (offset * scale).to_row(), cap: cap.to_row() };
            }
        }
        frusta
    }
}

/// One side of a box is reached at the depth `plane * scale - shift`.
#[derive(Clone, Copy)]
struct Side {
    scale: Row,
    shift: Row,
    /// Infinity where the frustum meets the box only after that depth, and minus infinity where only before.
    cap: Row,
}

/// Eight frusta, or one in every lane.
pub struct Frusta {
    /// By axis, then low and high side.
    sides: [[Side; 2]; 3],
    start: Row,
}

impl Frusta {
    /// Meets every box that is not empty, at the earliest depth.
    const EVERYTHING: Self = {
        let (shift, cap) = (Row([2.0 * DEEPEST; LANES]), Row([f32::INFINITY; LANES]));
        let sides =
            [Side { scale: Row([1.0; LANES]), shift, cap }, Side { scale: Row([-1.0; LANES]), shift, cap }];
        Self { sides: [sides; 3], start: Row([-DEEPEST; LANES]) }
    };

    /// A bit for each lane whose frustum meets its box by the depth `limit`, and the depths of entry.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, planes: [[S::F32; 2]; 3], limit: S::F32) -> (u32, S::F32) {
        let (mut entries, mut exits) = ([simd.load(&self.start); 2], [limit.min(simd.splat(DEEPEST)); 2]);
        for (planes, sides) in planes.iter().zip(&self.sides) {
            for (at, side) in sides.iter().enumerate() {
                let depth = planes[at].mul_sub(simd.load(&side.scale), simd.load(&side.shift));
                entries[at] = entries[at].max(depth.min(simd.load(&side.cap)));
                exits[at] = exits[at].min(depth.max(simd.load(&side.cap)));
            }
        }
        let entry = entries[0].max(entries[1]);
        (entry.at_most(exits[0].min(exits[1])), entry)
    }

    /// A bit for each of the frusta that meets one child's box within its own limit.
    #[inline(always)]
    pub(in crate::bvh) fn meeting<S: Simd>(&self, simd: S, node: &Node, slot: usize, limits: &Row) -> u32 {
        let mut planes = [[simd.splat(0.0); 2]; 3];
        for (planes, [low, high]) in planes.iter_mut().zip(&node.planes) {
            *planes = [simd.splat(low.0[slot]), simd.splat(high.0[slot])];
        }
        self.test(simd, planes, simd.load(limits)).0
    }
}

/// The reach is a depth.
impl NodeTest for Frusta {
    #[inline(always)]
    fn limit(&self, depth: f64) -> f32 {
        depth as f32
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let mut planes = [[simd.splat(0.0); 2]; 3];
        for (planes, [low, high]) in planes.iter_mut().zip(&node.planes) {
            *planes = [simd.load(low), simd.load(high)];
        }
        self.test(simd, planes, simd.splat(limit))
    }
}

impl Query for Beam {
    type Local = Frusta;

    fn seen_in(&self, frame: &Frame) -> Frusta {
        LocalBeam::new(self, frame).map_or(Frusta::EVERYTHING, |local| local.whole(Baseline))
    }
}
