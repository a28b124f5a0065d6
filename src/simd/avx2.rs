//! Eight lanes in one AVX2 register, with fused multiply-add.

use super::lanes::{FRONTING, LANES, Lanes, Row, Simd, Tags, WideLanes, WideRow};
use crate::exact::Real;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

/// Made only by `detect`.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// Made only through an [`Avx2`].
#[derive(Clone, Copy)]
pub struct Register(pub(super) __m256);

/// Made only through an [`Avx2`].
#[derive(Clone, Copy)]
pub struct RegisterPair([__m256d; 2]);

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: an `Avx2` or a `Register` is at hand, so `detect` found the instructions.
        unsafe { $call }
    };
}

impl Avx2 {
    #[inline(always)]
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
    type F64 = RegisterPair;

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
    fn splat_wide(self, value: f64) -> RegisterPair {
        RegisterPair([avx2!(_mm256_set1_pd(value)); 2])
    }

    #[inline(always)]
    fn load_wide(self, row: &WideRow) -> RegisterPair {
        // SAFETY: `self` proves the instruction, and a row is eight aligned doubles.
        RegisterPair(unsafe { [_mm256_load_pd(row.0.as_ptr()), _mm256_load_pd(row.0[4..].as_ptr())] })
    }

    #[inline(always)]
    fn set_lanes(self, mask: u32, tags: Tags, tag: u32) -> Tags {
        avx2!({
            let shifts = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
            let signs = _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(mask as i32), shifts));
            let (old, new) = (_mm256_castsi256_ps(from_tags(tags)), _mm256_set1_ps(f32::from_bits(tag)));
            to_tags(_mm256_castps_si256(_mm256_blendv_ps(old, new, signs)))
        })
    }

    #[inline(always)]
    fn lanes_with(self, tags: Tags, tag: u32) -> u32 {
        avx2!({
            let equal = _mm256_cmpeq_epi32(from_tags(tags), _mm256_set1_epi32(tag as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u32
        })
    }

    #[inline(always)]
    fn keep(self, mask: u32, [first, second]: [Tags; 2]) -> [Tags; 2] {
        avx2!({
            let order =
                _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(FRONTING[mask as usize % 256])));
            [
                to_tags(_mm256_permutevar8x32_epi32(from_tags(first), order)),
                to_tags(_mm256_permutevar8x32_epi32(from_tags(second), order)),
            ]
        })
    }

    #[inline(always)]
    fn below(self, tags: Tags, bound: u32) -> u32 {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(
            _mm256_set1_epi32(bound as i32),
            from_tags(tags)
        )))) as u32
    }

    #[inline(always)]
    fn bits_at(self, bytes: &[u8; 64], bit: usize) -> u64 {
        // SAFETY: both are any 64 bytes.
        let [low, high]: [__m256i; 2] = unsafe { transmute(*bytes) };
        avx2!({
            let shift = _mm_cvtsi32_si128(7 - bit as i32);
            let low = _mm256_movemask_epi8(_mm256_sll_epi64(low, shift)) as u32;
            u64::from(low) | u64::from(_mm256_movemask_epi8(_mm256_sll_epi64(high, shift)) as u32) << 32
        })
    }

    #[inline(always)]
    fn enter_with<I, O, R>(self, input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        fn compiled<I, O, R>(input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R {
            kernel(input, output)
        }
        // SAFETY: `detect` found each of these features.
        unsafe { compiled(input, output, kernel) }
    }
}

#[inline(always)]
pub(super) fn from_tags(tags: Tags) -> __m256i {
    // SAFETY: both are any 32 bytes.
    unsafe { transmute(tags) }
}

