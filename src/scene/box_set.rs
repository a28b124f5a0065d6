//! Numbered items under a BVH of their boxes. The top level and each group's members are such sets.

use crate::bvh::{Bvh, TreeKind, Validity};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::persistent::Slab;

/// So few items are quicker to try one by one.
const WITHOUT_BVH: usize = 4;
/// A change of more than one item in this many rebuilds the BVH.
const REBUILT_SHARE: usize = 8;

pub trait Bounded {
    fn bounds(&self) -> Bounds;
}

#[derive(Clone)]
pub struct BoxSet<T> {
    items: Slab<Option<T>, 64>,
    /// None when every item is to be visited.
    bvh: Option<Bvh>,
}

impl<T> Default for BoxSet<T> {
    fn default() -> Self {
        Self { items: Slab::default(), bvh: None }
    }
}

impl<T: Bounded + Clone> BoxSet<T> {
    #[inline(always)]
    pub fn bvh(&self) -> Option<&Bvh> {
        self.bvh.as_ref()
    }

    /// Every number is below this.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.items.end()
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Option<&T> {
        self.items.get(number).as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        (0..self.end()).filter_map(|number| Some((number, self.get(number)?)))
    }

    /// Gives the new items' numbers.
    pub(super) fn insert(
        &mut self,
        items: impl Iterator<Item = T>,
        kind: TreeKind,
        job: &Job,
    ) -> Result<Vec<usize>> {
        let mut numbers = memory::with_capacity(items.size_hint().0)?;
        for item in items {
            job.poll_at(numbers.len())?;
            numbers.try_push(self.items.insert(Some(item), &None)?)?;
        }
        self.index(&numbers, kind, job).map(|()| numbers)
    }

    pub(super) fn remove(&mut self, numbers: &[usize], job: &Job) -> Result<()> {
        if numbers.len() == self.len() {
            *self = Self::default();
            return Ok(());
        }
        let mut boxes = memory::with_capacity(numbers.len())?;
        for &number in numbers {
            boxes.extend(self.items.get_mut(number)?.take().map(|item| item.bounds()));
            self.items.free(number)?;
        }
        let Self { items, bvh: Some(bvh) } = self else { return Ok(()) };
        let keeps = |number: u32| items.get(number as usize).is_some();
        bvh.remove(boxes.iter().map(|bounds| (bounds.corners(), 0.0)), &keeps, job)
    }

    /// Changes an item in place, and follows its box.
    pub(super) fn update<R>(
        &mut self,
        number: usize,
        kind: TreeKind,
        job: &Job,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let item = self.items.get_mut(number)?.as_mut().expect("the number is in use");
        let (before, outcome) = (item.bounds(), change(item)?);
        if item.bounds() != before {
            if let Some(bvh) = &mut self.bvh {
                bvh.remove([(before.corners(), 0.0)].into_iter(), &|other| other as usize != number, job)?;
            }
            self.index(&[number], kind, job)?;
        }
        Ok(outcome)
    }

    /// Each item gives its number to a new one.
    pub(super) fn replace_all(&mut self, items: impl Iterator<Item = (usize, T)>, job: &Job) -> Result<()> {
        for (number, item) in items {
            *self.items.get_mut(number)? = Some(item);
        }
        self.bvh.take().map_or(Ok(()), |_| self.index(&[], TreeKind::Midpoint, job))
    }

    /// Brings items into the BVH, or builds it anew.
    fn index(&mut self, numbers: &[usize], kind: TreeKind, job: &Job) -> Result<()> {
        let box_of = |&number: &usize| self.items.get(number).as_ref().map(|item| (number, item.bounds()));
        match &mut self.bvh {
            Some(bvh) if REBUILT_SHARE * numbers.len() <= self.items.len() => {
                numbers
                    .iter()
                    .filter_map(box_of)
                    .try_for_each(|(number, it)| bvh.insert_box(number, &it, job))?;
                bvh.compact_a_little(job)
            }
            _ if kind == TreeKind::None || self.items.end() <= WITHOUT_BVH => {
                self.bvh = None;
                Ok(())
            }
            _ => {
                let boxes = job.collect(self.iter().map(|(number, item)| (number, item.bounds())))?;
                Bvh::over_boxes(&boxes, kind, job).map(|bvh| self.bvh = Some(bvh))
            }
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.items.memory_bytes() + self.bvh().map_or(0, Bvh::memory_bytes)
    }

    pub(super) fn validate(&self) -> Validity {
        self.bvh().map_or(Ok(()), |bvh| {
            bvh.validate_boxes(self.iter().map(|(number, item)| (number, item.bounds())))
        })
    }
}
