//! Answers a host's array of points.

use crate::error::Result;
use crate::ffi::boundary::Faults;
use crate::ffi::boundary::host::{self, Out};
use crate::ffi::plumb_vec3;
use crate::job::Job;
use crate::memory::Unaligned;
use glam::DVec3;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// Queries for a thread to take at a time.
pub(super) const CHUNK: usize = 1024;

pub(super) struct Points<'a> {
    points: &'a [Unaligned<plumb_vec3>],
    pub(super) faults: Faults,
}

/// The host's room for a result for each point, and for a detail of each if it wants those.
pub(super) struct Results<'a, T: Copy, D: Copy> {
    values: &'a mut [Out<T>],
    /// Empty, or as long as `values`.
    details: &'a mut [Out<D>],
}

impl<T: Copy + Send, D: Copy + Send> Results<'_, T, D> {
    /// # Safety
    /// Each pointer is NULL or leads to room for `count` entries.
    #[inline(always)]
    pub(super) unsafe fn new(
        (values, name): (*mut T, &'static str),
        details: *mut D,
        count: usize,
    ) -> Result<Self> {
        let details = (!details.is_null()).then_some(details);
        // SAFETY: passed on.
        unsafe {
            let values = host::out_array(values, count, name)?;
            Ok(Self {
                values,
                details: details
                    .map_or(Ok(Default::default()), |details| host::out_array(details, count, name))?,
            })
        }
    }

    #[inline(always)]
    pub(super) fn wants_details(&self) -> bool {
        !self.details.is_empty()
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, value: T, detail: impl FnOnce() -> D) {
        self.values[index].set(value);
        if let Some(out) = self.details.get_mut(index) {
            out.set(detail());
        }
    }

    /// `Job::fill`, for both arrays at once.
    #[inline(always)]
    pub(super) fn fill(
        self,
        job: &Job,
        chunk: usize,
        answer: impl Fn(usize, Results<T, D>, &Job) -> Result<()> + Sync,
    ) -> Result<()> {
        let details = self.wants_details().then(|| AtomicPtr::new(self.details.as_mut_ptr()));
        job.fill(self.values, chunk, |start, values, job| {
            let details = details.as_ref().map_or(Default::default(), |details| {
                // SAFETY: the arrays are equally long, and `fill` hands out each range of the first once.
                unsafe { std::slice::from_raw_parts_mut(details.load(Relaxed).add(start), values.len()) }
            });
            answer(start, Results { values, details }, job)
        })
    }
}

impl Points<'_> {
    /// # Safety
    /// `points` is NULL or leads to `count` points.
    #[inline(always)]
    pub(super) unsafe fn new(points: *const plumb_vec3, count: usize) -> Result<Self> {
        // SAFETY: passed on.
        Ok(Self { points: unsafe { host::array(points, count, "points") }?, faults: Faults::of("point") })
    }

    #[inline(always)]
    pub(super) fn unchecked(&self, index: usize) -> DVec3 {
        self.points[index].get().into()
    }

    /// None for a bad point, which is noted.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<DVec3> {
        let point = self.unchecked(index);
        if !point.is_finite() {
            self.faults.note(index, "is NaN or infinite");
            return None;
        }
        Some(point)
    }

    /// Answers the points one by one.
    #[inline(always)]
    pub(super) fn answer<T: Copy + Send, D: Copy + Send>(
        self,
        out: Results<T, D>,
        invalid: impl Fn() -> (T, D) + Sync,
        job: &Job,
        answer: impl Fn(usize, DVec3, &Job) -> Result<(T, D)> + Sync,
    ) -> Result<()> {
        out.fill(job, CHUNK, |start, mut out, job| {
            for at in 0..out.len() {
                let (value, detail) = match self.get(start + at) {
                    Some(point) => answer(start + at, point, job)?,
                    None => invalid(),
                };
                out.set(at, value, || detail);
            }
            Ok(())
        })?;
        self.faults.verdict()
    }
}
