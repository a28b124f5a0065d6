//! Long calls report on the calling thread, and a cancelled one changes nothing.

use std::sync::Mutex;
use std::thread::{self, ThreadId};

use plumbray_kit::api::*;
use plumbray_kit::models::shapes::{ball, terrain};
use plumbray_kit::models::{Shape, cube};
use plumbray_kit::random::{Draw, Rng};

use crate::support::assert_fails;
use crate::support::c::{TREES, down, first_t};

/// The fractions reported by `work`, which is cancelled at report number `cancel_at`.
fn reports(cancel_at: usize, work: &impl Fn(Option<Progress>) -> Result<()>) -> (Result<()>, Vec<f64>) {
    let seen: Mutex<Vec<(ThreadId, f64)>> = Mutex::default();
    let result = work(Some(&|fraction| {
        let mut seen = seen.lock().unwrap();
        seen.push((thread::current().id(), fraction));
        seen.len() > cancel_at
    }));
    let (threads, fractions): (Vec<_>, Vec<_>) = seen.into_inner().unwrap().into_iter().unzip();
    assert!(threads.iter().all(|id| *id == thread::current().id()));
    assert!(
        fractions.is_sorted() && fractions[0] == 0.0 && fractions[fractions.len() - 1] <= 1.0,
        "{fractions:?}"
    );
    (result, fractions)
}

/// Cancels `work` before it starts and part way, with `unchanged` checked after each, then lets it finish.
#[track_caller]
fn check_progress(work: impl Fn(Option<Progress>) -> Result<()>, unchanged: impl Fn()) {
    for cancel_at in [0, 1] {
        let (result, fractions) = reports(cancel_at, &work);
        assert_fails(result, PLUMB_ERROR_CANCELLED, &[]);
        assert_eq!(fractions.len(), cancel_at + 1, "a report came after the cancellation");
        unchanged();
    }
    let (result, fractions) = reports(usize::MAX, &work);
    assert!(result.is_ok() && fractions.len() > 1, "{result:?}, {fractions:?}");
}

fn ground() -> Shape {
    terrain(&mut Rng::with_seed(0), 200)
}

#[test]
fn building_a_mesh() {
    let ground = ground();
    for (&tree, max_threads) in TREES[..3].iter().zip([0, 1, 0]) {
        let build = Build { max_threads, ..Build::tree(tree) };
        check_progress(
            |progress| Mesh::new(&ground.c_geometry(), &Build { progress, ..build }).map(drop),
            || (),
        );
    }
}

#[test]
fn rebuilding_a_mesh() {
    let (mesh, ground) = (cube().c_mesh(), ground());
    let rebuild = |progress: Option<Progress>| {
        mesh.rebuild(Some(&ground.c_geometry()), &Build { progress, ..Build::default() })
    };
    check_progress(rebuild, || assert_eq!(first_t(&mesh, down(0.25, 0.5, 3.0)), Some(2.0)));
    assert_eq!(mesh.info().unwrap().triangle_count, 80_000);
}

#[test]
fn optimizing_a_scene() {
    let (rng, scene) = (&mut Rng::with_seed(0), Scene::new(&Build::default()).unwrap());
    for _ in 0..300 {
        scene.add(&ball(rng, 10).c_mesh(), Tags::default(), &translation(rng.point() * 20.0)).unwrap();
    }
    scene.add(&cube().c_mesh(), Tags::default(), &translation([0.0, 0.0, 30.0])).unwrap();
    // A query builds the best trees itself, so an edit must follow it or nothing is left to optimize.
    let unchanged = || {
        assert_eq!(first_t(&scene, down(0.25, 0.5, 33.0)), Some(2.0));
        scene.add(&cube().c_mesh(), Tags::default(), &IDENTITY).unwrap();
    };
    check_progress(|progress| scene.optimize(&Build { progress, ..Build::default() }), unchanged);
    unchanged();
}

#[test]
fn casting_a_batch() {
    let (mesh, cube, rays) = (ground().c_mesh(), cube(), vec![down(0.3, 0.5, 3.0); 50_000]);
    for max_threads in [0, 1] {
        let query = Query { max_threads, ..Query::default() };
        check_progress(|progress| mesh.raycast(&rays, &Query { progress, ..query }).map(drop), || ());
        check_progress(|progress| mesh.raycast_any(&rays, &Query { progress, ..query }).map(drop), || ());
        check_progress(|progress| mesh.raycast_all(&rays, &Query { progress, ..query }).map(drop), || ());
        check_progress(
            |progress| cube.c_geometry().raycast(&rays, &Query { progress, ..query }).map(drop),
            || (),
        );
    }
}

#[test]
fn even_the_smallest_call_reports_once() {
    let mesh = cube().c_mesh();
    let cast = |progress: Option<Progress>| {
        mesh.first_hit(&down(0.0, 0.0, 3.0), &Query { progress, ..Query::default() }).map(drop)
    };
    let create = |progress: Option<Progress>| {
        Mesh::new(&cube().c_geometry(), &Build { progress, ..Build::default() }).map(drop)
    };
    assert_fails(reports(0, &cast).0, PLUMB_ERROR_CANCELLED, &[]);
    assert_fails(reports(0, &create).0, PLUMB_ERROR_CANCELLED, &[]);
}
