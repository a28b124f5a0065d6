//! Making, freezing, tuning and destroying scenes.

use super::boundary::{handles, host};
use super::guard::guarded;
use super::options::{plumb_build_options, with_build_options};
use super::status::plumb_status;
use super::values::plumb_scene;
use crate::api::Scene;

/// Makes an empty scene. It keeps the options' tree kind, leaf size and thread limit for all its own
/// tree work, but not the progress callback.
///
/// Edits made before the first query only take note, and that query builds the trees once. From then on
/// each edit does its own small share of tree work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_create(
    options: *const plumb_build_options,
    out_scene: *mut *mut plumb_scene,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let out = host::out(out_scene, "out_scene")?;
        let scene =
            with_build_options(call, options, |options| Scene::new(&options.copied().unwrap_or_default()))?;
        out.set(handles::create(|_| scene)?);
        Ok(())
    })
}

/// Freezes the scene's present state, in constant time, for a job of many calls. No later edit of the
/// scene or its meshes shows in it, and editing it is an invalid argument. Destroy it as a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_snapshot(
    scene: *const plumb_scene,
    out_snapshot: *mut *mut plumb_scene,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointer.
        let out = unsafe { host::out(out_snapshot, "out_snapshot") }?;
        let snapshot = handles::get::<Scene, _>(scene, "scene")?.snapshot()?;
        out.set(handles::create(|_| snapshot)?);
        Ok(())
    })
}

/// Builds the best trees for the whole scene now, so that no query pays for pending work. No answer needs
/// it. Edits and queries go on meanwhile. NULL options keep the scene's tree kind and leaf size; others
/// replace them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_optimize(
    scene: *mut plumb_scene,
    options: *const plumb_build_options,
) -> plumb_status {
    guarded(|call| {
        let scene = handles::get::<Scene, _>(scene, "scene")?;
        // SAFETY: the host vouches for its pointer.
        unsafe { with_build_options(call, options, |options| scene.optimize(options)) }
    })
}

/// Destroys a scene or a snapshot. Calls that are using it go on undisturbed. NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_scene_destroy(scene: *mut plumb_scene) -> plumb_status {
    guarded(|_| handles::destroy::<Scene, _>(scene, "scene"))
}
