//! Each limit in docs/limits.md: what is within it works, and what is past it is refused unread.

use std::ptr::{null, null_mut};

use plumbray_kit::api::*;
use plumbray_kit::sized;

use crate::support::shapes::{cube, cuboid};
use crate::support::{assert_fails, down, first_t, one_cube, raised, top};

#[test]
fn coordinates() {
    let vast = cuboid([-1e18; 3], [1e18; 3]);
    assert_eq!(first_t(&vast.mesh(), down(1.0, 2.0, 0.0)), Some(1e18));
    assert_eq!(first_t(&cuboid([0.0; 3], [1e-15; 3]).mesh(), down(5e-16, 2e-16, 2e-15)), Some(1e-15));

    let (beyond, (mesh, scene, instance)) = (cuboid([0.0; 3], [1.0, 1.0, 1e18f64.next_up()]), one_cube());
    let refusals = [
        Mesh::new(&beyond.geometry(), &Build::default()).map(drop),
        mesh.refit(&beyond.positions),
        mesh.rebuild(Some(&beyond.geometry()), &Build::default()),
        beyond.geometry().raycast(&[down(0.0, 0.0, 0.0)], &Query::default()).map(drop),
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
    let ((mesh, near, _), far) = (one_cube(), Scene::new(&Build::default()).unwrap());
    far.add(&mesh, Tags::default(), &raised(9e17)).unwrap();
    let tall = cuboid([0.0; 3], [1.0, 1.0, 9e17]);
    assert_fails(mesh.refit(&tall.positions), PLUMB_ERROR_LIMIT_EXCEEDED, &["instance"]);
    assert_eq!((top(&mesh), top(&near)), (Some(1.0), Some(1.0)));
}

/// The arrays are tiny, so a call that read them before refusing would crash.
#[test]
fn counts() {
    let (shape, (_, scene, _)) = (cube(), one_cube());
    let (good, part) = (*shape.geometry().raw(), plumb_part::default());
    let too_many = [
        (plumb_geometry { triangle_count: (1 << 29) + 1, ..good }, "536870913 triangles"),
        (plumb_geometry { vertex_count: (3 << 29) + 1, ..good }, "1610612737 vertices"),
        (plumb_geometry { parts: &part, part_count: (1 << 29) + 1, ..good }, "536870913 parts"),
    ];
    for (geometry, words) in too_many {
        // SAFETY: the counts are refused before the arrays are read.
        let result = check(unsafe { plumb_mesh_create(&geometry, null(), &mut null_mut()) });
        assert_fails(result, PLUMB_ERROR_LIMIT_EXCEEDED, &[words]);
    }
    let (ray, mut hit, edit) = (down(0.0, 0.0, 0.0), plumb_hit::default(), plumb_edit::default());
    let filter = sized!(plumb_filter { categories: &0, category_count: 1 << 45 });
    // SAFETY: as above.
    let refusals = unsafe {
        [
            check(plumb_raycast(scene.target(), &ray, 1 << 42, null(), &mut hit)),
            check(plumb_filter_prepare(&filter, &mut null_mut())),
            check(plumb_scene_edit(scene.handle(), &edit, (1 << 27) + 1, null_mut())),
        ]
    };
    for refusal in refusals {
        assert_fails(refusal, PLUMB_ERROR_LIMIT_EXCEEDED, &[]);
    }
}
