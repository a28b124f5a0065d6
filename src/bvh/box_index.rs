//! A BVH over boxes for box queries alone: broad phases, and searches within one mesh.
//!
//! Its build is the quickest and has no options, and its tests are not fused, so its order of visits is the same
//! on every machine. It needs no margins, since rounding keeps the order of numbers.

use super::aabb::{Aabb, F32_ROUNDING};
use super::frame::Frame;
use super::intersect::{BoxDistance, BoxOverlap};
use super::tree::Bvh;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::simd::Baseline;
use glam::{DMat3, DVec3, Vec3A};
use std::ops::ControlFlow::{self, Continue};

/// Past all geometry, but finite, so that no query meets an unused slot.
const FARTHEST: Vec3A = Vec3A::splat(1e19);

pub struct BoxIndex(Bvh);

#[inline(always)]
fn local(bounds: &Bounds, origin: DVec3) -> Aabb {
    let local = |point: DVec3| (point - origin).as_vec3a().clamp(-FARTHEST, FARTHEST);
    Aabb { min: local(bounds.min), max: local(bounds.max) }
}

impl BoxIndex {
    /// No box may be empty. `origin` should lie among them.
    pub fn build(boxes: impl Iterator<Item = Bounds>, origin: DVec3, job: &Job) -> Result<Self> {
        let frame = Frame::with_matrix(DMat3::IDENTITY, origin, f64::INFINITY);
        Bvh::balanced(frame, boxes.map(|bounds| local(&bounds, origin)), job).map(Self)
    }

    /// Visits each box that starts by `query.max` and ends at or past `query.min`, and a few that nearly do.
    #[inline]
    pub fn meeting<B>(
        &self,
        query: &Bounds,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let test = BoxOverlap(local(query, self.0.frame.origin()));
        self.0.traverse(
            Baseline,
            &test,
            &mut 0.0,
            #[inline(always)]
            |number, _| visit(number),
        )
    }

    /// Visits the boxes within `reach` of `query`, roughly nearest first. The visitor may lower the reach.
    #[inline]
    pub fn nearest_first<B>(
        &self,
        query: &Bounds,
        reach: &mut f64,
        visit: impl FnMut(usize, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.nearest_first_across(query, None, reach, visit)
    }

    /// The same. Given a unit `normal`, it skips most boxes that the plane through `query.min` misses.
    #[inline(always)]
    pub fn nearest_first_across<B>(
        &self,
        query: &Bounds,
        normal: Option<DVec3>,
        reach: &mut f64,
        mut visit: impl FnMut(usize, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let query = local(query, self.0.frame.origin());
        let rounding = (self.0.root.bounds.magnitude().max(0.0) + query.magnitude()) * 16.0 * F32_ROUNDING;
        let limit_for =
            |reach: f64| ((reach + f64::from(rounding)).powi(2) as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
        let test = BoxDistance { query, plane: normal.map(|normal| (normal.as_vec3(), rounding)) };
        self.0.traverse(
            Baseline,
            &test,
            &mut limit_for(*reach),
            #[inline(always)]
            |number, limit| {
                visit(number, reach)?;
                *limit = limit_for(*reach);
                Continue(())
            },
        )
    }

    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }
}
