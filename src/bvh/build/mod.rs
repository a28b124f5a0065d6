//! Builds a binary tree by one of several rules, and collapses it into wide nodes.

mod binary;
mod collapse;
mod item;
mod sah;
mod simple;
mod spatial;

pub(super) use binary::plan;
pub(super) use item::{Item, LocalTriangle, weight_of};

use crate::simd::LANES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TreeKind {
    #[default]
    Sah,
    Midpoint,
    Octree,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub kind: TreeKind,
    /// 0 for one packet.
    pub max_leaf_triangles: u32,
}

impl Settings {
    pub(super) fn leaf_size(self) -> usize {
        match (self.kind, self.max_leaf_triangles) {
            (TreeKind::None, _) => usize::MAX,
            (_, 0) => LANES,
            (_, size) => size as usize,
        }
    }
}
