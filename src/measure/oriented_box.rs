//! An oriented bounding box (OBB) along an element's own axes, which fits a turned element as tightly as a
//! straight one.

use super::Polygon;
use crate::exact::{Bounds, Transform, two_to};
use glam::{DMat3, DVec3};

/// Axes may be out of square by this cosine, as a rotation in single precision is.
const SKEW: f64 = two_to(-20);
/// The greatest ratio between axis lengths. Past it, distances in the box's coordinates would prune too
/// little.
const MAX_STRETCH: f64 = 1024.0;

#[derive(Clone, Copy)]
pub struct OrientedBox {
    /// From the box's coordinates into the world.
    pub to_world: Transform,
    to_local: DMat3,
    /// For each axis, the box's units in one of the world's.
    inverse_scale: DVec3,
    pub bounds: Bounds,
}

impl OrientedBox {
    /// None if `to_world` shears or all but flattens.
    #[inline]
    pub fn new(to_world: Transform, bounds: Bounds) -> Option<Self> {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = to_world.axes;
        let lengths = DVec3::new(x.length(), y.length(), z.length());
        let cosines = DVec3::new(y.dot(z) * lengths.x, z.dot(x) * lengths.y, x.dot(y) * lengths.z);
        let volume = lengths.element_product();
        let is_square = volume.is_normal() && cosines.abs().max_element() <= SKEW * volume;
        (is_square && lengths.max_element() <= MAX_STRETCH * lengths.min_element()).then(|| Self {
            to_world,
            to_local: to_world.axes.inverse(),
            inverse_scale: lengths.recip(),
            bounds,
        })
    }

    #[inline(always)]
    pub fn local(&self, point: DVec3) -> DVec3 {
        self.to_local * (point - self.to_world.origin)
    }

    /// The most that a length of the world can be in the box's coordinates.
    #[inline(always)]
    pub fn local_length(&self, length: f64) -> f64 {
        length * self.inverse_scale.max_element() * (1.0 + 4.0 * SKEW)
    }

    /// The box of some points of the world, grown by a `margin` that may be negative, in this one's
    /// coordinates.
    #[inline(always)]
    pub fn box_of(&self, points: &[DVec3], margin: f64) -> Bounds {
        let Bounds { min, max } = Bounds::around(points.iter().map(|&point| self.local(point)));
        Bounds { min: min - self.inverse_scale * margin, max: max + self.inverse_scale * margin }
    }

    /// `box_of` for another oriented box, once that has moved by `shift`.
    #[inline]
    pub fn box_of_box(&self, other: &Self, shift: DVec3, margin: f64) -> Bounds {
        let centre = self.local(other.to_world.point(other.bounds.centre()) + shift);
        let reach = (self.to_local * other.to_world.axes).abs() * (other.bounds.size() * 0.5)
            + self.inverse_scale * margin;
        Bounds { min: centre - reach, max: centre + reach }
    }

    pub fn world_bounds(&self) -> Bounds {
        self.to_world.bounds(&self.bounds)
    }

    /// The shortest move along an axis of either box that separates the two; negative when they are apart.
    #[inline]
    pub fn overlap(&self, other: &Self) -> f64 {
        let along = |own: &Self, other: &Self| {
            let Bounds { min, max } = own.box_of_box(other, DVec3::ZERO, 0.0);
            ((own.bounds.max - min).min(max - own.bounds.min) / own.inverse_scale).min_element()
        };
        along(self, other).min(along(other, self))
    }

    /// Clips a polygon to the box, shrunk by `inset`. None if nothing is left.
    #[inline]
    pub fn clip(&self, mut piece: Polygon, inset: f64) -> Option<Polygon> {
        let inner = Bounds {
            min: self.bounds.min + self.inverse_scale * inset,
            max: self.bounds.max - self.inverse_scale * inset,
        };
        let extent = self.box_of(piece.corners(), 0.0);
        if inner.min.cmpgt(inner.max).any() || !inner.meets(&extent) {
            return None;
        }
        for axis in 0..3 {
            let direction = self.to_local.row(axis);
            let height = |point: DVec3| (point - self.to_world.origin).dot(direction);
            if extent.min[axis] < inner.min[axis] {
                piece = piece.below(|point| inner.min[axis] - height(point));
            }
            if extent.max[axis] > inner.max[axis] {
                piece = piece.below(|point| height(point) - inner.max[axis]);
            }
        }
        (!piece.corners().is_empty()).then_some(piece)
    }
}
