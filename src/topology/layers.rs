//! Keeps the face that an uncapped layer shares with a closed one, such as the bore of a pipe's lagging. Dropped as
//! a doubled face, it would leave the layer's other side to stand for a whole solid.

use super::closure::chains;
use super::complex::{Chain, EdgeUse, PatchComplex};
use super::copies::MAX_AT_A_SEAM;
use super::edges::FOLDED;
use super::nesting::is_volume_of;
use super::opening;
use super::shell::Shells;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

impl PatchComplex<'_> {
    /// Makes open shells of the tubes among a shell's faces that were given with both sides. They are listed in
    /// `Shells::doubles`, and so are dropped again unless nesting finds a layer's other side for them.
    pub fn take_backs(&mut self, shells: &mut Shells, job: &Job) -> Result<()> {
        if shells.caps.is_empty() && shells.measures.len() < 2 {
            return Ok(());
        }
        // Each such patch, turned to face out of its shell.
        let (mut backs, mut poll) = (Vec::new(), CancelPoll::new(job));
        for patch in 0..self.patches.len() as u32 {
            poll.count(8 * (1 + self.uses_of(patch).count()))?;
            if let Some((_, faces_in)) = self.shell_of(patch, shells).filter(|_| self.has_back(patch, shells))
            {
                backs.try_push((patch, faces_in))?;
            }
        }
        // The ends of a layer may have both sides too, and are no part of a tube.
        let mut walls = Vec::new();
        for chain in self.surfaces_of(&backs, shells, job)? {
            let rim = memory::collect(self.boundary(&chain, job)?.iter().map(|entry| self.edge(entry)))?;
            let Some(axis) =
                opening::loops(rim, job)?.first().map(|edges| opening::plane_of(edges, self.faces, 0.0).0)
            else {
                continue;
            };
            let is_wall = |entry: &(u32, bool)| {
                self.triangles(&[*entry]).any(|it| it.normal().dot(axis).abs() < FOLDED)
            };
            chain.into_iter().filter(is_wall).try_for_each(|entry| walls.try_push(entry))?;
        }
        let mut is_tube = memory::filled(false, shells.measures.len())?;
        shells.caps.array_windows().for_each(|[a, b]| is_tube[a.shell as usize] |= a.shell == b.shell);
        for chain in self.surfaces_of(&walls, shells, job)? {
            job.poll()?;
            let Some((original, _)) = self.shell_of(chain[0].0, shells) else { continue };
            // Stitches to the other mesh of the face hide how its ends are met, so any tube will do. One round all
            // that another tube holds can add nothing to it.
            if let Some(mut closed) = self.close(&chain, &self.boundary(&chain, job)?, true, job)?
                && closed.opening_count() >= 2
                && !(is_tube[original as usize]
                    && is_volume_of(
                        &shells.measures[original as usize],
                        (closed.measures.volume.abs(), f64::INFINITY),
                    ))
                && !self.is_flat(&chain, &closed.measures, job)?
            {
                // It faces into its original, until `exchange_sides` knows which way that faces.
                closed.measures.vote = -self.measures(&chain).area;
                chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_restored = false);
                let (back, faces_in) = (shells.measures.len() as u32, closed.measures.volume < 0.0);
                shells.doubles.try_push([back, original])?;
                self.faces_of(&chain)
                    .try_for_each(|(face, way)| shells.borrowed.try_push((back, face, way != faces_in)))?;
                self.take(&chain, closed, shells)?;
            }
        }
        Ok(())
    }

    /// Joins the patches that meet, and are in one shell.
    fn surfaces_of(&self, patches: &Chain, shells: &Shells, job: &Job) -> Result<Vec<Vec<(u32, bool)>>> {
        let uses = patches.iter().flat_map(|&(patch, _)| {
            let shell = self.shell_of(patch, shells).map(|it| it.0);
            self.uses_of(patch).map(move |it| (it.seam, shell, patch))
        });
        let (mut uses, mut sets) = (job.collect(uses)?, UnionFind::new(self.patches.len())?);
        job.sort_by(&mut uses, Ord::cmp)?;
        uses.array_windows()
            .filter(|[a, b]| (a.0, a.1) == (b.0, b.1))
            .for_each(|[a, b]| sets.union(a.2, b.2));
        chains(memory::collect(patches.iter().map(|&(patch, way)| (sets.root(patch), patch, way)))?, job)
    }

    /// Whether a copy that faced against the patch was dropped for it, or lies on it at most of its seams and is in no
    /// shell.
    fn has_back(&self, patch: u32, shells: &Shells) -> bool {
        let is_backed = |own: &&EdgeUse| {
            self.all_uses(own.seam).iter().take(MAX_AT_A_SEAM).any(|other| {
                other.layer == own.layer
                    && self.shell_of(other.patch, shells).is_none()
                    && (self.patches[other.patch as usize].is_two_sided
                        || self.runs_forward(other) != self.runs_forward(own))
            })
        };
        self.patches[patch as usize].is_two_sided
            || 2 * self.uses_of(patch).filter(is_backed).count() > self.uses_of(patch).count()
    }
}
