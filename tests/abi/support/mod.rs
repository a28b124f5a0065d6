//! What the topics share: small scenes and short questions. Shapes and oracles are in `kit/`.

pub mod c;
#[cfg(unix)]
pub mod clock;
#[cfg(target_os = "linux")]
pub mod native;
pub mod threads;

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::api::Error as Failure;
use plumbray_kit::models::cube;

pub const TREES: [TreeKind; 4] = [TreeKind::Sah, TreeKind::Midpoint, TreeKind::Octree, TreeKind::None];
pub const KERNELS: [Kernel; 2] = [Kernel::Auto, Kernel::Baseline];
pub const CULLS: [Cull; 3] = [Cull::None, Cull::Back, Cull::Front];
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

/// Every tree kind, each with the default, the smallest and an odd leaf size.
pub fn builds() -> impl Iterator<Item = BuildOptions<'static>> {
    TREES.into_iter().flat_map(|tree| {
        let sizes: &[u32] = if tree == TreeKind::None { &[0] } else { &[0, 1, 13] };
        sizes
            .iter()
            .map(move |&max_leaf_triangles| BuildOptions { max_leaf_triangles, ..BuildOptions::tree(tree) })
    })
}

pub fn tags(model: u32, element: u64, category: i64) -> Tags {
    Tags { model, element, category }
}

/// Straight down from (x, y, z).
pub fn down(x: f64, y: f64, z: f64) -> Ray {
    Ray::new([x, y, z], [0.0, 0.0, -1.0])
}

pub fn first(target: &Target, ray: Ray) -> Option<Hit> {
    target.first_hit(&ray, &QueryOptions::default()).unwrap()
}

pub fn first_t(target: &Target, ray: Ray) -> Option<f64> {
    first(target, ray).map(|hit| hit.t)
}

/// Asserts that a call failed as a host would hear `status`, and that its message has each of `words`.
#[track_caller]
pub fn assert_fails<T>(
    result: std::result::Result<T, impl Into<Failure>>,
    status: ffi::plumb_status,
    words: &[&str],
) {
    let Err(error): std::result::Result<_, Failure> = result.map_err(Into::into) else {
        panic!("the call succeeded, but should have given status {status}")
    };
    assert_eq!(error.status, status, "{error}");
    assert!(!error.message.is_empty(), "status {status} came with no message");
    for word in words {
        assert!(error.message.contains(word), "{word:?} is not in: {error}");
    }
}

/// A cube at the origin, as element 1 of model 0.
pub fn one_cube() -> (Mesh, Scene, InstanceId) {
    let (mesh, scene) = (cube().mesh(), Scene::new(&BuildOptions::default()).unwrap());
    let instance = scene.add(&mesh, tags(0, 1, 0), &DAffine3::IDENTITY).unwrap();
    (mesh, scene, instance)
}

/// The height of the top surface over the unit square.
pub fn top(target: &Target) -> Option<f64> {
    first_t(target, down(0.25, 0.5, 1000.0)).map(|t| 1000.0 - t)
}

pub fn raised(z: f64) -> DAffine3 {
    translation([0.0, 0.0, z])
}

pub fn translation(by: impl Into<DVec3>) -> DAffine3 {
    DAffine3::from_translation(by.into())
}

pub fn closed_and_repaired(mesh: &Mesh) -> [bool; 2] {
    mesh.info().map(|info| [info.is_closed, info.is_repaired]).unwrap()
}
