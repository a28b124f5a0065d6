//! Eight lanes as two of glam's vectors: SSE2 on x86-64, NEON on aarch64, scalars elsewhere.

use super::{LANES, Lanes, Row, Simd};
use glam::Vec4;
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy)]
pub struct Baseline;

#[derive(Clone, Copy)]
pub struct Halves(Vec4, Vec4);

impl Simd for Baseline {
    type F32 = Halves;

    #[inline(always)]
    fn splat(self, value: f32) -> Halves {
        Halves(Vec4::splat(value), Vec4::splat(value))
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Halves {
        Halves(Vec4::from_slice(&row.0[..4]), Vec4::from_slice(&row.0[4..]))
    }

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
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
    fn least(self) -> f32 {
        self.0.min(self.1).min_element()
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        let mut lanes = [0.0; LANES];
        self.0.write_to_slice(&mut lanes[..4]);
        self.1.write_to_slice(&mut lanes[4..]);
        lanes
    }
}
