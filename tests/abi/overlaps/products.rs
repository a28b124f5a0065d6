//! Fittings that are made of upright boxes, in one mesh or many, against the cells of their filled solids.

use std::f64::consts::TAU;

use glam::DVec2;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::models::{cuboid, prism};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::bends::{WALL, any_host, tray};
use super::envelopes::{along_y, rectangle, tube};
use super::fittings::check_any;
use super::penetrations::{expect, openings};
use super::*;

fn block(a: impl Into<DVec3>, b: impl Into<DVec3>) -> Bounds {
    Bounds::around([a.into(), b.into()])
}

fn plates(blocks: &[Bounds]) -> Vec<Shape> {
    blocks.iter().map(|it| cuboid(it.min, it.max)).collect()
}

fn holds(blocks: &[Bounds], point: DVec3) -> bool {
    blocks.iter().any(|it| it.contains(&Bounds::around([point])))
}

/// The cells of the grid through all corners that are within the blocks.
fn cells(blocks: &[Bounds]) -> Vec<Bounds> {
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let mut places = Vec::from_iter(blocks.iter().flat_map(|it| [it.min[axis], it.max[axis]]));
        places.sort_by(f64::total_cmp);
        places.dedup_by(|a, b| *a - *b < 1e-9);
        Vec::from_iter(places.array_windows::<2>().copied())
    });
    let rows = x.iter().flat_map(|x| y.iter().map(move |y| (x, y)));
    let all = rows.flat_map(|(x, y)| z.iter().map(|z| block([x[0], y[0], z[0]], [x[1], y[1], z[1]])));
    all.filter(|cell| holds(blocks, cell.centre())).collect()
}

/// Two opposite faces, both anticlockwise about the axis.
fn ends(cell: &Bounds, axis: usize) -> [Face; 2] {
    [cell.min, cell.max].map(|end| {
        let corner = |picks: [usize; 2]| {
            let mut at = end;
            for (other, pick) in [(axis + 1) % 3, (axis + 2) % 3].into_iter().zip(picks) {
                at[other] = [cell.min, cell.max][pick][other];
            }
            at
        };
        [[0, 0], [1, 0], [1, 1], [0, 1]].map(corner).into()
    })
}

/// The union as one mesh.
fn fused(blocks: &[Bounds]) -> Shape {
    let mut faces = Vec::new();
    for (cell, axis) in cells(blocks).iter().flat_map(|cell| [0, 1, 2].map(|axis| (cell, axis))) {
        let ([mut low, high], step) = (ends(cell, axis), DVec3::AXES[axis] * (cell.size() / 2.0 + 1e-6));
        low.reverse();
        let sides = [(low, -step), (high, step)].into_iter();
        faces.extend(sides.filter(|it| !holds(blocks, cell.centre() + it.1)).map(|it| it.0));
    }
    shape_of(&faces).welded()
}

/// Tries three hosts near corners of the `filled` solid. The map must keep faces flat.
fn check_hosts(rng: &mut Rng, mut service: Vec<Shape>, filled: &[Bounds], map: impl Fn(DVec3) -> DVec3) {
    for at in service.iter_mut().flat_map(|shape| &mut shape.positions) {
        *at = map(DVec3::from(*at)).into();
    }
    let length = |cell: &Bounds| ends(cell, 2).map(|end| end.into_iter().map(&map).collect());
    let lengths = Vec::from_iter(cells(filled).iter().map(length));
    let corners = filled.iter().flat_map(Bounds::corners);
    let places = Vec::from_iter(corners.map(|at| DAffine3::from_translation(map(at))));
    for _ in 0..3 {
        let host = any_host(rng, DVec2::splat(0.05), &places);
        check_any(rng, service.clone(), &lengths, &host);
    }
}

/// The plates and the filled solid of a square tee or cross. A flange is between two distances from the middle of each leg
/// that `has_a_flange`, and stands out by some width.
fn flanged_tee(
    half: DVec2,
    end: f64,
    has_a_flange: &[bool],
    flanges: &[([f64; 2], f64)],
) -> [Vec<Bounds>; 2] {
    let [x, z] = half.to_array();
    let mut own = Vec::from([-z, z - WALL].map(|low| block([-x, -x, low], [x, x, low + WALL])));
    let mut filled = vec![block([-x, -x, -z], [x, x, z])];
    if has_a_flange.len() == 3 {
        own.push(block([-x, -x, -z], [WALL - x, x, z]));
    }
    for (&has_a_flange, along) in has_a_flange.iter().zip([DVec2::Y, DVec2::X, -DVec2::Y, -DVec2::X]) {
        let flanges = flanges.iter().filter(|_| has_a_flange);
        for &([from, to], width) in [([x - WALL, end], 0.0)].iter().chain(flanges) {
            let (outer, inner) = (half + width, half - WALL);
            let part = |min: DVec2, max: DVec2| {
                let [a, b] =
                    [(min, from), (max, to)].map(|(at, y)| (along * y + along.perp() * at.x).extend(at.y));
                block(a, b)
            };
            filled.push(part(-outer, outer));
            for sign in [1.0, -1.0] {
                own.extend(
                    [outer.with_x(-inner.x), outer.with_y(-inner.y)].map(|it| part(-it * sign, outer * sign)),
                );
            }
        }
    }
    [own, filled]
}

