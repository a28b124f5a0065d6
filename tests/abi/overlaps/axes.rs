//! The axis of an opening, where the host takes only part of the service's section.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::models::{cuboid, prism};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::bends::{WALL, any_host, arc, tray, with_legs};
use super::envelopes::{along_y, circle, rectangle, solid, tube};
use super::penetrations::openings;
use super::*;

/// Every opening that goes through must be along y.
fn check_along_y(rng: &mut Rng, service: &[Shape], host: Shape) {
    let found = openings(&rng.pick(&sites()), service, &[host]);
    let through = found.iter().filter(|it| it.is_through);
    through.for_each(|it| assert_at(it.axis.abs(), DVec3::Y, 1e-6));
}

/// A post that is turned about z.
fn post(rng: &mut Rng, half: DVec2, at: DVec3) -> Shape {
    let place = DAffine3::from_translation(at) * DAffine3::from_rotation_z(rng.between(0.0, PI));
    cuboid((-half).extend(-1.5), half.extend(1.5)).placed(&place)
}

/// A solid, a duct, a pipe or a tray.
fn any_run(rng: &mut Rng, half: DVec2, path: &[DAffine3]) -> Vec<Shape> {
    let round = |by: f64| circle(12, half.x - by);
    match rng.u32(..4) {
        0 => vec![solid(&rectangle(half), path)],
        1 => vec![tube([&rectangle(half - WALL), &rectangle(half)], path)],
        2 => vec![tube([&round(WALL), &round(0.0)], path)],
        _ => tray(half, 3, path),
    }
}

#[test]
fn the_axis_is_along_a_straight_run_whatever_part_of_it_the_host_takes() {
    for_seeds(60, |rng| {
        let half = DVec2::new(rng.pick(&[0.075, 0.3]), rng.pick(&[0.03, 0.075]));
        let (service, host) =
            (any_run(rng, half, &along_y(&[-2.0, 2.0])), any_host(rng, half, &along_y(&[0.0])));
        check_along_y(rng, &service, host.shape());
    });
}

#[test]
fn the_axis_is_along_a_ladder_and_not_along_its_rungs() {
    for_seeds(20, |rng| {
        let (end, top) = (rng.pick(&[0.3, 2.0]), rng.pick(&[-0.035, 0.0]));
        let rails = [-0.3, 0.29].map(|x| cuboid([x, -end, -0.05], [x + 0.01, end, 0.05]));
        let rungs = [-0.25, 0.0, 0.25].map(|y| cuboid([-0.29, y - 0.01, -0.05], [0.29, y + 0.01, top]));
        let at = DVec3::X * rng.between(-0.3, 0.3);
        let post = post(rng, DVec2::new(0.08, 0.03), at);
        check_along_y(rng, &[&rails[..], &rungs].concat(), post);
    });
}

#[test]
fn the_axis_is_along_a_short_run_with_flanges() {
    for_seeds(20, |rng| {
        let (half, path) = (DVec2::new(0.3, rng.pick(&[0.075, 0.2])), along_y(&[-0.1, 0.1]));
        let mut run = tray(half, 3, &path);
        run.push(cuboid([-half.x, -0.1, half.y - WALL], [half.x, 0.1, half.y]));
        for ends in [[-0.1, -0.095], [0.095, 0.1]] {
            run.push(tube([&rectangle(half), &rectangle(half + 0.03)], &along_y(&ends)));
        }
        let host = any_host(rng, half, &path);
        check_along_y(rng, &run, host.shape());
    });
}

#[test]
fn the_axis_is_along_a_short_solid_with_flanges() {
    for_seeds(40, |rng| {
        let half = DVec2::new(0.075, rng.pick(&[0.075, 0.15]));
        let (is_round, end) = (rng.bool(), rng.pick(&[0.05, 0.15]));
        let grown = |by: f64| if is_round { circle(12, half.x + by) } else { rectangle(half + by) };
        let parts = [(0.0, -end, end), (0.02, -end, 0.005 - end), (0.02, end - 0.005, end)];
        let uncapped = parts.map(|(by, from, to)| solid(&grown(by), &along_y(&[from, to])));
        let closed = parts.map(|(by, from, to)| {
            let outline = Vec::from_iter(grown(by).iter().map(DVec2::to_array));
            prism(&outline, from, to).placed(&DAffine3::from_rotation_x(FRAC_PI_2))
        });
        let (top, turn) = (rng.between(-0.05, 0.2), DAffine3::from_rotation_z(rng.between(-1.2, 1.2)));
        let wall = low_wall(rng, top).placed(&turn);
        check_along_y(rng, &closed, wall.clone());
        check_along_y(rng, &uncapped, wall);
    });
}

