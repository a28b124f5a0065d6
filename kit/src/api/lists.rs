use super::{Result, check};
use plumbray::ffi::*;
use std::ops::Index;

/// A list of results for each query of a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Lists<T> {
    pub items: Vec<T>,
    pub offsets: Vec<usize>,
}

impl<T: Clone + Default> Lists<T> {
    /// Repeats `call` until its items fit: an edit on another thread may outdate the size just learned.
    pub(super) fn gather(
        count: usize,
        call: impl Fn(*mut T, usize, *mut usize) -> plumb_status,
    ) -> Result<Self> {
        let (mut items, mut offsets) =
            (vec![T::default(); 8 * count + (16 << 10) / size_of::<T>()], vec![0; count + 1]);
        loop {
            let status = call(items.as_mut_ptr(), items.len(), offsets.as_mut_ptr());
            items.resize(offsets[count], T::default());
            if status != PLUMB_ERROR_BUFFER_TOO_SMALL {
                return check(status).map(|()| Self { items, offsets });
            }
        }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, query: usize) -> &[T] {
        &self.items[self.offsets[query]..self.offsets[query + 1]]
    }
}