/// The plates of a `flanged_tee`, with each leg and each flange as one mesh.
fn rings(blocks: &[Bounds]) -> Vec<Shape> {
    let (middle, legs) = blocks.split_at(blocks.len() % 4);
    plates(middle).into_iter().chain(legs.chunks(4).map(fused)).collect()
}

#[test]
fn a_tee_may_have_flanges_on_some_of_its_short_legs() {
    for_seeds(12, |rng| {
        let half = DVec2::new(rng.pick(&[0.1, 0.15, 0.3]), rng.pick(&[0.1, 0.2]));
        let end = half.x + rng.pick(&[0.05, 0.05, 0.1]);
        let (width, gauge) = (rng.pick(&[0.02, 0.04]), rng.pick(&[WALL, 0.003]));
        // Flat, set back from the end, beyond it, or made of angle.
        let flanges = match rng.u32(..4) {
            0 => vec![([end - gauge, end], width)],
            1 => vec![([end - 0.005 - gauge, end - 0.005], width)],
            2 => vec![([end, end + gauge], width)],
            _ => vec![([end - gauge, end], width), ([end - 0.03, end], 0.003)],
        };
        let has_a_flange = Vec::from_iter((0..rng.usize(3..5)).map(|_| rng.u32(..3) > 0));
        println!("{half} to {end}, {flanges:?} on {has_a_flange:?}");
        let [own, filled] = flanged_tee(half, end, &has_a_flange, &flanges);
        let service = if rng.u32(..3) == 0 { vec![fused(&own)] } else { rings(&own) };
        check_hosts(rng, service, &filled, |at| at);
    });
}

#[test]
fn one_flange_is_no_lip_of_a_tee_that_lies_on_its_back() {
    let [inner, outer] = [0.0, 0.02].map(|by| rectangle(DVec2::new(0.3, 0.1) + by));
    let flange =
        tube([&inner, &outer], &along_y(&[0.337, 0.34])).placed(&DAffine3::from_rotation_z(-TAU / 4.0));
    let mut tee = vec![flange, cuboid([-0.3, -0.35, -0.1], [WALL - 0.3, 0.35, 0.1])];
    let plan = [
        [-0.3, -0.35],
        [0.3, -0.35],
        [0.3, -0.3],
        [0.35, -0.3],
        [0.35, 0.3],
        [0.3, 0.3],
        [0.3, 0.35],
        [-0.3, 0.35],
    ];
    for z in [-0.1, 0.1 - WALL] {
        let [low, high] = [z, z + WALL].map(|z| Face::from(plan.map(|[x, y]| DVec3::new(x, y, z))));
        let mut faces = band(&low, &high);
        for tile in [[0, 1, 2, 2], [0, 2, 5, 7], [2, 3, 4, 5], [5, 6, 7, 7]] {
            faces.push(tile.iter().rev().map(|&at| low[at]).collect());
            faces.push(tile.iter().map(|&at| high[at]).collect());
        }
        faces.iter_mut().for_each(Vec::dedup);
        tee.push(shape_of(&faces));
    }
    for sign in [1.0, -1.0] {
        let from = [0.3 - WALL, (0.3 - WALL) * sign, -0.1];
        tee.extend(plates(&[[0.3, 0.35 * sign, 0.1], [0.35, 0.3 * sign, 0.1]].map(|to| block(from, to))));
    }
    let post = [cuboid([-0.05, 0.1, -1.5], [0.05, 0.14, 1.5])];
    expect(&tee, &post, [0.0, 0.12, 0.0], [0.1, 0.2, 0.04], true);
}

#[test]
fn the_edges_of_two_flanges_are_no_flange_of_a_tapering_branch() {
    let flanges = [([0.247, 0.25], 0.03)];
    let [mut own, _] = flanged_tee(DVec2::new(0.15, 0.2), 0.25, &[true, false, true], &flanges);
    // This adds vertices where the taper starts.
    own.push(block([0.2, -0.15, -0.2], [0.25, 0.15, WALL - 0.2]));
    let mut tee = fused(&own);
    tee.positions.iter_mut().filter(|at| at[0] > 0.21).for_each(|at| at[1] *= 0.8);
    let post = [cuboid([-0.05, 0.0, -1.5], [0.05, 0.04, 1.5])];
    for site in sites() {
        let [found] = &openings(&site, std::slice::from_ref(&tee), &post)[..] else { panic!("{site:?}") };
        assert_at(found.center, [0.0, 0.02, 0.0], 1e-6);
        assert_at(DVec3::new(found.width, found.height, found.depth), [0.1, 0.4, 0.04], 1e-6);
    }
}

#[test]
fn the_flanges_of_a_tee_may_meet() {
    for_seeds(4, |rng| {
        let (has_a_flange, back) = (vec![true; rng.usize(3..5)], rng.pick(&[0.138, 0.125]));
        let [own, filled] = flanged_tee(DVec2::new(0.1, 0.075), 0.15, &has_a_flange, &[([back, 0.14], 0.04)]);
        check_hosts(rng, vec![fused(&own)], &filled, |at| at);
    });
}

