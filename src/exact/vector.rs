//! Lengths and directions of vectors of any magnitude, safe from overflow and underflow.

use super::two_to;
use glam::DVec3;

/// A length that neither overflows nor underflows on the way.
#[inline(always)]
pub fn length(vector: DVec3) -> f64 {
    let squared = vector.length_squared();
    if (two_to(-900)..two_to(900)).contains(&squared) {
        return squared.sqrt();
    }
    let scale = if squared < 1.0 { two_to(600) } else { two_to(-600) };
    (vector * scale).length() / scale
}

/// The power of two that brings a vector's largest component near 1.
pub fn unit_scale(vector: DVec3) -> f64 {
    two_to((1023 - (vector.abs().max_element().to_bits() >> 52) as i32).max(-1022))
}

/// The unit vector along one of any length but zero.
pub fn unit(vector: DVec3) -> DVec3 {
    let moderate = vector * unit_scale(vector);
    moderate / moderate.length()
}

/// A hash or sort key that is equal only for equal positions. Adding zero turns -0 into +0.
#[inline]
pub fn position_key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// Grows with the angle of (x, y), from -2 to 2. Trigonometry would differ between platforms in its last bits.
#[inline]
pub fn pseudo_angle(x: f64, y: f64) -> f64 {
    (1.0 - x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE)).copysign(y)
}
