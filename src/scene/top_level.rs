//! The top level of a scene's BVH.

use super::blas::{Blas, Owners, PlacedBvh};
use super::box_set::{Bounded, BoxSet};
use super::group::Group;
use super::instance::Instance;
use crate::bvh::{Bvh, Validity};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory;
use std::sync::Arc;

#[derive(Clone)]
pub enum Entry {
    Group(Arc<Group>),
    Shared(Arc<(Arc<Instance>, PlacedBvh)>),
}

impl Bounded for Entry {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Group(group) => group.bounds,
            Self::Shared(shared) => shared.0.bounds,
        }
    }
}

impl Entry {
    pub(super) fn shared(instance: &Arc<Instance>, job: &Job) -> Result<Self> {
        memory::spend(size_of::<PlacedBvh>())?;
        let placed = PlacedBvh::new(instance.shape.lend_tree(job)?, instance.body());
        Ok(Self::Shared(Arc::new((instance.clone(), placed))))
    }

    #[inline(always)]
    pub fn blas(&self) -> Blas<'_> {
        match self {
            Self::Group(group) => {
                Blas { frame: &group.bvh.frame, bvh: &group.bvh, owners: Owners::Many(&group.members) }
            }
            Self::Shared(shared) => shared.1.blas(shared.0.body()),
        }
    }

    /// Each with its number in the entry.
    pub(super) fn instances(&self) -> impl Iterator<Item = (usize, &Arc<Instance>)> {
        let only = if let Self::Shared(shared) = self { Some((0, &shared.0)) } else { None };
        self.group().into_iter().flat_map(Group::instances).chain(only)
    }

    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(_))
    }

    fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }
}

/// Groups have a set of their own. Most scenes have so few that a stream enters each with all its rays at once.
#[derive(Clone, Default)]
pub struct TopLevel {
    pub(super) groups: BoxSet<Entry>,
    pub(super) shared: BoxSet<Entry>,
    /// The greatest `Body::most_rounding` of the instances that it has held.
    pub most_rounding: f64,
}

impl TopLevel {
    #[inline(always)]
    pub fn sets(&self) -> [&BoxSet<Entry>; 2] {
        [&self.groups, &self.shared]
    }

    pub(super) fn group(&self, number: usize) -> &Group {
        self.groups.get(number).and_then(Entry::group).expect("an instance's location is up to date")
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.groups.iter().filter_map(|(number, entry)| Some((number, entry.group()?)))
    }

    /// Those of the scene's own BVHs that rays go through, not its meshes'.
    pub fn node_count(&self) -> usize {
        let bvhs =
            self.groups().map(|(_, group)| &group.bvh).chain(self.sets().into_iter().filter_map(BoxSet::bvh));
        bvhs.map(Bvh::node_count).sum()
    }

    /// The most nodes on a way from the top to a triangle.
    pub fn depth(&self) -> u32 {
        let of_set = |set: &BoxSet<Entry>| {
            set.bvh().map_or(0, Bvh::depth)
                + set.iter().map(|(_, entry)| entry.blas().bvh.depth()).max().unwrap_or(0)
        };
        of_set(&self.groups).max(of_set(&self.shared))
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let of_group =
            |group: &Group| size_of::<Group>() + group.bvh.memory_bytes() + group.members.memory_bytes();
        size_of::<Self>()
            + self.groups().map(|(_, group)| of_group(group)).sum::<usize>()
            + self.shared.len() * size_of::<([usize; 3], PlacedBvh)>()
            + self.sets().map(BoxSet::memory_bytes).iter().sum::<usize>()
    }

    pub(super) fn validate(&self) -> Validity {
        self.sets().into_iter().try_for_each(BoxSet::validate)?;
        self.groups().try_for_each(|(_, group)| group.validate())
    }
}
