//! Outputs that threads can share out: one slice, or several of equal length.

pub trait Split: Send {
    fn count(&self) -> usize;
    /// Takes off the first `count` entries.
    fn split_front(&mut self, count: usize) -> Self;
}

impl<T: Send> Split for &mut [T] {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        let front;
        (front, *self) = std::mem::take(self).split_at_mut(count);
        front
    }
}

/// The second array is optional.
impl<A: Split, B: Split> Split for (A, Option<B>) {
    #[inline(always)]
    fn count(&self) -> usize {
        self.0.count()
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        (self.0.split_front(count), self.1.as_mut().map(|second| second.split_front(count)))
    }
}
