//! Snapping: finds the visible corner, or else the visible edge, that is nearest to the ray.

use super::features::Features;
use super::picker::{ConeHit, Feature, Picker, padded};
use crate::bvh::Convex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Ray;
use crate::memory::{Scratch, TryPush};
use crate::mesh::Surface;
use crate::query::ray::{AnyHit, Cast};
use glam::DVec3;

/// Offsets are compared in this many steps, so that of two corners in line the nearer one wins. The count is
/// odd, so that no step falls at a round number.
const OFFSET_STEPS: f64 = 1021.0;
/// Gaps and layers under this fraction of the cone's radius are too fine to be seen.
const FINEST: f64 = 1.0 / 16.0;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    feature: Feature,
    offset: u16,
    is_back: bool,
    /// The corner, or the one at which the edge starts.
    corner: u8,
    cone_hit: ConeHit<'a>,
}

impl<'a> Picker<'a, '_> {
    pub(super) fn snap(&self) -> Result<Option<(ConeHit<'a>, Feature)>> {
        if !self.aperture.snaps_to_corners && !self.aperture.snaps_to_edges {
            return Ok(None);
        }
        let mut candidates = Scratch::<_, 512>::new();
        self.find_candidates(&mut candidates)?;
        let rest =
            |it: &Candidate| (it.is_back, it.cone_hit.body.placement.rank(), it.cone_hit.triangle, it.corner);
        self.job.sort_by(&mut candidates, |a, b| {
            let by_depth = a.cone_hit.cone_point.depth().total_cmp(&b.cone_hit.cone_point.depth());
            (a.feature, a.offset)
                .cmp(&(b.feature, b.offset))
                .then(by_depth)
                .then_with(|| rest(a).cmp(&rest(b)))
        })?;
        let place = |it: &Candidate| (it.cone_hit.cone_point.local, it.cone_hit.body.placement.instance);
        candidates.dedup_by(|a, b| a.feature == Feature::Corner && place(a) == place(b));
        let mut poll = CancelPoll::new(self.job);
        for candidate in &candidates {
            poll.count(1024)?;
            if self.is_visible_feature(candidate)? {
                return Ok(Some((candidate.cone_hit, candidate.feature)));
            }
        }
        Ok(None)
    }

    fn find_candidates(&self, candidates: &mut impl TryPush<Candidate<'a>>) -> Result<()> {
        let region = (&Convex(&self.pyramid()), padded(self.cone.max_depth));
        self.view.triangles(region, self.job, |body, triangle, _| {
            let corners = body.triangle(triangle);
            let cone_points = self.cone.corners(&corners);
            for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
                // With its ends in a fixed order, an edge gives the same point for both of its triangles.
                let is_reversed = corners.0[next].to_array() < corners.0[corner].to_array();
                let ends = if is_reversed {
                    [cone_points[next], cone_points[corner]]
                } else {
                    [cone_points[corner], cone_points[next]]
                };
                let on_corner = Some(cone_points[corner])
                    .filter(|cone_point| self.aperture.snaps_to_corners && self.cone.holds(cone_point));
                let on_edge = self.aperture.snaps_to_edges.then(|| self.cone.innermost_of(ends)).flatten();
                for (feature, cone_point) in [(Feature::Corner, on_corner), (Feature::Edge, on_edge)] {
                    if let Some(cone_hit) =
                        cone_point.map(|cone_point| ConeHit { cone_point, body, triangle })
                        && corners.normal() != DVec3::ZERO
                        && !self.is_culled(&cone_hit, &corners)
                    {
                        let offset = (self.cone.offset(&cone_hit.cone_point) * OFFSET_STEPS + 0.25) as u16;
                        let is_back = !self.is_front(&cone_hit, &corners);
                        candidates.try_push(Candidate {
                            feature,
                            offset,
                            is_back,
                            corner: corner as u8,
                            cone_hit,
                        })?;
                    }
                }
            }
            Ok(())
        })
    }

    fn is_visible_feature(&self, candidate: &Candidate) -> Result<bool> {
        let (ConeHit { cone_point, body, triangle }, corner) =
            (candidate.cone_hit, usize::from(candidate.corner));
        let point = cone_point.point_on(&body.triangle(triangle));
        let finest = (self.cone.radius_at(cone_point.depth()) * FINEST).max(self.noise_at(point));
        let sight = self.cone.view_ray(&cone_point);
        let (ray, mut blocker) = (Ray { t_max: sight.t_max - finest, ..sight }, AnyHit::default());
        if ray.fault().is_none() {
            let cast = Cast { ray, cull: self.cast.cull };
            self.view.trace(&cast, &mut blocker, self.job)?;
        }
        let features = Features::new(self.view, body, finest, self.aperture.crease_angle, self.job);
        match candidate.feature {
            _ if blocker.found => Ok(false),
            Feature::Corner => features.is_corner(point),
            _ => features.is_edge(triangle, corner, cone_point.weights[(corner + 1) % 3]),
        }
    }
}
