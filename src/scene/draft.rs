//! A private copy of a state, whose BVH follows its edits. Dropping the draft undoes them all.
//!
//! An edit takes an instance out of the BVH and leaves it *pending*, until `arrange` puts it back.

use super::arrangement::{assign, build_entries};
use super::group::Group;
use super::instance::Instance;
use super::location::{Location, Slot};
use super::state::State;
use super::top_level::Entry;
use crate::bvh::{Settings, TriangleSource};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::sync::Arc;

/// About the most that changing one instance copies of the maps.
const BYTES_PER_CHANGE: usize = 8 << 10;

pub struct Draft<'j> {
    pub(super) state: State,
    pub(super) job: &'j Job<'j>,
    /// The instances that this draft has made pending, or is to treat so.
    changed: Vec<u64>,
    /// Places in the BVH whose instances have left. They are cleared together.
    pub(super) vacated: Vec<Slot>,
}

impl State {
    /// The state after `change`, and what that gave.
    pub fn edited<R>(&self, job: &Job, change: impl FnOnce(&mut Draft) -> Result<R>) -> Result<(Self, R)> {
        memory::spend(BYTES_PER_CHANGE)?;
        let mut draft = Draft { state: self.clone(), job, changed: Vec::new(), vacated: Vec::new() };
        let outcome = change(&mut draft)?;
        draft.clear_vacated().map(|()| (draft.state, outcome))
    }
}

impl Draft<'_> {
    pub fn set_settings(&mut self, settings: Settings) {
        self.state.settings = settings;
    }

    /// Takes on what earlier drafts have left pending, which is otherwise theirs to pay for.
    pub fn include_pending(&mut self) -> Result<()> {
        let pending = self.state.instances.into_iter().filter(|(_, entry)| entry.1 == Location::Pending);
        self.changed = memory::collect(pending.map(|(&id, _)| id))?;
        self.state.pristine |= self.state.top.sets().iter().all(|set| set.len() == 0);
        Ok(())
    }

    /// Puts the changed instances into the BVH, and gives the entries that it built for them.
    pub fn arrange(&mut self) -> Result<Vec<Entry>> {
        self.clear_vacated()?;
        self.changed.retain(|&id| self.state.location(id) == Some(Location::Pending));
        self.changed.sort_unstable();
        self.changed.dedup();
        let pending =
            memory::collect(self.changed.iter().filter_map(|&id| self.state.instance(id).ok().cloned()))?;
        let (settings, mut joining) = (self.state.settings, assign(&self.state.top, &pending)?);
        let entries = build_entries(&self.state.top, (&pending, &mut joining), settings, self.job)?;
        if !entries.is_empty() {
            self.adopt(&entries)?;
            // Adopting changes the groups, so what is left is assigned again.
            return self.arrange().map(|_| entries);
        }
        for (group, joining) in joining.iter().enumerate().filter(|(_, joining)| !joining.is_empty()) {
            let numbers = self.edit_group(group, |group, job| group.insert(joining, settings.kind, job))?;
            for (instance, number) in joining.iter().zip(numbers) {
                self.place(instance, Slot::new(Some(group), number))?;
            }
        }
        Ok(entries)
    }

    /// Takes over entries that were built from this state or an earlier one. Their instances that have since been
    /// edited are left out, and the others leave wherever they were.
    pub fn adopt(&mut self, entries: &[Entry]) -> Result<()> {
        for (_, instance) in entries.iter().flat_map(Entry::instances) {
            if self.state.holds(instance) {
                self.relocate(instance.id(), Location::Nowhere)?;
            }
        }
        self.clear_vacated()?;
        for alike in entries.chunk_by(|a, b| a.is_shared() == b.is_shared()) {
            let (top, is_shared) = (Arc::make_mut(&mut self.state.top), alike[0].is_shared());
            let set = if is_shared { &mut top.shared } else { &mut top.groups };
            let numbers = set.insert(alike.iter().cloned(), self.state.settings.kind, self.job)?;
            for (entry, number) in alike.iter().zip(numbers) {
                for (member, instance) in entry.instances() {
                    self.place(
                        instance,
                        if is_shared { Slot::new(None, number) } else { Slot::new(Some(number), member) },
                    )?;
                }
            }
        }
        self.clear_vacated()
    }

    /// Adds an instance, or replaces the one with its id.
    pub(super) fn put(&mut self, instance: Instance) -> Result<()> {
        let (id, location) =
            (instance.id(), if instance.bounds.is_empty() { Location::Nowhere } else { Location::Pending });
        self.state.pristine = false;
        self.state.broad_phase.note(id);
        self.state.triangle_count += instance.shape.count();
        self.changed.try_push(id)?;
        let old = self.state.instances.insert_cow(id, (Arc::new(instance), location));
        self.state.triangle_count -= old.as_ref().map_or(0, |old| old.0.shape.count());
        self.note_move(old.map_or(Location::Nowhere, |old| old.1), location)
    }

    /// Notes that an instance is in the BVH, or else that it has no right to be.
    fn place(&mut self, instance: &Instance, slot: Slot) -> Result<()> {
        if !self.state.holds(instance) {
            return self.vacated.try_push(slot);
        }
        let top = Arc::make_mut(&mut self.state.top);
        top.most_rounding = top.most_rounding.max(instance.body().most_rounding());
        self.relocate(instance.id(), Location::At(slot))
    }

    pub(super) fn relocate(&mut self, id: u64, to: Location) -> Result<()> {
        let from = self.state.instances.get_mut_cow(&id).map(|entry| std::mem::replace(&mut entry.1, to));
        self.note_move(from.unwrap_or(Location::Nowhere), to)
    }

    fn note_move(&mut self, from: Location, to: Location) -> Result<()> {
        memory::spend(BYTES_PER_CHANGE)?;
        self.state.pending_count += usize::from(to == Location::Pending);
        self.state.pending_count -= usize::from(from == Location::Pending);
        if let Location::At(slot) = from { self.vacated.try_push(slot) } else { Ok(()) }
    }

    fn clear_vacated(&mut self) -> Result<()> {
        let mut vacated = std::mem::take(&mut self.vacated);
        vacated.sort_unstable();
        for same_set in vacated.chunk_by(|a, b| a.group == b.group) {
            let numbers = memory::collect(same_set.iter().map(|slot| slot.number as usize))?;
            match same_set[0].group.map(|group| group as usize) {
                Some(group) if numbers.len() < self.state.top.group(group).members.len() => {
                    self.edit_group(group, |group, job| group.remove(&numbers, job))?;
                }
                Some(group) => Arc::make_mut(&mut self.state.top).groups.remove(&[group], self.job)?,
                None => Arc::make_mut(&mut self.state.top).shared.remove(&numbers, self.job)?,
            }
        }
        Ok(())
    }

    fn edit_group<R>(
        &mut self,
        number: usize,
        edit: impl FnOnce(&mut Group, &Job) -> Result<R>,
    ) -> Result<R> {
        memory::spend(BYTES_PER_CHANGE)?;
        let (groups, job) = (&mut Arc::make_mut(&mut self.state.top).groups, self.job);
        groups.update(number, self.state.settings.kind, job, |entry| match entry {
            Entry::Group(group) => edit(Arc::make_mut(group), job),
            Entry::Shared(_) => unreachable!("shared entries have a set of their own"),
        })
    }
}
