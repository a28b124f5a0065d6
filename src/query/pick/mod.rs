//! What a click means: the nearest thing within a cone about the ray, or a corner or an edge there.

mod features;
mod snap;

use super::ray::{Cast, Cull, FirstHit, Search};
use super::{Hit, View};
use crate::error::Result;
use crate::exact::{Cone, Spot, Triangle, two_to};
use crate::mesh::{Body, Surface};
use crate::tree::{Convex, HalfSpace};
use crate::work::Work;
use glam::DVec3;

/// More than the relative error of a depth or an offset.
const PADDING: f64 = two_to(-30);
/// What rounding may add to a distance, relative to the coordinates.
const NOISE: f64 = two_to(-44);
/// Faces of two bodies are flush within this share of the cone's radius.
const FLUSH: f64 = two_to(-10);

/// A cone or cylinder about a ray. At a distance `d` along the ray, its radius is `radius + spread * d`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aperture {
    pub radius: f64,
    pub spread: f64,
    pub snaps_to_corners: bool,
    pub snaps_to_edges: bool,
    /// Faces that meet at less than this many radians, at most 1, have no edge between them.
    pub crease_angle: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Corner,
    Edge,
    Face,
}

pub struct Picker<'a, 'q> {
    view: &'q View<'a>,
    cast: &'q Cast,
    aperture: &'q Aperture,
    cone: Cone,
    work: &'q Work<'q>,
}

#[derive(Clone, Copy)]
struct Contact<'a> {
    spot: Spot,
    body: Body<'a>,
    triangle: u32,
}

impl<'a, 'q> Picker<'a, 'q> {
    pub fn new(view: &'q View<'a>, cast: &'q Cast, aperture: &'q Aperture, work: &'q Work) -> Self {
        Self { view, cast, aperture, cone: Cone::new(&cast.ray, aperture.radius, aperture.spread), work }
    }

    pub fn pick(&self) -> Result<Option<(Hit<Body<'a>>, Feature)>> {
        let is_a_ray = self.aperture.radius == 0.0 && self.aperture.spread == 0.0;
        if !is_a_ray && let Some((contact, feature)) = self.snap()? {
            return Ok(Some((self.describe(&contact), feature)));
        }
        let mut first = FirstHit::new();
        Search::run(
            self.view.kernel,
            self.view.target,
            self.cast,
            &self.view.admission,
            &mut first,
            self.work,
        )?;
        let direct = first.hit(&self.cast.ray);
        let in_front = if is_a_ray { None } else { self.first_contact(direct.as_ref())? };
        let nearest_to_ray = |contact: Contact<'a>| {
            let spot = self.cone.innermost_on(&contact.body.triangle(contact.triangle));
            self.describe(&Contact { spot: spot.unwrap_or(contact.spot), ..contact })
        };
        Ok(in_front.map(nearest_to_ray).or(direct).map(|hit| (hit, Feature::Face)))
    }

    /// A pyramid around the cone. The reach of a scan for it is the greatest depth.
    fn pyramid(&self) -> [HalfSpace; 6] {
        let Cone { origin: point, axes, radius, spread, least_depth, .. } = self.cone;
        let side = |outward: DVec3| HalfSpace {
            point,
            normal: outward - axes.z_axis * spread,
            offset: radius * (1.0 + PADDING),
        };
        let far = HalfSpace { point, normal: axes.z_axis, offset: 0.0 };
        let near = HalfSpace { point, normal: -axes.z_axis, offset: padded(-least_depth) };
        [far, near, side(axes.x_axis), side(-axes.x_axis), side(axes.y_axis), side(-axes.y_axis)]
    }

    /// Of the points at which triangles come into the cone, the shallowest that stands out before the
    /// ray's own hit. Ties go to the least offset, then as for hits.
    fn first_contact(&self, direct: Option<&Hit<Body>>) -> Result<Option<Contact<'a>>> {
        let depth = direct.map_or(self.cone.most_depth, |hit| hit.t * self.cone.speed);
        let order = |contact: &Contact| {
            (
                contact.spot.depth(),
                self.cone.offset(&contact.spot),
                contact.body.placement.rank(),
                contact.triangle,
            )
        };
        let mut best = None;
        self.view.triangles(
            (&Convex(&self.pyramid()), padded(depth)),
            self.work,
            |body, triangle, reach| {
                let corners = body.triangle(triangle);
                if let Some(spot) = self.cone.first_on(&corners).filter(|spot| spot.depth() <= depth)
                    && let contact = (Contact { spot, body, triangle })
                    && best.as_ref().is_none_or(|best| order(&contact) < order(best))
                    && !self.is_culled(&contact, &corners)
                    && direct.is_none_or(|hit| self.stands_out(&contact, hit))
                {
                    (best, *reach) = (Some(contact), padded(spot.depth()));
                }
                Ok(())
            },
        )?;
        Ok(best)
    }

    /// Whether a contact is before the face that the ray hits, and not just its nearer side or behind it.
    fn stands_out(&self, contact: &Contact, hit: &Hit<Body>) -> bool {
        let point = contact.spot.point_on(&contact.body.triangle(contact.triangle));
        let is_same_body = contact.body.placement.instance == hit.surface.placement.instance;
        let relief = self.cone.radius_at(contact.spot.depth()) * if is_same_body { 1.0 } else { FLUSH };
        let towards_the_eye = if hit.sides.front { hit.normal } else { -hit.normal };
        (point - hit.point).dot(towards_the_eye) > relief + self.noise_at(point)
    }

    fn noise_at(&self, point: DVec3) -> f64 {
        point.abs().max(self.cone.origin.abs()).max_element() * NOISE
    }

    fn is_front(&self, contact: &Contact, corners: &Triangle) -> bool {
        let facing = corners.normal().dot(self.cone.sight_line(&contact.spot).direction);
        if contact.body.placement.mirrored { facing >= 0.0 } else { facing <= 0.0 }
    }

    fn is_culled(&self, contact: &Contact, corners: &Triangle) -> bool {
        self.cast.cull != Cull::None && self.is_front(contact, corners) == (self.cast.cull == Cull::Front)
    }

    fn describe(&self, &Contact { spot, body, triangle }: &Contact<'a>) -> Hit<Body<'a>> {
        let (point, ray) = (spot.point_on(&body.triangle(triangle)), &self.cast.ray);
        let t = (spot.depth() / self.cone.speed).max(ray.t_min).min(ray.t_max) + 0.0;
        let u = spot.weights.y.clamp(0.0, 1.0);
        let weights = (u, spot.weights.z.clamp(0.0, 1.0 - u));
        Hit::seen_along(self.cone.sight_line(&spot).direction, body, triangle, t, point, weights)
    }
}

fn padded(depth: f64) -> f64 {
    depth * (1.0 + PADDING.copysign(depth))
}