#[inline(always)]
pub(super) fn to_tags(register: __m256i) -> Tags {
    // SAFETY: both are any 32 bytes.
    unsafe { transmute(register) }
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

impl Register {
    /// One layer of a sorting network. The lanes in `LOWER` take the lesser of themselves and their partner.
    #[inline(always)]
    fn exchange<const LOWER: i32>(keys: __m256i, partners: __m256i) -> __m256i {
        avx2!(_mm256_blend_epi32::<LOWER>(_mm256_max_epi32(keys, partners), _mm256_min_epi32(keys, partners)))
    }
}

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
    fn swap_pairs(self) -> Self {
        Self(avx2!(_mm256_permute_ps::<0xB1>(self.0)))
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
    fn or_sign(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_ps(self.0, _mm256_and_ps(other.0, _mm256_set1_ps(-0.0)))))
    }

    #[inline(always)]
    fn unsigned_lanes(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)) as u32 ^ 0xFF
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
    fn least_of_each([a, b, c, d, e, f, g, h]: [Self; LANES]) -> Self {
        macro_rules! lesser {
            ($shuffle:ident, $low:literal, $high:literal: $a:expr, $b:expr) => {{
                let (a, b) = ($a, $b);
                _mm256_min_ps($shuffle::<$low>(a, b), $shuffle::<$high>(a, b))
            }};
        }
        Self(avx2!({
            let ab = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: a.0, b.0);
            let cd = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: c.0, d.0);
            let ef = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: e.0, f.0);
            let gh = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: g.0, h.0);
            let first = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: ab, cd);
            let second = lesser!(_mm256_shuffle_ps, 0x88, 0xDD: ef, gh);
            lesser!(_mm256_permute2f128_ps, 0x20, 0x31: first, second)
        }))
    }

    #[inline(always)]
    fn sort_falling(self, tags: Tags) -> [Tags; 2] {
        avx2!({
            // As integers, floats that are not negative keep their order. The low bits carry the lane along.
            let bits = _mm256_and_si256(_mm256_castps_si256(self.0), _mm256_set1_epi32(!7));
            let mut keys = _mm256_or_si256(bits, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            keys = Self::exchange::<0xAA>(keys, _mm256_shuffle_epi32::<0xB1>(keys));
            keys = Self::exchange::<0xCC>(keys, _mm256_shuffle_epi32::<0x1B>(keys));
            keys = Self::exchange::<0xAA>(keys, _mm256_shuffle_epi32::<0xB1>(keys));
            let reversed = _mm256_permutevar8x32_epi32(keys, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
            keys = Self::exchange::<0xF0>(keys, reversed);
            keys = Self::exchange::<0xCC>(keys, _mm256_shuffle_epi32::<0x4E>(keys));
            keys = Self::exchange::<0xAA>(keys, _mm256_shuffle_epi32::<0xB1>(keys));
            [to_tags(keys), to_tags(_mm256_permutevar8x32_epi32(from_tags(tags), keys))]
        })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        // SAFETY: both are eight floats, and any bits are a float.
        unsafe { transmute(self.0) }
    }
}

macro_rules! pairwise {
    ($($operator:ident::$name:ident = $intrinsic:ident),*) => {$(
        impl $operator for RegisterPair {
            type Output = Self;

            #[inline(always)]
            fn $name(self, Self(other): Self) -> Self {
                Self(avx2!([$intrinsic(self.0[0], other[0]), $intrinsic(self.0[1], other[1])]))
            }
        }
    )*};
}

pairwise!(
    Add::add = _mm256_add_pd,
    Sub::sub = _mm256_sub_pd,
    Mul::mul = _mm256_mul_pd,
    Div::div = _mm256_div_pd
);

impl RegisterPair {
    #[inline(always)]
    fn compare<const RELATION: i32>(self, Self(other): Self) -> u32 {
        avx2!(
            _mm256_movemask_pd(_mm256_cmp_pd::<RELATION>(self.0[0], other[0]))
                | _mm256_movemask_pd(_mm256_cmp_pd::<RELATION>(self.0[1], other[1])) << 4
        ) as u32
    }
}

impl Real for RegisterPair {
    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx2!({
            let sign = _mm256_set1_pd(-0.0);
            [_mm256_andnot_pd(sign, self.0[0]), _mm256_andnot_pd(sign, self.0[1])]
        }))
    }
}

impl WideLanes for RegisterPair {
    type Narrow = Register;

    #[inline(always)]
    fn below(self, other: Self) -> u32 {
        self.compare::<_CMP_LT_OQ>(other)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        self.compare::<_CMP_LE_OQ>(other)
    }

    #[inline(always)]
    fn or_else(self, mask: u32, Self(otherwise): Self) -> Self {
        Self(avx2!({
            let mask = _mm256_set1_epi64x(mask.into());
            let low = _mm256_castsi256_pd(_mm256_sllv_epi64(mask, _mm256_setr_epi64x(63, 62, 61, 60)));
            let high = _mm256_castsi256_pd(_mm256_sllv_epi64(mask, _mm256_setr_epi64x(59, 58, 57, 56)));
            [_mm256_blendv_pd(otherwise[0], self.0[0], low), _mm256_blendv_pd(otherwise[1], self.0[1], high)]
        }))
    }

    #[inline(always)]
    fn if_below(self, Self(other): Self, Self(then): Self, Self(otherwise): Self) -> Self {
        Self(avx2!([
            _mm256_blendv_pd(otherwise[0], then[0], _mm256_cmp_pd::<_CMP_LT_OQ>(self.0[0], other[0])),
            _mm256_blendv_pd(otherwise[1], then[1], _mm256_cmp_pd::<_CMP_LT_OQ>(self.0[1], other[1])),
        ]))
    }

    #[inline(always)]
    fn narrow(self) -> Register {
        Register(avx2!(_mm256_set_m128(_mm256_cvtpd_ps(self.0[1]), _mm256_cvtpd_ps(self.0[0]))))
    }

    #[inline(always)]
    fn to_row(self) -> WideRow {
        // SAFETY: both are eight doubles, and any bits are a double.
        WideRow(unsafe { transmute::<[__m256d; 2], [f64; LANES]>(self.0) })
    }
}
