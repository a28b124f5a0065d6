//! The three rules against brute force, on every tree kind, leaf size and kernel.

use glam::{DAffine3, DVec3};
use plumbray::ffi::PLUMB_ERROR_INVALID_QUERY;
use plumbray::*;
use plumbray_kit::answers::describe;
use plumbray_kit::models::shapes::{self, any_shape};
use plumbray_kit::models::{Model, Point, Shape, cube, cuboid, place};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::oracle::points::{closed_and_oriented, closed_shells, crossings, is_on, winding_number};
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use super::{RULES, hard_point, queries, random_world, scene_of};
use crate::support::builds;

/// One body's answer by each rule; None where the contract leaves it open or the oracle cannot tell.
fn expected(rng: &mut Rng, shape: &Shape, facets: &[Facet], point: Point) -> [Option<Answer>; 3] {
    if is_on(facets, point) {
        return [Some(Answer::OnSurface); 3];
    }
    let (is_closed, is_oriented) = closed_and_oriented(&shape.facets());
    let count = is_closed.then(|| crossings(rng, facets, point));
    let parity = count.map(|count| count % 2 != 0);
    let bounds: Bounds = facets.iter().flat_map(|facet| facet.corners).map(DVec3::from).collect();
    let in_box = bounds.min.cmple(point.into()).all() && bounds.max.cmpge(point.into()).all();
    let winding = match count.filter(|_| is_oriented) {
        Some(count) => Some(count != 0),
        None => winding_number(facets, point)
            .filter(|number| (number.abs() - 0.5).abs() > 1e-6)
            .map(|number| number.abs() > 0.5)
            .filter(|&is_over| in_box || !is_over),
    };
    let material = if in_box { in_material(rng, shape, facets, point) } else { Some(false) };
    [material, parity, winding].map(|yes| yes.map(Answer::from))
}

/// For a shape of closed shells with vertices of their own. Only a point in several can be in a cavity, and
/// only if they do not all face one way.
fn in_material(rng: &mut Rng, shape: &Shape, facets: &[Facet], point: Point) -> Option<bool> {
    let mut counts = Vec::new();
    for shell in closed_shells(&shape.triangles).filter(|_| facets.len() == shape.triangles.len())? {
        let facets: Vec<_> = facets.iter().filter(|it| shell.contains(&it.label.triangle)).cloned().collect();
        let count = crossings(rng, &facets, point);
        counts.extend((count % 2 != 0).then(|| closed_and_oriented(&facets).1.then_some(count)));
    }
    (counts.len() < 2 || counts.iter().all(|&count| count.is_some() && count == counts[0]))
        .then_some(!counts.is_empty())
}

/// Returns how many of the points were inside.
pub fn check_mesh(rng: &mut Rng, shape: &Shape, count: usize) -> usize {
    let facets = shape.facets();
    let points: Vec<_> = (0..count).map(|_| hard_point(rng, &facets)).collect();
    let wanted: Vec<_> =
        points.iter().map(|&point| expected(rng, shape, &facets, point.to_array())).collect();
    let mut first: [Option<Vec<Answer>>; 3] = Default::default();
    let shape =
        Shape { parts: shape.parts.clone(), ..if rng.bool() { shape.unwelded() } else { shape.clone() } };
    for build in builds() {
        let mesh = shape.build(&build);
        for (query, rule) in queries().iter().flat_map(|query| RULES.map(|rule| (query, rule))) {
            let (answers, context) =
                (mesh.contains(&points, rule, query).unwrap().0, describe(&build, query));
            for ((&answer, wanted), point) in answers.iter().zip(&wanted).zip(&points) {
                assert_eq!(
                    answer,
                    wanted[rule as usize].unwrap_or(answer),
                    "rule {rule:?}, {context}, {point:?}"
                );
            }
            assert_eq!(
                &answers,
                first[rule as usize].get_or_insert(answers.clone()),
                "rule {rule:?}, {context}"
            );
        }
    }
    wanted.iter().filter(|answers| answers.contains(&Some(Answer::Yes))).count()
}

pub fn check_scene(rng: &mut Rng, world: &Model, count: usize) {
    let facets = world.facets();
    let points: Vec<_> = (0..count).map(|_| hard_point(rng, &facets)).collect();
    let ignored: Vec<_> = points.iter().map(|_| Element::new(rng.u32(..3), rng.u64(..3))).collect();
    let (filter, is_filtered) = (Filter::default().without_categories(&[1]), rng.one_in(3));
    let mut wanted = Vec::new();
    for (&point, &ignored) in points.iter().zip(&ignored) {
        let mut answers = Vec::new();
        for placed in &world.instances {
            let name = Element::new(placed.tags.model, placed.tags.element);
            if name != ignored && !(is_filtered && placed.tags.category == 1) {
                let facets = placed.facets(&world.shapes);
                answers.push((expected(rng, &world.shapes[placed.shape], &facets, point.to_array()), name));
            }
        }
        answers.sort_by_key(|(_, name)| (name.model, name.element));
        wanted.push([0, 1, 2].map(|rule| {
            let first =
                |kind| answers.iter().find(|(by, _)| by[rule] == Some(kind)).map(|&(_, name)| (kind, name));
            let found = first(Answer::Yes).or(first(Answer::OnSurface));
            answers
                .iter()
                .all(|(by, _)| by[rule].is_some())
                .then(|| found.unwrap_or((Answer::No, Element::NONE)))
        }));
    }
    let mut first: [Option<_>; 3] = Default::default();
    for build in builds() {
        let (scene, _) = scene_of(rng, world, &build);
        for (query, rule) in queries().into_iter().flat_map(|query| RULES.map(|rule| (query, rule))) {
            let query = QueryOptions {
                ignore_each: Unaligned::slice(&ignored),
                filter: is_filtered.then_some(&filter),
                ..query
            };
            let (got, context) = (scene.contains(&points, rule, &query).unwrap(), describe(&build, &query));
            for (at, wanted) in wanted.iter().enumerate() {
                let got = (got.0[at], got.1[at]);
                assert_eq!(
                    got,
                    wanted[rule as usize].unwrap_or(got),
                    "rule {rule:?}, {context}, {:?}",
                    points[at]
                );
            }
            let mut alone = vec![Answer::Invalid; count];
            scene
                .contains_into(Unaligned::slice(&points), rule, &query, Out::slice(&mut alone), None)
                .unwrap();
            assert_eq!(alone, got.0, "without elements, {context}");
            assert_eq!(&got, first[rule as usize].get_or_insert(got.clone()), "rule {rule:?}, {context}");
        }
    }
}

