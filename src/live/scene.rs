//! A scene that is edited and queried at once.

use super::Edit;
use crate::bvh::Settings;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::scene::{Arrangement, Draft, State};
use arc_swap::{ArcSwap, Guard};
use parking_lot::{Mutex, MutexGuard};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// An edit tidies one step, or up to this many times its own weight.
const TIDYING_PER_CHANGE: usize = 8;

pub struct LiveScene {
    state: ArcSwap<State>,
    /// Until the first query, edits leave their instances pending, so that loading builds trees once.
    queried: AtomicBool,
    max_threads: usize,
    /// For a snapshot, the scene that it was taken of.
    source: Option<Weak<Self>>,
    publishing: Mutex<()>,
    /// Lets queries wait for one build instead of each making its own.
    arranging: Mutex<()>,
    tidying: Mutex<()>,
}

type Change<'a> = &'a dyn Fn(&mut Draft) -> Result<()>;

/// An edit with its trees built, against a state that may since have been replaced.
pub(super) struct Proposal<'a> {
    scene: &'a LiveScene,
    change: Change<'a>,
    base: Arc<State>,
    arrangement: Arrangement,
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
        Self::holding(Arc::new(State::new(settings)), max_threads, None)
    }

    fn holding(state: Arc<State>, max_threads: usize, source: Option<Weak<Self>>) -> Self {
        let (queried, publishing, arranging, tidying) = Default::default();
        Self { state: ArcSwap::new(state), queried, max_threads, source, publishing, arranging, tidying }
    }

    pub fn snapshot(self: &Arc<Self>) -> Self {
        let source = self.source.clone().unwrap_or_else(|| Arc::downgrade(self));
        Self::holding(self.state.load_full(), self.max_threads, Some(source))
    }

    /// The present state, whose instances may be pending.
    #[inline]
    pub fn state(&self) -> Guard<Arc<State>> {
        self.state.load()
    }

    pub fn edit(self: &Arc<Self>, edits: &[Edit]) -> Result<()> {
        if self.source.is_some() {
            return Err(Error::Argument("the scene is a snapshot, which cannot be edited".into()));
        }
        for edit in edits {
            if let Edit::Add { mesh, .. } = edit {
                mesh.note_placed_in(self)?;
            }
        }
        let change = |draft: &mut Draft| {
            let located = |error: Error, index| if edits.len() > 1 { error.at("edit", index) } else { error };
            edits
                .iter()
                .enumerate()
                .try_for_each(|(index, edit)| edit.apply(draft).map_err(|error| located(error, index)))
        };
        let proposal = self.propose(&change)?;
        proposal.prepare()?.publish();
        proposal.tidy_up();
        Ok(())
    }

    pub(super) fn propose<'a>(&'a self, change: Change<'a>) -> Result<Proposal<'a>> {
        let base = self.state.load_full();
        let mut draft = Draft::of(&base)?;
        change(&mut draft)?;
        let arrangement = match self.queried.load(Relaxed) {
            true => Job::run(self.max_threads, None, |job| draft.arrange_changes(job))?,
            false => Arrangement::default(),
        };
        draft.adopt(&arrangement)?;
        Ok(Proposal { scene: self, change, base, arrangement, next: Arc::new(draft.finish()?) })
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
        if !state.is_arranged() {
            let arrangement = job.narrowed(self.max_threads, |job| state.arrange_pending(job))?;
            let next = Arc::new(state.adopting(&arrangement)?);
            // The source gets the trees too, or each of its snapshots would build them again.
            for scene in std::iter::once(self).chain(source.as_deref()) {
                scene.offer(&state, &next, &arrangement)?;
            }
            state = next;
        }
        std::iter::once(self).chain(source.as_deref()).for_each(|scene| scene.queried.store(true, Relaxed));
        Ok(state)
    }

    pub fn optimize(&self, base: &Arc<State>, settings: Settings, job: &Job) -> Result<()> {
        job.narrowed(self.max_threads, |job| base.prepare_inside_tests(job))?;
        if let Some(arrangement) = job.narrowed(self.max_threads, |job| base.arrange_afresh(settings, job))? {
            self.offer(base, &Arc::new(base.replacing_clusters(&arrangement, settings)?), &arrangement)?;
        }
        self.queried.store(true, Relaxed);
        Ok(())
    }

    /// Publishes `next`, which is `base` with better clusters. If the scene has moved on, it merges them
    /// in one at a time, so that no edit waits long.
    fn offer(&self, base: &Arc<State>, next: &Arc<State>, arrangement: &Arrangement) -> Result<()> {
        let mut lock = self.publishing.lock();
        if Arc::ptr_eq(base, &self.state()) {
            Commit { scene: self, next: next.clone(), lock }.publish();
            return Ok(());
        }
        for cluster in &arrangement.clusters {
            let mut draft = Draft::of(&self.state())?;
            if next.settings() != base.settings() {
                draft.set_settings(next.settings());
            }
            draft.adopt_cluster(cluster.clone())?;
            Commit { scene: self, next: Arc::new(draft.finish()?), lock }.publish();
            lock = self.publishing.lock();
        }
        Ok(())
    }

    fn tidy(&self, mut budget: usize) -> Result<()> {
        let Some(_alone) = self.tidying.try_lock() else { return Ok(()) };
        loop {
            let base = self.state.load_full();
            if !base.needs_tidying() {
                return Ok(());
            }
            let arrangement = Job::run(self.max_threads, None, |job| base.arrange_tidying_step(job))?;
            self.offer(&base, &Arc::new(base.adopting(&arrangement)?), &arrangement)?;
            let Some(rest) = budget.checked_sub(arrangement.weight + 1) else { return Ok(()) };
            budget = rest;
        }
    }
}

impl<'a> Proposal<'a> {
    /// Locks the scene. If another writer got in first, the edit is made again on that one's state.
    pub(super) fn prepare(&self) -> Result<Commit<'a>> {
        let lock = self.scene.publishing.lock();
        let (current, mut next) = (self.scene.state(), self.next.clone());
        if !Arc::ptr_eq(&self.base, &current) {
            let mut draft = Draft::of(&current)?;
            (self.change)(&mut draft)?;
            draft.adopt(&self.arrangement)?;
            next = Arc::new(draft.finish()?);
        }
        Ok(Commit { scene: self.scene, next, lock })
    }

    pub(super) fn tidy_up(self) {
        let (scene, budget) = (self.scene, self.arrangement.weight * TIDYING_PER_CHANGE);
        drop(self);
        // The edit stands whether or not there was memory to tidy; the next one tries again.
        let _ = scene.tidy(budget);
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
