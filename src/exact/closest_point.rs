//! The closest point of a segment or a triangle to a query point.
//!
//! Distances come from cross and triple products of unrounded differences, so their error is relative to the
//! distance itself, wherever the triangle lies and however thin it is.

use super::triple_product::{Difference, cross};
use super::{Triangle, length, two_to};
use glam::DVec3;

/// A bound on the relative error of a reported distance.
pub const DISTANCE_ERROR: f64 = two_to(-30);
/// A bound on what underflow adds to that.
pub const DISTANCE_UNDERFLOW: f64 = two_to(-340);
/// From this far away only a point's direction matters, and products of its coordinates still fit in f64.
const FAR: f64 = two_to(400);

#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// Zero when the point lies on the triangle.
    pub distance: f64,
    pub point: DVec3,
    /// Barycentric weights of the second and third corner.
    pub weights: (f64, f64),
}

/// Clamps to `0..=most`. NaN becomes zero.
#[inline(always)]
fn within(fraction: f64, most: f64) -> f64 {
    if fraction > 0.0 { fraction.min(most) } else { 0.0 }
}

/// Two ends, which may coincide.
#[derive(Clone, Copy, Debug)]
struct Segment([DVec3; 2]);

impl Segment {
    /// The first weight is the second end's. Distance and point do not depend on the order of the ends,
    /// so the triangles at an edge tie exactly.
    #[inline(always)]
    fn nearest(&self, point: DVec3) -> Nearest {
        let is_reversed = self.0[1].to_array() < self.0[0].to_array();
        let [from, to] = if is_reversed { [self.0[1], self.0[0]] } else { self.0 };
        let edge = to - from;
        let (ahead, behind) = ((point - from).dot(edge), (to - point).dot(edge));
        let fraction = within(ahead / (ahead + behind), 1.0);
        let (distance, point, fraction) = if ahead <= 0.0 {
            (length(point - from), from, 0.0)
        } else if behind <= 0.0 {
            (length(point - to), to, 1.0)
        } else if from.cmpne(to).bitmask().is_power_of_two() {
            // Along an axis, round numbers stay round.
            let closest = DVec3::select(from.cmpeq(to), from, point);
            (length(point - closest), closest, fraction)
        } else if edge.length_squared() < two_to(-700) {
            (length(point - from), from, 0.0)
        } else {
            let distance =
                length(cross(Difference::new(from, to), Difference::new(from, point))) / length(edge);
            let closest = (from + edge * fraction).clamp(from.min(to), from.max(to));
            (distance, if distance == 0.0 { point } else { closest }, fraction)
        };
        Nearest { distance, point, weights: (if is_reversed { 1.0 - fraction } else { fraction }, 0.0) }
    }
}

impl Triangle {
    /// The closest point to a finite `point`. A triangle without area counts as the segment or point that it
    /// is.
    #[inline]
    pub fn nearest(&self, point: DVec3) -> Nearest {
        let reach = point.abs().max_element();
        if reach > FAR {
            let nearest = self.nearest_nearby(point * (FAR / reach));
            return Nearest { distance: length(point - nearest.point), ..nearest };
        }
        let nearest = self.nearest_nearby(point);
        if nearest.distance < DISTANCE_UNDERFLOW
            && nearest.distance > 0.0
            && self.upward_crossing(point).is_none()
        {
            return Nearest { distance: 0.0, point, ..nearest };
        }
        nearest
    }

