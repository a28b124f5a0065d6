//! A large batch is traced in streams. It must give the bits of single rays, which the oracle checks elsewhere.

use glam::{DAffine3, DVec3};
use plumbray::ffi::PLUMB_ERROR_INVALID_QUERY;
use plumbray::*;
use plumbray_kit::aim::hard_ray;
use plumbray_kit::answers::{bits, describe};
use plumbray_kit::models::shapes::{any_shape, ball, terrain};
use plumbray_kit::models::{Model, cube};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use crate::support::{CULLS, KERNELS, assert_fails, builds, down, raised, tags};

/// More than one stream, and a short one after.
const RAYS: usize = 300;

fn rays_at(rng: &mut Rng, facets: &[Facet]) -> Vec<Ray> {
    let ranges = [
        (0.0, f64::INFINITY),
        (0.0, f64::INFINITY),
        (f64::NEG_INFINITY, f64::INFINITY),
        (0.0, 1.0),
        (1.0, 3.0),
    ];
    let ray = |_| {
        let (t_min, t_max) = rng.pick(&ranges);
        Ray { t_min, t_max, ..hard_ray(rng, facets) }
    };
    (0..RAYS).map(ray).collect()
}

#[track_caller]
fn assert_same_as_alone(target: &Target, rays: &[Ray], query: &QueryOptions, build: &BuildOptions) {
    for cull in CULLS {
        assert_same_with(target, rays, &QueryOptions { cull, ..*query }, build);
    }
    target.validate().unwrap();
}

#[track_caller]
fn assert_same_with(target: &Target, rays: &[Ray], query: &QueryOptions, build: &BuildOptions) {
    let alone = |index: usize| {
        let query =
            QueryOptions { ignore_each: query.ignore_each.get(index..=index).unwrap_or_default(), ..*query };
        target.raycast(&rays[index..=index], &query).unwrap()[0]
    };
    let expected: Vec<_> = (0..rays.len()).map(alone).collect();
    for kernel in KERNELS.into_iter().chain([Kernel::NoAvx512]) {
        let query = &QueryOptions { kernel, ..*query };
        let (first, any) = (target.raycast(rays, query).unwrap(), target.raycast_any(rays, query).unwrap());
        for (index, (ray, expected)) in rays.iter().zip(&expected).enumerate() {
            let is_same =
                bits(&first[index]) == bits(expected) && any[index] == Answer::from(expected.is_found());
            assert!(
                is_same,
                "{}: {ray:?}\n{:?}, any {:?}\n{expected:?}",
                describe(build, query),
                first[index],
                any[index]
            );
        }
    }
}

#[test]
fn hard_rays_on_a_mesh() {
    for_seeds(40, |rng| {
        let shape = any_shape(rng).placed(&Site::random(rng).place(rng.distortion(), DVec3::ZERO));
        let build = rng.pick(&builds().collect::<Vec<_>>());
        let mesh = shape.build(&build);
        let mut world = Model { shapes: vec![shape], ..Model::default() };
        world.place(0, tags(0, 0, 0), DAffine3::IDENTITY);
        assert_same_as_alone(&mesh, &rays_at(rng, &world.facets()), &QueryOptions::default(), &build);
    });
}

/// Sites far apart become groups under a top level.
#[test]
fn hard_rays_on_an_edited_scene_of_many_groups() {
    for_seeds(8, |rng| {
        let site = Site::random(rng);
        let mut world = Model { shapes: vec![any_shape(rng), ball(rng, 8)], ..Model::default() };
        for element in 0..rng.pick(&[4, 40]) {
            world.place(
                element as usize % 2,
                tags(1, element, 0),
                site.place(rng.distortion(), rng.lattice_point(2.0)),
            );
        }
        for group in 0..rng.pick(&[1, 7]) {
            world.shapes.push(terrain(rng, 48));
            let at = DVec3::X * 300.0 * group as f64;
            world.place(world.shapes.len() - 1, tags(0, group, 1), site.place(rng.rotation(), at));
        }
        let build = BuildOptions { max_leaf_triangles: rng.pick(&[0, 0, 1, 13]), ..BuildOptions::default() };
        let scene = world.build(&build).unwrap().scene;
        let near: Vec<_> = world
            .instances
            .iter()
            .flat_map(|placed| placed.facets(&world.shapes).into_iter().take(40))
            .collect();
        let rays = rays_at(rng, &near);
        assert_same_as_alone(&scene, &rays, &QueryOptions::default(), &build);

        let mesh = world.shapes[0].mesh();
        scene.remove_elements(&[Element::new(1, 1), Element::new(1, 2)]).unwrap();
        for number in 0..rng.pick(&[1, 12]) {
            scene
                .add(&mesh, tags(1, number, 2), &site.place(rng.distortion(), rng.lattice_point(2.0)))
                .unwrap();
        }
        assert_same_as_alone(&scene, &rays, &QueryOptions::default(), &build);

        let ignored: Vec<_> = rays.iter().map(|_| Element::new(1, rng.u64(..4))).collect();
        let filter = Filter::default().without_categories(&[2]);
        let query = QueryOptions {
            filter: Some(&filter),
            ignore_each: Unaligned::slice(&ignored),
            ..QueryOptions::default()
        };
        assert_same_as_alone(&scene, &rays, &query, &build);
    });
}

#[test]
fn more_ties_than_a_wave_has_room_for() {
    let (mesh, scene) = (cube().mesh(), Scene::new(&BuildOptions::default()).unwrap());
    for element in (0..200).rev() {
        scene.add(&mesh, tags(0, element, 0), &raised(0.0)).unwrap();
    }
    let hits = scene.raycast(&[down(0.5, 0.5, 3.0); RAYS], &QueryOptions::default()).unwrap();
    assert!(hits.iter().all(|hit| (hit.t, hit.element) == (2.0, 0)));
    // On the top face, so that f32 can prove nothing.
    let short = Ray { t_max: 0.5, ..down(0.5, 0.5, 1.0) };
    assert_eq!(scene.raycast_any(&[short; RAYS], &QueryOptions::default()).unwrap(), [Answer::No; RAYS]);
}

#[test]
fn a_bad_ray_spoils_no_other_in_its_wave() {
    let (mesh, mut rays) = (cube().mesh(), [down(0.25, 0.5, 3.0); RAYS]);
    (rays[7].origin.x, rays[290].t_max) = (f64::NAN, -1.0);
    let (mut hits, mut any) = ([Hit::default(); RAYS], [Answer::OnSurface; RAYS]);
    assert_fails(
        mesh.raycast_into(Unaligned::slice(&rays), &QueryOptions::default(), Out::slice(&mut hits)),
        PLUMB_ERROR_INVALID_QUERY,
        &["ray 7"],
    );
    assert_fails(
        mesh.raycast_any_into(Unaligned::slice(&rays), &QueryOptions::default(), Out::slice(&mut any)),
        PLUMB_ERROR_INVALID_QUERY,
        &["ray 7"],
    );
    for index in 0..RAYS {
        let expected =
            if [7, 290].contains(&index) { (0.0, true, Answer::Invalid) } else { (2.0, false, Answer::Yes) };
        assert_eq!((hits[index].t, hits[index].flags == HitFlags::INVALID, any[index]), expected);
    }
}
