//! Filters, as lists and in prepared form.

use super::boundary::handles::{self, Held};
use super::boundary::host::{self, growable};
use super::guard::guarded;
use super::status::plumb_status;
use super::values::{plumb_element, read_elements};
use crate::api::{Filter, Only, PreparedFilter, Result};

/// Keep only the listed categories, instead of leaving them out.
pub const PLUMB_FILTER_ONLY_CATEGORIES: u32 = 1u32;
/// Keep only the listed elements and models, instead of leaving them out.
pub const PLUMB_FILTER_ONLY_ELEMENTS: u32 = 2u32;

/// A filter whose lists cost a query nothing, however long they are. It serves any scene.
pub struct plumb_prepared_filter {
    _opaque: (),
}

/// Which instances a query sees: those that pass both lists and the prepared filter.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_filter {
    pub struct_size: u32,
    /// PLUMB_FILTER_* bits.
    pub flags: u32,
    pub categories: *const i64,
    pub category_count: usize,
    pub elements: *const plumb_element,
    pub element_count: usize,
    pub prepared: *const plumb_prepared_filter,
}
growable!(plumb_filter { flags, categories, category_count, elements, element_count, prepared });

/// The host's lists, and a hold on its prepared filter for the length of a call.
pub(super) struct HeldFilter<'a> {
    lists: Filter<'a>,
    prepared: Option<Held>,
}

impl HeldFilter<'_> {
    /// None for NULL.
    ///
    /// # Safety
    /// `filter` is NULL or as the C ABI describes it.
    #[inline(always)]
    pub(super) unsafe fn read(filter: *const plumb_filter) -> Result<Option<Self>> {
        // SAFETY: passed on.
        if filter.is_null() { Ok(None) } else { unsafe { Self::required(filter) }.map(Some) }
    }

    /// # Safety
    /// As for `read`.
    pub(super) unsafe fn required(filter: *const plumb_filter) -> Result<Self> {
        // SAFETY: the caller vouches for the struct and its two arrays.
        let (filter, categories, elements) = unsafe {
            let filter = host::sized(filter, "filter")?;
            let categories = host::array(filter.categories, filter.category_count, "filter.categories")?;
            (filter, categories, read_elements(filter.elements, filter.element_count, "filter.elements")?)
        };
        host::check_flags(
            filter.flags,
            PLUMB_FILTER_ONLY_CATEGORIES | PLUMB_FILTER_ONLY_ELEMENTS,
            "filter.flags",
        )?;
        let only = Only {
            categories: filter.flags & PLUMB_FILTER_ONLY_CATEGORIES != 0,
            elements: filter.flags & PLUMB_FILTER_ONLY_ELEMENTS != 0,
        };
        let prepared =
            (!filter.prepared.is_null()).then(|| handles::hold(filter.prepared, "filter.prepared"));
        Ok(Self { lists: Filter::new(categories, elements, only), prepared: prepared.transpose()? })
    }

    pub(super) fn get(&self) -> Result<Filter<'_>> {
        self.prepared.as_ref().map_or(Ok(self.lists), |held| Ok(self.lists.and(held.of_kind()?)))
    }
}

/// Copies a filter's lists into a form for plumb_filter.prepared. Use it for long lists that many calls
/// share, such as a view's hidden elements. `filter->prepared` must be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_filter_prepare(
    filter: *const plumb_filter,
    out_filter: *mut *mut plumb_prepared_filter,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointers.
        let (out, filter) = unsafe { (host::out(out_filter, "out_filter")?, HeldFilter::required(filter)?) };
        let prepared = filter.get()?.prepare()?;
        out.set(handles::create(|_| prepared)?);
        Ok(())
    })
}

/// Destroys a prepared filter. Queries that are using it go on undisturbed. NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_filter_destroy(filter: *mut plumb_prepared_filter) -> plumb_status {
    guarded(|_| handles::destroy::<PreparedFilter, _>(filter, "filter"))
}
