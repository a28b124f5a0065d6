//! Stitches a cracked solid without the second meshes of its faces. With them, wide stitches may join the wrong
//! faces and leave it open, and two meshes of a sheet may seem to enclose something.

use super::state::Analysis;
use super::stitching::{Stitched, WIDTH_SCALES};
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
type SetFaces = Vec<(u32, u32)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closure {
    Closed,
    Capped,
    /// Several capped shells.
    Split,
    Open,
    /// Its shells are only the spaces between two meshes of a curved face.
    Slivers,
}

/// A patch that lies on another.
struct SecondMesh {
    faces: SetFaces,
    /// That other, if the two are of one extent and back to back.
    back: SetFaces,
}

impl Analysis<'_> {
    /// `close_cracks`, and again where that leaves a surface open which closes better without its second meshes. Those
    /// are then judged as they would be beside a solid without cracks. Returns the faces of each sheet.
    pub(super) fn close_cracks_despite_second_meshes(
        &mut self,
        edges: Option<Edges>,
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Vec<Vec<u32>>> {
        let (vertex_error, first_shell) = (memory::copied(&self.vertex_error)?, self.shells.measures.len());
        let Stitched { sheets, in_doubt: mut open } =
            self.close_cracks(edges, &WIDTH_SCALES, components, declared)?;
        if open.is_empty() || declared == Declared::Sheet {
            return Ok(sheets);
        }
        let mut before = self.closures(&open, Closure::Closed)?;
        open.retain(|&(_, set)| before[set as usize] != Closure::Closed);
        let mut meshes = self.second_meshes(&open)?;
        self.mark_slivers(&open, &meshes, &mut before)?;
        // Of two that are back to back, the solid must have the one that faces as it does.
        for may_swap in [true, false] {
            if meshes.is_empty() {
                return Ok(sheets);
            }
            let shells = self.close_without(&mut meshes, (&open, &before), &vertex_error, components)?;
            let faces_against = |(face, _): (u32, u32)| {
                let (shell, faces_in) = shells.roles[face as usize].shell()?;
                Some(shells.measures[shell as usize].facing() == if faces_in { 1 } else { -1 })
            };
            let mut has_swapped = false;
            for mesh in meshes.iter_mut().filter(|_| may_swap) {
                if mesh.back.first().copied().and_then(faces_against) == Some(true) {
                    std::mem::swap(&mut mesh.faces, &mut mesh.back);
                    has_swapped = true;
                }
            }
            if !has_swapped {
                break;
            }
        }
        if meshes.is_empty() {
            return Ok(sheets);
        }

        // The shells before these were closed as they stood.
        let Shells { mut roles, mut measures, .. } = std::mem::take(&mut self.shells);
        self.stitched.iter().for_each(|&face| roles[face as usize] = Role::NONE);
        measures.truncate(first_shell);
        (self.shells, self.vertex_error) = (Shells { roles, measures, ..Shells::default() }, vertex_error);
        let second = self.faces_of(&meshes)?;
        let rest = self.stitched.iter().copied().filter(|face| second.binary_search(face).is_err());
        let rest = self.job.collect(rest)?;
        // Wide stitches would make a rival solid of them. A sheet among them lies on a solid, and so is nothing.
        self.pending = second;
        self.close_cracks(None, &WIDTH_SCALES[1..], components, declared)?;
        self.pending = rest;
        Ok(self.close_cracks(None, &WIDTH_SCALES, components, declared)?.sheets)
    }

    /// For each set, the worst that has become of its `faces`. Those that were dropped count as `if_dropped`,
    /// unless they are two-sided, as a joint is.
    fn closures(&self, faces: &[(u32, u32)], if_dropped: Closure) -> Result<Vec<Closure>> {
        let (mut is_capped, mut worst) =
            (self.shells.are_open()?, memory::filled(Closure::Closed, self.corners.len())?);
        self.shells.doubles.iter().for_each(|&[shell, _]| is_capped[shell as usize] = false);
        let (mut first_capped, mut is_joint) =
            (memory::filled(None, worst.len())?, memory::filled(false, worst.len())?);
        self.two_sided.iter().for_each(|&face| is_joint[face as usize] = true);
        for (step, &(face, set)) in faces.iter().enumerate() {
            self.job.poll_at(step)?;
            worst[set as usize] = worst[set as usize].max(match self.shells.roles[face as usize].shell() {
                Some((shell, _)) if is_capped[shell as usize] => {
                    match *first_capped[set as usize].get_or_insert(shell) == shell {
                        true => Closure::Capped,
                        false => Closure::Split,
                    }
                }
                Some(_) => Closure::Closed,
                None if self.collapsed.binary_search(&face).is_ok() => Closure::Closed,
                None if self.pending.binary_search(&face).is_ok() => Closure::Open,
                None if is_joint[face as usize] => Closure::Closed,
                None => if_dropped,
            });
        }
        Ok(worst)
    }

    /// Marks the sets that have a curved second mesh in a sliver, and no other shells than slivers.
    fn mark_slivers(
        &self,
        faces: &[(u32, u32)],
        meshes: &[SecondMesh],
        closures: &mut [Closure],
    ) -> Result<()> {
        let is_sliver = self.shells.are_slivers(self.positions)?;
        let is_in_sliver =
            |face: u32| self.shells.roles[face as usize].shell().map(|it| is_sliver[it.0 as usize]);
        let mut has_solid = memory::filled(false, closures.len())?;
        faces.iter().for_each(|&(face, set)| has_solid[set as usize] |= is_in_sliver(face) == Some(false));
        for SecondMesh { faces, .. } in meshes {
            let (first, set) = (self.normals[faces[0].0 as usize], faces[0].1 as usize);
            if !has_solid[set]
                && faces.iter().any(|&(face, _)| is_in_sliver(face) == Some(true))
                && faces.iter().any(|&(face, _)| self.normals[face as usize].dot(first).abs() < FOLDED)
            {
                closures[set] = Closure::Slivers;
            }
        }
        Ok(())
    }

    fn faces_of(&self, meshes: &[SecondMesh]) -> Result<Vec<u32>> {
        let mut faces = self.job.collect(meshes.iter().flat_map(|mesh| &mesh.faces).map(|entry| entry.0))?;
        self.job.sort_by(&mut faces, Ord::cmp)?;
        faces.dedup();
        Ok(faces)
    }

    /// The shells that the `open` faces make without the `meshes`. Only the meshes of those sets are retained
    /// that are then nearer to closed than `before`.
    fn close_without(
        &self,
        meshes: &mut Vec<SecondMesh>,
        (open, before): (&[(u32, u32)], &[Closure]),
        vertex_error: &[f64],
        components: &mut UnionFind,
    ) -> Result<Shells> {
        let (second, mut is_wanted) = (self.faces_of(meshes)?, memory::filled(false, self.corners.len())?);
        meshes.iter().for_each(|mesh| is_wanted[mesh.faces[0].1 as usize] = true);
        let rest =
            open.iter().filter(|(face, set)| is_wanted[*set as usize] && second.binary_search(face).is_err());
        let rest = self.job.collect(rest.copied())?;
        let mut trial = Analysis {
            corners: self.corners[..].into(),
            pending: memory::collect(rest.iter().map(|entry| entry.0))?,
            shells: Shells::new(self.corners.len())?,
            vertex_error: memory::copied(vertex_error)?,
            normals: memory::copied(&self.normals)?,
            stitched: Vec::new(),
            collapsed: Vec::new(),
            two_sided: memory::collect(meshes.iter().flat_map(|mesh| &mesh.back).map(|entry| entry.0))?,
            ..*self
        };
        trial.close_cracks(None, &WIDTH_SCALES, components, Declared::default())?;
        trial.shells.measures = trial.measures_without(&trial.two_sided)?;
        let after = trial.closures(&rest, Closure::Open)?;
        meshes.retain(|mesh| after[mesh.faces[0].1 as usize] < before[mesh.faces[0].1 as usize]);
        Ok(trial.shells)
    }

    /// The patches among `faces` that lie on another. A patch is faces that may stand for one smooth surface.
    fn second_meshes(&self, faces: &[(u32, u32)]) -> Result<Vec<SecondMesh>> {
        let (job, mut found) = (self.job, Vec::new());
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
        let doubles = Doubles::of_patches(self.faces(), &patches, &self.vertex_error, job)?;
        let with_sets = |patch: usize| {
            patches[patch].iter().map(|&(face, _)| faces[numbers.partition_point(|&other| other < face)])
        };
        for patch in 0..patches.len() {
            job.poll()?;
            if let Some((original, is_back)) = doubles.original_of_patch(patch)? {
                let back = memory::collect(with_sets(original).filter(|_| is_back))?;
                found.try_push(SecondMesh { faces: memory::collect(with_sets(patch))?, back })?;
            }
        }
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
