use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use plumbray::{Bounds, BuildOptions, Geometry, Mesh, Part};

pub type Point = [f64; 3];

/// Indexed triangles.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub parts: Vec<Part>,
}

impl Shape {
    pub fn new(positions: Vec<Point>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, parts: Vec::new() }
    }

    pub fn geometry(&self) -> Geometry<'_> {
        Geometry::new(&self.positions, &self.triangles).with_parts(&self.parts)
    }

    pub fn build(&self, build: &BuildOptions) -> Mesh {
        Mesh::new(&self.geometry(), build).unwrap()
    }

    pub fn mesh(&self) -> Mesh {
        self.build(&BuildOptions::default())
    }

    /// The middle of its bounds, and half their size.
    pub fn extent(&self) -> (DVec3, DVec3) {
        let bounds = self.bounds();
        (bounds.centre(), bounds.size() / 2.0)
    }

    pub fn placed(mut self, transform: &DAffine3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = place(transform, *position));
        self
    }

    /// The same triangles, with no vertex shared.
    pub fn unwelded(&self) -> Self {
        soup((0..self.triangles.len()).map(|triangle| self.triangle(triangle)))
    }

    /// The same triangles, with one vertex for each position.
    pub fn welded(&self) -> Self {
        let (mut numbers, mut positions) = (HashMap::new(), Vec::new());
        let mut number = |position: Point| {
            *numbers.entry(position.map(f64::to_bits)).or_insert_with(|| {
                positions.push(position);
                positions.len() as u32 - 1
            })
        };
        let triangles =
            (0..self.triangles.len()).map(|triangle| self.triangle(triangle).map(&mut number)).collect();
        Self { positions, triangles, parts: self.parts.clone() }
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.append(&other, |at| at);
        self
    }

    /// `corners`, as arrays.
    pub fn triangle(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize].into())
    }

    pub fn all_corners(&self) -> Vec<[DVec3; 3]> {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle)).collect()
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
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
        Self::new(positions, triangles)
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

pub fn soup<P: Into<Point>>(triangles: impl IntoIterator<Item = [P; 3]>) -> Shape {
    let positions: Vec<Point> = triangles.into_iter().flatten().map(Into::into).collect();
    let triangles = (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Shape { positions, triangles, parts: Vec::new() }
}

/// An instance's vertex is defined in doubles, with the operations in this order.
pub fn place(transform: &DAffine3, point: Point) -> Point {
    let (axes, [x, y, z]) = (transform.matrix3, point);
    (((axes.x_axis * x + axes.y_axis * y) + axes.z_axis * z) + transform.translation).into()
}
