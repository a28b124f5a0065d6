//! A batch of hard rays, and what the contract says that each query must answer.
//!
//! The oracle decides which triangles a line crosses. Order and range are defined on the *reported* `t`, so
//! each crossing's numbers come from `raycast_triangle`, once the oracle has checked them.

use glam::DVec3;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use plumbray::*;

use crate::aim::{hard_ray, size};
use crate::answers::{Answers, BACK, FRONT, bits};
use crate::models::Point;
use crate::oracle::facets::Facet;
use crate::oracle::rational::{self, Crossing};
use crate::random::{Draw, Rng};

const ENDLESS: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// Every crossing of one line, in the contract's order, with its true `t`.
type Line = Vec<(Hit, BigRational)>;

pub struct Trial {
    pub rays: Vec<Ray>,
    /// Each serves `RANGES` rays in a row.
    lines: Vec<Line>,
}

impl Trial {
    const RANGES: usize = 4;

    pub fn new(rng: &mut Rng, facets: &[Facet], line_count: usize) -> Self {
        let (mut rays, mut lines) = (Vec::new(), Vec::new());
        for _ in 0..line_count {
            let ray = hard_ray(rng, facets);
            let line = crossings(facets, ray);
            let ranges: [_; Self::RANGES] =
                [(0.0, f64::INFINITY), ENDLESS, tight_range(rng, &line), tight_range(rng, &line)];
            rays.extend(ranges.map(|(t_min, t_max)| Ray { t_min, t_max, ..ray }));
            lines.push(line);
        }
        Self { rays, lines }
    }

    pub fn expected(&self, cull: Cull) -> Answers {
        self.expected_among(cull, |_, _| true)
    }

    /// `keep` is given a ray's index and a hit.
    pub fn expected_among(&self, cull: Cull, keep: impl Fn(usize, &Hit) -> bool) -> Answers {
        let mut answers = Answers {
            first: Vec::new(),
            any: Vec::new(),
            all: Lists { items: Vec::new(), offsets: vec![0] },
        };
        for (index, ray) in self.rays.iter().enumerate() {
            let counts =
                |hit: &Hit| ray.t_min < hit.t && hit.t <= ray.t_max && !culled(cull, hit) && keep(index, hit);
            let counted: Vec<_> =
                self.lines[index / Self::RANGES].iter().filter(|(hit, _)| counts(hit)).collect();
            answers.first.push(counted.first().map_or_else(Hit::default, |(hit, _)| *hit));
            answers.any.push(if counted.is_empty() { Answer::No } else { Answer::Yes });
            answers.all.items.extend(once_a_point(&counted));
            answers.all.offsets.push(answers.all.items.len());
        }
        answers
    }
}

fn culled(cull: Cull, hit: &Hit) -> bool {
    matches!((cull, hit.flags), (Cull::Back, BACK) | (Cull::Front, FRONT))
}

fn once_a_point(counted: &[&(Hit, BigRational)]) -> Vec<Hit> {
    let mut merged: Vec<(Hit, &BigRational)> = Vec::new();
    for (hit, t) in counted {
        match merged.iter_mut().find(|(kept, kept_t)| kept.instance == hit.instance && *kept_t == t) {
            Some((kept, _)) => kept.flags |= hit.flags,
            None => merged.push((*hit, t)),
        }
    }
    merged.into_iter().map(|(hit, _)| hit).collect()
}

/// A range that starts or ends at a hit, or an ulp from it.
fn tight_range(rng: &mut Rng, line: &Line) -> (f64, f64) {
    let [a, b] = [(); 2].map(|()| {
        let t = rng.choice(line).map_or(1.0, |(hit, _)| hit.t);
        rng.pick(&[t, t, t.next_down(), t.next_up()])
    });
    let range =
        rng.pick(&[(a.min(b), a.max(b)), (a.next_down(), a), (a, ENDLESS.1), (ENDLESS.0, a), (-a.abs(), b)]);
    if range.0 < range.1 { range } else { (-1.0, 1.0) }
}

