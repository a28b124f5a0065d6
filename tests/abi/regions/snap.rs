//! Snapping, against a box whose true corners and edges are known however its faces are tessellated.

use glam::{DAffine3, DVec3, IVec3};
use plumbray::*;
use plumbray_kit::models::voxels::{Meshing, Voxels, lattice_point};
use plumbray_kit::models::{Model, Shape, cube, cuboid, height_field, revolved};
use plumbray_kit::random::{Draw, for_seeds};

use super::{any_site, nameless, on_every_tree};
use crate::support::{down, tags};

const SNAP_ALL: Aperture = Aperture {
    radius: 0.0,
    spread: 0.0,
    snaps_to_corners: true,
    snaps_to_edges: true,
    snaps_to_midpoints: false,
    crease_angle: 0.0,
};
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

#[test]
fn an_edge_has_its_ends_and_its_middle_however_it_is_tessellated() {
    for_seeds(24, |rng| {
        let voxels = Voxels((0..4).map(|i| IVec3::new(i % 2, i / 2, 0)).collect());
        let meshing =
            rng.pick(&[Meshing::Closed, Meshing::SomeFlipped, Meshing::TJunctions, Meshing::Cracked]);
        let (shape, (axes, origin)) = (voxels.shape(rng, meshing), any_site(rng));
        let shape = if rng.bool() { shape.subdivided() } else { shape };
        let world = Model::from(shape).moved(DAffine3::from_mat3_translation(axes, origin));
        let (axis, from) = (rng.usize(..3), cube().positions[rng.usize(..8)]);
        let ends = [0.0, 1.0].map(|at| {
            DVec3::select(DVec3::AXES[axis].cmpgt(DVec3::ZERO), DVec3::splat(at), from.into()) * SIZE
        });
        let away = (ends[0].midpoint(ends[1]) - SIZE / 2.0).normalize() * 5.0 + rng.point();
        let fractions = [0.5 + rng.between(-0.01, 0.01), rng.between(0.15, 0.35)];
        let rays =
            fractions.map(|at| Ray::new(axes * (ends[0].lerp(ends[1], at) + away) + origin, axes * -away));
        let aperture = Aperture { spread: 0.01, snaps_to_midpoints: true, ..SNAP_ALL };
        let (hits, edges) = on_every_tree(rng, &world, |scene, query| {
            let (hits, edges) = scene.snap(&rays, &aperture, query).unwrap();
            assert_eq!(scene.pick(&rays, &aperture, query).unwrap(), hits);
            (Vec::from_iter(hits.into_iter().map(nameless)), edges)
        });
        let [from, to] = ends.map(|end| axes * end + origin);
        let snapped = Vec::from_iter(hits.iter().map(|hit| hit.flags & (SNAPPED | HitFlags::MIDPOINT)));
        assert_eq!(snapped, [HitFlags::EDGE | HitFlags::MIDPOINT, HitFlags::EDGE], "{meshing:?}");
        assert!(hits[0].point.distance(from.midpoint(to)) < 1e-5, "{meshing:?}");
        for Segment { start, end } in edges {
            let off = |a: DVec3, b: DVec3| start.distance(a) + end.distance(b);
            assert!(
                off(from, to).min(off(to, from)) < 1e-5 && start.to_array() < end.to_array(),
                "{start} {end} {meshing:?}"
            );
        }
    });
}

#[test]
fn an_edge_ends_at_a_corner_and_where_it_bends() {
    let aperture = Aperture { radius: 0.0625, snaps_to_corners: false, crease_angle: 0.5, ..SNAP_ALL };
    let edge_at =
        |shape: &Shape, ray| shape.mesh().snap(&[ray], &aperture, &QueryOptions::default()).unwrap().1[0];
    let mut strip = cube().joined(cuboid([1.0, 0.0, 0.0], [3.0, 1.0, 1.0]));
    strip.parts = [0, 12].map(|first_triangle| Part { first_triangle, triangle_count: 12, tag: 0 }).into();
    assert_eq!(
        edge_at(&strip, down(1.5, 0.03, 3.0)),
        Segment { start: [1.0, 0.0, 1.0].into(), end: [3.0, 0.0, 1.0].into() }
    );
    let Segment { start, end } = edge_at(&revolved(&[[1.0, 0.0], [1.0, 4.0]], 24), down(0.98, 0.13, 9.0));
    assert_eq!(end, DVec3::new(1.0, 0.0, 4.0));
    assert!((start.distance(end) - 2.0 * 7.5f64.to_radians().sin()).abs() < 1e-12);
}