/// A wall of 0.1 about the origin, which is askew to y and stops at some height.
fn low_wall(rng: &mut Rng, top: f64) -> Shape {
    let place =
        DAffine3::from_rotation_z(rng.between(-0.1, 0.1)) * DAffine3::from_rotation_x(rng.between(-0.1, 0.1));
    cuboid([-2.0, -0.05, -2.0], [2.0, 0.05, top]).placed(&place)
}

#[test]
fn the_axis_is_along_a_pipe_that_is_shorter_than_it_is_wide() {
    for_seeds(12, |rng| {
        let pipe = solid(&circle(rng.pick(&[8, 16]), 0.3), &along_y(&[-0.12, 0.12]));
        let top = rng.between(-0.2, 0.2);
        let wall = low_wall(rng, top);
        check_along_y(rng, &[pipe], wall);
    });
}

#[test]
fn the_axis_of_a_wide_stub_does_not_lie_in_the_wall() {
    for_seeds(12, |rng| {
        let stub = [cuboid([-0.3, -0.06, -0.05], [0.3, 0.06, 0.05])];
        let (end, top) = (rng.pick(&[0.1, 2.0]), rng.pick(&[0.0, 2.0]));
        let turn = if end < 1.0 { DAffine3::from_rotation_x } else { DAffine3::from_rotation_z };
        let wall = cuboid([-2.0, -0.05, -2.0], [end, 0.05, top]).placed(&turn(rng.between(0.003, 0.02)));
        check_along_y(rng, &stub, wall);
    });
}

#[test]
fn the_axis_of_a_wide_hollow_stub_does_not_lie_in_the_wall() {
    for_seeds(8, |rng| {
        let [inner, outer] = [WALL, 0.0].map(|by| rectangle(DVec2::new(0.6, 0.1) - by));
        let stub = [tube([&inner, &outer], &along_y(&[-0.08, 0.08]))];
        let turn = DAffine3::from_rotation_z(rng.between(0.003, 0.02));
        check_along_y(rng, &stub, cuboid([-2.0, -0.05, -2.0], [2.0, 0.05, 2.0]).placed(&turn));
    });
}

#[test]
fn the_axis_is_along_a_pipe_with_a_socket_in_the_wall() {
    for_seeds(12, |rng| {
        let (start, pipe) = (rng.between(-0.05, 0.0), solid(&circle(12, 0.025), &along_y(&[-1.0, 1.0])));
        let socket = solid(&circle(12, 0.031), &along_y(&[start, start + 0.06]));
        let wall = low_wall(rng, 0.0);
        check_along_y(rng, &[pipe, socket], wall);
    });
}

#[test]
fn the_axis_is_along_a_skew_duct_in_a_hole_that_is_too_small() {
    for_seeds(8, |rng| {
        // The hole follows the duct, at 45 degrees to the wall.
        let path = [-0.1, 0.1]
            .map(|y| DAffine3::from_translation(DVec3::Y * y) * DAffine3::from_rotation_z(FRAC_PI_2 / 2.0));
        let wall = tube([&rectangle(DVec2::new(0.25, 0.03)), &rectangle(DVec2::splat(2.0))], &path);
        let duct = any_run(rng, DVec2::new(0.3, 0.05), &along_y(&[-2.0, 2.0]));
        check_along_y(rng, &duct, wall);
    });
}

#[test]
fn the_axis_is_not_along_the_diagonal_of_a_thin_edge() {
    for_seeds(8, |rng| {
        let mut tray = tray(DVec2::new(0.15, 0.025), 3, &along_y(&[-0.3, 0.3]));
        // As rounding does, this creases the top of a rail.
        let corner = tray[0].positions.iter_mut().filter(|at| at[2] > 0.0).nth(rng.usize(..4));
        corner.unwrap()[2] += 1e-5;
        let wall = low_wall(rng, 1.0);
        let [found] = &openings(&rng.pick(&sites()), &tray, &[wall])[..] else { panic!() };
        assert_at(found.axis.abs(), DVec3::Y, 1e-4);
    });
}

