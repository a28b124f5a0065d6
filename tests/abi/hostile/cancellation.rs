//! A long call looks for a cancellation often, whatever it is busy with.
//!
//! This measures the processor time between reports, which other load does not stretch. The promise is 50 ms
//! in a release build; the bound here leaves room for an unoptimised one. `--nocapture` shows the times.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use glam::DAffine3;
use plumbray::ffi::PLUMB_ERROR_CANCELLED;
use plumbray::*;
use plumbray_kit::models::shapes::{ball, terrain};
use plumbray_kit::random::{Rng, effort};

use super::queries::QUESTIONS;
use super::shapes::{CROWDS, SHAPES, alone_in_a_scene, crowd, identical};
use super::truth::Truth;
use crate::support::clock::cpu_time;
use crate::support::{TREES, assert_fails, raised, tags};
use plumbray_kit::models::Model;

const LONGEST_SILENCE: Duration = Duration::from_millis(250);

/// Runs `call` to its end on this thread.
fn check_silence<T>(name: &str, call: impl FnOnce(Option<Progress>) -> Result<T>) -> T {
    let (start, last, longest) = (cpu_time(), Cell::new(cpu_time()), Cell::new(Duration::ZERO));
    let report = |_| {
        let now = cpu_time();
        longest.set(longest.get().max(now - last.replace(now)));
        false
    };
    let result = call(Some(&report)).unwrap();
    report(1.0);
    eprintln!("{name}: silent for {:.0?} of {:.0?}", longest.get(), last.get() - start);
    assert!(longest.get() < LONGEST_SILENCE, "{name} could not be cancelled for {:?}", longest.get());
    result
}

fn check_queries(name: &str, scene: &Scene, model: &Model) {
    let truth = Truth::of(model);
    for question in QUESTIONS {
        let ask = |progress: Option<Progress>| {
            (question.ask)(scene, &QueryOptions { max_threads: 1, progress, ..QueryOptions::default() })
        };
        question.check(name, &check_silence(&format!("{name}, {}", question.name), ask), &truth);
    }
}

#[test]
fn building_a_mesh() {
    let ground = terrain(&mut Rng::with_seed(0), effort(50_000).isqrt() as u32);
    for &tree in &TREES {
        let build = BuildOptions { max_threads: 1, ..BuildOptions::tree(tree) };
        check_silence(&format!("tree {tree:?}"), |progress| {
            Mesh::new(&ground.geometry(), &BuildOptions { progress, ..build })
        });
    }
}

#[test]
fn hostile_meshes() {
    for (name, make) in SHAPES {
        let (shape, build) =
            (make(effort(20_000) as u32), BuildOptions { max_threads: 1, ..BuildOptions::default() });
        let mesh =
            check_silence(name, |progress| Mesh::new(&shape.geometry(), &BuildOptions { progress, ..build }));
        check_queries(name, &alone_in_a_scene(&mesh), &shape.into());
    }
}

/// The ray starts at a corner that all the triangles share, so each needs exact arithmetic and none counts.
#[test]
fn one_ray_through_very_many_triangles() {
    let scene = alone_in_a_scene(&identical(100_000).build(&BuildOptions::tree(TreeKind::Midpoint)));
    let ray = Ray { t_max: 1.0, ..Ray::new([-1.0, -1.0, -0.5], [0.1, 0.0, 1.0]) };
    for count in [1, 300] {
        let calls = Cell::new(0);
        let cancel_second = |_| calls.replace(calls.get() + 1) > 0;
        let query =
            QueryOptions { max_threads: 1, progress: Some(&cancel_second), ..QueryOptions::default() };
        assert_fails(scene.raycast(&vec![ray; count], &query), PLUMB_ERROR_CANCELLED, &[]);
        calls.set(0);
        assert_fails(scene.raycast_any(&vec![ray; count], &query), PLUMB_ERROR_CANCELLED, &[]);
    }
}

#[test]
fn one_pair_of_large_meshes() {
    let (shape, scene) = (
        ball(&mut Rng::with_seed(0), effort(10_000).isqrt() as u32),
        Scene::new(&BuildOptions::default()).unwrap(),
    );
    for element in 0..2 {
        scene.add(&shape.mesh(), tags(0, element, 0), &raised(element as f64)).unwrap();
    }
    let (fractions, search) =
        (RefCell::new(Vec::new()), ClashOptions { max_threads: 1, ..ClashOptions::default() });
    let alone = check_silence("a large pair", |progress| {
        let listen = |fraction| {
            fractions.borrow_mut().push(fraction);
            progress.is_some_and(|report| report(fraction))
        };
        scene.clashes(&ClashOptions { progress: Some(&listen), ..search })
    });
    let mut fractions = fractions.into_inner();
    fractions.dedup();
    assert!(fractions.is_sorted() && fractions.len() > 4, "{fractions:?}");
    assert_eq!((alone.len(), &alone), (1, &scene.clashes(&ClashOptions::default()).unwrap()));
}

#[test]
fn hostile_scenes() {
    for (name, place) in CROWDS {
        let build = BuildOptions { max_threads: 1, ..BuildOptions::default() };
        let model = crowd(place, effort(2000) as u32);
        let scene = model.build(&build).unwrap().scene;
        check_queries(name, &scene, &model);
        scene.move_model(0, &DAffine3::IDENTITY).unwrap();
        check_silence(&format!("{name}, optimize"), |progress| {
            scene.optimize(Some(&BuildOptions { progress, ..build }))
        });
    }
}
