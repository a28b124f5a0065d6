//! Distances and winding numbers by brute force. It shares no code and no method with the library.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec3;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use plumbray::*;

use crate::models::Point;
use crate::oracle::facets::Facet;
use crate::oracle::rational::{cross, crossing, dot, minus, ratio, rounded, side, whole};
use crate::random::{Draw, Rng};

/// The true distance, rounded; never zero unless it truly is.
pub fn distance([a, b, c]: [Point; 3], point: Point) -> f64 {
    let ([a, b, c, point], unit) = whole([a, b, c, point]);
    let root = |above: BigInt, below: BigInt| {
        let half = (above.bits() as i32 - below.bits() as i32) / 2;
        let (mantissa, exponent) = (rounded(&ratio(&above, &below, -2 * half)).sqrt(), half + unit);
        let value = mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
        if above.is_zero() { 0.0 } else { value.max(5e-324) }
    };
    let (normal, edges) = (cross(&minus(&b, &a), &minus(&c, &a)), [(&a, &b), (&b, &c), (&c, &a)]);
    if edges
        .iter()
        .all(|(from, to)| dot(&cross(&minus(to, from), &minus(&point, from)), &normal).is_positive())
    {
        return root(dot(&normal, &minus(&point, &a)).pow(2), dot(&normal, &normal));
    }
    let to_edges = edges.map(|(from, to)| {
        let (edge, offset) = (minus(to, from), minus(&point, from));
        let (along, length) = (dot(&edge, &offset), dot(&edge, &edge));
        if along.is_positive() && along < length {
            return root(dot(&offset, &offset) * &length - along.pow(2), length);
        }
        let offset = if along.is_positive() { minus(&point, to) } else { offset };
        root(dot(&offset, &offset), 1.into())
    });
    to_edges.into_iter().fold(f64::INFINITY, f64::min)
}

/// No more than the distance.
pub fn gap_to_box(corners: [Point; 3], point: Point) -> f64 {
    let (bounds, point): (Bounds, DVec3) = (corners.map(DVec3::from).into_iter().collect(), point.into());
    (bounds.min - point).max(point - bounds.max).max_element()
}

pub fn is_on(facets: &[Facet], point: Point) -> bool {
    facets
        .iter()
        .any(|facet| gap_to_box(facet.corners, point) <= 0.0 && distance(facet.corners, point) == 0.0)
}

/// The signed crossings of a random ray, cast again until it is clear of every edge.
pub fn crossings(rng: &mut Rng, facets: &[Facet], point: Point) -> i64 {
    loop {
        let ray = Ray::new(point, rng.point());
        let met: Vec<_> = facets.iter().filter_map(|facet| crossing(facet.corners, &ray)).collect();
        // The weights are rounded, so two crossings at one point show an edge more surely than they do.
        if (1..met.len())
            .all(|at| met[..at].iter().all(|other| other.t != met[at].t || other.u * other.v != 0.0))
        {
            return met
                .iter()
                .filter(|hit| hit.t.is_positive())
                .map(|hit| if hit.front { -1 } else { 1 })
                .sum();
        }
    }
}

/// The sum of the solid angles, over 4π. None for a point so near an edge that doubles cannot tell.
pub fn winding_number(facets: &[Facet], point: Point) -> Option<f64> {
    let share = |facet: &Facet| {
        let [a, b, c] = facet.corners.map(|corner| (DVec3::from(corner) - DVec3::from(point)).normalize());
        let (sine, cosine) = (a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a));
        let sine = if sine.abs() < 1e-12 {
            sine.copysign(-f64::from(side(facet.corners, point) as i8))
        } else {
            sine
        };
        (sine.hypot(cosine) > 1e-7).then(|| sine.atan2(cosine) / TAU)
    };
    facets.iter().map(share).sum()
}

/// Whether each edge is used an even number of times, and whether equally often in both directions.
pub fn closed_and_oriented(facets: &[Facet]) -> (bool, bool) {
    let mut uses = HashMap::<_, [i32; 2]>::new();
    for facet in facets {
        let [a, b, c] = facet.corners.map(|corner| corner.map(|value| (value + 0.0).to_bits()));
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            uses.entry((from.min(to), from.max(to))).or_default()[usize::from(from < to)] += 1;
        }
    }
    (uses.values().all(|[a, b]| (a + b) % 2 == 0), uses.values().all(|[a, b]| a == b))
}

/// The runs of triangles within which each pair of vertex numbers is used twice, if there are no others.
pub fn closed_shells(triangles: &[[u32; 3]]) -> Option<Vec<Range<u32>>> {
    let (mut open, mut shells, mut start) = (HashSet::new(), Vec::new(), 0);
    for (end, &[a, b, c]) in (1..).zip(triangles) {
        for edge in [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to))) {
            _ = open.remove(&edge) || open.insert(edge);
        }
        if open.is_empty() {
            shells.push(std::mem::replace(&mut start, end)..end);
        }
    }
    open.is_empty().then_some(shells)
}
