//! Faults known from other ray casters, as small inputs with answers worked out exactly.

use std::thread;

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::answers::{Answers, BACK, FRONT, describe};
use plumbray_kit::models::{Shape, cube, cuboid, soup};

use crate::support::{KERNELS, TREES, builds, down, first_t, translation};

/// All hits of `ray`, which must be the same on every set-up, and agree with the first and any hit.
fn all_hits(make: &dyn Fn(&BuildOptions) -> Target, ray: Ray, cull: Cull) -> Vec<Hit> {
    // Each scene has its own id for the instance.
    let answers = |target: &Target, query: &QueryOptions| Answers::of(target, &[ray], query).renamed(|_| 0);
    let reference = answers(
        &make(&BuildOptions::tree(TreeKind::None)),
        &QueryOptions { cull, ..QueryOptions::default() },
    );
    for build in builds() {
        let target = make(&build);
        for query in KERNELS.map(|kernel| QueryOptions { cull, kernel, ..QueryOptions::default() }) {
            answers(&target, &query).assert_same(&reference, &[ray], &describe(&build, &query));
        }
    }
    let (first, nearest) = (reference.first[0], reference.all.items.first());
    assert_eq!(
        nearest.map(|hit| (hit.t, hit.triangle)),
        first.is_found().then_some((first.t, first.triangle))
    );
    assert_eq!(reference.any[0] == Answer::Yes, nearest.is_some());
    reference.all.items
}

fn instance_hits(shape: &Shape, transform: &DAffine3, ray: Ray, cull: Cull) -> Vec<Hit> {
    let make = |build: &BuildOptions| {
        let scene = Scene::new(build).unwrap();
        scene.add(&shape.build(build), Tags::default(), transform).unwrap();
        Target::clone(&scene)
    };
    all_hits(&make, ray, cull)
}

/// On the mesh itself, which must agree with a scene that places it where it is.
fn hits(shape: &Shape, ray: Ray) -> Vec<Hit> {
    let hits = all_hits(&|build| Target::clone(&shape.build(build)), ray, Cull::None);
    let placed = instance_hits(shape, &DAffine3::IDENTITY, ray, Cull::None);
    assert_eq!((sides(&placed), triangles(&placed)), (sides(&hits), triangles(&hits)));
    hits
}

fn sides(hits: &[Hit]) -> Vec<(f64, HitFlags)> {
    hits.iter().map(|hit| (hit.t, hit.flags)).collect()
}

fn triangles(hits: &[Hit]) -> Vec<u32> {
    hits.iter().map(|hit| hit.triangle).collect()
}

#[test]
fn a_ray_does_not_slip_between_two_triangles() {
    let (right, top) = ([3.0, 0.0, 0.0], [0.0, 3.0, 0.0]);
    let square = soup([[[0.0; 3], right, top], [[3.0, 3.0, 0.0], top, right]]);
    let hits = hits(&square, Ray::new([0.5, 0.4, 0.6], [1.3, 0.8, -0.6]));
    assert_eq!((sides(&hits), triangles(&hits)), (vec![(1.0, FRONT)], vec![1]));
}

#[test]
fn a_ray_along_the_side_of_a_box() {
    for ray in [down(0.0, 0.5, 3.0), down(1.0, 1.0, 3.0)] {
        assert_eq!(sides(&hits(&cube(), ray)), [(2.0, FRONT), (3.0, BACK)]);
    }
    assert!(hits(&cube(), down(1f64.next_up(), 0.5, 3.0)).is_empty());
}

#[test]
fn a_shared_edge_or_corner_is_one_hit() {
    for shape in [cube(), cube().unwelded()] {
        let diagonals = hits(&shape, down(0.5, 0.5, 3.0));
        assert_eq!((sides(&diagonals), triangles(&diagonals)), (vec![(2.0, FRONT), (3.0, BACK)], vec![2, 0]));
        let corners = hits(&shape, Ray::new([-1.0; 3], [1.0; 3]));
        assert_eq!((sides(&corners), triangles(&corners)), (vec![(1.0, FRONT), (2.0, BACK)], vec![0, 2]));
        let brushed = hits(&shape, Ray::new([-1.0, 0.5, 0.0], [1.0, 0.0, 1.0]));
        assert_eq!(sides(&brushed), [(1.0, FRONT | BACK)]);
    }
}

#[test]
fn far_from_the_origin() {
    let panel = cuboid([2600000.125, 1200000.125, 400.0], [2600000.1875, 1200003.125, 403.0]);
    let across = hits(&panel, Ray::new([2600000.0, 1200001.0, 401.0], [1.0, 0.0, 0.0]));
    assert_eq!(sides(&across), [(0.125, FRONT), (0.1875, BACK)]);
    assert_eq!(sides(&hits(&cube(), down(0.25, 0.5, 1e12))), [(999999999999.0, FRONT), (1e12, BACK)]);
}

