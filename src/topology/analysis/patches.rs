//! Groups faces into the meshes of single smooth faces, and finds those that lie on another.

use super::state::Analysis;
use super::stitching::Doubt;
use crate::error::Result;
use crate::memory::{self, TryPush};
use crate::topology::chord_error::SHARPEST_BEND;
use crate::topology::closure::chains;
use crate::topology::copies::MAX_AT_A_SEAM;
use crate::topology::doubles::Doubles;
use crate::topology::edges::{Edges, FOLDED, HalfEdge};
use crate::topology::faces::Measures;
use crate::union_find::UnionFind;

/// A patch that lies on another.
pub struct SecondMesh {
    pub faces: Vec<u32>,
    /// The faces of that other.
    pub original: Vec<u32>,
    /// The `Doubt::set` of its faces.
    pub set: usize,
    pub is_curved: bool,
    /// Whether it goes even if its set closes no better without it.
    pub is_sure: bool,
    /// Whether the two are back to back. It may then be the face of a layer.
    pub is_back: bool,
    /// Whether the two are of one extent.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
struct Patch {
    set: usize,
    is_curved: bool,
    /// The fraction of it that is in closed shells. Those may have taken some faces from each of two equal meshes.
    closed: f64,
    is_settled: bool,
    /// Whether its set has sheets, or loose stitches have left it with openings.
    is_loose: bool,
    /// Whether it may be a spare copy of a wall of a tube.
    may_repeat: bool,
    is_two_sided: bool,
    is_second: bool,
    /// Where its whole back is among the second meshes.
    back: Option<usize>,
}

/// Whether two patches face one way, and whether they are of one extent, in the order tried. Each patch is left with
/// one back at most.
const RELATIONS: [[bool; 2]; 4] = [[true, true], [false, true], [false, false], [true, false]];

impl Analysis<'_> {
    /// The patches among `faces` that lie on another. `state_of` says whether a set has openings, and whether it has
    /// sheets. A set no longer `is_paired` if it has one with other facets, which pairing cannot account for.
    ///
    /// The rules for shells know flat copies, and need those where solids touch. So flat ones count only where there
    /// are sheets or loose stitches have left openings, or if they are whole: beside curved ones, or as repeats of a tube's walls.
    pub(super) fn second_meshes(
        &self,
        faces: &[Doubt],
        state_of: impl Fn(usize) -> [bool; 2],
        is_paired: &mut [bool],
    ) -> Result<Vec<SecondMesh>> {
        let (job, mut is_wanted) = (self.job, memory::filled(false, self.corners.len())?);
        faces.iter().for_each(|it| is_wanted[it.set as usize] |= !it.is_settled);
        let faces = job.collect(faces.iter().copied().filter(|it| is_wanted[it.set as usize]))?;
        let (members, mut patches) = (self.smooth_patches(&faces)?, Vec::new());
        let has_tubes = self.shells.caps.array_windows().any(|[a, b]| a.shell == b.shell);
        let doubt_of = |face: u32| faces[faces.partition_point(|it| it.face < face)];
        for own in &members {
            job.poll()?;
            let Doubt { face, set, is_loose, .. } = doubt_of(own[0].0);
            let (first, [has_openings, has_sheets]) = (self.normals[face as usize], state_of(set as usize));
            let area_of = |counts: &dyn Fn(u32) -> bool| -> f64 {
                own.iter()
                    .filter(|it| counts(it.0))
                    .map(|it| Measures::of(self.faces().triangle(it.0)).area)
                    .sum()
            };
            patches.try_push(Patch {
                set: set as usize,
                is_curved: own.iter().any(|it| self.normals[it.0 as usize].dot(first).abs() < FOLDED),
                closed: area_of(&|face| doubt_of(face).is_closed) / area_of(&|_| true),
                is_settled: own.iter().all(|it| doubt_of(it.0).is_settled),
                is_loose: has_sheets || (is_loose && has_openings),
                may_repeat: (has_tubes || has_sheets) && own.iter().any(|it| self.shell_of(it.0).is_none()),
                is_two_sided: self.two_sided.binary_search(&face).is_ok(),
                is_second: false,
                back: None,
            })?;
        }
        if !patches.iter().any(|it| !it.is_settled && (it.is_curved || it.is_loose || it.may_repeat)) {
            return Ok(Vec::new());
        }
        let doubles = Doubles::of_patches(self.faces(), &members, &self.vertex_error, job)?;
        let (mut found, mut has_curved) =
            (Vec::<(usize, usize, bool, bool, bool)>::new(), memory::filled(false, is_wanted.len())?);
        let passes = [true, false].into_iter().flat_map(|is_curved| RELATIONS.map(|it| (is_curved, it)));
        for (is_curved, relation @ [is_alike, is_whole]) in passes {
            for at in 0..patches.len() {
                job.poll_at(64 * at + 63)?;
                let own = patches[at];
                let is_sure =
                    is_curved || (is_whole && (has_curved[own.set] || (is_alike && own.may_repeat)));
                // A closed solid may lie on part of another's face, and needs its own there.
                let is_needed = if is_whole { own.is_settled } else { own.closed > FOLDED };
                if own.is_curved != is_curved || is_needed || own.is_second || !(is_sure || own.is_loose) {
                    continue;
                }
                let is_settled = |other: usize| patches[other].is_settled;
                let may_be = |other: usize| {
                    !patches[other].is_second
                        && (is_sure || !is_settled(other))
                        && (is_curved || patches[other].set == own.set)
                };
                if let Some(other) = doubles.original_of_patch(at, relation, may_be, is_settled)? {
                    let is_back = !is_alike || own.is_two_sided || (!is_whole && patches[other].is_two_sided);
                    patches[other].is_two_sided |= is_whole && is_back;
                    patches[other].closed += if is_whole { own.closed } else { 0.0 };
                    (patches[at].is_second, has_curved[own.set]) = (true, has_curved[own.set] || is_curved);
                    if is_whole && !is_alike {
                        patches[other].back = Some(found.len());
                    }
                    // Of two sides that lie on a third face, the one that faces as that does is the repeat.
                    let mut at = at;
                    if let Some(back) = own.back.filter(|_| is_alike) {
                        let (side, original, ..) = &mut found[back];
                        std::mem::swap(side, original);
                        at = *original;
                    }
                    found.try_push((at, other, is_sure, is_back, is_whole))?;
                }
            }
        }
        let (faces_of, mut meshes) =
            (|at: usize| memory::collect(members[at].iter().map(|it| it.0)), Vec::new());
        for (at, other, is_sure, is_back, is_whole) in found {
            let Patch { set, is_curved, .. } = patches[at];
            // A second mesh that is two-sided stands for both.
            let is_back = is_back && !(is_whole && patches[other].is_second);
            let (faces, original) = (faces_of(at)?, faces_of(other)?);
            is_paired[set] = is_paired[set] && (!is_curved || doubles.is_flush(at, other, &self.normals)?);
            meshes.try_push(SecondMesh { faces, original, set, is_curved, is_sure, is_back, is_whole })?;
        }
        Ok(meshes)
    }

