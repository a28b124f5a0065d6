//! The BVH itself.

use super::aabb::Aabb;
use super::block::TriangleBlock;
use super::frame::Frame;
use super::node::{Child, Node};
use super::quad::Quad;
use crate::error::Result;
use crate::memory;
use crate::persistent::Pool;
use crate::simd::{LANES, prefer_huge_pages};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TreeKind {
    #[default]
    Sah,
    Midpoint,
    Octree,
    None,
}

/// The preset that a host has chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub kind: TreeKind,
    /// 0 for one block.
    pub max_leaf_triangles: u32,
}

impl Settings {
    /// What edits add has leaves of one block.
    pub(super) fn for_edits(self) -> Self {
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

/// Clones share their memory, and an edit of one copies only what it changes. A triangle that a spatial split
/// has cut stands in several leaves.
#[derive(Clone)]
pub struct Bvh {
    /// Leads here from the coordinates that the primitives were given in.
    pub frame: Frame,
    pub(super) root: Child,
    pub(super) nodes: Pool<Node>,
    pub(super) blocks: Pool<TriangleBlock>,
    pub(super) has_triangles: bool,
    pub(super) settings: Settings,
    /// How many primitives insertions may still rebuild.
    pub(super) rebuild_budget: isize,
    pub(super) cost_when_built: f64,
}

impl Bvh {
    pub(super) fn empty(frame: Frame, settings: Settings, has_triangles: bool) -> Self {
        let (root, nodes, blocks) = (Child::NONE, Pool::new(Vec::new()), Pool::new(Vec::new()));
        Self { frame, root, nodes, blocks, has_triangles, settings, rebuild_budget: 0, cost_when_built: 1.0 }
    }

    /// Starts new arrays, with room for so many nodes and blocks.
    pub(super) fn allocate(&mut self, [nodes, blocks]: [usize; 2]) -> Result<()> {
        let (mut nodes, mut blocks) = (memory::with_capacity(nodes)?, memory::with_capacity(blocks)?);
        prefer_huge_pages(&mut nodes);
        prefer_huge_pages(&mut blocks);
        (self.nodes, self.blocks) = (Pool::new(nodes), Pool::new(blocks));
        Ok(())
    }

    #[inline]
    pub(super) fn add_node(&mut self, node: &Node) -> Result<Child> {
        self.nodes.insert(*node).map(|index| node.as_child(index))
    }

    /// How many nodes and blocks are in use.
    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.blocks.len()
    }

    /// The blocks of the leaf with this number.
    #[inline(always)]
    pub fn leaf(&self, number: usize) -> impl Iterator<Item = &TriangleBlock> {
        let mut next = Some(number);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let block = self.blocks.get(next?);
                next = block.continues().then_some(next? + 1);
                Some(block)
            },
        )
    }

    pub(super) fn quads_of(&self, leaf: Child) -> impl Iterator<Item = Quad> {
        self.leaf(leaf.root.index()).flat_map(TriangleBlock::quads)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn depth(&self) -> u32 {
        self.root.height.into()
    }

    /// How many boxes a random line through the root's box is expected to meet. For a BVH without edits.
    pub(super) fn sah_cost(&self) -> f64 {
        let boxes = self.nodes.built().iter().flat_map(|node| node.children().map(|child| child.bounds));
        let (area, root_area) =
            (boxes.map(Aabb::half_area).map(f64::from).sum::<f64>(), self.root.bounds.half_area());
        if root_area > 0.0 { 1.0 + area / f64::from(root_area) } else { 1.0 }
    }

    /// How many times more boxes a ray is expected to meet than before any refit.
    pub fn wear(&self) -> f64 {
        (self.sah_cost() / self.cost_when_built).max(1.0)
    }

    /// Of what it owns.
    pub fn memory_bytes(&self) -> usize {
        self.nodes.memory_bytes() + self.blocks.memory_bytes()
    }
}
