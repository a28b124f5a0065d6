//! Closes a chain of patches with caps, if its openings are those of a solid.

use super::complex::{Chain, EdgeUse, PatchComplex};
use super::faces::Measures;
use super::hole_filling::{Emit, bisect, cap};
use super::opening::{self, BoundaryEdge, Opening, Verdict};
use super::shell::{Fill, NO_SOURCE, Role, ShellCap, Shells};
use super::smooth::SMOOTH;
use super::surroundings::{Surroundings, area_needed};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, noise_of};
use crate::memory::{self, TryPush};

/// This many faces of a shell are tested for having a copy.
const SAMPLES: usize = 16;
/// Beyond its warp, a cap's slack is this fraction of its width. Files with few decimals move a rim that far.
const SLACK: f64 = 1.0 / 64.0;

/// The caps that close a chain, and the measures of the two together.
pub struct Closed {
    pub measures: Measures,
    /// The earlier shells whose faces or edges it needs to close.
    pub lenders: Vec<u32>,
    caps: Vec<Cap>,
}

impl Closed {
    pub fn opening_count(&self) -> usize {
        self.caps.len()
    }

    pub fn is_warped(&self) -> bool {
        self.caps.iter().any(|cap| !cap.is_flat)
    }

    pub fn caps(&self) -> impl Iterator<Item = [u32; 3]> {
        self.caps.iter().flat_map(|cap| cap.triangles.iter().copied())
    }
}

struct Cap {
    outline: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    slack: f64,
    is_flat: bool,
}

