//! Finds finely faceted, thin-walled surfaces that pass through each other.
//!
//! Take a path on one surface that leads through a sheet of the other. If it gets a distance clear of the
//! sheet on both sides, and stays that far from where the sheet ends, no shorter move takes it off the sheet.
//! A pipe that fits its hole tightly fails this test, although no short move frees it either.

use super::sheet::Sheet;
use super::{Deepest, crossing};
use crate::error::Result;
use crate::memory::TryPush;
use crate::query::clash::Witness;
use crate::query::clash::facet::{Facet, span};
use crate::query::clash::skin::Skin;
use crate::work::Work;
use glam::DVec3;

/// So many crossings are followed, spread over all that the path can leave.
const ATTEMPTS: usize = 12;
const MOST_STEPS: usize = 96;

/// A place on a surface, and a heading along it.
#[derive(Clone, Copy)]
struct Walker {
    point: DVec3,
    heading: DVec3,
}

impl Walker {
    /// From the middle of the line where two facets cross, along the first and straight out of the second.
    fn at_crossing(own: &Facet, other: &Facet) -> Option<Self> {
        let line = own.normal.cross(other.normal).try_normalize()?;
        let chord = |facet: &Facet, plane: &Facet| {
            let mut ends = facet.edges().into_iter().filter_map(|edge| plane.plane_crossing(edge));
            Some([ends.next()?, ends.next()?])
        };
        let (first, second) = (chord(own, other)?, chord(other, own)?);
        let ((low, high), (start, end)) = (span(&first, first[0], line), span(&second, first[0], line));
        Some(Self {
            point: first[0] + line * low.max(start).midpoint(high.min(end)),
            heading: line.cross(own.normal),
        })
    }

    fn both_ways(self) -> [Self; 2] {
        [self, Self { heading: -self.heading, ..self }]
    }

    /// None where the surface ends or folds.
    fn stepped(self, skin: &Skin, stride: f64) -> Option<Self> {
        let aim = self.point + self.heading * stride;
        let point = aim - skin.foot(aim, stride / 2.0)?.offset.vector;
        Some(Self { point, heading: (point - self.point).try_normalize()? })
    }
}

pub(super) fn search(own: &Skin, other: &Skin, deepest: &mut Deepest, work: &Work) -> Result<()> {
    let (gauge, mut starts) = (deepest.gauge, Vec::new());
    let stride = gauge.tolerance / 2.0;
    crossing::each([own, other], gauge.noise, work, |[first, second], _, _| {
        let goes_on =
            |walker: Walker| walker.stepped(own, stride).and_then(|next| next.stepped(own, stride)).is_some();
        let start = Walker::at_crossing(&own.facets[first], &other.facets[second]);
        match start.filter(|start| start.both_ways().into_iter().all(goes_on)) {
            Some(start) => starts.try_push((start, second)),
            None => work.poll(),
        }
    })?;
    let mut last_sheet: Option<Sheet> = None;
    for &(start, facet) in starts.iter().step_by(starts.len() / ATTEMPTS + 1) {
        let sheet = match last_sheet.take().filter(|sheet| sheet.has(facet)) {
            Some(sheet) => sheet,
            None => Sheet::round(other, facet, gauge.tolerance / 8.0, work)?,
        };
        follow(start, own, &sheet, deepest, work)?;
        last_sheet = Some(sheet);
    }
    Ok(())
}

/// Records how far the path gets both in front of the sheet and behind it.
fn follow(start: Walker, own: &Skin, sheet: &Sheet, deepest: &mut Deepest, work: &Work) -> Result<()> {
    let mut farthest = [Witness { length: 0.0, points: [start.point; 2] }; 2];
    for mut walker in start.both_ways() {
        let (mut room, mut height) = (sheet.room_at(start.point, deepest.ceiling), 0f64);
        for _ in 0..MOST_STEPS {
            work.poll()?;
            let stride = deepest.gauge.tolerance.max(height.abs() / 2.0) / 2.0;
            let Some(next) = walker.stepped(own, stride) else { break };
            let Some((next_height, foot)) = sheet.height_of(next.point) else { break };
            room = sheet.room_at(next.point, room + stride / 2.0) - stride / 2.0;
            // A leap means that another part of the sheet has become the nearest.
            if room <= deepest.bar() || (next_height - height).abs() > 1.25 * stride {
                break;
            }
            (walker, height) = (next, next_height);
            let side = &mut farthest[usize::from(height < 0.0)];
            if height.abs().min(room) > side.length {
                *side = Witness { length: height.abs().min(room), points: [walker.point, foot] };
            } else if room <= side.length {
                break;
            }
        }
    }
    deepest.raise(farthest[usize::from(farthest[1].length < farthest[0].length)]);
    Ok(())
}
