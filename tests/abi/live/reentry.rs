//! Edits made while long work is under way, from its own progress callback or from another thread.

use glam::DAffine3;
use plumbray::*;
use plumbray_kit::models::cuboid;
use plumbray_kit::models::shapes::terrain;
use plumbray_kit::random::Rng;

use crate::support::threads::during;
use crate::support::{down, one_cube, raised, tags, top};

/// Casts a long batch at a cube of height 1 while `edit` runs.
fn assert_unseen(target: &Target, elsewhere: bool, edit: impl Fn() + Sync) {
    let rays = vec![down(0.25, 0.5, 10.0); 20_000];
    let cast = |progress: Progress| {
        target.raycast(&rays, &QueryOptions { progress: Some(progress), ..QueryOptions::default() })
    };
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
            mesh.rebuild(Some(&taller.geometry()), Some(&BuildOptions::default())).unwrap()
        });
        assert_eq!(top(&mesh), Some(4.0));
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
            scene.optimize(Some(&BuildOptions { progress: Some(progress), ..BuildOptions::default() }))
        })
        .unwrap();
        let hits = scene.raycast_all(&[down(0.25, 0.5, 100.0)], &QueryOptions::default()).unwrap().items;
        assert_eq!(hits.iter().map(|hit| hit.point.z).collect::<Vec<_>>(), [5.0, 3.0, -6.0, -8.0]);
    }
}

#[test]
fn a_rebuild_merges_with_a_refit_and_the_last_to_publish_wins() {
    let ground = terrain(&mut Rng::with_seed(0), 32);
    let [higher, highest] = [10.0, 20.0].map(|z| ground.clone().placed(&raised(z)));
    for elsewhere in [false, true] {
        let (mesh, scene) = (ground.mesh(), Scene::new(&BuildOptions::default()).unwrap());
        scene.add(&mesh, Tags::default(), &DAffine3::IDENTITY).unwrap();
        let rebuild = |geometry: Option<&Geometry>, progress: Progress| {
            mesh.rebuild(
                geometry,
                Some(&BuildOptions { progress: Some(progress), ..BuildOptions::default() }),
            )
            .unwrap();
        };
        let tops = || [top(&mesh), top(&scene)].map(|z| z.unwrap().round());

        during(elsewhere, || mesh.refit(&higher.positions).unwrap(), |progress| rebuild(None, progress));
        assert_eq!(tops(), [10.0; 2]);
        let inner = || mesh.rebuild(Some(&ground.geometry()), Some(&BuildOptions::default())).unwrap();
        during(elsewhere, inner, |progress| rebuild(Some(&highest.geometry()), progress));
        assert_eq!(tops(), [20.0; 2]);
    }
}
