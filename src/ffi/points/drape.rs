//! The heights of points over a surface.

use crate::api::DrapeMode;
use crate::ffi::boundary::host;
use crate::ffi::guard::guarded;
use crate::ffi::hits::plumb_hit;
use crate::ffi::options::{plumb_query_options, query};
use crate::ffi::status::plumb_status;
use crate::ffi::values::{plumb_target, plumb_vec3};

/// The highest surface on the line through the point, whether the point is above it or under it.
pub const PLUMB_DRAPE_TOP: u32 = 0;
/// The first surface at or under the point: the floor that it stands over.
pub const PLUMB_DRAPE_BELOW: u32 = 1;

/// The height of each point over the surface that it meets along `down`, which is the host's own direction
/// of gravity and may have any length. Heights are in the model's units, negative under the surface, and
/// NaN where there is none or the point is bad. `mode` is one of PLUMB_DRAPE_*. out_hits may be NULL; it
/// gets the hits of the rays from the points along `down`, whose points are the draped ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_drape(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    down: *const plumb_vec3,
    mode: u32,
    options: *const plumb_query_options,
    out_heights: *mut f64,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, down) = (host::twins(points, count, "points")?, host::value(down, "down")?.into());
        let mode = host::choice(mode, &[DrapeMode::Top, DrapeMode::Below], "mode")?;
        let heights = host::out_array(out_heights, count, "out_heights")?;
        let hits = host::optional_out_twins(out_hits, count, "out_hits")?;
        query(call, target, options, count, |target, options| {
            target.drape_into(points, down, mode, options, heights, hits)
        })
    })
}
