//! The three questions: two sides of a scene, a mesh on trial, and two elements.

use super::contacts::{self, Contact, Side, are_near};
use super::judge::{Headcount, Judge};
use super::skins::Skins;
use super::{Clash, Criteria, ElementId, Kinds, Witness};
use crate::error::{Error, Result};
use crate::exact::Bounds;
use crate::memory::{self, TryPush};
use crate::scene::{Directory, Instance, State};
use crate::work::Work;
use glam::DVec3;
use parking_lot::Mutex;

/// A thread takes this many pairs of elements at a time.
const PAIRS_AT_A_TIME: usize = 64;

fn instances_of(state: &State, (model, element): ElementId) -> impl Iterator<Item = &Instance> {
    state.instances_of(model, Some(element)).map(|instance| &**instance)
}

/// The clashes between two sides, in the order of their elements.
pub fn between(state: &State, sides: [&Side; 2], criteria: Criteria, work: &Work) -> Result<Vec<Clash>> {
    let headcount = |contacts: &[Contact], which: usize| {
        // An instance takes part if it is on a side that faces some instance of the other element.
        let [own, other] = [which, 1 - which].map(|which| contacts[0].elements()[which]);
        let is_faced =
            [1, 0].map(|side| instances_of(state, other).any(|instance| sides[side].has(instance)));
        instances_of(state, own)
            .filter(|own| (0..2).any(|side| is_faced[side] && sides[side].has(own)))
            .count()
    };
    judge_all(&contacts::between(state, sides, &criteria, work)?, criteria, &headcount, work)
}

/// The clashes of an instance that is not in the scene, which comes first in each.
pub fn of_trial(
    state: &State,
    trial: &Instance,
    side: &Side,
    criteria: Criteria,
    work: &Work,
) -> Result<Vec<Clash>> {
    let mut contacts = Vec::new();
    if !trial.bounds.is_empty() {
        state.neighbours(work)?.meeting(&trial.bounds.grown(criteria.reach() + trial.noise()), |other| {
            work.poll_at(contacts.len())?;
            let is_contact = side.has(other) && are_near([trial, other], &criteria);
            if is_contact {
                contacts.try_push(Contact { pair: [trial, other], is_forward: true })
            } else {
                Ok(())
            }
        })?;
    }
    Contact::sort(&mut contacts, work)?;
    let headcount = |contacts: &[Contact], which: usize| match which {
        0 => 1,
        _ => instances_of(state, contacts[0].elements()[1]).filter(|other| side.has(other)).count(),
    };
    judge_all(&[contacts], criteria, &headcount, work)
}

fn judge_all(
    runs: &[Vec<Contact>],
    criteria: Criteria,
    headcount: Headcount,
    work: &Work,
) -> Result<Vec<Clash>> {
    let pairs =
        memory::collect(runs.iter().flat_map(|run| run.chunk_by(|a, b| a.elements() == b.elements())))?;
    work.expect(pairs.len());
    let mut found = memory::filled(Vec::new(), pairs.len().div_ceil(PAIRS_AT_A_TIME))?;
    let stores = Mutex::new(Vec::<Skins>::new());
    work.each(found.iter_mut().zip(pairs.chunks(PAIRS_AT_A_TIME)), |(found, pairs), work| {
        let mut skins = stores.lock().pop().unwrap_or_default();
        let mut judge = Judge { criteria, headcount, skins: &mut skins, work };
        for contacts in pairs {
            if let Some(clash) =
                judge.verdict(contacts)?.filter(|clash| clash.kinds.share_any_with(criteria.wanted))
            {
                found.try_push(clash)?;
            }
            work.advance(1)?;
        }
        stores.lock().try_push(skins)
    })?;
    let mut clashes = memory::collect(found.into_iter().flatten())?;
    work.sort_by_key(&mut clashes, |clash| clash.elements)?;
    Ok(clashes)
}

/// The verdict on two elements, however far apart they are. Only the instances on its own side count for
/// each, and if there are none, the distance is infinite.
pub fn of_elements(
    state: &State,
    elements: [ElementId; 2],
    sides: [&Side; 2],
    criteria: Criteria,
    work: &Work,
) -> Result<Clash> {
    let seen = |which: usize| {
        let (model, element) = elements[which];
        if instances_of(state, elements[which]).next().is_none() {
            return Err(Error::Argument(format!("the scene has no element {element} of model {model}")));
        }
        memory::collect(instances_of(state, elements[which]).filter(|instance| sides[which].has(instance)))
    };
    let is_forward = elements[0] < elements[1];
    let [lower, higher] = if is_forward { [seen(0)?, seen(1)?] } else { [seen(1)?, seen(0)?] };
    if lower.is_empty() || higher.is_empty() {
        let witness = Witness { length: f64::INFINITY, points: [DVec3::ZERO; 2] };
        return Ok(Clash { kinds: Kinds::default(), elements, witness });
    }
    let [first, second] = [&lower, &higher].map(|all| Bounds::enclosing(all.iter().map(|each| each.bounds)));
    let (directory, mut skins) = (Directory::of(higher.iter().copied(), work)?, Skins::default());
    let headcount = |_: &[Contact], which: usize| [lower.len(), higher.len()][which];
    // The reach widens until it finds something, so large elements are only looked at where they are near.
    let mut spare = (first.union(second).size().length() / 1024.0).max(f64::MIN_POSITIVE);
    loop {
        let clearance = first.distance_to(&second) + spare;
        let widened =
            Criteria { wanted: Kinds { clearance: true, ..criteria.wanted }, clearance, ..criteria };
        let mut contacts = Vec::new();
        for &own in &lower {
            work.poll()?;
            directory.meeting(&own.bounds.grown(widened.reach() + own.noise()), |id| {
                let pair = [own, &**state.instance(id)?];
                if are_near(pair, &widened) {
                    contacts.try_push(Contact { pair, is_forward })
                } else {
                    Ok(())
                }
            })?;
        }
        Contact::sort(&mut contacts, work)?;
        let mut judge = Judge { criteria: widened, headcount: &headcount, skins: &mut skins, work };
        if !contacts.is_empty()
            && let Some(mut clash) = judge.verdict(&contacts)?
        {
            let Kinds { hard, touch, .. } = clash.kinds;
            clash.kinds.clearance = !hard && !touch && clash.witness.length < criteria.clearance;
            return Ok(clash);
        }
        spare *= 4.0;
    }
}
