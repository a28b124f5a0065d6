//! Finds patches that lie on each other: a doubled face, or the faces of two solids that touch.

use super::closure::Closed;
use super::complex::{PatchComplex, Sheets};
use super::shell::Shells;
use super::smooth::SMOOTH;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;

/// Each copy at a seam is compared with no more than this many others.
pub const MAX_AT_A_SEAM: usize = 8;
/// Copies share all but this fraction of their boundaries.
const MAX_UNSHARED: f64 = 1.0 / 16.0;
/// The fraction of the area of two copies that only one may cover.
const MAX_SCRAPS: f64 = 1.0 / 256.0;

impl PatchComplex<'_> {
    fn seams_of(&self, patch: u32) -> impl Iterator<Item = u32> {
        self.uses_of(patch).map(|entry| entry.seam)
    }

    /// The pending patches that have seams, with those that have the same ones together.
    fn by_seams(&self, job: &Job) -> Result<Vec<u32>> {
        let mut order = memory::collect(self.pending().filter(|&at| self.seams_of(at).next().is_some()))?;
        job.sort_by(&mut order, |&a, &b| self.seams_of(a).cmp(self.seams_of(b)).then(a.cmp(&b)))?;
        let mut poll = CancelPoll::new(job);
        for same in order.chunk_by_mut(|&a, &b| self.seams_of(a).eq(self.seams_of(b))) {
            for at in 1..same.len() {
                poll.count(16)?;
                if self.outranks(same[at], same[0]) {
                    same.swap(0, at);
                }
            }
        }
        Ok(order)
    }

    /// For patches with the same seams: whether they face the same way, and the first is the one to keep.
    fn outranks(&self, first: u32, other: u32) -> bool {
        let runs_forward = |patch: u32| {
            let is_reversed = self.patches[patch as usize].measures.vote < 0.0;
            self.uses_of(patch).next().map(|it| it.is_forward != is_reversed)
        };
        runs_forward(first) == runs_forward(other) && self.is_above(first, other)
    }

    fn is_above(&self, first: u32, other: u32) -> bool {
        self.patches[first as usize].rank.is_above(&self.patches[other as usize].rank)
    }

    /// For patches with the same seams and nothing between them, whether they face opposite ways.
    fn as_copies(&self, first: u32, other: u32, job: &Job) -> Result<Option<bool>> {
        let directions = |patch| self.uses_of(patch).map(|entry| entry.is_forward);
        let is_reversed = directions(first).next() != directions(other).next();
        let pair = [(first, false), (other, !is_reversed)];
        let are_copies = directions(first).zip(directions(other)).all(|(a, b)| (a != b) == is_reversed)
            && self.is_flat(&pair, &self.measures(&pair), job)?;
        Ok(are_copies.then_some(is_reversed))
    }

    /// Keeps one of each set of patches that have one boundary and nothing between them, with the votes of
    /// all.
    pub fn drop_copies(&mut self, job: &Job) -> Result<bool> {
        let (order, mut copies) = (self.by_seams(job)?, Vec::new());
        for same in order.chunk_by(|&a, &b| self.seams_of(a).eq(self.seams_of(b))) {
            for &other in &same[1..] {
                job.poll_at(copies.len() * 64 + 63)?;
                if let Some(is_reversed) = self.as_copies(same[0], other, job)? {
                    copies.try_push((same[0], other, is_reversed))?;
                }
            }
        }
        for &(kept, copy, is_reversed) in &copies {
            self.drop_copy(kept, copy, is_reversed)?;
        }
        Ok(!copies.is_empty())
    }

    fn drop_copy(&mut self, kept: u32, copy: u32, is_reversed: bool) -> Result<()> {
        let dropped = &mut self.patches[copy as usize];
        (dropped.is_pending, dropped.copy_of) = (false, Some((kept, is_reversed)));
        let (share, is_restored) = (dropped.measures.vote / dropped.measures.area, dropped.is_restored);
        let is_two_sided = dropped.is_two_sided;
        let patch = &mut self.patches[kept as usize];
        // Two meshes of a face have different areas, but back to back they must not vote.
        let vote = if share.is_finite() { share * patch.measures.area } else { 0.0 };
        let (own, vote) = (patch.measures.vote, if is_reversed { -vote } else { vote });
        patch.is_two_sided |= is_two_sided || own * vote < -(patch.measures.area * patch.measures.area) / 2.0;
        patch.measures.vote = if patch.is_two_sided { 0.0 } else { own + vote };
        patch.was_doubled = true;
        patch.is_restored &= is_restored;
        self.copies.try_push([copy, kept])
    }

    /// The pairs of pending patches that run the same way along nearly all of each other's boundary.
    fn nearly_same_seams(&self, job: &Job) -> Result<Vec<[u32; 2]>> {
        let mut boundaries = memory::filled(0.0, self.patches.len())?;
        let (mut shared, mut ends) = (Vec::new(), Vec::<(u32, bool)>::new());
        self.each_seam(job, |radial_cycle| {
            let [from, to] = self.edge(&radial_cycle[0]).ends.map(|end| self.faces.point(end));
            let length = from.distance(to);
            // A patch that runs both ways along a seam does not end there.
            job.sort_by_key(radial_cycle, |entry| (entry.patch, entry.is_forward))?;
            ends.clear();
            for own in radial_cycle.chunk_by(|a, b| a.patch == b.patch) {
                let forward = own.iter().filter(|entry| entry.is_forward).count();
                if 2 * forward != own.len() {
                    let (patch, is_forward) = (own[0].patch, 2 * forward > own.len());
                    boundaries[patch as usize] += length;
                    for &(other, way) in ends.iter().rev().take(MAX_AT_A_SEAM) {
                        if way == is_forward {
                            shared.try_push(([other, patch], length))?;
                        }
                    }
                    ends.try_push((patch, is_forward))?;
                }
            }
            Ok(())
        })?;
        job.sort_by(&mut shared, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        let is_most = |run: &&[([u32; 2], f64)]| {
            let length: f64 = run.iter().map(|entry| entry.1).sum();
            run[0].0.iter().all(|&patch| length >= boundaries[patch as usize] * (1.0 - MAX_UNSHARED))
        };
        job.collect(shared.chunk_by(|a, b| a.0 == b.0).filter(is_most).map(|run| run[0].0))
    }

    /// Disjoint pairs of copies that face the same way, and whose boundaries may part at small openings. One
    /// scrap or stitch that only one copy has is enough for that. The one to keep comes first.
    fn ragged_copies(&self, job: &Job) -> Result<Vec<[u32; 2]>> {
        let (mut pairs, mut is_paired) = (Vec::new(), memory::filled(false, self.patches.len())?);
        for [a, b] in self.nearly_same_seams(job)? {
            job.poll()?;
            let [first, other] = [a, b].map(|patch| &self.patches[patch as usize].measures);
            if is_paired[a as usize] || is_paired[b as usize] || first.facing() != other.facing() {
                continue;
            }
            let pair = [(b, other.vote < 0.0), (a, other.vote >= 0.0)];
            if let Some(Closed { measures, .. }) =
                self.close(&pair, &self.boundary(&pair, job)?, false, job)?
                && measures.area <= (first.area + other.area) * (1.0 + MAX_SCRAPS)
                && self.is_flat(&pair, &measures, job)?
            {
                pairs.try_push(if self.is_above(b, a) { [b, a] } else { [a, b] })?;
                (is_paired[a as usize], is_paired[b as usize]) = (true, true);
            }
        }
        Ok(pairs)
    }

    /// Where the patches of a connected set come in pairs, but for scraps, keeps one of each pair. This finds the repeated
    /// surfaces whose copies have different triangles, which `repeats` cannot.
    pub fn halve_ragged_repeats(&mut self, job: &Job) -> Result<()> {
        let pairs = self.ragged_copies(job)?;
        if pairs.is_empty() {
            return Ok(());
        }
        let mut connected = self.connected(job)?;
        // For each set, the area in pairs less the least that it needs.
        let mut surplus = memory::filled(0.0, self.patches.len())?;
        let shares = self.pending().map(|patch| (patch, MAX_SCRAPS - 1.0));
        for (step, (patch, share)) in shares.chain(pairs.iter().flatten().map(|&at| (at, 1.0))).enumerate() {
            job.poll_at(step)?;
            surplus[connected.root(patch) as usize] += share * self.patches[patch as usize].measures.area;
        }
        let mut whole = pairs.into_iter().filter(|pair| surplus[connected.root(pair[0]) as usize] >= 0.0);
        whole.try_for_each(|[kept, copy]| self.drop_copy(kept, copy, false))
    }

    /// `drop_copies` for the `ragged_copies`.
    pub fn drop_ragged_copies(&mut self, job: &Job) -> Result<bool> {
        let pairs = self.ragged_copies(job)?;
        pairs.iter().try_for_each(|&[kept, copy]| self.drop_copy(kept, copy, false))?;
        Ok(!pairs.is_empty())
    }

    /// Joins the patches that carry on from each other without a crease, as the pieces of one face do.
    pub fn smooth_sets(&self, patches: &[u32], job: &Job) -> Result<UnionFind> {
        let mut uses = memory::collect(patches.iter().flat_map(|&patch| self.uses_of(patch)))?;
        job.sort_by_key(&mut uses, |entry| (entry.seam, entry.side))?;
        let (mut sets, mut poll) = (UnionFind::new(self.patches.len())?, CancelPoll::new(job));
        for at_seam in uses.chunk_by(|a, b| a.seam == b.seam) {
            for (at, a) in at_seam.iter().enumerate() {
                for b in at_seam[..at].iter().take(MAX_AT_A_SEAM) {
                    poll.count(16)?;
                    if self.faces.conormal(a.side).0.dot(self.faces.conormal(b.side).0) < -SMOOTH {
                        sets.union(a.patch, b.patch);
                    }
                }
            }
        }
        Ok(sets)
    }

    /// The copy of a solid's face may be the face of an open solid beside it. So copies that border what is left
    /// over in the air become pending again, as do the sheets that they border. Says whether there are any.
    pub fn restore_copies(
        &mut self,
        sets: &Sheets,
        sheets: &mut Sheets,
        shells: &Shells,
        job: &Job,
    ) -> Result<bool> {
        let (mut is_left, mut poll) = (memory::filled(false, self.patches.len())?, CancelPoll::new(job));
        let left = self.pending().chain(sheets.iter().flatten().map(|entry| entry.0));
        left.for_each(|patch| is_left[patch as usize] = true);
        if !is_left.contains(&true) {
            return Ok(false);
        }
        let has_leftovers = self.exposed_seams(sets, &is_left, shells, job)?;
        let copies = self.copies.iter().filter(|[_, kept]| !is_left[*kept as usize]).map(|pair| pair[0]);
        let copies = memory::collect(copies)?;
        let (mut faces, mut is_wanted) =
            (self.smooth_sets(&copies, job)?, memory::filled(false, self.patches.len())?);
        for &copy in &copies {
            poll.count(1 + self.seams_of(copy).count())?;
            is_wanted[faces.root(copy) as usize] |=
                self.seams_of(copy).any(|seam| has_leftovers[seam as usize]);
        }
        let mut has_restored = memory::filled(false, self.seams.len())?;
        for copy in copies.into_iter().filter(|&copy| is_wanted[faces.root(copy) as usize]) {
            poll.count(1 + self.seams_of(copy).count())?;
            self.seams_of(copy).for_each(|seam| has_restored[seam as usize] = true);
            let patch = &mut self.patches[copy as usize];
            (patch.is_pending, patch.is_restored) = (true, true);
        }
        for chain in std::mem::take(sheets) {
            poll.count(16 * chain.len())?;
            if chain.iter().flat_map(|it| self.uses_of(it.0)).any(|entry| has_restored[entry.seam as usize]) {
                chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_pending = true);
            } else {
                sheets.try_push(chain)?;
            }
        }
        Ok(has_restored.contains(&true))
    }
}
