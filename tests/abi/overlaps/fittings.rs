//! Fittings that no one cross-section sweeps, against the corners that a box has in common with their convex parts.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, PI};

use glam::{DMat3, DVec2};
use plumbray_kit::models::defects::{cracked, rounded};
use plumbray_kit::models::figures::{Convex, Face, band, shape_of};
use plumbray_kit::models::{cuboid, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::bends::{
    Host, WALL, any_host, any_size, arc, check, clipped, faces_between, shared_corners, tray, with_legs,
};
use super::envelopes::{along_y, circle, rectangle, rings, solid, tube};
use super::penetrations::{expect, openings, wall};
use super::*;

/// The service's filled solid is the union of convex `lengths`, which meet face to face. A buried one is skipped.
pub fn check_any(rng: &mut Rng, service: Vec<Shape>, lengths: &[[Face; 2]], host: &Host) {
    let mut parts = Vec::<Vec<DVec3>>::new();
    for [from, to] in lengths {
        let mut corners = shared_corners(&faces_between(from, to), &host.faces());
        let touches =
            |part: &mut Vec<DVec3>| part.iter().any(|a| corners.iter().any(|b| a.distance(*b) < 1e-9));
        let joined = Vec::from_iter(parts.extract_if(.., touches).flatten());
        corners.extend(joined);
        parts.push(corners);
    }
    let faces = host.faces();
    if lengths.iter().flatten().all(|ring| clipped(ring, &faces) == *ring) {
        return;
    }
    let service = if rng.u32(..4) == 0 { service.iter().map(Shape::subdivided).collect() } else { service };
    check(&rng.pick(&sites()), &service, host, &parts);
}

/// A fitting as it is seen from above.
struct Plan {
    /// Convex polygons that meet side to side, anticlockwise.
    tiles: Vec<Vec<DVec2>>,
    /// The ends of each flat wall, with the floor on its left.
    walls: Vec<[DVec2; 2]>,
}

fn prism(corners: &[DVec2], heights: [f64; 2]) -> [Face; 2] {
    heights.map(|z| corners.iter().map(|at| at.extend(z)).collect())
}

fn block(corners: &[DVec2], heights: [f64; 2]) -> Shape {
    let [low, high] = prism(corners, heights);
    shape_of(&Convex::between(low, high).0)
}

impl Plan {
    /// Triangles between the two sides of a bend, which start at the same end.
    fn between(inner: &[DVec2], outer: &[DVec2]) -> Self {
        let (mut tiles, mut left, mut right) = (Vec::new(), 0, 0);
        while left + 1 < inner.len() || right + 1 < outer.len() {
            let last = [inner[left], outer[right]];
            // Each side has a leg at either end of its facets.
            let is_inner = right + 1 == outer.len()
                || left + 1 < inner.len() && left * (outer.len() - 3) <= right * (inner.len() - 3);
            if is_inner {
                left += 1
            } else {
                right += 1
            }
            tiles.push(vec![last[0], last[1], if is_inner { inner[left] } else { outer[right] }]);
        }
        let walls = outer.array_windows().copied().chain(inner.array_windows().map(|&[a, b]| [b, a]));
        Self { tiles, walls: walls.collect() }
    }

    fn rails(&self, half: f64) -> Vec<Shape> {
        let rail = |&[from, to]: &[DVec2; 2]| {
            let inward = (to - from).perp().normalize() * WALL;
            block(&[from, to, to + inward, from + inward], [-half, half])
        };
        self.walls.iter().map(rail).collect()
    }

    /// A tray of plates (0 and 1), a duct (2), a solid (3), or a tray of sheet.
    fn service(&self, kind: u32, half: f64) -> Vec<Shape> {
        let plate = |heights| Vec::from_iter(self.tiles.iter().map(|tile| block(tile, heights)));
        let rails = self.rails(half).into_iter();
        println!("service {kind}");
        match kind {
            0 | 1 => rails.chain(plate([-half, WALL - half])).collect(),
            2 => rails.chain(plate([-half, WALL - half])).chain(plate([half - WALL, half])).collect(),
            3 => plate([-half, half]),
            _ => {
                let floor =
                    self.tiles.iter().map(|tile| Face::from_iter(tile.iter().map(|at| at.extend(-half))));
                let sides = self
                    .walls
                    .iter()
                    .map(|[a, b]| vec![b.extend(-half), a.extend(-half), a.extend(half), b.extend(half)]);
                vec![shape_of(&Vec::from_iter(floor.chain(sides)))]
            }
        }
    }

    fn check_any(&self, rng: &mut Rng, half: DVec2, kinds: &[u32]) {
        // The floor and the top may slope apart.
        let slope = rng.pick(&[0.0, 0.0, 0.2]);
        let service = self.service(rng.pick(kinds), half.y);
        self.check_mapped(rng, service, half, |at| at.with_z(at.z * (1.0 + slope * at.y)));
    }

    /// The map moves the service up or down, and must keep its faces flat.
    fn check_mapped(
        &self,
        rng: &mut Rng,
        mut service: Vec<Shape>,
        half: DVec2,
        map: impl Fn(DVec3) -> DVec3,
    ) {
        let place = |at: &DVec2| DAffine3::from_translation(map(at.extend(0.0)));
        let host = any_host(rng, half, &Vec::from_iter(self.tiles.concat().iter().map(place)));
        let length =
            |tile: &Vec<DVec2>| prism(tile, [-half.y, half.y]).map(|end| end.into_iter().map(&map).collect());
        for at in service.iter_mut().flat_map(|shape| &mut shape.positions) {
            *at = map(DVec3::from(*at)).into();
        }
        check_any(rng, service, &Vec::from_iter(self.tiles.iter().map(length)), &host);
    }
}

#[test]
fn a_bend_may_taper_and_have_other_facets_on_each_side() {
    for_seeds(120, |rng| {
        let half = if rng.bool() { DVec2::new(0.025, 0.3) } else { any_size(rng) };
        let (radius, turn) = (rng.pick(&[0.03, 0.15, 0.3]), rng.pick(&[FRAC_PI_4, FRAC_PI_2, PI]));
        let (legs, growth) = ([(); 2].map(|()| rng.pick(&[0.05, 1.0])), rng.pick(&[0.0, 0.0, 0.5, 1.0]));
        let side = |facets: u32, width: f64| {
            let path = with_legs(&arc(radius, turn, facets), legs);
            let share = |at: usize| (at as f64 - 1.0).clamp(0.0, facets.into()) / f64::from(facets);
            let corner = |(at, place): (usize, &DAffine3)| {
                place.transform_point3(DVec3::X * width * (1.0 + growth * share(at))).truncate()
            };
            Vec::from_iter(path.iter().enumerate().map(corner))
        };
        let (inner, outer) = (side(rng.pick(&[6, 8]), 0.0), side(rng.pick(&[9, 12, 16]), 2.0 * half.x));
        Plan::between(&inner, &outer).check_any(rng, half, &[0, 1, 2, 3, 4]);
    });
}

/// A tee or a cross whose run is along y.
fn any_tee(rng: &mut Rng, half: DVec2) -> Plan {
    let (branch, leg) = (rng.pick(&[half.x, 0.075]), rng.pick(&[0.05, 0.2, 1.0]));
    let (radius, facets) = rng.pick(&[(0.0, 0), (0.15, 1), (0.05, 3), (0.3, 6)]);
    let (centre, end) = (DVec2::new(half.x, branch) + radius, branch + radius + leg);
    let round = (0..=facets)
        .map(|at| centre - DVec2::from_angle(FRAC_PI_2 * f64::from(at) / f64::from(facets.max(1))) * radius);
    // From the run round to the end of the branch.
    let rail = Vec::from_iter(round.chain([DVec2::new(centre.x + leg, branch)]));
    let flipped = |at: DVec2| at.with_y(-at.y);
    let mut arm = Plan { tiles: Vec::new(), walls: Vec::new() };
    for &[a, b] in [&[DVec2::new(half.x, end)], &rail[..]].concat().array_windows() {
        arm.walls.extend([[b, a], [flipped(a), flipped(b)]]);
        arm.tiles.extend((b.x - a.x > 1e-9).then(|| vec![a, flipped(a), flipped(b), b]));
    }
    let mut plan = Plan { tiles: arm.tiles.clone(), walls: arm.walls.clone() };
    if rng.u32(..4) == 0 {
        plan.tiles.extend(arm.tiles.iter().map(|tile| Vec::from_iter(tile.iter().map(|at| -at))));
        plan.walls.extend(arm.walls.iter().map(|wall| wall.map(|at| -at)));
    } else {
        plan.walls.push([DVec2::new(-half.x, end), DVec2::new(-half.x, -end)]);
    }
    for [from, to] in [[-end, -centre.y], [-centre.y, centre.y], [centre.y, end]] {
        let corners = [[half.x, from], [half.x, to], [-half.x, to], [-half.x, from]];
        plan.tiles.push(corners.map(DVec2::from).into());
    }
    plan
}

#[test]
fn a_tee_or_a_cross_may_have_square_chamfered_or_round_corners() {
    for_seeds(120, |rng| {
        let half = DVec2::new(rng.pick(&[0.05, 0.15, 0.3]), rng.pick(&[0.025, 0.05, 0.15]));
        any_tee(rng, half).check_any(rng, half, &[0, 1, 2, 3, 4]);
    });
}

#[test]
fn a_tray_tee_may_have_lips_that_turn_outwards() {
    for_seeds(30, |rng| check_lipped_tee(rng, DVec2::ZERO));
}

#[test]
fn a_tray_with_lips_may_be_sheared_along_a_slope() {
    for_seeds(20, |rng| {
        let slope = DVec2::from_angle(rng.between(0.0, 2.0 * PI)) * rng.pick(&[0.1, 0.2, 0.4]);
        check_lipped_tee(rng, slope);
    });
}

fn check_lipped_tee(rng: &mut Rng, slope: DVec2) {
    let half = DVec2::new(rng.pick(&[0.075, 0.15, 0.3]), rng.pick(&[0.03, 0.05]));
    let (plan, width) = (any_tee(rng, half), rng.pick(&[0.01, 0.015]));
    let (mut service, corners) = (plan.service(0, half.y), plan.tiles.concat());
    let mut lengths = Vec::from_iter(plan.tiles.iter().map(|tile| prism(tile, [-half.y, half.y])));
    let is_on =
        |at: DVec2, [from, to]: [DVec2; 2]| at.distance(from) + at.distance(to) < from.distance(to) + 1e-9;
    // Lips are mitred where two walls meet.
    let tip = |at: DVec2| {
        let walls = plan.walls.iter().filter(|&&wall| is_on(at, wall));
        let outward = Vec::from_iter(walls.map(|[from, to]| (from - to).perp().normalize()));
        let sum: DVec2 = outward.iter().sum();
        at + sum * width / sum.dot(outward[0])
    };
    let sides = plan.tiles.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)));
    for (&a, &b) in sides.filter(|(a, b)| plan.walls.iter().any(|&it| is_on(**a, it) && is_on(**b, it))) {
        service.push(block(&[b, a, tip(a), tip(b)], [half.y - WALL, half.y]));
        lengths.push([a, b].map(|at| {
            let lip = [half.y, half.y - WALL].map(|z| tip(at).extend(z));
            vec![at.extend(-half.y), at.extend(half.y), lip[0], lip[1]]
        }));
    }
    let sheared = |at: DVec3| at + DVec3::Z * slope.dot(at.truncate());
    lengths.iter_mut().flatten().flatten().for_each(|at| *at = sheared(*at));
    service.iter_mut().flat_map(|it| &mut it.positions).for_each(|at| *at = sheared((*at).into()).into());
    let places = Vec::from_iter(corners.iter().map(|at| DAffine3::from_translation(sheared(at.extend(0.0)))));
    let host = any_host(rng, half, &places);
    check_any(rng, service, &lengths, &host);
}

