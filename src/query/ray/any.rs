//! Whether there is a hit at all.

use super::{Cast, Crossing, Goal};
use crate::exact::Triangle;
use crate::mesh::Surface;

#[derive(Default)]
pub struct AnyHit {
    pub found: bool,
}

impl<S: Surface> Goal<S> for AnyHit {
    #[inline(always)]
    fn take(&mut self, _: &Cast, _: Crossing<S>, _: &Triangle) {
        self.found = true;
    }

    #[inline(always)]
    fn take_proof(&mut self) {
        self.found = true;
    }

    #[inline(always)]
    fn is_met(&self) -> bool {
        self.found
    }
}