    fn nearest_nearby(&self, point: DVec3) -> Nearest {
        let [a, b, c] = self.0;
        let edges = [b - a, c - b, a - c];
        // Beyond the tip of a needle, rounding could put a point within both of its long edges.
        for (i, weights) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].into_iter().enumerate() {
            let (offset, leaving, arriving) = (point - self.0[i], edges[i], edges[(i + 2) % 3]);
            if (offset.dot(leaving) < 0.0) & (offset.dot(arriving) > 0.0) & (leaving.dot(arriving) <= 0.0) {
                return Nearest { distance: length(offset), point: self.0[i], weights };
            }
        }
        self.nearest_by_plane(point).unwrap_or_else(|| self.nearest_on_edges(point))
    }

    #[inline(always)]
    fn nearest_on_edges(&self, point: DVec3) -> Nearest {
        let on_edges = (0..3).map(|edge| self.nearest_on_edge(edge, point));
        on_edges.min_by(|a, b| a.distance.total_cmp(&b.distance)).expect("there are three edges")
    }

    /// The closest point on the edge from `corner` to the next corner.
    #[inline(always)]
    fn nearest_on_edge(&self, corner: usize, point: DVec3) -> Nearest {
        let nearest = Segment([self.0[corner], self.0[(corner + 1) % 3]]).nearest(point);
        let fraction = nearest.weights.0;
        Nearest {
            weights: [(fraction, 0.0), (1.0 - fraction, fraction), (0.0, 1.0 - fraction)][corner],
            ..nearest
        }
    }

    /// None unless the point is straight over the inside of the triangle, or plainly beside one edge.
    #[inline(always)]
    fn nearest_by_plane(&self, point: DVec3) -> Option<Nearest> {
        let [a, b, c] = self.0;
        let normal = cross(Difference::new(a, b), Difference::new(a, c));
        let area = length(normal);
        if area < two_to(-700) {
            return None;
        }
        let up = normal / area;
        // Twice the area between the point's projection and each edge.
        let mut inward = [0.0; 3];
        for (i, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
            let turn = cross(Difference::new(from, to), Difference::new(from, point));
            inward[i] = turn.dot(up);
            if inward[i] < -two_to(-20) * turn.abs().element_sum() - two_to(-700)
                && (point - from).dot(to - from).min((to - point).dot(to - from)) > 0.0
            {
                return Some(self.nearest_on_edge(i, point));
            }
        }
        if inward.iter().any(|&inward| inward <= 0.0) {
            return None;
        }
        let weights = self.weights_of_projection(point, inward.map(|inward| inward / area));
        let (distance, closest) = match self.flat_axis() {
            Some(axis) => {
                let mut closest = point;
                closest[axis] = a[axis];
                ((point[axis] - a[axis]).abs(), closest)
            }
            None => {
                let distance = self.along_normal(Difference::new(a, point)).accurate().abs() / area;
                (
                    distance,
                    if distance == 0.0 { point } else { a + ((b - a) * weights.0 + (c - a) * weights.1) },
                )
            }
        };
        let bounds = self.bounds();
        Some(Nearest { distance, point: closest.clamp(bounds.min, bounds.max), weights })
    }

    /// The barycentric weights of the point's projection. Measures along and across the longest edge, since
    /// on a sliver the area ratios alone are too uncertain.
    #[inline(always)]
    fn weights_of_projection(&self, point: DVec3, fractions: [f64; 3]) -> (f64, f64) {
        let lengths = [0, 1, 2].map(|i| (self.0[(i + 1) % 3] - self.0[i]).length_squared());
        let first = if lengths[0] >= lengths[1].max(lengths[2]) {
            0
        } else {
            1 + usize::from(lengths[2] > lengths[1])
        };
        let (second, apex) = ((first + 1) % 3, (first + 2) % 3);
        let along = |point: DVec3| {
            within((point - self.0[first]).dot(self.0[second] - self.0[first]) / lengths[first], 1.0)
        };
        let (closest, tip) = (along(point), along(self.0[apex]));
        let mut weights = [0.0; 3];
        weights[apex] = within(fractions[first], (closest / tip).min((1.0 - closest) / (1.0 - tip)).min(1.0));
        weights[second] = within(closest - weights[apex] * tip, 1.0 - weights[apex]);
        weights[first] = (1.0 - weights[apex]) - weights[second];
        (weights[1], within(weights[2], 1.0 - weights[1]))
    }
}
