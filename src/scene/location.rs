//! Where a scene's BVH has each instance.

use super::index::Map;
use super::instance::Instance;
use std::sync::Arc;

/// By id.
pub(super) type Instances = Map<u64, (Arc<Instance>, Location)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// It has no triangles.
    Nowhere,
    Pending,
    At(Slot),
}

/// A member's number in a group, or without a group, a number among the shared entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub group: Option<u32>,
    pub number: u32,
}

impl Slot {
    pub(super) fn new(group: Option<usize>, number: usize) -> Self {
        Self { group: group.map(|group| group as u32), number: number as u32 }
    }
}
