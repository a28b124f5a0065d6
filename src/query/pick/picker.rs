//! The cone of one pick, and the first point at which a triangle enters it.

use super::polygon::{PlaneSet, Polygon, Segment, rounding_at};
use crate::bvh::{Convex, HalfSpace};
use crate::error::Result;
use crate::exact::{Cone, ConePoint, Plane, Ray, Triangle, two_to};
use crate::job::Job;
use crate::limits;
use crate::mesh::{Body, Surface};
use crate::query::ray::{Cast, Cull};
use crate::query::{Hit, View};
use arrayvec::ArrayVec;
use glam::DVec3;

/// More than the relative error of a depth or an offset.
const PADDING: f64 = two_to(-30);
/// What rounding may add to a distance, relative to the coordinates.
const NOISE: f64 = two_to(-44);
/// Faces of two bodies are flush within this fraction of the cone's radius.
const FLUSH: f64 = two_to(-10);
/// Gaps and layers under this fraction of the cone's radius are too fine to be seen.
pub(super) const FINEST: f64 = 1.0 / 16.0;

/// A cone or cylinder about a ray. At a distance `d` along the ray, its radius is `radius + spread * d`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aperture {
    pub radius: f64,
    pub spread: f64,
    pub snaps_to_corners: bool,
    pub snaps_to_edges: bool,
    pub snaps_to_midpoints: bool,
    /// Faces that meet at less than this many radians, at most 1, have no edge between them.
    pub crease_angle: f64,
}

impl Aperture {
    /// Those that it snaps to. Corners are the cheapest to find, and the best of them leaves the others little to do.
    pub(super) fn features(&self) -> ArrayVec<Feature, 3> {
        let all = [
            (Feature::Corner, self.snaps_to_corners),
            (Feature::Midpoint, self.snaps_to_midpoints),
            (Feature::Edge, self.snaps_to_edges),
        ];
        all.into_iter().filter_map(|(feature, is_wanted)| is_wanted.then_some(feature)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Corner,
    Midpoint,
    Edge,
    Face,
}

pub struct Pick<'a> {
    pub hit: Hit<Body<'a>>,
    pub feature: Feature,
    /// The ends of the edge that it has snapped to.
    pub edge: Option<Segment>,
    /// Whether it has snapped to a point of a clip plane.
    pub is_on_a_cut: bool,
}

pub struct Picker<'a, 'q> {
    pub(super) view: &'q View<'a>,
    pub(super) cast: &'q Cast,
    pub(super) aperture: &'q Aperture,
    pub(super) cone: Cone,
    pub(super) job: &'q Job<'q>,
}

#[derive(Clone, Copy)]
pub(super) struct ConeHit<'a> {
    pub cone_point: ConePoint,
    pub body: Body<'a>,
    pub triangle: u32,
}

impl<'a, 'q> Picker<'a, 'q> {
    pub fn new(view: &'q View<'a>, cast: &'q Cast, aperture: &'q Aperture, job: &'q Job) -> Self {
        Self { view, cast, aperture, cone: Cone::new(&cast.ray, aperture.radius, aperture.spread), job }
    }

    /// A pyramid around the cone. The reach of a scan for it is the greatest depth.
    pub(super) fn pyramid(&self) -> [HalfSpace; 6] {
        let Cone { origin: point, axes, radius, spread, min_depth, .. } = self.cone;
        let side = |outward: DVec3| HalfSpace {
            point,
            normal: outward - axes.z_axis * spread,
            offset: radius * (1.0 + PADDING),
        };
        let far = HalfSpace { point, normal: axes.z_axis, offset: 0.0 };
        let near = HalfSpace { point, normal: -axes.z_axis, offset: padded(-min_depth) };
        [far, near, side(axes.x_axis), side(-axes.x_axis), side(axes.y_axis), side(-axes.y_axis)]
    }

    /// Up to 14 half spaces, and then those of the clip planes.
    pub(super) fn within_clip(
        &self,
        own: impl IntoIterator<Item = HalfSpace>,
    ) -> ArrayVec<HalfSpace, { 14 + limits::CLIP_PLANES }> {
        let widened = |plane: &Plane| plane.half_space(16.0 * rounding_at(plane, self.cone.origin));
        own.into_iter().chain(self.view.clip_planes().iter().map(widened)).collect()
    }

    pub(super) fn in_cone(&self, point: DVec3) -> ConePoint {
        ConePoint { local: self.cone.axes.transpose() * (point - self.cone.origin), weights: DVec3::ZERO }
    }

    /// The point of a segment that is nearest to the ray, if that is in the aperture.
    pub(super) fn innermost_between(&self, [from, to]: Segment) -> Option<DVec3> {
        let ends = [self.in_cone(from), ConePoint { weights: DVec3::X, ..self.in_cone(to) }];
        self.cone.innermost_of(ends).map(|it| from + (to - from) * it.weights.x)
    }

