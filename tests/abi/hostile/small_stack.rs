//! Hostile shapes give shallow trees in good time, and all the work fits a host thread's 256 KiB stack.

use std::thread;
use std::time::Duration;

use plumbray::*;
use plumbray_kit::random::effort;

use super::queries::QUESTIONS;
use super::shapes::{CROWDS, SHAPES, alone_in_a_scene, crowd};
use super::truth::Truth;
use crate::support::clock::cpu_time_of;
use crate::support::{TREES, down, first, raised};
use plumbray_kit::models::Model;

/// A tree's own limit, for each of a scene's two levels.
const MOST_DEPTH: u32 = 72;

fn on_a_small_stack(job: impl FnOnce() + Send) {
    thread::scope(|scope| {
        drop(thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, job).unwrap())
    });
}

/// So that no work moves to a thread with a larger stack.
fn builds() -> impl Iterator<Item = BuildOptions<'static>> {
    TREES[..3].iter().map(|&tree| BuildOptions { max_threads: 1, ..BuildOptions::tree(tree) })
}

fn ask_everything(scene: &Scene, model: &Model, name: &str) {
    assert!(first(scene, down(0.0, 0.0, 9.0)).is_some(), "{name}");
    let (truth, options) = (Truth::of(model), QueryOptions { max_threads: 1, ..QueryOptions::default() });
    for question in QUESTIONS {
        let got = (question.ask)(scene, &options)
            .unwrap_or_else(|error| panic!("{name}, {}: {error}", question.name));
        question.check(name, &got, &truth);
    }
}

/// A quadratic `make` would take 256 times as long for 16 times the count.
fn in_near_linear_time<T>(name: &str, count: u32, make: impl Fn(u32) -> T) -> T {
    let ((_, small), (made, large)) = (cpu_time_of(|| make(count / 16)), cpu_time_of(|| make(count)));
    assert!(large < 80 * small + Duration::from_millis(100), "{name}: {small:?}, then {large:?}");
    made
}

#[test]
fn meshes() {
    on_a_small_stack(|| {
        for (name, make) in SHAPES {
            for build in builds() {
                let mesh =
                    in_near_linear_time(name, effort(20_000) as u32, |count| make(count).build(&build));
                assert!(mesh.info().unwrap().depth <= MOST_DEPTH, "{name}");
                if build.tree == TreeKind::Sah {
                    let shape = make(effort(20_000) as u32);
                    ask_everything(&alone_in_a_scene(&mesh), &shape.clone().into(), name);
                    mesh.refit(&shape.positions).unwrap();
                    mesh.validate().unwrap();
                }
            }
        }
    });
}

#[test]
fn scenes() {
    on_a_small_stack(|| {
        for (name, place) in CROWDS {
            for build in builds() {
                let scene = in_near_linear_time(name, effort(2000) as u32, |count| {
                    let scene = crowd(place, count).build(&build).unwrap().scene;
                    assert!(scene.info().unwrap().depth <= 2 * MOST_DEPTH, "{name}");
                    scene.move_model(0, &raised(-1.0)).and(scene.optimize(Some(&build))).unwrap();
                    scene
                });
                if build.tree == TreeKind::Sah {
                    ask_everything(&scene, &crowd(place, effort(2000) as u32).moved(raised(-1.0)), name);
                }
                scene.remove_elements(&[Element::whole_model(0)]).unwrap();
            }
        }
    });
}
