//! Adding, moving and removing instances.

use super::boundary::host::{self, growable};
use super::boundary::{guarded, handles};
use super::{
    check_elements, plumb_element, plumb_instance, plumb_mesh, plumb_scene, plumb_status, plumb_transform,
};
use crate::error::{Error, Result};
use crate::exact::Transform;
use crate::limits;
use crate::live::{Edit, LiveScene};
use crate::memory;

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
    fn translate(self) -> Result<Edit> {
        let Self { kind, model, element, category, instance, mesh, transform } = self;
        let transform = transform.into();
        Ok(match kind {
            PLUMB_EDIT_ADD => Edit::add(handles::get(mesh, "mesh")?, transform, model, element, category),
            PLUMB_EDIT_SET_TRANSFORM => Edit::SetTransform { instance, transform },
            PLUMB_EDIT_REMOVE => Edit::Remove { instance },
            PLUMB_EDIT_REMOVE_ELEMENT => Edit::RemoveElements { model, element: Some(element) },
            PLUMB_EDIT_REMOVE_MODEL => Edit::RemoveElements { model, element: None },
            PLUMB_EDIT_MOVE_MODEL => Edit::MoveModel { model, motion: transform },
            _ => return Err(Error::Argument(format!("kind is {kind}, which is not one of PLUMB_EDIT_*"))),
        })
    }
}

fn apply(scene: *mut plumb_scene, edits: &[Edit]) -> Result<()> {
    handles::get::<LiveScene, _>(scene, "scene")?.edit(edits)
}

/// # Safety
/// `transform` is NULL or leads to one.
pub(super) unsafe fn transform_or_identity(transform: *const plumb_transform) -> Result<Transform> {
    if transform.is_null() {
        return Ok(Transform::IDENTITY);
    }
    // SAFETY: the caller vouches for the pointer.
    Ok(unsafe { host::value(transform, "transform") }?.into())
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
        let edits = [Edit::add(
            handles::get(mesh, "mesh")?,
            transform,
            placement.model,
            placement.element,
            placement.category,
        )];
        apply(scene, &edits)?;
        out.into_iter().for_each(|out| out.set(edits[0].added_instance()));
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
        apply(scene, &[Edit::SetTransform { instance, transform }])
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
        apply(scene, &[Edit::MoveModel { model, motion }])
    })
}

/// Removes one instance. One that the scene does not hold is an invalid handle.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_scene_remove(scene: *mut plumb_scene, instance: plumb_instance) -> plumb_status {
    guarded(|_| apply(scene, &[Edit::Remove { instance }]))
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
        let elements = unsafe { host::array(elements, count, "elements") }?;
        check_elements(elements, "elements")?;
        let spans = elements.iter().filter_map(|element| element.get().selector().span());
        apply(scene, &memory::collect(spans.map(|(model, element)| Edit::RemoveElements { model, element }))?)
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
        let mut edits = memory::with_capacity(count)?;
        for (index, edit) in given.iter().enumerate() {
            edits.push(edit.get().translate().map_err(|error| error.at("edit", index))?);
        }
        apply(scene, &edits)?;
        out.iter_mut().zip(&edits).for_each(|(out, edit)| out.set(edit.added_instance()));
        Ok(())
    })
}
