//! Single edits, with answers plain enough to state.

use glam::{DAffine3, DMat3, DVec3};
use plumbray::ffi::{
    PLUMB_ERROR_INVALID_ARGUMENT, PLUMB_ERROR_INVALID_GEOMETRY, PLUMB_ERROR_INVALID_HANDLE,
    PLUMB_ERROR_LIMIT_EXCEEDED,
};
use plumbray::*;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::shapes::terrain;
use plumbray_kit::random::{Draw, Rng, for_seeds};

use crate::support::{assert_fails, down, first, one_cube, raised, tags, top, translation};

#[test]
fn an_instance_tells_its_placement_mesh_and_triangles() {
    let (mesh, scene, _) = one_cube();
    let stretched = DAffine3::from_cols_array_2d(&[
        [-2.0, 0.0, 0.0],
        [0.0, 3.0, 0.0],
        [0.0, 0.0, 4.0],
        [10.0, 20.0, 30.0],
    ]);
    let instance = scene.add(&mesh, tags(7, u64::MAX, -2_000_011), &stretched).unwrap();
    scene.move_model(7, &raised(5.0)).unwrap();

    let info = scene.instance(instance).unwrap();
    assert_eq!(
        (info.tags.model, info.tags.element, info.tags.category, info.mesh),
        (7, u64::MAX, -2_000_011, mesh.id())
    );
    assert_eq!(
        [info.transform.x_axis, info.transform.translation].map(|it| it.to_array()),
        [[-2.0, 0.0, 0.0], [10.0, 20.0, 35.0]]
    );
    assert_eq!(
        [info.bounds.min, info.bounds.max].map(|it| it.to_array()),
        [[8.0, 20.0, 35.0], [10.0, 23.0, 39.0]]
    );
    let triangle = scene.triangle(instance, 2).unwrap();
    assert_eq!(triangle.vertices, [4, 5, 7]);
    assert_eq!(
        triangle.corners.map(|it| it.to_array()),
        [[10.0, 20.0, 39.0], [8.0, 20.0, 39.0], [8.0, 23.0, 39.0]]
    );

    let bounds =
        || scene.info().map(|info| [info.bounds.min, info.bounds.max].map(|it| it.to_array())).unwrap();
    assert_eq!(bounds(), [[0.0; 3], [10.0, 23.0, 39.0]]);
    scene.remove(instance).unwrap();
    assert_eq!(bounds(), [[0.0; 3], [1.0; 3]]);
}

#[test]
fn a_removed_instance_is_stale_and_never_reissued() {
    let (mesh, scene, instance) = one_cube();
    let (_, _other_scene, foreign) = one_cube();
    scene.remove(instance).unwrap();
    for _ in 0..100 {
        assert_ne!(scene.add(&mesh, Tags::default(), &DAffine3::IDENTITY).unwrap(), instance);
    }
    for stale in [instance, foreign, 0, u64::MAX] {
        assert_fails(scene.remove(stale), PLUMB_ERROR_INVALID_HANDLE, &["instance"]);
        assert_fails(
            scene.set_transform(stale, &DAffine3::IDENTITY),
            PLUMB_ERROR_INVALID_HANDLE,
            &["instance"],
        );
        assert_fails(scene.instance(stale), PLUMB_ERROR_INVALID_HANDLE, &["instance"]);
        assert_fails(scene.triangle(stale, 0), PLUMB_ERROR_INVALID_HANDLE, &["instance"]);
    }
    assert_eq!(scene.info().unwrap().instance_count, 100);
}

#[test]
fn elements_and_models_that_the_scene_lacks_are_passed_over() {
    let (_, scene, _) = one_cube();
    let nothing = Element { flags: ElementFlags::NONE, ..Element::new(0, 1) };
    scene
        .remove_elements(&[Element::new(0, 2), Element::new(1, 1), Element::whole_model(9), nothing])
        .unwrap();
    scene.move_model(9, &raised(1.0)).unwrap();
    assert_eq!(top(&scene), Some(1.0));
    scene.remove_elements(&[Element::new(0, 1), Element::new(0, 1)]).unwrap();
    assert_eq!(top(&scene), None);
}

#[test]
fn edits_in_one_call_apply_in_order() {
    let (mesh, scene, _) = one_cube();
    let added = scene.edit(&[
        Edit::Add(&mesh, tags(0, 1, 0), raised(50.0)),
        Edit::RemoveElement { model: 0, element: 1 },
        Edit::Add(&mesh, tags(0, 1, 0), raised(2.0)),
        Edit::MoveModel(0, raised(10.0)),
        Edit::Add(&mesh, tags(0, 2, 0), raised(5.0)),
    ]);
    let hit = first(&scene, down(0.25, 0.5, 100.0)).unwrap();
    assert_eq!((hit.t, hit.instance), (87.0, added.unwrap()[2]));
    assert_eq!(scene.info().unwrap().instance_count, 2);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let (mesh, scene, instance) = one_cube();
    let flat = DAffine3::from_mat3_translation(DMat3::ZERO, [0.0; 3].into());
    let failures = [
        (Edit::Add(&mesh, Tags::default(), flat), PLUMB_ERROR_INVALID_GEOMETRY),
        (Edit::SetTransform(instance, raised(f64::NAN)), PLUMB_ERROR_INVALID_GEOMETRY),
        (Edit::MoveModel(0, flat), PLUMB_ERROR_INVALID_GEOMETRY),
        (Edit::MoveModel(0, raised(2e18)), PLUMB_ERROR_LIMIT_EXCEEDED),
        (Edit::Remove(0), PLUMB_ERROR_INVALID_HANDLE),
    ];
    for (failure, status) in failures {
        let edits = [
            Edit::SetTransform(instance, raised(3.0)),
            Edit::Add(&mesh, tags(0, 2, 0), raised(7.0)),
            failure,
        ];
        assert_fails(scene.edit(&edits), status, &["2"]);
        assert_eq!((top(&scene), scene.info().unwrap().instance_count), (Some(1.0), 1));
    }
    assert_fails(scene.edit(&[Edit::Remove(instance); 2]), PLUMB_ERROR_INVALID_HANDLE, &[]);
    assert_fails(mesh.refit(&[[0.0; 3]; 9]), PLUMB_ERROR_INVALID_GEOMETRY, &["9", "8"]);
    assert_fails(mesh.refit(&[[f64::NAN; 3]; 8]), PLUMB_ERROR_INVALID_GEOMETRY, &[]);
    let broken = Geometry::new(&[[0.0; 3]], &[[0, 0, 1]]);
    assert_fails(
        mesh.rebuild(Some(&broken), Some(&BuildOptions::default())),
        PLUMB_ERROR_INVALID_GEOMETRY,
        &[],
    );
    assert_eq!((top(&mesh), top(&scene)), (Some(1.0), Some(1.0)));
}

