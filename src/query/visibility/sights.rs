//! A bit for each of some sensors and each direction, and the rays that a stream is still to trace for them.

use super::sky::{Sensor, Sky};
use crate::bvh::STREAM_SIZE;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, Unaligned};
use crate::query::filter::QueryFilter;
use crate::query::ray::{Outcome, RaySource, Rays, Tracer};
use crate::simd::Upcoming;
use arrayvec::ArrayVec;

/// What each sensor sees, unless all see everything.
pub type Filters<'s, 'q> = Option<&'s (dyn Fn(usize) -> QueryFilter<'q> + 's)>;

pub struct Sights<'s, 'a> {
    pub sky: &'s Sky<'s>,
    /// None for a bad one.
    pub sensors: &'s [Option<Sensor>],
    pub job: &'s Job<'s>,
    filters: Filters<'s, 'a>,
    tracer: &'s Tracer<'a, false>,
    /// A row for each sensor.
    clear: Vec<u8>,
    /// Each a sensor and a direction.
    waiting: ArrayVec<[u32; 2], STREAM_SIZE>,
}

impl<'s, 'a> Sights<'s, 'a> {
    pub fn new(
        (sky, sensors): (&'s Sky, &'s [Option<Sensor>]),
        (tracer, filters): (&'s Tracer<'a, false>, Filters<'s, 'a>),
        job: &'s Job,
    ) -> Result<Self> {
        let clear = memory::filled(0, sensors.len() * sky.row_bytes())?;
        Ok(Self { sky, sensors, job, filters, tracer, clear, waiting: ArrayVec::new() })
    }

    pub fn filter_of(&self, sensor: usize) -> QueryFilter<'a> {
        self.filters.map_or(QueryFilter::EVERYTHING, |of| of(sensor))
    }

    /// A bit for each direction that is known to be clear.
    #[inline(always)]
    pub fn row(&mut self, sensor: usize) -> &mut [u8] {
        &mut self.clear[sensor * self.sky.row_bytes()..][..self.sky.row_bytes()]
    }

    #[inline(always)]
    pub fn leave_to_stream(&mut self, sensor: u32, direction: u32) -> Result<()> {
        self.waiting.push([sensor, direction]);
        if self.waiting.is_full() { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let mut is_clear = [false; STREAM_SIZE];
        let ray_of = |&[sensor, direction]: &[u32; 2]| {
            let point = self.sensors[sensor as usize].map(|it| it.point).unwrap_or_default();
            Unaligned(self.sky.ray(point, direction as usize))
        };
        let array: ArrayVec<_, STREAM_SIZE> = self.waiting.iter().map(ray_of).collect();
        let filter = |place: usize| self.filter_of(self.waiting[place][0] as usize);
        let rays = Rays {
            source: RaySource::Array(&array),
            start: 0,
            count: array.len(),
            picked: None,
            filters: self.filters.and(Some(&filter as _)),
            output: Upcoming::NONE,
        };
        self.tracer
            .trace(&rays, self.job, |place, it| is_clear[place] = matches!(it, Outcome::Any(false)))?;
        for (at, &is_clear) in is_clear.iter().enumerate().take(self.waiting.len()) {
            let [sensor, direction] = self.waiting[at].map(|number| number as usize);
            self.row(sensor)[direction / 8] |= u8::from(is_clear) << (direction % 8);
        }
        self.waiting.clear();
        self.job.poll()
    }
}
