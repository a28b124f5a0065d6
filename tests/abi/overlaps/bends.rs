//! Hollow and open fittings, against the corners that a box has in common with the convex lengths of their filled solids.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::{DMat3, DVec2};
use plumbray_kit::models::cuboid;
use plumbray_kit::models::figures::{Face, band, shape_of};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::envelopes::{Outline, along_y, circle, rectangle, rings, solid, tube};
use super::penetrations::{expect, openings};
use super::*;

pub const WALL: f64 = 0.002;

/// A box between two corners, and where it is placed.
pub struct Host(pub [DVec3; 2], pub DAffine3);

impl Host {
    pub fn shape(&self) -> Shape {
        cuboid(self.0[0], self.0[1]).placed(&self.1)
    }

    pub fn faces(&self) -> Vec<Face> {
        let [min, max] = self.0;
        let ends = rings(&plate([min.x, min.z].into(), [max.x, max.z].into()), &along_y(&[min.y, max.y]));
        let placed = |face: Face| face.iter().map(|&at| self.1.transform_point3(at)).collect();
        faces_between(&ends[0], &ends[1]).into_iter().map(placed).collect()
    }
}

pub fn faces_between(from: &Face, to: &Face) -> Vec<Face> {
    let sides = (0..from.len()).map(|at| (at, (at + 1) % from.len()));
    sides.map(|(a, b)| vec![from[a], from[b], to[b], to[a]]).chain([from.clone(), to.clone()]).collect()
}

/// The part of a face within a convex solid, by Sutherland and Hodgman's method.
pub fn clipped(face: &Face, solid: &[Face]) -> Face {
    let middle = solid.concat().iter().sum::<DVec3>() / solid.concat().len() as f64;
    solid.iter().fold(face.clone(), |face, side| {
        let normal = (side[1] - side[0]).cross(side[2] - side[0]);
        let depth = |at: DVec3| (at - side[0]).dot(normal) / (middle - side[0]).dot(normal);
        let mut kept = Vec::new();
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            let (start, end) = (depth(from), depth(to));
            kept.extend((start >= 0.0).then_some(from));
            kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        kept
    })
}

pub fn shared_corners(a: &[Face], b: &[Face]) -> Vec<DVec3> {
    a.iter().flat_map(|face| clipped(face, b)).chain(b.iter().flat_map(|face| clipped(face, a))).collect()
}

/// The corners of each connected part that the host shares with the solid through some rings.
pub fn parts(rings: &[Face], host: &Host) -> Vec<Vec<DVec3>> {
    let (host, mut parts) = (host.faces(), Vec::<Vec<DVec3>>::new());
    for [from, to] in rings.array_windows() {
        if parts.is_empty() || clipped(from, &host).is_empty() {
            parts.push(Vec::new());
        }
        parts.last_mut().unwrap().extend(shared_corners(&faces_between(from, to), &host));
    }
    parts
}

/// Each opening must be the box round one of the parts, and each piece of the overlap within an opening.
#[track_caller]
pub fn check(site: &Site, service: &[Shape], host: &Host, parts: &[Vec<DVec3>]) {
    let found = openings(site, service, &[host.shape()]);
    let local = |it: &Penetration, at: DVec3| {
        let x = site.vector_back(it.width_direction);
        DMat3::from_cols(x, it.normal.cross(x), it.normal).transpose_mul_vec3(at - it.center)
    };
    let half = |it: &Penetration| DVec3::new(it.width, it.height, it.depth) / 2.0;
    for opening in &found {
        let boxes = Vec::from_iter(
            parts.iter().map(|part| Bounds::around(part.iter().map(|&at| local(opening, at)))),
        );
        let error =
            |it: &Bounds| (it.max - half(opening)).abs().max((it.min + half(opening)).abs()).max_element();
        assert!(boxes.iter().any(|it| error(it) < 2e-4), "{opening:.4?} is none of {boxes:.4?}");
    }
    for piece in site.pieces([service, &[host.shape()]], 0.002) {
        let holds = |it: &Penetration| local(it, piece.centroid).abs().cmple(half(it) + 2e-4).all();
        assert!(found.iter().any(holds), "{piece:.4?} is in none of {found:.4?}");
    }
}

pub fn plate(min: DVec2, max: DVec2) -> Outline {
    rectangle((max - min) / 2.0).into_iter().map(|at| at + min.midpoint(max)).collect()
}

/// From the origin along y, about z towards negative x.
pub fn arc(radius: f64, turn: f64, facets: u32) -> Vec<DAffine3> {
    let at = |step: u32| {
        DAffine3::from_translation(DVec3::X * -radius)
            * DAffine3::from_rotation_z(turn * f64::from(step) / f64::from(facets))
            * DAffine3::from_translation(DVec3::X * radius)
    };
    (0..=facets).map(at).collect()
}

