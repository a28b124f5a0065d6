//! The vertices and sides in one cell of the aperture that may be snapped to, and their order.

use super::cell::Cell;
use super::picker::{ConeHit, Feature, Picker, padded};
use super::polygon::{PlaneSet, Polygon};
use crate::bvh::{Convex, ConvexPart, TrianglePart, TriangleSource};
use crate::error::Result;
use crate::exact::{ConePoint, Triangle, length, two_to, unit};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Surface};
use glam::DVec3;
use std::cmp::{Ordering, min_by};

/// Offsets are compared in this many steps, so that of two corners in line the nearer one wins. The count is
/// odd, so that no step falls at a round number.
const OFFSET_STEPS: f64 = 1021.0;
/// A cell with more candidates than this is divided.
pub(super) const FEW: usize = 48;
/// Room for more, which a cell that cannot be divided may have.
pub(super) type Candidates<'a> = Scratch<Candidate<'a>, { 4 * FEW }>;
/// An edge may bend a little, and so reach this share of its body's size farther than a straight one.
const BEND: f64 = two_to(-10);

/// Corners and midpoints come before edges, and then the nearer to the ray.
pub(super) type Priority = (bool, u16);

pub(super) fn priority(feature: Feature, offset: f64) -> Priority {
    (feature == Feature::Edge, (offset * OFFSET_STEPS + 0.25) as u16)
}

/// The greatest offset at which a feature may have that priority.
pub(super) fn greatest_offset(feature: Feature, (is_edge, steps): Priority) -> f64 {
    if is_edge == (feature == Feature::Edge) {
        (f64::from(steps) + 1.0) / OFFSET_STEPS
    } else {
        f64::INFINITY
    }
}

/// Until its edge has been followed, a midpoint stands at the innermost point of its side that it could be at.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub feature: Feature,
    pub priority: Priority,
    is_back: bool,
    /// The number of the side, or of the one that starts at the corner.
    pub corner: u8,
    /// The clip planes that it lies in.
    pub planes: PlaneSet,
    pub cone_hit: ConeHit<'a>,
}

impl Candidate<'_> {
    pub fn order(&self, other: &Self) -> Ordering {
        let rest = |it: &Self| {
            (it.feature, it.is_back, it.cone_hit.body.placement.rank(), it.cone_hit.triangle, it.corner)
        };
        let depth = |it: &Self| it.cone_hit.cone_point.depth();
        (self.priority.cmp(&other.priority))
            .then(depth(self).total_cmp(&depth(other)))
            .then_with(|| rest(self).cmp(&rest(other)))
    }

    pub fn side(&self) -> SideKey {
        (self.cone_hit.body.placement.instance, self.cone_hit.triangle, self.corner)
    }

    /// A vertex comes with each of its triangles, and a tree may offer a triangle more than once.
    fn repeats(&self, other: &Self) -> bool {
        self.cone_hit.cone_point.local == other.cone_hit.cone_point.local
            && self.planes == other.planes
            && match self.feature {
                Feature::Corner => self.side().0 == other.side().0,
                _ => self.side() == other.side(),
            }
    }
}

/// What one search of the aperture is after.
pub(super) struct Wanted {
    pub feature: Feature,
    pub worst: Priority,
    /// The sides whose midpoints have been tried, in order. A long side crosses many cells.
    pub tried: Scratch<SideKey, 128>,
}

/// An instance, a triangle and a corner.
pub(super) type SideKey = (u64, u32, u8);

