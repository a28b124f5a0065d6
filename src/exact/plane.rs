//! Exact side tests and edge cuts for a plane that the host gives as a point and a normal.

use super::accumulator::{Accumulator, scaled};
use super::triple_product::Estimate;
use super::{Bounds, two_to, unit_scale};
use glam::DVec3;
use std::cmp::Ordering;

/// How much cancellation leaves a height right to 2^-45.
const PLAIN_CANCELLATION: f64 = two_to(5);

/// "Above" is where the normal points.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Plane {
    pub origin: DVec3,
    pub normal: DVec3,
}

impl Plane {
    /// What makes the plane invalid, if anything, as the end of an error message.
    pub fn fault(&self) -> Option<&'static str> {
        if !self.origin.is_finite() {
            Some("has an origin that is NaN or infinite")
        } else if !self.normal.is_finite() {
            Some("has a normal that is NaN or infinite")
        } else {
            (self.normal == DVec3::ZERO).then_some("has a zero normal")
        }
    }

    pub fn reversed(&self) -> Self {
        Self { normal: -self.normal, ..*self }
    }

    #[inline(always)]
    fn estimate(&self, point: DVec3) -> Estimate {
        let arm = point - self.origin;
        Estimate { value: self.normal.dot(arm), terms: self.normal.abs().dot(arm.abs()) + two_to(-900) }
    }

    /// The exact side: `Greater` above the plane.
    #[inline(always)]
    pub fn side_of(&self, point: DVec3) -> Ordering {
        self.estimate(point).sign().unwrap_or_else(|| self.exact_height(point).total_cmp(&0.0))
    }

    /// A multiple of the signed distance, the same for all points. It is right to 2^-45 of itself, and
    /// has the true sign even where it underflows.
    #[inline(always)]
    pub fn height_of(&self, point: DVec3) -> f64 {
        let estimate = self.estimate(point);
        let height = estimate.value * unit_scale(self.normal);
        if estimate.cancels_less_than(PLAIN_CANCELLATION) && height.is_normal() {
            height
        } else {
            self.exact_height(point)
        }
    }

    /// What `height_of` gives for each unit of distance.
    pub fn height_of_a_unit(&self) -> f64 {
        (self.normal * unit_scale(self.normal)).length()
    }

    fn exact_height(&self, point: DVec3) -> f64 {
        if (point.cmpeq(self.origin) | self.normal.cmpeq(DVec3::ZERO)).all() {
            return 0.0;
        }
        let (mut sum, scale) = (Accumulator::new(), unit_scale(self.normal));
        for axis in 0..3 {
            sum.add_product([self.normal[axis], point[axis], scale]);
            sum.add_product([self.normal[axis], self.origin[axis], -scale]);
        }
        let (value, exponent) = sum.total().rounded();
        if value == 0.0 { 0.0 } else { scaled(value, exponent).abs().max(f64::from_bits(1)).copysign(value) }
    }

    /// Whether no point of the box is above the plane.
    pub fn is_over(&self, bounds: &Bounds) -> bool {
        self.side_of(DVec3::select(self.normal.cmplt(DVec3::ZERO), bounds.min, bounds.max)).is_le()
    }

    /// Where the edge from a point below to one above meets the plane, given their heights.
    pub fn cut(&self, (below, depth): (DVec3, f64), (above, height): (DVec3, f64)) -> DVec3 {
        // Measured from the nearer end, the error is relative to the distance from it.
        let (from, to, fraction) =
            if -depth <= height { (below, above, -depth) } else { (above, below, height) };
        let point = from + (to - from) * (fraction / (height - depth));
        self.snapped_to_plane(point).clamp(below.min(above), below.max(above))
    }

    pub fn is_across_an_axis(&self) -> bool {
        self.normal.cmpne(DVec3::ZERO).bitmask().is_power_of_two()
    }

    /// If the plane is square to an axis, gives the point the plane's exact coordinate on that axis.
    pub fn snapped_to_plane(&self, point: DVec3) -> DVec3 {
        let along = self.normal.cmpne(DVec3::ZERO);
        if self.is_across_an_axis() { DVec3::select(along, self.origin, point) } else { point }
    }
}
