//! What real models hold, one situation at a time.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::{cube, cuboid, soup};

use super::*;
use crate::support::translation;

fn slab() -> Shape {
    cuboid([0.0, 0.0, -1.0], [6.0, 6.0, 0.1 + 0.2])
}

fn wall(foot: f64) -> Shape {
    cuboid([1.0, 1.0, foot], [5.0, 1.25, 3.0])
}

/// Without its first two triangles, which are the bottom of a box.
fn bottomless(mut shape: Shape) -> Shape {
    shape.triangles.drain(..2);
    shape
}

/// The bracket hangs beside the slab, so that the two boxes overlap deeply.
#[test]
fn a_post_with_no_end_cap_rests_on_a_slab_or_sinks_into_it() {
    let railing = |foot| {
        bottomless(cuboid([5.5, 3.0, foot], [5.54, 3.04, 1.3]))
            .joined(cuboid([6.1, 3.0, -0.5], [6.2, 3.1, 1.3]))
    };
    for foot in [0.3, 0.2998] {
        let scene = scene_of(&[&[slab()], &[railing(foot)]], DAffine3::IDENTITY);
        assert_eq!(verdict(&scene, &everything(0.001)).kinds, ClashKinds::TOUCH, "{foot}");
    }
    let sunk = scene_of(&[&[slab()], &[railing(0.29)]], DAffine3::IDENTITY);
    assert_eq!(verdict(&sunk, &everything(0.001)).kinds, ClashKinds::HARD);
}

#[test]
fn a_wall_rests_on_a_slab_or_sinks_into_it() {
    let resting = scene_of(&[&[slab()], &[wall(0.3)]], DAffine3::IDENTITY);
    assert_eq!(resting.clashes(&ClashOptions { tolerance: 0.001, ..Default::default() }).unwrap(), []);
    let forms: [fn(Shape) -> Shape; 5] = [
        |wall| wall,
        |wall| wall.unwelded(),
        |wall| refined(&wall, 2),
        |wall| cracked(&wall, 1e-9),
        bottomless,
    ];
    for form in forms {
        expect(&slab(), &form(wall(0.3)), 0.001, TOUCH, [0.0, 0.0]);
        expect(&slab(), &form(wall(0.2995)), 0.001, TOUCH, [-0.0005, -0.0005]);
        expect(&slab(), &form(wall(0.299)), 0.001, TOUCH, [-0.001, -0.001]);
        expect(&slab(), &form(wall(0.3005)), 0.001, TOUCH, [0.0005, 0.0005]);
        expect(&slab(), &form(wall(0.2989)), 0.001, HARD, [-0.0011, -0.001]);
        expect(&slab(), &form(wall(0.25)), 0.001, HARD, [-0.05, -0.045]);
        expect(&slab(), &form(wall(0.4)), 0.001, CLEAR, [0.1, 0.1]);
    }
}

#[test]
fn a_tolerance_under_the_noise_is_raised_to_it() {
    expect(&slab(), &wall(0.3), 0.0, TOUCH, [0.0, 0.0]);
    expect(&slab(), &wall(0.3 - 1e-7), 0.0, HARD, [-1e-7, -0.9e-7]);
    // An ulp of 2.6e6 is 2^-31.
    for (ulps, kinds) in [(60.0, TOUCH), (90.0, HARD)] {
        let far = DAffine3::from_translation(DVec3::X * 2.6e6);
        let scene = scene_of(&[&[slab()], &[wall(0.3 - ulps * 2f64.powi(-31))]], far);
        assert_eq!(verdict(&scene, &everything(0.0)).kinds, kinds);
    }
}

#[test]
fn a_gap_is_a_touch_then_a_matter_of_clearance_then_nothing() {
    for (gap, kinds) in [(0.125, TOUCH), (0.25, CLEARANCE), (0.5, CLEAR), (100.0, CLEAR)] {
        let scene =
            scene_of(&[&[cube()], &[cuboid([0.0, 0.0, 1.0 + gap], [1.0, 1.0, 200.0])]], DAffine3::IDENTITY);
        let clash = verdict(&scene, &ClashOptions { clearance: 0.5, ..everything(0.125) });
        assert_eq!(
            (clash.kinds, clash.distance, clash.point_a.z, clash.point_b.z),
            (kinds, gap, 1.0, 1.0 + gap)
        );
    }
}

