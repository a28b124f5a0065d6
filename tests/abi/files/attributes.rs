//! A bad normal, UV or colour costs only that value, on the triangles that use it.

use super::*;
use crate::support::down;

/// Two triangles' vertices, and the first normal and UV.
const START: &str = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 10 0 0\nv 14 0 0\nv 10 4 0\nvn 0 0 1\nvt 0.5 0.25\n";
const NORMAL: Option<[f64; 3]> = Some([0.0, 0.0, 1.0]);
const UV: Option<[f64; 3]> = Some([0.5, 0.25, 0.0]);

const BAD_VALUES: [&str; 14] = [
    "",
    "nan nan nan",
    "0 NaN 1",
    "inf 0 0",
    "0 0 -Infinity",
    "1e999 0 0",
    "-nan(ind) -nan(ind) -nan(ind)",
    "1.#QNAN 1.#QNAN 1.#QNAN",
    "1.#INF -1.#IND00 1.#INF 1.#INF",
    "0,5 0,5 0,5",
    "1.0f 1.0f 1.0f",
    "None None None",
    "0 \x01 1",
    "# none",
];

/// The value under each point, or none if all of its numbers are NaN.
#[track_caller]
fn values_at<const N: usize>(
    text: &str,
    which: LoadedAttribute,
    points: [(f64, f64); N],
) -> [Option<[f64; 3]>; N] {
    let mesh = load(text).unwrap();
    let hits = mesh.raycast(&points.map(|(x, y)| down(x, y, 9.0)), &QueryOptions::default()).unwrap();
    let values = mesh.interpolate_loaded(&hits, which).unwrap();
    std::array::from_fn(|index| {
        Some(values[index].to_array()).filter(|value| !value.iter().all(|x| x.is_nan()))
    })
}

#[track_caller]
fn on_both_triangles(text: &str, which: LoadedAttribute) -> [Option<[f64; 3]>; 2] {
    values_at(text, which, [(1.0, 1.0), (11.0, 1.0)])
}

#[test]
fn a_bad_colour_is_missing() {
    let text = |colour| {
        format!(
            "v 0 0 0 1 0 0\nv 4 0 0 {colour}\nv 0 4 0 1 0 0\nv 10 0 0 0 1 0\nv 14 0 0 0 1 0\nv 10 4 0 0 1 0\nf 1 2 3\nf 4 5 6"
        )
    };
    for colour in BAD_VALUES.into_iter().chain(["1", "nan", "1 0"]) {
        assert_eq!(
            on_both_triangles(&text(colour), LoadedAttribute::Color),
            [None, Some([0.0, 1.0, 0.0])],
            "{colour}"
        );
    }
    for colour in ["1 0 0 nan", "1 0 0 1 1 1", "1 0 0#red"] {
        assert_eq!(on_both_triangles(&text(colour), LoadedAttribute::Color)[0], Some([1.0, 0.0, 0.0]));
    }
    assert_eq!(on_both_triangles(&text("1e30 0 0"), LoadedAttribute::Color)[0], Some([2.5e29, 0.0, 0.0]));
}

#[test]
fn a_bad_normal_or_uv_is_missing_and_keeps_its_number() {
    let text = |normal, uv| {
        format!(
            "{START}vn {normal}\nvt {uv}\nvn 0 0 1\nvt 0.5 0.25\nf 1/1/1 2/2/2 3/1/1\nf 4/3/3 5/3/3 6/-1/-1"
        )
    };
    let both = |text: String| {
        [LoadedAttribute::Normal, LoadedAttribute::Uv].map(|which| on_both_triangles(&text, which))
    };
    for bad in BAD_VALUES {
        assert_eq!(both(text(bad, "0.5 0.25")), [[None, NORMAL], [UV, UV]], "{bad}");
        assert_eq!(both(text("0 0 1", bad)), [[NORMAL, NORMAL], [None, UV]], "{bad}");
    }
    assert_eq!(both(text("0 1", "0.5 0.25 0 7")), [[None, NORMAL], [UV, UV]]);
}

#[test]
fn a_bad_index_costs_only_its_attribute_on_its_triangle() {
    let indices = ["", "0", "2", "-2", "2147483647", "-2147483648", "4294967295", "1.0", "nan"];
    let corners =
        indices.iter().flat_map(|bad| [(format!("/{bad}/1"), NORMAL, None), (format!("/1/{bad}"), None, UV)]);
    for (fields, normal, uv) in corners.chain([("".into(), None, None), ("/1".into(), None, UV)]) {
        for bad_vertex in 1..=3 {
            let face = [1, 2, 3]
                .map(|vertex| format!("{vertex}{}", if vertex == bad_vertex { &fields } else { "/1/1" }));
            let text = format!("{START}f {}\nf 4/1/1 5/1/1 6/1/1", face.join(" "));
            assert_eq!(on_both_triangles(&text, LoadedAttribute::Normal), [normal, NORMAL], "{face:?}");
            assert_eq!(on_both_triangles(&text, LoadedAttribute::Uv), [uv, UV], "{face:?}");
        }
    }
}

#[test]
fn values_stay_with_their_corners_when_a_face_of_mixed_forms_is_cut() {
    // A dart, whose only right cut is from (2, 2) to (0, 0). The tip at (0, 8) has no normal.
    let mut corners = ["1//1", "2//1", "3", "4//1"];
    for _ in 0..4 {
        let text = format!("v 8 0 0\nv 2 2 0\nv 0 8 0\nv 0 0 0\nvn 0 0 1\nf {}\n", corners.join(" "));
        let values = values_at(&text, LoadedAttribute::Normal, [(4.0, 1.0), (1.0, 4.0), (3.0, 3.0)]);
        assert_eq!(values, [NORMAL, None, Some([0.0; 3])]);
        corners.rotate_left(1);
    }
}
