//! Closest points and signed distances against exact distances, on every tree kind, leaf size and kernel.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::aim::size;
use plumbray_kit::answers::{bits, describe, same_hits};
use plumbray_kit::models::shapes::{self, any_shape};
use plumbray_kit::models::{building, soup, to_the_map};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::oracle::points::{distance, gap_to_box};
use plumbray_kit::oracle::rational::side;
use plumbray_kit::random::{Draw, Rng, Site, effort, for_seeds};
use plumbray_kit::trial::ulp;

use super::{RULES, hard_point, queries, random_world, scene_of};
use crate::support::builds;

const NO_LIMIT: f64 = f64::INFINITY;

fn any_point(rng: &mut Rng, facets: &[Facet]) -> DVec3 {
    let far = size(facets[0].corners) * rng.pick(&[1.0, 30.0, 1e6, 1e20, 1e200]);
    let near = hard_point(rng, facets);
    if rng.one_in(5) { near + rng.point() * far } else { near }
}

/// The library's answer for one triangle, held to the oracle's.
fn checked_hit(facet: &Facet, point: DVec3) -> Hit {
    let (corners, at) = (facet.corners, point.to_array());
    let hit = soup([corners]).mesh().closest_point(&[point], NO_LIMIT, &QueryOptions::default()).unwrap()[0];
    let (truth, [a, b, c], foot) = (distance(corners, at), corners.map(DVec3::from), hit.point);
    let rounding = 8.0 * ulp(corners) + 1e-9 * size(corners) + 1e-100;
    let gap = distance([foot.into(); 3], at);
    let sides = [HitFlags::BACK, HitFlags::empty(), HitFlags::FRONT];
    let above = (side(corners, at) as i8 + 1) as usize;
    let checks = [
        ("distance", (hit.t - truth).abs() <= 1e-9 * truth + 1e-100),
        ("zero", truth != 0.0 || (hit.t == 0.0 && hit.point == point)),
        ("point", distance(corners, foot.into()) <= rounding && gap <= truth * (1.0 + 1e-9) + rounding),
        ("weights", hit.u >= 0.0 && hit.v >= 0.0 && hit.u + hit.v <= 1.0 + 1e-15),
        (
            "blend",
            (a + (b - a) * hit.u + (c - a) * hit.v - foot).abs().max_element() <= rounding + 1e-9 * truth,
        ),
        ("flags", hit.flags == HitFlags::FOUND | sides[above]),
        ("normal", hit.normal.is_finite()),
    ];
    if let Some((fault, _)) = checks.into_iter().find(|(_, holds)| !holds) {
        panic!("wrong {fault}\n{corners:?}\n{point:?}\n{hit:?}\ntrue distance: {truth:e}");
    }
    let Hit { t, point, normal, u, v, flags, .. } = hit;
    let (normal, flags) = match facet.mirrored {
        true => (0.0 - normal, HitFlags::FOUND | sides[2 - above]),
        false => (normal, flags),
    };
    Hit { t, point, normal, u, v, flags, ..facet.label }
}

/// The first of the nearest, by reported distance. The facets come in the order of adding and of triangles.
fn expected<'a>(facets: impl Iterator<Item = &'a Facet>, point: DVec3) -> Hit {
    let mut by_box: Vec<_> = facets
        .enumerate()
        .map(|(at, facet)| (gap_to_box(facet.corners, point.to_array()), at, facet))
        .collect();
    by_box.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut hits, mut least) = (Vec::new(), NO_LIMIT);
    for (gap, at, facet) in by_box {
        if gap <= least * 1.001 + 1e-100 {
            let hit = checked_hit(facet, point);
            least = least.min(hit.t);
            hits.push((at, hit));
        }
    }
    hits.retain(|(_, hit)| hit.t == least);
    hits.into_iter().min_by_key(|(at, hit)| (hit.model, hit.element, *at)).unwrap_or_default().1
}

/// With no limit, and with limits at and just under one of the distances.
fn check(rng: &mut Rng, points: &[DVec3], wanted: &[Hit], context: &str, ask: impl Fn(f64) -> Vec<Hit>) {
    let limit = rng.pick(wanted).t;
    for limit in [NO_LIMIT, limit, limit.next_down().max(0.0)] {
        for ((got, &wanted), point) in ask(limit).iter().zip(wanted).zip(points) {
            let wanted = if wanted.t <= limit { wanted } else { Hit::default() };
            assert!(
                bits(got) == bits(&wanted),
                "{context}, within {limit} of {point:?}\n   got {got:?}\nwanted {wanted:?}"
            );
        }
    }
}

