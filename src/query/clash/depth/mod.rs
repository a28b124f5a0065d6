//! How far one of two instances must move to be free of the other, estimated from below.
//!
//! Each of three searches finds proof of some depth. They share the deepest so far, and look only for what
//! would beat it by a tenth.

mod burial;
mod crossing;
mod inner;

pub use crossing::deepest_crossing;

use super::collider::Collider;
use super::scan::Tally;
use super::{Gauge, Witness};
use crate::error::Result;
use crate::work::Work;

/// A depth is reported unless there is one this many times as great. The contract allows 1 / 0.9.
const WORTH_FINDING: f64 = 1.1;

/// The deepest overlap that a pair has shown so far.
#[derive(Clone, Copy)]
struct Deepest {
    gauge: Gauge,
    found: Option<Witness>,
    /// A depth that is known or does not count.
    floor: f64,
    /// The length of a move that is known to free the two.
    ceiling: f64,
}

impl Deepest {
    fn is_hard(&self) -> bool {
        self.floor > self.gauge.limit()
    }

    /// Depths up to this may be overlooked.
    fn bar(&self) -> f64 {
        self.gauge.bar().max(if self.is_hard() { self.floor * WORTH_FINDING } else { 0.0 })
    }

    fn raise(&mut self, witness: Witness) {
        let length = witness.length.min(self.ceiling);
        if length > self.floor {
            (self.floor, self.found) = (length, Some(Witness { length, ..witness }));
        }
    }

    /// Runs a search from the first collider (0) and then from the second (1). Its witnesses start with that one.
    fn both_ways(&mut self, mut search: impl FnMut(usize, &mut Self) -> Result<()>) -> Result<()> {
        for own in 0..2 {
            if !self.is_final() {
                search(own, self)?;
            }
            self.found = self.found.map(Witness::swapped);
        }
        Ok(())
    }
}

impl Tally for Deepest {
    fn is_final(&self) -> bool {
        self.bar() >= self.ceiling
    }

    fn absorb(&mut self, copy: Self) {
        copy.found.into_iter().for_each(|witness| self.raise(witness));
    }
}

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
