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

/// A place in the BVH: a group, or None for the shared entries, and a number there.
pub(super) type Slot = (Option<usize>, usize);

impl Location {
    pub(super) fn slot(self) -> Option<Slot> {
        match self {
            Self::Member { group, member } => Some((Some(group as usize), member as usize)),
            Self::Shared(number) => Some((None, number as usize)),
            Self::Nowhere | Self::Pending => None,
        }
    }
}
