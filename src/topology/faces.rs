//! A view of a mesh's welded triangles, and the area, volume and orientation of sets of them.

use crate::exact::{Bounds, Triangle, two_to};
use crate::measure::{given_rounding_of, noise_of, perpendicular_part};
use glam::DVec3;

#[derive(Clone, Copy)]
pub struct Faces<'a> {
    pub positions: &'a [DVec3],
    pub corners: &'a [[u32; 3]],
}

impl Faces<'_> {
    #[inline(always)]
    pub fn point(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize]
    }

    #[inline(always)]
    pub fn triangle(&self, face: u32) -> Triangle {
        Triangle(self.corners[face as usize].map(|vertex| self.point(vertex)))
    }

    /// The face's least width.
    pub fn height(&self, face: u32) -> f64 {
        let Triangle([a, b, c]) = self.triangle(face);
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        if longest > 0.0 { ((b - a).cross(c - a).length_squared() / longest).sqrt() } else { 0.0 }
    }

    /// The vertex that is opposite a side.
    pub fn apex(&self, side: u32) -> u32 {
        self.corners[side as usize / 3][(side as usize + 2) % 3]
    }

    /// The ends of a side, in its own direction.
    pub fn line(&self, side: u32) -> [DVec3; 2] {
        let corners = self.triangle(side / 3).0;
        [side % 3, (side + 1) % 3].map(|corner| corners[corner as usize])
    }

    /// The unit vector from a side into its face, and the height of the opposite corner.
    pub fn conormal(&self, side: u32) -> (DVec3, f64) {
        let ([from, to], apex) = (self.line(side), self.triangle(side / 3).0[(side as usize + 2) % 3]);
        let (conormal, height) = perpendicular_part(apex - from, to - from).normalize_and_length();
        if height > 0.0 { (conormal, height) } else { (DVec3::ZERO, 0.0) }
    }
}

/// Sums over oriented faces.
#[derive(Clone, Copy)]
pub struct Measures {
    /// A point of the first face, so that map coordinates cost no digits.
    origin: DVec3,
    /// The signed volume of the cone from the origin over the faces.
    pub volume: f64,
    vector_area: DVec3,
    pub area: f64,
    /// The area that the host gave this way round, less what it gave reversed.
    pub vote: f64,
    /// How far rounding or repair may have moved a vertex.
    pub vertex_error: f64,
    /// How far the vertex error may have changed the volume.
    displaced_volume: f64,
    pub bounds: Bounds,
}

impl Measures {
    pub const EMPTY: Self = Self {
        origin: DVec3::ZERO,
        volume: 0.0,
        vector_area: DVec3::ZERO,
        area: 0.0,
        vote: 0.0,
        vertex_error: 0.0,
        displaced_volume: 0.0,
        bounds: Bounds::EMPTY,
    };

    #[inline(always)]
    pub fn of(triangle: Triangle) -> Self {
        let [a, b, c] = triangle.0;
        let vector_area = (b - a).cross(c - a) * 0.5;
        let area = vector_area.length();
        Self { origin: a, vector_area, area, vote: area, bounds: triangle.bounds(), ..Self::EMPTY }
    }

    pub fn with_vertex_error(self, vertex_error: f64) -> Self {
        Self { vertex_error, displaced_volume: vertex_error * self.area, ..self }
    }

    /// The measures of a face that the host did not give, which has no vote.
    pub fn of_cap(triangle: Triangle) -> Self {
        Self { vote: 0.0, ..Self::of(triangle) }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, is_reversed: bool) {
        if self.bounds.is_empty() {
            self.origin = other.origin;
        }
        let sign = if is_reversed { -1.0 } else { 1.0 };
        self.volume += sign * (other.volume + (other.origin - self.origin).dot(other.vector_area) / 3.0);
        self.vector_area += other.vector_area * sign;
        self.area += other.area;
        self.vote += sign * other.vote;
        self.vertex_error = self.vertex_error.max(other.vertex_error);
        self.displaced_volume += other.displaced_volume;
        self.bounds = self.bounds.union(other.bounds);
    }

    /// The vertex error, or the noise of the coordinates if that is more.
    pub fn error(&self) -> f64 {
        self.vertex_error.max(noise_of(&self.bounds))
    }

    /// How far these faces may protrude from others that they are meant to touch.
    pub fn reach(&self) -> f64 {
        2.0 * self.error().max(given_rounding_of(&self.bounds))
    }

    /// A unit vector if the faces all face one way, and otherwise shorter.
    pub fn mean_normal(&self) -> DVec3 {
        self.vector_area / self.area
    }

    /// Whether closed faces enclose no more than two copies of one surface would.
    pub fn is_flat(&self) -> bool {
        // Two copies that face the same way cannot be a solid's two sides, and may differ as two meshes of a
        // curved face do.
        if self.vote.abs() < self.area / 16.0 {
            self.is_thin()
        } else {
            self.volume.abs() <= self.volume_error()
        }
    }

    /// Whether closed faces enclose no more than two meshes of one curved surface might.
    pub fn is_thin(&self) -> bool {
        self.volume.abs() <= self.volume_error() + self.area * self.area.sqrt() * two_to(-11)
    }

    pub fn volume_error(&self) -> f64 {
        self.displaced_volume + self.volume_rounding()
    }

    /// The part of the volume's error that is not due to repair.
    pub fn volume_rounding(&self) -> f64 {
        self.area * noise_of(&self.bounds).max(self.area.sqrt() * two_to(-22))
    }

    /// 1 if most of the area was given this way round, -1 if reversed, and 0 for neither.
    pub fn facing(&self) -> i8 {
        if self.vote.abs() > self.area * two_to(-10) { self.vote.signum() as i8 } else { 0 }
    }
}
