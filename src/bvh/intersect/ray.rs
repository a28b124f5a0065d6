//! A ray in a BVH's coordinates, and the slab test.
//!
//! The ray's parameter there is its *depth*: the coordinate on the axis that it runs along most, negated if it
//! runs down that axis. So the f32 error at any point is relative to that point's own coordinates, however far
//! away the ray began.

use super::query::{NodeTest, Query};
use crate::bvh::aabb::{Aabb, F32_ROUNDING};
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::exact::{Ray, T_ERROR, two_to};
use crate::simd::{Lanes, Side, Simd};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

/// Stands in for a zero slope, whose reciprocal would turn a box test into NaN.
const LEAST_SLOPE: f32 = two_to(-30) as f32;
/// A line that passes this far from the origin misses -1..1 by more than any accepted error.
const MISSES: f32 = 8.0;

/// The side of triangles that rays pass through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

/// A ray with a direction of moderate length, which no frame can overflow or underflow.
#[derive(Clone, Copy)]
pub struct WorldRay {
    origin: DVec3,
    /// The given direction, over `scale`.
    direction: DVec3,
    scale: f64,
    t_min: f64,
}

impl WorldRay {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let mut scaled = Self::ordinary(ray);
        if !Self::is_ordinary(ray) {
            scaled.scale = if ray.direction.abs().element_sum() < 1.0 { two_to(-700) } else { two_to(700) };
            scaled.direction /= scaled.scale;
        }
        scaled
    }

    #[inline(always)]
    pub(in crate::bvh) fn ordinary(ray: &Ray) -> Self {
        Self { origin: ray.origin, direction: ray.direction, scale: 1.0, t_min: ray.t_min }
    }

    /// Whether `t` stays in f64's normal range, so that depths order hits as their reported `t` does.
    #[inline(always)]
    pub fn is_ordinary(ray: &Ray) -> bool {
        let length = ray.direction.abs().element_sum();
        (length >= two_to(-300)) & (length < two_to(300))
    }

    /// The ray in a frame, and whether the frame can locate it. There is no branch, so a loop of these vectorises.
    #[inline(always)]
    pub(in crate::bvh) fn try_in(&self, frame: &Frame) -> (LocalRay, bool) {
        let (direction, error) = (frame.vector(self.direction), frame.error_from(self.origin));
        let length = direction.abs().element_sum();
        let is_located = (error < 1.0) & (length > two_to(-900)) & (length < f64::INFINITY);
        (Self { origin: frame.point(self.origin), direction, ..*self }.set_up(error, error), is_located)
    }

    /// For one in a BVH's coordinates. `error` bounds that of its position across the ray, and `depth_error` along it.
    #[inline(always)]
    pub(super) fn set_up(self, error: f64, depth_error: f64) -> LocalRay {
        let (Self { origin, direction, scale, t_min }, size) = (self, self.direction.abs());
        let rate = size.max_element();
        let dominant = (size.x == rate, size.y == rate);
        let forward = 1f64.copysign(by_role(dominant, direction.to_array())[2]);
        let origin_depth = by_role(dominant, origin.to_array())[2] * forward;
        let slope = direction * (1.0 / rate);
        let offset = (origin - slope * origin_depth).as_vec3();
        let distance = offset.abs().max_element();
        // The last term is for a `t` that underflows.
        let underflow = scale * f64::MIN_POSITIVE * (rate + 1.0);
        let depth_error = depth_error + 4.0 * T_ERROR * origin_depth.abs() + underflow;

        let (slope, error) = (slope.as_vec3(), error as f32);
        let reciprocal = slope.abs().max(Vec3::splat(LEAST_SLOPE)).copysign(slope).recip();
        let slab = |reciprocal: f32, offset: f32| {
            let (shift, widening) = (offset * reciprocal, reciprocal.abs() * error);
            let near = if reciprocal < 0.0 { Side::HIGH } else { Side::LOW };
            Slab { near, reciprocal, near_shift: shift + widening, far_shift: shift - widening }
        };
        let (slopes, offsets) = (by_role(dominant, slope.to_array()), by_role(dominant, offset.to_array()));
        let start = ((origin_depth - depth_error) + t_min * scale * rate) as f32;
        let setup = RaySetup {
            slabs: [slab(reciprocal.x, offset.x), slab(reciprocal.y, offset.y), slab(reciprocal.z, offset.z)],
            shear: Shear {
                axes: by_role(dominant, [0, 1, 2]),
                forward: forward as f32,
                slope: [slopes[0], slopes[1]],
                offset: [offsets[0], offsets[1]],
                error: 4.0 * F32_ROUNDING * distance + 2.0 * error,
                depth_error: 2.0 * depth_error as f32,
            },
            start: if start > -MISSES { start } else { -MISSES },
        };
        LocalRay { setup, is_near: distance <= MISSES, origin_depth: origin_depth + depth_error, rate, scale }
    }
}

