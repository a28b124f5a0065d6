//! Picks in a section box, against picks of blocks that were cut to it beforehand.

use glam::{DAffine3, DMat3, DVec3};
use plumbray::*;
use plumbray_kit::models::shapes::{ball, terrain};
use plumbray_kit::models::{MAP, Model, cube, cuboid};
use plumbray_kit::oracle::regions::planes_hold;
use plumbray_kit::random::{Draw, for_seeds};

use super::clipped;
use crate::support::tags;

const SNAPS: HitFlags = HitFlags::CORNER.union(HitFlags::EDGE).union(HitFlags::MIDPOINT);

fn aperture(spread: f64, snaps_to_edges: bool) -> Aperture {
    Aperture {
        spread,
        snaps_to_corners: true,
        snaps_to_midpoints: true,
        snaps_to_edges,
        ..Aperture::default()
    }
}

#[test]
fn a_clipped_block_snaps_as_one_that_was_cut_beforehand() {
    let mut on_cuts = [0; 3];
    for_seeds(40, |rng| {
        let place = DAffine3::from_mat3_translation(rng.rotation(), rng.pick(&[DVec3::ZERO, MAP]));
        let section = Bounds { min: rng.point() * 0.3 - 1.0, max: rng.point() * 0.3 + 1.0 };
        let (mut whole, mut cut, mut boxes) = (Model::default(), Model::default(), Vec::new());
        let count = rng.pick(&[1, 4]);
        for element in 0..count {
            let (centre, half) = (rng.point() * 0.6, rng.point().abs() + 0.2);
            let (min, max) = ((centre - half).max(section.min), (centre + half).min(section.max));
            let block = cuboid(centre - half, centre + half);
            whole.shapes.push(rng.pick(&[block.subdivided().subdivided(), block.unwelded(), block]));
            cut.shapes.push(cuboid(min, max));
            whole.place(element, tags(0, element as u64, 0), place);
            cut.place(element, tags(0, element as u64, 0), place);
            boxes.push(Bounds { min, max });
        }
        let [whole, cut] = [whole, cut].map(|model| model.build(&BuildOptions::default()).unwrap().scene);
        let planes = box_planes(&section, &place).unwrap();
        let aperture = aperture(0.004, true);
        let rays = Vec::from_iter((0..60).map(|_| {
            let Bounds { min, max } = rng.pick(&boxes);
            let along = DVec3::from([(); 3].map(|()| rng.pick(&[0.0, 1.0, 0.0, 1.0, 0.5, 0.3])));
            let (eye, aim) = (rng.point().normalize() * 6.0, min + (max - min) * along + rng.point() * 0.01);
            Ray::new(place.transform_point3(eye), place.matrix3 * (aim - eye))
        }));
        let (hits, edges) = whole.snap(&rays, &aperture, &clipped(&planes, true)).unwrap();
        let (wanted, wanted_edges) = cut.snap(&rays, &aperture, &QueryOptions::default()).unwrap();
        for at in 0..rays.len() {
            let (hit, wanted, edge, wanted_edge) = (hits[at], wanted[at], edges[at], wanted_edges[at]);
            assert_eq!(
                (hit.is_found(), hit.flags & SNAPS),
                (wanted.is_found(), wanted.flags & SNAPS),
                "{hit:?}\n{wanted:?}"
            );
            if !hit.flags.intersects(SNAPS) {
                continue;
            }
            let (own, Bounds { min, max }) =
                (place.inverse().transform_point3(hit.point), boxes[hit.element as usize]);
            let is_near = |a: DVec3, b: DVec3| a.distance(b) < 1e-7;
            assert!(
                is_near(hit.point, wanted.point) && is_near(own, own.clamp(min, max)),
                "{hit:?}\n{wanted:?}"
            );
            let ends = [[edge.start, edge.end], [edge.end, edge.start]];
            let is_the_edge =
                |&[a, b]: &[DVec3; 2]| is_near(a, wanted_edge.start) && is_near(b, wanted_edge.end);
            // Where the edges of two blocks lie on each other, rounding decides which is the nearer.
            let is_a_tie = hit.element != wanted.element && hit.flags & SNAPS == HitFlags::EDGE;
            assert!(is_a_tie || ends.iter().any(is_the_edge), "{edge:?}\n{wanted_edge:?}");
            let touched = planes
                .iter()
                .filter(|it| it.normal.normalize().dot(hit.point - it.origin).abs() < 1e-7)
                .count();
            assert_eq!(hit.flags.contains(HitFlags::CUT), touched > 0);
            if touched > 0 && hit.flags.contains(HitFlags::CORNER) {
                on_cuts[touched - 1] += 1;
            }
        }
    });
    assert!(on_cuts.iter().all(|&count| count > 0), "{on_cuts:?}");
}