fn crossings(facets: &[Facet], ray: Ray) -> Line {
    let ray = Ray { t_min: ENDLESS.0, t_max: ENDLESS.1, ..ray };
    let mut line: Line = facets
        .iter()
        .filter_map(|facet| checked_hit(facet.corners, &ray).map(|(hit, t)| (labelled(hit, facet), t)))
        .collect();
    // The sort is stable, and the facets come in the order of adding and of triangles.
    line.sort_by(|(a, _), (b, _)| (a.t, a.model, a.element).partial_cmp(&(b.t, b.model, b.element)).unwrap());
    line
}

fn labelled(hit: Hit, facet: &Facet) -> Hit {
    let Hit { t, point, mut normal, u, v, mut flags, .. } = hit;
    if facet.mirrored {
        normal = 0.0 - normal;
        flags ^= HitFlags::FRONT | HitFlags::BACK;
    }
    Hit { t, point, normal, u, v, flags, ..facet.label }
}

/// The library's answer for one triangle and an endless ray, held to the oracle's.
fn checked_hit(corners: [Point; 3], ray: &Ray) -> Option<(Hit, BigRational)> {
    let hit = raycast_triangle(corners, ray, Cull::None).unwrap();
    // A `t` that overflows to minus infinity is past no `t_min`.
    let truth = rational::crossing(corners, ray).filter(|truth| rational::rounded(&truth.t) > ray.t_min);
    let Some(truth) = truth else {
        assert!(bits(&hit) == bits(&Hit::default()), "a false hit\n{corners:?}\n{ray:?}\n{hit:?}");
        return None;
    };
    if let Some(fault) = fault(&hit, &truth, corners, ray) {
        let Crossing { t, u, v, point, normal, .. } = truth;
        let truth = (rational::rounded(&t), point, normal, u, v);
        panic!("wrong {fault}\n{corners:?}\n{ray:?}\n{hit:?}\ntrue t, point, normal, u, v: {truth:?}");
    }
    Some((hit, truth.t))
}

fn fault(hit: &Hit, truth: &Crossing, corners: [Point; 3], ray: &Ray) -> Option<&'static str> {
    let [a, b, c] = corners.map(DVec3::from);
    let off = |got: DVec3, wanted: Point| (got - DVec3::from(wanted)).abs().max_element();
    // Past the range of doubles, `t` can only be the nearest one with its sign.
    let t = rational::rounded(&truth.t).clamp(f64::MIN, f64::MAX);
    let flat_t = (0..3)
        .find(|&axis| a[axis] == b[axis] && a[axis] == c[axis])
        .map(|axis| (a[axis] - ray.origin.to_array()[axis]) / ray.direction.to_array()[axis]);
    let checks = [
        ("flags", hit.flags == if truth.front { FRONT } else { BACK }),
        ("t", (hit.t.clamp(f64::MIN, f64::MAX) - t).abs() <= 1e-9 * t.abs() + 1e-323),
        ("sign of t", (hit.t == 0.0, hit.t < 0.0) == (truth.t.is_zero(), truth.t.is_negative())),
        ("t on an axis", flat_t.is_none_or(|flat_t| !flat_t.is_normal() || hit.t == flat_t)),
        ("point", off(hit.point, truth.point) <= 1e-9 * size(corners) + 8.0 * ulp(corners)),
        ("normal", off(hit.normal, truth.normal) <= 1e-8),
        ("u or v", (hit.u - truth.u).abs() <= 1e-8 && (hit.v - truth.v).abs() <= 1e-8),
    ];
    checks.into_iter().find(|(_, holds)| !holds).map(|(name, _)| name)
}

/// The spacing of doubles at a triangle's largest coordinate.
pub fn ulp(corners: [Point; 3]) -> f64 {
    let largest = corners.as_flattened().iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    largest.next_up() - largest
}
