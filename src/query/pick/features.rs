//! Tells feature edges and corners from those that only tessellation made. The test looks at what lies beside
//! an edge, and not at what shares it, since faces need not be welded.

use crate::bvh::Ball;
use crate::error::Result;
use crate::exact::{Triangle, length, unit};
use crate::job::Job;
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Surface};
use crate::query::View;
use glam::DVec3;

/// An edge is tested no nearer to an end than this many steps, clear of the other edges there.
const CLEARANCE: f64 = 8.0;
/// A step beyond an edge, a face that goes on must be nearer than this fraction of the step.
const NEARER: f64 = 63.0 / 64.0;

pub(super) struct Features<'a, 'q> {
    view: &'q View<'a>,
    body: Body<'q>,
    /// Cracks up to this wide are passed over.
    step: f64,
    /// The least cosine between faces, or between edges, that go straight on.
    min_cosine: f64,
    job: &'q Job<'q>,
}

impl<'a, 'q> Features<'a, 'q> {
    pub(super) fn new(view: &'q View<'a>, body: Body<'q>, step: f64, crease: f64, job: &'q Job) -> Self {
        // The cosine's series, since the platform's function may differ in its last bit.
        let min_cosine =
            [90.0, 56.0, 30.0, 12.0, 2.0].iter().fold(1.0, |rest, term| 1.0 - rest * crease * crease / term);
        Self { view, body, step, min_cosine, job }
    }

    /// Passes `visit` at least the body's triangles within `reach`.
    fn around(
        &self,
        point: DVec3,
        reach: f64,
        mut visit: impl FnMut(u32, Triangle) -> Result<()>,
    ) -> Result<()> {
        self.view.triangles((&Ball(point), reach), self.job, |body, triangle, _| {
            let is_own = body.placement.instance == self.body.placement.instance;
            if is_own { visit(triangle, body.triangle(triangle)) } else { Ok(()) }
        })
    }

    /// Whether the face ends at the edge from this corner, at `fraction` of the way along it.
    pub(super) fn is_edge(&self, triangle: u32, corner: usize, fraction: f64) -> Result<bool> {
        let corners = self.body.triangle(triangle);
        let (from, normal) = (corners.0[corner], corners.normal());
        if normal == DVec3::ZERO {
            return Ok(false);
        }
        let edge = corners.0[(corner + 1) % 3] - from;
        let margin = (CLEARANCE * self.step / length(edge)).min(0.5);
        let beyond =
            from + (edge * fraction.max(margin).min(1.0 - margin) + unit(edge).cross(normal) * self.step);
        let (part, mut goes_on) = (self.body.part_of(triangle), false);
        self.around(beyond, self.step, |number, other| {
            goes_on = goes_on
                || (other.normal().dot(normal).abs() >= self.min_cosine
                    && self.body.part_of(number) == part
                    && other.nearest(beyond).distance < NEARER * self.step);
            Ok(())
        })?;
        Ok(!goes_on)
    }

    /// Whether edges meet at this vertex that are not all in one line.
    pub(super) fn is_corner(&self, vertex: DVec3) -> Result<bool> {
        let mut spokes = Scratch::<_, 32>::new();
        self.around(vertex, 0.0, |triangle, Triangle(corners)| {
            let Some(at) = corners.iter().position(|&corner| corner == vertex) else { return Ok(()) };
            spokes.try_push((triangle, at, 0u8))?;
            spokes.try_push((triangle, (at + 2) % 3, 1))
        })?;
        self.job.sort_by(&mut spokes, Ord::cmp)?;
        spokes.dedup();
        let mut first = None;
        for (triangle, corner, fraction) in spokes {
            self.job.poll()?;
            if self.is_edge(triangle, corner, fraction.into())? {
                let Triangle(corners) = self.body.triangle(triangle);
                let along = unit(corners[(corner + 1) % 3] - corners[corner]);
                if first.get_or_insert(along).dot(along).abs() < self.min_cosine {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
