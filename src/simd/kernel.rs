//! The choice of an instruction set at run time.

use super::baseline::Baseline;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// An instruction set chosen at run time.
#[derive(Clone, Copy)]
pub enum Kernel {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    /// With the narrower set that it includes.
    Avx512(Avx512, Avx2),
}

impl Kernel {
    pub const BASELINE: Self = Self::Baseline(Baseline);

    #[inline]
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = Avx512::detect() {
            return Self::Avx512(avx512, avx512.narrow());
        }
        Self::without_avx512()
    }

    #[inline]
    pub fn without_avx512() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::BASELINE
    }
}

/// Evaluates `$body`, compiled for each instruction set, with `$simd` bound to the chosen one.
macro_rules! with_widest_simd {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel {
            $crate::simd::Kernel::Baseline($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx2($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx512($simd, _) => $crate::simd::with_simd!(@enter $simd, $body),
        }
    };
}
pub(crate) use with_widest_simd;

/// The same without a copy for AVX-512, for code that waits too much to gain from it.
macro_rules! with_simd {
    (@enter $simd:ident, $body:expr) => {
        $crate::simd::Simd::enter($simd, #[inline(always)] || $body)
    };
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel {
            $crate::simd::Kernel::Baseline($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx2($simd) | $crate::simd::Kernel::Avx512(_, $simd) => {
                $crate::simd::with_simd!(@enter $simd, $body)
            }
        }
    };
}
pub(crate) use with_simd;
