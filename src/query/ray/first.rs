//! The first hit.

use super::{Cast, Crossing, Goal};
use crate::exact::{Ray, Triangle};
use crate::mesh::Surface;
use crate::query::Hit;

pub struct ClosestHit<S>(Option<(Crossing<S>, Triangle)>);

impl<S: Surface> ClosestHit<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> Option<Hit<S>> {
        let (crossing, corners) = self.0.as_ref()?;
        Some(crossing.lone_hit(&corners.details(ray, crossing.t)))
    }
}

impl<S: Surface> Goal<S> for ClosestHit<S> {
    const WANTS_NEAREST: bool = true;

    #[inline(always)]
    fn take(&mut self, _: &Cast, crossing: Crossing<S>, corners: &Triangle) {
        if self.0.as_ref().is_none_or(|(best, _)| crossing.order(best).is_lt()) {
            self.0 = Some((crossing, *corners));
        }
    }

    #[inline(always)]
    fn reach(&self, ray: &Ray) -> f64 {
        self.0.as_ref().map_or(ray.t_max, |(best, _)| best.t)
    }
}
