//! Which instances a query sees.

use crate::error::Result;
use crate::memory::MakeRoom;
use crate::mesh::Placement;
use hashbrown::HashSet;

/// An entry of a host's list of elements.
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

/// Lists to leave out or to keep, hashed so that their length costs a query nothing.
pub struct Filter {
    categories: HashSet<i64>,
    only_categories: bool,
    elements: HashSet<Selector>,
    only_elements: bool,
}

impl Filter {
    pub fn new(
        (categories, only_categories): (impl ExactSizeIterator<Item = i64>, bool),
        (elements, only_elements): (impl ExactSizeIterator<Item = Selector>, bool),
    ) -> Result<Self> {
        let mut filter =
            Self { categories: HashSet::new(), only_categories, elements: HashSet::new(), only_elements };
        filter.categories.make_room(categories.len())?;
        filter.elements.make_room(elements.len())?;
        filter.categories.extend(categories);
        filter.elements.extend(elements);
        Ok(filter)
    }

    /// Its list of elements, if it keeps only those.
    pub fn kept(&self) -> Option<impl Iterator<Item = Selector>> {
        self.only_elements.then(|| self.elements.iter().copied())
    }

    pub fn admits(&self, placement: &Placement) -> bool {
        self.categories.contains(&placement.category) == self.only_categories
            && Selector::naming(placement).iter().any(|name| self.elements.contains(name))
                == self.only_elements
    }
}

/// The call's filter and one query's own element.
#[derive(Clone, Copy)]
pub struct QueryFilter<'a> {
    pub filter: Option<&'a (dyn Fn(&Placement) -> bool + Sync)>,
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
            || (!self.ignored.names(placement) && self.filter.is_none_or(|admits| admits(placement)))
    }
}
