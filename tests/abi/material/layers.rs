//! Layered pipes and tanks, and other turned parts, as a host gives them when it meshes each face by itself.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::figures::{Convex, Figure, band, ring, shape_of};
use plumbray_kit::models::{Shape, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};
use std::f64::consts::FRAC_PI_2;

use super::Subject;

const COUNTS: [usize; 4] = [16, 20, 24, 32];

/// A face of revolution, by radii and heights.
#[derive(Clone, Copy, Debug)]
enum Turned {
    Line([(f64, f64); 2]),
    /// A quarter circle about the axis at some height, from some latitude.
    Dome {
        radius: f64,
        z: f64,
        from: f64,
    },
}

/// A face, and whether it is reversed.
type Side = (Turned, bool);
/// Makes the faces of one layer from its two radii and its length.
type Layer = fn([f64; 2], f64) -> Vec<Side>;

fn meshed((face, is_reversed): Side, sides: usize) -> Shape {
    let profile: Vec<_> = match face {
        Turned::Line(ends) => ends.into(),
        Turned::Dome { radius, z, from } => (0..=sides / 4)
            .map(|at| (from + FRAC_PI_2 * at as f64 / (sides / 4) as f64).sin_cos())
            .map(|(sin, cos)| (if cos < 1e-9 { 0.0 } else { radius * cos }, z + radius * sin))
            .collect(),
    };
    let rings: Vec<_> = profile.into_iter().map(|(radius, z)| ring(sides, radius, z)).collect();
    let shape = shape_of(&rings.array_windows().flat_map(|[low, high]| band(low, high)).collect::<Vec<_>>());
    if is_reversed { shape.inside_out() } else { shape }
}

fn pipe([bore, outside]: [f64; 2], length: f64) -> Vec<Side> {
    let corners = [(outside, 0.0), (outside, length), (bore, length), (bore, 0.0), (outside, 0.0)];
    corners.array_windows().map(|&ends| (Turned::Line(ends), false)).collect()
}

fn tank([bore, outside]: [f64; 2], length: f64) -> Vec<Side> {
    let vessel = |(radius, is_reversed): (f64, bool)| {
        let [low, high] =
            [(0.0, -FRAC_PI_2), (length, 0.0)].map(|(z, from)| Turned::Dome { radius, z, from });
        [low, Turned::Line([(radius, 0.0), (radius, length)]), high].map(|face| (face, is_reversed))
    };
    [(outside, false), (bore, true)].into_iter().flat_map(vessel).collect()
}

/// The layers lie between each of the `radii` and the next.
fn faces_of(layer: Layer, radii: &[f64], length: f64) -> Vec<Side> {
    radii.array_windows().flat_map(|&radii| layer(radii, length)).collect()
}

#[track_caller]
fn assert_has_layers(parts: impl Iterator<Item = Shape>, radii: &[f64]) {
    let subject = Subject::new(&parts.reduce(Shape::joined).unwrap(), DAffine3::IDENTITY, false);
    let holds = |x: f64| subject.holds([x, 0.013, 0.4]);
    assert!(!holds(0.1) && !holds(radii[radii.len() - 1] + 0.1), "air: {:?}", subject.counts());
    assert!(radii.array_windows().all(|[a, b]| holds(a.midpoint(*b))), "material: {:?}", subject.counts());
}

#[test]
fn layers_stay_hollow_whatever_facets_cracks_and_second_meshes_their_faces_have() {
    let round = |rng: &mut Rng| {
        let (layer, most): (Layer, _) = if rng.usize(..4) == 0 { (tank, 2) } else { (pipe, 3) };
        let radii = &[0.3, 0.7, 1.1, 1.5][..=rng.usize(1..=most)];
        let mut faces = faces_of(layer, radii, rng.pick(&[1.0, 3.0, 10.0]));
        for _ in 0..rng.usize(..3) {
            faces.push((rng.pick(&faces).0, rng.bool()));
        }
        let width = rng.pick(&[0.0, 1e-7, 1e-4, 1e-3]);
        let cracked = |rng: &mut Rng, face: Side| {
            let sides = rng.pick(&COUNTS);
            println!("{face:?}, {sides} sides, moved by up to {width}");
            meshed(face, sides).placed(&DAffine3::from_translation(rng.point() * width))
        };
        assert_has_layers(faces.into_iter().map(|face| cracked(rng, face)), radii);
    };
    for_seeds(100, round);
    // Arrangements too rare for that many rounds to meet.
    for seed in [226, 411, 448, 524, 603, 678, 799, 833, 936] {
        round(&mut Rng::with_seed(seed));
    }
}

