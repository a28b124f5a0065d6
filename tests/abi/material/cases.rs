//! Meshes that hosts give, with answers that follow from their sizes.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::defects::rounded;
use plumbray_kit::models::figures::{Convex, Face, Figure, band, reversed, ring, shape_of};
use plumbray_kit::models::shapes;
use plumbray_kit::models::voxels::{Meshing, Voxels};
use plumbray_kit::models::{Shape, cuboid, height_field, soup};
use plumbray_kit::random::{Draw, for_seeds};

use super::Subject;

pub fn wall() -> Shape {
    cuboid([0.0; 3], [4.0, 0.25, 3.0])
}

#[track_caller]
pub fn assert_near(got: &[f64], wanted: &[f64]) {
    let is_near = got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(is_near, "{got:?} is not {wanted:?}");
}

impl Subject {
    /// The area at a height, and the lengths of the open lines there.
    fn plan(&self, z: f64) -> (f64, Vec<f64>) {
        self.cut([0.0, 0.0, z], DVec3::Z)
    }

    fn cut(&self, origin: [f64; 3], normal: DVec3) -> (f64, Vec<f64>) {
        let section = self.section(origin, normal);
        let length = |line: &Polyline| line.points.windows(2).map(|it| it[0].distance(it[1])).sum();
        let open = section.iter().filter(|line| !line.is_closed);
        (section.iter().map(|line| line.area).sum(), open.map(length).collect())
    }
}

/// As it is, unwelded, and with each triangle rounded, each in several places.
pub fn variants(shape: &Shape) -> impl Iterator<Item = Subject> {
    let cracked = soup((0..shape.triangles.len()).map(|at| rounded(shape.corners(at))));
    [shape.welded(), shape.unwelded(), cracked].into_iter().flat_map(|shape| Subject::everywhere(&shape))
}

#[track_caller]
pub fn assert_plan(shape: &Shape, z: f64, area: f64) {
    for subject in variants(shape) {
        let (got, lines) = subject.plan(z);
        assert_near(&[got], &[area]);
        assert_near(&lines, &[]);
    }
}

#[track_caller]
pub fn assert_spans(shape: &Shape, origin: [f64; 3], direction: DVec3, wanted: &[f64]) {
    variants(shape).for_each(|subject| assert_near(subject.spans(origin, direction).as_flattened(), wanted));
}

#[track_caller]
pub fn assert_counts(shape: &Shape, wanted: [u64; 3]) {
    for (variant, subject) in variants(shape).enumerate() {
        assert_eq!(subject.counts(), wanted, "variant {variant}");
    }
}

#[test]
fn a_flipped_face_beside_a_crack() {
    for (vertex, axis) in (0..36).flat_map(|vertex| [(vertex, 0), (vertex, 1)]) {
        let mut shape = wall().unwelded();
        shape.triangles[4..6].iter_mut().for_each(|triangle| triangle.reverse());
        shape.positions[vertex][axis] += 1e-7;
        for subject in Subject::everywhere(&shape) {
            assert!(subject.holds([2.0, 0.125, 1.0]) && !subject.holds([2.0, -0.01, 1.0]));
        }
    }
}

#[test]
fn every_face_given_twice() {
    for copy in [wall(), wall().inside_out()] {
        let shape = wall().joined(copy);
        assert_spans(&shape, [1.0, -1.0, 1.3], DVec3::Y, &[1.0, 1.25]);
        assert_plan(&shape, 1.0, 1.0);
    }
    assert_counts(&wall().joined(wall().inside_out()), [1, 0, 0]);
}

