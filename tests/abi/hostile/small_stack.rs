//! Hostile shapes give shallow trees in good time, and all the work fits a host thread's 256 KiB stack.

use std::thread;
use std::time::Duration;

use plumbray_kit::api::*;

use super::QUERIES;
use super::shapes::{CROWDS, SHAPES, alone_in_a_scene, crowd};
use crate::support::clock::cpu_time_of;
use crate::support::random::effort;
use crate::support::{TREES, down, first, raised};

/// A tree's own limit, for each of a scene's three levels.
const MOST_DEPTH: u32 = 72;

fn on_a_small_stack(job: impl FnOnce() + Send) {
    thread::scope(|scope| {
        drop(thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, job).unwrap())
    });
}

/// So that no work moves to a thread with a larger stack.
fn builds() -> impl Iterator<Item = Build<'static>> {
    TREES[..3].iter().map(|&tree| Build { max_threads: 1, ..Build::tree(tree) })
}

fn ask_everything(scene: &Scene, name: &str) {
    assert!(first(scene, down(0.0, 0.0, 9.0)).is_some(), "{name}");
    for (query, ask) in QUERIES {
        ask(scene, &Query { max_threads: 1, ..Query::default() })
            .unwrap_or_else(|e| panic!("{name}, {query}: {e}"));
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
                if build.tree == PLUMB_TREE_SAH {
                    ask_everything(&alone_in_a_scene(&mesh), name);
                    mesh.refit(&make(effort(20_000) as u32).positions).unwrap();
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
                    let scene = crowd(place, count, &build);
                    assert!(scene.info().unwrap().depth <= 3 * MOST_DEPTH, "{name}");
                    scene.move_model(0, &raised(-1.0)).and(scene.optimize(&build)).unwrap();
                    scene
                });
                if build.tree == PLUMB_TREE_SAH {
                    ask_everything(&scene, name);
                }
                scene.remove_elements(&[whole_model(0)]).unwrap();
            }
        }
    });
}
