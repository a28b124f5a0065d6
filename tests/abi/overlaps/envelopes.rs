//! A hollow or open service needs the openings of the solid with its outline.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2};
use plumbray_kit::models::figures::{Convex, Face, Figure, band, shape_of};
use plumbray_kit::models::{cuboid, loft};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::penetrations::{expect, openings, wall};
use super::*;

/// The corners of a section in x and z, anticlockwise.
pub type Outline = Vec<DVec2>;

pub fn rectangle(half: DVec2) -> Outline {
    [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| half * DVec2::from(signs)).into()
}

pub fn circle(sides: u32, radius: f64) -> Outline {
    (0..sides).map(|at| DVec2::from_angle(TAU * f64::from(at) / f64::from(sides)) * radius).collect()
}

/// An outline at some places along a path, each given by a transform of the plane y = 0.
pub fn rings(outline: &Outline, path: &[DAffine3]) -> Vec<Face> {
    let ring = |place: &DAffine3| {
        outline.iter().rev().map(|at| place.transform_point3(DVec3::new(at.x, 0.0, at.y))).collect()
    };
    path.iter().map(ring).collect()
}

pub fn solid(outline: &Outline, path: &[DAffine3]) -> Shape {
    loft(&rings(outline, path))
}

pub fn tube([inner, outer]: [&Outline; 2], path: &[DAffine3]) -> Shape {
    let mut round = rings(outer, path);
    round.extend(rings(inner, path).into_iter().rev());
    round.push(round[0].clone());
    shape_of(&Vec::from_iter(round.windows(2).flat_map(|pair| band(&pair[0], &pair[1])))).welded()
}

pub fn along_y(places: &[f64]) -> Vec<DAffine3> {
    places.iter().map(|&y| DAffine3::from_translation(DVec3::Y * y)).collect()
}

/// Two legs along y from `ends` to `turn`, and half a circle between them.
fn u_bend(radius: f64, [ends, turn]: [f64; 2]) -> Vec<DAffine3> {
    let at = |y: f64, step: i32| {
        DAffine3::from_translation(DVec3::Y * y)
            * DAffine3::from_rotation_z(TAU * f64::from(step) / 12.0)
            * DAffine3::from_translation(DVec3::X * radius)
    };
    [at(ends, 0)].into_iter().chain((0..=6).map(|step| at(turn, step))).chain([at(ends, 6)]).collect()
}

/// Straight, tapered, or bent about z.
fn any_path(rng: &mut Rng) -> Vec<DAffine3> {
    let bend = |step: i32| {
        DAffine3::from_translation(DVec3::X * -1.5)
            * DAffine3::from_rotation_z(0.26 * f64::from(step))
            * DAffine3::from_translation(DVec3::X * 1.5)
    };
    let taper =
        |y: f64| DAffine3::from_translation(DVec3::Y * y) * DAffine3::from_scale(DVec3::splat(1.0 + y / 8.0));
    match rng.u32(..4) {
        0 => along_y(&[-2.0, 2.0]),
        1 => along_y(&[-2.0, -0.1, 0.0, 0.05, 2.0]),
        2 => vec![taper(-2.0), taper(2.0)],
        _ => (-4..=4).map(bend).collect(),
    }
}

/// A service about the y axis, and the solid with its outline.
fn any_service(rng: &mut Rng) -> (Vec<Shape>, Shape) {
    let (half, kind) = (DVec2::new(rng.between(0.15, 0.3), rng.between(0.05, 0.15)), rng.u32(..7));
    println!("service {kind}, {half}");
    let path = if kind < 3 { any_path(rng) } else { along_y(&[-2.0, 2.0]) };
    let (outline, round) = (rectangle(half), |share: f64| circle(16, half.x * share));
    let bar = |[x, z]: [f64; 2], [u, w]: [f64; 2]| cuboid([x, -2.0, z], [u, 2.0, w]);
    let rails = [-half.x, half.x - 0.01].map(|x| bar([x, -half.y], [x + 0.01, half.y]));
    let service = match kind {
        0 => vec![tube([&rectangle(half - 0.001), &outline], &path)],
        1 => vec![tube([&round(0.95), &round(1.0)], &path)],
        2 => {
            let lagging = round(rng.pick(&[0.5, 0.7]));
            vec![tube([&round(0.45), &round(0.5)], &path), tube([&lagging, &round(1.0)], &path)]
        }
        3 => {
            let block = |half: DVec2| Convex::cuboid([-half.x, -half.y, -2.0], [half.x, half.y, 2.0]);
            let lying = DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO);
            vec![Figure::hollow(block(half), block(half - 0.001)).uncapped(2).moved(lying).shape()]
        }
        4 => rails.into_iter().chain([bar((-half).into(), [half.x, 0.002 - half.y])]).collect(),
        5 => {
            let ends = rings(&outline, &path);
            vec![shape_of(band(&ends[0], &ends[1]).iter().filter(|face| face.iter().any(|at| at.z < 0.0)))]
        }
        _ => {
            let rung = |y: f64| cuboid([0.01 - half.x, y, -half.y], [half.x - 0.01, y + 0.03, 0.02 - half.y]);
            rails.into_iter().chain([-1.4, -0.5, 0.4, 1.3].map(rung)).collect()
        }
    };
    (service, solid(&if kind == 1 || kind == 2 { round(1.0) } else { outline }, &path))
}

