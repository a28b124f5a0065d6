use std::ffi::CString;
use std::path::Path;
use std::ptr;

use plumbray::ffi::*;

use super::{Build, Geometry, Result, Target, check};

/// Owns a `plumb_mesh`. Scenes that place it keep the mesh alive after this is dropped.
#[derive(Debug)]
pub struct Mesh(*mut plumb_mesh);

// SAFETY: every function of the library may be called from any thread at any time.
unsafe impl Send for Mesh {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mesh {}

impl Mesh {
    pub fn new(geometry: &Geometry, build: &Build) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: `Geometry` and `Build` borrow all that they point at.
        check(unsafe { plumb_mesh_create(geometry.raw(), &build.raw(), &mut handle) })?;
        Ok(Self(handle))
    }

    pub fn load(path: &Path, build: &Build) -> Result<Self> {
        let path = CString::new(path.as_os_str().as_encoded_bytes()).expect("a path has no zero byte");
        let mut handle = ptr::null_mut();
        // SAFETY: every pointer comes from a reference, and the path ends in a zero.
        check(unsafe { plumb_mesh_load(path.as_ptr(), &build.raw(), &mut handle) })?;
        Ok(Self(handle))
    }

    pub fn refit(&self, positions: &[[f64; 3]]) -> Result<()> {
        // SAFETY: `Geometry` borrows the positions.
        check(unsafe { plumb_mesh_refit(self.0, Geometry::soup(positions).raw()) })
    }

    /// With no geometry, a new tree over the current triangles.
    pub fn rebuild(&self, geometry: Option<&Geometry>, build: &Build) -> Result<()> {
        let geometry = geometry.map_or(ptr::null(), |geometry| geometry.raw());
        // SAFETY: `Geometry` and `Build` borrow all that they point at.
        check(unsafe { plumb_mesh_rebuild(self.0, geometry, &build.raw()) })
    }

    /// Destroys the handle now, as a host might while other threads still use it.
    pub fn destroy(&self) -> Result<()> {
        check(plumb_mesh_destroy(self.0))
    }

    pub fn handle(&self) -> *mut plumb_mesh {
        self.0
    }
}

impl Target for Mesh {
    fn target(&self) -> plumb_target {
        self.0.cast_const().cast()
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // It fails only if `destroy` came first.
        _ = self.destroy();
    }
}
