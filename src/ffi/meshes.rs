//! Making, changing and destroying meshes.

use super::boundary::handles;
use super::boundary::host::{self, growable, twin};
use super::guard::{Call, guarded};
use super::options::{plumb_build_options, with_build_options};
use super::status::plumb_status;
use super::values::plumb_mesh;
use crate::api::{Error, Geometry, Indices, Mesh, MeshSource, Part, Precision, Result, Shells, Strided};
use crate::limits;
use std::ffi::c_void;

pub const PLUMB_POSITION_F64: u32 = 0;
pub const PLUMB_POSITION_F32: u32 = 1;
pub const PLUMB_INDEX_U32: u32 = 0;
pub const PLUMB_INDEX_U16: u32 = 1;

/// A range of triangles with the host's own tag: a face, a material, a sub-geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct plumb_part {
    pub first_triangle: u32,
    pub triangle_count: u32,
    pub tag: u64,
}
twin!(plumb_part = Part { first_triangle, triangle_count, tag });

/// Triangles in the host's memory, which need not be aligned. A triangle's front is the side from which
/// its corners run anticlockwise.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_geometry {
    pub struct_size: u32,
    /// One of PLUMB_POSITION_*.
    pub position_format: u32,
    /// x, y and z of each vertex.
    pub positions: *const c_void,
    /// Bytes from one vertex to the next; 0 = packed.
    pub position_stride: usize,
    pub vertex_count: usize,
    /// Three for each triangle. NULL = triangle i has vertices 3i, 3i + 1 and 3i + 2.
    pub indices: *const c_void,
    /// Needed with or without indices.
    pub triangle_count: usize,
    /// In any order, but not overlapping. If there are any, only triangles in a part can be hit.
    pub parts: *const plumb_part,
    pub part_count: usize,
    /// One of PLUMB_INDEX_*.
    pub index_format: u32,
    /// Leave it 0.
    pub reserved: u32,
}
growable!(plumb_geometry {
    position_format,
    positions,
    position_stride,
    vertex_count,
    indices,
    triangle_count,
    parts,
    part_count,
    index_format,
    reserved
});

/// Some numbers for each vertex, as a struct of the C ABI describes them.
pub(crate) struct VertexArray {
    pub(crate) name: &'static str,
    pub(crate) start: *const c_void,
    pub(crate) format: u32,
    pub(crate) components: usize,
    pub(crate) stride: usize,
    pub(crate) count: usize,
}

impl VertexArray {
    /// # Safety
    /// `start` is NULL or leads to the array.
    pub(crate) unsafe fn view<'a>(self) -> Result<Strided<'a>> {
        let Self { name, start, format, components, stride, count } = self;
        limits::check_count(count, limits::VERTICES, "vertices")?;
        let precision = host::choice(format, &[Precision::Double, Precision::Single], "the number format")?;
        let width = components * precision.bytes();
        if (1..width).contains(&stride) {
            return Err(Error::Argument(format!(
                "the stride of {name} is {stride}, less than a vertex's {width} bytes"
            )));
        }
        let stride = stride.max(width);
        // The last vertex need not be followed by a whole stride.
        let length = count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(width));
        // SAFETY: passed on.
        Ok(Strided { bytes: unsafe { host::bytes(start, length, name) }?, stride, precision, count })
    }
}

impl plumb_geometry {
    fn vertex_array(&self) -> VertexArray {
        let Self {
            positions: start,
            position_format: format,
            position_stride: stride,
            vertex_count: count,
            ..
        } = *self;
        VertexArray { name: "geometry.positions", start, format, components: 3, stride, count }
    }

