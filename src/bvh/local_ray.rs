//! A ray in a tree's coordinates, ready for the f32 kernels.
//!
//! Its parameter, the *place*, is the coordinate on the axis that it runs along most, negated if it
//! runs down that axis. So its f32 error at any point is relative to that point's own coordinates,
//! however far away the ray began.

use super::local_box::LocalBox;
use super::node::Node;
use super::walk::Sieve;
use super::{F32_ROUNDING, Frame};
use crate::exact::{Ray, T_ERROR, two_to};
use crate::simd::{Lanes, Side, Simd};
use glam::{DVec3, Vec3};

/// Stands in for a zero slope, whose reciprocal would turn a box test into NaN.
const LEAST_SLOPE: f32 = two_to(-30) as f32;
/// A line that passes this far from the origin misses -1..1 by more than any accepted slack.
const MISSES: f32 = 8.0;

/// A world ray with a direction of moderate length, which no frame can overflow or underflow.
#[derive(Clone, Copy)]
pub struct Course {
    origin: DVec3,
    heading: DVec3,
    /// `direction = heading * stretch`.
    stretch: f64,
    t_min: f64,
}

impl Course {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let mut course = Self::ordinary(ray);
        if !Self::is_ordinary(ray) {
            course.stretch = if ray.direction.abs().element_sum() < 1.0 { two_to(-700) } else { two_to(700) };
            course.heading /= course.stretch;
        }
        course
    }

    #[inline(always)]
    pub(super) fn ordinary(ray: &Ray) -> Self {
        Self { origin: ray.origin, heading: ray.direction, stretch: 1.0, t_min: ray.t_min }
    }

    /// Whether `t` stays in f64's normal range, so that places order hits as their reported `t` does.
    #[inline(always)]
    pub fn is_ordinary(ray: &Ray) -> bool {
        let length = ray.direction.abs().element_sum();
        (length >= two_to(-300)) & (length < two_to(300))
    }

    /// Its origin, heading and slack in a frame, and whether they say anything.
    #[inline(always)]
    pub(super) fn seen_in(&self, frame: &Frame) -> ((DVec3, DVec3, f64), bool) {
        let (heading, slack) = (frame.vector(self.heading), frame.slack_from(self.origin));
        let length = heading.abs().element_sum();
        let is_located = (slack < 1.0) & (length > two_to(-900)) & (length < f64::INFINITY);
        ((frame.point(self.origin), heading, slack), is_located)
    }
}

#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Axis {
    #[default]
    X,
    Y,
    Z,
}

/// What the box test needs on one axis: a side is met at the place `plane * reciprocal - shift`.
#[derive(Clone, Copy, Default)]
pub struct Slab {
    pub near: Side,
    pub far: Side,
    pub reciprocal: f32,
    pub near_shift: f32,
    pub far_shift: f32,
}

/// What the triangle test needs: across the ray, it is at `offset + slope * place`.
#[derive(Clone, Copy, Default)]
pub struct Shear {
    /// The two axes across the ray, then the one along it.
    pub axes: [Axis; 3],
    pub forward: f32,
    pub slope: [f32; 2],
    pub offset: [f32; 2],
    pub blur: f32,
    pub depth_blur: f32,
}

#[derive(Clone, Copy)]
pub struct LocalRay {
    pub(super) slabs: [Slab; 3],
    pub(super) shear: Shear,
    /// No hit that counts lies before this place.
    pub(super) start: f32,
}

/// How a ray's `t` turns into places.
pub struct Timing {
    /// The place at `t = 0`, plus its uncertainty.
    late_origin: f64,
    rate: f64,
    stretch: f64,
}

impl Timing {
    /// A place past every hit whose reported parameter is at most `t`.
    #[inline(always)]
    pub fn place_after(&self, t: f64) -> f32 {
        let place = (self.late_origin + t * self.stretch * self.rate) as f32;
        if place < MISSES { place } else { MISSES }
    }
}

impl LocalRay {
    /// None if the line passes the whole tree by.
    #[inline(always)]
    pub fn new(course: &Course, frame: &Frame) -> Option<(Self, Timing)> {
        let (ray, timing, is_near) = match course.seen_in(frame) {
            (seen, true) => Self::along(course, seen, seen.2),
            // The frame cannot locate this ray, so every box and triangle must pass.
            (_, false) => Self::along(course, (DVec3::ZERO, DVec3::Z, 4.0), f64::INFINITY),
        };
        is_near.then_some((ray, timing))
    }

