//! Reading back what a mesh or a scene holds.

use super::boundary::handles;
use super::boundary::host::{self, growable};
use super::boundary::{Bodies, Query, guarded};
use super::{
    plumb_box, plumb_instance, plumb_mesh, plumb_scene, plumb_status, plumb_target, plumb_transform,
    plumb_vec3,
};
use crate::bvh::{Bvh, Tree, TriangleSource};
use crate::error::Result;
use crate::job::Job;
use crate::live::LiveScene;
use crate::mesh::{Closure, Shape, Surface};
use crate::query::Target;
use crate::scene::State;
use std::mem::offset_of;

/// A mesh with no open edge, once equal positions count as one vertex.
pub const PLUMB_INFO_CLOSED: u32 = 1u32;
/// A mesh whose solids had cracks or openings, which queries take as closed.
pub const PLUMB_INFO_REPAIRED: u32 = 2u32;
/// The part of a triangle that is in none.
pub const PLUMB_NO_PART: u32 = 0xFFFF_FFFFu32;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_info {
    pub struct_size: u32,
    /// PLUMB_INFO_* bits.
    pub flags: u32,
    /// The most nodes on a way to a triangle.
    pub depth: u32,
    pub reserved: u32,
    /// For a scene, this and the next two count a mesh once for each instance.
    pub vertex_count: u64,
    pub part_count: u64,
    pub triangle_count: u64,
    /// 0 for a mesh.
    pub instance_count: u64,
    /// Nodes have up to eight children. A scene counts its own, not its meshes'.
    pub node_count: u64,
    /// A scene's includes each of its meshes once.
    pub memory_bytes: u64,
    /// Of the triangles that can be hit.
    pub bounds: plumb_box,
    /// How far refits have worn a mesh's tree: 1 when fresh, 2 when a ray is expected to meet twice as
    /// many boxes, which is a good time to rebuild. A scene gives the worst of its meshes.
    pub wear: f64,
    /// The shells that queries take for solids, for their cavities, and for sheets, which have no inside.
    /// A scene counts a mesh once for each instance.
    pub solid_count: u64,
    pub cavity_count: u64,
    pub sheet_count: u64,
}
growable!(plumb_info {
    flags,
    depth,
    reserved,
    vertex_count,
    part_count,
    triangle_count,
    instance_count,
    node_count,
    memory_bytes,
    bounds,
    wear,
    solid_count,
    cavity_count,
    sheet_count
});

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_triangle {
    pub struct_size: u32,
    /// Its part's index, or PLUMB_NO_PART.
    pub part: u32,
    pub part_tag: u64,
    pub vertices: [u32; 3],
    pub reserved: u32,
    /// In the target's coordinates, exactly as queries see them.
    pub corners: [plumb_vec3; 3],
}
growable!(plumb_triangle { part, part_tag, vertices, reserved, corners });

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_instance_info {
    pub struct_size: u32,
    pub model: u32,
    pub element: u64,
    pub category: i64,
    pub transform: plumb_transform,
    /// Of the placed triangles.
    pub bounds: plumb_box,
    /// The handle that it was added with, which is stale if the host has destroyed it.
    pub mesh: *mut plumb_mesh,
}
growable!(plumb_instance_info { model, element, category, transform, bounds, mesh });

/// Zero but for the counts of shells.
fn shells_of<'a>(shapes: impl Iterator<Item = &'a Shape>, job: &Job) -> Result<plumb_info> {
    let mut info = plumb_info::default();
    for shape in shapes {
        let material = shape.material(job)?;
        info.solid_count += (material.shell_count() - material.cavity_count()) as u64;
        info.cavity_count += material.cavity_count() as u64;
        info.sheet_count += material.sheet_count() as u64;
    }
    Ok(info)
}

