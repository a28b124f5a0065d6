//! Estimates a placed mesh's winding number from its dipole tree, with a bound on the error.
//!
//! A far cluster counts as one dipole (Barill et al. 2018). The bound is the remainder of that Taylor series.

use super::dipoles::{Dipoles, LEAF_TRIANGLES};
use super::{Body, Surface};
use crate::bvh::TriangleSource;
use crate::exact::{Winding, two_to};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};
use std::f64::consts::PI;

/// More than the depth of the tree of the largest mesh.
const MAX_LEVELS: usize = 32;

/// The winding number is within `error` of `value`.
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Dipoles {
    /// The winding number at a point that is not on the body. Each dipole may add `tolerance` steradians to
    /// the error. None if that takes more than `max_steps` nodes and triangles, or the point is too near an
    /// edge.
    pub fn estimate(&self, body: Body, point: DVec3, tolerance: f64, max_steps: usize) -> Option<Estimate> {
        let transform = &body.placement.transform;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.axes;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let squared_stretch =
            ((transform.axes.transpose() * transform.axes).abs() * DVec3::ONE).max_element();
        let stretch = squared_stretch.sqrt();
        // How far rounding, here and in placing them, may have moved the corners.
        let bounds = body.shape.bounds();
        let position_error =
            two_to(-44) * (transform.magnitude_over(&bounds) + stretch * bounds.size().max_element());
        if !(two_to(-100)..two_to(100)).contains(&stretch) {
            return None;
        }
        let (first_order_factor, second_order_factor) =
            (2.5 * squared_stretch * stretch, 3.1 * squared_stretch * squared_stretch);

        let (mut near, mut far, mut error, mut steps) = (Winding::of_crossings(0), 0.0, 0.0, 0);
        let mut waiting = ArrayVec::<_, MAX_LEVELS>::new();
        waiting.push((1, &self.triangles[..]));
        while let Some((index, triangles)) = waiting.pop() {
            steps += 1;
            let dipole = &self.nodes[index];
            let arm = transform.point(dipole.centre) - point;
            let distance = arm.length();
            let gap = distance - (dipole.radius * stretch + position_error);
            let (per_gap, per_cube) = (gap.recip(), (distance * distance * distance).recip());
            let node_error = dipole.first_moment * first_order_factor * per_cube
                + (dipole.second_moment * second_order_factor * per_gap * per_gap
                    + dipole.perimeter * stretch * position_error)
                    * per_gap
                    * per_gap;
            if gap > two_to(-100) && node_error <= tolerance {
                far += (cofactors * dipole.vector_area).dot(arm) * per_cube;
                error += node_error;
            } else if steps > max_steps {
                return None;
            } else if triangles.len() <= LEAF_TRIANGLES {
                steps += triangles.len();
                triangles
                    .iter()
                    .try_for_each(|&triangle| near.add_triangle(point, &body.triangle(triangle)))?;
            } else {
                let (low, high) = triangles.split_at(triangles.len() / 2);
                waiting.extend([(2 * index, low), (2 * index + 1, high)]);
            }
        }
        Some(Estimate { value: near.roughly() + far / (4.0 * PI), error: error / (4.0 * PI) + 1.0 / 64.0 })
    }
}
