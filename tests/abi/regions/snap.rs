//! Snapping, against a box whose true corners and edges are known however its faces are tessellated.

use glam::{DAffine3, DVec3, IVec3};
use plumbray::*;
use plumbray_kit::models::voxels::{Meshing, Voxels, lattice_point};
use plumbray_kit::models::{Model, Shape, cube, revolved};
use plumbray_kit::random::{Draw, for_seeds};

use super::{any_site, nameless, on_every_tree};
use crate::support::{down, tags};

const SNAP_ALL: Aperture =
    Aperture { radius: 0.0, spread: 0.0, snaps_to_corners: true, snaps_to_edges: true, crease_angle: 0.0 };
const UNSNAPPED: HitFlags = HitFlags::empty();
const SNAPPED: HitFlags = HitFlags::CORNER.union(HitFlags::EDGE);
const SIZE: DVec3 = DVec3::new(2.0, 2.0, 1.0);

/// The least offset of the corners and of the edges that face the eye, and where each is found.
fn nearest_features(ray: &Ray, aperture: &Aperture) -> [(f64, DVec3); 2] {
    let (eye, axis) = (ray.origin, ray.direction.normalize());
    let offset = |point: DVec3| {
        (point - eye).cross(axis).length() / (aperture.radius + aperture.spread * (point - eye).dot(axis))
    };
    let is_seen = |point: DVec3| {
        let back = if aperture.spread > 0.0 { eye - point } else { -axis };
        (0..3).any(|i| (point[i] == 0.0 && back[i] < 0.0) || (point[i] == SIZE[i] && back[i] > 0.0))
    };
    let corners = cube().positions.into_iter().map(|corner| DVec3::from(corner) * SIZE).collect::<Vec<_>>();
    let edges = corners.iter().flat_map(|&from| {
        (0..3).filter(move |&i| from[i] == 0.0).map(move |i| (from, DVec3::AXES[i] * SIZE))
    });
    let on_edges = edges.map(|(from, run)| {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..60 {
            let [a, b] = [low + (high - low) / 3.0, high - (high - low) / 3.0];
            if offset(from + run * a) < offset(from + run * b) { high = b } else { low = a }
        }
        from + run * low
    });
    [corners.clone(), on_edges.collect()].map(|points| {
        points
            .into_iter()
            .filter(|&point| is_seen(point))
            .map(|point| (offset(point), point))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    })
}

