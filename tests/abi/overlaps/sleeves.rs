//! Straight runs with joints, steps, short lengths and rounded vertices: each needs the sleeve of its own section.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::DVec2;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::envelopes::{Outline, along_y, circle, rectangle, rings, solid, tube};
use super::penetrations::openings;
use super::*;

/// A wall about the origin that stops at `[x, z]`, and is then turned.
fn turned_wall(thickness: f64, [x, z]: [f64; 2], [yaw, pitch]: [f64; 2]) -> Shape {
    let turn = DAffine3::from_rotation_z(yaw) * DAffine3::from_rotation_x(pitch);
    cuboid([-4.0, -thickness / 2.0, -2.0], [x, thickness / 2.0, z]).placed(&turn)
}

/// The only opening, which must go through along y.
#[track_caller]
fn only_opening(site: &Site, service: &[Shape], host: Shape, error: f64) -> Penetration {
    let [found] = &openings(site, service, &[host])[..] else { panic!("{site:?}") };
    assert!(found.is_through);
    assert_at(found.axis.abs(), DVec3::Y, error);
    found.clone()
}

/// One closed mesh through some outlines, each at its y, and back to the first.
fn one_mesh(profile: &[(Outline, f64)]) -> Shape {
    let round = profile.iter().chain(&profile[..1]).flat_map(|(outline, y)| rings(outline, &along_y(&[*y])));
    shape_of(&Vec::from_iter(Vec::from_iter(round).windows(2).flat_map(|it| band(&it[0], &it[1])))).welded()
}

/// Placed far from the origin, with its vertices rounded to f32 there, and then put back.
fn rounded(mut shape: Shape, place: &DAffine3) -> Shape {
    shape = shape.placed(place);
    shape.positions.iter_mut().for_each(|at| *at = at.map(|it| f64::from(it as f32)));
    shape.placed(&place.inverse())
}

fn far_place(rng: &mut Rng) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(30.0, -20.0, 9.0))
        * DAffine3::from_rotation_z(rng.between(0.0, TAU))
        * DAffine3::from_rotation_x(rng.pick(&[0.0, 1.1]))
}

#[test]
fn a_duct_runs_on_past_a_socket_or_a_flange_in_the_wall() {
    for_seeds(60, |rng| {
        let half = DVec2::new(rng.pick(&[0.05, 0.3, 0.6]), rng.pick(&[0.025, 0.1]));
        let (from, [by, length]) = (rng.between(-0.06, 0.0), rng.pick(&[[0.006, 0.06], [0.03, 0.004]]));
        let ([inner, own, outer], to) = ([-0.001, 0.0, by].map(|it| rectangle(half + it)), from + length);
        let service = if rng.bool() {
            let outside = [(&own, -2.0), (&own, from), (&outer, from), (&outer, to), (&own, to), (&own, 2.0)];
            let profile = outside.into_iter().chain([(&inner, 2.0), (&inner, -2.0)]);
            vec![one_mesh(&Vec::from_iter(profile.map(|(outline, y)| (outline.clone(), y))))]
        } else {
            vec![tube([&inner, &own], &along_y(&[-2.0, 2.0])), tube([&own, &outer], &along_y(&[from, to]))]
        };
        let (corner, turn) =
            (rng.pick(&[[0.0, 0.0], [4.0, 2.0]]), [rng.between(-0.8, 0.8), rng.between(-0.3, 0.3)]);
        let thickness = rng.pick(&[0.15, 0.3]);
        let [found] = &openings(&rng.pick(&sites()), &service, &[turned_wall(thickness, corner, turn)])[..]
        else {
            panic!()
        };
        // A narrow duct may miss one face, and leave by the wall's end or top.
        let back = (DAffine3::from_rotation_z(turn[0]) * DAffine3::from_rotation_x(turn[1])).inverse();
        let (ring, along) = (&rings(&own, &[back])[0], back.transform_vector3(DVec3::Y));
        let meets = |y: f64| {
            let rim =
                (0..4 * 64).map(|at| ring[at / 64].lerp(ring[(at / 64 + 1) % 4], (at % 64) as f64 / 64.0));
            rim.map(|at| at + along * (y - at.y) / along.y).any(|at| at.x < corner[0] && at.z < corner[1])
        };
        assert!(found.is_through || !(meets(-thickness / 2.0) && meets(thickness / 2.0)));
        assert_at(found.axis.abs(), if found.is_through { DVec3::Y } else { found.normal.abs() }, 1e-6);
        if corner[0] > 0.0 {
            assert_near(found.sleeve_height.min(found.sleeve_width), 2.0 * (half.min_element() + by), 1e-6);
        }
    });
}

