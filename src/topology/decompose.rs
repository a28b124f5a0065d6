//! Groups patches into shells. The surest rule goes first, and each shell that it takes simplifies the seams.

use super::closure::chains;
use super::complex::{EdgeUse, Flips, PatchComplex, Sheets};
use super::copies::MAX_AT_A_SEAM;
use super::open_pairing::pair_brackets;
use super::shell::{Declared, Shells};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// The rules take turns this often at most. The cells then serve for whatever is left.
const MAX_ROUNDS: usize = 4;
/// The fraction that caps may add to the area of a ragged shell.
const MAX_CAPPED: f64 = 1.0 / 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Rule<'a> {
    /// Closed shells, of patches that meet two at a seam.
    Closed,
    /// The same, but for the marked patches, which are in no closed shell.
    Uncovered(&'a [bool]),
    /// Closed shells too, but where more meet, each is paired with the next across the material behind it.
    Paired,
    /// Shells that end only where all surface ends.
    Open,
    /// Shells whose small openings have scraps of surface at their boundaries, through which cells leak.
    Ragged,
}

impl PatchComplex<'_> {
    /// Moves the solids and cavities to `shells`, and gives the faces of each sheet.
    pub fn decompose(&mut self, declared: Declared, shells: &mut Shells, job: &Job) -> Result<Vec<Vec<u32>>> {
        let (mut sheets, is_solid) = (Vec::new(), declared == Declared::Solid);
        let sets = self.connected_sets(job)?;
        // Two equal solids that share an edge have the same seams, and must not be taken for a pair of copies.
        self.take_shells(Rule::Closed, is_solid, shells, &mut sheets, job)?;
        self.take_uncovered(shells, job)?;
        self.find_ranks(job)?;
        self.halve_ragged_repeats(job)?;
        let has_cells = declared != Declared::Sheet;
        if has_cells {
            self.take_open_solids(Flips::AreDefects, shells, job)?;
        }
        // A declaration must not cap an opening that a dropped copy may yet close.
        self.take_all(|complex| is_solid && complex.copies.is_empty(), has_cells, shells, &mut sheets, job)?;
        if !self.copies.is_empty() && has_cells {
            if self.restore_copies(&sets, &mut sheets, shells, job)? {
                self.take_all(|_| false, true, shells, &mut sheets, job)?;
                self.patches.iter_mut().for_each(|patch| patch.is_pending &= !patch.is_restored);
            }
            if is_solid {
                for (patch, _) in sheets.drain(..).flatten() {
                    self.patches[patch as usize].is_pending = !self.patches[patch as usize].is_restored;
                }
                self.take_all(|_| true, true, shells, &mut sheets, job)?;
            }
        }
        self.take_shells(Rule::Ragged, is_solid, shells, &mut sheets, job)?;
        self.recover(&sets, &mut sheets, shells, job)?;
        let mut faces_of_sheets = Vec::new();
        for chain in sheets.into_iter().chain(self.connected_sets(job)?) {
            let patches = chain.iter().filter(|&&(patch, _)| !self.patches[patch as usize].is_restored);
            let faces = memory::collect(patches.flat_map(|&(patch, _)| self.members(patch)).map(|it| it.0))?;
            if !faces.is_empty() {
                faces_of_sheets.try_push(faces)?;
            }
        }
        Ok(faces_of_sheets)
    }

    fn connected_sets(&self, job: &Job) -> Result<Sheets> {
        let mut connected = self.connected(job)?;
        chains(memory::collect(self.pending().map(|at| (connected.root(at), at, false)))?, job)
    }

    /// Takes the closed shells that second meshes of their faces touch, before those can be paired with them.
    pub fn take_uncovered(&mut self, shells: &mut Shells, job: &Job) -> Result<bool> {
        let is_flap = self.flaps(job)?;
        Ok(is_flap.contains(&true)
            && self.take_shells(Rule::Uncovered(&is_flap), false, shells, &mut Vec::new(), job)?)
    }

    /// Applies every rule but the last.
    fn take_all(
        &mut self,
        is_solid: impl Fn(&Self) -> bool,
        has_cells: bool,
        shells: &mut Shells,
        sheets: &mut Sheets,
        job: &Job,
    ) -> Result<()> {
        for has_had_cells in [false, true] {
            for _ in 0..MAX_ROUNDS {
                let mut take = |complex: &mut Self, rule, shells: &mut Shells| {
                    complex.take_shells(rule, is_solid(complex), shells, sheets, job)
                };
                let found_closed = take(self, Rule::Closed, shells)? | take(self, Rule::Paired, shells)?;
                let has_changed = found_closed | self.drop_copies(job)?
                    || self.take_uncovered(shells, job)?
                    || take(self, Rule::Open, shells)?
                    || self.drop_ragged_copies(job)?;
                if !has_changed {
                    break;
                }
            }
            if !has_had_cells && has_cells && self.pending().next().is_some() {
                self.take_cells(is_solid(self), shells, job)?;
            }
        }
        Ok(())
    }

    /// The largest patches are joined first, so that where not all can be oriented, scraps are left out.
    fn join_patches(&self, rule: Rule, job: &Job) -> Result<UnionFind> {
        let mut joints = Vec::new();
        self.each_seam(job, |radial_cycle| {
            let area = |entry: &EdgeUse| self.patches[entry.patch as usize].measures.area;
            let mut join = |a: &EdgeUse, b: &EdgeUse| {
                joints.try_push((area(a).min(area(b)), a.patch, b.patch, a.is_forward == b.is_forward))
            };
            match &*radial_cycle {
                uses if let Rule::Uncovered(is_flap) = rule => {
                    let mut rest = uses.iter().filter(|entry| !is_flap[entry.patch as usize]);
                    if let (Some(a), Some(b), None) = (rest.next(), rest.next(), rest.next()) {
                        join(a, b)
                    } else {
                        Ok(())
                    }
                }
                [a, b] if matches!(rule, Rule::Closed | Rule::Paired) || a.layer != b.layer => join(a, b),
                uses if rule == Rule::Paired && is_balanced(uses.iter().copied()) => {
                    pair_brackets(uses, join)
                }
                _ => Ok(()),
            }
        })?;
        job.sort_by(&mut joints, |a, b| b.0.total_cmp(&a.0).then((a.1, a.2, a.3).cmp(&(b.1, b.2, b.3))))?;
        let mut sets = UnionFind::new(self.patches.len())?;
        for (step, (_, a, b, disagree)) in joints.into_iter().enumerate() {
            job.poll_at(step)?;
            sets.join(a, b, disagree);
        }
        Ok(sets)
    }

    fn take_shells(
        &mut self,
        rule: Rule,
        is_solid: bool,
        shells: &mut Shells,
        sheets: &mut Sheets,
        job: &Job,
    ) -> Result<bool> {
        let (mut sets, mut has_changed) = (self.join_patches(rule, job)?, false);
        let entries = self.pending().map(|patch| {
            let (root, is_reversed) = sets.find(patch);
            (root, patch, is_reversed)
        });
        // All chains are tested before any is taken, so that their order does not matter.
        let mut taken = Vec::new();
        for chain in chains(memory::collect(entries)?, job)? {
            job.poll()?;
            let boundary = self.boundary(&chain, job)?;
            // Doubled faces can make a partition seem paired, which the solid beyond it needs as well.
            let mut seams = chain.iter().flat_map(|&(patch, _)| self.uses_of(patch)).map(|entry| entry.seam);
            if (rule == Rule::Ragged
                || boundary.iter().all(|entry| rule == Rule::Open && self.is_free(entry.seam)))
                && (rule != Rule::Paired
                    || seams.all(|seam| {
                        self.radial_cycle(seam).nth(2).is_none() || is_balanced(self.radial_cycle(seam))
                    }))
            {
                let mut solid = self.close(&chain, &boundary, is_solid, job)?;
                if let Some(closed) = &solid
                    && (self.is_flat(&chain, &closed.measures, job)?
                        || (rule == Rule::Ragged
                            && closed.measures.area > self.measures(&chain).area * (1.0 + MAX_CAPPED)))
                {
                    solid = None;
                }
                if let Some(closed) = &mut solid {
                    let at_rim = boundary
                        .iter()
                        .flat_map(|entry| self.all_uses(entry.seam).iter().take(MAX_AT_A_SEAM));
                    closed.lenders =
                        memory::collect(at_rim.filter_map(|it| Some(self.shell_of(it.patch, shells)?.0)))?;
                }
                if solid.is_some() || rule == Rule::Open {
                    taken.try_push((chain, solid))?;
                }
            }
        }
        for (chain, solid) in taken {
            has_changed = true;
            match solid {
                Some(closed) => self.accept(&chain, closed, shells, job)?,
                None => {
                    chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_pending = false);
                    sheets.try_push(chain)?;
                }
            }
        }
        Ok(has_changed)
    }
}

fn is_balanced(radial_cycle: impl Iterator<Item = EdgeUse>) -> bool {
    radial_cycle.map(|entry| if entry.is_forward { 1 } else { -1 }).sum::<isize>() == 0
}
