//! Which instances a query sees.

use crate::error::{Error, Result};
use crate::memory::{self, MakeRoom, Unaligned};
use crate::mesh::{ElementId, Placement};
use hashbrown::HashSet;

/// Lists up to this long are quicker to search than to hash.
const SHORT_LISTS: usize = 8;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct ElementFlags: u32 {
        const WHOLE_MODEL = 1;
        const NONE = 2;
    }
}

/// All instances that were added with this model and element. With a flag, a whole model or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Element {
    pub element: u64,
    pub model: u32,
    pub flags: ElementFlags,
}

impl Element {
    pub const NONE: Self = Self { element: 0, model: 0, flags: ElementFlags::NONE };

    #[inline(always)]
    pub const fn new(model: u32, element: u64) -> Self {
        Self { element, model, flags: ElementFlags::empty() }
    }

    pub const fn whole_model(model: u32) -> Self {
        Self { element: 0, model, flags: ElementFlags::WHOLE_MODEL }
    }

    #[inline(always)]
    pub(crate) fn selector(self) -> Selector {
        match self.flags {
            flags if flags.is_empty() => Selector::Element { model: self.model, element: self.element },
            ElementFlags::WHOLE_MODEL => Selector::Model(self.model),
            _ => Selector::Nothing,
        }
    }
}

impl From<ElementId> for Element {
    #[inline(always)]
    fn from((model, element): ElementId) -> Self {
        Self::new(model, element)
    }
}

/// An [`Element`] without the fields that its flags void, so that it can be compared and hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selector {
    Nothing,
    Element { model: u32, element: u64 },
    Model(u32),
}

impl Selector {
    /// The selectors that name a placement.
    #[inline]
    pub fn naming(placement: &Placement) -> [Self; 2] {
        [Self::Element { model: placement.model, element: placement.element }, Self::Model(placement.model)]
    }

    #[inline]
    pub fn names(self, placement: &Placement) -> bool {
        Self::naming(placement).contains(&self)
    }

    /// The model, and the element unless it names them all.
    pub fn span(self) -> Option<(u32, Option<u64>)> {
        match self {
            Self::Nothing => None,
            Self::Element { model, element } => Some((model, Some(element))),
            Self::Model(model) => Some((model, None)),
        }
    }
}

/// For each list, whether it says what to keep rather than what to leave out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Only {
    pub categories: bool,
    pub elements: bool,
}

impl Only {
    #[inline(always)]
    fn passes(self, has_category: bool, has_element: impl FnOnce() -> bool) -> bool {
        has_category == self.categories && has_element() == self.elements
    }
}

/// Admits the instances that pass a list of categories, a list of elements and a prepared filter.
/// The default admits all.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    categories: &'a [Unaligned<i64>],
    elements: &'a [Unaligned<Element>],
    only: Only,
    /// The same lists, when a batch has hashed them.
    hashed: Option<&'a PreparedFilter>,
    prepared: Option<&'a PreparedFilter>,
}

impl<'a> Filter<'a> {
    pub(crate) fn new(
        categories: &'a [Unaligned<i64>],
        elements: &'a [Unaligned<Element>],
        only: Only,
    ) -> Self {
        Self { categories, elements, only, hashed: None, prepared: None }
    }

    pub fn only_categories(self, categories: &'a [i64]) -> Self {
        Self {
            categories: Unaligned::slice(categories),
            only: Only { categories: true, ..self.only },
            ..self
        }
    }

    pub fn without_categories(self, categories: &'a [i64]) -> Self {
        Self {
            categories: Unaligned::slice(categories),
            only: Only { categories: false, ..self.only },
            ..self
        }
    }

    pub fn only_elements(self, elements: &'a [Element]) -> Self {
        Self { elements: Unaligned::slice(elements), only: Only { elements: true, ..self.only }, ..self }
    }

    pub fn without_elements(self, elements: &'a [Element]) -> Self {
        Self { elements: Unaligned::slice(elements), only: Only { elements: false, ..self.only }, ..self }
    }

