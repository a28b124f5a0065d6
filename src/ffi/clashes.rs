//! Clashes between elements, and the handle that holds them.

use super::boundary::host::{self, growable};
use super::boundary::{Call, guarded, handles};
use super::{
    CallFilter, plumb_element, plumb_filter, plumb_mesh, plumb_progress_fn, plumb_scene, plumb_status,
    plumb_transform, plumb_vec3, transform_or_identity,
};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::live::{LiveMesh, LiveScene};
use crate::memory;
use crate::mesh::{ElementId, Placement};
use crate::query::clash::{self, Clash, Criteria, Kinds, Side};
use crate::scene::{Instance, State};
use std::ffi::c_void;

/// The elements overlap, no move within the tolerance frees them, and it is more than a bite.
pub const PLUMB_CLASH_HARD: u32 = 1u32;
/// They rest on each other: they overlap but are not HARD, or the gap is within the tolerance.
pub const PLUMB_CLASH_TOUCH: u32 = 2u32;
/// The gap is wider than the tolerance, and narrower than the clearance.
pub const PLUMB_CLASH_CLEARANCE: u32 = 4u32;
/// The surfaces are within the tolerance of each other everywhere. Two such solids are HARD as well.
pub const PLUMB_CLASH_DUPLICATE: u32 = 8u32;

/// In plumb_clash.flags: the search ran out of budget, so the pair is listed as HARD although it may not be.
pub const PLUMB_CLASH_FLAG_UNDECIDED: u32 = 1u32;

/// The result of one search. It does not change, and does not need the scene.
pub struct plumb_clashes {
    _opaque: (),
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_clash_options {
    pub struct_size: u32,
    /// A pair is reported if it has one of these PLUMB_CLASH_* bits. 0 = HARD | DUPLICATE, and CLEARANCE
    /// too if there is a clearance.
    pub kinds: u32,
    /// The instances on one side; NULL = all. To recheck what has changed, keep only those elements.
    pub a: *const plumb_filter,
    /// The instances on the other side, which may share some with the first; NULL = all.
    pub b: *const plumb_filter,
    /// Overlaps and gaps up to this are TOUCH. It is raised to 64 ulps of the two elements' coordinates.
    pub tolerance: f64,
    pub clearance: f64,
    /// 0 = all cores, 1 = the calling thread alone.
    pub max_threads: u32,
    pub progress: plumb_progress_fn,
    pub user_data: *mut c_void,
}
growable!(plumb_clash_options { kinds, a, b, tolerance, clearance, max_threads, progress, user_data });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_clash {
    pub struct_size: u32,
    /// All the PLUMB_CLASH_* bits that the pair has, whether or not they were asked for.
    pub kinds: u32,
    /// From side a. If both elements are on both sides, it is the lower by model and then by element.
    pub a: plumb_element,
    pub b: plumb_element,
    /// For a gap, the nearest point of a. For an overlap, both points lie in it.
    pub point_a: plumb_vec3,
    pub point_b: plumb_vec3,
    /// The gap. When negative, a depth: one element must move at least so far to be free of the other.
    pub distance: f64,
    /// PLUMB_CLASH_FLAG_* bits.
    pub flags: u32,
    pub reserved: u32,
}
growable!(plumb_clash { kinds, a, b, point_a, point_b, distance, flags, reserved });

impl From<Clash> for plumb_clash {
    fn from(Clash { kinds, is_undecided, elements, witness }: Clash) -> Self {
        let [a, b] = elements.map(Into::into);
        let [point_a, point_b] = witness.points.map(Into::into);
        let kinds = u32::from(kinds.hard) * PLUMB_CLASH_HARD
            + u32::from(kinds.touch) * PLUMB_CLASH_TOUCH
            + u32::from(kinds.clearance) * PLUMB_CLASH_CLEARANCE
            + u32::from(kinds.duplicate) * PLUMB_CLASH_DUPLICATE;
        let flags = u32::from(is_undecided) * PLUMB_CLASH_FLAG_UNDECIDED;
        Self { struct_size: 0, kinds, a, b, point_a, point_b, distance: witness.length, flags, reserved: 0 }
    }
}

pub(crate) struct ClashList(Vec<plumb_clash>);

impl plumb_clash_options {
    fn criteria(&self) -> Result<Criteria> {
        let Self { kinds, tolerance, clearance, .. } = *self;
        host::check_flags(
            kinds,
            PLUMB_CLASH_HARD | PLUMB_CLASH_TOUCH | PLUMB_CLASH_CLEARANCE | PLUMB_CLASH_DUPLICATE,
            "options.kinds",
        )?;
        for (name, length) in [("tolerance", tolerance), ("clearance", clearance)] {
            if !(length >= 0.0 && length.is_finite()) {
                return Err(Error::Argument(format!(
                    "options.{name} is {length}, not a finite length of 0 or more"
                )));
            }
        }
        let has =
            |kind| if kinds == 0 { PLUMB_CLASH_HARD | PLUMB_CLASH_DUPLICATE } else { kinds } & kind != 0;
        let wanted = Kinds {
            hard: has(PLUMB_CLASH_HARD),
            touch: has(PLUMB_CLASH_TOUCH),
            clearance: (kinds == 0 || has(PLUMB_CLASH_CLEARANCE)) && clearance > 0.0,
            duplicate: has(PLUMB_CLASH_DUPLICATE),
        };
        Ok(Criteria { wanted, tolerance: tolerance.min(WIDEST), clearance: clearance.min(WIDEST) })
    }

