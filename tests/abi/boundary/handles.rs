//! A stale, foreign or made-up handle is refused by every function that takes one.

use std::ffi::c_void;
use std::ptr::{self, null, null_mut};

use plumbray_kit::api::*;
use plumbray_kit::models::cube;
use plumbray_kit::random::Rng;
use plumbray_kit::sized;

use crate::support::assert_fails;
use crate::support::c::{down, first_t, one_cube};

type Handle = *mut c_void;
type Calls = fn(Handle) -> Vec<Result<()>>;

fn as_a_target(handle: Handle) -> Vec<Result<()>> {
    struct Bare(Handle);
    impl Target for Bare {
        fn target(&self) -> plumb_target {
            self.0
        }
    }
    let (target, rays, query) = (Bare(handle), [down(0.0, 0.0, 9.0)], Query::default());
    vec![
        target.info().map(drop),
        target.triangle(0, 0).map(drop),
        target.raycast(&rays, &query).map(drop),
        target.raycast_any(&rays, &query).map(drop),
        target.raycast_all(&rays, &query).map(drop),
        target.step_clear(&[plumb_hit::default()], 0).map(drop),
        target.interpolate(&[plumb_hit::default()], &[0.0; 8], 1).map(drop),
    ]
}

fn as_a_mesh(handle: Handle) -> Vec<Result<()>> {
    let (mesh, shape, (_, scene, _)) = (handle.cast::<plumb_mesh>(), cube(), one_cube());
    let add = plumb_edit { kind: PLUMB_EDIT_ADD, mesh, transform: IDENTITY, ..plumb_edit::default() };
    // SAFETY: the library checks handles, and the other pointers are NULL or from references.
    unsafe {
        vec![
            check(plumb_mesh_refit(mesh, shape.c_geometry().raw())),
            check(plumb_mesh_rebuild(mesh, null(), null())),
            check(plumb_mesh_set_shells(mesh, PLUMB_SHELLS_SHEET)),
            check(plumb_scene_add(scene.handle(), mesh, null(), &mut 0)),
            check(plumb_scene_edit(scene.handle(), &add, 1, null_mut())),
            check(plumb_mesh_destroy(mesh)),
        ]
    }
}

fn as_a_scene(handle: Handle) -> Vec<Result<()>> {
    let (scene, (mesh, _, instance)) = (handle.cast::<plumb_scene>(), one_cube());
    // SAFETY: the library checks handles, and the other pointers are NULL or from references.
    unsafe {
        vec![
            check(plumb_scene_add(scene, mesh.handle(), null(), &mut 0)),
            check(plumb_scene_set_transform(scene, instance, &IDENTITY)),
            check(plumb_scene_remove(scene, instance)),
            check(plumb_scene_remove_elements(scene, &whole_model(0), 1)),
            check(plumb_scene_move_model(scene, 0, &IDENTITY)),
            check(plumb_scene_edit(scene, &Edit::RemoveModel(0).raw(), 1, null_mut())),
            check(plumb_scene_get_instance(scene, instance, &mut sized!(plumb_instance_info {}))),
            check(plumb_scene_snapshot(scene, &mut null_mut())),
            check(plumb_scene_optimize(scene, null())),
            check(plumb_scene_destroy(scene)),
        ]
    }
}

fn as_a_filter(handle: Handle) -> Vec<Result<()>> {
    let (filter, (_, scene, _)) = (sized!(plumb_filter { prepared: handle.cast() }), one_cube());
    let options = sized!(plumb_query_options { filter: &filter });
    // SAFETY: the library checks handles, and the other pointers are from references.
    unsafe {
        vec![
            check(plumb_raycast_any(scene.target(), &down(0.0, 0.0, 9.0), 1, &options, &mut 0)),
            check(plumb_filter_destroy(handle.cast())),
        ]
    }
}

#[track_caller]
fn assert_refused(handle: Handle, uses: &[Calls]) {
    for result in uses.iter().flat_map(|calls| calls(handle)) {
        assert_fails(result, PLUMB_ERROR_INVALID_HANDLE, &[]);
    }
}

