//! All hits, with those of one instance at one point merged.

use super::cast::{Cast, Crossing, Flow, Goal, or_fail};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result};
use crate::exact::{Ray, Triangle};
use crate::job::Job;
use crate::memory::{self, Scratch, TryPush};
use crate::mesh::Surface;
use crate::query::hit::{NO_TRIANGLE, Sides};
use std::cmp::Ordering;

/// A ray with at most half this many hits allocates nothing.
const ON_THE_STACK: usize = 1024;

pub struct AllHits<'w, S> {
    /// Each with the sides of all those merged into it.
    pub found: Scratch<(Crossing<S>, Sides), ON_THE_STACK>,
    job: &'w Job<'w>,
    poll: CancelPoll<'w>,
}

impl<'w, S: Surface> AllHits<'w, S> {
    #[inline(always)]
    pub fn new(job: &'w Job) -> Self {
        Self { found: Scratch::new(), job, poll: CancelPoll::new(job) }
    }

    /// Merges the crossings, and puts the nearest first.
    pub fn finish(&mut self, ray: &Ray) -> Result<()> {
        self.merge(ray)?;
        self.job.sort_by(&mut self.found, |a, b| a.0.order(&b.0))
    }

    /// After `finish`, puts the cuts of some bodies, which are in order, before the rest.
    pub fn prepend_cuts(&mut self, t: f64, bodies: &[S]) -> Result<()> {
        for &surface in bodies {
            self.found.try_push((Crossing { t, surface, triangle: NO_TRIANGLE }, Sides::one(true)))?;
        }
        self.found.rotate_right(bodies.len());
        Ok(())
    }

    /// Hits at one point can differ in their reported `t`, and hits with equal `t` can be apart, so
    /// this goes by the true parameter.
    fn merge(&mut self, ray: &Ray) -> Result<()> {
        let instance = |crossing: &Crossing<S>| crossing.surface.placement().instance;
        let by_point = |a: &Crossing<S>, b: &Crossing<S>| match instance(a).cmp(&instance(b)) {
            Ordering::Equal if a.triangle != b.triangle => {
                Triangle::compare_crossings(ray, (a.t, || a.corners()), (b.t, || b.corners()))
            }
            order => order,
        };
        self.job.sort_by(&mut self.found, |a, b| by_point(&a.0, &b.0))?;
        self.found.dedup_by(|next, kept| {
            let is_same_point = by_point(&next.0, &kept.0).is_eq();
            if is_same_point {
                *kept = (std::cmp::min_by(kept.0, next.0, Crossing::order), kept.1.union(next.1));
            }
            is_same_point
        });
        Ok(())
    }

    fn make_room(&mut self, ray: &Ray) -> Result<()> {
        self.poll.step()?;
        if self.found.len() == self.found.capacity() {
            self.merge(ray)?;
            self.found.try_reserve(self.found.len()).map_err(|_| Error::OutOfMemory)?;
            memory::spend(self.found.capacity() * size_of::<(Crossing<S>, Sides)>())?;
        }
        Ok(())
    }
}

impl<S: Surface> Goal<S> for AllHits<'_, S> {
    fn take(&mut self, cast: &Cast, crossing: Crossing<S>, corners: &Triangle) -> Flow {
        let found = (crossing, crossing.sides(&cast.ray, corners));
        or_fail(self.make_room(&cast.ray).map(|()| self.found.push(found)))
    }
}
