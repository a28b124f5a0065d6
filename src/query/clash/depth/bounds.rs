//! The lower and upper bounds on a penetration depth, which the depth searches share for pruning.

use crate::error::Result;
use crate::measure::Witness;
use crate::query::clash::scan::Tally;
use crate::query::clash::tolerance::Gauge;

/// A depth is reported unless there is one this many times as great. The contract allows 1 / 0.9.
pub const WORTH_FINDING: f64 = 1.1;

/// The deepest overlap that a pair has shown so far.
#[derive(Clone, Copy)]
pub struct Deepest {
    pub gauge: Gauge,
    pub found: Option<Witness>,
    /// A depth that is known or does not count.
    pub floor: f64,
    /// The length of a move that is known to free the two.
    pub ceiling: f64,
}

impl Deepest {
    pub fn is_hard(&self) -> bool {
        self.floor > self.gauge.limit()
    }

    /// Depths up to this may be overlooked.
    pub fn bar(&self) -> f64 {
        self.gauge.bar().max(if self.is_hard() { self.floor * WORTH_FINDING } else { 0.0 })
    }

    pub fn raise(&mut self, witness: Witness) {
        let length = witness.length.min(self.ceiling);
        if length > self.floor {
            (self.floor, self.found) = (length, Some(Witness { length, ..witness }));
        }
    }

    /// Runs a search from the first collider (0) and then from the second (1). Its witnesses start with that one.
    pub fn both_ways(&mut self, mut search: impl FnMut(usize, &mut Self) -> Result<()>) -> Result<()> {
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
