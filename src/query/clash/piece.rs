//! A stack of the convex pieces of a facet that a search has yet to test, and the test for where to cut one.

use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along};
use crate::memory::MakeRoom;

#[derive(Clone, Default)]
pub struct Pieces {
    waiting: Vec<Polygon>,
    taken: usize,
    /// A search needs a few cuts for each facet that it meets. This ends one that rounding keeps going.
    max_taken: Option<usize>,
}

impl Pieces {
    /// Starts on a piece that will be tested against `facets` facets.
    pub fn begin(&mut self, piece: Polygon, facets: usize) -> Result<()> {
        self.waiting.clear();
        (self.taken, self.max_taken) = (0, facets.checked_add(64).and_then(|count| count.checked_mul(256)));
        self.add([piece])
    }

    #[inline]
    pub fn add(&mut self, pieces: impl IntoIterator<Item = Polygon>) -> Result<()> {
        for mut piece in pieces.into_iter().filter(|piece| !piece.corners().is_empty()) {
            self.waiting.make_room(2)?;
            self.waiting.extend(piece.split_off_excess());
            self.waiting.push(piece);
        }
        Ok(())
    }

    /// None once the stack is empty, or `max_taken` is passed.
    #[inline]
    pub fn take(&mut self, job: &Job) -> Result<Option<Polygon>> {
        job.poll()?;
        self.taken += 1;
        Ok(if self.max_taken.is_some_and(|most| self.taken > most) { None } else { self.waiting.pop() })
    }

    /// How many have been taken since the start.
    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}

/// Whether `other` may meet a piece of `facet`, and has parts of it on both sides.
#[inline]
pub fn cuts(other: &Facet, piece: &Polygon, facet: &Facet, rounding: f64) -> bool {
    let (low, high) = other.heights_of(piece.corners());
    if low >= -rounding || high <= rounding {
        return false;
    }
    let (low, high) = facet.heights_of(&other.corners);
    if low > 2.0 * rounding || high < -2.0 * rounding {
        return false;
    }
    let (line, origin) = (facet.normal.cross(other.normal), other.corners[0]);
    let ((low, high), (first, last)) =
        (extent_along(piece.corners(), origin, line), extent_along(&other.corners, origin, line));
    low <= last + 2.0 * rounding && first <= high + 2.0 * rounding
}
