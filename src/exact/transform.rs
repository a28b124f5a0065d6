//! Local-to-world transforms, with the order of operations that defines a placed vertex.

use super::triple_product::{Difference, TripleProduct};
use super::{Bounds, length};
use crate::error::{Error, Result};
use glam::{DMat3, DVec3};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub axes: DMat3,
    pub origin: DVec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { axes: DMat3::IDENTITY, origin: DVec3::ZERO };

    #[inline(always)]
    pub fn vector(&self, v: DVec3) -> DVec3 {
        (self.axes.x_axis * v.x + self.axes.y_axis * v.y) + self.axes.z_axis * v.z
    }

    #[inline(always)]
    pub fn point(&self, p: DVec3) -> DVec3 {
        self.vector(p) + self.origin
    }

    /// This transform applied after `first`.
    pub fn after(&self, first: &Self) -> Self {
        let DMat3 { x_axis, y_axis, z_axis } = first.axes;
        let axes = DMat3::from_cols(self.vector(x_axis), self.vector(y_axis), self.vector(z_axis));
        Self { axes, origin: self.point(first.origin) }
    }

    /// A box round `bounds` once transformed. Rounding cannot put a point outside it, since each step of
    /// `point` is monotonic.
    pub fn bounds(&self, bounds: &Bounds) -> Bounds {
        if bounds.is_empty() { *bounds } else { Bounds::around(bounds.corners().map(|p| self.point(p))) }
    }

    /// The largest that any partial sum gets while a point of `bounds` is transformed.
    pub fn magnitude_over(&self, bounds: &Bounds) -> f64 {
        (self.axes.abs() * bounds.reach_from(DVec3::ZERO) + self.origin.abs()).max_element()
    }

    /// The length of the longest axis.
    pub fn stretch(&self) -> f64 {
        (0..3).map(|axis| length(self.axes.col(axis))).fold(0.0, f64::max)
    }

    /// Whether the transform swaps left and right. Fails unless it is finite and invertible.
    pub fn mirrors(&self) -> Result<bool> {
        if !self.axes.is_finite() || !self.origin.is_finite() {
            return Err(Error::Geometry("the transform holds a NaN or an infinity".into()));
        }
        let [outer, left, right] = [0, 1, 2].map(|i| Difference::vector(self.axes.col(i)));
        match (TripleProduct { outer, left, right }).sign() {
            Ordering::Equal => {
                Err(Error::Geometry("the transform is singular: its axes span no volume".into()))
            }
            sign => Ok(sign.is_lt()),
        }
    }
}