#[test]
fn an_edge_gives_its_nearest_point_and_not_a_vertex_just_before_that() {
    let (eye, aperture) = (DVec3::new(-3.0, -2.0, 3.0), Aperture { spread: 0.004, ..SNAP_ALL });
    let (whole, divided) = (cube().mesh(), cube().subdivided().mesh());
    let rays = Vec::from_iter(
        (-200..=200).map(|step| Ray::new(eye, DVec3::new(0.5 + 5e-5 * f64::from(step), 0.0, 1.01) - eye)),
    );
    let [wanted, found] =
        [whole, divided].map(|mesh| mesh.pick(&rays, &aperture, &QueryOptions::default()).unwrap());
    for (wanted, found) in wanted.iter().zip(found) {
        assert!(
            found.flags & SNAPPED == HitFlags::EDGE && found.point.distance(wanted.point) < 1e-9,
            "{found:?}\n{wanted:?}"
        );
    }
}

/// Boxes before, beside and behind walls. The oracle tries every corner against every box.
#[test]
fn the_nearest_visible_corner_is_found_in_a_crowd() {
    let mut snaps = 0;
    for_seeds(12, |rng| {
        let mut boxes = Vec::new();
        for index in 0..300 {
            let (centre, half) = match index {
                0..3 => (rng.point() * 1.5 + DVec3::Z * 9.0, DVec3::new(1.5, 1.5, 0.2)),
                _ => (rng.point() * DVec3::new(2.0, 2.0, 5.0), DVec3::splat(rng.between(0.1, 0.15))),
            };
            boxes.push((centre - half, centre + half));
        }
        let mut world = Model { shapes: vec![cube()], ..Model::default() };
        for (element, (min, max)) in (0..).zip(&boxes) {
            world.place(
                0,
                tags(0, element, 0),
                DAffine3::from_translation(*min) * DAffine3::from_scale(max - min),
            );
        }
        let (radius, spread) = rng.pick(&[(0.8, 0.0), (0.0, 0.02), (0.3, 0.01)]);
        let aperture = Aperture { radius, spread, snaps_to_edges: false, ..SNAP_ALL };
        let rays =
            Vec::from_iter((0..6).map(|_| Ray::new(rng.point() * 2.0 + DVec3::Z * 40.0, DVec3::NEG_Z)));
        let picks = on_every_tree(rng, &world, |scene, query| {
            Vec::from_iter(scene.pick(&rays, &aperture, query).unwrap().into_iter().map(nameless))
        });
        for (ray, hit) in rays.iter().zip(picks) {
            let radius_at = |point: DVec3| radius + spread * (ray.origin.z - point.z);
            let outward = |point: DVec3| (point - ray.origin).with_z(0.0) / radius_at(point);
            let is_seen = |point: DVec3| {
                let back = DVec3::Z - outward(point) * spread;
                boxes.iter().all(|&(min, max)| {
                    let (a, b) = ((min - point) / back, (max - point) / back);
                    let is_beside = (0..2)
                        .any(|i| back[i] == 0.0 && (point[i] < min[i] - 1e-9 || point[i] > max[i] + 1e-9));
                    let slabs = (0..3).filter(|&i| back[i] != 0.0).map(|i| (a[i].min(b[i]), a[i].max(b[i])));
                    let (enters, leaves) =
                        slabs.fold((f64::MIN, f64::MAX), |(s, e), (a, b)| (s.max(a), e.min(b)));
                    is_beside || enters > leaves || leaves <= radius_at(point) / 16.0
                })
            };
            // A lower corner lies on the line of sight of its own box's edge, where rounding decides.
            let corners = boxes
                .iter()
                .flat_map(|&(min, max)| Bounds { min, max }.corners().map(|at| (at, at.z == max.z)));
            let seen = corners.filter(|&(at, is_upper)| {
                (is_upper || spread > 0.0) && outward(at).length() <= 1.0 && is_seen(at)
            });
            let least = seen.map(|(at, _)| outward(at).length()).reduce(f64::min);
            assert_eq!(hit.flags.contains(HitFlags::CORNER), least.is_some(), "{ray:?}");
            assert!(least.is_none_or(|least| (outward(hit.point).length() - least).abs() < 1e-3), "{ray:?}");
            snaps += usize::from(least.is_some());
        }
    });
    assert!(snaps > 0);
}

#[test]
fn what_a_wall_hides_costs_a_snap_little() {
    let time_with = |cells: u32| {
        let hills = height_field(4.0, cells, |x, y| 0.02 * (90.0 * x).sin() * (70.0 * y).cos());
        let mesh = hills.joined(cuboid([-9.0, -9.0, 5.0], [9.0, 9.0, 6.0])).mesh();
        let (aperture, rays) = (Aperture { radius: 1.5, ..SNAP_ALL }, [down(0.125, 0.25, 20.0)]);
        let time = || {
            let start = std::time::Instant::now();
            assert_eq!(
                mesh.pick(&rays, &aperture, &QueryOptions::default()).unwrap()[0].point,
                DVec3::new(0.125, 0.25, 6.0)
            );
            start.elapsed()
        };
        (0..9).map(|_| time()).min().unwrap()
    };
    let (few, many) = (time_with(10), time_with(200));
    assert!(many < 8 * few, "400 times the triangles took {many:?} instead of {few:?}");
}