#[test]
fn the_axis_is_along_the_leg_of_a_u_bend() {
    for_seeds(20, |rng| {
        let half = DVec2::new(0.15, rng.pick(&[0.05, 0.3]));
        let service = any_run(rng, half, &with_legs(&arc(0.3, PI, 6), [0.6, 0.6]));
        let at = DVec3::new(rng.between(-0.15, 0.15), -0.3, 0.0);
        let post = post(rng, DVec2::new(0.08, 0.03), at);
        check_along_y(rng, &service, post);
    });
}

#[test]
fn the_axis_is_not_along_the_joints_of_a_tall_bend() {
    for_seeds(12, |rng| {
        let service = any_run(rng, DVec2::new(0.05, 0.2), &with_legs(&arc(0.1, FRAC_PI_2, 6), [0.05, 0.05]));
        // The top of the wall is halfway up the bend, and the wall leans.
        let place = DAffine3::from_translation(DVec3::new(-0.03, 0.07, 0.0))
            * DAffine3::from_rotation_z(FRAC_PI_2 / 2.0)
            * DAffine3::from_rotation_x(rng.between(-0.1, 0.1));
        let wall = [cuboid([-1.0, -0.03, -1.0], [1.0, 0.03, 0.0]).placed(&place)];
        let [found] = &openings(&rng.pick(&sites()), &service, &wall)[..] else { panic!() };
        assert!(found.axis.dot(found.normal) < -0.9, "{found:?}");
    });
}

/// The axis of the only opening, which must go through.
#[track_caller]
fn only_axis(site: &Site, service: &[Shape], host: &Shape) -> DVec3 {
    let [found] = &openings(site, service, std::slice::from_ref(host))[..] else { panic!("{site:?}") };
    assert!(found.is_through);
    found.axis.abs()
}

/// An upright host about a point, whose x and y are turned by `yaw`.
fn pier(half: [f64; 2], at: [f64; 2], yaw: f64) -> Shape {
    let place = DAffine3::from_translation(DVec2::from(at).extend(0.0)) * DAffine3::from_rotation_z(yaw);
    cuboid([-half[0], -half[1], -1.5], [half[0], half[1], 1.5]).placed(&place)
}

/// A solid, a tray or a duct, 0.3 wide, with its main run along y and its corners chamfered by `flare`.
fn any_fork(rng: &mut Rng, flare: f64, is_a_cross: bool) -> Vec<Shape> {
    let (x, end) = (0.15, 0.8);
    let mut wall =
        vec![DVec2::new(end, x), DVec2::new(x + flare, x), DVec2::new(x, x + flare), DVec2::new(x, end)];
    wall.dedup();
    let turned = |by: DVec2| Vec::from_iter(wall.iter().map(|&at| by.rotate(at)));
    let back = match is_a_cross {
        true => vec![turned(DVec2::Y), turned(-DVec2::X)],
        false => vec![vec![DVec2::new(-x, end), DVec2::new(-x, -end)]],
    };
    let walls = [vec![wall.clone()], back, vec![turned(-DVec2::Y)]].concat();
    let slab =
        |corners: &[DVec2], low, high| prism(&Vec::from_iter(corners.iter().map(DVec2::to_array)), low, high);
    let rail = |&[from, to]: &[DVec2; 2]| {
        let inward = (to - from).perp().normalize() * WALL;
        slab(&[from, to, to + inward, from + inward], -0.05, 0.05)
    };
    let (plan, rails) = (walls.concat(), walls.iter().flat_map(|it| it.array_windows().map(rail)));
    let plates = [slab(&plan, -0.05, WALL - 0.05), slab(&plan, 0.05 - WALL, 0.05)];
    match rng.usize(..3) {
        0 => vec![slab(&plan, -0.05, 0.05)],
        count => rails.chain(plates.into_iter().take(count)).collect(),
    }
}

#[test]
fn the_axis_in_a_junction_is_along_the_leg_that_goes_through_the_host() {
    for_seeds(36, |rng| {
        let (flare, is_a_cross) = (rng.pick(&[0.0, 0.2]), rng.bool());
        let (fork, yaw) = (any_fork(rng, flare, is_a_cross), rng.between(-0.25, 0.25));
        let at = [(); 2].map(|()| rng.between(-0.1, 0.12));
        let (site, width) = (rng.pick(&sites()), rng.pick(&[0.1, 3.0]));
        assert_at(only_axis(&site, &fork, &pier([width + 0.1, 0.04], at, yaw)), DVec3::Y, 1e-6);
        assert_at(only_axis(&site, &fork, &pier([0.04, 3.0], at, yaw)), DVec3::X, 1e-6);
    });
}

