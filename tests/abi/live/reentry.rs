//! Edits made while long work is under way, from its own progress callback or from another thread.

use std::cell::Cell;
use std::thread;

use plumbray_kit::api::*;

use crate::support::random::Rng;
use crate::support::shapes::{cuboid, terrain};
use crate::support::{down, one_cube, raised, tags, top};

/// Runs `work`, and `edit` inside its first progress report, on the same thread or on another.
/// If the edit waited for the work, this would never return.
fn during<T>(elsewhere: bool, edit: impl Fn() + Sync, work: impl FnOnce(Progress) -> T) -> T {
    let edited = Cell::new(false);
    let result = work(&|_| {
        if !edited.replace(true) {
            if elsewhere { thread::scope(|scope| drop(scope.spawn(&edit))) } else { edit() }
        }
        false
    });
    assert!(edited.get());
    result
}

/// Casts a long batch at a cube of height 1 while `edit` runs.
fn assert_unseen(target: &impl Target, elsewhere: bool, edit: impl Fn() + Sync) {
    let rays = vec![down(0.25, 0.5, 10.0); 20_000];
    let cast =
        |progress: Progress| target.raycast(&rays, &Query { progress: Some(progress), ..Query::default() });
    assert!(during(elsewhere, edit, cast).unwrap().iter().all(|hit| hit.t == 9.0));
}

#[test]
fn a_query_does_not_see_edits_made_while_it_runs() {
    let taller = cuboid([0.0; 3], [1.0, 1.0, 4.0]);
    for elsewhere in [false, true] {
        let (_, scene, instance) = one_cube();
        assert_unseen(&scene, elsewhere, || {
            scene.set_transform(instance, &raised(3.0)).unwrap();
            assert_eq!(top(&scene), Some(4.0));
        });
        let (mesh, scene, _) = one_cube();
        assert_unseen(&scene, elsewhere, || mesh.refit(&taller.positions).unwrap());
        assert_eq!(top(&scene), Some(4.0));

        let (mesh, ..) = one_cube();
        assert_unseen(&mesh, elsewhere, || {
            mesh.rebuild(Some(&taller.geometry()), &Build::default()).unwrap()
        });
        assert_eq!(top(&mesh), Some(4.0));

        let (mesh, scene, _) = one_cube();
        assert_unseen(&scene, elsewhere, || scene.destroy().and(mesh.destroy()).unwrap());
    }
}

#[test]
fn an_optimize_keeps_edits_made_while_it_runs() {
    for elsewhere in [false, true] {
        let (mesh, scene, instance) = one_cube();
        let doomed = scene.add(&mesh, tags(0, 2, 0), &raised(50.0)).unwrap();
        let edit = || {
            let aside = Edit::Add(&mesh, tags(0, 3, 0), raised(-8.0));
            scene.edit(&[Edit::Remove(doomed), Edit::SetTransform(instance, raised(3.0)), aside]).unwrap();
            mesh.refit(&cuboid([0.0; 3], [2.0; 3]).positions).unwrap();
        };
        during(elsewhere, edit, |progress| {
            scene.optimize(&Build { progress: Some(progress), ..Build::default() })
        })
        .unwrap();
        let hits = scene.raycast_all(&[down(0.25, 0.5, 100.0)], &Query::default()).unwrap().items;
        assert_eq!(hits.iter().map(|hit| hit.point.z).collect::<Vec<_>>(), [5.0, 3.0, -6.0, -8.0]);
    }
}

#[test]
fn a_rebuild_merges_with_a_refit_and_the_last_to_publish_wins() {
    let ground = terrain(&mut Rng::with_seed(0), 32);
    let [higher, highest] = [10.0, 20.0].map(|z| ground.clone().placed(&raised(z)));
    for elsewhere in [false, true] {
        let (mesh, scene) = (ground.mesh(), Scene::new(&Build::default()).unwrap());
        scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
        let rebuild = |geometry: Option<&Geometry>, progress: Progress| {
            mesh.rebuild(geometry, &Build { progress: Some(progress), ..Build::default() }).unwrap();
        };
        let tops = || [top(&mesh), top(&scene)].map(|z| z.unwrap().round());

        during(elsewhere, || mesh.refit(&higher.positions).unwrap(), |progress| rebuild(None, progress));
        assert_eq!(tops(), [10.0; 2]);
        let inner = || mesh.rebuild(Some(&ground.geometry()), &Build::default()).unwrap();
        during(elsewhere, inner, |progress| rebuild(Some(&highest.geometry()), progress));
        assert_eq!(tops(), [20.0; 2]);
    }
}
