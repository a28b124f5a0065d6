//! Uncapped solids of one mesh that touch.

use plumbray_kit::models::defects::in_four;
use plumbray_kit::models::figures::{Convex, Face, Figure, fan, reversed};
use plumbray_kit::models::soup;
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;

#[track_caller]
fn expect(parts: impl IntoIterator<Item = Figure>, points: impl IntoIterator<Item = [f64; 3]> + Clone) {
    let figure = parts.into_iter().fold(Figure::default(), Figure::joined);
    for subject in Subject::everywhere(&figure.shape().unwelded()) {
        for point in points.clone() {
            assert_eq!(subject.holds(point), figure.holds(point.into()), "{point:?}: {:?}", subject.counts());
        }
    }
}

fn pipe(sides: usize, [inner, outer]: [f64; 2], ends: [f64; 2]) -> Figure {
    Figure::hollow(Convex::prism(sides, outer, ends), Convex::prism(sides, inner, ends)).uncapped(2)
}

const ACROSS_A_PIPE: [[f64; 3]; 4] =
    [[0.0, 0.0, 1.0], [0.0485, 0.0, 1.0], [0.055, 0.0, 1.0], [0.07, 0.0, 1.0]];

#[test]
fn a_room_among_uncapped_walls_is_air() {
    // How far each wall stops short at its two ends: butted, lapped, and as a pinwheel.
    for shortfalls in [[[0.0; 2], [0.2; 2]], [[0.0; 2]; 2], [[0.0, 0.2]; 2]] {
        let wall = |side: usize| {
            let [first, last] = shortfalls[side % 2];
            let turn = DAffine3::from_rotation_z(side as f64 * std::f64::consts::FRAC_PI_2);
            Figure::of([Convex::cuboid([first - 2.0, -2.0, 0.0], [2.0 - last, -1.8, 3.0])])
                .uncapped(2)
                .moved(turn)
        };
        expect((0..4).map(wall), [[0.1, 0.2, 1.0], [1.9, 0.3, 1.0], [0.3, -1.9, 1.0], [1.93, 1.9, 1.0]]);
    }
}

#[test]
fn open_boxes_that_touch_add_up() {
    for_seeds(1000, |rng| {
        let (unit, ends) = (DVec3::new(0.6, 0.1, 0.9), rng.usize(1..=2));
        let mut places = Vec::<[DVec3; 2]>::new();
        for _ in 0..rng.usize(3..=6) {
            let min = rng.lattice_point(1.0) + 1.0;
            let place = [min, min + rng.lattice_point(1.0).abs() + 1.0];
            if !places.iter().any(|other| other[0].cmplt(place[1]).all() && min.cmplt(other[1]).all()) {
                places.push(place);
            }
        }
        let boxes = places.iter().map(|&[min, max]| Figure::of([Convex::cuboid(min * unit, max * unit)]));
        let cell = |at: i32| DVec3::from([1, 4, 16].map(|step| f64::from(at / step % 4)));
        let points = (0..64).map(|at| ((cell(at) + DVec3::new(0.37, 0.45, 0.58)) * unit).to_array());
        expect(boxes.map(|part| part.uncapped(ends)), points);
    });
}

#[test]
fn open_boxes_that_meet_only_at_their_rims_are_solids() {
    let places =
        [([0, 1, 0], [1, 3, 1]), ([1, 2, 1], [3, 3, 2]), ([2, 0, 0], [4, 2, 1]), ([0, 0, 1], [2, 2, 3])]
            .map(|(min, max)| [min, max].map(|corner| DVec3::from(corner.map(f64::from))));
    let boxes = places.map(|[min, max]| Figure::of([Convex::cuboid(min, max)]).uncapped(2));
    expect(
        boxes,
        places.map(|[min, max]| min.lerp(max, 0.4).to_array()).into_iter().chain([[1.4, 1.3, 0.5]]),
    );
}

#[test]
fn a_pipe_in_lagging_keeps_its_bore() {
    for ends in [[0.0, 2.0], [0.2, 1.8], [0.0, 1.8]] {
        let (bare, lagging) = (pipe(16, [0.047, 0.05], [0.0, 2.0]), pipe(16, [0.05, 0.06], ends));
        expect([bare.clone(), lagging.clone()], ACROSS_A_PIPE);
        expect([bare, lagging, pipe(16, [0.06, 0.08], ends)], ACROSS_A_PIPE);
    }
}