impl Query for WorldRay {
    type Local = LocalRay;

    #[inline(always)]
    fn seen_in(&self, frame: &Frame) -> LocalRay {
        match self.try_in(frame) {
            (local, true) => local,
            // Errors this large make every box and triangle pass.
            (_, false) => {
                Self { origin: DVec3::ZERO, direction: DVec3::Z, ..*self }.set_up(4.0, f64::INFINITY)
            }
        }
    }
}

/// What the box test needs on one axis: a side is met at the depth `plane * reciprocal - shift`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Slab {
    near: Side,
    reciprocal: f32,
    near_shift: f32,
    far_shift: f32,
}

/// What the triangle test needs: on the two other axes, the ray is at `offset + slope * depth`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shear {
    /// The two axes across the ray, then the one along it.
    pub axes: [u32; 3],
    pub forward: f32,
    pub slope: [f32; 2],
    pub offset: [f32; 2],
    pub error: f32,
    pub depth_error: f32,
}

/// The f32 numbers that the tests read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RaySetup {
    slabs: [Slab; 3],
    pub(super) shear: Shear,
    /// No hit that counts lies before this depth.
    pub start: f32,
}

impl RaySetup {
    /// The depths at which it enters and leaves each of a node's boxes, within its start and `limit`.
    #[inline(always)]
    pub(in crate::bvh) fn slab_test<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (S::F32, S::F32) {
        let (mut entries, mut exits) = ([simd.splat(0.0); 3], [simd.splat(0.0); 3]);
        for (axis, (sides, slab)) in node.planes.iter().zip(&self.slabs).enumerate() {
            let (near, far) = (slab.near.of(sides), slab.near.opposite().of(sides));
            let reciprocal = simd.splat(slab.reciprocal);
            entries[axis] = simd.load(near).mul_sub(reciprocal, simd.splat(slab.near_shift));
            exits[axis] = simd.load(far).mul_sub(reciprocal, simd.splat(slab.far_shift));
        }
        (
            entries[0].max(entries[1]).max(entries[2].max(simd.splat(self.start))),
            exits[0].min(exits[1]).min(exits[2].min(simd.splat(limit))),
        )
    }

    /// `slab_test` for one box.
    #[inline(always)]
    pub(in crate::bvh) fn meets(&self, bounds: &Aabb, limit: f32) -> bool {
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

pub struct LocalRay {
    pub setup: RaySetup,
    /// Otherwise the line passes the whole BVH by.
    is_near: bool,
    /// The depth at `t = 0`, plus its error.
    origin_depth: f64,
    rate: f64,
    scale: f64,
}

impl NodeTest for LocalRay {
    /// A depth past every hit whose reported parameter is at most `t`.
    #[inline(always)]
    fn limit(&self, t: f64) -> f32 {
        let depth = (self.origin_depth + t * self.scale * self.rate) as f32;
        let depth = if depth < MISSES { depth } else { MISSES };
        if self.is_near { depth } else { f32::NEG_INFINITY }
    }

    #[inline(always)]
    fn test_node<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let (entry, exit) = self.setup.slab_test(simd, node, limit);
        (entry.at_most(exit), entry)
    }
}

/// The two values across a ray and the one along it, given whether it runs most along x, or else y.
#[inline(always)]
fn by_role<T: Copy>((along_x, along_y): (bool, bool), [x, y, z]: [T; 3]) -> [T; 3] {
    use std::hint::select_unpredictable as select;
    let choose = |for_x, for_y, for_z| select(along_x, for_x, select(along_y, for_y, for_z));
    [choose(y, z, x), choose(z, x, y), choose(x, y, z)]
}
