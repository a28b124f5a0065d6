//! A cluster's members, by the numbers that its tree uses. Striking one copies only a page of them.

use super::Instance;
use super::blas::PlacedBvh;
use crate::error::Result;
use crate::memory;
use std::sync::Arc;

const PAGE: usize = 64;
type Page = [Option<Member>; PAGE];

#[derive(Clone)]
pub struct Member {
    pub instance: Arc<Instance>,
    /// None in a cluster that holds the triangles itself.
    pub own_tree: Option<Arc<PlacedBvh>>,
}

#[derive(Clone)]
pub struct Roster {
    /// Ascending, and kept for the struck members too.
    ids: Arc<Vec<u64>>,
    pages: Vec<Arc<Page>>,
    living: usize,
}

impl Roster {
    /// The members ascend by id.
    pub(super) fn new(members: Vec<Member>) -> Result<Self> {
        let ids = Arc::new(memory::collect(members.iter().map(|member| member.instance.id()))?);
        Self::numbered(ids, members.into_iter().map(Some))
    }

    fn numbered(ids: Arc<Vec<u64>>, mut members: impl Iterator<Item = Option<Member>>) -> Result<Self> {
        let count = ids.len().div_ceil(PAGE);
        let mut roster = Self { pages: memory::with_capacity(count)?, ids, living: 0 };
        for _ in 0..count {
            memory::spend(size_of::<Page>())?;
            roster.pages.push(Arc::new(std::array::from_fn(|_| members.next().flatten())));
        }
        roster.living = roster.members().count();
        Ok(roster)
    }

    /// The same numbers, each with what `replace` makes of its member.
    pub(super) fn replaced(&self, mut replace: impl FnMut(&Member) -> Option<Member>) -> Result<Self> {
        Self::numbered(self.ids.clone(), (0..self.len()).map(|number| replace(self.get(number)?)))
    }

    /// How many numbers there are, struck or not.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn living(&self) -> usize {
        self.living
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Option<&Member> {
        self.pages[number / PAGE][number % PAGE].as_ref()
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.pages.iter().flat_map(|page| page.iter().flatten())
    }

    pub(super) fn number_of(&self, id: u64) -> Option<usize> {
        self.ids.binary_search(&id).ok().filter(|&number| self.get(number).is_some())
    }

    pub(super) fn strike(&mut self, number: usize) -> Option<Member> {
        let member = Arc::make_mut(&mut self.pages[number / PAGE])[number % PAGE].take();
        self.living -= usize::from(member.is_some());
        member
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let own_trees = self.members().filter(|member| member.own_tree.is_some()).count();
        memory::bytes_of(&self.ids)
            + self.pages.len() * size_of::<Page>()
            + own_trees * size_of::<PlacedBvh>()
    }
}
