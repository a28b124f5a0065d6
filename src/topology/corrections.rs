//! Finds the flipped faces, doubled faces and partitions among solids that touch. Away from the rims, as many
//! faces enter each seam as leave it. The defects are taken to be the least that account for the seams where they do not.

use super::balance::{Costs, Term, balance};
use super::closure::{Closed, chains};
use super::complex::{Chain, EdgeUse, PatchComplex};
use super::edges::FOLDED;
use super::faces::Measures;
use super::shell_index::ShellIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// What it costs to leave out a copy of a face, and any other face, where to turn one over costs 1. Of two faces that
/// should be back to back, one is sooner turned over than both are left out.
const COPY: f64 = 0.5625;
const PARTITION: f64 = 1.5;
/// Corrections to no more patches than this are trusted without a test for overlaps.
const FEW_CHANGES: usize = 2;

/// What is weighed to find the least defects.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// Their area, once the solids that are inside out have been turned.
    Area,
    /// Their number of patches, as those were given. This finds a large doubled face beside small sound ones.
    Count,
}

pub struct Corrections {
    /// For each patch, 1 if it stays as it is, -1 if it is turned over, and 0 if it is left out.
    counts: Vec<i32>,
    /// For each seam, whether solids end there.
    pub is_rim: Vec<bool>,
    /// False if the patches are as they were given.
    pub are_made: bool,
}

impl Corrections {
    /// Keeps the `patches` as they are.
    pub fn none(patches: &[u32], complex: &PatchComplex) -> Result<Self> {
        let mut counts = memory::filled(0, complex.patches.len())?;
        patches.iter().for_each(|&patch| counts[patch as usize] = 1);
        Ok(Self { counts, is_rim: memory::filled(false, complex.seams.len())?, are_made: false })
    }

    /// None if the patch is left out.
    pub fn is_reversed(&self, patch: u32) -> Option<bool> {
        Some(self.counts[patch as usize]).filter(|&count| count != 0).map(|count| count < 0)
    }

    pub fn of_use(&self, entry: &EdgeUse) -> Option<EdgeUse> {
        self.is_reversed(entry.patch).map(|way| EdgeUse { is_forward: entry.is_forward != way, ..*entry })
    }
}

