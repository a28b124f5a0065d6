//! The map from the world into a BVH's coordinates, with a bound on how far it is off.

use super::aabb::Aabb;
use super::quad::LocalTriangle;
use crate::exact::{Bounds, Transform, Triangle, two_to};
use glam::{DMat3, DVec3};

/// Covers every f64 rounding on the way through a transform and a frame, relative to the magnitudes met.
const ROUNDING: f64 = two_to(-48);
/// Keeps the products of margins clear of f32's underflow.
const LEAST_ERROR: f64 = two_to(-50);
/// A frame has room for geometry that reaches this many times as far as at the build, for later insertions.
const HEADROOM: f64 = 4.0;

/// `local = matrix * (world - origin)`. Any matrix is sound, since an affine map keeps every crossing;
/// a poor one only has a larger error.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub(super) matrix: DMat3,
    origin: DVec3,
    /// The most that the matrix stretches a vector's largest component.
    pub(super) gain: f64,
    /// How far, on any axis, the image of a world vertex may lie from where the tree has it, before
    /// the rounding to f32. It is infinite or NaN when nothing is known.
    error: f64,
    /// The most that the matrix stretches a vector's length.
    pub(super) stretch: f64,
    /// How far the world geometry reaches from the origin, on any axis.
    reach: f64,
    /// Whether the matrix swaps left and right.
    mirrors: bool,
}

impl Frame {
    /// A frame about `origin`, along orthonormal `axes`, that brings `bounds` within -1..1, with headroom.
    ///
    /// f32 is finest near zero, so the origin should lie among the geometry.
    pub(super) fn new(axes: DMat3, origin: DVec3, bounds: &Bounds) -> Self {
        let reach = bounds.reach_from(origin).length().max(two_to(-100)) * HEADROOM;
        let exponent = (reach.to_bits() >> 52) as i32 - 1023;
        let frame = Self::with_matrix(axes.transpose() * two_to(-1 - exponent), origin, LEAST_ERROR);
        frame.serving(&Bounds { min: origin, max: origin }.grown(reach).union(*bounds))
    }

    /// For a frame from `new`: one with the same axes for other geometry, and its scale over this one's.
    pub(super) fn refitted(&self, origin: DVec3, bounds: &Bounds) -> (Self, f32) {
        let scale = self.matrix.x_axis.length().log2().round().exp2();
        let frame = Self::new(self.matrix.transpose() / scale, origin, bounds);
        (frame, (frame.gain / self.gain) as f32)
    }

    #[inline(always)]
    pub(super) fn with_matrix(matrix: DMat3, origin: DVec3, error: f64) -> Self {
        let gain = if matrix.is_finite() { (matrix.abs() * DVec3::ONE).max_element() } else { f64::INFINITY };
        // Gershgorin's bound on the largest eigenvalue, which is tight when the axes are square.
        let square = (matrix / gain).transpose() * (matrix / gain);
        let stretch = gain * (square.abs() * DVec3::ONE).max_element().sqrt() * (1.0 + ROUNDING);
        Self { matrix, origin, gain, error, stretch, reach: f64::INFINITY, mirrors: false }
    }

    /// Adds the error that a query gathers on its way out to geometry within `bounds`.
    pub fn serving(self, bounds: &Bounds) -> Self {
        let reach = bounds.reach_from(self.origin).max_element();
        Self { reach, ..self.with_more_error(ROUNDING * self.gain * reach) }
    }