pub fn with_legs(path: &[DAffine3], [before, after]: [f64; 2]) -> Vec<DAffine3> {
    let leg = |end: DAffine3, y: f64| (y != 0.0).then(|| end * DAffine3::from_translation(DVec3::Y * y));
    let (first, last) = (leg(path[0], -before), leg(path[path.len() - 1], after));
    first.into_iter().chain(path.iter().copied()).chain(last).collect()
}

/// The plates of a rectangular duct, but for the one at `open`: at the least x, least z, greatest x or greatest z.
pub fn tray(half: DVec2, open: usize, path: &[DAffine3]) -> Vec<Shape> {
    let inner = half - WALL;
    let plates = [
        (-half, half.with_x(-inner.x)),
        (-half, half.with_y(-inner.y)),
        (-half.with_x(-inner.x), half),
        (-half.with_y(-inner.y), half),
    ];
    let kept = plates.into_iter().enumerate().filter(|(at, _)| *at != open);
    kept.map(|(_, (min, max))| solid(&plate(min, max), path)).collect()
}

/// A tray that is open on any side, a duct, a pipe or a sheet with sloping sides, and its outline.
fn any_service(rng: &mut Rng, half: DVec2, path: &[DAffine3]) -> (Vec<Shape>, Outline) {
    let (outline, kind) = (rectangle(half), rng.usize(..8));
    println!("service {kind}");
    match kind {
        0..4 => (tray(half, kind, path), outline),
        4 => (vec![tube([&rectangle(half - WALL), &outline], path)], outline),
        5 => (vec![solid(&outline, path)], outline),
        6 => {
            let [inner, outer] = [half - WALL, half].map(|it| circle(12, it.min_element()));
            (vec![tube([&inner, &outer], path)], outer)
        }
        _ => {
            let corners = [[-1.0, 1.0], [-0.6, -1.0], [0.6, -1.0], [1.0, 1.0]];
            let outline = Vec::from(corners.map(|it| half * DVec2::from(it)));
            let rings = rings(&outline, path);
            let sides = rings
                .array_windows()
                .flat_map(|[a, b]| (0..3).map(|at| vec![a[at], a[at + 1], b[at + 1], b[at]]));
            (vec![shape_of(&Vec::from_iter(sides))], outline)
        }
    }
}

/// A pier, the end of a wall, a beam or the edge of a slab, near a place on the path. It may be tilted.
pub fn any_host(rng: &mut Rng, half: DVec2, path: &[DAffine3]) -> Host {
    let offset = DVec3::new(
        rng.between(-1.5, 1.2) * half.x,
        rng.between(-0.05, 0.05),
        rng.between(-1.0, 1.0) * half.y,
    );
    let [x, y] = [(); 2].map(|()| rng.between(0.015, 0.15));
    let corners = rng.pick(&[
        [[-x, -y, -1.5], [x, y, 1.5]],
        [[-x, -y, -1.5], [x, y, 0.0]],
        [[0.0, -y, -1.5], [3.0, y, 1.5]],
        [[-3.0, -y, 0.0], [3.0, y, 0.4]],
        [[0.0, -3.0, -x], [4.0, 3.0, x]],
    ]);
    let tilt =
        DMat3::from_rotation_x(rng.between(-0.4, 0.4)) * DMat3::from_rotation_y(rng.between(-0.4, 0.4));
    let turn = DMat3::from_rotation_z(rng.between(0.0, TAU)) * rng.pick(&[DMat3::IDENTITY, tilt]);
    Host(
        corners.map(DVec3::from),
        DAffine3::from_mat3_translation(turn, rng.pick(path).transform_point3(offset)),
    )
}

pub fn any_size(rng: &mut Rng) -> DVec2 {
    let half = DVec2::from([(); 2].map(|()| rng.pick(&[0.025, 0.05, 0.075, 0.15, 0.3])));
    println!("half size {half}");
    half
}

pub fn check_any(rng: &mut Rng, half: DVec2, path: &[DAffine3]) {
    check_mapped(rng, half, path, |at| at);
}

