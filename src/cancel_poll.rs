//! Looks for a cancellation now and then, in loops whose turns are costly or have no index.

use crate::error::Result;
use crate::job::{Job, POLL_STRIDE};

/// Judging a triangle or a body takes this many cheap steps, at worst.
const COSTLY_STEP: usize = 256;

pub struct CancelPoll<'w> {
    job: &'w Job<'w>,
    /// Cheap steps since the last look.
    steps: usize,
}

impl<'w> CancelPoll<'w> {
    #[inline(always)]
    pub fn new(job: &'w Job) -> Self {
        Self { job, steps: 0 }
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
        self.job.poll()
    }
}
