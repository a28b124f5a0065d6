//! Options for builds and for queries.

use super::boundary::Call;
use super::boundary::host::{self, growable};
use super::{plumb_element, plumb_filter};
use crate::bvh::{Settings, TreeKind};
use crate::error::Result;
use crate::job::Job;
use crate::query::ray::Cull;
use crate::simd::Kernel;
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

impl plumb_build_options {
    pub(crate) fn settings(&self) -> Result<Settings> {
        let kinds = [TreeKind::Sah, TreeKind::Midpoint, TreeKind::Octree, TreeKind::None];
        Ok(Settings {
            kind: host::choice(self.tree, &kinds, "options.tree")?,
            max_leaf_triangles: self.max_leaf_triangles,
        })
    }

    pub(crate) fn building<R>(
        &self,
        call: &Call,
        task: impl FnOnce(Settings, &Job) -> Result<R>,
    ) -> Result<R> {
        let settings = self.settings()?;
        call.working(self.max_threads, (self.progress, self.user_data), |job| task(settings, job))
    }
}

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
}
growable!(plumb_query_options { cull, filter, ignore_each, max_threads, kernel, progress, user_data });

#[inline(always)]
pub(crate) fn cull_from(number: u32) -> Result<Cull> {
    host::choice(number, &[Cull::None, Cull::Back, Cull::Front], "cull")
}

impl plumb_query_options {
    #[inline(always)]
    pub(crate) fn cull(&self) -> Result<Cull> {
        cull_from(self.cull)
    }

    #[inline(always)]
    pub(crate) fn kernel(&self) -> Result<Kernel> {
        host::choice(
            self.kernel,
            &[Kernel::widest(), Kernel::BASELINE, Kernel::without_avx512()],
            "options.kernel",
        )
    }
}
