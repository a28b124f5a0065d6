//! Second meshes of a closed solid's faces, and the open solids that only look like them.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::defects::refined;
use plumbray_kit::models::figures::{Convex, Face, Figure, band, ring, shape_of};
use plumbray_kit::models::{Shape, cuboid};
use plumbray_kit::random::{Draw, Rng, for_seeds};
use std::f64::consts::{FRAC_PI_2, TAU};

use super::Subject;
use super::cases::{assert_counts, assert_spans};

const COUNTS: [usize; 6] = [12, 16, 20, 24, 32, 64];

#[derive(Clone, Copy, Debug)]
enum Outline {
    Circle,
    Ellipse,
    RoundedRectangle,
}

impl Outline {
    /// It reaches `radius` along x. A curve starts `phase` facets from there.
    fn at(self, sides: usize, phase: f64, (radius, z): (f64, f64)) -> Face {
        let on_circle = |angle: f64| DVec3::new(angle.cos(), angle.sin(), 0.0);
        let curve = (0..sides).map(|at| on_circle((at as f64 + phase) * TAU / sides as f64));
        let corners = (0..4).flat_map(|corner| {
            let centre =
                on_circle((f64::from(corner) + 0.5) * FRAC_PI_2).signum() * DVec3::new(0.6, 0.2, 0.0);
            let angle = move |at: usize| (f64::from(corner) + at as f64 / (sides / 4) as f64) * FRAC_PI_2;
            (0..=sides / 4).map(move |at| centre + on_circle(angle(at)) * 0.4)
        });
        let points: Face = match self {
            Self::Circle => curve.collect(),
            Self::Ellipse => curve.map(|at| at * DVec3::new(1.0, 0.6, 1.0)).collect(),
            Self::RoundedRectangle => corners.collect(),
        };
        points.into_iter().map(|at| (at * radius).with_z(z)).collect()
    }

    fn face(self, sides: usize, phase: f64, [from, to]: [(f64, f64); 2]) -> Shape {
        shape_of(&band(&self.at(sides, phase, from), &self.at(sides, phase, to)))
    }
}

fn profile([bore, outside]: [f64; 2], length: f64) -> [[(f64, f64); 2]; 4] {
    let corners = [(outside, 0.0), (outside, length), (bore, length), (bore, 0.0)];
    std::array::from_fn(|at| [corners[at], corners[(at + 1) % 4]])
}

/// As one mesh, in one of the ways that hosts give them.
fn subject_of(rng: &mut Rng, parts: Vec<Shape>) -> Subject {
    let way = rng.usize(..4);
    let prepared = parts.into_iter().map(|part| match way {
        0 => part.welded(),
        1 => refined(&part, rng.u32(..2)),
        _ => part,
    });
    let mut shape = prepared.reduce(Shape::joined).unwrap();
    if way == 2 {
        shape = shape.welded();
    }
    rng.shuffle(&mut shape.triangles);
    Subject::new(&shape, DAffine3::from_mat3_translation(rng.rotation(), rng.point() * 1e3), rng.bool())
}

/// The first of so many equal parts of a face.
fn part_of(mut face: Shape, divisor: usize) -> Shape {
    face.triangles.truncate(face.triangles.len() / 2 / divisor * 2);
    face
}

#[track_caller]
fn assert_is_a_pipe(subject: &Subject, bore: f64, length: f64) {
    for (side, z) in [(1.0, 0.2), (1.0, 0.7), (-1.0, 0.4)] {
        let holds = [0.1, bore.midpoint(1.0), 1.2].map(|x| subject.holds([side * x, 0.013, z * length]));
        assert_eq!(holds, [false, true, false]);
    }
    assert_eq!(subject.counts()[2], 0);
}

