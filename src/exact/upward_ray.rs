//! The crossing test for point-in-solid queries, with a ray up the z axis.
//!
//! Degenerate cases are removed by simulation of simplicity (Edelsbrunner and Mücke 1990): the origin is
//! moved by an infinitesimal ε along x and by ε² along y. So the ray meets no edge and no corner, and all
//! triangles agree on which side it passes them.

use super::Triangle;
use super::triple_product::{Difference, TripleProduct};
use glam::DVec3;
use std::cmp::Ordering;

/// Which way `from` and `to` turn about `point`, seen from the end of `axis`.
#[inline(always)]
fn turn_about(axis: DVec3, point: DVec3, from: DVec3, to: DVec3) -> Ordering {
    let (left, right) = (Difference::new(point, from), Difference::new(point, to));
    TripleProduct { outer: Difference::vector(axis), left, right }.sign()
}

/// Greater if the edge passes the ray anticlockwise, seen from above. Equal only for an upright edge.
#[inline(always)]
pub(super) fn edge_side(point: DVec3, from: DVec3, to: DVec3) -> Ordering {
    let compare = |a: f64, b: f64| (a > b).cmp(&(a < b));
    let perturbation = compare(from.y, to.y).then(compare(to.x, from.x));
    if perturbation.is_eq() { perturbation } else { turn_about(DVec3::Z, point, from, to).then(perturbation) }
}

impl Triangle {
    /// 1 if the ray from `point` crosses to the side above the triangle, -1 if to the side below, and
    /// otherwise 0. None if the point lies on the triangle, whether or not that has an area.
    #[inline(always)]
    pub fn upward_crossing(&self, point: DVec3) -> Option<i8> {
        let ([a, b, c], bounds) = (self.0, self.bounds());
        if point.cmpgt(bounds.max).any() || point.x < bounds.min.x || point.y < bounds.min.y {
            return Some(0);
        }
        let side = (point.z >= bounds.min.z).then(|| self.side_of(point));
        if side == Some(Ordering::Equal) {
            return (!self.surrounds(point)).then_some(0);
        }
        let turn = edge_side(point, a, b);
        let is_crossed =
            side != Some(turn) && edge_side(point, b, c) == turn && edge_side(point, c, a) == turn;
        Some(if is_crossed { turn as i8 } else { 0 })
    }

    /// For a point in the triangle's plane and box: whether it is on the triangle.
    #[cold]
    fn surrounds(&self, point: DVec3) -> bool {
        let [a, b, c] = self.0;
        DVec3::AXES.into_iter().all(|axis| {
            let turns = [(a, b), (b, c), (c, a)].map(|(from, to)| turn_about(axis, point, from, to));
            !(turns.contains(&Ordering::Less) && turns.contains(&Ordering::Greater))
        })
    }
}
