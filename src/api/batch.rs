//! What all batches share: one entry for each query, and errors that name the first bad one.

use crate::error::{Error, Result};
use crate::memory;
use crate::simd::Out;
use parking_lot::Mutex;

/// Cheap queries for a thread to take at a time.
pub(super) const CHUNK: usize = 1024;

/// Remembers the first bad entry of a batch, while the rest are answered.
pub(super) struct Faults {
    what: &'static str,
    first: Mutex<Option<(usize, &'static str)>>,
}

impl Faults {
    #[inline(always)]
    pub(super) fn of(what: &'static str) -> Self {
        Self { what, first: Mutex::new(None) }
    }

    #[cold]
    pub(super) fn note(&self, index: usize, fault: &'static str) {
        let mut first = self.first.lock();
        *first = Some(first.map_or((index, fault), |earlier| earlier.min((index, fault))));
    }

    #[inline(always)]
    pub(super) fn into_result(self) -> Result<()> {
        self.first
            .into_inner()
            .map_or(Ok(()), |(index, fault)| Err(Error::Query { what: self.what, index, fault }))
    }
}

#[inline(always)]
pub(super) fn check_length(length: usize, needed: usize, name: &str) -> Result<()> {
    #[cold]
    fn mismatch(length: usize, needed: usize, name: &str) -> Error {
        Error::Argument(format!("{name} has {length} entries, not {needed}"))
    }
    if length == needed { Ok(()) } else { Err(mismatch(length, needed, name)) }
}

/// A result for each query, and a detail of each if the caller wants those.
pub(super) type Detailed<'a, T, D> = (&'a mut [Out<T>], Option<&'a mut [Out<D>]>);

#[inline(always)]
pub(super) fn detailed<'a, T: Copy, D: Copy>(
    values: &'a mut [Out<T>],
    details: Option<&'a mut [Out<D>]>,
    count: usize,
) -> Result<Detailed<'a, T, D>> {
    check_length(values.len(), count, "the output")?;
    check_length(details.as_ref().map_or(count, |details| details.len()), count, "the second output")?;
    Ok((values, details))
}

#[inline(always)]
pub(super) fn set_detailed<T: Copy, D: Copy>(
    (values, details): &mut Detailed<T, D>,
    index: usize,
    value: T,
    detail: impl FnOnce() -> D,
) {
    values[index].set(value);
    if let Some(details) = details {
        details[index].set(detail());
    }
}

/// The `count` results that `fill` writes.
pub(super) fn to_vec<T: Copy + Default>(
    count: usize,
    fill: impl FnOnce(&mut [Out<T>]) -> Result<()>,
) -> Result<Vec<T>> {
    let mut values = memory::filled(T::default(), count)?;
    fill(Out::slice(&mut values))?;
    Ok(values)
}

/// [`to_vec`] for results with details.
pub(super) fn to_vecs<T: Copy + Default, D: Copy + Default>(
    count: usize,
    fill: impl FnOnce(&mut [Out<T>], Option<&mut [Out<D>]>) -> Result<()>,
) -> Result<(Vec<T>, Vec<D>)> {
    let mut details = memory::filled(D::default(), count)?;
    Ok((to_vec(count, |values| fill(values, Some(Out::slice(&mut details))))?, details))
}
