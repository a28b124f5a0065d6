//! Reading a mesh back.

use super::hit::unsigned_zeros;
use super::mesh::Mesh;
use crate::error::{Error, Result};
use crate::memory;
use crate::mesh::{Part, Shape};
use crate::simd::Out;
use std::sync::Arc;

const EMPTY_PART: Part = Part { first_triangle: 0, triangle_count: 0, tag: 0 };

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshArrays {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// A part without triangles is all zeros.
    pub parts: Vec<Part>,
}

impl Mesh {
    pub fn arrays(&self) -> Result<MeshArrays> {
        let contents = self.contents();
        let [vertices, triangles, parts] = contents.counts();
        let (mut positions, mut triangles, mut parts) = (
            memory::filled([0.0; 3], vertices)?,
            memory::filled([0; 3], triangles)?,
            memory::filled(EMPTY_PART, parts)?,
        );
        contents.copy_into(Out::slice(&mut positions), Out::slice(&mut triangles), Out::slice(&mut parts));
        Ok(MeshArrays { positions, triangles, parts })
    }

    /// The name that a part had in its file. It is empty if the mesh was not loaded.
    pub fn part_name(&self, part: u32) -> Result<String> {
        self.contents().part_name(part).map(String::from)
    }

    pub(crate) fn contents(&self) -> MeshContents {
        MeshContents(self.live().shape().clone())
    }
}

/// A mesh at one moment, so that its counts and its arrays agree.
pub(crate) struct MeshContents(Arc<Shape>);

impl MeshContents {
    /// Of vertices, triangles and parts.
    pub(crate) fn counts(&self) -> [usize; 3] {
        [self.0.positions().len(), self.0.triangles().len(), self.0.parts().count()]
    }

    /// Each array is empty, or as long as its count.
    pub(crate) fn copy_into(
        &self,
        positions: &mut [Out<[f64; 3]>],
        triangles: &mut [Out<[u32; 3]>],
        parts: &mut [Out<Part>],
    ) {
        let shape = &self.0;
        positions.iter_mut().zip(shape.positions()).for_each(|(out, &at)| out.set(unsigned_zeros(at).into()));
        triangles.iter_mut().zip(shape.triangles()).for_each(|(out, &vertices)| out.set(vertices));
        if !parts.is_empty() {
            parts.iter_mut().for_each(|out| out.set(EMPTY_PART));
            shape.parts().filled().iter().for_each(|&(part, number)| parts[number as usize].set(part));
        }
    }

    pub(crate) fn part_name(&self, part: u32) -> Result<&str> {
        let count = self.0.parts().count();
        if part as usize >= count {
            return Err(Error::Argument(format!("there is no part {part}: the mesh has {count}")));
        }
        Ok(self.0.extras().map_or("", |extras| extras.part_name(part as usize)))
    }
}
