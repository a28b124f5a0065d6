//! A lower bound on the penetration depth: how far one of two instances must move to be free of the other.
//!
//! Three searches each prove some depth. They share the deepest so far, and prune whatever would not beat it
//! by a tenth.

mod bounds;
mod crossing;
mod interior;
mod penetration;

pub use crossing::deepest_crossing;

use super::collider::Collider;
use super::scan::Reduction;
use super::tolerance::Tolerances;
use crate::error::Result;
use crate::exact::two_to;
use crate::job::Job;
use crate::measure::Witness;
use bounds::DepthBounds;

/// A depth is reported unless there is one this many times as great. The contract allows 1 / 0.9.
const MIN_IMPROVEMENT: f64 = 1.1;
/// No depth improves on another by this factor, so the first one ends a search.
const UNREACHABLE_IMPROVEMENT: f64 = two_to(64);

/// The deepest overlap of any candidate pair, if that is over the tolerance. Its points lie in both elements.
/// `is_flush` says that the surfaces are likely to coincide, so that they show no depth themselves.
/// Without `wants_depth`, the first overlap that is over the tolerance ends the search.
pub fn deepest(
    candidates: &[[Collider; 2]],
    tolerances: Tolerances,
    is_flush: bool,
    wants_depth: bool,
    job: &Job,
) -> Result<Option<Witness>> {
    let min_improvement = if wants_depth { MIN_IMPROVEMENT } else { UNREACHABLE_IMPROVEMENT };
    let mut deepest = DepthBounds {
        tolerances,
        min_improvement,
        found: None,
        min_depth: tolerances.limit(),
        max_depth: 0.0,
    };
    for pair in candidates {
        job.poll()?;
        deepest.max_depth = pair[0].oriented_box.overlap(pair[1].oriented_box);
        let inner = |own: usize, deepest: &mut DepthBounds| {
            interior::search(&pair[own], &pair[1 - own], deepest, job)
        };
        if is_flush {
            deepest.both_ways(inner)?;
        }
        if !deepest.is_final() {
            deepest_crossing(
                pair,
                [deepest.prune_limit(), deepest.max_depth, min_improvement],
                tolerances.noise,
                job,
            )?
            .into_iter()
            .for_each(|it| deepest.raise(it));
        }
        deepest.both_ways(|own, deepest| penetration::search(&pair[own], &pair[1 - own], deepest, job))?;
        if !is_flush && !deepest.is_hard() {
            deepest.both_ways(inner)?;
        }
    }
    Ok(deepest.found)
}
