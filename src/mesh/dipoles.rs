//! Estimates a winding number, with a bound on the error, for a mesh whose rim is too long to go round.
//!
//! From afar a group of triangles acts as one small plate (Barill et al., "Fast winding numbers for
//! soups and clouds"). The bound is the rest of that Taylor series.

use super::{Body, Shape, Surface};
use crate::error::Result;
use crate::exact::{Bounds, Triangle, Winding, two_to};
use crate::memory;
use crate::tree::TriangleSource;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};
use std::f64::consts::PI;

const LEAF_TRIANGLES: usize = 8;
/// More than the halvings of the largest mesh.
const MOST_LEVELS: usize = 32;

/// A group of triangles, in the mesh's own coordinates.
#[derive(Clone, Copy, Default)]
struct Plate {
    centre: DVec3,
    radius: f64,
    /// The integral of the normal.
    facing: DVec3,
    /// The Frobenius norm of `Moments::twist`.
    twist: f64,
    /// The integral of the squared distance from the centre.
    spread: f64,
    perimeter: f64,
}

/// What else it takes to join two plates.
struct Moments {
    area: f64,
    /// The integral of the normal times the transposed offset from the centre.
    twist: DMat3,
    bounds: Bounds,
}

/// A binary heap of plates, each over its half of the parent's triangles.
pub struct Dipoles {
    plates: Vec<Plate>,
    triangles: Vec<u32>,
}

/// The winding number is within `error` of `value`.
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

fn of_triangle(triangle: Triangle) -> (Plate, Moments) {
    let [a, b, c] = triangle.0;
    let (centre, facing) = (a + ((b - a) + (c - a)) / 3.0, (b - a).cross(c - a) / 2.0);
    let (arms, area) = (triangle.0.map(|corner| corner.distance_squared(centre)), facing.length());
    let plate = Plate {
        centre,
        radius: arms[0].max(arms[1]).max(arms[2]).sqrt(),
        facing,
        twist: 0.0,
        spread: area * (arms[0] + arms[1] + arms[2]) / 12.0,
        perimeter: a.distance(b) + b.distance(c) + c.distance(a),
    };
    (plate, Moments { area, twist: DMat3::ZERO, bounds: triangle.bounds() })
}

fn joined(parts: &[(Plate, Moments)]) -> (Plate, Moments) {
    let (first, area) = (parts[0].0.centre, parts.iter().map(|(_, moments)| moments.area).sum::<f64>());
    let pull: DVec3 = parts.iter().map(|(plate, moments)| (plate.centre - first) * moments.area).sum();
    let centre = if area.is_normal() { first + pull / area } else { first };
    let mut plate = Plate { centre, ..Plate::default() };
    let mut moments = Moments { area, twist: DMat3::ZERO, bounds: Bounds::EMPTY };
    for (part, its) in parts {
        let arm = part.centre - centre;
        plate.radius = plate.radius.max(arm.length() + part.radius);
        plate.facing += part.facing;
        plate.spread += part.spread + its.area * arm.length_squared();
        plate.perimeter += part.perimeter;
        moments.twist += its.twist + outer(part.facing, arm);
        moments.bounds = moments.bounds.union(its.bounds);
    }
    plate.radius = plate.radius.min(moments.bounds.reach_from(centre).length());
    plate.twist = moments.twist.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    (plate, moments)
}

impl Dipoles {
    /// Going round this many edges is as quick as an estimate.
    pub(super) const SHORT_RIM: usize = 512;

    /// The shape has triangles that can be hit.
    pub(super) fn of(shape: &Shape, work: &Work) -> Result<Self> {
        let centre = |triangle| shape.triangle(triangle).bounds().centre();
        let mut items = memory::with_capacity(shape.count())?;
        for triangle in shape.hittable() {
            work.poll_at(items.len())?;
            items.push((centre(triangle), triangle));
        }
        let leaves = items.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut plates = memory::filled(Plate::default(), 2 * leaves)?;
        fill(&mut plates, 1, &mut items, shape, work)?;
        Ok(Self { plates, triangles: memory::collect(items.iter().map(|item| item.1))? })
    }

    /// For a point that is not on the body. Each plate may add `tolerance` steradians to the error. None
    /// if that takes more than `most_steps` plates and triangles, or the point is too near an edge.
    pub fn estimate(&self, body: Body, point: DVec3, tolerance: f64, most_steps: usize) -> Option<Estimate> {
        let transform = &body.placement.transform;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.axes;
        let turn_facing = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let squared_stretch =
            ((transform.axes.transpose() * transform.axes).abs() * DVec3::ONE).max_element();
        let stretch = squared_stretch.sqrt();
        // How far rounding, here and in placing them, may have moved the corners.
        let bounds = body.shape.bounds();
        let blur = two_to(-44) * (transform.magnitude_over(&bounds) + stretch * bounds.size().max_element());
        if !(two_to(-100)..two_to(100)).contains(&stretch) {
            return None;
        }
        let (twisting, spreading) =
            (2.5 * squared_stretch * stretch, 3.1 * squared_stretch * squared_stretch);

        let (mut near, mut far, mut error, mut steps) = (Winding::of_crossings(0), 0.0, 0.0, 0);
        let mut waiting = ArrayVec::<_, MOST_LEVELS>::new();
        waiting.push((1, &self.triangles[..]));
        while let Some((index, triangles)) = waiting.pop() {
            steps += 1;
            let plate = &self.plates[index];
            let arm = transform.point(plate.centre) - point;
            let distance = arm.length();
            let gap = distance - (plate.radius * stretch + blur);
            let (per_gap, per_cube) = (gap.recip(), (distance * distance * distance).recip());
            let doubt = plate.twist * twisting * per_cube
                + (plate.spread * spreading * per_gap * per_gap + plate.perimeter * stretch * blur)
                    * per_gap
                    * per_gap;
            if gap > two_to(-100) && doubt <= tolerance {
                far += (turn_facing * plate.facing).dot(arm) * per_cube;
                error += doubt;
            } else if steps > most_steps {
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

    pub fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.plates) + memory::bytes_of(&self.triangles)
    }
}

/// Orders `items` and fills the plates from `index` down. It recurses once for each halving.
fn fill(
    plates: &mut [Plate],
    index: usize,
    items: &mut [(DVec3, u32)],
    shape: &Shape,
    work: &Work,
) -> Result<(Plate, Moments)> {
    let whole = if items.len() <= LEAF_TRIANGLES {
        of_leaf(items, shape)
    } else {
        if items.len() >= 1024 {
            work.poll()?;
        }
        let (axis, half) =
            (Bounds::around(items.iter().map(|item| item.0)).size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = items.split_at_mut(half);
        joined(&[fill(plates, 2 * index, low, shape, work)?, fill(plates, 2 * index + 1, high, shape, work)?])
    };
    plates[index] = whole.0;
    Ok(whole)
}

#[inline(never)] // Keeps its array off the stack of the recursion.
fn of_leaf(items: &[(DVec3, u32)], shape: &Shape) -> (Plate, Moments) {
    let parts = items.iter().map(|item| of_triangle(shape.triangle(item.1)));
    joined(&parts.collect::<ArrayVec<_, LEAF_TRIANGLES>>())
}