    fn first_on(&self, corners: &Triangle) -> Option<ConePoint> {
        match Polygon::of(corners, self.view.clip_planes()) {
            None => self.cone.first_on(corners),
            Some(polygon) => {
                polygon.least(|part| self.cone.first_on(part), |it| (it.depth(), self.cone.offset(it)))
            }
        }
    }

    pub(super) fn innermost_on(&self, corners: &Triangle) -> Option<ConePoint> {
        match Polygon::of(corners, self.view.clip_planes()) {
            None => self.cone.innermost_on(corners),
            Some(polygon) => {
                polygon.least(|part| self.cone.innermost_on(part), |it| (self.cone.offset(it), it.depth()))
            }
        }
    }

    /// The shallowest point at which a triangle enters the cone in front of the ray's own hit. Ties go to the
    /// least offset, then as for hits.
    pub(super) fn first_cone_hit(&self, direct: Option<&Hit<Body>>) -> Result<Option<ConeHit<'a>>> {
        let depth = direct.map_or(self.cone.max_depth, |hit| hit.t * self.cone.depth_per_t);
        let order = |cone_hit: &ConeHit| {
            (
                cone_hit.cone_point.depth(),
                self.cone.offset(&cone_hit.cone_point),
                cone_hit.body.placement.rank(),
                cone_hit.triangle,
            )
        };
        let mut best = None;
        self.view.triangles(
            (&Convex(&self.within_clip(self.pyramid())), padded(depth)),
            self.job,
            |body, triangle, reach| {
                let corners = body.triangle(triangle);
                if let Some(cone_point) =
                    self.first_on(&corners).filter(|cone_point| cone_point.depth() <= depth)
                    && let cone_hit = (ConeHit { cone_point, body, triangle })
                    && best.as_ref().is_none_or(|best| order(&cone_hit) < order(best))
                    && !self.is_culled(&cone_hit, &corners)
                    && direct.is_none_or(|hit| self.is_in_front(&cone_hit, hit))
                {
                    (best, *reach) = (Some(cone_hit), padded(cone_point.depth()));
                }
                Ok(true)
            },
        )?;
        Ok(best)
    }

    /// Whether a point is in front of the face that the ray hits, and not just on the nearer side of that
    /// face or behind it.
    fn is_in_front(&self, cone_hit: &ConeHit, hit: &Hit<Body>) -> bool {
        let point = cone_hit.cone_point.point_on(&cone_hit.body.triangle(cone_hit.triangle));
        let is_same_body = cone_hit.body.placement.instance == hit.surface.placement.instance;
        let min_height =
            self.cone.radius_at(cone_hit.cone_point.depth()) * if is_same_body { 1.0 } else { FLUSH };
        let towards_the_eye = if hit.sides.front { hit.normal } else { -hit.normal };
        (point - hit.point).dot(towards_the_eye) > min_height + self.noise_at(point)
    }

    pub(super) fn noise_at(&self, point: DVec3) -> f64 {
        point.abs().max(self.cone.origin.abs()).max_element() * NOISE
    }

    /// The width of the finest gap that can be seen at a point.
    pub(super) fn finest_at(&self, cone_point: &ConePoint, point: DVec3) -> f64 {
        (self.cone.radius_at(cone_point.depth()) * FINEST).max(self.noise_at(point))
    }

    pub(super) fn is_hidden(&self, cone_point: &ConePoint, finest: f64) -> Result<bool> {
        let sight = self.cone.view_ray(cone_point);
        let ray = Ray { t_max: sight.t_max - finest, ..sight };
        Ok(ray.fault().is_none() && self.view.is_blocked(&Cast { ray, cull: self.cast.cull }, self.job)?)
    }

    pub(super) fn t_of(&self, cone_point: &ConePoint) -> f64 {
        (cone_point.depth() / self.cone.depth_per_t).max(self.cast.ray.t_min).min(self.cast.ray.t_max) + 0.0
    }

    pub(super) fn is_front(&self, cone_hit: &ConeHit, corners: &Triangle) -> bool {
        let facing = corners.normal().dot(self.cone.view_ray(&cone_hit.cone_point).direction);
        if cone_hit.body.placement.mirrored { facing >= 0.0 } else { facing <= 0.0 }
    }

    pub(super) fn is_culled(&self, cone_hit: &ConeHit, corners: &Triangle) -> bool {
        self.cast.cull != Cull::None && self.is_front(cone_hit, corners) == (self.cast.cull == Cull::Front)
    }

    pub(super) fn describe(&self, &ConeHit { cone_point, body, triangle }: &ConeHit<'a>) -> Hit<Body<'a>> {
        let point = PlaneSet::default()
            .settled(cone_point.point_on(&body.triangle(triangle)), self.view.clip_planes());
        let t = self.t_of(&cone_point);
        let u = cone_point.weights.y.clamp(0.0, 1.0);
        let weights = (u, cone_point.weights.z.clamp(0.0, 1.0 - u));
        Hit::seen_along(self.cone.view_ray(&cone_point).direction, body, triangle, t, point, weights)
    }
}

pub(super) fn padded(depth: f64) -> f64 {
    depth * (1.0 + PADDING.copysign(depth))
}