#[test]
fn a_scene_keeps_its_meshes_alive() {
    let (mesh, scene, instance) = one_cube();
    mesh.refit(&cuboid([0.0; 3], [2.0; 3]).positions).unwrap();
    drop(mesh);
    scene.set_transform(instance, &raised(1.0)).unwrap();
    assert_eq!(top(&scene), Some(3.0));
}

#[test]
fn a_snapshot_is_frozen_and_outlives_its_scene() {
    let (mesh, scene, instance) = one_cube();
    let snapshot = scene.snapshot().unwrap();
    scene.set_transform(instance, &raised(1.0)).unwrap();
    mesh.refit(&cuboid([0.0; 3], [2.0; 3]).positions).unwrap();
    assert_eq!((top(&scene), top(&snapshot)), (Some(3.0), Some(1.0)));

    let edits = [
        snapshot.add(&mesh, Tags::default(), &DAffine3::IDENTITY).map(drop),
        snapshot.set_transform(instance, &DAffine3::IDENTITY),
        snapshot.remove(instance),
        snapshot.remove_elements(&[Element::whole_model(0)]),
        snapshot.move_model(0, &DAffine3::IDENTITY),
        snapshot.edit(&[Edit::RemoveModel(0)]).map(drop),
    ];
    for edit in edits {
        assert_fails(edit, PLUMB_ERROR_INVALID_ARGUMENT, &["snapshot"]);
    }
    let second = snapshot.snapshot().unwrap();
    drop((mesh, scene, snapshot));
    assert_eq!(top(&second), Some(1.0));
    assert_eq!(second.instance(instance).unwrap().bounds.max.to_array(), [1.0; 3]);
}

#[test]
fn wear_tells_when_a_refitted_tree_is_worth_rebuilding() {
    let rng = &mut Rng::with_seed(0);
    let mut ground = terrain(rng, 40);
    let mesh = ground.mesh();
    let wear = || mesh.info().unwrap().wear;
    assert_eq!(wear(), 1.0);
    ground = ground.placed(&translation([3.0, 2.0, 1.0]));
    mesh.refit(&ground.positions).unwrap();
    mesh.validate().unwrap();
    assert!((0.8..1.2).contains(&wear()), "{} after a shift", wear());
    ground.positions.fill_with(|| rng.point().into());
    mesh.refit(&ground.positions).unwrap();
    mesh.validate().unwrap();
    assert!(wear() > 2.0, "{} after scrambling", wear());
    mesh.rebuild(None, Some(&BuildOptions::default())).unwrap();
    assert_eq!(wear(), 1.0);
}

#[test]
fn a_refit_may_part_triangles_that_shared_an_edge() {
    for_seeds(20, |rng| {
        let joined = terrain(rng, 12).unwelded();
        let (mesh, mut parted) = (joined.mesh(), joined.clone());
        mesh.raycast(&[Ray::new(DVec3::ZERO, DVec3::Z)], &QueryOptions::default()).unwrap();
        // Each triangle that moves gets a level of its own.
        for (number, triangle) in joined.triangles.iter().enumerate().filter(|_| rng.bool()) {
            triangle.iter().for_each(|&at| parted.positions[at as usize][2] += 100.0 * (1 + number) as f64);
        }
        for shape in [&parted, &joined] {
            mesh.refit(&shape.positions).unwrap();
            mesh.validate().unwrap();
            let above = |[a, b, c]: [DVec3; 3]| Ray::new((a + b + c) / 3.0 + DVec3::Z, DVec3::NEG_Z);
            let rays = Vec::from_iter(shape.all_corners().into_iter().map(above));
            for (number, hit) in (0..).zip(mesh.raycast(&rays, &QueryOptions::default()).unwrap()) {
                assert!(hit.triangle == number && (hit.t - 1.0).abs() < 1e-9, "{number}: {hit:?}");
            }
        }
    });
}

#[test]
fn memory_stays_level_under_endless_edits() {
    let rng = &mut Rng::with_seed(0);
    let (mesh, scene, _) = one_cube();
    let mut add = |id| scene.add(&mesh, tags(1, id, 0), &translation(rng.point() * 30.0)).unwrap();
    let mut instances: Vec<_> = (0..500).map(&mut add).collect();
    let mut peaks = [0; 4];
    for step in 0..20_000 {
        scene.remove(std::mem::replace(&mut instances[step * 7 % 500], add(step as u64))).unwrap();
        if step % 50 == 0 {
            assert!(top(&scene).is_some());
            peaks[step / 5000] = scene.info().unwrap().memory_bytes.max(peaks[step / 5000]);
        }
    }
    assert!(peaks[3] < peaks[0] * 3 / 2, "{peaks:?}");
}
