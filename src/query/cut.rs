//! Hits on the cuts that clip planes make through solids.

use super::hit::{Hit, NO_TRIANGLE, Sides};
use super::inside::Place;
use super::ray::{Cast, Cull};
use super::view::View;
use crate::bvh::Ball;
use crate::error::Result;
use crate::exact::{Entry, Plane, unit};
use crate::job::Job;
use crate::mesh::{Body, ElementId, Surface};
use glam::DVec3;

impl<'a> Hit<Body<'a>> {
    pub fn on_cut(surface: Body<'a>, &Entry { t, point, plane }: &Entry) -> Self {
        let normal = unit(plane.normal);
        Self {
            surface,
            triangle: NO_TRIANGLE,
            t,
            point,
            normal,
            weights: (0.0, 0.0),
            sides: Sides::one(true),
        }
    }
}

impl<'a> View<'a> {
    /// A cut has only a front.
    #[inline(always)]
    pub fn hits_cuts(&self, cull: Cull) -> bool {
        self.clip.is_some_and(|clip| clip.hits_cuts && cull != Cull::Front)
    }

    /// Where a ray may hit a cut.
    pub fn entry(&self, cast: &Cast) -> Option<Entry> {
        self.clip.filter(|_| self.hits_cuts(cast.cull))?.entry(&cast.ray)
    }

    /// Visits the bodies whose cuts hold a point of a plane. A cut includes its outline.
    pub fn cut_bodies(
        &self,
        (point, plane): (DVec3, &Plane),
        job: &Job,
        mut visit: impl FnMut(Body<'a>) -> Result<()>,
    ) -> Result<()> {
        self.holders(point, job, |body, place| {
            if place == Place::Inside || self.is_on_outline(body, (point, plane), job)? {
                visit(body)
            } else {
                Ok(())
            }
        })
    }

    /// Whether the faces of a solid at a point go on to both sides of the plane.
    fn is_on_outline(&self, body: Body, (point, plane): (DVec3, &Plane), job: &Job) -> Result<bool> {
        let (material, mut sides) = (body.shape.material(job)?, [false; 2]);
        self.triangles((&Ball(point), 0.0), job, |other, triangle, _| {
            // Roles number the triangles of a repaired mesh, and not the host's.
            let is_of_a_solid = || material.repaired().is_some() || material.role(triangle).shell().is_some();
            if other.placement.instance == body.placement.instance
                && is_of_a_solid()
                && body.triangle(triangle).upward_crossing(point).is_none()
            {
                for side in body.triangle(triangle).0.map(|corner| plane.side_of(corner)) {
                    sides = [sides[0] | side.is_lt(), sides[1] | side.is_gt()];
                }
            }
            Ok(sides != [true; 2])
        })?;
        Ok(sides == [true; 2])
    }

    /// Of those bodies, or of one element's, the first in the order of hits.
    pub fn first_cut_body(
        &self,
        place: (DVec3, &Plane),
        element: Option<ElementId>,
        job: &Job,
    ) -> Result<Option<Body<'a>>> {
        let mut first = None::<Body>;
        self.cut_bodies(place, job, |body| {
            if element.is_none_or(|element| element == body.placement.element_id()) {
                first = first.filter(|first| first.placement.rank() < body.placement.rank()).or(Some(body));
            }
            Ok(())
        })?;
        Ok(first)
    }

    /// It comes before all of the ray's other hits.
    pub fn cut_hit(&self, cast: &Cast, job: &Job) -> Result<Option<Hit<Body<'a>>>> {
        let Some(entry) = self.entry(cast) else { return Ok(None) };
        Ok(self.first_cut_body((entry.point, &entry.plane), None, job)?.map(|body| Hit::on_cut(body, &entry)))
    }

    /// Whether a ray hits a triangle within the clip planes, or a cut.
    pub fn is_blocked(&self, cast: &Cast, job: &Job) -> Result<bool> {
        Ok(self.meets_face(cast, job)? || self.cut_hit(cast, job)?.is_some())
    }
}
