//! Eight lanes as two of glam's vectors: SSE2 on x86-64, NEON on aarch64, scalars elsewhere.

use super::lanes::{FRONTING, LANES, Lanes, Row, Simd, Tags, WideLanes, WideRow};
use crate::exact::Real;
use glam::{Vec4, Vec4Swizzles};
use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy)]
pub struct Baseline;

#[derive(Clone, Copy)]
pub struct Halves(Vec4, Vec4);

impl Simd for Baseline {
    type F32 = Halves;
    type F64 = WideRow;

    #[inline(always)]
    fn splat(self, value: f32) -> Halves {
        Halves(Vec4::splat(value), Vec4::splat(value))
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Halves {
        Halves(Vec4::from_slice(&row.0[..4]), Vec4::from_slice(&row.0[4..]))
    }

    #[inline(always)]
    fn splat_wide(self, value: f64) -> WideRow {
        WideRow([value; LANES])
    }

    #[inline(always)]
    fn load_wide(self, row: &WideRow) -> WideRow {
        *row
    }

    #[inline]
    fn set_lanes(self, mask: u32, tags: Tags, tag: u32) -> Tags {
        from_fn(|lane| if mask >> lane & 1 != 0 { tag } else { tags[lane] })
    }

    #[inline]
    fn lanes_with(self, tags: Tags, tag: u32) -> u32 {
        mask_of(|lane| tags[lane] == tag)
    }

    #[inline(always)]
    fn keep(self, mask: u32, rows: [Tags; 2]) -> [Tags; 2] {
        rows.map(|row| FRONTING[mask as usize % 256].map(|lane| row[lane as usize % LANES]))
    }

    #[inline(always)]
    fn below(self, tags: Tags, bound: u32) -> u32 {
        mask_of(|lane| (tags[lane] as i32) < bound as i32)
    }

    #[inline(always)]
    fn bits_at(self, bytes: &[u8; 64], bit: usize) -> u64 {
        // The product brings the lowest bit of each byte into the highest byte.
        let of_eight = |bytes| {
            (u64::from_le_bytes(bytes) >> bit & (u64::MAX / 0xFF)).wrapping_mul(0x0102_0408_1020_4080)
        };
        u64::from_le_bytes(from_fn(|at| (of_eight(bytes.as_chunks().0[at]) >> 56) as u8))
    }

    #[inline(never)]
    fn enter_with<I, O, R>(self, input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R {
        kernel(input, output)
    }
}

#[inline(always)]
fn mask_of(is_set: impl Fn(usize) -> bool) -> u32 {
    (0..LANES).fold(0, |mask, lane| mask | u32::from(is_set(lane)) << lane)
}

macro_rules! by_halves {
    ($name:ident) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(self.0.$name(other.0), self.1.$name(other.1))
        }
    };
    ($($operator:ident::$name:ident),*) => {$(
        impl $operator for Halves {
            type Output = Self;
            by_halves!($name);
        }
    )*};
}

by_halves!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Lanes for Halves {
    by_halves!(min);
    by_halves!(max);

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        self * factor - subtrahend
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs(), self.1.abs())
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        Self(self.0.yxwz(), self.1.yxwz())
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> u32 {
        self.0.cmple(other.0).bitmask() | self.1.cmple(other.1).bitmask() << 4
    }

    #[inline(always)]
    fn if_at_most(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(
            Vec4::select(self.0.cmple(other.0), then.0, otherwise.0),
            Vec4::select(self.1.cmple(other.1), then.1, otherwise.1),
        )
    }

    #[inline(always)]
    fn or_sign(self, other: Self) -> Self {
        let (lanes, signs) = (self.to_bits(), other.to_bits());
        Baseline.load(&Row(from_fn(|lane| f32::from_bits(lanes[lane] | signs[lane] & 1 << 31))))
    }

    #[inline(always)]
    fn unsigned_lanes(self) -> u32 {
        (self.0.is_negative_bitmask() | self.1.is_negative_bitmask() << 4) ^ 0xFF
    }

    #[inline(always)]
    fn least(self) -> f32 {
        self.0.min(self.1).min_element()
    }

    #[inline]
    fn least_of_each(vectors: [Self; LANES]) -> Self {
        Baseline.load(&Row(vectors.map(Self::least)))
    }

    #[inline(always)]
    fn sort_falling(self, tags: Tags) -> [Tags; 2] {
        let lanes = self.to_array();
        let mut keys: [i32; LANES] = from_fn(|lane| lanes[lane].to_bits() as i32 & !7 | lane as i32);
        for partner in [1, 3, 1, 7, 2, 1] {
            keys = from_fn(|i| {
                if i < i ^ partner { keys[i].max(keys[i ^ partner]) } else { keys[i].min(keys[i ^ partner]) }
            });
        }
        [keys.map(|key| key as u32), keys.map(|key| tags[key as usize % LANES])]
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        let mut lanes = [0.0; LANES];
        self.0.write_to_slice(&mut lanes[..4]);
        self.1.write_to_slice(&mut lanes[4..]);
        lanes
    }
}

macro_rules! by_lanes {
    ($($operator:ident::$name:ident),*) => {$(
        impl $operator for WideRow {
            type Output = Self;

            #[inline]
            fn $name(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$name(other.0[lane])))
            }
        }
    )*};
}

by_lanes!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Real for WideRow {
    #[inline]
    fn abs(self) -> Self {
        Self(self.0.map(f64::abs))
    }
}

impl WideLanes for WideRow {
    type Narrow = Halves;

    #[inline]
    fn below(self, other: Self) -> u32 {
        mask_of(|lane| self.0[lane] < other.0[lane])
    }

    #[inline]
    fn at_most(self, other: Self) -> u32 {
        mask_of(|lane| self.0[lane] <= other.0[lane])
    }

    #[inline]
    fn or_else(self, mask: u32, otherwise: Self) -> Self {
        Self(from_fn(|lane| if mask >> lane & 1 != 0 { self.0[lane] } else { otherwise.0[lane] }))
    }

    #[inline]
    fn narrow(self) -> Halves {
        Baseline.load(&Row(self.0.map(|lane| lane as f32)))
    }

    #[inline(always)]
    fn to_row(self) -> WideRow {
        self
    }
}
