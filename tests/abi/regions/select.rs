//! Selection, against clipping and distances in big integers.

use std::collections::BTreeMap;

use glam::DVec3;
use plumbray::*;
use plumbray_kit::aim::spot;
use plumbray_kit::models::shapes::{any_shape, terrain};
use plumbray_kit::models::{Model, Point, cube, soup};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::oracle::regions;
use plumbray_kit::random::{Draw, Rng, Site, for_seeds};

use super::on_every_tree;
use crate::support::{one_cube, raised, tags};

const MODES: [SelectMode; 2] = [SelectMode::Crossing, SelectMode::Window];
const REGIONS: usize = 10;

fn random_world(rng: &mut Rng) -> (Model, f64) {
    let (site, mut world) =
        (Site::random(rng), Model { shapes: vec![any_shape(rng), any_shape(rng)], ..Model::default() });
    for _ in 0..rng.usize(1..7) {
        let transform = site.place(rng.distortion(), rng.lattice_point(2.0));
        world.place(rng.usize(..2), tags(rng.u32(..2), rng.u64(..3), 0), transform);
    }
    (world, site.scale)
}

fn on_surface(rng: &mut Rng, facets: &[Facet]) -> DVec3 {
    let corners = facets[rng.usize(..facets.len())].corners;
    spot(rng, corners)
}

/// What crossing and window selection must give, from what a region makes of each triangle.
fn expected(
    facets: &[Facet],
    meets: impl Fn([Point; 3]) -> bool,
    holds: impl Fn([Point; 3]) -> bool,
) -> [Vec<Element>; 2] {
    let mut verdicts = BTreeMap::new();
    for Facet { corners, label, .. } in facets {
        let [any, all] = verdicts.entry((label.model, label.element)).or_insert([false, true]);
        (*any, *all) = (*any || meets(*corners), *all && holds(*corners));
    }
    [0, 1].map(|mode| {
        verdicts.iter().filter(|(_, is)| is[mode]).map(|(&(model, id), _)| Element::new(model, id)).collect()
    })
}

