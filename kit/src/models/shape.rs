use std::collections::HashMap;

use crate::api::Geometry;
use glam::DVec3;

/// Indexed triangles.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry::new(&self.positions, &self.triangles)
    }

    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize].into())
    }

    pub fn bounds(&self) -> Bounds {
        self.positions.iter().map(|&at| at.into()).collect()
    }

    pub fn append(&mut self, other: &Self, place: impl Fn([f64; 3]) -> [f64; 3]) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().copied().map(place));
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }

    /// Four triangles for each one, split at the middles of its edges.
    pub fn subdivided(&self) -> Self {
        let mut positions = self.positions.clone();
        let mut middles = HashMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                let [a, b] = [a, b].map(|vertex| DVec3::from(positions[vertex as usize]));
                positions.push(a.midpoint(b).into());
                positions.len() as u32 - 1
            })
        };
        let split = |&[a, b, c]: &[u32; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let triangles = self.triangles.iter().flat_map(split).collect();
        Self { positions, triangles }
    }
}

/// Several solids as one shape.
impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(pieces: I) -> Self {
        let mut whole = Self::default();
        pieces.into_iter().for_each(|piece| whole.append(&piece, |at| at));
        whole
    }
}

/// An axis-aligned box; `min > max` if it holds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |so_far, at| Self { min: so_far.min.min(at), max: so_far.max.max(at) })
    }
}
