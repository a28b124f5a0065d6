//! Whole scenes: sides, order, rechecks, trials, and the same bits however the scene came to be.

use std::cell::Cell;

use plumbray::ffi::PLUMB_ERROR_CANCELLED;
use plumbray_kit::models::shapes::{ball, blocks};
use plumbray_kit::models::{cube, cuboid};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;
use crate::support::{TREES, assert_fails};

type Entry = (usize, Tags, DAffine3);

fn place(rng: &mut Rng) -> DAffine3 {
    DAffine3::from_mat3_translation(rng.rotation(), rng.lattice_point(5.0) * 0.5)
}

/// Elements of several instances, whose categories differ.
fn crowd(rng: &mut Rng, count: usize) -> (Vec<Shape>, Vec<Entry>) {
    let shapes = vec![cube(), blocks(rng), ball(rng, 3), Shape::default()];
    let one =
        |_| (rng.usize(..4), tags(rng.u32(..2), rng.u64(..count as u64 / 3), rng.i64(0..3)), place(rng));
    (shapes, (0..count).map(one).collect())
}

fn build(shapes: &[Shape], placed: &[Entry], build: &BuildOptions) -> (Scene, Vec<InstanceId>) {
    let (scene, meshes) =
        (Scene::new(build).unwrap(), Vec::from_iter(shapes.iter().map(|shape| shape.build(build))));
    let ids = placed.iter().map(|(shape, tags, at)| scene.add(&meshes[*shape], *tags, at).unwrap()).collect();
    (scene, ids)
}

fn search() -> ClashOptions<'static> {
    ClashOptions { clearance: 0.3, ..everything(0.001) }
}

fn swapped(clash: Clash) -> Clash {
    Clash { a: clash.b, b: clash.a, point_a: clash.point_b, point_b: clash.point_a, ..clash }
}

fn order(clash: &Clash) -> impl Ord + use<> {
    (clash.a.model, clash.a.element, clash.b.model, clash.b.element)
}

#[test]
fn a_search_finds_each_pair_that_measuring_all_pairs_does() {
    for_seeds(6, |rng| {
        let (shapes, placed) = crowd(rng, 36);
        let scene = build(&shapes, &placed, &BuildOptions::default()).0;
        let mut elements = Vec::from_iter(placed.iter().map(|(_, tags, _)| (tags.model, tags.element)));
        elements.sort();
        elements.dedup();
        let [low, high] = [&[0], &[1, 2][..]].map(|kept| Filter::default().only_categories(kept));
        let of_model = [0, 1].map(|model| [Element::whole_model(model)]);
        let [own, link] = of_model.each_ref().map(|kept| Filter::default().only_elements(kept));
        for (a, b) in [(None, None), (Some(&link), Some(&own))] {
            let search = ClashOptions { a, b, ..search() };
            let pairs = elements.iter().flat_map(|a| elements.iter().map(move |b| (*a, *b)));
            let pairs =
                pairs.filter(|(first, second)| if a.is_none() { first < second } else { first != second });
            let measured = pairs.map(|(a, b)| {
                scene.element_distance(Element::new(a.0, a.1), Element::new(b.0, b.1), &search).unwrap()
            });
            let summary =
                |clash: Clash| (clash.a, clash.b, clash.kinds, (clash.distance * 1e9 + 0.3).floor());
            let expected = Vec::from_iter(measured.filter(|clash| !clash.kinds.is_empty()).map(summary));
            assert!(!expected.is_empty());
            assert_eq!(Vec::from_iter(scene.clashes(&search).unwrap().into_iter().map(summary)), expected);
        }

        // An element with instances on both sides is still paired only once with each other one.
        let across = scene.clashes(&ClashOptions { a: Some(&low), b: Some(&high), ..search() }).unwrap();
        for (i, &a) in elements.iter().enumerate() {
            for &b in &elements[i + 1..] {
                let (a, b) = (Element::new(a.0, a.1), Element::new(b.0, b.1));
                let meets = |a, b| {
                    let search = ClashOptions { a: Some(&low), b: Some(&high), ..search() };
                    scene.element_distance(a, b, &search).unwrap().kinds != CLEAR
                };
                let listed =
                    across.iter().filter(|clash| [(a, b), (b, a)].contains(&(clash.a, clash.b))).count();
                assert_eq!(listed, usize::from(meets(a, b) || meets(b, a)));
            }
        }
    });
}