    /// An instance must pass `prepared` as well as the lists.
    pub fn and(self, prepared: &'a PreparedFilter) -> Self {
        Self { prepared: Some(prepared), ..self }
    }

    /// Copies the lists, for many calls to share.
    pub fn prepare(&self) -> Result<PreparedFilter> {
        if self.prepared.is_some() {
            return Err(Error::Argument("filter.prepared is set: only lists can be prepared".into()));
        }
        self.hash_lists()
    }

    fn selectors(&self) -> impl Iterator<Item = Selector> {
        self.elements.iter().map(|element| element.get().selector())
    }

    fn hash_lists(&self) -> Result<PreparedFilter> {
        let (mut categories, mut elements, mut models) = (HashSet::new(), HashSet::new(), HashSet::new());
        categories.make_room(self.categories.len())?;
        elements.make_room(self.elements.len())?;
        categories.extend(self.categories.iter().map(Unaligned::get));
        for (model, element) in self.selectors().filter_map(Selector::span) {
            models.make_room(usize::from(element.is_none()))?;
            _ = element.map_or_else(|| models.insert(model), |element| elements.insert((model, element)));
        }
        Ok(PreparedFilter { categories, elements, models, only: self.only })
    }

    /// The same filter for many queries: long lists are hashed into `storage`.
    pub(crate) fn for_batch(self, storage: &'a mut Option<PreparedFilter>) -> Result<Self> {
        if self.categories.len() + self.elements.len() <= SHORT_LISTS {
            return Ok(self);
        }
        Ok(Self { hashed: Some(storage.insert(self.hash_lists()?)), ..self })
    }

    /// A list outside which it admits nothing, if it has one.
    pub(crate) fn kept(&self) -> Result<Option<Vec<Selector>>> {
        if self.only.elements {
            return memory::collect(self.selectors()).map(Some);
        }
        let prepared = self.prepared.filter(|prepared| prepared.only.elements);
        prepared.map(|prepared| memory::collect(prepared.selectors())).transpose()
    }

    /// Not inlined, so that traversals stay small for queries without a filter.
    #[inline(never)]
    pub(crate) fn admits(&self, placement: &Placement) -> bool {
        let passes_lists = match self.hashed {
            Some(hashed) => hashed.admits(placement),
            None => self
                .only
                .passes(self.categories.iter().any(|category| category.get() == placement.category), || {
                    self.selectors().any(|selector| selector.names(placement))
                }),
        };
        passes_lists && self.prepared.is_none_or(|prepared| prepared.admits(placement))
    }
}

/// A [`Filter`]'s lists, hashed so that their length costs a query nothing. It serves any scene.
pub struct PreparedFilter {
    categories: HashSet<i64>,
    elements: HashSet<ElementId>,
    models: HashSet<u32>,
    only: Only,
}

impl PreparedFilter {
    fn selectors(&self) -> impl Iterator<Item = Selector> {
        let elements = self.elements.iter().map(|&(model, element)| Selector::Element { model, element });
        elements.chain(self.models.iter().copied().map(Selector::Model))
    }

    #[inline]
    fn admits(&self, placement: &Placement) -> bool {
        self.only.passes(self.categories.contains(&placement.category), || {
            self.elements.contains(&placement.element_id()) || self.models.contains(&placement.model)
        })
    }
}

/// The call's filter and one query's own element.
#[derive(Clone, Copy)]
pub struct QueryFilter<'a> {
    pub filter: Option<&'a Filter<'a>>,
    pub ignored: Selector,
}

impl QueryFilter<'_> {
    pub const EVERYTHING: Self = Self { filter: None, ignored: Selector::Nothing };

    #[inline(always)]
    pub fn admits_everything(&self) -> bool {
        self.filter.is_none() && self.ignored == Selector::Nothing
    }

    #[inline(always)]
    pub fn admits(&self, placement: &Placement) -> bool {
        self.admits_everything()
            || (!self.ignored.names(placement) && self.filter.is_none_or(|filter| filter.admits(placement)))
    }
}
