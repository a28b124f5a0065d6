//! Copying a mesh's arrays back to the host.

use super::boundary::{handles, host};
use super::guard::guarded;
use super::meshes::plumb_part;
use super::status::plumb_status;
use super::values::{plumb_mesh, plumb_vec3};
use crate::api::{Error, Mesh, Out, Part, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct plumb_mesh_counts {
    pub vertex_count: usize,
    pub triangle_count: usize,
    pub part_count: usize,
}

/// Room for `needed` entries, or none for a NULL array.
///
/// # Safety
/// As for `host::out_array`.
unsafe fn room<'a, T: Copy>(
    array: *mut T,
    capacity: usize,
    needed: usize,
    name: &'static str,
) -> Result<&'a mut [Out<T>]> {
    if array.is_null() {
        Ok(&mut [])
    } else if capacity < needed {
        Err(Error::BufferTooSmall { needed, capacity })
    } else {
        // SAFETY: passed on.
        unsafe { host::out_array(array, needed, name) }
    }
}

/// Copies a mesh's positions, three indices for each triangle, and its parts, all as they are at one
/// moment. `counts` states the room in the arrays, and gets the mesh's own counts, even with
/// PLUMB_ERROR_BUFFER_TOO_SMALL. A NULL array is left out, so three of them just ask for the counts.
/// A part without triangles comes back as zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_get_arrays(
    mesh: *const plumb_mesh,
    counts: *mut plumb_mesh_counts,
    out_positions: *mut plumb_vec3,
    out_indices: *mut u32,
    out_parts: *mut plumb_part,
) -> plumb_status {
    guarded(|_| {
        let contents = handles::get::<Mesh, _>(mesh, "mesh")?.contents();
        let [vertex_count, triangle_count, part_count] = contents.counts();
        // SAFETY: the host vouches for its pointers. A `plumb_vec3` is three doubles, and `Part` is a twin.
        unsafe {
            let stated = host::value(counts, "counts")?;
            host::out(counts, "counts")?.set(plumb_mesh_counts { vertex_count, triangle_count, part_count });
            contents.copy_into(
                room(out_positions.cast::<[f64; 3]>(), stated.vertex_count, vertex_count, "out_positions")?,
                room(out_indices.cast::<[u32; 3]>(), stated.triangle_count, triangle_count, "out_indices")?,
                room(out_parts.cast::<Part>(), stated.part_count, part_count, "out_parts")?,
            );
        }
        Ok(())
    })
}
