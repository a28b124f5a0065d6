//! Eight lanes in one AVX2 register, with fused multiply-add.

use super::{LANES, Lanes, Row, Simd};
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

/// Made only by `detect`.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// Made only through an [`Avx2`].
#[derive(Clone, Copy)]
pub struct Register(__m256);

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: an `Avx2` or a `Register` is at hand, so `detect` found the instructions.
        unsafe { $call }
    };
}

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type F32 = Register;

    #[inline(always)]
    fn splat(self, value: f32) -> Register {
        Register(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Register {
        // SAFETY: `self` proves the instruction, and a row is eight aligned floats.
        Register(unsafe { _mm256_load_ps(row.0.as_ptr()) })
    }

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        fn compiled<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { compiled(kernel) }
    }
}

macro_rules! binary {
    ($name:ident = $intrinsic:ident) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(avx2!($intrinsic(self.0, other.0)))
        }
    };
    ($($operator:ident::$name:ident = $intrinsic:ident),*) => {$(
        impl $operator for Register {
            type Output = Self;
            binary!($name = $intrinsic);
        }
    )*};
}

binary!(
    Add::add = _mm256_add_ps,
    Sub::sub = _mm256_sub_ps,
    Mul::mul = _mm256_mul_ps,
    Div::div = _mm256_div_ps
);

impl Lanes for Register {
    binary!(min = _mm256_min_ps);
    binary!(max = _mm256_max_ps);

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx2!(_mm256_fmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        Self(avx2!(_mm256_fmsub_ps(self.0, factor.0, subtrahend.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx2!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)))
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        avx2!(_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0))) as u32
    }

    #[inline(always)]
    fn if_at_most(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(otherwise.0, then.0, _mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0))))
    }

    #[inline(always)]
    fn least(self) -> f32 {
        avx2!({
            let four = _mm_min_ps(_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let two = _mm_min_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)))
        })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        // SAFETY: both are eight floats, and any bits are a float.
        unsafe { std::mem::transmute(self.0) }
    }
}
