//! Arbitrary-precision dyadic rationals: exact sums and products of f64 values, for predicates past the third
//! degree.

use super::accumulator::mantissa_and_place;
use smallvec::{SmallVec, smallvec};
use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

/// Enough for the sixth degree, unless the values differ vastly in size.
const INLINE_DIGITS: usize = 16;
/// The place of 1 among the digits, and how far the lowest bit of an f64 lies above the end of its digit.
const ONE_AT: isize = 17;
const LOWEST_BIT: usize = 64 * ONE_AT as usize - 1074;

/// `digits * 2^(64 * place)`, lowest digit first. The digits at both ends are not zero.
#[derive(Clone)]
pub struct Dyadic {
    negative: bool,
    place: isize,
    digits: SmallVec<[u64; INLINE_DIGITS]>,
}

impl Dyadic {
    pub fn sign(&self) -> Ordering {
        match (self.digits.is_empty(), self.negative) {
            (true, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        }
    }

    fn trimmed(mut self) -> Self {
        self.digits.truncate(self.digits.iter().rposition(|&digit| digit != 0).map_or(0, |top| top + 1));
        let zeros = self.digits.iter().take_while(|&&digit| digit == 0).count();
        self.digits.drain(..zeros);
        self.place += zeros as isize;
        self
    }

    fn end(&self) -> isize {
        self.place + self.digits.len() as isize
    }

    fn digit(&self, place: isize) -> u64 {
        usize::try_from(place - self.place).ok().and_then(|at| self.digits.get(at)).map_or(0, |&digit| digit)
    }
}

impl From<f64> for Dyadic {
    /// The value must be finite.
    fn from(value: f64) -> Self {
        let (mantissa, bit) = mantissa_and_place(value);
        let bit = bit + LOWEST_BIT;
        let shifted = u128::from(mantissa) << (bit % 64);
        let digits = smallvec![shifted as u64, (shifted >> 64) as u64];
        Self { negative: value < 0.0, place: (bit / 64) as isize - ONE_AT, digits }.trimmed()
    }
}

impl Add for Dyadic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.digits.is_empty() || other.digits.is_empty() {
            return if self.digits.is_empty() { other } else { self };
        }
        let places = self.place.min(other.place)..self.end().max(other.end()) + 1;
        let from_the_top = || places.clone().rev();
        let is_smaller = from_the_top().map(|at| self.digit(at)).lt(from_the_top().map(|at| other.digit(at)));
        let (larger, smaller) = if is_smaller { (other, self) } else { (self, other) };
        let sign = if larger.negative == smaller.negative { 1 } else { -1 };
        let mut carry = 0i128;
        let digits = places.clone().map(|at| {
            carry = (carry >> 64) + i128::from(larger.digit(at)) + sign * i128::from(smaller.digit(at));
            carry as u64
        });
        Self { negative: larger.negative, place: places.start, digits: digits.collect() }.trimmed()
    }
}

impl Sub for Dyadic {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { negative: !other.negative, ..other })
    }
}

impl Mul for Dyadic {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut digits = SmallVec::from_elem(0, self.digits.len() + other.digits.len());
        for (i, &left) in self.digits.iter().enumerate() {
            let mut carry = 0;
            for (j, &right) in other.digits.iter().enumerate() {
                (digits[i + j], carry) = left.carrying_mul_add(right, digits[i + j], carry);
            }
            digits[i + other.digits.len()] = carry;
        }
        Self { negative: self.negative != other.negative, place: self.place + other.place, digits }.trimmed()
    }
}
