//! Snapping: finds the visible corner or midpoint, or else the visible edge, that is nearest to the ray.
//!
//! It searches the cells of the aperture from the ray outwards. A crowded cell is divided, along the outline of a
//! triangle that hides some of it if there is one. Rays and counts decide that, so no tree changes the answer.

use super::candidates::{Candidate, Candidates, FEW, Priority, Wanted, greatest_offset, priority};
use super::cell::{Cell, Cells};
use super::edges::is_along;
use super::features::Features;
use super::picker::{ConeHit, FINEST, Feature, Picker, padded};
use super::polygon::{PlaneSet, Polygon, Segment};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{ConePoint, Triangle};
use crate::memory::{Scratch, TryPush};
use crate::mesh::Surface;
use crate::query::ray::Cast;
use arrayvec::ArrayVec;
use glam::DVec3;

/// The edges that were followed last, each with its instance. An edge may have many sides in the aperture.
type RecentEdges = ArrayVec<(u64, Segment), 8>;

pub(super) struct Snap<'a> {
    pub candidate: Candidate<'a>,
    /// Known only for a midpoint.
    pub edge: Option<Segment>,
}

fn insert<T, const N: usize>(at: usize, item: T, list: &mut Scratch<T, N>) -> Result<()> {
    list.try_push(item).map(|()| list[at..].rotate_right(1))
}

/// The worst priority that may still win, and how deep a place with just that priority may be. Depth only breaks ties.
fn to_beat(best: &Option<Snap>) -> (Priority, f64) {
    best.as_ref().map_or(((true, u16::MAX), f64::INFINITY), |Snap { candidate, .. }| {
        (candidate.priority, padded(candidate.cone_hit.cone_point.depth()))
    })
}

