//! A non-manifold surface complex: faces grouped into manifold patches, and the seams at which patches end or
//! meet.

use super::edges::{ACUTE, Edge, Edges, FOLDED, HalfEdge};
use super::faces::{Faces, Measures};
use super::opening::BoundaryEdge;
use super::rank::Rank;
use super::shell::Shells;
use super::stitches::Stitches;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, Triangle, pseudo_angle, two_to};
use crate::job::Job;
use crate::measure::noise_of;
use crate::memory::{self, MakeRoom, Scratch, TryPush};
use crate::union_find::UnionFind;
use glam::{DVec2, DVec3};
use std::ops::Range;

/// Faces that leave an edge within this many radians of each other lie on each other.
pub const COINCIDENT: f64 = two_to(-10);
/// Faces at a greater angle than this never count as coincident, however uncertain their angles are.
const APART: f64 = two_to(-3);

/// A manifold patch: faces that join two at an edge, oriented as `reversals` says.
pub struct Patch {
    pub measures: Measures,
    /// From `find_ranks`.
    pub rank: Rank,
    pub is_pending: bool,
    /// The patch that this one was dropped for, and whether they face opposite ways.
    pub copy_of: Option<(u32, bool)>,
    /// Whether a copy of the patch has been dropped.
    pub was_doubled: bool,
    /// Whether one of those faced against it. It then has no vote, however often either side is given.
    pub is_two_sided: bool,
    /// Whether the patch was dropped as a copy, and is pending again in case an open solid needs it.
    pub is_restored: bool,
    /// The patch's entries in `PatchComplex::members` and `PatchComplex::uses_by_patch`.
    members: Range<usize>,
    uses: Range<usize>,
}

/// One face's use of a seam.
#[derive(Clone, Copy)]
pub struct EdgeUse {
    pub seam: u32,
    pub patch: u32,
    pub side: u32,
    /// Whether the patch runs from the seam's lower vertex, and so has its front towards the next use.
    pub is_forward: bool,
    /// Equal for the uses of a seam that lie on each other.
    pub layer: u32,
}

pub struct Seam {
    ends: [u32; 2],
    /// The seam's uses, in radial order.
    uses: Range<usize>,
}

/// A sum of patches, each with whether it is reversed.
pub type Chain = [(u32, bool)];

/// The chains that have turned out to be sheets.
pub type Sheets = Vec<Vec<(u32, bool)>>;

pub struct PatchComplex<'a> {
    pub faces: Faces<'a>,
    /// For each vertex, how far repair may have moved it.
    pub vertex_error: &'a [f64],
    pub patches: Vec<Patch>,
    pub seams: Vec<Seam>,
    /// Patches that were dropped for lying on another, each with that other, or with itself if that is taken.
    pub copies: Vec<[u32; 2]>,
    /// Closed chains that are one solid less another, and so in no shell yet.
    pub cancelling: Vec<Vec<(u32, bool)>>,
    pub stitches: &'a Stitches,
    /// Faces, each with whether its patch reverses it.
    members: Vec<(u32, bool)>,
    uses: Vec<EdgeUse>,
    uses_by_patch: Vec<u32>,
}

/// What it means if two faces disagree at an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Flips {
    /// One of them is reversed.
    AreDefects,
    /// Two open solids touch there, if more than two faces meet somewhere on them.
    MayBeRims,
    /// Two open solids touch there.
    AreRims,
}

