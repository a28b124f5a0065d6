//! AVX-512: the eight f32 lanes of AVX2 with twice the registers, and eight f64 lanes in one register, with masks.

use super::avx2::{Avx2, Register, from_tags, to_tags};
use super::lanes::{LANES, Row, Simd, Tags, WideLanes, WideRow};
use crate::exact::Real;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

/// Made only by `detect`.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

/// Made only through an [`Avx512`].
#[derive(Clone, Copy)]
pub struct WideRegister(__m512d);

/// Calls intrinsics that touch no memory.
macro_rules! avx512 {
    ($call:expr) => {
        // SAFETY: an `Avx512` or a `WideRegister` is at hand, so `detect` found the instructions.
        unsafe { $call }
    };
}

impl Avx512 {
    #[inline]
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw");
        Avx2::detect().filter(|_| found).map(Self)
    }

    #[inline(always)]
    pub fn narrow(self) -> Avx2 {
        self.0
    }
}

impl Simd for Avx512 {
    type F32 = Register;
    type F64 = WideRegister;

    #[inline(always)]
    fn splat(self, value: f32) -> Register {
        self.0.splat(value)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Register {
        self.0.load(row)
    }

    #[inline(always)]
    fn splat_wide(self, value: f64) -> WideRegister {
        WideRegister(avx512!(_mm512_set1_pd(value)))
    }

    #[inline(always)]
    fn load_wide(self, row: &WideRow) -> WideRegister {
        // SAFETY: `self` proves the instruction, and a row is eight aligned doubles.
        WideRegister(unsafe { _mm512_load_pd(row.0.as_ptr()) })
    }

    #[inline(always)]
    fn set_lanes(self, mask: u32, tags: Tags, tag: u32) -> Tags {
        to_tags(avx512!(_mm256_mask_set1_epi32(from_tags(tags), mask as u8, tag as i32)))
    }

    #[inline(always)]
    fn lanes_with(self, tags: Tags, tag: u32) -> u32 {
        self.0.lanes_with(tags, tag)
    }

    #[inline(always)]
    fn keep(self, mask: u32, [first, second]: [Tags; 2]) -> [Tags; 2] {
        let (first, second) = (from_tags(first), from_tags(second));
        avx512!([
            to_tags(_mm256_mask_compress_epi32(first, mask as u8, first)),
            to_tags(_mm256_mask_compress_epi32(second, mask as u8, second))
        ])
    }

    #[inline(always)]
    fn below(self, tags: Tags, bound: u32) -> u32 {
        self.0.below(tags, bound)
    }

    #[inline(always)]
    fn bits_at(self, bytes: &[u8; 64], bit: usize) -> u64 {
        // SAFETY: both are any 64 bytes.
        let bytes: __m512i = unsafe { transmute(*bytes) };
        avx512!(_mm512_test_epi8_mask(bytes, _mm512_set1_epi8(1 << (bit % 8))))
    }

    #[inline(always)]
    fn enter_with<I, O, R>(self, input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]
        fn compiled<I, O, R>(input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R {
            kernel(input, output)
        }
        // SAFETY: `detect` found each of these features.
        unsafe { compiled(input, output, kernel) }
    }
}

macro_rules! operators {
    ($($operator:ident::$name:ident = $intrinsic:ident),*) => {$(
        impl $operator for WideRegister {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self(avx512!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(
    Add::add = _mm512_add_pd,
    Sub::sub = _mm512_sub_pd,
    Mul::mul = _mm512_mul_pd,
    Div::div = _mm512_div_pd
);

impl Real for WideRegister {
    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx512!(_mm512_abs_pd(self.0)))
    }
}

impl WideLanes for WideRegister {
    type Narrow = Register;

    #[inline(always)]
    fn below(self, other: Self) -> u32 {
        avx512!(_mm512_cmp_pd_mask::<_CMP_LT_OQ>(self.0, other.0)).into()
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        avx512!(_mm512_cmp_pd_mask::<_CMP_LE_OQ>(self.0, other.0)).into()
    }

    #[inline(always)]
    fn or_else(self, mask: u32, otherwise: Self) -> Self {
        Self(avx512!(_mm512_mask_blend_pd(mask as u8, otherwise.0, self.0)))
    }

    #[inline(always)]
    fn narrow(self) -> Register {
        Register(avx512!(_mm512_cvtpd_ps(self.0)))
    }

    #[inline(always)]
    fn to_row(self) -> WideRow {
        // SAFETY: both are eight doubles, and any bits are a double.
        WideRow(unsafe { transmute::<__m512d, [f64; LANES]>(self.0) })
    }
}
