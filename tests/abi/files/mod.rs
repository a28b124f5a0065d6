//! STL and OBJ files, and reading a mesh back.

mod attributes;
mod calls;
mod fuzz;
mod obj;
mod padding;
mod polygons;
mod real;
mod stl;

use glam::DVec3;
use plumbray::ffi::PLUMB_ERROR_FORMAT;
use plumbray::*;

use crate::support::assert_fails;

type Corners = [[f64; 3]; 3];

fn load(bytes: impl AsRef<[u8]>) -> Result<Mesh> {
    Mesh::load_memory(bytes.as_ref(), &BuildOptions::tree(TreeKind::None))
}

#[track_caller]
fn corners(bytes: impl AsRef<[u8]>) -> Vec<Corners> {
    corners_of(&load(bytes).unwrap())
}

fn corners_of(mesh: &Mesh) -> Vec<Corners> {
    let MeshArrays { positions, triangles, .. } = mesh.arrays().unwrap();
    triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize])).collect()
}

/// Each part's name, first triangle and triangle count.
fn parts(mesh: &Mesh) -> Vec<String> {
    let describe = |(number, part): (u32, Part)| {
        assert_eq!(part.tag, number.into());
        format!("{} {}+{}", mesh.part_name(number).unwrap(), part.first_triangle, part.triangle_count)
    };
    (0..).zip(mesh.arrays().unwrap().parts).map(describe).collect()
}

fn area_vector(corners: &Corners) -> DVec3 {
    let [a, b, c] = corners.map(DVec3::from);
    (b - a).cross(c - a) / 2.0
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    assert_fails(load(bytes), PLUMB_ERROR_FORMAT, words);
}

/// The same text as other programs and editors would save it.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let text = text.replace("\r\n", "\n");
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut variants = Vec::from(
        [
            text.replace('\n', "\r"),
            text.replace('\n', " \r\r\n").replace("\\ \r", "\\"),
            text.replace(' ', "\t"),
            format!("\n {}", text.replace(' ', "   ")),
            text.trim_end().to_owned(),
            format!("{text}\n\x1a"),
            format!("{text}\n\0"),
            marked.clone(),
            text,
        ]
        .map(String::into_bytes),
    );
    variants.extend(
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| marked.encode_utf16().flat_map(bytes).collect()),
    );
    variants
}

fn ascii_stl(name: &str, triangles: &[Corners]) -> String {
    let facet = |corners: &Corners| {
        let vertices = corners.map(|[x, y, z]| format!("   vertex {x} {y:e} {z}\n")).concat();
        format!(" facet normal 0 0 1\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    format!("solid {name}\n{}endsolid {name}\n", triangles.iter().map(facet).collect::<String>())
}

fn binary_stl(header: &[u8], triangles: &[Corners]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for corners in triangles {
        let numbers = [f64::NAN; 3].iter().chain(corners.as_flattened());
        bytes.extend(numbers.flat_map(|&number| (number as f32).to_le_bytes()).chain([0; 2]));
    }
    bytes
}

/// Triangles whose coordinates an `f32` holds exactly.
fn strip(count: usize) -> Vec<Corners> {
    (0..count).map(|i| i as f64).map(|x| [[x, 0.0, 0.25], [x + 1.0, 0.0, 0.25], [x, 1.5, -2.0]]).collect()
}