impl PatchComplex<'_> {
    /// `patches` are whole connected sets, and `set_of` has the set of each.
    pub fn corrections(
        &self,
        patches: &[u32],
        set_of: &[u32],
        weight: Weight,
        job: &Job,
    ) -> Result<Corrections> {
        let (is_rim, mut ways) = (self.rim_seams(job)?, memory::filled(0, self.patches.len())?);
        // Nothing shows which way a flat face between rims should face. A cap takes its place.
        let is_an_end = self.flat_between(&is_rim, job)?;
        for &patch in patches.iter().filter(|&&patch| !is_an_end[patch as usize]) {
            let is_turned = weight == Weight::Count && self.patches[patch as usize].measures.vote < 0.0;
            ways[patch as usize] = if is_turned { -1 } else { 1 };
        }
        let mut found =
            Corrections { counts: self.balanced(&ways, &is_rim, weight, job)?, is_rim, are_made: true };
        if weight == Weight::Count {
            return Ok(found);
        }
        let (mut has_step, mut has_changed) = (memory::filled(false, self.patches.len())?, false);
        self.each_seam(job, |radial_cycle| {
            let uses =
                |layer: &[EdgeUse]| layer.iter().filter_map(|it| found.of_use(it)).map(sign).sum::<i32>();
            has_step[set_of[radial_cycle[0].patch as usize] as usize] |= radial_cycle
                .chunk_by(|a, b| a.layer == b.layer)
                .chain([&*radial_cycle])
                .any(|part| uses(part).abs() > 1);
            Ok(())
        })?;
        let kept = patches.iter().filter_map(|&at| Some((set_of[at as usize], at, found.is_reversed(at)?)));
        for whole in chains(memory::collect(kept)?, job)? {
            // Where two faces that lie on each other face one way, their solids overlap or one is inside out.
            let inside_out = if has_step[set_of[whole[0].0 as usize] as usize] {
                self.inside_out(&whole, job)?
            } else {
                memory::filled(self.measures(&whole).volume < 0.0, whole.len())?
            };
            for (&(patch, is_reversed), is_inside_out) in whole.iter().zip(inside_out) {
                ways[patch as usize] = if is_reversed == is_inside_out { 1 } else { -1 };
                has_changed |= is_inside_out;
            }
        }
        if has_changed {
            found.counts = self.balanced(&ways, &found.is_rim, weight, job)?;
        }
        Ok(found)
    }

    /// For each set of the `patches`, whether it has had many corrections, and its solids then overlap.
    pub fn overlapping_sets(
        &self,
        (patches, set_of): (&[u32], &[u32]),
        corrections: &Corrections,
        job: &Job,
    ) -> Result<Vec<bool>> {
        let (mut changes, mut poll) = (memory::filled(0, set_of.len())?, CancelPoll::new(job));
        for &patch in patches {
            changes[set_of[patch as usize] as usize] +=
                usize::from(corrections.is_reversed(patch) != Some(false));
        }
        let kept =
            patches.iter().filter_map(|&at| Some((set_of[at as usize], at, corrections.is_reversed(at)?)));
        let mut overlaps = memory::filled(false, set_of.len())?;
        for whole in chains(job.collect(kept.filter(|it| changes[it.0 as usize] > FEW_CHANGES))?, job)? {
            let index = self.index_of_whole(&whole, job)?;
            let overlaps = &mut overlaps[set_of[whole[0].0 as usize] as usize];
            for &patch in &whole {
                // Samples near corners may be in a crack.
                for [behind, _] in self.samples(&[patch])?.into_iter().skip(3).take(1) {
                    *overlaps = *overlaps || index.winding(behind, &mut poll)? > 1;
                }
            }
        }
        Ok(overlaps)
    }

    /// An index of a chain that is capped across all its openings.
    pub fn index_of_whole(&self, whole: &Chain, job: &Job) -> Result<ShellIndex> {
        let closed = self.close(whole, &self.boundary(whole, job)?, true, job)?;
        self.index(whole, closed.iter().flat_map(Closed::caps), job)
    }

    /// For each patch, whether all that it is connected to without crossing a rim is in one plane.
    fn flat_between(&self, is_rim: &[bool], job: &Job) -> Result<Vec<bool>> {
        let mut surfaces = UnionFind::new(self.patches.len())?;
        self.each_seam(job, |uses| {
            uses.iter()
                .filter(|it| !is_rim[it.seam as usize])
                .for_each(|it| surfaces.union(uses[0].patch, it.patch));
            Ok(())
        })?;
        let normal = |patch: u32| self.patches[patch as usize].measures.mean_normal();
        let mut is_flat = memory::filled(true, self.patches.len())?;
        for patch in self.pending() {
            let root = surfaces.root(patch);
            is_flat[root as usize] &= normal(patch).dot(normal(root)).abs() > FOLDED;
        }
        job.collect((0..self.patches.len() as u32).map(|patch| is_flat[surfaces.root(patch) as usize]))
    }

    /// The counts that are nearest to the `ways` in which the patches seem to face. Those with none are left out.
    fn balanced(&self, ways: &[i32], is_rim: &[bool], weight: Weight, job: &Job) -> Result<Vec<i32>> {
        let (mut costs, mut terms) = (memory::with_capacity(ways.len())?, Vec::new());
        for (patch, &way) in (0..).zip(ways) {
            job.poll_at(16 * patch as usize + 15)?;
            let Measures { area, vote, .. } = self.patches[patch as usize].measures;
            let to_leave_out =
                if self.lies_on_others(&[(patch, false)], |_| true) { COPY } else { PARTITION };
            let unit = match weight {
                Weight::Area => 1.0,
                // A lone triangle is mostly half a face.
                Weight::Count => {
                    area.max(f64::MIN_POSITIVE) * if self.members(patch).len() == 1 { 2.0 } else { 1.0 }
                }
            };
            costs.try_push(Costs::new(|count| match count {
                _ if count == way => 0.0,
                0 => area / unit * to_leave_out,
                _ if count == -way => vote.abs() / unit,
                _ => f64::INFINITY,
            }))?;
            for entry in self.uses_of(patch).filter(|entry| way != 0 && !is_rim[entry.seam as usize]) {
                terms.try_push(Term { equation: entry.seam, unknown: patch, factor: sign(*entry) })?;
            }
        }
        balance(costs, terms, job)
    }

    /// For each patch of a chain, whether it mostly has a negative winding number in front of it.
    fn inside_out(&self, whole: &Chain, job: &Job) -> Result<Vec<bool>> {
        let index = self.index_of_whole(whole, job)?;
        let (mut found, mut poll) = (Vec::new(), CancelPoll::new(job));
        for &patch in whole {
            let mut surplus = 0;
            for [_, ahead] in self.samples(&[patch])? {
                surplus += if index.winding(ahead, &mut poll)? < 0 { 1 } else { -1 };
            }
            found.try_push(surplus > 0)?;
        }
        Ok(found)
    }
}

fn sign(entry: EdgeUse) -> i32 {
    if entry.is_forward { 1 } else { -1 }
}
