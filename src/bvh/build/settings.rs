//! The presets that a host chooses among.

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
    /// 0 for one block.
    pub max_leaf_triangles: u32,
}

impl Settings {
    /// What edits add has leaves of one block.
    pub fn for_edits(self) -> Self {
        let kind = if self.kind == TreeKind::None { TreeKind::Midpoint } else { self.kind };
        Self { kind, max_leaf_triangles: self.max_leaf_triangles.min(LANES as u32) }
    }

    pub(super) fn leaf_size(self) -> usize {
        match (self.kind, self.max_leaf_triangles) {
            (TreeKind::None, _) => usize::MAX,
            (_, 0) => LANES,
            (_, size) => size as usize,
        }
    }
}
