//! A list of results for each query of a batch.

use super::batch::check_length;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::simd::Out;
use std::ops::{Index, Range};

/// Fewer results than this are described on one thread.
const WORTH_THREADS: usize = 4096;

/// Indexing gives one query's results.
#[derive(Clone, Debug, PartialEq)]
pub struct Lists<T> {
    pub items: Vec<T>,
    /// Where each query's items begin, and where the last one's end.
    pub offsets: Vec<usize>,
}

impl<T: Copy> Lists<T> {
    pub(super) fn collect(count: usize, fill: impl FnOnce(ListsOut<T>) -> Result<()>) -> Result<Self> {
        let (mut items, mut offsets) = (Vec::new(), memory::filled(0, count + 1)?);
        fill(ListsOut { items: Items::Growing(&mut items), offsets: Out::slice(&mut offsets) })?;
        Ok(Self { items, offsets })
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, query: usize) -> &[T] {
        &self.items[self.offsets[query]..self.offsets[query + 1]]
    }
}

/// The caller's arrays for [`Lists`].
pub struct ListsOut<'a, T: Copy> {
    items: Items<'a, T>,
    offsets: &'a mut [Out<usize>],
}

enum Items<'a, T: Copy> {
    Fixed(&'a mut [Out<T>]),
    Growing(&'a mut Vec<T>),
}

impl<T: Copy + Default> Items<'_, T> {
    fn capacity(&self) -> usize {
        if let Self::Fixed(items) = self { items.len() } else { usize::MAX }
    }

    /// All the items, grown to `count` if they can grow.
    fn grown_to(&mut self, count: usize) -> Result<&mut [Out<T>]> {
        match self {
            Self::Fixed(items) => Ok(items),
            Self::Growing(items) => {
                items.make_room(count - items.len())?;
                items.resize(count, T::default());
                Ok(Out::slice(items))
            }
        }
    }
}

/// Takes all that the next query has found.
pub(super) type Sink<'s, F> = &'s mut dyn FnMut(&[F]) -> Result<()>;

impl<'a, T: Copy + Default + Send> ListsOut<'a, T> {
    /// `offsets` has one entry more than there are queries. It is filled even if the items do not fit.
    pub fn new(items: &'a mut [Out<T>], offsets: &'a mut [Out<usize>]) -> Self {
        Self { items: Items::Fixed(items), offsets }
    }

    /// `find` calls the sink once for each query of a range, in order, and `describe` makes a result of what
    /// a query has found. A thread takes `chunk` of the `count` queries at a time.
    pub(super) fn fill<F: Copy + Send + Sync>(
        self,
        (count, chunk): (usize, usize),
        job: &Job,
        find: impl Fn(Range<usize>, Sink<F>, &Job) -> Result<()> + Sync,
        describe: impl Fn(usize, &F) -> T + Sync,
    ) -> Result<()> {
        let Self { mut items, offsets } = self;
        check_length(offsets.len(), count + 1, "offsets")?;
        let (capacity, mut total) = (items.capacity(), 0);
        offsets[0].set(0);
        if count <= chunk || job.threads() == 1 {
            let mut index = 0;
            let mut write = |found: &[F]| {
                for (out, item) in items.grown_to(total + found.len())?.iter_mut().skip(total).zip(found) {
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
            let mut room = items.grown_to(total)?;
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