/// Overlapping solids, cavities, solids inside out and flipped faces.
fn closed_shape(rng: &mut Rng) -> Shape {
    let solid = |rng: &mut Rng| {
        let mut shape = if rng.bool() { shapes::blocks(rng) } else { shapes::ball(rng, 3) };
        let flips = rng.pick(&[0.0, 0.0, 0.0, 0.2, 1.0]);
        shape.triangles.iter_mut().filter(|_| rng.f64() < flips).for_each(|triangle| triangle.reverse());
        shape
    };
    if rng.bool() { solid(rng) } else { solid(rng).joined(solid(rng)) }
}

#[test]
fn closed_meshes_at_every_scale() {
    let mut inside = 0;
    for_seeds(40, |rng| {
        let shape = closed_shape(rng).placed(&Site::random(rng).place(rng.rotation(), DVec3::ZERO));
        inside += check_mesh(rng, &shape, 30);
    });
    assert!(inside > 0);
}

#[test]
fn meshes_of_every_kind() {
    for_seeds(50, |rng| {
        let shape = any_shape(rng);
        let site = Site::random(rng).place(rng.rotation(), DVec3::ZERO);
        let shape = if rng.bool() { shape } else { shape.placed(&site) };
        check_mesh(rng, &shape, 24);
    });
}

#[test]
fn scenes_under_any_transform_with_filters() {
    for_seeds(30, |rng| {
        let world = random_world(rng, |rng| if rng.one_in(4) { any_shape(rng) } else { closed_shape(rng) });
        check_scene(rng, &world, 16);
    });
}

/// More crossings than either count keeps on the stack.
#[test]
fn a_thousand_nested_shells() {
    let shell = |size: i32| cuboid([-f64::from(size); 3], [f64::from(size); 3]);
    let mesh = (1..=1100).map(shell).fold(Shape::default(), Shape::joined).mesh();
    let points = [[0.0; 3], [0.1, 0.2, 0.4], [1.5, 0.2, 0.4], [1098.5, 3.0, 7.0]].map(DVec3::from);
    assert_eq!(
        mesh.contains(&points, InsideRule::Parity, &QueryOptions::default()).unwrap().0,
        [false, false, true, false].map(Answer::from)
    );
    assert_eq!(
        mesh.contains(&points, InsideRule::Auto, &QueryOptions::default()).unwrap().0,
        [Answer::Yes; 4]
    );
}

#[test]
fn a_moved_model_and_a_refitted_mesh_hold_their_new_points() {
    let (mesh, scene, _) = crate::support::one_cube();
    let motion = DAffine3::from_cols_array_2d(&[
        [0.0, 1.0, 0.0],
        [-1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        [2.6e6, 1.2e6, 400.0],
    ]);
    let holds = |point| super::answer(&scene, place(&motion, point), InsideRule::Auto);
    assert_eq!(holds([0.5; 3]), Answer::No);
    scene.move_model(0, &motion).unwrap();
    assert_eq!([[0.5; 3], [0.5, 0.5, 1.5]].map(holds), [Answer::Yes, Answer::No]);
    mesh.refit(&cuboid([0.0, 0.0, 1.0], [1.0, 1.0, 2.0]).positions).unwrap();
    assert_eq!([[0.5; 3], [0.5, 0.5, 1.5]].map(holds), [Answer::No, Answer::Yes]);
}

/// A large batch on a small closed mesh takes a path of its own.
#[test]
fn a_batch_agrees_with_its_points_one_by_one() {
    for_seeds(60, |rng| {
        let site = Site::random(rng).place(rng.distortion(), DVec3::ZERO);
        let shape = if rng.one_in(5) { shapes::dusty(rng) } else { closed_shape(rng) };
        let shape = if rng.bool() { shape.unwelded() } else { shape }.placed(&rng.pick(&[
            DAffine3::IDENTITY,
            site,
            site,
        ]));
        let (facets, mesh) = (shape.facets(), shape.mesh());
        let mut points: Vec<_> = (0..403).map(|_| hard_point(rng, &facets)).collect();
        points.extend([[1e300, 0.0, 0.0], [0.0, 0.0, -1e30]].map(DVec3::from));
        let (rule, query) = (rng.pick(&RULES), rng.pick(&queries()));
        let (answers, elements) = mesh.contains(&points, rule, &query).unwrap();
        for (at, point) in points.chunks(1).enumerate() {
            let alone = mesh.contains(point, rule, &query).unwrap();
            assert_eq!((answers[at], elements[at]), (alone.0[0], alone.1[0]), "rule {rule:?}, {point:?}");
        }
    });
    let mut points = vec![DVec3::new(0.3, 0.6, 0.5); 100];
    points[41].y = f64::NAN;
    let result = cube().mesh().contains(&points, InsideRule::Auto, &QueryOptions::default());
    crate::support::assert_fails(result, PLUMB_ERROR_INVALID_QUERY, &["point 41"]);
}
