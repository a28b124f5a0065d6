//! Follows a straight edge across the sides of many triangles, to its ends.

use super::features::Features;
use super::polygon::{FIRST_CUT, PlaneSet, Polygon, Segment, clipped_segment};
use crate::error::Result;
use crate::exact::{Triangle, length, two_to};
use crate::measure::Offset;
use crate::memory::{Scratch, TryPush};
use crate::mesh::Surface;
use glam::DVec3;

/// An edge that bends by less than this many radians goes straight on.
const STRAIGHT: f64 = two_to(-12);

fn distance_from(&[from, to]: &Segment, point: DVec3) -> f64 {
    length(Offset::from_segment(from, to, point).vector)
}

fn slack_of(side: &Segment, rounding: f64) -> f64 {
    rounding + STRAIGHT * length(side[1] - side[0])
}

/// Whether a side is part of an edge.
pub(super) fn is_along(edge: &Segment, side: &Segment, rounding: f64) -> bool {
    side.iter().all(|&end| distance_from(edge, end) <= slack_of(side, rounding))
}

impl Features<'_, '_> {
    pub(super) fn rounding_of(&self, triangle: u32) -> f64 {
        let rounding = self.body.rounding_of(triangle);
        rounding.isotropic + length(rounding.per_axis)
    }

    /// The ends of a side, with their weights. One of the triangle's own is whole, even if planes cut it.
    pub(super) fn side(&self, triangle: u32, side: u8) -> [(DVec3, DVec3); 2] {
        let corners = self.body.triangle(triangle);
        let cut = (side >= FIRST_CUT).then(|| Polygon::clipped(&corners, self.view.clip_planes()).side(side));
        match cut.flatten() {
            Some(ends) => ends.map(|end| (end.point, end.weights)),
            None => [side, side + 1].map(|at| usize::from(at % 3)).map(|at| (corners.0[at], DVec3::AXES[at])),
        }
    }

    /// What the clip planes leave of the edge along a side. That of a cut already ends at them.
    pub(super) fn clipped(&self, edge: Segment, side: u8) -> Segment {
        let planes = self.view.clip_planes();
        if side < FIRST_CUT { clipped_segment(edge, planes) } else { edge }
            .map(|end| PlaneSet::default().settled(end, planes))
    }

    /// The ends of the edge that a side is part of, the lesser first.
    pub(super) fn whole_edge(&self, triangle: u32, side: u8) -> Result<Segment> {
        let mut edge = self.side(triangle, side).map(|end| end.0);
        for _ in 0..2 {
            while let Some([_, end]) = self.next_side(edge, side)? {
                self.job.poll()?;
                edge[1] = end;
            }
            edge.reverse();
        }
        if edge[1].to_array() < edge[0].to_array() {
            edge.reverse();
        }
        Ok(edge)
    }

    /// The side that takes an edge straight on from its second end, with its farther end last.
    pub(super) fn next_side(&self, edge: Segment, side: u8) -> Result<Option<Segment>> {
        if side < FIRST_CUT { self.next_whole_side(edge) } else { self.next_cut(edge, side) }
    }

    /// Of the cuts through triangles, the one that goes farthest.
    fn next_cut(&self, [start, end]: Segment, side: u8) -> Result<Option<Segment>> {
        let (so_far, mut next) = (length(end - start), None::<(f64, [f64; 3], [f64; 3])>);
        let gap = self.step.min(so_far / 16.0);
        self.around(end, gap, |triangle, corners| {
            let Some(ends) = Polygon::of(&corners, self.view.clip_planes()).and_then(|it| it.side(side))
            else {
                return Ok(true);
            };
            let (cut, rounding) = (ends.map(|it| it.point), self.rounding_of(triangle));
            for [near, far] in [cut, [cut[1], cut[0]]] {
                let ahead = (far - end).dot(end - start) / so_far;
                let slack = slack_of(&cut, rounding).min(slack_of(&[start, end], rounding));
                if ahead > rounding.max(slack)
                    && distance_from(&cut, end) <= gap
                    && distance_from(&[start, far], end) <= slack
                    && next.is_none_or(|known| known < (ahead, far.to_array(), near.to_array()))
                {
                    next = Some((ahead, far.to_array(), near.to_array()));
                }
            }
            Ok(true)
        })?;
        Ok(next.map(|(_, far, near)| [near.into(), far.into()]))
    }

    /// Of the triangles' own sides, the one that ends soonest. None if the edge has come to a corner.
    fn next_whole_side(&self, [start, end]: Segment) -> Result<Option<Segment>> {
        let (so_far, mut sides) = (length(end - start), Scratch::<_, 8>::new());
        let ahead = |point: DVec3| (point - end).dot(end - start) / so_far;
        let gap = self.step.min(so_far / 16.0);
        // Few of the sides nearby end in line, and this test is far cheaper than those below.
        let most_slack = 2.0 * slack_of(&[start, end], self.body.most_rounding());
        let may_be_far = |point: DVec3| {
            let (run, arm) = (point - start, end - start);
            (point - end).dot(arm) > 0.0
                && run.cross(arm).length_squared() <= most_slack * most_slack * run.length_squared()
        };
        self.around(end, gap, |triangle, Triangle(corners)| {
            if !corners.into_iter().any(may_be_far) {
                return Ok(true);
            }
            for corner in 0..3 {
                let side = [corners[corner], corners[(corner + 1) % 3]];
                let [from, to] = side.map(ahead);
                let (near, far) = if from < to { (side[0], side[1]) } else { (side[1], side[0]) };
                let slack = || slack_of(&side, self.rounding_of(triangle));
                if from.max(to) > 0.0
                    && distance_from(&side, end) <= gap
                    && from.max(to) > slack()
                    && distance_from(&[start, far], end)
                        <= slack().min(slack_of(&[start, end], self.rounding_of(triangle)))
                    && distance_from(&[near, far], end).min(distance_from(&[start, far], near)) <= slack()
                {
                    // Half way along the part that lies ahead.
                    let fraction = (from.max(0.0).midpoint(to.max(0.0)) - from) / (to - from);
                    sides.try_push((from.max(to), triangle, corner, fraction, [near, far]))?;
                }
            }
            Ok(true)
        })?;
        self.job.sort_by(&mut sides, |a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))))?;
        for (_, triangle, corner, fraction, side) in sides {
            if self.is_edge(triangle, corner, fraction)? {
                return Ok((!self.is_corner(end)?).then_some(side));
            }
        }
        Ok(None)
    }
}
