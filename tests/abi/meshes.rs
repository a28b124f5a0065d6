//! Parts, and what the library tells of a mesh.

use plumbray::ffi::PLUMB_ERROR_INVALID_ARGUMENT;
use plumbray::*;
use plumbray_kit::models::cube;
use plumbray_kit::models::shapes::{ball, terrain};
use plumbray_kit::random::Rng;

use crate::support::{TREES, assert_fails, closed_and_repaired, down, first};

#[test]
fn parts_tag_their_triangles_and_leave_out_the_rest() {
    let mut shape = cube();
    let part = |first_triangle, triangle_count, tag| Part { first_triangle, triangle_count, tag };
    // Out of order, one of them empty, and without the top.
    shape.parts = vec![part(4, 8, 70), part(2, 0, 80), part(0, 2, u64::MAX)];
    let mesh = shape.mesh();
    let hit = first(&mesh, down(0.25, 0.5, 3.0)).unwrap();
    assert_eq!((hit.t, hit.triangle, hit.part, hit.part_tag), (3.0, 0, 2, u64::MAX));
    let part_of =
        |triangle| mesh.triangle(0, triangle).map(|triangle| (triangle.part, triangle.part_tag)).unwrap();
    assert_eq!([1, 2, 11].map(part_of), [(2, u64::MAX), (Hit::NO_PART, 0), (0, 70)]);
    assert_eq!(mesh.info().unwrap().part_count, 3);
}

#[test]
fn a_mesh_gives_back_its_triangles_in_the_hosts_numbering() {
    let shape = ball(&mut Rng::with_seed(0), 6);
    let mesh = shape.mesh();
    for (at, vertices) in shape.triangles.iter().enumerate() {
        let triangle = mesh.triangle(0, at as u32).unwrap();
        assert_eq!(
            (triangle.vertices, triangle.corners.map(|it| it.to_array())),
            (*vertices, shape.triangle(at))
        );
    }
    assert_fails(mesh.triangle(0, 144), PLUMB_ERROR_INVALID_ARGUMENT, &["144"]);
}

#[test]
fn info_describes_the_mesh_and_its_tree() {
    let ground = terrain(&mut Rng::with_seed(0), 32);
    for tree in TREES {
        let info = |max_leaf_triangles| {
            ground.build(&BuildOptions { max_leaf_triangles, ..BuildOptions::tree(tree) }).info().unwrap()
        };
        let (fine, coarse) = (info(1), info(32));
        assert_eq!((fine.vertex_count, fine.triangle_count, fine.part_count), (33 * 33, 2048, 0));
        assert_eq!(
            [fine.bounds.min, fine.bounds.max].map(|it| it.to_array()),
            [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0625]]
        );
        assert!(fine.memory_bytes > 33 * 33 * 24);
        if tree == TreeKind::None {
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
        [cube(), cube().unwelded(), signed_zeros, open].map(|shape| closed_and_repaired(&shape.mesh()));
    assert_eq!(closed, [[true, false], [true, false], [true, false], [false, true]]);
}