/// A pier, the end of a wall, its corner, the top of a pier, or a beam from above.
fn any_host(rng: &mut Rng) -> Shape {
    let (x, z) = (rng.between(-0.1, 0.05), rng.between(-0.04, 0.04));
    let [min, max] = rng.pick(&[
        [[x, -3.0], [x + 0.08, 3.0]],
        [[x, -3.0], [3.0, 3.0]],
        [[x, -3.0], [3.0, z]],
        [[x, -3.0], [x + 0.08, z]],
        [[-3.0, z], [3.0, 0.4]],
    ]);
    let turn =
        DMat3::from_rotation_z(rng.between(-0.3, 0.3)) * DMat3::from_rotation_x(rng.between(-0.3, 0.3));
    println!("host {min:?} to {max:?}");
    let host = cuboid([min[0], -0.03, min[1]], [max[0], 0.03, max[1]]);
    rng.pick(&[host.subdivided(), host]).placed(&DAffine3::from_mat3(rng.pick(&[DMat3::IDENTITY, turn])))
}

#[test]
fn a_service_that_its_host_only_partly_covers_gets_the_opening_of_its_outline() {
    for_seeds(150, |rng| {
        let ((service, filled), host, site) = (any_service(rng), [any_host(rng)], rng.pick(&sites()));
        let found = openings(&site, &service, &host);
        // A pier may stand between a ladder's rails.
        if site.pieces([&service, &host], 0.002).is_empty() {
            return assert_eq!(found, []);
        }
        let ([found], [wanted]) = (&found[..], &openings(&site, &[filled], &host)[..]) else {
            panic!("{found:#?}")
        };
        let size = |it: &Penetration| DVec3::new(it.width, it.height, it.depth);
        assert_at(found.center, wanted.center, 1e-4);
        assert_at(found.normal, wanted.normal, 1e-4);
        assert_at(size(found), size(wanted), 1e-4);
        assert_eq!(found.is_through, wanted.is_through);
    });
}

fn duct(path: &[DAffine3]) -> [Shape; 1] {
    [tube([&rectangle(DVec2::new(0.299, 0.149)), &rectangle(DVec2::new(0.3, 0.15))], path)]
}

#[test]
fn a_duct_across_a_narrow_pier_has_one_opening() {
    let pier = [cuboid([-0.2, 0.0, -1.5], [0.1, 0.2, 1.5])];
    for ends in [[-2.0, 2.0], [-0.05, 0.25]] {
        expect(&duct(&along_y(&ends)), &pier, [-0.05, 0.1, 0.0], [0.3, 0.3, 0.2], true);
    }
}

#[test]
fn a_bore_joins_no_parts_of_the_host_that_are_apart() {
    let leaves = [0.0, 0.3].map(|y| cuboid([-0.2, y, -1.5], [0.1, y + 0.2, 1.5]));
    let jambs = [-1.1, 0.1].map(|x| cuboid([x, 0.0, -1.5], [x + 1.0, 0.2, 1.5]));
    let soffit = cuboid([-2.0, -1.0, 0.15], [2.0, 1.0, 0.4]);
    for site in sites() {
        for host in [&leaves, &jambs] {
            for host in [host.to_vec(), [&host[..], std::slice::from_ref(&soffit)].concat()] {
                let [a, b] = &openings(&site, &duct(&along_y(&[-2.0, 2.0])), &host)[..] else {
                    panic!("{site:?}")
                };
                assert_at(DVec3::new(a.height, b.height, a.depth + b.depth), [0.3, 0.3, 0.4], 1e-6);
            }
        }
    }
}

