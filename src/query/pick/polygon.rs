//! What clip planes leave of a triangle or a segment, with rounded corners.

use crate::exact::{Clip, Cone, ConePoint, Plane, Triangle, two_to};
use crate::limits;
use arrayvec::ArrayVec;
use glam::DVec3;

/// The sides of a triangle are numbered by the corners at which they start, and those along clip planes from here.
pub(super) const FIRST_CUT: u8 = 3;
/// Rounding may leave a polygon short of convex, and then a plane adds more than one corner.
const MOST_CORNERS: usize = 3 + 2 * limits::CLIP_PLANES;
/// Planes whose normals have a shorter cross product are parallel.
const PARALLEL: f64 = two_to(-30);

pub type Segment = [DVec3; 2];

/// How far rounding may have moved a point off a plane that it was meant to lie in, as in a turned building.
pub(super) fn rounding_at(plane: &Plane, point: DVec3) -> f64 {
    point.abs().max(plane.origin.abs()).max_element() * two_to(-48)
}

/// `Plane::height_of`, but 0 within that rounding.
#[inline(always)]
pub(super) fn height_over(plane: &Plane, point: DVec3) -> f64 {
    let height = plane.height_of(point);
    if height.abs() <= rounding_at(plane, point) * plane.height_of_a_unit() { 0.0 } else { height }
}

/// Quicker than `height_over` for each corner, and false for a few triangles whose heights are all negative.
#[inline(always)]
fn is_well_below(Triangle([a, b, c]): &Triangle, planes: &[Plane]) -> bool {
    let farthest = a.abs().max(b.abs()).max(c.abs());
    planes.iter().all(|plane| {
        let limit = -4.0 * rounding_at(plane, farthest) * plane.normal.abs().element_sum();
        [a, b, c].iter().all(|&corner| plane.normal.dot(corner - plane.origin) < limit)
    })
}

/// A bit for each clip plane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PlaneSet(pub u16);

impl PlaneSet {
    /// Those that hold all of some points.
    pub fn through(points: &[DVec3], planes: &[Plane]) -> Self {
        let holds = |plane| points.iter().all(|&point| height_over(plane, point) == 0.0);
        Self((0..).zip(planes).map(|(at, plane)| u16::from(holds(plane)) << at).sum())
    }

    pub fn of(self, planes: &[Plane]) -> impl Iterator<Item = &Plane> + Clone {
        (0..).zip(planes).filter(move |(at, _)| self.0 >> at & 1 != 0).map(|(_, plane)| plane)
    }

    /// Whether two of them meet in a line.
    pub fn has_an_edge(self, planes: &[Plane]) -> bool {
        self.of(planes).any(|a| self.of(planes).any(|b| line_of(a, b).is_some()))
    }

    /// Puts a point that rounding has moved back in these planes, and above none of the others.
    pub fn settled(self, point: DVec3, planes: &[Plane]) -> DVec3 {
        Clip::settled(point, self.of(planes), planes)
    }
}

/// The direction of the line in which two planes meet.
pub(super) fn line_of(a: &Plane, b: &Plane) -> Option<DVec3> {
    Some(a.normal.cross(b.normal)).filter(|along| along.length() > PARALLEL)
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: DVec3,
    /// Of the triangle's corners.
    pub weights: DVec3,
    /// The planes that it lies in.
    pub planes: PlaneSet,
    /// The number of the side that starts here.
    pub side: u8,
}

impl Vertex {
    pub fn in_cone(&self, cone: &Cone) -> ConePoint {
        ConePoint { local: cone.axes.transpose() * (self.point - cone.origin), weights: self.weights }
    }
}

/// Convex. Where the triangle only touches the planes, it is a point or a segment.
pub(super) struct Polygon(pub ArrayVec<Vertex, MOST_CORNERS>);

impl Polygon {
    /// None if the planes are clear of the triangle, which is then whole.
    #[inline(always)]
    pub fn of(triangle: &Triangle, planes: &[Plane]) -> Option<Self> {
        (!is_well_below(triangle, planes)).then(|| Self::clipped(triangle, planes))
    }

    /// Sutherland and Hodgman's algorithm. Two triangles get the same points on a side that they share.
    pub fn clipped(triangle: &Triangle, planes: &[Plane]) -> Self {
        let vertex = |(side, (&point, weights))| Vertex { point, weights, planes: PlaneSet::default(), side };
        let mut polygon = Self((0..).zip(triangle.0.iter().zip(DVec3::AXES)).map(vertex).collect());
        for (number, plane) in (0..).zip(planes) {
            let (mut kept, cut) = (ArrayVec::new(), FIRST_CUT + number);
            for [from, to] in polygon.sides() {
                let (start, end) = (height_over(plane, from.point), height_over(plane, to.point));
                let with = |planes: PlaneSet| PlaneSet(planes.0 | 1 << number);
                if start < 0.0 {
                    _ = kept.try_push(from);
                } else if start == 0.0 {
                    let side = if end > 0.0 { cut } else { from.side };
                    _ = kept.try_push(Vertex { planes: with(from.planes), side, ..from });
                }
                if start.min(end) < 0.0 && start.max(end) > 0.0 {
                    let ((low, depth), (high, height)) =
                        if start < 0.0 { ((from, start), (to, end)) } else { ((to, end), (from, start)) };
                    _ = kept.try_push(Vertex {
                        point: plane.cut((low.point, depth), (high.point, height)),
                        weights: (low.weights * height - high.weights * depth) / (height - depth),
                        planes: with(PlaneSet(from.planes.0 & to.planes.0)),
                        side: if start < 0.0 { cut } else { from.side },
                    });
                }
            }
            polygon = Self(kept);
        }
        polygon
    }

    pub fn sides(&self) -> impl Iterator<Item = [Vertex; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// The side with this number, unless it has no length.
    pub fn side(&self, number: u8) -> Option<[Vertex; 2]> {
        self.sides().find(|[from, to]| from.side == number && from.point != to.point)
    }

    /// Triangles that make it up.
    pub fn fan(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.0.get(1..).unwrap_or_default().array_windows().map(|&[from, to]| [self.0[0], from, to])
    }

    /// The least by `key` of what `find` gives on the triangles of its fan, as a point of the whole triangle.
    pub fn least(
        &self,
        find: impl Fn(&Triangle) -> Option<ConePoint>,
        key: impl Fn(&ConePoint) -> (f64, f64),
    ) -> Option<ConePoint> {
        let found = self.fan().filter_map(|[a, b, c]| {
            let ConePoint { local, weights } = find(&Triangle([a.point, b.point, c.point]))?;
            Some(ConePoint {
                local,
                weights: a.weights * weights.x + b.weights * weights.y + c.weights * weights.z,
            })
        });
        found.reduce(|least, next| if key(&next) < key(&least) { next } else { least })
    }
}

/// The part of a segment that is above none of the planes, in the same order. Its ends meet if it has none.
pub(super) fn clipped_segment(mut ends: Segment, planes: &[Plane]) -> Segment {
    for plane in planes {
        let heights = ends.map(|end| height_over(plane, end));
        let (low, high) = if heights[0] < heights[1] { (0, 1) } else { (1, 0) };
        if heights[high] > 0.0 {
            ends[high] = match heights[low] < 0.0 {
                true => plane.cut((ends[low], heights[low]), (ends[high], heights[high])),
                false => ends[low],
            };
        }
    }
    ends
}
