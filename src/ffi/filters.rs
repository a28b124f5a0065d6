//! Filters, as lists and in prepared form.

use super::boundary::guarded;
use super::boundary::handles::{self, Held, Kind};
use super::boundary::host::{self, growable};
use super::{check_elements, plumb_element, plumb_status};
use crate::error::{Error, Result};
use crate::memory::{self, Unaligned};
use crate::mesh::Placement;
use crate::query::{Filter, Selector};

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

/// Lists up to this long are searched where they lie, as are all lists of a single query.
const SHORT_LISTS: usize = 8;

/// A `plumb_filter` for the length of a call.
pub(crate) struct CallFilter<'a> {
    categories: &'a [Unaligned<i64>],
    elements: &'a [Unaligned<plumb_element>],
    flags: u32,
    hashed: Option<Filter>,
    prepared: Option<Held>,
}

impl CallFilter<'_> {
    /// # Safety
    /// `filter` is NULL or as the C ABI describes it.
    #[inline(always)]
    pub(crate) unsafe fn read(filter: *const plumb_filter, queries: usize) -> Result<Option<Self>> {
        if filter.is_null() {
            return Ok(None);
        }
        // SAFETY: passed on.
        let mut filter = unsafe { Self::lists(filter) }?;
        if queries > 1 && filter.categories.len() + filter.elements.len() > SHORT_LISTS {
            filter.hashed = Some(filter.to_hashed()?);
        }
        Ok(Some(filter))
    }

    /// # Safety
    /// As for `read`.
    unsafe fn lists(filter: *const plumb_filter) -> Result<Self> {
        // SAFETY: the caller vouches for the struct and its two arrays.
        let (filter, categories, elements) = unsafe {
            let filter = host::sized(filter, "filter")?;
            let categories = host::array(filter.categories, filter.category_count, "filter.categories")?;
            (filter, categories, host::array(filter.elements, filter.element_count, "filter.elements")?)
        };
        host::check_flags(
            filter.flags,
            PLUMB_FILTER_ONLY_CATEGORIES | PLUMB_FILTER_ONLY_ELEMENTS,
            "filter.flags",
        )?;
        check_elements(elements, "filter.elements")?;
        let prepared = (!filter.prepared.is_null())
            .then(|| handles::hold(filter.prepared, "filter.prepared"))
            .transpose()?;
        prepared.as_ref().map(Held::of_kind::<Filter>).transpose()?;
        Ok(Self { categories, elements, flags: filter.flags, hashed: None, prepared })
    }

    fn keeps_only(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn to_hashed(&self) -> Result<Filter> {
        Filter::new(
            (self.categories.iter().map(Unaligned::get), self.keeps_only(PLUMB_FILTER_ONLY_CATEGORIES)),
            (
                self.elements.iter().map(|element| element.get().selector()),
                self.keeps_only(PLUMB_FILTER_ONLY_ELEMENTS),
            ),
        )
    }

    /// A list outside which the filter admits nothing, if it has one.
    pub(crate) fn kept(&self) -> Result<Option<Vec<Selector>>> {
        if self.keeps_only(PLUMB_FILTER_ONLY_ELEMENTS) {
            return memory::collect(self.elements.iter().map(|element| element.get().selector())).map(Some);
        }
        let prepared = self.prepared.as_ref().and_then(|held| Filter::within(held.object()));
        prepared.and_then(|prepared| prepared.kept()).map(memory::collect).transpose()
    }

    pub(crate) fn admits(&self, placement: &Placement) -> bool {
        let passes_lists = match &self.hashed {
            Some(hashed) => hashed.admits(placement),
            None => {
                let has_category =
                    self.categories.iter().any(|category| category.get() == placement.category);
                let has_element =
                    self.elements.iter().any(|element| element.get().selector().names(placement));
                has_category == self.keeps_only(PLUMB_FILTER_ONLY_CATEGORIES)
                    && has_element == self.keeps_only(PLUMB_FILTER_ONLY_ELEMENTS)
            }
        };
        let prepared = self.prepared.as_ref().and_then(|held| Filter::within(held.object()));
        passes_lists && prepared.is_none_or(|prepared| prepared.admits(placement))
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
        let (out, lists) = unsafe { (host::out(out_filter, "out_filter")?, CallFilter::lists(filter)?) };
        if lists.prepared.is_some() {
            return Err(Error::Argument("filter.prepared is set: only lists can be prepared".into()));
        }
        let prepared = lists.to_hashed()?;
        out.set(handles::create(|_| prepared)?);
        Ok(())
    })
}

/// Destroys a prepared filter. Queries that are using it go on undisturbed. NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_filter_destroy(filter: *mut plumb_prepared_filter) -> plumb_status {
    guarded(|_| handles::destroy::<Filter, _>(filter, "filter"))
}