#[test]
fn a_pipe_keeps_its_bore_where_another_part_butts_its_end() {
    for neighbour in [pipe(12, [0.047, 0.05], [2.0, 4.0]), Figure::tube(16, [0.047, 0.1], [-0.02, 0.0])] {
        expect([pipe(16, [0.047, 0.05], [0.0, 2.0]), neighbour], ACROSS_A_PIPE);
    }
}

#[test]
fn a_closed_pipe_keeps_its_bore_in_uncapped_lagging_that_is_flush_at_one_end() {
    for length in [2.0, 3.0, 6.0, 40.0] {
        let parts = [Figure::tube(12, [0.047, 0.05], [0.0, length]), pipe(12, [0.05, 0.08], [0.0, 1.8])];
        expect(parts, ACROSS_A_PIPE);
    }
}

#[test]
fn layers_keep_their_bore_if_a_small_triangle_is_missing() {
    let figure = pipe(12, [0.047, 0.05], [0.0, 2.0]).joined(pipe(12, [0.05, 0.08], [0.0, 2.0]));
    let whole = figure.shape().subdivided().subdivided();
    for_seeds(30, |rng| {
        let mut shape = whole.clone();
        shape.triangles.swap_remove(rng.usize(..shape.triangles.len()));
        let subject = Subject::new(&shape.unwelded(), DAffine3::IDENTITY, false);
        assert_eq!(ACROSS_A_PIPE.map(|at| subject.holds(at)), [false, true, true, true]);
    });
}

#[test]
fn a_bore_stays_open_when_a_file_has_few_decimals() {
    for_seeds(100, |rng| {
        let (length, scale) = (rng.pick(&[0.1, 0.3, 4.0]), rng.pick(&[1e4, 1e6]));
        let motion = DAffine3::from_mat3_translation(rng.rotation(), rng.point() * 10.0);
        let mut shape = pipe(rng.pick(&[4, 12]), [0.046, 0.05], [0.0, length]).shape().placed(&motion);
        shape.positions.iter_mut().flatten().for_each(|number| *number = (*number * scale).round() / scale);
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert_eq!(subject.counts(), [1, 1, 0]);
        let start = motion.transform_point3(DVec3::new(0.01, 0.005, -1.0));
        assert_eq!(subject.spans(start, motion.matrix3.z_axis), [[0.0; 2]; 0]);
    });
}

#[test]
fn a_room_among_thin_uncapped_walls_on_their_slab_is_air() {
    for_seeds(60, |rng| {
        let ([x, y], wall) = (rng.pick(&[[5.0, 3.0], [6.0, 4.0], [8.0, 3.0]]), rng.pick(&[0.1, 0.15]));
        let plans = [
            [0.0, 0.0, x, wall],
            [0.0, y - wall, x, y],
            [0.0, wall, wall, y - wall],
            [x - wall, wall, x, y - wall],
        ];
        let walls = Figure::of(plans.map(|[a, b, c, d]| Convex::cuboid([a, b, 0.0], [c, d, 3.0])));
        let slab = Figure::of([Convex::cuboid([0.0, 0.0, -0.2], [x, y, 0.0])]);
        let mut shape = walls.uncapped(2).joined(slab).shape();
        rng.shuffle(&mut shape.triangles);
        let subject = Subject::new(&shape.unwelded(), DAffine3::IDENTITY, false);
        let points = [[2.0, 1.5, 1.0], [2.0, 0.05, 1.0], [2.0, 1.5, -0.1]];
        assert_eq!(points.map(|at| subject.holds(at)), [false, true, true]);
    });
}

#[test]
fn a_stray_triangle_on_its_neighbour_leaves_an_open_box_a_solid() {
    let closed = Convex::cuboid([0.0, -0.3, -0.5], [1.0, 0.3, 0.5]);
    let open = Figure::of([Convex::cuboid([-1.0, -0.3, -0.5], [0.0, 0.3, 0.5])]);
    for (face, ends) in closed.0.iter().flat_map(|face| [(face, 1), (face, 2)]) {
        for corners in [[0, 1, 2], [1, 2, 3], [2, 3, 0], [3, 0, 1], [2, 1, 0], [1, 0, 3]] {
            let stray = soup([corners.map(|at| face[at])]);
            let shape =
                open.clone().uncapped(ends).joined(Figure::of([closed.clone()])).shape().joined(stray);
            let subject = Subject::new(&shape.unwelded(), DAffine3::IDENTITY, false);
            assert!(
                subject.holds([-0.5, 0.1, 0.2]) && subject.holds([0.5, 0.1, 0.2]),
                "{corners:?} of {face:?}"
            );
        }
    }
}