#[test]
fn meshes_of_every_kind_at_every_scale() {
    for_seeds(70, |rng| {
        let (shape, site) = (any_shape(rng), Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        let shape = if rng.one_in(3) { shape } else { shape.placed(&site) };
        let facets = shape.facets();
        let points: Vec<_> = (0..16).map(|_| any_point(rng, &facets)).collect();
        let wanted: Vec<_> = points.iter().map(|&point| expected(facets.iter(), point)).collect();
        for build in builds() {
            let mesh = shape.build(&build);
            for query in &queries() {
                let ask = |limit| mesh.closest_point(&points, limit, query).unwrap();
                check(rng, &points, &wanted, &describe(&build, query), ask);
            }
        }
    });
}

#[test]
fn single_slivers() {
    for_seeds(20, |rng| {
        for facet in shapes::slivers(rng).facets().chunks(1) {
            for _ in 0..10 {
                checked_hit(&facet[0], any_point(rng, facet));
            }
        }
    });
}

#[test]
fn scenes_under_any_transform_with_filters() {
    for_seeds(30, |rng| {
        let world = random_world(rng, any_shape);
        let facets = world.facets();
        let points: Vec<_> = (0..10).map(|_| any_point(rng, &facets)).collect();
        let ignored: Vec<_> = points.iter().map(|_| Element::new(rng.u32(..3), rng.u64(..3))).collect();
        let (filter, is_filtered) = (Filter::default().without_categories(&[1]), rng.one_in(3));
        let wanted = points.iter().zip(&ignored).map(|(&point, &ignored)| {
            let is_seen = |Facet { label, .. }: &&Facet| {
                Element::new(label.model, label.element) != ignored && !(is_filtered && label.category == 1)
            };
            expected(facets.iter().filter(is_seen), point)
        });
        let wanted: Vec<_> = wanted.collect();
        for build in builds() {
            let (scene, instances) = scene_of(rng, &world, &build);
            let named = |hit: Hit| {
                let name =
                    instances.iter().position(|&instance| instance == hit.instance).map_or(0, |at| at + 1);
                Hit { instance: name as u64, ..hit }
            };
            for query in queries() {
                let query = QueryOptions {
                    ignore_each: Unaligned::slice(&ignored),
                    filter: is_filtered.then_some(&filter),
                    ..query
                };
                let ask = |limit| {
                    scene.closest_point(&points, limit, &query).unwrap().into_iter().map(named).collect()
                };
                check(rng, &points, &wanted, &describe(&build, &query), ask);
            }
        }
    });
}

#[test]
fn a_signed_distance_is_the_two_queries_together() {
    for_seeds(20, |rng| {
        let world = random_world(rng, |rng| if rng.bool() { shapes::blocks(rng) } else { any_shape(rng) });
        let (facets, (scene, _)) = (world.facets(), scene_of(rng, &world, &BuildOptions::default()));
        let points: Vec<_> = (0..100).map(|_| hard_point(rng, &facets)).collect();
        let (limit, rule) = (rng.pick(&[NO_LIMIT, size(facets[0].corners) * 0.05]), rng.pick(&RULES));
        let ignored: Vec<_> = points.iter().map(|_| Element::new(rng.u32(..2), rng.u64(..3))).collect();
        let query = &QueryOptions { ignore_each: Unaligned::slice(&ignored), ..QueryOptions::default() };
        let (distances, hits) = scene.signed_distance(&points, limit, rule, query).unwrap();
        assert!(same_hits(&hits, &scene.closest_point(&points, limit, query).unwrap()));
        for ((distance, hit), answer) in
            distances.iter().zip(&hits).zip(scene.contains(&points, rule, query).unwrap().0)
        {
            let sign = if answer == Answer::Yes { -1.0 } else { 1.0 };
            assert_eq!(*distance, sign * if hit.is_found() { hit.t } else { NO_LIMIT });
        }
    });
}

/// Deep trees with split triangles, turned and at map coordinates.
#[test]
fn a_building_answers_as_it_does_with_no_tree() {
    let model = building().moved(to_the_map());
    let (whole, rng) = (model.flattened(), &mut Rng::with_seed(0));
    let facets = whole.facets();
    let points: Vec<_> = (0..effort(200)).map(|_| hard_point(rng, &facets)).collect();
    let [with_tree, without] = [TreeKind::Sah, TreeKind::None].map(|tree| {
        let scene = model.build(&BuildOptions::tree(tree)).unwrap().scene;
        let hits = scene.closest_point(&points, NO_LIMIT, &QueryOptions::default()).unwrap();
        let hits: Vec<_> = hits.into_iter().map(|hit| Hit { instance: 0, ..hit }).collect();
        (hits, scene.contains(&points, InsideRule::Auto, &QueryOptions::default()).unwrap())
    });
    assert!(same_hits(&with_tree.0, &without.0));
    assert_eq!(with_tree.1, without.1);
    assert!(with_tree.1.0.contains(&Answer::Yes));
}
