//! What a host says of its shells, and what it can read back.

use plumbray_kit::api::*;

use crate::support::shapes::{Shape, cube};
use crate::support::{assert_fails, tags};

/// A cube with no top and no front.
fn scoop() -> Shape {
    let mut scoop = cube();
    scoop.triangles.drain(2..6);
    scoop
}

fn found(target: &impl Target) -> (u8, [u64; 3]) {
    let (answers, _) =
        target.contains(&[vec3([0.5, 0.5, 0.4])], PLUMB_INSIDE_AUTO, &Query::default()).unwrap();
    let info = target.info().unwrap();
    (answers[0], [info.solid_count, info.cavity_count, info.sheet_count])
}

const SOLID: (u8, [u64; 3]) = (PLUMB_ANSWER_YES, [1, 0, 0]);
const SHEET: (u8, [u64; 3]) = (PLUMB_ANSWER_NO, [0, 0, 1]);

#[test]
fn a_declaration_reaches_scenes_and_outlasts_refits_and_rebuilds() {
    for (shape, shells, before, after) in
        [(scoop(), PLUMB_SHELLS_SOLID, SHEET, SOLID), (cube(), PLUMB_SHELLS_SHEET, SOLID, SHEET)]
    {
        let (mesh, scene) = (shape.mesh(), Scene::new(&Build::default()).unwrap());
        scene.add(&mesh, tags(0, 1, 0), &IDENTITY).unwrap();
        let snapshot = scene.snapshot().unwrap();
        assert_eq!(found(&scene), before);
        mesh.set_shells(shells).unwrap();
        assert_eq!([found(&mesh), found(&scene), found(&snapshot)], [after, after, before]);
        mesh.refit(&shape.positions).unwrap();
        mesh.rebuild(None, &Build::default()).unwrap();
        mesh.rebuild(Some(&shape.unwelded().geometry()), &Build::default()).unwrap();
        assert_eq!([found(&mesh), found(&scene)], [after; 2]);
        mesh.set_shells(PLUMB_SHELLS_AUTO).unwrap();
        assert_eq!(found(&scene), before);
        assert_fails(mesh.set_shells(3), PLUMB_ERROR_INVALID_ARGUMENT, &["shells is 3"]);
    }
}

#[test]
fn a_refit_can_open_and_close_a_solid() {
    let whole = cube().unwelded();
    let (mesh, mut burst) = (whole.mesh(), whole.positions.clone());
    burst.iter_mut().enumerate().for_each(|(vertex, at)| at[2] += (vertex / 3) as f64 * 2.0);
    assert_eq!((found(&mesh), mesh.info().unwrap().flags), (SOLID, PLUMB_INFO_CLOSED));
    mesh.refit(&burst).unwrap();
    assert_eq!(found(&mesh), (PLUMB_ANSWER_NO, [0, 0, 12]));
    burst = whole.positions;
    burst[0][0] += 1e-4;
    mesh.refit(&burst).unwrap();
    assert_eq!((found(&mesh), mesh.info().unwrap().flags), (SOLID, PLUMB_INFO_REPAIRED));
}
