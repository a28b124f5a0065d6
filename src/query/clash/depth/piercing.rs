//! Finds finely faceted, thin-walled surfaces that pass through each other.
//!
//! Take a path on one surface that leads through a sheet of the other. If it gets a distance clear of the
//! sheet on both sides, and stays that far from where the sheet ends, no shorter move takes it off the sheet.
//! A pipe that fits its hole tightly fails this test, although no short move frees it either.

use super::Deepest;
use super::sheet::Sheet;
use super::walker::{Walker, passages};
use crate::error::Result;
use crate::query::clash::Witness;
use crate::query::clash::skin::Skin;
use crate::work::Work;

/// So many passages are followed, spread over the steeper ones.
const ATTEMPTS: usize = 12;
const MOST_STEPS: usize = 96;

pub(super) fn search(skins: [&Skin; 2], deepest: &mut Deepest, work: &Work) -> Result<()> {
    let mut passages = passages(skins, deepest.gauge, work)?;
    let steepest = passages.iter().map(|passage| passage.steepness).fold(0.0, f64::max);
    passages.retain(|passage| passage.steepness >= steepest / 2.0);
    deepest.both_ways(|own, deepest| {
        let mut last_sheet: Option<Sheet> = None;
        for passage in passages.iter().step_by(passages.len() / ATTEMPTS + 1) {
            let facet = passage.facets[1 - own];
            let sheet = match last_sheet.take().filter(|sheet| sheet.has(facet)) {
                Some(sheet) => sheet,
                None => Sheet::round(skins[1 - own], facet, deepest.gauge.tolerance / 8.0, work)?,
            };
            follow(passage.walkers[own], skins[own], &sheet, deepest, work)?;
            last_sheet = Some(sheet);
        }
        Ok(())
    })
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
