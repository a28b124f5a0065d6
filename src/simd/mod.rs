//! Eight f32 lanes behind a safe interface. A kernel is written once, generic over [`Simd`].
//!
//! Kernels only filter, so they may round differently from one instruction set to the next.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod baseline;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use baseline::Baseline;
use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Row(pub [f32; LANES]);

/// Proof that the CPU has an instruction set.
pub trait Simd: Copy + Sync {
    type F32: Lanes;

    fn splat(self, value: f32) -> Self::F32;
    fn load(self, row: &Row) -> Self::F32;
    /// Compiles `kernel` for the instruction set. It and what it calls must be `#[inline(always)]`.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;
}

/// `min` and `max` give NaN for two NaNs, and either operand for one.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `self * factor + addend`, fused or not.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    /// A bit for each lane in which `self <= other`; a NaN gives none.
    fn at_most(self, other: Self) -> u32;
    /// `then` in the lanes in which `self <= other`.
    fn if_at_most(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// The least lane, of which none is NaN.
    fn least(self) -> f32;
    fn to_array(self) -> [f32; LANES];
}

/// An instruction set chosen at run time.
#[derive(Clone, Copy)]
pub enum Kernel {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Kernel {
    pub const BASELINE: Self = Self::Baseline(Baseline);

    #[inline]
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::BASELINE
    }
}

/// Evaluates `$body`, compiled for each instruction set, with `$simd` bound to the chosen one.
macro_rules! with_simd {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel {
            $crate::simd::Kernel::Baseline($simd) => $crate::simd::Simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx2($simd) => $crate::simd::Simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_simd;

/// The positions of a mask's set bits, lowest first.
pub struct SetLanes(pub u32);

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}
