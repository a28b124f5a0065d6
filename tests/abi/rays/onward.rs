//! What a host does with a hit: step clear of it, and blend its own attributes there.

use std::cmp::Ordering;

use glam::{DAffine3, DVec3};
use plumbray::ffi::{PLUMB_ERROR_INVALID_ARGUMENT, PLUMB_ERROR_INVALID_HANDLE};
use plumbray::*;
use plumbray_kit::aim::{hard_ray, plain_ray, size};
use plumbray_kit::answers::FRONT;
use plumbray_kit::models::shapes::{any_shape, ball};
use plumbray_kit::models::{Point, cube};
use plumbray_kit::oracle::rational::{self, mirrors};
use plumbray_kit::random::{Draw, Site, for_seeds};
use plumbray_kit::trial::ulp;

use crate::support::{assert_fails, down, first};

fn check_steps(target: &Target, rays: &[Ray], corners: impl Fn(u32) -> [Point; 3], mirrored: bool) {
    let hits = target.raycast(rays, &QueryOptions::default()).unwrap();
    for side in [Side::Facing, Side::Beyond, Side::Front, Side::Back] {
        for (hit, point) in hits.iter().zip(target.step_clear(&hits, side).unwrap()) {
            let point = point.to_array();
            if !hit.is_found() {
                assert_eq!(point, [0.0; 3]);
                continue;
            }
            let in_front = match side {
                Side::Facing => hit.flags == FRONT,
                Side::Beyond => hit.flags != FRONT,
                _ => side == Side::Front,
            };
            let wanted = if in_front == mirrored { Ordering::Less } else { Ordering::Greater };
            let corners = corners(hit.triangle);
            let step = (DVec3::from(point) - hit.point).abs().max_element();
            // The hit's own point may be off the plane by a small share of the triangle.
            let most = 64.0 * ulp(corners) + 1e-9 * size(corners);
            assert!(
                rational::side(corners, point) == wanted && step <= most,
                "side {side:?}, a step of {step:e}: {point:?}\n{corners:?}\n{hit:?}"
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
        let scene = Scene::new(&BuildOptions::default()).unwrap();
        scene.add(&shape.mesh(), Tags::default(), &transform).unwrap();
        let corners = |triangle| placed.triangle(triangle as usize);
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
            let [a, b, c] = shape.corners(triangle);
            let outwards = (b - a).cross(c - a).normalize() * a.distance(b);
            let sun = outwards + (b - a) * rng.between(-3.0, 3.0);
            let hit = first(&mesh, Ray::new((a + b + c) / 3.0 + sun, -sun)).unwrap();
            let start = mesh.step_clear(&[hit], Side::Facing).unwrap()[0];
            assert!(first(&mesh, Ray::new(start, sun)).is_none());
            assert_eq!(first(&mesh, Ray::new(start, -sun)).unwrap().triangle, hit.triangle);
        }
    });
}

#[test]
fn attributes_are_blended_by_the_true_barycentrics() {
    for_seeds(20, |rng| {
        let (shape, transform) =
            (ball(rng, 4), DAffine3::from_mat3_translation(rng.distortion(), rng.point()));
        let placed = shape.clone().placed(&transform);
        let scene = Scene::new(&BuildOptions::default()).unwrap();
        scene.add(&shape.mesh(), Tags::default(), &transform).unwrap();
        let components = rng.usize(1..6);
        let values: Vec<_> =
            (0..shape.positions.len() * components).map(|_| rng.between(-9.0, 9.0)).collect();
        let rays: Vec<_> = (0..shape.triangles.len()).map(|at| plain_ray(rng, placed.triangle(at))).collect();
        for target in [&placed.mesh() as &Target, &scene] {
            let hits = target.raycast(&rays, &QueryOptions::default()).unwrap();
            let blended = target.interpolate(&hits, &Attribute::packed(&values, components)).unwrap();
            for ((ray, hit), blended) in rays.iter().zip(&hits).zip(blended.chunks(components)) {
                let triangle = hit.triangle as usize;
                let truth =
                    hit.is_found().then(|| rational::crossing(placed.triangle(triangle), ray).unwrap());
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
fn hits_and_attributes_that_do_not_fit_are_refused() {
    let (mesh, scene) = (cube().mesh(), Scene::new(&BuildOptions::default()).unwrap());
    let hit = first(&mesh, down(0.25, 0.5, 3.0)).unwrap();
    let stray = [Hit { triangle: 12, ..hit }];
    assert_fails(
        mesh.interpolate(&[hit], &Attribute::packed(&[0.0; 7], 1)),
        PLUMB_ERROR_INVALID_ARGUMENT,
        &["7", "8"],
    );
    assert_fails(
        mesh.interpolate(&stray, &Attribute::packed(&[0.0; 8], 1)),
        PLUMB_ERROR_INVALID_ARGUMENT,
        &["12"],
    );
    assert_fails(mesh.step_clear(&stray, Side::Front), PLUMB_ERROR_INVALID_ARGUMENT, &["12"]);

    let instance = scene.add(&mesh, Tags::default(), &DAffine3::IDENTITY).unwrap();
    let stale = [first(&scene, down(0.25, 0.5, 3.0)).unwrap()];
    scene.remove(instance).unwrap();
    assert_fails(scene.step_clear(&stale, Side::Front), PLUMB_ERROR_INVALID_HANDLE, &[]);
    assert_fails(
        scene.interpolate(&stale, &Attribute::packed(&[0.0; 8], 1)),
        PLUMB_ERROR_INVALID_HANDLE,
        &[],
    );
}
