//! Watertight ray-triangle intersection: whether, where and from which side a ray's line crosses a triangle.
//!
//! Every result depends on the ray and the three corners alone, so no tree can change a bit. A function that
//! also returns a `bool` has no branch, so that loops over it vectorise; the `bool` says whether the value is
//! accurate enough to report.

use super::accumulator::Exact;
use super::double_double::DoubleDouble;
use super::triple_product::{Difference, TripleProduct};
use super::{Ray, Triangle, two_to};
use glam::{BVec3, DVec3};
use std::cmp::Ordering;

/// The most cancellation at which double-double arithmetic still gives `t` to within `T_ERROR`.
const DOUBLE_DOUBLE_CANCELLATION: f64 = two_to(46);
/// The most cancellation for the barycentric weights, whose error is absolute.
const WEIGHT_CANCELLATION: f64 = two_to(18);
/// A bound on the relative error of a reported `t`.
pub const T_ERROR: f64 = two_to(-42);

/// What is reported of a crossing besides `t`.
#[derive(Clone, Copy)]
pub struct Details {
    pub point: DVec3,
    /// The unit normal, on the side from which the corners run anticlockwise.
    pub normal: DVec3,
    /// The weights of the second and third corner.
    pub u: f64,
    pub v: f64,
    pub from_above: bool,
}

impl Triangle {
    /// The sign says on which side the line passes the edge. The value is the opposite corner's unnormalised
    /// weight.
    #[inline(always)]
    pub(super) fn edge_function(ray: &Ray, from: DVec3, to: DVec3) -> TripleProduct {
        TripleProduct {
            outer: Difference::new(from, to),
            left: Difference::vector(ray.direction),
            right: Difference::new(ray.origin, from),
        }
    }

    /// Whether the line meets the triangle, edges and corners included, without lying in its plane.
    #[inline]
    pub fn is_pierced_by(&self, ray: &Ray) -> bool {
        if self.flat_axis().is_some_and(|axis| ray.direction[axis] == 0.0) {
            return false;
        }
        let [a, b, c] = self.0;
        let edges =
            [Self::edge_function(ray, a, b), Self::edge_function(ray, b, c), Self::edge_function(ray, c, a)];
        let mut signs = [edges[0].estimate().sign(), edges[1].estimate().sign(), edges[2].estimate().sign()];
        let mixed =
            |signs: &[_; 3]| [Ordering::Less, Ordering::Greater].iter().all(|&s| signs.contains(&Some(s)));
        for i in 0..3 {
            if signs[i].is_none() && !mixed(&signs) {
                signs[i] = Some(edges[i].exact().sign());
            }
        }
        !mixed(&signs) && signs != [Some(Ordering::Equal); 3]
    }

    /// The numerator and denominator of the ray's parameter at the plane.
    #[inline(always)]
    fn height_and_slope(&self, ray: &Ray) -> (TripleProduct, TripleProduct) {
        let height = self.along_normal(Difference::new(ray.origin, self.0[0]));
        (height, self.along_normal(Difference::vector(ray.direction)))
    }

    /// For a line that pierces the triangle: whether it comes from above.
    #[inline(always)]
    pub fn is_entered_from_above(&self, ray: &Ray) -> bool {
        self.height_and_slope(ray).1.sign().is_lt()
    }

    /// For a line that pierces the triangle: the reported `t`.
    #[inline(always)]
    pub fn parameter(&self, ray: &Ray) -> f64 {
        match self.plane_equation().parameter(ray) {
            (t, true) => t,
            _ => self.precise_parameter(ray),
        }
    }

    #[inline(always)]
    fn double_double_parameter(&self, ray: &Ray) -> (f64, bool) {
        let (height, slope) = self.height_and_slope(ray);
        let normal = DoubleDouble::from(height.left).cross(height.right.into());
        let (above, below) = (normal.dot(height.outer.into()), normal.dot(slope.outer.into()));
        let holds = |value: f64, product: TripleProduct| {
            value.is_finite() & (value.abs() > product.estimate().terms * (1.0 / DOUBLE_DOUBLE_CANCELLATION))
        };
        let t = above / below;
        (t, holds(above, height) & holds(below, slope) & (t.abs() >= f64::MIN_POSITIVE))
    }

    #[inline(never)]
    fn precise_parameter(&self, ray: &Ray) -> f64 {
        if let (t, true) = self.refined_plane_equation().parameter(ray) {
            return t;
        } else if let (t, true) = self.double_double_parameter(ray) {
            return t;
        }
        let (height, slope) = self.height_and_slope(ray);
        let height = height.exact();
        keeping_sign(height.over(&slope.exact()), height.sign().is_eq())
    }

