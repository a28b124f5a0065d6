//! Scans for queries that can fail or be cancelled on the way.

use super::{Admission, Scan, Target};
use crate::error::{Error, Result};
use crate::exact::{Bounds, Plane, unit_scale};
use crate::mesh::Body;
use crate::scene::Patch;
use crate::simd::Kernel;
use crate::tree::{HalfSpace, Region};
use crate::work::Work;
use std::ops::ControlFlow::{self, Break, Continue};

/// Judging a triangle or a body takes this many cheap steps, at worst.
const STEP: usize = 256;

/// What one query sees.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub kernel: Kernel,
    pub target: Target<'a>,
    pub admission: Admission<'a>,
}

/// Counts costly steps, to look for a cancellation now and then.
pub struct Pace<'w> {
    work: &'w Work<'w>,
    steps: usize,
}

impl<'w> Pace<'w> {
    pub fn new(work: &'w Work) -> Self {
        Self { work, steps: 0 }
    }

    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.steps += STEP;
        self.work.poll_at(self.steps - 1)
    }
}

fn going_on(outcome: Result<()>) -> ControlFlow<Error> {
    outcome.map_or_else(Break, Continue)
}

impl<'a> View<'a> {
    fn scan<'q, R>(&'q self, region: &'q R) -> Scan<'q, R> {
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
        end.break_value().map_or(Ok(()), Err)
    }

    /// See [`Scan::bodies_in_trees`].
    pub fn bodies(
        &self,
        (region, mut reach): (&impl Region, f64),
        work: &Work,
        mut visit: impl FnMut(Body<'a>, Bounds, Patch<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut pace = Pace::new(work);
        let end = self.scan(region).bodies_in_trees(self.target, &mut reach, |body, bounds, patch, _| {
            going_on(if bounds.is_empty() {
                Ok(())
            } else {
                pace.step().and_then(|()| visit(body, bounds, patch))
            })
        });
        end.break_value().map_or(Ok(()), Err)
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

impl Plane {
    /// The points up to `distance` above it.
    pub(super) fn half_space(&self, distance: f64) -> HalfSpace {
        let normal = self.normal * unit_scale(self.normal);
        HalfSpace { point: self.origin, normal, offset: distance * self.height_of_a_unit() }
    }
}
