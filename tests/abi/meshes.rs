//! The ways to hand over triangles, and what the library tells of them.

use plumbray_kit::api::*;

use crate::support::aim::hard_ray;
use crate::support::answers::Answers;
use crate::support::random::{Rng, for_seeds};
use crate::support::shapes::{ball, cube, terrain};
use crate::support::{TREES, assert_fails, down, first};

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
        let expected = Answers::of(&shape.mesh(), &rays, &Query::default());
        let (soup, short): (_, Vec<_>) =
            (shape.unwelded(), shape.triangles.iter().map(|t| t.map(|at| at as u16)).collect());
        let mut with_u16 = *shape.geometry().raw();
        (with_u16.index_format, with_u16.indices) = (PLUMB_INDEX_U16, short.as_ptr().cast());
        let layouts = [
            (*shape.geometry().raw(), &shape),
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
                    let unbuilt = Answers {
                        first: geometry.raycast(&rays, &Query::default()).unwrap(),
                        all: geometry.raycast_all(&rays, &Query::default()).unwrap(),
                        any: expected.any.clone(),
                    };
                    // The library has made its own copy.
                    buffer.fill(0);
                    let context = format!("format {position_format}, stride {position_stride}");
                    unbuilt.assert_same(&expected, &rays, &context);
                    Answers::of(&mesh, &rays, &Query::default()).assert_same(&expected, &rays, &context);
                }
            }
        }
    });
}

#[test]
fn parts_tag_their_triangles_and_leave_out_the_rest() {
    let mut shape = cube();
    let part = |first_triangle, triangle_count, tag| plumb_part { first_triangle, triangle_count, tag };
    // Out of order, one of them empty, and without the top.
    shape.parts = vec![part(4, 8, 70), part(2, 0, 80), part(0, 2, u64::MAX)];
    let mesh = shape.mesh();
    let hit = first(&mesh, down(0.25, 0.5, 3.0)).unwrap();
    assert_eq!((hit.t, hit.triangle, hit.part, hit.part_tag), (3.0, 0, 2, u64::MAX));
    let part_of =
        |triangle| mesh.triangle(0, triangle).map(|triangle| (triangle.part, triangle.part_tag)).unwrap();
    assert_eq!([1, 2, 11].map(part_of), [(2, u64::MAX), (PLUMB_NO_PART, 0), (0, 70)]);
    assert_eq!(mesh.info().unwrap().part_count, 3);
}

#[test]
fn a_mesh_gives_back_its_triangles_in_the_hosts_numbering() {
    let shape = ball(&mut Rng::with_seed(0), 6);
    let mesh = shape.mesh();
    for (at, vertices) in shape.triangles.iter().enumerate() {
        let triangle = mesh.triangle(0, at as u32).unwrap();
        assert_eq!((triangle.vertices, triangle.corners.map(array)), (*vertices, shape.corners(at)));
    }
    assert_fails(mesh.triangle(0, 144), PLUMB_ERROR_INVALID_ARGUMENT, &["144"]);
}

#[test]
fn info_describes_the_mesh_and_its_tree() {
    let ground = terrain(&mut Rng::with_seed(0), 32);
    for tree in TREES {
        let info = |max_leaf_triangles| {
            ground.build(&Build { max_leaf_triangles, ..Build::tree(tree) }).info().unwrap()
        };
        let (fine, coarse) = (info(1), info(32));
        assert_eq!((fine.vertex_count, fine.triangle_count, fine.part_count), (33 * 33, 2048, 0));
        assert_eq!([fine.bounds.min, fine.bounds.max].map(array), [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0625]]);
        assert!(fine.memory_bytes > 33 * 33 * 24);
        if tree == PLUMB_TREE_NONE {
            assert_eq!((fine.node_count, fine.depth), (0, 0));
        } else {
            assert!(fine.node_count > coarse.node_count && coarse.depth > 0, "{fine:?}\n{coarse:?}");
        }
    }
}

#[test]
fn closed_means_no_open_edge_once_equal_positions_are_one() {
    let mut open = cube();
    open.triangles.pop();
    let mut signed_zeros = cube().unwelded();
    signed_zeros.positions[0] = [-0.0; 3];
    let closed =
        [cube(), cube().unwelded(), signed_zeros, open].map(|shape| shape.mesh().info().unwrap().flags);
    assert_eq!(closed, [PLUMB_INFO_CLOSED, PLUMB_INFO_CLOSED, PLUMB_INFO_CLOSED, PLUMB_INFO_REPAIRED]);
}