#[test]
fn a_joint_in_the_middle_of_a_solid_is_no_bore() {
    for_seeds(24, |rng| {
        let end = rng.between(1.0, 2.0);
        let duct = [[-end, 0.0], [0.0, end]].map(|[from, to]| cuboid([-0.3, from, -0.05], [0.3, to, 0.05]));
        let wall = turned_wall(0.2, [4.0, 2.0], [rng.pick(&[FRAC_PI_4, 1.0]), 0.0]);
        let found = only_opening(&rng.pick(&sites()), &duct, wall, 1e-6);
        assert_near(found.sleeve_width, 0.6, 1e-6);
    });
}

#[test]
fn a_wide_stub_goes_through_a_wall_that_takes_part_of_it() {
    for_seeds(60, |rng| {
        let (half, thickness) = (DVec2::new(rng.pick(&[0.3, 0.6]), 0.1), rng.pick(&[0.0125, 0.15]));
        let yaw: f64 = rng.pick(&[0.003, 0.02, 0.4]);
        let end = (thickness / 2.0 + (half.x + 0.06) * yaw.sin()) / yaw.cos() + 0.01;
        let (outline, path) = (rectangle(half), along_y(&[-end, end]));
        let stub = match rng.u32(..3) {
            0 => cuboid([-half.x, -end, -half.y], [half.x, end, half.y]),
            1 => solid(&outline, &path),
            _ => tube([&rectangle(half - 0.001), &outline], &path),
        };
        let wall = turned_wall(thickness, [rng.between(-0.15, 0.15), rng.pick(&[0.0, 2.0])], [yaw, 0.0]);
        only_opening(&rng.pick(&sites()), &[stub], wall, 1e-6);
    });
}

/// A tray in one mesh, between two values of y.
fn channel(half: DVec2, gauge: f64, [from, to]: [f64; 2]) -> Shape {
    let (inner, floor) = (half.x - gauge, gauge - half.y);
    let side = [[half.x, -half.y], [half.x, half.y], [inner, half.y], [inner, floor]];
    let outline = Vec::from_iter(side.into_iter().chain(side.into_iter().rev().map(|[x, z]| [-x, z])));
    let ends = rings(&outline.into_iter().map(DVec2::from).collect(), &along_y(&[from, to]));
    let mut faces = band(&ends[0], &ends[1]);
    for quad in [[7, 6, 5, 4], [7, 4, 3, 0], [0, 3, 2, 1]] {
        faces.push(Face::from_iter(quad.map(|at| ends[0][at])));
        faces.push(Face::from_iter(quad.into_iter().rev().map(|at| ends[1][at])));
    }
    shape_of(&faces).welded()
}

#[test]
fn a_tray_as_short_as_a_board_is_thick_goes_through_it() {
    for_seeds(24, |rng| {
        let half = DVec2::new(rng.pick(&[0.05, 0.3]), rng.pick(&[0.025, 0.05]));
        let tray = channel(half, rng.pick(&[0.001, 0.003]), [-0.009, 0.009]);
        let board = turned_wall(0.0125, [rng.pick(&[0.0, 4.0]), 2.0], [0.0, rng.pick(&[0.01, 0.02])]);
        only_opening(&rng.pick(&sites()), &[tray], board, 1e-6);
    });
}

