//! Powers of two as constants, for error bounds and for scaling without rounding.

/// `2^exponent`, for exponents of normal numbers.
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