    /// The faces of each patch, with whether they face against most of it.
    fn smooth_patches(&self, faces: &[Doubt]) -> Result<Vec<Vec<(u32, bool)>>> {
        if faces.is_empty() {
            return Ok(Vec::new());
        }
        let faces = memory::collect(faces.iter().map(|it| it.face))?;
        let mut sets = self.join_alike(&faces)?;
        let members = faces.iter().map(|&face| {
            let (root, is_reversed) = sets.find(face);
            (root, face, is_reversed)
        });
        let mut patches = chains(self.job.collect(members)?, self.job)?;
        for patch in &mut patches {
            self.job.poll()?;
            let mut measures = Measures::EMPTY;
            patch
                .iter()
                .for_each(|&(face, way)| measures.add(&Measures::of(self.faces().triangle(face)), way));
            patch.iter_mut().for_each(|it| it.1 ^= measures.vote < 0.0);
        }
        Ok(patches)
    }

    /// Joins the faces that carry on from each other. Where two meshes share an edge, the two faces that are most nearly
    /// in line go on together, so that each mesh keeps the bends that show its chord error. Flat ones end there, unless
    /// both are given twice, or the meshes are back to back.
    pub(super) fn join_alike(&self, faces: &[u32]) -> Result<UnionFind> {
        let edges = Edges::new(self.positions.len(), &self.corners, faces, |side| [side], self.job)?;
        let (mut sets, mut pairs) = (UnionFind::new(self.corners.len())?, Vec::new());
        // Between equal meshes, the first of each side go together. That keeps them apart all the way round.
        let mut order = memory::collect(0..self.corners.len() as u32)?;
        for is_at_shared_bends in [false, true] {
            edges.each(self.job, |(_, uses)| {
                let apex = |half: &HalfEdge| self.faces().apex(half.side());
                let has_twin =
                    |half: &HalfEdge| uses.iter().any(|other| other != half && apex(other) == apex(half));
                // Two flat meshes that are back to back cannot be mistaken for each other.
                let is_plain = |a: &HalfEdge| {
                    let cosines = uses.iter().map(|other| {
                        self.normals[a.face() as usize].dot(self.normals[other.face() as usize])
                    });
                    uses.len() == 4
                        && cosines.clone().filter(|&it| it > FOLDED).count() == 2
                        && cosines.filter(|&it| it < -FOLDED).count() == 2
                };
                for (at, a) in uses.iter().enumerate().filter(|_| uses.len() <= MAX_AT_A_SEAM) {
                    for b in &uses[..at] {
                        let cosine = -a.cosine_to(*b, &self.normals);
                        let is_shared_bend = uses.len() > 2 && cosine <= FOLDED;
                        if cosine >= SHARPEST_BEND
                            && is_shared_bend == is_at_shared_bends
                            && (is_shared_bend
                                || uses.len() == 2
                                || is_plain(a)
                                || (has_twin(a) && has_twin(b)))
                        {
                            pairs.try_push((a.is_forward() == b.is_forward(), cosine, [*a, *b]))?;
                        }
                    }
                }
                while let Some(&(is_flip, best, _)) =
                    pairs.iter().min_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)))
                {
                    let tied =
                        pairs.iter().filter(|it| it.0 == is_flip && it.1 >= best * FOLDED).map(|it| it.2);
                    let place = |pair: &[HalfEdge; 2]| {
                        pair.iter().map(|half| u64::from(order[half.face() as usize])).sum::<u64>()
                    };
                    let Some([a, b]) = tied.min_by_key(place) else { break };
                    sets.join(a.face(), b.face(), is_flip);
                    pairs.retain(|pair| !pair.2.contains(&a) && !pair.2.contains(&b));
                }
                Ok(())
            })?;
            faces.iter().for_each(|&face| order[face as usize] = sets.root(face));
        }
        Ok(sets)
    }
}
