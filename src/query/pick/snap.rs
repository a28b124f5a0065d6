//! The visible corner, or else the visible edge, that is nearest to the ray.

use super::features::Features;
use super::{Contact, Feature, Picker, padded};
use crate::error::Result;
use crate::exact::Ray;
use crate::memory::{Scratch, TryPush};
use crate::mesh::Surface;
use crate::pace::Pace;
use crate::query::ray::{AnyHit, Cast, Search};
use crate::tree::Convex;
use glam::DVec3;

/// Offsets are compared in this many steps, so that of two corners in line the nearer one wins. Being
/// odd, it has no step at a round number.
const OFFSET_STEPS: f64 = 1021.0;
/// Gaps and layers under this share of the cone's radius are too fine to be seen.
const FINEST: f64 = 1.0 / 16.0;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    feature: Feature,
    offset: u16,
    is_back: bool,
    /// The corner, or the one at which the edge starts.
    corner: u8,
    contact: Contact<'a>,
}

impl<'a> Picker<'a, '_> {
    pub(super) fn snap(&self) -> Result<Option<(Contact<'a>, Feature)>> {
        if !self.aperture.snaps_to_corners && !self.aperture.snaps_to_edges {
            return Ok(None);
        }
        let mut candidates = Scratch::<_, 512>::new();
        self.find_candidates(&mut candidates)?;
        let rest =
            |it: &Candidate| (it.is_back, it.contact.body.placement.rank(), it.contact.triangle, it.corner);
        self.work.sort_by(&mut candidates, |a, b| {
            let by_depth = a.contact.spot.depth().total_cmp(&b.contact.spot.depth());
            (a.feature, a.offset)
                .cmp(&(b.feature, b.offset))
                .then(by_depth)
                .then_with(|| rest(a).cmp(&rest(b)))
        })?;
        let place = |it: &Candidate| (it.contact.spot.local, it.contact.body.placement.instance);
        candidates.dedup_by(|a, b| a.feature == Feature::Corner && place(a) == place(b));
        let mut pace = Pace::new(self.work);
        for candidate in &candidates {
            pace.count(1024)?;
            if self.is_visible_feature(candidate)? {
                return Ok(Some((candidate.contact, candidate.feature)));
            }
        }
        Ok(None)
    }

    fn find_candidates(&self, candidates: &mut impl TryPush<Candidate<'a>>) -> Result<()> {
        let region = (&Convex(&self.pyramid()), padded(self.cone.most_depth));
        self.view.triangles(region, self.work, |body, triangle, _| {
            let corners = body.triangle(triangle);
            let spots = self.cone.corners(&corners);
            for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
                // With its ends in a fixed order, an edge gives the same point for both of its triangles.
                let is_reversed = corners.0[next].to_array() < corners.0[corner].to_array();
                let ends =
                    if is_reversed { [spots[next], spots[corner]] } else { [spots[corner], spots[next]] };
                let on_corner = Some(spots[corner])
                    .filter(|spot| self.aperture.snaps_to_corners && self.cone.holds(spot));
                let on_edge = self.aperture.snaps_to_edges.then(|| self.cone.innermost_of(ends)).flatten();
                for (feature, spot) in [(Feature::Corner, on_corner), (Feature::Edge, on_edge)] {
                    if let Some(contact) = spot.map(|spot| Contact { spot, body, triangle })
                        && corners.normal() != DVec3::ZERO
                        && !self.is_culled(&contact, &corners)
                    {
                        let offset = (self.cone.offset(&contact.spot) * OFFSET_STEPS + 0.25) as u16;
                        let is_back = !self.is_front(&contact, &corners);
                        candidates.try_push(Candidate {
                            feature,
                            offset,
                            is_back,
                            corner: corner as u8,
                            contact,
                        })?;
                    }
                }
            }
            Ok(())
        })
    }

    fn is_visible_feature(&self, candidate: &Candidate) -> Result<bool> {
        let (Contact { spot, body, triangle }, corner) = (candidate.contact, usize::from(candidate.corner));
        let point = spot.point_on(&body.triangle(triangle));
        let finest = (self.cone.radius_at(spot.depth()) * FINEST).max(self.noise_at(point));
        let sight = self.cone.sight_line(&spot);
        let (ray, mut blocker) = (Ray { t_max: sight.t_max - finest, ..sight }, AnyHit::default());
        if ray.fault().is_none() {
            let cast = Cast { ray, cull: self.cast.cull };
            Search::run(
                self.view.kernel,
                self.view.target,
                &cast,
                &self.view.admission,
                &mut blocker,
                self.work,
            )?;
        }
        let features = Features::new(self.view, body, finest, self.aperture.crease_angle, self.work);
        match candidate.feature {
            _ if blocker.found => Ok(false),
            Feature::Corner => features.is_corner(point),
            _ => features.is_edge(triangle, corner, spot.weights[(corner + 1) % 3]),
        }
    }
}
