//! Runs a clash search on all threads: between two sides of a scene, or for a mesh on trial.

use super::broad_phase::{self, CandidatePair, Side, are_near};
use super::narrow_phase::{InstanceCount, NarrowPhase, box_overlap};
use super::{Criteria, Listed, Rules};
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::mesh::Shape;
use crate::scene::{Instance, State};
use std::sync::Arc;

/// A pair in which both elements have this many triangles gets all the threads.
const LARGE: usize = 1 << 14;
/// What classifying any pair costs, in triangles.
const BASE_WEIGHT: usize = 64;
/// This many pairs of elements are worth starting a thread for.
const PAIRS_FOR_A_THREAD: usize = 64;
/// A thread takes few at a time, since the first pair with a dirty mesh must work out its material.
const PAIRS_AT_A_TIME: usize = 8;

/// The clashes between two sides, in the order of their elements.
pub fn between(state: &State, sides: [&Side; 2], rules: &Rules, job: &Job) -> Result<Vec<Listed>> {
    let instance_count = |candidates: &[CandidatePair], which: usize| {
        // An instance takes part if it is on a side that faces some instance of the other element.
        let [own, other] = [which, 1 - which].map(|which| candidates[0].elements()[which]);
        let is_faced =
            [1, 0].map(|side| state.instances_of_element(other).any(|instance| sides[side].has(instance)));
        state
            .instances_of_element(own)
            .filter(|own| (0..2).any(|side| is_faced[side] && sides[side].has(own)))
            .count()
    };
    classify_all(&broad_phase::between(state, sides, rules, job)?, rules, &instance_count, job)
}

/// The clashes of an instance that is not in the scene, which comes first in each.
pub fn of_trial(
    state: &State,
    trial: &Instance,
    side: &Side,
    rules: &Rules,
    job: &Job,
) -> Result<Vec<Listed>> {
    let mut candidates = Vec::new();
    if !trial.bounds.is_empty() {
        state.neighbours(job)?.meeting(&trial.bounds.grown(rules.reach() + trial.noise()), |other| {
            job.poll_at(candidates.len())?;
            let criteria = rules.of_categories([trial, other].map(|it| it.placement.category));
            let is_candidate = side.has(other) && criteria.is_some_and(|it| are_near([trial, other], &it));
            if is_candidate {
                candidates.try_push(CandidatePair { pair: [trial, other], is_forward: true })
            } else {
                Ok(())
            }
        })?;
    }
    CandidatePair::sort(&mut candidates, job)?;
    let instance_count = |candidates: &[CandidatePair], which: usize| match which {
        0 => 1,
        _ => state.instances_of_element(candidates[0].elements()[1]).filter(|other| side.has(other)).count(),
    };
    classify_all(&[candidates], rules, &instance_count, job)
}

/// The estimated cost of a pair of elements, which goes by the triangles of the smaller.
pub(super) fn weight_of(candidates: &[CandidatePair]) -> usize {
    BASE_WEIGHT
        + candidates
            .iter()
            .map(|CandidatePair { pair: [a, b], .. }| a.shape.count().min(b.shape.count()))
            .max()
            .unwrap_or(0)
}

/// Makes the collision meshes of large shapes side by side, or each thread that met one would make it again.
pub fn prepare<'a>(instances: impl Iterator<Item = &'a Instance>, job: &Job) -> Result<()> {
    let mut shapes = job.collect(
        instances.map(|it| &it.shape).filter(|shape| !shape.is_small() && !shape.has_collision_mesh()),
    )?;
    job.sort_by_key(&mut shapes, |shape| Arc::as_ptr(shape))?;
    shapes.dedup_by_key(|shape| Arc::as_ptr(shape));
    job.expect(shapes.iter().map(|shape| 4 * shape.count()).sum());
    job.each(shapes.into_iter().map(|shape| &**shape), |shape: &Shape, job| {
        shape.material(job).and_then(|_| job.advance(2 * shape.count()))?;
        shape.collision_mesh(job).and_then(|_| job.advance(2 * shape.count()))
    })
}

fn criteria_of(candidate: &CandidatePair, rules: &Rules) -> Criteria {
    rules.of_categories(candidate.pair.map(|it| it.placement.category)).unwrap_or(rules.default)
}