#[test]
fn layers_stay_hollow_where_some_of_their_faces_happen_to_share_edges() {
    let cases: [(Layer, &[f64], _, _); 3] = [
        (tank, &[0.3, 0.6, 1.0], 1.0, [48, 48, 24, 16, 48, 24, 16, 32, 16, 20, 20, 20]),
        (tank, &[0.3, 0.6, 1.0], 10.0, [32, 48, 16, 20, 20, 24, 32, 24, 16, 48, 32, 32]),
        (pipe, &[0.3, 0.7, 1.1, 1.5], 3.0, [16, 16, 16, 16, 20, 48, 32, 24, 48, 48, 20, 48]),
    ];
    for (layer, radii, length, counts) in cases {
        let faces = faces_of(layer, radii, length).into_iter().zip(counts);
        assert_has_layers(faces.map(|(face, sides)| meshed(face, sides)), radii);
    }
}

#[test]
fn an_uncapped_layer_between_two_closed_ones_is_material() {
    let radii = [0.3, 0.7, 1.1, 1.5];
    let faces = faces_of(pipe, &radii, 3.0).into_iter().enumerate().filter(|(at, _)| ![5, 7].contains(at));
    assert_has_layers(faces.map(|(_, face)| meshed(face, 24)), &radii);
}

/// The same mesh or another, facing either way.
fn copy_of(rng: &mut Rng, face: Turned, sides: usize) -> Shape {
    let (sides, is_reversed) = (if rng.bool() { sides } else { rng.pick(&COUNTS) }, rng.bool());
    println!("{face:?} again, with {sides} sides, reversed: {is_reversed}");
    let copy = meshed((face, is_reversed), sides);
    if rng.bool() { copy } else { copy.subdivided() }
}

#[test]
fn uncapped_layers_stay_hollow_whichever_face_is_doubled() {
    for_seeds(300, |rng| {
        let (radii, sides) = (&[0.3, 0.7, 1.1, 1.5][..=rng.usize(1..=3)], rng.pick(&COUNTS));
        let (length, mut faces) = (rng.pick(&[1.0, 3.0, 10.0]), Vec::new());
        for &radii in radii.array_windows() {
            faces.extend(pipe(radii, length).into_iter().step_by(rng.usize(1..=2)));
        }
        let face = rng.pick(&faces).0;
        let copy = copy_of(rng, face, sides);
        assert_has_layers(faces.into_iter().map(|face| meshed(face, sides)).chain([copy]), radii);
    });
}

#[test]
fn uncapped_square_layers_stay_hollow_whichever_way_a_copy_of_their_joint_is_divided() {
    let radii = [0.3, 0.7, 1.1];
    for_seeds(60, |rng| {
        let uncapped = rng.pick(&[[1, 3], [5, 7]]);
        let faces =
            faces_of(pipe, &radii, 3.0).into_iter().enumerate().filter(|(at, _)| !uncapped.contains(at));
        let ends = rng.pick(&[[(0.7, 0.0), (0.7, 3.0)], [(0.7, 3.0), (0.7, 0.0)]]);
        let copy = meshed((Turned::Line(ends), rng.bool()), 4);
        assert_has_layers(faces.map(|(_, face)| meshed(face, 4)).chain([copy]), &radii);
    });
}

