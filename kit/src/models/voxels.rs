//! Solids made of unit cubes, where what is inside can be looked up, meshed in all the ways that hosts do.

use glam::{DMat3, DVec3, IVec3};

use crate::models::{MAP, Shape, cuboid, soup};
use crate::random::{Draw, Rng};

pub const SIZE: i32 = 3;
pub const CRACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meshing {
    Closed,
    InsideOut,
    SomeFlipped,
    /// Every cube is whole, so faces lie back to back within the solid.
    Blocks,
    TJunctions,
    /// T-junctions, and every corner of every face moved by up to `CRACK`.
    Cracked,
}

pub struct Voxels(pub Vec<IVec3>);

impl Voxels {
    pub fn random(rng: &mut Rng) -> Self {
        let (fill, cell) =
            (rng.pick(&[0.3, 0.6, 0.85]), |i| IVec3::new(i % SIZE, i / SIZE % SIZE, i / SIZE / SIZE));
        Self((0..SIZE.pow(3)).filter(|&i| i == 0 || rng.f64() < fill).map(cell).collect())
    }

    /// For a point on no face.
    pub fn holds(&self, point: DVec3) -> bool {
        self.0.contains(&point.floor().as_ivec3())
    }

    /// How many of the eight points `margin` away on every axis it holds.
    pub fn count_around(&self, point: DVec3, margin: f64) -> usize {
        let away =
            |corner: i32| DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -margin } else { margin }));
        (0..8).filter(|&corner| self.holds(point + away(corner))).count()
    }

    pub fn shape(&self, rng: &mut Rng, meshing: Meshing) -> Shape {
        if meshing == Meshing::Blocks {
            return self.0.iter().fold(Shape::default(), |shape, cell| {
                shape.joined(cuboid(cell.as_dvec3(), cell.as_dvec3() + 1.0))
            });
        }
        let (mut triangles, mut flipped_in_the_middle) = (Vec::new(), 0);
        for (cell, axis, sign) in
            self.0.iter().flat_map(|&cell| (0..6).map(move |i| (cell, i / 2, i as i32 % 2 * 2 - 1)))
        {
            if self.0.contains(&(cell + IVec3::AXES[axis] * sign)) {
                continue;
            }
            let start = cell.as_dvec3() + DVec3::AXES[axis] * f64::from(sign.max(0));
            let mut is_flipped = meshing == Meshing::SomeFlipped && rng.one_in(3);
            // With most of its walls flipped, a cavity would be a solid within a solid.
            if is_flipped && cell + IVec3::AXES[axis] * sign == IVec3::ONE {
                flipped_in_the_middle += 1;
                is_flipped = flipped_in_the_middle <= 3;
            }
            is_flipped |= meshing == Meshing::InsideOut;
            let [u, v] = if (sign > 0) != is_flipped { [1, 2] } else { [2, 1] }
                .map(|turn| DVec3::AXES[(axis + turn) % 3]);
            let pieces = if matches!(meshing, Meshing::TJunctions | Meshing::Cracked) {
                rng.pick(&[1, 2, 4])
            } else {
                1
            };
            for piece in 0..pieces {
                let [low, high] =
                    [piece, piece + 1].map(|at| start + u * (f64::from(at) / f64::from(pieces)));
                let jitter = if meshing == Meshing::Cracked { CRACK } else { 0.0 };
                let mut quad = [low, high, high + v, low + v].map(|corner| corner + rng.point() * jitter);
                quad.rotate_left(rng.usize(..2));
                triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
            }
        }
        rng.shuffle(&mut triangles);
        soup(triangles)
    }
}

/// Axes and an origin that round no point of a fine lattice, so that slanted faces stay exactly flat.
pub fn exact_site(rng: &mut Rng) -> (DMat3, DVec3) {
    let axes = [
        DMat3::IDENTITY,
        DMat3::from_diagonal(DVec3::new(-2.0, 1.0, 0.5)),
        DMat3::from_cols(DVec3::new(1.0, 2.0, 2.0), DVec3::new(2.0, 1.0, -2.0), DVec3::new(-2.0, 2.0, -1.0)),
    ];
    (rng.pick(&axes), rng.pick(&[DVec3::ZERO, MAP]))
}

/// A point of the half-unit lattice in and around the cubes.
pub fn lattice_point(rng: &mut Rng) -> DVec3 {
    let step = rng.pick(&[1, 1, 2]);
    DVec3::from([(); 3].map(|()| f64::from(rng.i32(0..=SIZE * step)) / f64::from(step)))
}

pub fn lattice_direction(rng: &mut Rng) -> DVec3 {
    let directions = [rng.pick(&DVec3::AXES) * rng.sign(), rng.lattice_point(1.0), rng.lattice_point(2.0)];
    Some(rng.pick(&directions)).filter(|&direction| direction != DVec3::ZERO).unwrap_or(DVec3::Z)
}
