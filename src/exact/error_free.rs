//! Error-free transformations: a rounded sum (Knuth's TwoSum) or product (Dekker 1971) with its exact error.
//!
//! There is no fused multiply-add here, so that every CPU gets the same bits.

use super::two_to;
use glam::DVec3;

/// The rounded sum and its exact error.
#[inline(always)]
pub fn two_sum(a: DVec3, b: DVec3) -> (DVec3, DVec3) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// The rounded product and its exact error.
#[inline(always)]
pub fn two_product(a: DVec3, b: DVec3) -> (DVec3, DVec3) {
    let halves = |value: DVec3| {
        let spread = value * (two_to(27) + 1.0);
        let upper = spread - (spread - value);
        (upper, value - upper)
    };
    let (product, (a_upper, a_lower), (b_upper, b_lower)) = (a * b, halves(a), halves(b));
    (product, ((a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper) + a_lower * b_lower)
}
