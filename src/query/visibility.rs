//! The weight of the directions in which a point sees nothing.

use super::QueryFilter;
use super::ray::{Rays, Tracer};
use crate::bvh::STREAM_SIZE;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Ray, length};
use crate::job::Job;
use crate::memory::Unaligned;
use arrayvec::ArrayVec;
use glam::DVec3;

/// Directions that all points look along: the sun's through a day, or blases of a sky.
#[derive(Clone, Copy)]
pub struct Sky<'a> {
    pub directions: &'a [Unaligned<DVec3>],
    /// Empty for 1 each.
    pub weights: &'a [Unaligned<f64>],
    /// Scales each weight by the cosine between its direction and the point's normal.
    pub by_cosine: bool,
    pub t_min: f64,
    pub t_max: f64,
}

pub struct Sensor {
    /// Where its rays start.
    pub point: DVec3,
    /// Of unit length.
    pub normal: Option<DVec3>,
}

impl Sky<'_> {
    /// What a direction gives the sensor if nothing is in the way.
    #[inline(always)]
    fn weight(&self, index: usize, sensor: &Sensor) -> f64 {
        let (direction, weight) =
            (self.directions[index].get(), self.weights.get(index).map_or(1.0, Unaligned::get));
        match sensor.normal.map(|normal| normal.dot(direction)) {
            Some(facing) if facing <= 0.0 => 0.0,
            Some(facing) if self.by_cosine => weight * (facing / length(direction)).min(1.0),
            _ => weight,
        }
    }

    /// Gives `done` the sum, in the order of the directions, for each of `count` sensors, and NaN for a
    /// missing one. It may hear partial sums first. The sky makes no bad ray.
    pub(crate) fn reaching<'q>(
        &self,
        tracer: &Tracer<false>,
        (count, sensor): (usize, impl Fn(usize) -> Result<Option<Sensor>>),
        filters: Option<&(dyn Fn(usize) -> QueryFilter<'q> + 'q)>,
        mut done: impl FnMut(usize, f64),
        job: &Job,
    ) -> Result<()> {
        let mut glances = Glances { sky: self, job, filters, waiting: ArrayVec::new(), tally: (0, 0.0) };
        let mut poll = CancelPoll::new(job);
        for at in 0..count {
            poll.step()?;
            let sensor = sensor(at)?;
            done(at, if sensor.is_some() { 0.0 } else { f64::NAN });
            let Some(sensor) = sensor else { continue };
            for direction in 0..self.directions.len() {
                let weight = self.weight(direction, &sensor);
                if weight != 0.0 {
                    glances.waiting.push(Glance { sensor: at, point: sensor.point, direction, weight });
                }
                if glances.waiting.is_full() {
                    job.poll()?;
                    glances.trace(tracer, &mut done)?;
                }
            }
        }
        glances.trace(tracer, &mut done)
    }
}

/// One sensor's look in one direction.
struct Glance {
    sensor: usize,
    point: DVec3,
    direction: usize,
    weight: f64,
}

struct Glances<'s, 'q> {
    sky: &'s Sky<'s>,
    job: &'s Job<'s>,
    filters: Option<&'s (dyn Fn(usize) -> QueryFilter<'q> + 'q)>,
    waiting: ArrayVec<Glance, STREAM_SIZE>,
    /// The sensor that is being summed, and its sum so far.
    tally: (usize, f64),
}

impl Glances<'_, '_> {
    fn trace(&mut self, tracer: &Tracer<false>, done: &mut impl FnMut(usize, f64)) -> Result<()> {
        let mut is_clear = [false; STREAM_SIZE];
        tracer.any_hits(self, |index, answer| is_clear[index] = answer == Ok(false))?;
        let mut is_clear = is_clear.into_iter();
        for glances in self.waiting.chunk_by(|a, b| a.sensor == b.sensor) {
            let sensor = glances[0].sensor;
            let so_far = if sensor == self.tally.0 { self.tally.1 } else { 0.0 };
            let gains = glances
                .iter()
                .zip(&mut is_clear)
                .map(|(glance, is_clear)| glance.weight * f64::from(is_clear));
            self.tally = (sensor, gains.fold(so_far, |sum, gain| sum + gain));
            done(sensor, self.tally.1);
        }
        self.waiting.clear();
        Ok(())
    }
}

impl Rays for Glances<'_, '_> {
    fn job(&self) -> &Job<'_> {
        self.job
    }

    fn count(&self) -> usize {
        self.waiting.len()
    }

    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        let (Glance { point, direction, .. }, Sky { directions, t_min, t_max, .. }) =
            (&self.waiting[index], self.sky);
        Ray { origin: *point, direction: directions[*direction].get(), t_min: *t_min, t_max: *t_max }
    }

    fn filter(&self, index: usize) -> QueryFilter<'_> {
        self.filters.map_or(QueryFilter::EVERYTHING, |of| of(self.waiting[index].sensor))
    }

    fn see_everything(&self) -> bool {
        self.filters.is_none()
    }
}
