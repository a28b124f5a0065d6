//! A scene that is edited and queried at once.

use crate::bvh::Settings;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::scene::{Draft, Entry, State};
use arc_swap::{ArcSwap, Guard};
use parking_lot::{Mutex, MutexGuard};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// An edit that races with the adoption of new entries waits for one group, or so many shared instances.
const SHARED_AT_ONCE: usize = 4096;

#[derive(Default)]
pub struct LiveScene {
    state: ArcSwap<State>,
    /// Until the first query, edits leave their instances pending, so that loading builds the BVH once.
    queried: AtomicBool,
    max_threads: usize,
    /// For a snapshot, the scene that it was taken of.
    source: Option<Weak<Self>>,
    publishing: Mutex<()>,
    /// Lets queries wait for one build instead of each making its own.
    arranging: Mutex<()>,
    /// What a loaded scene adds to the ids of new instances, so that they follow those that it was saved with.
    pub(super) id_offset: u64,
    /// No less than any id that it has given.
    pub(super) last_id: AtomicU64,
    host_data: Mutex<Arc<Vec<u8>>>,
}

type Change<'a> = &'a dyn Fn(&mut Draft) -> Result<()>;

/// A state with an edit made, which followed from one that may since have been replaced.
pub(super) struct Proposal<'a> {
    scene: &'a LiveScene,
    change: Change<'a>,
    base: Arc<State>,
    /// The entries that the edit built. None if it left its instances pending.
    built: Option<Vec<Entry>>,
    next: Arc<State>,
}

/// An edit that can no longer fail.
pub(super) struct Commit<'a> {
    scene: &'a LiveScene,
    next: Arc<State>,
    lock: MutexGuard<'a, ()>,
}

impl LiveScene {
    pub fn new(settings: Settings, max_threads: usize) -> Self {
        Self { state: ArcSwap::from_pointee(State::new(settings)), max_threads, ..Self::default() }
    }

    /// The caller tells the state's meshes that they are placed here.
    pub fn restored(state: State, max_threads: usize, last_id: u64, host_data: Vec<u8>) -> Self {
        let (state, host_data) = (ArcSwap::from_pointee(state), Mutex::new(Arc::new(host_data)));
        Self { state, max_threads, id_offset: last_id, last_id: last_id.into(), host_data, ..Self::default() }
    }

    pub fn snapshot(self: &Arc<Self>) -> Self {
        Self {
            state: ArcSwap::new(self.state.load_full()),
            max_threads: self.max_threads,
            source: Some(self.source.clone().unwrap_or_else(|| Arc::downgrade(self))),
            last_id: self.last_id().into(),
            host_data: Mutex::new(self.host_data()),
            ..Self::default()
        }
    }

    /// Read after a state, it is no less than any id in that state.
    pub fn last_id(&self) -> u64 {
        self.last_id.load(Relaxed)
    }

    pub fn host_data(&self) -> Arc<Vec<u8>> {
        self.host_data.lock().clone()
    }

    pub fn set_host_data(&self, bytes: Vec<u8>) -> Result<()> {
        self.check_editable().map(|()| *self.host_data.lock() = Arc::new(bytes))
    }

    /// The present state, whose instances may be pending.
    #[inline]
    pub fn state(&self) -> Guard<Arc<State>> {
        self.state.load()
    }

    pub(super) fn check_editable(&self) -> Result<()> {
        match self.source {
            Some(_) => Err(Error::Argument("the scene is a snapshot, which cannot be edited".into())),
            None => Ok(()),
        }
    }

    pub(super) fn propose<'a>(&'a self, change: Change<'a>) -> Result<Proposal<'a>> {
        let base = self.state.load_full();
        let (next, built) = Job::run(self.max_threads, None, |job| {
            base.edited(job, |draft| {
                change(draft)?;
                self.queried.load(Relaxed).then(|| draft.arrange()).transpose()
            })
        })?;
        Ok(Proposal { scene: self, change, base, built, next: Arc::new(next) })
    }

    /// Whether a query can use `state` as it is; if not, it calls `arranged`.
    #[inline]
    pub fn is_ready(&self, state: &State) -> bool {
        state.is_arranged() && self.queried.load(Relaxed)
    }

