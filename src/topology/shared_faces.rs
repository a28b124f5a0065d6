//! Closes an open solid with the face of a solid beside it, where more copies of that face have kept the rules from
//! finding its own.

use super::closure::chains;
use super::complex::{Chain, EdgeUse, PatchComplex};
use super::copies::MAX_AT_A_SEAM;
use super::shell::Shells;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::union_find::UnionFind;

impl PatchComplex<'_> {
    /// `is_left` marks the patches that are in no shell, and have air on both sides.
    pub fn close_with_shared_faces(
        &mut self,
        is_left: &[bool],
        shells: &mut Shells,
        job: &Job,
    ) -> Result<()> {
        if !is_left.contains(&true) {
            return Ok(());
        }
        // Away from the open solid's edges, the copies may be divided differently.
        let is_shared = |&patch: &u32| {
            let is_met = |own: &&EdgeUse| {
                self.all_uses(own.seam).iter().take(MAX_AT_A_SEAM).any(|it| is_left[it.patch as usize])
            };
            self.shell_of(patch, shells).is_some()
                && self.uses_of(patch).any(|own| self.layer_of(own).nth(1).is_some())
                && self.uses_of(patch).filter(is_met).all(|own| self.layer_of(own).nth(1).is_some())
        };
        let shared = job.collect((0..self.patches.len() as u32).filter(is_shared))?;
        let mut smooth = self.smooth_sets(&shared, job)?;
        let outward =
            shared.iter().filter_map(|&at| Some((smooth.root(at), at, self.shell_of(at, shells)?.1)));
        let faces = chains(memory::collect(outward)?, job)?;
        let mut face_of = memory::filled(None, self.patches.len())?;
        for (number, face) in faces.iter().enumerate() {
            face.iter().for_each(|&(patch, _)| face_of[patch as usize] = Some(number));
        }
        for surface in self.surfaces((0..is_left.len() as u32).filter(|&at| is_left[at as usize]), job)? {
            let rim = self.boundary(&surface, job)?;
            let at_rim = rim.iter().flat_map(|entry| self.all_uses(entry.seam).iter().take(MAX_AT_A_SEAM));
            let mut near = memory::collect(at_rim.filter_map(|entry| face_of[entry.patch as usize]))?;
            job.sort_by(&mut near, Ord::cmp)?;
            near.dedup();
            for face in near.into_iter().take(MAX_AT_A_SEAM) {
                if self.close_with(&surface, &faces[face], shells, job)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The `patches`, joined where just two of them meet.
    pub fn surfaces(&self, patches: impl Iterator<Item = u32>, job: &Job) -> Result<Vec<Vec<(u32, bool)>>> {
        let patches = job.collect(patches)?;
        let uses = (0..)
            .zip(&patches)
            .flat_map(|(at, &patch)| self.uses_of(patch).map(move |it| (it.seam, at, it.is_forward)));
        let (mut uses, mut sets) = (job.collect(uses)?, UnionFind::new(patches.len())?);
        job.sort_by(&mut uses, Ord::cmp)?;
        for at_seam in uses.chunk_by(|a, b| a.0 == b.0) {
            if let [a, b] = at_seam {
                sets.join(a.1, b.1, a.2 == b.2);
            }
        }
        let entries = (0..).zip(patches).map(|(at, patch)| {
            let (root, is_reversed) = sets.find(at);
            (root, patch, is_reversed)
        });
        chains(job.collect(entries)?, job)
    }

    /// Takes the two as a shell, if that is a solid.
    fn close_with(&mut self, surface: &Chain, face: &Chain, shells: &mut Shells, job: &Job) -> Result<bool> {
        let joined = |way: bool| -> Result<_> {
            let turned = face.iter().map(|&(patch, is_reversed)| (patch, is_reversed != way));
            let chain = memory::collect(surface.iter().copied().chain(turned))?;
            Ok((self.boundary(&chain, job)?, chain))
        };
        let (boundary, chain) = std::cmp::min_by_key(joined(false)?, joined(true)?, |it| it.0.len());
        match self.close(&chain, &boundary, false, job)? {
            Some(mut closed) if !closed.measures.is_flat() && !self.cancels(&chain, &closed, job)? => {
                closed.lenders =
                    memory::collect(self.shell_of(face[0].0, shells).into_iter().map(|it| it.0))?;
                self.take(&chain, closed, shells).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}