#[test]
fn a_sleeve_rolls_with_a_flat_oval_of_few_facets() {
    for_seeds(24, |rng| {
        let (shift, steps) = (rng.pick(&[0.05, 0.1, 0.2]), rng.pick(&[4, 6]));
        let end =
            (0..=steps).map(|at| DVec2::from_angle(TAU * (f64::from(at) / f64::from(2 * steps) - 0.25)));
        let end = end.map(|at| at * 0.1 + DVec2::X * shift);
        let outline = Outline::from_iter(end.clone().chain(end.map(|at| -at)));
        let duct = solid(&outline, &along_y(&[-1.0, 1.0]))
            .placed(&DAffine3::from_rotation_y(rng.between(-0.6, 0.6)));
        let wall = turned_wall(0.2, [4.0, 2.0], [rng.between(-0.5, 0.5), 0.0]);
        let found = only_opening(&rng.pick(&sites()), &[duct], wall, 1e-6);
        assert_near(found.sleeve_width, 0.2 + 2.0 * shift, 1e-6);
        assert_near(found.sleeve_height, 0.2, 1e-6);
    });
}

#[test]
fn lagging_that_stops_at_the_wall_needs_no_hole() {
    for_seeds(60, |rng| {
        let (ends, place) = ([rng.between(-3.0, -0.3), rng.between(0.3, 3.0)], far_place(rng));
        let (half, is_round) = (DVec2::new(0.025, 0.025), rng.bool());
        let lengths = [(0.0, ends), (0.025, [ends[0], -0.075]), (0.025, [0.075, ends[1]])];
        let service = lengths.map(|(by, ends)| match (is_round, by > 0.0) {
            (true, _) => solid(&circle(32, half.x + by), &along_y(&ends)),
            (false, false) => channel(half, 0.001, ends),
            (false, true) => channel(half + DVec2::new(by, by / 2.0), by, ends)
                .placed(&DAffine3::from_translation(DVec3::Z * -by / 2.0)),
        });
        let top = rng.pick(&[0.0, 2.0]);
        let wall = rounded(turned_wall(0.15, [4.0, top], [0.0; 2]), &place);
        let found = only_opening(&sites()[0], &service.map(|it| rounded(it, &place)), wall, 1e-4);
        assert_at(
            DVec3::new(found.width, found.height, found.depth),
            [0.05, 0.025 + top.min(0.025), 0.15],
            1e-4,
        );
    });
}

/// A wire along y, whose faces are fans of slivers from its start, as a union of wires has.
fn wire(centre: DVec2, places: &[f64]) -> Shape {
    let outline = Outline::from_iter(rectangle(DVec2::splat(0.002)).iter().map(|at| at + centre));
    let rings = rings(&outline, &along_y(places));
    let (first, last) = (&rings[0], &rings[rings.len() - 1]);
    let mut faces = vec![Face::from_iter(first.iter().rev().copied()), last.clone()];
    for (own, next) in (0..4).map(|at| (at, (at + 1) % 4)) {
        for [near, far] in rings.array_windows() {
            faces.push(Face::from_iter([first[own], near[next], far[next]]));
            faces.push(Face::from_iter([last[next], far[own], near[own]]));
        }
    }
    shape_of(&faces).welded()
}

#[test]
fn the_axis_of_a_basket_is_not_along_the_slivers_that_rounding_creases() {
    for_seeds(12, |rng| {
        let (start, place) = (rng.between(-0.5, -0.4), far_place(rng));
        let rungs = Vec::from_iter((0..10).map(|at| start + 0.1 * f64::from(at)));
        let places = Vec::from_iter(rungs.iter().flat_map(|&y| [y, y + 0.004]));
        let centres = rectangle(DVec2::new(0.098, 0.048));
        let mut basket = Vec::from_iter(centres.iter().map(|&at| wire(at, &places)));
        basket.extend(rungs.iter().map(|&y| channel(DVec2::new(0.1, 0.05), 0.004, [y, y + 0.004])));
        let basket = Vec::from_iter(basket.into_iter().map(|it| rounded(it, &place)));
        let wall = turned_wall(0.2, [rng.pick(&[0.0, 4.0]), 2.0], [rng.between(-0.3, 0.3), 0.0]);
        only_opening(&sites()[0], &basket, wall, 1e-4);
    });
}
