//! Structure-of-arrays storage: each field in an array of its own, so that the compiler vectorises loops over
//! them.
//!
//! A loop vectorises only if the columns that it writes are all equally wide, and apart from those it reads.

use bytemuck::{Pod, must_cast};
use std::marker::PhantomData;

/// `N` values, each of `FIELDS` fields that are as wide as a `Word`. A read that uses only some loads only those.
#[derive(Clone, Copy)]
pub struct Columns<T, Word, const FIELDS: usize, const N: usize>([[Word; N]; FIELDS], PhantomData<T>);

impl<T: Pod, Word: Pod, const FIELDS: usize, const N: usize> Columns<T, Word, FIELDS, N> {
    pub const BLANK: Self = Self([[bytemuck::zeroed(); N]; FIELDS], PhantomData);

    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        let mut fields = [Word::zeroed(); FIELDS];
        for (field, column) in fields.iter_mut().zip(&self.0) {
            *field = column[row];
        }
        must_cast(fields)
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, value: T) {
        for (&field, column) in must_cast::<T, [Word; FIELDS]>(value).iter().zip(&mut self.0) {
            column[row] = field;
        }
    }
}
