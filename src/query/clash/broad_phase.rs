//! The broad phase: the pairs of instances whose boxes come near enough to matter, grouped by pair of
//! elements.

use super::{Criteria, Rules};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::mesh::ElementId;
use crate::query::{Filter, Selector};
use crate::scene::{Instance, State};

/// A thread takes this many elements at a time.
const ELEMENTS_AT_A_TIME: usize = 512;

fn element_of(instance: &Instance) -> ElementId {
    instance.placement.element_id()
}

/// The instances on one side of a search.
pub struct Side<'a> {
    pub filter: Option<Filter<'a>>,
    /// If given, it admits nothing outside these.
    pub kept: Option<Vec<Selector>>,
}

impl Side<'_> {
    pub(in crate::query) fn has(&self, instance: &Instance) -> bool {
        !instance.bounds.is_empty()
            && self.filter.as_ref().is_none_or(|filter| filter.admits(&instance.placement))
    }

    /// Its instances of an element, which must be in the scene.
    pub fn instances_of<'a>(&self, state: &'a State, id: ElementId, job: &Job) -> Result<Vec<&'a Instance>> {
        if state.instances_of_element(id).next().is_none() {
            return Err(Error::Argument(format!("the scene has no element {} of model {}", id.1, id.0)));
        }
        job.collect(state.instances_of_element(id).filter(|instance| self.has(instance)))
    }

    /// Orders sides by how many instances they are likely to have.
    fn breadth(&self) -> (usize, usize) {
        let count_models =
            |kept: &[Selector]| kept.iter().filter(|kept| matches!(kept, Selector::Model(_))).count();
        self.kept.as_ref().map_or((usize::MAX, 0), |kept| (count_models(kept), kept.len()))
    }

    /// The side's instances, by element and then in the order of adding.
    fn instances<'a>(&self, state: &'a State, job: &Job) -> Result<Vec<&'a Instance>> {
        let (mut instances, mut poll) = (Vec::new(), CancelPoll::new(job));
        let mut consider = |instance: &'a std::sync::Arc<Instance>| {
            poll.count(16)?;
            if self.has(instance) { instances.try_push(&**instance) } else { Ok(()) }
        };
        match &self.kept {
            None => state.instances().try_for_each(&mut consider)?,
            Some(kept) => (kept.iter().filter_map(|selector| selector.span()))
                .flat_map(|(model, element)| state.instances_of(model, element))
                .try_for_each(&mut consider)?,
        }
        job.sort_by_key(&mut instances, |instance| instance.placement.rank())?;
        instances.dedup_by_key(|instance| instance.id());
        Ok(instances)
    }
}

/// Two instances, of which the first is of the lower element.
#[derive(Clone, Copy)]
pub struct CandidatePair<'a> {
    pub pair: [&'a Instance; 2],
    /// Whether the first is on side a and the second on side b. If not, the reverse holds.
    pub is_forward: bool,
}

impl CandidatePair<'_> {
    pub fn elements(&self) -> [ElementId; 2] {
        self.pair.map(element_of)
    }

    pub fn sort(candidates: &mut [Self], job: &Job) -> Result<()> {
        job.sort_by_key(candidates, |candidate| (candidate.elements(), candidate.pair.map(Instance::id)))
    }
}

/// The candidate pairs, in runs. Those of one pair of elements are adjacent in one run, in a fixed order.
pub fn between<'a>(
    state: &'a State,
    sides: [&Side; 2],
    rules: &Rules,
    job: &Job,
) -> Result<Vec<Vec<CandidatePair<'a>>>> {
    // The search goes out from the narrower side, so a few changed elements cost only their neighbourhood.
    let seed_side = sides[usize::from(sides[1].breadth() < sides[0].breadth())];
    let seeds = seed_side.instances(state, job)?;
    if seeds.is_empty() {
        return Ok(Vec::new());
    }
    let elements = memory::collect(seeds.chunk_by(|a, b| element_of(a) == element_of(b)))?;
    let is_seed =
        |element| elements.binary_search_by_key(&element, |instances| element_of(instances[0])).is_ok();
    let neighbours = state.neighbours(job)?;

    let mut runs = memory::filled(Vec::new(), elements.len().div_ceil(ELEMENTS_AT_A_TIME))?;
    job.each(runs.iter_mut().zip(elements.chunks(ELEMENTS_AT_A_TIME)), |(run, elements), job| {
        for instances in elements {
            let ((model, element), start) = (element_of(instances[0]), run.len());
            // The element's instances on the other side count too, since a neighbour that is also a seed may
            // leave the pair to this element.
            for own in state.instances_of_element((model, element)) {
                let is_on = sides.map(|side| side.has(own));
                if is_on == [false; 2] {
                    continue;
                }
                job.poll()?;
                let region = own.bounds.grown(rules.reach() + own.noise());
                neighbours.meeting(&region, |other| {
                    // Whether the two are wanted with our own on this side.
                    let faces = |side: usize| is_on[side] && sides[1 - side].has(other);
                    let is_lower = (model, element) < element_of(other);
                    let (pair, own_side) = if is_lower { ([own, other], 0) } else { ([other, own], 1) };
                    let is_forward = faces(own_side);
                    let is_ours =
                        (is_forward || faces(1 - own_side)) && (is_lower || !is_seed(element_of(other)));
                    let criteria = || rules.of_pair(pair.map(|instance| &instance.placement));
                    if is_ours && criteria().is_some_and(|criteria| are_near(pair, &criteria)) {
                        run.try_push(CandidatePair { pair, is_forward })
                    } else {
                        Ok(())
                    }
                })?;
            }
            CandidatePair::sort(&mut run[start..], job)?;
        }
        Ok(())
    })?;
    Ok(runs)
}

/// The box test in f64, so that the candidates do not depend on the index that found them.
pub fn are_near(pair: [&Instance; 2], criteria: &Criteria) -> bool {
    -pair[0].bounds.overlap(&pair[1].bounds) <= criteria.reach().max(pair[0].noise()).max(pair[1].noise())
}