    /// Takes the scene's state, whose trees a search does not need, and runs `task`.
    ///
    /// # Safety
    /// The filters are as the C ABI describes them.
    unsafe fn search<R>(
        &self,
        call: &Call,
        scene: *const plumb_scene,
        task: impl FnOnce(&State, [&Side; 2], Criteria, &Job) -> Result<R>,
    ) -> Result<R> {
        let (state, criteria) =
            (handles::get::<LiveScene, _>(scene, "scene")?.state().clone(), self.criteria()?);
        // SAFETY: passed on.
        let filters =
            unsafe { [CallFilter::read(self.a, usize::MAX)?, CallFilter::read(self.b, usize::MAX)?] };
        let admits = filters.each_ref().map(|filter| {
            move |placement: &Placement| filter.as_ref().is_none_or(|filter| filter.admits(placement))
        });
        let side = |which: usize| -> Result<Side> {
            let kept = filters[which].as_ref().map(CallFilter::kept).transpose()?.flatten();
            Ok(Side { admits: &admits[which], kept })
        };
        let (a, b) = (side(0)?, side(1)?);
        call.working(self.max_threads, (self.progress, self.user_data), |job| {
            task(&state, [&a, &b], criteria, job)
        })
    }
}

/// No two points within the limits are farther apart.
const WIDEST: f64 = 4.0 * crate::limits::COORDINATE;

/// Finds the pairs of elements, one from each side, that clash. Each pair comes once, ordered by `a` and
/// then `b`, each by model and then element. Edits made meanwhile do not show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_find_clashes(
    scene: *const plumb_scene,
    options: *const plumb_clash_options,
    out_clashes: *mut *mut plumb_clashes,
) -> plumb_status {
    guarded(|call| {
        // SAFETY: the host vouches for its pointers.
        let (out, clashes) = unsafe {
            let out = host::out(out_clashes, "out_clashes")?;
            (out, host::sized_or_default(options, "options")?.search(call, scene, clash::between)?)
        };
        let list = ClashList(memory::collect(clashes.into_iter().map(Into::into))?);
        out.set(handles::create(|_| list)?);
        Ok(())
    })
}

