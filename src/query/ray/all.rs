//! All hits, with those of one instance at one point merged.

use super::{Cast, Crossing, Goal};
use crate::error::{Error, Result};
use crate::exact::{Ray, Triangle};
use crate::mesh::Surface;
use crate::query::{Hit, Sides};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// A ray with at most half this many hits allocates nothing.
const ON_THE_STACK: usize = 1024;

/// Crossings, each with the sides of all those merged into it.
type Crossings<S> = [(Crossing<S>, Sides)];

pub struct AllHits<S> {
    found: SmallVec<[(Crossing<S>, Sides); ON_THE_STACK]>,
    out_of_memory: bool,
}

impl<S: Surface> AllHits<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { found: SmallVec::new(), out_of_memory: false }
    }

    pub fn clear(&mut self) {
        self.found.clear();
    }

    /// The merged crossings, nearest first.
    pub fn finish(&mut self, ray: &Ray) -> Result<&Crossings<S>> {
        if self.out_of_memory {
            return Err(Error::OutOfMemory);
        }
        self.merge(ray);
        self.found.sort_unstable_by(|a, b| a.0.order(&b.0));
        Ok(&self.found)
    }

    pub fn describe(ray: &Ray, (crossing, sides): &(Crossing<S>, Sides)) -> Hit<S> {
        crossing.hit(&crossing.corners().details(ray, crossing.t), *sides)
    }

    /// Hits at one point can differ in their reported `t`, and hits with equal `t` can be apart, so
    /// this goes by the true parameter.
    fn merge(&mut self, ray: &Ray) {
        let by_point = |a: &Crossing<S>, b: &Crossing<S>| match a
            .surface
            .placement()
            .instance
            .cmp(&b.surface.placement().instance)
        {
            Ordering::Equal if a.triangle != b.triangle => {
                Triangle::compare_crossings(ray, (a.t, || a.corners()), (b.t, || b.corners()))
            }
            order => order,
        };
        self.found.sort_unstable_by(|a, b| by_point(&a.0, &b.0));
        self.found.dedup_by(|next, kept| {
            let is_same_point = by_point(&next.0, &kept.0).is_eq();
            if is_same_point {
                *kept = (std::cmp::min_by(kept.0, next.0, Crossing::order), kept.1.union(next.1));
            }
            is_same_point
        });
    }
}

impl<S: Surface> Goal<S> for AllHits<S> {
    fn take(&mut self, cast: &Cast, crossing: Crossing<S>, corners: &Triangle) {
        if self.found.len() == self.found.capacity() {
            self.merge(&cast.ray);
            self.out_of_memory |= self.found.try_reserve(self.found.len()).is_err();
        }
        if !self.out_of_memory {
            self.found.push((crossing, crossing.sides(&cast.ray, corners)));
        }
    }

    #[inline(always)]
    fn is_met(&self) -> bool {
        self.out_of_memory
    }
}
