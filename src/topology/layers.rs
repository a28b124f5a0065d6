//! Keeps the face that an uncapped layer shares with a closed one, such as the bore of a pipe's lagging. Dropped as
//! a doubled face, it would leave the layer's other side to stand for a whole solid.

use super::closure::chains;
use super::complex::PatchComplex;
use super::faces::Measures;
use super::shell::Shells;
use crate::error::Result;
use crate::exact::two_to;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

impl PatchComplex<'_> {
    /// Makes open shells of the dropped copies that were back to back with a shell's faces. They are listed in
    /// `Shells::doubles`, and so are dropped again unless nesting finds a layer's other side for them.
    pub fn take_backs(&mut self, shells: &mut Shells, job: &Job) -> Result<()> {
        if self.copies.is_empty() || (shells.caps.is_empty() && shells.measures.len() < 2) {
            return Ok(());
        }
        // Each copy with the shell that it lies on, turned to face into that.
        let (mut backs, mut has_back) = (Vec::new(), memory::filled(false, self.patches.len())?);
        for (copy, patch) in (0..).zip(&self.patches) {
            job.poll_at(copy as usize)?;
            if let Some((kept, is_reversed)) = patch.copy_of
                && let Measures { vote, area, .. } = self.patches[kept as usize].measures
                && vote.abs() < area / 2.0
                && self.shell_of(copy, shells).is_none()
                && let Some((shell, faces_in)) = self.shell_of(kept, shells)
                && !std::mem::replace(&mut has_back[kept as usize], true)
            {
                backs.try_push((shell, copy, faces_in == is_reversed))?;
            }
        }
        let mut uses = memory::collect(
            backs
                .iter()
                .flat_map(|&(shell, copy, _)| self.uses_of(copy).map(move |it| (it.seam, shell, copy))),
        )?;
        job.sort_by(&mut uses, Ord::cmp)?;
        let (mut surfaces, mut originals) =
            (UnionFind::new(self.patches.len())?, memory::filled(0, self.patches.len())?);
        uses.array_windows()
            .filter(|[a, b]| (a.0, a.1) == (b.0, b.1))
            .for_each(|[a, b]| surfaces.union(a.2, b.2));
        for (key, copy, _) in &mut backs {
            originals[*copy as usize] = std::mem::replace(key, surfaces.root(*copy));
        }
        for chain in chains(backs, job)? {
            job.poll()?;
            let original = originals[chain[0].0 as usize];
            // Stitches to the other mesh of the face hide how its ends are met, so any tube will do.
            if let Some(mut closed) = self.close(&chain, &self.boundary(&chain, job)?, true, job)?
                && closed.opening_count() >= 2
                && !self.is_flat(&chain, &closed.measures, job)?
            {
                // The ends of a long pipe are all that is left of its vote. Its wall now faces as they do.
                let whole = &mut shells.measures[original as usize];
                let has_facing = whole.vote.abs() > whole.area * two_to(-24);
                closed.measures.vote =
                    if has_facing { self.measures(&chain).area.copysign(whole.vote) } else { 0.0 };
                whole.vote += closed.measures.vote;
                chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_restored = false);
                shells.doubles.try_push([shells.measures.len() as u32, original])?;
                self.take(&chain, closed, shells)?;
            }
        }
        Ok(())
    }
}
