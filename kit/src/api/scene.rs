use std::ptr;

use plumbray::Tags;
use plumbray::ffi::*;

use super::{Build, Mesh, Result, Target, check};
use crate::sized;

/// One `plumb_edit`.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Add(&'a Mesh, Tags, plumb_transform),
    SetTransform(plumb_instance, plumb_transform),
    Remove(plumb_instance),
    RemoveElement { model: u32, element: u64 },
    RemoveModel(u32),
    MoveModel(u32, plumb_transform),
}

impl Edit<'_> {
    pub fn raw(&self) -> plumb_edit {
        let zero = plumb_edit::default();
        match *self {
            Self::Add(mesh, Tags { model, element, category }, transform) => {
                let mesh = mesh.handle().cast_const();
                plumb_edit { kind: PLUMB_EDIT_ADD, mesh, model, element, category, transform, ..zero }
            }
            Self::SetTransform(instance, transform) => {
                plumb_edit { kind: PLUMB_EDIT_SET_TRANSFORM, instance, transform, ..zero }
            }
            Self::Remove(instance) => plumb_edit { kind: PLUMB_EDIT_REMOVE, instance, ..zero },
            Self::RemoveElement { model, element } => {
                plumb_edit { kind: PLUMB_EDIT_REMOVE_ELEMENT, model, element, ..zero }
            }
            Self::RemoveModel(model) => plumb_edit { kind: PLUMB_EDIT_REMOVE_MODEL, model, ..zero },
            Self::MoveModel(model, transform) => {
                plumb_edit { kind: PLUMB_EDIT_MOVE_MODEL, model, transform, ..zero }
            }
        }
    }
}

/// Owns a `plumb_scene`, live or a snapshot.
#[derive(Debug)]
pub struct Scene(*mut plumb_scene);

// SAFETY: every function of the library may be called from any thread at any time.
unsafe impl Send for Scene {}
// SAFETY: as for `Send`.
unsafe impl Sync for Scene {}

impl Scene {
    pub fn new(build: &Build) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: `Build` borrows all that it points at.
        check(unsafe { plumb_scene_create(&build.raw(), &mut handle) })?;
        Ok(Self(handle))
    }

    pub fn add(&self, mesh: &Mesh, tags: Tags, transform: &plumb_transform) -> Result<plumb_instance> {
        let Tags { model, element, category } = tags;
        let placement = sized!(plumb_placement { model, element, category, transform });
        let mut instance = 0;
        // SAFETY: every pointer comes from a reference.
        check(unsafe { plumb_scene_add(self.0, mesh.handle(), &placement, &mut instance) })?;
        Ok(instance)
    }

    pub fn set_transform(&self, instance: plumb_instance, transform: &plumb_transform) -> Result<()> {
        // SAFETY: every pointer comes from a reference.
        check(unsafe { plumb_scene_set_transform(self.0, instance, transform) })
    }

    pub fn remove(&self, instance: plumb_instance) -> Result<()> {
        check(plumb_scene_remove(self.0, instance))
    }

    pub fn remove_elements(&self, elements: &[plumb_element]) -> Result<()> {
        // SAFETY: the pointer and count are a slice's.
        check(unsafe { plumb_scene_remove_elements(self.0, elements.as_ptr(), elements.len()) })
    }

    pub fn move_model(&self, model: u32, motion: &plumb_transform) -> Result<()> {
        // SAFETY: every pointer comes from a reference.
        check(unsafe { plumb_scene_move_model(self.0, model, motion) })
    }

    /// All or nothing. Gives the new instance of each `Add`, and 0 for the other edits.
    pub fn edit(&self, edits: &[Edit]) -> Result<Vec<plumb_instance>> {
        let edits: Vec<_> = edits.iter().map(Edit::raw).collect();
        let mut instances = vec![0; edits.len()];
        // SAFETY: there is an instance for each edit.
        check(unsafe { plumb_scene_edit(self.0, edits.as_ptr(), edits.len(), instances.as_mut_ptr()) })?;
        Ok(instances)
    }

    pub fn instance(&self, instance: plumb_instance) -> Result<plumb_instance_info> {
        let mut info = sized!(plumb_instance_info {});
        // SAFETY: every pointer comes from a reference.
        check(unsafe { plumb_scene_get_instance(self.0, instance, &mut info) })?;
        Ok(info)
    }

    pub fn snapshot(&self) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: every pointer comes from a reference.
        check(unsafe { plumb_scene_snapshot(self.0, &mut handle) })?;
        Ok(Self(handle))
    }

    pub fn optimize(&self, build: &Build) -> Result<()> {
        // SAFETY: `Build` borrows all that it points at.
        check(unsafe { plumb_scene_optimize(self.0, &build.raw()) })
    }

    /// Destroys the handle now, as a host might while other threads still use it.
    pub fn destroy(&self) -> Result<()> {
        check(plumb_scene_destroy(self.0))
    }

    pub fn handle(&self) -> *mut plumb_scene {
        self.0
    }
}

impl Target for Scene {
    fn target(&self) -> plumb_target {
        self.0.cast_const().cast()
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // It fails only if `destroy` came first.
        _ = self.destroy();
    }
}
