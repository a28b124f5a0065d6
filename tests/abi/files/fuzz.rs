//! Damaged files give a whole mesh or a located refusal, and nothing else.

use plumbray::ffi::{PLUMB_ERROR_FORMAT, PLUMB_ERROR_LIMIT_EXCEEDED};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;
use crate::support::down;

const OBJ: &str = "mtllib a.mtl\no é\nv 0 0 0 1 0 0\nv 4 0 0\nv 1 1 0 1\nv 0 4 0\nv -1 2e0 0\nvt 0 0\nvt 1 .5\nvn 0 0 1\n\
    g a b\nf 2/1/1 3/2/1 \\\n4/1/1 5/2/1 1/1/1\ng\nf -1//1 -2//1 -3//1 # note\nl 1 2\nf 1 2 3 4\n";

const SCRAPS: &str = "\n|\r| |\\\n|/|-|0|1|9999999999|-2147483648|1e99|nan|,|#|\0|é|\u{feff}|v |vt |vn |f |g |o |\
    solid |end|endsolid |facet |normal |vertex |endloop |endfacet |color ";

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let start = rng.usize(..=bytes.len());
    let longest = rng.pick(&[1, 4, 60]);
    let span = start..rng.usize(start..=bytes.len().min(start + longest));
    match rng.u8(..8) {
        0 => bytes.truncate(start),
        1 => _ = bytes.drain(span),
        2 | 3 => rng.fill(&mut bytes[span]),
        4 => {
            let (copy, to) = (bytes[span].to_vec(), rng.usize(..=bytes.len()));
            bytes.splice(to..to, copy);
        }
        _ => _ = bytes.splice(span, rng.pick(&SCRAPS.split('|').collect::<Vec<_>>()).bytes()),
    }
}

fn fuzz(originals: &[Vec<u8>]) {
    let mut outcomes = [0; 2];
    for_seeds(20_000, |rng| {
        let mut bytes = rng.pick(originals);
        (0..rng.u8(1..4)).for_each(|_| damage(rng, &mut bytes));
        let loaded = load(&bytes);
        outcomes[usize::from(loaded.is_ok())] += 1;
        match loaded {
            Ok(mesh) => assert_whole(&mesh),
            Err(error) => {
                let error = plumbray_kit::api::Error::from(error);
                assert!([PLUMB_ERROR_FORMAT, PLUMB_ERROR_LIMIT_EXCEEDED].contains(&error.status), "{error}");
                assert!(error.message.starts_with("line ") || error.message.starts_with("byte "), "{error}");
            }
        }
    });
    let [refused, loaded] = outcomes;
    assert!(
        refused + loaded < 100 || refused.min(loaded) > (refused + loaded) / 50,
        "lopsided: {outcomes:?}"
    );
}

fn assert_whole(mesh: &Mesh) {
    let MeshArrays { positions, triangles, parts: ranges } = mesh.arrays().unwrap();
    Mesh::new(&Geometry::new(&positions, &triangles).with_parts(&ranges), &BuildOptions::default()).unwrap();
    let in_parts: u32 = ranges.iter().map(|part| part.triangle_count).sum();
    assert!(parts(mesh).is_empty() || in_parts as usize == triangles.len());
    let hits = mesh.raycast_all(&[down(0.25, 0.5, 9.0)], &QueryOptions::default()).unwrap().items;
    for which in [LoadedAttribute::Normal, LoadedAttribute::Uv, LoadedAttribute::Color] {
        mesh.interpolate_loaded(&hits, which).unwrap();
    }
}

#[test]
fn obj() {
    fuzz(&variants(OBJ));
}

#[test]
fn text_stl() {
    fuzz(&variants(&(ascii_stl("é a", &strip(2)) + &ascii_stl("", &strip(1)))));
}

#[test]
fn binary() {
    fuzz(&[binary_stl(b"solid", &strip(3)), binary_stl(&[0; 80], &strip(1))]);
}
