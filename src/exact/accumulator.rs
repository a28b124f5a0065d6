//! Exact sums of products of three f64 values, in a long accumulator (after Kulisch) that allocates nothing.
//!
//! The number is one long fixed-point register that spans every such product, so neither 1e-300 nor 1e300 is
//! a special case. Only the digits in use are visited.

use super::two_to;
use std::cmp::Ordering;

const DIGIT_BITS: usize = 32;
const DIGIT_MASK: i64 = (1 << DIGIT_BITS) - 1;
/// The power of two of the lowest bit of a product of three.
const LOWEST_EXPONENT: i32 = -3 * 1074;
const DIGITS: usize = 3 * (1074 + 1024) / DIGIT_BITS + 6;

/// A running sum. Digits are signed, and carries are propagated only by `total`.
pub struct Accumulator {
    digits: [i64; DIGITS],
    low: usize,
    high: usize,
}

impl Accumulator {
    pub fn new() -> Self {
        Self { digits: [0; DIGITS], low: DIGITS, high: 0 }
    }

    pub fn add_product(&mut self, factors: [f64; 3]) {
        if factors.contains(&0.0) {
            return;
        }
        let [(a, a_place), (b, b_place), (c, c_place)] = factors.map(mantissa_and_place);
        let sign = if (factors[0] < 0.0) ^ (factors[1] < 0.0) ^ (factors[2] < 0.0) { -1 } else { 1 };
        let place = a_place + b_place + c_place;
        let (first, shift) = (place / DIGIT_BITS, place % DIGIT_BITS);
        let pair = u128::from(a) * u128::from(b);
        let lower = u128::from(pair as u64) * u128::from(c);
        let upper = (pair >> 64) * u128::from(c) + (lower >> 64);
        let product = [lower, lower >> 32, upper, upper >> 32, upper >> 64];
        for (i, digit) in product.into_iter().enumerate() {
            let shifted = i64::from(digit as u32) << shift;
            self.digits[first + i] += sign * (shifted & DIGIT_MASK);
            self.digits[first + i + 1] += sign * (shifted >> DIGIT_BITS);
        }
        self.low = self.low.min(first);
        self.high = self.high.max(first + product.len() + 2);
    }

    pub fn total(&self) -> Exact {
        let mut exact = Exact { negative: false, digits: [0; DIGITS], low: self.low.min(self.high), high: 0 };
        let used = exact.low..self.high;
        exact.negative =
            self.digits[used.clone()].iter().fold(0, |carry, digit| (carry + digit) >> DIGIT_BITS) < 0;
        let mut carry = 0;
        for i in used {
            carry += if exact.negative { -self.digits[i] } else { self.digits[i] };
            exact.digits[i] = carry as u32;
            carry >>= DIGIT_BITS;
            if exact.digits[i] != 0 {
                exact.high = i + 1;
            }
        }
        exact
    }
}

/// The integer mantissa, and how many bits its lowest lies above 2^-1074.
pub fn mantissa_and_place(value: f64) -> (u64, usize) {
    let bits = value.abs().to_bits();
    let (biased, fraction) = ((bits >> 52) as usize, bits & ((1 << 52) - 1));
    if biased == 0 { (fraction, 0) } else { (fraction | 1 << 52, biased - 1) }
}

/// A finished sum, as sign and magnitude. The value is zero when `high` is.
pub struct Exact {
    negative: bool,
    digits: [u32; DIGITS],
    low: usize,
    high: usize,
}

impl Exact {
    pub fn sign(&self) -> Ordering {
        match (self.high, self.negative) {
            (0, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        }
    }

    /// The value to within an ulp, as a signed number from 2^64 to 2^96 and a power of two.
    pub fn rounded(&self) -> (f64, i32) {
        let digit = |depth| self.high.checked_sub(depth).map_or(0, |i| u128::from(self.digits[i]));
        let top = (digit(1) << 64 | digit(2) << 32 | digit(3)) as f64;
        let exponent = (self.high as i32 - 3) * DIGIT_BITS as i32 + LOWEST_EXPONENT;
        (if self.negative { -top } else { top }, exponent)
    }

    /// The quotient to within two ulps, if f64 reaches that far. The divisor is not zero.
    pub fn over(&self, divisor: &Self) -> f64 {
        let ((above, above_exponent), (below, below_exponent)) = (self.rounded(), divisor.rounded());
        scaled(above / below, above_exponent - below_exponent)
    }

    /// Compares the fractions `a.0 / a.1` and `b.0 / b.1`, whose denominators are not zero.
    pub fn compare_fractions(a: (&Self, &Self), b: (&Self, &Self)) -> Ordering {
        let sign = |(above, below): (&Self, &Self)| above.sign() as i8 * below.sign() as i8;
        if sign(a) != sign(b) || sign(a) == 0 {
            return sign(a).cmp(&sign(b));
        }
        let (left, right) = (a.0.magnitude_times(b.1), b.0.magnitude_times(a.1));
        let used = (a.0.low + b.1.low).min(b.0.low + a.1.low)..(a.0.high + b.1.high).max(b.0.high + a.1.high);
        let order = left[used.clone()].iter().rev().cmp(right[used].iter().rev());
        if sign(a) < 0 { order.reverse() } else { order }
    }

    fn magnitude_times(&self, other: &Self) -> [u32; 2 * DIGITS] {
        let mut product = [0; 2 * DIGITS];
        for i in self.low..self.high {
            let mut carry = 0;
            for j in other.low..other.high {
                carry += u64::from(self.digits[i]) * u64::from(other.digits[j]) + u64::from(product[i + j]);
                product[i + j] = carry as u32;
                carry >>= DIGIT_BITS;
            }
            product[i + other.high] = carry as u32;
        }
        product
    }
}

/// `value * 2^exponent`, for a value between 2^-100 and 2^100, or zero.
pub fn scaled(value: f64, exponent: i32) -> f64 {
    let exponent = exponent.clamp(-1400, 1400);
    value * two_to(exponent / 2) * two_to(exponent - exponent / 2)
}
