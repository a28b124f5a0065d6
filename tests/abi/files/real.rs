//! Files that real programs wrote, against what another reader found in them.

use std::fs;

use plumbray_kit::models::{Bounds, shared_folder};

use super::*;

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared files")]
fn shared_files_and_their_variants_match_the_expected_figures() {
    let folder = shared_folder().join("formats");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let (name, expected) = row.split_once('\t').unwrap();
        let mesh = Mesh::load(&folder.join(name), &BuildOptions::tree(TreeKind::None)).unwrap();
        let triangles = corners_of(&mesh);
        let area = triangles.iter().map(|corners| area_vector(corners).length()).sum();
        let bounds: Bounds = triangles.as_flattened().iter().map(|&corner| corner.into()).collect();
        let found =
            [&[triangles.len() as f64, area][..], &bounds.min.to_array(), &bounds.max.to_array()].concat();
        for (found, expected) in found.into_iter().zip(expected.split('\t')) {
            let expected: f64 = expected.parse().unwrap();
            let agrees =
                (found - expected).abs() <= 1e-8 * expected.abs() || expected.is_nan() && bounds.is_empty();
            assert!(agrees, "{name}: {found} is not {expected}");
        }

        let text = fs::read_to_string(folder.join(name)).ok();
        if let Some(text) = text.filter(|text| text.len() < 200_000 && !text.contains('\0')) {
            for variant in variants(&text) {
                let variant = load(variant).unwrap();
                assert!(corners_of(&variant) == triangles && parts(&variant) == parts(&mesh), "{name}");
            }
            assert!(corners(text.to_uppercase()) == triangles, "{name}");
        }
    }
}
