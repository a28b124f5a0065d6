//! Paths, reading back, and progress.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use plumbray::ffi::{
    PLUMB_ERROR_CANCELLED, PLUMB_ERROR_FORMAT, PLUMB_ERROR_INVALID_ARGUMENT, PLUMB_ERROR_IO,
};

use super::*;
use crate::support::top;

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

#[test]
fn the_content_tells_the_format_and_errors_name_the_path() {
    let path = Path::new(FOLDER).join("Gebäude 月.OBJ");
    let from_file = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Mesh::load(&path, &BuildOptions::default())
    };
    assert_eq!(top(&from_file(&binary_stl(b"", &strip(2))).unwrap()), Some(-0.5));
    assert_fails(from_file(b"v 1 2"), PLUMB_ERROR_FORMAT, &["Gebäude 月.OBJ: line 1"]);
    fs::remove_file(&path).unwrap();
    assert_fails(Mesh::load(&path, &BuildOptions::default()), PLUMB_ERROR_IO, &["Gebäude 月.OBJ"]);
    assert_fails(
        Mesh::load(Path::new(FOLDER), &BuildOptions::default()),
        PLUMB_ERROR_IO,
        &["not a regular file"],
    );
}

#[test]
fn any_mesh_is_read_back() {
    let part = |first_triangle, triangle_count, tag| Part { first_triangle, triangle_count, tag };
    let arrays = MeshArrays {
        positions: strip(2).concat(),
        triangles: vec![[5, 1, 2], [0, 3, 4]],
        parts: vec![part(1, 1, 70), part(0, 0, 0), part(0, 1, 90)],
    };
    let geometry = Geometry::new(&arrays.positions, &arrays.triangles).with_parts(&arrays.parts);
    let mesh = Mesh::new(&geometry, &BuildOptions::default()).unwrap();
    assert_eq!((&mesh.arrays().unwrap(), mesh.part_name(2).unwrap().as_str()), (&arrays, ""));
    assert_fails(mesh.part_name(3), PLUMB_ERROR_INVALID_ARGUMENT, &["no part 3"]);
}

#[test]
fn reading_reports_progress_and_can_be_cancelled() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -1 -2 -3\n".repeat(20_000);
    for bytes in [obj.into_bytes(), ascii_stl("", &strip(5000)).into_bytes(), binary_stl(b"", &strip(20_000))]
    {
        let heard = RefCell::new(Vec::new());
        let listen = |fraction| {
            heard.borrow_mut().push(fraction);
            false
        };
        Mesh::load_memory(&bytes, &BuildOptions { progress: Some(&listen), ..BuildOptions::default() })
            .unwrap();
        let heard = heard.into_inner();
        assert!(heard.is_sorted() && heard.contains(&0.2), "{heard:?}");
        assert!(heard.iter().any(|fraction| (0.05..0.15).contains(fraction)), "{heard:?}");
        let cancelled = Mesh::load_memory(
            &bytes,
            &BuildOptions { progress: Some(&|done| done > 0.05), ..BuildOptions::default() },
        );
        assert_fails(cancelled, PLUMB_ERROR_CANCELLED, &[]);
    }
}
