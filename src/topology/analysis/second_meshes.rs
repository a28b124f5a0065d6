//! Finds a surface's shells again without the second meshes of its faces. With them, stitches and seams may join the
//! wrong faces, and two meshes of a sheet may seem to enclose something.

use super::patches::SecondMesh;
use super::state::Analysis;
use super::stitching::{Doubt, Stitched, WIDTH_SCALES};
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::edges::Edges;
use crate::topology::shell::{Declared, Role, Shells};
use crate::union_find::UnionFind;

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

impl Analysis<'_> {
    /// `close_cracks`, and again where a surface closes as well without its second meshes. Those that are backs
    /// are closed by themselves. Returns the faces of each sheet.
    pub(super) fn close_cracks_despite_second_meshes(
        &mut self,
        edges: Option<Edges>,
        components: &mut UnionFind,
        declared: Declared,
    ) -> Result<Vec<Vec<u32>>> {
        let (vertex_error, first_shell) = (memory::copied(&self.vertex_error)?, self.shells.measures.len());
        let Stitched { sheets, in_doubt: open } =
            self.close_cracks(edges, &WIDTH_SCALES, components, declared)?;
        if open.is_empty() || declared == Declared::Sheet {
            return Ok(sheets);
        }
        let mut before = self.closures(&open, |_| Closure::Closed)?;
        // Where it has left no sheet, pairing has accounted for the copies that are flush.
        let mut is_paired = memory::collect(before.iter().map(|&it| it < Closure::Open))?;
        let state_of = |set: usize| [before[set] != Closure::Closed, before[set] == Closure::Open];
        let mut meshes = self.second_meshes(&open, state_of, &mut is_paired)?;
        self.mark_slivers(&open, &meshes, &mut before)?;
        self.mark_lost_backs(&meshes, &mut is_paired)?;
        // A repeat of a curved face may have taken the place of its back.
        let is_repeat = |mesh: &SecondMesh| mesh.is_curved && mesh.is_whole && !mesh.is_back;
        meshes.iter().for_each(|mesh| is_paired[mesh.set] &= !is_repeat(mesh));
        meshes.retain(|mesh| !is_paired[mesh.set] || before[mesh.set] == Closure::Slivers);
        let mut refused = self.try_without(&mut meshes, (&open, &before), &vertex_error, components)?;
        for is_wanted in [|mesh: &SecondMesh| mesh.is_sure, is_repeat] {
            if !refused.iter().all(is_wanted) {
                refused.retain(is_wanted);
                let again = self.try_without(&mut refused, (&open, &before), &vertex_error, components)?;
                std::mem::replace(&mut refused, again)
                    .into_iter()
                    .try_for_each(|mesh| meshes.try_push(mesh))?;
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
        let second = self.faces_of(meshes.iter())?;
        let rest = self.stitched.iter().copied().filter(|face| second.binary_search(face).is_err());
        let rest = self.job.collect(rest)?;
        // Wide stitches would make a rival solid of them. A sheet among them lies on a solid, and so is nothing.
        // The back of a flat end would close that of a layer's curved side, and a whole back would take the place
        // of a shorter one.
        for sort in [[true, true], [true, false], [false, true], [false, false]] {
            self.pending = self.faces_of(
                meshes.iter().filter(|mesh| mesh.is_back && [mesh.is_curved, mesh.is_whole] == sort),
            )?;
            self.close_cracks(None, &WIDTH_SCALES[1..], components, declared)?;
        }
        let backs = meshes
            .iter()
            .filter(|mesh| mesh.is_whole)
            .filter_map(|mesh| self.shells.roles[mesh.faces[0] as usize].shell());
        self.shells.backs = memory::collect(backs.map(|it| it.0))?;
        self.job.sort_by(&mut self.shells.backs, Ord::cmp)?;
        self.pending = rest;
        Ok(self.close_cracks(None, &WIDTH_SCALES, components, declared)?.sheets)
    }

    /// For each shell, whether it is open and no mere back of another's faces.
    fn are_capped(&self) -> Result<Vec<bool>> {
        let mut is_capped = self.shells.are_open()?;
        self.shells.doubles.iter().for_each(|&[shell, _]| is_capped[shell as usize] = false);
        Ok(is_capped)
    }

    /// For each set, the worst that has become of its `faces`. Those that were dropped count as `if_dropped`,
    /// unless they are two-sided, as a joint is.
    fn closures(&self, faces: &[Doubt], if_dropped: impl Fn(u32) -> Closure) -> Result<Vec<Closure>> {
        let (is_capped, mut worst) =
            (self.are_capped()?, memory::filled(Closure::Closed, self.corners.len())?);
        let (mut first_capped, mut is_joint) =
            (memory::filled(None, worst.len())?, memory::filled(false, worst.len())?);
        self.two_sided.iter().for_each(|&face| is_joint[face as usize] = true);
        for (step, &Doubt { face, set, .. }) in faces.iter().enumerate() {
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
                None => if_dropped(set),
            });
        }
        Ok(worst)
    }

    /// A set is not paired if the back of a closed shell's curved face is in no shell, since a layer may need it.
    fn mark_lost_backs(&self, meshes: &[SecondMesh], is_paired: &mut [bool]) -> Result<()> {
        let mut needs_no_back = self.shells.are_open()?;
        self.shells.doubles.iter().for_each(|pair| needs_no_back[pair[1] as usize] = true);
        for mesh in meshes.iter().filter(|mesh| mesh.is_curved && mesh.is_back) {
            self.job.poll()?;
            let shells = || mesh.faces.iter().chain(&mesh.original).map(|&face| self.shell_of(face));
            is_paired[mesh.set] &=
                shells().all(|it| it.is_some()) || shells().flatten().all(|it| needs_no_back[it as usize]);
        }
        Ok(())
    }

    /// Marks the sets that have a curved second mesh in a sliver, and no other shells than slivers.
    fn mark_slivers(&self, faces: &[Doubt], meshes: &[SecondMesh], closures: &mut [Closure]) -> Result<()> {
        let (mut is_sliver, shell_of) = (self.shells.are_slivers(self.positions)?, |face: &u32| {
            self.shells.roles[*face as usize].shell().map(|it| it.0 as usize)
        });
        // Stitches may close two meshes of a tube on each other.
        let (mut is_paired, mut has_other) =
            (memory::filled(false, closures.len())?, memory::filled(false, is_sliver.len())?);
        let paired = meshes
            .iter()
            .filter(|mesh| mesh.is_curved)
            .flat_map(|mesh| mesh.faces.iter().chain(&mesh.original));
        paired.for_each(|&face| is_paired[face as usize] = true);
        let others =
            faces.iter().filter(|it| !is_paired[it.face as usize]).filter_map(|it| shell_of(&it.face));
        others.for_each(|shell| has_other[shell] = true);
        for (shell, measures) in self.shells.measures.iter().enumerate() {
            is_sliver[shell] = (is_sliver[shell] || measures.is_thin()) && !has_other[shell];
        }
        let is_in_sliver = |face: u32| shell_of(&face).map(|shell| is_sliver[shell]);
        let mut has_solid = memory::filled(false, closures.len())?;
        faces.iter().for_each(|it| has_solid[it.set as usize] |= is_in_sliver(it.face) == Some(false));
        for mesh in meshes.iter().filter(|mesh| mesh.is_curved && !has_solid[mesh.set]) {
            if mesh.faces.iter().any(|&face| is_in_sliver(face) == Some(true)) {
                closures[mesh.set] = Closure::Slivers;
            }
        }
        Ok(())
    }

    fn faces_of<'m>(&self, meshes: impl Iterator<Item = &'m SecondMesh>) -> Result<Vec<u32>> {
        let mut faces = self.job.collect(meshes.flat_map(|mesh| &mesh.faces).copied())?;
        self.job.sort_by(&mut faces, Ord::cmp)?;
        faces.dedup();
        Ok(faces)
    }

    /// Stitches the `open` faces without the `meshes`. Only the meshes of those sets are retained that are then nearer
    /// to closed than `before`, or as near, without sheets and rid of sure ones. Returns the others.
    fn try_without(
        &self,
        meshes: &mut Vec<SecondMesh>,
        (open, before): (&[Doubt], &[Closure]),
        vertex_error: &[f64],
        components: &mut UnionFind,
    ) -> Result<Vec<SecondMesh>> {
        if meshes.is_empty() {
            return Ok(Vec::new());
        }
        // For each set with a mesh, whether one is curved, and whether all are sure.
        let (second, mut sorts) = (self.faces_of(meshes.iter())?, memory::filled(None, self.corners.len())?);
        for mesh in meshes.iter() {
            let (has_curved, are_sure) = sorts[mesh.set].get_or_insert((false, true));
            (*has_curved, *are_sure) = (*has_curved || mesh.is_curved, *are_sure && mesh.is_sure);
        }
        let is_sure = |set: usize| sorts[set].is_some_and(|(has_curved, are_sure)| has_curved || are_sure);
        let may_tie = |set: usize| is_sure(set) && before[set] < Closure::Open;
        let rest = open
            .iter()
            .filter(|it| sorts[it.set as usize].is_some() && second.binary_search(&it.face).is_err());
        let rest = self.job.collect(rest.copied())?;
        let mut trial = Analysis {
            corners: self.corners[..].into(),
            pending: memory::collect(rest.iter().map(|it| it.face))?,
            shells: Shells::new(self.corners.len())?,
            vertex_error: memory::copied(vertex_error)?,
            normals: memory::copied(&self.normals)?,
            stitched: Vec::new(),
            collapsed: Vec::new(),
            two_sided: memory::collect(
                meshes.iter().filter(|mesh| mesh.is_back).flat_map(|mesh| &mesh.original).copied(),
            )?,
            ..*self
        };
        trial.close_cracks(None, &WIDTH_SCALES, components, Declared::default())?;
        let after = trial
            .closures(&rest, |set| if is_sure(set as usize) { Closure::Closed } else { Closure::Open })?;
        let refused = memory::collect(meshes.extract_if(.., |&mut SecondMesh { set, .. }| {
            // Where copies misled the rules, several solids may be the right answer.
            let is_as_near =
                after[set] <= before[set] || (before[set], after[set]) == (Closure::Capped, Closure::Split);
            after[set] >= before[set] && !(is_as_near && may_tie(set))
        }))?;
        // The back of a partition bounds nothing.
        let is_left_out = |&face: &u32| {
            trial.shells.roles[face as usize].shell().is_none()
                && rest.binary_search_by_key(&face, |it| it.face).is_ok()
        };
        meshes.iter_mut().for_each(|mesh| mesh.is_back &= !mesh.original.iter().all(is_left_out));
        Ok(refused)
    }
}