    /// The ray, and whether it comes near the tree. There is no branch here, so a loop of these vectorises.
    #[inline(always)]
    pub(super) fn along(
        course: &Course,
        (origin, heading, slack): (DVec3, DVec3, f64),
        doubt: f64,
    ) -> (Self, Timing, bool) {
        let size = heading.abs();
        let rate = size.max_element();
        let dominant = (size.x == rate, size.y == rate);
        let forward = 1f64.copysign(by_role(dominant, heading.to_array())[2]);
        let origin_place = by_role(dominant, origin.to_array())[2] * forward;
        let slope = heading * (1.0 / rate);
        let offset = (origin - slope * origin_place).as_vec3();
        let distance = offset.abs().max_element();
        // The last term is for a `t` that underflows.
        let underflow = course.stretch * f64::MIN_POSITIVE * (rate + 1.0);
        let doubt = doubt + 4.0 * T_ERROR * origin_place.abs() + underflow;

        let (slope, slack) = (slope.as_vec3(), slack as f32);
        let reciprocal = slope.abs().max(Vec3::splat(LEAST_SLOPE)).copysign(slope).recip();
        let slab = |reciprocal: f32, offset: f32| {
            let (shift, widening) = (offset * reciprocal, reciprocal.abs() * slack);
            let (near, far) =
                if reciprocal < 0.0 { (Side::High, Side::Low) } else { (Side::Low, Side::High) };
            Slab { near, far, reciprocal, near_shift: shift + widening, far_shift: shift - widening }
        };
        let (slopes, offsets) = (by_role(dominant, slope.to_array()), by_role(dominant, offset.to_array()));
        let start = ((origin_place - doubt) + course.t_min * course.stretch * rate) as f32;
        let ray = Self {
            slabs: [slab(reciprocal.x, offset.x), slab(reciprocal.y, offset.y), slab(reciprocal.z, offset.z)],
            shear: Shear {
                axes: by_role(dominant, [Axis::X, Axis::Y, Axis::Z]),
                forward: forward as f32,
                slope: [slopes[0], slopes[1]],
                offset: [offsets[0], offsets[1]],
                blur: 4.0 * F32_ROUNDING * distance + 2.0 * slack,
                depth_blur: 2.0 * doubt as f32,
            },
            start: if start > -MISSES { start } else { -MISSES },
        };
        (ray, Timing { late_origin: origin_place + doubt, rate, stretch: course.stretch }, distance <= MISSES)
    }

    /// The places at which it enters and leaves each of a node's boxes, within its start and `limit`.
    #[inline(always)]
    pub(super) fn span<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (S::F32, S::F32) {
        let (mut entries, mut exits) = ([simd.splat(0.0); 3], [simd.splat(0.0); 3]);
        for (axis, (sides, slab)) in node.planes.iter().zip(&self.slabs).enumerate() {
            let reciprocal = simd.splat(slab.reciprocal);
            entries[axis] = simd.load(slab.near.of(sides)).mul_sub(reciprocal, simd.splat(slab.near_shift));
            exits[axis] = simd.load(slab.far.of(sides)).mul_sub(reciprocal, simd.splat(slab.far_shift));
        }
        (
            entries[0].max(entries[1]).max(entries[2].max(simd.splat(self.start))),
            exits[0].min(exits[1]).min(exits[2].min(simd.splat(limit))),
        )
    }

    /// `span` for one box.
    #[inline(always)]
    pub(super) fn meets(&self, bounds: &LocalBox, limit: f32) -> bool {
        let (mut entry, mut exit) = (self.start, limit);
        for (axis, slab) in self.slabs.iter().enumerate() {
            let (low, high) = (bounds.min[axis] * slab.reciprocal, bounds.max[axis] * slab.reciprocal);
            let (near, far) = if slab.reciprocal < 0.0 { (high, low) } else { (low, high) };
            let (near, far) = (near - slab.near_shift, far - slab.far_shift);
            (entry, exit) = (if near > entry { near } else { entry }, if far < exit { far } else { exit });
        }
        entry <= exit
    }
}

impl Sieve for LocalRay {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let (entry, exit) = self.span(simd, node, limit);
        (entry.at_most(exit), entry)
    }
}

/// The two values across a ray and the one along it, given whether it runs most along x, or else y.
#[inline(always)]
fn by_role<T: Copy>((along_x, along_y): (bool, bool), [x, y, z]: [T; 3]) -> [T; 3] {
    let choose = |for_x, for_y, for_z| {
        if along_x {
            for_x
        } else if along_y {
            for_y
        } else {
            for_z
        }
    };
    [choose(y, z, x), choose(z, x, y), choose(x, y, z)]
}