#[test]
fn a_skew_wall_across_the_main_run_of_a_tee_needs_no_sleeve_along_the_branch() {
    for_seeds(8, |rng| {
        let (tee, wall) = (any_fork(rng, 0.0, false), pier([3.0, 0.05], [0.15, 0.15], rng.between(0.8, 0.9)));
        assert_at(only_axis(&rng.pick(&sites()), &tee, &wall), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_axis_in_a_cross_is_not_along_its_chamfers() {
    for_seeds(8, |rng| {
        let (cross, post) =
            (any_fork(rng, 0.3, true), pier([0.1, 0.03], [0.28, 0.28], rng.between(-0.5, -0.4)));
        assert_at(only_axis(&rng.pick(&sites()), &cross, &post), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_axis_is_along_a_short_angle_or_beam() {
    let plate = |[x0, z0, x1, z1]: [f64; 4]| cuboid([x0, -0.3, z0], [x1, 0.3, z1]);
    let floor = [-0.15, -0.075, 0.15, -0.07];
    let angle = [floor, [-0.15, -0.07, -0.145, 0.075]].map(plate);
    let beam = [floor, [-0.003, -0.07, 0.003, 0.07], [-0.15, 0.07, 0.15, 0.075]].map(plate);
    for site in sites() {
        assert_at(only_axis(&site, &angle, &pier([0.08, 0.02], [-0.15, 0.0], 0.5)), DVec3::Y, 1e-6);
        assert_at(only_axis(&site, &beam, &pier([3.0, 0.25], [0.0, 0.0], 0.6)), DVec3::Y, 1e-6);
    }
}

#[test]
fn the_axis_is_along_the_leg_of_a_reducer_that_has_one_straight_edge() {
    let ring = |(y, width, height): (f64, f64, f64)| {
        Face::from(
            [[0.0, 0.0], [0.0, height], [width, height], [width, 0.0]].map(|[x, z]| DVec3::new(x, y, z)),
        )
    };
    let rings = [(-0.25, 0.6, 0.1), (-0.15, 0.6, 0.1), (0.15, 0.4, 0.06), (0.25, 0.4, 0.06)].map(ring);
    let ends = [rings[0].iter().rev().copied().collect(), rings[3].clone()];
    let faces = Vec::from_iter(rings.array_windows().flat_map(|[from, to]| band(from, to)).chain(ends));
    for site in sites() {
        let (reducer, post) = ([shape_of(&faces).welded()], pier([0.06, 0.015], [0.38, 0.2], 0.3));
        assert_at(only_axis(&site, &reducer, &post), DVec3::Y, 1e-6);
    }
}

#[test]
fn the_axis_of_a_solid_duct_that_ends_in_a_narrow_post_is_not_across_it() {
    for_seeds(40, |rng| {
        let (half, end) = (rng.pick(&[0.15, 0.3]), rng.pick(&[0.05, 0.052]));
        let (start, yaw) = (rng.pick(&[-0.3, -3.0]), rng.pick(&[0.0, 0.003, 0.02, 0.2]));
        let (duct, post) =
            ([cuboid([-half, start, -0.05], [half, end, 0.05])], pier([0.1, 0.05], [0.0; 2], yaw));
        assert_at(only_axis(&rng.pick(&sites()), &duct, &post), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_axis_of_a_block_as_deep_as_a_pier_does_not_lie_in_the_pier() {
    for_seeds(12, |rng| {
        let block = [cuboid([-0.3, -0.15, -0.05], [0.3, 0.15, 0.05])];
        let pier = pier([0.2, 0.15], [0.0; 2], rng.between(-0.25, 0.25));
        assert!(only_axis(&rng.pick(&sites()), &block, &pier).y > 0.9);
    });
}

#[test]
fn the_top_of_a_short_ladder_is_no_branch_from_its_rungs() {
    for (half, gauge) in [(0.1, 0.001), (0.1, 0.02), (0.15, 0.003), (0.15, 0.02)] {
        let rails = [-half, half - gauge].map(|x| cuboid([x, -0.27, -0.05], [x + gauge, 0.27, 0.05]));
        let rungs =
            [-0.22, 0.08].map(|y| cuboid([gauge - half, y, -0.05], [half - gauge, y + 0.025, -0.035]));
        let (ladder, wall) = ([rails, rungs].concat(), pier([3.0, 0.15], [0.0; 2], 0.45));
        sites().iter().for_each(|site| assert_at(only_axis(site, &ladder, &wall), DVec3::Y, 1e-6));
    }
}

#[test]
fn the_axis_of_a_ladder_that_is_as_tall_as_it_is_long_is_not_up_its_rails() {
    let rails = [-0.05, 0.048].map(|x| cuboid([x, -0.3, -0.3], [x + 0.002, 0.3, 0.3]));
    let rungs = [-0.24, -0.09, 0.06, 0.21].map(|y| cuboid([-0.048, y, -0.3], [0.048, y + 0.02, -0.298]));
    let ladder = [&rails[..], &rungs].concat();
    for_seeds(16, |rng| {
        let place = DAffine3::from_rotation_y(rng.between(-0.2, 0.2))
            * DAffine3::from_rotation_x(rng.between(0.1, 0.3));
        let slab = cuboid([-2.0, -2.0, -0.15], [2.0, 2.0, -0.02]).placed(&place);
        assert_at(only_axis(&rng.pick(&sites()), &ladder, &slab), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_axis_of_a_long_solid_duct_that_ends_in_the_side_of_a_post_is_along_it() {
    // The half width of the duct, the y of its end, and the half size and the yaw of the post.
    for (half, end, post, yaw) in [
        (0.1, 0.15, [0.1, 0.15], 0.266),
        (0.1, 0.15, [0.1, 0.15], 0.038),
        (0.1, -0.03, [0.03, 0.05], 0.127),
        (0.15, 0.05, [0.03, 0.05], -0.333),
        (0.1, 0.1, [0.05, 0.1], 0.086),
    ] {
        let (duct, post) =
            ([cuboid([-half, end - 3.0, -0.05], [half, end, 0.05])], pier(post, [0.0; 2], yaw));
        sites().iter().for_each(|site| assert_at(only_axis(site, &duct, &post), DVec3::Y, 1e-6));
    }
}

#[test]
fn the_axis_of_a_wide_stub_is_not_along_its_width_where_most_of_that_is_past_the_wall() {
    for_seeds(8, |rng| {
        let (stub, yaw) = ([cuboid([-0.6, -0.07, -0.05], [0.6, 0.07, 0.05])], rng.between(0.003, 0.02));
        let wall = cuboid([-2.0, -0.05, -2.0], [-0.1, 0.05, 2.0]).placed(&DAffine3::from_rotation_z(yaw));
        assert_at(only_axis(&rng.pick(&sites()), &stub, &wall), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_axis_in_the_junction_of_a_ladder_is_along_a_leg_that_slopes_or_loses_height() {
    for_seeds(60, |rng| {
        let (x, height, is_a_cross) = (rng.pick(&[0.075, 0.15]), rng.pick(&[0.06, 0.15]), rng.bool());
        let (end, mut ladder) = (x + 0.2, Vec::new());
        let turns = [0.0, 1.0, -1.0, 2.0].map(|it| DAffine3::from_rotation_z(it * FRAC_PI_2));
        for turn in &turns[..3 + usize::from(is_a_cross)] {
            let rails = [-x, x - WALL].map(|y| cuboid([x - WALL, y, 0.0], [end, y + WALL, height]));
            let rung = cuboid([end - 0.04, WALL - x, 0.005], [end - 0.02, x - WALL, 0.017]);
            ladder.extend(rails.into_iter().chain([rung]).map(|it| it.placed(turn)));
        }
        let back = if is_a_cross { 0.02 - end } else { WALL - x };
        ladder.push(cuboid([back, -0.012, 0.005], [end - 0.02, 0.012, 0.017]));
        ladder.extend((!is_a_cross).then(|| cuboid([-x, -x, 0.0], [WALL - x, x, height])));
        let (slope, loss) = (rng.pick(&[0.01, 0.1, 0.4]), rng.pick(&[0.0, 0.2, 0.5]));
        let uphill = DVec2::from_angle(rng.pick(&[0.0, 0.7, FRAC_PI_2, 2.3]));
        for at in ladder.iter_mut().flat_map(|it| &mut it.positions) {
            let run = uphill.dot(DVec2::new(at[0], at[1]));
            let lost = if at[2] == height { loss * height * (run + end) / (2.0 * end) } else { 0.0 };
            at[2] += slope * run - lost;
        }
        let (site, yaw) = (rng.pick(&sites()), rng.between(0.1, 0.25));
        for (half, leg) in [([3.0, 0.02], DVec2::Y), ([0.02, 3.0], DVec2::X)] {
            let axis = only_axis(&site, &ladder, &pier(half, [0.03, 0.03], yaw));
            // The foot and the top of a rail are both edges of the leg.
            let edges =
                [slope, slope - loss * height / (2.0 * end)].map(|it| leg.extend(it * uphill.dot(leg)));
            assert!(edges.iter().any(|it| it.normalize().abs().distance(axis) < 1e-5), "{axis} {edges:?}");
        }
    });
}

#[test]
fn the_axis_in_the_corner_of_an_elbow_goes_from_mouth_to_mouth() {
    // The wall crosses the mitre, and meets the outer side of the elbow and the end of its second leg.
    let elbow =
        [prism(&[[0.0, 0.0], [0.3, 0.0], [0.3, 0.4], [-0.1, 0.4], [-0.1, 0.1], [0.0, 0.1]], -0.05, 0.05)];
    let wall = pier([3.0, 0.05], [0.0, 0.1], 0.0);
    for site in sites() {
        assert_at(only_axis(&site, &elbow, &wall), DVec3::new(0.05, 0.1, 0.0).normalize(), 1e-6);
    }
}

#[test]
fn the_facets_in_the_corners_of_a_tall_cross_with_short_legs_are_no_legs() {
    let facets = (0..4).map(|step| 0.15 - 0.05 * DVec2::from_angle(FRAC_PI_2 * f64::from(3 - step) / 3.0));
    let wall = Vec::from_iter([DVec2::new(0.2, 0.1)].into_iter().chain(facets).chain([DVec2::new(0.1, 0.2)]));
    let turns = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
    let plan = Vec::from_iter(turns.iter().flat_map(|by| wall.iter().map(|&at| by.rotate(at).to_array())));
    for_seeds(12, |rng| {
        let post = pier([0.083, 0.051], [-0.025, 0.17], rng.between(-0.32, -0.25));
        assert_at(only_axis(&rng.pick(&sites()), &[prism(&plan, -0.2, 0.2)], &post), DVec3::Y, 1e-6);
    });
}

#[test]
fn the_edges_of_two_flanges_on_a_cross_are_no_upright_leg() {
    let wall = [[0.2, 0.1], [0.15, 0.1], [0.1, 0.15], [0.1, 0.2]].map(DVec2::from);
    let turns = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
    let plan = Vec::from_iter(turns.iter().flat_map(|by| wall.map(|at| by.rotate(at).to_array())));
    let cross = [
        prism(&plan, -0.1, 0.1),
        cuboid([0.197, -0.14, -0.14], [0.2, 0.14, 0.14]),
        cuboid([-0.14, -0.2, -0.14], [0.14, -0.197, 0.14]),
    ];
    let slab = cuboid([-2.0, -2.0, -0.03], [2.0, 2.0, 0.03]).placed(&DAffine3::from_rotation_y(0.4));
    sites().iter().for_each(|site| assert_at(only_axis(site, &cross, &slab), DVec3::X, 1e-6));
}

#[test]
fn a_wide_duct_with_flanges_may_have_narrow_branches() {
    let mut cross = vec![
        cuboid([-0.3, -0.275, -0.075], [0.3, 0.275, 0.075]),
        cuboid([-0.5, -0.075, -0.075], [0.5, 0.075, 0.075]),
    ];
    cross.extend([-0.275, 0.26].map(|y| cuboid([-0.34, y, -0.115], [0.34, y + 0.015, 0.115])));
    for site in sites() {
        assert_at(only_axis(&site, &cross, &pier([0.12, 0.03], [0.3, 0.0], 0.2)), DVec3::Y, 1e-6);
        assert_at(only_axis(&site, &cross, &pier([0.03, 3.0], [0.1, 0.0], 0.2)), DVec3::X, 1e-6);
    }
}