impl PatchComplex<'_> {
    /// Caps the chain's openings. None if one of them makes the chain a sheet, which cannot happen if
    /// `is_solid`.
    pub fn close(
        &self,
        chain: &Chain,
        boundary: &[EdgeUse],
        is_solid: bool,
        job: &Job,
    ) -> Result<Option<Closed>> {
        let (mut measures, faces, mut poll) = (self.measures(chain), self.faces, CancelPoll::new(job));
        let loops = opening::loops(memory::collect(boundary.iter().map(|entry| self.edge(entry)))?, job)?;
        let noise = noise_of(&measures.bounds);
        let error_at = |edge: &BoundaryEdge| {
            edge.ends.iter().fold(noise, |most, &end| most.max(self.vertex_error[end as usize]))
        };
        let mut undecided = Vec::new();
        for edges in loops.iter().filter(|_| !is_solid) {
            poll.count(64 * edges.len())?;
            match Opening::new(edges, faces, error_at)?.is_an_end() {
                Verdict::Yes => {}
                Verdict::No if area_needed(edges, faces) > measures.area => return Ok(None),
                verdict => undecided.try_push((edges, verdict))?,
            }
        }
        if !undecided.is_empty() {
            let surroundings = Surroundings::new(faces, memory::collect(self.faces_of(chain))?, job)?;
            for (edges, verdict) in undecided {
                let is_an_end = match verdict {
                    Verdict::UnlessOverhung(axis) => {
                        !surroundings.overhangs(edges, axis, self.stitches, job)?
                    }
                    _ => false,
                };
                if !is_an_end && !surroundings.is_small_opening(edges, job)? {
                    return Ok(None);
                }
            }
        }
        let mut caps = Vec::new();
        for edges in &loops {
            poll.count(1024 * edges.len())?;
            let outline = memory::collect(edges.iter().rev().map(|edge| edge.ends[0]))?;
            let vertex_error = edges.iter().map(error_at).fold(0.0, f64::max);
            let warp = opening::plane_of(edges, faces, vertex_error).1;
            let mut triangles = Vec::new();
            cap(&outline, faces.positions, vertex_error, &mut |corners| triangles.try_push(corners))?;
            let mut area = 0.0;
            for corners in &triangles {
                let own = Measures::of_cap(Triangle(corners.map(|corner| faces.point(corner))));
                measures.add(&own, false);
                area += own.area;
            }
            let length = |edge: &BoundaryEdge| faces.point(edge.ends[0]).distance(faces.point(edge.ends[1]));
            let width = 4.0 * area / edges.iter().map(length).sum::<f64>().max(f64::MIN_POSITIVE);
            caps.try_push(Cap { outline, triangles, slack: warp + SLACK * width, is_flat: warp == 0.0 })?;
        }
        Ok(Some(Closed { measures, lenders: Vec::new(), caps }))
    }

    /// Whether a closed chain is a flat sheet or two copies of a surface. Others without volume are a very thin
    /// solid, which has no seam, and solids whose volumes cancel, whose faces lie apart.
    pub fn is_flat(&self, chain: &Chain, measures: &Measures, job: &Job) -> Result<bool> {
        let faces = || self.faces_of(chain).map(|member| member.0);
        if !measures.is_flat() || faces().nth(3).is_none() {
            return Ok(measures.is_flat());
        } else if chain.iter().all(|&(patch, _)| self.uses_of(patch).next().is_none()) {
            return Ok(false);
        }
        let (count, mut poll, mut lone, mut sampled) = (faces().count(), CancelPoll::new(job), 0, 0);
        // If half the faces were given reversed, they are the second copy. The far side of a thin wall is none.
        let has_halves = measures.vote.abs() < measures.area / 16.0;
        let members = || self.triangles(chain).zip(self.faces_of(chain));
        for (triangle, (face, is_reversed)) in members().step_by(count.div_ceil(SAMPLES)) {
            poll.count(16 * count)?;
            let (own, reach) = (Facet::new(triangle), self.faces.height(face) / 4.0 + measures.error());
            // In a closed chain, two copies face opposite ways.
            let is_copy = |(other, (_, way)): (Triangle, (u32, bool))| {
                let (other, is_own_half) = (Facet::new(other), has_halves && way == is_reversed);
                other.normal.dot(own.normal) < -SMOOTH
                    && other.distance_to(own.centroid()) <= if is_own_half { measures.reach() } else { reach }
            };
            (lone, sampled) = (lone + usize::from(!members().any(is_copy)), sampled + 1);
        }
        // A sheet that its cap has closed has no copy among its own faces.
        Ok(measures.area > self.measures(chain).area * 1.9 || 4 * lone <= sampled)
    }

    /// Triangles that span the pieces which a face's sides have become.
    pub fn stitched_face(&self, face: u32, is_reversed: bool, emit: Emit) -> Result<()> {
        let [a, b, c] = self.faces.corners[face as usize];
        let sides = if is_reversed { [[a, c], [c, b], [b, a]] } else { [[a, b], [b, c], [c, a]] };
        let pieces = sides.into_iter().flat_map(|side| self.stitches.pieces(side));
        bisect(&memory::collect(pieces.map(|piece| piece[0]))?, emit)
    }

    /// Makes the chain a shell, unless it is only copies of faces that are in shells already. A face has
    /// one role, so the shell gets a copy of any that another shell has.
    pub fn take(&mut self, chain: &Chain, closed: Closed, shells: &mut Shells) -> Result<()> {
        if chain.iter().all(|&(patch, _)| self.patches[patch as usize].is_restored) {
            chain.iter().for_each(|&(patch, _)| self.patches[patch as usize].is_pending = false);
            return Ok(());
        }
        let (shell, faces_in) = shells.add(&closed.measures)?;
        closed.lenders.iter().try_for_each(|&lender| shells.loans.try_push([shell, lender]))?;
        for &(patch, is_reversed) in chain {
            self.patches[patch as usize].is_pending = false;
            let is_borrowed = self.shell_of(patch, shells).is_some();
            for &(face, is_turned) in self.members(patch) {
                let faces_in = faces_in ^ is_reversed ^ is_turned;
                if !is_borrowed {
                    shells.roles[face as usize] = Role::of_shell(shell, faces_in);
                    continue;
                }
                self.stitched_face(face, faces_in, &mut |corners| {
                    shells.fills.try_push(Fill { corners, shell, source: face, slack: 0.0 })
                })?;
            }
        }
        for Cap { mut outline, triangles, slack, is_flat } in closed.caps {
            let first = shells.fills.len();
            for [a, b, c] in triangles {
                let corners = if faces_in { [a, c, b] } else { [a, b, c] };
                shells.fills.try_push(Fill { corners, shell, source: NO_SOURCE, slack })?;
            }
            if faces_in {
                outline.reverse();
            }
            let fills = first..shells.fills.len();
            shells.caps.try_push(ShellCap { shell, outline, fills, slack, is_flat })?;
        }
        Ok(())
    }
}

/// Runs of (key, patch, whether it is reversed) with one key each, as chains.
pub fn chains(mut entries: Vec<(u32, u32, bool)>, job: &Job) -> Result<Vec<Vec<(u32, bool)>>> {
    job.sort_by(&mut entries, Ord::cmp)?;
    let mut chains = Vec::new();
    for run in entries.chunk_by(|a, b| a.0 == b.0) {
        chains.try_push(memory::collect(run.iter().map(|&(_, patch, is_reversed)| (patch, is_reversed)))?)?;
    }
    Ok(chains)
}
