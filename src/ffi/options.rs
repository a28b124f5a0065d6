//! Options for builds and for queries.

use super::boundary::handles;
use super::boundary::host::{self, growable};
use super::filters::{HeldFilter, plumb_filter};
use super::guard::Call;
use super::values::{plumb_element, plumb_plane, plumb_target, read_elements};
use crate::api::{BuildOptions, Cull, Kernel, QueryOptions, Result, Target, TreeKind};
use std::ffi::c_void;

/// Hears the fraction done, from 0 to 1: once before the work starts, when a query has already taken
/// its state, and then now and again. It runs on the calling thread, in the host's floating-point mode,
/// and may call the library. Return non-zero to cancel.
pub type plumb_progress_fn = Option<unsafe extern "C" fn(user_data: *mut c_void, fraction: f64) -> i32>;

/// The surface area heuristic, with spatial splits: the fastest queries.
pub const PLUMB_TREE_SAH: u32 = 0;
/// Splits in the middle, or at the median when a side would be empty: the fastest build.
pub const PLUMB_TREE_MIDPOINT: u32 = 1;
pub const PLUMB_TREE_OCTREE: u32 = 2;
/// Every query tests every triangle.
pub const PLUMB_TREE_NONE: u32 = 3;

/// How a tree is built. No option changes an answer.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_build_options {
    pub struct_size: u32,
    /// One of PLUMB_TREE_*.
    pub tree: u32,
    /// 0 = 8, the number that are tested at once.
    pub max_leaf_triangles: u32,
    /// 0 = all cores, 1 = the calling thread alone.
    pub max_threads: u32,
    pub progress: plumb_progress_fn,
    pub user_data: *mut c_void,
}
growable!(plumb_build_options { tree, max_leaf_triangles, max_threads, progress, user_data });

pub const PLUMB_CULL_NONE: u32 = 0;
/// Rays pass through triangles that they meet from behind.
pub const PLUMB_CULL_BACK: u32 = 1;
pub const PLUMB_CULL_FRONT: u32 = 2;

/// The widest vector instructions that this CPU has.
pub const PLUMB_KERNEL_AUTO: u32 = 0;
/// SSE2 or NEON. The answers are the same; this is for checking that they are.
pub const PLUMB_KERNEL_BASELINE: u32 = 1;
/// The widest short of AVX-512, which slows the clock of some older Intel CPUs.
pub const PLUMB_KERNEL_NO_AVX512: u32 = 2;

/// A ray that comes in through a clip plane within a solid hits it there, as if the cut were capped.
pub const PLUMB_CLIP_CUTS: u32 = 1u32;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_query_options {
    pub struct_size: u32,
    /// One of PLUMB_CULL_*.
    pub cull: u32,
    /// Which of a scene's instances the queries see. A mesh has none, and is seen whole.
    pub filter: *const plumb_filter,
    /// One for each query: an element that it does not see, such as the one that it starts from.
    pub ignore_each: *const plumb_element,
    /// 0 = all cores, 1 = the calling thread alone.
    pub max_threads: u32,
    /// One of PLUMB_KERNEL_*.
    pub kernel: u32,
    pub progress: plumb_progress_fn,
    pub user_data: *mut c_void,
    /// Up to 16, such as those of plumb_box_planes. Rays, spans, drapes, visibility, picks and selections see only
    /// what is above none of them, so normals point outwards. Other queries refuse them.
    pub clip_planes: *const plumb_plane,
    pub clip_plane_count: usize,
    /// 0 or PLUMB_CLIP_CUTS.
    pub clip_flags: u32,
    /// Leave it 0.
    pub reserved: u32,
}
growable!(plumb_query_options {
    cull,
    filter,
    ignore_each,
    max_threads,
    kernel,
    progress,
    user_data,
    clip_planes,
    clip_plane_count,
    clip_flags,
    reserved
});

/// Runs `task` with the host's build options, or with None for NULL.
///
/// # Safety
/// `options` is NULL or as the C ABI describes it.
pub(super) unsafe fn with_build_options<R>(
    call: &Call,
    options: *const plumb_build_options,
    task: impl FnOnce(Option<&BuildOptions>) -> Result<R>,
) -> Result<R> {
    if options.is_null() {
        return task(None);
    }
    // SAFETY: passed on.
    let plumb_build_options { tree, max_leaf_triangles, max_threads, progress, user_data, .. } =
        unsafe { host::sized(options, "options") }?;
    let kinds = [TreeKind::Sah, TreeKind::Midpoint, TreeKind::Octree, TreeKind::None];
    let (tree, progress) = (host::choice(tree, &kinds, "options.tree")?, call.progress(progress, user_data));
    task(Some(&BuildOptions {
        tree,
        max_leaf_triangles,
        max_threads,
        progress: progress.as_ref().map(|it| it as _),
    }))
}

#[inline(always)]
pub(super) fn cull_from(number: u32) -> Result<Cull> {
    host::choice(number, &[Cull::None, Cull::Back, Cull::Front], "cull")
}

/// Runs `task` on a target with the host's query options.
///
/// # Safety
/// `options` is NULL or as the C ABI describes it, for `count` queries.
#[inline(always)]
pub(super) unsafe fn query<R>(
    call: &Call,
    target: plumb_target,
    options: *const plumb_query_options,
    count: usize,
    task: impl FnOnce(&Target, &QueryOptions) -> Result<R>,
) -> Result<R> {
    let held = handles::hold(target, "target")?;
    // The filter is borrowed where it lies. Moving an `Option` of it would stall every call that has none.
    let (held_filter, lists);
    // SAFETY: the caller vouches for the options and what they point to.
    let (options, given_filter, ignore_each, clip_planes) = unsafe {
        let options = host::sized_or_default(options, "options")?;
        let ignoring = if options.ignore_each.is_null() { 0 } else { count };
        let given_filter = if options.filter.is_null() {
            None
        } else {
            held_filter = HeldFilter::required(options.filter)?;
            Some(&held_filter)
        };
        (
            options,
            given_filter,
            read_elements(options.ignore_each, ignoring, "ignore_each")?,
            host::twins(options.clip_planes, options.clip_plane_count, "options.clip_planes")?,
        )
    };
    host::check_flags(options.clip_flags, PLUMB_CLIP_CUTS, "options.clip_flags")?;
    let (mut filter, progress) = (None, call.progress(options.progress, options.user_data));
    if let Some(given) = given_filter {
        lists = given.get()?;
        filter = Some(&lists);
    }
    let options = QueryOptions {
        cull: cull_from(options.cull)?,
        kernel: host::choice(
            options.kernel,
            &[Kernel::Auto, Kernel::Baseline, Kernel::NoAvx512],
            "options.kernel",
        )?,
        max_threads: options.max_threads,
        filter,
        ignore_each,
        progress: progress.as_ref().map(|it| it as _),
        clip_planes,
        hits_cuts: options.clip_flags == PLUMB_CLIP_CUTS,
    };
    task(held.target()?, &options)
}