    pub fn with_more_error(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    /// The frame that follows the tree's geometry through `motion`. It is sound once the
    /// [`drift`](Self::drift) of each piece of geometry has been added to its error.
    pub fn carried(&self, motion: &Transform) -> Self {
        let inverse = inverse_transpose(&motion.axes).transpose();
        let frame = Self::with_matrix(self.matrix * inverse, motion.point(self.origin), self.error);
        // Culling reads a triangle's side from its local winding, so rounding must not have turned the frame over.
        match (Transform { axes: frame.matrix, ..Transform::IDENTITY }.mirrors(), motion.mirrors()) {
            (Ok(mirrors), Ok(flips)) if mirrors == (self.mirrors != flips) => Self { mirrors, ..frame },
            _ => frame.with_more_error(f64::INFINITY),
        }
    }

    /// How far apart two views of one mesh, each a frame and the mesh's transform, can put a vertex
    /// within `bounds`. The difference is affine but for rounding, so it peaks at a corner.
    pub fn drift(views: [(&Self, &Transform); 2], bounds: &Bounds) -> f64 {
        let [before, after] =
            views.map(|(frame, transform)| bounds.corners().map(|p| frame.point(transform.point(p))));
        let gaps = std::iter::zip(before, after).map(|(a, b)| (a - b).abs());
        let rounding = views.map(|(frame, transform)| {
            let magnitude = transform.magnitude_over(bounds) + frame.origin.abs().max_element();
            frame.gain * (ROUNDING * magnitude + f64::MIN_POSITIVE)
        });
        let widest = gaps.map(|gap| if gap.is_finite() { gap.max_element() } else { f64::INFINITY });
        widest.fold(0.0, f64::max) + rounding[0] + rounding[1]
    }

    pub fn mirrors(&self) -> bool {
        self.mirrors
    }

    #[inline(always)]
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Whether geometry within `bounds` may join what the frame serves.
    pub fn covers(&self, bounds: &Bounds) -> bool {
        let (low, high) = self.extent_from(self.origin, bounds);
        bounds.reach_from(self.origin).max_element() <= self.reach && high.max(-low).max_element() <= 1.0
    }

    /// A local box for all geometry within `margin`, on each axis, of the hull of some world points.
    pub(super) fn aabb(&self, points: impl IntoIterator<Item = DVec3>, margin: f64) -> Aabb {
        let Bounds { min, max } = Bounds::around(points.into_iter().map(|point| self.point(point)));
        let margin = 2.0 * (self.error + self.gain * margin);
        let bounds = Aabb { min: (min - margin).as_vec3a(), max: (max + margin).as_vec3a() };
        bounds.with_margin_for(bounds)
    }

    /// The corners stay anticlockwise from the front.
    #[inline(always)]
    pub(super) fn triangle(&self, id: u32, triangle: &Triangle) -> LocalTriangle {
        let [a, b, c] = triangle.0;
        let [a, b, c] = [self.point(a).as_vec3a(), self.point(b).as_vec3a(), self.point(c).as_vec3a()];
        LocalTriangle { corners: if self.mirrors { [a, c, b] } else { [a, b, c] }, id }
    }

    #[inline(always)]
    pub fn point(&self, world: DVec3) -> DVec3 {
        self.vector(world - self.origin)
    }

    #[inline(always)]
    pub fn vector(&self, world: DVec3) -> DVec3 {
        self.matrix.x_axis * world.x + self.matrix.y_axis * world.y + self.matrix.z_axis * world.z
    }

    /// The least and greatest local offsets from `world` of the points of `bounds`.
    #[inline(always)]
    pub(super) fn extent_from(&self, world: DVec3, bounds: &Bounds) -> (DVec3, DVec3) {
        let (low, high) = (bounds.min - world, bounds.max - world);
        (0..3).fold((DVec3::ZERO, DVec3::ZERO), |(least, greatest), axis| {
            let (a, b) = (self.matrix.col(axis) * low[axis], self.matrix.col(axis) * high[axis]);
            (least + a.min(b), greatest + a.max(b))
        })
    }

    /// The error for a query that starts at `world`.
    #[inline(always)]
    pub fn error_from(&self, world: DVec3) -> f64 {
        self.error + ROUNDING * self.gain * (world - self.origin).abs().element_sum()
    }

    /// A local normal and height. Where the world geometry has `normal · (x - point) <= offset`, the
    /// tree's has at most that height along that normal.
    pub(super) fn plane(&self, point: DVec3, normal: DVec3, offset: f64) -> (DVec3, f64) {
        let local = inverse_transpose(&self.matrix) * normal;
        // However poor the inverse, what it leaves of the normal acts only over the geometry's reach.
        let residue = (normal - self.matrix.transpose() * local).abs().element_sum();
        let (length, arm) = (local.abs().element_sum(), point - self.origin);
        let terms = normal.abs().dot(arm.abs()) + offset.abs() + length * self.gain * self.reach;
        let error = length * self.error + 2.0 * residue * self.reach + ROUNDING * terms;
        (local, normal.dot(arm) + offset + (error + f64::MIN_POSITIVE * (1.0 + self.reach)))
    }
}

/// Infinite or NaN for a singular matrix.
fn inverse_transpose(matrix: &DMat3) -> DMat3 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) / matrix.determinant()
}