#[test]
fn no_pick_lands_outside_the_planes() {
    for_seeds(20, |rng| {
        let place = DAffine3::from_mat3_translation(rng.rotation(), rng.pick(&[DVec3::ZERO, MAP]));
        let mesh = ball(rng, 8).joined(terrain(rng, 8)).placed(&place).mesh();
        let plane = |_| {
            Plane::new(place.transform_point3(rng.point() * 0.2), place.matrix3 * (rng.point() + DVec3::Z))
        };
        let planes = Vec::from_iter((0..3).map(plane));
        let rays = Vec::from_iter((0..50).map(|_| {
            let eye = rng.point() * 4.0;
            Ray::new(place.transform_point3(eye), place.matrix3 * (rng.point() * 0.8 - eye))
        }));
        let (hits, edges) = mesh.snap(&rays, &aperture(0.03, true), &clipped(&planes, rng.bool())).unwrap();
        assert!(hits.iter().any(|hit| hit.flags.intersects(SNAPS)));
        for (hit, edge) in hits.iter().zip(edges).filter(|(hit, _)| hit.flags.intersects(SNAPS)) {
            let ends =
                if hit.flags.contains(HitFlags::EDGE) { [edge.start, edge.end] } else { [hit.point; 2] };
            assert!(planes_hold(&planes, [hit.point, ends[0], ends[1]].map(Into::into)), "{hit:?} {edge:?}");
        }
    });
}

#[test]
fn the_tip_of_a_sharp_wedge_is_within_its_planes() {
    for_seeds(40, |rng| {
        let place = DAffine3::from_mat3_translation(rng.rotation(), rng.pick(&[DVec3::ZERO, MAP]));
        let (tip, slope) =
            (DVec3::new(0.3, 0.4, 1.0) + rng.point().with_z(0.0) * 0.1, rng.pick(&[0.1, 0.01, 0.001]));
        let planes = [DVec3::X, DVec3::new(-1.0, -slope, 0.0)]
            .map(|normal| Plane::new(place.transform_point3(tip), place.matrix3 * normal));
        let ray = Ray::new(place.transform_point3(tip + DVec3::ONE), place.matrix3 * DVec3::NEG_ONE);
        let hit = cube()
            .placed(&place)
            .mesh()
            .pick(&[ray], &aperture(0.004, true), &clipped(&planes, true))
            .unwrap()[0];
        assert!(
            hit.flags.contains(HitFlags::CORNER) && planes_hold(&planes, [hit.point.into(); 3]),
            "{hit:?}"
        );
        assert!(hit.point.distance(place.transform_point3(tip)) < 1e-7 / slope, "{hit:?}");
    });
}

