//! Keeps back-to-back faces from voting on which way their shell faces.

use super::state::Analysis;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::memory;
use crate::topology::doubles::Doubles;
use crate::topology::faces::Measures;
use crate::topology::nesting::MOST_UNPAIRED;
use crate::topology::shell::Role;

impl Analysis<'_> {
    /// The shells' measures, without the votes of faces whose reverse sides are in no shell, or in one that
    /// `is_dropped`. Stitches make one shell of the two surfaces at which layers touch, and may put a reversed second
    /// mesh in place of the first.
    pub(super) fn measures_without_backs(
        &self,
        nested: &[[bool; 2]],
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
        let mut is_wanted = memory::collect(nested.iter().map(|it| it.contains(&true)))?;
        // `take_backs` has settled the votes of some shells.
        for pair in self.shells.doubles.iter().filter(|[back, _]| !is_dropped[*back as usize]) {
            pair.iter().for_each(|&shell| is_wanted[shell as usize] = false);
        }
        let shells = (0..is_wanted.len()).filter(|&shell| is_wanted[shell] && !is_dropped[shell]);
        self.measures_without(&doubles.backed_by(&spare, shells)?)
    }

    /// For each repaired shell within another, whether nearly all of it is back to back with faces that the host
    /// gave. Those of the outermost shells do not count, since a thin wall is no joint.
    pub(super) fn are_two_sided(&self, nested: &[[bool; 2]], doubles: &Doubles) -> Result<Vec<bool>> {
        let (all, roles) = (&self.shells.measures, &self.shells.roles);
        let is_inner = |shell: usize| nested[shell][0] && all[shell].vertex_error > 0.0;
        if !(0..all.len()).any(|shell| is_inner(shell) && nested[shell][1]) {
            return memory::filled(false, all.len());
        }
        let counts = |&face: &u32| roles[face as usize].shell().is_none_or(|it| nested[it.0 as usize][0]);
        let others = self.job.collect(self.stitched.iter().copied().filter(counts))?;
        let backed = doubles.backed_by(&others, (0..all.len()).filter(|&shell| is_inner(shell)))?;
        // For each shell, its backed area less the least that it needs.
        let mut surplus = memory::filled(0.0, all.len())?;
        let needed = (0..roles.len() as u32).map(|face| (face, MOST_UNPAIRED - 1.0));
        for (step, (face, share)) in needed.chain(backed.into_iter().map(|face| (face, 1.0))).enumerate() {
            self.job.poll_at(step)?;
            if let Some((shell, _)) = roles[face as usize].shell() {
                surplus[shell as usize] += share * Measures::of(self.faces().triangle(face)).area;
            }
        }
        memory::collect(surplus.into_iter().map(|it| it > 0.0))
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
        self.two_sided.iter().for_each(|&face| has_vote[face as usize] = false);
        for &face in two_sided {
            poll.count(4)?;
            has_vote[face as usize] = false;
            if let Some((shell, _)) = roles[face as usize].shell() {
                (is_affected[shell as usize], all[shell as usize].vote) = (true, 0.0);
            }
        }
        for (face, role) in (0..).zip(roles).filter(|&(face, _)| has_vote[face as usize]) {
            poll.count(8)?;
            if let Some((shell, faces_in)) = role.shell().filter(|&(shell, _)| is_affected[shell as usize]) {
                let area = Measures::of(self.faces().triangle(face)).area;
                all[shell as usize].vote += if faces_in { -area } else { area };
            }
        }
        Ok(all)
    }
}
