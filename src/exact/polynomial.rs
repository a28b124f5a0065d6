//! Filtered predicates of any degree: the sign of a polynomial in f64 with a running error bound, and in
//! exact arithmetic when that cannot decide.

use super::dyadic::Dyadic;
use super::two_to;
use glam::DVec3;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

/// Covers the rounding of the error bound itself, over a thousand operations.
const BOUND_ROUNDING: f64 = 1.0 + two_to(-40);

pub trait Number: Clone + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}

impl Number for Bounded {}
impl Number for Dyadic {}

/// The sign of an expression over finite values, in which `$number` names a [`Number`].
macro_rules! sign_of {
    (|$number:ident| $value:expr) => {{
        type $number = $crate::exact::polynomial::Bounded;
        $value.sign().unwrap_or_else(|| {
            type $number = $crate::exact::dyadic::Dyadic;
            $value.sign()
        })
    }};
}
pub(super) use sign_of;

/// An f64 value with an error bound. Exact zeros stay exact, since buildings are full of them.
#[derive(Clone)]
pub struct Bounded {
    value: f64,
    error: f64,
}

impl Bounded {
    #[inline(always)]
    fn rounded(value: f64, error: f64) -> Self {
        Self { value, error: error + value.abs() * f64::EPSILON }
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.value == 0.0 && self.error == 0.0
    }

    /// None when rounding or overflow has hidden the sign.
    #[inline(always)]
    pub fn sign(&self) -> Option<Ordering> {
        let is_sure = self.value.abs() > self.error * BOUND_ROUNDING || self.is_zero();
        self.value.partial_cmp(&0.0).filter(|_| is_sure)
    }
}

impl From<f64> for Bounded {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self { value, error: 0.0 }
    }
}

impl Add for Bounded {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }
}

impl Sub for Bounded {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::rounded(self.value - other.value, self.error + other.error)
    }
}

impl Mul for Bounded {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::from(0.0);
        }
        let carried = self.value.abs() * other.error + (other.value.abs() + other.error) * self.error;
        Self::rounded(self.value * other.value, carried + f64::MIN_POSITIVE)
    }
}

#[derive(Clone)]
pub struct Vector<N>(pub [N; 3]);

impl<N: Number> Vector<N> {
    pub fn of(vector: DVec3) -> Self {
        Self(vector.to_array().map(N::from))
    }

    pub fn between(from: DVec3, to: DVec3) -> Self {
        Self([0, 1, 2].map(|axis| N::from(to[axis]) - N::from(from[axis])))
    }

    fn times(&self, i: usize, other: &Self, j: usize) -> N {
        self.0[i].clone() * other.0[j].clone()
    }

    pub fn dot(&self, other: &Self) -> N {
        self.times(0, other, 0) + self.times(1, other, 1) + self.times(2, other, 2)
    }

    pub fn squared(&self) -> N {
        self.dot(self)
    }

    pub fn cross(&self, other: &Self) -> Self {
        Self([(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.times(i, other, j) - self.times(j, other, i)))
    }
}

pub fn square<N: Number>(value: N) -> N {
    value.clone() * value
}
