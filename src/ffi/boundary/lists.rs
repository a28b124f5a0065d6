//! The host's room for a list of results for each query of a batch.

use super::host::{self, Out};
use crate::error::{Error, Result};
use crate::memory::{self, TryPush};
use crate::work::Work;

pub(crate) struct Lists<'a, T: Copy> {
    items: &'a mut [Out<T>],
    /// Where each query's items begin, and where the last one's end.
    offsets: &'a mut [Out<usize>],
}

/// Takes a query's next result.
pub(crate) type Sink<'s, T> = &'s mut dyn FnMut(T) -> Result<()>;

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

    /// Has `answer` list each query's results. A thread takes `chunk` queries at a time. The offsets are
    /// filled even if the items do not fit.
    pub(crate) fn fill(
        self,
        chunk: usize,
        work: &Work,
        answer: impl Fn(usize, Sink<T>, &Work) -> Result<()> + Sync,
    ) -> Result<()> {
        let (capacity, count, mut total) = (self.items.len(), self.offsets.len() - 1, 0);
        self.offsets[0].set(0);
        if count <= chunk || work.threads() == 1 {
            for (index, end) in self.offsets[1..].iter_mut().enumerate() {
                let mut write = |item| {
                    self.items.get_mut(total).into_iter().for_each(|out| out.set(item));
                    total += 1;
                    Ok(())
                };
                answer(index, &mut write, work)?;
                end.set(total);
                work.advance(1)?;
            }
        } else {
            // A chunk's place in the output depends on all before it, so its items wait in between.
            let mut lengths = memory::filled(0, count)?;
            let mut chunks = memory::collect(lengths.chunks_mut(chunk).map(|lengths| (lengths, Vec::new())))?;
            work.each(chunks.iter_mut().enumerate(), |(number, (lengths, kept)), work| {
                for (index, length) in (number * chunk..).zip(lengths.iter_mut()) {
                    let mut keep = |item| {
                        *length += 1;
                        if kept.len() < capacity { kept.try_push(item) } else { Ok(()) }
                    };
                    answer(index, &mut keep, work)?;
                    work.advance(1)?;
                }
                Ok(())
            })?;
            for (out, &item) in self.items.iter_mut().zip(chunks.iter().flat_map(|(_, kept)| kept)) {
                out.set(item);
            }
            for (length, end) in lengths.iter().zip(&mut self.offsets[1..]) {
                total += length;
                end.set(total);
            }
        }
        if total > capacity { Err(Error::BufferTooSmall { needed: total, capacity }) } else { Ok(()) }
    }
}