    /// # Safety
    /// `geometry` is NULL or as the C ABI describes it.
    pub(crate) unsafe fn view<'a>(geometry: *const Self) -> Result<Geometry<'a>> {
        // SAFETY: the caller vouches for the struct and its arrays.
        unsafe {
            let geometry = host::sized(geometry, "geometry")?;
            let triangle_count = geometry.triangle_count;
            limits::check_count(triangle_count, limits::TRIANGLES, "triangles")?;
            limits::check_count(geometry.part_count, limits::TRIANGLES, "parts")?;
            let bytes =
                |width: usize| host::bytes(geometry.indices, 3 * triangle_count * width, "geometry.indices");
            let indices = match host::choice(geometry.index_format, &[4, 2], "geometry.index_format")? {
                _ if geometry.indices.is_null() => Indices::Consecutive,
                2 => Indices::U16(bytes(2)?),
                _ => Indices::U32(bytes(4)?),
            };
            let parts = host::twins(geometry.parts, geometry.part_count, "geometry.parts")?;
            Ok(Geometry { positions: geometry.vertex_array().view()?, indices, triangle_count, parts })
        }
    }
}

/// # Safety
/// `options` is NULL or as the C ABI describes it.
pub(super) unsafe fn new_mesh(
    call: &Call,
    source: MeshSource,
    options: *const plumb_build_options,
) -> Result<*mut plumb_mesh> {
    // SAFETY: passed on.
    unsafe {
        with_build_options(call, options, |options| {
            handles::create(source.build(&options.copied().unwrap_or_default())?)
        })
    }
}

/// Copies a geometry into a new mesh. Up to 16,384 triangles this takes little more than the copy, and
/// the tree waits for the first query on the mesh itself. Triangles without area keep their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_create(
    geometry: *const plumb_geometry,
    options: *const plumb_build_options,
    out_mesh: *mut *mut plumb_mesh,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (out, geometry) = (host::out(out_mesh, "out_mesh")?, plumb_geometry::view(geometry)?);
        out.set(new_mesh(call, MeshSource::Geometry(&geometry), options)?);
        Ok(())
    })
}

/// Moves the vertices and keeps the triangles, in linear time. Only the position fields are read, and the
/// vertex count must stay the same. Every scene that places the mesh shows the change. A large
/// deformation makes queries slower, never wrong: see plumb_info.wear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_refit(
    mesh: *mut plumb_mesh,
    geometry: *const plumb_geometry,
) -> plumb_status {
    guarded(|_| {
        let mesh = handles::get::<Mesh, _>(mesh, "mesh")?;
        // SAFETY: the host vouches for its pointers.
        let positions = unsafe { host::sized(geometry, "geometry")?.vertex_array().view() }?;
        mesh.refit_strided(positions)
    })
}

/// Gives the mesh new triangles, or for a NULL geometry a fresh tree over its present ones. Every scene
/// that places the mesh shows the change. NULL options keep the mesh's tree kind and leaf size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_mesh_rebuild(
    mesh: *mut plumb_mesh,
    geometry: *const plumb_geometry,
    options: *const plumb_build_options,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let mesh = handles::get::<Mesh, _>(mesh, "mesh")?;
        let geometry = (!geometry.is_null()).then(|| plumb_geometry::view(geometry)).transpose()?;
        with_build_options(call, options, |options| mesh.rebuild(geometry.as_ref(), options))
    })
}

/// The library tells solids from sheets by their openings.
pub const PLUMB_SHELLS_AUTO: u32 = 0;
/// Every shell is closed across its openings, however large, unless it is flat.
pub const PLUMB_SHELLS_SOLID: u32 = 1;
/// No shell has an inside, not even a closed one.
pub const PLUMB_SHELLS_SHEET: u32 = 2;

/// Says what a mesh's shells are, as one of PLUMB_SHELLS_*, for a host that knows. It holds through refits
/// and rebuilds, and every scene that places the mesh shows the change.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_mesh_set_shells(mesh: *mut plumb_mesh, shells: u32) -> plumb_status {
    guarded(|_| {
        let mesh = handles::get::<Mesh, _>(mesh, "mesh")?;
        mesh.set_shells(host::choice(shells, &[Shells::Unknown, Shells::Solid, Shells::Sheet], "shells")?)
    })
}

/// Destroys the handle. Scenes that place the mesh keep its triangles. NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_mesh_destroy(mesh: *mut plumb_mesh) -> plumb_status {
    guarded(|_| handles::destroy::<Mesh, _>(mesh, "mesh"))
}
