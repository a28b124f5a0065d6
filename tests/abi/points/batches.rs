//! Threads, progress, cancellation and bad input, for each of the five queries.

use std::cell::Cell;
use std::ptr::{null, null_mut};

use plumbray_kit::api::*;

use super::NO_ELEMENT;
use crate::support::random::{Draw, Rng};
use crate::support::{assert_fails, one_cube, shapes};

const DOWN: plumb_vec3 = plumb_vec3 { x: 0.0, y: 0.0, z: -1.0 };
const AUTO: u32 = PLUMB_INSIDE_AUTO;

/// Each query's whole answer, as text, since that tells every two doubles apart and NaN equals itself.
fn ask_all(target: &dyn Target, points: &[plumb_vec3], query: &Query) -> [Result<String>; 5] {
    let sky =
        Sky { directions: &[DOWN, vec3([1.0, 2.0, 3.0])], weights: Some(&[0.1, 0.7]), ..Sky::default() };
    let brief = |(values, hits): (Vec<f64>, Vec<plumb_hit>)| {
        format!("{values:?} {:?}", hits.iter().map(|hit| (hit.triangle, hit.flags)).collect::<Vec<_>>())
    };
    [
        target.contains(points, AUTO, query).map(|answers| format!("{answers:?}")),
        target
            .closest_point(points, 0.3, query)
            .map(|hits| brief((hits.iter().map(|hit| hit.t).collect(), hits))),
        target.signed_distance(points, (0.3, AUTO), query).map(brief),
        target.drape(points, (DOWN, PLUMB_DRAPE_TOP), query).map(brief),
        target.visibility(points, None, &sky, query).map(|sums| format!("{sums:?}")),
    ]
}

#[test]
fn threads_and_progress_change_nothing_and_a_cancelled_call_stops() {
    let rng = &mut Rng::with_seed(0);
    let mesh = shapes::ball(rng, 8).mesh();
    let points: Vec<_> = (0..9000).map(|_| vec3(rng.point())).collect();
    let ask = |query: &Query| ask_all(&mesh, &points, query);
    let alone = ask(&Query { max_threads: 1, ..Query::default() }).map(Result::unwrap);
    let most = Cell::new(0f64);
    let watch = |fraction: f64| {
        most.set(most.get().max(fraction));
        false
    };
    assert!(ask(&Query::default()).map(Result::unwrap) == alone);
    assert!(ask(&Query { progress: Some(&watch), ..Query::default() }).map(Result::unwrap) == alone);
    assert!((0.1..=1.0).contains(&most.get()));
    for result in
        ask(&Query { progress: Some(&|fraction| fraction > 0.1), max_threads: 1, ..Query::default() })
    {
        assert_fails(result, PLUMB_ERROR_CANCELLED, &["cancel"]);
    }
    assert!(ask_all(&mesh, &[], &Query::default()).iter().all(Result::is_ok));
}

#[test]
fn bad_points_are_marked_and_the_rest_answered() {
    let ((_, scene, _), query) = (one_cube(), &Query::default());
    let points = [[0.5, 0.5, 0.75], [f64::NAN, 0.0, 0.0], [0.0, f64::INFINITY, 0.0]].map(vec3);
    for result in ask_all(&scene, &points, query) {
        assert_fails(result, PLUMB_ERROR_INVALID_QUERY, &["point 1", "NaN"]);
    }
    let (mut answers, mut elements) = ([9; 3], [element(9, 9); 3]);
    scene.contains_into(&points, AUTO, query, &mut answers, Some(&mut elements)).unwrap_err();
    assert_eq!(answers, [PLUMB_ANSWER_YES, PLUMB_ANSWER_INVALID, PLUMB_ANSWER_INVALID]);
    assert_eq!(elements, [element(0, 1), NO_ELEMENT, NO_ELEMENT]);

    let (mut values, mut hits) = ([9.0; 3], [plumb_hit::default(); 3]);
    let assert_marked = |values: &[f64; 3], hits: &[plumb_hit; 3]| {
        assert_eq!(format!("{values:?}"), "[-0.25, NaN, NaN]");
        assert_eq!(hits.map(|hit| hit.flags == PLUMB_HIT_INVALID), [false, true, true]);
    };
    scene.signed_distance_into(&points, (1.0, AUTO), query, &mut values, Some(&mut hits)).unwrap_err();
    assert_marked(&values, &hits);
    (values, hits) = Default::default();
    scene.drape_into(&points, (DOWN, PLUMB_DRAPE_TOP), query, &mut values, Some(&mut hits)).unwrap_err();
    assert_marked(&values, &hits);

    let normals = [DOWN, vec3([0.0; 3]), vec3([f64::INFINITY; 3])];
    let sky = Sky { directions: &[DOWN], ..Sky::default() };
    let result = scene.visibility_into((&[DOWN; 3], Some(&normals)), &sky, query, &mut values);
    assert_fails(result, PLUMB_ERROR_INVALID_QUERY, &["point 1", "normal"]);
    assert_eq!(format!("{values:?}"), "[1.0, NaN, NaN]");
}

#[test]
fn bad_arguments_are_named() {
    let ((mesh, ..), points, query) = (one_cube(), &[DOWN], &Query::default());
    let (bad, zero) = (PLUMB_ERROR_INVALID_ARGUMENT, vec3([0.0; 3]));
    assert_fails(mesh.contains(points, 3, query), bad, &["rule is 3"]);
    assert_fails(mesh.signed_distance(points, (1.0, 7), query), bad, &["rule is 7"]);
    for limit in [-1.0, f64::NAN] {
        assert_fails(mesh.closest_point(points, limit, query), bad, &["max_distance"]);
        assert_fails(mesh.signed_distance(points, (limit, AUTO), query), bad, &["max_distance"]);
    }
    assert_fails(mesh.drape(points, (zero, PLUMB_DRAPE_TOP), query), bad, &["down"]);
    assert_fails(mesh.drape(points, (DOWN, 2), query), bad, &["mode is 2"]);
    let good = Sky { directions: &[DOWN], ..Sky::default() };
    for (sky, word) in [
        (Sky { directions: &[DOWN, zero], ..good }, "directions[1]"),
        (Sky { weights: Some(&[f64::NAN]), ..good }, "weights[0]"),
        (Sky { flags: 2, ..good }, "flags"),
        (Sky { flags: PLUMB_SKY_COSINE, ..good }, "normals"),
        (Sky { t_min: 2.0, t_max: 1.0, ..good }, "t_min"),
        (Sky { t_max: f64::NAN, ..good }, "t_max"),
    ] {
        assert_fails(mesh.visibility(points, None, &sky, query), bad, &[word]);
    }

    let (target, point, sum) = (mesh.target(), points.as_ptr(), &mut 0.0);
    let assert_null = |status, name| assert_fails(check(status), PLUMB_ERROR_NULL_POINTER, &[name]);
    // SAFETY: every pointer is NULL or leads to one entry.
    unsafe {
        assert_null(plumb_contains(target, null(), 1, AUTO, null(), &mut 0, null_mut()), "points");
        assert_null(plumb_contains(target, point, 1, AUTO, null(), null_mut(), null_mut()), "out_answers");
        assert_null(plumb_closest_point(target, point, 1, 1.0, null(), null_mut()), "out_hits");
        assert_null(
            plumb_signed_distance(target, point, 1, 1.0, AUTO, null(), null_mut(), null_mut()),
            "out_distances",
        );
        assert_null(plumb_drape(target, point, 1, null(), 0, null(), sum, null_mut()), "down");
        assert_null(plumb_visibility(target, point, null(), 1, null(), null(), sum), "sky");
    }
}
