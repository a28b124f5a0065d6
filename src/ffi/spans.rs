//! The stretches of rays inside elements.

use super::boundary::host::{self, twin};
use super::guard::guarded;
use super::hits::plumb_hit;
use super::options::{plumb_query_options, query};
use super::rays::plumb_ray;
use super::status::plumb_status;
use super::values::{plumb_element, plumb_target};
use crate::api::Span;

/// A stretch of a ray inside one element.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_span {
    /// The ray's parameters, with t_min <= t_entry < t_exit <= t_max.
    pub t_entry: f64,
    pub t_exit: f64,
    pub element: plumb_element,
    /// The surface at each end. It is a miss where the ray starts or stops inside the element, or passes
    /// through an opening in it.
    pub entry: plumb_hit,
    pub exit: plumb_hit,
}
twin!(plumb_span = Span { t_entry, t_exit, element, entry, exit });

/// The stretches of each ray that lie inside each element, by rising t_entry, then model and element.
/// The instances of an element count as one solid. A ray that only grazes an edge or runs along a face is
/// not inside there. "Inside" is PLUMB_INSIDE_AUTO, so a sheet gives no span. Culling does not
/// apply. The results are laid out as for plumb_raycast_all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_spans(
    target: plumb_target,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_spans: *mut plumb_span,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let rays = host::twins(rays, count, "rays")?;
        let out = host::out_lists((out_spans, "out_spans"), capacity, out_offsets, count)?;
        query(call, target, options, count, |target, options| target.spans_into(rays, options, out))
    })
}
