//! Clip planes, and the stretch of a ray that is above none of them.

use super::float::Real;
use super::{Plane, Ray, two_to, unit, unit_scale};
use crate::limits;
use arrayvec::ArrayVec;
use glam::DVec3;

/// A product that is at least this share of its terms is right to 2^-37.
const LEAST_SHARE: f64 = two_to(-14);
/// A point is lowered at most this often.
const TRIES: usize = 16;
/// Planes are parallel if the sine of their angle is under this.
const PARALLEL: f64 = two_to(-20);

/// The points that are above none of some planes.
pub struct Clip {
    /// Each normal is scaled without rounding to a length near 1, and one along an axis to exactly 1.
    pub planes: ArrayVec<Plane, { limits::CLIP_PLANES }>,
    /// Whether a ray that comes in within a solid hits it there.
    pub hits_cuts: bool,
}

/// Where a ray comes in through a plane.
#[derive(Clone, Copy)]
pub struct Entry {
    pub t: f64,
    pub point: DVec3,
    pub plane: Plane,
}

impl Clip {
    /// More than the relative errors of a plane's `t` and of a hit's. A range is widened by it, and so loses no hit.
    pub const MARGIN: f64 = two_to(-35);

    /// The planes are valid, and no more than `limits::CLIP_PLANES`.
    pub fn new(planes: impl Iterator<Item = Plane>, hits_cuts: bool) -> Self {
        let scaled = |plane @ Plane { origin, normal }| match plane.is_across_an_axis() {
            true => Plane { origin, normal: normal / normal.abs().max_element() },
            false => Plane { origin, normal: normal * unit_scale(normal) },
        };
        Self { planes: planes.map(scaled).collect(), hits_cuts }
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.planes.iter().all(|plane| plane.side_of(point).is_le())
    }

    /// A vector's product with a normal, and the size that it must reach to be accurate.
    #[inline(always)]
    pub fn product<T: Real>(normal: DVec3, [x, y, z]: [T; 3], splat: impl Fn(f64) -> T) -> (T, T) {
        let (x, y, z) = (x * splat(normal.x), y * splat(normal.y), z * splat(normal.z));
        (x + y + z, (x.abs() + y.abs() + z.abs()) * splat(LEAST_SHARE))
    }

    /// The product of `to - from` with a normal, to 2^-37 of itself.
    #[inline(always)]
    pub fn rise(normal: DVec3, from: DVec3, to: DVec3) -> f64 {
        match Self::product(normal, (to - from).to_array(), |number| number) {
            (value, least) if least <= value.abs() => value,
            _ => Plane { origin: from, normal }.height_of(to),
        }
    }

    /// The `t` at which a line comes in and goes out, and the plane by which it comes in.
    #[inline]
    pub fn crossings(&self, ray: &Ray) -> ([f64; 2], Option<&Plane>) {
        let (mut enters, mut leaves, mut by) = (f64::NEG_INFINITY, f64::INFINITY, None);
        for plane in &self.planes {
            // Beside a plane `t` is infinite, with the sign of the height. In it, `t` is NaN and bounds nothing.
            let slope = Self::rise(plane.normal, DVec3::ZERO, ray.direction) + 0.0;
            let t = Self::rise(plane.normal, ray.origin, plane.origin) / slope;
            if slope < 0.0 && enters < t {
                (enters, by) = (t, Some(plane));
            } else if slope >= 0.0 && t < leaves {
                leaves = t;
            }
        }
        ([enters, leaves], by)
    }

    /// A `t` to be compared with those of hits. `sign` is -1 where the line comes in, and 1 where it goes out.
    #[inline(always)]
    pub fn widened(t: f64, sign: f64) -> f64 {
        t * (1.0 + if t < 0.0 { -sign } else { sign } * Self::MARGIN) + sign * f64::MIN_POSITIVE
    }

    /// A good ray's range within the planes, which may be empty.
    #[inline]
    pub fn range(&self, ray: &Ray) -> [f64; 2] {
        let ([enters, leaves], _) = self.crossings(ray);
        [Self::widened(enters, -1.0).max(ray.t_min), Self::widened(leaves, 1.0).min(ray.t_max)]
    }

    #[inline]
    pub fn narrowed(&self, ray: &Ray) -> Option<Ray> {
        let [t_min, t_max] = self.range(ray);
        (t_min < t_max).then_some(Ray { t_min, t_max, ..*ray })
    }

    /// Puts a point that rounding has moved back in the planes `on`, and above none of `planes`.
    pub fn settled<'p>(
        mut point: DVec3,
        on: impl Iterator<Item = &'p Plane> + Clone,
        planes: &[Plane],
    ) -> DVec3 {
        let mut passed = ArrayVec::<&Plane, TRIES>::new();
        for tries in 0..TRIES as i32 {
            point = on.clone().fold(point, |point, plane| plane.snapped_to_plane(point));
            let is_under = |plane: &&Plane| point.is_finite() && plane.side_of(point).is_gt();
            let Some(plane) = planes.iter().find(is_under) else { break };
            // In a sharp wedge, a step straight down from one plane would end above the other.
            let kept = on.clone().filter(|it| it.is_across_an_axis()).map(|it| (it, 0.0));
            let upwards = rising_by(
                [(plane, 1.0)].into_iter().chain(kept).chain(passed.iter().rev().map(|&it| (it, 1.0))),
            );
            // On past the plane by the point's own rounding, which doubles with every other try.
            let step = plane.height_of(point) / plane.height_of_a_unit()
                + point.abs().max_element() * two_to(tries / 2 - 53);
            point = plane.snapped_to_plane(point - upwards * step);
            passed.push(plane);
        }
        point
    }

    /// None unless a good ray comes in within its range.
    pub fn entry(&self, ray: &Ray) -> Option<Entry> {
        let ([t, leaves], plane) = self.crossings(ray);
        let plane = *plane.filter(|_| ray.reaches(t) && t <= Self::widened(leaves, 1.0))?;
        // Above the plane, it could be outside a solid whose flush face has been clipped away.
        let point = Self::settled(ray.origin + ray.direction * t, [&plane].into_iter(), &[plane]);
        point.is_finite().then_some(Entry { t: t + 0.0, point, plane })
    }
}

/// The shortest move that rises by a given height over each plane, by Gram and Schmidt's method. A plane is left out if
/// those before it decide its height.
fn rising_by<'p>(heights: impl Iterator<Item = (&'p Plane, f64)>) -> DVec3 {
    let (mut sum, mut basis) = (DVec3::ZERO, ArrayVec::<DVec3, 3>::new());
    for (plane, height) in heights {
        let normal = unit(plane.normal);
        let (own, share) =
            basis.iter().fold(normal, |rest, axis| rest - axis * axis.dot(rest)).normalize_and_length();
        if share > PARALLEL && basis.try_push(own).is_ok() {
            sum += own * ((height - normal.dot(sum)) / share);
        }
    }
    sum
}
