//! Runs that go from joint to joint in any planes, against the convex lengths of their filled solids.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6, PI, SQRT_2};

use glam::DVec2;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::models::{cuboid, loft};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::bends::{
    Host, WALL, any_host, any_size, arc, check, check_any, check_mapped, parts, plate, tray, with_legs,
};
use super::envelopes::{circle, rectangle, rings, solid};
use super::penetrations::{expect, openings, wall};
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

/// The half size and the path of a flat bend or a riser with short legs.
fn any_elbow(rng: &mut Rng) -> (DVec2, Vec<DAffine3>) {
    let half = DVec2::new(rng.pick(&[0.075, 0.15, 0.3]), rng.pick(&[0.025, 0.05]));
    let roll = DAffine3::from_rotation_y(rng.pick(&[0.0, 0.0, FRAC_PI_2, -FRAC_PI_2]));
    let bend = arc(half.x + rng.pick(&[0.15, 0.6]), rng.pick(&[FRAC_PI_4, FRAC_PI_2, PI]), rng.pick(&[3, 6]));
    (half, with_legs(&Vec::from_iter(bend.iter().map(|it| roll * *it * roll.inverse())), [0.1, 0.3]))
}

#[test]
fn the_rails_of_a_ladder_that_bends_have_one_outline() {
    for_seeds(60, |rng| {
        let ((half, path), rail) = (any_elbow(rng), rng.pick(&[WALL, 0.02]));
        let rails = [-half.x, half.x - rail].map(|x| plate(-half.with_x(-x), half.with_x(x + rail)));
        let rung = plate(-half + DVec2::X * rail, DVec2::new(half.x - rail, 0.02 - half.y));
        let mut ladder = Vec::from(rails.map(|it| solid(&it, &path)));
        for [from, to] in rings(&rung, &path).array_windows() {
            let at = |share: f64| Face::from_iter(from.iter().zip(to).map(|(a, b)| a.lerp(*b, share)));
            ladder.push(loft(&[at(0.4), at(0.6)]));
        }
        let host = any_host(rng, half, &path);
        check(&rng.pick(&sites()), &ladder, &host, &parts(&rings(&rectangle(half), &path), &host));
    });
}

#[test]
fn pipes_that_bend_together_with_one_bypass_are_no_ladder() {
    let path = with_legs(&arc(1.0, FRAC_PI_2, 4), [2.0, 0.3]);
    let pipe = |x: f64| solid(&circle(8, 0.05).iter().map(|at| at + DVec2::X * x).collect(), &path);
    let pipes = [-0.3, 0.3].map(|x| pipe(x).placed(&DAffine3::from_translation(DVec3::Y)));
    let bypass = [cuboid([-0.3, 0.5, -0.025], [0.3, 0.55, 0.025])];
    for site in sites() {
        assert_eq!(openings(&site, &[&pipes[..], &bypass].concat(), &[wall()]).len(), 2);
    }
}

#[test]
fn an_elbow_may_have_flanges() {
    for_seeds(80, |rng| {
        let ((half, path), gauge) = (any_elbow(rng), rng.pick(&[WALL, 0.005]));
        let (mut elbow, host) = (tray(half, 3, &path), any_host(rng, half, &path));
        let (min, max) = (-half - 0.03, half + DVec2::X * 0.03);
        let mut filled = parts(&rings(&rectangle(half), &path), &host);
        let last = path[path.len() - 1] * DAffine3::from_translation(DVec3::Y * -gauge);
        for start in [path[0], last] {
            let flange = [start, start * DAffine3::from_translation(DVec3::Y * gauge)];
            let plates = [(min, half.with_x(-half.x)), (min, max.with_y(-half.y)), (min.with_x(half.x), max)];
            elbow.extend(plates.map(|(min, max)| solid(&plate(min, max), &flange)));
            // The part of a flange may stand alone, or add to any other.
            let own = parts(&rings(&plate(min, max), &flange), &host).concat();
            let joined = Vec::from_iter(filled.iter().map(|part| [&part[..], &own].concat()));
            filled.extend(joined.into_iter().chain([own]));
        }
        check(&rng.pick(&sites()), &elbow, &host, &filled);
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
fn a_facet_of_a_bent_channel_is_not_the_end_of_a_solid() {
    for_seeds(40, |rng| {
        let (half, path) = (DVec2::new(0.025, 0.15), with_legs(&arc(0.055, FRAC_PI_4, 4), [0.05, 0.0]));
        let ([x, z], [u, w]) = (half.to_array(), (half - WALL).to_array());
        let channel = [[-x, -z], [x, -z], [x, z], [-x, z], [-x, w], [u, w], [u, -w], [-x, -w]];
        // It tapers towards the inner side, so that its ends are less square than the facets of its web.
        let (towards, top) = (DVec2::from_angle(rng.between(2.0, 4.0)).extend(0.0), DVec3::Z * z);
        let [channel, filled] = [channel.map(DVec2::from).into(), rectangle(half)].map(|outline| {
            let mut rings = rings(&outline, &path);
            rings.iter_mut().flatten().for_each(|at| *at = top + (*at - top) / (1.0 + 7.0 * at.dot(towards)));
            rings
        });
        let host = any_host(rng, half, &path);
        let mut faces = Vec::from_iter(channel.array_windows().flat_map(|[a, b]| band(a, b)));
        for plate in [[0, 1, 6, 7], [1, 2, 5, 6], [2, 3, 4, 5]] {
            faces.push(plate.iter().rev().map(|&at| channel[0][at]).collect());
            faces.push(plate.iter().map(|&at| channel[channel.len() - 1][at]).collect());
        }
        let lengths = Vec::from_iter(filled.array_windows().cloned());
        fittings::check_any(rng, vec![shape_of(&faces)], &lengths, &host);
    });
}

#[test]
fn rounding_may_tilt_the_thin_end_of_a_run() {
    for_seeds(60, |rng| {
        let place = DAffine3::from_translation(DVec3::new(20.0, -30.0, 5.0))
            * DAffine3::from_rotation_z(rng.between(0.0, PI))
            * DAffine3::from_rotation_x(0.1);
        let path = Vec::from_iter(arc(0.45, FRAC_PI_2, 4).iter().map(|it| place * *it));
        let half = DVec2::splat(0.3);
        let mut plates = tray(half, 2, &path);
        for at in plates.iter_mut().flat_map(|it| &mut it.positions) {
            *at = DVec3::from(*at).as_vec3().as_dvec3().into();
        }
        // The host meets the web, and leaves through the end in the open.
        let turn = DAffine3::from_rotation_z(-0.2);
        let corners = [DVec3::new(-1.0, -0.5, -0.1), DVec3::new(0.25, 0.03, 0.1)];
        let host = Host(corners, place * turn);
        check(&rng.pick(&sites()), &plates, &host, &parts(&rings(&rectangle(half), &path), &host));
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
