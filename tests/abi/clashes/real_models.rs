//! Each real model against itself: every verdict is decided, holds against short moves, and belongs to the shapes.

use std::collections::BTreeMap;

use plumbray_kit::models::changes::{Change, changed};
use plumbray_kit::models::{Model, shared_folder};
use plumbray_kit::oracle::clashes::lattice;
use plumbray_kit::random::effort;

use super::*;
use crate::support::SHARED_SCENES;

/// No round number, since models are full of overlaps that are.
const TOLERANCE: f64 = 0.0047;

fn read(name: &str) -> Model {
    Model::read(&shared_folder().join("scenes").join(name).with_extension("scene")).unwrap()
}

fn hard_pairs(model: &Model, tolerance: f64) -> BTreeMap<[u64; 2], Clash> {
    let search = ClashOptions { kinds: HARD, tolerance, ..ClashOptions::default() };
    let clashes = model.build(&BuildOptions::default()).unwrap().scene.clashes(&search).unwrap();
    for clash in &clashes {
        assert!(
            !clash.is_undecided && (clash.kinds.contains(DUPLICATE) || -clash.distance > tolerance),
            "{clash:?}"
        );
    }
    clashes.into_iter().map(|clash| ([clash.a.element, clash.b.element], clash)).collect()
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn a_railing_rests_on_its_slab() {
    let scene = read("duplex_arch").build(&BuildOptions::default()).unwrap().scene;
    assert_eq!(
        scene
            .element_distance(Element::new(0, 12184), Element::new(0, 6247), &everything(0.001))
            .unwrap()
            .kinds,
        TOUCH
    );
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn verdicts_change_only_at_the_edge_of_the_tolerance() {
    for name in SHARED_SCENES {
        let model = read(name);
        let [lenient, before, strict] = [1.02, 1.0, 0.98].map(|share| hard_pairs(&model, share * TOLERANCE));
        for change in [Change::Subdivided, Change::BakedOnTheMap, Change::Rounded] {
            let after = hard_pairs(&changed(&model, change).0, TOLERANCE);
            let lost = before.iter().filter(|(pair, _)| !after.contains_key(*pair));
            let changes =
                Vec::from_iter(lost.chain(after.iter().filter(|(pair, _)| !before.contains_key(*pair))));
            println!("{name}, {change:?}: {} of {} change", changes.len(), before.len());
            let is_off_the_edge = |pair| lenient.contains_key(pair) || !strict.contains_key(pair);
            assert!(
                !changes.iter().any(|(pair, _)| is_off_the_edge(*pair)),
                "{name}, {change:?}: {changes:?}"
            );
            assert!(changes.len() * 200 <= before.len(), "{name}, {change:?}: {changes:?}");
        }
    }
}

/// After each move, the ray queries must still find an edge of one element that runs through the other.
#[test]
#[cfg_attr(not(shared_data), ignore = "needs the shared models")]
fn no_short_move_frees_a_hard_pair() {
    for name in SHARED_SCENES {
        let model = read(name);
        let scene = model.build(&BuildOptions::default()).unwrap().scene;
        let mut clashes =
            Vec::from_iter(hard_pairs(&model, TOLERANCE).into_values().filter(|clash| clash.kinds == HARD));
        clashes.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        for clash in clashes.iter().take(effort(12)) {
            let edges_of = |element: Element| {
                let placed = model.instances.iter().filter(|placed| placed.tags.element == element.element);
                Vec::from_iter(placed.flat_map(|placed| {
                    let shape = &model.shapes[placed.shape];
                    let corners = (0..shape.triangles.len())
                        .map(|at| shape.corners(at).map(|corner| placed.place(corner.into())));
                    corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from != to)
                }))
            };
            let sides = [(edges_of(clash.a), [clash.b], 1.0), (edges_of(clash.b), [clash.a], -1.0)];
            // The turn keeps moves out of the planes of flush faces.
            for shift in lattice(TOLERANCE, 2).map(|shift| {
                DAffine3::from_axis_angle(DVec3::new(0.6, 0.48, 0.64), 0.01).transform_vector3(shift)
            }) {
                let meets = sides.iter().any(|(edges, other, sign)| {
                    let filter = Filter::default().only_elements(other);
                    let query =
                        QueryOptions { filter: Some(&filter), max_threads: 1, ..QueryOptions::default() };
                    edges.chunks(64).any(|edges| {
                        let rays = Vec::from_iter(edges.iter().map(|&[from, to]| Ray {
                            t_max: 1.0,
                            ..Ray::new(from + shift * *sign, to - from)
                        }));
                        scene.raycast_any(&rays, &query).unwrap().contains(&Answer::Yes)
                            || !scene.spans(&rays, &query).unwrap().items.is_empty()
                    })
                });
                assert!(meets || shift == DVec3::ZERO, "{name}: {shift} frees {clash:?}");
            }
        }
    }
}
