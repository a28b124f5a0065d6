//! The host's room for a list of results for each query of a batch.

use super::host::{self, Out};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory::{self, TryPush};
use std::ops::Range;

/// Fewer results than this are described on one thread.
const WORTH_THREADS: usize = 4096;

pub(crate) struct Lists<'a, T: Copy> {
    items: &'a mut [Out<T>],
    /// Where each query's items begin, and where the last one's end.
    offsets: &'a mut [Out<usize>],
}

/// Takes all that the next query has found.
pub(crate) type Sink<'s, F> = &'s mut dyn FnMut(&[F]) -> Result<()>;

impl<T: Copy + Send> Lists<'_, T> {
    /// # Safety
    /// The pointers are NULL or lead to `capacity` items and `count + 1` offsets.
    pub(crate) unsafe fn new(
        (items, name): (*mut T, &'static str),
        capacity: usize,
        offsets: *mut usize,
        count: usize,
    ) -> Result<Self> {
        // SAFETY: passed on.
        unsafe {
            let offsets = host::out_array(offsets, count.saturating_add(1), "out_offsets")?;
            Ok(Self { items: host::out_array(items, capacity, name)?, offsets })
        }
    }

    /// `find` calls the sink once for each query of a range, in order, and `describe` makes a result of what
    /// a query has found. A thread takes `chunk` queries at a time. The offsets are filled even if the
    /// results do not fit.
    pub(crate) fn fill<F: Copy + Send + Sync>(
        self,
        chunk: usize,
        job: &Job,
        find: impl Fn(Range<usize>, Sink<F>, &Job) -> Result<()> + Sync,
        describe: impl Fn(usize, &F) -> T + Sync,
    ) -> Result<()> {
        let Self { items: mut room, offsets } = self;
        let (capacity, count, mut total) = (room.len(), offsets.len() - 1, 0);
        offsets[0].set(0);
        if count <= chunk || job.threads() == 1 {
            let mut index = 0;
            let mut write = |found: &[F]| {
                for (out, item) in room.iter_mut().skip(total).zip(found) {
                    out.set(describe(index, item));
                }
                (index, total) = (index + 1, total + found.len());
                offsets[index].set(total);
                job.advance(1)
            };
            find(0..count, &mut write, job)?;
        } else {
            // A chunk's place in the output depends on all before it, so its finds wait in between.
            let mut lengths = memory::filled(0, count)?;
            let mut chunks = memory::collect(lengths.chunks_mut(chunk).map(|lengths| (lengths, Vec::new())))?;
            job.each(chunks.iter_mut().enumerate(), |(number, (lengths, kept)), job| {
                let (start, mut index) = (number * chunk, number * chunk);
                let queries = start..start + lengths.len();
                let mut keep = |found: &[F]| {
                    found
                        .iter()
                        .take(capacity - kept.len())
                        .try_for_each(|&item| kept.try_push((index, item)))?;
                    lengths[index - start] = found.len();
                    index += 1;
                    job.advance(1)
                };
                find(queries, &mut keep, job)
            })?;
            for (length, end) in chunks.iter().flat_map(|(lengths, _)| lengths.iter()).zip(&mut offsets[1..])
            {
                total += length;
                end.set(total);
            }
            let shares =
                chunks.iter().map(|(_, kept)| (room.split_off_mut(..kept.len().min(room.len())), kept));
            job.narrowed(usize::from(total < WORTH_THREADS), |job| {
                job.each(shares, |(out, kept), _| {
                    for (out, (index, item)) in out.into_iter().flatten().zip(kept) {
                        out.set(describe(*index, item));
                    }
                    Ok(())
                })
            })?;
        }
        if total > capacity { Err(Error::BufferTooSmall { needed: total, capacity }) } else { Ok(()) }
    }
}
