//! Solids of one mesh that touch, nearly touch or nest, each of which must stay the solid that it is alone.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::defects::in_four;
use plumbray_kit::models::figures::{Convex, Face, Figure, band, fan, reversed, ring, shape_of};
use plumbray_kit::models::{Shape, cuboid, soup};
use plumbray_kit::random::{Draw, for_seeds};

use super::Subject;
use super::cases::{assert_counts, assert_plan, assert_spans, variants, wall};

fn open_box(min: [f64; 3], max: [f64; 3], ends: usize) -> Shape {
    Figure::of([Convex::cuboid(min, max)]).uncapped(ends).shape()
}

fn pipe(radius: f64, ends: [f64; 2]) -> Shape {
    Figure::of([Convex::prism(16, radius, ends)]).uncapped(2).shape()
}

/// Whether each point is inside, once the shells are declared to be solids.
fn declared_to_hold(shape: &Shape, points: &[[f64; 3]]) -> Vec<bool> {
    let (mesh, points) = (shape.mesh(), Vec::from_iter(points.iter().copied().map(DVec3::from)));
    mesh.set_shells(Shells::Solid).unwrap();
    let answers = mesh.contains(&points, InsideRule::Auto, &QueryOptions::default()).unwrap().0;
    answers.into_iter().map(|answer| answer == Answer::Yes).collect()
}

#[test]
fn an_open_solid_shares_a_face_with_a_closed_one() {
    let layer = |from: f64| cuboid([0.0, from, 0.0], [4.0, from + 0.05, 3.0]);
    for ends in [1, 2] {
        let neighbours = [
            (layer(0.25), 1.2),
            (cuboid([4.0, 0.0, 0.0], [6.0, 0.25, 3.0]), 1.5),
            (layer(0.25).joined(layer(-0.05)), 1.4),
            (layer(0.25).joined(open_box([0.0, -0.5, 0.0], [4.0, 0.0, 3.0], ends)), 3.2),
        ];
        for (neighbour, area) in neighbours {
            let shape = open_box([0.0; 3], [4.0, 0.25, 3.0], ends).joined(neighbour);
            assert_plan(&shape, 1.0, area);
            let corners = [[3.9, 0.24, 0.1], [0.1, 0.01, 0.1], [2.0, 0.24, 2.9], [2.0, 0.1, -0.1]];
            assert_eq!(declared_to_hold(&shape, &corners), [true, true, true, false]);
        }
    }
}

#[test]
fn a_doubled_face_is_no_part_of_a_sheet_beside_it() {
    let faces = Convex::cuboid([0.0; 3], [4.0, 0.25, 3.0]).0;
    let apron = Convex::cuboid([0.0, -5.0, 0.0], [4.0, 0.0, 0.0]).0[1].clone();
    let shape = shape_of(faces.iter().chain([&reversed(&faces[2]), &apron]));
    assert_counts(&shape, [1, 0, 1]);
    assert_plan(&shape, 1.0, 1.0);
    assert_eq!(declared_to_hold(&shape, &[[2.0, 0.1, 1.0], [2.0, -0.5, 0.5]]), [true, false]);
}

#[test]
fn pipes_that_nearly_meet_stay_two_solids() {
    let slipped = [0.03, 0.05, 0.075, 0.1].map(|overlap| pipe(0.099, [3.0 - overlap, 6.0]));
    let apart = [0.005, 0.02, 0.05, 0.06, 0.075].map(|gap| pipe(0.1, [3.0 + gap, 6.0]));
    let aside = DAffine3::from_translation(DVec3::X * 0.05);
    let stepped = [pipe(0.05, [3.0, 6.0]), pipe(0.1, [3.0, 6.0]).placed(&aside)];
    for other in slipped.into_iter().chain(apart).chain(stepped) {
        let shape = pipe(0.1, [0.0, 3.0]).joined(other);
        assert_counts(&shape, [2, 0, 0]);
        assert_plan(&shape, 1.0, 0.08 * (std::f64::consts::TAU / 16.0).sin());
        assert_eq!(declared_to_hold(&shape, &[[0.0, 0.0, 1.0], [0.0, 0.0, 5.0]]), [true; 2]);
    }
    let with_gap = |gap: f64| pipe(0.1, [0.0, 3.0]).joined(pipe(0.1, [3.0 + gap, 6.0]));
    assert_spans(&with_gap(0.01), [0.01, 0.02, -1.0], DVec3::Z, &[1.0, 4.0, 4.01, 7.0]);
    assert_spans(&with_gap(1e-4), [0.01, 0.02, -1.0], DVec3::Z, &[1.0, 7.0]);
}

