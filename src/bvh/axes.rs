//! Finds a model's own axes. Boxes along them are thin, however the model is turned in the world.

use super::source::TriangleSource;
use crate::exact::{Bounds, Triangle};
use glam::{DMat3, DVec3};

const MAX_TRIANGLES: usize = 1024;
const MAX_CANDIDATES: usize = 32;
/// Other axes must beat the world's by this factor, so that noise does not turn a model that is straight.
const WORTH_TURNING: f64 = 0.99;

/// Triangles from all over a source.
pub struct Sample(Vec<Triangle>);

impl Sample {
    pub fn of(source: &impl TriangleSource) -> Self {
        let total = source.count();
        let wanted = (total / 8).clamp(8, MAX_TRIANGLES).min(total);
        // The golden ratio's multiples fall in step with no repeating pattern of faces.
        let spread = (0..wanted as u32).map(|i| u128::from(i.wrapping_mul(0x9E37_79B9)));
        let numbers = spread.map(|share| ((share * total as u128) >> 32) as usize);
        Self(numbers.filter_map(|number| source.fetch(number)).map(|(_, triangle)| triangle).collect())
    }

    /// A point amid most of the geometry, which a stray triangle far away does not move. `bounds` holds it all.
    pub fn middle(&self, bounds: &Bounds) -> DVec3 {
        let mut centres: Vec<_> = self.0.iter().map(|triangle| triangle.bounds().centre()).collect();
        median(&mut centres).or(Some(bounds.centre()).filter(|it| it.is_finite())).unwrap_or_default()
    }

    /// The orthonormal axes along which the triangles' boxes are smallest.
    pub fn best_axes(&self) -> DMat3 {
        let tries = (self.0.len() / 8).clamp(2, MAX_CANDIDATES);
        let mut best = (DMat3::IDENTITY, self.cost(&DMat3::IDENTITY) * WORTH_TURNING);
        for axes in self.0.iter().filter_map(right_angle_axes).take(tries) {
            let cost = self.cost(&axes);
            if cost < best.1 {
                best = (axes, cost);
            }
        }
        best.0
    }

    /// The mean size of a triangle's box along `axes`. The root keeps a few huge triangles from deciding.
    pub fn cost(&self, axes: &DMat3) -> f64 {
        let to_axes = axes.transpose();
        let sizes = self.0.iter().map(|&Triangle([a, b, c])| {
            Bounds::around([DVec3::ZERO, to_axes * (b - a), to_axes * (c - a)]).half_area().sqrt()
        });
        sizes.sum::<f64>() / self.0.len().max(1) as f64
    }
}

/// The median on each axis.
pub fn median(points: &mut [DVec3]) -> Option<DVec3> {
    let middle = points.len().checked_sub(1)? / 2;
    let on_axis =
        |axis: usize| points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
    Some([0, 1, 2].map(on_axis).into())
}

/// Axes along the normal and the middle-sized edge, which for half a rectangle is its long side.
fn right_angle_axes(triangle: &Triangle) -> Option<DMat3> {
    let [a, b, c] = triangle.0;
    let mut edges = [b - a, c - b, a - c];
    edges.sort_unstable_by(|p, q| p.length_squared().total_cmp(&q.length_squared()));
    let along = edges[1].try_normalize()?;
    let normal = along.cross(edges[0].try_normalize()?).try_normalize()?;
    let across = normal.cross(along);
    let axes = DMat3::from_cols(along, across, along.cross(across));
    ((axes.determinant() - 1.0).abs() < 1e-12).then_some(axes)
}
