//! Answers a host's array of rays, whatever they are cast against.

use super::plumb_ray;
use crate::error::{Error, Result};
use crate::exact::Ray;
use crate::ffi::boundary::host::{self, Out};
use crate::ffi::boundary::{Faults, Query};
use crate::ffi::plumb_hit;
use crate::memory::{self, TryPush, Unaligned};
use crate::mesh::Surface;
use crate::query::Admission;
use crate::query::ray::{self, AllHits, Answer, Cast, Cull};
use crate::simd::Upcoming;
use crate::work::Work;
use std::ops::Range;

/// Rays for a thread to take at a time, against a tree.
const CHUNK: usize = 1024;

pub(super) struct Rays<'a> {
    rays: &'a [Unaligned<plumb_ray>],
    cull: Cull,
    chunk: usize,
    faults: Faults,
}

impl<'a> Rays<'a> {
    #[inline(always)]
    pub(super) fn new(rays: &'a [Unaligned<plumb_ray>], cull: Cull) -> Self {
        Self { rays, cull, chunk: CHUNK, faults: Faults::of("ray") }
    }

    /// For rays that each test this many triangles.
    pub(super) fn each_testing(self, triangles: usize) -> Self {
        Self { chunk: (16 * CHUNK / triangles.max(16)).max(1), ..self }
    }

    #[inline(always)]
    fn cast(&self, index: usize) -> Option<Cast> {
        let ray = Ray::from(self.rays[index].get());
        ray.fault()
            .inspect(|fault| self.faults.note(index, fault))
            .is_none()
            .then_some(Cast { ray, cull: self.cull })
    }

    /// One result for each ray.
    #[inline(always)]
    pub(super) fn answer<T: Copy + Send + Sync>(
        self,
        out: &mut [Out<T>],
        invalid: impl Fn() -> T + Sync,
        work: &Work,
        answer: impl Fn(usize, &Cast, &Work) -> Result<T> + Sync,
    ) -> Result<()> {
        work.fill(out, self.chunk, |start, out, work| {
            for (index, out) in (start..).zip(out) {
                out.set(match self.cast(index) {
                    Some(cast) => answer(index, &cast, work)?,
                    None => invalid(),
                });
            }
            Ok(())
        })?;
        self.faults.verdict()
    }

    /// One result for each ray against a target, which `trace` writes for a piece of them at a time.
    #[inline(always)]
    pub(super) fn trace<T: Copy + Send + Sync>(
        self,
        (query, work): (&Query, &Work),
        out: &mut [Out<T>],
        trace: impl Fn(&Piece, &mut [Out<T>]) -> Result<()> + Sync,
    ) -> Result<()> {
        work.fill(
            out,
            self.chunk,
            #[inline(always)]
            |start, out, _| {
                trace(
                    &Piece {
                        rays: &self.rays[start..],
                        count: out.len(),
                        answers: (Upcoming::of(out), size_of::<T>()),
                        start,
                        query,
                        faults: &self.faults,
                    },
                    out,
                )
            },
        )?;
        self.faults.verdict()
    }

