//! The closest hits of one row of a tile.

use super::exact_stage::Winner;
use crate::mesh::Body;
use crate::query::hit::Hit;
use crate::query::ray::pairs::{DetailColumns, Pairs};
use crate::query::ray::source::RaySource;
use crate::simd::{Kernel, with_widest_simd};

pub const LONGEST_ROW: usize = 32;

/// Room for describing a row's hits.
#[derive(Clone, Copy)]
pub struct RowScratch {
    pairs: Pairs<LONGEST_ROW>,
    details: DetailColumns<LONGEST_ROW>,
}

impl RowScratch {
    pub const BLANK: &Self = &Self { pairs: Pairs::BLANK, details: DetailColumns::BLANK };
}

pub struct HitRow<'r, 'a> {
    /// Infinite for a miss.
    pub t: &'r [f64],
    pub(super) numbers: &'r [u32],
    pub(super) winners: &'r [Winner<'a>],
    pub(super) kernel: Kernel,
    pub(super) scratch: &'r mut RowScratch,
}

impl<'r, 'a> HitRow<'r, 'a> {
    #[inline(always)]
    pub fn winners(&self) -> impl Iterator<Item = Option<&'r Winner<'a>>> + use<'r, 'a> {
        let winners = self.winners;
        self.numbers.iter().map(|&number| winners.get(number as usize))
    }

    /// None unless all its rays have one winner, or all miss.
    #[inline(always)]
    pub fn only_winner(&self) -> Option<Option<&Winner<'a>>> {
        let first = *self.numbers.first()?;
        let differences = self.numbers.iter().fold(0, |bits, number| bits | number ^ first);
        (differences == 0).then(|| self.winners.get(first as usize))
    }

    /// Each stretch of rays with one winner, and its length.
    #[inline(always)]
    pub fn runs(&self) -> impl Iterator<Item = (usize, Option<&Winner<'a>>)> {
        self.numbers.chunk_by(u32::eq).map(|run| (run.len(), self.winners.get(run[0] as usize)))
    }

    /// Gives `take` each ray's place in the row and its hit in full. With the rays comes the index of the row's first.
    #[inline(always)]
    pub fn describe(
        &mut self,
        (rays, first): (&RaySource, usize),
        mut take: impl FnMut(usize, Option<Hit<Body<'a>>>),
    ) {
        with_widest_simd!(self.kernel, |simd| {
            let (winners, mut t, mut count) = (self.winners().enumerate(), [0.0; LONGEST_ROW], 0);
            for (x, winner) in winners {
                if let Some(winner) = winner {
                    self.scratch.pairs.set(count % LONGEST_ROW, (winner.corners, rays.ray(first + x)));
                    (t[count % LONGEST_ROW], count) = (self.t[x], count + 1);
                }
            }
            self.scratch.pairs.describe(simd, (0..count, count), &t, &mut self.scratch.details);
            let mut row = 0;
            for (x, winner) in self.winners().enumerate() {
                let Some(winner) = winner else {
                    take(x, None);
                    continue;
                };
                let details = self.scratch.details.get(row % LONGEST_ROW).0;
                take(x, Some(winner.hit(&details, self.t[x])));
                row += 1;
            }
        });
    }
}
