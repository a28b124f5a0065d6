//! Streams and beams clip their rays with the same bits as single rays, which `rays.rs` checks.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::answers::same_hits;
use plumbray_kit::models::shapes::{ball, blocks, terrain};
use plumbray_kit::models::{MAP, Model, cube};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::clipped;
use crate::support::{CULLS, KERNELS, tags};

/// A scene some units wide, its place, and a box that cuts it, often along its faces.
fn boxed_scene(rng: &mut Rng) -> (Scene, DAffine3, Vec<Plane>) {
    let place = DAffine3::from_mat3_translation(rng.rotation(), rng.pick(&[DVec3::ZERO, MAP]));
    let mut world =
        Model { shapes: vec![blocks(rng), blocks(rng), ball(rng, 4), terrain(rng, 3)], ..Model::default() };
    for element in 0..8 {
        let own = DAffine3::from_translation(rng.lattice_point(2.0) * 0.5);
        world.place(element as usize % 4, tags(0, element, 0), place * own);
    }
    let [min, max] = [-1.0, 1.0].map(|side| (rng.lattice_point(2.0) + 3.0) * 0.25 * side);
    let mut planes = box_planes(&Bounds { min, max }, &place).unwrap().to_vec();
    planes.push(Plane::new(place.transform_point3(rng.point()), rng.point()));
    planes.retain(|_| !rng.one_in(3));
    // A batch leaves out the planes that cut nothing off, and a single ray does not.
    let is_round_all = rng.one_in(8);
    for plane in planes.iter_mut().filter(|_| is_round_all || rng.one_in(6)) {
        plane.origin += plane.normal.normalize() * 8.0;
    }
    (world.build(&BuildOptions::default()).unwrap().scene, place, planes)
}

fn any_options<'a>(rng: &mut Rng, planes: &'a [Plane]) -> QueryOptions<'a> {
    let (cull, kernel, max_threads) = (rng.pick(&CULLS), rng.pick(&KERNELS), rng.u32(1..3));
    QueryOptions { cull, kernel, max_threads, ..clipped(planes, !rng.one_in(3)) }
}

#[test]
fn a_plane_that_clears_the_model_by_a_rounding_gives_a_batch_the_cuts_of_single_rays() {
    let (mesh, rng) = (cube().mesh(), &mut Rng::with_seed(0));
    let planes = [Plane::new([1.0, 0.0, 1.0 + 1e-5], [1e-6, 0.0, 1.0])];
    let (options, mut rays) = (clipped(&planes, true), Vec::new());
    for _ in 0..2048 {
        let direction = rng.point() * 0.3 - DVec3::Z;
        rays.push(Ray::new(rng.point().abs().with_z(1.0) - direction * 1e11, direction));
    }
    let singly =
        Vec::from_iter(rays.iter().map(|ray| mesh.first_hit(ray, &options).unwrap().unwrap_or_default()));
    assert!(same_hits(&mesh.raycast(&rays, &options).unwrap(), &singly));
}

#[test]
fn pictures_and_scattered_rays() {
    let mut cuts = 0;
    for_seeds(40, |rng| {
        let (scene, place, planes) = boxed_scene(rng);
        let away = if rng.bool() { rng.point().normalize() } else { DVec3::X * rng.sign() };
        let projection = rng.pick(&[Projection::Perspective, Projection::Parallel]);
        let camera = GridCamera {
            projection,
            width: 70,
            height: 37,
            eye: place.transform_point3(away * rng.pick(&[0.25, 1.0, 4.0])),
            forward: place.matrix3 * -away,
            up: place.matrix3 * DVec3::Z,
            view_height: if projection == Projection::Parallel { 37.0 / 16.0 } else { 0.7 },
        };
        let mut grid = camera.grid().unwrap();
        (grid.first.t_min, grid.first.t_max) =
            rng.pick(&[(0.0, f64::INFINITY), (0.5, 4.0), (f64::NEG_INFINITY, 9.0)]);
        let mut rays = Vec::from_iter((0..grid.count()).map(|at| grid.ray(at % 70, at / 70)));
        if rng.one_in(3) {
            rng.shuffle(&mut rays);
        }
        let options = any_options(rng, &planes);
        let singly = Vec::from_iter(
            rays.iter().map(|ray| scene.first_hit(ray, &options).unwrap().unwrap_or_default()),
        );
        assert!(same_hits(&scene.raycast(&rays, &options).unwrap(), &singly));
        assert_eq!(
            scene.raycast_any(&rays, &options).unwrap(),
            Vec::from_iter(singly.iter().map(|it| it.is_found().into()))
        );
        cuts += singly.iter().filter(|hit| hit.flags.contains(HitFlags::CUT)).count();
    });
    assert!(cuts > 0);
}

#[test]
fn visibility_and_drapes() {
    for_seeds(16, |rng| {
        let (scene, place, planes) = boxed_scene(rng);
        let ((side, count), height) = (rng.pick(&[(2, 300), (24, 4)]), rng.pick(&[-2.0, 0.0, 0.5]));
        let point =
            |at: i32| DVec3::new(f64::from(at % side), f64::from(at / side), 0.0) * 3.0 / f64::from(side);
        let points = Vec::from_iter(
            (0..side * side).map(|at| place.transform_point3(point(at) + DVec3::new(-1.5, -1.5, height))),
        );
        let directions = Vec::from_iter((0..count).map(|_| place.matrix3 * (rng.point() * 0.4 + DVec3::Z)));
        let options = any_options(rng, &planes);
        let first = |ray: Ray| scene.first_hit(&ray, &options).unwrap();
        let clear = |&point: &DVec3| {
            directions.iter().filter(|&&to| first(Ray::new(point, to)).is_none()).count() as f64
        };
        let seen = scene.visibility(&points, None, &Sky::new(&directions), &options).unwrap();
        assert_eq!(seen, Vec::from_iter(points.iter().map(clear)));
        assert_eq!(
            scene.visibility(&points[..1], None, &Sky::new(&directions), &options).unwrap(),
            seen[..1]
        );

        let down = place.matrix3 * DVec3::NEG_Z;
        let top = |&point: &DVec3| {
            first(Ray { t_min: f64::NEG_INFINITY, ..Ray::new(point, down) }).unwrap_or_default()
        };
        let draped = scene.drape(&points, down, DrapeMode::Top, &options).unwrap().1;
        assert!(same_hits(&draped, &Vec::from_iter(points.iter().map(top))));
    });
}
