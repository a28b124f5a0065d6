//! Finds instances by their boxes, whether or not they are pending, at a small fraction of what arranging
//! them costs. It is taken when first needed, and later states add their few changes to it.

use super::index::Set;
use super::{Instance, State};
use crate::bvh::BoxIndex;
use crate::error::{Result, ended, going_on};
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory;
use glam::DVec3;
use std::sync::{Arc, OnceLock};

/// A census is dropped once its changes pass this many, plus one in `STALE_SHARE` of the instances.
const STALE_CHANGES: usize = 64;
const STALE_SHARE: usize = 512;

/// Instance ids under an index of their boxes, each grown by its rounding noise.
struct Directory {
    ids: Vec<u64>,
    index: BoxIndex,
}

impl Directory {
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
        ended(self.index.meeting(bounds, |number| going_on(visit(self.ids[number]))))
    }
}

#[derive(Clone, Default)]
pub(super) struct Census {
    /// Shared only by states that differ in no instance but the `changed` and the removed.
    taken: Arc<OnceLock<Directory>>,
    changed: Set<u64>,
}

impl Census {
    /// Notes that an instance was added or moved.
    pub(super) fn note(&mut self, id: u64) {
        match self.taken.get().map(|taken| taken.ids.len()) {
            Some(count) if self.changed.len() < STALE_CHANGES + count / STALE_SHARE => {
                self.changed.insert_cow(id);
            }
            None if Arc::get_mut(&mut self.taken).is_some() => {}
            _ => *self = Self::default(),
        }
    }

    /// A state that lacks an instance must not take the census for one that has it.
    pub(super) fn note_removal(&mut self) {
        if self.taken.get().is_none() {
            *self = Self::default();
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.taken.get().map_or(0, |taken| memory::bytes_of(&taken.ids) + taken.index.memory_bytes())
    }
}

/// A state's instances by place.
pub struct Neighbours<'a> {
    state: &'a State,
    taken: &'a Directory,
    changed: Directory,
}

impl State {
    pub fn neighbours(&self, job: &Job) -> Result<Neighbours<'_>> {
        let taken = match self.census.taken.get() {
            Some(taken) => taken,
            None => {
                let directory = Directory::of(self.instances().map(Arc::as_ref), job)?;
                self.census.taken.get_or_init(|| directory)
            }
        };
        let changed = self.census.changed.into_iter().filter_map(|id| Some(&**self.instances.get(id)?));
        Ok(Neighbours { state: self, taken, changed: Directory::of(changed, job)? })
    }
}

impl<'a> Neighbours<'a> {
    /// Visits, once each and in no fixed order, the instances whose boxes come within their rounding noise
    /// of `bounds`, and a few others.
    pub fn meeting(&self, bounds: &Bounds, mut visit: impl FnMut(&'a Instance) -> Result<()>) -> Result<()> {
        let mut present = |id| self.state.instances.get(&id).map_or(Ok(()), |instance| visit(instance));
        self.changed.meeting(bounds, &mut present)?;
        self.taken
            .meeting(bounds, |id| if self.state.census.changed.contains(&id) { Ok(()) } else { present(id) })
    }
}
