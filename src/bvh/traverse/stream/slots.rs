//! The numbers that rays have within a stream, and lists of them.

use crate::columns::Columns;
use crate::exact::Ray;

/// So many rays share the wait for a stream's slowest, and still fit the second cache.
pub const STREAM_SIZE: usize = 1 << u8::BITS;
/// A column of a stream has a few spare rows, so that columns do not all compete for the same cache sets.
pub const ROWS: usize = STREAM_SIZE + 16;

/// By slot.
pub type RayColumns = Columns<Ray, f64, 8, ROWS>;

/// Each slot at most once.
#[derive(Clone, Copy)]
pub struct Slots {
    len: usize,
    slots: [u8; STREAM_SIZE],
}

impl Slots {
    pub const NONE: Self = Self { len: 0, slots: [0; STREAM_SIZE] };

    /// Writes each slot, wanted or not, and so needs no branch.
    #[inline(always)]
    pub fn of(slots: impl Iterator<Item = usize>, mut is_wanted: impl FnMut(usize) -> bool) -> Self {
        let (mut wanted, mut len) = ([0; STREAM_SIZE], 0);
        for slot in slots {
            wanted[len % STREAM_SIZE] = slot as u8;
            len += usize::from(is_wanted(slot));
        }
        Self { len, slots: wanted }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        self.slots[..self.len].iter().map(|&slot| usize::from(slot))
    }
}
