//! Small random meshes, plain and nasty.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use plumbray::Part;

use super::shape::{Shape, soup};
use super::solids::{cuboid, quad};
use crate::random::{Draw, Rng};

impl Shape {
    /// Runs of triangles as parts, with gaps between some.
    pub fn with_random_parts(mut self, rng: &mut Rng) -> Self {
        let (mut first_triangle, end) = (0, self.triangles.len() as u32);
        while first_triangle < end {
            let triangle_count = rng.u32(1..=8).min(end - first_triangle);
            self.parts.push(Part { first_triangle, triangle_count, tag: rng.u64(..) });
            first_triangle += triangle_count + rng.pick(&[0, 0, 2]);
        }
        self
    }
}

/// A closed, bumpy ball round the origin, of `4 * rings * rings` triangles and a radius from 0.7 to 1.
pub fn ball(rng: &mut Rng, rings: u32) -> Shape {
    let around = 2 * rings;
    let mut shape = Shape { positions: vec![[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]], ..Shape::default() };
    let vertex = |ring: u32, step: u32| 2 + ring * around + step % around;
    for ring in 0..rings {
        let (radius, z) = (PI * f64::from(ring + 1) / f64::from(rings + 1)).sin_cos();
        for step in 0..around {
            let (y, x) = (TAU * f64::from(step) / f64::from(around)).sin_cos();
            shape.positions.push((DVec3::new(x * radius, y * radius, z) * rng.between(0.7, 1.0)).into());
            let [here, next] = [vertex(ring, step), vertex(ring, step + 1)];
            if ring == 0 {
                shape.triangles.push([0, here, next]);
            }
            if ring + 1 == rings {
                shape.triangles.push([1, next, here]);
            } else {
                shape.triangles.extend(quad([
                    here,
                    vertex(ring + 1, step),
                    vertex(ring + 1, step + 1),
                    next,
                ]));
            }
        }
    }
    shape
}

/// Stepped ground over the square from -1 to 1, of `2 * cells * cells` triangles.
pub fn terrain(rng: &mut Rng, cells: u32) -> Shape {
    let mut shape = Shape::default();
    let across = |line: u32| f64::from(2 * line) / f64::from(cells) - 1.0;
    for row in 0..=cells {
        for column in 0..=cells {
            let at = shape.positions.len() as u32;
            let height = rng.pick(&[0.0, 0.0, 0.0, 1.0, 2.0]) / f64::from(cells);
            shape.positions.push([across(column), across(row), height]);
            if row < cells && column < cells {
                shape.triangles.extend(quad([at, at + 1, at + cells + 2, at + cells + 1]));
            }
        }
    }
    shape
}

fn random_soup(rng: &mut Rng, triangle: impl Fn(&mut Rng) -> [DVec3; 3]) -> Shape {
    soup((0..rng.usize(1..50)).map(|_| triangle(rng)))
}

/// Boxes on a lattice, with flush and overlapping faces.
pub fn blocks(rng: &mut Rng) -> Shape {
    (0..rng.usize(1..6)).fold(Shape::default(), |shape, _| {
        let min = rng.lattice_point(2.0) * 0.5;
        shape.joined(cuboid(min, min + (rng.lattice_point(1.0) + 2.0) * 0.25))
    })
}

pub fn scattered(rng: &mut Rng) -> Shape {
    random_soup(rng, |rng| {
        let (centre, size) = (rng.point(), rng.pick(&[0.05, 0.3, 2.0]));
        [(); 3].map(|()| centre + rng.point() * size)
    })
}

/// Corners from a coarse lattice: coplanar, repeated and zero-area triangles abound.
pub fn lattice(rng: &mut Rng) -> Shape {
    random_soup(rng, |rng| [(); 3].map(|()| rng.lattice_point(1.0)))
}

/// Needles and caps, down to a width of nothing but rounding.
pub fn slivers(rng: &mut Rng) -> Shape {
    random_soup(rng, |rng| {
        let (a, b) = (rng.point(), rng.point());
        let width = rng.pick(&[1e-4, 1e-7, 1e-10, 1e-13, 1e-16, 0.0]);
        [a, b, a.lerp(b, rng.pick(&[0.0, 0.3, 0.5, 1.0])) + rng.point() * width]
    })
}

/// A lattice whose zeros are tiny values.
pub fn dusty(rng: &mut Rng) -> Shape {
    let mut shape = if rng.bool() { lattice(rng) } else { blocks(rng) };
    for value in shape.positions.as_flattened_mut().iter_mut().filter(|value| **value == 0.0) {
        *value = rng.dust();
    }
    shape
}

/// Details down to 1e-15 of the whole, nested round the origin.
pub fn nested(rng: &mut Rng) -> Shape {
    random_soup(rng, |rng| {
        let size = 10f64.powi(rng.i32(-15..=0));
        [(); 3].map(|()| rng.point() * size)
    })
}

/// Any of the above, of about unit size and under a hundred triangles.
pub fn any_shape(rng: &mut Rng) -> Shape {
    let makers: [fn(&mut Rng) -> Shape; 8] =
        [blocks, scattered, lattice, slivers, dusty, nested, |rng| ball(rng, 3), |rng| terrain(rng, 4)];
    let shape = rng.pick(&makers)(rng);
    if rng.one_in(5) { shape.with_random_parts(rng) } else { shape }
}
