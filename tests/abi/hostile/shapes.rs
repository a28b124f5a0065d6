//! Shapes that no tree can sort, or that peel off one piece at each level. A ray down the z axis meets each.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Model, Shape, cube};

use crate::support::tags;

pub type MakeShape = fn(u32) -> Shape;
pub const SHAPES: [(&str, MakeShape); 3] =
    [("identical", identical), ("fan", fan), ("progression", progression)];

pub fn identical(count: u32) -> Shape {
    let positions = vec![[-1.0, -1.0, -0.5], [2.0, -1.0, 0.25], [-1.0, 2.0, 0.25]];
    Shape { positions, triangles: vec![[0, 1, 2]; count as usize], parts: Vec::new() }
}

/// A cone, whose triangles all share the vertex at the origin.
pub fn fan(count: u32) -> Shape {
    let rim = (0..count).map(|step| (TAU * f64::from(step) / f64::from(count)).sin_cos());
    let positions = rim.map(|(y, x)| [x, y, -0.5]).chain([[0.0; 3]]).collect();
    Shape {
        positions,
        triangles: (0..count).map(|i| [count, i, (i + 1) % count]).collect(),
        parts: Vec::new(),
    }
}

/// From 1e15 down to 1e-15.
fn size_at(step: u32, count: u32) -> f64 {
    1e15 * 1e-30f64.powf(f64::from(step) / f64::from(count))
}

pub fn progression(count: u32) -> Shape {
    let corners = |size: f64| [[0.0, 0.0, -size], [size, 0.0, -size], [0.0, size, -size]];
    plumbray_kit::models::soup((0..count).map(|step| corners(size_at(step, count))))
}

pub type Place = fn(u32, u32) -> DAffine3;
pub const CROWDS: [(&str, Place); 2] = [
    ("coincident", |_, _| DAffine3::IDENTITY),
    ("nested", |step, count| {
        DAffine3::from_mat3_translation(DMat3::IDENTITY * size_at(step, count), DVec3::ZERO)
    }),
];

/// `count` cubes. All but one are of one element, or the number of pairs that clash would be quadratic in itself.
pub fn crowd(place: Place, count: u32) -> Model {
    let mut model = Model { shapes: vec![cube()], ..Model::default() };
    (0..count).for_each(|step| model.place(0, tags(0, u64::from(step == count / 2), 0), place(step, count)));
    model
}

pub fn alone_in_a_scene(mesh: &Mesh) -> Scene {
    let scene = Scene::new(&BuildOptions::default()).unwrap();
    scene.add(mesh, Tags::default(), &DAffine3::IDENTITY).unwrap();
    scene
}
