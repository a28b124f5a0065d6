//! Meshes from files, and what the files say besides triangles.

use super::boundary::{Bodies, guarded, handles, host};
use super::{new_mesh, plumb_build_options, plumb_hit, plumb_mesh, plumb_status, plumb_target, plumb_vec3};
use crate::error::{Error, Result};
use crate::formats;
use crate::live::LiveMesh;
use crate::mesh::Extras;
use glam::DVec3;
use std::ffi::{CStr, c_char, c_void};

/// Reads an STL or OBJ file at a UTF-8 path. The format is told from the content. Solids, objects and
/// groups become parts. A file that cannot be read gives PLUMB_ERROR_IO, and a wrong or truncated one
/// PLUMB_ERROR_FORMAT, with the line or byte and the cause. Progress is at 0.2 once the file is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_load(
    path: *const c_char,
    options: *const plumb_build_options,
    out_mesh: *mut *mut plumb_mesh,
) -> plumb_status {
    guarded(|call| {
        // SAFETY: the host vouches for its pointers, and for a zero at the end of the path.
        let (out, path, options) = unsafe {
            (
                host::out(out_mesh, "out_mesh")?,
                host::value(path, "path").map(|_| CStr::from_ptr(path))?,
                host::sized_or_default(options, "options")?,
            )
        };
        let path = path.to_str().map_err(|_| Error::Argument(format!("the path {path:?} is not UTF-8")))?;
        out.set(new_mesh(options.building(call, |settings, job| formats::load_file(path, settings, job))?)?);
        Ok(())
    })
}

/// plumb_mesh_load for the contents of a file, which are not needed after the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_load_memory(
    bytes: *const c_void,
    size: usize,
    options: *const plumb_build_options,
    out_mesh: *mut *mut plumb_mesh,
) -> plumb_status {
    guarded(|call| {
        // SAFETY: the host vouches for its pointers.
        let (out, bytes, options) = unsafe {
            (
                host::out(out_mesh, "out_mesh")?,
                host::bytes(bytes, size, "bytes")?,
                host::sized_or_default(options, "options")?,
            )
        };
        out.set(new_mesh(
            options.building(call, |settings, job| formats::load_bytes(bytes, settings, job))?,
        )?);
        Ok(())
    })
}

/// Copies the name that a part had in its file, in UTF-8 with a closing zero; it is empty if the mesh was
/// not loaded. out_size gets the bytes that this takes, even with PLUMB_ERROR_BUFFER_TOO_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_get_part_name(
    mesh: *const plumb_mesh,
    part: u32,
    out_name: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointers.
        let (size, out) = unsafe {
            (host::out(out_size, "out_size")?, host::out_array(out_name.cast::<u8>(), capacity, "out_name")?)
        };
        let shape = handles::get::<LiveMesh, _>(mesh, "mesh")?.shape();
        let count = shape.parts().count();
        if part as usize >= count {
            return Err(Error::Argument(format!("there is no part {part}: the mesh has {count}")));
        }
        let name = shape.extras().map_or("", |extras| extras.part_name(part as usize));
        size.set(name.len() + 1);
        if name.len() >= capacity {
            return Err(Error::BufferTooSmall { needed: name.len() + 1, capacity });
        }
        out.iter_mut().zip(name.bytes().chain([0])).for_each(|(out, byte)| out.set(byte));
        Ok(())
    })
}

/// OBJ's vn, in the mesh's own coordinates. The blend is not scaled back to unit length.
pub const PLUMB_LOADED_NORMAL: u32 = 0;
/// OBJ's vt: u, v and w, with 0 for those that the file leaves out.
pub const PLUMB_LOADED_UV: u32 = 1;
/// The red, green and blue after an OBJ vertex's position, on the file's own scale.
pub const PLUMB_LOADED_COLOR: u32 = 2;

type Lookup = fn(&Extras, u32, [u32; 3]) -> Option<[DVec3; 3]>;

/// plumb_interpolate for values that came from a file. `which` is one of PLUMB_LOADED_*. A miss gives
/// zeros, and a triangle that has no such values gives NaN. Refits keep them; new triangles do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_interpolate_loaded(
    target: plumb_target,
    hits: *const plumb_hit,
    count: usize,
    which: u32,
    out_values: *mut plumb_vec3,
) -> plumb_status {
    let lookups: [Lookup; 3] = [
        |extras, triangle, _| extras.normals.of_triangle(triangle),
        |extras, triangle, _| extras.uvs.of_triangle(triangle),
        |extras, _, vertices| extras.colours_of(vertices),
    ];
    guarded(|_| {
        let (bodies, lookup) = (Bodies::of(target)?, host::choice(which, &lookups, "which")?);
        // SAFETY: the host vouches for its pointers.
        let (hits, out) =
            unsafe { (host::array(hits, count, "hits")?, host::out_array(out_values, count, "out_values")?) };
        let blend = |hit: plumb_hit| -> Result<DVec3> {
            if !hit.is_found() {
                return Ok(DVec3::ZERO);
            }
            let shape = bodies.under(&hit)?.0.shape;
            let vertices = shape.triangles()[hit.triangle as usize];
            let values = shape.extras().and_then(|extras| lookup(extras, hit.triangle, vertices));
            Ok(values.map_or(DVec3::NAN, |values| hit.blend(values)))
        };
        for (index, (hit, out)) in hits.iter().zip(out).enumerate() {
            out.set(blend(hit.get()).map_err(|error| error.at("hit", index))?.into());
        }
        Ok(())
    })
}
