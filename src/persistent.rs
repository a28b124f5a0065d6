//! Arrays whose copies share their memory. A change copies one page, and leaves the other copies as they were.

use crate::error::Result;
use crate::memory::{self, TryPush};
use std::hint::select_unpredictable;
use std::sync::Arc;

const PAGES_IN_A_DIRECTORY: usize = 64;

/// Pages of `N` items under directories, so that cloning even millions of items takes microseconds.
#[derive(Clone)]
struct Pages<T, const N: usize>(Vec<Arc<[Arc<[T; N]>; PAGES_IN_A_DIRECTORY]>>);

fn unshared<T: Clone>(shared: &mut Arc<T>) -> Result<&mut T> {
    if Arc::strong_count(shared) > 1 {
        memory::spend(size_of::<T>())?;
    }
    Ok(Arc::make_mut(shared))
}

impl<T: Clone, const N: usize> Pages<T, N> {
    #[inline(always)]
    fn get(&self, index: usize) -> &T {
        &self.0[index / N / PAGES_IN_A_DIRECTORY][index / N % PAGES_IN_A_DIRECTORY][index % N]
    }

    fn get_mut(&mut self, index: usize) -> Result<&mut T> {
        let directory = unshared(&mut self.0[index / N / PAGES_IN_A_DIRECTORY])?;
        Ok(&mut unshared(&mut directory[index / N % PAGES_IN_A_DIRECTORY])?[index % N])
    }

    /// `index` is at most one past the highest so far.
    fn set(&mut self, index: usize, item: T, blank: &T) -> Result<()> {
        if index == self.0.len() * N * PAGES_IN_A_DIRECTORY {
            memory::spend(size_of::<[T; N]>())?;
            let page = Arc::new(std::array::from_fn(|_| blank.clone()));
            self.0.try_push(Arc::new(std::array::from_fn(|_| page.clone())))?;
        }
        self.get_mut(index).map(|slot| *slot = item)
    }
}

/// Items under numbers that stay theirs until they are freed.
#[derive(Clone)]
pub struct Slab<T, const N: usize> {
    items: Pages<T, N>,
    end: usize,
    vacant: Pages<u32, 64>,
    vacant_count: usize,
}

impl<T, const N: usize> Default for Slab<T, N> {
    fn default() -> Self {
        Self { items: Pages(Vec::new()), end: 0, vacant: Pages(Vec::new()), vacant_count: 0 }
    }
}

impl<T: Clone, const N: usize> Slab<T, N> {
    /// Every number is below this.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn len(&self) -> usize {
        self.end - self.vacant_count
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> &T {
        self.items.get(number)
    }

    pub fn get_mut(&mut self, number: usize) -> Result<&mut T> {
        self.items.get_mut(number)
    }

    /// `blank` fills the rest of a new page.
    pub fn insert(&mut self, item: T, blank: &T) -> Result<usize> {
        let reused = self.vacant_count.checked_sub(1);
        let number = reused.map_or(self.end, |last| *self.vacant.get(last) as usize);
        self.items.set(number, item, blank)?;
        (self.vacant_count, self.end) = (reused.unwrap_or(0), self.end.max(number + 1));
        Ok(number)
    }

    /// The item stays where it is until its number is used again, which spares a copy of its page.
    pub fn free(&mut self, number: usize) -> Result<()> {
        self.vacant.set(self.vacant_count, number as u32, &0)?;
        self.vacant_count += 1;
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        let page_bytes = size_of::<[T; N]>() + align_of::<T>().max(2 * size_of::<usize>());
        (self.end.div_ceil(N) + self.items.0.len()) * page_bytes
            + self.items.0.len() * PAGES_IN_A_DIRECTORY * size_of::<usize>()
    }
}

/// A contiguous array that a build fills, and that never changes after, followed by a slab for what edits add.
#[derive(Clone)]
pub struct Pool<T> {
    built: Option<Arc<Vec<T>>>,
    built_in_use: usize,
    /// The index of the slab's first item.
    offset: usize,
    /// An edit changes a few items on each of many pages, so these are small.
    added: Slab<T, 8>,
}

impl<T: Copy> Pool<T> {
    /// Insertions fill the vector's spare room first. Until an item is freed, they get consecutive indices.
    pub fn new(built: Vec<T>) -> Self {
        let (built_in_use, offset) = (built.len(), built.capacity());
        Self { built: (offset > 0).then(|| Arc::new(built)), built_in_use, offset, added: Slab::default() }
    }

    #[inline(always)]
    pub fn built(&self) -> &[T] {
        self.built.as_deref().map_or(&[], |built| built)
    }

    /// `built` is this pool's. A loop keeps it in registers.
    #[inline(always)]
    pub fn get_with<'a>(&'a self, built: &'a [T], index: usize) -> &'a T {
        match built.get(index) {
            Some(item) => item,
            None => self.added.get(index - self.offset),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        self.get_with(self.built(), index)
    }

    /// `get_with` with no branch on where the item is, which a stream of rays would often mispredict. None in a pool
    /// that has never had an item.
    #[inline(always)]
    pub fn select<'a>(&'a self, built: &'a [T], index: usize) -> Option<&'a T> {
        let added = self.has_added().then(|| self.added.get(index.saturating_sub(self.offset)));
        select_unpredictable(index < self.offset, built.get(index.min(built.len().wrapping_sub(1))), added)
    }

    #[inline(always)]
    pub fn has_added(&self) -> bool {
        self.added.end > 0
    }

    pub fn len(&self) -> usize {
        self.built_in_use + self.added.len()
    }

    pub fn is_built(&self, index: usize) -> bool {
        index < self.offset
    }

    /// Whether so much of the built array is unused that the rest should move out, to free it.
    pub fn is_wasteful(&self) -> bool {
        4 * self.built_in_use < 3 * self.built().len()
    }

    #[inline(always)]
    pub fn insert(&mut self, item: T) -> Result<usize> {
        let Some(built) = self.built.as_mut().filter(|it| it.len() < self.offset).and_then(Arc::get_mut)
        else {
            return Ok(self.offset + self.added.insert(item, &item)?);
        };
        built.push(item);
        self.built_in_use += 1;
        Ok(built.len() - 1)
    }

    pub fn free(&mut self, index: usize) -> Result<()> {
        if let Some(number) = index.checked_sub(self.offset) {
            return self.added.free(number);
        }
        self.built_in_use -= 1;
        self.built.take_if(|_| self.built_in_use == 0);
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        self.built.as_deref().map_or(0, memory::bytes_of) + self.added.memory_bytes()
    }
}
