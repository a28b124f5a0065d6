//! A triangle's exact orientation test (orient3d) and its normal.

use super::accumulator::scaled;
use super::triple_product::{Difference, TripleProduct, cross_terms};
use super::{Bounds, two_to};
use glam::DVec3;
use std::cmp::Ordering;

/// Three corners. Here "above" is the side from which they run anticlockwise.
#[derive(Clone, Copy, Debug)]
pub struct Triangle(pub [DVec3; 3]);

impl Triangle {
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.0;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// `vector · ((b - a) × (c - a))`.
    #[inline(always)]
    pub(super) fn along_normal(&self, vector: Difference) -> TripleProduct {
        let [a, b, c] = self.0;
        TripleProduct { outer: vector, left: Difference::new(a, b), right: Difference::new(a, c) }
    }

    /// Greater above the plane, Equal in it or when the triangle has no area.
    #[inline]
    pub fn side_of(&self, point: DVec3) -> Ordering {
        self.along_normal(Difference::new(self.0[0], point)).sign()
    }

    /// The axis on which all three corners agree, if there is one.
    #[inline(always)]
    pub(super) fn flat_axis(&self) -> Option<usize> {
        let [a, b, c] = self.0;
        let flat = (a.cmpeq(b) & a.cmpeq(c)).bitmask();
        (flat != 0).then(|| flat.trailing_zeros() as usize)
    }

    /// The unit normal that points above, or zero when the triangle has no area.
    #[inline(always)]
    pub fn normal(&self) -> DVec3 {
        match self.plain_normal() {
            (normal, true) => normal,
            _ => self.exact_normal(),
        }
    }

    #[inline(always)]
    pub(super) fn plain_normal(&self) -> (DVec3, bool) {
        let [a, b, c] = self.0;
        let (normal, terms) = ((b - a).cross(c - a), cross_terms(b - a, c - a));
        let length = normal.length();
        (normal / length, length > terms.element_sum() * two_to(-16) + two_to(-450))
    }

    #[cold]
    fn exact_normal(&self) -> DVec3 {
        let parts = DVec3::AXES.map(|axis| self.along_normal(Difference::vector(axis)).exact().rounded());
        let largest = parts.iter().map(|part| part.1).max().unwrap_or(0);
        let normal = DVec3::from(parts.map(|(value, exponent)| scaled(value, exponent - largest)));
        if normal == DVec3::ZERO { normal } else { normal / normal.length() }
    }

    /// A point near `point` that is strictly on `side` of the plane, or None when there is no plane.
    ///
    /// It clears the plane by several ulps, so that it also clears the rest of a flat face, whose
    /// other triangles rounding has tilted.
    pub fn step_clear(&self, point: DVec3, side: Ordering) -> Option<DVec3> {
        let away = self.normal() * f64::from(side as i8);
        let magnitude = self.bounds().reach_from(DVec3::ZERO).max_element();
        let first_step = (magnitude * two_to(-49)).max(f64::MIN_POSITIVE);
        std::iter::successors((away != DVec3::ZERO).then_some(first_step), |step| Some(step * 2.0))
            .map(|step| [point + away * step, point + away * (2.0 * step)])
            .take_while(|[_, clear]| clear.is_finite())
            .find(|points| points.iter().all(|&candidate| self.side_of(candidate) == side))
            .map(|[_, clear]| clear)
    }
}
