//! Runs that go from joint to joint in any planes, against the convex lengths of their filled solids.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6, PI, SQRT_2};

use glam::DVec2;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::random::{Draw, for_seeds};

use super::bends::{any_host, any_size, arc, check, check_any, check_mapped, parts, with_legs};
use super::envelopes::{rectangle, rings};
use super::penetrations::expect;
use super::*;

#[test]
fn a_run_may_turn_a_little_or_a_lot_in_each_of_several_planes() {
    for_seeds(400, |rng| {
        let (half, mut path) = (any_size(rng), vec![DAffine3::IDENTITY]);
        for _ in 0..rng.u32(2..4) {
            let roll = DAffine3::from_rotation_y(FRAC_PI_2 * f64::from(rng.u32(..4)));
            let turn = rng.pick(&[0.1, 0.25, FRAC_PI_6, FRAC_PI_4]);
            let bend = arc(half.max_element() + rng.pick(&[0.05, 0.15]), turn, rng.pick(&[1, 2, 4]));
            let end = path[path.len() - 1];
            path.extend(bend[1..].iter().map(|it| end * roll * *it * roll.inverse()));
            path = with_legs(&path, [0.0, rng.pick(&[0.0, 0.3])]);
        }
        check_any(rng, half, &with_legs(&path, [0.3, 0.0]));
    });
}

#[test]
fn square_offsets_in_two_planes_are_no_flanges() {
    for_seeds(100, |rng| {
        let (half, mut path) = (any_size(rng), vec![DAffine3::IDENTITY]);
        let (mut place, leg) = (DAffine3::IDENTITY, 2.0 * half.max_element() + 0.1);
        for offset in 0..rng.pick(&[2, 2, 12]) {
            let roll = DAffine3::from_rotation_y(-FRAC_PI_2 * f64::from(offset % 2));
            for (turn, extra) in [(FRAC_PI_2, rng.pick(&[0.0, 2.0])), (-FRAC_PI_2, 0.0)] {
                place *= DAffine3::from_translation(DVec3::Y * (leg + extra));
                let stretch = DAffine3::from_scale(DVec3::new(SQRT_2, 1.0, 1.0));
                path.push(place * roll * DAffine3::from_rotation_z(turn / 2.0) * stretch * roll.inverse());
                place *= roll * DAffine3::from_rotation_z(turn) * roll.inverse();
            }
        }
        path.push(place * DAffine3::from_translation(DVec3::Y * leg));
        check_any(rng, half, &path);
    });
}

#[test]
fn a_narrow_bend_may_lose_most_of_its_height_in_a_few_facets() {
    for_seeds(60, |rng| {
        let path = with_legs(&arc(0.175, FRAC_PI_2, 6), [0.0, 1.0]);
        let floor = DVec3::Z * -0.3;
        check_mapped(rng, DVec2::new(0.025, 0.3), &path, |at| floor + (at - floor) / (0.7 + 4.0 * at.y));
    });
}

#[test]
fn a_u_bend_of_sheet_may_be_open_on_any_side() {
    for_seeds(120, |rng| {
        let (half, open) = (any_size(rng), rng.usize(..5));
        let bend = arc(half.x + rng.pick(&[0.03, 0.15]), PI, rng.pick(&[3, 3, 6]));
        let path = with_legs(&bend, [0.05, rng.pick(&[0.05, 1.0])]);
        let mut outline = rectangle(half);
        outline.iter_mut().filter(|at| open == 4 && at.y < 0.0).for_each(|at| at.x *= 0.6);
        outline.rotate_left(if open == 4 { 2 } else { open });
        let rings = rings(&outline, &path);
        let walls = rings
            .array_windows()
            .flat_map(|[a, b]| (0..3).map(|at| vec![a[at], a[at + 1], b[at + 1], b[at]]));
        let host = any_host(rng, half, &path);
        check(&rng.pick(&sites()), &[shape_of(&Vec::from_iter(walls))], &host, &parts(&rings, &host));
    });
}

#[test]
fn a_wall_that_is_warped_inwards_takes_in_no_air() {
    // The wall at the greatest x folds along a diagonal, whose middle is at x = 0.1. That of the other is at 0.125.
    let ring = |y: f64, top: f64| {
        Face::from_iter(
            [[-0.1, 0.1], [-0.1, -0.1], [0.1, -0.1], [top, 0.1]].map(|[x, z]| DVec3::new(x, y, z)),
        )
    };
    let mut rings = [ring(-0.5, 0.1), ring(0.5, 0.15), ring(1.0, 0.15)];
    rings[2].iter_mut().for_each(|at| *at += DVec3::new(0.2, 0.0, 0.1));
    let [a, b, c] = &rings;
    let mut faces = vec![vec![a[0], a[1], b[1], b[0]], vec![a[1], a[2], b[2], b[1]]];
    faces.extend([vec![a[2], a[3], b[2]], vec![a[3], b[3], b[2]]]);
    faces.extend(band(b, c).into_iter().take(3));
    let shelf = [cuboid([-1.0, -0.2, -0.02], [1.0, -0.1, 0.0])];
    expect(&[shape_of(&faces)], &shelf, [0.0, -0.15, -0.01], [0.2, 0.1, 0.02], true);
}
