//! Looks for a cancellation now and then, in loops whose turns are costly or have no index.

use crate::error::Result;
use crate::work::{POLL_STRIDE, Work};

/// Judging a triangle or a body takes this many cheap steps, at worst.
const COSTLY_STEP: usize = 256;

pub struct Pace<'w> {
    work: &'w Work<'w>,
    /// Cheap steps since the last look.
    steps: usize,
}

impl<'w> Pace<'w> {
    #[inline(always)]
    pub fn new(work: &'w Work) -> Self {
        Self { work, steps: 0 }
    }

    /// Counts one costly step.
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.count(COSTLY_STEP)
    }

    /// Counts so many cheap steps, of some nanoseconds each.
    #[inline(always)]
    pub fn count(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < POLL_STRIDE {
            return Ok(());
        }
        self.steps = 0;
        self.work.poll()
    }
}
