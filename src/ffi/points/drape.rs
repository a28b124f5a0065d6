//! The heights of points over a surface.

use super::batch::{CHUNK, Points, Results};
use crate::error::{Error, Result};
use crate::exact::{Ray, length};
use crate::ffi::boundary::{Query, guarded, host};
use crate::ffi::{plumb_hit, plumb_query_options, plumb_status, plumb_target, plumb_vec3};
use crate::job::Job;
use crate::query::QueryFilter;
use crate::query::ray::Rays;
use glam::DVec3;
use std::ops::Range;

/// The highest surface on the line through the point, whether the point is above it or under it.
pub const PLUMB_DRAPE_TOP: u32 = 0;
/// The first surface at or under the point: the floor that it stands over.
pub const PLUMB_DRAPE_BELOW: u32 = 1;

pub(super) fn direction_from(direction: plumb_vec3, name: impl std::fmt::Display) -> Result<DVec3> {
    let direction = DVec3::from(direction);
    if direction.is_finite() && direction != DVec3::ZERO {
        return Ok(direction);
    }
    Err(Error::Argument(format!("{name} is {direction}: it must be finite and not zero")))
}

/// The rays from some of a host's points.
struct PlumbLines<'a> {
    points: &'a Points<'a>,
    query: &'a Query<'a>,
    job: &'a Job<'a>,
    indices: Range<usize>,
    direction: DVec3,
    t_min: f64,
}

impl Rays for PlumbLines<'_> {
    fn job(&self) -> &Job<'_> {
        self.job
    }

    fn count(&self) -> usize {
        self.indices.len()
    }

    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        let origin = self.points.get(self.indices.start + index).unwrap_or(DVec3::NAN);
        Ray { origin, direction: self.direction, t_min: self.t_min, t_max: f64::INFINITY }
    }

    fn admission(&self, index: usize) -> QueryFilter<'_> {
        self.query.admission(self.indices.start + index)
    }

    fn see_everything(&self) -> bool {
        self.query.sees_everything()
    }
}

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
        let (points, direction) =
            (Points::new(points, count)?, direction_from(host::value(down, "down")?, "down")?);
        let t_min = host::choice(mode, &[f64::NEG_INFINITY, 0f64.next_down()], "mode")?;
        let out = Results::new((out_heights, "out_heights"), out_hits, count)?;
        let stride = length(direction).min(f64::MAX);
        Query::run(call, target, options, count, |query, job| {
            let tracer = query.tracer(count);
            out.fill(job, CHUNK, |start, mut out, job| {
                let plumb_lines = PlumbLines {
                    points: &points,
                    job,
                    query,
                    indices: start..start + out.len(),
                    direction,
                    t_min,
                };
                tracer.first_hits(&plumb_lines, |at, answer| match answer {
                    Ok(hit) => out
                        .set(at, hit.as_ref().map_or(f64::NAN, |hit| hit.t * stride), || plumb_hit::new(hit)),
                    Err(_) => out.set(at, f64::NAN, plumb_hit::invalid),
                })
            })?;
            points.faults.verdict()
        })
    })
}