/// The verdict on one pair of elements, if it is wanted. Where their instances fall under different rules,
/// those of each rule are judged apart, and the worst verdict holds.
fn classify(
    candidates: &[CandidatePair],
    rules: &Rules,
    instance_count: InstanceCount,
    job: &Job,
) -> Result<Option<Listed>> {
    let judge = |candidates: &[CandidatePair]| -> Result<Option<Listed>> {
        let criteria = criteria_of(&candidates[0], rules);
        let clash = NarrowPhase { criteria, wants_depth: true, instance_count, job }.classify(candidates)?;
        let is_swapped = usize::from(!candidates.iter().any(|candidate| candidate.is_forward));
        let wanted = clash.filter(|clash| clash.kinds.share_any_with(criteria.wanted));
        Ok(wanted.map(|clash| {
            Listed::new(clash, |side| candidates.iter().map(move |it| it.pair[side ^ is_swapped]))
        }))
    };
    let are_alike = |a: &CandidatePair, b: &CandidatePair| criteria_of(a, rules) == criteria_of(b, rules);
    if candidates.array_windows().all(|[a, b]| are_alike(a, b)) {
        return judge(candidates);
    }
    let (mut sorted, mut worst) = (memory::copied(candidates)?, None::<Listed>);
    job.sort_by_key(&mut sorted, |candidate| {
        let Criteria { tolerance, clearance, .. } = criteria_of(candidate, rules);
        ([tolerance, clearance].map(f64::to_bits), candidate.pair.map(Instance::id))
    })?;
    for alike in sorted.chunk_by(are_alike) {
        let mildness = |it: &Listed| (!it.clash.kinds.hard, it.clash.witness.length);
        worst =
            judge(alike)?.filter(|new| worst.is_none_or(|known| mildness(new) < mildness(&known))).or(worst);
    }
    Ok(worst)
}

fn classify_all(
    runs: &[Vec<CandidatePair>],
    rules: &Rules,
    instance_count: InstanceCount,
    job: &Job,
) -> Result<Vec<Listed>> {
    let mut pairs =
        job.collect(runs.iter().flat_map(|run| run.chunk_by(|a, b| a.elements() == b.elements())))?;
    job.expect(pairs.iter().map(|candidates| weight_of(candidates)).sum());
    let is_read = |candidate: &&CandidatePair| {
        let (Criteria { wanted, tolerance, .. }, pair) = (criteria_of(candidate, rules), candidate.pair);
        pair.iter().any(|it| !it.shape.is_small())
            && (wanted.touch || wanted.clearance || box_overlap(pair, tolerance) > tolerance)
    };
    prepare(runs.iter().flatten().filter(is_read).flat_map(|candidate| candidate.pair), job)?;
    let classify_pairs = |found: &mut Vec<Listed>, pairs: &[&[CandidatePair]], job: &Job| {
        for candidates in pairs {
            classify(candidates, rules, instance_count, job)?
                .map_or(Ok(()), |listed| found.try_push(listed))?;
            job.advance(weight_of(candidates))?;
        }
        Ok(())
    };
    let (large, mut clashes) =
        (memory::collect(pairs.extract_if(.., |candidates| weight_of(candidates) > LARGE))?, Vec::new());
    classify_pairs(&mut clashes, &large, job)?;
    if pairs.len() <= PAIRS_FOR_A_THREAD {
        classify_pairs(&mut clashes, &pairs, job)?;
    } else {
        let mut found = memory::filled(Vec::new(), pairs.len().div_ceil(PAIRS_AT_A_TIME))?;
        let chunks = found.iter_mut().zip(pairs.chunks(PAIRS_AT_A_TIME));
        job.narrowed(pairs.len().div_ceil(PAIRS_FOR_A_THREAD), |job| {
            job.each(chunks, |(found, pairs), job| classify_pairs(found, pairs, job))
        })?;
        found.into_iter().flatten().try_for_each(|clash| clashes.try_push(clash))?;
    }
    job.sort_by_key(&mut clashes, |listed| listed.clash.elements)?;
    Ok(clashes)
}
