//! Ray queries on a mesh or a scene.

use crate::api::{Answer, Ray};
use crate::ffi::boundary::host::{self, twin};
use crate::ffi::guard::guarded;
use crate::ffi::hits::plumb_hit;
use crate::ffi::options::{plumb_query_options, query};
use crate::ffi::status::plumb_status;
use crate::ffi::values::{plumb_target, plumb_vec3};

/// The points origin + t * direction for t_min < t <= t_max. The direction may have any length, and t_max
/// may be infinite. A ray is bad if it holds a NaN, its origin or direction is infinite, its direction is
/// zero, or t_max <= t_min.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_ray {
    pub origin: plumb_vec3,
    pub direction: plumb_vec3,
    pub t_min: f64,
    pub t_max: f64,
}
twin!(plumb_ray = Ray { origin, direction, t_min, t_max });

pub const PLUMB_ANSWER_NO: u8 = 0;
pub const PLUMB_ANSWER_YES: u8 = 1;
pub const PLUMB_ANSWER_ON_SURFACE: u8 = 2;
/// The query itself was bad.
pub const PLUMB_ANSWER_INVALID: u8 = 255;
const _: () = {
    assert!(Answer::No as u8 == PLUMB_ANSWER_NO && Answer::Yes as u8 == PLUMB_ANSWER_YES);
    assert!(
        Answer::OnSurface as u8 == PLUMB_ANSWER_ON_SURFACE && Answer::Invalid as u8 == PLUMB_ANSWER_INVALID
    );
    assert!(size_of::<Answer>() == size_of::<u8>());
};

/// The first hit of each ray: the least t, and among equals the least model, element, order of adding and
/// triangle. A bad ray gets PLUMB_HIT_INVALID, the others are answered, and the call returns
/// PLUMB_ERROR_INVALID_QUERY. Large batches use all cores; a single ray allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (rays, out) = (host::twins(rays, count, "rays")?, host::out_twins(out_hits, count, "out_hits")?);
        query(call, target, options, count, |target, options| target.raycast_into(rays, options, out))
    })
}

/// Whether each ray has a hit, as one of PLUMB_ANSWER_NO, _YES and _INVALID. It is the quickest query:
/// use it for shadows and sight lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_any(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_answers: *mut u8,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let rays = host::twins(rays, count, "rays")?;
        let out = host::out_array(out_answers.cast::<Answer>(), count, "out_answers")?;
        query(call, target, options, count, |target, options| target.raycast_any_into(rays, options, out))
    })
}

/// Every hit of each ray, nearest first. Hits of one instance at exactly one point, as on a shared edge
/// or corner, are reported once. Ray i's are out_hits[out_offsets[i]] up to out_hits[out_offsets[i + 1]];
/// a bad ray has none. out_offsets has count + 1 entries and is filled even on
/// PLUMB_ERROR_BUFFER_TOO_SMALL, so its last entry is the capacity that is needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_all(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let rays = host::twins(rays, count, "rays")?;
        let out = host::out_lists((out_hits, "out_hits"), capacity, out_offsets, count)?;
        query(call, target, options, count, |target, options| target.raycast_all_into(rays, options, out))
    })
}