    /// Orders two triangles that the line pierces, given with their reported `t`, by the true one.
    pub fn compare_crossings(
        ray: &Ray,
        first: (f64, impl Fn() -> Self),
        second: (f64, impl Fn() -> Self),
    ) -> Ordering {
        if (first.0 - second.0).abs() > 4.0 * T_ERROR * first.0.abs() + f64::MIN_POSITIVE
            && second.0.is_finite()
        {
            return first.0.total_cmp(&second.0);
        }
        let (first, second) = (first.1(), second.1());
        if let Some(axis) = first.flat_axis().filter(|&axis| second.flat_axis() == Some(axis)) {
            let order = (first.0[0][axis] + 0.0).total_cmp(&(second.0[0][axis] + 0.0));
            return if ray.direction[axis] < 0.0 { order.reverse() } else { order };
        }
        let (first, second) = (first.height_and_slope(ray), second.height_and_slope(ray));
        Exact::compare_fractions((&first.0.exact(), &first.1.exact()), (&second.0.exact(), &second.1.exact()))
    }

    /// The point, normal and weights, for a line that pierces the triangle at the reported `t`.
    #[inline(always)]
    pub fn details(&self, ray: &Ray, t: f64) -> Details {
        match self.plain_details(ray, t) {
            (details, true) => details,
            _ => self.precise_details(ray, t),
        }
    }

    #[inline(always)]
    pub fn plain_details(&self, ray: &Ray, t: f64) -> (Details, bool) {
        let (((u, v), weights_hold), (normal, normal_holds)) = (self.plain_weights(ray), self.plain_normal());
        // Where the weights are accurate, so is the sign of their denominator.
        let from_above = self.height_and_slope(ray).1.estimate().value < 0.0;
        let point = self.crossing_point(ray, t, (u, v));
        (Details { point, normal, u, v, from_above }, weights_hold & normal_holds)
    }

    #[inline(never)]
    pub fn precise_details(&self, ray: &Ray, t: f64) -> Details {
        let (u, v) = match self.plain_weights(ray) {
            (weights, true) => weights,
            _ => {
                let [against_u, v, slope] = self.weight_products(ray).map(|product| product.exact());
                within_triangle(-against_u.over(&slope), v.over(&slope))
            }
        };
        let (point, from_above) = (self.crossing_point(ray, t, (u, v)), self.is_entered_from_above(ray));
        Details { point, normal: self.normal(), u, v, from_above }
    }

    /// The numerators of `-u` and `v`, and their common denominator.
    #[inline(always)]
    fn weight_products(&self, ray: &Ray) -> [TripleProduct; 3] {
        let [a, b, c] = self.0;
        [Self::edge_function(ray, a, c), Self::edge_function(ray, a, b), self.height_and_slope(ray).1]
    }

    #[inline(always)]
    fn plain_weights(&self, ray: &Ray) -> ((f64, f64), bool) {
        let [against_u, v, slope] = self.weight_products(ray);
        let (against_u, v, slope) = (against_u.estimate(), v.estimate(), slope.estimate());
        let holds =
            slope.value.abs() > (against_u.terms + v.terms + slope.terms) * (1.0 / WEIGHT_CANCELLATION);
        (within_triangle(-against_u.value / slope.value, v.value / slope.value), holds)
    }

    /// The crossing's point, clamped to the triangle's box so that a level face gives its exact height.
    #[inline(always)]
    fn crossing_point(&self, ray: &Ray, t: f64, (u, v): (f64, f64)) -> DVec3 {
        let (bounds, travel) = (self.bounds(), ray.direction * t);
        let magnitude = bounds.max.max(-bounds.min).max_element();
        // Within this distance, `T_ERROR` moves the point by 2^-32 of the triangle's size, plus an ulp.
        let near = bounds.size().max_element() * two_to(10) + magnitude * two_to(-10);
        let is_near = (travel.abs().element_sum() < near) & (t.abs() >= f64::MIN_POSITIVE);
        // From far away, the error of `t` would swamp the triangle.
        let [a, b, c] = self.0;
        let blended = a + ((b - a) * u + (c - a) * v);
        let stays = ray.direction.cmpeq(DVec3::ZERO) | BVec3::splat(t == 0.0);
        let point = DVec3::select(
            BVec3::splat(is_near),
            ray.origin + travel,
            DVec3::select(stays, ray.origin, blended),
        );
        point.max(bounds.min).min(bounds.max)
    }
}

#[inline(always)]
fn within_triangle(u: f64, v: f64) -> (f64, f64) {
    let within = |weight: f64, most: f64| {
        let weight = if weight > 0.0 { weight } else { 0.0 };
        if weight > most { most } else { weight }
    };
    let u = within(u, 1.0);
    (u, within(v, 1.0 - u))
}

/// Keeps a quotient that underflowed from becoming zero, and makes a true zero positive.
#[inline(always)]
fn keeping_sign(quotient: f64, is_zero: bool) -> f64 {
    match (quotient == 0.0, is_zero) {
        (false, _) => quotient,
        (true, true) => 0.0,
        (true, false) => f64::from_bits(1).copysign(quotient),
    }
}
