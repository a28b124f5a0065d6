//! A cone or cylinder about a ray, and where segments and triangles enter it.
//!
//! Cone coordinates are two across the ray, and the depth along it. The results are rounded, but depend only
//! on the cone and the corners.

use super::{Ray, Triangle, length, unit};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

#[derive(Clone, Copy)]
pub struct Cone {
    pub origin: DVec3,
    /// Orthonormal, with the ray along the third.
    pub axes: DMat3,
    pub radius: f64,
    /// What the radius gains with each unit of depth.
    pub spread: f64,
    pub min_depth: f64,
    pub max_depth: f64,
    /// The depth at `t = 1`.
    pub depth_per_t: f64,
}

/// A point of a triangle, within the cone.
#[derive(Clone, Copy)]
pub struct ConePoint {
    /// In the cone's coordinates.
    pub local: DVec3,
    /// Barycentric weights of the three corners.
    pub weights: DVec3,
}

impl ConePoint {
    pub fn depth(&self) -> f64 {
        self.local.z
    }

    pub fn towards(self, other: Self, fraction: f64) -> Self {
        if fraction >= 1.0 {
            return other;
        }
        let blend = |from: DVec3, to: DVec3| from + (to - from) * fraction;
        Self { local: blend(self.local, other.local), weights: blend(self.weights, other.weights) }
    }

    /// The point in world coordinates, clamped to the triangle's box so that a level face gives its exact
    /// height.
    pub fn point_on(&self, triangle: &Triangle) -> DVec3 {
        let (from, bounds) = (triangle.0[self.weights.max_position()], triangle.bounds());
        let [a, b, c] = triangle.0.map(|corner| corner - from);
        (from + (a * self.weights.x + b * self.weights.y + c * self.weights.z)).clamp(bounds.min, bounds.max)
    }
}

impl Cone {
    pub fn new(ray: &Ray, radius: f64, spread: f64) -> Self {
        let (along, depth_per_t) = (unit(ray.direction), length(ray.direction).min(f64::MAX));
        let across = unit(along.cross(DVec3::AXES[along.abs().min_position()]));
        let apex = if spread > 0.0 { -radius / spread } else { f64::NEG_INFINITY };
        Self {
            origin: ray.origin,
            axes: DMat3::from_cols(across, along.cross(across), along),
            radius,
            spread,
            min_depth: (ray.t_min * depth_per_t).max(apex),
            max_depth: ray.t_max * depth_per_t,
            depth_per_t,
        }
    }

    pub fn radius_at(&self, depth: f64) -> f64 {
        self.radius + self.spread * depth
    }

    pub fn corners(&self, triangle: &Triangle) -> [ConePoint; 3] {
        let into_cone = self.axes.transpose();
        [0, 1, 2]
            .map(|i| ConePoint { local: into_cone * (triangle.0[i] - self.origin), weights: DVec3::AXES[i] })
    }

    /// The distance from the ray over the cone's radius there: 0 on the ray, and 1 on the cone's surface.
    pub fn offset(&self, cone_point: &ConePoint) -> f64 {
        let distance = cone_point.local.xy().length();
        if distance == 0.0 { 0.0 } else { distance / self.radius_at(cone_point.depth()).max(0.0) }
    }

    pub fn holds(&self, cone_point: &ConePoint) -> bool {
        (self.min_depth..=self.max_depth).contains(&cone_point.depth()) && self.offset(cone_point) <= 1.0
    }

    /// The ray to a point from the cone's apex or the cylinder's end, with `t` equal to the depth.
    pub fn view_ray(&self, cone_point: &ConePoint) -> Ray {
        let radius = self.radius_at(cone_point.depth());
        self.ray_through(
            if radius > 0.0 { cone_point.local.xy() / radius } else { DVec2::ZERO },
            cone_point.depth(),
        )
    }

    /// The same through a point of the cross-section, scaled to a radius of 1.
    pub fn ray_through(&self, across: DVec2, depth: f64) -> Ray {
        let outward = self.axes * across.extend(0.0);
        Ray {
            origin: self.origin + outward * self.radius,
            direction: self.axes.z_axis + outward * self.spread,
            t_min: self.min_depth,
            t_max: depth,
        }
    }

