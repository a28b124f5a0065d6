//! Histories of walls, slabs and braces among small things. An insertion clips these into many parts, and batches
//! then run as streams through edited BVHs.

use glam::{DMat3, DVec3};
use plumbray::*;
use plumbray_kit::aim::plain_ray;
use plumbray_kit::answers::{Answers, same_hits};
use plumbray_kit::models::shapes::{ball, blocks, terrain};
use plumbray_kit::models::{Model, cube};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use super::mirror::{Mirror, Plan};
use crate::support::{CULLS, KERNELS};

/// One in four spans the scene.
fn wall_or_fitting(rng: &mut Rng) -> DMat3 {
    let spanning = [[20.0, 0.2, 3.0], [20.0, 20.0, 0.25], [30.0, 0.05, 0.05], [16.0, 16.0, 1e-9]];
    let size = if rng.one_in(4) { rng.pick(&spanning).into() } else { DVec3::splat(0.5) };
    rng.rotation() * DMat3::from_diagonal(size * rng.sign())
}

/// Against a fresh scene with no tree.
fn check(rng: &mut Rng, scene: &Scene, world: &Model, context: &str) {
    assert_eq!(scene.validate(), Ok(()), "{context}");
    let fresh = world.build(&BuildOptions::tree(TreeKind::None)).unwrap();
    let name = |instance| world.instances[fresh.instances.binary_search(&instance).unwrap()].name;
    let aim = |_| {
        let placed = rng.pick(&world.instances);
        let corners = world.random_triangle(rng, &placed);
        plain_ray(rng, corners)
    };
    let rays: Vec<_> = (0..300).map(aim).collect();
    let query = QueryOptions { kernel: rng.pick(&KERNELS), cull: rng.pick(&CULLS), ..Default::default() };
    let expected = Answers::of(&fresh.scene, &rays, &query).renamed(name);
    Answers::of(scene, &rays, &query).assert_same(&expected, &rays, context);

    let points: Vec<_> = rays[..60].iter().map(|ray| ray.origin + ray.direction * 0.99).collect();
    let nearest = |scene: &Scene| scene.closest_point(&points, f64::INFINITY, &query).unwrap();
    let mut expected = nearest(&fresh.scene);
    expected.iter_mut().for_each(|hit| hit.instance = name(hit.instance));
    assert!(same_hits(&nearest(scene), &expected), "{context}: nearest points");

    let few = Filter::default().only_categories(&[0]);
    let options = ClashOptions { a: Some(&few), b: Some(&few), ..ClashOptions::default() };
    assert_eq!(scene.clashes(&options).unwrap(), fresh.scene.clashes(&options).unwrap(), "{context}");
}

#[test]
fn batches_nearest_points_and_clashes_follow_the_edits() {
    for_seeds(4, |rng| {
        let site = Site { scale: rng.pick(&[1.0, 0.3048, 1e3]), offset: rng.point() * rng.pick(&[0.0, 6e6]) };
        let plan = Plan { site, reach: 10.0, elements: 500, shape: blocks, axes: wall_or_fitting };
        let shapes = vec![cube(), cube(), blocks(rng), blocks(rng), ball(rng, 6), terrain(rng, 5)];
        let mut mirror = Mirror::new(rng, plan, shapes);
        (0..150).for_each(|step| mirror.add(rng, step % 6));
        let mut earlier = (mirror.scene.snapshot().unwrap(), mirror.world.clone());
        for round in 0..5 {
            check(rng, &mirror.scene, &mirror.world, &format!("round {round}"));
            for _ in 0..100 {
                let stray = if rng.one_in(25) { rng.pick(&[30.0, 1e3, 1e7]) } else { 0.0 };
                mirror.plan.site.offset = site.offset + rng.point() * stray * site.scale;
                if rng.one_in(40) { mirror.large_edit(rng) } else { mirror.small_edit(rng) }
            }
            check(rng, &earlier.0, &earlier.1, &format!("the snapshot before round {round}"));
            earlier = (mirror.scene.snapshot().unwrap(), mirror.world.clone());
        }
    });
}
