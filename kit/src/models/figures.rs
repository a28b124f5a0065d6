//! Solids whose material is known in closed form: convex pieces, less convex cavities.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use crate::models::{Shape, soup};
use crate::random::{Draw, Rng};

/// Corners in order, anticlockwise seen from the front.
pub type Face = Vec<DVec3>;

/// A convex polyhedron, as its faces.
#[derive(Clone)]
pub struct Convex(pub Vec<Face>);

pub fn normal_of(face: &Face) -> DVec3 {
    face.windows(2).map(|pair| (pair[0] - face[0]).cross(pair[1] - face[0])).sum::<DVec3>().normalize()
}

pub fn reversed(face: &Face) -> Face {
    face.iter().rev().copied().collect()
}

pub fn fan(face: &[DVec3]) -> Vec<[DVec3; 3]> {
    (2..face.len()).map(|at| [face[0], face[at - 1], face[at]]).collect()
}

/// Unwelded.
pub fn shape_of<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Shape {
    soup(faces.into_iter().flat_map(|face| fan(face)))
}

/// A regular polygon about the z axis.
pub fn ring(sides: usize, radius: f64, z: f64) -> Face {
    let corner = |at: usize| (TAU * at as f64 / sides as f64).sin_cos();
    (0..sides).map(corner).map(|(sin, cos)| DVec3::new(radius * cos, radius * sin, z)).collect()
}

/// The quads from one ring to the next.
pub fn band(low: &Face, high: &Face) -> Vec<Face> {
    let next = |at: usize| (at + 1) % low.len();
    (0..low.len()).map(|at| vec![low[at], low[next(at)], high[next(at)], high[at]]).collect()
}

impl Convex {
    /// Its first face is the lower end, and its second the upper.
    pub fn between(low: Face, high: Face) -> Self {
        let sides = band(&low, &high);
        Self([reversed(&low), high].into_iter().chain(sides).collect())
    }

    pub fn cuboid(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        let level = |z| {
            [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)].map(|(x, y)| DVec3::new(x, y, z))
        };
        Self::between(level(min.z).into(), level(max.z).into())
    }

    pub fn prism(sides: usize, radius: f64, [low, high]: [f64; 2]) -> Self {
        Self::between(ring(sides, radius, low), ring(sides, radius, high))
    }

    pub fn moved(&self, motion: DAffine3) -> Self {
        Self(self.0.iter().map(|face| face.iter().map(|&at| motion.transform_point3(at)).collect()).collect())
    }

    /// Negative inside, and never more in size than the distance to the surface.
    pub fn height(&self, point: DVec3) -> f64 {
        self.0.iter().map(|face| normal_of(face).dot(point - face[0])).fold(f64::MIN, f64::max)
    }

    /// Where a line enters and leaves. The first is the greater if it misses.
    pub fn chord(&self, origin: DVec3, direction: DVec3) -> [f64; 2] {
        self.0.iter().fold([f64::MIN, f64::MAX], |[entry, exit], face| {
            let slope = normal_of(face).dot(direction);
            let t = normal_of(face).dot(face[0] - origin) / slope;
            if slope < 0.0 { [entry.max(t), exit] } else { [entry, exit.min(t)] }
        })
    }
}

#[derive(Clone, Default)]
pub struct Figure {
    /// Each with its cavities.
    pub solids: Vec<(Convex, Vec<Convex>)>,
    /// What the host gives, shell by shell.
    pub shells: Vec<Vec<Face>>,
    /// Faces within the material.
    pub partitions: Vec<Face>,
    /// Whether one shell lies within another, so that the way it faces means something.
    pub is_nested: bool,
}

impl Figure {
    pub fn of(solids: impl IntoIterator<Item = Convex>) -> Self {
        let solids: Vec<_> = solids.into_iter().map(|solid| (solid, Vec::new())).collect();
        Self { shells: solids.iter().map(|(solid, _)| solid.0.clone()).collect(), solids, ..Self::default() }
    }

    pub fn hollow(solid: Convex, cavity: Convex) -> Self {
        let shells = vec![solid.0.clone(), cavity.0.iter().map(reversed).collect()];
        Self { solids: vec![(solid, vec![cavity])], shells, partitions: Vec::new(), is_nested: true }
    }

    /// A pipe along z, as one shell with ring-shaped ends.
    pub fn tube(sides: usize, [inner, outer]: [f64; 2], [low, high]: [f64; 2]) -> Self {
        let rings = [(outer, low), (outer, high), (inner, high), (inner, low), (outer, low)]
            .map(|(r, z)| ring(sides, r, z));
        let bore = Convex::prism(sides, inner, [low - 1.0, high + 1.0]);
        let shells = vec![rings.windows(2).flat_map(|pair| band(&pair[0], &pair[1])).collect()];
        Self {
            solids: vec![(Convex::prism(sides, outer, [low, high]), vec![bore])],
            shells,
            ..Self::default()
        }
    }

    /// Without the first faces of each shell, which are its ends.
    pub fn uncapped(mut self, ends: usize) -> Self {
        self.shells.iter_mut().for_each(|shell| drop(shell.drain(..ends)));
        self
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.solids.extend(other.solids);
        self.shells.extend(other.shells);
        self.partitions.extend(other.partitions);
        self.is_nested |= other.is_nested;
        self
    }

