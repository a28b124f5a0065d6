//! Spans, against solids of cubes and against an inside test in big integers.

use glam::{DAffine3, DVec3};
use plumbray::*;
use plumbray_kit::aim::{spot, through};
use plumbray_kit::answers::{BACK, FRONT};
use plumbray_kit::models::shapes::ball;
use plumbray_kit::models::voxels::{CRACK, Meshing, Voxels, exact_site, lattice_direction, lattice_point};
use plumbray_kit::models::{Model, Shape, cube, cuboid, soup};
use plumbray_kit::oracle::rational::{self, exact};
use plumbray_kit::oracle::regions;
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::{any_site, nameless, on_every_tree};
use crate::support::{down, one_cube, raised, tags};

type Stretch = (f64, f64);

fn stretches(spans: &[Span]) -> Vec<Stretch> {
    spans.iter().map(|span| (span.t_entry, span.t_exit)).collect()
}

fn spans_of(target: &Target, ray: Ray) -> Vec<Span> {
    target.spans(&[ray], &QueryOptions::default()).unwrap().items
}

fn on_all_trees(rng: &mut Rng, world: &Model, rays: &[Ray]) -> Lists<Span> {
    on_every_tree(rng, world, |scene, query| {
        let mut spans = scene.spans(rays, query).unwrap();
        spans
            .items
            .iter_mut()
            .for_each(|span| (span.entry, span.exit) = (nameless(span.entry), nameless(span.exit)));
        spans
    })
}

/// Joins the pieces that follow on from each other within `slack`.
fn joined(pieces: impl IntoIterator<Item = Stretch>, slack: f64) -> Vec<Stretch> {
    let mut whole: Vec<Stretch> = pieces.into_iter().collect();
    whole.dedup_by(|next, kept| (next.0 - kept.1 <= slack).then(|| kept.1 = next.1).is_some());
    whole.retain(|(from, to)| to - from > slack);
    whole
}

#[track_caller]
fn assert_near(got: &[Stretch], wanted: &[Stretch], slack: f64, ray: &Ray) {
    let is_near = |(a, b): (&Stretch, &Stretch)| (a.0 - b.0).abs() <= slack && (a.1 - b.1).abs() <= slack;
    assert!(
        got.len() == wanted.len() && got.iter().zip(wanted).all(is_near),
        "{got:?} is not {wanted:?} for {ray:?}"
    );
}

/// A lattice ray meets the planes of the cubes' faces only at quarters of `t`. Gives each quarter in the
/// ray's range, with how many of the eight octants about its middle are solid.
fn quarters(voxels: &Voxels, ray: &Ray) -> impl Iterator<Item = (Stretch, usize)> {
    let in_range = (-16..16).map(|i| f64::from(i) / 4.0).filter(|&t| ray.t_min <= t && t < ray.t_max);
    in_range.map(|t| ((t, t + 0.25), voxels.count_around(ray.origin + ray.direction * (t + 0.125), 0.01)))
}

fn lattice_rays(rng: &mut Rng) -> Vec<Ray> {
    let draw = |_| {
        let (t_min, t_max) =
            rng.pick(&[(f64::NEG_INFINITY, f64::INFINITY), (0.0, f64::INFINITY), (-1.0, 0.75)]);
        Ray { t_min, t_max, ..Ray::new(lattice_point(rng), lattice_direction(rng)) }
    };
    (0..30).map(draw).collect()
}

fn placed_rays(rays: &[Ray], (axes, origin): (glam::DMat3, DVec3)) -> Vec<Ray> {
    let place =
        |ray: &Ray| Ray { origin: axes * ray.origin + origin, direction: axes * ray.direction, ..*ray };
    rays.iter().map(place).collect()
}

