//! Eight f32 lanes behind a safe interface. A kernel is written once, generic over [`Simd`].
//!
//! Kernels only filter, so they may round differently from one instruction set to the next.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod baseline;
mod cells;
mod hints;
mod kernel;
mod lanes;

pub use baseline::Baseline;
pub use cells::{Out, f64_bytes, u32_bytes};
pub use hints::{Upcoming, prefer_huge_pages, prefetch, prefetch_items};
pub use kernel::Kernel;
pub(crate) use kernel::{with_simd, with_widest_simd};
pub use lanes::{LANES, Lanes, Row, SetBits, SetLanes, Side, Simd, Tags, WideLanes, WideRow};
