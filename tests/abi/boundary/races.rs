//! Handles that are destroyed while other threads use them. CI also runs this under ThreadSanitizer.

use std::sync::{Arc, Mutex};
use std::thread;

use plumbray_kit::api::*;
use plumbray_kit::models::cuboid;
use plumbray_kit::random::effort;

use crate::support::c::{down, one_cube};
use crate::support::threads::{during, race, together};

#[test]
fn one_of_several_destroyers_succeeds() {
    for _ in 0..effort(50) {
        let (mesh, scene, instance) = one_cube();
        let calls: [&(dyn Fn() -> Result<()> + Sync); 3] =
            [&|| mesh.destroy(), &|| scene.remove(instance), &|| scene.destroy()];
        for call in calls {
            let mut statuses = together(|| call().map_or_else(|error| error.status, |()| PLUMB_OK));
            statuses.sort_unstable();
            assert_eq!(statuses, [PLUMB_OK, PLUMB_ERROR_INVALID_HANDLE, PLUMB_ERROR_INVALID_HANDLE]);
        }
    }
}

#[test]
fn a_handle_destroyed_in_use_gives_the_right_answer_or_is_invalid() {
    fn unless_destroyed<T>(result: Result<T>) -> Option<T> {
        result.inspect_err(|error| assert_eq!(error.status, PLUMB_ERROR_INVALID_HANDLE, "{error}")).ok()
    }
    // Each has its own height, so an answer from a reissued handle would show.
    let make = |height: f64| {
        let (mesh, scene) =
            (cuboid([0.0; 3], [1.0, 1.0, height]).c_mesh(), Scene::new(&Build::default()).unwrap());
        scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
        Arc::new((height, mesh, scene, Filter::new(0, &[1], &[]).prepare().unwrap()))
    };
    let current = Mutex::new(make(1.0));
    let take = || Arc::clone(&current.lock().unwrap());
    let destroy = || {
        for height in 2..effort(1000) {
            let old = std::mem::replace(&mut *current.lock().unwrap(), make(height as f64));
            old.1.destroy().and(old.2.destroy()).unwrap();
            old.3.destroy().unwrap();
            thread::yield_now();
        }
    };
    let read = || {
        let (height, mesh, scene, prepared) = &*take();
        let filter = Filter::default().and(prepared);
        for (target, filter) in [(mesh as &dyn Target, None), (scene, Some(&filter))] {
            let hits = target.raycast(&[down(0.25, 0.5, 1e6); 50], &Query { filter, ..Query::default() });
            assert!(unless_destroyed(hits).into_iter().flatten().all(|hit| hit.t == 1e6 - height));
        }
    };
    let edit = || {
        let (height, mesh, scene, _) = &*take();
        unless_destroyed(scene.add(mesh, Tags::default(), &translation([0.0, 0.0, -1.0])));
        unless_destroyed(mesh.refit(&cuboid([0.0; 3], [1.0, 2.0, *height]).positions));
        unless_destroyed(scene.optimize(&Build::default()));
        unless_destroyed(scene.snapshot());
    };
    race(destroy, &[&read, &read, &edit]);
}

#[test]
fn a_query_outlives_handles_destroyed_while_it_runs() {
    let rays = vec![down(0.25, 0.5, 10.0); 20_000];
    for elsewhere in [false, true] {
        let (mesh, scene, _) = one_cube();
        let cast = |progress: Progress| {
            scene.raycast(&rays, &Query { progress: Some(progress), ..Query::default() })
        };
        let hits = during(elsewhere, || scene.destroy().and(mesh.destroy()).unwrap(), cast).unwrap();
        assert!(hits.iter().all(|hit| hit.t == 9.0));
    }
}
