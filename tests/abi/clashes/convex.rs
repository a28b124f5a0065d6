//! Boxes and prisms. The shortest move that frees two convex solids is along one of a few known axes.

use std::f64::consts::TAU;

use plumbray_kit::models::{cuboid, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::*;

type Triangle = [DVec3; 3];

fn normal([a, b, c]: &Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize()
}

fn edges(triangles: &[Triangle]) -> impl Iterator<Item = [DVec3; 2]> {
    triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
}

fn overlap_along(axis: DVec3, a: &[Triangle], b: &[Triangle]) -> f64 {
    let top = |solid: &[Triangle], axis: DVec3| {
        solid.as_flattened().iter().map(|p| p.dot(axis)).fold(f64::MIN, f64::max)
    };
    (top(a, axis) + top(b, -axis)).min(top(b, axis) + top(a, -axis))
}

/// Negative when they are apart.
fn true_depth(a: &[Triangle], b: &[Triangle]) -> f64 {
    let across = edges(a).flat_map(|[p, q]| edges(b).map(move |[r, s]| (q - p).cross(s - r)));
    let axes =
        across.filter(|axis| axis.length() > 1e-9).map(DVec3::normalize).chain(a.iter().chain(b).map(normal));
    axes.map(|axis| overlap_along(axis, a, b)).fold(f64::MAX, f64::min)
}

/// How far a point is inside a convex solid; negative outside.
fn inside(point: DVec3, solid: &[Triangle]) -> f64 {
    solid.iter().map(|face| (face[0] - point).dot(normal(face))).fold(f64::MAX, f64::min)
}

/// The contract's two measures, the first of them on a grid of points.
fn measures(a: &[Triangle], b: &[Triangle]) -> f64 {
    let buried = [(a, b), (b, a)].into_iter().flat_map(|(guest, host)| {
        let grid =
            (0..=12).flat_map(|i| (0..=12 - i).map(move |j| [i, j].map(|step| f64::from(step) / 12.0)));
        grid.flat_map(move |[u, v]| {
            guest.iter().map(move |&[p, q, r]| inside(p + (q - p) * u + (r - p) * v, host))
        })
    });
    buried.chain(a.iter().flat_map(|&a| b.iter().map(move |&b| true_depth(&[a], &[b])))).fold(0.0, f64::max)
}

fn prism(rng: &mut Rng) -> Shape {
    let (sides, size) = (rng.usize(3..=5), (rng.point().abs() + 0.02) * rng.pick(&[0.3, 1.0, 2.0]));
    let ring = |z: f64| -> Vec<DVec3> {
        (0..sides)
            .map(|i| (TAU * i as f64 / sides as f64).sin_cos())
            .map(|(y, x)| DVec3::new(x, y, z) * size)
            .collect()
    };
    let (low, high) = (ring(-1.0), ring(1.0));
    let caps = soup((2..sides).flat_map(|i| [[low[0], low[i], low[i - 1]], [high[0], high[i - 1], high[i]]]));
    let place = DAffine3::from_mat3_translation(rng.rotation(), rng.point() * rng.pick(&[0.2, 1.0]));
    loft(&[low, high]).joined(caps).placed(&place)
}

fn lattice_box(rng: &mut Rng) -> Shape {
    let min = rng.lattice_point(2.0) * 0.3;
    cuboid(min, min + (rng.lattice_point(2.0) + 3.0) * 0.3)
}

#[test]
fn depths_and_gaps_lie_within_their_bounds() {
    for_seeds(250, |rng| {
        let make = rng.pick(&[prism, prism, lattice_box]);
        let shapes = [make(rng), make(rng)];
        let [a, b] = shapes.each_ref().map(Shape::all_corners);
        let site = DAffine3::from_mat3_translation(rng.rotation(), rng.point() * rng.pick(&[0.0, 3e6]));
        let [first, second] = shapes.map(|shape| [shape]);
        let (tolerance, slack) = (rng.pick(&[0.0, 0.001, 0.05]), 1e-7);
        let clash = verdict(&scene_of(&[&first, &second], site), &everything(tolerance));
        let (most, depth) = (true_depth(&a, &b), -clash.distance);
        let [on_a, on_b] = [clash.point_a, clash.point_b].map(|at| site.inverse().transform_point3(at));
        assert!(inside(on_a, &a) > -slack && inside(on_b, &b) > -slack, "{clash:?}");

        if most < -slack {
            // Two points of the solids are the nearest if the line between them parts the solids as far.
            assert!((on_a.distance(on_b) - clash.distance).abs() < slack, "{clash:?}");
            let parted = -overlap_along((on_b - on_a).normalize(), &a, &b);
            assert!((parted - clash.distance).abs() < 1e-6 + 1e-8 / clash.distance, "{parted} for {clash:?}");
            assert_eq!(clash.kinds, if clash.distance <= tolerance { TOUCH } else { CLEAR });
        } else {
            let least = measures(&a, &b);
            assert!(inside(on_a, &b) > -slack && inside(on_b, &a) > -slack, "{clash:?}");
            assert!(depth <= most + slack, "{most} frees {clash:?}");
            assert_eq!(
                clash.kinds & !DUPLICATE,
                if depth > tolerance + slack { HARD } else { TOUCH },
                "{clash:?}"
            );
            assert!(least <= 1.005 * tolerance + slack || depth >= 0.9 * least, "{least} for {clash:?}");
            assert!(most < 4.0 * tolerance + slack || clash.kinds.contains(HARD), "{most} for {clash:?}");
        }
    });
}
