//! Parts open solids that touch, such as uncapped walls round a room. Their cells leak into each other through
//! the openings, so faces are paired across the material at each seam, and a face that is left over ends there.
//!
//! Partitions and flipped faces would mislead this. So it holds only where it makes solids of all that is
//! connected.

use super::closure::chains;
use super::complex::{Chain, EdgeUse, Flips, PatchComplex};
use super::shell::Shells;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, Scratch, TryPush};
use crate::union_find::UnionFind;

impl PatchComplex<'_> {
    pub fn take_open_solids(&mut self, flips: Flips, shells: &mut Shells, job: &Job) -> Result<()> {
        [false, true].into_iter().try_for_each(|is_lapped| self.take_paired(is_lapped, flips, shells, job))
    }

    /// Solids that share a corner may nest there. With `is_lapped` each has the outer of one pair of flush faces.
    fn take_paired(&mut self, is_lapped: bool, flips: Flips, shells: &mut Shells, job: &Job) -> Result<()> {
        let (mut connected, mut paired) = (self.connected(job)?, UnionFind::new(self.patches.len())?);
        // For each connected set: whether more than two faces meet, whether one ends, and whether one is flipped.
        let mut signs = memory::filled([false; 3], self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            let [has_junction, has_rim, has_flip] =
                &mut signs[connected.root(radial_cycle[0].patch) as usize];
            let is_free = radial_cycle.iter().all(|entry| entry.layer == radial_cycle[0].layer);
            let forward = radial_cycle.iter().filter(|entry| entry.is_forward).count();
            *has_rim |= is_free;
            if !is_free {
                *has_junction |= radial_cycle.len() > 2;
                *has_flip |= flips == Flips::AreDefects && radial_cycle.len() == 2 && forward != 1;
                let flush =
                    radial_cycle.chunk_by_mut(|a, b| (a.layer, a.is_forward) == (b.layer, b.is_forward));
                flush.filter(|uses| is_lapped && uses[0].is_forward).for_each(<[_]>::reverse);
                pair_brackets(radial_cycle, |a, b| {
                    paired.union(a.patch, b.patch);
                    Ok(())
                })?;
            }
            Ok(())
        })?;
        let mut is_possible = memory::collect(signs.iter().map(|&[has_junction, has_rim, has_flip]| {
            (has_junction || flips == Flips::AreRims) && has_rim && !has_flip
        }))?;
        let candidates = self.pending().filter(|&patch| is_possible[connected.root(patch) as usize]);
        let mut all = chains(memory::collect(candidates.map(|at| (paired.root(at), at, false)))?, job)?;
        // A scrap fails soonest.
        job.sort_by_key(&mut all, |chain| (self.measures(chain).area.to_bits(), chain[0].0))?;
        let mut solids = Vec::new();
        for chain in all {
            job.poll()?;
            let set = connected.root(chain[0].0) as usize;
            if is_possible[set]
                && !self.lies_on_others(&chain)
                && let boundary = self.boundary(&chain, job)?
                && boundary.iter().all(|end| self.is_alone(end, &mut paired))
                && let Some(closed) = self.close(&chain, &boundary, false, job)?
                // One that faces inwards is a bore, if it is open.
                && (closed.measures.volume > 0.0 || (flips == Flips::AreDefects && closed.caps().next().is_some()))
                && !closed.measures.is_flat()
                && !self.cancels(&chain, &closed, job)?
            {
                solids.try_push((set, chain, closed))?;
            } else {
                is_possible[set] = false;
            }
        }
        solids.retain(|solid| is_possible[solid.0]);
        solids.into_iter().try_for_each(|(_, chain, closed)| self.take(&chain, closed, shells))
    }

    /// Whether no other face of its chain is at the seam. Where some are, the copy of a face is left over, and that
    /// is no opening.
    fn is_alone(&self, end: &EdgeUse, chains: &mut UnionFind) -> bool {
        let own = chains.root(end.patch);
        self.radial_cycle(end.seam).filter(|entry| chains.root(entry.patch) == own).nth(1).is_none()
    }

    /// Whether the chain may be no more than doubled faces: at each of its seams, another face lies on its own.
    pub fn lies_on_others(&self, chain: &Chain) -> bool {
        let has_copy = |own: &EdgeUse| {
            let uses = self.all_uses(own.seam);
            let layer = &uses[uses.partition_point(|other| other.layer < own.layer)..];
            layer.get(1).is_some_and(|other| other.layer == own.layer)
        };
        chain.iter().all(|&(patch, _)| self.uses_of(patch).all(has_copy))
    }
}

/// Going round a seam, a face that is met from its front opens material, and one met from behind closes it.
/// They are matched like brackets, as far as they balance.
pub fn pair_brackets(
    radial_cycle: &[EdgeUse],
    mut join: impl FnMut(&EdgeUse, &EdgeUse) -> Result<()>,
) -> Result<()> {
    let (mut open, mut early) = (Scratch::<_, 8>::new(), Scratch::<_, 8>::new());
    for entry in radial_cycle {
        if !entry.is_forward {
            open.try_push(entry)?;
        } else if let Some(opener) = open.pop() {
            join(opener, entry)?;
        } else {
            early.try_push(entry)?;
        }
    }
    open.iter().rev().zip(&early).try_for_each(|(opener, closer)| join(opener, closer))
}