#[test]
fn a_short_uncapped_lining_or_lagging_adds_only_its_own_length() {
    for_seeds(200, |rng| {
        let (is_lining, length) = (rng.bool(), rng.pick(&[1.0, 3.0]));
        let [short, long] = if is_lining { [[0.3, 0.7], [0.7, 1.1]] } else { [[0.7, 1.1], [0.3, 0.7]] };
        let (inset, sides) =
            (DAffine3::from_translation(DVec3::Z * 0.2), [(); 2].map(|()| rng.pick(&COUNTS)));
        let mut faces: Vec<_> = pipe(long, length).into_iter().step_by(rng.usize(1..=2)).collect();
        let layer = pipe(short, length - 0.4)
            .into_iter()
            .step_by(2)
            .map(|face| meshed(face, sides[0]).placed(&inset));
        let face = rng.pick(&faces).0;
        faces.push((face, rng.bool()));
        let shape =
            faces.into_iter().map(|face| meshed(face, sides[1])).chain(layer).reduce(Shape::joined).unwrap();
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        let across = |z: f64| [0.1, 0.5, 0.9, 1.2].map(|x| subject.holds([x, 0.013, z]));
        assert_eq!(
            [across(0.1), across(0.5)],
            [[false, !is_lining, is_lining, false], [false, true, true, false]]
        );
    });
}

#[test]
fn a_closed_lining_is_solid_in_an_uncapped_pipe_whose_outside_has_both_sides() {
    let [outside, _, bore, _] = pipe([0.7, 1.1], 3.0)[..] else { unreachable!() };
    let inset = DAffine3::from_translation(DVec3::Z * 0.2);
    let lining = pipe([0.3, 0.7], 2.6).into_iter().map(|face| meshed(face, 16).placed(&inset));
    let walls = [outside, (outside.0, true), bore].map(|face| meshed(face, 20));
    assert_has_layers(lining.chain(walls), &[0.3, 0.7, 1.1]);
}

#[test]
fn a_closed_layer_is_material_between_uncapped_ones_whose_outside_has_both_sides() {
    let radii = [0.3, 0.7, 1.1, 1.5];
    let layers =
        radii.array_windows().zip([2, 1, 2]).map(|(&radii, step)| pipe(radii, 3.0).into_iter().step_by(step));
    let back = (pipe([1.1, 1.5], 3.0)[0].0, true);
    assert_has_layers(layers.flatten().chain([back]).map(|face| meshed(face, 20)), &radii);
}

#[test]
fn an_uncapped_lining_stays_in_two_closed_layers_whose_outside_has_both_sides() {
    let radii = [0.3, 0.7, 1.1, 1.5];
    let layers =
        radii.array_windows().zip([2, 1, 1]).map(|(&radii, step)| pipe(radii, 1.0).into_iter().step_by(step));
    let back = meshed((pipe([1.1, 1.5], 1.0)[0].0, true), 32);
    assert_has_layers(layers.flatten().map(|face| meshed(face, 16)).chain([back]), &radii);
}

#[test]
fn a_flipped_end_of_a_closed_layer_among_uncapped_ones_changes_nothing() {
    let sizes: [&[f64]; 3] = [&[0.3, 0.7, 1.1, 1.5], &[0.3, 0.304, 0.324, 0.344], &[0.3, 0.32, 0.324]];
    for (radii, sides) in sizes.into_iter().flat_map(|radii| [(radii, 4), (radii, 8)]) {
        let mut faces = faces_of(pipe, radii, 3.0);
        faces[5].1 = true;
        let kept = faces.into_iter().enumerate().filter(|(at, _)| at % 2 == 0 || at / 4 == 1);
        let shape = kept.map(|(_, face)| meshed(face, sides)).reduce(Shape::joined).unwrap();
        assert_is_layered(&shape, radii, 0.5);
    }
}

/// Asks near the corners of the facets, where the radii are exact.
#[track_caller]
fn assert_is_layered(shape: &Shape, radii: &[f64], z: f64) {
    let subject = Subject::new(shape, DAffine3::IDENTITY, false);
    let holds = |x: f64| subject.holds([x, 1e-5, z]);
    assert!(!holds(0.0) && !holds(radii[radii.len() - 1] + 0.01), "air: {:?}", subject.counts());
    assert!(radii.array_windows().all(|[a, b]| holds(a.midpoint(*b))), "material: {:?}", subject.counts());
}