    /// `state`, or for a call that shows no progress a later one, with nothing pending.
    #[cold]
    pub fn arranged(&self, state: &Arc<State>, job: &Job) -> Result<Arc<State>> {
        // A progress callback may itself wait for a query, so it must not run while queries wait for us.
        let turn = (!job.has_listener()).then(|| self.arranging.lock());
        let mut state = if turn.is_some() { self.state.load_full() } else { state.clone() };
        let source = self.source.as_ref().and_then(Weak::upgrade);
        // The source gets the BVH too, or each of its snapshots would build it again.
        let scenes = || std::iter::once(self).chain(source.as_deref());
        if !state.is_arranged() {
            let (next, built) = self.rearranged(&state, &|draft| draft.include_pending(), job)?;
            scenes().try_for_each(|scene| scene.offer(&state, &next, &built))?;
            state = next;
        }
        scenes().for_each(|scene| scene.queried.store(true, Relaxed));
        Ok(state)
    }

    pub fn optimize(&self, base: &Arc<State>, settings: Settings, job: &Job) -> Result<()> {
        job.narrowed(self.max_threads, |job| base.prepare_inside_tests(job))?;
        if !base.pristine || settings != base.settings {
            let start_afresh = |draft: &mut Draft| {
                draft.set_settings(settings);
                draft.start_afresh()
            };
            let (next, built) = self.rearranged(base, &start_afresh, job)?;
            self.offer(base, &next, &built)?;
        }
        self.queried.store(true, Relaxed);
        Ok(())
    }

    fn rearranged(&self, base: &State, change: Change, job: &Job) -> Result<(Arc<State>, Vec<Entry>)> {
        let change = |draft: &mut Draft| change(draft).and_then(|()| draft.arrange());
        let (next, built) = job.narrowed(self.max_threads, |job| base.edited(job, change))?;
        Ok((Arc::new(next), built))
    }

    /// Publishes `next`, which is `base` with a better BVH. If the scene has moved on, it merges the new entries
    /// in a few at a time, so that no edit waits long.
    fn offer(&self, base: &Arc<State>, next: &Arc<State>, built: &[Entry]) -> Result<()> {
        let mut lock = self.publishing.lock();
        if Arc::ptr_eq(base, &self.state()) {
            Commit { scene: self, next: next.clone(), lock }.publish();
            return Ok(());
        }
        let parts = built.chunk_by(|a, b| a.is_shared() && b.is_shared());
        // The empty part brings the settings, even if there is no other.
        for part in [&[][..]].into_iter().chain(parts.flat_map(|part| part.chunks(SHARED_AT_ONCE))) {
            let merge = |draft: &mut Draft| {
                if next.settings != base.settings {
                    draft.set_settings(next.settings);
                }
                draft.adopt(part)
            };
            // The host is not called back under a lock.
            let (merged, ()) = Job::run(1, None, |job| self.state().edited(job, merge))?;
            Commit { scene: self, next: Arc::new(merged), lock }.publish();
            lock = self.publishing.lock();
        }
        Ok(())
    }
}

impl<'a> Proposal<'a> {
    /// Locks the scene. If another writer got in first, the edit is made again on that one's state.
    pub(super) fn prepare(&self) -> Result<Commit<'a>> {
        let lock = self.scene.publishing.lock();
        let (current, mut next) = (self.scene.state(), self.next.clone());
        if !Arc::ptr_eq(&self.base, &current) {
            let redo = |draft: &mut Draft| {
                (self.change)(draft)?;
                let Some(built) = &self.built else { return Ok(()) };
                draft.adopt(built)?;
                draft.arrange().map(drop)
            };
            next = Arc::new(Job::run(self.scene.max_threads, None, |job| current.edited(job, redo))?.0);
        }
        Ok(Commit { scene: self.scene, next, lock })
    }
}

impl Commit<'_> {
    pub(super) fn publish(self) {
        let old = self.scene.state.swap(self.next);
        // Freeing a large state takes time, so it happens after the next writer is let in.
        MutexGuard::unlock_fair(self.lock);
        drop(old);
    }
}
