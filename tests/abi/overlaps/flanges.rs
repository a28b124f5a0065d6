//! Short straight runs with flanges, against the corners that a box has in common with their filled solids.

use glam::DVec2;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{band, shape_of};
use plumbray_kit::random::{Draw, for_seeds};

use super::bends::{WALL, any_host, any_size, check, clipped, faces_between, shared_corners, tray};
use super::envelopes::{Outline, along_y, circle, rectangle, rings, solid, tube};
use super::penetrations::{expect, wall};
use super::*;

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
        if !(is_a_bend || is_buried) {
            check(&site, &service, &host, &parts);
        }
    });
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
