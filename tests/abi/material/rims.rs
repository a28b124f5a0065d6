//! Boundary loops that two surfaces share, or that they have meshed differently.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::Shape;
use plumbray_kit::models::defects::refined;
use plumbray_kit::models::figures::{Convex, Face, Figure, band, reversed, ring, shape_of};
use plumbray_kit::random::{Rng, for_seeds};

use super::Subject;
use super::cases::{assert_counts, assert_plan, assert_spans, variants};

#[test]
fn open_solids_on_one_rim_add_up() {
    let open_box =
        |height: f64| Figure::of([Convex::cuboid([0.0; 3], [4.0, 1.0, height])]).uncapped(1).shape();
    let boxes = open_box(3.0).joined(open_box(5.0));
    assert_plan(&boxes, 1.0, 4.0);
    assert_spans(&boxes, [1.0, 0.3, -1.0], DVec3::Z, &[1.0, 6.0]);

    let branch = |x: f64| {
        let top: Face = ring(12, 1.0, 4.0).into_iter().map(|at| at + DVec3::X * x).collect();
        shape_of(band(&ring(12, 1.0, 0.0), &top).iter().chain([&top]))
    };
    let fork = branch(-2.0).joined(branch(2.0));
    assert_counts(&fork, [2, 0, 0]);
    for subject in variants(&fork) {
        assert!([[0.0, 0.1, 0.5], [1.5, 0.1, 3.0], [-1.5, 0.1, 3.0]].into_iter().all(|at| subject.holds(at)));
        assert!(!subject.holds([0.0, 0.1, 3.0]));
    }
}

#[test]
fn a_cup_with_a_sharp_lip_and_a_flipped_lining_is_a_cup() {
    let bowl = |radius: f64, depth: f64| {
        let top = ring(12, radius, depth);
        shape_of(band(&ring(12, 1.0, 0.0), &top).iter().chain([&top]))
    };
    for lining in [bowl(0.9, 2.0), bowl(0.9, 2.0).inside_out()] {
        let cup = bowl(1.0, 3.0).joined(lining);
        assert_counts(&cup, [1, 0, 0]);
        assert_spans(&cup, [0.1, 0.2, -1.0], DVec3::Z, &[3.0, 4.0]);
    }
}

#[test]
fn a_pipe_whose_ends_have_other_facets_is_one_solid() {
    for (sides, ends) in [(8, 6), (6, 8), (6, 5), (12, 8), (32, 9)] {
        for (radius, length) in [(1.0, 0.05), (0.1, 3.0), (0.0005, 1.0)] {
            println!("{sides} sides, ends of {ends}, radius {radius}");
            let side = |radius: f64| band(&ring(sides, radius, 0.0), &ring(sides, radius, length));
            let caps = [reversed(&ring(ends, radius, 0.0)), ring(ends, radius, length)];
            let rod = shape_of(side(radius).iter().chain(&caps));
            assert_counts(&rod, [1, 0, 0]);
            assert_counts(&refined(&rod, 1), [1, 0, 0]);
            for bore in [0.5 * radius, 0.9 * radius] {
                let end = |z: f64| shape_of(&band(&ring(ends, radius, z), &ring(ends, bore, z)));
                let inward = shape_of(&side(bore)).joined(end(0.0)).inside_out();
                let pipe = shape_of(&side(radius)).joined(end(length)).joined(inward);
                assert_counts(&pipe, [1, 0, 0]);
                let subject = Subject::new(&pipe, DAffine3::IDENTITY, false);
                assert!(subject.holds([bore.midpoint(radius), 0.0, length / 2.0]));
                assert!(!subject.holds([0.0, 0.0, length / 2.0]));
            }
        }
    }
}

#[test]
fn pipes_in_a_row_keep_their_bore_whatever_facets_their_faces_have_and_whichever_are_doubled() {
    let round = |rng: &mut Rng| {
        let (bore, length) = ([0.5, 0.7][rng.usize(..2)], [1.0, 3.0][rng.usize(..2)]);
        let (pitch, pipes) = (length + [0.0, 0.0, 0.002, 0.05][rng.usize(..4)], rng.usize(1..=2));
        let counts = [(); 2].map(|()| [12, 16, 20, 24, 32][rng.usize(..5)]);
        let (mut sides, mut faces) = ([0; 4], Vec::new());
        for pipe in 0..pipes {
            if pipe == 0 || rng.bool() {
                sides = sides.map(|_| counts[rng.usize(..2)]);
            }
            let (low, high) = (pipe as f64 * pitch, pipe as f64 * pitch + length);
            let profile = [(1.0, low), (1.0, high), (bore, high), (bore, low), (1.0, low)];
            faces.extend(profile.array_windows().zip(sides).map(|(&ends, sides)| (sides, ends)));
        }
        let face = |(sides, [from, to]): (usize, [(f64, f64); 2])| {
            shape_of(&band(&ring(sides, from.0, from.1), &ring(sides, to.0, to.1)))
        };
        let mut shape = faces.iter().map(|&it| face(it)).reduce(Shape::joined).unwrap();
        rng.shuffle(&mut faces);
        for &(sides, [from, to]) in &faces[..rng.usize(..3)] {
            let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            shape = shape.joined(match rng.usize(..3) {
                0 => face((sides, [from, to])),
                1 => face((sides, [from, to])).inside_out(),
                _ => face((sides, [from, middle])).joined(face((sides, [middle, to]))),
            });
        }
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        for z in (0..pipes).flat_map(|pipe| [0.2, 0.7].map(|share| pipe as f64 * pitch + share * length)) {
            let holds = [0.1, bore.midpoint(1.0), 1.2].map(|x| subject.holds([x, 0.03, z]));
            assert_eq!(holds, [false, true, false], "at a height of {z}");
        }
    };
    for_seeds(200, round);
    // Arrangements too rare for that many rounds to meet.
    for seed in [556, 631, 10122, 11494] {
        round(&mut Rng::with_seed(seed));
    }
}