#[test]
fn the_legs_of_a_bend_have_an_opening_each() {
    for_seeds(40, |rng| {
        let (radius, reach) = (rng.between(0.35, 1.0), rng.between(0.25, 1.0));
        let path = u_bend(radius, [-2.0, reach]);
        let run = rng.pick(&[duct(&path), [solid(&rectangle(DVec2::new(0.3, 0.15)), &path)]]);
        let (host, height) = rng.pick(&[(wall(), 0.3), (cuboid([-4.0, 0.0, -1.5], [4.0, 0.2, 0.05]), 0.2)]);
        let [a, b] = &openings(&rng.pick(&sites()), &run, &[host])[..] else { panic!() };
        for opening in [a, b] {
            assert_at(
                DVec3::new(opening.width, opening.height, opening.center.x.abs()),
                [0.6, height, radius],
                1e-6,
            );
        }
    });
}

#[test]
fn a_ring_main_is_no_ladder() {
    let sides = [-0.4, 0.3].map(|x| cuboid([x, -1.0, 0.0], [x + 0.1, 1.0, 0.1]));
    let ends = [-1.0, 0.9].map(|y| cuboid([-0.3, y, 0.0], [0.3, y + 0.1, 0.1]));
    for site in sites() {
        assert_eq!(openings(&site, &[sides.clone(), ends.clone()].concat(), &[wall()]).len(), 2);
    }
}

#[test]
fn pipes_that_a_bypass_joins_are_no_ladder() {
    let pipes = [-1.0, 0.9].map(|x| cuboid([x, -3.0, 0.0], [x + 0.1, 3.0, 0.1]));
    let bypass = [cuboid([-0.9, 2.0, 0.02], [0.9, 2.05, 0.07])];
    for site in sites() {
        assert_eq!(openings(&site, &[&pipes[..], &bypass].concat(), &[wall()]).len(), 2);
    }
}

#[test]
fn a_pier_that_meets_only_a_rung_has_the_opening_of_the_ladder() {
    for top in [-0.03, 0.0, 0.025, 0.05] {
        let rails = [-0.3, 0.29].map(|x| cuboid([x, -2.0, -0.05], [x + 0.01, 2.0, 0.05]));
        let rungs = [-0.5, -0.2, 0.1, 0.4].map(|y| cuboid([-0.29, y, -0.05], [0.29, y + 0.03, top]));
        let pier = [cuboid([-0.15, 0.0, -1.5], [0.15, 0.2, 1.5])];
        expect(&[&rails[..], &rungs].concat(), &pier, [0.0, 0.1, 0.0], [0.3, 0.1, 0.2], true);
    }
}

/// A tray's elbow that starts at the origin along y and turns about z, with its floor at the least z or at the least x.
fn tray_elbow(half: DVec2, is_flat: bool, (radius, turn, facets): (f64, f64, u32)) -> [Shape; 3] {
    let path = Vec::from_iter((0..=facets).map(|step| {
        DAffine3::from_translation(DVec3::X * -radius)
            * DAffine3::from_rotation_z(turn * f64::from(step) / f64::from(facets))
            * DAffine3::from_translation(DVec3::X * radius)
    }));
    let floor = if is_flat { half.with_y(0.002 - half.y) } else { half.with_x(0.002 - half.x) };
    let across = if is_flat { DVec2::X } else { DVec2::Y } * (2.0 * half - 0.002);
    [(-half, floor), (-half, half - across), (across - half, half)].map(|(min, max)| {
        solid(&rectangle((max - min) / 2.0).into_iter().map(|at| at + min.midpoint(max)).collect(), &path)
    })
}

#[test]
fn a_pier_on_the_floor_of_an_elbow_has_the_height_of_its_rails() {
    for_seeds(150, |rng| {
        let half = DVec2::new(0.3, rng.pick(&[0.025, 0.075]));
        let tray = tray_elbow(half, true, (rng.pick(&[0.4, 0.6]), TAU / 4.0, rng.pick(&[4, 8, 12])));
        let (left, width, back) = (rng.between(-0.2, 0.1), rng.between(0.05, 0.1), rng.between(0.04, 0.15));
        let pier = [cuboid([left, -0.1, -1.5], [left + width, back, 1.5])];
        let [found] = &openings(&rng.pick(&sites()), &tray, &pier)[..] else { panic!() };
        assert_at(found.center, [left + width / 2.0, back / 2.0, 0.0], 1e-5);
        assert_near(found.height, 2.0 * half.y, 1e-5);
    });
}

#[test]
fn a_host_that_grazes_the_rails_of_a_riser_has_one_opening_between_them() {
    for (half, bend, [min, max], height) in [
        ([0.05, 0.3], (0.35, TAU / 4.0, 8), [[0.02, 0.003, -1.5], [0.25, 0.045, 1.5]], 0.6),
        ([0.05, 0.3], (0.2, TAU / 4.0, 4), [[0.028, 0.067, -1.5], [3.0, 0.3, -0.013]], 0.287),
        ([0.025, 0.15], (0.125, TAU / 8.0, 8), [[-0.011, 0.063, -1.5], [3.0, 0.215, -0.015]], 0.135),
    ] {
        for site in sites() {
            let tray = tray_elbow(half.into(), false, bend);
            let [found] = &openings(&site, &tray, &[cuboid(min, max)])[..] else { panic!() };
            assert_near(found.width.max(found.height).max(found.depth), height, 1e-5);
        }
    }
}

