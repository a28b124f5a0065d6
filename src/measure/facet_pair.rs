//! How deeply two facets cross, and how near they come.

use super::facet::{Facet, Offset, across, normal_of, span};
use glam::DVec3;

/// A point of each of two things, and a length that they stand for.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub length: f64,
    pub points: [DVec3; 2],
}

impl Witness {
    pub fn swapped(self) -> Self {
        Self { points: [self.points[1], self.points[0]], ..self }
    }
}

/// Gives `visit` unit axes, each with the range along it of the moves of `a` after which it meets `b`, until
/// that says to stop. The facets meet if no axis parts them.
#[inline(always)]
pub fn separating_axes(
    a: &Facet,
    b: &Facet,
    mut visit: impl FnMut(DVec3, [f64; 2]) -> Option<()>,
) -> Option<()> {
    let origin = a.corners[0];
    let mut along = |axis: DVec3| {
        if axis == DVec3::ZERO {
            return Some(());
        }
        let ((a_low, a_high), (b_low, b_high)) =
            (span(&a.corners, origin, axis), span(&b.corners, origin, axis));
        visit(axis, [b_low - a_high, b_high - a_low])
    };
    along(a.normal)?;
    along(b.normal)?;
    for [start, end] in a.edges() {
        for [from, to] in b.edges() {
            along(normal_of(end - start, to - from))?;
        }
    }
    for (facet, other) in [(a, b), (b, a)] {
        let normal = if facet.has_area() { facet.normal } else { other.normal };
        for [from, to] in facet.edges() {
            along((to - from).cross(normal).normalize_or_zero())?;
        }
    }
    Some(())
}

/// Whether a plane square to `axis` can touch `a` from above and `b` from below along more than a line: so
/// whether the moves after which they meet end in a face there. Facets that are flat together have only such ends.
pub fn is_a_contact_normal(a: &Facet, b: &Facet, axis: DVec3, rounding: f64) -> bool {
    let count_at_top = |facet: &Facet, up: DVec3| {
        let heights = facet.corners.map(|corner| (corner - facet.corners[0]).dot(up));
        let top = heights[0].max(heights[1]).max(heights[2]);
        heights.into_iter().filter(|&height| height >= top - rounding).count()
    };
    let (low, high) = a.heights_of(&b.corners);
    !(a.has_area() && b.has_area() && high - low > 64.0 * rounding)
        || count_at_top(a, axis) + count_at_top(b, -axis) >= 4
}

/// The length of the shortest move that frees one facet from another, if both have area and it is over `floor`.
#[inline]
pub fn escape(a: &Facet, b: &Facet, floor: f64) -> Option<f64> {
    let mut length = if a.has_area() && b.has_area() { f64::INFINITY } else { 0.0 };
    separating_axes(a, b, |_, [low, high]| {
        length = length.min(high).min(-low);
        (length > floor).then_some(())
    })?;
    (length > floor).then_some(length)
}

/// Whether the plane of either keeps the two at least `gap` apart.
#[inline]
pub fn planes_part(a: &Facet, b: &Facet, gap: f64) -> bool {
    let parts = |(low, high): (f64, f64)| low >= gap || high <= -gap;
    parts(a.heights_of(&b.corners)) || parts(b.heights_of(&a.corners))
}

/// The nearest points are a corner and its foot, lie within two edges, or are where an edge goes through.
pub fn nearest_points(a: &Facet, b: &Facet) -> Witness {
    let (mut least, mut points) = (f64::INFINITY, [a.corners[0], b.corners[0]]);
    let mut consider = |point: DVec3, offset: DVec3, is_on_a: bool| {
        if offset.length_squared() < least {
            least = offset.length_squared();
            points = if is_on_a { [point, point - offset] } else { [point - offset, point] };
        }
    };
    for (facet, other, is_on_a) in [(a, b, true), (b, a, false)] {
        for edge in facet.edges() {
            for point in std::iter::once(edge[0]).chain(other.plane_crossing(edge)) {
                consider(point, other.offset_of(point).vector, is_on_a);
            }
        }
    }
    for [from, to] in b.edges() {
        for [start, end] in a.edges() {
            // Seen along the other edge, which is then a point.
            let (along, away) = (across(end - start, to - from), across(from - start, to - from));
            let share = along.dot(away) / along.length_squared();
            if share > 0.0 && share < 1.0 {
                let point = start + (end - start) * share;
                consider(point, Offset::from_segment(from, to, point).vector, true);
            }
        }
    }
    Witness { length: least.sqrt(), points }
}
