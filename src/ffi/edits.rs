//! Adding, moving and removing instances.

use super::boundary::handles;
use super::boundary::host::{self, growable};
use super::guard::guarded;
use super::status::plumb_status;
use super::values::{
    plumb_element, plumb_instance, plumb_mesh, plumb_scene, plumb_transform, read_elements,
    transform_or_identity,
};
use crate::api::{Edit, EditList, Error, Mesh, Result, Scene, Tags};
use crate::limits;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_placement {
    pub struct_size: u32,
    /// The host's document, or one placed link.
    pub model: u32,
    /// The host's id. One element may have many instances.
    pub element: u64,
    /// The host's own: a Revit category, a layer, an IFC class.
    pub category: i64,
    /// NULL = identity.
    pub transform: *const plumb_transform,
}
growable!(plumb_placement { model, element, category, transform });

/// Reads mesh, model, element, category and transform.
pub const PLUMB_EDIT_ADD: u32 = 0;
/// Reads instance and transform.
pub const PLUMB_EDIT_SET_TRANSFORM: u32 = 1;
/// Reads instance.
pub const PLUMB_EDIT_REMOVE: u32 = 2;
/// Reads model and element.
pub const PLUMB_EDIT_REMOVE_ELEMENT: u32 = 3;
/// Reads model.
pub const PLUMB_EDIT_REMOVE_MODEL: u32 = 4;
/// Reads model, and transform as the motion.
pub const PLUMB_EDIT_MOVE_MODEL: u32 = 5;

/// One step of plumb_scene_edit. Each kind does what the function of that name does.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_edit {
    /// One of PLUMB_EDIT_*.
    pub kind: u32,
    pub model: u32,
    pub element: u64,
    pub category: i64,
    pub instance: plumb_instance,
    pub mesh: *const plumb_mesh,
    /// Always given in full: all zeros is singular, not the identity.
    pub transform: plumb_transform,
}

impl plumb_edit {
    fn push_to(self, list: &mut EditList) -> Result<()> {
        let Self { kind, model, element, category, instance, mesh, transform } = self;
        let (transform, held) =
            (transform.into(), (kind == PLUMB_EDIT_ADD).then(|| handles::hold(mesh, "mesh")).transpose()?);
        list.push(match (&held, kind) {
            (Some(held), _) => Edit::Add(held.of_kind()?, Tags { model, element, category }, transform),
            (_, PLUMB_EDIT_SET_TRANSFORM) => Edit::SetTransform(instance, transform),
            (_, PLUMB_EDIT_REMOVE) => Edit::Remove(instance),
            (_, PLUMB_EDIT_REMOVE_ELEMENT) => Edit::RemoveElement { model, element },
            (_, PLUMB_EDIT_REMOVE_MODEL) => Edit::RemoveModel(model),
            (_, PLUMB_EDIT_MOVE_MODEL) => Edit::MoveModel(model, transform),
            _ => return Err(Error::Argument(format!("kind is {kind}, which is not one of PLUMB_EDIT_*"))),
        });
        Ok(())
    }
}

fn scene_of(scene: *mut plumb_scene) -> Result<Scene> {
    handles::get(scene, "scene")
}

/// Places a mesh. The next query sees it; there is no commit. A NULL placement is all zeros with the
/// identity transform. out_instance may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_add(
    scene: *mut plumb_scene,
    mesh: *const plumb_mesh,
    placement: *const plumb_placement,
    out_instance: *mut plumb_instance,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointers.
        let (out, placement, transform) = unsafe {
            let out = host::out(out_instance, "out_instance").ok();
            let placement = host::sized_or_default(placement, "placement")?;
            (out, placement, transform_or_identity(placement.transform)?)
        };
        let plumb_placement { model, element, category, .. } = placement;
        let mesh = handles::get::<Mesh, _>(mesh, "mesh")?;
        let instance = scene_of(scene)?.add(&mesh, Tags { model, element, category }, &transform)?;
        out.into_iter().for_each(|out| out.set(instance));
        Ok(())
    })
}

/// Replaces an instance's transform; NULL = identity. It keeps its id and its place in the order of adding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_set_transform(
    scene: *mut plumb_scene,
    instance: plumb_instance,
    transform: *const plumb_transform,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointer.
        let transform = unsafe { transform_or_identity(transform) }?;
        scene_of(scene)?.set_transform(instance, &transform)
    })
}

/// Moves every instance of a model, as when a linked file is shifted. Each transform's axes go through
/// the motion's axes, and its origin through the whole motion. The model's trees move with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_move_model(
    scene: *mut plumb_scene,
    model: u32,
    motion: *const plumb_transform,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointer.
        let motion = unsafe { host::value(motion, "motion") }?.into();
        scene_of(scene)?.move_model(model, &motion)
    })
}

/// Removes one instance. One that the scene does not hold is an invalid handle.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_scene_remove(scene: *mut plumb_scene, instance: plumb_instance) -> plumb_status {
    guarded(|_| scene_of(scene)?.remove(instance))
}

/// Removes all instances of these elements or models, in one step. Those that the scene does not hold
/// are passed over, since hosts report deletions of all kinds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_remove_elements(
    scene: *mut plumb_scene,
    elements: *const plumb_element,
    count: usize,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointer.
        let elements = unsafe { read_elements(elements, count, "elements") }?;
        scene_of(scene)?.remove_unaligned(elements)
    })
}

/// Makes many edits in order, all or none, and no query sees only some of them. out_instances may be
/// NULL; otherwise it gets `count` entries: the new instance for an add, and 0 for the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_edit(
    scene: *mut plumb_scene,
    edits: *const plumb_edit,
    count: usize,
    out_instances: *mut plumb_instance,
) -> plumb_status {
    guarded(|_| {
        limits::check_count(count, limits::EDITS, "edits")?;
        let wanted = if out_instances.is_null() { 0 } else { count };
        // SAFETY: the host vouches for its pointers.
        let (given, out) = unsafe {
            (host::array(edits, count, "edits")?, host::out_array(out_instances, wanted, "out_instances")?)
        };
        let mut list = EditList::with_capacity(count)?;
        for (index, edit) in given.iter().enumerate() {
            edit.get().push_to(&mut list).map_err(|error| error.at("edit", index))?;
        }
        list.apply(&scene_of(scene)?, out)
    })
}