#[test]
fn asking_for_some_kinds_only_leaves_out_the_others() {
    let (shapes, placed) = crowd(&mut Rng::with_seed(1), 90);
    let scene = build(&shapes, &placed, &BuildOptions::default()).0;
    scene.add(&cube().mesh(), tags(5, 1, 0), &DAffine3::IDENTITY).unwrap();
    scene.add(&cube().mesh(), tags(5, 2, 0), &DAffine3::IDENTITY).unwrap();
    let all = scene.clashes(&search()).unwrap();
    for (kinds, kept) in [HARD, TOUCH, CLEARANCE, DUPLICATE]
        .map(|kind| (kind, kind))
        .into_iter()
        .chain([(CLEAR, HARD | DUPLICATE | CLEARANCE)])
    {
        let expected = Vec::from_iter(all.iter().copied().filter(|clash| clash.kinds.intersects(kept)));
        let found = scene.clashes(&ClashOptions { kinds, ..search() }).unwrap();
        let summary =
            |clashes: &[Clash]| Vec::from_iter(clashes.iter().map(|c| (c.a, c.b, c.kinds, c.distance)));
        assert!(!expected.is_empty());
        assert_eq!(summary(&found), summary(&expected));
    }
}

#[test]
fn no_tree_thread_count_or_history_changes_a_bit() {
    let rng = &mut Rng::with_seed(2);
    let (mut shapes, mut placed) = crowd(rng, 120);
    shapes.push(ball(rng, 65));
    placed.push((4, tags(2, 0, 0), DAffine3::from_mat3_translation(rng.rotation() * 0.6, DVec3::ZERO)));
    let expected = build(&shapes, &placed, &BuildOptions::default()).0.clashes(&search()).unwrap();
    assert!(expected.iter().any(|clash| clash.b.model == 2) && expected.is_sorted_by_key(order));
    for (tree, max_threads) in TREES.into_iter().zip([1, 2, 0, 1]) {
        let astray = Vec::from_iter(placed.iter().map(|&(shape, tags, _)| (shape, tags, place(rng))));
        let (scene, ids) = build(&shapes, &astray, &BuildOptions::tree(tree));
        for (step, (&id, (_, _, at))) in ids.iter().zip(&placed).enumerate() {
            scene.set_transform(id, at).unwrap();
            match step {
                30 => _ = scene.trial_clashes(&cube().mesh(), &DAffine3::IDENTITY, &search()).unwrap(),
                60 => scene.optimize(Some(&BuildOptions::tree(tree))).unwrap(),
                100 => _ = scene.trial_clashes(&cube().mesh(), &DAffine3::IDENTITY, &search()).unwrap(),
                _ => {}
            }
        }
        assert_eq!(bits(&scene.clashes(&ClashOptions { max_threads, ..search() }).unwrap()), bits(&expected));
    }
}

