//! What the topics share: random input, the oracle, and ways to compare answers.

pub mod aim;
pub mod answers;
pub mod changes;
#[cfg(unix)]
pub mod clock;
pub mod defects;
pub mod figures;
#[cfg(target_os = "linux")]
pub mod native;
pub mod oracle;
pub mod random;
pub mod shapes;
pub mod trial;
pub mod world;

use plumbray_kit::api::*;

pub const TREES: [u32; 4] = [PLUMB_TREE_SAH, PLUMB_TREE_MIDPOINT, PLUMB_TREE_OCTREE, PLUMB_TREE_NONE];
pub const KERNELS: [u32; 2] = [PLUMB_KERNEL_AUTO, PLUMB_KERNEL_BASELINE];
pub const CULLS: [u32; 3] = [PLUMB_CULL_NONE, PLUMB_CULL_BACK, PLUMB_CULL_FRONT];
pub const SHARED_SCENES: [&str; 8] = [
    "duplex_arch",
    "duplex_elec",
    "schep_design",
    "schep_steel",
    "schep_shell",
    "schep_railings",
    "earthworks",
    "bridge",
];
pub const FRONT: u32 = PLUMB_HIT_FOUND | PLUMB_HIT_FRONT;
pub const BACK: u32 = PLUMB_HIT_FOUND | PLUMB_HIT_BACK;

/// Every tree kind, each with the default, the smallest and an odd leaf size.
pub fn builds() -> impl Iterator<Item = Build<'static>> {
    TREES.into_iter().flat_map(|tree| {
        let sizes: &[u32] = if tree == PLUMB_TREE_NONE { &[0] } else { &[0, 1, 13] };
        sizes.iter().map(move |&max_leaf_triangles| Build { max_leaf_triangles, ..Build::tree(tree) })
    })
}

pub fn tags(model: u32, element: u64, category: i64) -> Tags {
    Tags { model, element, category }
}

/// Straight down from (x, y, z).
pub fn down(x: f64, y: f64, z: f64) -> plumb_ray {
    ray([x, y, z], [0.0, 0.0, -1.0])
}

pub fn first(target: &impl Target, ray: plumb_ray) -> Option<plumb_hit> {
    target.first_hit(&ray, &Query::default()).unwrap()
}

pub fn first_t(target: &impl Target, ray: plumb_ray) -> Option<f64> {
    first(target, ray).map(|hit| hit.t)
}

/// Asserts that a call failed with `status`, and that its message has each of `words`.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, status: plumb_status, words: &[&str]) {
    let Err(error) = result else { panic!("the call succeeded, but should have given status {status}") };
    assert_eq!(error.status, status, "{error}");
    assert!(!error.message.is_empty(), "status {status} came with no message");
    for word in words {
        assert!(error.message.contains(word), "{word:?} is not in: {error}");
    }
}

/// A cube at the origin, as element 1 of model 0.
pub fn one_cube() -> (Mesh, Scene, plumb_instance) {
    let (mesh, scene) = (shapes::cube().mesh(), Scene::new(&Build::default()).unwrap());
    let instance = scene.add(&mesh, tags(0, 1, 0), &IDENTITY).unwrap();
    (mesh, scene, instance)
}

/// The height of the top surface over the unit square.
pub fn top(target: &impl Target) -> Option<f64> {
    first_t(target, down(0.25, 0.5, 1000.0)).map(|t| 1000.0 - t)
}

pub fn raised(z: f64) -> plumb_transform {
    translation([0.0, 0.0, z])
}
