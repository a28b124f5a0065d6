//! Parts open solids that touch, such as uncapped walls round a room. Their cells leak into each other through
//! the openings, so faces are paired across the material at each seam, and a face that is left over ends there.
//!
//! Partitions, and flipped or doubled faces, would mislead this. So it holds only where it accounts for all that is
//! connected, as given or else with `corrections`.

use super::closure::{Closed, chains};
use super::complex::{Chain, EdgeUse, Flips, PatchComplex, sort_layers};
use super::copies::MAX_AT_A_SEAM;
use super::corrections::{Corrections, Weight};
use super::edges::FOLDED;
use super::shell::Shells;
use super::shell_index::NEAR_PROBE;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, Scratch, TryPush};
use crate::union_find::UnionFind;

/// What the seams of a connected set of patches show.
#[derive(Clone, Copy, Default)]
struct Signs {
    has_junction: bool,
    has_rim: bool,
    has_flip: bool,
    /// Whether more faces enter some junction than leave it.
    is_unbalanced: bool,
    /// Whether two faces are back to back at some junction.
    has_joint: bool,
    /// Whether two faces disagree in one plane, as those of blocks that meet only at their rims do.
    has_flat_flip: bool,
}

/// The connected sets of patches.
struct Sets {
    of_patch: Vec<u32>,
    /// By set.
    signs: Vec<Signs>,
    flips: Flips,
}

impl Sets {
    /// Whether to try to pair a patch's set, as it was given or else with corrections.
    fn is_candidate(&self, patch: u32, is_corrected: bool) -> bool {
        let Signs { has_junction, has_rim, has_flip, has_flat_flip, is_unbalanced, has_joint } =
            self.signs[self.of_patch[patch as usize] as usize];
        match (self.flips, is_corrected) {
            (Flips::AreRims, _) => !is_corrected && has_rim,
            (_, false) => has_junction && has_rim && !has_flip,
            (Flips::MayBeRims, true) => has_junction && has_rim && has_flat_flip,
            (Flips::AreDefects, true) => has_junction && (has_rim || (is_unbalanced && has_joint)),
        }
    }
}

/// A connected set, and a solid that some of its patches make.
type Solid = (u32, Vec<(u32, bool)>, Closed);

