//! Callers built against an older or a newer header.

use std::mem::offset_of;
use std::ptr::{self, null, null_mut};

use plumbray_kit::api::*;
use plumbray_kit::models::cube;
use plumbray_kit::sized;

use crate::support::assert_fails;
use crate::support::c::{down, one_cube};

/// A struct as a newer header has it.
#[repr(C)]
struct Newer<T> {
    known: T,
    extra: [u8; 16],
}

/// Calls with `value` claiming `size` bytes, and with `extra` in each byte after the known ones.
fn claim<T>(
    value: T,
    size: usize,
    extra: u8,
    call: impl Fn(*mut T) -> plumb_status,
) -> (Result<()>, Newer<T>) {
    let mut newer = Newer { known: value, extra: [extra; 16] };
    let pointer = ptr::from_mut(&mut newer).cast::<T>();
    // SAFETY: each struct given here starts with its `struct_size`.
    unsafe { pointer.cast::<u32>().write(size as u32) };
    (check(call(pointer)), newer)
}

#[track_caller]
fn check_input<T: Copy>(value: T, call: impl Fn(*mut T) -> plumb_status) {
    let with = |size, extra| claim(value, size, extra, &call).0;
    assert_fails(with(0, 0), PLUMB_ERROR_INVALID_ARGUMENT, &["struct_size"]);
    assert_fails(with(size_of::<Newer<T>>(), 1), PLUMB_ERROR_INVALID_ARGUMENT, &[]);
    assert_eq!([with(size_of::<T>(), 1), with(size_of::<Newer<T>>(), 0)], [Ok(()), Ok(())]);
}

#[test]
fn a_larger_input_is_fine_only_if_the_rest_is_zero() {
    let ((mesh, scene, _), shape) = (one_cube(), cube());
    let (mesh, target, ray) = (mesh.handle(), scene.target(), down(0.25, 0.5, 9.0));
    let attribute = sized!(plumb_attribute { values: shape.positions.as_ptr().cast(), vertex_count: 8 });
    // SAFETY: every pointer is NULL, or to as much as its `struct_size` claims.
    unsafe {
        let cast = |options: *const plumb_query_options| plumb_raycast_any(target, &ray, 1, options, &mut 0);
        check_input(*shape.c_geometry().raw(), |geometry| plumb_mesh_rebuild(mesh, geometry, null()));
        check_input(sized!(plumb_build_options {}), |options| plumb_mesh_rebuild(mesh, null(), options));
        check_input(sized!(plumb_placement {}), |at| plumb_scene_add(scene.handle(), mesh, at, &mut 0));
        check_input(sized!(plumb_query_options {}), |options| cast(options));
        check_input(sized!(plumb_filter {}), |filter| cast(&sized!(plumb_query_options { filter })));
        check_input(attribute, |attribute| plumb_interpolate(target, null(), 0, attribute, null_mut()));
    }
}

#[test]
fn a_smaller_input_is_read_no_further() {
    let ((_, scene, _), shape) = (one_cube(), cube());
    let (ray, wild) = (down(0.25, 0.5, 9.0), ptr::without_provenance::<u8>(8));
    let options = sized!(plumb_query_options { cull: PLUMB_CULL_FRONT, filter: wild.cast() });
    let geometry = plumb_geometry { parts: wild.cast(), part_count: 5, ..*shape.c_geometry().raw() };
    let mut hits = [plumb_hit::default(); 2];
    let out = hits.as_mut_ptr();
    // SAFETY: the wild pointers lie past each `struct_size`.
    unsafe {
        let on_scene = |options: *mut _| plumb_raycast(scene.target(), &ray, 1, options, out);
        claim(options, offset_of!(plumb_query_options, filter), 1, on_scene).0.unwrap();
        let on_geometry = |geometry: *mut _| plumb_raycast_geometry(geometry, &ray, 1, null(), out.add(1));
        claim(geometry, offset_of!(plumb_geometry, parts), 1, on_geometry).0.unwrap();
    }
    assert_eq!(hits.map(|hit| hit.t), [9.0, 8.0]);
}

#[test]
fn an_output_is_written_only_as_far_as_its_size() {
    let (mesh, scene, instance) = one_cube();
    // SAFETY: every pointer is to as much as its `struct_size` claims.
    let (info, triangle, placement) = unsafe {
        (
            |out| plumb_get_info(mesh.target(), out),
            |out| plumb_get_triangle(mesh.target(), 0, 2, out),
            |out| plumb_scene_get_instance(scene.handle(), instance, out),
        )
    };
    let size = offset_of!(plumb_info, triangle_count);
    let (result, Newer { known, .. }) = claim(sized!(plumb_info { triangle_count: 99 }), size, 1, info);
    assert_eq!(
        (result, known.struct_size as usize, known.vertex_count, known.triangle_count),
        (Ok(()), size, 8, 99)
    );

    let (result, Newer { known, .. }) =
        claim(sized!(plumb_triangle {}), offset_of!(plumb_triangle, corners), 1, triangle);
    assert_eq!((result, known.vertices, array(known.corners[0])), (Ok(()), [4, 5, 7], [0.0; 3]));

    let (result, newer) =
        claim(sized!(plumb_instance_info {}), size_of::<Newer<plumb_instance_info>>(), 0, placement);
    assert_eq!((result, newer.known.element, newer.extra), (Ok(()), 1, [0; 16]));

    assert_fails(claim(plumb_info::default(), 0, 0, info).0, PLUMB_ERROR_INVALID_ARGUMENT, &["struct_size"]);
}
