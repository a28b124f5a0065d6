//! From a target handle and query options to what a query needs.

use super::handles::{self, Object};
use super::{Call, host};
use crate::error::{Error, Result};
use crate::ffi::{CallFilter, plumb_element, plumb_query_options, plumb_target};
use crate::job::Job;
use crate::memory::Unaligned;
use crate::mesh::Placement;
use crate::query::ray::{Cull, Tracer};
use crate::query::{QueryFilter, Selector, Target, View};
use crate::simd::Kernel;
use parking_lot::Mutex;

/// A batch of queries on one state of a target.
pub(crate) struct Query<'a> {
    pub(crate) target: Target<'a>,
    pub(crate) cull: Cull,
    pub(crate) kernel: Kernel,
    filter: Option<&'a (dyn Fn(&Placement) -> bool + Sync)>,
    ignore_each: &'a [Unaligned<plumb_element>],
}

impl<'a> Query<'a> {
    /// Takes the target's state, tells the host that work begins, does pending tree work, and runs `task`,
    /// which is to count off `count` units.
    ///
    /// # Safety
    /// `options` is as the C ABI describes it, for `count` queries.
    #[inline(always)]
    pub(crate) unsafe fn run<R>(
        call: &Call,
        target: plumb_target,
        options: *const plumb_query_options,
        count: usize,
        task: impl FnOnce(&Query, &Job) -> Result<R>,
    ) -> Result<R> {
        let held = handles::hold(target, "target")?;
        // SAFETY: the caller vouches for the options and what they point to.
        let (options, filter, mut ignore_each) = unsafe {
            let options = host::sized_or_default(options, "options")?;
            let ignoring = if options.ignore_each.is_null() { 0 } else { count };
            (
                options,
                CallFilter::read(options.filter, count)?,
                host::array(options.ignore_each, ignoring, "ignore_each")?,
            )
        };
        crate::ffi::check_elements(ignore_each, "ignore_each")?;
        let (cull, kernel) = (options.cull()?, options.kernel()?);
        let (mut shape, mut scene) = (None, None);
        match held.object() {
            Object::Mesh(mesh) => (shape, ignore_each) = (Some(mesh.shape()), &[]),
            Object::Scene(live) => scene = Some((live, live.state())),
            _ => return Err(held.is_not("mesh or scene")),
        }
        let admits = filter
            .as_ref()
            .filter(|_| scene.is_some())
            .map(|filter| |placement: &Placement| filter.admits(placement));
        call.working(
            options.max_threads,
            (options.progress, options.user_data),
            #[inline(always)]
            |job| {
                if count > 1 {
                    job.expect(count);
                }
                let arranged;
                let target = match (&scene, &shape) {
                    (Some((live, state)), _) if live.is_ready(state) => Target::Scene(state),
                    (Some((live, state)), _) => {
                        arranged = live.arranged(state, job)?;
                        Target::Scene(&arranged)
                    }
                    (None, Some(shape)) => Target::Mesh(shape, shape.tree(job)?),
                    (None, None) => unreachable!("the target is a mesh or a scene"),
                };
                let filter = admits.as_ref().map(|admits| admits as _);
                task(&Query { target, cull, kernel, filter, ignore_each }, job)
            },
        )
    }

    /// For about `total` rays in all.
    #[inline(always)]
    pub(crate) fn tracer<const FIRST: bool>(&self, total: usize) -> Tracer<'a, FIRST> {
        Tracer::new(self.kernel, self.target, self.cull, total)
    }

    pub(crate) fn sees_everything(&self) -> bool {
        self.filter.is_none() && self.ignore_each.is_empty()
    }

    /// What the query with this index sees.
    #[inline(always)]
    pub(crate) fn admission(&self, index: usize) -> QueryFilter<'_> {
        let ignored =
            self.ignore_each.get(index).map_or(Selector::Nothing, |element| element.get().selector());
        QueryFilter { filter: self.filter, ignored }
    }

    #[inline(always)]
    pub(crate) fn view(&self, index: usize) -> View<'_> {
        View { kernel: self.kernel, target: self.target, admission: self.admission(index) }
    }
}

/// Remembers the first bad entry of a batch, while the rest are answered.
pub(crate) struct Faults {
    what: &'static str,
    first: Mutex<Option<(usize, &'static str)>>,
}

impl Faults {
    #[inline(always)]
    pub(crate) fn of(what: &'static str) -> Self {
        Self { what, first: Mutex::new(None) }
    }

    #[cold]
    pub(crate) fn note(&self, index: usize, fault: &'static str) {
        let mut first = self.first.lock();
        *first = Some(first.map_or((index, fault), |earlier| earlier.min((index, fault))));
    }

    #[inline(always)]
    pub(crate) fn verdict(self) -> Result<()> {
        self.first
            .into_inner()
            .map_or(Ok(()), |(index, fault)| Err(Error::Query { what: self.what, index, fault }))
    }
}
