//! A borrowed indexed triangle mesh: the input from which a shape's cached structures are built.

use super::Parts;
use crate::exact::{Bounds, Triangle};
use glam::DVec3;

#[derive(Clone, Copy)]
pub struct IndexedMesh<'a> {
    pub positions: &'a [DVec3],
    pub triangles: &'a [[u32; 3]],
    pub parts: &'a Parts,
    /// The box of the triangles that can be hit.
    pub bounds: &'a Bounds,
}

impl IndexedMesh<'_> {
    /// The triangles that can be hit.
    pub fn hittable(self) -> impl Iterator<Item = u32> {
        (0..self.triangles.len() as u32).filter(move |&triangle| self.parts.admit(triangle))
    }

    #[inline(always)]
    pub fn triangle(self, index: u32) -> Triangle {
        let [a, b, c] = self.triangles[index as usize];
        Triangle([self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]])
    }
}
