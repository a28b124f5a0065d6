//! What one query sees, and scans of it that can fail or be cancelled on the way.

use super::{Admission, Scan, Target};
use crate::error::{Result, ended, going_on};
use crate::exact::Bounds;
use crate::mesh::Body;
use crate::pace::Pace;
use crate::scene::Patch;
use crate::simd::Kernel;
use crate::tree::Region;
use crate::work::Work;
use std::ops::ControlFlow::{Break, Continue};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub kernel: Kernel,
    pub target: Target<'a>,
    pub admission: Admission<'a>,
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
        work: &Work,
        mut visit: impl FnMut(Body<'a>, u32, &mut f64) -> Result<()>,
    ) -> Result<()> {
        let mut pace = Pace::new(work);
        let end = self.scan(region).triangles(self.target, &mut reach, |body, triangle, reach| {
            going_on(pace.step().and_then(|()| visit(body, triangle, reach)))
        });
        ended(end)
    }

    /// See [`Scan::bodies`].
    pub fn bodies(
        &self,
        (region, mut reach): (&impl Region, f64),
        work: &Work,
        mut visit: impl FnMut(Body<'a>, Bounds, Patch<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut pace = Pace::new(work);
        let end = self.scan(region).bodies(self.target, &mut reach, |body, bounds, patch, _| {
            going_on(if bounds.is_empty() {
                Ok(())
            } else {
                pace.step().and_then(|()| visit(body, bounds, patch))
            })
        });
        ended(end)
    }

    /// See [`Scan::patch`]. `visit` answers whether to go on.
    pub fn within(
        &self,
        patch: &Patch<'a>,
        (region, mut reach): (&impl Region, f64),
        work: &Work,
        mut visit: impl FnMut(Body<'a>, u32) -> Result<bool>,
    ) -> Result<()> {
        let mut pace = Pace::new(work);
        let end = self.scan(region).patch(patch, &mut reach, &mut |body, triangle, _| match pace
            .step()
            .and_then(|()| visit(body, triangle))
        {
            Ok(true) => Continue(()),
            outcome => Break(outcome.map(drop)),
        });
        end.break_value().unwrap_or(Ok(()))
    }
}
