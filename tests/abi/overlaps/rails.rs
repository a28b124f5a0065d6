//! Trays and ladders whose rails are more than flat plates.

use std::f64::consts::PI;

use glam::DVec2;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{Face, band, shape_of};

use super::bends::{WALL, arc, with_legs};
use super::envelopes::{along_y, rings, solid};
use super::penetrations::openings;
use super::*;

/// A post of 0.06 by 0.04 has an opening between two heights.
#[track_caller]
fn expect_heights(service: &[Shape], at: DVec2, [low, high]: [f64; 2]) {
    let half = DVec2::new(0.03, 0.02);
    let post = [cuboid((at - half).extend(-1.5), (at + half).extend(1.5))];
    for site in sites() {
        let [found] = &openings(&site, service, &post)[..] else { panic!("{site:?}") };
        assert_at(found.center, at.extend(low.midpoint(high)), 1e-6);
        assert_at(DVec3::new(found.width, found.height, found.depth), [0.06, high - low, 0.04], 1e-6);
    }
}

#[test]
fn the_lid_of_a_tray_whose_top_slopes_across_it_clears_the_lips() {
    let top = |x: f64| 0.045 - 0.2 * x;
    let mut tray = vec![cuboid([-0.075, -0.35, 0.0], [0.075, 0.35, WALL])];
    for [from, to] in [[-0.075, WALL - 0.075], [0.075 - WALL, 0.075], [-0.09, -0.075], [0.075, 0.09]] {
        let mut plate =
            cuboid([from, -0.35, if to - from > 0.01 { 1.0 - WALL } else { 0.0 }], [to, 0.35, 1.0]);
        plate.positions.iter_mut().filter(|at| at[2] > 0.0).for_each(|at| at[2] += top(at[0]) - 1.0);
        tray.push(plate);
    }
    expect_heights(&tray, DVec2::new(0.03, 0.0), [0.0, top(0.0)]);
    // Seen square to its top, the tray would be wider than its lips.
    let post = [cuboid([0.05, -0.02, -1.5], [0.11, 0.02, 1.5])];
    for site in sites() {
        let [found] = &openings(&site, &tray, &post)[..] else { panic!("{site:?}") };
        assert_at(DVec3::new(found.width, found.height, found.depth), [0.04, top(0.05), 0.04], 1e-6);
    }
}

#[test]
fn the_lid_of_a_tray_clears_rails_that_are_folded_over() {
    let mut tray = vec![cuboid([-0.15, -0.5, 0.0], [0.15, 0.5, WALL])];
    let rail = [[0.15, 0.0], [0.15, 0.095], [0.145, 0.1], [0.14, 0.1], [0.14, 0.0]].map(DVec2::from).into();
    let rail = solid(&rail, &along_y(&[-0.5, 0.5]));
    tray.extend([rail.clone().placed(&DAffine3::from_rotation_z(PI)), rail]);
    expect_heights(&tray, DVec2::ZERO, [0.0, 0.1]);
}

#[test]
fn the_lips_of_a_ladder_bend_are_no_flanges() {
    // A channel that is open towards the middle of the ladder.
    let rail = |facets: u32, sign: f64| {
        let corner = |inset: f64, z: f64| DVec2::new(0.3 - inset, z) * sign;
        let (top, lip) = (0.075, 0.018);
        let side = [(0.0, top), (lip, top), (lip, top - WALL), (WALL, top - WALL)];
        let other = side.iter().rev().map(|&(inset, z)| corner(inset, -z));
        let outline = Vec::from_iter(side.iter().map(|&(inset, z)| corner(inset, z)).chain(other));
        let rings = rings(&outline, &with_legs(&arc(0.45, PI / 6.0, facets), [0.2, 0.2]));
        let mut faces = Vec::from_iter(rings.array_windows().flat_map(|[a, b]| band(a, b)));
        for tile in [[0, 1, 2, 3], [0, 3, 4, 7], [4, 5, 6, 7]] {
            faces.push(Face::from_iter(tile.iter().rev().map(|&at| rings[0][at])));
            faces.push(Face::from_iter(tile.iter().map(|&at| rings[rings.len() - 1][at])));
        }
        shape_of(&faces)
    };
    let path = with_legs(&arc(0.45, PI / 6.0, 2), [0.15, 0.15]);
    let rung = |place: &DAffine3| cuboid([-0.298, -0.012, -0.07], [0.298, 0.012, -0.058]).placed(place);
    let rungs = [0, 2, 4].map(|at| rung(&path[at]));
    let ladder = [&[rail(6, 1.0), rail(3, -1.0)], &rungs[..]].concat();
    expect_heights(&ladder, path[2].translation.truncate(), [-0.075, 0.075]);
}
