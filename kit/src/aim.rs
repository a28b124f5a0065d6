//! Rays made to land where rounding decides: on corners and edges, and in the planes of faces and boxes.

use glam::DVec3;
use plumbray::*;

use crate::models::Point;
use crate::oracle::facets::Facet;
use crate::random::{Draw, Rng};

/// A corner, a point of an edge or an inner point, sometimes an ulp off.
pub fn spot(rng: &mut Rng, corners: [Point; 3]) -> DVec3 {
    let mut corners = corners.map(DVec3::from);
    rng.shuffle(&mut corners);
    let [a, b, c] = corners;
    let on_edge = a.lerp(b, rng.f64());
    let spots = [a, a, a.midpoint(b), on_edge, on_edge.lerp(c, rng.f64())];
    let mut spot = rng.pick(&spots);
    if rng.one_in(5) {
        let value = &mut spot[rng.usize(..3)];
        *value = rng.pick(&[value.next_up(), value.next_down()]);
    }
    spot
}

/// From a few triangle sizes away, along an axis or not.
pub fn plain_ray(rng: &mut Rng, corners: [Point; 3]) -> Ray {
    let target = spot(rng, corners);
    let away = if rng.one_in(3) { rng.pick(&DVec3::AXES) * rng.sign() } else { rng.point() };
    through(target + away * size(corners) * rng.pick(&[1.0, 8.0]), target)
}

/// Any of the hard kinds, with a direction of any length.
pub fn hard_ray(rng: &mut Rng, facets: &[Facet]) -> Ray {
    let [corners, others] = [(); 2].map(|()| facets[rng.usize(..facets.len())].corners);
    let (target, size) = (spot(rng, corners), size(corners));
    let axis = rng.pick(&DVec3::AXES) * rng.sign();
    let mut ray = match rng.u32(..9) {
        0 | 1 => plain_ray(rng, corners),
        // In the faces of boxes: the other two coordinates are the target's own, or all but.
        2 => {
            let distance = rng.pick(&[size, 4.0 * size, 1e12 * size, 1e30, 1e150]);
            let dust = DVec3::from([(); 3].map(|()| if rng.bool() { rng.dust() } else { 0.0 }));
            Ray::new(target - axis * distance, axis + dust)
        }
        3 => through(target + rng.point() * (1.0 - axis.abs()) * size, target),
        // From another triangle, from the triangle's own plane, and from the spot itself.
        4 => through(spot(rng, others), target),
        5 => through(spot(rng, corners), target),
        6 => Ray::new(target, if rng.bool() { axis } else { rng.point() }),
        7 => through(target + rng.point() * size * 10f64.powi(rng.i32(3..=15)), target),
        _ => through(target + rng.lattice_point(2.0) * size, target),
    };
    let direction = ray.direction;
    let longest = direction.abs().max_element();
    if rng.one_in(4) && (1e-30..1e30).contains(&longest) {
        ray.direction = direction * 2f64.powi(rng.pick(&[-900, -500, -140, -60, 60, 140, 500, 900]));
    }
    ray
}

/// Reaches `target` at about `t = 1`.
pub fn through(origin: DVec3, target: DVec3) -> Ray {
    Ray::new(origin, if origin == target { DVec3::NEG_Z } else { target - origin })
}

/// The longest side of a triangle's box.
pub fn size(corners: [Point; 3]) -> f64 {
    let [a, b, c] = corners.map(DVec3::from);
    (a.max(b).max(c) - a.min(b).min(c)).max_element()
}
