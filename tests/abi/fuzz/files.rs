//! The calls that load files and read meshes back. The files' contents have a fuzzer of their own.

use std::ffi::c_char;
use std::fs;

use plumbray_kit::api::*;
use plumbray_kit::random::Draw;

use super::caller::Caller;
use super::calls::calls;
use super::handles::{Kind, created};

const OBJ: &str = "o roof\nv -2 -2 0 1 0 0\nv 2 -2 0 0 1 0\nv 2 2 0 0 0 1\nv -2 2 1 1 1 1\nvt 0 1\nvn 0 0 1\n\
    f 1/1/1 2/1/1 3/1/1\ng eaves\nf 1 3 4\n";
const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex -2 -2 0\nvertex 2 -2 0\nvertex 0 2 0\nendloop\n\
    endfacet\nendsolid a\n";

fn contents(c: &mut Caller) -> Vec<u8> {
    let binary_stl = [&[0; 80][..], &[1, 0, 0, 0], &[0; 50]].concat();
    let mut bytes = c.rng.pick(&[OBJ.into(), OBJ.into(), STL.into(), binary_stl]);
    let cut = c.rng.usize(..bytes.len());
    bytes.truncate(c.usually(usize::MAX, &[cut]));
    bytes
}

/// Of a file that it writes, or else missing, a folder, empty, not UTF-8 or far too long.
fn path(c: &mut Caller) -> *const c_char {
    let folder = env!("CARGO_TARGET_TMPDIR");
    let file = format!("{folder}/fuzzed-mesh");
    fs::write(&file, contents(c)).unwrap();
    let [missing, long] = [1, 3000].map(|length| format!("{file}{}", "é".repeat(length)).into_bytes());
    let bad = [missing, folder.into(), Vec::new(), [file.as_bytes(), &[0xFF]].concat(), long];
    let mut path = c.usually(file.into_bytes(), &bad);
    path.push(0);
    c.array(&path).cast()
}

fn counts(c: &mut Caller, room: usize) -> *mut plumb_mesh_counts {
    let [vertex_count, triangle_count, part_count] = [(); 3].map(|()| c.usually(room, &[0]));
    c.array(&[plumb_mesh_counts { vertex_count, triangle_count, part_count }]).cast_mut()
}

calls! { c:
    { let out = c.room(1); }
    plumb_mesh_load(path(c), c.build_options(), out) => created(Kind::Mesh, out);

    { let (bytes, out) = (contents(c), c.room(1)); }
    plumb_mesh_load_memory(c.array(&bytes).cast(), c.count(bytes.len()), c.build_options(), out)
        => created(Kind::Mesh, out);

    { let n = c.rng.pick(&[2, 12, 200]); }
    plumb_mesh_get_arrays(c.mesh(), counts(c, n), c.room(n), c.room(3 * n), c.room(n));

    { let n = c.rng.usize(..9); }
    plumb_mesh_get_part_name(c.mesh(), c.choice(2), c.room(n), c.count(n), c.room(1));

    { let (target, n) = (c.target(), c.batch()); }
    plumb_interpolate_loaded(target, c.hits(target, n), c.count(n), c.choice(3), c.room(n));
}