#[test]
fn only_the_visible_corners_and_edges_of_a_box_are_snapped_to() {
    let mut outcomes = [0; 3];
    for_seeds(30, |rng| {
        let voxels = Voxels((0..4).map(|i| IVec3::new(i % 2, i / 2, 0)).collect());
        let meshing =
            rng.pick(&[Meshing::Closed, Meshing::SomeFlipped, Meshing::TJunctions, Meshing::Cracked]);
        let ((axes, origin), mut world) =
            (any_site(rng), Model { shapes: vec![voxels.shape(rng, meshing)], ..Model::default() });
        world.place(0, tags(0, 1, 0), DAffine3::from_mat3_translation(axes, origin));
        let (radius, spread) = rng.pick(&[(0.06, 0.0), (0.0, 0.01)]);
        let aperture = Aperture { radius, spread, ..SNAP_ALL };
        let aim = |_| {
            // Seen edge on, a face would hide its far edge by less than the library's tolerance.
            let away = DVec3::from([(); 3].map(|()| rng.sign() * rng.between(3.0, 6.0)));
            Ray::new(lattice_point(rng).min(SIZE) + rng.point() * 0.05 + away, -away)
        };
        let local: Vec<_> = (0..20).map(aim).collect();
        let rays: Vec<_> =
            local.iter().map(|it| Ray::new(axes * it.origin + origin, axes * it.direction)).collect();
        let picks = on_every_tree(rng, &world, |scene, query| {
            scene.pick(&rays, &aperture, query).unwrap().into_iter().map(nameless).collect::<Vec<_>>()
        });
        for (ray, hit) in local.iter().zip(picks) {
            let [corner, edge] = nearest_features(ray, &aperture);
            let point = axes.transpose() * (hit.point - origin);
            let sides_touched =
                point.abs().min((point - SIZE).abs()).cmplt(DVec3::splat(1e-5)).bitmask().count_ones();
            if [corner.0, edge.0].iter().any(|offset| (offset - 1.0).abs() < 1e-3) {
                continue;
            } else if corner.0 < 1.0 {
                assert!(
                    hit.flags & SNAPPED == HitFlags::CORNER && point.distance(corner.1) < 1e-5,
                    "{point} for {corner:?}"
                );
            } else if edge.0 < 1.0 {
                // Offsets within a thousandth of the aperture count as equal.
                assert!(
                    hit.flags & SNAPPED == HitFlags::EDGE && sides_touched >= 2,
                    "{point} for {edge:?}: {meshing:?}"
                );
                assert!(point.distance(edge.1) < 0.01, "{point} for {edge:?}: {meshing:?}");
            } else {
                assert_eq!(hit.flags & SNAPPED, UNSNAPPED, "{point} is no feature: {meshing:?}");
            }
            outcomes[((hit.flags & SNAPPED).bits() / HitFlags::CORNER.bits()) as usize] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

fn snap(shape: &Shape, ray: Ray, snap: Aperture, crease_angle: f64) -> (HitFlags, [f64; 3]) {
    let aperture = Aperture { radius: 0.125, crease_angle, ..snap };
    let hit = shape.mesh().pick(&[ray], &aperture, &QueryOptions::default()).unwrap()[0];
    (hit.flags & SNAPPED, hit.point.to_array())
}

#[test]
fn a_diagonal_is_an_edge_only_between_parts() {
    let mut cube = cube();
    assert_eq!(snap(&cube, down(0.5, 0.5625, 3.0), SNAP_ALL, 0.0), (UNSNAPPED, [0.5, 0.5625, 1.0]));
    assert_eq!(snap(&cube, down(0.0625, 0.03125, 3.0), SNAP_ALL, 0.0), (HitFlags::CORNER, [0.0, 0.0, 1.0]));
    assert_eq!(
        snap(&cube, down(0.0625, 0.03125, 3.0), Aperture { snaps_to_corners: false, ..SNAP_ALL }, 0.0),
        (HitFlags::EDGE, [0.0625, 0.0, 1.0])
    );
    assert_eq!(
        snap(&cube, down(0.5, 0.0625, 3.0), Aperture { snaps_to_edges: false, ..SNAP_ALL }, 0.0),
        (UNSNAPPED, [0.5, 0.0625, 1.0])
    );
    cube.parts = [(0, 3), (3, 9)]
        .map(|(first_triangle, triangle_count)| Part { first_triangle, triangle_count, tag: 0 })
        .into();
    assert_eq!(snap(&cube, down(0.5, 0.5625, 3.0), SNAP_ALL, 0.0), (HitFlags::EDGE, [0.53125, 0.53125, 1.0]));
}

#[test]
fn the_crease_angle_smooths_the_facets_of_a_column() {
    let column = revolved(&[[1.0, 0.0], [1.0, 4.0]], 24);
    let at_height = |z| Ray::new([5.0, 0.03125, z], [-1.0, 0.0, 0.0]);
    assert_eq!(snap(&column, at_height(2.0), SNAP_ALL, 0.25), (HitFlags::EDGE, [1.0, 0.0, 2.0]));
    assert_eq!(snap(&column, at_height(2.0), SNAP_ALL, 0.27).0, UNSNAPPED);
    assert_eq!(
        [0.25, 0.27].map(|crease| snap(&column, at_height(3.95), SNAP_ALL, crease).0),
        [HitFlags::CORNER, HitFlags::EDGE]
    );
}