#[test]
fn small_triangles_do_not_vanish() {
    for s in [2f64.powi(-13), 2f64.powi(-49)] {
        let speck = soup([[[0.0; 3], [s, 0.0, 0.0], [0.0, s, 0.0]]]);
        assert_eq!(sides(&hits(&speck, down(s / 4.0, s / 4.0, 1.0))), [(1.0, FRONT)]);
        assert!(hits(&speck, down(s, s, 1.0)).is_empty());
    }
}

#[test]
fn scale_does_not_change_a_rays_limits() {
    let scaled =
        DAffine3::from_cols_array_2d(&[[4.0, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 2.0], [10.0, 0.0, 0.0]]);
    let within = |t_min, t_max| {
        let ray = Ray { t_min, t_max, ..Ray::new([0.0, 0.125, 1.0], [2.0, 0.0, 0.0]) };
        sides(&instance_hits(&cube(), &scaled, ray, Cull::None))
    };
    assert_eq!(within(0.0, 5.0), [(5.0, FRONT)]);
    assert_eq!(within(0.0, 4.999), []);
    assert_eq!(within(5.0, 7.0), [(7.0, BACK)]);
    assert_eq!(within(5.0, 6.999), []);
}

#[test]
fn a_mirrored_instance_keeps_its_outside_outside() {
    let mirror = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    let with = |cull| instance_hits(&cube(), &mirror, Ray::new([-3.0, 0.25, 0.5], [1.0, 0.0, 0.0]), cull);
    let both = with(Cull::None);
    assert_eq!(sides(&both), [(2.0, FRONT), (3.0, BACK)]);
    assert_eq!([both[0].normal.to_array(), both[1].normal.to_array()], [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    assert_eq!(sides(&with(Cull::Back)), [(2.0, FRONT)]);
    assert_eq!(sides(&with(Cull::Front)), [(3.0, BACK)]);
}

#[test]
fn zero_area_triangles_keep_their_numbers_and_are_never_hit() {
    let shape = soup([
        [[0.0; 3], [1.0, 0.0, 0.0], [4.0, 0.0, 0.0]],
        [[9.0, 0.0, 0.0]; 3],
        [[0.0, 0.0, -10.0], [4.0, 0.0, -10.0], [0.0, 4.0, -10.0]],
    ]);
    let below = hits(&shape, down(2.0, 0.0, 1.0));
    assert_eq!((sides(&below), triangles(&below)), (vec![(11.0, FRONT)], vec![2]));
    assert!(hits(&shape, down(9.0, 0.0, 1.0)).is_empty());
}

#[test]
fn triangles_with_one_centre_build_on_a_small_stack() {
    let nest = soup((1..=100_000).map(f64::from).map(|k| [[-k, -k, 0.0], [k, 0.0, 0.0], [0.0, k, 0.0]]));
    let check = || {
        for tree in TREES {
            let mesh = nest.build(&BuildOptions { max_threads: 1, ..BuildOptions::tree(tree) });
            let answers =
                Answers::of(&mesh, &[down(0.0, 0.0, 1.0), down(99999.5, 0.0, 1.0)], &QueryOptions::default());
            for hits in [&answers.first, &answers.all.items] {
                assert_eq!((sides(hits), triangles(hits)), (vec![(1.0, FRONT); 2], vec![0, 99_999]));
            }
        }
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, check).unwrap();
    });
}

#[test]
fn a_refit_shows_in_every_scene_with_no_other_call() {
    for build in builds() {
        let mesh = cube().build(&build);
        let scenes = [(); 2].map(|()| Scene::new(&build).unwrap());
        let probe = |scene| [100.25, 105.25].map(|x| first_t(scene, down(x, 0.5, 5.0)));
        for scene in &scenes {
            scene.add(&mesh, Tags::default(), &translation([100.0, 0.0, 0.0])).unwrap();
            assert_eq!(probe(scene), [Some(4.0), None]);
        }
        mesh.refit(&cuboid([5.0, 0.0, 0.0], [6.0, 1.0, 2.0]).positions).unwrap();
        for scene in &scenes {
            assert_eq!(probe(scene), [None, Some(3.0)]);
        }
    }
}

#[test]
fn an_empty_mesh_or_scene_answers_nothing() {
    assert!(hits(&Shape::default(), down(0.0, 0.0, 1.0)).is_empty());
    assert!(
        all_hits(&|build| Target::clone(&Scene::new(build).unwrap()), down(0.0, 0.0, 1.0), Cull::None)
            .is_empty()
    );
}
