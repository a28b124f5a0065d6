//! Recovers solids that overlap and share edges. Pairing and cells assume that faces do not cross, so they may
//! join one such solid to the reverse of another, or take its faces for sheets or partitions.

use super::closure::{Closed, chains};
use super::complex::{Chain, PatchComplex, Sheets};
use super::shell::{NO_SOURCE, Shells};
use super::shell_index::{FAR_PROBE, ShellIndex};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Triangle, two_to};
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;

/// Circuits are sought among no more patches than this at a time, which keeps the work linear.
const MAX_PATCHES: usize = 256;
/// This many faces of a chain are sampled.
const SAMPLES: usize = 32;
/// A circuit is a room if it has this fraction of its area from the outsides of other shells.
const MAX_BORROWED: f64 = 0.625;

type Solid = (Vec<(u32, bool)>, Closed);

impl PatchComplex<'_> {
    /// Pairs of points, just behind and just in front of the chain's faces. A face that leaves a solid mostly
    /// does so at a corner, so most are near one.
    pub fn samples(&self, chain: &Chain) -> Result<Vec<[DVec3; 2]>> {
        let (count, mut points) = (self.triangles(chain).count(), Vec::new());
        let error = self.measures(chain).error();
        for Triangle([a, b, c]) in self.triangles(chain).step_by(count.div_ceil(SAMPLES)) {
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            let perimeter = a.distance(b) + b.distance(c) + c.distance(a);
            let incentre = a + ((b - a) * a.distance(c) + (c - a) * a.distance(b)) / perimeter;
            let inradius = twice_area / perimeter;
            // The step is far less than the inset, so that a point behind a sharp edge is still within it.
            let step = 2.0 * error + inradius * two_to(-18);
            for corner in [a, b, c, incentre].into_iter().filter(|_| step < inradius) {
                let point = corner.lerp(incentre, (3.0 * step / inradius).clamp(two_to(-8), 1.0));
                points.try_push([point - normal * step, point + normal * step])?;
            }
        }
        Ok(points)
    }

    /// An index of the chain's faces, closed along their stitches, and of some caps.
    pub fn index(
        &self,
        chain: &Chain,
        caps: impl Iterator<Item = [u32; 3]>,
        job: &Job,
    ) -> Result<ShellIndex> {
        let (mut triangles, mut poll) = (memory::collect(caps)?, CancelPoll::new(job));
        for (face, is_reversed) in self.faces_of(chain) {
            poll.count(16)?;
            self.stitched_face(face, is_reversed, &mut |corners| triangles.try_push(corners))?;
        }
        let placed = |corners: &[u32; 3]| (Triangle(corners.map(|at| self.faces.point(at))), 0.0);
        ShellIndex::new(triangles.iter().map(placed), job)
    }

    /// Whether some face has nothing of the closed chain on either side, as where one solid is taken from
    /// another that it leaves or is flush with.
    pub fn cancels(&self, chain: &Chain, closed: &Closed, job: &Job) -> Result<bool> {
        let (index, mut poll) = (self.index(chain, closed.caps(), job)?, CancelPoll::new(job));
        let is_inside_out = closed.measures.volume < 0.0;
        for sides in self.samples(chain)? {
            let winding = index.winding(sides[usize::from(is_inside_out)], &mut poll)?;
            if winding == 0 || (winding < 0) != is_inside_out {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes a shell of a chain that the rules have found, unless it cancels. `recover` takes those.
    pub fn accept(&mut self, chain: &Chain, closed: Closed, shells: &mut Shells, job: &Job) -> Result<()> {
        if !(2..=MAX_PATCHES).contains(&chain.len()) || !self.cancels(chain, &closed, job)? {
            self.take(chain, closed, shells)
        } else if let Some(halves) = self.solids_on_one_rim(chain, job)? {
            halves.into_iter().try_for_each(|(half, closed)| self.take(&half, closed, shells))
        } else if closed.caps().next().is_none() {
            chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_pending = false);
            self.cancelling.try_push(memory::copied(chain)?)
        } else {
            self.take(chain, closed, shells)
        }
    }

    /// Two open solids with one rim look like one shell, part of which is flipped.
    fn solids_on_one_rim(&self, chain: &Chain, job: &Job) -> Result<Option<[Solid; 2]>> {
        let solid = |is_flipped: bool| -> Result<Option<Solid>> {
            let faces_so = |entry: &(u32, bool)| (self.measures(&[*entry]).vote < 0.0) == is_flipped;
            let half = memory::collect(chain.iter().copied().filter(faces_so))?;
            let boundary = self.boundary(&half, job)?;
            if boundary.is_empty() || half.len() == chain.len() {
                return Ok(None);
            }
            // An opening that other faces meet is no rim.
            let is_rim = |seam| self.all_uses(seam).len() <= 2;
            Ok(match self.close(&half, &boundary, false, job)? {
                Some(closed)
                    if boundary.iter().all(|entry| is_rim(entry.seam))
                        && !closed.measures.is_flat()
                        && !self.cancels(&half, &closed, job)? =>
                {
                    Some((half, closed))
                }
                _ => None,
            })
        };
        Ok(solid(false)?.zip(solid(true)?).map(Into::into))
    }

    /// Finds the solids that the chains which cancel are made of, and those whose faces were left in the air.
    /// They may borrow faces from other shells. `sets` has each set of patches that seams connect.
    pub fn recover(
        &mut self,
        sets: &Sheets,
        sheets: &mut Sheets,
        shells: &mut Shells,
        job: &Job,
    ) -> Result<()> {
        let cancelling = std::mem::take(&mut self.cancelling);
        let mut is_loose = memory::filled(false, self.patches.len())?;
        cancelling.iter().flatten().for_each(|entry| is_loose[entry.0 as usize] = true);
        let mut visits = memory::filled(u32::MAX, self.patches.len())?;
        let mut is_left = memory::filled(false, self.patches.len())?;
        for set in sets.iter().filter(|set| set.len() > 1) {
            job.poll()?;
            let is_spare = |patch: &u32| {
                (is_loose[*patch as usize] || self.patches[*patch as usize].copy_of.is_none())
                    && self.shell_of(*patch, shells).is_none()
            };
            let spare = memory::collect(set.iter().map(|entry| entry.0).filter(is_spare))?;
            if spare.is_empty() {
                continue;
            }
            let mut taken = memory::collect(self.index_of_shells(set, shells, job)?)?;
            for &patch in &spare {
                is_loose[patch as usize] =
                    is_loose[patch as usize] || self.is_in_the_air(patch, &taken, FAR_PROBE, job)?;
            }
            let (of_shells, before) = (taken.len(), shells.measures.len());
            for &start in &spare {
                if is_loose[start as usize] && visits[start as usize] == u32::MAX {
                    let mut patches = self.neighbourhood(start, &is_loose, &mut visits, job)?;
                    let area = |patch: u32| self.patches[patch as usize].measures.area.to_bits();
                    job.sort_by_key(&mut patches, |&patch| (!is_loose[patch as usize], area(patch), patch))?;
                    self.take_circuits(&patches, &is_loose, &mut taken, shells, job)?;
                    taken.truncate(of_shells);
                }
            }
            let has_more = shells.measures.len() > before;
            if has_more {
                taken = memory::collect(self.index_of_shells(set, shells, job)?)?;
            }
            for patch in spare.into_iter().filter(|&patch| is_loose[patch as usize]) {
                is_left[patch as usize] = self.shell_of(patch, shells).is_none()
                    && (!has_more || self.is_in_the_air(patch, &taken, FAR_PROBE, job)?);
            }
        }
        self.close_with_shared_faces(&is_left, shells, job)?;
        let mut is_exposed = is_loose;
        for chain in cancelling {
            chain.iter().for_each(|entry| is_exposed[entry.0 as usize] = false);
            if chain.iter().all(|&(patch, _)| self.shell_of(patch, shells).is_none())
                && let Some(closed) = self.close(&chain, &[], true, job)?
            {
                self.take(&chain, closed, shells)?;
            }
        }
        sheets.iter_mut().for_each(|chain| chain.retain(|entry| self.shell_of(entry.0, shells).is_none()));
        sheets.iter().flatten().for_each(|entry| is_exposed[entry.0 as usize] = false);
        // What was taken for a partition, but is in the air, is not dropped.
        for patch in (0..self.patches.len() as u32).filter(|&patch| is_exposed[patch as usize]) {
            self.patches[patch as usize].is_pending = self.shell_of(patch, shells).is_none();
        }
        Ok(())
    }

    /// For each seam, whether it is on a connected surface of the patches that are left, and some of that is in the
    /// air. A surface that lies wholly within the `shells` can add nothing to them.
    pub fn exposed_seams(
        &self,
        sets: &Sheets,
        is_left: &[bool],
        shells: &Shells,
        job: &Job,
    ) -> Result<Vec<bool>> {
        let (mut surfaces, mut poll) = (UnionFind::new(self.patches.len())?, CancelPoll::new(job));
        let mut left_at = memory::filled(None, self.seams.len())?;
        for patch in (0..self.patches.len() as u32).filter(|&patch| is_left[patch as usize]) {
            for entry in self.uses_of(patch) {
                poll.count(4)?;
                surfaces.union(patch, *left_at[entry.seam as usize].get_or_insert(patch));
            }
        }
        let mut is_exposed = memory::filled(false, self.patches.len())?;
        for set in sets.iter().filter(|set| set.len() > 1 && set.iter().any(|it| is_left[it.0 as usize])) {
            let taken = self.index_of_shells(set, shells, job)?;
            for &(patch, _) in set.iter().filter(|entry| is_left[entry.0 as usize]) {
                let is_exposed = &mut is_exposed[surfaces.root(patch) as usize];
                *is_exposed = *is_exposed || self.is_in_the_air(patch, taken.as_slice(), FAR_PROBE, job)?;
            }
        }
        job.collect(left_at.into_iter().map(|at| at.is_some_and(|at| is_exposed[surfaces.root(at) as usize])))
    }

    /// Whether some part of a patch has none of the `taken` shells on either side.
    pub fn is_in_the_air(&self, patch: u32, taken: &[ShellIndex], probe: f64, job: &Job) -> Result<bool> {
        let mut poll = CancelPoll::new(job);
        job.poll()?;
        for [behind, ahead] in self.samples(&[(patch, false)])? {
            if !(holds(taken, behind, &mut poll)? || holds(taken, ahead, &mut poll)?) {
                return Ok(true);
            }
        }
        // A face may span a hole in the shells between its samples, as a lid does over a bore.
        let reach = self.patches[patch as usize].measures.reach();
        for facet in self.triangles(&[(patch, false)]).map(Facet::new) {
            let step = facet.normal * reach;
            for shells in taken {
                for point in shells.probes(&facet, probe, reach, &mut poll)? {
                    if !(holds(taken, point - step, &mut poll)? || holds(taken, point + step, &mut poll)?) {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// One index of all the shells that a connected set of patches is in.
    fn index_of_shells(&self, set: &Chain, shells: &Shells, job: &Job) -> Result<Option<ShellIndex>> {
        let members = set.iter().filter_map(|&(at, _)| self.shell_of(at, shells).map(|it| (it.0, at, it.1)));
        let own = chains(memory::collect(members)?, job)?;
        let caps = own.iter().filter_map(|chain| self.shell_of(chain[0].0, shells)).flat_map(|(shell, _)| {
            // Only earlier tries have left fills out of order, and those are of earlier shells.
            let from = &shells.fills[shells.fills.partition_point(|fill| fill.shell < shell)..];
            from.iter().take_while(move |fill| fill.shell == shell).filter(|fill| fill.source == NO_SOURCE)
        });
        let all = memory::collect(own.iter().flatten().copied())?;
        (!all.is_empty()).then(|| self.index(&all, caps.map(|fill| fill.corners), job)).transpose()
    }

    /// The patches that are fewest seams from `start`. `visits` has the last start that reached each.
    fn neighbourhood(
        &self,
        start: u32,
        is_loose: &[bool],
        visits: &mut [u32],
        job: &Job,
    ) -> Result<Vec<u32>> {
        let (mut patches, mut next, mut poll) = (memory::copied(&[start])?, 0, CancelPoll::new(job));
        visits[start as usize] = start;
        while let Some(&patch) = patches.get(next).filter(|_| patches.len() < MAX_PATCHES) {
            for other in
                self.uses_of(patch).flat_map(|entry| self.all_uses(entry.seam).iter().take(MAX_PATCHES))
            {
                poll.count(2)?;
                let visit = &mut visits[other.patch as usize];
                let is_new = *visit == u32::MAX || (*visit != start && !is_loose[other.patch as usize]);
                if is_new && patches.len() < MAX_PATCHES {
                    *visit = start;
                    patches.try_push(other.patch)?;
                }
            }
            next += 1;
        }
        Ok(patches)
    }

    /// Takes the circuits that have a loose patch and add to what is `taken`, the smallest first.
    fn take_circuits(
        &mut self,
        patches: &[u32],
        is_loose: &[bool],
        taken: &mut Vec<ShellIndex>,
        shells: &mut Shells,
        job: &Job,
    ) -> Result<()> {
        let mut solids = Vec::new();
        for mut chain in self.circuits(patches, job)? {
            job.poll()?;
            let is_inside_out = self.measures(&chain).volume < 0.0;
            chain.iter_mut().for_each(|entry| entry.1 ^= is_inside_out);
            // A room has its walls from the outsides of the solids round it.
            let is_wall = |&&(patch, way): &&(u32, bool)| {
                let kept = self.patches[patch as usize].copy_of.unwrap_or((patch, false));
                self.shell_of(kept.0, shells).is_some_and(|shell| shell.1 != (way != kept.1))
            };
            let walls: f64 = chain.iter().filter(is_wall).map(|&entry| self.measures(&[entry]).area).sum();
            if chain.iter().any(|entry| is_loose[entry.0 as usize])
                && let Some(closed) = self.close(&chain, &[], true, job)?
                && walls < MAX_BORROWED * closed.measures.area
                && !self.is_flat(&chain, &closed.measures, job)?
            {
                solids.try_push((self.cancels(&chain, &closed, job)?, chain, closed))?;
            }
        }
        let volume = |closed: &Closed| closed.measures.volume.to_bits();
        job.sort_by(&mut solids, |a, b| (a.0, volume(&a.2), &a.1).cmp(&(b.0, volume(&b.2), &b.1)))?;
        let mut poll = CancelPoll::new(job);
        for (_, chain, mut closed) in solids {
            let mut adds_material = false;
            let index = self.index(&chain, std::iter::empty(), job)?;
            for point in self.samples(&chain)?.into_iter().flatten() {
                adds_material =
                    adds_material || (index.encloses(point, &mut poll)? && !holds(taken, point, &mut poll)?);
            }
            if adds_material {
                let lenders = chain.iter().filter_map(|&(patch, way)| {
                    self.shell_of(patch, shells).filter(|shell| shell.1 == way).map(|shell| shell.0)
                });
                closed.lenders = memory::collect(lenders)?;
                taken.try_push(index)?;
                chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_restored = false);
                self.take(&chain, closed, shells)?;
            }
        }
        Ok(())
    }
}

fn holds(shells: &[ShellIndex], point: DVec3, poll: &mut CancelPoll) -> Result<bool> {
    shells.iter().try_fold(false, |is_held, shell| Ok(is_held || shell.encloses(point, poll)?))
}
