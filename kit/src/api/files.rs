//! Meshes from files, and reading a mesh back.

use std::ffi::CString;
use std::path::Path;
use std::ptr::null_mut;

use plumbray::ffi::*;

use super::{Build, Mesh, Result, Target, check};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshArrays {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub parts: Vec<plumb_part>,
}

impl Mesh {
    pub fn load(path: &Path, build: &Build) -> Result<Self> {
        let path = CString::new(path.as_os_str().as_encoded_bytes()).expect("a path has no zero byte");
        let mut handle = null_mut();
        // SAFETY: every pointer comes from a reference, and the path ends in a zero.
        check(unsafe { plumb_mesh_load(path.as_ptr(), &build.raw(), &mut handle) })?;
        Ok(Self(handle))
    }

    pub fn load_memory(bytes: &[u8], build: &Build) -> Result<Self> {
        let mut handle = null_mut();
        // SAFETY: the pointer and size are a slice's.
        check(unsafe {
            plumb_mesh_load_memory(bytes.as_ptr().cast(), bytes.len(), &build.raw(), &mut handle)
        })?;
        Ok(Self(handle))
    }

    /// Fails if another thread makes the mesh larger meanwhile.
    pub fn arrays(&self) -> Result<MeshArrays> {
        let mut counts = plumb_mesh_counts::default();
        // SAFETY: there are no arrays.
        check(unsafe { plumb_mesh_get_arrays(self.0, &mut counts, null_mut(), null_mut(), null_mut()) })?;
        let mut positions = vec![[0.0; 3]; counts.vertex_count];
        let mut triangles = vec![[0; 3]; counts.triangle_count];
        let mut parts = vec![plumb_part::default(); counts.part_count];
        // SAFETY: the arrays have the room that `counts` states.
        check(unsafe {
            let (positions, indices) = (positions.as_mut_ptr().cast(), triangles.as_mut_ptr().cast());
            plumb_mesh_get_arrays(self.0, &mut counts, positions, indices, parts.as_mut_ptr())
        })?;
        positions.truncate(counts.vertex_count);
        triangles.truncate(counts.triangle_count);
        parts.truncate(counts.part_count);
        Ok(MeshArrays { positions, triangles, parts })
    }

    pub fn part_name(&self, part: u32) -> Result<String> {
        let (mut name, mut size) = (Vec::<u8>::new(), 0);
        loop {
            // SAFETY: the pointer and capacity are a slice's.
            let status = unsafe {
                plumb_mesh_get_part_name(self.0, part, name.as_mut_ptr().cast(), name.len(), &mut size)
            };
            name.resize(size, 0);
            if status != PLUMB_ERROR_BUFFER_TOO_SMALL {
                check(status)?;
                let name = CString::from_vec_with_nul(name).expect("a name ends at its only zero");
                return Ok(name.into_string().expect("a name is UTF-8"));
            }
        }
    }
}

/// `which` is a `PLUMB_LOADED_` value.
pub fn interpolate_loaded(target: &impl Target, hits: &[plumb_hit], which: u32) -> Result<Vec<[f64; 3]>> {
    let mut values = vec![[0.0; 3]; hits.len()];
    // SAFETY: there are three numbers for each hit.
    check(unsafe {
        plumb_interpolate_loaded(
            target.target(),
            hits.as_ptr(),
            hits.len(),
            which,
            values.as_mut_ptr().cast(),
        )
    })?;
    Ok(values)
}
