//! What a host says of its shells, and what it can read back.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::models::{Shape, cube};

use crate::support::{closed_and_repaired, tags};

/// A cube with no top and no front.
fn scoop() -> Shape {
    let mut scoop = cube();
    scoop.triangles.drain(2..6);
    scoop
}

fn found(target: &Target) -> (Answer, [u64; 3]) {
    let (answers, _) =
        target.contains(&[DVec3::new(0.5, 0.5, 0.4)], InsideRule::Auto, &QueryOptions::default()).unwrap();
    let info = target.info().unwrap();
    (answers[0], [info.solid_count, info.cavity_count, info.sheet_count])
}

const SOLID: (Answer, [u64; 3]) = (Answer::Yes, [1, 0, 0]);
const SHEET: (Answer, [u64; 3]) = (Answer::No, [0, 0, 1]);

#[test]
fn a_declaration_reaches_scenes_and_outlasts_refits_and_rebuilds() {
    for (shape, shells, before, after) in
        [(scoop(), Shells::Solid, SHEET, SOLID), (cube(), Shells::Sheet, SOLID, SHEET)]
    {
        let (mesh, scene) = (shape.mesh(), Scene::new(&BuildOptions::default()).unwrap());
        scene.add(&mesh, tags(0, 1, 0), &DAffine3::IDENTITY).unwrap();
        let snapshot = scene.snapshot().unwrap();
        assert_eq!(found(&scene), before);
        mesh.set_shells(shells).unwrap();
        assert_eq!([found(&mesh), found(&scene), found(&snapshot)], [after, after, before]);
        mesh.refit(&shape.positions).unwrap();
        mesh.rebuild(None, Some(&BuildOptions::default())).unwrap();
        mesh.rebuild(Some(&shape.unwelded().geometry()), Some(&BuildOptions::default())).unwrap();
        assert_eq!([found(&mesh), found(&scene)], [after; 2]);
        mesh.set_shells(Shells::Unknown).unwrap();
        assert_eq!(found(&scene), before);
    }
}

#[test]
fn a_refit_can_open_and_close_a_solid() {
    let whole = cube().unwelded();
    let (mesh, mut burst) = (whole.mesh(), whole.positions.clone());
    burst.iter_mut().enumerate().for_each(|(vertex, at)| at[2] += (vertex / 3) as f64 * 2.0);
    assert_eq!((found(&mesh), closed_and_repaired(&mesh)), (SOLID, [true, false]));
    mesh.refit(&burst).unwrap();
    assert_eq!(found(&mesh), (Answer::No, [0, 0, 12]));
    burst = whole.positions;
    burst[0][0] += 1e-4;
    mesh.refit(&burst).unwrap();
    assert_eq!((found(&mesh), closed_and_repaired(&mesh)), (SOLID, [false, true]));
}