/// The map moves the service, and must keep its faces flat.
pub fn check_mapped(rng: &mut Rng, half: DVec2, path: &[DAffine3], map: impl Fn(DVec3) -> DVec3) {
    let ((mut service, outline), host) = (any_service(rng, half, path), any_host(rng, half, path));
    let (mut rings, faces) = (rings(&outline, path), host.faces());
    rings.iter_mut().flatten().for_each(|at| *at = map(*at));
    for at in service.iter_mut().flat_map(|shape| &mut shape.positions) {
        *at = map(DVec3::from(*at)).into();
    }
    if rings.iter().all(|ring| clipped(ring, &faces) == *ring) {
        return assert_eq!(openings(&rng.pick(&sites()), &service, &[host.shape()]), [], "it is buried");
    }
    let split = Vec::from_iter(service.iter().map(Shape::subdivided));
    let service = if rng.u32(..4) == 0 { split } else { service };
    check(&rng.pick(&sites()), &service, &host, &parts(&rings, &host));
}

#[test]
fn a_tight_bend_takes_in_no_air() {
    for_seeds(400, |rng| {
        let (half, facets) = (any_size(rng), rng.pick(&[3, 4, 6, 12]));
        let bend = arc(half.x + rng.pick(&[0.03, 0.15]), rng.pick(&[FRAC_PI_4, FRAC_PI_2, PI]), facets);
        let legs = [(); 2].map(|()| rng.pick(&[0.0, 0.05, 1.0]));
        check_any(rng, half, &with_legs(&bend, legs));
    });
}

#[test]
fn a_bend_or_a_transition_may_taper_in_height() {
    for_seeds(150, |rng| {
        let half = if rng.bool() { DVec2::new(0.025, 0.3) } else { any_size(rng) };
        let bend = arc(half.x + rng.pick(&[0.03, 0.15]), rng.pick(&[FRAC_PI_4, FRAC_PI_2, PI]), 6);
        let legs = [(); 2].map(|()| rng.pick(&[0.0, 0.05, 1.0]));
        let path = if rng.u32(..4) == 0 { along_y(&[0.0, 0.1]) } else { with_legs(&bend, legs) };
        // A perspective keeps planes flat. It leaves the floor, the middle or the top level.
        let level = DVec3::Z * half.y * rng.pick(&[-1.0, 0.0, 1.0]);
        let Bounds { min, max } = Bounds::around(rings(&rectangle(half), &path).concat());
        let steepest = if half.y > 6.0 * half.x { 0.5 } else { 1.0 };
        let slope = rng.pick(&[0.2, steepest]) / (max.y - min.y);
        check_mapped(rng, half, &path, |at| level + (at - level) / (0.8 + slope * (at.y - min.y)));
    });
}

#[test]
fn the_top_of_a_wide_bend_spans_from_rail_to_rail() {
    for_seeds(30, |rng| {
        let (half, growth) = (DVec2::new(0.3, 0.05), rng.pick(&[-0.5, 0.5, 1.0]));
        let scale = |step: usize| 1.0 + growth * step as f64 / 12.0;
        let stretched = |(step, place): (usize, DAffine3)| {
            place
                * DAffine3::from_scale(DVec3::new(1.0, 1.0, scale(step)))
                * DAffine3::from_translation(DVec3::Z * half.y)
        };
        let bend = arc(half.x + rng.pick(&[0.05, 0.15]), rng.pick(&[FRAC_PI_4, FRAC_PI_2, PI]), 12);
        let tray = tray(half, 3, &Vec::from_iter(bend.iter().copied().enumerate().map(stretched)));
        // A blade in the plane of a joint meets the top where both rails have one height.
        let (step, left) = (rng.usize(1..12), rng.between(-0.2, 0.15));
        let blade = cuboid([left, -1e-4, -1.5], [left + 0.05, 1e-4, 1.5]).placed(&bend[step]);
        let scene = rng.pick(&sites()).scene([&tray, &[blade]]);
        let [found] = &scene.penetrations(FIRST, SECOND, &within(1e-5)).unwrap()[..] else { panic!() };
        assert_near(found.height, 2.0 * half.y * scale(step), 2e-4);
    });
}

#[test]
fn a_flat_bend_may_go_on_into_a_riser() {
    for_seeds(100, |rng| {
        let (half, roll) = (any_size(rng), DAffine3::from_rotation_y(rng.pick(&[FRAC_PI_2, -FRAC_PI_2])));
        let mut path = arc(half.x + 0.1, FRAC_PI_2, 4);
        let riser = arc(half.y + 0.1, FRAC_PI_4, 2).into_iter().map(|it| roll * it * roll.inverse());
        let end = path[4];
        path.extend(riser.skip(1).map(|it| end * it));
        check_any(rng, half, &with_legs(&path, [0.3, 0.3]));
    });
}

