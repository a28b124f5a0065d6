//! Hard clashes by brute force: moves are tried on a lattice, and bodies are shaved in closed form.
//! A body is a union of convex pieces, and two overlap if an edge of one passes through the other.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use crate::models::defects::{refined, spoiled};
use crate::models::figures::{Convex, Figure, fan, normal_of, ring};
use crate::models::{Shape, soup};
use crate::random::{Draw, Rng};

/// The oracle takes a sheet for a plate this thick.
const FOIL: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Box(DVec3),
    Prism { sides: usize, radius: f64, length: f64 },
    Tube { sides: usize, radius: f64, wall: f64, length: f64 },
    Sheet(f64, f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub form: Form,
    pub place: DAffine3,
}

/// What is taken off each face: `depth`, but no more than `share` of a thin wall.
#[derive(Clone, Copy)]
pub struct Shaving {
    pub depth: f64,
    pub share: f64,
}

pub const UNSHAVED: Shaving = Shaving { depth: 0.0, share: 0.0 };

impl Body {
    pub fn random(rng: &mut Rng) -> Self {
        let (size, sides) = (rng.point().abs() * 0.4 + 0.1, rng.pick(&[3, 4, 6, 12]));
        let form = match rng.u32(..5) {
            0 => Form::Box(size),
            1 => Form::Box(size.with_z(rng.pick(&[0.0005, 0.004]))),
            2 => Form::Prism { sides, radius: size.x, length: size.z },
            3 => Form::Tube {
                sides: sides.max(4),
                radius: size.x,
                wall: rng.pick(&[0.001, 0.008]),
                length: size.z,
            },
            _ => Form::Sheet(size.x, size.y),
        };
        Self { form, place: DAffine3::from_mat3(rng.rotation()) }
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { place: DAffine3::from_translation(by) * self.place, ..self }
    }

    fn pieces(&self, Shaving { depth, share }: Shaving) -> Vec<Convex> {
        let off = |thickness: f64| depth.min(share * thickness);
        let slant = |sides: usize| (PI / sides as f64).cos();
        let pieces = match self.form {
            Form::Box(half) => {
                [half.map(|half| half - off(2.0 * half))].map(|half| Convex::cuboid(-half, half)).into()
            }
            Form::Sheet(x, y) => {
                [DVec3::new(x - depth, y - depth, FOIL)].map(|half| Convex::cuboid(-half, half)).into()
            }
            Form::Prism { sides, radius, length } => {
                vec![Convex::prism(sides, radius - depth / slant(sides), [depth - length, length - depth])]
            }
            Form::Tube { sides, radius, wall, length } => {
                let radii = [radius - wall + off(wall), radius - off(wall)];
                let stave = |at: usize, z: f64| {
                    let ([inner, outer], next) =
                        (radii.map(|radius| ring(sides, radius, z)), (at + 1) % sides);
                    vec![inner[at], outer[at], outer[next], inner[next]]
                };
                (0..sides)
                    .map(|at| Convex::between(stave(at, depth - length), stave(at, length - depth)))
                    .collect()
            }
        };
        pieces.iter().map(|piece| piece.moved(self.place)).collect()
    }

    pub fn shape(&self, rng: &mut Rng, is_spoiled: bool) -> Shape {
        let figure = match self.form {
            Form::Sheet(x, y) => {
                let corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
                    .map(|(x, y)| self.place.transform_point3(DVec3::new(x, y, 0.0)));
                return refined(&soup(fan(&corners)), if is_spoiled { rng.u32(..4) } else { 0 });
            }
            Form::Tube { sides, radius, wall, length } => {
                Figure::tube(sides, [radius - wall, radius], [-length, length]).moved(self.place)
            }
            _ => Figure::of(self.pieces(UNSHAVED)),
        };
        match is_spoiled {
            true if rng.bool() => spoiled(rng, &figure),
            true => refined(&figure.shape(), rng.u32(1..4)),
            false => figure.shape(),
        }
    }
}

struct Piece {
    /// A point of each face, and its normal.
    planes: Vec<(DVec3, DVec3)>,
    edges: Vec<[DVec3; 2]>,
}

impl Piece {
    fn is_pierced_by(&self, other: &Self, shift: DVec3) -> bool {
        other.edges.iter().any(|&[from, to]| {
            let (mut entry, mut exit) = (0f64, 1f64);
            for &(point, normal) in &self.planes {
                let (room, slope) = ((point - from - shift).dot(normal), (to - from).dot(normal));
                match slope.partial_cmp(&0.0) {
                    Some(std::cmp::Ordering::Greater) => exit = exit.min(room / slope),
                    Some(std::cmp::Ordering::Less) => entry = entry.max(room / slope),
                    _ if room <= 0.0 => return false,
                    _ => {}
                }
            }
            entry < exit
        })
    }
}

/// Two elements, each of some bodies.
pub struct Oracle([Vec<Piece>; 2]);

impl Oracle {
    pub fn new(elements: [&[Body]; 2], shaving: Shaving) -> Self {
        let piece = |Convex(faces): Convex| Piece {
            planes: faces.iter().map(|face| (face[0], normal_of(face))).collect(),
            edges: faces
                .iter()
                .flat_map(|face| (0..face.len()).map(|at| [face[at], face[(at + 1) % face.len()]]))
                .collect(),
        };
        Self(elements.map(|bodies| bodies.iter().flat_map(|body| body.pieces(shaving)).map(piece).collect()))
    }

    fn pair_overlaps(&self, [a, b]: [usize; 2], shift: DVec3) -> bool {
        let (a, b) = (&self.0[0][a], &self.0[1][b]);
        b.is_pierced_by(a, shift) || a.is_pierced_by(b, -shift)
    }

    fn overlapping_pair(&self, shift: DVec3) -> Option<[usize; 2]> {
        let mut pairs = (0..self.0[0].len()).flat_map(|a| (0..self.0[1].len()).map(move |b| [a, b]));
        pairs.find(|&pair| self.pair_overlaps(pair, shift))
    }

    /// Once the first has moved.
    pub fn overlap(&self, shift: DVec3) -> bool {
        self.overlapping_pair(shift).is_some()
    }

    pub fn freeing_move(&self, radius: f64, steps: i32) -> Option<DVec3> {
        let mut latest = [0, 0];
        lattice(radius, steps).find(|&shift| {
            !self.pair_overlaps(latest, shift)
                && self.overlapping_pair(shift).map(|pair| latest = pair).is_none()
        })
    }

    /// Whether a point is in an element, or within about `reach` of it.
    pub fn holds(&self, element: usize, point: DVec3, reach: f64) -> bool {
        self.0[element]
            .iter()
            .any(|piece| piece.planes.iter().all(|&(at, normal)| (point - at).dot(normal) <= reach))
    }
}

/// The points of a cubic lattice, with those outside a ball drawn in to its surface.
pub fn lattice(radius: f64, steps: i32) -> impl Iterator<Item = DVec3> {
    let range = move || (-steps..=steps).map(move |step| f64::from(step) / f64::from(steps));
    let cube =
        range().flat_map(move |x| range().flat_map(move |y| range().map(move |z| DVec3::new(x, y, z))));
    cube.map(move |point| point.clamp_length_max(1.0) * radius)
}
