//! A long call looks for a cancellation often, whatever it is busy with.
//!
//! This measures the processor time between reports, which other load does not stretch. The promise is 50 ms
//! in a release build; the bound here leaves room for an unoptimised one. `--nocapture` shows the times.

use std::cell::Cell;
use std::time::Duration;

use plumbray_kit::api::*;

use super::QUERIES;
use super::shapes::{CROWDS, SHAPES, alone_in_a_scene, crowd};
use crate::support::TREES;
use crate::support::clock::cpu_time;
use crate::support::random::{Rng, effort};
use crate::support::shapes::terrain;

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

fn check_queries(name: &str, scene: &Scene) {
    for (query, ask) in QUERIES {
        let name = format!("{name}, {query}");
        check_silence(&name, |progress| ask(scene, &Query { max_threads: 1, progress, ..Query::default() }));
    }
}

#[test]
fn building_a_mesh() {
    let ground = terrain(&mut Rng::with_seed(0), effort(50_000).isqrt() as u32);
    for &tree in &TREES {
        let build = Build { max_threads: 1, ..Build::tree(tree) };
        check_silence(&format!("tree {tree}"), |progress| {
            Mesh::new(&ground.geometry(), &Build { progress, ..build })
        });
    }
}

#[test]
fn hostile_meshes() {
    for (name, make) in SHAPES {
        let (shape, build) = (make(effort(20_000) as u32), Build { max_threads: 1, ..Build::default() });
        let mesh = check_silence(name, |progress| Mesh::new(&shape.geometry(), &Build { progress, ..build }));
        check_queries(name, &alone_in_a_scene(&mesh));
    }
}

#[test]
fn hostile_scenes() {
    for (name, place) in CROWDS {
        let build = Build { max_threads: 1, ..Build::default() };
        let scene = crowd(place, effort(2000) as u32, &build);
        check_queries(name, &scene);
        scene.move_model(0, &IDENTITY).unwrap();
        check_silence(&format!("{name}, optimize"), |progress| scene.optimize(&Build { progress, ..build }));
    }
}
