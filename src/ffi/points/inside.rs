//! Questions about points: inside, nearest and signed distance.

use crate::api::{Answer, InsideRule, Result};
use crate::ffi::boundary::host;
use crate::ffi::guard::guarded;
use crate::ffi::hits::plumb_hit;
use crate::ffi::options::{plumb_query_options, query};
use crate::ffi::status::plumb_status;
use crate::ffi::values::{plumb_element, plumb_target, plumb_vec3};

/// The point is in the mesh's material: its solids, less their cavities. Cracks, flipped or doubled faces,
/// partitions and uncapped ends change nothing, and a sheet has no inside. It is exact for closed shells.
pub const PLUMB_INSIDE_AUTO: u32 = 0;
/// A ray from the point crosses the mesh an odd number of times. It is exact for any closed mesh.
pub const PLUMB_INSIDE_PARITY: u32 = 1;
/// The generalised winding number has a magnitude over 1/2. It copes with holes and cracks.
pub const PLUMB_INSIDE_WINDING: u32 = 2;

fn rule_from(number: u32) -> Result<InsideRule> {
    host::choice(number, &[InsideRule::Auto, InsideRule::Parity, InsideRule::Winding], "rule")
}

/// Whether each point is inside, as one of PLUMB_ANSWER_*; `rule` is one of PLUMB_INSIDE_*. In a scene a
/// point is inside if any instance holds it, and otherwise on the surface if it lies exactly on any
/// triangle. out_elements may be NULL; it gets the first element that gives each answer, by model, element
/// and order of adding, or PLUMB_ELEMENT_NONE. A point with a NaN or an infinity is bad: it gets
/// PLUMB_ANSWER_INVALID, the others are answered, and the call returns PLUMB_ERROR_INVALID_QUERY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_contains(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    rule: u32,
    options: *const plumb_query_options,
    out_answers: *mut u8,
    out_elements: *mut plumb_element,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, rule) = (host::twins(points, count, "points")?, rule_from(rule)?);
        let answers = host::out_array(out_answers.cast::<Answer>(), count, "out_answers")?;
        let elements = host::optional_out_twins(out_elements, count, "out_elements")?;
        query(call, target, options, count, |target, options| {
            target.contains_into(points, rule, options, answers, elements)
        })
    })
}

/// The nearest point of any triangle within max_distance of each point, inclusive; infinity is no limit.
/// hit.t is the distance, and ties go as for rays. PLUMB_HIT_FRONT or _BACK says which side of that
/// triangle's plane the point is on, and neither is set in the plane. A triangle without area counts as the
/// segment or point that it is, and has a zero normal. A bad point gets PLUMB_HIT_INVALID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_closest_point(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    max_distance: f64,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, out) =
            (host::twins(points, count, "points")?, host::out_twins(out_hits, count, "out_hits")?);
        query(call, target, options, count, |target, options| {
            target.closest_point_into(points, max_distance, options, out)
        })
    })
}

/// The distance that plumb_closest_point gives, made negative where plumb_contains says yes. With nothing
/// within max_distance it is infinite, and still has its sign; for a bad point it is NaN. out_hits may be
/// NULL; it gets the closest points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_signed_distance(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    max_distance: f64,
    rule: u32,
    options: *const plumb_query_options,
    out_distances: *mut f64,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, rule) = (host::twins(points, count, "points")?, rule_from(rule)?);
        let distances = host::out_array(out_distances, count, "out_distances")?;
        let hits = host::optional_out_twins(out_hits, count, "out_hits")?;
        query(call, target, options, count, |target, options| {
            target.signed_distance_into(points, max_distance, rule, options, distances, hits)
        })
    })
}
