//! Views of slices in the form that a host's arrays have, so that one routine serves C and Rust callers.

use crate::memory::Unaligned;
use std::mem::MaybeUninit;
use std::slice;

impl<T: Copy> Unaligned<T> {
    #[inline(always)]
    pub fn slice(values: &[T]) -> &[Self] {
        // SAFETY: `Unaligned<T>` is a `T` with a weaker alignment.
        unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }
}

/// A place for one result. It may be unaligned and uninitialised, so it cannot be read.
#[repr(transparent)]
pub struct Out<T: Copy>(MaybeUninit<Unaligned<T>>);

impl<T: Copy> Out<T> {
    #[inline(always)]
    pub fn slice(values: &mut [T]) -> &mut [Self] {
        // SAFETY: the size is the same, and safe code can put nothing but a whole `T` in an `Out`.
        unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
    }

    #[inline(always)]
    pub fn set(&mut self, value: T) {
        self.0.write(Unaligned(value));
    }
}

pub fn f64_bytes(values: &[f64]) -> &[u8] {
    // SAFETY: an `f64` has no padding.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

pub fn u32_bytes(values: &[u32]) -> &[u8] {
    // SAFETY: a `u32` has no padding.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}