/// A tee of plates with lips, whose branch is along x. Its `top` is a function of x.
fn lipped_tee(top: impl Fn(f64) -> f64) -> Vec<Shape> {
    let [x, end, lip] = [0.075, 0.275, 0.09];
    let plate = |[x0, y0, x1, y1]: [f64; 4], low: Option<f64>| {
        let mut plate = cuboid([x0.min(x1), y0.min(y1), 0.0], [x0.max(x1), y0.max(y1), 1.0]);
        for at in &mut plate.positions {
            at[2] = if at[2] > 0.0 { top(at[0]) } else { low.unwrap_or(top(at[0]) - WALL) };
        }
        plate
    };
    let mut tee = vec![cuboid([-x, -end, 0.0], [x, end, WALL]), cuboid([x, -x, 0.0], [end, x, WALL])];
    tee.extend([plate([-x, -end, WALL - x, end], Some(0.0)), plate([-lip, -end, -x, end], None)]);
    for sign in [1.0, -1.0] {
        let rails = [[x - WALL, (x - WALL) * sign, x, end * sign], [x, (x - WALL) * sign, end, x * sign]];
        let lips = [[x, lip * sign, lip, end * sign], [x, x * sign, end, lip * sign]];
        tee.extend(rails.map(|it| plate(it, Some(0.0))).into_iter().chain(lips.map(|it| plate(it, None))));
    }
    tee
}

