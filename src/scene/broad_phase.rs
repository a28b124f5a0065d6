//! The broad phase of a clash search: it finds instances by their boxes, whether or not they are pending, at a small
//! fraction of what a scene's BVH costs. It is built when first needed, and later states add their few changes.

use super::index::Set;
use super::instance::Instance;
use super::location::Instances;
use crate::bvh::BoxIndex;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory;
use glam::DVec3;
use std::sync::{Arc, OnceLock};

/// The index is dropped once its changes pass this many, plus one in `STALE_SHARE` of the instances.
const STALE_CHANGES: usize = 64;
const STALE_SHARE: usize = 512;

/// Instance ids under an index of their boxes, each grown by its rounding noise.
struct IdIndex {
    ids: Vec<u64>,
    index: BoxIndex,
}

impl IdIndex {
    fn of<'a>(instances: impl Iterator<Item = &'a Instance>, job: &Job) -> Result<Self> {
        let listed = instances.filter(|instance| !instance.bounds.is_empty());
        let entries =
            memory::collect(listed.map(|instance| (instance.id(), instance.bounds.grown(instance.noise()))))?;
        let origin = entries.get(entries.len() / 2).map_or(DVec3::ZERO, |(_, bounds)| bounds.centre());
        let index = BoxIndex::build(entries.iter().map(|entry| entry.1), origin, job)?;
        Ok(Self { ids: memory::collect(entries.iter().map(|entry| entry.0))?, index })
    }

    /// Visits the ids whose boxes meet `bounds`, and a few others.
    fn meeting(&self, bounds: &Bounds, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
        into_result(self.index.meeting(bounds, |number| break_on_error(visit(self.ids[number]))))
    }
}

#[derive(Clone, Default)]
pub(super) struct BroadPhase {
    /// Shared only by states that differ in no instance but the `changed` and the removed.
    built: Arc<OnceLock<IdIndex>>,
    changed: Set<u64>,
}

impl BroadPhase {
    /// Notes that an instance was added or moved.
    pub(super) fn note(&mut self, id: u64) {
        match self.built.get().map(|built| built.ids.len()) {
            Some(count) if self.changed.len() < STALE_CHANGES + count / STALE_SHARE => {
                self.changed.insert_cow(id, ());
            }
            None if Arc::get_mut(&mut self.built).is_some() => {}
            _ => *self = Self::default(),
        }
    }

    /// A state that lacks an instance must not build the index for one that has it.
    pub(super) fn note_removal(&mut self) {
        if self.built.get().is_none() {
            *self = Self::default();
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.built.get().map_or(0, |built| memory::bytes_of(&built.ids) + built.index.memory_bytes())
    }

    pub(super) fn over<'a>(&'a self, instances: &'a Instances, job: &Job) -> Result<Neighbours<'a>> {
        let built = match self.built.get() {
            Some(built) => built,
            None => {
                let index = IdIndex::of(instances.into_iter().map(|(_, entry)| &*entry.0), job)?;
                self.built.get_or_init(|| index)
            }
        };
        let changed = self.changed.into_iter().filter_map(|(id, ())| Some(&*instances.get(id)?.0));
        Ok(Neighbours { instances, built, stale: &self.changed, changed: IdIndex::of(changed, job)? })
    }
}

/// A state's instances by place.
pub struct Neighbours<'a> {
    instances: &'a Instances,
    built: &'a IdIndex,
    stale: &'a Set<u64>,
    changed: IdIndex,
}

impl<'a> Neighbours<'a> {
    /// Visits, once each and in no fixed order, the instances whose boxes come within their rounding noise
    /// of `bounds`, and a few others.
    pub fn meeting(&self, bounds: &Bounds, mut visit: impl FnMut(&'a Instance) -> Result<()>) -> Result<()> {
        let mut present = |id| self.instances.get(&id).map_or(Ok(()), |entry| visit(&entry.0));
        self.changed.meeting(bounds, &mut present)?;
        self.built.meeting(bounds, |id| if self.stale.get(&id).is_some() { Ok(()) } else { present(id) })
    }
}