#[test]
fn an_open_box_stays_a_solid_however_often_the_face_that_it_shares_is_given() {
    let round = |rng: &mut Rng| {
        let closed = Convex::cuboid([0.0, -0.3, -0.5], [1.0, 0.3, 0.5]);
        let mut face = closed.0.iter().find(|face| face.iter().all(|at| at.x == 0.0)).unwrap().clone();
        let open =
            Figure::of([Convex::cuboid([-1.0, -0.3, -0.5], [0.0, 0.3, 0.5])]).uncapped(rng.usize(1..=2));
        let mut triangles = open.joined(Figure::of([closed])).shape().all_corners();
        for _ in 0..rng.usize(1..=2) {
            face.rotate_left(rng.usize(..4));
            face.reverse();
            triangles.extend(&fan(&face)[..rng.usize(1..=2)]);
        }
        let split = |corners| if rng.one_in(3) { in_four(corners).to_vec() } else { vec![corners] };
        let mut triangles = Vec::from_iter(triangles.into_iter().flat_map(split));
        rng.shuffle(&mut triangles);
        let subject = Subject::new(&soup(triangles), DAffine3::IDENTITY, false);
        assert_eq!([-0.5, 0.5].map(|x| subject.holds([x, 0.1, 0.2])), [true; 2]);
        assert_eq!(subject.counts()[2], 0);
    };
    for_seeds(1100, round);
    // Here the copies are divided so differently that some have no other at an inner edge.
    for seed in [8301, 8846] {
        round(&mut Rng::with_seed(seed));
    }
}

#[test]
fn uncapped_blocks_in_running_bond_stay_solid_whichever_face_is_flipped_or_doubled() {
    let round = |rng: &mut Rng| {
        let mut blocks = Vec::new();
        for (course, leaf) in (0..6).map(|at| (f64::from(at / 3), f64::from(at % 3))) {
            let start = DVec3::new(rng.pick(&[0.0, 0.5]), 0.25 * leaf, 3.0 * course);
            blocks.extend((0..rng.u32(1..=3)).map(|at| start + DVec3::X * f64::from(at)));
        }
        let size = DVec3::new(1.0, 0.25, 3.0);
        let figure = Figure::of(blocks.iter().map(|&min| Convex::cuboid(min, min + size)));
        let mut shape = figure.uncapped(2).shape().unwelded();
        let (first, is_doubled) = (2 * rng.usize(..shape.triangles.len() / 2), rng.bool());
        let face = first..first + rng.usize(1..=2);
        if is_doubled {
            shape.triangles.extend_from_within(face.clone());
        }
        if !is_doubled || rng.bool() {
            shape.triangles[face].iter_mut().for_each(|corners| corners.reverse());
        }
        let subject = Subject::new(&shape, DAffine3::IDENTITY, false);
        assert!(blocks.iter().all(|&min| subject.holds(min + size * 0.4)), "{:?}", subject.counts());
        assert!(!subject.holds([3.6, 0.1, 1.0]) && subject.counts()[2] == 0);
    };
    for_seeds(400, round);
    // The flipped face carries on from one of the course below.
    round(&mut Rng::with_seed(1247));
}

/// Four walls round a room of 4 by 3, from `near` to `far` outside it: butted, as a pinwheel, or mitred.
fn walls_round_a_room([near, far]: [f64; 2], style: usize) -> [Convex; 4] {
    let corner = |at: usize, by: f64| {
        let [x, y] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][at % 4];
        DVec3::new(x * (2.0 + by), y * (1.5 + by), 0.0)
    };
    std::array::from_fn(|side| {
        let along = (corner(side + 1, 0.0) - corner(side, 0.0)).normalize() * (far - near);
        let reach = (side % 2) as f64;
        // How far its inner and its outer face go past the inner corners, at each end.
        let [first, last] = [[[reach; 2]; 2], [[1.0; 2], [0.0; 2]], [[0.0, 1.0]; 2]][style];
        let [from, to, out] = [corner(side, near), corner(side + 1, near), along.cross(DVec3::Z)];
        let plan = [
            from - along * first[1] + out,
            to + along * last[1] + out,
            to + along * last[0],
            from - along * first[0],
        ];
        Convex::between(plan.to_vec(), plan.map(|at| at + DVec3::Z * 3.0).to_vec())
    })
}