#[test]
fn a_tray_with_lips_may_be_lower_at_one_end_than_its_lips_are_wide() {
    for low in [0.03, 0.013] {
        let top = |x: f64| 0.15 - (0.15 - low) * (x + 0.075) / 0.35;
        let post = [cuboid([0.1, -0.02, -1.5], [0.16, 0.02, 1.5])];
        for site in sites() {
            let [found] = &openings(&site, &lipped_tee(top), &post)[..] else { panic!("{site:?}") };
            assert_at(found.center, [0.13, 0.0, top(0.1) / 2.0], 1e-6);
            assert_at(DVec3::new(found.width, found.height, found.depth), [0.06, top(0.1), 0.04], 1e-6);
        }
    }
}

#[test]
fn a_tray_with_lips_may_lose_two_thirds_of_its_height() {
    let top = |x: f64| 0.15 - 0.1 * (x + 0.075) / 0.35;
    let (tee, [x, end, lip]) = (lipped_tee(top), [0.075, 0.275, 0.09]);
    let post = [cuboid([0.1, -0.02, -1.5], [0.16, 0.02, 1.5])];
    for site in sites() {
        let [found] = &openings(&site, &tee, &post)[..] else { panic!("{site:?}") };
        assert_at(found.center, [0.13, 0.0, 0.05], 1e-6);
        assert_at(DVec3::new(found.width, found.height, found.depth), [0.06, 0.1, 0.04], 1e-6);
    }
    // The skew edge of the slab crosses the root of the branch, and goes on over the air beside it.
    let edge = DAffine3::from_translation(DVec3::X * 0.05) * DAffine3::from_rotation_z(-0.3);
    let slab = [cuboid([-4.0, -3.0, 0.035], [0.0, 3.0, 0.075]).placed(&edge)];
    let [left, right] = [-1.0, 1.0].map(|side| side * (x + (lip - x) * 0.075 / (top(side * lip) - WALL)));
    for site in sites() {
        let [found] = &openings(&site, &tee, &slab)[..] else { panic!("{site:?}") };
        assert_at(found.center, [left.midpoint(right), 0.0, 0.055], 1e-6);
        assert_at(DVec3::new(found.width, found.height, found.depth), [2.0 * end, right - left, 0.04], 1e-6);
    }
}