#[test]
fn a_cut_through_a_ring_of_vertices_has_its_corners_and_no_others() {
    let (mesh, planes) = (cube().subdivided().mesh(), [Plane::new([0.0, 0.0, 0.5], DVec3::Z)]);
    let snap = |x: f64, y: f64, snaps_to_midpoints| {
        let aperture = Aperture { radius: 0.05, snaps_to_midpoints, ..aperture(0.0, true) };
        let ray = Ray::new([x, y - 1.0, 2.5], [0.0, 1.0, -2.0]);
        let (hits, edges) = mesh.snap(&[ray], &aperture, &clipped(&planes, true)).unwrap();
        (hits[0].point, hits[0].flags & (SNAPS | HitFlags::CUT), edges[0].start.distance(edges[0].end))
    };
    let (cut, edge) = (HitFlags::CUT, HitFlags::CUT | HitFlags::EDGE);
    assert_eq!(snap(0.98, 0.01, true), (DVec3::new(1.0, 0.0, 0.5), cut | HitFlags::CORNER, 0.0));
    assert_eq!(snap(0.48, 0.01, true), (DVec3::new(0.5, 0.0, 0.5), edge | HitFlags::MIDPOINT, 1.0));
    assert_eq!(snap(0.484375, 0.01, false), (DVec3::new(0.484375, 0.0, 0.5), edge, 1.0));
    assert_eq!(snap(0.25, 0.5, true), (DVec3::new(0.25, 0.5, 0.5), cut, 0.0));
}

#[test]
fn planes_that_are_flush_with_faces_or_vertices_leave_the_corners_of_the_cut_block() {
    for_seeds(60, |rng| {
        let turn = DMat3::from_rotation_z(rng.pick(&[0.0, 1.0, 1.0]) * rng.between(0.0, 1.5));
        let place = DAffine3::from_mat3_translation(turn, rng.pick(&[DVec3::ZERO, MAP]));
        let (min, max) = (DVec3::new(1.0, 2.0, 0.0), DVec3::new(5.0, 2.5, 3.0));
        let mesh = rng.pick(&[cuboid(min, max), cuboid(min, max).subdivided()]).placed(&place).mesh();
        let cut = DVec3::new(rng.pick(&[2.6, 3.0, 5.0]), 2.5, rng.pick(&[1.2, 1.5, 3.0]));
        let planes = box_planes(&Bounds { min, max: cut }, &place).unwrap();
        let aperture = Aperture { radius: 0.02, snaps_to_corners: true, ..Aperture::default() };
        let options = clipped(&planes, rng.bool());
        for [x, y] in
            (0..=10).flat_map(|x| (0..=10).map(move |y| [x, y])).filter(|at| at[0] % 10 * (at[1] % 10) == 0)
        {
            let aim = min + (cut - min) * DVec3::new(x.into(), y.into(), 10.0) / 10.0;
            let ray = Ray::new(place.transform_point3(aim + DVec3::new(0.01, 0.005, 9.0)), DVec3::NEG_Z);
            let hit = mesh.snap(&[ray], &aperture, &options).unwrap().0[0];
            let corner = hit.flags.contains(HitFlags::CORNER).then_some(hit.point);
            let is_right = corner.map(|at| at.distance(place.transform_point3(aim)) < 1e-7);
            assert_eq!(is_right, (x % 10 == 0 && y % 10 == 0).then_some(true), "{aim} of {cut}: {hit:?}");
        }
    });
}

#[test]
fn a_midpoint_stays_in_the_middle_where_the_box_grazes_a_diagonal() {
    let min = DVec3::new(512340.0, 5412346.0, 101.0);
    let section = Bounds {
        min: DVec3::new(512343.317, 5412343.317, 96.317),
        max: DVec3::new(512346.283, 5412347.283, 102.283),
    };
    let ray = Ray::new(
        [512377.6998147543, 5412379.505430858, 136.60734019789163],
        [-0.5796664107744165, -0.5597053781164437, -0.5922134259939015],
    );
    let aperture = Aperture { spread: 0.01, snaps_to_midpoints: true, ..Aperture::default() };
    let planes = box_planes(&section, &DAffine3::IDENTITY).unwrap();
    let (hits, edges) =
        cuboid(min, min + 4.0).mesh().snap(&[ray], &aperture, &clipped(&planes, true)).unwrap();
    assert!(hits[0].flags.contains(HitFlags::MIDPOINT));
    assert!(hits[0].point.distance(edges[0].start.midpoint(edges[0].end)) < 1e-7, "{hits:?} {edges:?}");
}
