use plumbray::Lists;
use plumbray::ffi::*;

use super::{Result, check};

/// The lists of `count` queries. It repeats `call` until they fit: an edit may outdate the size just learned.
pub fn gather<T: Clone + Default>(
    count: usize,
    call: impl Fn(*mut T, usize, *mut usize) -> plumb_status,
) -> Result<Lists<T>> {
    let (mut items, mut offsets) =
        (vec![T::default(); 8 * count + (16 << 10) / size_of::<T>()], vec![0; count + 1]);
    loop {
        let status = call(items.as_mut_ptr(), items.len(), offsets.as_mut_ptr());
        items.resize(offsets[count], T::default());
        if status != PLUMB_ERROR_BUFFER_TOO_SMALL {
            return check(status).map(|()| Lists { items, offsets });
        }
    }
}
