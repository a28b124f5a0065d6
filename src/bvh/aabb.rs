//! Axis-aligned boxes in a BVH's own coordinates.

use glam::Vec3A;

/// Half an ulp of an f32, relative to its value.
pub const F32_ROUNDING: f32 = f32::EPSILON / 2.0;
/// Covers the rounding of vertices, of clipping and of a query's f32 arithmetic.
pub const MARGIN: f32 = 32.0 * F32_ROUNDING;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
    pub const EVERYTHING: Self = Self { min: Vec3A::NEG_INFINITY, max: Vec3A::INFINITY };

    #[inline(always)]
    pub fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }

    #[inline(always)]
    pub fn enclosing(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }

    #[inline(always)]
    pub fn with(self, point: Vec3A) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline(always)]
    pub fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline(always)]
    pub fn size(self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    #[inline(always)]
    pub fn half_area(self) -> f32 {
        let size = self.size();
        size.dot(glam::Vec3Swizzles::yzx(size))
    }

    /// For a power of two, which is exact but for underflow.
    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self { min: self.min * factor - f32::MIN_POSITIVE, max: self.max * factor + f32::MIN_POSITIVE }
    }

    /// The largest size of a coordinate.
    #[inline(always)]
    pub fn magnitude(self) -> f32 {
        self.max.max(-self.min).max_element()
    }

    /// The box with the margin that geometry spanning `whole` needs, of which it may hold only a piece.
    #[inline]
    pub fn with_margin_for(self, whole: Self) -> Self {
        let margin = whole.magnitude() * MARGIN;
        Self { min: self.min - margin, max: self.max + margin }
    }
}