#[test]
fn a_buried_element_is_found_in_any_form_of_host() {
    let (beam, pipe) = (cuboid([0.0; 3], [6.0, 1.0, 1.0]), cuboid([1.0, 0.2, 0.6], [5.0, 0.3, 0.7]));
    let mut inside_out = beam.clone();
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let mut flipped = beam.clone();
    flipped.triangles[..5].iter_mut().for_each(|triangle| triangle.reverse());
    for host in [beam.unwelded(), cracked(&beam, 1e-4), bottomless(beam.clone()), inside_out, flipped, beam] {
        expect(&host, &pipe, 0.001, HARD, [-0.3, -0.27]);
    }
}

#[test]
fn an_element_in_a_cavity_is_not_buried() {
    let mut cavity = cuboid([1.0; 3], [4.0; 3]);
    cavity.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let room = cuboid([0.0; 3], [5.0; 3]).joined(cavity);
    expect(&room, &cuboid([2.0, 2.0, 1.5], [3.0; 3]), 0.001, CLEAR, [0.5, 0.5]);
    expect(&room, &cuboid([1.0; 3], [4.0; 3]), 0.0, TOUCH, [0.0, 0.0]);
}

#[test]
fn two_beams_of_one_section_overlap_end_to_end() {
    let beam = |from: f64, to: f64| cuboid([from, 0.0, 0.0], [to, 0.2, 0.4]);
    expect(&beam(0.0, 3.0), &beam(3.0, 6.0), 0.0, TOUCH, [0.0, 0.0]);
    expect(&beam(0.0, 3.0), &beam(2.97, 6.0), 0.001, HARD, [-0.03, -0.027]);
    expect(&beam(0.0, 3.0), &beam(2.0, 6.0), 0.0, HARD, [-0.2, -0.09]);
    // No point of either surface is as deep as the tolerance, but a ball is.
    expect(&beam(0.0, 3.0), &beam(2.0, 6.0), 0.15, HARD, [-0.2, -0.15]);
}

#[test]
fn the_same_surface_is_a_duplicate_however_it_is_tessellated() {
    let column = cuboid([0.0; 3], [0.4, 0.4, 3.0]);
    let nudged = |by: f64| refined(&column, 1).placed(&translation([by, 0.0, 0.0]));
    for tolerance in [0.0, 0.001] {
        expect(&column, &column, tolerance, HARD | DUPLICATE, [-0.4, -0.2]);
        expect(&refined(&column, 1), &refined(&column, 3), tolerance, HARD | DUPLICATE, [-0.4, -0.2]);
    }
    expect(&column, &cracked(&refined(&column, 2), 1e-5), 0.001, HARD | DUPLICATE, [-0.4, -0.2]);
    expect(&column, &nudged(0.0009), 0.001, HARD | DUPLICATE, [-0.4, -0.2]);
    expect(&column, &nudged(0.0011), 0.001, HARD, [-0.4, -0.001]);
    // Every corner of each lies on the other, but a face is missing.
    expect(&column, &bottomless(column.clone()), 0.001, HARD, [-0.4, -0.18]);

    let foil = cuboid([0.0; 3], [1.0, 1.0, 0.0005]);
    expect(&foil, &foil, 0.001, HARD | DUPLICATE, [-0.0005, -0.0004]);
    let sheet = soup([[DVec3::ZERO, DVec3::X, DVec3::ONE]]);
    expect(&sheet, &refined(&sheet, 2), 0.0, TOUCH | DUPLICATE, [0.0, 0.0]);
}

#[test]
fn one_solid_of_several_coincides_with_another_element() {
    let base = cuboid([-3.0, -3.0, -1.0], [3.0, 3.0, 0.0]);
    expect(&base.joined(cube()), &cube(), 0.001, HARD, [-1.0, -0.5]);
}

#[test]
fn a_face_that_carries_on_along_part_of_an_edge_still_ends_along_the_rest() {
    let floor = |[x0, y0]: [f64; 2], [x1, y1]: [f64; 2]| cuboid([x0, y0, -0.0004], [x1, y1, 0.0]);
    let notched = floor([0.0, -1.0], [4.0, 0.0]).joined(floor([1.0, 0.0], [4.0, 1.0]));
    // It stands in the notch, and bites half a millimetre into the edge.
    let post = cuboid([0.25, -0.0005, -1.0], [0.75, 0.5, 1.0]);
    expect(&notched, &post, 0.001, TOUCH, [-0.0005, -0.0005]);
}

