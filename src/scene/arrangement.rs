//! Builds new entries for the top level. This is the long work, so it only reads a state; a draft adopts the result.

use super::group::Group;
use super::instance::{Instance, weight_of};
use super::partition;
use super::top_level::{Entry, TopLevel};
use crate::bvh::{Settings, TriangleSource};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::sync::Arc;

/// Less than this weight is built on one thread.
pub(super) const WORTH_THREADS: usize = 8192;
/// Instances that lie very far apart get groups of their own, until there are so many small groups.
const MOST_SMALL_GROUPS: usize = 16;

fn room_for_small_groups(top: &TopLevel) -> usize {
    MOST_SMALL_GROUPS.saturating_sub(top.groups().filter(|(_, group)| group.is_small()).count())
}

/// For each group by number, the flattened instances that are to join it, and last those that fit in none.
pub(super) fn assign(top: &TopLevel, instances: &[Arc<Instance>]) -> Result<Vec<Vec<Arc<Instance>>>> {
    let (groups, homeless) = (memory::collect(top.groups())?, top.groups.end());
    let (mut joining, mut weights) =
        (memory::filled(Vec::new(), homeless + 1)?, memory::filled(0, homeless + 1)?);
    let has_room = room_for_small_groups(top) > 0;
    for instance in instances.iter().filter(|instance| instance.flattened) {
        let misfits = groups.iter().filter_map(|&(number, group)| {
            Some((number, group.misfit(instance, weights[number], has_room)?))
        });
        let best = misfits.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(homeless, |best| best.0);
        weights[best] += instance.weight();
        joining[best].try_push(instance.clone())?;
    }
    Ok(joining)
}

/// New entries, groups first, for the instances that are not better inserted as `assign` has said. A group that changes
/// much is built anew with its members.
pub(super) fn build_entries(
    top: &TopLevel,
    (instances, joining): (&[Arc<Instance>], &mut Vec<Vec<Arc<Instance>>>),
    settings: Settings,
    job: &Job,
) -> Result<Vec<Entry>> {
    let mut loose = joining.pop().unwrap_or_default();
    for (number, joining) in joining.iter().enumerate().filter(|(_, joining)| !joining.is_empty()) {
        if top.group(number).is_better_rebuilt(joining, settings.kind) {
            let members = top.group(number).instances().map(|(_, member)| member);
            members.chain(joining).try_for_each(|instance| loose.try_push(instance.clone()))?;
        }
    }
    let mut entries = build_groups(loose, room_for_small_groups(top), settings, job)?;
    let mut poll = CancelPoll::new(job);
    for instance in instances.iter().filter(|instance| !instance.flattened) {
        poll.count(64)?;
        entries.try_push(Entry::shared(instance, job)?)?;
    }
    Ok(entries)
}

fn build_groups(
    mut instances: Vec<Arc<Instance>>,
    room: usize,
    settings: Settings,
    job: &Job,
) -> Result<Vec<Entry>> {
    job.expect(instances.iter().map(|instance| instance.shape.count()).sum());
    let is_light = weight_of(&instances) < WORTH_THREADS;
    let mut groups = memory::collect(
        partition::into_groups(&mut instances, room, job)?.into_iter().map(|group| (group, None)),
    )?;
    job.narrowed(usize::from(is_light), |job| {
        let build = |(members, built): &mut (&mut [Arc<Instance>], _), job: &Job| {
            Group::build(members, settings, job).map(|group| *built = Some(Entry::Group(Arc::new(group))))
        };
        // A few groups of unequal size would leave threads idle, so they share each one instead.
        if groups.len() < 8 || groups.len() < 4 * job.threads() {
            groups.iter_mut().try_for_each(|group| build(group, job))
        } else {
            job.each(groups.iter_mut(), build)
        }
    })?;
    memory::collect(groups.into_iter().filter_map(|(_, built)| built))
}
