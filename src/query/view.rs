//! What one query sees, and scans of it that can fail or be cancelled on the way.

use super::{QueryFilter, Scan, Target};
use crate::bvh::Region;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, ended, going_on};
use crate::exact::Bounds;
use crate::job::Job;
use crate::mesh::Body;
use crate::scene::Blas;
use crate::simd::Kernel;
use std::ops::ControlFlow::{Break, Continue};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub kernel: Kernel,
    pub target: Target<'a>,
    pub admission: QueryFilter<'a>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn scan<'q, R>(&'q self, region: &'q R) -> Scan<'q, R> {
        Scan { kernel: self.kernel, admission: &self.admission, region }
    }

    /// See [`Scan::triangles`].
    pub fn triangles(
        &self,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        mut visit: impl FnMut(Body<'a>, u32, &mut f64) -> Result<()>,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        let end = self.scan(region).triangles(self.target, &mut reach, |body, triangle, reach| {
            going_on(poll.step().and_then(|()| visit(body, triangle, reach)))
        });
        ended(end)
    }

    /// See [`Scan::bodies`].
    pub fn bodies(
        &self,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        mut visit: impl FnMut(Body<'a>, Bounds, Blas<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        let end = self.scan(region).bodies(self.target, &mut reach, |body, bounds, blas, _| {
            going_on(if bounds.is_empty() {
                Ok(())
            } else {
                poll.step().and_then(|()| visit(body, bounds, blas))
            })
        });
        ended(end)
    }

    /// See [`Scan::blas`]. `visit` answers whether to go on.
    pub fn within(
        &self,
        blas: &Blas<'a>,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        mut visit: impl FnMut(Body<'a>, u32) -> Result<bool>,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        let end = self.scan(region).blas(blas, &mut reach, &mut |body, triangle, _| match poll
            .step()
            .and_then(|()| visit(body, triangle))
        {
            Ok(true) => Continue(()),
            outcome => Break(outcome.map(drop)),
        });
        end.break_value().unwrap_or(Ok(()))
    }
}
