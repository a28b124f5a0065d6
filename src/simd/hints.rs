//! Hints about memory. They change no result.

const LINE: usize = 64;

/// Starts loading the cache lines of a `T`. The address need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    for line in 0..size_of::<T>().div_ceil(LINE) {
        let _address = address.cast::<i8>().wrapping_add(line * LINE);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is always there, and a prefetch never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// The same for those of some items that exist.
#[inline(always)]
pub fn prefetch_items<T>(items: &[T], range: std::ops::Range<usize>) {
    let items = items.get(range).unwrap_or_default();
    (0..size_of_val(items))
        .step_by(LINE)
        .for_each(|byte| prefetch(items.as_ptr().cast::<u8>().wrapping_add(byte)));
}

/// Asks for huge pages under a vector's unused room. A walk jumps all over a tree, and would otherwise
/// wait for the page tables at nearly every step.
pub fn prefer_huge_pages<T>(_items: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let room = _items.spare_capacity_mut().as_mut_ptr_range();
        let (start, end) =
            (room.start.addr().next_multiple_of(HUGE_PAGE), room.end.addr() & !(HUGE_PAGE - 1));
        if start < end {
            // SAFETY: the pages are the vector's, and this advice leaves their contents alone.
            unsafe { libc::madvise(room.start.with_addr(start).cast(), end - start, libc::MADV_HUGEPAGE) };
        }
    }
}

/// Memory that will be needed soon. Loading it a little at a time hides the wait behind other work.
#[derive(Clone, Copy)]
pub struct Upcoming {
    next: usize,
    end: usize,
    item_bytes: usize,
}

impl Upcoming {
    pub const NONE: Self = Self { next: 0, end: 0, item_bytes: 0 };

    pub fn of<T>(items: &[T]) -> Self {
        let range = items.as_ptr_range();
        Self { next: range.start.addr(), end: range.end.addr(), item_bytes: size_of::<T>() }
    }

    /// Those of some items that exist.
    pub fn within(self, items: std::ops::Range<usize>) -> Self {
        let address = |item| self.next + item * self.item_bytes;
        Self { next: address(items.start), end: self.end.min(address(items.end)), ..self }
    }

    #[inline(always)]
    pub fn load_lines<const COUNT: usize>(&mut self) {
        if self.next < self.end {
            prefetch(std::ptr::without_provenance::<[[u8; LINE]; COUNT]>(self.next));
            self.next += COUNT * LINE;
        }
    }
}
