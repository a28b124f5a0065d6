//! The definitions that answers are made of, on the host's own f64 triangles. No tree appears here.
//! `docs/error-bounds.md` derives the constants.

mod bounds;
mod compensated;
mod crossing;
mod nearest;
mod number;
mod ray;
mod transform;
mod triangle;
mod upward;
mod volume;
mod winding;

pub use bounds::Bounds;
pub use crossing::{Details, T_ERROR};
#[allow(unused_imports)]
pub use nearest::{DISTANCE_ERROR, DISTANCE_UNDERFLOW, Nearest, Segment, length};
pub use ray::Ray;
pub use transform::Transform;
pub use triangle::Triangle;
pub use winding::Winding;

/// `2^exponent`, for exponents of normal numbers.
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
