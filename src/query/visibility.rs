//! The weight of the directions in which a point sees nothing.

use super::ray::{AnyHit, Cast, Cull, Search};
use super::{Admission, Target};
use crate::error::Result;
use crate::exact::{Ray, length};
use crate::memory::Unaligned;
use crate::simd::Kernel;
use crate::work::Work;
use glam::DVec3;

/// Its directions and range make rays without a fault.
pub struct Sky<'a> {
    pub directions: &'a [Unaligned<DVec3>],
    /// Empty for 1 each.
    pub weights: &'a [Unaligned<f64>],
    pub by_cosine: bool,
    pub t_min: f64,
    pub t_max: f64,
}

pub struct Sensor<'q> {
    pub point: DVec3,
    /// Of unit length.
    pub normal: Option<DVec3>,
    pub admission: Admission<'q>,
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

    /// Gives `done` the sum, in the order of the directions, for each of `count` sensors; NaN for a missing one.
    pub fn reaching<'q>(
        &self,
        (kernel, target): (Kernel, Target),
        cull: Cull,
        (count, sensor): (usize, impl Fn(usize) -> Option<Sensor<'q>>),
        mut done: impl FnMut(usize, f64),
        work: &Work,
    ) -> Result<()> {
        for at in 0..count {
            let Some(sensor) = sensor(at) else {
                done(at, f64::NAN);
                continue;
            };
            let mut sum = 0.0;
            for (index, direction) in self.directions.iter().enumerate() {
                work.poll_at(index * 64 + 63)?;
                let weight = self.weight(index, &sensor);
                if weight != 0.0 {
                    let ray = Ray {
                        origin: sensor.point,
                        direction: direction.get(),
                        t_min: self.t_min,
                        t_max: self.t_max,
                    };
                    let mut any = AnyHit::default();
                    Search::run(kernel, target, &Cast { ray, cull }, &sensor.admission, &mut any);
                    sum += if any.found { 0.0 } else { weight };
                }
            }
            done(at, sum);
        }
        Ok(())
    }
}
