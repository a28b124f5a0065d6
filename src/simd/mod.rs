//! Eight f32 lanes behind a safe interface. A kernel is written once, generic over [`Simd`].
//!
//! Kernels only filter, so they may round differently from one instruction set to the next.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod baseline;
mod cells;
mod hints;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use baseline::Baseline;
pub use cells::{Out, f64_bytes, u32_bytes};
pub use hints::{Upcoming, prefer_huge_pages, prefetch};
use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Row(pub [f32; LANES]);

/// One of a pair of rows, as its offset in bytes, which spares the box test its index arithmetic.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Side {
    #[default]
    Low = 0,
    High = size_of::<Row>() as u32,
}

impl Side {
    #[inline(always)]
    pub fn of(self, rows: &[Row; 2]) -> &Row {
        // SAFETY: the offset is that of the first row or the second.
        unsafe { &*rows.as_ptr().byte_add(self as usize) }
    }
}

/// Proof that the CPU has an instruction set.
pub trait Simd: Copy + Sync {
    type F32: Lanes;

    fn splat(self, value: f32) -> Self::F32;
    fn load(self, row: &Row) -> Self::F32;
    /// Moves the lanes in `mask` to the front of both rows.
    fn keep(self, mask: u32, rows: [Tags; 2]) -> [Tags; 2];
    /// A bit for each tag that is less than `bound`, when both are read as signed.
    fn below(self, tags: Tags, bound: u32) -> u32;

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
    /// Sorts the lanes that are not negative, largest first, and their tags with them. The others come
    /// last. It changes the three lowest bits of each.
    fn sort_falling(self, tags: Tags) -> [Tags; 2];
    fn to_array(self) -> [f32; LANES];

    #[inline(always)]
    fn to_bits(self) -> Tags {
        self.to_array().map(f32::to_bits)
    }
}

/// Eight numbers that travel with the lanes, or the lanes' own bits.
pub type Tags = [u32; LANES];

/// For each mask, the positions of its set bits.
static FRONTING: [[u8; LANES]; 256] = {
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

/// An instruction set chosen at run time.
#[derive(Clone, Copy)]
pub enum Kernel {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2<false>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx2<true>),
}

impl Kernel {
    pub const BASELINE: Self = Self::Baseline(Baseline);

    #[inline]
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = Avx2::detect() {
            return Self::Avx512(avx512);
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

    #[inline(always)]
    pub fn narrow(self) -> Narrow {
        match self {
            Self::Baseline(baseline) => Narrow::Baseline(baseline),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => Narrow::Avx2(avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx512) => Narrow::Avx2(avx512.narrow()),
        }
    }
}

/// A [`Kernel`] other than AVX-512.
pub enum Narrow {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2<false>),
}

/// Evaluates `$body`, compiled for each instruction set, with `$simd` bound to the chosen one.
macro_rules! with_widest_simd {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel {
            $crate::simd::Kernel::Baseline($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx2($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx512($simd) => $crate::simd::with_simd!(@enter $simd, $body),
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
        match $crate::simd::Kernel::narrow($kernel) {
            $crate::simd::Narrow::Baseline($simd) => $crate::simd::with_simd!(@enter $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Narrow::Avx2($simd) => $crate::simd::with_simd!(@enter $simd, $body),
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