#[test]
fn a_room_among_leaves_of_uncapped_walls_is_air_whichever_face_is_flipped_or_doubled() {
    for_seeds(400, |rng| {
        let (style, depths) = (rng.usize(..3), rng.pick(&[&[0.0, 0.1, 0.3][..], &[0.0, 0.1, 0.15, 0.3]]));
        let walls = depths.array_windows().flat_map(|&leaf| walls_round_a_room(leaf, style));
        let mut triangles = Figure::of(walls).uncapped(2).shape().all_corners();
        let at = 2 * rng.usize(..triangles.len() / 2);
        let [a, b] = [triangles.remove(at), triangles.remove(at)];
        let [back_of_a, back_of_b] = [a, b].map(|[p, q, r]| [p, r, q]);
        triangles.extend(rng.pick(&[
            &[a, b][..],
            &[a, back_of_b],
            &[back_of_a, back_of_b],
            &[a, b, a],
            &[a, b, back_of_a],
            &[a, b, a, b],
            &[a, b, back_of_a, back_of_b],
        ]));
        rng.shuffle(&mut triangles);
        let subject = Subject::new(&soup(triangles), DAffine3::IDENTITY, false);
        for (by, is_wall) in [(-0.4, false), (0.05, true), (0.12, true), (0.2, true), (0.4, false)] {
            let points = [[2.0 + by, 0.3], [-2.0 - by, 0.3], [0.3, 1.5 + by], [0.3, -1.5 - by]];
            assert_eq!(points.map(|[x, y]| subject.holds([x, y, 1.3])), [is_wall; 4], "at {by}");
        }
    });
}

#[test]
fn lengths_of_lagging_keep_their_bores_on_a_pipe_whose_outside_has_both_sides() {
    for (sides, gap) in [8, 12, 16].into_iter().flat_map(|sides| [(sides, 0.0), (sides, 0.05)]) {
        let lagging = [[0.0, 1.5 - gap], [1.5, 3.0]].map(|ends| pipe(sides, [0.07, 0.09], ends));
        let layers = lagging.into_iter().fold(pipe(sides, [0.05, 0.07], [0.0, 3.0]), Figure::joined);
        let back = Figure::of([Convex::prism(sides, 0.07, [0.0, 3.0])]).uncapped(2).shape().inside_out();
        let subject = Subject::new(&layers.shape().joined(back).unwelded(), DAffine3::IDENTITY, false);
        for z in [1.0, 2.0] {
            assert_eq!([0.0, 0.06, 0.08].map(|x| subject.holds([x, 1e-3, z])), [false, true, true]);
        }
    }
}

#[test]
fn a_closed_pipe_keeps_its_bore_in_short_lagging_with_half_its_facets() {
    for [inner, outer] in [[32, 16], [16, 32], [24, 12]] {
        let layers = Figure::tube(inner, [0.3, 0.7], [0.0, 1.0]).joined(pipe(outer, [0.7, 1.1], [0.2, 0.8]));
        expect([layers], [0.1, 0.5, 0.9].map(|x| [x, 0.013, 0.5]));
    }
}

#[test]
fn a_flipped_triangle_at_the_joint_of_a_duct_and_its_uncapped_lagging_changes_nothing() {
    for_seeds(100, |rng| {
        let mut shape =
            Figure::tube(4, [0.047, 0.05], [0.0, 2.0]).joined(pipe(4, [0.05, 0.06], [0.0, 2.0])).shape();
        rng.shuffle(&mut shape.triangles);
        shape.triangles[0].swap(1, 2);
        let subject = Subject::new(&shape.unwelded(), DAffine3::IDENTITY, false);
        assert_eq!(ACROSS_A_PIPE.map(|point| subject.holds(point)), [false, true, true, false]);
    });
}

/// Leaves of walls round a room. Closed ones have a floor and a roof.
fn room(rng: &mut Rng, is_closed: bool) -> Figure {
    let (style, depths) = (rng.usize(..3), rng.pick(&[&[0.0, 0.3][..], &[0.0, 0.1, 0.3]]));
    let walls = Figure::of(depths.array_windows().flat_map(|&leaf| walls_round_a_room(leaf, style)));
    let slabs = [[-0.25, 0.0], [3.0, 3.25]]
        .map(|[low, high]| Convex::cuboid([-(2.0 + 0.3), -(1.5 + 0.3), low], [2.0 + 0.3, 1.5 + 0.3, high]));
    if is_closed { walls.joined(Figure::of(slabs)) } else { walls.uncapped(rng.usize(..3)) }
}

