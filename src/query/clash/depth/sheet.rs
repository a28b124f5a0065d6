//! The smooth stretch of a surface round one facet, such as the outside of a pipe without its bore or ends.
//!
//! Neighbours are found by place rather than by shared corners, so cracks and T-junctions do not end it.

use crate::error::Result;
use crate::measure::{Facet, Offset, across};
use crate::memory::{self, TryPush};
use crate::query::clash::skin::Skin;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::DVec3;
use std::ops::ControlFlow::Continue;

/// The cosine of the sharpest fold within a sheet.
const SHARPEST_FOLD: f64 = 0.65;
/// An edge with more counts as an end of the sheet.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Membership {
    /// 1 or -1 turns the facet's normal to the sheet's front. 0 is for the facets of other sheets.
    front: i8,
    /// For each edge, whether the sheet ends there.
    rims: [bool; 3],
}

pub struct Sheet<'s> {
    skin: &'s Skin<'s>,
    members: Vec<Membership>,
}

impl<'s> Sheet<'s> {
    /// It spans cracks up to about half of `crack`.
    pub fn round(skin: &'s Skin, seed: usize, crack: f64, work: &Work) -> Result<Self> {
        let (mut members, mut waiting) =
            (memory::filled(Membership::default(), skin.facets.len())?, vec![seed]);
        members[seed].front = 1;
        while let Some(number) = waiting.pop() {
            work.poll()?;
            let facet = &skin.facets[number];
            for edge in 0..3 {
                let Some(neighbours) = beyond(skin, facet, edge, crack) else {
                    members[number].rims[edge] = true;
                    continue;
                };
                for next in neighbours {
                    if members[next].front == 0 {
                        let agreement = facet.normal.dot(skin.facets[next].normal).signum() as i8;
                        members[next].front = members[number].front * agreement;
                        waiting.try_push(next)?;
                    }
                }
            }
        }
        Ok(Self { skin, members })
    }

    pub fn has(&self, facet: usize) -> bool {
        self.members[facet].front != 0
    }

    /// The distance to a point, negative behind the sheet, and the nearest point. Beyond the sheet's end,
    /// the sign means nothing.
    pub fn height_of(&self, point: DVec3) -> Option<(f64, DVec3)> {
        let foot = self.skin.foot_among(point, f64::INFINITY, |facet| self.has(facet))?;
        let front = self.skin.facets[foot.facet].normal * f64::from(self.members[foot.facet].front);
        Some((foot.distance.copysign(foot.offset.vector.dot(front)), point - foot.offset.vector))
    }

    /// The distance from a point to where the sheet ends, or `most` if that is less.
    pub fn room_at(&self, point: DVec3, mut most: f64) -> f64 {
        let _ = self.skin.index.nearest_first::<()>(
            &self.skin.hull.box_of(&[point]),
            &mut most,
            |facet, most| {
                for ([start, end], is_rim) in
                    self.skin.facets[facet].edges().into_iter().zip(self.members[facet].rims)
                {
                    if is_rim {
                        *most = most.min(Offset::from_segment(start, end, point).vector.length());
                    }
                }
                Continue(())
            },
        );
        most
    }
}

/// The facets that carry on smoothly from an edge. None if there is a stretch of it where none does,
/// or where the surface branches.
fn beyond(skin: &Skin, facet: &Facet, edge: usize, crack: f64) -> Option<ArrayVec<usize, MOST_NEIGHBOURS>> {
    let [start, end] = facet.edges()[edge];
    let (along, outward) =
        ((end - start).normalize(), across(start - facet.corners[(edge + 2) % 3], end - start));
    let stride = crack.min(outward.length() / 2.0);
    let is_smooth = |other: usize| skin.facets[other].normal.dot(facet.normal).abs() > SHARPEST_FOLD;
    let (mut neighbours, mut stretches) = (ArrayVec::new(), ArrayVec::<_, { MOST_NEIGHBOURS + 1 }>::new());
    stretches.push((0.0, start.distance(end)));
    while let Some((from, to)) = stretches.pop() {
        let middle = f64::midpoint(from, to);
        let is_sharp = |other: usize| skin.facets[other].has_area() && !is_smooth(other);
        // Where solids of one mesh meet at an edge, their faces may line up without being one surface.
        if skin.foot_among(start + along * middle, 0.8 * stride, is_sharp).is_some() {
            return None;
        }
        let probe = start + along * middle + outward.normalize_or_zero() * stride;
        let next = skin.foot_among(probe, 0.8 * stride, is_smooth)?.facet;
        neighbours.try_push(next).ok()?;
        let (mut low, mut high) = (middle, middle);
        for corner in skin.facets[next].corners.map(|corner| corner - start) {
            if across(corner, along).length() <= crack {
                (low, high) = (low.min(corner.dot(along)), high.max(corner.dot(along)));
            }
        }
        stretches.extend([(from, low), (high, to)].into_iter().filter(|(from, to)| to - from > 2.0 * crack));
    }
    Some(neighbours)
}