    /// A list of hits for each ray, which `search` gathers.
    pub(super) fn list<S: Surface + Send + Sync>(
        self,
        out: HitLists,
        work: &Work,
        search: impl Fn(usize, &Cast, &mut AllHits<S>, &Work) -> Result<()> + Sync,
    ) -> Result<()> {
        let HitLists { hits: out_hits, offsets: out_offsets } = out;
        let (capacity, mut total) = (out_hits.len(), 0);
        out_offsets[0].set(0);
        if self.rays.len() <= self.chunk || work.threads() == 1 {
            let mut all = AllHits::new(work);
            for (index, end) in out_offsets[1..].iter_mut().enumerate() {
                if let Some(cast) = self.cast(index) {
                    all.clear();
                    search(index, &cast, &mut all, work)?;
                    let found = all.finish(&cast.ray)?;
                    for (out, crossing) in out_hits.iter_mut().skip(total).zip(found) {
                        out.set(plumb_hit::new(Some(AllHits::describe(&cast.ray, crossing))));
                    }
                    total += found.len();
                }
                end.set(total);
                work.advance(1)?;
            }
        } else {
            // A chunk's place in the output depends on all before it, so crossings wait in between.
            let mut counts = memory::filled(0, self.rays.len())?;
            let mut chunks =
                memory::collect(counts.chunks_mut(self.chunk).map(|counts| (counts, Vec::new())))?;
            work.each(chunks.iter_mut().enumerate(), |(number, (counts, kept)), work| {
                let mut all = AllHits::new(work);
                for (index, count) in (number * self.chunk..).zip(counts.iter_mut()) {
                    work.advance(1)?;
                    let Some(cast) = self.cast(index) else { continue };
                    all.clear();
                    search(index, &cast, &mut all, work)?;
                    let found = all.finish(&cast.ray)?;
                    *count = found.len();
                    found.iter().take(capacity).try_for_each(|&crossing| kept.try_push((index, crossing)))?;
                }
                Ok(())
            })?;
            for (count, end) in chunks.iter().flat_map(|(counts, _)| counts.iter()).zip(&mut out_offsets[1..])
            {
                total += count;
                end.set(total);
            }
            let mut room = out_hits;
            let shares =
                chunks.iter().map(|(_, kept)| (room.split_off_mut(..kept.len().min(room.len())), kept));
            work.each(shares, |(out, kept), _| {
                for (out, (index, crossing)) in out.into_iter().flatten().zip(kept) {
                    out.set(plumb_hit::new(Some(AllHits::describe(
                        &self.rays[*index].get().into(),
                        crossing,
                    ))));
                }
                Ok(())
            })?;
        }
        if total > capacity {
            Err(Error::BufferTooSmall { needed: total, capacity })
        } else {
            self.faults.verdict()
        }
    }
}

/// Some of a batch's rays.
pub(super) struct Piece<'a> {
    /// From its first ray to the batch's last.
    rays: &'a [Unaligned<plumb_ray>],
    count: usize,
    /// The room for its answers, and the size of one.
    answers: (Upcoming, usize),
    start: usize,
    query: &'a Query<'a>,
    faults: &'a Faults,
}

impl Piece<'_> {
    /// None for a bad ray, which the call will complain of.
    #[inline(always)]
    pub(super) fn checked<T>(&self, index: usize, answer: Answer<T>) -> Option<T> {
        answer.inspect_err(|fault| self.faults.note(self.start + index, fault)).ok()
    }
}

impl ray::Rays for Piece<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn ray(&self, index: usize) -> Ray {
        self.rays[index].get().into()
    }

    #[inline(always)]
    fn admission(&self, index: usize) -> Admission<'_> {
        self.query.admission(self.start + index)
    }

    fn see_everything(&self) -> bool {
        self.query.sees_everything()
    }

    fn upcoming(&self, indices: Range<usize>) -> [Upcoming; 2] {
        let (next, (answers, size)) = (self.rays.get(indices.end..).unwrap_or_default(), self.answers);
        [
            Upcoming::of(&next[..indices.len().min(next.len())]),
            answers.within(indices.start * size..indices.end * size),
        ]
    }
}

/// The host's room for the hits of a batch, and for where each ray's begin.
pub(super) struct HitLists<'a> {
    hits: &'a mut [Out<plumb_hit>],
    offsets: &'a mut [Out<usize>],
}

impl HitLists<'_> {
    /// # Safety
    /// The pointers are NULL or lead to `capacity` hits and `count + 1` offsets.
    pub(super) unsafe fn new(
        hits: *mut plumb_hit,
        capacity: usize,
        offsets: *mut usize,
        count: usize,
    ) -> Result<Self> {
        // SAFETY: passed on.
        unsafe {
            let offsets = host::out_array(offsets, count.saturating_add(1), "out_offsets")?;
            Ok(Self { hits: host::out_array(hits, capacity, "out_hits")?, offsets })
        }
    }
}
