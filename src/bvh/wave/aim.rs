//! A wave's rays, each in the coordinates of the tree that it is about to enter.

use super::{ROWS, STREAM_SIZE};
use crate::bvh::local_ray::{Axis, Shear, Slab};
use crate::bvh::{Course, Frame, LocalRay, Tree};
use crate::columns::{Columns, columnar};
use crate::exact::Ray;
use crate::simd::{Side, Simd};
use std::ops::Range;

columnar!(Side = Side::Low);
columnar!(Axis = Axis::X);
columnar!(Slab { near: Side, far: Side, reciprocal: f32, near_shift: f32, far_shift: f32 });
columnar!(Shear {
    axes: [Axis; 3],
    forward: f32,
    slope: [f32; 2],
    offset: [f32; 2],
    blur: f32,
    depth_blur: f32
});
columnar!(LocalRay { slabs: [Slab; 3], shear: Shear, start: f32 });

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Outlook {
    PassesBy,
    MeetsTree,
    /// The frame cannot tell where the ray is.
    Unlocated,
}

#[derive(Clone, Copy)]
pub struct Aims {
    pub rays: Columns<LocalRay, ROWS>,
    pub limits: [f32; ROWS],
    pub outlooks: [Outlook; ROWS],
}

impl Aims {
    pub const BLANK: Self =
        Self { rays: Columns::BLANK, limits: [0.0; ROWS], outlooks: [Outlook::PassesBy; ROWS] };

    #[inline(always)]
    pub fn take(
        &mut self,
        simd: impl Simd,
        slots: Range<usize>,
        rays: &Columns<Ray, ROWS>,
        (frame, tree): (&Frame, &Tree),
    ) {
        simd.enter_with(
            rays,
            self,
            #[inline(always)]
            |rays, aims| {
                let (frame, bounds) = (*frame, tree.bounds);
                for slot in slots.start..slots.end.min(STREAM_SIZE) {
                    let ray = rays.get(slot);
                    let course = Course::ordinary(&ray);
                    let (seen, is_located) = course.seen_in(&frame);
                    let (local, timing, is_near) = LocalRay::along(&course, seen, seen.2);
                    let limit = timing.place_after(ray.t_max);
                    let outlook = if is_near & local.meets(&bounds, limit) {
                        Outlook::MeetsTree
                    } else {
                        Outlook::PassesBy
                    };
                    aims.outlooks[slot] = if is_located { outlook } else { Outlook::Unlocated };
                    aims.limits[slot] = limit;
                    aims.rays.set(slot, local);
                }
            },
        );
    }
}