#[test]
fn the_side_under_a_sloping_lip_folds_outwards() {
    let top = |y: f64| 0.15 - 0.075 * y;
    let mut tray = vec![cuboid([-0.075, 0.0, 0.0], [0.075, 1.0, WALL])];
    for [from, to] in [[-0.075, WALL - 0.075], [0.075 - WALL, 0.075], [-0.09, -0.075], [0.075, 0.09]] {
        let mut plate =
            cuboid([from, 0.0, if to - from > 0.01 { 0.15 - WALL } else { 0.0 }], [to, 1.0, 0.15]);
        plate.positions.iter_mut().filter(|at| at[2] > 0.0).for_each(|at| at[2] += top(at[1]) - 0.15);
        tray.push(plate);
    }
    // On both sides the fold goes from the foot of the high end to the tip of the low one, which is under the beam.
    let beam = [cuboid([-2.0, 0.48, 0.04], [2.0, 0.5, 0.07])];
    let out = 0.5 + (0.07 - 0.5 * (top(1.0) - WALL)) / (top(0.0) - WALL);
    expect(&tray, &beam, [0.0, 0.49, 0.055], [0.15 + 0.03 * out, 0.03, 0.02], true);
}

#[test]
fn a_ladder_tee_may_be_sheared_along_a_slope_and_its_rails_may_lose_height() {
    for_seeds(60, |rng| {
        let half = DVec2::new(rng.pick(&[0.075, 0.15, 0.3]), rng.pick(&[0.03, 0.05]));
        let plan = any_tee(rng, half);
        let size = plan.tiles.concat().into_iter().fold(DVec2::ZERO, DVec2::max);
        let (mut ladder, low) = (plan.rails(half.y), -half.y);
        for y in [0.02 - size.y, size.y - 0.04] {
            ladder.push(cuboid([-half.x, y, low], [half.x, y + 0.02, low + 0.015]));
        }
        // A spine goes from the rung of each branch across the run.
        let ends = plan.walls.iter().flatten().filter(|at| at.x.abs() == size.x && at.y > 0.0);
        for end in ends {
            let x = end.x - 0.03 * end.x.signum();
            ladder.push(cuboid([x - 0.01, -end.y, low], [x + 0.01, end.y, low + 0.015]));
            let [from, to] = [x.min(-half.x), x.max(half.x)];
            ladder.push(cuboid([from, -0.01, low], [to, 0.01, low + 0.015]));
        }
        let (slope, loss) = rng.pick(&[(0.02, 0.0), (0.2, 0.0), (0.0, 0.2), (0.0, 0.4), (0.1, 0.3)]);
        let uphill = DVec2::from_angle(rng.between(0.0, 2.0 * PI));
        plan.check_mapped(rng, ladder, half, |at| {
            let run = at.truncate().dot(uphill);
            at + DVec3::Z * run * (slope - loss * (at.z - low) / size.length())
        });
    });
}

/// A rail and a rung, in plan, at each quarter turn.
fn ladder_cross(rail: &[[f64; 2]], rung: [[f64; 2]; 4]) -> Vec<Shape> {
    let mut ladder = Vec::new();
    for turn in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
        let walls = rail.array_windows().map(|wall| wall.map(|at| turn.rotate(at.into()))).collect();
        ladder.extend(Plan { tiles: Vec::new(), walls }.rails(0.05));
        ladder.push(block(&rung.map(|at| turn.rotate(at.into())), [-0.05, -0.035]));
    }
    ladder
}

#[test]
fn a_ladder_cross_may_have_chamfered_corners() {
    let mut ladder = ladder_cross(
        &[[0.475, 0.075], [0.375, 0.075], [0.075, 0.375], [0.075, 0.475]],
        [[0.44, -0.075], [0.46, -0.075], [0.46, 0.075], [0.44, 0.075]],
    );
    ladder.push(cuboid([-0.45, -0.012, -0.05], [0.45, 0.012, -0.035]));
    let pier = [cuboid([0.43, -0.03, -1.5], [0.47, 0.03, 1.5])];
    expect(&ladder, &pier, [0.45, 0.0, 0.0], [0.06, 0.1, 0.04], true);
}

