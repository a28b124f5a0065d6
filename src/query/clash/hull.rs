//! A box along an instance's own axes, which fits a turned element as tightly as a straight one.

use crate::exact::Bounds;
use crate::measure::Polygon;
use crate::measure::{Facet, across};
use crate::scene::Instance;
use crate::tree::{HalfSpace, TriangleSource};
use glam::{DMat3, DVec3};

pub struct Hull {
    origin: DVec3,
    /// From the world into the hull's coordinates. Its rows are the hull's axes.
    turn: DMat3,
    pub bounds: Bounds,
}

impl Hull {
    /// An empty hull along the largest facet, and the one that shows the most area across that.
    pub fn along(facets: &[Facet]) -> Self {
        let largest = |direction: &dyn Fn(DVec3) -> DVec3| {
            let sample = facets.iter().step_by(facets.len() / 64 + 1);
            let areas = sample.map(|facet| direction(facet.normal) * facet.double_area());
            areas.fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a })
        };
        let x = unit(largest(&|normal| normal)).unwrap_or(DVec3::X);
        let sideways =
            |normal| Some(across(normal, x)).filter(|side| side.length_squared() > 0.01).unwrap_or_default();
        Self::empty(facets.first().map_or(DVec3::ZERO, |facet| facet.corners[0]), x, largest(&sideways))
    }

    /// Round the box of the instance's mesh, without a look at its triangles.
    pub fn of(instance: &Instance) -> Self {
        let (corners, axes) = (placed_corners(instance), instance.placement.transform.axes);
        let mut hull = Self::empty(corners[0], unit(axes.x_axis).unwrap_or(DVec3::X), axes.y_axis);
        hull.bounds = hull.box_of(&corners);
        hull
    }

    /// `x` has unit length.
    fn empty(origin: DVec3, x: DVec3, towards_y: DVec3) -> Self {
        let y = unit(towards_y).map(|y| across(y, x)).filter(|y| y.length_squared() > 0.005);
        let y = y.and_then(|y| unit(across(y, x))).unwrap_or_else(|| x.any_orthonormal_vector());
        Self { origin, turn: DMat3::from_cols(x, y, x.cross(y)).transpose(), bounds: Bounds::EMPTY }
    }

    /// The box of some world points, in the hull's coordinates.
    #[inline(always)]
    pub fn box_of(&self, points: &[DVec3]) -> Bounds {
        Bounds::around(points.iter().map(|&point| self.turn * (point - self.origin)))
    }

    /// The box of another hull, in this one's coordinates.
    pub fn box_of_hull(&self, other: &Self) -> Bounds {
        let turn = self.turn * other.turn.transpose();
        let centre = self.turn * (other.origin - self.origin) + turn * other.bounds.centre();
        let reach = turn.abs() * (other.bounds.size() * 0.5);
        Bounds { min: centre - reach, max: centre + reach }
    }

    /// The shortest move along an axis of either that parts the two.
    pub fn overlap(&self, other: &Self) -> f64 {
        self.bounds.overlap(&self.box_of_hull(other)).min(other.bounds.overlap(&other.box_of_hull(self)))
    }

    /// The hull, grown by `margin`.
    pub fn sides(&self, margin: f64) -> [HalfSpace; 6] {
        std::array::from_fn(|side| {
            let (axis, sign) = (side / 2, [1.0, -1.0][side % 2]);
            let offset = [self.bounds.max, self.bounds.min][side % 2][axis] * sign + margin;
            HalfSpace { point: self.origin, normal: self.turn.row(axis) * sign, offset }
        })
    }

    /// What lies at least `inset` inside, which may be negative.
    #[inline]
    pub fn clip(&self, mut piece: Polygon, inset: f64) -> Option<Polygon> {
        let (inner, extent) = (self.bounds.grown(-inset), self.box_of(piece.corners()));
        if inner.min.cmpgt(inner.max).any() || !inner.meets(&extent) {
            return None;
        }
        for axis in 0..3 {
            let direction = self.turn.row(axis);
            let height = |point: DVec3| (point - self.origin).dot(direction);
            if extent.min[axis] < inner.min[axis] {
                piece = piece.below(|point| inner.min[axis] - height(point));
            }
            if extent.max[axis] > inner.max[axis] {
                piece = piece.below(|point| height(point) - inner.max[axis]);
            }
        }
        (!piece.corners().is_empty()).then_some(piece)
    }
}

fn unit(vector: DVec3) -> Option<DVec3> {
    vector.length_squared().is_normal().then(|| vector / vector.length())
}

pub fn placed_corners(instance: &Instance) -> [DVec3; 8] {
    instance.shape.bounds().corners().map(|corner| instance.placement.transform.point(corner))
}