#[test]
fn a_closed_layer_may_have_a_two_sided_wall_beside_an_uncapped_layer_of_another_length() {
    let radii @ [bore, joint, outside] = [0.3, 0.35, 0.4];
    for_seeds(60, |rng| {
        let (sides, gap) = (rng.pick(&[8, 12, 24]), rng.pick(&[0.0, 0.005, 0.05]));
        let ([closed, open], ends) = rng.pick(&[
            ([[bore, joint], [joint, outside]], [1.35, 1.6]),
            ([[joint, outside], [bore, joint]], [0.0, 3.0]),
        ]);
        let lengths = [[0.0, 1.5 - gap], [1.5, 3.0]];
        let layers = thin_layers(
            sides,
            &[(closed, lengths[0], true), (closed, lengths[1], true), (open, ends, false)],
        );
        let [low, high] = rng.pick(&lengths);
        let back = meshed((pipe(closed, high - low)[rng.pick(&[0, 2])].0, true), sides);
        let mut shape = layers.joined(back.placed(&DAffine3::from_translation(DVec3::Z * low)));
        rng.shuffle(&mut shape.triangles);
        [1.4, 1.55].into_iter().for_each(|z| assert_is_layered(&shape, &radii, z));
    });
}

#[test]
fn a_joint_of_square_layers_may_have_one_flipped_face_and_one_doubled() {
    let radii = [0.3, 0.35, 0.4];
    for_seeds(100, |rng| {
        let is_capped = rng.bool();
        let mut shape =
            thin_layers(4, &[([0.3, 0.35], [0.0, 3.0], is_capped), ([0.35, 0.4], [0.0, 3.0], !is_capped)]);
        let is_at_joint =
            |&at: &usize| shape.corners(at).iter().all(|it| (it.truncate().length() - 0.35).abs() < 1e-9);
        let joint = Vec::from_iter((0..shape.triangles.len()).step_by(2).filter(is_at_joint));
        let [doubled, flipped] = [(); 2].map(|()| rng.pick(&joint));
        shape.triangles.extend_from_within(doubled..doubled + 2);
        shape.triangles[flipped..flipped + 2].iter_mut().for_each(|corners| corners.reverse());
        assert_is_layered(&shape, &radii, 0.5);
    });
}

#[test]
fn a_closed_rod_stays_in_an_uncapped_sleeve_whatever_is_round_that() {
    let rod = |sides| Figure::of([Convex::prism(sides, 0.3, [0.0, 3.0])]).shape();
    for_seeds(80, |rng| {
        let (sides, joint) = (rng.pick(&[4, 8, 16]), rng.pick(&[0.304, 0.35]));
        let layers = [([0.3, joint], [0.0, 3.0], false), ([joint, 0.4], [0.0, 3.0], rng.bool())];
        let mut shape = thin_layers(sides, &layers).joined(rod(sides));
        if rng.bool() {
            let copy = meshed(pipe([0.3, joint], 3.0)[rng.pick(&[0, 2])], sides);
            shape = shape.joined(if rng.bool() { copy } else { copy.inside_out() });
        }
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert_eq!([0.0, 0.302, 0.38, 0.5].map(|x| subject.holds([x, 1e-5, 0.5])), [true, true, true, false]);
    });
}

#[test]
fn uncapped_layers_stay_hollow_if_their_joint_has_a_third_copy_and_t_junctions() {
    let radii = [0.3, 0.35, 0.4];
    for_seeds(100, |rng| {
        let (sides, layers) =
            (rng.pick(&[8, 16]), [[0.3, 0.35], [0.35, 0.4]].map(|it| (it, [0.0, 3.0], false)));
        let copy = meshed(pipe([0.3, 0.35], 3.0)[0], sides);
        let copy = if rng.bool() { copy } else { copy.inside_out() };
        let mut triangles = thin_layers(sides, &layers).joined(copy).all_corners();
        for _ in 0..3 {
            let mut corners = triangles.swap_remove(rng.usize(..triangles.len()));
            corners.rotate_left(rng.usize(..3));
            let [a, b, c] = corners;
            triangles.extend([[a, a.lerp(b, 0.37), c], [a.lerp(b, 0.37), b, c]]);
        }
        rng.shuffle(&mut triangles);
        assert_is_layered(&soup(triangles), &radii, 0.5);
    });
}

