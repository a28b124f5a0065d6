//! Works out each patch's `Rank`.

use super::complex::PatchComplex;
use super::faces::Measures;
use super::rank::{Rank, SKEW};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::union_find::UnionFind;
use glam::DVec3;

impl PatchComplex<'_> {
    /// Sets `Patch::rank` for the pending patches.
    pub fn find_ranks(&mut self, job: &Job) -> Result<()> {
        if self.pending().nth(1).is_none() {
            return Ok(());
        }
        let (mut connected, mut poll) = (self.connected(job)?, CancelPoll::new(job));
        let mut wholes = self.before_stitching(job)?;
        let pending = self.pending().map(|at| (at, connected.root(at) as usize, wholes.root(at) as usize));
        let pending = memory::collect(pending)?;
        // About a point of the set, so that map coordinates cost no digits.
        let mut sums = memory::filled((0.0, DVec3::ZERO), self.patches.len())?;
        for &(patch, root, _) in &pending {
            let origin = self.patches[root].measures.bounds.min;
            for &(face, _) in self.members(patch) {
                poll.count(8)?;
                let [a, b, c] = self.faces.triangle(face).0.map(|corner| corner - origin);
                let weight = (b - a).cross(c - a).length();
                sums[root] = (sums[root].0 + weight, sums[root].1 + (a + b + c) * (weight / 3.0));
            }
        }
        let empty = (Rank { farthest: f64::MIN, ..Rank::default() }, Measures::EMPTY);
        let mut ranks = memory::filled(empty, self.patches.len())?;
        for &(patch, root, whole) in &pending {
            let centroid = self.patches[root].measures.bounds.min + sums[root].1 / sums[root].0;
            let (own, (rank, measures)) = (&self.patches[patch as usize].measures, &mut ranks[whole]);
            for triangle in self.triangles(&[(patch, own.vote < 0.0)]) {
                poll.count(8)?;
                let [a, b, c] = triangle.0.map(|corner| corner - centroid);
                let squares: f64 = [a, b, c, a + b + c].iter().map(|arm| arm.length_squared()).sum();
                let vector_area = (b - a).cross(c - a) / 2.0;
                let (area, offsets) = (vector_area.length(), [a, b, c].map(|arm| arm.dot(SKEW)));
                rank.area += area;
                rank.cone += a.dot(vector_area) / 3.0;
                rank.moment += area * squares / 12.0;
                rank.along += area * offsets.iter().sum::<f64>() / 3.0;
                rank.farthest = offsets.into_iter().fold(rank.farthest, f64::max);
            }
            measures.add(own, false);
            rank.rounding = measures.volume_rounding();
        }
        pending.iter().for_each(|&(patch, _, whole)| self.patches[patch as usize].rank = ranks[whole].0);
        Ok(())
    }

    /// Joins the patches that are parted only because stitches have tied whole surfaces to each other. Where such
    /// stitches run depends on the triangles, so it must not decide which copy is kept.
    fn before_stitching(&self, job: &Job) -> Result<UnionFind> {
        let given_edge = |side: u32| {
            let corners = self.faces.corners[side as usize / 3];
            let [from, to] = [side, side + 1].map(|at| corners[at as usize % 3]);
            [from.min(to), from.max(to)]
        };
        let mut sets = UnionFind::new(self.patches.len())?;
        self.each_seam(job, |radial_cycle| {
            job.sort_by_key(radial_cycle, |entry| (given_edge(entry.side), entry.side))?;
            let by_edge = || radial_cycle.chunk_by(|a, b| given_edge(a.side) == given_edge(b.side));
            if radial_cycle.len() > 2 && by_edge().all(|uses| uses.len() == 2) {
                by_edge().for_each(|uses| sets.union(uses[0].patch, uses[1].patch));
            }
            Ok(())
        })?;
        Ok(sets)
    }
}
