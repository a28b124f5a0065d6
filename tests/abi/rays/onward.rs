//! What a host does with a hit: step clear of it, and blend its own attributes there.

use std::cmp::Ordering;

use glam::DVec3;
use plumbray_kit::api::*;
use plumbray_kit::sized;

use crate::support::aim::{hard_ray, plain_ray, size};
use crate::support::oracle::{self, Point, mirrors};
use crate::support::random::{Draw, Site, affine, for_seeds};
use crate::support::shapes::{any_shape, ball, cube};
use crate::support::trial::ulp;
use crate::support::{FRONT, assert_fails, down, first};

fn check_steps(
    target: &impl Target,
    rays: &[plumb_ray],
    corners: impl Fn(u32) -> [Point; 3],
    mirrored: bool,
) {
    let hits = target.raycast(rays, &Query::default()).unwrap();
    for side in [PLUMB_SIDE_FACING, PLUMB_SIDE_BEYOND, PLUMB_SIDE_FRONT, PLUMB_SIDE_BACK] {
        for (hit, point) in hits.iter().zip(target.step_clear(&hits, side).unwrap()) {
            let point = array(point);
            if !found(hit) {
                assert_eq!(point, [0.0; 3]);
                continue;
            }
            let in_front = match side {
                PLUMB_SIDE_FACING => hit.flags == FRONT,
                PLUMB_SIDE_BEYOND => hit.flags != FRONT,
                _ => side == PLUMB_SIDE_FRONT,
            };
            let wanted = if in_front == mirrored { Ordering::Less } else { Ordering::Greater };
            let corners = corners(hit.triangle);
            let step = (DVec3::from(point) - DVec3::from(array(hit.point))).abs().max_element();
            // The hit's own point may be off the plane by a small share of the triangle.
            let most = 64.0 * ulp(corners) + 1e-9 * size(corners);
            assert!(
                oracle::side(corners, point) == wanted && step <= most,
                "side {side}, a step of {step:e}: {point:?}\n{corners:?}\n{hit:?}"
            );
        }
    }
}

#[test]
fn a_stepped_point_is_just_clear_on_the_side_asked_for() {
    for_seeds(150, |rng| {
        let (shape, transform) = (any_shape(rng), Site::random(rng).place(rng.distortion(), DVec3::ZERO));
        let placed = shape.clone().placed(&transform);
        let facets = placed.facets();
        let rays: Vec<_> = (0..40).map(|_| hard_ray(rng, &facets)).collect();
        let scene = Scene::new(&Build::default()).unwrap();
        scene.add(&shape.mesh(), Tags::default(), &transform).unwrap();
        let corners = |triangle| placed.corners(triangle as usize);
        check_steps(&placed.mesh(), &rays, corners, false);
        check_steps(&scene, &rays, corners, mirrors(&transform));
    });
}

#[test]
fn a_lit_face_does_not_shadow_itself() {
    for_seeds(40, |rng| {
        let shape = cube().placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        let mesh = shape.mesh();
        for triangle in 0..12 {
            let [a, b, c] = shape.corners(triangle).map(DVec3::from);
            let outwards = (b - a).cross(c - a).normalize() * a.distance(b);
            let sun = outwards + (b - a) * rng.between(-3.0, 3.0);
            let hit = first(&mesh, ray((a + b + c) / 3.0 + sun, -sun)).unwrap();
            let start = mesh.step_clear(&[hit], PLUMB_SIDE_FACING).unwrap()[0];
            assert!(first(&mesh, ray(array(start), sun)).is_none());
            assert_eq!(first(&mesh, ray(array(start), -sun)).unwrap().triangle, hit.triangle);
        }
    });
}

