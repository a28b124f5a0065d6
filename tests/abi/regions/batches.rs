//! What the four queries share: threads, cancellation, buffers and bad input.

use std::cell::Cell;

use glam::DVec3;
use plumbray::ffi::{
    PLUMB_ERROR_BUFFER_TOO_SMALL, PLUMB_ERROR_CANCELLED, PLUMB_ERROR_INVALID_ARGUMENT,
    PLUMB_ERROR_INVALID_QUERY, PLUMB_ERROR_LIMIT_EXCEEDED,
};
use plumbray::*;
use plumbray_kit::models::shapes::ball;
use plumbray_kit::random::{Draw, Rng};

use crate::support::{assert_fails, down, one_cube, tags, translation};

const CROSSING: SelectMode = SelectMode::Crossing;

/// Asks a batch, and gives its answer as text.
type Ask = Box<dyn Fn(&Scene, &QueryOptions) -> Result<String>>;

fn queries(rng: &mut Rng) -> [Ask; 4] {
    let points: Vec<_> = (0..400).map(|_| rng.point() * 4.0).collect();
    let spheres: Vec<_> = points.iter().map(|&centre| Sphere::new(centre, 1.5)).collect();
    let rays: Vec<_> = points.iter().map(|&origin| Ray::new(origin, rng.point())).collect();
    let planes: Vec<_> = points[..6].iter().map(|&origin| Plane::new(origin, DVec3::ONE)).collect();
    let (picks, aperture) =
        (rays.clone(), Aperture { radius: 0.05, snaps_to_edges: true, ..Aperture::default() });
    [
        Box::new(move |scene, query| {
            Ok(format!("{:?}", scene.select_spheres(&spheres, SelectMode::Crossing, query)?))
        }),
        Box::new(move |scene, query| Ok(format!("{:?}", scene.spans(&rays, query)?))),
        Box::new(move |scene, query| Ok(format!("{:?}", scene.pick(&picks, &aperture, query)?))),
        Box::new(move |scene, query| {
            Ok(format!("{:?}", scene.section(&planes, SectionSide::Both, 0.0, query)?))
        }),
    ]
}

#[test]
fn batches_are_the_same_on_any_threads_and_can_be_cancelled_midway() {
    let rng = &mut Rng::with_seed(5);
    let (mesh, scene) = (ball(rng, 6).mesh(), Scene::new(&BuildOptions::default()).unwrap());
    (0..60).for_each(|id| _ = scene.add(&mesh, tags(0, id / 2, 0), &translation(rng.point() * 4.0)).unwrap());
    for ask in queries(rng) {
        let alone = ask(&scene, &QueryOptions { max_threads: 1, ..QueryOptions::default() }).unwrap();
        assert!(alone.len() > 1000 && alone == ask(&scene, &QueryOptions::default()).unwrap());
        let last = Cell::new(0.0);
        let stop_once_begun = |fraction: f64| last.replace(fraction) < fraction;
        let watched =
            QueryOptions { progress: Some(&stop_once_begun), max_threads: 1, ..QueryOptions::default() };
        assert_fails(ask(&scene, &watched), PLUMB_ERROR_CANCELLED, &[]);
        assert!(last.get() < 0.9);
    }
}

#[test]
fn a_bad_entry_is_named_and_the_rest_are_answered() {
    let ((_, scene, _), query, nan) = (one_cube(), QueryOptions::default(), [f64::NAN; 3]);
    let boxes = [
        Bounds::between([0.0; 3], [1.0; 3]),
        Bounds::between([1.0; 3], [0.0; 3]),
        Bounds::between([0.0; 3], [1.0; 3]),
    ];
    let (mut found, mut offsets) = ([Element::default(); 2], [9; 4]);
    let mut select = |capacity| {
        let out = ListsOut::new(Out::slice(&mut found[..capacity]), Out::slice(&mut offsets));
        scene.select_boxes_into(Unaligned::slice(&boxes), CROSSING, &query, out)
    };
    assert_fails(select(1), PLUMB_ERROR_BUFFER_TOO_SMALL, &["2 entries"]);
    assert_fails(select(2), PLUMB_ERROR_INVALID_QUERY, &["box 1", "min > max"]);
    assert_eq!((found, offsets), ([Element::new(0, 1); 2], [0, 1, 1, 2]));

    let (flat, bad) = (Plane::new([0.0; 3], [0.0; 3]), PLUMB_ERROR_INVALID_QUERY);
    assert_fails(
        scene.select_boxes(&[Bounds::between(nan, [0.0; 3])], CROSSING, &query),
        bad,
        &["box 0", "NaN"],
    );
    assert_fails(
        scene.select_spheres(&[Sphere::new([0.0; 3], -1.0)], CROSSING, &query),
        bad,
        &["sphere 0", "negative"],
    );
    assert_fails(scene.select_spheres(&[Sphere::new(nan, 1.0)], CROSSING, &query), bad, &["centre"]);
    assert_fails(scene.select_convex(&[flat], 1, CROSSING, &query), bad, &["region 0", "zero normal"]);
    assert_fails(scene.spans(&[down(0.0, 0.0, 0.0), Ray::new(nan, [1.0; 3])], &query), bad, &["ray 1"]);
    assert_fails(scene.pick(&[Ray::new(nan, [1.0; 3])], &Aperture::default(), &query), bad, &["ray 0"]);
}

#[test]
fn bad_arguments_are_refused() {
    let ((mesh, _, _), query, bad) = (one_cube(), QueryOptions::default(), PLUMB_ERROR_INVALID_ARGUMENT);
    let level = Plane::new([0.5; 3], [0.0, 0.0, 1.0]);
    assert_fails(mesh.select_convex(&[level], 0, CROSSING, &query), bad, &["planes_each"]);
    assert_fails(mesh.select_convex(&[level; 65], 65, CROSSING, &query), PLUMB_ERROR_LIMIT_EXCEEDED, &["64"]);
    assert_eq!(mesh.select_convex(&[level; 64], 64, CROSSING, &query).unwrap().items, [Element::new(0, 0)]);
    assert_fails(mesh.section(&[level], SectionSide::Both, -1.0, &query), bad, &["max_gap"]);
    assert_fails(
        mesh.section(&[level, Plane::new([0.0; 3], [0.0; 3])], SectionSide::Both, 0.0, &query),
        bad,
        &["plane 1", "zero normal"],
    );
    assert_eq!(mesh.section(&[], SectionSide::Both, 0.0, &query).unwrap(), []);
    let apertures = [
        (Aperture { radius: -1.0, ..Aperture::default() }, "radius"),
        (Aperture { spread: f64::NAN, ..Aperture::default() }, "spread"),
        (Aperture { crease_angle: 30.0, ..Aperture::default() }, "crease_angle"),
    ];
    for (aperture, word) in apertures {
        assert_fails(mesh.pick(&[], &aperture, &query), bad, &[word]);
    }
}
