//! The host's arrays in every format and stride, and buffers that are too short.

use std::ptr::{null, null_mut};

use plumbray::QueryOptions;
use plumbray_kit::aim::hard_ray;
use plumbray_kit::answers::Answers;
use plumbray_kit::api::*;
use plumbray_kit::models::cube;
use plumbray_kit::models::shapes::ball;
use plumbray_kit::random::for_seeds;
use plumbray_kit::sized;

use super::twins::{answers_of, c_rays, hits, lists};
use crate::support::assert_fails;
use crate::support::c::down;

/// Each vertex's bytes, then `padding` bytes that would read as NaN. It starts at an odd address.
fn vertex_buffer(positions: &[[f64; 3]], format: u32, padding: usize) -> Vec<u8> {
    let bytes = |value: f64| match format {
        PLUMB_POSITION_F32 => (value as f32).to_ne_bytes().to_vec(),
        _ => value.to_ne_bytes().to_vec(),
    };
    let vertex = |position: &[f64; 3]| position.map(bytes).concat().into_iter().chain(vec![0xFF; padding]);
    [0xFF].into_iter().chain(positions.iter().flat_map(vertex)).collect()
}

#[test]
fn every_format_and_stride_gives_the_same_bits() {
    for_seeds(3, |rng| {
        let mut shape = ball(rng, 5);
        shape.positions.as_flattened_mut().iter_mut().for_each(|value| *value = f64::from(*value as f32));
        let facets = shape.facets();
        let rays: Vec<_> = (0..50).map(|_| hard_ray(rng, &facets)).collect();
        let expected = Answers::of(&shape.build(&Default::default()), &rays, &QueryOptions::default());
        let c_rays = c_rays(&rays);
        let (soup, short): (_, Vec<_>) =
            (shape.unwelded(), shape.triangles.iter().map(|t| t.map(|at| at as u16)).collect());
        let mut with_u16 = *shape.c_geometry().raw();
        (with_u16.index_format, with_u16.indices) = (PLUMB_INDEX_U16, short.as_ptr().cast());
        let layouts = [
            (*shape.c_geometry().raw(), &shape),
            (with_u16, &shape),
            (*Geometry::soup(&soup.positions).raw(), &soup),
        ];

        for (layout, source) in layouts {
            for (position_format, size) in [(PLUMB_POSITION_F64, 24), (PLUMB_POSITION_F32, 12)] {
                for (position_stride, padding) in [(0, 0), (size, 0), (size + 5, 5), (size + 24, 24)] {
                    let mut buffer = vertex_buffer(&source.positions, position_format, padding);
                    let positions = buffer[1..].as_ptr().cast();
                    // SAFETY: the buffer and the indices outlive every use of the geometry.
                    let geometry = unsafe {
                        Geometry::from_raw(plumb_geometry {
                            position_format,
                            position_stride,
                            positions,
                            ..layout
                        })
                    };
                    let mesh = Mesh::new(&geometry, &Build::default()).unwrap();
                    // SAFETY: `gather` gives the room that it states.
                    let all = gather(rays.len(), |out, capacity, offsets| unsafe {
                        plumb_raycast_geometry_all(
                            geometry.raw(),
                            c_rays.as_ptr(),
                            rays.len(),
                            null(),
                            out,
                            capacity,
                            offsets,
                        )
                    });
                    let unbuilt = Answers {
                        first: hits(geometry.raycast(&c_rays, &Query::default()).unwrap()),
                        all: lists(all.unwrap(), hits),
                        any: expected.any.clone(),
                    };
                    // The library has made its own copy.
                    buffer.fill(0);
                    let context = format!("format {position_format}, stride {position_stride}");
                    unbuilt.assert_same(&expected, &rays, &context);
                    answers_of(&mesh, &c_rays, &Query::default()).assert_same(&expected, &rays, &context);
                }
            }
        }
    });
}

#[test]
fn a_strided_f32_attribute_is_written_only_for_its_own_mesh() {
    let (mesh, other, scene) =
        (cube().c_mesh(), cube().unwelded().c_mesh(), Scene::new(&Build::default()).unwrap());
    scene.add(&mesh, Tags::default(), &IDENTITY).unwrap();
    scene.add(&other, Tags::default(), &translation([2.0, 0.0, 0.0])).unwrap();
    let hits = scene.raycast(&[down(0.25, 0.5, 3.0), down(2.25, 0.5, 3.0)], &Query::default()).unwrap();
    let vertices: Vec<_> =
        cube().positions.iter().map(|&[x, y, _]| [x as f32, 8.0 * y as f32, f32::NAN]).collect();
    let attribute = sized!(plumb_attribute {
        format: PLUMB_POSITION_F32,
        components: 2,
        values: vertices.as_ptr().cast(),
        stride: 12,
        vertex_count: 8,
        mesh: mesh.handle(),
    });
    let mut out = [-1.0; 4];
    // SAFETY: there are two numbers for each hit, and a stride for each vertex.
    check(unsafe { plumb_interpolate(scene.target(), hits.as_ptr(), 2, &attribute, out.as_mut_ptr()) })
        .unwrap();
    assert_eq!(out, [0.25, 4.0, -1.0, -1.0]);
}

#[test]
fn short_buffers_for_a_mesh_are_left_alone() {
    let mut shape = plumbray_kit::models::soup([[[0.0; 3]; 3]; 2]);
    shape.parts = vec![plumbray::Part { first_triangle: 0, triangle_count: 0, tag: 0 }; 3];
    let mesh = shape.c_mesh();
    let (mut counts, mut indices) = (plumb_mesh_counts { triangle_count: 1, ..Default::default() }, [7; 3]);
    // SAFETY: there is room for the one triangle that is stated.
    let status = unsafe {
        plumb_mesh_get_arrays(mesh.handle(), &mut counts, null_mut(), indices.as_mut_ptr(), null_mut())
    };
    assert_eq!((status, indices), (PLUMB_ERROR_BUFFER_TOO_SMALL, [7; 3]));
    assert_eq!(counts, plumb_mesh_counts { vertex_count: 6, triangle_count: 2, part_count: 3 });
    mesh.destroy().unwrap();
    // SAFETY: there are no arrays.
    let status =
        unsafe { plumb_mesh_get_arrays(mesh.handle(), &mut counts, null_mut(), null_mut(), null_mut()) };
    assert_fails(check(status), PLUMB_ERROR_INVALID_HANDLE, &[]);
}