#[test]
fn the_tops_of_angle_flanges_that_meet_are_no_flange() {
    let flanges = [([0.135, 0.15], 0.04), ([0.12, 0.15], 0.003)];
    let [own, filled] = flanged_tee(DVec2::new(0.1, 0.075), 0.15, &[true; 4], &flanges);
    for_seeds(6, |rng| check_hosts(rng, vec![fused(&own)], &filled, |at| at));
}

#[test]
fn a_bare_leg_of_a_cross_is_no_flange() {
    let [own, filled] =
        flanged_tee(DVec2::new(0.3, 0.2), 0.4, &[false, true, false, true], &[([0.4, 0.403], 0.02)]);
    for_seeds(8, |rng| check_hosts(rng, rings(&own), &filled, |at| at));
}

#[test]
fn a_short_tray_with_thick_rails_and_a_thin_floor_is_no_bent_bar() {
    let post = [cuboid([-0.05, -0.02, -1.5], [0.05, 0.02, 1.5])];
    for (end, rail) in [(0.075, 0.015), (0.1, 0.02), (0.25, 0.02), (0.4, 0.02)] {
        let mut blocks = Vec::from([-0.3, 0.3 - rail].map(|x| block([x, -end, 0.0], [x + rail, end, 0.15])));
        blocks.push(block([-0.3, -end, 0.0], [0.3, end, WALL]));
        for tray in [plates(&blocks), vec![fused(&blocks)]] {
            expect(&tray, &post, [0.0, 0.0, 0.075], [0.1, 0.15, 0.04], true);
        }
    }
}

#[test]
fn a_rung_in_one_mesh_with_a_covered_reducer_is_no_run() {
    for_seeds(10, |rng| {
        let (x, end) = (0.15, 0.35);
        let mut blocks = Vec::from([-x, x - WALL].map(|at| block([at, -end, 0.0], [at + WALL, end, 0.1])));
        let rung = |y: f64| block([-x, y - 0.012, 0.0], [x, y + 0.012, 0.015]);
        blocks.extend([0.05 - end, 0.0, end - 0.05].map(rung));
        let lengths = |low: f64| {
            [-end, -0.15, 0.15, end]
                .array_windows()
                .map(|&[from, to]| block([-x, from, low], [x, to, 0.102]))
                .collect()
        };
        let [cover, filled]: [Vec<Bounds>; 2] = [0.1, 0.0].map(lengths);
        blocks.extend(cover);
        let slope = DVec2::from_angle(rng.between(0.0, TAU)) * rng.pick(&[0.05, 0.4]);
        let (side, loss) = (rng.pick(&[0.0, x]), rng.pick(&[0.33, 0.5]));
        check_hosts(rng, vec![fused(&blocks)], &filled, |at| {
            let at = at.with_x(side + (at.x - side) * (1.0 - loss * (at.y / 0.3 + 0.5).clamp(0.0, 1.0)));
            at + DVec3::Z * slope.dot(at.truncate())
        });
    });
}

#[test]
fn a_gap_under_a_32nd_of_the_tolerance_parts_no_opening() {
    let tray = tray(DVec2::new(0.1, 0.05), 3, &along_y(&[-1.0, 1.0]));
    for (gap, count) in [(5e-5, 1), (1e-4, 2)] {
        let piers = [[-0.05, 0.0], [gap, 0.05]].map(|[from, to]| cuboid([from, 0.0, -1.0], [to, 0.2, 1.0]));
        sites().iter().for_each(|site| assert_eq!(openings(site, &tray, &piers).len(), count));
    }
}

#[test]
fn a_short_bare_leg_is_no_flange() {
    let (gauge, mut cross) = (0.001, Vec::new());
    for z in [-0.2, 0.2 - gauge] {
        cross.extend([[0.3, 0.4], [0.4, 0.3]].map(|[x, y]| cuboid([-x, -y, z], [x, y, z + gauge])));
    }
    let (inner, outer) = (0.3 - gauge, 0.3);
    let plan = [[inner, inner], [0.4, inner], [0.4, outer], [outer, outer], [outer, 0.4], [inner, 0.4]];
    let wall = prism(&plan, -0.2, 0.2);
    let [inner, outer] = [-gauge, 0.02].map(|by| rectangle(DVec2::new(0.3, 0.2) + by));
    let flange = tube([&inner, &outer], &along_y(&[0.4, 0.403]));
    for quarter in 0..4 {
        let turn = DAffine3::from_rotation_z(TAU * f64::from(quarter) / 4.0);
        cross.push(wall.clone().placed(&turn));
        cross.extend((quarter % 2 == 1).then(|| flange.clone().placed(&turn)));
    }
    let post = [cuboid([-0.33, 0.35, -1.5], [-0.27, 0.39, 1.5])];
    for site in sites() {
        let [found] = &openings(&site, &cross, &post)[..] else { panic!("{site:?}") };
        assert_at(found.center, [-0.285, 0.37, 0.0], 1e-6);
    }
}
