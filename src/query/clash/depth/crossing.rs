//! How far two triangles must move to stop crossing. It finds thin walls that pass through each other.

use crate::error::{Result, ended, going_on};
use crate::measure::Escape;
use crate::query::clash::Witness;
use crate::query::clash::skin::Skin;
use crate::work::Work;
use std::ops::ControlFlow::Continue;

/// Equal crossings are common, and this margin spares measuring each in full.
const WORTH_MEASURING: f64 = 1.0 + 1.0 / 1024.0;

/// The deepest crossing that is over `floor`.
pub fn deepest_crossing([a, b]: [&Skin; 2], mut floor: f64, work: &Work) -> Result<Option<Witness>> {
    let mut deepest = None;
    // Boxes that overlap by less than the floor are freed by less.
    ended(a.meeting(&a.hull.box_of_hull(&b.hull), -floor, |_, first| {
        going_on(work.poll())?;
        b.meeting(&b.hull.box_of(&first.corners), -floor, |_, second| {
            if let Some(escape) = Escape::of(first, second, floor) {
                (deepest, floor) = (Some((escape, first, second)), escape.length * WORTH_MEASURING);
            }
            Continue(())
        })
    }))?;
    Ok(deepest.map(|(escape, first, second)| escape.witness(first, second)))
}
