//! Finds the flipped faces of a joint: the surface that two solids share, given once by each. A flipped one faces the
//! way its copy does, so the two would pass for a doubled face.

use super::complex::PatchComplex;
use super::edges::FOLDED;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// A joint is back to back over this fraction of its area, or more.
const LEAST_BACKED: f64 = 5.0 / 8.0;

impl PatchComplex<'_> {
    /// The faces to turn over, so that each surface that is given twice, and mostly back to back, is wholly so.
    pub fn flipped_in_joints(&self, job: &Job) -> Result<Vec<u32>> {
        // Of three faces that lie on each other, the later of two that face one way is a copy.
        let mut is_copy = memory::filled(false, self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            for layer in radial_cycle.chunk_by(|a, b| a.layer == b.layer).filter(|layer| layer.len() == 3) {
                let most = layer.iter().filter(|it| self.runs_forward(it)).count() >= 2;
                let alike = layer.iter().filter(|it| self.runs_forward(it) == most);
                is_copy[alike.fold(0, |last, it| it.patch.max(last)) as usize] = true;
            }
            Ok(())
        })?;
        let mut creases = Vec::new();
        self.each_seam(job, |radial_cycle| {
            let mut uses = radial_cycle.iter().copied().filter(|it| !is_copy[it.patch as usize]);
            match [(); 5].map(|()| uses.next()) {
                [Some(a), Some(b), Some(c), Some(d), None]
                    if a.layer == b.layer && b.layer != c.layer && c.layer == d.layer =>
                {
                    creases.try_push([[a, b], [c, d]])
                }
                _ => Ok(()),
            }
        })?;
        if creases.is_empty() {
            return Ok(Vec::new());
        }
        // `sides` has the patches that lie on each other, turned to be back to back.
        let (mut joints, mut sides) =
            (UnionFind::new(self.patches.len())?, UnionFind::new(self.patches.len())?);
        let mut is_backed = memory::filled(None, self.patches.len())?;
        for (step, &[first, second]) in creases.iter().enumerate() {
            job.poll_at(step)?;
            joints.union(first[0].patch, second[0].patch);
            for [a, b] in [first, second] {
                joints.union(a.patch, b.patch);
                sides.join(a.patch, b.patch, a.is_forward == b.is_forward);
                for patch in [a.patch, b.patch] {
                    *is_backed[patch as usize].get_or_insert(true) &=
                        self.runs_forward(&a) != self.runs_forward(&b);
                }
            }
        }
        let vote = |patch: u32| self.patches[patch as usize].measures.vote;
        let (mut surplus, mut votes) =
            (memory::filled(0.0, self.patches.len())?, memory::filled(0.0, self.patches.len())?);
        for (patch, is_backed) in (0..).zip(is_backed).filter_map(|(patch, is)| Some((patch, is?))) {
            surplus[joints.root(patch) as usize] +=
                self.patches[patch as usize].measures.area * (f64::from(is_backed) - LEAST_BACKED);
        }
        // A joint has a seam at every crease, so a patch that bends goes on beyond it.
        let is_flat = |&patch: &u32| {
            let normal = self.patches[patch as usize].measures.mean_normal();
            self.triangles(&[(patch, false)]).all(|it| it.normal().dot(normal).abs() > FOLDED)
        };
        let in_joints = job.collect(self.pending().filter(|&at| surplus[joints.root(at) as usize] > 0.0))?;
        for &patch in &in_joints {
            let (root, is_reversed) = sides.find(patch);
            votes[root as usize] += if is_reversed { -vote(patch) } else { vote(patch) };
        }
        let turned = in_joints.into_iter().filter(is_flat).map(|patch| {
            let (root, is_reversed) = sides.find(patch);
            (patch, is_reversed != (votes[root as usize] < 0.0))
        });
        job.collect(self.faces_of(&memory::collect(turned)?).filter(|it| it.1).map(|it| it.0))
    }
}
