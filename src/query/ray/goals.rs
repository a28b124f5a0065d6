//! The goals that keep one hit: the closest, or any.

use super::cast::{Cast, Crossing, Flow, Goal};
use crate::bvh::Wanted;
use crate::exact::{Ray, Triangle};
use crate::mesh::Surface;
use crate::query::hit::Hit;
use std::ops::ControlFlow::{Break, Continue};

pub struct ClosestHit<S>(Option<(Crossing<S>, Triangle)>);

impl<S: Surface> ClosestHit<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> Option<Hit<S>> {
        let (crossing, corners) = self.0.as_ref()?;
        Some(crossing.one_sided_hit(&corners.details(ray, crossing.t)))
    }
}

impl<S: Surface> Goal<S> for ClosestHit<S> {
    const WANTED: Wanted = Wanted::Closest;

    #[inline(always)]
    fn take(&mut self, _: &Cast, crossing: Crossing<S>, corners: &Triangle) -> Flow {
        if self.0.as_ref().is_none_or(|(best, _)| crossing.order(best).is_lt()) {
            self.0 = Some((crossing, *corners));
        }
        Continue(())
    }

    #[inline(always)]
    fn t_max(&self, ray: &Ray) -> f64 {
        self.0.as_ref().map_or(ray.t_max, |(best, _)| best.t)
    }
}

pub struct AnyHit;

impl<S: Surface> Goal<S> for AnyHit {
    const WANTED: Wanted = Wanted::Any;

    #[inline(always)]
    fn take(&mut self, _: &Cast, _: Crossing<S>, _: &Triangle) -> Flow {
        Break(Ok(()))
    }
}