#[test]
fn a_pipe_keeps_its_wall_and_bore_when_faces_are_given_again_with_other_facets() {
    for_seeds(300, |rng| {
        let outline = rng.pick(&[Outline::Circle, Outline::Ellipse, Outline::RoundedRectangle]);
        let (bore, length, sides) = (rng.pick(&[0.5, 0.7]), rng.pick(&[0.3, 3.0, 20.0]), rng.pick(&COUNTS));
        let mut faces = profile([bore, 1.0], length);
        let is_cracked = matches!(outline, Outline::Circle) && rng.bool();
        let pipe =
            faces.map(|ends| outline.face(if is_cracked { rng.pick(&COUNTS) } else { sides }, 0.0, ends));
        let mut parts = vec![pipe.into_iter().reduce(Shape::joined).unwrap()];
        rng.shuffle(&mut faces);
        for &ends in &faces[..rng.usize(1..=3)] {
            let copy = outline.face(rng.pick(&COUNTS), rng.pick(&[0.0, 0.0, 0.5, 0.37]), ends);
            let copy = part_of(copy, rng.pick(&[1, 1, 2, 4]));
            parts.push(if rng.bool() { copy } else { copy.inside_out() });
        }
        assert_is_a_pipe(&subject_of(rng, parts), bore, length);
    });
}

#[test]
fn second_meshes_do_not_keep_the_cracks_of_a_pipe_from_closing() {
    // A copy has its face, facets, phase, the divisor of its extent, and whether it is reversed.
    let [outside, top, bore, bottom] = [0, 1, 2, 3];
    let cases = [
        (20.0, [32, 32, 20, 12], vec![(outside, 20, 0.0, 1, true), (bottom, 20, 0.37, 1, true)]),
        (20.0, [64, 16, 12, 12], vec![(bore, 16, 0.0, 4, false)]),
        (20.0, [16, 24, 64, 16], vec![(outside, 64, 0.0, 2, true)]),
        (3.0, [64, 64, 24, 24], vec![(bore, 16, 0.5, 2, true), (top, 12, 0.37, 1, false)]),
        (3.0, [32; 4], vec![(bore, 64, 0.37, 2, true), (bottom, 16, 0.0, 2, false)]),
        (
            20.0,
            [12, 64, 16, 64],
            vec![(bottom, 12, 0.37, 1, true), (outside, 64, 0.0, 1, true), (bore, 16, 0.5, 1, false)],
        ),
        (0.3, [12, 24, 24, 20], vec![(bottom, 12, 0.0, 4, false)]),
        (
            20.0,
            [24, 12, 12, 16],
            vec![(bore, 20, 0.37, 1, true), (bottom, 12, 0.0, 1, true), (outside, 12, 0.0, 1, false)],
        ),
    ];
    for_seeds(8, |rng| {
        for (length, counts, copies) in &cases {
            let ends = profile([0.7, 1.0], *length);
            let pipe = counts.iter().zip(ends).map(|(&sides, ends)| Outline::Circle.face(sides, 0.0, ends));
            let copies = copies.iter().map(|&(face, sides, phase, divisor, is_reversed)| {
                let copy = part_of(Outline::Circle.face(sides, phase, ends[face]), divisor);
                if is_reversed { copy.inside_out() } else { copy }
            });
            let parts = pipe.reduce(Shape::joined).into_iter().chain(copies);
            assert_is_a_pipe(&subject_of(rng, parts.collect()), 0.7, *length);
        }
    });
}

#[test]
fn a_gutter_stays_a_sheet_beside_a_flange_with_other_facets() {
    let [_, _, bore, bottom] = profile([0.7, 1.0], 3.0);
    let gutter = part_of(Outline::Circle.face(64, 0.37, bore), 2).inside_out();
    let shape = refined(&gutter.joined(part_of(Outline::Circle.face(16, 0.0, bottom), 2)), 1);
    assert!(Subject::everywhere(&shape).iter().all(|subject| subject.counts()[0] == 0));
}

