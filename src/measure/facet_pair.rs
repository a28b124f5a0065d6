//! Triangle-triangle tests: intersection by separating axes, penetration depth, and closest points.

use super::facet::{Facet, Offset, extent_along, normal_of, perpendicular_part};
use glam::DVec3;

/// A pair of witness points, one on each object, with the distance or depth that they realise.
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

/// Calls `visit` with each candidate separating axis, and the range of moves of `a` along it for which the
/// projections overlap. Stops when `visit` returns None.
#[inline(always)]
pub fn separating_axes(
    a: &Facet,
    b: &Facet,
    mut visit: impl FnMut(DVec3, [f64; 2]) -> Option<()>,
) -> Option<()> {
    let mut along =
        |axis: DVec3| if axis == DVec3::ZERO { Some(()) } else { visit(axis, overlap_interval(a, b, axis)) };
    along(a.normal)?;
    along(b.normal)?;
    for [start, end] in a.edges() {
        for [from, to] in b.edges() {
            along(common_normal(end - start, to - from))?;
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

#[inline(always)]
fn overlap_interval(a: &Facet, b: &Facet, axis: DVec3) -> [f64; 2] {
    let ((a_low, a_high), (b_low, b_high)) =
        (extent_along(&a.corners, a.corners[0], axis), extent_along(&b.corners, a.corners[0], axis));
    [b_low - a_high, b_high - a_low]
}

/// `normal_of`, more quickly where the two are far from parallel.
#[inline(always)]
fn common_normal(u: DVec3, v: DVec3) -> DVec3 {
    let cross = u.cross(v);
    let squared = cross.length_squared();
    if squared > u.length_squared() * v.length_squared() / 64.0 {
        cross * squared.sqrt().recip()
    } else {
        normal_of(u, v)
    }
}

/// Whether `axis` is the normal of a face of the two facets' Minkowski difference: a plane square to it can
/// touch `a` from above and `b` from below along more than a line. Always true for coplanar or degenerate
/// facets.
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

/// For facets that each reach more than `min_depth` through the other's plane: the lesser reach, and how far
/// their intervals overlap on the line where the planes meet, times the sine between the planes.
#[inline(always)]
fn plane_intervals(a: &Facet, b: &Facet, min_depth: f64) -> Option<(f64, f64)> {
    let line = a.normal.cross(b.normal);
    let cut = |own: &Facet, other: &Facet| {
        let heights = [
            other.height_of(own.corners[0]),
            other.height_of(own.corners[1]),
            other.height_of(own.corners[2]),
        ];
        let through =
            heights[0].max(heights[1]).max(heights[2]).min(-heights[0].min(heights[1]).min(heights[2]));
        let alone = match [heights[0] < 0.0, heights[1] < 0.0, heights[2] < 0.0] {
            _ if through <= min_depth => return None,
            [first, second, _] if first == second => 2,
            [first, _, third] => usize::from(first == third),
        };
        let place = |at: usize| (own.corners[at] - a.corners[0]).dot(line);
        let end = |to: usize| {
            place(alone) + (place(to) - place(alone)) * (heights[alone] / (heights[alone] - heights[to]))
        };
        let (first, second) = (end((alone + 1) % 3), end((alone + 2) % 3));
        Some((through, first.min(second), first.max(second)))
    };
    let ((a_through, a_low, a_high), (b_through, b_low, b_high)) = (cut(a, b)?, cut(b, a)?);
    Some((a_through.min(b_through), (a_high - b_low).min(b_high - a_low)))
}

/// The interval test of Möller (1997): whether each facet crosses the other's plane, but in intervals that
/// are disjoint by more than rounding.
#[inline]
pub fn intervals_are_disjoint(a: &Facet, b: &Facet, rounding: f64) -> bool {
    let size = || a.bounds().union(b.bounds()).size().element_sum();
    plane_intervals(a, b, 0.0).is_some_and(|(through, overlap)| -overlap * through > 16.0 * rounding * size())
}

/// The length of the shortest move that frees one facet from another, if both have area and it is over
/// `min_depth`.
#[inline]
pub fn penetration_depth(a: &Facet, b: &Facet, min_depth: f64) -> Option<f64> {
    let along = |axis: DVec3| {
        let [low, high] = overlap_interval(a, b, axis);
        high.min(-low)
    };
    // Sliding the two intervals apart also separates the facets.
    let (mut length, _) = plane_intervals(a, b, min_depth)
        .filter(|&(_, overlap)| overlap > min_depth * a.normal.cross(b.normal).length())?;
    for [start, end] in a.edges() {
        for [from, to] in b.edges() {
            let axis = common_normal(end - start, to - from);
            if axis != DVec3::ZERO {
                length = Some(along(axis).min(length)).filter(|&length| length > min_depth)?;
            }
        }
    }
    Some(length)
}

/// Whether the plane of either keeps the two at least `gap` apart.
#[inline]
pub fn planes_separate(a: &Facet, b: &Facet, gap: f64) -> bool {
    let parts = |(low, high): (f64, f64)| low >= gap || high <= -gap;
    parts(a.heights_of(&b.corners)) || parts(b.heights_of(&a.corners))
}

/// The closest points of two facets. The candidates are each corner against the other facet, each pair of
/// edges, and each edge's crossing of the other plane.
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
            let (along, away) =
                (perpendicular_part(end - start, to - from), perpendicular_part(from - start, to - from));
            let fraction = along.dot(away) / along.length_squared();
            if fraction > 0.0 && fraction < 1.0 {
                let point = start + (end - start) * fraction;
                consider(point, Offset::from_segment(from, to, point).vector, true);
            }
        }
    }
    Witness { length: least.sqrt(), points }
}
