//! Tells feature edges and corners from those that only tessellation made. The test looks at what lies beside
//! an edge, and not at what shares it, since faces need not be welded.

use super::polygon::{FIRST_CUT, PlaneSet, height_over};
use crate::bvh::{Ball, TriangleSource};
use crate::error::Result;
use crate::exact::{Bounds, Triangle, length, unit};
use crate::job::Job;
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Surface};
use crate::query::View;
use glam::DVec3;

/// An edge is tested no nearer to an end than this many steps, clear of the other edges there.
const CLEARANCE: f64 = 8.0;
/// A step beyond an edge, a face that goes on must be nearer than this fraction of the step.
const NEARER: f64 = 63.0 / 64.0;
/// A step is at most so many lengths of the triangle. From afar, it would else reach faces that only happen to be parallel.
const WIDEST_CRACK: f64 = 2.0;
/// Reading so many triangles is quicker than a walk through the scene's tree.
const FEW_TRIANGLES: usize = 32;

pub(super) struct Features<'a, 'q> {
    pub view: &'q View<'a>,
    pub body: Body<'q>,
    /// Cracks up to this wide are passed over.
    pub step: f64,
    /// The least cosine between faces, or between edges, that go straight on.
    min_cosine: f64,
    pub job: &'q Job<'q>,
}

impl<'a, 'q> Features<'a, 'q> {
    pub(super) fn new(view: &'q View<'a>, body: Body<'q>, step: f64, crease: f64, job: &'q Job) -> Self {
        // The cosine's series, since the platform's function may differ in its last bit.
        let min_cosine =
            [90.0, 56.0, 30.0, 12.0, 2.0].iter().fold(1.0, |rest, term| 1.0 - rest * crease * crease / term);
        Self { view, body, step, min_cosine, job }
    }

    /// Passes `visit` at least the body's triangles within `reach`, for as long as it answers true.
    pub(super) fn around(
        &self,
        point: DVec3,
        reach: f64,
        mut visit: impl FnMut(u32, Triangle) -> Result<bool>,
    ) -> Result<()> {
        let (shape, transform) = (self.body.shape, &self.body.placement.transform);
        // A ball as wide as the body would hold more of its neighbours' triangles than of its own.
        if shape.count() <= FEW_TRIANGLES
            || 2.0 * reach > transform.stretch() * shape.bounds().size().max_element()
        {
            let near = Bounds::around([point]).grown(reach);
            for (step, triangle) in shape.hittable().enumerate() {
                self.job.poll_at(step)?;
                let corners = self.body.triangle(triangle);
                if corners.bounds().meets(&near) && !visit(triangle, corners)? {
                    break;
                }
            }
            return Ok(());
        }
        self.view.triangles((&Ball(point), reach), self.job, |body, triangle, _| {
            let is_own = body.placement.instance == self.body.placement.instance;
            if is_own { visit(triangle, body.triangle(triangle)) } else { Ok(true) }
        })
    }

    /// Whether a side of the clipped triangle is an edge, at the point with these weights. Every cut is one.
    pub(super) fn is_edge_at(&self, triangle: u32, side: u8, weights: DVec3) -> Result<bool> {
        Ok(side >= FIRST_CUT || self.is_edge(triangle, side.into(), weights[(usize::from(side) + 1) % 3])?)
    }

    /// Whether the face ends at the edge from this corner, at `fraction` of the way along it.
    pub(super) fn is_edge(&self, triangle: u32, corner: usize, fraction: f64) -> Result<bool> {
        let corners = self.body.triangle(triangle);
        let (from, normal) = (corners.0[corner], corners.normal());
        if normal == DVec3::ZERO {
            return Ok(false);
        }
        let edge = corners.0[(corner + 1) % 3] - from;
        let longest = [0, 1, 2]
            .map(|at| length(corners.0[at] - corners.0[(at + 1) % 3]))
            .into_iter()
            .fold(0.0, f64::max);
        let step = self.step.min(WIDEST_CRACK * longest);
        let margin = (CLEARANCE * step / length(edge)).min(0.5);
        let beyond = from + (edge * fraction.max(margin).min(1.0 - margin) + unit(edge).cross(normal) * step);
        let (part, mut goes_on) = (self.body.part_of(triangle), false);
        self.around(beyond, step, |number, other| {
            goes_on = other.normal().dot(normal).abs() >= self.min_cosine
                && self.body.part_of(number) == part
                && other.nearest(beyond).distance < NEARER * step;
            Ok(!goes_on)
        })?;
        Ok(!goes_on)
    }

    /// Whether edges meet at this vertex that are not all in one line, or one meets a clip plane there.
    pub(super) fn is_corner(&self, vertex: DVec3) -> Result<bool> {
        let mut spokes = Scratch::<_, 32>::new();
        self.around(vertex, 0.0, |triangle, Triangle(corners)| {
            let Some(at) = corners.iter().position(|&corner| corner == vertex) else { return Ok(true) };
            spokes.try_push((triangle, at, 0u8))?;
            spokes.try_push((triangle, (at + 2) % 3, 1)).map(|()| true)
        })?;
        self.job.sort_by(&mut spokes, Ord::cmp)?;
        spokes.dedup();
        let (planes, mut first) = (self.view.clip_planes(), None);
        let cuts = PlaneSet::through(&[vertex], planes);
        for (triangle, corner, fraction) in spokes {
            self.job.poll()?;
            if self.is_edge(triangle, corner, fraction.into())? {
                let Triangle(corners) = self.body.triangle(triangle);
                let along = unit(corners[(corner + 1) % 3] - corners[corner]);
                let far = corners[(corner + 1 - usize::from(fraction)) % 3];
                if first.get_or_insert(along).dot(along).abs() < self.min_cosine
                    || cuts.of(planes).any(|plane| height_over(plane, far) != 0.0)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
