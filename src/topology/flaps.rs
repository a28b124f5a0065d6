//! Finds flaps: second meshes of a face that share only some of its edges, and end in the air elsewhere. They are in
//! no closed shell, but hide how the faces under them pair.

use super::complex::{EdgeUse, PatchComplex};
use super::copies::MAX_AT_A_SEAM;
use super::smooth::SMOOTH;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};

impl PatchComplex<'_> {
    /// For each patch, whether it is a flap.
    pub fn flaps(&self, job: &Job) -> Result<Vec<bool>> {
        let cosine =
            |a: &EdgeUse, b: &EdgeUse| self.faces.conormal(a.side).0.dot(self.faces.conormal(b.side).0);
        let mut is_flap = memory::filled(false, self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            is_flap[radial_cycle[0].patch as usize] |= radial_cycle.len() == 1;
            Ok(())
        })?;
        if !is_flap.contains(&true) {
            return Ok(is_flap);
        }
        // Whether each patch leaves some seam in a direction of its own.
        let mut parts = memory::filled(false, self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            for own in radial_cycle.iter().filter(|_| radial_cycle.len() > 1) {
                let mut others = radial_cycle.iter().take(MAX_AT_A_SEAM).filter(|it| it.side != own.side);
                let parts = &mut parts[own.patch as usize];
                *parts = *parts || !others.any(|it| cosine(it, own) > SMOOTH);
            }
            Ok(())
        })?;
        is_flap.iter_mut().zip(&parts).for_each(|(is_flap, parts)| *is_flap &= !parts);
        // Where the face is flat, the two meshes may share all edges. One of each pair carries on from the flap.
        let mut waiting = memory::collect(self.pending().filter(|&patch| is_flap[patch as usize]))?;
        let mut poll = CancelPoll::new(job);
        while let Some(flap) = waiting.pop() {
            for own in self.uses_of(flap) {
                poll.count(64)?;
                let ahead =
                    self.radial_cycle(own.seam).take(MAX_AT_A_SEAM).filter(|it| cosine(it, own) < -SMOOTH);
                if ahead.clone().count() == 2
                    && ahead.clone().all(|it| !is_flap[it.patch as usize])
                    && let Some(next) = ahead
                        .into_iter()
                        .find(|it| it.is_forward != own.is_forward && !parts[it.patch as usize])
                {
                    is_flap[next.patch as usize] = true;
                    waiting.try_push(next.patch)?;
                }
            }
        }
        Ok(is_flap)
    }
}