#[test]
fn a_rod_with_one_end_stays_in_a_closed_sleeve_that_has_a_flipped_face() {
    let rod = Figure::of([Convex::prism(4, 0.3, [0.0, 3.0])]).uncapped(1).shape();
    for face in 0..4 {
        let mut sleeve = thin_layers(4, &[([0.3, 0.35], [0.0, 3.0], true)]);
        sleeve.triangles[2 * face..][..2].iter_mut().for_each(|corners| corners.reverse());
        let subject = Subject::new(&sleeve.joined(rod.clone()), DAffine3::IDENTITY, false);
        assert_eq!([0.0, 0.32, 0.4].map(|x| subject.holds([x, 1e-5, 0.5])), [true, true, false]);
    }
}

/// Thin layers, each with its radii, its ends along the axis, and whether it is capped.
fn thin_layers(sides: usize, layers: &[([f64; 2], [f64; 2], bool)]) -> Shape {
    let faces = layers.iter().flat_map(|&(radii, [low, high], is_capped)| {
        let faces = pipe(radii, high - low).into_iter().step_by(if is_capped { 1 } else { 2 });
        faces.map(move |face| meshed(face, sides).placed(&DAffine3::from_translation(DVec3::Z * low)))
    });
    faces.reduce(Shape::joined).unwrap()
}

/// Asks at the bore, a wall from 0.3 to 0.304, and what is round that.
#[track_caller]
fn assert_has_a_thin_wall(shape: &Shape, is_lagged: bool) {
    let subject = Subject::new(shape, DAffine3::IDENTITY, false);
    assert_eq!([0.0, 0.302, 0.32].map(|x| subject.holds([x, 1e-5, 0.5])), [false, true, is_lagged]);
}

#[test]
fn a_wall_that_is_thinner_than_its_chord_error_stays_despite_doubled_faces() {
    for_seeds(150, |rng| {
        let [wall, lagging] = [[0.3, 0.304], [0.304, 0.33]].map(|radii| (radii, [0.0, 3.0], rng.bool()));
        let sides = rng.pick(&[6, 8, 16]);
        if wall.2 && lagging.2 {
            let mut shape = thin_layers(sides, &[wall, lagging]);
            shape.triangles.push(rng.pick(&shape.triangles));
            assert_has_a_thin_wall(&shape, true);
        }
        assert_has_a_thin_wall(&thin_layers(sides, &[wall, lagging, lagging]), true);
    });
}

#[test]
fn a_thin_uncapped_wall_stays_in_lagging_that_comes_in_lengths() {
    for (sides, gap, is_capped) in [(16, 0.005, false), (16, 0.0, true), (4, 0.05, false)] {
        let [first, second] = [[0.0, 1.5 - gap], [1.5, 3.0]].map(|ends| ([0.304, 0.34], ends, is_capped));
        assert_has_a_thin_wall(
            &thin_layers(sides, &[([0.3, 0.304], [0.0, 3.0], false), first, second]),
            true,
        );
    }
}

#[test]
fn thin_uncapped_ducts_in_line_keep_their_bores_across_a_gap() {
    for (sides, gap) in
        [4, 24].into_iter().flat_map(|sides| [0.001, 0.003, 0.005, 0.02].map(|gap| (sides, gap)))
    {
        let lengths = [[0.0, 3.0], [3.0 + gap, 6.0]].map(|ends| ([0.3, 0.304], ends, false));
        assert_has_a_thin_wall(&thin_layers(sides, &lengths), false);
    }
}

#[test]
fn thin_ducts_in_line_keep_their_bores_despite_a_flipped_face_or_a_gap_at_the_limit() {
    let ducts = |sides, gap: f64| {
        thin_layers(sides, &[[0.0, 1.5 - gap], [1.5, 3.0]].map(|ends| ([0.3, 0.304], ends, false)))
    };
    for face in 0..16 {
        let mut shape = ducts(4, 0.002);
        shape.triangles[2 * face..][..2].iter_mut().for_each(|corners| corners.reverse());
        assert_has_a_thin_wall(&shape, false);
    }
    // At some of these, the outsides may be stitched and the bores may not.
    for step in 0..30 {
        assert_has_a_thin_wall(&ducts(8, 0.006 + f64::from(step) * 1e-4), false);
    }
}

