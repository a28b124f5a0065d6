//! The building's measures, and the model that its parts are drawn into.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3};
use plumbray::Tags;

use crate::models::{Model, Shape};

pub const BAY: f64 = 3.6;
pub const STOREY: f64 = 3.3;
pub const SLAB_DEPTH: f64 = 0.25;
/// From a floor to the slab above it.
pub const CLEAR_HEIGHT: f64 = STOREY - SLAB_DEPTH;
pub const WALL_DEPTH: f64 = 0.3;

/// A model in the making, in the building's own axes.
#[derive(Default)]
pub struct Drawing {
    pub model: Model,
}

/// A shape that elements of one category share.
#[derive(Clone, Copy)]
pub struct Family {
    shape: usize,
    category: i64,
}

impl Drawing {
    pub fn family(&mut self, category: i64, shape: Shape) -> Family {
        self.model.shapes.push(shape);
        Family { shape: self.model.shapes.len() - 1, category }
    }

    pub fn place(&mut self, Family { shape, category }: Family, transform: DAffine3) {
        let element = 1000 + self.model.instances.len() as u64;
        self.model.place(shape, Tags { model: 0, element, category }, transform);
    }

    /// An element with a shape of its own.
    pub fn add(&mut self, category: i64, shape: Shape, transform: DAffine3) {
        let family = self.family(category, shape);
        self.place(family, transform);
    }
}

pub fn shift(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

/// Stands a shape up that was drawn as an elevation: its y becomes up, and its z points south.
pub fn upright() -> DAffine3 {
    DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO)
}

pub fn quarter_turns(count: u32) -> DAffine3 {
    DAffine3::from_rotation_z(FRAC_PI_2 * f64::from(count))
}
