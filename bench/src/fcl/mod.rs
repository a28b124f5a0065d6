//! FCL as its manual sets it up: a tree for each mesh, and a dynamic box tree for each side.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::slice;

use anyhow::{Result, ensure};
use glam::{DMat3, DVec3};
use plumbray_kit::models::Model;

use crate::clashes::Collider;

type World = *mut c_void;

unsafe extern "C" {
    safe fn fcl_create() -> World;
    fn fcl_destroy(world: World);
    fn fcl_add_mesh(
        world: World,
        positions: *const [f64; 3],
        vertex_count: usize,
        indices: *const [u32; 3],
        triangle_count: usize,
        swept_spheres: bool,
    );
    fn fcl_add_object(world: World, mesh: usize, columns: &[f64; 12]);
    fn fcl_collide(world: World, split: usize, pair_count: &mut usize) -> *const [u32; 2];
    fn fcl_collides_after(world: World, a: usize, b: usize, by: &[f64; 3]) -> bool;
}

pub struct Fcl {
    world: World,
    objects: usize,
}

impl Collider for Fcl {
    const VOLUMES: &[&str] = &["OBB", "OBBRSS"];

    fn build(model: &Model, volume: &str) -> Result<Self> {
        let fcl = Self { world: fcl_create(), objects: model.instances.len() };
        for shape in &model.shapes {
            let (positions, triangles) = (&shape.positions, &shape.triangles);
            ensure!(!triangles.is_empty(), "FCL cannot hold an empty mesh");
            let (vertices, count) = (positions.len(), triangles.len());
            // SAFETY: the counts are the arrays', and a model's indices are within its positions.
            unsafe {
                fcl_add_mesh(
                    fcl.world,
                    positions.as_ptr(),
                    vertices,
                    triangles.as_ptr(),
                    count,
                    volume == "OBBRSS",
                )
            };
        }
        for placed in &model.instances {
            let axes = placed.transform.matrix3;
            let is_rigid =
                (axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-9) && axes.determinant() > 0.0;
            ensure!(is_rigid && placed.shape < model.shapes.len(), "FCL can only turn and move a mesh");
            // SAFETY: the mesh has been added.
            unsafe { fcl_add_object(fcl.world, placed.shape, &placed.transform.to_cols_array()) };
        }
        Ok(fcl)
    }

    fn colliding(&mut self, split: usize) -> Vec<[usize; 2]> {
        let mut count = 0;
        // SAFETY: the shim gives `count` pairs, which last until the next call.
        let pairs = unsafe {
            let first = fcl_collide(self.world, split, &mut count);
            if count == 0 { &[] } else { slice::from_raw_parts(first, count) }
        };
        pairs.iter().map(|&[a, b]| [a.min(b) as usize, a.max(b) as usize]).collect()
    }

    fn collide_after(&self, [a, b]: [usize; 2], by: DVec3) -> bool {
        assert!(a.max(b) < self.objects);
        // SAFETY: both objects have been added.
        unsafe { fcl_collides_after(self.world, a, b, &by.into()) }
    }
}

impl Drop for Fcl {
    fn drop(&mut self) {
        // SAFETY: it is destroyed once.
        unsafe { fcl_destroy(self.world) }
    }
}