#[test]
fn the_low_end_of_a_ladder_may_have_vertices_halfway_up_its_rails() {
    for_seeds(6, |rng| {
        let downhill = DVec2::from_angle(rng.between(0.0, 2.0 * PI));
        let top = |at: DVec2| 0.1 - 0.05 * at.dot(downhill) / downhill.abs().dot(DVec2::new(0.3, 0.5));
        let rung = |y: f64| cuboid([-0.299, y - 0.012, 0.0], [0.299, y + 0.012, 0.012]);
        let mut ladder = Vec::from([-0.45, 0.0, 0.45].map(rung));
        for x in [-0.3, 0.3 - WALL] {
            let mut rail = cuboid([x, -0.5, 0.0], [x + WALL, 0.5, 1.0]);
            rail.positions.iter_mut().for_each(|at| at[2] *= top(DVec2::new(at[0], at[1])));
            ladder.push(rail.subdivided());
        }
        let height = rectangle(DVec2::new(0.05, 0.02)).into_iter().map(top).fold(0.0, f64::max);
        let post = [cuboid([-0.05, -0.02, -1.5], [0.05, 0.02, 1.5])];
        for site in sites() {
            let [found] = &openings(&site, &ladder, &post)[..] else { panic!("{site:?}") };
            assert_at(found.center, [0.0, 0.0, height / 2.0], 1e-6);
            assert_at(DVec3::new(found.width, found.height, found.depth), [0.1, height, 0.04], 1e-6);
            // From the centroid of one trapezoid to that of the other.
            let [near, far] = [-0.02, 0.02].map(|y| {
                let [a, b] = [-0.05, 0.05].map(|x| top(DVec2::new(x, y)));
                DVec3::new(0.05 * (b - a), 0.0, a * a + a * b + b * b) / (3.0 * (a + b)) + DVec3::Y * y
            });
            assert_at(found.axis, (near - far).normalize() * found.normal.y, 1e-6);
        }
    });
}

#[test]
fn the_plates_of_a_ladder_may_touch_only_at_their_corners() {
    let ladder = ladder_cross(
        &[[0.4, 0.1], [0.1, 0.1], [0.1, 0.4]],
        [[0.34, -0.1], [0.36, -0.1], [0.36, 0.1], [0.34, 0.1]],
    );
    // It meets one rail of a leg, and stops short of the next leg.
    let pier = [cuboid([0.15, 0.05, -1.5], [0.25, 0.35, 1.5])];
    expect(&ladder, &pier, [0.2, 0.075, 0.0], [0.05, 0.1, 0.1], true);
}

#[test]
fn a_duct_tee_with_flanges_may_be_cracked_or_rounded() {
    for_seeds(30, |rng| {
        let (half, end) = (DVec2::new(rng.pick(&[0.1, 0.3]), rng.pick(&[0.075, 0.2])), 0.5);
        let (width, gauge) = (rng.pick(&[0.015, 0.04]), rng.pick(&[WALL, 0.015]));
        // Each arm goes along y from the middle, and is then turned. The branch is along x.
        let turns = [DMat3::IDENTITY, DMat3::from_cols(-DVec3::X, -DVec3::Y, DVec3::Z)];
        let turns = [turns[0], turns[1], DMat3::from_cols(-DVec3::Y, DVec3::X, DVec3::Z)];
        let turned = |turn: DMat3, face: &Face| Face::from_iter(face.iter().map(|&at| turn * at));
        let ring = |by: f64, y: f64| rings(&rectangle(half + by), &along_y(&[y])).remove(0);
        let mut faces = Vec::new();
        for by in [0.0, -WALL] {
            let (x, z) = (half.x + by, half.y + by);
            let [floor, top] = prism(&rectangle(DVec2::splat(x)), [-z, z]);
            let mut middle = Convex::between(floor, top).0;
            middle.retain(|face| face.iter().all(|at| at.x < 0.0) || face.iter().all(|at| at.z == face[0].z));
            middle.iter_mut().filter(|_| by < 0.0).for_each(|face| face.reverse());
            faces.extend(middle);
        }
        // Out along the outside, round the flange, and back along the bore.
        let steps = [(0.0, half.x), (0.0, end - gauge), (width, end - gauge), (width, end), (-WALL, end)];
        let arm =
            Vec::from_iter(steps.into_iter().chain([(-WALL, half.x - WALL)]).map(|(by, y)| ring(by, y)));
        let mut lengths = vec![prism(&rectangle(DVec2::splat(half.x)), [-half.y, half.y])];
        for turn in turns {
            faces.extend(arm.array_windows().flat_map(|[a, b]| band(a, b)).map(|it| turned(turn, &it)));
            let core = [ring(0.0, end - gauge), ring(0.0, end)];
            let rims =
                band(&core[0], &arm[2]).into_iter().zip(band(&core[1], &arm[3])).map(<[Face; 2]>::from);
            let own = rims.chain([core, [arm[0].clone(), arm[1].clone()]]);
            lengths.extend(own.map(|ends| ends.map(|it| turned(turn, &it))));
        }
        let tee = shape_of(&faces);
        let tee = match rng.u32(..3) {
            0 => tee,
            1 => cracked(&tee, 1e-6),
            _ => soup(tee.all_corners().into_iter().map(rounded)),
        };
        let places = [[0.0, end], [end, 0.0], [half.x, end], [end, half.x], [half.x; 2], [-half.x, 0.0]];
        let places = places.map(|at| DAffine3::from_translation(DVec2::from(at).extend(0.0)));
        let host = any_host(rng, half, &places);
        check_any(rng, vec![tee], &lengths, &host);
    });
}

