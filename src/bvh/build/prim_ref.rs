//! What the builders sort.

use crate::bvh::aabb::Aabb;
use crate::simd::LANES;
use glam::Vec3;

/// The piece within a box of a quad, or an opaque box that needs a leaf to itself.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct PrimRef {
    min: Vec3,
    number: u32,
    max: Vec3,
    /// The lanes that it takes in a block.
    weight: u32,
}

impl PrimRef {
    #[inline(always)]
    pub fn new(bounds: Aabb, number: usize) -> Self {
        Self { min: bounds.min.into(), number: number as u32, max: bounds.max.into(), weight: 2 }
    }

    /// It weighs as much as a full leaf, so nothing joins it.
    pub fn opaque(bounds: Aabb, number: usize) -> Self {
        Self { weight: LANES as u32, ..Self::new(bounds, number) }
    }

    pub fn is_opaque(&self) -> bool {
        self.weight() == LANES
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.min.into(), max: self.max.into() }
    }

    #[inline(always)]
    pub fn number(&self) -> usize {
        self.number as usize
    }

    #[inline(always)]
    pub fn weight(&self) -> usize {
        self.weight as usize
    }
}

/// What a split needs to know of a group of items.
#[derive(Clone, Copy)]
pub struct Summary {
    pub bounds: Aabb,
    pub centres: Aabb,
    pub count: usize,
    pub weight: usize,
}

impl Summary {
    pub fn of(items: &[PrimRef]) -> Self {
        let (mut bounds, mut centres, mut weight) = (Aabb::EMPTY, Aabb::EMPTY, 0);
        for item in items {
            bounds = bounds.union(item.bounds());
            centres = centres.with(item.bounds().centre());
            weight += item.weight();
        }
        Self { bounds, centres, count: items.len(), weight }
    }
}
