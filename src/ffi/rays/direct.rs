//! Ray queries on triangles in the host's memory, with no handle and no tree.

use super::batch::Rays;
use super::plumb_ray;
use crate::error::{Error, Result};
use crate::ffi::boundary::{Call, Lists, guarded, host};
use crate::ffi::{plumb_geometry, plumb_hit, plumb_query_options, plumb_status, plumb_vec3};
use crate::job::Job;
use crate::mesh::Geometry;
use crate::query::ray::ClosestHit;

/// Checks the geometry and runs `task` on it.
///
/// # Safety
/// The pointers are as the C ABI describes them.
unsafe fn with_geometry(
    call: &Call,
    geometry: *const plumb_geometry,
    (rays, count): (*const plumb_ray, usize),
    options: *const plumb_query_options,
    task: impl FnOnce(&Geometry, Rays, &Job) -> Result<()>,
) -> Result<()> {
    // SAFETY: passed on.
    let (geometry, rays, options) = unsafe {
        (
            plumb_geometry::view(geometry)?,
            host::array(rays, count, "rays")?,
            host::sized_or_default(options, "options")?,
        )
    };
    let rays = Rays::new(rays, options.cull()?).each_testing(geometry.triangle_count);
    call.working(options.max_threads, (options.progress, options.user_data), |job| {
        geometry.check(job)?;
        job.expect(count);
        task(&geometry, rays, job)
    })
}

/// One ray against the triangle with these three corners, by the same rules and with the same bits as
/// every other ray query. `cull` is one of PLUMB_CULL_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_triangle(
    corners: *const plumb_vec3,
    ray: *const plumb_ray,
    cull: u32,
    out_hit: *mut plumb_hit,
) -> plumb_status {
    let given = [("corners", corners.is_null()), ("ray", ray.is_null()), ("out_hit", out_hit.is_null())];
    if let Some((name, _)) = given.into_iter().find(|&(_, is_null)| is_null) {
        return guarded(|_| Err(Error::NullPointer(name)));
    }
    let geometry = plumb_geometry {
        struct_size: size_of::<plumb_geometry>() as u32,
        positions: corners.cast(),
        vertex_count: 3,
        triangle_count: 1,
        ..Default::default()
    };
    let options = plumb_query_options {
        struct_size: size_of::<plumb_query_options>() as u32,
        cull,
        ..Default::default()
    };
    // SAFETY: the host vouches for three corners, one ray and one hit.
    unsafe { plumb_raycast_geometry(&geometry, ray, 1, &options, out_hit) }
}

/// plumb_raycast on a geometry where it lies. Each ray tests every triangle, so for more than a few rays
/// make a mesh. Filters do not apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_geometry(
    geometry: *const plumb_geometry,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let out = host::out_array(out_hits, count, "out_hits")?;
        with_geometry(call, geometry, (rays, count), options, |geometry, rays, job| {
            rays.answer(out, plumb_hit::invalid, job, |_, cast, job| {
                let mut first = ClosestHit::new();
                cast.against_geometry(geometry, &mut first, job)?;
                Ok(plumb_hit::new(first.hit(&cast.ray)))
            })
        })
    })
}

/// plumb_raycast_all on a geometry where it lies. Each ray tests every triangle. Filters do not apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_raycast_geometry_all(
    geometry: *const plumb_geometry,
    rays: *const plumb_ray,
    count: usize,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let out = Lists::new((out_hits, "out_hits"), capacity, out_offsets, count)?;
        with_geometry(call, geometry, (rays, count), options, |geometry, rays, job| {
            rays.list(out, job, |_, cast, all, job| cast.against_geometry(geometry, all, job))
        })
    })
}
