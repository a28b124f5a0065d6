//! Bounds on how far the host's rounding may have moved a body's triangles.

use super::{Body, Surface};
use crate::bvh::TriangleSource;
use crate::exact::{Bounds, Triangle, length};
use crate::measure::{F32_ERROR, F64_ERROR};
use glam::DVec3;

/// Bounds on the error of placed triangles, in the target's units.
pub struct Rounding {
    /// The error in any direction: that of f64 at the triangles' position, plus that of f32 at their size,
    /// since they may have been f32 in a local frame.
    pub isotropic: f64,
    /// The error along each axis, for a mesh whose coordinates are f32.
    pub per_axis: DVec3,
}

impl Body<'_> {
    pub fn rounding_of(&self, triangle: u32) -> Rounding {
        let Triangle([a, b, c]) = self.triangle(triangle);
        let longest_edge = length(b - a).max(length(c - b)).max(length(a - c));
        self.rounding_within(&self.shape.triangle(triangle).bounds(), longest_edge)
    }

    /// A bound, over the body's triangles, on `isotropic` plus three times the largest of `per_axis`.
    pub fn most_rounding(&self) -> f64 {
        let bounds = self.shape.bounds();
        if bounds.is_empty() {
            return 0.0;
        }
        let size = (self.placement.transform.axes.abs() * bounds.size()).element_sum();
        let rounding = self.rounding_within(&bounds, size);
        rounding.isotropic + 3.0 * rounding.per_axis.max_element()
    }

    fn rounding_within(&self, local: &Bounds, size: f64) -> Rounding {
        let transform = &self.placement.transform;
        Rounding {
            isotropic: F64_ERROR * transform.magnitude_over(local) + F32_ERROR * size,
            per_axis: transform.axes.abs() * self.shape.f32_range().error_at(local.reach_from(DVec3::ZERO)),
        }
    }
}
