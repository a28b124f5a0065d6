//! `plumb_info.memory_bytes` is close to what the allocator has handed out.

use plumbray_kit::api::*;
use plumbray_kit::models::{Shape, building, cuboid, height_field};

use crate::allocator::BYTES_HELD;

/// The allocator counts by thread.
fn alone() -> Build<'static> {
    Build { max_threads: 1, ..Build::default() }
}

fn mesh(shape: &Shape) -> Mesh {
    Mesh::new(&Geometry::new(&shape.positions, &shape.triangles), &alone()).unwrap()
}

#[track_caller]
fn check<T: Target>(make: impl FnOnce() -> T) {
    let target = make();
    let stated = target.info().unwrap().memory_bytes as f64;
    let with_it = BYTES_HELD.get();
    drop(target);
    let held = (with_it - BYTES_HELD.get()) as f64;
    assert!((stated / held - 1.0).abs() < 0.05, "it states {stated} bytes, and holds {held}");
}

fn scene_of(shape: &Shape, count: u64, element: impl Fn(u64) -> u64) -> Scene {
    let (mesh, scene) = (mesh(shape), Scene::new(&alone()).unwrap());
    let add = |i: u64| {
        let place = translation([i % 100, i / 100, 0].map(|step| 2.0 * step as f64));
        Edit::Add(&mesh, Tags { element: element(i), ..Tags::default() }, place)
    };
    scene.edit(&(0..count).map(add).collect::<Vec<_>>()).unwrap();
    scene
}

#[test]
fn of_a_large_mesh() {
    check(|| mesh(&height_field(10.0, 100, |x, y| (x * y).sin())));
}

#[test]
fn of_a_building() {
    check(|| building().c_build(&alone()).unwrap().scene);
}

#[test]
fn of_many_instances_that_share_a_tree() {
    let ground = height_field(1.0, 91, |x, y| x * y);
    check(|| scene_of(&ground, 30_000, |i| i));
    check(|| scene_of(&ground, 30_000, |i| i.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
}

#[test]
fn of_many_meshes_each_placed_once() {
    check(|| {
        let scene = Scene::new(&alone()).unwrap();
        for x in (0..3000).map(f64::from) {
            scene
                .add(&mesh(&cuboid([x, 0.0, 0.0], [x + 0.5, 1.0, 1.0])), Tags::default(), &IDENTITY)
                .unwrap();
        }
        scene
    });
}