#[test]
fn a_tall_narrow_bend_with_other_facets_on_each_side_has_a_floor() {
    for_seeds(30, |rng| {
        let side = |facets: u32, width: f64| {
            let path = with_legs(&arc(0.15, FRAC_PI_2, facets), [0.05, 1.0]);
            Vec::from_iter(path.iter().map(|it| it.transform_point3(DVec3::X * width).truncate()))
        };
        let (plan, half) = (Plan::between(&side(6, 0.0), &side(9, 0.05)), DVec2::new(0.025, 0.9));
        // A solid that is so thin is an angle.
        plan.check_any(rng, half, &[0, 2, 4]);
    });
}

#[test]
fn a_tee_whose_rails_lean_and_whose_top_slopes_may_stand_any_way_up() {
    for_seeds(40, |rng| {
        // The run is along y, and the branch along x. Rails lean out by 0.02 from the floor to the top.
        let level = |inset: f64, z: f64| {
            let x = 0.15 - inset;
            [[0.6, x], [x, x], [x, 0.6], [-x, 0.6], [-x, -0.6], [x, -0.6], [x, -x], [0.6, -x]]
                .map(|[x, y]| DVec3::new(x, y, z) / (1.0 + 0.3 * y + 0.1 * x))
        };
        let (floor, top) = (level(0.02, -0.05), level(0.0, 0.05));
        let (arm, rails) = ([0, 1, 6, 7], [0, 1, 3, 5, 6]);
        let tile = |ring: &[DVec3], corners: &[usize]| Face::from_iter(corners.iter().map(|&at| ring[at]));
        let rails = rails.map(|at| vec![floor[at], top[at], top[at + 1], floor[at + 1]]);
        let floors = [[1, 2, 3].as_slice(), &[1, 3, 4, 6], &[4, 5, 6], &arm].map(|it| tile(&floor, it));
        let tee = shape_of(&[&rails[..], &floors].concat());
        let places = [[0.0, 0.0], [0.15, 0.15], [0.15, -0.15]];
        let places = places.map(|at| DAffine3::from_translation(DVec2::from(at).extend(0.0)));
        let host = any_host(rng, DVec2::new(0.15, 0.05), &places);
        let [run, branch] = [[2, 3, 4, 5], arm]
            .map(|it| shared_corners(&faces_between(&tile(&floor, &it), &tile(&top, &it)), &host.faces()));
        let tilt =
            DMat3::from_rotation_x(rng.between(0.3, 3.0)) * DMat3::from_rotation_z(rng.between(0.0, PI));
        let site = Site { transform: DAffine3::from_mat3(tilt), is_baked: rng.bool() };
        check(&site, &[tee], &host, &[[&run[..], &branch].concat(), run, branch]);
    });
}

#[test]
fn a_u_bend_whose_rails_lean_may_have_a_sloping_floor_under_a_level_top() {
    // A perspective keeps the faces and the top flat, and the ends parallel.
    let map = |at: DVec3| (at - DVec3::X * 0.125) / (1.0 + 3.3 * at.y);
    let side = |radius: f64, facets: u32, lean: f64| {
        let level = |(inset, z): (f64, f64)| {
            let (step, radius) = (PI / f64::from(facets), radius + inset * lean);
            let arc = (0..=facets).map(|at| DVec2::from_angle(step * f64::from(at)) * radius);
            let all = [DVec2::new(radius, -0.1)].into_iter().chain(arc).chain([DVec2::new(-radius, -0.05)]);
            Vec::from_iter(all.map(|at| at.extend(z)))
        };
        [(0.02, -0.15), (0.0, 0.0)].map(level)
    };
    let (inner, outer) = (side(0.05, 4, 1.0), side(0.2, 12, -1.0));
    let [low, high] = [0, 1].map(|level| {
        let [inner, outer] =
            [&inner, &outer].map(|it| Vec::from_iter(it[level].iter().map(|at| at.truncate())));
        let lifted =
            |tile: &Vec<DVec2>| Face::from_iter(tile.iter().map(|at| map(at.extend([-0.15, 0.0][level]))));
        let plan = Plan::between(&inner, &outer);
        (
            Vec::from_iter(plan.tiles.iter().map(lifted)),
            Vec::from_iter(plan.walls.iter().map(|it| lifted(&it.to_vec()))),
        )
    });
    let rails = low.1.iter().zip(&high.1).map(|(low, high)| vec![low[0], high[0], high[1], low[1]]);
    let faces = Vec::from_iter(low.0.iter().cloned().chain(rails));
    let (tray, filled) = ([shape_of(&faces)], [shape_of(&[faces, high.0].concat())]);
    let post = [cuboid([-0.12, -0.02, -1.5], [-0.06, 0.02, 1.5])];
    for site in sites() {
        let [found, wanted] = [&tray, &filled].map(|it| openings(&site, it, &post));
        let ([found], [wanted]) = (&found[..], &wanted[..]) else { panic!("{found:?}") };
        let size = |it: &Penetration| DVec3::new(it.width, it.height, it.depth);
        assert_at(found.center, wanted.center, 1e-6);
        assert_at(size(found), size(wanted), 1e-6);
    }
}

