//! Keeps back-to-back faces from voting on which way their shell faces.

use super::state::Analysis;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Bounds;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use crate::topology::faces::Measures;
use crate::topology::shell::Role;
use crate::topology::smooth::SMOOTH;
use crate::topology::weld::MAX_CANDIDATES;
use std::ops::ControlFlow::{Break, Continue};

impl Analysis<'_> {
    /// Adds to `two_sided` the faces whose reverse sides were among the `stitched` faces, and have
    /// been dropped. Stitches make one shell of the two surfaces at which layers touch.
    pub(super) fn find_dropped_backs(&mut self, stitched: &[u32]) -> Result<()> {
        // Such a joint matters only between two other shells.
        if self.shells.measures.len() < 3 {
            return Ok(());
        }
        // `take_backs` has settled the votes of some shells.
        let (roles, mut is_settled) =
            (&self.shells.roles, memory::filled(false, self.shells.measures.len())?);
        self.shells.doubles.iter().flatten().for_each(|&shell| is_settled[shell as usize] = true);
        let is_dropped =
            |face: &u32| roles[*face as usize] == Role::NONE && self.pending.binary_search(face).is_err();
        let dropped = self.job.collect(stitched.iter().copied().filter(is_dropped))?;
        let Some(&first) = dropped.first() else { return Ok(()) };
        let facet = |face: u32| Facet::new(self.faces().triangle(face));
        let boxes = dropped.iter().map(|&face| facet(face).bounds());
        let (index, mut poll) =
            (BoxIndex::build(boxes, facet(first).centroid(), self.job)?, CancelPoll::new(self.job));
        let mut found = memory::copied(&self.two_sided)?;
        for &face in stitched {
            if let Some((shell, _)) =
                roles[face as usize].shell().filter(|&(shell, _)| !is_settled[shell as usize])
            {
                let (own, reach, mut count, mut has_back) =
                    (facet(face), self.shells.measures[shell as usize].reach(), 0, false);
                let _ = index.meeting(&Bounds::around([own.centroid()]).grown(reach), |at| {
                    let other = facet(dropped[at]);
                    has_back =
                        other.normal.dot(own.normal) < -SMOOTH && other.distance_to(own.centroid()) <= reach;
                    count += 1;
                    if has_back || count == MAX_CANDIDATES { Break(()) } else { Continue(()) }
                });
                poll.count(16 + 32 * count)?;
                if has_back {
                    found.try_push(face)?;
                }
            }
        }
        self.two_sided = found;
        Ok(())
    }

    /// Recounts the orientation votes of the shells that have two-sided faces, leaving those faces out.
    pub(super) fn discount_two_sided(&mut self) -> Result<()> {
        if self.two_sided.is_empty() {
            return Ok(());
        }
        let (mut is_two_sided, mut poll) =
            (memory::filled(false, self.corners.len())?, CancelPoll::new(self.job));
        let mut is_affected = memory::filled(false, self.shells.measures.len())?;
        for &face in &self.two_sided {
            poll.count(4)?;
            is_two_sided[face as usize] = true;
            if let Some((shell, _)) = self.shells.roles[face as usize].shell() {
                (is_affected[shell as usize], self.shells.measures[shell as usize].vote) = (true, 0.0);
            }
        }
        for (face, role) in (0..).zip(&self.shells.roles).filter(|&(face, _)| !is_two_sided[face as usize]) {
            poll.count(8)?;
            if let Some((shell, faces_in)) = role.shell().filter(|&(shell, _)| is_affected[shell as usize]) {
                let area = Measures::of(self.faces().triangle(face)).area;
                self.shells.measures[shell as usize].vote += if faces_in { -area } else { area };
            }
        }
        Ok(())
    }
}
