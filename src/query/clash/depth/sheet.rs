//! The smooth stretch of a surface round one facet, such as the outside of a pipe without its bore or ends.
//!
//! Neighbours are found by place rather than by shared corners, so cracks and T-junctions do not end it.

use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::query::clash::facet::{Facet, Offset, across};
use crate::query::clash::skin::Skin;
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::Continue;

/// The cosine of the sharpest fold within a sheet.
const SHARPEST_FOLD: f64 = 0.65;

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
    /// It spans cracks up to about half of `stride`.
    pub fn round(skin: &'s Skin, seed: usize, stride: f64, work: &Work) -> Result<Self> {
        let (mut members, mut waiting) =
            (memory::filled(Membership::default(), skin.facets.len())?, vec![seed]);
        members[seed].front = 1;
        while let Some(number) = waiting.pop() {
            work.poll()?;
            let facet = &skin.facets[number];
            for edge in 0..3 {
                match beyond(skin, facet, edge, stride) {
                    None => members[number].rims[edge] = true,
                    Some(next) if members[next].front == 0 => {
                        let agreement = facet.normal.dot(skin.facets[next].normal).signum() as i8;
                        members[next].front = members[number].front * agreement;
                        waiting.try_push(next)?;
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(Self { skin, members })
    }

    pub fn has(&self, facet: usize) -> bool {
        self.members[facet].front != 0
    }

    /// The distance to a point, negative behind the sheet, and the nearest point.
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

/// The facet that carries on smoothly from the middle of an edge.
fn beyond(skin: &Skin, facet: &Facet, edge: usize, stride: f64) -> Option<usize> {
    let [start, end] = facet.edges()[edge];
    let outward = across(start - facet.corners[(edge + 2) % 3], end - start);
    let stride = stride.min(outward.length() / 2.0);
    let probe = start.midpoint(end) + outward.normalize_or_zero() * stride;
    let is_smooth = |other: usize| skin.facets[other].normal.dot(facet.normal).abs() > SHARPEST_FOLD;
    skin.foot_among(probe, 0.8 * stride, is_smooth).map(|foot| foot.facet)
}