#[test]
fn solids_that_fill_a_cavity_are_solids() {
    let void = cuboid([1.0; 3], [3.0; 3]).inside_out();
    let halves = cuboid([1.0; 3], [2.0, 3.0, 3.0]).joined(cuboid([2.0, 1.0, 1.0], [3.0; 3]));
    let shape = cuboid([0.0; 3], [4.0; 3]).joined(void).joined(halves);
    assert!(Subject::everywhere(&shape).iter().all(|subject| subject.holds([1.5, 2.1, 2.2])));
}

#[test]
fn the_bore_of_a_lagging_stays_a_cavity_when_it_is_stitched_to_the_pipe() {
    let tube = |radii, sides| profile(radii, 20.0).map(|ends| Outline::Circle.face(sides, 0.0, ends));
    let pipe = tube([0.6, 1.0], 64).into_iter().reduce(Shape::joined).unwrap();
    let ([lining, _, lining_bore, _], [lagging, _, lagging_bore, _]) =
        (tube([0.3, 0.6], 64), tube([1.0, 1.4], 32));
    let parts = [refined(&pipe, 1), lining, refined(&lining_bore, 1), lagging, refined(&lagging_bore, 1)];
    for subject in Subject::everywhere(&parts.into_iter().reduce(Shape::joined).unwrap()) {
        let holds = [0.1, 0.45, 0.8, 1.2, 1.6].map(|x| subject.holds([x, 0.013, 8.0]));
        assert_eq!(holds, [false, true, true, true, false]);
    }
}

#[test]
fn uncapped_layers_with_the_rims_of_a_closed_pipe_keep_their_bores() {
    for_seeds(150, |rng| {
        let (length, sides) = (rng.pick(&[0.3, 3.0, 20.0]), rng.pick(&COUNTS));
        let pipe = profile([0.6, 1.0], length).map(|ends| Outline::Circle.face(sides, 0.0, ends));
        let mut parts = vec![pipe.into_iter().reduce(Shape::joined).unwrap()];
        let [has_lining, has_lagging] = rng.pick(&[[true, false], [false, true], [true, true]]);
        for (radii, _) in [([0.3, 0.6], has_lining), ([1.0, 1.4], has_lagging)].into_iter().filter(|it| it.1)
        {
            let ([outside, _, bore, _], other) = (profile(radii, length), rng.pick(&COUNTS));
            let sides = rng.pick(&[sides, other]);
            parts.extend([outside, bore].map(|ends| Outline::Circle.face(sides, 0.0, ends)));
        }
        let subject = subject_of(rng, parts);
        let holds = [0.1, 0.45, 0.8, 1.2, 1.6].map(|x| subject.holds([x, 0.013, 0.4 * length]));
        assert_eq!(holds, [false, has_lining, true, has_lagging, false]);
    });
}

#[test]
fn an_uncapped_layer_keeps_its_bore_beside_one_whose_ends_have_other_facets() {
    for_seeds(40, |rng| {
        let [wall, ends, layer] = [(); 3].map(|()| rng.pick(&COUNTS[1..5]));
        let mut layers = [profile([0.5, 0.9], 3.0), profile([0.9, 1.4], 3.0)];
        rng.shuffle(&mut layers);
        let [closed, [outside, _, bore, _]] = layers;
        let faces = closed.into_iter().zip([wall, ends, wall, ends]).chain([(outside, layer), (bore, layer)]);
        let shape =
            faces.map(|(ends, sides)| Outline::Circle.face(sides, 0.0, ends)).reduce(Shape::joined).unwrap();
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert_eq!([0.1, 0.7, 1.15, 1.6].map(|x| subject.holds([x, 0.013, 1.4])), [false, true, true, false]);
    });
}

