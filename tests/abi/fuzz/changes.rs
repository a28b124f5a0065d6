//! The calls that make, change and destroy things.

use plumbray_kit::api::*;
use plumbray_kit::random::Draw;
use plumbray_kit::sized;

use super::caller::Caller;
use super::calls::calls;
use super::handles::{Kind, added, created, destroyed};

fn placement(c: &mut Caller) -> *const plumb_placement {
    let (plumb_element { element, model, .. }, category) = (c.element(), c.rng.i64(-9..9));
    let placement = sized!(plumb_placement {
        model,
        element,
        category,
        transform: c.optional(|c| c.one(Caller::transform))
    });
    c.sized(placement)
}

fn edit(c: &mut Caller, scene: *mut plumb_scene) -> plumb_edit {
    let plumb_element { element, model, .. } = c.element();
    plumb_edit {
        kind: if c.rng.one_in(5) { c.choice(6) } else { PLUMB_EDIT_ADD },
        model,
        element,
        category: c.rng.i64(-9..9),
        instance: c.instance(scene),
        mesh: c.any_handle(&[Kind::Mesh]).0,
        transform: c.transform(),
    }
}

calls! { c:
    { let out = c.room(1); }
    plumb_mesh_create(c.geometry(), c.build_options(), out) => created(Kind::Mesh, out);

    plumb_mesh_refit(c.mesh(), c.geometry());

    plumb_mesh_rebuild(c.mesh(), c.optional(Caller::geometry), c.build_options());

    plumb_mesh_set_shells(c.mesh(), c.choice(3));

    { let mesh = c.victim(Kind::Mesh); }
    plumb_mesh_destroy(mesh) => destroyed(mesh);

    { let out = c.room(1); }
    plumb_scene_create(c.build_options(), out) => created(Kind::Scene, out);

    { let out = c.room(1); }
    plumb_scene_snapshot(c.scene(), out) => created(Kind::Scene, out);

    plumb_scene_optimize(c.scene(), c.build_options());

    { let scene = c.victim(Kind::Scene); }
    plumb_scene_destroy(scene) => destroyed(scene);

    { let (scene, out) = (c.scene(), c.room(1)); }
    plumb_scene_add(scene, c.mesh(), placement(c), out) => added(scene, out, 1);

    { let scene = c.scene(); }
    plumb_scene_set_transform(scene, c.instance(scene), c.one(Caller::transform));

    plumb_scene_move_model(c.scene(), c.choice(2), c.one(Caller::transform));

    { let scene = c.scene(); }
    plumb_scene_remove(scene, c.instance(scene));

    { let n = c.rng.usize(..3); }
    plumb_scene_remove_elements(c.scene(), c.many(n, Caller::element), c.count(n));

    { let (scene, n) = (c.scene(), c.rng.usize(..12)); let out = c.room(n); }
    plumb_scene_edit(scene, c.many(n, |c| edit(c, scene)), c.count(n), out) => added(scene, out, n);

    { let out = c.room(1); }
    plumb_filter_prepare(c.filter(), out) => created(Kind::Filter, out);

    { let filter = c.victim(Kind::Filter); }
    plumb_filter_destroy(filter) => destroyed(filter);
}