#[test]
fn rays_along_faces_edges_and_joints_are_judged_exactly() {
    let meshings =
        [Meshing::Closed, Meshing::InsideOut, Meshing::SomeFlipped, Meshing::Blocks, Meshing::TJunctions];
    for_seeds(60, |rng| {
        let (voxels, meshing, site, rays) =
            (Voxels::random(rng), rng.pick(&meshings), exact_site(rng), lattice_rays(rng));
        // One element of one instance, or of two that touch.
        let split = if meshing != Meshing::TJunctions && rng.bool() { voxels.0.len() / 2 } else { 0 };
        let halves =
            [&voxels.0[..split], &voxels.0[split..]].map(|cells| Voxels(cells.to_vec()).shape(rng, meshing));
        let mut world = Model { shapes: halves.into(), ..Model::default() };
        (0..2).for_each(|shape| {
            world.place(shape, tags(3, 9, 0), DAffine3::from_mat3_translation(site.0, site.1))
        });
        let spans = on_all_trees(rng, &world, &placed_rays(&rays, site));
        for (index, ray) in rays.iter().enumerate() {
            let inside = quarters(&voxels, ray).filter(|&(_, solid)| solid == 8).map(|(quarter, _)| quarter);
            assert_near(&stretches(&spans[index]), &joined(inside, 0.0), 1e-12, ray);
            for span in &spans[index] {
                assert_eq!(span.element, Element::new(3, 9));
                assert!(
                    if span.entry.is_found() {
                        span.entry.t == span.t_entry
                    } else {
                        span.t_entry == ray.t_min
                    },
                    "{span:?}"
                );
                assert!(
                    if span.exit.is_found() { span.exit.t == span.t_exit } else { span.t_exit == ray.t_max },
                    "{span:?}"
                );
            }
        }
    });
}

#[test]
fn rays_aimed_at_cracks_find_the_solid() {
    let mut compared = 0;
    for_seeds(30, |rng| {
        let (voxels, site, mut rays) = (Voxels::random(rng), any_site(rng), lattice_rays(rng));
        // Along a face that has been shaken, a ray really is in and out.
        rays.retain(|ray| quarters(&voxels, ray).all(|(_, solid)| solid % 8 == 0));
        let meshing = rng.pick(&[Meshing::Cracked, Meshing::Cracked, Meshing::TJunctions]);
        let mut world = Model { shapes: vec![voxels.shape(rng, meshing)], ..Model::default() };
        world.place(0, tags(0, 1, 0), DAffine3::from_mat3_translation(site.0, site.1));
        let spans = on_all_trees(rng, &world, &placed_rays(&rays, site));
        for (index, ray) in rays.iter().enumerate() {
            let wanted = joined(
                quarters(&voxels, ray).filter(|&(_, solid)| solid == 8).map(|(quarter, _)| quarter),
                0.0,
            );
            assert_near(&joined(stretches(&spans[index]), 100.0 * CRACK), &wanted, 100.0 * CRACK, ray);
            compared += wanted.len();
        }
    });
    assert!(compared > 0);
}

#[test]
fn rays_through_rounded_corners_and_edges_agree_with_big_integers() {
    for_seeds(25, |rng| {
        let ((axes, origin), mut world) =
            (any_site(rng), Model { shapes: vec![ball(rng, 3)], ..Model::default() });
        world.place(0, tags(0, 1, 0), DAffine3::from_mat3_translation(axes * rng.distortion(), origin));
        let triangles: Vec<_> = world.facets().iter().map(|facet| facet.corners).collect();
        let aim = |_| {
            let corners = [rng.pick(&triangles), rng.pick(&triangles)];
            let [from, to] = [0, rng.usize(..2)].map(|at| spot(rng, corners[at]));
            Ray { t_min: f64::NEG_INFINITY, ..through(from, to) }
        };
        let rays: Vec<_> = (0..12).map(aim).collect();
        let spans = on_all_trees(rng, &world, &rays);
        for (index, ray) in rays.iter().enumerate() {
            let mut ends: Vec<_> =
                triangles.iter().filter_map(|&corners| Some(rational::crossing(corners, ray)?.t)).collect();
            ends.sort();
            ends.dedup();
            let inside = ends
                .windows(2)
                .filter(|pair| regions::is_inside(&triangles, ray, &((&pair[0] + &pair[1]) / exact(2.0))));
            let wanted = inside.map(|pair| (rational::rounded(&pair[0]), rational::rounded(&pair[1])));
            let slack = 1e-11 * ends.iter().map(|t| rational::rounded(t).abs()).fold(0.0, f64::max);
            assert_near(&joined(stretches(&spans[index]), slack), &joined(wanted, slack), slack, ray);
        }
    });
}

