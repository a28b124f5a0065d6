//! The nodes that every builder emits and every traversal reads.

use super::local_box::LocalBox;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::simd::{LANES, Row};
use glam::Vec3A;

/// The builders keep within this many two-way splits, so a traversal's stack has a fixed size.
pub const MAX_DEPTH: usize = 72;

/// A node's index, or a leaf's number in whatever the tree is over.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Child(pub(super) u32);

impl Child {
    const LEAF: u32 = 1 << 31;
    /// Read as signed numbers, leaves lie below it, and it lies below the nodes.
    pub const NONE: Self = Self(3 << 30);

    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// Up to eight children. An unused slot has an empty box, which no query meets.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    /// By axis, then low and high side.
    pub planes: [[Row; 2]; 3],
    pub children: [Child; LANES],
}

impl Node {
    pub const EMPTY: Self = Self {
        planes: [[Row([f32::INFINITY; LANES]), Row([f32::NEG_INFINITY; LANES])]; 3],
        children: [Child::NONE; LANES],
    };

    pub fn slots(&self) -> impl Iterator<Item = (usize, Child)> + use<> {
        self.children.into_iter().enumerate().filter(|&(_, child)| child != Child::NONE)
    }

    pub fn child_box(&self, slot: usize) -> LocalBox {
        let side = |side: usize| Vec3A::from(self.planes.each_ref().map(|axis| axis[side].0[slot]));
        LocalBox { min: side(0), max: side(1) }
    }

    pub fn set_child_box(&mut self, slot: usize, bounds: LocalBox) {
        for (axis, [low, high]) in self.planes.iter_mut().enumerate() {
            (low.0[slot], high.0[slot]) = (bounds.min[axis], bounds.max[axis]);
        }
    }

    pub fn bounds(&self) -> LocalBox {
        (0..LANES).map(|slot| self.child_box(slot)).fold(LocalBox::EMPTY, LocalBox::union)
    }
}

/// Children come after their parent. A tree of one leaf, or none, has no nodes.
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) root: Child,
    pub(super) depth: u32,
    /// Holds every leaf.
    pub(super) bounds: LocalBox,
}

impl Tree {
    pub const EMPTY: Self = Self { nodes: Vec::new(), root: Child::NONE, depth: 0, bounds: LocalBox::WHOLE };

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.nodes)
    }

    /// How many boxes a random line through the root's box is expected to meet.
    pub(super) fn expected_visits(&self) -> f64 {
        let root_area = self.nodes.first().map_or(0.0, |root| f64::from(root.bounds().half_area()));
        let areas =
            self.nodes.iter().flat_map(|node| (0..LANES).map(|slot| node.child_box(slot).half_area()));
        if root_area > 0.0 { 1.0 + areas.map(f64::from).sum::<f64>() / root_area } else { 1.0 }
    }

    /// Gives each inner slot the box of its node, and each leaf slot what `leaf_box` makes of its
    /// leaf's number and present box.
    pub(super) fn fit_boxes(
        &mut self,
        job: &Job,
        mut leaf_box: impl FnMut(usize, LocalBox) -> LocalBox,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        for index in (0..self.nodes.len()).rev() {
            poll.count(64)?;
            for (slot, child) in self.nodes[index].slots() {
                let bounds = if child.is_leaf() {
                    leaf_box(child.index(), self.nodes[index].child_box(slot))
                } else {
                    self.nodes[child.index()].bounds()
                };
                self.nodes[index].set_child_box(slot, bounds);
            }
        }
        self.bounds = self.nodes.first().map_or(LocalBox::WHOLE, Node::bounds);
        Ok(())
    }
}
