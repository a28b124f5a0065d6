//! An uncapped solid has no free rim if its rims are all edges of capped solids. Its faces then unbalance those seams, and
//! `corrections` leaves them out. This finds them among what is left out.

use super::closure::Closed;
use super::complex::{Chain, EdgeUse, PatchComplex};
use crate::error::Result;
use crate::job::Job;
use crate::memory::TryPush;
use crate::union_find::UnionFind;

/// Among this many faces or fewer, each in turn is taken for a copy that hides the tube.
const MAX_TRIED: usize = 32;

type Solid = (Vec<(u32, bool)>, Closed);

impl PatchComplex<'_> {
    /// Whether some `spare` patches that are back to back with others go round, as a tube does. They may then be the side of
    /// an uncapped layer, whose rims are edges of closed ones.
    pub fn has_a_tube(&self, spare: &Chain, job: &Job) -> Result<bool> {
        let is_backed = |own: &EdgeUse| self.layer_of(own).any(|it| it.is_forward != own.is_forward);
        let backs = spare.iter().map(|it| it.0).filter(|&patch| self.uses_of(patch).any(is_backed));
        Ok(self.surfaces(backs, job)?.iter().any(|chain| self.measures(chain).mean_normal().length() < 0.25))
    }

    /// The tubes among the `spare` patches that face outwards, and lie on more than one of the `chains`.
    pub fn enclosed_solids(
        &self,
        spare: &Chain,
        is_left_out: impl Fn(u32) -> bool,
        chains: &mut UnionFind,
        job: &Job,
    ) -> Result<Vec<Solid>> {
        let walls = job.collect(
            spare.iter().map(|it| it.0).filter(|&it| self.lies_on_others(&[(it, false)], |_| true)),
        )?;
        let copies = walls.iter().filter(|_| walls.len() <= MAX_TRIED).map(Some);
        let mut solids = Vec::new();
        for copy in [None].into_iter().chain(copies) {
            for surface in self.surfaces(walls.iter().filter(|&it| Some(it) != copy).copied(), job)? {
                job.poll()?;
                let flush =
                    surface.iter().flat_map(|it| self.uses_of(it.0)).flat_map(|own| self.layer_of(own));
                let mut others = flush.filter(|it| !is_left_out(it.patch)).map(|it| chains.root(it.patch));
                if others.next().is_some_and(|first| others.any(|other| other != first))
                    && let Some(closed) = self.close(&surface, &self.boundary(&surface, job)?, false, job)?
                    && closed.opening_count() == 2
                    && closed.measures.volume * closed.measures.vote > 0.0
                    && !closed.measures.is_flat()
                {
                    solids.try_push((surface, closed))?;
                }
            }
            if !solids.is_empty() {
                break;
            }
        }
        Ok(solids)
    }
}
