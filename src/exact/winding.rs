//! Generalised winding numbers (Jacobson et al. 2013), with only arithmetic and square roots, so that every
//! platform gets the same bits.
//!
//! Half a solid angle is the argument of a complex number, so a sum of them is the argument of a product.
//! Counting that product's half turns is enough to compare a winding number with 1/2.

use super::triple_product::{Difference, cross};
use super::upward_ray::edge_side;
use super::{Triangle, length, two_to};
use glam::{DVec2, DVec3};
use std::cmp::Ordering;

/// An angle greater than any rounding error, so that a winding number of exactly 1/2 does not count as over
/// 1/2.
const TIE: f64 = two_to(-30);

/// A sum of angles: `half_turns * π` and the argument of `rest`, whose real part is not negative.
pub struct Winding {
    half_turns: i64,
    rest: DVec2,
}

impl Winding {
    /// A surface's winding number is its signed count of upward crossings, corrected by `add_boundary_edge`.
    pub fn of_crossings(count: i64) -> Self {
        Self { half_turns: 2 * count, rest: DVec2::X }
    }

    /// Adds the argument of `factor`. Where that is near ±π, only `sign` is trusted to say which.
    #[inline(always)]
    fn add(&mut self, mut factor: DVec2, sign: impl FnOnce() -> Ordering) {
        if factor.x < 0.0 {
            let sign = sign() as i8;
            self.half_turns += i64::from(sign);
            factor = -DVec2::new(factor.x, factor.y.copysign(sign.into()));
        }
        self.rest = self.rest.rotate(factor * factor.abs().element_sum().recip());
        if self.rest.x < 0.0 {
            self.half_turns += if factor.y > 0.0 { 1 } else { -1 };
            self.rest = -self.rest;
        }
        if self.rest.abs().element_sum() < two_to(-100) {
            self.rest *= two_to(100);
        }
    }

    /// Subtracts the strip that hangs straight down from a boundary edge, which `point` is not on. With these
    /// strips the surface would be closed, and its winding number the count of crossings.
    #[inline(always)]
    pub fn add_boundary_edge(&mut self, point: DVec3, from: DVec3, to: DVec3) {
        let (a, b) = (projected(from - point), projected(to - point));
        let (a_across, b_across, level) = (a.truncate(), b.truncate(), a.z * b.z);
        let mut factor = DVec2::new(level + a_across.dot(b_across), b_across.perp_dot(a_across));
        if factor.abs().element_sum() < level * two_to(-10) + two_to(-600) {
            factor = beside_edge(point, from, to);
        }
        // The factor vanishes only by underflow, for a point almost on the edge.
        if factor.abs().element_sum().is_normal() {
            self.add(factor, || edge_side(point, to, from));
        }
    }

    /// Adds the solid angle of a triangle that `point` is not on. None if the point is too near an edge for
    /// an accurate angle.
    #[inline(always)]
    pub fn add_triangle(&mut self, point: DVec3, triangle: &Triangle) -> Option<()> {
        let [a, b, c] = triangle.0.map(|corner| corner - point);
        let (to_a, to_b, to_c) = (a.length(), b.length(), c.length());
        let scale = to_a * to_b * to_c;
        // The solid angle by Van Oosterom and Strackee (1983).
        let factor =
            DVec2::new(scale + a.dot(b) * to_c + b.dot(c) * to_a + c.dot(a) * to_b, a.dot(b.cross(c)));
        (factor.abs().element_sum() > scale * two_to(-24) && to_a.min(to_b).min(to_c) > two_to(-200))
            .then(|| self.add(factor, || triangle.side_of(point).reverse()))
    }

    pub fn is_over_half(&self) -> bool {
        match self.half_turns {
            0 => false,
            -1 | 1 => self.rest.y * self.half_turns as f64 > self.rest.x * TIE,
            _ => true,
        }
    }

    /// The winding number, to within 1/80.
    pub fn roughly(&self) -> f64 {
        self.half_turns as f64 / 2.0 + self.rest.y / self.rest.abs().element_sum() / 4.0
    }
}

/// The stereographic image `(x + iy) / z` of a direction, with straight up at infinity.
#[inline(always)]
fn projected(direction: DVec3) -> DVec3 {
    let (across, height) = (direction.truncate(), direction.z);
    let across_squared = across.length_squared();
    if across_squared < two_to(-200) {
        return projected_near_axis(direction);
    }
    let sum = (across_squared + height * height).sqrt() + height.abs();
    across.extend(if height > 0.0 { across_squared / sum } else { sum })
}

#[cold]
fn projected_near_axis(direction: DVec3) -> DVec3 {
    let direction = direction * two_to(200);
    let (across, sum) = (direction.with_z(0.0), length(direction) + direction.z.abs());
    match length(across) {
        _ if direction.z <= 0.0 => (across / sum).with_z(1.0),
        // The ray's start is perturbed along x.
        0.0 => DVec3::NEG_X,
        aside => (across / aside).with_z(aside / sum),
    }
}

/// The factor of `add_boundary_edge` for a point close beside the edge, where the directions to its ends
/// cancel. Their sum comes from their cross product instead, which can be had accurately.
#[cold]
fn beside_edge(point: DVec3, from: DVec3, to: DVec3) -> DVec2 {
    // Both scales keep the smallest of gaps clear of underflow, and neither changes the argument.
    let ([point, from, to], boost) = ([point, from, to].map(|corner| corner * two_to(300)), two_to(600));
    let (a, b) = (Difference::new(point, from), Difference::new(point, to));
    let (to_a, to_b) = (length(a.rounded()), length(b.rounded()));
    let (normal, a, b) = (cross(a, b) / to_a * boost / to_b, a.rounded() / to_a, b.rounded() / to_b);
    DVec2::new((normal.dot(normal / boost) - normal.cross(a - b).z) / (1.0 - a.dot(b)), -normal.z)
}
