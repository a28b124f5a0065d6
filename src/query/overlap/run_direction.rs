//! The direction of a service that is straight at a piece. Parallel edges then run past the piece on all sides, whatever
//! rungs, holes or flanges lie between them, and however little of the section the host takes.

use super::creases::PARALLEL;
use super::folds::{Fold, Folds};
use super::mouths::Mouth;
use super::pair::Pair;
use super::piece::Piece;
use super::prisms::{Prism, ROUND, hull_of};
use super::run_hint::RunHint;
use super::sections::Run;
use crate::error::Result;
use crate::job::Job;
use crate::measure::hulls_meet;
use crate::memory::TryPush;
use crate::topology::SKEW;
use glam::DVec3;

/// A direction is steep if it has more than this product with the host's normal. Only one edge of a box can have.
const STEEP: f64 = 0.71;
/// With no more than this it lies in the host's plane, as the width of a stub does.
const GRAZING: f64 = 1.0 / 16.0;

/// A unit vector along the service, in either sense. None if it turns or tapers at the piece. `normal` is the host's.
pub fn straight_run(
    (piece, mouths, normal): (&Piece, &[Mouth], DVec3),
    (hint, folds): (&RunHint, &Folds),
    service: (&Pair, usize),
    job: &Job,
) -> Result<Option<DVec3>> {
    if let &RunHint::Straight(along) = hint {
        return Ok(Some(along));
    }
    let middle = piece.points.iter().sum::<DVec3>() / piece.points.len() as f64;
    let (passing, mut runs) = (passing(folds, middle, job)?, Vec::new());
    for set in parallel_sets(&passing, job)? {
        let rough = main_direction(&set, job)?;
        let (is_allowed, is_steep) = (hint.allows(rough), rough.dot(normal).abs() > STEEP);
        if !(is_allowed || is_steep) && set.len() < ROUND {
            continue;
        }
        let (set, along) = without_diagonals((set, rough), &passing, middle, service, job)?;
        for prism in Prism::round((piece, middle), (&set, along), folds, service, job)? {
            let is_round = prism.is_round();
            if !(is_allowed || is_round || is_steep) || !prism.holds(piece, job)? {
                continue;
            }
            // A pipe runs one way only, however short it is and whatever sockets or flanges it has. The loft of a
            // solid one may go across it.
            if is_round && prism.is_closed(job)? && prism.has_square_steps(piece, job)? {
                return Ok(Some(along));
            }
            let is_a_run = is_allowed && prism.is_a_run(hint, (piece, middle), mouths, job)?;
            let is_blind = prism.ends_in_host((piece, middle), job)?;
            // A short channel counts as a bent bar, but the host may still take its outline from face to face.
            if is_a_run || is_steep && !is_blind && prism.is_swept(piece, job)? {
                let is_sideways = is_blind && along.dot(normal).abs() <= GRAZING;
                let size = prism.section.sides().length().to_bits();
                // A loft's lengths are known to be runs, wherever they end.
                let ends =
                    (!matches!(hint, RunHint::Lengths(_))).then(|| (is_blind, prism.ends_reached(piece)));
                runs.try_push(((is_sideways, !is_a_run, ends, size), along, prism))?;
            }
        }
    }
    // A box is a prism in three directions. It runs in the one that comes out of the host, and then the most compact.
    let best = runs.iter().min_by_key(|it| it.0).map(|it| it.1);
    for (.., prism) in runs.iter().filter(|it| Some(it.1) == best) {
        if prism.goes_past(piece, job)? {
            return Ok(best);
        }
    }
    Ok(None)
}

/// The folds that pass a point, each in one of its directions.
fn passing(folds: &Folds, point: DVec3, job: &Job) -> Result<Vec<Fold>> {
    let passes = |it: &&Fold| {
        let along = it.direction();
        along.dot(SKEW) > 0.0
            && (it.from - point).dot(along) <= folds.gap
            && (point - it.to).dot(along) <= folds.gap
    };
    job.collect(folds.all.iter().filter(passes).copied())
}

/// Each set has three or more, and its longest first.
fn parallel_sets(folds: &[Fold], job: &Job) -> Result<Vec<Vec<Fold>>> {
    // Parallel folds have nearly the same product with any one direction.
    let keyed = folds.iter().map(|it| (it.direction().dot(SKEW), Some(*it)));
    let (mut keyed, mut sets) = (job.collect(keyed)?, Vec::new());
    job.sort_by(&mut keyed, |a, b| a.0.total_cmp(&b.0))?;
    let spread = SKEW.length() * (2.0 * (1.0 - PARALLEL)).sqrt();
    for first in 0..keyed.len() {
        let (key, Some(own)) = keyed[first] else { continue };
        let near = keyed[first..].iter_mut().take_while(|it| it.0 <= key + spread);
        let set = job.collect(
            near.filter_map(|it| it.1.take_if(|it| it.direction().dot(own.direction()) > PARALLEL)),
        )?;
        if set.len() > 2 {
            sets.try_push(longest_first(set, job)?)?;
        }
    }
    Ok(sets)
}

/// The median of the long ones. The longest may be the diagonal of a narrow face that rounding has creased.
fn main_direction(set: &[Fold], job: &Job) -> Result<DVec3> {
    let is_long = |it: &&Fold| 2.0 * it.from.distance(it.to) >= set[0].from.distance(set[0].to);
    let mut all = job.collect(set.iter().take_while(is_long).map(Fold::direction))?;
    job.sort_by(&mut all, |a, b| a.dot(SKEW).total_cmp(&b.dot(SKEW)))?;
    Ok(all[all.len() / 2])
}

/// Rounding creases the slivers of a flat face, and a `set` may be of their edges. If it strays from the faces that it
/// encloses, this gives the `passing` folds that follow those, and their direction.
fn without_diagonals(
    (set, rough): (Vec<Fold>, DVec3),
    passing: &[Fold],
    middle: DVec3,
    service: (&Pair, usize),
    job: &Job,
) -> Result<(Vec<Fold>, DVec3)> {
    let (run, flush) = (Run::towards(rough, service), service.0.flush);
    let (at, seen) = (run.local(middle), hull_of(set.iter().map(|it| run.local(it.from).truncate()), flush)?);
    if seen.len() < 3 || !hulls_meet(&seen, &[at.truncate()], flush) {
        return Ok((set, rough));
    }
    let fitted = run.along_faces(run.section(at.z, &seen, job)?.faces.into_iter()).axes.z_axis;
    let follows = |it: &&Fold| {
        it.direction().dot(fitted) > PARALLEL && (it.to - it.from).cross(fitted).length() <= flush
    };
    let following = job.collect(passing.iter().filter(follows).copied())?;
    let strays = rough.cross(fitted).length() * set[0].from.distance(set[0].to) > flush;
    Ok(if strays && following.len() > 2 { (longest_first(following, job)?, fitted) } else { (set, rough) })
}

fn longest_first(mut folds: Vec<Fold>, job: &Job) -> Result<Vec<Fold>> {
    job.sort_by(&mut folds, |a, b| b.from.distance(b.to).total_cmp(&a.from.distance(a.to)))?;
    Ok(folds)
}
