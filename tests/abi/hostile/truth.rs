//! What is true of a hostile model, from the oracles and in closed form.
//!
//! A model is one sheet, or cubes along the axes of which each element's first holds its others.

use std::collections::HashSet;

use glam::DVec3;
use plumbray::*;
use plumbray_kit::models::{Model, Placed, Point};
use plumbray_kit::oracle::facets::Facet;
use plumbray_kit::oracle::points::{distance, gap_to_box, winding_number};
use plumbray_kit::oracle::rational::{crossing, rounded};

pub struct Truth {
    facets: Vec<Facet>,
    /// Each element's triangles, without repeats.
    distinct: Vec<(u64, [Point; 3])>,
    /// The box that each element fills, by element. Empty for a sheet.
    pub solids: Vec<Bounds>,
    pub bounds: Bounds,
}

impl Truth {
    pub fn of(model: &Model) -> Self {
        let (facets, mut seen) = (model.facets(), HashSet::new());
        let mut distinct: Vec<_> = facets.iter().map(|facet| (facet.label.element, facet.corners)).collect();
        distinct.retain(|(element, corners)| seen.insert((*element, corners.map(|at| at.map(f64::to_bits)))));
        let first_of = |element| model.instances.iter().find(|placed| placed.tags.element == element);
        let bounds = |placed: &Placed| Bounds::between(placed.place([0.0; 3]), placed.place([1.0; 3]));
        let solids = (0..2).filter(|_| model.instances.len() > 1).filter_map(first_of).map(bounds).collect();
        Self { facets, distinct, solids, bounds: model.bounds_of(|_| true) }
    }

    /// Infinite for a miss.
    pub fn first_t(&self, ray: &Ray) -> f64 {
        let met = self.distinct.iter().filter_map(|&(_, corners)| crossing(corners, ray));
        met.map(|it| rounded(&it.t)).filter(|&t| t > ray.t_min).fold(f64::INFINITY, f64::min)
    }

    /// Hits of one instance at one point count once.
    pub fn hit_count(&self, ray: &Ray) -> usize {
        let met = self.facets.iter().filter_map(|it| Some((it.label.instance, crossing(it.corners, ray)?.t)));
        let ahead = met.filter(|(_, t)| rounded(t) > ray.t_min);
        ahead.map(|(instance, t)| (instance, t.reduced().into_raw())).collect::<HashSet<_>>().len()
    }

    /// To the surface of one element, or of any.
    pub fn distance(&self, point: DVec3, only: Option<u64>) -> f64 {
        let kept = self.distinct.iter().filter(|(element, _)| only.is_none_or(|only| only == *element));
        kept.fold(f64::INFINITY, |least, &(_, corners)| match gap_to_box(corners, point.into()) < least {
            true => least.min(distance(corners, point.into())),
            false => least,
        })
    }

    /// The farthest that an element reaches from a point.
    pub fn reach(&self, point: DVec3, element: u64) -> f64 {
        let corners = self.distinct.iter().filter(|it| it.0 == element).flat_map(|it| it.1);
        corners.map(|corner| point.distance(corner.into())).fold(0.0, f64::max)
    }

    /// None where the contract leaves it open: parity within the box of a sheet.
    pub fn contains(&self, point: DVec3, rule: InsideRule) -> Option<Answer> {
        let is_within = |bounds: &Bounds| bounds.min.cmplt(point).all() && point.cmplt(bounds.max).all();
        if self.solids.iter().any(is_within) {
            Some(Answer::Yes)
        } else if self.distance(point, None) == 0.0 {
            Some(Answer::OnSurface)
        } else if rule == InsideRule::Auto || !self.solids.is_empty() || !is_within(&self.bounds) {
            Some(Answer::No)
        } else {
            let number =
                winding_number(&self.facets, point.into()).filter(|_| rule == InsideRule::Winding)?;
            Some((number.abs() > 0.5).into())
        }
    }

    /// Whether some triangle has corners on both sides of the plane.
    pub fn is_cut_by(&self, plane: &Plane) -> bool {
        self.distinct.iter().any(|(_, corners)| {
            let heights = corners.map(|corner| (DVec3::from(corner) - plane.origin).dot(plane.normal));
            heights.iter().any(|&height| height < 0.0) && heights.iter().any(|&height| height > 0.0)
        })
    }
}

/// The range of `t` in which a ray is strictly inside a box.
pub fn chord(bounds: &Bounds, ray: &Ray) -> Option<[f64; 2]> {
    let [mut entry, mut exit] = [ray.t_min, ray.t_max];
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|side| side[axis] - ray.origin[axis]);
        if ray.direction[axis] != 0.0 {
            let [a, b] = [low, high].map(|side| side / ray.direction[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if low >= 0.0 || high <= 0.0 {
            return None;
        }
    }
    (entry < exit).then_some([entry, exit])
}