impl<'a> Picker<'a, '_> {
    /// False if there are over `most`. Up to `FEW` are listed once each, so that does not depend on the tree.
    pub(super) fn find_candidates(
        &self,
        (cell, wanted): (&Cell, &Wanted),
        most: usize,
        found: &mut Candidates<'a>,
    ) -> Result<bool> {
        let depths = self.pyramid().into_iter().take(2);
        let planes = self.within_clip(depths.chain(cell.half_spaces(&self.cone)));
        let part = match wanted.feature {
            // A cut has corners and sides anywhere in a triangle.
            _ if self.view.clip.is_some() => TrianglePart::Any,
            Feature::Corner => TrianglePart::Corner,
            _ => TrianglePart::Side,
        };
        found.clear();
        self.view.triangles(
            (&ConvexPart(Convex(&planes), part), padded(cell.max_depth)),
            self.job,
            |body, triangle, _| {
                self.add_candidates((cell, wanted), body, triangle, found).map(|()| found.len() <= most)
            },
        )?;
        Ok(found.len() <= most)
    }

    fn add_candidates(
        &self,
        (cell, wanted): (&Cell, &Wanted),
        body: Body<'a>,
        triangle: u32,
        found: &mut Candidates<'a>,
    ) -> Result<()> {
        let (cone, corners) = (&self.cone, body.triangle(triangle));
        let mut add = |side: u8, planes: [PlaneSet; 2], ends: [(DVec3, &ConePoint, u32); 2]| {
            let [(from, start, outcode), (to, end, other_outcode)] = ends;
            // With its ends in a fixed order, a side gives the same point for both of its triangles.
            let ends = || if to.to_array() < from.to_array() { [*end, *start] } else { [*start, *end] };
            let is_new = || wanted.tried.binary_search(&(body.placement.instance, triangle, side)).is_err();
            let place = match wanted.feature {
                Feature::Corner => Some(*start).filter(|point| outcode == 0 && cone.holds(point)),
                _ if outcode & other_outcode != 0 || from == to => None,
                Feature::Midpoint if cell.meets(cone, &ends()) && is_new() => {
                    Some(self.midpoint_range(body, ends()))
                        .filter(|range| cell.meets(cone, range))
                        .and_then(|range| cone.innermost_of(range))
                }
                Feature::Edge => cone.innermost_of(ends()).filter(|point| cell.outcode(cone, point) == 0),
                _ => None,
            };
            let planes = PlaneSet(planes[0].0 & planes[usize::from(wanted.feature != Feature::Corner)].0);
            let place = place.filter(|point| priority(wanted.feature, cone.offset(point)) <= wanted.worst);
            let candidate = place.and_then(|cone_point| {
                self.candidate(
                    wanted.feature,
                    ConeHit { cone_point, body, triangle },
                    &corners,
                    (side, planes),
                )
            });
            let Some(candidate) = candidate else { return Ok(()) };
            match found.iter_mut().rev().take(FEW + 1).find(|known| known.repeats(&candidate)) {
                Some(known) => *known = min_by(*known, candidate, Candidate::order),
                None => found.try_push(candidate)?,
            }
            Ok(())
        };
        if let Some(polygon) = Polygon::of(&corners, self.view.clip_planes()) {
            return polygon.sides().try_for_each(|[from, to]| {
                let (start, end) = (from.in_cone(cone), to.in_cone(cone));
                let ends = [
                    (from.point, &start, cell.outcode(cone, &start)),
                    (to.point, &end, cell.outcode(cone, &end)),
                ];
                add(from.side, [from.planes, to.planes], ends)
            });
        }
        let points = cone.corners(&corners);
        let ends = [0, 1, 2].map(|at| (corners.0[at], &points[at], cell.outcode(cone, &points[at])));
        (0..3).try_for_each(|at| add(at as u8, Default::default(), [ends[at], ends[(at + 1) % 3]]))
    }

    /// The part of a side that may hold the midpoint of its edge, which ends within the body's box. For a side as long as
    /// its body that is next to nothing, so few of the sides that cross a cell need following.
    fn midpoint_range(&self, body: Body, [from, to]: [ConePoint; 2]) -> [ConePoint; 2] {
        let (bounds, transform, run) =
            (body.shape.bounds(), &body.placement.transform, to.local - from.local);
        let along = unit(self.cone.axes * run);
        let centre =
            (transform.point(bounds.centre()) - self.cone.origin - self.cone.axes * from.local).dot(along);
        let reach = (transform.axes.transpose() * along).abs().dot(bounds.size() / 2.0)
            + BEND * transform.stretch() * bounds.size().max_element()
            + self.noise_at(transform.origin);
        let [low, high] = [centre - reach, centre + reach].map(|end| end / length(run));
        [from.towards(to, low.midpoint(1.0).max(0.0)), from.towards(to, (high / 2.0).min(1.0))]
    }

    pub(super) fn candidate(
        &self,
        feature: Feature,
        cone_hit: ConeHit<'a>,
        corners: &Triangle,
        (corner, planes): (u8, PlaneSet),
    ) -> Option<Candidate<'a>> {
        (corners.normal() != DVec3::ZERO && !self.is_culled(&cone_hit, corners)).then(|| Candidate {
            feature,
            priority: priority(feature, self.cone.offset(&cone_hit.cone_point)),
            is_back: !self.is_front(&cone_hit, corners),
            corner,
            planes,
            cone_hit,
        })
    }
}
