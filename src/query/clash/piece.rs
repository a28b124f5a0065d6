//! A convex piece of a facet, and the cuts that let one other facet answer for all of it.

use crate::error::Result;
use crate::measure::Polygon;
use crate::memory::MakeRoom;
use crate::work::Work;

/// The pieces of one facet that are still to be settled.
pub struct Pieces {
    waiting: Vec<Polygon>,
    /// A search needs a few cuts for each facet that it meets. This ends one that rounding keeps going.
    allowance: usize,
}

impl Pieces {
    pub fn new() -> Self {
        Self { waiting: Vec::new(), allowance: 0 }
    }

    /// Starts on a piece that is to be held against so many facets.
    pub fn begin(&mut self, piece: Polygon, facets: usize) -> Result<()> {
        self.waiting.clear();
        self.allowance = 256 * (facets + 64);
        self.add([piece])
    }

    #[inline]
    pub fn add(&mut self, pieces: impl IntoIterator<Item = Polygon>) -> Result<()> {
        for mut piece in pieces.into_iter().filter(|piece| !piece.corners().is_empty()) {
            self.waiting.make_room(2)?;
            self.waiting.extend(piece.surplus());
            self.waiting.push(piece);
        }
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, work: &Work) -> Result<Option<Polygon>> {
        work.poll()?;
        self.allowance = self.allowance.saturating_sub(1);
        Ok(self.waiting.pop().filter(|_| self.allowance > 0))
    }
}
