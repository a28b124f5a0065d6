//! Two elements that the host names, with the instances of each that count.

use super::broad_phase::Side;
use super::{Clash, Criteria, Listed, Rules};
use crate::error::Result;
use crate::job::Job;
use crate::mesh::ElementId;
use crate::scene::{Instance, State};

pub struct ElementPair<'a> {
    /// The lower element comes first, here and in `instances`.
    pub elements: [ElementId; 2],
    instances: [Vec<&'a Instance>; 2],
    /// Whether that is the order in which they were named.
    pub is_forward: bool,
    pub criteria: Criteria,
}

impl<'a> ElementPair<'a> {
    /// Only the instances on its own side count for each element.
    pub fn new(
        state: &'a State,
        named: [ElementId; 2],
        sides: [&Side; 2],
        rules: &Rules,
        job: &Job,
    ) -> Result<Self> {
        let seen = |which: usize| sides[which].instances_of(state, named[which], job);
        let is_forward = named[0] < named[1];
        let [lower, higher] = if is_forward { [0, 1] } else { [1, 0] };
        let instances = [seen(lower)?, seen(higher)?];
        let criteria = strictest(&instances, rules, job)?;
        Ok(Self { elements: [named[lower], named[higher]], instances, is_forward, criteria })
    }

    pub fn instances(&self) -> [&[&'a Instance]; 2] {
        self.instances.each_ref().map(Vec::as_slice)
    }

    /// Adds the categories to a clash of the two, in the order in which they were named.
    pub fn listed(&self, clash: Clash) -> Listed {
        Listed::new(clash, |side| self.instances[side ^ usize::from(!self.is_forward)].iter().copied())
    }
}

/// The least tolerance and the greatest clearance of any two of the elements' categories. The host has asked
/// about this pair, so if the rules ignore it, the default holds.
fn strictest(instances: &[Vec<&Instance>; 2], rules: &Rules, job: &Job) -> Result<Criteria> {
    let categories = |side: usize| -> Result<Vec<i64>> {
        let mut categories = job.collect(instances[side].iter().map(|it| it.placement.category))?;
        job.sort_by(&mut categories, Ord::cmp)?;
        categories.dedup();
        Ok(categories)
    };
    let (others, mut strictest) = (categories(1)?, None::<Criteria>);
    for own in categories(0)? {
        job.poll()?;
        for new in others.iter().filter_map(|&other| rules.of_categories([own, other])) {
            let known = strictest.get_or_insert(new);
            (known.tolerance, known.clearance) =
                (known.tolerance.min(new.tolerance), known.clearance.max(new.clearance));
        }
    }
    Ok(strictest.unwrap_or(rules.default))
}
