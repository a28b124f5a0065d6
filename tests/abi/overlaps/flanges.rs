//! Short straight runs with flanges, against the corners that a box has in common with their filled solids.

use glam::DVec2;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::random::{Draw, for_seeds};

use super::bends::{
    WALL, any_host, any_size, check, clipped, faces_between, parts as bend_parts, shared_corners, tray,
};
use super::envelopes::{Outline, along_y, circle, rectangle, rings, solid, tube};
use super::penetrations::{expect, openings, wall};
use super::*;

/// The ends and mitres of the square U-bend whose rails are the flanges of a tray.
fn u_bend(half: DVec2, width: f64, end: f64) -> [Face; 4] {
    [[-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(DVec2::from).map(|signs| {
        let [inner, outer] = [half - WALL, half + width].map(|it| it * signs).map(|at| match signs.y > 0.0 {
            true => at.with_y(half.y),
            false => at,
        });
        let corners = [(inner, -end), (outer, -end), (outer, end), (inner, end)];
        Face::from_iter(corners.map(|(at, y)| DVec3::new(at.x, y, at.y)))
    })
}

#[test]
fn a_short_run_goes_square_to_its_flanges() {
    for_seeds(200, |rng| {
        let (half, end, kind) = (any_size(rng), rng.pick(&[0.15, 0.3]), rng.u32(..5));
        let (width, joint) = (rng.pick(&[0.01, 0.03, 0.05]), end - rng.pick(&[WALL, 0.015]));
        println!("service {kind}, to {end}, flanges {width} wide from {joint}");
        let (is_a_tray, is_round, is_blind) = (kind == 0, kind > 2, kind % 2 == 0);
        let grown = |by: f64| -> Outline {
            let outline = if is_round { circle(12, half.x + by) } else { rectangle(half + by) };
            outline.iter().map(|at| if is_a_tray { at.with_y(at.y.min(half.y)) } else { *at }).collect()
        };
        let (outline, outer) = (grown(0.0), grown(width));
        let (run, ends) = (along_y(&[-joint, joint]), [[-end, -joint], [joint, end]].map(|it| along_y(&it)));
        let mut service =
            if is_a_tray { tray(half, 3, &run) } else { vec![tube([&grown(-WALL), &outline], &run)] };
        for path in &ends {
            let inner =
                rectangle(half - WALL).into_iter().map(|at| if at.y > 0.0 { at.with_y(half.y) } else { at });
            let (inner, outer) = (Vec::from_iter(inner), &outer);
            if is_a_tray {
                let side = |[a, b]: [usize; 2]| solid(&vec![outer[a], outer[b], inner[b], inner[a]], path);
                service.extend([[2, 3], [3, 0], [0, 1]].map(side));
            } else {
                service.push(if is_blind { solid(outer, path) } else { tube([&grown(-WALL), outer], path) });
            }
        }

        let host = any_host(rng, half, &along_y(&[-end, -end / 2.0, 0.0, end / 2.0, end]));
        let (faces, site) = (host.faces(), rng.pick(&sites()));
        let lengths = [rings(&outer, &ends[0]), rings(&outline, &run), rings(&outer, &ends[1])];
        let mut parts = Vec::<Vec<DVec3>>::new();
        for (at, length) in lengths.iter().enumerate() {
            if at == 0 || clipped(&lengths[1][at - 1], &faces).is_empty() {
                parts.push(Vec::new());
            }
            parts.last_mut().unwrap().extend(shared_corners(&faces_between(&length[0], &length[1]), &faces));
        }
        // A host that takes each rail from end to end, and not the floor, crosses the legs of a U-bend.
        let is_long = |it: &&Overlap| it.half_axes.iter().map(|axis| axis.y.abs()).sum::<f64>() > joint;
        let is_a_bend =
            is_a_tray && site.pieces([&service, &[host.shape()]], 0.002).iter().filter(is_long).count() > 1;
        let is_buried = lengths.iter().flatten().all(|ring| clipped(ring, &faces) == *ring);
        if is_a_bend {
            check(&site, &service, &host, &bend_parts(&u_bend(half, width, end), &host));
        } else if !is_buried {
            check(&site, &service, &host, &parts);
        }
    });
}

#[test]
fn proportions_and_gauge_tell_a_flanged_tray_from_a_u_bend() {
    // The half height, the half length, and the width and thickness of the flanges.
    for (height, end, width, gauge, is_a_bend) in [
        (0.1, 0.15, 0.03, WALL, false),
        (0.1, 0.15, 0.1, WALL, true),
        (0.1, 0.15, 0.1, 0.01, false),
        (0.5, 0.15, 0.03, WALL, true),
        (0.5, 0.15, 0.03, 0.01, false),
    ] {
        let mut service = tray(DVec2::new(0.3, height), 3, &along_y(&[-end, end]));
        for y in [-end, end - gauge] {
            let plate = |[from, to, top]: [f64; 3]| cuboid([from, y, -height - width], [to, y + gauge, top]);
            let plates = [[-0.3 - width, -0.3, height], [-0.3, 0.3, -height], [0.3, 0.3 + width, height]];
            service.extend(plates.map(plate));
        }
        // A post through the floor has the inside of the tray above it, or else that of the bend below.
        let post = [cuboid([-0.05, -0.02, -1.5], [0.05, 0.02, 1.5])];
        let [low, high] = if is_a_bend { [-height - width, WALL - height] } else { [-height, height] };
        for site in sites() {
            let [found] = &openings(&site, &service, &post)[..] else { panic!() };
            assert_at(found.center, [0.0, 0.0, low.midpoint(high)], 1e-6);
            assert_near(found.height, high - low, 1e-6);
        }
    }
}

#[test]
fn an_opening_clears_a_solid_flange_on_a_sheet() {
    let ends = rings(&rectangle(DVec2::new(0.1, 0.05)), &along_y(&[-1.0, 0.1]));
    let sheet = shape_of(band(&ends[0], &ends[1]).iter().filter(|face| face.iter().any(|at| at.z < 0.0)));
    let flange = cuboid([-0.13, 0.1, -0.08], [0.13, 0.11, 0.08]);
    expect(&[sheet, flange], &[wall()], [0.0, 0.055, 0.0], [0.26, 0.16, 0.11], false);
}

#[test]
fn a_pier_within_a_flange_clears_its_top() {
    let mut service = tray(DVec2::new(0.3, 0.05), 3, &along_y(&[-0.5, 0.1]));
    service.extend([-0.33, 0.3].map(|x| cuboid([x, 0.09, -0.08], [x + 0.03, 0.1, 0.08])));
    service.push(cuboid([-0.3, 0.09, -0.08], [0.3, 0.1, -0.05]));
    let pier = [cuboid([-0.2, 0.0, -1.5], [0.1, 0.2, 1.5])];
    expect(&service, &pier, [-0.05, 0.05, 0.0], [0.1, 0.16, 0.3], true);
}

#[test]
fn a_flange_that_is_flush_with_the_wall_needs_no_hole() {
    for_seeds(24, |rng| {
        let (half, kind) = (DVec2::new(rng.pick(&[0.05, 0.3]), 0.05), rng.u32(..3));
        // Rounding may leave a gap, or push the flange into the wall.
        let (back, end) = (rng.pick(&[-1e-5, 0.0, 1e-5]), rng.pick(&[0.204, 2.0]));
        let (run, flange) = (along_y(&[-0.004, end]), along_y(&[-0.004, back]));
        let (outline, outer) = (rectangle(half), rectangle(half + 0.03));
        let service = match kind {
            0 => vec![solid(&outline, &run), solid(&outer, &flange)],
            1 => vec![tube([&rectangle(half - WALL), &outline], &run), tube([&outline, &outer], &flange)],
            _ => [tray(half, 3, &run), vec![tube([&outline, &outer], &flange)]].concat(),
        };
        let [found] = &openings(&rng.pick(&sites()), &service, &[wall()])[..] else { panic!() };
        assert_at(DVec3::new(found.width, found.height, found.depth), (2.0 * half).extend(0.2), 1e-4);
        assert!(found.is_through);
    });
}

#[test]
fn the_flush_flanges_of_a_wide_stub_need_no_hole_when_its_vertices_are_rounded() {
    for_seeds(200, |rng| {
        let (half, depth) = (DVec2::new(rng.pick(&[0.2, 0.6]), 0.025), 0.0125);
        let [inner, outline, outer] = [-WALL, 0.0, 0.03].map(|by| rectangle(half + by));
        let flange = |ends: [f64; 2]| tube([&outline, &outer], &along_y(&ends));
        let run = tube([&inner, &outline], &along_y(&[-0.004, depth + 0.004]));
        let place = DAffine3::from_translation(DVec3::new(30.0, -20.0, 9.0))
            * DAffine3::from_rotation_z(rng.between(0.0, 6.0));
        let rounded = |shape: Shape| {
            let mut shape = shape.placed(&place);
            shape.positions.iter_mut().flatten().for_each(|at| *at = f64::from(*at as f32));
            shape
        };
        let stub = [run, flange([-0.004, 0.0]), flange([depth, depth + 0.004])].map(rounded);
        let wall = [rounded(cuboid([-4.0, 0.0, -1.5], [4.0, depth, 1.5]))];
        let scene = sites()[0].scene([&stub, &wall]);
        let [found] = &scene.penetrations(FIRST, SECOND, &within(0.001)).unwrap()[..] else { panic!() };
        assert_at(DVec3::new(found.width, found.height, found.depth), (2.0 * half).extend(depth), 1e-4);
    });
}