    /// The part of a segment within the range of depths, with the shallower end first.
    fn in_range(&self, [a, b]: [ConePoint; 2]) -> Option<[ConePoint; 2]> {
        let [a, b] = if a.depth() <= b.depth() { [a, b] } else { [b, a] };
        let clamped = |end: ConePoint| {
            let depth = end.depth().max(self.min_depth).min(self.max_depth);
            if depth == end.depth() {
                return end;
            }
            let cone_point = a.towards(b, (depth - a.depth()) / (b.depth() - a.depth()));
            ConePoint { local: cone_point.local.with_z(depth), ..cone_point }
        };
        let is_in_range =
            self.min_depth <= self.max_depth && self.min_depth < b.depth() && a.depth() <= self.max_depth;
        is_in_range.then(|| [clamped(a), clamped(b)])
    }

    /// The point of a segment with the least offset, if that is within the cone.
    pub fn innermost_of(&self, ends: [ConePoint; 2]) -> Option<ConePoint> {
        let [a, b] = self.in_range(ends)?;
        let (start, run) = (a.local.xy(), (b.local - a.local).xy());
        let (radius, widening) = (self.radius_at(a.depth()), self.spread * (b.depth() - a.depth()));
        let fraction = (widening * start.length_squared() - radius * start.dot(run))
            / (radius * run.length_squared() - widening * start.dot(run));
        let between = (fraction > 0.0 && fraction < 1.0).then(|| a.towards(b, fraction));
        let cone_points =
            [a, b].into_iter().chain(between).map(|cone_point| (self.offset(&cone_point), cone_point));
        cone_points
            .filter(|(offset, _)| *offset <= 1.0)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, cone_point)| cone_point)
    }

    /// The shallowest point of a segment within the cone.
    fn first_of(&self, ends: [ConePoint; 2]) -> Option<ConePoint> {
        let (inner, [shallow, _]) = (self.innermost_of(ends)?, self.in_range(ends)?);
        if shallow.depth() == inner.depth() {
            return Some(inner);
        } else if self.offset(&shallow) <= 1.0 {
            return Some(shallow);
        }
        // From within, the cone's surface is at the positive root of `a s² + 2 b s + c`, where c is not
        // positive.
        let (start, run) = (inner.local.xy(), (shallow.local - inner.local).xy());
        let (radius, widening) =
            (self.radius_at(inner.depth()), self.spread * (shallow.depth() - inner.depth()));
        let (a, b) = (run.length_squared() - widening * widening, start.dot(run) - radius * widening);
        let c = (start.length_squared() - radius * radius).min(0.0);
        let root = (b * b - a * c).max(0.0).sqrt();
        let fraction = if b > 0.0 { -c / (b + root) } else { (root - b) / a };
        Some(if fraction > 0.0 { inner.towards(shallow, fraction) } else { inner })
    }

    /// The segments on which a triangle's shallowest and innermost points lie: its edges, and its chord
    /// in the plane that holds the ray and its normal, about which its cut with the cone is symmetric.
    fn lines_of(&self, triangle: &Triangle) -> impl Iterator<Item = [ConePoint; 2]> {
        let [a, b, c] = self.corners(triangle);
        let tilt = (self.axes.transpose() * triangle.normal()).with_z(0.0);
        let across = if tilt == DVec3::ZERO { DVec3::X } else { unit(tilt) }.xy().perp();
        let edges = [[a, b], [b, c], [c, a]];
        let mut cuts = edges.into_iter().filter_map(|[from, to]| {
            let [start, end] = [from, to].map(|end| end.local.xy().dot(across));
            ((start > 0.0) != (end > 0.0)).then(|| from.towards(to, start / (start - end)))
        });
        edges.into_iter().chain(cuts.next().zip(cuts.next()).map(Into::into))
    }

    /// The shallowest point of a triangle within the cone.
    pub fn first_on(&self, triangle: &Triangle) -> Option<ConePoint> {
        let cone_points = self.lines_of(triangle).filter_map(|ends| self.first_of(ends));
        cone_points
            .min_by(|a, b| a.depth().total_cmp(&b.depth()).then(self.offset(a).total_cmp(&self.offset(b))))
    }

    /// The point of a triangle with the least offset, if that is within the cone.
    pub fn innermost_on(&self, triangle: &Triangle) -> Option<ConePoint> {
        let cone_points = self.lines_of(triangle).filter_map(|ends| self.innermost_of(ends));
        cone_points
            .min_by(|a, b| self.offset(a).total_cmp(&self.offset(b)).then(a.depth().total_cmp(&b.depth())))
    }
}
