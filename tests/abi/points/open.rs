//! Solids as hosts tessellate them: with T-junctions, cracks and holes.

use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::defects::in_four;
use plumbray_kit::models::shapes;
use plumbray_kit::models::{Shape, cube, soup};
use plumbray_kit::oracle::points::winding_number;
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use super::inside::{check_mesh, check_scene};
use super::{answer, hard_point, queries, random_world};
use crate::support::translation;

/// Splits some triangles in four, and so leaves T-junctions along their neighbours.
fn with_t_junctions(rng: &mut Rng, shape: &Shape) -> Shape {
    soup(shape.facets().iter().flat_map(|facet| {
        let corners = facet.corners.map(DVec3::from);
        if rng.bool() { vec![corners] } else { in_four(corners).into() }
    }))
}

/// Every triangle apart from its neighbours, and one in `holes` missing.
fn cracked(rng: &mut Rng, mut shape: Shape, holes: u32) -> Shape {
    shape.triangles.retain(|_| !rng.one_in(holes));
    let (mut shape, width) = (shape.unwelded(), rng.pick(&[1e-15, 1e-9, 1e-3]));
    shape.positions.iter_mut().for_each(|at| *at = (DVec3::from(*at) + rng.point() * width).into());
    shape
}

/// The surface is the same set of points, so even a point an ulp from a junction has the same answer.
#[test]
fn t_junctions_change_no_answer() {
    for_seeds(40, |rng| {
        let site = translation(rng.lattice_point(1.0) * rng.pick(&[0.0, 8.0, 4194304.0]));
        let whole = shapes::blocks(rng).placed(&site);
        let split = with_t_junctions(rng, &whole);
        let (facets, whole, split) = (split.facets(), whole.mesh(), split.mesh());
        let points: Vec<_> = (0..500).map(|_| hard_point(rng, &facets)).collect();
        let [wanted, got] =
            [&whole, &split].map(|mesh| mesh.contains(&points, InsideRule::Auto, &QueryOptions::default()));
        for ((wanted, got), point) in wanted.unwrap().0.iter().zip(&got.unwrap().0).zip(&points) {
            assert_eq!(got, wanted, "{point:?}");
        }
    });
}

#[test]
fn the_least_double_beside_a_junction() {
    for_seeds(20, |rng| {
        let split = with_t_junctions(rng, &cube()).mesh();
        for (y, z) in [(0.125, 0.125), (0.5, 0.5), (0.375, 0.5), (0.5, 0.75), (5e-324, 0.25)] {
            assert_eq!(answer(&split, [5e-324, y, z], InsideRule::Auto), Answer::Yes, "{y}, {z}");
        }
    });
}

#[test]
fn cracks_and_holes() {
    let mut inside = 0;
    for_seeds(20, |rng| {
        let whole = if rng.bool() { shapes::blocks(rng) } else { shapes::ball(rng, 4) };
        let shape = cracked(rng, whole, 8).placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        inside += check_mesh(rng, &shape, 40);
    });
    assert!(inside > 0);
}

/// A rim of thousands of edges goes by the estimate where it can, which must never change an answer.
#[test]
fn long_rims() {
    for_seeds(4, |rng| {
        // With half of the triangles missing, the winding number is near 1/2 all over the inside.
        let (whole, holes) = (shapes::ball(rng, 24), rng.pick(&[2, 3, 1000]));
        let shape = cracked(rng, whole, holes).placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        let (facets, mesh) = (shape.facets(), shape.mesh());
        let points: Vec<_> = (0..200).map(|_| hard_point(rng, &facets)).collect();
        let answers = queries().map(|query| mesh.contains(&points, InsideRule::Winding, &query).unwrap().0);
        assert_eq!(answers[0], answers[1]);
        for (&point, &answer) in
            points.iter().zip(&answers[0]).filter(|(_, answer)| **answer != Answer::OnSurface)
        {
            if let Some(number) = winding_number(&facets, point.to_array()) {
                assert_eq!(answer, Answer::from(number.abs() > 0.5), "{number} at {point:?}");
            }
        }
    });
    for_seeds(6, |rng| {
        let world = random_world(rng, |rng| {
            let whole = shapes::ball(rng, 10);
            cracked(rng, whole, 4)
        });
        check_scene(rng, &world, 10);
    });
}

#[test]
fn a_tub_ends_at_its_brim() {
    let mut tub = cube();
    tub.triangles.drain(2..4);
    let tub = tub.mesh();
    for (x, y) in [(0.5, 0.5), (0.1, 0.7), (1e-9, 0.3)] {
        for rule in [InsideRule::Auto, InsideRule::Winding] {
            let answers = [1.0 - 1e-8, 1.0, 1.0 + 1e-8].map(|z| answer(&tub, [x, y, z], rule));
            assert_eq!(answers, [Answer::Yes, Answer::No, Answer::No]);
        }
    }
}

#[test]
fn one_flat_sheet_holds_nothing_however_near() {
    for_seeds(30, |rng| {
        let sheet = soup([[(); 3].map(|()| rng.point())])
            .placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        let points: Vec<_> = (0..300).map(|_| hard_point(rng, &sheet.facets())).collect();
        let (answers, _) =
            sheet.mesh().contains(&points, InsideRule::Auto, &QueryOptions::default()).unwrap();
        assert_eq!(answers.iter().position(|&answer| answer == Answer::Yes).map(|at| points[at]), None);
    });
}