#[test]
fn partitions_in_any_order() {
    for_seeds(12, |rng| {
        let frames = [0.0, 4.0, 8.0, 12.0]
            .map(|x| [[x, 0.0, 0.0], [x, 6.0, 0.0], [x, 6.0, 3.0], [x, 0.0, 3.0]].map(DVec3::from).to_vec());
        let mut faces = vec![reversed(&frames[0]), frames[3].clone()];
        faces.extend(
            frames[1..3].iter().map(|frame| if rng.bool() { reversed(frame) } else { frame.clone() }),
        );
        // The partitions may also end amid the outer faces.
        faces.extend(if rng.bool() {
            band(&frames[0], &frames[3])
        } else {
            frames.windows(2).flat_map(|it| band(&it[0], &it[1])).collect()
        });
        let mut shape = shape_of(&faces);
        rng.shuffle(&mut shape.triangles);
        assert_plan(&shape, 1.0, 72.0);
        assert_spans(&shape, [-1.0, 2.5, 1.0], DVec3::X, &[1.0, 13.0]);
        assert_counts(&shape, [1, 0, 0]);
    });
}

#[test]
fn solids_that_overlap_add_up_beside_one_with_a_flipped_face() {
    let mut third = cuboid([5.0, 0.0, 0.0], [6.0, 1.0, 2.0]);
    third.triangles[7].reverse();
    let shape = cuboid([0.0; 3], [2.0; 3]).joined(cuboid([1.0, 0.5, 0.5], [3.0, 1.5, 1.5])).joined(third);
    assert_spans(&shape, [-1.0, 0.9, 0.8], DVec3::X, &[1.0, 4.0, 6.0, 7.0]);
    assert_plan(&shape, 1.0, 6.0);
    assert_counts(&shape, [3, 0, 0]);
}

#[test]
fn a_rounded_frame_of_boards_at_every_angle() {
    let outlines =
        [[0.0, 0.0, 1.0, 0.05], [0.0, 0.95, 1.0, 1.0], [0.0, 0.05, 0.05, 0.95], [0.95, 0.05, 1.0, 0.95]];
    let frame = Figure::of(outlines.map(|[x0, y0, x1, y1]| Convex::cuboid([x0, y0, 0.0], [x1, y1, 2.0])));
    for step in 0..200 {
        let shape = frame.moved(DAffine3::from_rotation_z(f64::from(step) * 0.0314)).shape();
        let shape = soup((0..48).map(|at| rounded(shape.corners(at))));
        assert_near(&[Subject::new(&shape, DAffine3::IDENTITY, false).plan(1.0).0], &[0.19]);
    }
}

#[test]
fn long_slabs_that_overlap_with_one_corner_adrift() {
    for vertex in 0..72 {
        let mut shape =
            cuboid([0.0; 3], [60.0, 10.0, 0.2]).joined(cuboid([0.0, 0.2, 0.1], [60.0, 10.0, 0.3])).unwelded();
        shape.positions[vertex][vertex % 3] += 1e-9;
        assert_near(
            Subject::new(&shape, DAffine3::IDENTITY, false).spans([-1.0, 0.25, 0.2], DVec3::X).as_flattened(),
            &[1.0, 61.0],
        );
    }
}

#[test]
fn a_room_that_solids_surround_is_air() {
    let cells = (0..27)
        .filter(|&at| at != 13)
        .map(|at| DVec3::new(f64::from(at % 3), f64::from(at / 3 % 3), f64::from(at / 9)));
    let block = Figure::of(cells.map(|min| Convex::cuboid(min, min + 1.0))).shape();
    let check = |shape: &Shape| {
        assert_spans(shape, [-1.0, 1.4, 1.3], DVec3::X, &[1.0, 2.0, 3.0, 4.0]);
        assert_plan(shape, 1.5, 8.0);
    };
    check(&block);
    check(&block.clone().inside_out());
    for_seeds(10, |rng| {
        let mut flawed = block.clone();
        (0..3).for_each(|_| flawed.triangles[rng.usize(..26 * 12)].reverse());
        check(&flawed);
    });
}

#[test]
fn a_cavity_that_meets_the_outside_at_edges_faces_as_most_of_its_walls_do() {
    // The cube in front of the middle one is joined to the rest at edges alone.
    let missing = [[1, 1, 1], [0, 0, 1], [2, 0, 1], [1, 0, 0], [1, 0, 2]];
    let cells = (0..27).map(|at| [at % 3, at / 3 % 3, at / 9]).filter(|cell| !missing.contains(cell));
    let voxels = Voxels(cells.map(Into::into).collect());
    for_seeds(20, |rng| {
        let subject = Subject::new(&voxels.shape(rng, Meshing::SomeFlipped), DAffine3::IDENTITY, false);
        assert_eq!([0.5, 1.5, 2.5].map(|y| subject.holds([1.4, y, 1.3])), [true, false, true]);
    });
}

