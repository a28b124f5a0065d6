//! Clashes, the distance between two elements, and meshes on trial.

mod blocks;
mod buildings;
mod calls;
mod cases;
mod convex;
mod definition;
mod open;
mod oracle;
mod pipes;
mod real_models;
mod searches;
mod thin;

use glam::{DAffine3, DVec3};
use plumbray_kit::api::*;

use crate::support::random::affine;
use crate::support::shapes::Shape;
use crate::support::tags;

const HARD: u32 = PLUMB_CLASH_HARD;
const TOUCH: u32 = PLUMB_CLASH_TOUCH;
const CLEARANCE: u32 = PLUMB_CLASH_CLEARANCE;
const DUPLICATE: u32 = PLUMB_CLASH_DUPLICATE;

fn raw(motion: DAffine3) -> plumb_transform {
    affine(motion.matrix3, motion.translation)
}

/// As drawn, and turned to true north at map coordinates.
fn sites() -> [DAffine3; 2] {
    let map = DAffine3::from_translation(DVec3::new(2.6e6, 1.2e6, 400.0));
    [DAffine3::IDENTITY, map * DAffine3::from_rotation_z(23f64.to_radians())]
}

/// Elements 1, 2 and so on, each of some instances.
fn scene_of(elements: &[&[Shape]], site: DAffine3) -> Scene {
    let scene = Scene::new(&Build::default()).unwrap();
    for (element, shapes) in (1..).zip(elements) {
        for shape in *shapes {
            scene.add(&shape.mesh(), tags(0, element, 0), &raw(site)).unwrap();
        }
    }
    scene
}

fn everything(tolerance: f64) -> ClashSearch<'static> {
    ClashSearch { kinds: EVERY_CLASH_KIND, tolerance, ..ClashSearch::default() }
}

/// The verdict on elements 1 and 2, on which a search and a measurement must agree.
#[track_caller]
fn verdict(scene: &Scene, search: &ClashSearch) -> plumb_clash {
    let measured = scene.element_distance(element(0, 1), element(0, 2), search).unwrap();
    let found = scene.clashes(search).unwrap();
    assert_eq!(found.len(), usize::from(measured.kinds != 0), "{measured:?}");
    for found in found {
        assert_eq!((found.kinds, found.a, found.b), (measured.kinds, measured.a, measured.b));
        assert!((found.distance - measured.distance).abs() <= 1e-7 * (1.0 + found.distance.abs()));
    }
    measured
}

/// Asserts the kinds and the range of the distance, on both sites and with the two in either order.
#[track_caller]
fn expect(a: &Shape, b: &Shape, tolerance: f64, kinds: u32, [least, most]: [f64; 2]) {
    for (site, [a, b]) in sites().into_iter().flat_map(|site| [(site, [a, b]), (site, [b, a])]) {
        let clash = verdict(&scene_of(&[a, b].map(std::slice::from_ref), site), &everything(tolerance));
        assert_eq!((clash.kinds, clash.flags), (kinds, 0), "{clash:?}");
        assert!(
            (least - 1e-8..=most + 1e-8).contains(&clash.distance),
            "not from {least} to {most}: {clash:?}"
        );
    }
}

fn point(point: plumb_vec3) -> DVec3 {
    array(point).into()
}

fn bits(clashes: &[plumb_clash]) -> Vec<impl Eq + std::fmt::Debug + use<>> {
    let numbers = |clash: &plumb_clash| [array(clash.point_a), array(clash.point_b), [clash.distance; 3]];
    clashes
        .iter()
        .map(|clash| (clash.kinds, clash.a, clash.b, numbers(clash).map(|row| row.map(f64::to_bits))))
        .collect()
}

/// The same surface in four times as many triangles, `times` over, with no vertex shared.
fn refined(shape: &Shape, times: u32) -> Shape {
    let split = |[a, b, c]: [DVec3; 3]| {
        let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    let triangles =
        (0..times).fold(triangles(shape), |triangles, _| triangles.into_iter().flat_map(split).collect());
    crate::support::shapes::soup(triangles)
}

/// Each triangle drawn in towards its middle by up to `width`.
fn cracked(shape: &Shape, width: f64) -> Shape {
    crate::support::shapes::soup(triangles(shape).into_iter().map(|corners| {
        let middle = corners.iter().sum::<DVec3>() / 3.0;
        let share = width / corners.map(|corner| corner.distance(middle)).into_iter().fold(0.0, f64::max);
        corners.map(|corner| corner.lerp(middle, share))
    }))
}

fn triangles(shape: &Shape) -> Vec<[DVec3; 3]> {
    (0..shape.triangles.len()).map(|triangle| shape.corners(triangle).map(DVec3::from)).collect()
}

/// Joins each closed outline to the next with quads.
fn loft(rings: &[Vec<DVec3>]) -> Shape {
    let quads = rings.windows(2).flat_map(|pair| {
        let (low, high) = (&pair[0], &pair[1]);
        (0..low.len())
            .map(|i| (i, (i + 1) % low.len()))
            .flat_map(|(i, j)| [[low[i], low[j], high[j]], [low[i], high[j], high[i]]])
    });
    crate::support::shapes::soup(quads)
}