fn mesh_info(shape: &Shape, tree: &Bvh, with_shells: bool, job: &Job) -> Result<plumb_info> {
    let shells = shells_of([shape].into_iter().filter(|_| with_shells), job)?;
    Ok(plumb_info {
        flags: u32::from(shape.seams(job)?.closure != Closure::Open) * PLUMB_INFO_CLOSED
            + u32::from(with_shells && shape.material(job)?.repaired().is_some()) * PLUMB_INFO_REPAIRED,
        depth: tree.tree.depth(),
        vertex_count: shape.positions().len() as u64,
        part_count: shape.parts().count() as u64,
        triangle_count: shape.count() as u64,
        node_count: tree.tree.node_count() as u64,
        memory_bytes: shape.memory_bytes() as u64,
        bounds: shape.bounds().into(),
        wear: tree.wear(),
        ..shells
    })
}

fn scene_info(state: &State, with_shells: bool, job: &Job) -> Result<plumb_info> {
    let shells = shells_of(state.instances().filter(|_| with_shells).map(|instance| &*instance.shape), job)?;
    let over_instances =
        |count: fn(&Shape) -> usize| state.instances().map(|instance| count(&instance.shape) as u64).sum();
    Ok(plumb_info {
        depth: state.layout().depth(),
        vertex_count: over_instances(|shape| shape.positions().len()),
        part_count: over_instances(|shape| shape.parts().count()),
        triangle_count: state.triangle_count() as u64,
        instance_count: state.instance_count() as u64,
        node_count: state.layout().trees().map(Tree::node_count).sum::<usize>() as u64,
        memory_bytes: state.memory_bytes() as u64,
        bounds: state.tight_bounds().into(),
        wear: state.shapes().map(Shape::wear).fold(1.0, f64::max),
        ..shells
    })
}

/// Describes a mesh or a scene; set out_info->struct_size first. Like a query, it does pending tree work.
/// It visits every instance of a scene, so it is not for every mouse move. It also finds the shells of each
/// mesh unless a query already has; a struct_size of offsetof(plumb_info, solid_count) spares that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_get_info(target: plumb_target, out_info: *mut plumb_info) -> plumb_status {
    // SAFETY: the host vouches for its pointer, and there are no options.
    guarded(|call| unsafe {
        host::fill_sized(out_info, "out_info", || {
            let with_shells =
                out_info.cast::<u32>().read_unaligned() as usize > offset_of!(plumb_info, solid_count);
            Query::run(call, target, std::ptr::null(), 0, |query, job| match query.target {
                Target::Mesh(shape, tree) => mesh_info(shape, tree, with_shells, job),
                Target::Scene(state) => scene_info(state, with_shells, job),
            })
        })
    })
}

/// Reads one triangle; set out_triangle->struct_size first. `instance` is 0 for a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_get_triangle(
    target: plumb_target,
    instance: plumb_instance,
    triangle: u32,
    out_triangle: *mut plumb_triangle,
) -> plumb_status {
    let read = || {
        let bodies = Bodies::of(target)?;
        let (body, _) = bodies.with_triangle(instance, triangle)?;
        let (part, part_tag) = body.part_of(triangle).unwrap_or((PLUMB_NO_PART, 0));
        let (vertices, corners) =
            (body.shape.triangles()[triangle as usize], body.triangle(triangle).0.map(Into::into));
        Ok(plumb_triangle { part, part_tag, vertices, corners, ..Default::default() })
    };
    // SAFETY: the host vouches for its pointer.
    guarded(|_| unsafe { host::fill_sized(out_triangle, "out_triangle", read) })
}

/// Reads an instance's placement and mesh; set out_info->struct_size first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_scene_get_instance(
    scene: *const plumb_scene,
    instance: plumb_instance,
    out_info: *mut plumb_instance_info,
) -> plumb_status {
    let read = || {
        let state = handles::get::<LiveScene, _>(scene, "scene")?.state();
        let instance = state.instance(instance)?;
        Ok(plumb_instance_info {
            struct_size: 0,
            model: instance.placement.model,
            element: instance.placement.element,
            category: instance.placement.category,
            transform: instance.placement.transform.into(),
            bounds: instance.tight_bounds().into(),
            mesh: handles::as_pointer(instance.mesh),
        })
    };
    // SAFETY: the host vouches for its pointer.
    guarded(|_| unsafe { host::fill_sized(out_info, "out_info", read) })
}