impl PatchComplex<'_> {
    pub fn take_open_solids(&mut self, flips: Flips, shells: &mut Shells, job: &Job) -> Result<()> {
        let (mut connected, mut signs) =
            (self.connected(job)?, memory::filled(Signs::default(), self.patches.len())?);
        let set_of = memory::collect((0..self.patches.len() as u32).map(|patch| connected.root(patch)))?;
        self.each_seam(job, |radial_cycle| {
            let own = &mut signs[set_of[radial_cycle[0].patch as usize] as usize];
            match &*radial_cycle {
                uses if self.is_free(uses[0].seam) => own.has_rim = true,
                [a, b] if a.is_forward == b.is_forward => {
                    own.has_flip = flips == Flips::AreDefects;
                    own.has_flat_flip |=
                        self.faces.conormal(a.side).0.dot(self.faces.conormal(b.side).0) < -FOLDED;
                }
                [_, _] => {}
                uses => {
                    own.has_junction = true;
                    own.is_unbalanced |= 2 * uses.iter().filter(|it| it.is_forward).count() != uses.len();
                    own.has_joint |=
                        uses.array_windows().any(|[a, b]| a.layer == b.layer && a.is_forward != b.is_forward);
                }
            }
            Ok(())
        })?;
        let sets = Sets { of_patch: set_of, signs, flips };
        let candidates = |complex: &Self, is_corrected| {
            memory::collect(complex.pending().filter(|&patch| sets.is_candidate(patch, is_corrected)))
        };
        let given = candidates(self, false)?;
        if !given.is_empty() {
            self.take_corrected(&given, &Corrections::none(&given, self)?, &sets, shells, job)?;
        }
        let mut patches = candidates(self, true)?;
        // Corrections that leave the solids apart are likelier than those that make them overlap.
        let mut last_resort = None;
        for weight in [Weight::Count, Weight::Area] {
            if patches.is_empty() {
                break;
            }
            let corrections = self.corrections(&patches, &sets.of_patch, weight, job)?;
            let overlaps = self.overlapping_sets((&patches, &sets.of_patch), &corrections, job)?;
            let overlaps = |&patch: &u32| overlaps[sets.of_patch[patch as usize] as usize];
            let apart = memory::collect(patches.iter().copied().filter(|patch| !overlaps(patch)))?;
            self.take_corrected(&apart, &corrections, &sets, shells, job)?;
            patches.retain(|&patch| self.patches[patch as usize].is_pending);
            if weight == Weight::Area {
                last_resort = Some((memory::collect(patches.iter().copied().filter(overlaps))?, corrections));
            }
        }
        last_resort
            .map_or(Ok(()), |(patches, by_area)| self.take_corrected(&patches, &by_area, &sets, shells, job))
    }

    /// Takes the sets of the `patches` that are still pending, and that pair into solids with these `corrections`.
    fn take_corrected(
        &mut self,
        patches: &[u32],
        corrections: &Corrections,
        sets: &Sets,
        shells: &mut Shells,
        job: &Job,
    ) -> Result<()> {
        for is_lapped in [false, true] {
            let patches =
                memory::collect(patches.iter().copied().filter(|&at| self.patches[at as usize].is_pending))?;
            if !patches.is_empty() {
                let paired = self.pair(corrections, is_lapped, job)?;
                self.take_paired(&patches, (paired, corrections), sets, shells, job)?;
            }
        }
        Ok(())
    }

    /// Solids that share a corner may nest there. With `is_lapped` each has the outer of one pair of flush faces.
    fn pair(&self, corrections: &Corrections, is_lapped: bool, job: &Job) -> Result<UnionFind> {
        let (mut paired, mut uses) = (UnionFind::new(self.patches.len())?, Vec::new());
        self.each_seam(job, |radial_cycle| {
            let seam = radial_cycle[0].seam;
            if self.is_free(seam) || corrections.is_rim[seam as usize] {
                return Ok(());
            }
            uses.clear();
            radial_cycle
                .iter()
                .filter_map(|it| corrections.of_use(it))
                .try_for_each(|it| uses.try_push(it))?;
            sort_layers(&mut uses, &self.patches, job)?;
            let flush = uses.chunk_by_mut(|a, b| (a.layer, a.is_forward) == (b.layer, b.is_forward));
            flush.filter(|uses| is_lapped && uses[0].is_forward).for_each(<[_]>::reverse);
            pair_brackets(&uses, |a, b| {
                paired.union(a.patch, b.patch);
                Ok(())
            })
        })?;
        Ok(paired)
    }

    /// Takes the sets of `patches` in which each chain is a solid, and what is left out is not in the air.
    fn take_paired(
        &mut self,
        patches: &[u32],
        (mut paired, corrections): (UnionFind, &Corrections),
        Sets { of_patch: set_of, signs, flips }: &Sets,
        shells: &mut Shells,
        job: &Job,
    ) -> Result<()> {
        let kept = patches.iter().filter_map(|&at| Some((paired.root(at), at, corrections.is_reversed(at)?)));
        let mut all = chains(memory::collect(kept)?, job)?;
        // A scrap fails soonest.
        job.sort_by_key(&mut all, |chain| (self.measures(chain).area.to_bits(), chain[0].0))?;
        let (mut solids, mut has_failed) = (Vec::<Solid>::new(), memory::filled(false, set_of.len())?);
        let mut is_spare = memory::filled(false, set_of.len())?;
        patches.iter().for_each(|&patch| is_spare[patch as usize] = corrections.is_reversed(patch).is_none());
        // Two copies of a face that are back to back balance, and enclose nothing.
        for chain in all.iter().filter(|_| corrections.are_made) {
            let measures = self.measures(chain);
            let is_flat = measures.is_flat()
                && self.boundary(chain, job)?.is_empty()
                && self.is_flat(chain, &measures, job)?;
            chain.iter().for_each(|&(patch, _)| is_spare[patch as usize] = is_flat);
        }
        all.retain(|chain| !is_spare[chain[0].0 as usize]);
        let is_left_out = |patch: u32| is_spare[patch as usize];
        for chain in all {
            job.poll()?;
            let set = set_of[chain[0].0 as usize];
            if !has_failed[set as usize]
                && (!self.lies_on_others(&chain, |other| !is_left_out(other)) || self.is_between_others(&chain, corrections, &mut paired))
                && !self.overlaps_itself(&chain, corrections, &mut paired)
                && let boundary = self.boundary(&chain, job)?
                && boundary.iter().all(|end| corrections.is_rim[end.seam as usize] || self.is_alone(end, &mut paired))
                && let Some(closed) = self.close(&chain, &boundary, false, job)?
                // One that faces inwards is a bore, if it is open.
                && (closed.measures.volume > 0.0 || ((*flips == Flips::AreDefects || corrections.are_made) && closed.caps().next().is_some()))
                && !closed.measures.is_flat()
                // The copy of a neighbour's face may carry on from one of its own, and warp its rim.
                && (corrections.are_made || !closed.is_warped() || !chain.iter().any(|&it| self.lies_on_others(&[it], |_| true)))
                && !self.cancels(&chain, &closed, job)?
            {
                solids.try_push((set, chain, closed))?;
            } else {
                has_failed[set as usize] = true;
            }
        }
        let left_out = patches.iter().filter(|&&patch| is_left_out(patch));
        let left_out = memory::collect(left_out.map(|&patch| (set_of[patch as usize], patch, false)))?;
        let mut by_set = memory::collect(&solids)?;
        job.sort_by_key(&mut by_set, |solid| (solid.0, solid.1[0].0))?;
        let mut enclosed = Vec::new();
        for spare in chains(left_out, job)? {
            let set = set_of[spare[0].0 as usize];
            let own = by_set[by_set.partition_point(|it| it.0 < set)..].iter().take_while(|it| it.0 == set);
            has_failed[set as usize] = has_failed[set as usize]
                || (!signs[set as usize].has_rim && self.has_a_tube(&spare, job)?)
                || !self.hold(own.copied(), &spare, job)?;
            if !has_failed[set as usize] {
                for (surface, closed) in self.enclosed_solids(&spare, is_left_out, &mut paired, job)? {
                    enclosed.try_push((set, surface, closed))?;
                }
                spare.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_pending = false);
            }
        }
        for (_, chain, closed) in
            solids.into_iter().chain(enclosed).filter(|solid| !has_failed[solid.0 as usize])
        {
            self.take(&chain, closed, shells)?;
        }
        Ok(())
    }

    /// Whether each of the `spare` patches is in or on those solids that meet one of them.
    fn hold<'s>(&self, solids: impl Iterator<Item = &'s Solid>, spare: &Chain, job: &Job) -> Result<bool> {
        let mut seams =
            job.collect(spare.iter().flat_map(|it| self.uses_of(it.0)).map(|entry| entry.seam))?;
        job.sort_by(&mut seams, Ord::cmp)?;
        let (mut faces, mut caps) = (Vec::new(), Vec::new());
        for (_, chain, closed) in solids {
            job.poll()?;
            if chain.iter().flat_map(|it| self.uses_of(it.0)).any(|it| seams.binary_search(&it.seam).is_ok())
            {
                // As it faces, a bore would cancel the solid within it.
                let is_bore = closed.measures.volume < 0.0;
                chain.iter().try_for_each(|&(patch, way)| faces.try_push((patch, way != is_bore)))?;
                closed
                    .caps()
                    .try_for_each(|[a, b, c]| caps.try_push(if is_bore { [a, c, b] } else { [a, b, c] }))?;
            }
        }
        if faces.is_empty() {
            return Ok(false);
        }
        let index = [self.index(&faces, caps.into_iter(), job)?];
        spare.iter().try_fold(true, |holds, &(patch, _)| {
            Ok(holds && !self.is_in_the_air(patch, &index, NEAR_PROBE, job)?)
        })
    }

    /// Whether no other face of its chain is at the seam. Where some are, the copy of a face is left over, and that
    /// is no opening.
    fn is_alone(&self, end: &EdgeUse, chains: &mut UnionFind) -> bool {
        let own = chains.root(end.patch);
        self.radial_cycle(end.seam).filter(|entry| chains.root(entry.patch) == own).nth(1).is_none()
    }

    /// Whether the chain is back to back with several others and lies on nothing else, as the middle leaf of a wall does.
    fn is_between_others(&self, chain: &Chain, corrections: &Corrections, chains: &mut UnionFind) -> bool {
        let (mut first, mut has_several) = (None, false);
        for own in chain.iter().flat_map(|&(patch, _)| self.uses_of(patch)) {
            let mut flush = self.layer_of(own).filter_map(|it| corrections.of_use(it));
            match [flush.next(), flush.next(), flush.next()] {
                [Some(a), Some(b), None] if a.is_forward != b.is_forward => {
                    let other = chains.root(if a.patch == own.patch { b.patch } else { a.patch });
                    has_several |= *first.get_or_insert(other) != other;
                }
                _ => return false,
            }
        }
        has_several
    }

    /// Whether two of the chain's faces lie on each other, and face one way.
    fn overlaps_itself(&self, chain: &Chain, corrections: &Corrections, chains: &mut UnionFind) -> bool {
        chain.iter().flat_map(|&(patch, _)| self.uses_of(patch)).filter_map(|it| corrections.of_use(it)).any(
            |own| {
                let alike = self
                    .layer_of(&own)
                    .filter_map(|it| corrections.of_use(it))
                    .filter(|it| it.is_forward == own.is_forward);
                alike.filter(|it| chains.root(it.patch) == chains.root(own.patch)).nth(1).is_some()
            },
        )
    }

    /// The faces that lie on each other at a seam, `own` among them.
    pub fn layer_of(&self, own: &EdgeUse) -> impl Iterator<Item = &EdgeUse> {
        let (uses, layer) = (self.all_uses(own.seam), own.layer);
        let from = &uses[uses.partition_point(|other| other.layer < layer)..];
        from.iter().take_while(move |other| other.layer == layer).take(MAX_AT_A_SEAM)
    }

    /// Whether the chain may be no more than doubled faces: at each of its seams, another face that `counts` lies on
    /// its own.
    pub fn lies_on_others(&self, chain: &Chain, counts: impl Fn(u32) -> bool) -> bool {
        let has_copy =
            |own: &EdgeUse| self.layer_of(own).filter(|other| counts(other.patch)).nth(1).is_some();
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