#[test]
fn attributes_are_blended_by_the_true_barycentrics() {
    for_seeds(20, |rng| {
        let (shape, transform) = (ball(rng, 4), affine(rng.distortion(), rng.point()));
        let placed = shape.clone().placed(&transform);
        let scene = Scene::new(&Build::default()).unwrap();
        scene.add(&shape.mesh(), Tags::default(), &transform).unwrap();
        let components = rng.usize(1..6);
        let values: Vec<_> =
            (0..shape.positions.len() * components).map(|_| rng.between(-9.0, 9.0)).collect();
        let rays: Vec<_> = (0..shape.triangles.len()).map(|at| plain_ray(rng, placed.corners(at))).collect();
        for target in [&placed.mesh() as &dyn Target, &scene] {
            let hits = target.raycast(&rays, &Query::default()).unwrap();
            let blended = target.interpolate(&hits, &values, components).unwrap();
            for ((ray, hit), blended) in rays.iter().zip(&hits).zip(blended.chunks(components)) {
                let triangle = hit.triangle as usize;
                let truth = found(hit).then(|| oracle::crossing(placed.corners(triangle), ray).unwrap());
                for (component, got) in blended.iter().enumerate() {
                    let [a, b, c] =
                        shape.triangles[triangle].map(|at| values[at as usize * components + component]);
                    let wanted = truth.as_ref().map_or(0.0, |at| a + at.u * (b - a) + at.v * (c - a));
                    assert!((got - wanted).abs() < 1e-7, "{got} for {wanted} at {hit:?}");
                }
            }
        }
    });
}

#[test]
fn a_strided_f32_attribute_is_written_only_for_its_own_mesh() {
    let (mesh, other, scene) =
        (cube().mesh(), cube().unwelded().mesh(), Scene::new(&Build::default()).unwrap());
    scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
    scene.add(&other, Tags::default(), &translation([2.0, 0.0, 0.0])).unwrap();
    let hits = scene.raycast(&[down(0.25, 0.5, 3.0), down(2.25, 0.5, 3.0)], &Query::default()).unwrap();
    let vertices: Vec<_> =
        cube().positions.iter().map(|&[x, y, _]| [x as f32, 8.0 * y as f32, f32::NAN]).collect();
    let attribute = sized!(plumb_attribute {
        format: PLUMB_POSITION_F32,
        components: 2,
        values: vertices.as_ptr().cast(),
        stride: 12,
        vertex_count: 8,
        mesh: mesh.handle(),
    });
    let mut out = [-1.0; 4];
    // SAFETY: there are two numbers for each hit, and a stride for each vertex.
    check(unsafe { plumb_interpolate(scene.target(), hits.as_ptr(), 2, &attribute, out.as_mut_ptr()) })
        .unwrap();
    assert_eq!(out, [0.25, 4.0, -1.0, -1.0]);
}

#[test]
fn hits_and_attributes_that_do_not_fit_are_refused() {
    let (mesh, scene) = (cube().mesh(), Scene::new(&Build::default()).unwrap());
    let hit = first(&mesh, down(0.25, 0.5, 3.0)).unwrap();
    let stray = [plumb_hit { triangle: 12, ..hit }];
    assert_fails(mesh.interpolate(&[hit], &[0.0; 7], 1), PLUMB_ERROR_INVALID_ARGUMENT, &["7", "8"]);
    assert_fails(mesh.interpolate(&stray, &[0.0; 8], 1), PLUMB_ERROR_INVALID_ARGUMENT, &["12"]);
    assert_fails(mesh.step_clear(&stray, PLUMB_SIDE_FRONT), PLUMB_ERROR_INVALID_ARGUMENT, &["12"]);
    assert_fails(mesh.step_clear(&[hit], 4), PLUMB_ERROR_INVALID_ARGUMENT, &["side"]);

    let instance = scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
    let stale = [first(&scene, down(0.25, 0.5, 3.0)).unwrap()];
    scene.remove(instance).unwrap();
    assert_fails(scene.step_clear(&stale, PLUMB_SIDE_FRONT), PLUMB_ERROR_INVALID_HANDLE, &[]);
    assert_fails(scene.interpolate(&stale, &[0.0; 8], 1), PLUMB_ERROR_INVALID_HANDLE, &[]);
}