/// `ask` and `truth` are given the regions that `draw` makes. Every outcome must come up.
fn compare<R: std::fmt::Debug>(
    rounds: usize,
    draw: impl Fn(&mut Rng, &[Facet], f64) -> R,
    ask: impl Fn(&Target, &[R], SelectMode, &QueryOptions) -> Result<Lists<Element>>,
    truth: impl Fn(&[Facet], &R) -> [Vec<Element>; 2],
) {
    let mut outcomes = [0; 3];
    for_seeds(rounds, |rng| {
        let (world, scale) = random_world(rng);
        let facets = world.facets();
        let regions: Vec<_> = (0..REGIONS).map(|_| draw(rng, &facets, scale)).collect();
        let got = on_every_tree(rng, &world, |scene, query| {
            MODES.map(|mode| ask(scene, &regions, mode, query).unwrap())
        });
        for (index, region) in regions.iter().enumerate() {
            let [crossing, window] = truth(&facets, region);
            assert_eq!([&got[0][index], &got[1][index]], [&crossing[..], &window[..]], "{region:?}");
            outcomes[usize::from(!crossing.is_empty()) + usize::from(!window.is_empty())] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

fn by_planes(facets: &[Facet], planes: &[Plane]) -> [Vec<Element>; 2] {
    expected(
        facets,
        |corners| regions::planes_meet(planes, corners),
        |corners| regions::planes_hold(planes, corners),
    )
}

#[test]
fn boxes_agree_with_exact_clipping() {
    let draw = |rng: &mut Rng, facets: &[Facet], scale: f64| {
        let corner = on_surface(rng, facets);
        let others =
            [corner, on_surface(rng, facets), corner + rng.point() * scale * rng.pick(&[1e-9, 0.1, 9.0])];
        let (other, margin) = (rng.pick(&others), rng.pick(&[0.0, 0.0, 0.0, 2.0 * scale]));
        Bounds::between(corner.min(other) - margin, corner.max(other) + margin)
    };
    compare(40, draw, Target::select_boxes, |facets, region| {
        let sides = DVec3::AXES.map(|axis| [Plane::new(region.min, -axis), Plane::new(region.max, axis)]);
        by_planes(facets, sides.as_flattened())
    });
}

#[test]
fn convex_regions_agree_with_exact_clipping() {
    let draw = |rng: &mut Rng, facets: &[Facet], scale: f64| {
        let (apex, size) = (on_surface(rng, facets), rng.pick(&[0.0, 1e-7, 0.05, 4.0]) * scale);
        [(); 5].map(|()| {
            let normals = [rng.point(), rng.lattice_point(1.0), DVec3::Z + rng.dust()];
            let normal = Some(rng.pick(&normals)).filter(|&normal| normal != DVec3::ZERO).unwrap_or(DVec3::X);
            let origin = if rng.one_in(8) { on_surface(rng, facets) } else { apex + normal * size };
            Plane::new(origin, normal * rng.pick(&[1.0, 1.0, 1.0, 3.0, 1e-280, 1e300]))
        })
    };
    let ask = |scene: &Target, regions: &[[Plane; 5]], mode, query: &QueryOptions| {
        scene.select_convex(regions.as_flattened(), 5, mode, query)
    };
    compare(40, draw, ask, |facets, planes| by_planes(facets, planes));
}

#[test]
fn spheres_agree_with_exact_distances() {
    let draw = |rng: &mut Rng, facets: &[Facet], scale: f64| {
        let corners = facets[rng.usize(..facets.len())].corners;
        let ([a, b, c], touched) = (corners.map(DVec3::from), spot(rng, corners));
        let ways = [(b - a).cross(c - a).normalize_or_zero(), rng.point(), rng.pick(&DVec3::AXES)];
        let centre = touched + rng.pick(&ways) * scale * rng.pick(&[0.0, 1e-6, 0.125, -0.125, 4.0]);
        let radius = centre.distance(touched);
        Sphere::new(
            centre,
            rng.pick(&[radius, radius, radius.next_up(), radius.next_down().max(0.0), 2.0 * radius]),
        )
    };
    compare(40, draw, Target::select_spheres, |facets, sphere| {
        expected(
            facets,
            |corners| regions::sphere_meets(sphere, corners),
            |corners| regions::sphere_holds(sphere, corners),
        )
    });
}

/// How many elements crossing and window selection find.
fn counts(target: &Target, region: Bounds, query: &QueryOptions) -> [usize; 2] {
    MODES.map(|mode| target.select_boxes(&[region], mode, query).unwrap().items.len())
}

#[test]
fn triangles_decide_and_not_their_boxes() {
    let (brace, query) =
        (soup([[[0.0, 0.0, 0.0], [4.0, 4.0, 0.0], [4.0, 4.0, 1.0]]]).mesh(), QueryOptions::default());
    assert_eq!(counts(&brace, Bounds::between([3.0, 0.0, 0.0], [4.0, 1.0, 1.0]), &query), [0, 0]);
    assert_eq!(counts(&brace, Bounds::between([2.0, 0.0, 0.0], [4.0, 2.0, 1.0]), &query), [1, 0]);
    assert_eq!(counts(&brace, Bounds::between([2f64.next_up(), 0.0, 0.0], [4.0, 2.0, 1.0]), &query), [0, 0]);
    assert_eq!(counts(&brace, Bounds::between([0.0; 3], [4.0, 4.0, 1.0]), &query), [1, 1]);
    assert_eq!(counts(&brace, Bounds::between([f64::NEG_INFINITY; 3], [f64::INFINITY; 3]), &query), [1, 1]);
    assert_eq!(counts(&cube().mesh(), Bounds::between([0.25; 3], [0.75; 3]), &query), [0, 0]);
    assert_eq!(counts(&soup::<Point>([]).mesh(), Bounds::between([-1.0; 3], [1.0; 3]), &query), [0, 0]);
}

#[test]
fn a_window_needs_every_instance_that_the_filter_admits() {
    let (mesh, scene, _) = one_cube();
    scene.add(&mesh, tags(0, 1, 7), &raised(50.0)).unwrap();
    let (region, hidden) = (Bounds::between([-1.0; 3], [2.0; 3]), Filter::default().without_categories(&[7]));
    assert_eq!(counts(&scene, region, &QueryOptions::default()), [1, 0]);
    assert_eq!(
        counts(&scene, region, &QueryOptions { filter: Some(&hidden), ..QueryOptions::default() }),
        [1, 1]
    );
    assert_eq!(
        counts(
            &scene,
            region,
            &QueryOptions { ignore_each: Unaligned::slice(&[Element::new(0, 1)]), ..QueryOptions::default() }
        ),
        [0, 0]
    );
}

#[test]
fn a_large_mesh_is_searched_through_its_own_tree() {
    let (ground, scene) =
        (terrain(&mut Rng::with_seed(1), 100).mesh(), Scene::new(&BuildOptions::default()).unwrap());
    (0..3).for_each(|level| _ = scene.add(&ground, tags(0, level, 0), &raised(level as f64)).unwrap());
    let found = |low, high| {
        let found = scene.select_boxes(
            &[Bounds::between([0.8, 0.8, low], [0.9, 0.9, high])],
            SelectMode::Crossing,
            &QueryOptions::default(),
        );
        found.unwrap().items.iter().map(|found| found.element).collect::<Vec<_>>()
    };
    assert_eq!((found(0.5, 2.5), found(0.5, 0.9)), (vec![1, 2], vec![]));
}
