//! Each limit in docs/limits.md: what is within it works, and what is past it is refused.
//! `boundary` has the limits on counts.

use plumbray::ffi::PLUMB_ERROR_LIMIT_EXCEEDED;
use plumbray::*;
use plumbray_kit::models::cuboid;

use crate::support::{assert_fails, down, first_t, one_cube, raised, top};

#[test]
fn coordinates() {
    let vast = cuboid([-1e18; 3], [1e18; 3]);
    assert_eq!(first_t(&vast.mesh(), down(1.0, 2.0, 0.0)), Some(1e18));
    assert_eq!(first_t(&cuboid([0.0; 3], [1e-15; 3]).mesh(), down(5e-16, 2e-16, 2e-15)), Some(1e-15));

    let (beyond, (mesh, scene, instance)) = (cuboid([0.0; 3], [1.0, 1.0, 1e18f64.next_up()]), one_cube());
    let refusals = [
        Mesh::new(&beyond.geometry(), &BuildOptions::default()).map(drop),
        mesh.refit(&beyond.positions),
        mesh.rebuild(Some(&beyond.geometry()), Some(&BuildOptions::default())),
        beyond.geometry().raycast(&[down(0.0, 0.0, 0.0)], &QueryOptions::default()).map(drop),
        scene.add(&mesh, Tags::default(), &raised(2e18)).map(drop),
        scene.set_transform(instance, &raised(-2e18)),
        scene.move_model(0, &raised(2e18)),
    ];
    for refusal in refusals {
        assert_fails(refusal, PLUMB_ERROR_LIMIT_EXCEEDED, &["1e18"]);
    }
    assert_eq!((top(&mesh), top(&scene)), (Some(1.0), Some(1.0)));
}

#[test]
fn a_refit_that_takes_an_instance_past_the_limit_changes_no_scene() {
    let ((mesh, near, _), far) = (one_cube(), Scene::new(&BuildOptions::default()).unwrap());
    far.add(&mesh, Tags::default(), &raised(9e17)).unwrap();
    let tall = cuboid([0.0; 3], [1.0, 1.0, 9e17]);
    assert_fails(mesh.refit(&tall.positions), PLUMB_ERROR_LIMIT_EXCEEDED, &["instance"]);
    assert_eq!((top(&mesh), top(&near)), (Some(1.0), Some(1.0)));
}