#[test]
fn facing_tells_a_cavity_from_a_solid_within() {
    let (outer, inner) = (|| cuboid([0.0; 3], [3.0; 3]), || cuboid([1.0; 3], [2.0; 3]));
    assert_plan(&outer().joined(inner()), 1.5, 9.0);
    assert_plan(&outer().joined(inner().inside_out()), 1.5, 8.0);
    assert_plan(&outer().inside_out().joined(inner()), 1.5, 8.0);
    assert_plan(&outer().joined(inner()).joined(inner().inside_out()), 1.5, 8.0);
    assert_counts(&outer().joined(inner().inside_out()), [1, 1, 0]);
    // A cavity may touch the surface, but a shell that pokes out is a solid, as is a bar through a cavity.
    assert_plan(&outer().joined(cuboid([0.0, 1.0, 1.0], [2.0; 3]).inside_out()), 1.5, 7.0);
    assert_plan(&outer().joined(cuboid([-1.0, 1.0, 1.0], [2.0; 3]).inside_out()), 1.5, 10.0);
    assert_plan(
        &outer().joined(inner().inside_out()).joined(cuboid([-1.0, 1.25, 1.25], [4.0, 1.75, 1.75])),
        1.5,
        9.5,
    );
}

/// Ground with a pit 20 square at the bottom and 4 deep, whose rim is 28 square.
fn pit(with_surroundings: bool) -> Shape {
    let square = |half: f64, z: f64| Convex::cuboid([-half, -half, z], [half, half, z]).0[1].clone();
    let mut faces = [band(&square(14.0, 0.0), &square(10.0, -4.0)), vec![square(10.0, -4.0)]].concat();
    faces.extend(band(&square(100.0, 0.0), &square(14.0, 0.0)).into_iter().filter(|_| with_surroundings));
    shape_of(&faces)
}

#[test]
fn a_sheet_has_no_inside_however_it_is_bent() {
    let hipped = |slope: f64| {
        let level = |inset: f64| {
            Convex::cuboid([inset, inset, 0.0], [10.0 - inset, 6.0 - inset, inset * slope]).0[1].clone()
        };
        shape_of(&band(&level(0.0), &level(3.0)))
    };
    let tray = |width: f64| {
        let faces = Convex::cuboid([0.0; 3], [6.0, width, 0.5]).0;
        shape_of([&faces[0], &faces[2], &faces[4]])
    };
    let gutter = shape_of(&band(&ring(24, 1.0, 0.0), &ring(24, 1.0, 9.0))[..18]);
    let hills = height_field(40.0, 12, |x, y| (x * 0.7).sin() * (y * 0.9).cos() * 6.0);
    for sheet in [pit(true), pit(false), hipped(1.0), hipped(3.7), tray(0.6), tray(0.01), gutter, hills] {
        assert_counts(&sheet, [0, 0, 1]);
        assert_counts(&sheet.clone().joined(sheet.clone().inside_out()), [0, 0, 1]);
    }
    assert_spans(&pit(true), [1.0, 2.0, 9.0], -DVec3::Z, &[]);
    for subject in variants(&pit(true)) {
        let (area, lines) = subject.plan(-2.0);
        assert_near(&[&[area], &lines[..]].concat(), &[0.0, 96.0]);
    }
    let pane = |z: f64| shape_of(&Convex::cuboid([0.0; 3], [2.0, 2.0, z]).0[1..2]);
    assert_counts(&pane(0.0).joined(pane(0.001).inside_out()), [0, 0, 2]);
}