#[test]
fn a_pipe_that_ends_near_a_sheet_stays_a_solid() {
    for gap in [0.01, 0.03, 0.06] {
        let trough = shape_of(&band(&ring(16, 0.1, 3.0 + gap), &ring(16, 0.1, 6.0))[..12]);
        let shape = pipe(0.1, [0.0, 3.0]).joined(trough);
        assert_counts(&shape, [1, 0, 1]);
        assert_spans(&shape, [0.01, 0.02, -1.0], DVec3::Z, &[1.0, 4.0]);
    }
}

#[test]
fn uncapped_boxes_stacked_with_some_sides_flush() {
    for length in [2.0, 4.0, 7.0] {
        let shape =
            open_box([0.0; 3], [4.0, 0.25, 3.0], 2).joined(open_box([0.0, 0.0, 3.0], [0.25, length, 6.0], 2));
        assert_plan(&shape, 1.0, 1.0);
        assert_plan(&shape, 4.0, length / 4.0);
        assert_spans(&shape, [0.1, 0.13, -1.0], DVec3::Z, &[1.0, 7.0]);
        assert_spans(&shape, [0.1, 1.3, -1.0], DVec3::Z, &[4.0, 7.0]);
    }
}

#[test]
fn layers_with_both_sides_keep_their_material() {
    let layers = Figure::of(
        [[0.0, 0.2], [0.2, 0.25]].map(|[low, high]| Convex::cuboid([0.0, 0.0, low], [6.0, 4.0, high])),
    );
    let faces = layers.shells.concat();
    let other_diagonals: Vec<Face> = faces.iter().map(reversed).collect();
    for back in [layers.shape().inside_out(), shape_of(&other_diagonals), layers.shape()] {
        let shape = layers.shape().joined(back);
        assert_spans(&shape, [3.0, 2.1, -1.0], DVec3::Z, &[1.0, 1.25]);
        assert_plan(&shape, 0.1, 24.0);
    }
}

#[test]
fn walls_whose_backs_have_other_triangles() {
    let walls = [([0.0; 3], [4.0, 0.25, 3.0]), ([0.0, 0.25, 0.0], [0.25, 4.0, 3.0])];
    let faces = Figure::of(walls.map(|(min, max)| Convex::cuboid(min, max))).shells.concat();
    let backs: Vec<Face> = faces.iter().map(reversed).collect();
    assert_plan(&shape_of(faces.iter().chain(&backs)), 1.0, 1.9375);
}

#[test]
fn equal_walls_that_overlap_at_a_cracked_corner() {
    let walls = Figure::of([[4.0, 0.25, 3.0], [0.25, 4.0, 3.0]].map(|max| Convex::cuboid([0.0; 3], max)));
    for_seeds(100, |rng| {
        let mut faces = walls.shells.concat();
        for face in &mut faces {
            let shift = rng.point() * 1e-3;
            face.iter_mut().for_each(|corner| *corner += shift);
        }
        let subject = Subject::new(&shape_of(&faces), DAffine3::IDENTITY, false);
        assert!(subject.holds([2.0, 0.1, 1.0]) && subject.holds([0.1, 2.0, 1.0]));
    });
}

#[test]
fn a_floor_and_a_rail_that_share_a_strip_are_no_copies_of_each_other() {
    // A plate in many cells, so that most of its triangles have the far side of the plate just behind them.
    let plate = |xs: &[f64], ys: &[f64]| {
        let (zs, mut faces) = (Vec::from_iter((0..=12).map(|at| f64::from(at) / 4.0)), Vec::new());
        let far = DVec3::new(xs[xs.len() - 1], ys[ys.len() - 1], 3.0);
        for ((&[x, next_x], &[y, next_y]), &[z, next_z]) in (xs.array_windows())
            .flat_map(|x| ys.array_windows().map(move |y| (x, y)))
            .flat_map(|xy| zs.array_windows().map(move |z| (xy, z)))
        {
            faces.extend(Convex::cuboid([x, y, z], [next_x, next_y, next_z]).0);
        }
        let is_in =
            |face: &Face, side: DVec3| (0..3).any(|axis| face.iter().all(|at| at[axis] == side[axis]));
        shape_of(faces.iter().filter(|face| is_in(face, DVec3::ZERO) || is_in(face, far)))
    };
    for_seeds(8, |rng| {
        let (gauge, width) = (rng.pick(&[0.001, 0.002]), rng.pick(&[0.3, 0.6]));
        let height = width * rng.pick(&[0.9, 1.0, 1.1]);
        let steps = |size: f64| Vec::from_iter((0..=12).map(|at| size * f64::from(at) / 12.0));
        let mut across = steps(width);
        across.insert(1, gauge);
        let tray = plate(&across, &[0.0, gauge]).joined(plate(&[0.0, gauge], &steps(height)));
        for subject in Subject::everywhere(&tray.welded()) {
            let points = [[width, gauge], [gauge, height], [width, height]];
            assert_eq!(points.map(|[x, y]| subject.holds([x / 2.0, y / 2.0, 0.1])), [true, true, false]);
        }
    });
}

