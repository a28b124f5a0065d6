//! Whether, where and from which side a ray's line crosses a triangle.
//!
//! Every result depends on the ray and the three corners alone, which is why no tree can change a bit.

use super::compensated::Compensated;
use super::number::Exact;
use super::volume::{Difference, Volume};
use super::{Ray, Triangle, two_to};
use glam::DVec3;
use std::cmp::Ordering;

/// How much cancellation each precision may suffer and still give `t`.
const PLAIN_CANCELLATION: f64 = two_to(6);
const COMPENSATED_CANCELLATION: f64 = two_to(46);
/// The same for the barycentric weights, whose error is absolute.
const WEIGHT_CANCELLATION: f64 = two_to(18);
/// A bound on the relative error of a reported `t`.
pub const T_ERROR: f64 = two_to(-42);

impl Triangle {
    /// Which way the line passes the edge from `from` to `to`: the weight of the opposite corner.
    #[inline(always)]
    fn passing(ray: &Ray, from: DVec3, to: DVec3) -> Volume {
        Volume {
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
        let edges = [Self::passing(ray, a, b), Self::passing(ray, b, c), Self::passing(ray, c, a)];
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
    fn height_and_slope(&self, ray: &Ray) -> (Volume, Volume) {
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
        if let Some(axis) = self.flat_axis() {
            let height = self.0[0][axis] - ray.origin[axis];
            return keeping_sign(height / ray.direction[axis], height == 0.0);
        }
        let (height, slope) = self.height_and_slope(ray);
        let (height, slope) = (height.estimate(), slope.estimate());
        if height.cancels_less_than(PLAIN_CANCELLATION) && slope.cancels_less_than(PLAIN_CANCELLATION) {
            keeping_sign(height.value / slope.value, false)
        } else {
            self.careful_parameter(ray, height.terms, slope.terms)
        }
    }

    #[inline(never)]
    fn careful_parameter(&self, ray: &Ray, height_terms: f64, slope_terms: f64) -> f64 {
        let (height, slope) = self.height_and_slope(ray);
        let normal = Compensated::from(height.left).cross(height.right.into());
        let (above, below) = (normal.dot(height.outer.into()), normal.dot(slope.outer.into()));
        let holds = |value: f64, terms| value.is_finite() && value.abs() > terms / COMPENSATED_CANCELLATION;
        if holds(above, height_terms) && holds(below, slope_terms) {
            return keeping_sign(above / below, false);
        }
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

    /// For a line that pierces the triangle: the weights of the second and third corner.
    #[inline(always)]
    pub fn weights(&self, ray: &Ray) -> (f64, f64) {
        let [a, b, c] = self.0;
        let (against_u, v, slope) =
            (Self::passing(ray, a, c), Self::passing(ray, a, b), self.height_and_slope(ray).1);
        let (plain_u, plain_v, plain_slope) = (against_u.estimate(), v.estimate(), slope.estimate());
        let terms = plain_u.terms + plain_v.terms + plain_slope.terms;
        let (u, v) = if plain_slope.value.abs() > terms * (1.0 / WEIGHT_CANCELLATION) {
            (-plain_u.value / plain_slope.value, plain_v.value / plain_slope.value)
        } else {
            let slope = slope.exact();
            (-against_u.exact().over(&slope), v.exact().over(&slope))
        };
        let within = |weight: f64, most: f64| {
            if weight > most {
                most
            } else if weight > 0.0 {
                weight
            } else {
                0.0
            }
        };
        let u = within(u, 1.0);
        (u, within(v, 1.0 - u))
    }

    /// The crossing's point, within the triangle's box, so that a level face gives its own height.
    #[inline(always)]
    pub fn crossing_point(&self, ray: &Ray, t: f64, (u, v): (f64, f64)) -> DVec3 {
        let (bounds, travel) = (self.bounds(), ray.direction * t);
        let magnitude = bounds.max.max(-bounds.min).max_element();
        // Within this distance, `T_ERROR` moves the point by 2^-32 of the triangle's size, plus an ulp.
        let near = bounds.size().max_element() * two_to(10) + magnitude * two_to(-10);
        let point = if travel.abs().element_sum() < near && t.is_normal() {
            ray.origin + travel
        } else {
            // From far away, the error of `t` would swamp the triangle.
            let [a, b, c] = self.0;
            let blended = if t == 0.0 { ray.origin } else { a + ((b - a) * u + (c - a) * v) };
            DVec3::select(ray.direction.cmpeq(DVec3::ZERO), ray.origin, blended)
        };
        point.max(bounds.min).min(bounds.max)
    }
}

/// A quotient that is zero, and then positive zero, only if its numerator was.
#[inline(always)]
fn keeping_sign(quotient: f64, is_zero: bool) -> f64 {
    match (quotient == 0.0, is_zero) {
        (false, _) => quotient,
        (true, true) => 0.0,
        (true, false) => f64::from_bits(1).copysign(quotient),
    }
}