/// Cuts each face into triangles from any of its corners, and shuffles them all.
#[track_caller]
fn assert_is_a_room(rng: &mut Rng, mut faces: Vec<Face>) {
    faces.iter_mut().for_each(|face| face.rotate_left(rng.usize(..4)));
    let mut triangles = Vec::from_iter(faces.iter().flat_map(|face| fan(face)));
    rng.shuffle(&mut triangles);
    let subject = Subject::new(&soup(triangles), DAffine3::IDENTITY, false);
    for (by, is_wall) in [(-0.4, false), (0.05, true), (0.2, true), (0.4, false)] {
        let points = [[2.0 + by, 0.3], [-2.0 - by, 0.3], [0.3, 1.5 + by], [0.3, -1.5 - by]];
        assert_eq!(points.map(|[x, y]| subject.holds([x, y, 1.3])), [is_wall; 4], "at {by}");
    }
}

#[test]
fn a_room_of_closed_walls_is_air_whichever_face_is_flipped_or_doubled() {
    for_seeds(300, |rng| {
        let mut faces = room(rng, true).shells.concat();
        let face = faces.swap_remove(rng.usize(..faces.len()));
        let back = reversed(&face);
        faces.extend(rng.pick(&[vec![back.clone()], vec![face.clone(), back], vec![face.clone(), face]]));
        assert_is_a_room(rng, faces);
    });
}

#[test]
fn a_room_that_is_given_again_with_other_diagonals_is_air_whichever_way_the_copy_faces() {
    for_seeds(300, |rng| {
        let (is_closed, is_reversed) = (rng.bool(), rng.bool());
        let faces = room(rng, is_closed).shells.concat();
        let copies = faces.iter().map(|face| if is_reversed { reversed(face) } else { face.clone() });
        assert_is_a_room(rng, copies.chain(faces.clone()).collect());
    });
}

#[test]
fn a_mitred_room_is_air_if_a_face_between_its_leaves_is_flipped_and_another_has_both_sides() {
    for_seeds(100, |rng| {
        let walls = [[0.0, 0.1], [0.1, 0.3]].into_iter().flat_map(|leaf| walls_round_a_room(leaf, 2));
        let mut faces = Figure::of(walls).uncapped(2).shells.concat();
        let [flipped, doubled] = [(); 2].map(|()| 16 + 4 * rng.usize(..4) + 2);
        faces.push(reversed(&faces[doubled]));
        faces[flipped].reverse();
        assert_is_a_room(rng, faces);
    });
}

#[test]
fn a_room_of_uncapped_walls_on_a_slab_is_air_whichever_face_has_both_sides() {
    for_seeds(200, |rng| {
        let mut walls = Figure::of(walls_round_a_room([0.0, 0.3], rng.usize(..3)));
        for faces in &mut walls.shells {
            faces.drain(rng.usize(..2)..2);
        }
        let slab = Convex::cuboid([-(2.0 + 0.3), -(1.5 + 0.3), -0.2], [2.0 + 0.3, 1.5 + 0.3, 0.0]);
        let mut faces = walls.joined(Figure::of([slab])).shells.concat();
        faces.push(reversed(&rng.pick(&faces)));
        assert_is_a_room(rng, faces);
    });
}

#[test]
fn an_uncapped_block_among_capped_ones_stays_solid_whichever_triangle_is_flipped_or_doubled() {
    for_seeds(200, |rng| {
        let block = |at: u32| {
            let min = DVec3::new(f64::from(at % 3), f64::from(at / 3), 0.0);
            Figure::of([Convex::cuboid(min, min + DVec3::new(1.0, 1.0, 3.0))])
        };
        let open_ends = |at: u32| [1, 0, 0, 0, 2, 0, 0, 0, 0][at as usize];
        let blocks = (0..9).map(|at| block(at).uncapped(open_ends(at))).reduce(Figure::joined).unwrap();
        let mut triangles = blocks.shape().all_corners();
        rng.shuffle(&mut triangles);
        if rng.bool() {
            triangles.push(triangles[0]);
        }
        triangles[0].reverse();
        let subject = Subject::new(&soup(triangles), DAffine3::IDENTITY, false);
        assert!((0..9).all(|at| subject.holds([f64::from(at % 3) + 0.4, f64::from(at / 3) + 0.3, 1.0])));
    });
}
