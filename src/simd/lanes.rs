//! The interface that kernels are written against.

use crate::exact::Real;
use bytemuck::{Pod, Zeroable};
use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Row(pub [f32; LANES]);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct WideRow(pub [f64; LANES]);

/// One of a pair of rows, as its offset in bytes, which spares the box test its index arithmetic.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Side(u32);

impl Side {
    pub const LOW: Self = Self(0);
    pub const HIGH: Self = Self(size_of::<Row>() as u32);

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ Self::HIGH.0)
    }

    #[inline(always)]
    pub fn of(self, rows: &[Row; 2]) -> &Row {
        // SAFETY: a row's size is a power of two, so the offset is that of the first row or the second.
        unsafe { &*rows.as_ptr().byte_add((self.0 & Self::HIGH.0) as usize) }
    }
}

/// Proof that the CPU has an instruction set.
pub trait Simd: Copy + Sync {
    type F32: Lanes;
    type F64: WideLanes<Narrow = Self::F32>;

    fn splat(self, value: f32) -> Self::F32;
    fn load(self, row: &Row) -> Self::F32;
    fn splat_wide(self, value: f64) -> Self::F64;
    fn load_wide(self, row: &WideRow) -> Self::F64;
    /// Puts `tag` in the lanes in `mask`.
    fn set_lanes(self, mask: u32, tags: Tags, tag: u32) -> Tags;
    /// A bit for each lane that holds `tag`.
    fn lanes_with(self, tags: Tags, tag: u32) -> u32;
    /// Moves the lanes in `mask` to the front of both rows.
    fn keep(self, mask: u32, rows: [Tags; 2]) -> [Tags; 2];
    /// A bit for each tag that is less than `bound`, when both are read as signed.
    fn below(self, tags: Tags, bound: u32) -> u32;
    /// Bit `bit` of each byte.
    fn bits_at(self, bytes: &[u8; 64], bit: usize) -> u64;

    /// The reverse of `Lanes::to_bits`.
    #[inline(always)]
    fn load_bits(self, bits: Tags) -> Self::F32 {
        self.load(&Row(bits.map(f32::from_bits)))
    }

    /// Compiles `kernel` for the instruction set. It and what it calls must be `#[inline(always)]`.
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.enter_with(
            &(),
            &mut (),
            #[inline(always)]
            |(), ()| kernel(),
        )
    }

    /// `enter` for a loop that is to be vectorised: only as arguments are its arrays known not to overlap.
    fn enter_with<I, O, R>(self, input: &I, output: &mut O, kernel: impl FnOnce(&I, &mut O) -> R) -> R;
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
    /// Exchanges lanes 0 and 1, 2 and 3, and so on.
    fn swap_pairs(self) -> Self;
    /// A bit for each lane in which `self <= other`; a NaN gives none.
    fn at_most(self, other: Self) -> u32;
    /// `then` in the lanes in which `self <= other`.
    fn if_at_most(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// `self`, made negative where `other` has its sign bit set.
    fn or_sign(self, other: Self) -> Self;
    /// A bit for each lane whose sign bit is clear.
    fn unsigned_lanes(self) -> u32;
    /// The least lane, of which none is NaN.
    fn least(self) -> f32;
    /// The same for eight vectors at once.
    fn least_of_each(vectors: [Self; LANES]) -> Self;
    /// Sorts the lanes that are not negative, largest first, and their tags with them. The others come
    /// last. It changes the three lowest bits of each.
    fn sort_falling(self, tags: Tags) -> [Tags; 2];
    fn to_array(self) -> [f32; LANES];

    #[inline(always)]
    fn to_bits(self) -> Tags {
        self.to_array().map(f32::to_bits)
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        Row(self.to_array())
    }
}

/// Eight f64 lanes. Unlike [`Lanes`], they give the same bits with every instruction set.
pub trait WideLanes: Real {
    type Narrow;

    /// A bit for each lane in which `self < other`; a NaN gives none.
    fn below(self, other: Self) -> u32;
    fn at_most(self, other: Self) -> u32;
    /// `self` in the lanes in `mask`.
    fn or_else(self, mask: u32, otherwise: Self) -> Self;
    /// `then` in the lanes in which `self < other`.
    #[inline(always)]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        then.or_else(self.below(other), otherwise)
    }
    fn narrow(self) -> Self::Narrow;
    fn to_row(self) -> WideRow;
}

/// Eight numbers that travel with the lanes, or the lanes' own bits.
pub type Tags = [u32; LANES];

/// For each mask, the positions of its set bits.
pub(super) static FRONTING: [[u8; LANES]; 256] = {
    let mut orders = [[0; LANES]; 256];
    let mut mask = 1;
    while mask < orders.len() {
        // The lowest bit, and then what the rest of the mask has.
        let rest = u64::from_le_bytes(orders[mask & (mask - 1)]);
        orders[mask] = (rest << 8 | mask.trailing_zeros() as u64).to_le_bytes();
        mask += 1;
    }
    orders
};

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

/// The same for 64 bits.
pub struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % 64);
        self.0 &= self.0.wrapping_sub(1);
        bit
    }
}