#[test]
fn the_two_colours_of_a_chessboard_only_touch() {
    let square = |x: f64, y: f64| cube().placed(&translation([x, y, 0.0]));
    let [black, white] = [0.0, 1.0].map(|y| square(0.0, y).joined(square(1.0, 1.0 - y)));
    expect(&black, &white, 0.001, TOUCH, [0.0, 0.0]);
}

#[test]
fn all_instances_of_an_element_count_as_one() {
    let at = |x: f64| cube().placed(&translation([x, 0.0, 0.0]));
    for site in sites() {
        let of = |a: &[Shape], b: &[Shape]| verdict(&scene_of(&[a, b], site), &everything(0.001));
        // They overlap each other, which is no clash, and the deepest of their overlaps counts.
        let deepest = of(&[at(0.0), at(0.5), at(2.2)], &[at(1.4)]);
        assert!(deepest.kinds == HARD && (-0.2001..=-0.18).contains(&deepest.distance), "{deepest:?}");
        assert!((of(&[at(0.0), at(9.0)], &[at(4.0), at(7.5), at(20.0)]).distance - 0.5).abs() < 1e-8);
        assert_eq!(of(&[at(0.0), at(2.0)], &[at(2.0).joined(at(0.0))]).kinds, HARD | DUPLICATE);
        assert_eq!(of(&[at(0.0), at(2.0)], &[at(2.0), Shape::default(), at(0.0)]).kinds, HARD | DUPLICATE);
        assert_eq!(of(&[at(0.0), at(20.0)], &[at(0.0)]).kinds, HARD);
        let faces: Vec<_> = cube().all_corners().into_iter().map(|triangle| soup([triangle])).collect();
        assert_eq!(of(&faces, &[cube()]).kinds & DUPLICATE, DUPLICATE);
    }
}

#[test]
fn only_triangles_in_parts_take_part_and_collapsed_ones_are_segments() {
    let mut two = cube().joined(cuboid([2.0, 0.0, 0.0], [3.0, 1.0, 1.0]));
    two.parts = vec![Part { first_triangle: 0, triangle_count: 12, tag: 0 }];
    expect(&two, &cuboid([2.5, 0.0, 0.0], [4.0, 1.0, 1.0]), 0.001, CLEAR, [1.5, 1.5]);
    let wire = |z: f64| soup([[[-1.0, 0.5, z], [3.0, 0.5, z], [0.0, 0.5, z]]]);
    expect(&cube(), &wire(1.25), 0.001, CLEAR, [0.25, 0.25]);
    expect(&cube(), &wire(0.75), 0.001, HARD, [-0.25, -0.225]);
    expect(&soup([[DVec3::ONE; 3]]), &soup([[DVec3::ONE; 3]]), 0.0, TOUCH | DUPLICATE, [0.0, 0.0]);
}

#[test]
fn a_large_mesh_is_met_only_where_it_is_near() {
    let ground = refined(&cuboid([0.0; 3], [64.0, 64.0, 32.0]), 6);
    let crate_at = |z: f64| cuboid([30.0, 30.0, z], [31.0, 31.0, z + 1.0]);
    let (mesh, scene) = (ground.mesh(), Scene::new(&BuildOptions::default()).unwrap());
    let site = sites()[1];
    scene.add(&mesh, tags(0, 1, 0), &site).unwrap();
    for (z, kinds, distance) in
        [(32.0, TOUCH, 0.0), (31.75, HARD, -0.25), (20.0, HARD, -12.0), (35.0, CLEAR, 3.0)]
    {
        let instance = scene.add(&crate_at(z).mesh(), tags(0, 2, 0), &site).unwrap();
        let clash = verdict(&scene, &everything(0.0));
        assert!(
            clash.kinds == kinds && (clash.distance - distance).abs() <= 0.1 * -distance.min(0.0) + 1e-8,
            "{clash:?}"
        );
        scene.remove(instance).unwrap();
    }
}
