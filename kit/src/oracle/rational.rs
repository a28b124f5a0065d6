//! The contract's definitions in big rationals. It shares no code with the library.
//!
//! The numbers of one problem are put over a common denominator, so the determinants are whole numbers.

use std::array;
use std::cmp::Ordering;

use glam::{DAffine3, DVec3};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Float, Signed, ToPrimitive, Zero};
use plumbray::*;

use crate::models::{Point, place};

pub type Whole = [BigInt; 3];

pub fn exact(value: f64) -> BigRational {
    BigRational::from_float(value).expect("a finite number")
}

/// The points as whole multiples of one unit, and that unit's exponent of two.
pub fn whole<const N: usize>(points: [Point; N]) -> ([Whole; N], i32) {
    let nonzero = points.as_flattened().iter().filter(|value| **value != 0.0);
    let unit = nonzero.map(|value| value.integer_decode().1).min().unwrap_or(0);
    let convert = |value: f64| {
        let (mantissa, exponent, sign) = value.integer_decode();
        BigInt::from(mantissa as i64 * i64::from(sign)) << (exponent - unit).max(0)
    };
    (points.map(|point| point.map(convert)), unit.into())
}

pub fn minus(a: &Whole, b: &Whole) -> Whole {
    array::from_fn(|i| &a[i] - &b[i])
}

pub fn cross(a: &Whole, b: &Whole) -> Whole {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i])
}

pub fn dot(a: &Whole, b: &Whole) -> BigInt {
    &a[0] * &b[0] + &a[1] * &b[1] + &a[2] * &b[2]
}

/// `numerator / denominator * 2^exponent`, not reduced.
pub fn ratio(numerator: &BigInt, denominator: &BigInt, exponent: i32) -> BigRational {
    let numerator = numerator * denominator.signum();
    BigRational::new_raw(numerator << exponent.max(0), denominator.abs() << (-exponent).max(0))
}

pub fn rounded(value: &BigRational) -> f64 {
    value.to_f64().expect("a nonzero denominator")
}

/// Where the line of a ray crosses a triangle. The floats are the true values, rounded.
pub struct Crossing {
    pub t: BigRational,
    /// From the side on which the corners run anticlockwise.
    pub front: bool,
    pub u: f64,
    pub v: f64,
    pub point: Point,
    pub normal: Point,
}

/// Solves `origin + t direction = a + u (b - a) + v (c - a)` by Cramer's rule, for any `t`.
pub fn crossing([a, b, c]: [Point; 3], ray: &Ray) -> Option<Crossing> {
    let ([a, b, c, origin], unit) = whole([a, b, c, ray.origin.to_array()]);
    let ([direction], direction_unit) = whole([ray.direction.to_array()]);
    let (ab, ac, from_a) = (minus(&b, &a), minus(&c, &a), minus(&origin, &a));
    let normal = cross(&ab, &ac);
    let whole_area = -dot(&normal, &direction);
    let moment = cross(&from_a, &direction);
    let (u, v) = (dot(&ac, &moment), -dot(&ab, &moment));
    let w = &whole_area - &u - &v;
    if whole_area.is_zero() || [&u, &v, &w].iter().any(|share| share.sign() == -whole_area.sign()) {
        return None;
    }
    let longest = normal.iter().map(BigInt::abs).max()?;
    let scaled = normal.each_ref().map(|value| rounded(&ratio(value, &longest, 0)));
    let length = scaled.iter().map(|value| value * value).sum::<f64>().sqrt();
    Some(Crossing {
        t: ratio(&dot(&normal, &from_a), &whole_area, unit - direction_unit),
        front: whole_area.is_positive(),
        u: rounded(&ratio(&u, &whole_area, 0)),
        v: rounded(&ratio(&v, &whole_area, 0)),
        point: array::from_fn(|i| {
            rounded(&ratio(&(&w * &a[i] + &u * &b[i] + &v * &c[i]), &whole_area, unit))
        }),
        normal: scaled.map(|value| value / length),
    })
}

/// `Greater` on the side from which the corners run anticlockwise, and `Equal` in their plane.
pub fn side([a, b, c]: [Point; 3], point: Point) -> Ordering {
    let ([a, b, c, point], _) = whole([a, b, c, point]);
    dot(&cross(&minus(&b, &a), &minus(&c, &a)), &minus(&point, &a)).cmp(&BigInt::ZERO)
}

pub fn mirrors(transform: &DAffine3) -> bool {
    let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis].map(Point::from);
    side([[0.0; 3], x, y], z).is_lt()
}

/// What moving a model makes of one instance's transform.
pub fn moved(motion: &DAffine3, transform: &DAffine3) -> DAffine3 {
    let (turn, axes) =
        (DAffine3::from_mat3_translation(motion.matrix3, DVec3::splat(-0.0)), transform.matrix3);
    let [x, y, z] = axes.to_cols_array_2d().map(|axis| place(&turn, axis));
    DAffine3::from_cols_array_2d(&[x, y, z, place(motion, transform.translation.into())])
}

#[test]
fn the_oracle_solves_a_problem_worked_on_paper() {
    let corners = [[0.0, 0.0, 1.0], [4.0, 0.0, 1.0], [0.0, 2.0, 1.0]];
    let towards = |x: f64| Ray::new([x, 1.0, 3.0], [0.0, 0.0, -6.0]);
    let hit = crossing(corners, &towards(1.0)).unwrap();
    assert_eq!(hit.t, exact(1.0) / exact(3.0));
    assert_eq!((hit.front, hit.u, hit.v), (true, 0.25, 0.5));
    assert_eq!((hit.point, hit.normal), ([1.0; 3], [0.0, 0.0, 1.0]));
    let hits = [0.0, 2.0, -5e-324, 2f64.next_up()].map(|x| crossing(corners, &towards(x)).is_some());
    assert_eq!(hits, [true, true, false, false]);
    assert!(side(corners, [9.0, 9.0, 1f64.next_up()]).is_gt());
}
