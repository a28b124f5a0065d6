//! Random histories of edits, checked after every step against a fresh scene with no tree.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::aim::plain_ray;
use plumbray_kit::answers::Answers;
use plumbray_kit::models::Model;
use plumbray_kit::models::shapes::{any_shape, ball, blocks, terrain};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use super::filters::Lists;
use super::mirror::{Mirror, Plan};
use crate::support::KERNELS;

/// At what has just changed, and at anything else.
fn probes(rng: &mut Rng, mirror: &Mirror) -> Vec<Ray> {
    let others: Vec<_> = (0..4).filter_map(|_| rng.choice(&mirror.world.instances)).collect();
    let aim = |placed| {
        let corners = mirror.world.random_triangle(rng, placed);
        let ray = plain_ray(rng, corners);
        // Short and endless rays take different ways through a tree.
        let along = ray.direction.length() / mirror.plan.site.scale;
        Ray { t_max: rng.pick(&[2.0, 1.0 + 4.0 / along, f64::INFINITY]), ..ray }
    };
    mirror.touched.iter().chain(others).map(aim).collect()
}

fn run(rng: &mut Rng, mirror: &mut Mirror, steps: usize, large_one_in: u32) {
    let mut snapshots: Vec<(Scene, Vec<Ray>, Answers)> = Vec::new();
    let mut found = 0;
    for step in 0..steps {
        // Some edits pile up unseen, as when a host picks nothing for a while.
        for _ in 0..if rng.one_in(20) { rng.usize(2..40) } else { 1 } {
            if rng.one_in(large_one_in) { mirror.large_edit(rng) } else { mirror.small_edit(rng) }
        }
        let context = format!("step {step}");
        let rays = probes(rng, mirror);
        let lists = if rng.one_in(4) { Lists::random(rng, mirror.plan.elements) } else { Lists::default() };
        let expected = mirror.world.answers_with_no_tree(&rays, |placed| lists.passes(placed.tags));
        let query = QueryOptions {
            kernel: rng.pick(&KERNELS),
            filter: Some(&lists.filter()),
            ..QueryOptions::default()
        };
        let early = rng.one_in(10).then(|| mirror.scene.snapshot().unwrap());
        Answers::of(&mirror.scene, &rays, &query).assert_same(&expected, &rays, &context);
        found += expected.found();

        let Model { shapes, instances: placed } = &mirror.world;
        let triangles: usize = placed.iter().map(|placed| shapes[placed.shape].triangles.len()).sum();
        let info = mirror.scene.info().unwrap();
        assert_eq!(
            (info.instance_count, info.triangle_count),
            (placed.len() as u64, triangles as u64),
            "{context}"
        );

        if triangles < 5000 || step % 200 == 0 || step + 1 == steps {
            assert_eq!(mirror.scene.validate(), Ok(()), "{context}");
        }

        // A snapshot is first asked only after later edits.
        if !snapshots.is_empty() && rng.one_in(8) {
            let (snapshot, rays, then) = snapshots.swap_remove(rng.usize(..snapshots.len()));
            Answers::of(&snapshot, &rays, &QueryOptions::default()).assert_same(
                &then,
                &rays,
                &format!("{context}, snapshot"),
            );
        }
        if let Some(snapshot) = early {
            let then = mirror.world.answers_with_no_tree(&rays, |_| true);
            snapshots.push((snapshot, rays, then));
        }
    }
    assert!(found > steps, "the probes hit too little to show anything");
}

#[test]
fn small_scenes_of_nasty_shapes() {
    for_seeds(25, |rng| {
        let plan = Plan {
            site: Site::random(rng),
            reach: 2.0,
            elements: 8,
            shape: any_shape,
            axes: Rng::distortion,
        };
        let shapes = (0..4).map(|_| any_shape(rng)).collect();
        let mut mirror = Mirror::new(rng, plan, shapes);
        run(rng, &mut mirror, 80, 3);
    });
}

/// Large enough for the scene to regroup itself many times, a step at a time.
#[test]
fn long_histories_of_large_scenes() {
    for_seeds(2, |rng| {
        let site =
            Site { scale: 1.0, offset: DVec3::new(2_600_000.0, 1_200_000.0, 400.0) * f64::from(rng.bool()) };
        let plan = Plan { site, reach: 24.0, elements: 1000, shape: |rng| ball(rng, 6), axes: Rng::rotation };
        // Most are placed once or twice, as in a building; one is large, and one is placed very often.
        let mut shapes = vec![terrain(rng, 72), ball(rng, 8)];
        shapes.extend((0..1200).map(|at| if at % 4 == 0 { blocks(rng) } else { ball(rng, 6) }));
        let count = shapes.len();
        let mut mirror = Mirror::new(rng, plan, shapes);
        for shape in (0..count).chain(2..count).chain([1; 200]) {
            mirror.add(rng, shape);
        }
        assert!(mirror.scene.info().unwrap().triangle_count > 300_000);
        run(rng, &mut mirror, 600, 25);
    });
}

#[test]
fn a_scene_queried_from_its_first_add_on() {
    for_seeds(1, |rng| {
        let site = Site { scale: 0.3048, offset: DVec3::ZERO };
        let plan = Plan { site, reach: 16.0, elements: 400, shape: |rng| ball(rng, 10), axes: Rng::rotation };
        let shapes = (0..200).map(|_| ball(rng, 10)).collect();
        let mut mirror = Mirror::new(rng, plan, shapes);
        for _ in 0..30 {
            for _ in 0..20 {
                let shape = rng.usize(..200);
                mirror.add(rng, shape);
                check_a_pick(rng, &mirror);
            }
            run(rng, &mut mirror, 5, 10);
        }
    });
}

fn check_a_pick(rng: &mut Rng, mirror: &Mirror) {
    let rays = &probes(rng, mirror)[..2];
    let expected = mirror.world.answers_with_no_tree(rays, |_| true);
    Answers::of(&mirror.scene, rays, &QueryOptions::default()).assert_same(&expected, rays, "growing");
}
