//! A face's triangles must cover it once, face its way, and keep each of its edges.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DMat3, DVec2};
use plumbray::ffi::PLUMB_ERROR_LIMIT_EXCEEDED;
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;

fn obj_of(corners: impl ExactSizeIterator<Item = DVec3>) -> String {
    let face: String = (1..=corners.len()).map(|vertex| format!(" {vertex}")).collect();
    corners.map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n")).collect::<String>() + "f" + &face
}

fn assert_edges_are_kept(triangles: &[[u32; 3]], count: u32) {
    assert_eq!(triangles.len() as u32, count - 2);
    let mut surplus = HashMap::new();
    let backwards = (0..count).map(|corner| [(corner + 1) % count, corner]);
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).chain(backwards) {
        *surplus.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
    }
    assert!(surplus.values().all(|&surplus| surplus == 0));
}

/// With its edges kept, a triangle that strays outside the face forces another to turn over.
fn check(rng: &mut Rng, mut outline: Vec<DVec2>) {
    let start = rng.usize(..outline.len());
    outline.rotate_left(start);
    if rng.bool() {
        outline.reverse();
    }
    let walls =
        [DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X), DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y)];
    let turn = rng.rotation() * rng.pick(&[DMat3::IDENTITY, walls[0], walls[1]]);
    let offset = rng.pick(&[DVec3::ZERO, DVec3::new(691234.567, 5334567.891, 518.4)]);
    let mesh = load(obj_of(outline.iter().map(|corner| turn * corner.extend(0.0) + offset))).unwrap();
    let triangles = mesh.arrays().unwrap().triangles;
    assert_edges_are_kept(&triangles, outline.len() as u32);

    let next = outline.iter().cycle().skip(1);
    let expected = outline.iter().zip(next).map(|(a, &b)| a.perp_dot(b) / 2.0).sum::<f64>().abs();
    let area: f64 = corners_of(&mesh).iter().map(|corners| area_vector(corners).length()).sum();
    assert!((area - expected).abs() < 1e-6 * expected, "{area} is not {expected} for {outline:?}");
}

#[test]
fn stars() {
    for_seeds(300, |rng| {
        let count = rng.pick(&[4, 5, 9, 30, 200]);
        let spike = |i| DVec2::from_angle(TAU * f64::from(i) / f64::from(count)) * rng.between(0.1, 9.0);
        let outline = (0..count).map(spike).collect();
        check(rng, outline);
    });
}

#[test]
fn skylines_with_straight_and_repeated_corners() {
    for_seeds(1000, |rng| {
        let width = rng.pick(&[1, 2, 3, 8, 50]);
        let mut outline: Vec<_> = (0..=width).map(|x| DVec2::new(x.into(), 0.0)).collect();
        for x in (0..width).rev() {
            let height = rng.u8(1..4).into();
            outline.extend([x + 1, x].map(|x| DVec2::new(x.into(), height)));
        }
        check(rng, outline);
    });
}

#[test]
fn walls_with_openings_reached_by_doubled_edges() {
    for_seeds(1000, |rng| {
        let (count, mut outline) = (rng.u8(1..6), vec![DVec2::ZERO]);
        for x in (0..count).map(|opening| 1.0 + 3.0 * f64::from(opening)) {
            let (sill, head) = (rng.u8(1..3).into(), rng.u8(3..5).into());
            let way = [(x, 0.0), (x, sill), (x, head), (x + 2.0, head), (x + 2.0, sill), (x, sill), (x, 0.0)];
            outline.extend(way.map(DVec2::from));
        }
        let end = 1.0 + 3.0 * f64::from(count);
        outline.extend([(end, 0.0), (end, 5.0), (0.0, 5.0)].map(DVec2::from));
        check(rng, outline);
    });
}

#[test]
fn tangled_warped_and_flat_faces_still_keep_their_edges() {
    for_seeds(500, |rng| {
        let (count, reach) = (rng.pick(&[4, 5, 7, 20, 100]), rng.pick(&[0.0, 1.0, 100.0]));
        let mesh = load(obj_of((0..count).map(|_| rng.lattice_point(reach)))).unwrap();
        assert_edges_are_kept(&mesh.arrays().unwrap().triangles, count);
    });
}

#[test]
fn a_face_has_a_limit() {
    let text = format!("v 0 0 0\nf{}", " 1".repeat(65_537));
    assert_fails(load(text), PLUMB_ERROR_LIMIT_EXCEEDED, &["line 2", "65536"]);
}