#[test]
fn rechecking_what_changed_gives_its_share_of_a_fresh_search() {
    let rng = &mut Rng::with_seed(3);
    let (shapes, mut placed) = crowd(rng, 30);
    let (scene, mut ids) = build(&shapes, &placed, &BuildOptions::default());
    let mut frozen = (scene.snapshot().unwrap(), None);
    for step in 0..100 {
        let (which, at) = (rng.usize(..placed.len()), place(rng));
        let (shape, tags, _) = placed[which];
        if rng.bool() {
            scene.set_transform(ids[which], &at).unwrap();
            placed[which].2 = at;
        } else {
            scene.remove(ids.remove(which)).unwrap();
            placed.remove(which);
            ids.push(scene.add(&shapes[shape].mesh(), tags, &at).unwrap());
            placed.push((shape, tags, at));
        }
        let changed = [Element::new(tags.model, tags.element)];
        let only = Filter::default().only_elements(&changed);
        let found = scene.clashes(&ClashOptions { a: Some(&only), ..search() }).unwrap();
        if step % 10 == 0 {
            let fresh = build(&shapes, &placed, &BuildOptions::default()).0.clashes(&search()).unwrap();
            let both_ways = fresh.iter().flat_map(|&clash| [clash, swapped(clash)]);
            let mut expected = Vec::from_iter(both_ways.filter(|clash| clash.a == changed[0]));
            expected.sort_by_key(order);
            assert_eq!(bits(&found), bits(&expected));
            let prepared = only.prepare().unwrap();
            let as_b = scene
                .clashes(&ClashOptions { b: Some(&Filter::default().and(&prepared)), ..search() })
                .unwrap();
            assert_eq!(bits(&Vec::from_iter(as_b.into_iter().map(swapped))), bits(&expected));
            assert!(frozen.1.is_none_or(|then| then == frozen.0.clashes(&search()).unwrap()));
            frozen = (scene.snapshot().unwrap(), Some(fresh));
        }
    }
}

#[test]
fn a_snapshot_keeps_what_the_scene_removed_before_any_search() {
    let scene = scene_of(&[&[cube()], &[cube()], &[cuboid([5.0; 3], [6.0; 3])]], DAffine3::IDENTITY);
    let before = scene.snapshot().unwrap();
    scene.remove_elements(&[Element::new(0, 2)]).unwrap();
    assert_eq!([&scene, &before].map(|scene| scene.clashes(&search()).unwrap().len()), [0, 1]);
}

#[test]
fn a_trial_gives_what_adding_the_mesh_would() {
    for_seeds(8, |rng| {
        let (shapes, mut placed) = crowd(rng, 45);
        placed.iter_mut().for_each(|(_, tags, _)| tags.model += 1);
        let scene = build(&shapes, &placed, &BuildOptions::default()).0;
        let (shape, _, at) = rng.pick(&placed);
        let (mesh, at, others) = (
            shapes[shape].mesh(),
            if rng.bool() { at } else { place(rng) },
            Filter::default().without_categories(&[2]),
        );
        let tried = scene.trial_clashes(&mesh, &at, &ClashOptions { b: Some(&others), ..search() }).unwrap();
        assert!(tried.iter().all(|clash| clash.a.flags == ElementFlags::NONE));
        scene.add(&mesh, tags(0, 0, 0), &at).unwrap();
        let kept = [Element::new(0, 0)];
        let only = Filter::default().only_elements(&kept);
        let added = scene.clashes(&ClashOptions { a: Some(&only), b: Some(&others), ..search() }).unwrap();
        assert_eq!(
            bits(&Vec::from_iter(tried.into_iter().map(|clash| Clash { a: kept[0], ..clash }))),
            bits(&added)
        );
    });
}

#[test]
fn a_search_reports_progress_can_be_cancelled_and_does_not_see_edits() {
    let (shapes, placed) = crowd(&mut Rng::with_seed(4), 120);
    let scene = build(&shapes, &placed, &BuildOptions::default()).0;
    let (expected, reached) = (scene.clashes(&search()).unwrap(), Cell::new(0.0));
    let halfway = |fraction: f64| fraction > 0.4;
    assert_fails(
        scene.clashes(&ClashOptions { progress: Some(&halfway), max_threads: 1, ..search() }),
        PLUMB_ERROR_CANCELLED,
        &[],
    );
    let meddle = |fraction: f64| {
        scene.remove_elements(&[Element::whole_model(0)]).unwrap();
        fraction < reached.replace(fraction)
    };
    assert_eq!(
        scene.clashes(&ClashOptions { progress: Some(&meddle), max_threads: 1, ..search() }).unwrap(),
        expected
    );
    assert!(reached.get() > 0.9);
}