#[test]
fn a_closed_rod_stays_in_an_uncapped_sheath_that_is_given_twice() {
    let sheath = ([0.304, 0.4], [0.0, 1.0], false);
    let rod = Figure::of([Convex::prism(12, 0.304, [0.0, 1.0])]).shape();
    let subject = Subject::new(&thin_layers(12, &[sheath, sheath]).joined(rod), DAffine3::IDENTITY, false);
    assert_eq!([0.0, 0.35, 0.5].map(|x| subject.holds([x, 1e-5, 0.5])), [true, true, false]);
}

#[test]
fn uncapped_walls_keep_their_room_despite_a_doubled_triangle() {
    let wall = |min: [f64; 2], max: [f64; 2]| Convex::cuboid([min[0], min[1], 0.0], [max[0], max[1], 3.0]);
    let walls = [
        ([-0.2, -0.2], [4.2, 0.0]),
        ([-0.2, 3.0], [4.2, 3.2]),
        ([-0.2, 0.0], [0.0, 3.0]),
        ([4.0, 0.0], [4.2, 3.0]),
    ];
    let room = Figure::of(walls.map(|(min, max)| wall(min, max))).uncapped(2).shape();
    let slab = Figure::of([Convex::cuboid([-0.2, -0.2, -0.2], [4.2, 3.2, 0.0])]).shape();
    for whole in [room.clone(), room.joined(slab)] {
        for copy in whole.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]) {
            let mut shape = whole.clone();
            shape.triangles.push(copy);
            let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
            assert_eq!(
                [-0.1, 2.0, 4.1].map(|x| subject.holds([x, 1.4, 1.3])),
                [true, false, true],
                "{copy:?}"
            );
        }
    }
}

#[test]
fn a_lagged_tank_stays_hollow_if_a_head_is_flipped_or_doubled_at_the_joint() {
    let radii = [0.3, 0.6, 1.0];
    for_seeds(40, |rng| {
        let (mut faces, sides) = (faces_of(tank, &radii, 3.0), rng.pick(&COUNTS));
        faces[rng.pick(&[0, 2, 9, 11])].1 ^= true;
        let face = faces[rng.pick(&[0, 1, 2, 9, 10, 11])].0;
        let copy = copy_of(rng, face, sides);
        assert_has_layers(faces.into_iter().map(|face| meshed(face, sides)).chain([copy]), &radii);
    });
}

#[test]
fn a_tank_that_is_meshed_twice_stays_hollow() {
    for [first, second] in [[16, 20], [16, 32], [20, 24], [24, 24]] {
        let faces = faces_of(tank, &[0.6, 1.0], 3.0).into_iter();
        assert_has_layers(faces.flat_map(|face| [meshed(face, first), meshed(face, second)]), &[0.6, 1.0]);
    }
}

#[test]
fn an_uncapped_stepped_shaft_keeps_each_step_despite_a_second_mesh() {
    let corners = [(1.0, 0.0), (1.0, 1.0), (0.5, 1.0), (0.5, 2.0)];
    for_seeds(40, |rng| {
        let (faces, sides): (Vec<_>, _) = (corners.array_windows().copied().collect(), rng.pick(&COUNTS));
        let second = meshed((Turned::Line(rng.pick(&faces)), rng.bool()), rng.pick(&[16, 20, 48]));
        let shaft = faces.iter().map(|&ends| meshed((Turned::Line(ends), false), sides));
        let subject = Subject::new(&shaft.fold(second, Shape::joined), DAffine3::IDENTITY, false);
        let points = [(0.1, 0.5), (0.8, 0.5), (0.1, 1.5), (0.8, 1.5)];
        assert_eq!(points.map(|(x, z)| subject.holds([x, 0.013, z])), [true, true, true, false]);
    });
}

