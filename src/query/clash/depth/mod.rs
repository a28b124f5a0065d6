//! How far one of two instances must move to be free of the other, estimated from below.
//!
//! Each of three searches finds proof of some depth. They share the deepest so far, and look only for what
//! would beat it by a tenth.

mod bounds;
mod burial;
mod crossing;
mod inner;

pub use crossing::deepest_crossing;

use super::collider::Collider;
use super::scan::Tally;
use super::tolerance::Gauge;
use crate::error::Result;
use crate::measure::Witness;
use crate::work::Work;
use bounds::{Deepest, WORTH_FINDING};

/// The deepest overlap of any contact, if that is over the tolerance. Its points lie in both elements.
/// `is_flush` says that the surfaces are likely to coincide, so that they show no depth themselves.
pub fn deepest(
    contacts: &[[Collider; 2]],
    gauge: Gauge,
    is_flush: bool,
    work: &Work,
) -> Result<Option<Witness>> {
    let mut deepest = Deepest { gauge, found: None, floor: gauge.limit(), ceiling: 0.0 };
    for pair in contacts {
        work.poll()?;
        deepest.ceiling = pair[0].hull.overlap(pair[1].hull);
        let inner =
            |own: usize, deepest: &mut Deepest| inner::search(&pair[own], &pair[1 - own], deepest, work);
        if is_flush {
            deepest.both_ways(inner)?;
        }
        if !deepest.is_final() {
            deepest_crossing(pair, [deepest.bar(), deepest.ceiling, WORTH_FINDING], gauge.noise, work)?
                .into_iter()
                .for_each(|it| deepest.raise(it));
        }
        deepest.both_ways(|own, deepest| burial::search(&pair[own], &pair[1 - own], deepest, work))?;
        if !is_flush && !deepest.is_hard() {
            deepest.both_ways(inner)?;
        }
    }
    Ok(deepest.found)
}
