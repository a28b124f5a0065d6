//! A ray in a tree's coordinates, ready for the f32 kernels.
//!
//! Its parameter, the *place*, is the coordinate on the axis that it runs along most, negated if it
//! runs down that axis. So its f32 error at any point is relative to that point's own coordinates,
//! however far away the ray began.

use super::node::Node;
use super::walk::Sieve;
use super::{F32_ROUNDING, Frame};
use crate::exact::{Ray, T_ERROR, two_to};
use crate::simd::{Lanes, Simd};
use glam::{DVec3, Vec3A};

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
        let length = ray.direction.abs().element_sum();
        let mut course = Self { origin: ray.origin, heading: ray.direction, stretch: 1.0, t_min: ray.t_min };
        if !(two_to(-300)..two_to(300)).contains(&length) {
            course.stretch = if length < 1.0 { two_to(-700) } else { two_to(700) };
            course.heading /= course.stretch;
        }
        course
    }

    /// Whether `t` stays in f64's normal range, so that places order hits as their reported `t` does.
    #[inline(always)]
    pub fn is_ordinary(&self) -> bool {
        self.stretch == 1.0
    }
}

/// What the box test needs: a side is met at the place `plane * reciprocal - shift`.
pub(super) struct Slabs {
    /// A bit for each axis that the ray runs down.
    pub descending: u32,
    pub reciprocal: Vec3A,
    pub near_shift: Vec3A,
    pub far_shift: Vec3A,
}

/// What the triangle test needs: across the ray, it is at `offset + slope * place`.
pub(super) struct Shear {
    /// The two axes across the ray, then the one along it.
    pub axes: [u32; 3],
    pub forward: f32,
    pub slope: [f32; 2],
    pub offset: [f32; 2],
    pub blur: f32,
    pub depth_blur: f32,
}

pub struct LocalRay {
    pub(super) slabs: Slabs,
    pub(super) shear: Shear,
    /// No hit that counts lies before this place.
    pub(super) start: f32,
    /// The place at `t = 0`, plus its uncertainty.
    late_origin: f64,
    rate: f64,
    stretch: f64,
}

impl LocalRay {
    /// None if the line passes the whole tree by.
    #[inline(always)]
    pub fn new(course: &Course, frame: &Frame) -> Option<Self> {
        let (mut origin, mut heading) = (frame.point(course.origin), frame.vector(course.heading));
        let mut slack = frame.slack_from(course.origin);
        let mut rate = heading.abs().max_element();
        let mut doubt = slack;
        if !(slack < 1.0 && rate > two_to(-900) && heading.element_sum().is_finite()) {
            // The frame cannot locate this ray, so every box and triangle must pass.
            (origin, heading, rate, slack, doubt) = (DVec3::ZERO, DVec3::Z, 1.0, 4.0, f64::INFINITY);
        }
        let along = u32::from(heading.x.abs() != rate) << u32::from(heading.y.abs() != rate);
        let across = [(along + 1) % 3, (along + 2) % 3];
        let forward = 1f64.copysign(heading.to_array()[along as usize]);
        let origin_place = origin.to_array()[along as usize] * forward;
        let slope = heading * (1.0 / rate);
        let offset = (origin - slope * origin_place).as_vec3a();
        let distance = offset.abs().max_element();
        if distance > MISSES {
            return None;
        }
        doubt += 4.0 * T_ERROR * origin_place.abs();

        let (slope, slack) = (slope.as_vec3a(), slack as f32);
        let reciprocal = slope.abs().max(Vec3A::splat(LEAST_SLOPE)).copysign(slope).recip();
        let (shift, widening) = (offset * reciprocal, reciprocal.abs() * slack);
        let (slopes, offsets) = (slope.to_array(), offset.to_array());
        let earliest_t = (course.t_min - f64::MIN_POSITIVE) * course.stretch;
        Some(Self {
            slabs: Slabs {
                descending: reciprocal.is_negative_bitmask(),
                reciprocal,
                near_shift: shift + widening,
                far_shift: shift - widening,
            },
            shear: Shear {
                axes: [across[0], across[1], along],
                forward: forward as f32,
                slope: [slopes[across[0] as usize], slopes[across[1] as usize]],
                offset: [offsets[across[0] as usize], offsets[across[1] as usize]],
                blur: 4.0 * F32_ROUNDING * distance + 2.0 * slack,
                depth_blur: 2.0 * doubt as f32,
            },
            start: (((origin_place - doubt) + earliest_t * rate) as f32).max(-f32::MAX),
            late_origin: origin_place + doubt,
            rate,
            stretch: course.stretch,
        })
    }

    /// A place past every hit whose reported parameter is at most `t`.
    #[inline(always)]
    pub fn place_after(&self, t: f64) -> f32 {
        ((self.late_origin + (t + f64::MIN_POSITIVE) * self.stretch * self.rate) as f32).min(f32::MAX)
    }
}

impl Sieve for LocalRay {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let (mut entry, mut exit) = (simd.splat(self.start), simd.splat(limit));
        for (axis, sides) in node.planes.iter().enumerate() {
            let near = (self.slabs.descending >> axis & 1) as usize;
            let reciprocal = simd.splat(self.slabs.reciprocal[axis]);
            entry = entry
                .max(simd.load(&sides[near]).mul_sub(reciprocal, simd.splat(self.slabs.near_shift[axis])));
            exit = exit
                .min(simd.load(&sides[near ^ 1]).mul_sub(reciprocal, simd.splat(self.slabs.far_shift[axis])));
        }
        (entry.at_most(exit), entry)
    }
}