#[test]
fn a_mitred_pipe_has_the_opening_of_a_rod() {
    for_seeds(120, |rng| {
        let (radius, turn) = (rng.pick(&[0.05, 0.15]), rng.pick(&[FRAC_PI_2, 2.0 * FRAC_PI_3]));
        let leg = (radius + rng.pick(&[0.05, 0.5])) * (turn / 2.0).tan();
        let corner = DAffine3::from_translation(DVec3::Y * leg);
        let stretch = DAffine3::from_scale(DVec3::new(1.0 / (turn / 2.0).cos(), 1.0, 1.0));
        let path = [
            DAffine3::IDENTITY,
            corner * DAffine3::from_rotation_z(turn / 2.0) * stretch,
            corner * DAffine3::from_rotation_z(turn) * corner,
        ];
        let sides = rng.pick(&[12, 16, 24]);
        let (inner, outer) = (circle(sides, radius - WALL), circle(sides, radius));
        let lengths = Vec::from_iter(rings(&outer, &path).array_windows().cloned());
        let host = any_host(rng, DVec2::splat(radius), &path);
        check_any(rng, vec![tube([&inner, &outer], &path)], &lengths, &host);
    });
}

#[test]
fn a_pipe_tee_has_the_opening_of_its_filled_solid() {
    for_seeds(80, |rng| {
        let (radius, sides) = (rng.pick(&[0.05, 0.15, 0.3]), rng.pick(&[8, 12, 24]));
        let length = radius + rng.pick(&[0.05, 1.0]);
        // Each arm runs from where it meets the others to its open end. The last is the branch, along x.
        let arms = |radius: f64| {
            let ring = |place: &dyn Fn(f64) -> [f64; 2]| {
                Face::from_iter(circle(sides, radius).iter().map(|at| DVec2::from(place(at.x)).extend(at.y)))
            };
            [
                [ring(&|x| [x, x.max(0.0)]), ring(&|x| [x, length])],
                [ring(&|x| [-x, x.min(0.0)]), ring(&|x| [-x, -length])],
                [ring(&|x| [x.abs(), -x]), ring(&|x| [length, -x])],
            ]
        };
        let faces = arms(radius)
            .into_iter()
            .zip(arms(radius - WALL))
            .flat_map(|([a, b], [d, c])| [band(&a, &b), band(&b, &c), band(&c, &d)].concat());
        let tee = shape_of(&Vec::from_iter(faces));
        let [[_, first], [_, mut last], [_, branch]] = arms(radius);
        last.iter_mut().zip(&first).for_each(|(at, other)| *at = other.with_y(-length));
        let root = Face::from_iter(branch.iter().map(|at| at.with_x(0.0)));
        let places = [[0.0, 0.0], [radius, radius], [length, 0.0], [0.0, length]];
        let places = places.map(|at| DAffine3::from_translation(DVec2::from(at).extend(0.0)));
        let host = any_host(rng, DVec2::splat(radius), &places);
        let [run, branch] = [[first, last], [root, branch]]
            .map(|[a, b]| shared_corners(&faces_between(&a, &b), &host.faces()));
        // The two overlap, so what each shares with the host is one part or two.
        let parts = [[&run[..], &branch].concat(), run, branch];
        check(&rng.pick(&sites()), &[tee], &host, &parts);
    });
}

#[test]
fn a_sheet_keeps_its_inside_when_its_material_is_another_solid() {
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let rings = rings(&corners.map(|it| DVec2::from(it) * 0.075).into(), &arc(0.105, PI, 12));
    let sheet =
        shape_of(&Vec::from_iter(rings.array_windows().flat_map(|[a, b]| band(a, b).into_iter().take(3))));
    let host = Host([[-2.0, -2.0, 0.01], [2.0, 2.0, 0.04]].map(DVec3::from), DAffine3::IDENTITY);
    let part = Vec::from_iter(rings.concat().iter().map(|at| at.with_z(at.z.clamp(0.01, 0.04))));
    for site in sites() {
        check(&site, std::slice::from_ref(&sheet), &host, std::slice::from_ref(&part));
    }
}