#[test]
fn uncapped_layers_keep_their_bores_when_their_faces_are_shifted() {
    for_seeds(40, |rng| {
        let (count, width, capped) = (rng.usize(1..=2), rng.pick(&[1e-4, 1e-3]), rng.usize(..3));
        let layers = [[0.5, 0.9], [0.9, 1.4]].into_iter().take(count).enumerate();
        let faces = layers.flat_map(|(at, radii)| {
            profile(radii, 3.0).into_iter().step_by(if at == capped { 1 } else { 2 })
        });
        let shifted = faces.map(|ends| {
            Outline::Circle.face(24, 0.0, ends).placed(&DAffine3::from_translation(rng.point() * width))
        });
        let subject = Subject::new(&shifted.reduce(Shape::joined).unwrap(), DAffine3::IDENTITY, false);
        let holds = [0.1, 0.7, 1.15, 1.6].map(|x| subject.holds([x, 0.013, 1.4]));
        assert_eq!(holds, [false, true, count == 2, false]);
    });
}

#[test]
fn a_doubled_face_at_the_joint_of_two_layers_changes_nothing() {
    let [void, inner, outer] = [1.0, 2.0, 3.0].map(|half| cuboid([-half; 3], [half; 3]));
    let tank = [void.inside_out(), inner.clone(), inner.clone().inside_out(), outer];
    for copy in [inner.clone(), inner.inside_out()] {
        let shape = tank.clone().into_iter().fold(part_of(copy, 6), Shape::joined).welded();
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert_eq!([0.1, 1.5, 2.5].map(|x| subject.holds([x, 0.2, 0.3])), [false, true, true]);
    }
}

#[test]
fn a_round_partition_in_the_wall_of_a_pipe_leaves_the_bore_open() {
    let partition = Outline::Circle.face(20, 0.37, [(0.75, 0.0), (0.75, 3.0)]);
    let shape = Figure::tube(16, [0.5, 1.0], [0.0, 3.0]).shape().joined(partition);
    Subject::everywhere(&shape).iter().for_each(|subject| assert_is_a_pipe(subject, 0.5, 3.0));
}

#[test]
fn an_uncapped_rod_in_a_sleeve_is_a_solid_if_it_is_thinner_or_shorter() {
    let sleeve = Figure::tube(12, [0.5, 1.0], [0.0, 3.0]).shape();
    for (sides, radius, [low, high]) in [(12, 0.49, [0.0, 3.0]), (12, 0.5, [0.4, 2.7]), (20, 0.5, [0.4, 2.7])]
    {
        let rod = shape_of(&band(&ring(sides, radius, low), &ring(sides, radius, high)));
        assert_spans(&sleeve.clone().joined(rod), [0.1, 0.03, -1.0], DVec3::Z, &[1.0 + low, 1.0 + high]);
    }
}

#[test]
fn an_open_solid_over_a_closed_one_keeps_what_it_adds() {
    let open = |max: [f64; 3]| Figure::of([Convex::cuboid([0.0; 3], max)]).uncapped(1).shape();
    let wall = cuboid([0.0; 3], [4.0, 0.25, 3.0]).joined(open([4.01, 0.25, 3.0]));
    assert_spans(&wall, [-1.0, 0.1, 1.0], DVec3::X, &[1.0, 5.01]);

    // The lid covers the bore, though each of its corners and the middle of each of its triangles is on the pipe.
    let cover = Figure::of([Convex::prism(12, 1.0, [0.0, 3.0])]).uncapped(1).shape();
    for bore in [0.03, 0.1, 0.5] {
        let pipe = Figure::tube(12, [bore, 1.0], [0.0, 3.0]).shape();
        for covered in [pipe.welded().joined(cover.welded()), pipe.joined(cover.clone()).welded()] {
            assert!(Subject::everywhere(&covered).iter().all(|subject| subject.holds([0.01, 0.02, 1.0])));
        }
    }
}

#[test]
fn a_sheet_on_a_solid_stays_if_it_reaches_past_it() {
    let plate = shape_of([&ring(8, 1.1, 3.0)]);
    assert_counts(&Figure::of([Convex::prism(8, 1.0, [0.0, 3.0])]).shape().joined(plate), [1, 0, 1]);

    let diaphragm = shape_of([&ring(12, 0.9, 1.0)]);
    assert_counts(&Figure::tube(12, [0.1, 1.0], [0.0, 3.0]).shape().joined(diaphragm), [1, 0, 1]);
}
