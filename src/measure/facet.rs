//! A triangle with its unit normal, and point-triangle distance in plain f64.

use crate::exact::{Bounds, Triangle, two_to};
use glam::DVec3;

/// A triangle narrower than this fraction of its length counts as a segment.
const NARROWEST: f64 = two_to(-48);

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [DVec3; 3],
    /// The unit normal, on the side from which the corners run anticlockwise. Zero for a triangle without
    /// area.
    pub normal: DVec3,
}

/// The part of `vector` at right angles to `line`.
#[inline(always)]
pub fn perpendicular_part(vector: DVec3, line: DVec3) -> DVec3 {
    let squared = line.length_squared();
    if squared > 0.0 { vector - line * (vector.dot(line) / squared) } else { vector }
}

/// The unit normal of two vectors, or zero. Unlike their plain cross product, it stays square to both
/// when they are all but parallel.
#[inline(always)]
pub fn normal_of(long: DVec3, other: DVec3) -> DVec3 {
    let normal = long.cross(perpendicular_part(other, long));
    let length = normal.length();
    if length > long.length_squared() * NARROWEST { normal / length } else { DVec3::ZERO }
}

/// The lowest and highest of some points along `direction`, measured from `origin`.
#[inline(always)]
pub fn extent_along(points: &[DVec3], origin: DVec3, direction: DVec3) -> (f64, f64) {
    points.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &point| {
        let height = (point - origin).dot(direction);
        (if height < low { height } else { low }, if height > high { height } else { high })
    })
}

/// The vector to a query point from the closest point of a facet.
#[derive(Clone, Copy)]
pub struct Offset {
    pub vector: DVec3,
    /// The edge that the nearest point lies within, or zero.
    pub edge: DVec3,
}

impl Offset {
    #[inline(always)]
    pub fn from_segment(start: DVec3, end: DVec3, point: DVec3) -> Self {
        let (edge, from_start) = (end - start, point - start);
        let (ahead, squared) = (from_start.dot(edge), edge.length_squared());
        if ahead <= 0.0 {
            Self { vector: from_start, edge: DVec3::ZERO }
        } else if ahead >= squared {
            Self { vector: point - end, edge: DVec3::ZERO }
        } else {
            Self { vector: from_start - edge * (ahead / squared), edge }
        }
    }

    /// The unit direction, which stays square to the edge even when the vector is little more than rounding.
    pub fn direction(&self) -> DVec3 {
        perpendicular_part(self.vector, self.edge).normalize_or_zero()
    }
}

impl Facet {
    #[inline(always)]
    pub fn new(Triangle(corners): Triangle) -> Self {
        let [a, b, c] = corners;
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let [first, second, third] = [ab.length_squared(), bc.length_squared(), ca.length_squared()];
        let (long, next) = if first >= second && first >= third {
            (ab, bc)
        } else if second >= third {
            (bc, ca)
        } else {
            (ca, ab)
        };
        Self { corners, normal: normal_of(long, next) }
    }

    #[inline(always)]
    pub fn has_area(&self) -> bool {
        self.normal != DVec3::ZERO
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Triangle(self.corners).bounds()
    }

    #[inline(always)]
    pub fn centroid(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        a + ((b - a) + (c - a)) / 3.0
    }

    #[inline(always)]
    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// For each edge, a point of it and the unit vector that leads out across it.
    pub fn sides(&self) -> [(DVec3, DVec3); 3] {
        self.edges().map(|[from, to]| (from, (to - from).cross(self.normal).normalize_or_zero()))
    }

    #[inline(always)]
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// The lowest and highest of some points above the plane.
    #[inline(always)]
    pub fn heights_of(&self, points: &[DVec3]) -> (f64, f64) {
        extent_along(points, self.corners[0], self.normal)
    }

    #[inline]
    pub fn offset_of(&self, point: DVec3) -> Offset {
        let (mut nearest, mut least) =
            (Offset { vector: self.normal * self.height_of(point), edge: DVec3::ZERO }, f64::INFINITY);
        for [start, end] in self.edges() {
            if (end - start).cross(point - start).dot(self.normal) <= 0.0 {
                let offset = Offset::from_segment(start, end, point);
                if offset.vector.length_squared() < least {
                    (nearest, least) = (offset, offset.vector.length_squared());
                }
            }
        }
        nearest
    }

    #[inline]
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.offset_of(point).vector.length()
    }

    /// Where a segment passes from one side of the plane to the other.
    #[inline]
    pub fn plane_crossing(&self, [start, end]: [DVec3; 2]) -> Option<DVec3> {
        let (from, to) = (self.height_of(start), self.height_of(end));
        ((from < 0.0) != (to < 0.0)).then(|| start + (end - start) * (from / (from - to)))
    }
}
