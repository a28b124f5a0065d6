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

/// The shortest move of the first of two facets that frees it from the second.
#[derive(Clone, Copy)]
pub struct Escape {
    pub length: f64,
    direction: DVec3,
}

impl Escape {
    /// None unless both have area and it is longer than `floor`. Such a move is along a normal or square to two edges.
    #[inline]
    pub fn of(a: &Facet, b: &Facet, floor: f64) -> Option<Self> {
        let mut escape = Self { length: f64::INFINITY, direction: DVec3::ZERO };
        let mut shorten = |direction: DVec3, (a_low, a_high), (b_low, b_high): (f64, f64)| {
            for (length, direction) in [(b_high - a_low, direction), (a_high - b_low, -direction)] {
                if length < escape.length {
                    escape = Self { length, direction };
                }
            }
            (escape.length > floor).then_some(())
        };
        shorten(a.normal, (0.0, 0.0), a.heights_of(&b.corners))?;
        shorten(b.normal, b.heights_of(&a.corners), (0.0, 0.0))?;
        for [origin, end] in a.edges() {
            for [from, to] in b.edges() {
                let direction = normal_of(end - origin, to - from);
                if direction != DVec3::ZERO {
                    shorten(
                        direction,
                        span(&a.corners, origin, direction),
                        span(&b.corners, origin, direction),
                    )?;
                }
            }
        }
        Some(escape)
    }

    /// The points that touch last.
    pub fn witness(&self, a: &Facet, b: &Facet) -> Witness {
        let shift = self.direction * self.length;
        let [on_a, on_b] =
            nearest_points(&Facet { corners: a.corners.map(|corner| corner + shift), ..*a }, b).points;
        Witness { length: self.length, points: [on_a - shift, on_b] }
    }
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
