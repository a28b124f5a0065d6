//! All the pieces that two elements share, and whether they count at a tolerance.

use super::cells::Cells;
use super::cuts::Lines;
use super::pair::Pair;
use super::piece::{Overlap, Piece};
use super::{cuts, patches, solids};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom};
use crate::query::clash::{self, ElementPair};
use crate::scene::Instance;

/// A verdict may excuse a little over the tolerance, but never this many times it.
const MARGIN: f64 = 1.5;

/// The volume of the material that two sets of instances both have, however thin it is.
pub fn shared_volume(instances: [&[&Instance]; 2], job: &Job) -> Result<f64> {
    Pair::with(instances, 0.0, job, |pair| {
        Ok(Cells::of(pair, job)?.all.iter().fold(0.0, |sum, it| sum + it.volume))
    })
}

/// The pieces of a hard clash, the largest first. Other pairs have none.
pub fn of_elements(elements: &ElementPair, job: &Job) -> Result<Vec<Overlap>> {
    with_pieces(elements, None, job, |pair, pieces| {
        let mut overlaps = memory::with_capacity(pieces.len())?;
        for piece in pieces {
            overlaps.push(piece.measured(pair, job)?);
        }
        Ok(overlaps)
    })
}

/// Runs `task` on those pieces. The lower element is side 0 of the pair, so their order changes nothing.
/// `kept` is as for `Pair::with_all_of`.
pub(super) fn with_pieces<R: Default>(
    elements: &ElementPair,
    kept: Option<usize>,
    job: &Job,
    task: impl FnOnce(&Pair, &[Piece]) -> Result<R>,
) -> Result<R> {
    let tolerance = elements.criteria.tolerance;
    Pair::with_all_of(kept, elements.instances(), tolerance, job, |pair| {
        let mut pieces = solids::pieces(pair, job)?;
        let cuts = cuts::pieces(pair, Lines::Crossing, job)?;
        for more in [patches::pieces(pair, 0, job)?, patches::pieces(pair, 1, job)?, cuts] {
            pieces.make_room(more.len())?;
            pieces.extend(more);
        }
        if pieces.is_empty() {
            pieces = cuts::pieces(pair, Lines::Touching, job)?;
        }
        if pieces.is_empty() || !(is_deep(&pieces, pair, tolerance, job)? || clash::is_hard(elements, job)?) {
            return Ok(R::default());
        }
        job.sort_by(&mut pieces, |a, b| {
            b.volume.total_cmp(&a.volume).then(b.area.total_cmp(&a.area)).then(b.length.total_cmp(&a.length))
        })?;
        task(pair, &pieces)
    })
}

/// Whether a shared point is so far within either element that no move or bite within the tolerance frees it. This
/// spares most hard pairs the search for a verdict.
fn is_deep(pieces: &[Piece], pair: &Pair, tolerance: f64, job: &Job) -> Result<bool> {
    let least = tolerance.max(2.0 * pair.noise);
    if pieces.iter().any(|piece| piece.ball.0 > least) {
        return Ok(true);
    }
    for (_, centre) in
        pieces.iter().map(|piece| piece.ball).filter(|ball| ball.0 > pair.flush.max(2.0 * pair.noise))
    {
        for side in [pair.smaller, 1 - pair.smaller] {
            if !pair.is_near(side, centre, MARGIN * least, job)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
