//! A convex piece of a facet, and the cuts that let one other facet answer for all of it.

use super::facet::Facet;
use crate::error::Result;
use crate::memory::MakeRoom;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::DVec3;

/// A piece with more corners is halved before it is cut again.
const HANDY_CORNERS: usize = 8;
/// Leaves room for the six sides of a box and one more cut.
const MOST_CORNERS: usize = 16;

#[derive(Clone, Default)]
pub struct Piece(ArrayVec<DVec3, MOST_CORNERS>);

impl Piece {
    #[inline]
    pub fn of(facet: &Facet) -> Self {
        Self(facet.corners.into_iter().collect())
    }

    #[inline]
    pub fn corners(&self) -> &[DVec3] {
        &self.0
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        let first = self.0[0];
        first + self.0.iter().map(|&corner| corner - first).sum::<DVec3>() / self.0.len() as f64
    }

    /// The way from `centre` to the farthest corner.
    pub fn spoke(&self, centre: DVec3) -> DVec3 {
        let spokes = self.0.iter().map(|&corner| corner - centre);
        spokes.fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a })
    }

    /// Only rounding can give a convex piece more corners than there is room for, and then they add nothing.
    #[inline(always)]
    fn add(&mut self, corner: DVec3) {
        let _ = self.0.try_push(corner);
    }

    /// The part where `height`, an affine function, is not above zero. It may have no corners.
    #[inline]
    pub fn below(&self, height: impl Fn(DVec3) -> f64) -> Self {
        let mut kept = Self::default();
        let Some(mut before) = self.0.last().map(|&last| (last, height(last))) else { return kept };
        for &corner in &self.0 {
            let here = height(corner);
            if (before.1 < 0.0 && here > 0.0) || (before.1 > 0.0 && here < 0.0) {
                kept.add(before.0 + (corner - before.0) * (before.1 / (before.1 - here)));
            }
            if here <= 0.0 {
                kept.add(corner);
            }
            before = (corner, here);
        }
        kept
    }

    #[inline]
    pub fn split(&self, height: impl Fn(DVec3) -> f64) -> [Self; 2] {
        [self.below(|point| -height(point)), self.below(&height)]
    }

    /// Takes off and returns about half of a piece that has too many corners.
    #[inline]
    pub fn surplus(&mut self) -> Option<Self> {
        (self.0.len() > HANDY_CORNERS).then(|| {
            let middle = self.0.len() / 2;
            let other = Self(self.0[middle..].iter().chain(&self.0[..1]).copied().collect());
            self.0.truncate(middle + 1);
            other
        })
    }

    /// None if all of the piece is within `bar` of `facet`. Otherwise two parts, of which the first is
    /// farther from `facet` than the centre, which is at `distance`, and the second is nearer to being within.
    ///
    /// The distance to one facet is convex, so it peaks at a corner. That settles a flush face in a few
    /// cuts, however small the bar.
    pub fn carve(&self, facet: &Facet, distance: f64, bar: f64) -> Option<[Self; 2]> {
        let (mut farthest, mut greatest) = (None, bar * bar);
        for &corner in &self.0 {
            let offset = facet.offset_of(corner);
            if offset.vector.length_squared() > greatest {
                (farthest, greatest) = (Some((corner, offset)), offset.vector.length_squared());
            }
        }
        let (corner, offset) = farthest?;
        let (direction, beyond) = (offset.direction(), greatest.sqrt() - (distance + bar) / 2.0);
        Some(self.split(|point| (point - corner).dot(direction) + beyond))
    }
}

/// The pieces of one facet that are still to be settled.
pub struct Pieces {
    waiting: Vec<Piece>,
    /// A search needs a few cuts for each facet that it meets. This ends one that rounding keeps going.
    allowance: usize,
}

impl Pieces {
    pub fn new() -> Self {
        Self { waiting: Vec::new(), allowance: 0 }
    }

    /// Starts on a piece that is to be held against so many facets.
    pub fn begin(&mut self, piece: Piece, facets: usize) -> Result<()> {
        self.waiting.clear();
        self.allowance = 256 * (facets + 64);
        self.add([piece])
    }

    #[inline]
    pub fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) -> Result<()> {
        for mut piece in pieces.into_iter().filter(|piece| !piece.0.is_empty()) {
            self.waiting.make_room(2)?;
            self.waiting.extend(piece.surplus());
            self.waiting.push(piece);
        }
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, work: &Work) -> Result<Option<Piece>> {
        work.poll()?;
        self.allowance = self.allowance.saturating_sub(1);
        Ok(self.waiting.pop().filter(|_| self.allowance > 0))
    }
}
