//! The nodes that every builder emits and every traversal reads.

use super::aabb::Aabb;
use crate::simd::{LANES, Row};
use glam::Vec3A;

/// No way from a root to a leaf has more nodes, so a traversal's stack has a fixed size.
pub const MAX_DEPTH: usize = 72;

/// A node's index, or a leaf's number: the index of its first triangle block, or of its box.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct NodeRef(pub(super) u32);

impl NodeRef {
    const LEAF: u32 = 1 << 31;
    /// Read as signed numbers, leaves lie below it, and it lies below the nodes.
    pub const NONE: Self = Self(3 << 30);

    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF)
    }

    /// Also true of `NONE`.
    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// What a parent knows of a subtree.
#[derive(Clone, Copy, PartialEq)]
pub struct Child {
    pub root: NodeRef,
    pub bounds: Aabb,
    /// The most nodes on a way to a leaf.
    pub height: u8,
}

impl Child {
    pub const NONE: Self = Self { root: NodeRef::NONE, bounds: Aabb::EMPTY, height: 0 };

    pub fn leaf(number: usize, bounds: Aabb) -> Self {
        Self { root: NodeRef::leaf(number), bounds, height: 0 }
    }

    pub fn is_none(&self) -> bool {
        self.root == NodeRef::NONE
    }
}

/// Up to eight children. An unused slot has an empty box, which no query meets.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    /// By axis, then low and high side.
    pub planes: [[Row; 2]; 3],
    pub children: [NodeRef; LANES],
    heights: [u8; LANES],
    /// The area of what was inserted below it since it was built, as a multiple of its own.
    pub staleness: f32,
}

impl Node {
    pub const EMPTY: Self = Self {
        planes: [[Row([f32::INFINITY; LANES]), Row([f32::NEG_INFINITY; LANES])]; 3],
        children: [NodeRef::NONE; LANES],
        heights: [0; LANES],
        staleness: 0.0,
    };

    pub fn of(children: impl IntoIterator<Item = Child>) -> Self {
        let mut node = Self::EMPTY;
        children.into_iter().enumerate().for_each(|(slot, child)| node.set_child(slot, child));
        node
    }

    /// The slots in use.
    pub fn slots(&self) -> impl Iterator<Item = usize> + use<> {
        let children = self.children;
        (0..LANES).filter(move |&slot| children[slot] != NodeRef::NONE)
    }

    pub fn children(&self) -> impl Iterator<Item = Child> {
        self.slots().map(|slot| self.child(slot))
    }

    #[inline]
    pub fn child(&self, slot: usize) -> Child {
        let side = |side: usize| Vec3A::from(self.planes.each_ref().map(|axis| axis[side].0[slot]));
        Child {
            root: self.children[slot],
            bounds: Aabb { min: side(0), max: side(1) },
            height: self.heights[slot],
        }
    }

    #[inline]
    pub fn set_child(&mut self, slot: usize, Child { root, bounds, height }: Child) {
        (self.children[slot], self.heights[slot]) = (root, height);
        for (axis, [low, high]) in self.planes.iter_mut().enumerate() {
            (low.0[slot], high.0[slot]) = (bounds.min[axis], bounds.max[axis]);
        }
    }

    /// For the node at this index.
    #[inline]
    pub fn as_child(&self, index: usize) -> Child {
        let bounds = Aabb::enclosing((0..LANES).map(|slot| self.child(slot).bounds));
        Child { root: NodeRef::node(index), bounds, height: self.heights.into_iter().fold(0, u8::max) + 1 }
    }
}
