//! The direction of a service that is straight at a piece. Parallel edges then run past the piece on all sides, whatever
//! rungs, holes or flanges lie between them, and however little of the section the host takes.

use super::creases::PARALLEL;
use super::folds::{Fold, Folds, longest_first, main_direction, parallel_sets};
use super::mouths::Mouth;
use super::pair::Pair;
use super::piece::Piece;
use super::prisms::{LONG, Prism, ROUND, hull_of};
use super::run_hint::RunHint;
use super::sections::Run;
use crate::error::Result;
use crate::job::Job;
use crate::measure::hulls_meet;
use crate::memory::TryPush;
use glam::DVec3;

/// A direction is steep if it has more than this product with the host's normal. Only one edge of a box can have.
const STEEP: f64 = 0.71;
/// With no more than this it grazes the host. So does the width of any stub that goes through and is `LONG` from side to side.
pub const GRAZING: f64 = 1.0 / LONG;
/// With no more than this it lies in the host's plane, as the legs of a bar that is bent to a U may.
const IN_PLANE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy)]
pub struct Direction {
    /// A unit vector, in either sense.
    pub along: DVec3,
    /// Whether it is long, and does not graze the host. Otherwise it may be that of two chamfers in a cross, or of the
    /// wrong leg of a fork.
    pub is_certain: bool,
}

/// The direction of the service. None if it turns or tapers at the piece. `normal` is the host's.
pub fn straight_run(
    (piece, mouths, normal): (&Piece, &[Mouth], DVec3),
    (hint, folds): (&RunHint, &Folds),
    service: (&Pair, usize),
    job: &Job,
) -> Result<Option<Direction>> {
    if let &RunHint::Straight(along) = hint {
        return Ok(Some(Direction { along, is_certain: true }));
    }
    let middle = piece.middle();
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
                return Ok(Some(Direction { along, is_certain: true }));
            }
            let (is_long, slope, is_a_box) =
                (prism.is_long(), along.dot(normal).abs(), prism.is_a_box(folds, job)?);
            if is_a_box && !is_long && slope <= GRAZING {
                continue;
            }
            // An angle or a beam runs along its length, wherever the first cut was made.
            let is_a_bar =
                matches!(hint, RunHint::Cuts(_)) && prism.slenderness() >= 1.0 && prism.is_whole(folds);
            let is_a_run = is_a_bar || is_allowed && prism.is_a_run(hint, (piece, middle), mouths, job)?;
            let is_blind = prism.ends_in_host((piece, middle), job)?;
            // A short channel counts as a bent bar, but the host may still take its outline from face to face.
            if is_a_run || is_steep && (is_a_box || !is_blind && prism.is_swept(piece, job)?) {
                // A loft's lengths are known to be runs, wherever they end.
                let is_in_doubt = !matches!(hint, RunHint::Lengths(_));
                // At this slope or less it may be the width of a stub.
                let flattest = if prism.comes_from_afar(piece, normal, job)? {
                    0.0
                } else if !is_in_doubt || is_a_run && prism.has_a_bore(job)? {
                    IN_PLANE
                } else {
                    GRAZING
                };
                let is_sideways = is_blind && slope <= flattest;
                let is_lengthwise = is_long && slope > flattest;
                let size = prism.section.sides().length().to_bits();
                let ends = is_in_doubt.then(|| (is_blind, prism.ends_reached(piece)));
                runs.try_push(((is_sideways, !is_a_run, !is_lengthwise, ends, size), along, prism))?;
            }
        }
    }
    // A box is a prism in three directions. It runs along its length, or else in the one that comes out of the host, and then
    // the most compact.
    let best = runs.iter().min_by_key(|it| it.0).map(|it| it.1);
    for (.., prism) in runs.iter().filter(|it| Some(it.1) == best) {
        if prism.goes_past(piece, job)? {
            return Ok(best.map(|along| Direction {
                along,
                is_certain: prism.is_long() && along.dot(normal).abs() > GRAZING,
            }));
        }
    }
    Ok(None)
}

/// The folds that pass a point, each in one of its directions.
fn passing(folds: &Folds, point: DVec3, job: &Job) -> Result<Vec<Fold>> {
    let passes = |it: &Fold| {
        let along = it.direction();
        (it.from - point).dot(along) <= folds.gap && (point - it.to).dot(along) <= folds.gap
    };
    job.collect(folds.one_way().filter(passes))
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
