//! Small scenes and questions on the C ABI, for the tests of the boundary.

use plumbray_kit::api::*;
use plumbray_kit::models::cube;

pub const TREES: [u32; 4] = [PLUMB_TREE_SAH, PLUMB_TREE_MIDPOINT, PLUMB_TREE_OCTREE, PLUMB_TREE_NONE];

/// Straight down from (x, y, z).
pub fn down(x: f64, y: f64, z: f64) -> plumb_ray {
    ray([x, y, z], [0.0, 0.0, -1.0])
}

pub fn first_t(target: &impl Target, ray: plumb_ray) -> Option<f64> {
    target.first_hit(&ray, &Query::default()).unwrap().map(|hit| hit.t)
}

/// A cube at the origin, as element 1 of model 0.
pub fn one_cube() -> (Mesh, Scene, plumb_instance) {
    let (mesh, scene) = (cube().c_mesh(), Scene::new(&Build::default()).unwrap());
    let instance = scene.add(&mesh, Tags { element: 1, ..Tags::default() }, &IDENTITY).unwrap();
    (mesh, scene, instance)
}
