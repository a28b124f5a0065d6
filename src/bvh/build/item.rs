//! What the builders sort.

use crate::bvh::local_box::LocalBox;
use glam::{Vec3, Vec3A};

#[derive(Clone, Copy)]
pub struct LocalTriangle {
    corners: [Vec3; 3],
    pub id: u32,
}

impl LocalTriangle {
    pub fn new(corners: [Vec3A; 3], id: u32) -> Self {
        Self { corners: corners.map(Vec3::from), id }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vec3A; 3] {
        self.corners.map(Vec3A::from)
    }

    #[inline(always)]
    pub fn bounds(&self) -> LocalBox {
        LocalBox::around(self.corners())
    }
}

/// A box, or the piece within a box of one or two consecutive triangles.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Item {
    min: Vec3,
    first: u32,
    max: Vec3,
    weight: u32,
}

impl Item {
    #[inline(always)]
    pub fn new(bounds: LocalBox, first: usize, weight: usize) -> Self {
        Self { min: bounds.min.into(), first: first as u32, max: bounds.max.into(), weight: weight as u32 }
    }

    #[inline(always)]
    pub fn bounds(&self) -> LocalBox {
        LocalBox { min: self.min.into(), max: self.max.into() }
    }

    #[inline(always)]
    pub fn first(&self) -> usize {
        self.first as usize
    }

    #[inline(always)]
    pub fn weight(&self) -> usize {
        self.weight as usize
    }

    #[inline(always)]
    pub fn triangles<'a>(&self, all: &'a [LocalTriangle]) -> &'a [LocalTriangle] {
        &all[self.first()..][..self.weight()]
    }
}

pub fn weight_of(items: &[Item]) -> usize {
    items.iter().map(Item::weight).sum()
}

/// What a split needs to know of a group of items.
#[derive(Clone, Copy)]
pub struct Summary {
    pub bounds: LocalBox,
    pub centres: LocalBox,
    pub count: usize,
    pub weight: usize,
}

impl Summary {
    pub const EMPTY: Self = Self { bounds: LocalBox::EMPTY, centres: LocalBox::EMPTY, count: 0, weight: 0 };

    pub fn of(items: &[Item]) -> Self {
        let mut summary = Self::EMPTY;
        items.iter().for_each(|item| summary.add(item));
        summary
    }

    #[inline(always)]
    pub fn add(&mut self, item: &Item) {
        self.bounds = self.bounds.union(item.bounds());
        self.centres = self.centres.with(item.bounds().centre());
        self.count += 1;
        self.weight += item.weight();
    }
}
