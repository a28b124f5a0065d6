//! What the four queries share: threads, cancellation, buffers and bad input.

use std::cell::Cell;
use std::ptr;

use glam::DVec3;
use plumbray_kit::api::*;
use plumbray_kit::sized;

use crate::support::random::{Draw, Rng};
use crate::support::shapes::ball;
use crate::support::{assert_fails, down, one_cube, tags};

/// Asks a batch, and gives its answer as text.
type Ask = Box<dyn Fn(&Scene, &Query) -> Result<String>>;

fn queries(rng: &mut Rng) -> [Ask; 4] {
    let points: Vec<_> = (0..400).map(|_| rng.point() * 4.0).collect();
    let spheres: Vec<_> = points.iter().map(|&centre| sphere(centre, 1.5)).collect();
    let rays: Vec<_> = points.iter().map(|&origin| ray(origin, rng.point())).collect();
    let planes: Vec<_> = points[..6].iter().map(|&origin| plane(origin, DVec3::ONE)).collect();
    let (picks, aperture) = (rays.clone(), sized!(plumb_aperture { radius: 0.05, snap: PLUMB_SNAP_EDGES }));
    [
        Box::new(move |scene, query| {
            Ok(format!("{:?}", scene.select_spheres(&spheres, PLUMB_SELECT_CROSSING, query)?))
        }),
        Box::new(move |scene, query| Ok(format!("{:?}", scene.spans(&rays, query)?))),
        Box::new(move |scene, query| Ok(format!("{:?}", scene.pick(&picks, &aperture, query)?))),
        Box::new(move |scene, query| {
            Ok(format!("{:?}", scene.section(&planes, PLUMB_SECTION_BOTH, 0.0, query)?))
        }),
    ]
}

#[test]
fn batches_are_the_same_on_any_threads_and_can_be_cancelled_midway() {
    let rng = &mut Rng::with_seed(5);
    let (mesh, scene) = (ball(rng, 6).mesh(), Scene::new(&Build::default()).unwrap());
    (0..60).for_each(|id| _ = scene.add(&mesh, tags(0, id / 2, 0), &translation(rng.point() * 4.0)).unwrap());
    for ask in queries(rng) {
        let alone = ask(&scene, &Query { max_threads: 1, ..Query::default() }).unwrap();
        assert!(alone.len() > 1000 && alone == ask(&scene, &Query::default()).unwrap());
        let last = Cell::new(0.0);
        let stop_once_begun = |fraction: f64| last.replace(fraction) < fraction;
        let watched = Query { progress: Some(&stop_once_begun), max_threads: 1, ..Query::default() };
        assert_fails(ask(&scene, &watched), PLUMB_ERROR_CANCELLED, &[]);
        assert!(last.get() < 0.9);
    }
}

#[test]
fn a_bad_entry_is_named_and_the_rest_are_answered() {
    let ((_, scene, _), query, nan) = (one_cube(), Query::default(), [f64::NAN; 3]);
    let boxes = [between([0.0; 3], [1.0; 3]), between([1.0; 3], [0.0; 3]), between([0.0; 3], [1.0; 3])];
    let (mut found, mut offsets) = ([plumb_element::default(); 2], [9; 4]);
    let mut select = |capacity| {
        let (out, ends) = (found.as_mut_ptr(), offsets.as_mut_ptr());
        // SAFETY: the arrays have the room that is stated.
        check(unsafe {
            plumb_select_boxes(scene.target(), boxes.as_ptr(), 3, 0, ptr::null(), out, capacity, ends)
        })
    };
    assert_fails(select(1), PLUMB_ERROR_BUFFER_TOO_SMALL, &["2 entries"]);
    assert_fails(select(2), PLUMB_ERROR_INVALID_QUERY, &["box 1", "min > max"]);
    assert_eq!((found, offsets), ([element(0, 1); 2], [0, 1, 1, 2]));

    let (flat, bad) = (plane([0.0; 3], [0.0; 3]), PLUMB_ERROR_INVALID_QUERY);
    assert_fails(scene.select_boxes(&[between(nan, [0.0; 3])], 0, &query), bad, &["box 0", "NaN"]);
    assert_fails(scene.select_spheres(&[sphere([0.0; 3], -1.0)], 0, &query), bad, &["sphere 0", "negative"]);
    assert_fails(scene.select_spheres(&[sphere(nan, 1.0)], 0, &query), bad, &["centre"]);
    assert_fails(scene.select_convex(&[flat], 1, 0, &query), bad, &["region 0", "zero normal"]);
    assert_fails(scene.spans(&[down(0.0, 0.0, 0.0), ray(nan, [1.0; 3])], &query), bad, &["ray 1"]);
    assert_fails(scene.pick(&[ray(nan, [1.0; 3])], &sized!(plumb_aperture {}), &query), bad, &["ray 0"]);
}

#[test]
fn bad_arguments_are_refused() {
    let ((mesh, _, _), query, bad) = (one_cube(), Query::default(), PLUMB_ERROR_INVALID_ARGUMENT);
    let level = plane([0.5; 3], [0.0, 0.0, 1.0]);
    assert_fails(mesh.select_boxes(&[], 2, &query), bad, &["mode"]);
    assert_fails(mesh.select_convex(&[level], 0, 0, &query), bad, &["planes_each"]);
    assert_fails(mesh.select_convex(&[level; 65], 65, 0, &query), PLUMB_ERROR_LIMIT_EXCEEDED, &["64"]);
    assert_eq!(mesh.select_convex(&[level; 64], 64, 0, &query).unwrap().items, [element(0, 0)]);
    assert_fails(mesh.section(&[level], 3, 0.0, &query), bad, &["side"]);
    assert_fails(mesh.section(&[level], 0, -1.0, &query), bad, &["max_gap"]);
    assert_fails(
        mesh.section(&[level, plane([0.0; 3], [0.0; 3])], 0, 0.0, &query),
        bad,
        &["plane 1", "zero normal"],
    );
    assert_eq!(mesh.section(&[], 0, 0.0, &query).unwrap().polylines, []);
    let apertures = [
        (sized!(plumb_aperture { radius: -1.0 }), "radius"),
        (sized!(plumb_aperture { spread: f64::NAN }), "spread"),
        (sized!(plumb_aperture { crease_angle: 30.0 }), "crease_angle"),
        (sized!(plumb_aperture { snap: 4 }), "snap"),
        (plumb_aperture::default(), "struct_size"),
    ];
    for (aperture, word) in apertures {
        assert_fails(mesh.pick(&[], &aperture, &query), bad, &[word]);
    }
}
