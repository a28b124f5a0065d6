//! The pairs of instances whose boxes come near enough to matter, grouped by pair of elements.

use super::{Criteria, ElementId, element_of};
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::pace::Pace;
use crate::query::{Filter, Selector};
use crate::scene::{Instance, State};
use crate::work::Work;

/// A thread takes this many elements at a time.
const ELEMENTS_AT_A_TIME: usize = 512;

/// The instances on one side of a search.
pub struct Side<'a> {
    pub filter: Option<Filter<'a>>,
    /// If given, it admits nothing outside these.
    pub kept: Option<Vec<Selector>>,
}

impl Side<'_> {
    pub(super) fn has(&self, instance: &Instance) -> bool {
        !instance.bounds.is_empty()
            && self.filter.as_ref().is_none_or(|filter| filter.admits(&instance.placement))
    }

    /// Orders sides by how many instances they are likely to have.
    fn breadth(&self) -> (usize, usize) {
        let count_models =
            |kept: &[Selector]| kept.iter().filter(|kept| matches!(kept, Selector::Model(_))).count();
        self.kept.as_ref().map_or((usize::MAX, 0), |kept| (count_models(kept), kept.len()))
    }

    /// By element, and then in the order of adding.
    fn instances<'a>(&self, state: &'a State, work: &Work) -> Result<Vec<&'a Instance>> {
        let (mut instances, mut pace) = (Vec::new(), Pace::new(work));
        let mut consider = |instance: &'a std::sync::Arc<Instance>| {
            pace.count(16)?;
            if self.has(instance) { instances.try_push(&**instance) } else { Ok(()) }
        };
        match &self.kept {
            None => state.instances().try_for_each(&mut consider)?,
            Some(kept) => (kept.iter().filter_map(|selector| selector.span()))
                .flat_map(|(model, element)| state.instances_of(model, element))
                .try_for_each(&mut consider)?,
        }
        work.sort_by_key(&mut instances, |instance| instance.placement.rank())?;
        instances.dedup_by_key(|instance| instance.id());
        Ok(instances)
    }
}

/// Two instances, of which the first is of the lower element.
#[derive(Clone, Copy)]
pub struct Contact<'a> {
    pub pair: [&'a Instance; 2],
    /// Whether the first is on side a and the second on side b. If not, the reverse holds.
    pub is_forward: bool,
}

impl Contact<'_> {
    pub fn elements(&self) -> [ElementId; 2] {
        self.pair.map(element_of)
    }

    pub fn sort(contacts: &mut [Self], work: &Work) -> Result<()> {
        work.sort_by_key(contacts, |contact| (contact.elements(), contact.pair.map(Instance::id)))
    }
}

/// Runs of contacts. Those of two elements stand together in one run, in a fixed order.
pub fn between<'a>(
    state: &'a State,
    sides: [&Side; 2],
    criteria: &Criteria,
    work: &Work,
) -> Result<Vec<Vec<Contact<'a>>>> {
    // The search goes out from the narrower side, so a few changed elements cost only their neighbourhood.
    let leading = sides[usize::from(sides[1].breadth() < sides[0].breadth())];
    let leaders = leading.instances(state, work)?;
    if leaders.is_empty() {
        return Ok(Vec::new());
    }
    let elements = memory::collect(leaders.chunk_by(|a, b| element_of(a) == element_of(b)))?;
    let leads =
        |element| elements.binary_search_by_key(&element, |instances| element_of(instances[0])).is_ok();
    let neighbours = state.neighbours(work)?;

    let mut runs = memory::filled(Vec::new(), elements.len().div_ceil(ELEMENTS_AT_A_TIME))?;
    work.each(runs.iter_mut().zip(elements.chunks(ELEMENTS_AT_A_TIME)), |(run, elements), work| {
        for instances in elements {
            let ((model, element), start) = (element_of(instances[0]), run.len());
            // Its instances on the other side count too, since a neighbour that leads may leave them to it.
            for own in state.instances_of(model, Some(element)) {
                let is_on = sides.map(|side| side.has(own));
                if is_on == [false; 2] {
                    continue;
                }
                work.poll()?;
                let region = own.bounds.grown(criteria.reach() + own.noise());
                neighbours.meeting(&region, |other| {
                    // Whether the two are wanted with our own on this side.
                    let faces = |side: usize| is_on[side] && sides[1 - side].has(other);
                    let is_lower = (model, element) < element_of(other);
                    let (pair, own_side) = if is_lower { ([&**own, other], 0) } else { ([other, &**own], 1) };
                    let is_forward = faces(own_side);
                    let is_ours =
                        (is_forward || faces(1 - own_side)) && (is_lower || !leads(element_of(other)));
                    if is_ours && are_near(pair, criteria) {
                        run.try_push(Contact { pair, is_forward })
                    } else {
                        Ok(())
                    }
                })?;
            }
            Contact::sort(&mut run[start..], work)?;
        }
        Ok(())
    })?;
    Ok(runs)
}

/// Decides in f64, so that no index shows in the contacts.
pub fn are_near(pair: [&Instance; 2], criteria: &Criteria) -> bool {
    -pair[0].bounds.overlap(&pair[1].bounds) <= criteria.reach().max(pair[0].noise()).max(pair[1].noise())
}