/// Does it fit here? Finds what a mesh would clash with if it were added at `transform` (NULL = identity),
/// and leaves the scene as it is. The mesh is side a, so options->a must be NULL, and each clash's `a` is
/// PLUMB_ELEMENT_NONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_find_trial_clashes(
    scene: *const plumb_scene,
    mesh: *const plumb_mesh,
    transform: *const plumb_transform,
    options: *const plumb_clash_options,
    out_clashes: *mut *mut plumb_clashes,
) -> plumb_status {
    guarded(|call| {
        // SAFETY: the host vouches for its pointers.
        let (out, transform, options) = unsafe {
            let out = host::out(out_clashes, "out_clashes")?;
            (out, transform_or_identity(transform)?, host::sized_or_default(options, "options")?)
        };
        if !options.a.is_null() {
            return Err(Error::Argument(
                "options.a is set, but the mesh is side a: filter the scene with b".into(),
            ));
        }
        let mesh = handles::get::<LiveMesh, _>(mesh, "mesh")?;
        let placement = Placement { transform, ..Placement::OF_A_MESH };
        let trial = Instance::new(mesh.shape().clone(), placement, mesh.id(), false)?;
        // SAFETY: the host vouches for the filters.
        let clashes = unsafe {
            options.search(call, scene, |state, [_, b], criteria, job| {
                clash::of_trial(state, &trial, b, criteria, job)
            })
        }?;
        let a = plumb_element::NONE;
        let list =
            ClashList(memory::collect(clashes.into_iter().map(|clash| plumb_clash { a, ..clash.into() }))?);
        out.set(handles::create(|_| list)?);
        Ok(())
    })
}

/// The least distance between two elements, however great, with its two points. It is negative when they
/// overlap, and `kinds` is what plumb_find_clashes would give, or 0. options->kinds is not used, and the
/// filters choose among the instances of a and of b. If that leaves no triangle, the distance is infinite.
/// An element that the scene does not hold is an invalid argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_element_distance(
    scene: *const plumb_scene,
    a: *const plumb_element,
    b: *const plumb_element,
    options: *const plumb_clash_options,
    out_clash: *mut plumb_clash,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        host::fill_sized(out_clash, "out_clash", || {
            let elements = [one_element(host::value(a, "a")?, "a")?, one_element(host::value(b, "b")?, "b")?];
            if elements[0] == elements[1] {
                return Err(Error::Argument("a and b are the same element".into()));
            }
            let clash = host::sized_or_default(options, "options")?.search(
                call,
                scene,
                |state, sides, criteria, job| clash::of_elements(state, elements, sides, criteria, job),
            );
            clash.map(Into::into)
        })
    })
}

fn one_element(plumb_element { element, model, flags }: plumb_element, name: &str) -> Result<ElementId> {
    match flags {
        0 => Ok((model, element)),
        _ => Err(Error::Argument(format!("{name}.flags is {flags}, but it must name one element"))),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_clashes_count(
    clashes: *const plumb_clashes,
    out_count: *mut usize,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointer.
        let out = unsafe { host::out(out_count, "out_count") }?;
        out.set(handles::hold(clashes, "clashes")?.of_kind::<ClashList>()?.0.len());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_clashes_get(
    clashes: *const plumb_clashes,
    index: usize,
    out_clash: *mut plumb_clash,
) -> plumb_status {
    let clash = || {
        let held = handles::hold(clashes, "clashes")?;
        let ClashList(list) = &**held.of_kind()?;
        let past_the_end =
            || Error::Argument(format!("index is {index}, but there are {} clashes", list.len()));
        list.get(index).copied().ok_or_else(past_the_end)
    };
    // SAFETY: the host vouches for its pointer.
    guarded(|_| unsafe { host::fill_sized(out_clash, "out_clash", clash) })
}

/// NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_clashes_destroy(clashes: *mut plumb_clashes) -> plumb_status {
    guarded(|_| handles::destroy::<ClashList, _>(clashes, "clashes"))
}
