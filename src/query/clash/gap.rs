//! The least distance between two surfaces.

use super::skin::Skin;
use crate::error::{Result, going_on};
use crate::measure::{Witness, nearest_points, planes_part};
use crate::work::Work;
use std::ops::ControlFlow::{Break, Continue};

/// The nearest points, if they are at most `reach` apart. A gap of no more than `rounding` is none at all.
pub fn least_gap([a, b]: [&Skin; 2], mut reach: f64, rounding: f64, work: &Work) -> Result<Option<Witness>> {
    let mut least: Option<Witness> = None;
    let poll = || going_on(work.poll()).map_break(Err);
    let end = a.index.nearest_first(&a.hull.box_of_hull(&b.hull), &mut reach, |first, reach| {
        let facet = &a.facets[first];
        poll()?;
        b.index.nearest_first(&b.hull.box_of(&facet.corners), reach, |second, reach| {
            // Parallel faces tie, and are not worth measuring twice.
            let to_beat = *reach + if least.is_some() { -rounding } else { rounding };
            if planes_part(facet, &b.facets[second], to_beat) {
                return Continue(());
            }
            let witness = nearest_points(facet, &b.facets[second]);
            if witness.length <= rounding {
                least = Some(Witness { length: 0.0, ..witness });
                return Break(Ok(()));
            } else if witness.length < *reach || (witness.length == *reach && least.is_none()) {
                (least, *reach) = (Some(witness), witness.length);
            }
            poll()
        })
    });
    end.break_value().unwrap_or(Ok(())).map(|()| least)
}
