use std::marker::PhantomData;
use std::ptr;

use plumbray::ffi::*;

use super::{Result, check};
use crate::sized;

/// `plumb_filter`, borrowing its lists. The default lets everything through.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    raw: plumb_filter,
    lists: PhantomData<&'a ()>,
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self { raw: sized!(plumb_filter {}), lists: PhantomData }
    }
}

impl<'a> Filter<'a> {
    /// What is listed is left out, unless a `PLUMB_FILTER_ONLY_` flag says that it alone is kept.
    pub fn new(flags: u32, categories: &'a [i64], elements: &'a [plumb_element]) -> Self {
        let raw = sized!(plumb_filter {
            flags,
            categories: categories.as_ptr(),
            category_count: categories.len(),
            elements: elements.as_ptr(),
            element_count: elements.len(),
        });
        Self { raw, lists: PhantomData }
    }

    /// An instance must pass `prepared` as well as the lists.
    pub fn and(mut self, prepared: &'a PreparedFilter) -> Self {
        self.raw.prepared = prepared.0;
        self
    }

    pub fn prepare(&self) -> Result<PreparedFilter> {
        let mut handle = ptr::null_mut();
        // SAFETY: the lists are borrowed for `'a`.
        check(unsafe { plumb_filter_prepare(&self.raw, &mut handle) })?;
        Ok(PreparedFilter(handle))
    }

    pub fn raw(&self) -> &plumb_filter {
        &self.raw
    }
}

#[derive(Debug)]
pub struct PreparedFilter(*mut plumb_prepared_filter);

// SAFETY: every function of the library may be called from any thread at any time.
unsafe impl Send for PreparedFilter {}
// SAFETY: as for `Send`.
unsafe impl Sync for PreparedFilter {}

impl PreparedFilter {
    /// Destroys the handle now, as a host might while other threads still use it.
    pub fn destroy(&self) -> Result<()> {
        check(plumb_filter_destroy(self.0))
    }

    pub fn handle(&self) -> *mut plumb_prepared_filter {
        self.0
    }
}

impl Drop for PreparedFilter {
    fn drop(&mut self) {
        // It fails only if `destroy` came first.
        _ = self.destroy();
    }
}