#[test]
fn a_sheet_is_cut_as_it_is() {
    let square =
        |half: [f64; 2]| Convex::cuboid([-half[0], -half[1], 0.0], [half[0], half[1], 0.0]).0[1].clone();
    for subject in Subject::everywhere(&shape_of(&band(&square([1000.0; 2]), &square([1.25, 10.0])))) {
        assert_near(&subject.cut([0.0, 3.0, 0.0], DVec3::Y).1, &[998.75; 2]);
    }
    let rising: Face = square([50.0; 2]).iter().map(|at| at.with_z((at.x + 50.0) * 4e-5)).collect();
    for subject in Subject::everywhere(&shape_of([&rising])) {
        let (area, lines) = subject.plan(0.002);
        assert_near(&[&[area], &lines[..]].concat(), &[0.0, 100.0]);
    }
}

#[test]
fn ends_and_small_openings_leave_a_solid() {
    let cut = |height: &dyn Fn(DVec3) -> f64| -> Face {
        ring(24, 0.5, 0.0).into_iter().map(|at| at.with_z(height(at))).collect()
    };
    let mitred = band(&cut(&|at| -3.0 - at.x), &cut(&|at| 3.0 + at.y));
    let saddled = band(&cut(&|at| -4.0 + (0.36 - at.x * at.x).sqrt()), &cut(&|_| 3.0));
    for pipe in [mitred, saddled].map(|faces| shape_of(&faces)) {
        assert_counts(&pipe, [1, 0, 0]);
        assert_plan(&pipe, 0.0, 3.0 * (std::f64::consts::TAU / 24.0).sin());
    }
    let tub = |slope: f64| {
        shape_of(
            &Convex::between(ring(4, 1.0, 0.0), ring(4, 1.0 + 2f64.sqrt() / slope, 1.0)).0[..]
                .iter()
                .enumerate()
                .filter(|it| it.0 != 1)
                .map(|it| it.1.clone())
                .collect::<Vec<_>>(),
        )
    };
    assert_counts(&tub(81f64.to_radians().tan()), [1, 0, 0]);
    assert_counts(&tub(78f64.to_radians().tan()), [0, 0, 1]);
    for missing in 0..12 {
        let mut shape = wall();
        shape.triangles.remove(missing);
        assert_plan(&shape, 1.0, 1.0);
    }
    for_seeds(10, |rng| {
        let mut ball = shapes::ball(rng, 24);
        ball.triangles.retain(|_| !rng.one_in(40));
        assert!(variants(&ball).all(|subject| subject.holds([0.1; 3]) && !subject.holds([0.7; 3])));
    });
}

#[test]
fn faces_that_were_meshed_apart_make_one_solid() {
    for (sides, ends, height) in [(24, 20, 2.0), (24, 20, 0.05), (12, 16, 30.0), (32, 9, 1.0)] {
        let side = band(&ring(sides, 1.0, 0.0), &ring(sides, 1.0, height));
        let shape = shape_of(side.iter().chain(&[reversed(&ring(ends, 1.0, 0.0)), ring(ends, 1.0, height)]));
        println!("{sides} sides, and ends of {ends}");
        assert_counts(&shape, [1, 0, 0]);
        assert_spans(&shape, [0.1, 0.2, -1.0], DVec3::Z, &[1.0, 1.0 + height]);
    }
    // Neither half is a solid by itself.
    let cone = |sides: usize, z: f64| band(&ring(sides, 1.0, 0.0), &ring(sides, 0.0, z));
    let spindle = shape_of(&cone(24, 1.0)).joined(shape_of(&cone(20, -1.0)).inside_out());
    assert_counts(&spindle, [1, 0, 0]);
    assert_spans(&spindle, [0.1, 0.0, -2.0], DVec3::Z, &[1.1, 2.9]);
}

#[test]
fn a_sheet_beside_a_solid_stays_apart() {
    let open_wall = Figure::of([Convex::cuboid([0.0; 3], [4.0, 1.0, 3.0])]).uncapped(1).shape();
    let apron = |gap: f64| shape_of(&Convex::cuboid([0.0, -5.0, 0.0], [4.0, -gap, 0.0]).0[1..2]);
    assert_counts(&open_wall.joined(apron(0.01)), [1, 0, 1]);
    assert_counts(&wall().joined(apron(0.0)), [1, 0, 1]);
}