impl<'a> Picker<'a, '_> {
    pub(super) fn snap(&self) -> Result<Option<Snap<'a>>> {
        let mut best = None;
        for feature in self.aperture.features() {
            self.search(feature, &mut best)?;
        }
        Ok(best)
    }

    fn search(&self, feature: Feature, best: &mut Option<Snap<'a>>) -> Result<()> {
        let mut wanted = Wanted { feature, worst: to_beat(best).0, tried: Scratch::new() };
        let (mut recent, mut candidates) = (RecentEdges::new(), Candidates::new());
        // By falling offset.
        let mut cells = Scratch::<(f64, Cell), 24>::new();
        cells.try_push((0.0, Cell::whole(&self.cone)))?;
        while let Some((offset, cell)) = cells.pop() {
            self.job.poll()?;
            let depth;
            (wanted.worst, depth) = to_beat(best);
            if priority(feature, offset) > wanted.worst {
                break;
            }
            // Once there is a best, only what is as near to the ray can count.
            let Some(mut cell) = cell.within(greatest_offset(feature, wanted.worst)) else { continue };
            if priority(feature, offset) == wanted.worst {
                cell.max_depth = cell.max_depth.min(depth);
            }
            let most = if cell.is_divisible() { FEW } else { usize::MAX };
            if !self.find_candidates((&cell, &wanted), most, &mut candidates)? {
                if let Some(parts) = self.divide(&cell)? {
                    for part in
                        parts.into_iter().map(|part| (part.least_offset(), part)).filter(|it| it.0 <= 1.0)
                    {
                        insert(cells.partition_point(|waiting| waiting.0 >= part.0), part, &mut cells)?;
                    }
                    continue;
                }
                self.find_candidates((&cell, &wanted), usize::MAX, &mut candidates)?;
            }
            self.improve(best, &mut candidates, &mut recent)?;
            for side in candidates.iter().filter(|_| feature == Feature::Midpoint).map(Candidate::side) {
                insert(wanted.tried.partition_point(|&tried| tried < side), side, &mut wanted.tried)?;
            }
        }
        Ok(())
    }

    fn divide(&self, cell: &Cell) -> Result<Option<Cells>> {
        let cast = Cast { ray: self.cone.ray_through(cell.middle(), cell.max_depth), cull: self.cast.cull };
        let first = if cast.ray.fault().is_none() { self.view.first_face(&cast, self.job)? } else { None };
        let behind = first.and_then(|hit| {
            let corners = hit.surface.triangle(hit.triangle);
            let noise = corners.0.map(|corner| self.noise_at(corner)).into_iter().fold(0.0, f64::max);
            // Solves `depth - 2 FINEST radius_at(depth) = surface`.
            let hidden_from = |surface: f64| match 1.0 - 2.0 * FINEST * self.cone.spread {
                share if share > 0.0 => padded((surface + 2.0 * (FINEST * self.cone.radius + noise)) / share),
                _ => f64::INFINITY,
            };
            let behind = |corners| cell.behind(&self.cone, &self.cone.corners(&corners), hidden_from);
            match Polygon::of(&corners, self.view.clip_planes()) {
                None => behind(corners),
                Some(polygon) => polygon.fan().find_map(|part| behind(Triangle(part.map(|it| it.point)))),
            }
        });
        Ok(behind.or_else(|| cell.thirds()))
    }

    fn improve(
        &self,
        best: &mut Option<Snap<'a>>,
        candidates: &mut [Candidate<'a>],
        recent: &mut RecentEdges,
    ) -> Result<()> {
        self.job.sort_by(candidates, Candidate::order)?;
        let mut poll = CancelPoll::new(self.job);
        for &candidate in &*candidates {
            poll.count(1024)?;
            let (worst, depth) = to_beat(best);
            if candidate.priority > worst {
                break;
            }
            let snap = match candidate.feature {
                Feature::Midpoint => {
                    let max_depth = if candidate.priority == worst { depth } else { f64::INFINITY };
                    self.midpoint_on(&candidate, max_depth, recent)?
                }
                _ => Some(Snap { candidate, edge: None }),
            };
            if let Some(snap) = snap
                && best.as_ref().is_none_or(|best| snap.candidate.order(&best.candidate).is_lt())
                && self.is_visible_feature(&snap.candidate)?
                && !(candidate.feature == Feature::Edge && self.comes_nearer(&candidate)?)
            {
                *best = Some(snap);
            }
        }
        Ok(())
    }

    /// Whether a point is only the end of a side, beyond which the edge goes on towards the ray.
    fn comes_nearer(&self, &Candidate { cone_hit, corner, .. }: &Candidate<'a>) -> Result<bool> {
        let features = self.features_at(&cone_hit);
        let [start, end] = match features.side(cone_hit.triangle, corner) {
            [from, to] | [to, from] if to.1 == cone_hit.cone_point.weights => [from.0, to.0],
            _ => return Ok(false),
        };
        let Some(next) = features.next_side([start, end], corner)? else { return Ok(false) };
        let next = features.clipped(next, corner);
        Ok(self.innermost_between(next).is_some_and(|at| at != next[0] && (at - end).dot(end - start) > 0.0))
    }

    /// The midpoint of the edge that a side is part of, if that lies on this side and in the aperture.
    fn midpoint_on(
        &self,
        side: &Candidate<'a>,
        max_depth: f64,
        recent: &mut RecentEdges,
    ) -> Result<Option<Snap<'a>>> {
        let (ConeHit { cone_point, body, triangle }, features) =
            (side.cone_hit, self.features_at(&side.cone_hit));
        let (corners, instance) = (body.triangle(triangle), body.placement.instance);
        let [(from, from_weights), (to, to_weights)] = features.side(triangle, side.corner);
        if self.in_cone(from).depth().min(self.in_cone(to).depth()) > max_depth {
            return Ok(None);
        }
        let rounding = features.rounding_of(triangle);
        let is_known =
            |(owner, edge): &&(u64, Segment)| *owner == instance && is_along(edge, &[from, to], rounding);
        let edge = match recent.iter().find(is_known) {
            Some(&(_, edge)) => edge,
            None => {
                let edge = features.whole_edge(triangle, side.corner)?;
                // From afar, telling an edge is the dearest test. For a lone side it can wait until the midpoint is seen.
                if edge != [from, to] && edge != [to, from] {
                    if !features.is_edge_at(triangle, side.corner, cone_point.weights)? {
                        return Ok(None);
                    }
                    recent.truncate(recent.capacity() - 1);
                    recent.insert(0, (instance, edge));
                }
                edge
            }
        };
        let edge = features.clipped(edge, side.corner);
        let (middle, run) = (edge[0].midpoint(edge[1]), to - from);
        let (fraction, slack) =
            ((middle - from).dot(run) / run.length_squared(), features.step / run.length());
        let weights = from_weights.lerp(to_weights, fraction.clamp(0.0, 1.0));
        let cone_point = ConePoint { weights, ..self.in_cone(middle) };
        if !((-slack..=1.0 + slack).contains(&fraction) && self.cone.holds(&cone_point)) {
            return Ok(None);
        }
        let cone_hit = ConeHit { cone_point, body, triangle };
        // A very short side may lie in planes that its edge leaves.
        let planes = PlaneSet(side.planes.0 & PlaneSet::through(&edge, self.view.clip_planes()).0);
        let candidate = self.candidate(Feature::Midpoint, cone_hit, &corners, (side.corner, planes));
        Ok(candidate.map(|candidate| Snap { candidate, edge: Some(edge) }))
    }

    pub(super) fn features_at(
        &self,
        &ConeHit { cone_point, body, triangle }: &ConeHit<'a>,
    ) -> Features<'a, '_> {
        let finest = self.finest_at(&cone_point, cone_point.point_on(&body.triangle(triangle)));
        Features::new(self.view, body, finest, self.aperture.crease_angle, self.job)
    }

    fn is_visible_feature(&self, candidate: &Candidate<'a>) -> Result<bool> {
        let (ConeHit { cone_point, body, triangle }, features) =
            (candidate.cone_hit, self.features_at(&candidate.cone_hit));
        if self.is_hidden(&cone_point, features.step)? {
            return Ok(false);
        } else if candidate.feature != Feature::Corner {
            return features.is_edge_at(triangle, candidate.corner, cone_point.weights);
        }
        let unused = cone_point.weights.cmpeq(DVec3::ZERO).bitmask();
        // A plane that holds the whole triangle does not cut it.
        let planes = self.view.clip_planes();
        let cuts = PlaneSet(candidate.planes.0 & !PlaneSet::through(&body.triangle(triangle).0, planes).0);
        match unused.count_ones() {
            _ if cuts.has_an_edge(planes) => Ok(true),
            2 => features.is_corner(cone_point.point_on(&body.triangle(triangle))),
            // A plane has cut the side that is opposite the corner without weight.
            1 => features.is_edge_at(triangle, (unused.trailing_zeros() as u8 + 1) % 3, cone_point.weights),
            _ => Ok(false),
        }
    }
}
