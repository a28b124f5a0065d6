//! Where a scene's BVH has each instance.

use super::index::Map;
use super::instance::Instance;
use std::sync::Arc;

/// By id.
pub(super) type Instances = Map<u64, (Arc<Instance>, Location)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Location {
    /// It has no triangles.
    Nowhere,
    Pending,
    /// Its number among the shared entries of the top level.
    Shared(u32),
    Member {
        group: u32,
        member: u32,
    },
}

impl Location {
    /// For one in the BVH: its group if it has one, and its number there or among the shared entries.
    pub(super) fn slot(self) -> (Option<usize>, usize) {
        match self {
            Self::Member { group, member } => (Some(group as usize), member as usize),
            Self::Shared(number) => (None, number as usize),
            Self::Nowhere | Self::Pending => unreachable!("the instance is in the BVH"),
        }
    }
}