#[test]
fn a_span_names_its_faces_and_ends_with_the_ray() {
    let (mesh, scene, lower) = one_cube();
    let upper = scene.add(&mesh, tags(0, 1, 0), &raised(0.5)).unwrap();
    scene.add(&mesh, tags(0, 2, 0), &raised(1.0)).unwrap();
    let spans = spans_of(&scene, down(0.5, 0.5, 3.0));
    assert_eq!(stretches(&spans), [(1.0, 2.0), (1.5, 3.0)]);
    let Span { entry, exit, .. } = spans[1];
    assert_eq!(
        (entry.instance, entry.flags, entry.point.to_array(), entry.normal.z),
        (upper, FRONT, [0.5, 0.5, 1.5], 1.0)
    );
    assert_eq!((exit.instance, exit.flags, exit.triangle), (lower, BACK, 0));

    let [within] = spans_of(&scene, Ray { t_max: 0.125, ..down(0.5, 0.5, 0.25) })[..] else { panic!() };
    assert_eq!(
        (within.t_entry, within.t_exit, within.entry.is_found(), within.exit.is_found()),
        (0.0, 0.125, false, false)
    );
    let ignored = [Element::new(0, 1)];
    let others = QueryOptions { ignore_each: Unaligned::slice(&ignored), ..QueryOptions::default() };
    assert_eq!(stretches(&scene.spans(&[down(0.5, 0.5, 3.0)], &others).unwrap().items), [(1.0, 2.0)]);
}

#[test]
fn a_ray_that_slips_in_and_out_through_cracks_still_has_its_span() {
    let whole = cube();
    let shrunk = (0..12).map(|triangle| {
        let [a, b, c] = whole.corners(triangle);
        [a, b, c].map(|corner| corner.lerp((a + b + c) / 3.0, 1e-5))
    });
    let mesh = soup(shrunk).mesh();
    for (ray, wanted) in [(Ray::new([-1.0; 3], [1.0; 3]), (1.0, 2.0)), (down(0.5, 0.5, 3.0), (2.0, 3.0))] {
        assert_eq!(mesh.first_hit(&ray, &QueryOptions::default()).unwrap(), None);
        let spans = spans_of(&mesh, ray);
        assert_near(&stretches(&spans), &[wanted], 1e-4, &ray);
        assert_eq!((spans[0].entry.flags, spans[0].exit.flags), (FRONT, BACK));
    }
    assert_eq!(spans_of(&mesh, down(0.0, 0.3, 3.0)), []);
}

#[test]
fn a_sheet_has_no_inside_and_a_box_without_a_lid_has_one() {
    let without = |gone: std::ops::Range<usize>| {
        let mut shape: Shape = cuboid([0.0; 3], [1.0; 3]);
        shape.triangles.drain(gone);
        shape.mesh()
    };
    assert_eq!(spans_of(&without(2..12), down(0.3, 0.5, 3.0)), []);
    let spans = spans_of(&without(2..4), down(0.3, 0.5, 3.0));
    assert_eq!(
        (stretches(&spans), spans[0].entry.is_found(), spans[0].exit.flags),
        (vec![(2.0, 3.0)], false, BACK)
    );
}

#[test]
fn a_ray_that_leaves_a_face_at_a_shallow_angle_is_inside_at_once() {
    let cells = [[0, 0, 0], [1, 0, 0], [1, 0, 1]].map(Into::into);
    let step = Voxels(cells.into()).shape(&mut Rng::with_seed(2), Meshing::TJunctions).mesh();
    assert!(!step.info().unwrap().is_closed);
    let ray = Ray::new([0.9375, 0.0, 1.0], [0.125, 1.0, 0.0]);
    assert_eq!(stretches(&spans_of(&step, ray)), [(0.5, 1.0)]);
}
