//! What one query sees, and scans of it that can fail or be cancelled on the way.

use super::filter::QueryFilter;
use super::scan::Scan;
use super::target::Target;
use crate::bvh::{Convex, Region};
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, Clip, Plane};
use crate::job::Job;
use crate::mesh::Body;
use crate::scene::Blas;
use crate::simd::Kernel;
use arrayvec::ArrayVec;
use std::ops::ControlFlow::{self, Break, Continue};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub kernel: Kernel,
    pub target: Target<'a>,
    pub filter: QueryFilter<'a>,
    /// Scans and traces do not apply it: each query does, in its own way.
    pub clip: Option<&'a Clip>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn clip_planes(&self) -> &'a [Plane] {
        self.clip.map_or(&[], |clip| &clip.planes)
    }

    /// The clip without the planes that the whole target lies under, which change no answer. None if cuts are hit: those are
    /// sought at a rounded point of a plane, which may fall within a solid that the plane clears.
    pub fn planes_that_cut(&self, job: &Job) -> Result<Option<Clip>> {
        let Some(&Clip { hits_cuts: false, .. }) = self.clip else { return Ok(None) };
        let (whole, mut planes) = (Self { filter: QueryFilter::EVERYTHING, ..*self }, ArrayVec::new());
        for plane in self.clip_planes() {
            whole.triangles((&Convex(&[plane.reversed().half_space(0.0)]), 0.0), job, |_, _, _| {
                planes.push(*plane);
                Ok(false)
            })?;
        }
        Ok(Some(Clip { planes, hits_cuts: false }))
    }

    #[inline(always)]
    pub(super) fn scan<'q, Q>(&'q self, query: &'q Q) -> Scan<'q, Q> {
        Scan { kernel: self.kernel, filter: &self.filter, query }
    }

    /// [`Scan::triangles`] in the whole target. `visit` answers whether to go on.
    pub fn triangles(
        &self,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        visit: impl FnMut(Body<'a>, u32, &mut f64) -> Result<bool>,
    ) -> Result<()> {
        let (scan, mut visit) = (self.scan(region), polling(job, visit));
        let end = scan.blases(self.target, &mut reach, |blas, reach| scan.triangles(blas, reach, &mut visit));
        end.break_value().unwrap_or(Ok(()))
    }

    /// The same in one BVH.
    pub fn triangles_in(
        &self,
        blas: &Blas<'a>,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        visit: impl FnMut(Body<'a>, u32, &mut f64) -> Result<bool>,
    ) -> Result<()> {
        let end = self.scan(region).triangles(blas, &mut reach, &mut polling(job, visit));
        end.break_value().unwrap_or(Ok(()))
    }

    /// See [`Scan::bodies`].
    pub fn bodies(
        &self,
        (region, mut reach): (&impl Region, f64),
        job: &Job,
        mut visit: impl FnMut(Body<'a>, Bounds, Blas<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        into_result(self.scan(region).bodies(self.target, &mut reach, |body, bounds, blas, _| {
            if bounds.is_empty() {
                return Continue(());
            }
            break_on_error(poll.step().and_then(|()| visit(body, bounds, blas)))
        }))
    }
}

/// A visitor for a scan that also looks for a cancellation.
fn polling<'a>(
    job: &Job,
    mut visit: impl FnMut(Body<'a>, u32, &mut f64) -> Result<bool>,
) -> impl FnMut(Body<'a>, u32, &mut f64) -> ControlFlow<Result<()>> {
    let mut poll = CancelPoll::new(job);
    move |body, triangle, reach| match poll.step().and_then(|()| visit(body, triangle, reach)) {
        Ok(true) => Continue(()),
        outcome => Break(outcome.map(drop)),
    }
}