    pub fn moved(&self, motion: DAffine3) -> Self {
        let faces = |faces: &Vec<Face>| Convex(faces.clone()).moved(motion).0;
        let solid = |(solid, cavities): &(Convex, Vec<Convex>)| {
            (solid.moved(motion), cavities.iter().map(|cavity| cavity.moved(motion)).collect())
        };
        let (solids, shells) =
            (self.solids.iter().map(solid).collect(), self.shells.iter().map(faces).collect());
        Self { solids, shells, partitions: faces(&self.partitions), is_nested: self.is_nested }
    }

    pub fn shape(&self) -> Shape {
        shape_of(self.shells.iter().flatten()).welded()
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Convex> {
        self.solids.iter().flat_map(|(solid, cavities)| cavities.iter().chain([solid]))
    }

    pub fn holds(&self, point: DVec3) -> bool {
        let within = |piece: &Convex| piece.height(point) < 0.0;
        self.solids.iter().any(|(solid, cavities)| within(solid) && !cavities.iter().any(within))
    }

    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        self.pieces().any(|piece| piece.height(point).abs() < reach)
    }

    /// The length of a line that lies in the material.
    pub fn length_along(&self, origin: DVec3, direction: DVec3) -> f64 {
        let chords =
            self.pieces().map(|piece| piece.chord(origin, direction)).filter(|[entry, exit]| entry < exit);
        let mut cuts: Vec<f64> = chords.flatten().collect();
        cuts.sort_by(f64::total_cmp);
        let held = cuts.windows(2).filter(|pair| self.holds(origin + direction * pair[0].midpoint(pair[1])));
        held.map(|pair| pair[1] - pair[0]).sum()
    }

    /// Within the cube from -1 to 1.
    pub fn random(rng: &mut Rng) -> Self {
        let half = DVec3::from([(); 3].map(|()| rng.pick(&[0.125, 0.3, 0.5, 1.0])));
        let (block, sides) = (Convex::cuboid(-half, half), rng.pick(&[3, 5, 8, 16, 24]));
        let (radius, ends) = (half.x.min(0.6), [-half.z.min(0.6), half.z.min(0.6)]);
        let part =
            |min: [f64; 3], max: [f64; 3]| Convex::cuboid(half * DVec3::from(min), half * DVec3::from(max));
        let kind = rng.u32(..13);
        println!("figure {kind}, {sides} sides, {half}");
        match kind {
            0 => Self::of([block]).uncapped(rng.usize(..=2)),
            1 => Self::of([Convex::prism(sides, radius, ends)]).uncapped(rng.usize(..=2)),
            2 => {
                let mitre = |z: f64| {
                    ring(sides, radius / 2.0, 0.0).into_iter().map(|at| at.with_z(z + at.x * z)).collect()
                };
                Self::of([Convex::between(mitre(-0.6), mitre(0.7))]).uncapped(2)
            }
            3 => Self::hollow(block, part([-0.5, -0.75, -0.25], [0.75, 0.5, 0.5])),
            4 => {
                let island = Self::of([part([-0.3; 3], [0.2; 3])]);
                Self::hollow(block, part([-0.6; 3], [0.7; 3])).joined(island)
            }
            5 => Self::tube(sides, [radius * rng.pick(&[0.5, 0.9]), radius], ends),
            6 => Self::hollow(Convex::prism(sides, radius, ends), Convex::prism(sides, radius * 0.7, ends))
                .uncapped(2),
            7 => Self::of([part([-1.0; 3], [0.5; 3]), part([-0.25, -0.5, -0.75], [1.0, 1.0, 0.25])]),
            8 => Self::of([
                part([-1.0; 3], [0.0, 1.0, 1.0]),
                part([0.0, -1.0, -1.0], [1.0, rng.pick(&[0.25, 1.0]), 1.0]),
            ]),
            9 => Self::of([part([-1.0; 3], [0.0, 0.0, 1.0]), part([0.0, 0.0, -1.0], [1.0; 3])]),
            10 => {
                let open = Self::of([part([-1.0; 3], [0.0, 1.0, 1.0])]).uncapped(rng.usize(1..=2));
                open.joined(Self::of([part([0.0, -1.0, -1.0], [1.0; 3])]))
            }
            11 => Self::of([part([-1.0; 3], [1.0, 0.0, 0.0]), part([-1.0, -1.0, 0.0], [0.0, 1.0, 1.0])])
                .uncapped(2),
            _ => {
                // Three bays, whose faces meet the partitions at their edges.
                let levels =
                    [-1.0, -0.25, 0.5, 1.0].map(|z| part([-1.0, -1.0, z], [1.0, 1.0, z]).0[1].clone());
                let bays = levels.windows(2).flat_map(|pair| band(&pair[0], &pair[1]));
                let shell = [reversed(&levels[0]), levels[3].clone()].into_iter().chain(bays).collect();
                Self { shells: vec![shell], partitions: levels[1..3].to_vec(), ..Self::of([block]) }
            }
        }
    }
}
