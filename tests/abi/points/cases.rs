//! Faults that users of other libraries have met.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Shape, cube, cuboid, soup};

use super::{RULES, answer};
use crate::support::{builds, tags};

const NO: Answer = Answer::No;
const YES: Answer = Answer::Yes;
const ON: Answer = Answer::OnSurface;

#[track_caller]
fn assert_answers(shape: &Shape, transform: &DAffine3, cases: &[([f64; 3], Answer)]) {
    for (build, shape) in builds().flat_map(|build| [(build, shape.clone()), (build, shape.unwelded())]) {
        let scene = Scene::new(&build).unwrap();
        scene.add(&shape.build(&build), tags(0, 1, 0), transform).unwrap();
        let mesh = shape.placed(transform).build(&build);
        for (&(point, wanted), rule) in cases.iter().flat_map(|case| RULES.map(|rule| (case, rule))) {
            assert_eq!(
                [answer(&mesh, point, rule), answer(&scene, point, rule)],
                [wanted; 2],
                "{point:?}, rule {rule:?}"
            );
        }
    }
}

#[test]
fn a_thin_panel_far_from_the_origin() {
    let panel = cuboid([2600000.125, 1200000.125, 400.0], [2600000.1875, 1200003.125, 403.0]);
    let at = |x| [x, 1200001.0, 401.0];
    assert_answers(
        &panel,
        &DAffine3::IDENTITY,
        &[(at(2600000.15625), YES), (at(2600000.125), ON), (at(2600000.1), NO)],
    );
    let points = [2600000.0, 2600000.140625].map(|x| DVec3::from(at(x)));
    let (distances, _) =
        panel.mesh().signed_distance(&points, 1.0, InsideRule::Auto, &QueryOptions::default()).unwrap();
    assert_eq!(distances, [0.125, -0.015625]);
}

#[test]
fn a_mirrored_instance() {
    let mirror = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    assert_answers(&cube(), &mirror, &[([-0.5, 0.5, 0.5], YES), ([0.5; 3], NO)]);
}

#[test]
fn triangles_without_area() {
    let line = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [4.0, 0.0, 0.0]];
    let shape = soup([line, [[9.0, 0.0, 0.0]; 3], [[0.0, 0.0, -10.0], [4.0, 0.0, -10.0], [0.0, 4.0, -10.0]]]);
    for build in builds() {
        let points = [[2.0, 3.0, 4.0], [9.0, 0.0, 2.0]].map(DVec3::from);
        let hits =
            shape.build(&build).closest_point(&points, f64::INFINITY, &QueryOptions::default()).unwrap();
        let summary =
            |hit: &Hit| (hit.point.to_array(), hit.triangle, hit.t, hit.normal.to_array(), hit.flags);
        assert_eq!(summary(&hits[0]), ([2.0, 0.0, 0.0], 0, 5.0, [0.0; 3], HitFlags::FOUND));
        assert_eq!(summary(&hits[1]), ([9.0, 0.0, 0.0], 1, 2.0, [0.0; 3], HitFlags::FOUND));
        assert_eq!([hits[0].u + 4.0 * hits[0].v, hits[1].u + hits[1].v], [2.0, 0.0]);
    }
    assert_answers(
        &shape,
        &DAffine3::IDENTITY,
        &[([3.0, 0.0, 0.0], ON), ([9.0, 0.0, 0.0], ON), ([5.0, 0.0, 0.0], NO)],
    );
}

#[test]
fn the_test_ray_meets_edges_and_corners() {
    let outside = [[-1.0, -1.0, 0.0], [-1.0, 0.0, 0.0], [1.0000000000000002, 0.5, 0.5], [1e300, 0.5, 0.5]];
    assert_answers(&cube(), &DAffine3::IDENTITY, &outside.map(|point| (point, NO)));
    let inside = [[0.5; 3], [0.9999999999999999, 0.5, 0.5], [5e-324; 3]];
    assert_answers(&cube(), &DAffine3::IDENTITY, &inside.map(|point| (point, YES)));
    assert_answers(
        &cube(),
        &DAffine3::IDENTITY,
        &[([1.0, 1.0, 0.5], ON), ([1.0, 0.5, 0.5], ON), ([-0.0; 3], ON)],
    );

    let octahedron = soup((0..8).map(|octant| {
        let [x, y, z] = [1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 });
        let [a, b, c] = [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
        if x * y * z > 0.0 { [a, b, c] } else { [a, c, b] }
    }));
    let cases =
        [([0.0; 3], YES), ([0.0, 0.25, 0.0], YES), ([-0.75, 0.0, 0.75], NO), ([-0.75, -0.75, 0.0], NO)];
    assert_answers(&octahedron, &DAffine3::IDENTITY, &cases);
}

#[test]
fn nothing_holds_nothing() {
    let (mesh, scene) = (Shape::default().mesh(), Scene::new(&BuildOptions::default()).unwrap());
    scene.add(&mesh, tags(0, 1, 0), &DAffine3::IDENTITY).unwrap();
    let (points, query) = ([DVec3::splat(0.0)], &QueryOptions::default());
    for target in [&mesh as &Target, &scene] {
        assert_eq!(
            target.contains(&points, InsideRule::Auto, query).unwrap(),
            (vec![NO], vec![Element::NONE])
        );
        let nothing = (vec![f64::INFINITY], vec![Hit::default()]);
        assert_eq!(target.signed_distance(&points, f64::INFINITY, InsideRule::Auto, query).unwrap(), nothing);
    }
}
