//! Orients solids that touch and were given with both sides. Round a seam, material and air alternate at each single
//! face. Two faces that lie on each other are back to back, with material on both sides.

use super::closure::chains;
use super::complex::{EdgeUse, PatchComplex};
use super::edges::FOLDED;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, Scratch, TryPush};
use crate::union_find::UnionFind;

impl PatchComplex<'_> {
    /// The faces to turn over. A connected set that is consistent as it stands has none.
    pub fn misoriented(&self, job: &Job) -> Result<Vec<u32>> {
        let (mut connected, mut beside_joints) = (self.connected(job)?, Vec::new());
        let (mut ties, mut is_mixed) = (Vec::new(), memory::filled(false, self.patches.len())?);
        self.each_seam(job, |radial_cycle| {
            let layers = || radial_cycle.chunk_by(|a, b| a.layer == b.layer);
            let conormal = |entry: &EdgeUse| self.faces.conormal(entry.side).0;
            // Faces in one plane may be those of open solids that meet at their rims, so they are the last to count.
            let is_level =
                radial_cycle.iter().all(|it| conormal(it).dot(conormal(&radial_cycle[0])).abs() > FOLDED);
            let mut tie = |a: &EdgeUse, b: &EdgeUse| {
                ties.try_push((is_level, a.patch, b.patch, a.is_forward == b.is_forward))
            };
            let mut singles = Scratch::<_, 4>::new();
            for layer in layers() {
                match layer {
                    [single] => singles.try_push(single)?,
                    [a, b] => tie(a, b)?,
                    _ => {}
                }
            }
            if singles.len() % 2 == 1 || layers().any(|layer| layer.len() > 2) {
                return Ok(());
            }
            singles.array_windows().try_for_each(|[a, b]| tie(a, b))?;
            for pair in layers().zip(layers().cycle().skip(1)).filter(|_| !is_level) {
                if let ([_, _], [next]) = pair {
                    beside_joints.try_push((next.patch, !next.is_forward))?;
                }
            }
            let forward = radial_cycle.iter().filter(|it| it.is_forward).count();
            is_mixed[connected.root(radial_cycle[0].patch) as usize] |=
                !is_level && 2 * forward != radial_cycle.len();
            Ok(())
        })?;
        job.sort_by(&mut ties, Ord::cmp)?;
        let mut sets = UnionFind::new(self.patches.len())?;
        for (step, (_, a, b, disagree)) in ties.into_iter().enumerate() {
            job.poll_at(step)?;
            sets.join(a, b, disagree);
        }
        let mixed = self.pending().map(|patch| (connected.root(patch), patch, sets.find(patch).1));
        let wholes = chains(job.collect(mixed.filter(|it| is_mixed[it.0 as usize]))?, job)?;
        // The parity of the winding number does not depend on which way the sets face.
        let (mut surplus, mut poll) = (memory::filled(0, self.patches.len())?, CancelPoll::new(job));
        for whole in &wholes {
            let index = self.index_of_whole(whole, job)?;
            for &member in whole {
                for [behind, ahead] in self.samples(&[member])? {
                    surplus[sets.root(member.0) as usize] +=
                        (index.winding(behind, &mut poll)? & 1) - (index.winding(ahead, &mut poll)? & 1);
                }
            }
        }
        // A set that is buried in others has only this evidence.
        for (patch, is_reversed) in beside_joints {
            poll.count(2)?;
            let (set, way) = sets.find(patch);
            surplus[set as usize] += if way == is_reversed { 1 } else { -1 };
        }
        let turned =
            wholes.iter().flatten().map(|&(at, way)| (at, way != (surplus[sets.root(at) as usize] < 0)));
        job.collect(self.faces_of(&memory::collect(turned)?).filter(|it| it.1).map(|it| it.0))
    }
}
