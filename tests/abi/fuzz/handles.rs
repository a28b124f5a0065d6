//! The handles and instances that the calls so far have made, dead or alive.

use std::cell::{Cell, RefCell};
use std::ptr;

use plumbray_kit::api::*;
use plumbray_kit::random::Draw;

use super::caller::Caller;
use crate::support::c::down;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Mesh,
    Scene,
    Filter,
    Clashes,
    Section,
}

#[derive(Clone, Copy)]
pub struct Known {
    pub handle: usize,
    kind: Kind,
    is_live: bool,
}

thread_local! {
    static KNOWN: RefCell<Vec<Known>> = const { RefCell::new(Vec::new()) };
    /// Each with its scene.
    static INSTANCES: RefCell<Vec<(usize, plumb_instance)>> = const { RefCell::new(Vec::new()) };
    static LAST_USED: Cell<usize> = const { Cell::new(0) };
}

fn known(keep: impl Fn(&Known) -> bool) -> Vec<Known> {
    KNOWN.with_borrow(|known| known.iter().copied().filter(keep).collect())
}

/// A handle of any kind, for the safe wrappers.
pub struct Bare(pub plumb_target);

impl Target for Bare {
    fn target(&self) -> plumb_target {
        self.0
    }
}

impl Caller {
    /// For a field that a call need not read. The flag says whether it is live and of one of these kinds.
    pub fn any_handle<T>(&mut self, kinds: &[Kind]) -> (*mut T, bool) {
        let fitting = known(|known| known.is_live && kinds.contains(&known.kind));
        // The oldest are the fullest.
        let good = self.rng.choice(&fitting[..fitting.len().min(3)]).map_or(8, |known| known.handle);
        let other = self.rng.choice(known(|_| true)).map_or(8, |known| known.handle);
        let (made_up, bit) = (self.rng.usize(1..), 1 << self.rng.u32(..usize::BITS));
        let handle = self.usually(good, &[other, other, good ^ bit, made_up, usize::MAX]);
        LAST_USED.set(handle);
        (
            ptr::without_provenance_mut(handle),
            handle == 0 || fitting.iter().any(|known| known.handle == handle),
        )
    }

    pub fn handle<T>(&mut self, kinds: &[Kind]) -> *mut T {
        let (handle, is_good) = self.any_handle(kinds);
        self.gave_a_dead_handle |= !is_good;
        self.usually(handle, &[if is_good { ptr::null_mut() } else { handle }])
    }

    pub fn mesh(&mut self) -> *mut plumb_mesh {
        self.handle(&[Kind::Mesh])
    }

    pub fn scene(&mut self) -> *mut plumb_scene {
        self.handle(&[Kind::Scene])
    }

    pub fn target(&mut self) -> plumb_target {
        let kind = self.rng.pick(&[Kind::Mesh, Kind::Scene, Kind::Scene]);
        let (handle, _) = self.any_handle::<()>(&[kind]);
        let is_target = |known: &Known| known.is_live && matches!(known.kind, Kind::Mesh | Kind::Scene);
        self.gave_a_dead_handle |= known(is_target).iter().all(|known| known.handle != handle.addr());
        self.usually(handle.cast_const().cast(), &[ptr::null()])
    }

    /// Usually NULL while there are few of the kind, or scenes would not live to fill.
    pub fn victim<T>(&mut self, kind: Kind) -> *mut T {
        let few = known(|known| known.is_live && known.kind == kind).len() < 4;
        if few && !self.misbehaves() { ptr::null_mut() } else { self.handle(&[kind]) }
    }

    /// One that was added to `scene`, and may since have been removed.
    pub fn instance<T>(&mut self, scene: *const T) -> plumb_instance {
        let all = INSTANCES.with_borrow(Clone::clone);
        let own: Vec<_> = all.iter().filter(|(owner, _)| *owner == scene.addr()).collect();
        let good = self.rng.choice(own.iter().rev().take(20)).map_or(0, |added| added.1);
        let foreign = self.rng.choice(&all).map_or(0, |added| added.1);
        self.usually(good, &[0, foreign, u64::MAX])
    }
}

/// Notes the handle that a call has written to `out`.
pub fn created<T>(kind: Kind, out: *mut *mut T) -> impl Fn(plumb_status) -> plumb_status {
    move |status| {
        if status == PLUMB_OK {
            // SAFETY: the call has written there.
            let handle = unsafe { out.read_unaligned() }.addr();
            assert!(handle != 0 && known(|known| known.handle == handle).is_empty(), "a handle came twice");
            KNOWN.with_borrow_mut(|known| known.push(Known { handle, kind, is_live: true }));
        }
        status
    }
}

/// Notes the `count` instances that a call has written to `out`.
pub fn added(scene: *mut plumb_scene, out: *mut u64, count: usize) -> impl Fn(plumb_status) -> plumb_status {
    move |status| {
        if status == PLUMB_OK && !out.is_null() {
            // SAFETY: the call has written there.
            let ids = (0..count).map(|index| unsafe { out.add(index).read_unaligned() });
            INSTANCES
                .with_borrow_mut(|all| all.extend(ids.filter(|&id| id != 0).map(|id| (scene.addr(), id))));
        }
        status
    }
}

pub fn destroyed<T>(handle: *mut T) -> impl Fn(plumb_status) -> plumb_status {
    move |status| {
        KNOWN.with_borrow_mut(|known| {
            for known in known.iter_mut().filter(|known| known.handle == handle.addr()) {
                known.is_live &= status != PLUMB_OK;
            }
        });
        status
    }
}

fn destroy(Known { handle, kind, .. }: Known) {
    let pointer = ptr::without_provenance_mut::<()>(handle);
    let status = match kind {
        Kind::Mesh => plumb_mesh_destroy(pointer.cast()),
        Kind::Scene => plumb_scene_destroy(pointer.cast()),
        Kind::Clashes => plumb_clashes_destroy(pointer.cast()),
        Kind::Filter => plumb_filter_destroy(pointer.cast()),
        Kind::Section => plumb_section_destroy(pointer.cast()),
    };
    check(destroyed(pointer)(status)).unwrap();
}

pub fn destroy_the_last_used() {
    known(|known| known.is_live && known.handle == LAST_USED.get()).into_iter().for_each(destroy);
}

pub fn destroy_all() {
    known(|known| known.is_live).into_iter().for_each(destroy);
    KNOWN.take();
    INSTANCES.take();
}

/// What the meshes and scenes that are most in use hold.
pub fn contents() -> Vec<String> {
    let oldest = |kind| known(|known| known.is_live && known.kind == kind).into_iter().take(3);
    let describe = |known: Known| {
        let target = Bare(ptr::without_provenance(known.handle));
        let plumb_info { triangle_count, instance_count, solid_count, sheet_count, bounds, .. } =
            target.info().unwrap();
        let hits = target.raycast(&[down(0.1, 0.2, 9.0), down(-0.5, 0.5, 9.0)], &Query::default()).unwrap();
        format!("{triangle_count} {instance_count} {solid_count} {sheet_count} {bounds:?} {hits:?}")
    };
    oldest(Kind::Mesh).chain(oldest(Kind::Scene)).map(describe).collect()
}
