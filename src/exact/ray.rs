//! Rays and their validation.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The points `origin + t * direction` for `t_min < t <= t_max`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
    pub t_min: f64,
    pub t_max: f64,
}

impl Ray {
    /// A quick test that nearly every valid ray passes. A NaN or an infinity survives the sums, and so fails
    /// it.
    #[inline(always)]
    pub fn is_plainly_good(&self) -> bool {
        let length = self.direction.abs().element_sum();
        (length + self.origin.element_sum()).is_finite() & (length > 0.0) & (self.t_min < self.t_max)
    }

    /// What makes the ray invalid, if anything, as the end of an error message.
    #[inline(always)]
    pub fn fault(&self) -> Option<&'static str> {
        if self.is_plainly_good() {
            None
        } else if !self.origin.is_finite() {
            Some("has an origin that is NaN or infinite")
        } else if !self.direction.is_finite() {
            Some("has a direction that is NaN or infinite")
        } else if self.direction == DVec3::ZERO {
            Some("has a zero direction")
        } else if self.t_min.is_nan() || self.t_max.is_nan() {
            Some("has a NaN for t_min or t_max")
        } else {
            (self.t_max <= self.t_min).then_some("has t_max <= t_min")
        }
    }

    #[inline(always)]
    pub fn reaches(&self, t: f64) -> bool {
        self.t_min < t && t <= self.t_max
    }
}
