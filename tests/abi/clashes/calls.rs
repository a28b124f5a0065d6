//! Bad arguments, and the handle of the results.

use std::ptr;

use plumbray_kit::sized;

use super::*;
use crate::support::assert_fails;
use crate::support::shapes::cube;

#[test]
fn bad_options_and_elements_are_refused_by_name() {
    let scene = scene_of(&[&[cube()], &[cube()], &[Shape::default()]], DAffine3::IDENTITY);
    let (mesh, plain, argument) = (cube().mesh(), ClashSearch::default(), PLUMB_ERROR_INVALID_ARGUMENT);
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_fails(
            scene.clashes(&ClashSearch { tolerance: bad, ..plain }),
            argument,
            &["options.tolerance"],
        );
        assert_fails(
            scene.clashes(&ClashSearch { clearance: bad, ..plain }),
            argument,
            &["options.clearance"],
        );
    }
    assert_fails(scene.clashes(&ClashSearch { kinds: 16, ..plain }), argument, &["options.kinds is 16"]);
    let sided = ClashSearch { a: Some(&Filter::default()), ..plain };
    assert_fails(scene.trial_clashes(&mesh, &IDENTITY, &sided), argument, &["options.a"]);
    let flat = plumb_transform::default();
    assert_fails(scene.trial_clashes(&mesh, &flat, &plain), PLUMB_ERROR_INVALID_GEOMETRY, &["singular"]);
    assert_fails(
        scene.trial_clashes(&mesh, &translation([1e30; 3]), &plain),
        PLUMB_ERROR_LIMIT_EXCEEDED,
        &["1e30"],
    );
    for (b, words) in
        [(element(0, 1), "same"), (element(7, 2), "no element 2 of model 7"), (whole_model(0), "b.flags")]
    {
        assert_fails(scene.element_distance(element(0, 1), b, &plain), argument, &[words]);
    }

    let to_nothing = scene.element_distance(element(0, 1), element(0, 3), &plain).unwrap();
    assert_eq!((to_nothing.kinds, to_nothing.distance), (0, f64::INFINITY));
    assert_eq!(scene.trial_clashes(&Shape::default().mesh(), &IDENTITY, &plain).unwrap(), []);
    assert_eq!(scene_of(&[], DAffine3::IDENTITY).clashes(&plain).unwrap(), []);
    let widest = ClashSearch { clearance: f64::MAX, ..everything(f64::MAX) };
    assert_eq!(verdict(&scene, &widest).kinds, HARD | DUPLICATE);
}

#[test]
fn the_results_outlive_the_scene_and_their_handle_is_checked() {
    let scene = scene_of(&[&[cube()], &[cube()]], DAffine3::IDENTITY);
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
            (1, HARD | DUPLICATE, size_of_val(&clash))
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