#[test]
fn a_square_elbow_has_a_mitre() {
    for_seeds(100, |rng| {
        let half = any_size(rng);
        let [start, _, end] = arc(half.x + rng.pick(&[0.05, 0.5]), FRAC_PI_2, 2)[..] else { unreachable!() };
        let mitre = DAffine3::from_translation(DVec3::Y * end.translation.y)
            * DAffine3::from_rotation_z(FRAC_PI_4)
            * DAffine3::from_scale(DVec3::new(2f64.sqrt(), 1.0, 1.0));
        check_any(rng, half, &[start, mitre, end]);
    });
}

#[test]
fn a_pier_on_the_inner_side_of_a_tray_has_only_what_the_tray_covers() {
    let (half, path) = (DVec2::new(0.075, 0.15), with_legs(&arc(0.225, FRAC_PI_2, 3), [1.0, 1.0]));
    for step in 0..24 {
        let at = DVec3::new(-0.3 + 0.05 * f64::from(step % 6), 0.04 * f64::from(step / 6), 0.0);
        let host = Host(
            [[-0.003, -0.177, -1.5], [0.147, 0.093, 1.5]].map(DVec3::from),
            DAffine3::from_translation(at),
        );
        check(
            &sites()[step as usize % 4],
            &tray(half, 3, &path),
            &host,
            &parts(&rings(&rectangle(half), &path), &host),
        );
    }
}

/// An upright prism on a convex polygon that runs anticlockwise.
fn prism(plan: &[[f64; 2]], [low, high]: [f64; 2]) -> [Face; 2] {
    [low, high].map(|z| plan.iter().map(|&[x, y]| DVec3::new(x, y, z)).collect())
}

#[test]
fn a_pier_in_the_corner_of_a_tee_has_only_what_the_tray_covers() {
    let main = prism(&[[-0.15, -1.0], [0.15, -1.0], [0.15, 1.0], [-0.15, 1.0]], [0.0, 0.1]);
    let branch = prism(&[[0.15, -0.1], [1.0, -0.1], [1.0, 0.1], [0.15, 0.1]], [0.0, 0.1]);
    let mut tee = vec![
        cuboid([-0.15, -1.0, 0.0], [0.15, 1.0, WALL]),
        cuboid([0.15, -0.1, 0.0], [1.0, 0.1, WALL]),
        cuboid([-0.15, -1.0, 0.0], [WALL - 0.15, 1.0, 0.1]),
    ];
    for side in [1.0, -1.0] {
        let mirror = DAffine3::from_scale(DVec3::new(1.0, side, 1.0));
        tee.push(cuboid([0.15 - WALL, 0.1 - WALL, 0.0], [0.15, 1.0, 0.1]).placed(&mirror));
        tee.push(cuboid([0.15, 0.1 - WALL, 0.0], [1.0, 0.1, 0.1]).placed(&mirror));
    }
    let rungs = [-0.8, -0.3, 0.0, 0.3, 0.8].map(|y| cuboid([-0.15, y, 0.0], [0.15, y + 0.03, 0.02]));
    let ladder = [&tee[2..], &rungs, &[cuboid([0.6, -0.1, 0.0], [0.63, 0.1, 0.02])]].concat();
    let at_the_ends = [-1.0, 0.97].map(|y| cuboid([-0.15, y, 0.0], [0.15, y + 0.03, 0.02]));
    let closed = [&ladder[..], &at_the_ends, &[cuboid([0.97, -0.1, 0.0], [1.0, 0.1, 0.02])]].concat();
    let lips = [0.0, 0.1 - WALL].map(|z| cuboid([-0.15, -1.0, z], [-0.13, 1.0, z + WALL]));
    let lipped = [&ladder[..], &lips].concat();
    let strips = [-0.15, -0.03, 0.09].map(|x| cuboid([x, -1.0, 0.0], [x + 0.06, 1.0, WALL]));
    let ties = [-1.0, -0.5, 0.0, 0.4, 0.8].map(|y| cuboid([-0.15, y, 0.0], [0.15, y + 0.2, WALL]));
    let slotted = [&tee[1..], &strips, &ties].concat();
    let mut flanged = tee.clone();
    for turn in [0.0, -FRAC_PI_2, PI] {
        let x = if turn < 0.0 { 0.1 } else { 0.15 };
        let plates = [[-x - 0.03, -x, 0.1], [-x, x, 0.0], [x, x + 0.03, 0.1]];
        let plate = |[from, to, top]: [f64; 3]| cuboid([from, 0.995, -0.03], [to, 1.0, top]);
        flanged.extend(plates.map(|it| plate(it).placed(&DAffine3::from_rotation_z(turn))));
    }
    // The floor may stop at the back of a flange that the walls go through.
    let floor = [[-0.15, -0.995, 0.15, 0.995], [0.15, -0.1, 0.995, 0.1]];
    let floor = floor.map(|[left, near, right, far]| cuboid([left, near, 0.0], [right, far, WALL]));
    let short = [&floor, &flanged[2..]].concat();
    let far_off = DAffine3::from_mat3_translation(DMat3::from_rotation_z(0.7), DVec3::new(40.0, -70.0, 12.0));
    let mut rounded = ladder.clone();
    for at in rounded.iter_mut().flat_map(|shape| &mut shape.positions) {
        let stored = far_off.transform_point3(DVec3::from(*at)).as_vec3();
        *at = far_off.inverse().transform_point3(stored.into()).into();
    }
    for_seeds(40, |rng| {
        let at = DVec3::new(rng.between(0.1, 0.2), rng.between(0.05, 0.15), 0.0);
        let place = DAffine3::from_mat3_translation(DMat3::from_rotation_z(rng.between(0.0, TAU)), at);
        let host = Host([[-0.12, -0.08, -1.5], [0.12, 0.08, 1.5]].map(DVec3::from), place);
        let shared =
            [&main, &branch].map(|[low, high]| shared_corners(&faces_between(low, high), &host.faces()));
        for tee in [&tee, &flanged, &short, &ladder, &rounded, &closed, &lipped, &slotted] {
            check(&rng.pick(&sites()), tee, &host, &[shared.concat()]);
        }
    });
}

