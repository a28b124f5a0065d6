//! Keeps back-to-back faces from voting on which way their shell faces.

use super::state::Analysis;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::doubles::{Doubles, Member};
use crate::topology::faces::Measures;
use crate::topology::faceting::Cover;
use crate::topology::nesting::{Backing, BoxNesting};
use crate::topology::shell::Role;

/// One layer may lack faces for this fraction of the area of a joint.
const MOST_UNPAIRED: f64 = 1.0 / 16.0;

impl Analysis<'_> {
    /// What a face of a shell adds to its vote.
    pub(super) fn vote_of(&self, face: u32) -> f64 {
        let area = Measures::of(self.faces().triangle(face)).area;
        match self.shells.roles[face as usize].shell() {
            Some((_, faces_in)) if self.two_sided.binary_search(&face).is_err() => {
                if faces_in {
                    -area
                } else {
                    area
                }
            }
            _ => 0.0,
        }
    }

    /// The shells' measures, without the votes of faces whose reverse sides are in no shell, or in one that
    /// `is_dropped`. Stitches make one shell of the two surfaces at which layers touch, and may put a reversed second
    /// mesh in place of the first.
    pub(super) fn measures_without_backs(
        &self,
        boxes: &[BoxNesting],
        doubles: &Doubles,
        is_dropped: &[bool],
    ) -> Result<Vec<Measures>> {
        let is_spare = |&face: &u32| {
            let role = self.shells.roles[face as usize];
            role == Role::NONE || role.shell().is_some_and(|(shell, _)| is_dropped[shell as usize])
        };
        let spare = self.job.collect(self.stitched.iter().copied().filter(is_spare))?;
        if spare.is_empty() {
            return memory::copied(&self.shells.measures);
        }
        let is_nested = |shell: usize| boxes[shell].is_inner || boxes[shell].is_outer;
        let mut is_wanted = memory::collect((0..boxes.len()).map(is_nested))?;
        // `exchange_sides` has settled the votes of some shells.
        for pair in self.shells.doubles.iter().filter(|[back, _]| !is_dropped[*back as usize]) {
            pair.iter().for_each(|&shell| is_wanted[shell as usize] = false);
        }
        let (spare, mut backed) = (doubles.as_given(spare.into_iter(), &self.two_sided)?, Vec::new());
        let is_kept = |&face: &u32| {
            self.shell_of(face).is_some_and(|it| is_nested(it as usize) && !is_dropped[it as usize])
        };
        let kept = doubles.as_given(self.given_faces().filter(is_kept), &[])?;
        // Each spare face with the shells that it lies on.
        let nearest =
            doubles.nearest(&spare, &kept)?.into_iter().map(|[face, other]| (face, self.shell_of(other)));
        let mut nearest = memory::collect(nearest)?;
        self.job.sort_by(&mut nearest, Ord::cmp)?;
        for shell in (0..is_wanted.len()).filter(|&shell| is_wanted[shell] && !is_dropped[shell]) {
            let lies_on_it = |face: u32| nearest.binary_search(&(face, Some(shell as u32))).is_ok();
            doubles
                .backed_by(&spare, shell, lies_on_it)?
                .into_iter()
                .try_for_each(|face| backed.try_push(face))?;
        }
        self.measures_without(&backed)
    }

    /// The faces that may be the back of a joint. Those of the outermost shells are not, since a thin wall is no joint.
    pub(super) fn inner_faces(&self, boxes: &[BoxNesting], doubles: &Doubles) -> Result<Member> {
        let is_inner = |&face: &u32| self.shell_of(face).is_none_or(|shell| boxes[shell as usize].is_inner);
        doubles.as_given(self.given_faces().filter(is_inner), &self.two_sided)
    }

    /// `others` has the faces that may be the second sides.
    pub(super) fn backing_of(&self, shell: u32, others: &Member, doubles: &Doubles) -> Result<Backing> {
        let is_second = |face: u32| self.shell_of(face) != Some(shell);
        let [mut all, mut covered, mut backed] = [Measures::EMPTY; 3];
        for (face, cover) in doubles.covers(shell as usize, others, is_second)? {
            let own = Measures::of(self.faces().triangle(face));
            let is_backed = cover == Cover::Back || self.two_sided.binary_search(&face).is_ok();
            for (sum, counts) in [
                (&mut all, true),
                (&mut covered, is_backed || cover != Cover::None),
                (&mut backed, is_backed),
            ] {
                if counts {
                    sum.add(&own, false);
                }
            }
        }
        if backed.area <= all.area / 2.0 {
            return Ok(Backing::Little);
        } else if covered.area <= all.area * (1.0 - MOST_UNPAIRED)
            || !covered.bounds.grown(self.shells.measures[shell as usize].reach()).contains(&all.bounds)
        {
            return Ok(Backing::Most);
        }
        let mut flush = doubles.nearest(&doubles.as_given(doubles.faces_of(shell), &[])?, others)?;
        self.job.sort_by(&mut flush, Ord::cmp)?;
        flush.dedup();
        let pairs_of = |&[_, face]: &[u32; 2]| {
            self.two_sided.partition_point(|&it| it <= face) - self.two_sided.partition_point(|&it| it < face)
        };
        let pairs = flush.chunk_by(|a, b| a[0] == b[0]).map(|on_one| on_one.iter().map(pairs_of).sum());
        Ok(Backing::Whole(pairs.min().unwrap_or(0).max(1)))
    }

    /// The shells' measures. The votes of those that have `two_sided` faces are counted again, without those faces
    /// and the ones that were known to be so.
    pub(super) fn measures_without(&self, two_sided: &[u32]) -> Result<Vec<Measures>> {
        let (roles, mut all) = (&self.shells.roles, memory::copied(&self.shells.measures)?);
        if two_sided.is_empty() {
            return Ok(all);
        }
        let (mut has_vote, mut poll) = (memory::filled(true, roles.len())?, CancelPoll::new(self.job));
        let mut is_affected = memory::filled(false, all.len())?;
        for &face in two_sided {
            poll.count(4)?;
            has_vote[face as usize] = false;
            if let Some((shell, _)) = roles[face as usize].shell() {
                (is_affected[shell as usize], all[shell as usize].vote) = (true, 0.0);
            }
        }
        for (face, role) in (0..).zip(roles).filter(|&(face, _)| has_vote[face as usize]) {
            poll.count(8)?;
            if let Some((shell, _)) = role.shell().filter(|&(shell, _)| is_affected[shell as usize]) {
                all[shell as usize].vote += self.vote_of(face);
            }
        }
        Ok(all)
    }
}
