//! Ray queries on a mesh or a scene.

mod batch;
mod direct;
mod pick;

pub use direct::*;
pub use pick::*;

use super::boundary::{Lists, Query, guarded, host};
use super::{plumb_hit, plumb_query_options, plumb_status, plumb_target, plumb_vec3};
use crate::exact::Ray;
use crate::query::ray::Search;
use batch::Rays;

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

impl From<plumb_ray> for Ray {
    #[inline(always)]
    fn from(plumb_ray { origin, direction, t_min, t_max }: plumb_ray) -> Self {
        Self { origin: origin.into(), direction: direction.into(), t_min, t_max }
    }
}

pub const PLUMB_ANSWER_NO: u8 = 0;
pub const PLUMB_ANSWER_YES: u8 = 1;
pub const PLUMB_ANSWER_ON_SURFACE: u8 = 2;
/// The query itself was bad.
pub const PLUMB_ANSWER_INVALID: u8 = 255;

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
        let (rays, out) = (host::array(rays, count, "rays")?, host::out_array(out_hits, count, "out_hits")?);
        Query::run(call, target, options, count, |query, job| {
            let tracer = query.tracer(count);
            Rays::new(rays, query.cull).trace((query, job), out, |rays, out| {
                tracer.first_hits(
                    rays,
                    #[inline(always)]
                    |index, answer| {
                        out[index].set(match rays.checked(index, answer) {
                            Some(hit) => plumb_hit::new(hit),
                            None => plumb_hit::invalid(),
                        })
                    },
                )
            })
        })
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
        let (rays, out) =
            (host::array(rays, count, "rays")?, host::out_array(out_answers, count, "out_answers")?);
        Query::run(call, target, options, count, |query, job| {
            let tracer = query.tracer(count);
            Rays::new(rays, query.cull).trace((query, job), out, |rays, out| {
                tracer.any_hits(rays, |index, answer| {
                    out[index].set(match rays.checked(index, answer) {
                        Some(true) => PLUMB_ANSWER_YES,
                        Some(false) => PLUMB_ANSWER_NO,
                        None => PLUMB_ANSWER_INVALID,
                    })
                })
            })
        })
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
        let (rays, out) = (
            host::array(rays, count, "rays")?,
            Lists::new((out_hits, "out_hits"), capacity, out_offsets, count)?,
        );
        Query::run(call, target, options, count, |query, job| {
            Rays::new(rays, query.cull).list(out, job, |index, cast, all, job| {
                Search::run(query.kernel, query.target, cast, &query.admission(index), all, job)
            })
        })
    })
}
