//! Stitches a cracked solid without the second meshes of its faces. With them, wide stitches may join the wrong
//! faces and leave it open.

use super::state::Analysis;
use super::stitching::Stitched;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::chord_error::SHARPEST_BEND;
use crate::topology::closure::chains;
use crate::topology::copies::MAX_AT_A_SEAM;
use crate::topology::doubles::Doubles;
use crate::topology::edges::{Edges, FOLDED, HalfEdge};
use crate::topology::shell::{Declared, Role, Shells};
use crate::union_find::UnionFind;

/// Faces whose heights from an edge are within this ratio are of one size.
const ALIKE: f64 = 1.0 + 1.0 / 64.0;

/// Faces, each with the set that wide stitches connect it to.
struct SecondMeshes {
    faces: Vec<(u32, u32)>,
    /// The faces that those are the reverse sides of.
    two_sided: Vec<(u32, u32)>,
}

impl Analysis<'_> {
    /// `close_cracks`, and again where that leaves a surface open which closes without its second meshes. Those
    /// are then judged as they would be beside a solid without cracks. Returns the faces of each sheet.
    pub(super) fn close_cracks_despite_second_meshes(
        &mut self,
        edges: Option<Edges>,
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Vec<Vec<u32>>> {
        let (mut pending, vertex_error) =
            (memory::copied(&self.pending)?, memory::copied(&self.vertex_error)?);
        let first_shell = self.shells.measures.len();
        let Stitched { sheets, wide_sets: mut open } = self.close_cracks(edges, components, declared)?;
        if open.is_empty() || declared == Declared::Sheet {
            return Ok(sheets);
        }
        let is_open = self.open_sets(&open, &sheets)?;
        open.retain(|&(_, set)| is_open[set as usize]);
        let SecondMeshes { faces: mut second, mut two_sided } = self.second_meshes(&open, &vertex_error)?;
        if second.is_empty() {
            return Ok(sheets);
        }
        let mut has_second = memory::filled(false, is_open.len())?;
        second.iter().for_each(|&(_, set)| has_second[set as usize] = true);
        open.retain(|entry| has_second[entry.1 as usize] && second.binary_search(entry).is_err());
        let mut trial = Analysis {
            corners: self.corners[..].into(),
            pending: memory::collect(open.iter().map(|entry| entry.0))?,
            shells: Shells::new(self.corners.len())?,
            vertex_error: memory::copied(&vertex_error)?,
            normals: memory::copied(&self.normals)?,
            collapsed: Vec::new(),
            two_sided: Vec::new(),
            ..*self
        };
        let left = trial.close_cracks(None, components, Declared::default())?.sheets;
        let is_open = trial.open_sets(&open, &left)?;
        second.retain(|&(_, set)| !is_open[set as usize]);
        two_sided.retain(|&(_, set)| !is_open[set as usize]);
        if second.is_empty() {
            return Ok(sheets);
        }

        // The shells before these were closed as they stood.
        let Shells { mut roles, mut measures, .. } = std::mem::take(&mut self.shells);
        pending.iter().for_each(|&face| roles[face as usize] = Role::NONE);
        measures.truncate(first_shell);
        (self.shells, self.vertex_error) = (Shells { roles, measures, ..Shells::default() }, vertex_error);
        two_sided.into_iter().try_for_each(|(face, _)| self.two_sided.try_push(face))?;
        let second = memory::collect(second.into_iter().map(|entry| entry.0))?;
        pending.retain(|face| second.binary_search(face).is_err());
        let (mut sheets, mut collapsed) = (Vec::new(), Vec::new());
        for faces in [pending, second] {
            self.pending = faces;
            let found = self.close_cracks(None, components, declared)?.sheets;
            found.into_iter().try_for_each(|sheet| sheets.try_push(sheet))?;
            self.collapsed.drain(..).try_for_each(|face| collapsed.try_push(face))?;
        }
        self.collapsed = collapsed;
        Ok(sheets)
    }

    /// For each set, whether one of its `faces` is in a sheet or a capped shell.
    fn open_sets(&self, faces: &[(u32, u32)], sheets: &[Vec<u32>]) -> Result<Vec<bool>> {
        let (is_capped, count) = (self.shells.are_open()?, self.corners.len());
        let (mut is_in_sheet, mut is_open) = (memory::filled(false, count)?, memory::filled(false, count)?);
        sheets.iter().flatten().for_each(|&face| is_in_sheet[face as usize] = true);
        for &(face, set) in faces {
            let shell = self.shells.roles[face as usize].shell();
            is_open[set as usize] |=
                is_in_sheet[face as usize] || shell.is_some_and(|(shell, _)| is_capped[shell as usize]);
        }
        Ok(is_open)
    }

    /// The patches among `faces` that lie on another. A patch is faces that may stand for one smooth surface.
    fn second_meshes(&self, faces: &[(u32, u32)], vertex_error: &[f64]) -> Result<SecondMeshes> {
        let (job, mut found) = (self.job, SecondMeshes { faces: Vec::new(), two_sided: Vec::new() });
        if faces.is_empty() {
            return Ok(found);
        }
        let numbers = memory::collect(faces.iter().map(|entry| entry.0))?;
        let mut sets = self.join_alike(&numbers)?;
        let members = numbers.iter().map(|&face| {
            let (root, is_reversed) = sets.find(face);
            (root, face, is_reversed)
        });
        let patches = chains(job.collect(members)?, job)?;
        let doubles = Doubles::of_patches(self.faces(), &patches, vertex_error, job)?;
        let with_sets = |patch: usize| {
            patches[patch].iter().map(|&(face, _)| faces[numbers.partition_point(|&other| other < face)])
        };
        for patch in 0..patches.len() {
            job.poll()?;
            if let Some((original, is_back)) = doubles.original_of_patch(patch)? {
                with_sets(patch).try_for_each(|entry| found.faces.try_push(entry))?;
                with_sets(original)
                    .filter(|_| is_back)
                    .try_for_each(|entry| found.two_sided.try_push(entry))?;
            }
        }
        job.sort_by(&mut found.faces, Ord::cmp)?;
        Ok(found)
    }

    /// Joins the faces that carry on from each other. Where two meshes share an edge, each goes on with the face
    /// most like its last, so that it keeps the bends that show its chord error. Flat ones end there.
    fn join_alike(&self, faces: &[u32]) -> Result<UnionFind> {
        let edges = Edges::new(self.positions.len(), &self.corners, faces, |side| [side], self.job)?;
        let (mut sets, mut pairs) = (UnionFind::new(self.corners.len())?, Vec::new());
        edges.each(self.job, |(_, uses)| {
            for (at, a) in uses.iter().enumerate().filter(|_| uses.len() <= MAX_AT_A_SEAM) {
                let least = if uses.len() > 2 { -FOLDED } else { f64::MIN };
                let carries_on =
                    |b: &&HalfEdge| (least..=-SHARPEST_BEND).contains(&a.cosine_to(**b, &self.normals));
                for b in uses[..at].iter().filter(carries_on) {
                    let [own, its] = [a, b].map(|half| self.faces().conormal(half.side()).1);
                    let (ratio, is_flip) = (own.max(its) / own.min(its), a.is_forward() == b.is_forward());
                    pairs.try_push((ratio > ALIKE, is_flip, ratio.to_bits(), *a, *b))?;
                }
            }
            while let Some(&(_, is_flip, _, a, b)) = pairs.iter().min() {
                sets.join(a.face(), b.face(), is_flip);
                pairs.retain(|pair| ![a, b].contains(&pair.3) && ![a, b].contains(&pair.4));
            }
            Ok(())
        })?;
        Ok(sets)
    }
}
