//! A state's BVHs as a saved scene holds them, and the state that they give back. That is made in bulk, which is
//! several times quicker than through a draft.

use super::arrangement::WORTH_THREADS;
use super::flattened::{Flattened, split_id};
use super::group::{FULL, Group};
use super::index::map_of;
use super::instance::{Instance, weight_of};
use super::location::{Location, Slot};
use super::state::State;
use super::top_level::{Entry, TopLevel};
use crate::bvh::{Bvh, Settings, TreeKind, TriangleSource};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::sync::Arc;

pub struct StoredGroup {
    /// Positions among the state's instances, in the order of adding.
    pub members: Vec<u32>,
    /// Of a BVH over the members' triangles, numbered one member after another.
    pub words: Vec<u32>,
}

impl State {
    pub fn store_groups(&self, job: &Job, mut store: impl FnMut(StoredGroup) -> Result<()>) -> Result<()> {
        let ids = job.collect(self.instances().map(|instance| instance.id()))?;
        for (_, group) in self.top.groups() {
            let (mut firsts, mut members, mut total) =
                (memory::filled(0, group.members.end())?, Vec::new(), 0);
            for (number, instance) in group.instances() {
                members.try_push(ids.partition_point(|&id| id < instance.id()) as u32)?;
                (firsts[number], total) = (total, total + instance.shape.count() as u32);
            }
            let words = group.bvh.to_words(&|id| firsts[split_id(id).0] + split_id(id).1, job)?;
            store(StoredGroup { members, words })?;
        }
        Ok(())
    }

    /// The instances come by rising id, and are flattened if they are in a group. A BVH that cannot be read is built
    /// anew. None if the groups themselves are impossible.
    pub fn restored(
        instances: &[Arc<Instance>],
        groups: Vec<StoredGroup>,
        settings: Settings,
        job: &Job,
    ) -> Result<Option<Self>> {
        let (mut locations, mut planned) = (memory::filled(Location::Nowhere, instances.len())?, Vec::new());
        for (stored, group) in groups.into_iter().zip(0..) {
            let mut members = memory::with_capacity(stored.members.len())?;
            for (&at, member) in stored.members.iter().zip(0..) {
                let may_join =
                    |it: &&Arc<Instance>| it.flattened && it.shape.is_small() && !it.bounds.is_empty();
                match instances.get(at as usize).filter(may_join) {
                    Some(instance) if locations[at as usize] == Location::Nowhere => {
                        members.push(instance.clone())
                    }
                    _ => return Ok(None),
                }
                locations[at as usize] = Location::At(Slot::new(Some(group), member));
            }
            if members.is_empty() || weight_of(&members) > FULL {
                return Ok(None);
            }
            planned.try_push((members, stored, None))?;
        }
        job.narrowed(usize::from(weight_of(instances) < WORTH_THREADS), |job| {
            job.each(planned.iter_mut(), |(members, stored, made), job| {
                restored_group(members, &std::mem::take(&mut stored.words), settings, job)
                    .map(|group| *made = Some(group))
            })
        })?;

        let (mut top, mut shared) = (TopLevel::default(), Vec::new());
        for (step, (instance, location)) in instances.iter().zip(&mut locations).enumerate() {
            job.poll_at(64 * step + 63)?;
            top.most_rounding = top.most_rounding.max(instance.body().most_rounding());
            if *location == Location::Nowhere && !instance.bounds.is_empty() {
                *location = Location::At(Slot::new(None, shared.len()));
                shared.try_push(Entry::shared(instance, job)?)?;
            }
        }
        let groups = planned.into_iter().filter_map(|(_, _, group)| group.map(Entry::Group));
        top.groups.insert(groups, settings.kind, job)?;
        top.shared.insert(shared.into_iter(), settings.kind, job)?;
        Self::indexing(instances, locations, job)
            .map(|state| Some(Self { top: Arc::new(top), settings, ..state }))
    }

    fn indexing(instances: &[Arc<Instance>], locations: Vec<Location>, job: &Job) -> Result<Self> {
        let located = instances.iter().zip(locations).map(|(it, location)| (it.id(), (it.clone(), location)));
        let mut by_mesh = job.collect(instances.iter().map(|it| (it.mesh, it.id())))?;
        let mut ranks = job.collect(instances.iter().map(|it| it.placement.rank()))?;
        job.sort_by(&mut by_mesh, Ord::cmp)?;
        job.sort_by(&mut ranks, Ord::cmp)?;
        let uses = by_mesh.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.len()));
        Ok(Self {
            instances: map_of(located, job)?,
            by_element: map_of(ranks.iter().map(|&key| (key, ())), job)?,
            by_mesh: map_of(by_mesh.iter().map(|&key| (key, ())), job)?,
            repeats: map_of(uses.filter(|&(_, uses)| uses > 1), job)?,
            triangle_count: instances.iter().map(|it| it.shape.count()).sum(),
            ..Self::default()
        })
    }
}

fn restored_group(
    members: &[Arc<Instance>],
    words: &[u32],
    settings: Settings,
    job: &Job,
) -> Result<Arc<Group>> {
    let source = Flattened::new(members, 0)?;
    let bvh = match Bvh::from_words(words, &source, settings, job)? {
        Some(bvh) => job.advance(source.count()).map(|()| bvh)?,
        None => Bvh::over_triangles(&source, settings, job)?,
    };
    // The members' boxes get the quickest build. Rays do not go through them.
    let kind = if settings.kind == TreeKind::None { TreeKind::None } else { TreeKind::Midpoint };
    memory::spend(size_of::<Group>())?;
    Group::over(bvh, members, kind, job).map(Arc::new)
}
