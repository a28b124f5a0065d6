//! How much of a weighted sky reaches each point.

use super::batch::{CHUNK, Points, Results};
use super::drape::direction_from;
use crate::error::{Error, Result};
use crate::exact::length;
use crate::ffi::boundary::host::{self, growable};
use crate::ffi::boundary::{Query, guarded};
use crate::ffi::{plumb_query_options, plumb_status, plumb_target, plumb_vec3};
use crate::job::Job;
use crate::query::RayOffset;
use crate::query::visibility::{Sensor, Sky};
use glam::DVec3;

/// Scales each weight by the cosine between its direction and the point's normal, as for irradiance.
pub const PLUMB_SKY_COSINE: u32 = 1u32;

/// Directions that all points look along: the sun's through a day, or blases of a sky.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_sky {
    pub struct_size: u32,
    /// PLUMB_SKY_* bits.
    pub flags: u32,
    /// From the points towards the sky. They may have any length.
    pub directions: *const plumb_vec3,
    /// One for each direction; NULL = 1 each.
    pub weights: *const f64,
    pub direction_count: usize,
    /// The range of each ray, as in plumb_ray, except that a t_max of 0 is no limit.
    pub t_min: f64,
    pub t_max: f64,
}
growable!(plumb_sky { flags, directions, weights, direction_count, t_min, t_max });

/// # Safety
/// `sky` is NULL or as the C ABI describes it.
unsafe fn read_sky<'a>(sky: *const plumb_sky, has_normals: bool) -> Result<Sky<'a>> {
    // SAFETY: the caller vouches for the struct and its arrays, and a `plumb_vec3` is three doubles.
    let (sky, directions, weights) = unsafe {
        let sky = host::sized(sky, "sky")?;
        let weight_count = if sky.weights.is_null() { 0 } else { sky.direction_count };
        let directions = host::array(sky.directions.cast::<DVec3>(), sky.direction_count, "sky.directions")?;
        (sky, directions, host::array(sky.weights, weight_count, "sky.weights")?)
    };
    let (t_min, t_max) = (sky.t_min, if sky.t_max == 0.0 { f64::INFINITY } else { sky.t_max });
    let by_cosine = sky.flags == PLUMB_SKY_COSINE;
    let refuse = |message| Err(Error::Argument(message));
    host::check_flags(sky.flags, PLUMB_SKY_COSINE, "sky.flags")?;
    if by_cosine && !has_normals {
        return refuse("sky.flags has PLUMB_SKY_COSINE, which needs normals".into());
    } else if t_min.partial_cmp(&t_max).is_none_or(|order| order.is_ge()) {
        return refuse(format!("sky.t_min is {t_min}, which is not below sky.t_max, {t_max}"));
    } else if let Some(index) = weights.iter().position(|weight| !weight.get().is_finite()) {
        return refuse(format!("sky.weights[{index}] is NaN or infinite"));
    }
    for (index, direction) in directions.iter().enumerate() {
        direction_from(direction.get().into(), format_args!("sky.directions[{index}]"))?;
    }
    Ok(Sky { directions, weights, by_cosine, t_min, t_max })
}

/// For each point, the sum of the weights of the sky's directions along which plumb_raycast_any finds
/// nothing: sun hours, or a sky view factor. With `normals`, a point counts only the directions on its
/// normal's side, and stands on that side of every surface that is within rounding of it, so points on faces
/// need no offset. With NULL, rays start at the points as given. A point with a NaN, an infinity or a zero
/// normal is bad and gets NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_visibility(
    target: plumb_target,
    points: *const plumb_vec3,
    normals: *const plumb_vec3,
    count: usize,
    sky: *const plumb_sky,
    options: *const plumb_query_options,
    out_weights: *mut f64,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, sky) = (Points::new(points, count)?, read_sky(sky, !normals.is_null() || count == 0)?);
        let normals = host::array(normals, if normals.is_null() { 0 } else { count }, "normals")?;
        let out = Results::new((out_weights, "out_weights"), std::ptr::null_mut(), count)?;
        Query::run(call, target, options, count, |query, job| {
            let sensor = |index: usize| {
                let normal = normals.get(index).map(|normal| DVec3::from(normal.get()));
                let (point, normal) = (points.get(index)?, normal.map(|normal| normal / length(normal)));
                if normal.is_some_and(|normal| !normal.length_squared().is_normal()) {
                    points.faults.note(index, "has a normal that is zero, NaN or infinite");
                    return None;
                }
                Some(Sensor { point, normal })
            };
            let offset = (!normals.is_empty()).then(|| RayOffset::new(query.target));
            let clear_sensor = |index: usize, job: &Job| match (sensor(index), &offset) {
                (Some(Sensor { point, normal: Some(normal) }), Some(offset)) => {
                    let point = offset.origin(&query.view(index), point, normal, job)?;
                    Ok(Some(Sensor { point, normal: Some(normal) }))
                }
                (sensor, _) => Ok(sensor),
            };
            // One point must allocate nothing, however many directions it has.
            let tracer = query.tracer(if count > 1 { count.saturating_mul(sky.directions.len()) } else { 1 });
            let chunk = (4 * CHUNK).div_ceil(sky.directions.len().max(1));
            out.fill(job, chunk, |start, mut out, job| {
                let (count, done) = (out.len(), |at, weight| out.set(at, weight, || ()));
                let admission = |at| query.admission(start + at);
                let filters = (!query.sees_everything()).then_some(&admission as _);
                sky.reaching(&tracer, (count, |at| clear_sensor(start + at, job)), filters, done, job)
            })?;
            points.faults.verdict()
        })
    })
}