#[test]
fn a_rod_with_one_end_stays_in_thin_uncapped_sleeves() {
    for_seeds(200, |rng| {
        let (sides, length) = (rng.pick(&[4, 8, 16]), rng.pick(&[1.2, 3.0]));
        let layers = [([0.3, 0.304], [0.0, 3.0], false), ([0.304, 0.35], [0.0, length], false)];
        let rod = Figure::of([Convex::prism(sides, 0.3, [0.0, 3.0])]).uncapped(1).shape();
        let mut shape = thin_layers(sides, &layers[..rng.usize(1..=2)]).joined(rod);
        rng.shuffle(&mut shape.triangles);
        if rng.bool() {
            shape.triangles[0].reverse();
        }
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert_eq!([0.0, 0.302, 0.4].map(|x| subject.holds([x, 1e-5, 0.5])), [true, true, false]);
    });
}

#[test]
fn the_outside_of_a_thin_closed_jacket_may_have_both_sides() {
    let radii = [0.3, 0.32, 0.35, 0.354];
    for_seeds(40, |rng| {
        let sides = rng.pick(&[8, 12, 16]);
        let layers = [0, 1, 2].map(|at| ([radii[at], radii[at + 1]], [0.0, 3.0], at == 2));
        let back = meshed((pipe([0.35, 0.354], 3.0)[0].0, true), sides);
        let mut shape = thin_layers(sides, &layers).joined(back);
        rng.shuffle(&mut shape.triangles);
        assert_is_layered(&shape, &radii, 0.5);
    });
}

#[test]
fn a_thin_socket_over_a_stitched_gap_is_no_cavity_of_its_pipes() {
    let pipes = [[0.0, 1.49], [1.5, 3.0]].map(|ends| ([0.3, 0.35], ends, false));
    let back = meshed((Turned::Line([(0.354, 1.35), (0.354, 1.6)]), true), 8);
    let shape = thin_layers(8, &[pipes[0], pipes[1], ([0.35, 0.354], [1.35, 1.6], false)]).joined(back);
    assert_is_layered(&shape, &[0.3, 0.35, 0.354], 1.4);
}

#[test]
fn thin_closed_ducts_in_an_uncapped_socket_keep_their_bore_whichever_face_is_doubled() {
    let ducts = [[0.0, 1.5], [1.5, 3.0]].map(|ends| ([0.3, 0.304], ends, true));
    let whole = thin_layers(4, &[ducts[0], ducts[1], ([0.304, 0.35], [1.35, 1.6], false)]);
    for face in whole.triangles.chunks(2) {
        for order in [[0, 1, 2], [0, 2, 1]] {
            let mut shape = whole.clone();
            shape.triangles.extend(face.iter().map(|corners| order.map(|at| corners[at])));
            assert_is_layered(&shape, &[0.3, 0.304, 0.35], 1.4);
        }
    }
}

#[test]
fn a_closed_pipe_keeps_its_uncapped_lagging_if_cracks_part_their_joint_from_its_ends() {
    for sides in [4, 8, 16] {
        let faces = faces_of(pipe, &[0.3, 0.32, 0.34], 3.0)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| ![5, 7].contains(at));
        let shift = |at: usize| DVec3::new(1e-5, 0.0, 2e-5) * f64::from(at % 2 == 1);
        let parts =
            faces.map(|(at, face)| meshed(face, sides).placed(&DAffine3::from_translation(shift(at))));
        assert_is_layered(&parts.reduce(Shape::joined).unwrap(), &[0.3, 0.32, 0.34], 0.5);
    }
}

#[test]
fn an_uncapped_pipe_stays_in_closed_lagging_if_their_joint_has_a_third_copy() {
    let sizes: [&[f64]; 2] = [&[0.15, 0.2, 0.22], &[0.3, 0.304, 0.308, 0.328]];
    for radii in sizes {
        for_seeds(100, |rng| {
            let layers = radii.array_windows().enumerate().map(|(at, &radii)| (radii, [0.0, 3.0], at > 0));
            let sides = rng.pick(&[8, 12]);
            let copy = meshed((pipe([radii[0], radii[1]], 3.0)[0].0, rng.bool()), sides);
            let mut shape = thin_layers(sides, &Vec::from_iter(layers)).joined(copy);
            rng.shuffle(&mut shape.triangles);
            assert_is_layered(&shape, radii, 0.5);
        });
    }
}
