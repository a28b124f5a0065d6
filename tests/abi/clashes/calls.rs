//! Bad arguments.

use plumbray::ffi::{PLUMB_ERROR_INVALID_ARGUMENT, PLUMB_ERROR_INVALID_GEOMETRY, PLUMB_ERROR_LIMIT_EXCEEDED};
use plumbray_kit::models::cube;

use super::*;
use crate::support::{assert_fails, translation};

#[test]
fn bad_options_and_elements_are_refused_by_name() {
    let scene = scene_of(&[&[cube()], &[cube()], &[Shape::default()]], DAffine3::IDENTITY);
    let (mesh, plain, argument) = (cube().mesh(), ClashOptions::default(), PLUMB_ERROR_INVALID_ARGUMENT);
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_fails(
            scene.clashes(&ClashOptions { tolerance: bad, ..plain }),
            argument,
            &["options.tolerance"],
        );
        assert_fails(
            scene.clashes(&ClashOptions { clearance: bad, ..plain }),
            argument,
            &["options.clearance"],
        );
    }
    let sided = ClashOptions { a: Some(&Filter::default()), ..plain };
    assert_fails(scene.trial_clashes(&mesh, &DAffine3::IDENTITY, &sided), argument, &["options.a"]);
    let flat = DAffine3::ZERO;
    assert_fails(scene.trial_clashes(&mesh, &flat, &plain), PLUMB_ERROR_INVALID_GEOMETRY, &["singular"]);
    assert_fails(
        scene.trial_clashes(&mesh, &translation([1e30; 3]), &plain),
        PLUMB_ERROR_LIMIT_EXCEEDED,
        &["1e30"],
    );
    for (b, words) in [
        (Element::new(0, 1), "same"),
        (Element::new(7, 2), "no element 2 of model 7"),
        (Element::whole_model(0), "b.flags"),
    ] {
        assert_fails(scene.element_distance(Element::new(0, 1), b, &plain), argument, &[words]);
    }

    let to_nothing = scene.element_distance(Element::new(0, 1), Element::new(0, 3), &plain).unwrap();
    assert_eq!((to_nothing.kinds, to_nothing.distance), (CLEAR, f64::INFINITY));
    assert_eq!(scene.trial_clashes(&Shape::default().mesh(), &DAffine3::IDENTITY, &plain).unwrap(), []);
    assert_eq!(scene_of(&[], DAffine3::IDENTITY).clashes(&plain).unwrap(), []);
    let widest = ClashOptions { clearance: f64::MAX, ..everything(f64::MAX) };
    assert_eq!(verdict(&scene, &widest).kinds, HARD | DUPLICATE);
}