#[test]
fn a_shell_with_both_sides_has_no_facing() {
    let inner = || cuboid([1.0, 0.1, 1.0], [2.0, 0.2, 2.0]);
    assert_plan(&wall().joined(inner()).joined(inner().inside_out()), 1.5, 0.9);
    assert_plan(&wall().joined(inner()).joined(wall().inside_out()), 1.5, 0.9);
    assert_plan(&wall().joined(inner()).joined(inner()), 1.5, 1.0);
}

#[test]
fn a_room_among_solids_given_twice_is_air() {
    let cells =
        (0..27).filter(|&at| at != 13).map(|at| DVec3::from([at % 3, at / 3 % 3, at / 9].map(f64::from)));
    let block = Figure::of(cells.map(|min| Convex::cuboid(min, min + 1.0))).shape();
    for_seeds(4, |rng| {
        let mut shape = block.clone().joined(block.clone());
        rng.shuffle(&mut shape.triangles);
        assert_plan(&shape, 1.5, 8.0);
    });
}

#[test]
fn boards_with_t_junctions_rounded_to_f32_away_from_the_origin() {
    let boards = [
        ([0.0, 0.0, 0.0], [0.02, 0.6, 0.9]),
        ([0.98, 0.0, 0.0], [1.0, 0.6, 0.9]),
        ([0.02, 0.0, 0.0], [0.98, 0.6, 0.02]),
        ([0.02, 0.0, 0.88], [0.98, 0.6, 0.9]),
        ([0.02, 0.58, 0.02], [0.98, 0.6, 0.88]),
    ];
    let cabinet = Figure::of(boards.map(|(min, max)| Convex::cuboid(min, max)));
    for_seeds(60, |rng| {
        let motion =
            DAffine3::from_mat3_translation(rng.rotation(), DVec3::splat(rng.pick(&[5.0, 20.0, 100.0])));
        let mut triangles = Vec::new();
        for face in cabinet.moved(motion).shells.concat() {
            let is_split = rng.bool();
            triangles.extend(
                fan(&face).into_iter().flat_map(|it| if is_split { in_four(it).to_vec() } else { vec![it] }),
            );
        }
        let shape = soup(triangles.into_iter().map(|corners| corners.map(|at| at.as_vec3().as_dvec3())));
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        for (min, max) in boards {
            assert!(subject.holds(motion.transform_point3(DVec3::from(min).midpoint(max.into()))));
        }
        assert!(!subject.holds(motion.transform_point3(DVec3::new(0.5, 0.3, 0.4))));
        assert_eq!(subject.counts()[1..], [0, 0]);
    });
}

#[test]
fn the_bore_of_a_saddled_pipe_is_a_cavity() {
    let branch = |radius: f64, top: f64| {
        let saddle = ring(24, radius, 0.0).into_iter().map(|at| at.with_z((0.0225 - at.x * at.x).sqrt()));
        shape_of(&band(&saddle.collect(), &ring(24, radius, top)))
    };
    for inner in [0.05, 0.09, 0.099] {
        let shape = branch(0.1, 3.0).joined(branch(inner, 3.0).inside_out());
        assert_counts(&shape, [1, 1, 0]);
        for (spans, x) in variants(&shape).flat_map(|subject| {
            [0.0, 0.03, -0.04].map(|x| (subject.spans(DVec3::new(x, 0.01, -1.0), DVec3::Z), x))
        }) {
            assert!(spans.is_empty(), "{spans:?} plugs the bore at {x}");
        }
        assert_plan(&shape, 1.0, 12.0 * (std::f64::consts::TAU / 24.0).sin() * (0.01 - inner * inner));
    }
    // A pipe that runs on past the end is no bore.
    let through = branch(0.1, 3.0).joined(pipe(0.05, [-0.5, 2.0]).inside_out());
    assert!(variants(&through).all(|subject| subject.counts() == [2, 0, 0]));
}
