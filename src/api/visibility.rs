//! How much of a weighted sky reaches each point.

use super::batch::{CHUNK, check_length, to_vec};
use super::hit::unsigned_zeros;
use super::options::QueryOptions;
use super::points::{PointArray, check_direction};
use super::target::Target;
use crate::error::{Error, Result};
use crate::exact::length;
use crate::job::Job;
use crate::memory::Unaligned;
use crate::query::RayOffset;
use crate::query::visibility::{Sensor, Sky};
use crate::simd::Out;
use glam::DVec3;

impl<'a> Sky<'a> {
    /// Each direction has a weight of one, and its rays have no limit.
    pub fn new(directions: &'a [DVec3]) -> Self {
        Self {
            directions: Unaligned::slice(directions),
            weights: &[],
            by_cosine: false,
            t_min: 0.0,
            t_max: f64::INFINITY,
        }
    }

    fn check(&self, has_normals: bool) -> Result<()> {
        let Self { directions, weights, by_cosine, t_min, t_max } = *self;
        let refuse = |message| Err(Error::Argument(message));
        if by_cosine && !has_normals {
            return refuse("sky.flags has PLUMB_SKY_COSINE, which needs normals".into());
        } else if t_min.partial_cmp(&t_max).is_none_or(|order| order.is_ge()) {
            return refuse(format!("sky.t_min is {t_min}, which is not below sky.t_max, {t_max}"));
        } else if let Some(index) = weights.iter().position(|weight| !weight.get().is_finite()) {
            return refuse(format!("sky.weights[{index}] is NaN or infinite"));
        } else if !weights.is_empty() {
            check_length(weights.len(), directions.len(), "sky.weights")?;
        }
        directions.iter().enumerate().try_for_each(|(index, direction)| {
            check_direction(unsigned_zeros(direction.get()), format_args!("sky.directions[{index}]"))
        })
    }
}

impl Target {
    /// For each point, the sum of the weights of the directions in which it sees nothing. With a normal, a
    /// point counts only the directions on that side, and needs no offset from its face.
    pub fn visibility(
        &self,
        points: &[DVec3],
        normals: Option<&[DVec3]>,
        sky: &Sky,
        options: &QueryOptions,
    ) -> Result<Vec<f64>> {
        to_vec(points.len(), |weights| {
            self.visibility_into(
                Unaligned::slice(points),
                normals.map(Unaligned::slice),
                sky,
                options,
                weights,
            )
        })
    }

    pub fn visibility_into(
        &self,
        points: &[Unaligned<DVec3>],
        normals: Option<&[Unaligned<DVec3>]>,
        sky: &Sky,
        options: &QueryOptions,
        weights: &mut [Out<f64>],
    ) -> Result<()> {
        let (count, points) = (points.len(), PointArray::new(points));
        sky.check(normals.is_some() || count == 0)?;
        check_length(normals.map_or(count, <[_]>::len), count, "normals")?;
        check_length(weights.len(), count, "weights")?;
        let normals = normals.unwrap_or_default();
        let sensor = |index: usize| {
            let normal = normals.get(index).map(Unaligned::get);
            let (point, normal) = (points.checked(index)?, normal.map(|normal| normal / length(normal)));
            if normal.is_some_and(|normal| !normal.length_squared().is_normal()) {
                points.faults.note(index, "has a normal that is zero, NaN or infinite");
                return None;
            }
            Some(Sensor { point, normal })
        };
        self.query(options, count, |query, job| {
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
            job.fill(weights, chunk, |start, out, job| {
                let (count, done) = (out.len(), |at: usize, weight| out[at].set(weight));
                let filter = |at| query.filter(start + at);
                let filters = (!query.sees_everything()).then_some(&filter as _);
                sky.reaching(&tracer, (count, |at| clear_sensor(start + at, job)), filters, done, job)
            })
        })?;
        points.faults.into_result()
    }
}
