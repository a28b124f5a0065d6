//! The verdict on two elements, from those of their instances that are near each other.

use super::contacts::Contact;
use super::gap::least_gap;
use super::skins::Skins;
use super::{Clash, Criteria, Gauge, Kinds, Witness, depth, duplicate};
use crate::error::Result;
use crate::memory;
use crate::scene::Instance;
use crate::work::Work;

/// How many instances the first (0) or the second (1) element of some contacts has in the search.
pub type Headcount<'a> = &'a (dyn Fn(&[Contact], usize) -> usize + Sync);

pub struct Judge<'a, 'w> {
    pub criteria: Criteria,
    pub headcount: Headcount<'w>,
    pub skins: &'w mut Skins<'a>,
    pub work: &'w Work<'w>,
}

impl<'a> Judge<'a, '_> {
    /// For the contacts of one pair of elements. None if they are neither hard nor within the reach, or if
    /// no kind is wanted that a gap can have.
    pub fn verdict(&mut self, contacts: &[Contact<'a>]) -> Result<Option<Clash>> {
        let Criteria { wanted, clearance, .. } = self.criteria;
        let mut kinds = Kinds { duplicate: self.are_duplicates(contacts)?, ..Kinds::default() };
        let mut overlap = self.deepest(contacts)?;
        if overlap.is_none() && kinds.duplicate {
            overlap = self.shared_ball(contacts)?;
        }
        let witness = if let Some(overlap) = overlap {
            kinds.hard = true;
            Witness { length: -overlap.length, ..overlap }
        } else if (wanted.touch || wanted.clearance || kinds.duplicate)
            && let Some((gap, is_touch)) = self.nearest(contacts)?
        {
            kinds.touch = is_touch;
            kinds.clearance = !is_touch && gap.length < clearance;
            gap
        } else {
            return Ok(None);
        };
        let clash = Clash { kinds, elements: contacts[0].elements(), witness };
        Ok(Some(if contacts.iter().any(|contact| contact.is_forward) { clash } else { clash.swapped() }))
    }

    fn gauge(&self, contact: &Contact) -> Gauge {
        Gauge::new(self.criteria.tolerance, contact.pair)
    }

    fn are_duplicates(&mut self, contacts: &[Contact<'a>]) -> Result<bool> {
        let (pairs, tolerance) = (contacts.iter().map(|contact| contact.pair), self.criteria.tolerance);
        if !duplicate::may_be(pairs.clone(), tolerance) {
            return Ok(false);
        }
        for side in 0..2 {
            let mut present = memory::collect(pairs.clone().map(|pair| pair[side].id()))?;
            present.sort_unstable();
            present.dedup();
            if present.len() < (self.headcount)(contacts, side) {
                return Ok(false);
            }
        }
        duplicate::cover_each_other(pairs, tolerance, self.skins, self.work)
    }

    fn deepest(&mut self, contacts: &[Contact<'a>]) -> Result<Option<Witness>> {
        let mut deepest: Option<Witness> = None;
        for contact in contacts {
            self.work.poll()?;
            let known = deepest.map_or(0.0, |witness| witness.length);
            deepest = depth::deeper_than(known, contact.pair, self.gauge(contact), self.skins, self.work)?
                .or(deepest);
        }
        Ok(deepest)
    }

    fn shared_ball(&mut self, contacts: &[Contact<'a>]) -> Result<Option<Witness>> {
        for contact @ &Contact { pair: [a, b], .. } in contacts {
            let (a, b) = (self.skins.whole(a, self.work)?, self.skins.whole(b, self.work)?);
            if let Some(ball) = depth::shared_ball([&a, &b], self.gauge(contact), self.work)? {
                return Ok(Some(ball));
            }
        }
        Ok(None)
    }

    /// The least gap within the reach, or an overlap within the tolerance, and whether it is a touch.
    fn nearest(&mut self, contacts: &[Contact<'a>]) -> Result<Option<(Witness, bool)>> {
        let mut nearest: Option<(Witness, bool)> = None;
        for contact in contacts {
            let (gauge, known) = (self.gauge(contact), nearest.map_or(f64::INFINITY, |(gap, _)| gap.length));
            let reach = self.criteria.reach().max(gauge.limit()).min(known.max(0.0));
            if let Some(gap) = self.signed_gap(contact.pair, reach, gauge)?
                && gap.length < known
            {
                nearest = Some((gap, gap.length <= gauge.limit()));
            }
        }
        Ok(nearest)
    }

    fn signed_gap(&mut self, pair: [&'a Instance; 2], reach: f64, gauge: Gauge) -> Result<Option<Witness>> {
        if -pair[0].bounds.overlap(&pair[1].bounds) > reach {
            return Ok(None);
        }
        let [a, b] = self.skins.facing(pair, reach + gauge.noise, self.work)?;
        let gap = least_gap([&a, &b], reach, gauge.rounding(), self.work)?;
        if gap.is_some_and(|gap| gap.length == 0.0)
            && let Some(crossing) = depth::deepest_crossing([&a, &b], gauge.noise, self.work)?
        {
            return Ok(Some(Witness { length: -crossing.length.min(gauge.tolerance), ..crossing }));
        }
        Ok(gap)
    }
}
