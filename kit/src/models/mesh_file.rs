//! STL and OBJ files, which the library reads.

use std::collections::HashMap;
use std::path::Path;

use glam::DAffine3;
use plumbray::{BuildOptions, Mesh, MeshArrays, Result, Tags, TreeKind};

use super::model::Model;
use super::shape::Shape;

impl Model {
    /// Each part of the file is an element, numbered from 0. Gives their names too.
    pub fn load(path: &Path) -> Result<(Self, Vec<String>)> {
        let mesh = Mesh::load(path, &BuildOptions::tree(TreeKind::None))?;
        let MeshArrays { positions, triangles, parts } = mesh.arrays()?;
        if parts.is_empty() {
            return Ok((Shape::new(positions, triangles).into(), Vec::new()));
        }
        let (mut model, mut names) = (Self::default(), Vec::new());
        for (shape, part) in parts.iter().enumerate() {
            let own = &triangles[part.first_triangle as usize..][..part.triangle_count as usize];
            model.shapes.push(with_own_vertices(own, &positions));
            let tags = Tags { element: part.tag, ..Tags::default() };
            model.place(shape, tags, DAffine3::IDENTITY);
            names.push(mesh.part_name(shape as u32)?);
        }
        Ok((model, names))
    }
}

fn with_own_vertices(triangles: &[[u32; 3]], all_positions: &[[f64; 3]]) -> Shape {
    let (mut positions, mut numbers) = (Vec::new(), HashMap::new());
    let mut renumber = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            positions.push(all_positions[vertex as usize]);
            positions.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
    Shape::new(positions, triangles)
}
