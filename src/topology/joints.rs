//! Finds the flipped faces of a joint: the surface that two solids share, given once by each. A flipped one faces the
//! way its copy does, so the two would pass for a doubled face.

use super::complex::PatchComplex;
use super::edges::FOLDED;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// A joint is back to back along this fraction of the length of its seams, or more.
const LEAST_BACKED: f64 = 5.0 / 8.0;

impl PatchComplex<'_> {
    /// The faces to turn over, so that each surface that is given twice, and mostly back to back, is wholly so.
    pub fn flipped_in_joints(&self, job: &Job) -> Result<Vec<u32>> {
        let mut creases = Vec::new();
        self.each_seam(job, |radial_cycle| match *radial_cycle {
            [a, b, c, d] if a.layer == b.layer && b.layer != c.layer && c.layer == d.layer => {
                creases.try_push([[a, b], [c, d]])
            }
            _ => Ok(()),
        })?;
        if creases.is_empty() {
            return Ok(Vec::new());
        }
        // `sides` has the patches that lie on each other, turned to be back to back.
        let (mut joints, mut sides) =
            (UnionFind::new(self.patches.len())?, UnionFind::new(self.patches.len())?);
        for (step, &[first, second]) in creases.iter().enumerate() {
            job.poll_at(step)?;
            joints.union(first[0].patch, second[0].patch);
            for [a, b] in [first, second] {
                joints.union(a.patch, b.patch);
                sides.join(a.patch, b.patch, a.is_forward == b.is_forward);
            }
        }
        let vote = |patch: u32| self.patches[patch as usize].measures.vote;
        let (mut surplus, mut votes) =
            (memory::filled(0.0, self.patches.len())?, memory::filled(0.0, self.patches.len())?);
        for (step, &[a, b]) in creases.as_flattened().iter().enumerate() {
            job.poll_at(step)?;
            let [from, to] = self.edge(&a).ends.map(|end| self.faces.point(end));
            surplus[joints.root(a.patch) as usize] += from.distance(to)
                * (f64::from(self.runs_forward(&a) != self.runs_forward(&b)) - LEAST_BACKED);
        }
        // A joint has a seam at every crease, so a patch that bends goes on beyond it.
        let is_flat = |&patch: &u32| {
            let normal = self.patches[patch as usize].measures.mean_normal();
            self.triangles(&[(patch, false)]).all(|it| it.normal().dot(normal).abs() > FOLDED)
        };
        let in_joints = self.pending().filter(|&at| surplus[joints.root(at) as usize] > 0.0).filter(is_flat);
        let in_joints = job.collect(in_joints)?;
        for &patch in &in_joints {
            let (root, is_reversed) = sides.find(patch);
            votes[root as usize] += if is_reversed { -vote(patch) } else { vote(patch) };
        }
        let turned = in_joints.into_iter().map(|patch| {
            let (root, is_reversed) = sides.find(patch);
            (patch, is_reversed != (votes[root as usize] < 0.0))
        });
        job.collect(self.faces_of(&memory::collect(turned)?).filter(|it| it.1).map(|it| it.0))
    }
}