impl<'a> PatchComplex<'a> {
    /// `edges` are those of the `pending` faces, which ascend, once they are stitched.
    pub fn new(
        faces: Faces<'a>,
        pending: &[u32],
        (edges, stitches): (&Edges, &'a Stitches),
        (normals, vertex_error): (&[DVec3], &'a [f64]),
        flips: Flips,
        job: &Job,
    ) -> Result<Self> {
        let error_of = |face: u32| {
            faces.corners[face as usize].iter().fold(0f64, |most, &at| most.max(vertex_error[at as usize]))
        };
        let (mut sets, seam_edges) = join_faces(faces, edges, normals, flips, job)?;
        let (mut patches, mut poll) = (Vec::<Patch>::new(), CancelPoll::new(job));
        let mut patch_of = memory::filled(0, faces.corners.len())?;
        for &face in pending {
            poll.count(16)?;
            let (root, is_flipped) = sets.find(face);
            if root == face {
                patch_of[face as usize] = patches.len() as u32;
                let (members, uses) = (0..0, 0..0);
                patches.try_push(Patch {
                    measures: Measures::EMPTY,
                    rank: Rank::default(),
                    is_pending: true,
                    copy_of: None,
                    was_doubled: false,
                    is_two_sided: false,
                    is_restored: false,
                    members,
                    uses,
                })?;
            }
            patch_of[face as usize] = patch_of[root as usize];
            let stitched = Triangle(faces.corners[face as usize].map(|at| faces.point(stitches.vertex(at))));
            let measures = Measures::of(stitched).with_vertex_error(error_of(face));
            let patch = &mut patches[patch_of[face as usize] as usize];
            patch.measures.add(&measures, is_flipped);
            patch.members.end += 1;
        }
        let is_turned = reversals(&patches, seam_edges.iter().map(|edge| edge.1), &patch_of, job)?;
        let mut start = 0;
        for (patch, &is_turned) in patches.iter_mut().zip(&is_turned) {
            let given = std::mem::replace(&mut patch.measures, Measures::EMPTY);
            patch.measures.add(&given, is_turned);
            (patch.members, start) = (start..start, start + patch.members.end);
        }
        let mut is_reversed = |face: u32| sets.find(face).1 != is_turned[patch_of[face as usize] as usize];
        let mut members = memory::filled((0, false), pending.len())?;
        for &face in pending {
            poll.count(4)?;
            let range = &mut patches[patch_of[face as usize] as usize].members;
            members[range.end] = (face, is_reversed(face));
            range.end += 1;
        }

        let mut complex = Self {
            faces,
            vertex_error,
            patches,
            seams: Vec::new(),
            copies: Vec::new(),
            cancelling: Vec::new(),
            stitches,
            members,
            uses: Vec::new(),
            uses_by_patch: Vec::new(),
        };
        for (seam, (ends, halves)) in (0..).zip(seam_edges) {
            poll.count(32 * halves.len())?;
            let start = complex.uses.len();
            complex.uses.make_room(halves.len())?;
            complex.uses.extend(halves.iter().map(|half| {
                let is_forward = half.is_forward() != is_reversed(half.face());
                EdgeUse {
                    seam,
                    patch: patch_of[half.face() as usize],
                    side: half.side(),
                    is_forward,
                    layer: 0,
                }
            }));
            complex.seams.try_push(Seam { ends, uses: start..complex.uses.len() })?;
            if halves.len() > 1 {
                // A short seam between two stitches has no direction of its own.
                let [from, to] = faces.line(halves[0].side());
                complex.sort_radially(
                    seam,
                    if halves[0].is_forward() { to - from } else { from - to },
                    error_of,
                    job,
                )?;
            }
        }
        complex.index_uses(job)?;
        Ok(complex)
    }

    /// Whether a face runs forward at its seam, once its patch faces as most of its area was given.
    pub fn runs_forward(&self, entry: &EdgeUse) -> bool {
        entry.is_forward != (self.patches[entry.patch as usize].measures.vote < 0.0)
    }

    /// Orders a seam's faces by angle, in layers.
    fn sort_radially(
        &mut self,
        seam: u32,
        axis: DVec3,
        error_of: impl Fn(u32) -> f64,
        job: &Job,
    ) -> Result<()> {
        let Seam { ends, uses } = &self.seams[seam as usize];
        let (line, uses) = (ends.map(|end| self.faces.point(end)), &mut self.uses[uses.clone()]);
        let (x, y) = axis.normalize_or(DVec3::Z).any_orthonormal_pair();
        let noise = noise_of(&Bounds::around(line));
        let mut radial_cycle = Scratch::<_, 8>::new();
        for &entry in uses.iter() {
            let (conormal, height) = self.faces.conormal(entry.side);
            let error = (2.0 * error_of(entry.side / 3).max(noise) / height).clamp(COINCIDENT, APART) / 2.0;
            // A stitched side may run askew to the seam, which is no part of its angle about the seam.
            let across = DVec2::new(conormal.dot(x), conormal.dot(y));
            radial_cycle.try_push((pseudo_angle(across.x, across.y), across, error, entry))?;
        }
        job.sort_by(&mut radial_cycle, |a, b| a.0.total_cmp(&b.0).then(a.3.side.cmp(&b.3.side)))?;
        let count = radial_cycle.len();
        let starts_a_layer = |at: usize| {
            let (before, here) = (&radial_cycle[(at + count - 1) % count], &radial_cycle[at]);
            before.1.distance(here.1) > before.2 + here.2
        };
        let (first, mut layer) = ((0..count).find(|&at| starts_a_layer(at)).unwrap_or(0), 0);
        for (step, entry) in uses.iter_mut().enumerate() {
            layer += u32::from(step > 0 && starts_a_layer((first + step) % count));
            *entry = EdgeUse { layer, ..radial_cycle[(first + step) % count].3 };
        }
        sort_layers(uses, &self.patches, job)
    }

    fn index_uses(&mut self, job: &Job) -> Result<()> {
        self.uses.iter().for_each(|entry| self.patches[entry.patch as usize].uses.end += 1);
        let mut start = 0;
        for patch in &mut self.patches {
            (patch.uses, start) = (start..start, start + patch.uses.end);
        }
        self.uses_by_patch = memory::filled(0, self.uses.len())?;
        for (at, entry) in self.uses.iter().enumerate() {
            job.poll_at(at)?;
            let range = &mut self.patches[entry.patch as usize].uses;
            self.uses_by_patch[range.end] = at as u32;
            range.end += 1;
        }
        Ok(())
    }

    /// A face at each seam where more than two meet.
    pub fn junctions(&self) -> impl Iterator<Item = u32> {
        self.seams.iter().filter(|seam| seam.uses.len() > 2).map(|seam| self.uses[seam.uses.start].side / 3)
    }

    pub fn has_reversed_faces(&self) -> bool {
        self.members.iter().any(|member| member.1)
    }

    pub fn pending(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.patches).filter(|(_, patch)| patch.is_pending).map(|(number, _)| number)
    }

    pub fn members(&self, patch: u32) -> &[(u32, bool)] {
        &self.members[self.patches[patch as usize].members.clone()]
    }

    /// The chain's faces, each with whether the chain reverses it.
    pub fn faces_of(&self, chain: &Chain) -> impl Iterator<Item = (u32, bool)> {
        chain.iter().flat_map(move |&(patch, is_reversed)| {
            self.members(patch).iter().map(move |&(face, is_turned)| (face, is_reversed != is_turned))
        })
    }

    /// The chain's faces as given, each turned as it is in the chain.
    pub fn triangles(&self, chain: &Chain) -> impl Iterator<Item = Triangle> {
        self.faces_of(chain).map(|(face, is_reversed)| {
            let Triangle([a, b, c]) = self.faces.triangle(face);
            Triangle(if is_reversed { [a, c, b] } else { [a, b, c] })
        })
    }

    /// The shell that a patch is in, and whether it faces into that.
    pub fn shell_of(&self, patch: u32, shells: &Shells) -> Option<(u32, bool)> {
        let (face, is_turned) = self.members(patch)[0];
        shells.roles[face as usize].shell().map(|(shell, faces_in)| (shell, faces_in != is_turned))
    }

    /// The uses by all patches, in order round the seam.
    pub fn all_uses(&self, seam: u32) -> &[EdgeUse] {
        &self.uses[self.seams[seam as usize].uses.clone()]
    }

    /// The patch's uses, ordered by seam.
    pub fn uses_of(&self, patch: u32) -> impl Iterator<Item = &EdgeUse> {
        self.uses_by_patch[self.patches[patch as usize].uses.clone()]
            .iter()
            .map(|&at| &self.uses[at as usize])
    }

    /// The uses by pending patches, in order round the seam.
    pub fn radial_cycle(&self, seam: u32) -> impl Iterator<Item = EdgeUse> + Clone {
        self.all_uses(seam).iter().copied().filter(|entry| self.patches[entry.patch as usize].is_pending)
    }

    /// Passes `visit` each seam's `radial_cycle`, unless that is empty.
    pub fn each_seam(&self, job: &Job, mut visit: impl FnMut(&mut [EdgeUse]) -> Result<()>) -> Result<()> {
        let (mut radial_cycle, mut poll) = (Vec::new(), CancelPoll::new(job));
        for seam in 0..self.seams.len() as u32 {
            radial_cycle.clear();
            self.radial_cycle(seam).try_for_each(|entry| radial_cycle.try_push(entry))?;
            poll.count(8 * (1 + radial_cycle.len()))?;
            if !radial_cycle.is_empty() {
                visit(&mut radial_cycle)?;
            }
        }
        Ok(())
    }

    /// Whether the surface ends at the seam: all its faces leave it in one direction.
    pub fn is_free(&self, seam: u32) -> bool {
        let mut layers = self.radial_cycle(seam).map(|entry| entry.layer);
        layers.next().is_none_or(|first| layers.all(|layer| layer == first))
    }

    pub fn measures(&self, chain: &Chain) -> Measures {
        let mut sum = Measures::EMPTY;
        chain
            .iter()
            .for_each(|&(patch, is_reversed)| sum.add(&self.patches[patch as usize].measures, is_reversed));
        sum
    }

    /// The uses that no other of the chain cancels, by seam, each running as it does in the chain.
    pub fn boundary(&self, chain: &Chain, job: &Job) -> Result<Vec<EdgeUse>> {
        let (mut uses, mut boundary, mut poll) = (Vec::new(), Vec::new(), CancelPoll::new(job));
        for &(patch, is_reversed) in chain {
            for entry in self.uses_of(patch) {
                poll.count(8)?;
                uses.try_push(EdgeUse { is_forward: entry.is_forward != is_reversed, ..*entry })?;
            }
        }
        job.sort_by_key(&mut uses, |entry| (entry.seam, entry.is_forward, entry.side))?;
        for at_seam in uses.chunk_by(|a, b| a.seam == b.seam) {
            let (back, forward) = at_seam.split_at(at_seam.partition_point(|entry| !entry.is_forward));
            let matched = back.len().min(forward.len());
            back[matched..]
                .iter()
                .chain(&forward[matched..])
                .try_for_each(|&entry| boundary.try_push(entry))?;
        }
        Ok(boundary)
    }

    pub fn edge(&self, entry: &EdgeUse) -> BoundaryEdge {
        let [low, high] = self.seams[entry.seam as usize].ends;
        BoundaryEdge { ends: if entry.is_forward { [low, high] } else { [high, low] }, side: entry.side }
    }
}

/// Faces that lie on each other are taken to be moved back by an infinitely small step that grows with their patch's
/// area, which orders them alike at every seam.
pub fn sort_layers(uses: &mut [EdgeUse], patches: &[Patch], job: &Job) -> Result<()> {
    let rank =
        |entry: &EdgeUse| (patches[entry.patch as usize].measures.area.to_bits(), entry.patch, entry.side);
    job.sort_by(uses, |a, b| {
        let by_step = if a.is_forward { rank(b).cmp(&rank(a)) } else { rank(a).cmp(&rank(b)) };
        (a.layer, !a.is_forward).cmp(&(b.layer, !b.is_forward)).then(by_step)
    })
}

/// Orients the faces that meet two at an edge, and gives the other edges.
fn join_faces<'e>(
    faces: Faces,
    edges: &'e Edges,
    normals: &[DVec3],
    flips: Flips,
    job: &Job,
) -> Result<(UnionFind, Vec<Edge<'e>>)> {
    let is_flip = |(_, halves): &Edge| matches!(halves, [a, b] if a.is_forward() == b.is_forward());
    let mut free_at = memory::filled(None, faces.positions.len())?;
    edges.each(job, |(ends, halves)| {
        ends.iter()
            .filter(|_| halves[1..].iter().all(|it| it.cosine_to(halves[0], normals) > FOLDED))
            .for_each(|&end| free_at[end as usize] = Some(halves[0].side()));
        Ok(())
    })?;
    // Where two faces are in line, and a rim goes on square to them, each may be the end of its own solid.
    let continues_a_rim = |(ends, halves): &Edge| {
        ends.iter().filter_map(|&end| free_at[end as usize]).any(|free| {
            halves.iter().all(|half| faces.conormal(half.side()).0.dot(faces.conormal(free).0).abs() > FOLDED)
        })
    };
    let is_joint = |edge: &Edge| {
        matches!(edge.1, [a, b] if a.cosine_to(*b, normals) <= 1.0 - APART * APART / 2.0)
            && if is_flip(edge) { flips == Flips::AreDefects } else { !continues_a_rim(edge) }
    };
    let is_rim = |edge: &Edge| is_flip(edge) && edge.1[0].cosine_to(edge.1[1], normals) > ACUTE;
    let join = |sets: &mut UnionFind, (_, halves): &Edge| {
        sets.join(halves[0].face(), halves[1].face(), halves[0].is_forward() == halves[1].is_forward())
    };
    let (mut sets, mut seams, mut is_orientable) = (UnionFind::new(faces.corners.len())?, Vec::new(), true);
    let (mut rims, mut at_defects) = (Vec::new(), Vec::new());
    edges.each(job, |edge| {
        if edge.1.len() > 2 || (is_flip(&edge) && !is_rim(&edge)) {
            edge.1.iter().try_for_each(|half| at_defects.try_push(half.face()))?;
        }
        if !is_joint(&edge) {
            return seams.try_push(edge);
        } else if is_rim(&edge) {
            return rims.try_push(edge);
        }
        is_orientable &= join(&mut sets, &edge);
        Ok(())
    })?;
    // Surfaces with no other defect may be two open solids with one rim, so they stay two patches.
    let mut has_defect = memory::filled(false, if rims.is_empty() { 0 } else { faces.corners.len() })?;
    for (step, face) in at_defects.into_iter().enumerate().filter(|_| !rims.is_empty()) {
        job.poll_at(step)?;
        has_defect[sets.root(face) as usize] = true;
    }
    let is_plain = |edge: &mut Edge| edge.1.iter().all(|half| !has_defect[sets.root(half.face()) as usize]);
    let plain = job.collect(rims.extract_if(.., is_plain))?;
    for (step, edge) in rims.iter().enumerate() {
        job.poll_at(step)?;
        is_orientable &= join(&mut sets, edge);
    }
    if is_orientable {
        plain.into_iter().try_for_each(|edge| seams.try_push(edge))?;
        return Ok((sets, seams));
    }
    // Slivers can tie a surface's front to its back. Joining the widest faces first puts the cut among them.
    let mut joints = Vec::new();
    edges.each(job, |edge| match edge {
        (_, [a, b]) if is_joint(&edge) => {
            joints.try_push((faces.height(a.face()).min(faces.height(b.face())), edge))
        }
        _ => Ok(()),
    })?;
    job.sort_by(&mut joints, |a, b| b.0.total_cmp(&a.0).then(a.1.0.cmp(&b.1.0)))?;
    sets = UnionFind::new(faces.corners.len())?;
    for (step, (_, edge)) in joints.into_iter().enumerate() {
        job.poll_at(step)?;
        if !join(&mut sets, &edge) {
            seams.try_push(edge)?;
        }
    }
    Ok((sets, seams))
}

/// Whether to reverse each patch. A patch faces the way most of its area was given, unless all that it is
/// connected to would then be inside out.
fn reversals<'e>(
    patches: &[Patch],
    seams: impl Iterator<Item = &'e [HalfEdge]>,
    patch_of: &[u32],
    job: &Job,
) -> Result<Vec<bool>> {
    let (mut connected, mut poll) = (UnionFind::new(patches.len())?, CancelPoll::new(job));
    for halves in seams {
        poll.count(8 * halves.len())?;
        halves.iter().for_each(|half| {
            connected.union(patch_of[halves[0].face() as usize], patch_of[half.face() as usize])
        });
    }
    let mut wholes = memory::filled(Measures::EMPTY, patches.len())?;
    for (number, patch) in (0..).zip(patches) {
        wholes[connected.root(number) as usize].add(&patch.measures, patch.measures.vote < 0.0);
    }
    let is_turned = |(number, patch): (u32, &Patch)| {
        (patch.measures.vote < 0.0) != (wholes[connected.root(number) as usize].volume < 0.0)
    };
    memory::collect((0..).zip(patches).map(is_turned))
}