#[test]
fn the_space_between_two_flanges_is_not_filled() {
    let spool = [
        cuboid([-0.05, -0.3, -0.05], [0.05, 0.3, 0.05]),
        cuboid([-0.06, -0.31, -0.06], [0.06, -0.3, 0.06]),
        cuboid([-0.06, 0.3, -0.06], [0.06, 0.31, 0.06]),
    ];
    expect(&spool, &[wall()], [0.0, 0.1, 0.0], [0.1, 0.1, 0.2], true);
    let beam = [
        cuboid([-0.1, -2.0, -0.1], [0.1, 2.0, -0.095]),
        cuboid([-0.003, -2.0, -0.095], [0.003, 2.0, 0.095]),
        cuboid([-0.1, -2.0, 0.095], [0.1, 2.0, 0.1]),
    ];
    expect(
        &beam,
        &[cuboid([-4.0, 0.0, -0.05], [4.0, 0.04, 0.05])],
        [0.0, 0.02, 0.0],
        [0.006, 0.1, 0.04],
        true,
    );
}

#[test]
fn the_legs_of_a_tall_square_u_bend_have_an_opening_each() {
    let place = |[x, y]: [f64; 2], eighths: f64, stretch: f64| {
        let axes =
            DMat3::from_rotation_z(eighths * FRAC_PI_4) * DMat3::from_diagonal(DVec3::new(stretch, 1.0, 1.0));
        DAffine3::from_mat3_translation(axes, DVec3::new(x, y, 0.0))
    };
    let mitre = 2f64.sqrt();
    let path = [
        place([0.3, -1.0], 0.0, 1.0),
        place([0.3, 0.5], 1.0, mitre),
        place([-0.3, 0.5], 3.0, mitre),
        place([-0.3, -1.0], 4.0, 1.0),
    ];
    let half = DVec2::new(0.025, 0.3);
    let trays = (0..4).map(|open| tray(half, open, &path));
    for service in trays.chain([vec![solid(&rectangle(half), &path)]]) {
        let found = openings(&sites()[1], &service, &[wall()]);
        let [a, b] = &found[..] else { panic!("{found:#?}") };
        assert_at(DVec3::new(a.width, b.width, a.height), [0.05, 0.05, 0.6], 1e-6);
    }
}

/// A tray along y, 0.1 high, with lips of 0.015. Its plan is the right side and then the left, anticlockwise.
fn lipped_reducer(sides: [&[[f64; 2]]; 2], slope: DVec2) -> Vec<Shape> {
    let mut reducer = vec![plumbray_kit::models::prism(&sides.concat(), -0.05, WALL - 0.05)];
    for (side, inward) in sides.into_iter().zip([-DVec2::X, DVec2::X]) {
        for [from, to] in side.array_windows().map(|ends| ends.map(DVec2::from)) {
            let strip =
                |lip: f64| [from - inward * lip, to - inward * lip, to + inward * WALL, from + inward * WALL];
            reducer.extend([
                block(&strip(0.0), [-0.05, 0.05 - WALL]),
                block(&strip(0.015), [0.05 - WALL, 0.05]),
            ]);
        }
    }
    reducer
        .iter_mut()
        .flat_map(|it| &mut it.positions)
        .for_each(|at| at[2] += slope.x * at[0] + slope.y * at[1]);
    reducer
}

#[test]
fn the_edges_of_two_lips_are_no_flange() {
    let left = [[0.0, 0.7], [0.0, 0.3], [-0.3, -0.3], [-0.3, -0.7]];
    for slope in [DVec2::ZERO, DVec2::new(-0.012, 0.049), DVec2::new(0.05, 0.0)] {
        let reducer = lipped_reducer([&[[0.3, -0.7], [0.3, 0.7]], &left], slope);
        let wall = [cuboid([-1.0, 0.4, -1.0], [0.1, 0.5, 1.0])];
        for site in sites() {
            let [found] = &openings(&site, &reducer, &wall)[..] else { panic!("{site:?}") };
            assert_near(found.width, 0.115, 1e-6);
        }
    }
}

#[test]
fn the_ends_of_a_reducer_are_no_branches() {
    let right = [[0.15, -0.5], [0.15, -0.3], [0.075, 0.3], [0.075, 0.5]];
    let left = Vec::from_iter(right.iter().rev().map(|&[x, y]| [-x, y]));
    let reducer = lipped_reducer([&right, &left], DVec2::new(-0.017, 0.01));
    let post = [cuboid([-0.2, -0.02, -1.0], [0.2, 0.02, 1.0]).placed(&DAffine3::from_rotation_z(1.2))];
    for site in sites() {
        let [found] = &openings(&site, &reducer, &post)[..] else { panic!("{site:?}") };
        assert!(found.axis.dot(found.normal) < -0.99, "{found:?}");
    }
}