#[test]
fn a_ladder_may_narrow_on_one_side() {
    let rail = |places: [[f64; 2]; 4]| {
        solid(
            &plate([0.0, 0.0].into(), [WALL, 0.05].into()),
            &places.map(|[x, y]| DAffine3::from_translation(DVec3::new(x, y, 0.0))),
        )
    };
    let rung = |[x, y]: [f64; 2]| cuboid([0.0, y, 0.0], [x + WALL, y + 0.03, 0.02]);
    let mut ladder = Vec::from([[0.6, -0.5], [0.6, -0.25], [0.2, 0.4]].map(rung));
    ladder.push(cuboid([0.0, -0.6, 0.0], [WALL, 0.6, 0.05]));
    ladder.push(rail([[0.6, -0.6], [0.6, -0.15], [0.2, 0.15], [0.2, 0.6]]));
    let filled = [[0.602, -0.6], [0.602, -0.15], [0.202, 0.15], [0.202, 0.6]]
        .map(|[x, y]| rings(&plate(DVec2::ZERO, DVec2::new(x, 0.05)), &along_y(&[y])).remove(0));
    for_seeds(20, |rng| {
        let at = DVec3::new(rng.between(0.3, 0.5), rng.between(-0.05, 0.05), 0.0);
        let place = DAffine3::from_mat3_translation(DMat3::from_rotation_z(rng.between(0.0, TAU)), at);
        let host = Host([[-0.12, -0.08, -1.5], [0.12, 0.08, 1.5]].map(DVec3::from), place);
        check(&rng.pick(&sites()), &ladder, &host, &parts(&filled, &host));
    });
}

#[test]
fn a_hollow_ring_main_is_followed_round_once() {
    let mut path = arc(0.5, TAU, 12);
    path[12] = path[0];
    let [outer, inner] = [0.1, 0.1 - WALL].map(|half| rings(&rectangle(DVec2::splat(half)), &path));
    let faces = outer
        .array_windows()
        .flat_map(|[a, b]| band(a, b))
        .chain(inner.array_windows().flat_map(|[a, b]| band(b, a)));
    let ring = [shape_of(&Vec::from_iter(faces)).welded()];
    for site in sites() {
        let [found] = &openings(&site, &ring, &[cuboid([-3.0, -3.0, -0.3], [3.0, 3.0, 0.0])])[..] else {
            panic!()
        };
        assert_at(found.center, [-0.5, 0.0, -0.05], 1e-6);
        assert_near(found.depth, 0.1, 1e-6);
    }
}

#[test]
fn a_flange_does_not_hide_the_bore() {
    let half = DVec2::new(0.3, 0.025);
    let flange = |y: f64| tube([&rectangle(half), &rectangle(half + 0.03)], &along_y(&[y, y + 0.003]));
    let duct = [
        tube([&rectangle(half - WALL), &rectangle(half)], &along_y(&[-1.0, 1.0])),
        flange(-1.0),
        flange(0.997),
    ];
    expect(&duct, &[cuboid([-0.2, 0.0, -1.5], [0.1, 0.2, 1.5])], [-0.05, 0.1, 0.0], [0.3, 0.05, 0.2], true);
}
