//! What a file holds besides triangles: normals, UVs, colours and part names.

use crate::error::Result;
use crate::memory::{self, MakeRoom, TryPush};
use glam::DVec3;

pub const NO_VALUE: u32 = u32::MAX;

/// Values that are indexed apart from the vertices, so that they can jump at an edge.
#[derive(Default)]
pub struct CornerValues {
    /// NaN where the file gives no usable value.
    pub values: Vec<DVec3>,
    /// For each triangle up to the last that has values, three indices. One that is past the values,
    /// such as `NO_VALUE`, leaves the triangle without any.
    pub corners: Vec<[u32; 3]>,
}

impl CornerValues {
    pub fn of_triangle(&self, triangle: u32) -> Option<[DVec3; 3]> {
        three_of(&self.values, *self.corners.get(triangle as usize)?)
    }
}

fn three_of(values: &[DVec3], [a, b, c]: [u32; 3]) -> Option<[DVec3; 3]> {
    Some([*values.get(a as usize)?, *values.get(b as usize)?, *values.get(c as usize)?])
}

#[derive(Default)]
pub struct Extras {
    pub normals: CornerValues,
    pub uvs: CornerValues,
    /// For each vertex up to the last that has one, its colour or NaN.
    pub colours: Vec<DVec3>,
    /// The parts' names, end to end.
    names: String,
    name_ends: Vec<usize>,
}

impl Extras {
    pub fn colours_of(&self, vertices: [u32; 3]) -> Option<[DVec3; 3]> {
        three_of(&self.colours, vertices)
    }

    pub fn add_part_name(&mut self, pieces: &[&str]) -> Result<()> {
        self.names.make_room(pieces.iter().map(|piece| piece.len()).sum())?;
        self.names.extend(pieces.iter().copied());
        self.name_ends.try_push(self.names.len())
    }

    pub fn part_name(&self, part: usize) -> &str {
        &self.names[part.checked_sub(1).map_or(0, |before| self.name_ends[before])..self.name_ends[part]]
    }

    pub fn shrink_to_fit(&mut self) {
        self.colours.shrink_to_fit();
        for CornerValues { values, corners } in [&mut self.normals, &mut self.uvs] {
            values.shrink_to_fit();
            corners.shrink_to_fit();
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let indexed = [&self.normals, &self.uvs]
            .map(|CornerValues { values, corners }| memory::bytes_of(values) + memory::bytes_of(corners));
        let names = self.names.capacity() + memory::bytes_of(&self.name_ends);
        size_of::<Self>() + indexed[0] + indexed[1] + memory::bytes_of(&self.colours) + names
    }
}