#[test]
fn a_bend_that_ends_in_a_wall_has_the_opening_of_its_outline() {
    for_seeds(60, |rng| {
        let half = DVec2::new(rng.pick(&[0.025, 0.05]), rng.pick(&[0.3, 0.6]));
        let (radius, start) = (half.x + rng.pick(&[0.1, 0.15]), rng.between(-0.05, 0.1));
        let path = Vec::from_iter((0..=8).map(|step| {
            DAffine3::from_translation(DVec3::Y * start)
                * DAffine3::from_rotation_z(TAU * f64::from(step) / 32.0)
                * DAffine3::from_translation(DVec3::X * radius)
        }));
        let (outline, wall) = (rectangle(half), [cuboid([-4.0, -0.1, -1.5], [4.0, start + 0.07, 1.5])]);
        // The floor of a tray, with a rail at each side.
        let plate = |min: DVec2, max: DVec2| {
            let moved = rectangle((max - min) / 2.0).into_iter().map(|at| at + min.midpoint(max));
            solid(&moved.collect(), &path)
        };
        let tray = [
            plate(-half, half.with_x(0.002 - half.x)),
            plate(-half, half.with_y(0.002 - half.y)),
            plate(-half.with_y(0.002 - half.y), half),
        ];
        let (site, filled) = (rng.pick(&sites()), [solid(&outline, &path)]);
        // From the outer side of its end to where its inner side leaves the wall.
        let inner = radius - half.x;
        let width = radius + half.x - (inner * inner - 0.07 * 0.07).sqrt();
        for service in [&filled[..], &tray] {
            let [found] = &openings(&site, service, &wall)[..] else { panic!() };
            assert_at(DVec3::new(found.width, found.height, found.depth), [width, 2.0 * half.y, 0.07], 2e-3);
        }
    });
}

#[test]
fn a_wide_flat_bend_is_no_channel_along_the_wall() {
    for_seeds(60, |rng| {
        let half = DVec2::new(rng.pick(&[0.025, 0.05, 0.15]), rng.pick(&[0.3, 0.45, 0.6]));
        let radius = half.x + rng.pick(&[0.1, 0.3]);
        let path = u_bend(radius, [-0.3, 0.3]);
        let outline = rectangle(half);
        let run = rng.pick(&[solid(&outline, &path), tube([&rectangle(half - 0.001), &outline], &path)]);
        let lower = cuboid([-4.0, 0.0, -1.5], [4.0, 0.2, 0.0]);
        let (host, height) = rng.pick(&[(wall(), 2.0 * half.y), (lower, half.y)]);
        let found = openings(&rng.pick(&sites()), &[run], &[host]);
        assert_eq!(found.len(), 2, "{half}, {radius}");
        for opening in found {
            let size = DVec3::new(opening.width, opening.height, opening.center.x.abs());
            assert_at(size, [2.0 * half.x, height, radius], 1e-6);
        }
    });
}

#[test]
fn a_short_wide_sleeve_across_a_pier_has_one_opening() {
    let outlines = [&rectangle(DVec2::new(0.599, 0.299)), &rectangle(DVec2::new(0.6, 0.3))];
    let pier = [cuboid([-0.2, 0.0, -1.5], [0.1, 0.2, 1.5])];
    expect(&[tube(outlines, &along_y(&[-0.01, 0.21]))], &pier, [-0.05, 0.1, 0.0], [0.3, 0.6, 0.2], true);
}

#[test]
fn the_axis_is_along_a_duct_that_is_wider_than_its_pier() {
    for_seeds(40, |rng| {
        let (path, turn) = (along_y(&[-2.0, 2.0]), DMat3::from_rotation_z(rng.pick(&[0.0, 0.2, -0.4])));
        let [hollow] = duct(&path);
        let run = rng.pick(&[hollow, solid(&rectangle(DVec2::new(0.3, 0.15)), &path)]);
        let depth = rng.pick(&[0.05, 0.15]);
        let pier = [cuboid([-0.1, -depth, -1.5], [0.1, depth, 1.5])];
        let run = [run.placed(&DAffine3::from_mat3(turn))];
        let [opening] = &openings(&rng.pick(&sites()), &run, &pier)[..] else { panic!() };
        assert_at(opening.axis * opening.axis.y.signum(), turn * DVec3::Y, 5e-4);
    });
}