#[test]
fn destroyed_handles_stay_invalid_when_new_ones_are_made() {
    let (mesh, scene, _) = one_cube();
    let filter = Filter::default().prepare().unwrap();
    let stale: [Handle; 3] = [mesh.handle().cast(), scene.handle().cast(), filter.handle().cast()];
    assert_eq!([first_t(&mesh, down(0.0, 0.0, 9.0)), first_t(&scene, down(0.0, 0.0, 9.0))], [Some(8.0); 2]);
    drop((mesh, scene, filter));
    let _new: Vec<_> = (0..300).map(|_| (one_cube(), Filter::default().prepare().unwrap())).collect();
    for handle in stale {
        assert_refused(handle, &[as_a_target, as_a_mesh, as_a_scene, as_a_filter]);
    }
}

#[test]
fn a_handle_of_another_kind_is_refused_and_unharmed() {
    let (mesh, scene, _) = one_cube();
    let prepared = Filter::default().prepare().unwrap();
    assert_refused(mesh.handle().cast(), &[as_a_scene, as_a_filter]);
    assert_refused(scene.handle().cast(), &[as_a_mesh, as_a_filter]);
    assert_refused(prepared.handle().cast(), &[as_a_target, as_a_mesh, as_a_scene]);
    let query = Query { filter: Some(&Filter::default().and(&prepared)), ..Query::default() };
    assert_eq!(scene.first_hit(&down(0.0, 0.0, 9.0), &query).unwrap().unwrap().t, 8.0);
    mesh.destroy().unwrap();
}

#[test]
fn made_up_handles_are_refused() {
    let (rng, local) = (&mut Rng::with_seed(0), Box::new(0u64));
    let likely = [1, 2, 8, 4096, usize::MAX, ptr::from_ref(&*local).addr(), ptr::from_ref(&local).addr()];
    for value in likely.into_iter().chain((0..50).map(|_| rng.usize(1..))) {
        assert_refused(
            ptr::without_provenance_mut(value),
            &[as_a_target, as_a_mesh, as_a_scene, as_a_filter],
        );
    }
}

#[test]
fn clashes_outlive_the_scene_and_their_handle_is_checked() {
    let (mesh, scene, _) = one_cube();
    scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
    let (mut list, mut count, mut clash) = (ptr::null_mut(), 0, sized!(plumb_clash {}));
    // SAFETY: every pointer is NULL, a handle, or comes from a reference.
    unsafe {
        let no_room = plumb_find_clashes(scene.handle(), ptr::null(), ptr::null_mut());
        assert_fails(check(no_room), PLUMB_ERROR_NULL_POINTER, &["out_clashes"]);
        check(plumb_find_clashes(scene.handle(), ptr::null(), &mut list)).unwrap();
        let of_a_scene = plumb_clashes_count(scene.handle().cast(), &mut count);
        assert_fails(check(of_a_scene), PLUMB_ERROR_INVALID_HANDLE, &["not of a list of clashes"]);
        drop(scene);
        check(plumb_clashes_count(list, &mut count)).unwrap();
        check(plumb_clashes_get(list, 0, &mut clash)).unwrap();
        assert_eq!(
            (count, clash.kinds, clash.struct_size as usize),
            (1, PLUMB_CLASH_HARD | PLUMB_CLASH_DUPLICATE, size_of_val(&clash))
        );
        assert_fails(
            check(plumb_clashes_get(list, 1, &mut clash)),
            PLUMB_ERROR_INVALID_ARGUMENT,
            &["index is 1"],
        );
        check(plumb_clashes_destroy(list)).unwrap();
        assert_fails(check(plumb_clashes_get(list, 0, &mut clash)), PLUMB_ERROR_INVALID_HANDLE, &["clashes"]);
        assert_fails(check(plumb_clashes_destroy(list)), PLUMB_ERROR_INVALID_HANDLE, &["clashes"]);
        check(plumb_clashes_destroy(ptr::null_mut())).unwrap();
    }
}

#[test]
fn a_destroyed_filter_is_named() {
    let ((_, scene, _), prepared) = (one_cube(), Filter::default().prepare().unwrap());
    let query = Query { filter: Some(&Filter::default().and(&prepared)), ..Query::default() };
    prepared.destroy().unwrap();
    assert_fails(scene.first_hit(&down(0.0, 0.0, 9.0), &query), PLUMB_ERROR_INVALID_HANDLE, &["filter"]);
}
