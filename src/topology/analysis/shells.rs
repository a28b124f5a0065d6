//! Finds the shells, cheapest step first: closed manifolds as given, then after welding, dropping repeated
//! surfaces and removing slivers. What is still open goes on to stitching.

use super::state::Analysis;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Triangle;
use crate::measure::{f32_rounding_of, given_rounding_of};
use crate::memory;
use crate::topology::complex::{Flips, PatchComplex};
use crate::topology::edges::Edges;
use crate::topology::faces::Faces;
use crate::topology::manifold::take_closed;
use crate::topology::repeats::drop_repeats;
use crate::topology::shell::{Declared, Role};
use crate::topology::stitches::Stitches;
use crate::topology::weld;
use crate::union_find::UnionFind;
use glam::DVec3;

impl Analysis<'_> {
    /// Moves the solids and cavities to `shells`, and returns the faces of each sheet.
    pub(super) fn find_shells(&mut self, declared: Declared) -> Result<Vec<Vec<u32>>> {
        let (job, vertex_count) = (self.job, self.positions.len());
        // A closed shell has no more vertices than faces, so a mesh with more needs welding first.
        let mut latest = if vertex_count <= self.pending.len() { Some(self.take_closed()?) } else { None };
        if self.pending.is_empty() {
            return Ok(Vec::new());
        } else if self.weld(&weld::equal_positions(self.positions, job)?)? {
            latest = None;
        }
        let (mut edges, mut components) = latest.map_or_else(|| self.take_closed(), Ok)?;
        if self.pending.is_empty() {
            return Ok(Vec::new());
        }
        let mut geometric = edges.take().map_or_else(|| self.edges(), Ok)?;
        self.find_normals()?;
        let mut is_on_boundary = weld::boundary_vertices(vertex_count, &geometric, &self.normals, job)?;
        self.vertex_error = memory::filled(0.0, vertex_count)?;
        let first_shell = self.shells.measures.len();
        let (mut is_loose, joints) = (memory::copied(&is_on_boundary)?, (&geometric, &self.normals[..]));
        weld::mark_doubled(self.faces(), &self.pending, joints, &mut components, &mut is_loose, job)?;
        if let Some(welded) = weld::within_rounding(self.faces(), &self.pending, &is_loose, job)? {
            for (&position, &to) in self.positions.iter().zip(&welded) {
                self.vertex_error[to as usize] =
                    position.distance(self.positions[to as usize]).max(self.vertex_error[to as usize]);
            }
            self.weld(&welded)?;
            (edges, components) = self.take_closed()?;
            geometric = edges.map_or_else(|| self.edges(), Ok)?;
            self.find_normals()?;
            is_on_boundary = weld::boundary_vertices(vertex_count, &geometric, &self.normals, job)?;
        }
        let faces = Faces { positions: self.positions, corners: &self.corners };
        if drop_repeats(faces, (&geometric, &self.normals), &mut self.pending, &mut self.two_sided, job)? {
            self.orient_two_sided()?;
            (edges, components) = self.take_closed()?;
            geometric = edges.map_or_else(|| self.edges(), Ok)?;
            is_on_boundary = weld::boundary_vertices(vertex_count, &geometric, &self.normals, job)?;
        }
        let widest = self.vertex_error.iter().copied().fold(0.0, f64::max);
        for measures in &mut self.shells.measures[first_shell..] {
            *measures = measures.with_vertex_error(widest.min(given_rounding_of(&measures.bounds)));
        }
        // A sliver's angle at a seam means nothing. Without it there is a T-junction, which is stitched.
        let before = self.pending.len();
        self.set_aside(|faces, face| {
            faces.corners[face as usize].iter().filter(|&&at| is_on_boundary[at as usize]).count() >= 2
                && faces.height(face) <= given_rounding_of(&faces.triangle(face).bounds())
        });
        for (step, &face) in self.pending.iter().enumerate() {
            job.poll_at(4 * step + 3)?;
            let rounding = f32_rounding_of(&self.faces().triangle(face).bounds()) / 2.0;
            for at in self.corners[face as usize] {
                self.vertex_error[at as usize] = self.vertex_error[at as usize].max(rounding);
            }
        }
        let edges = (self.pending.len() == before).then_some(geometric);
        self.stitched = memory::copied(&self.pending)?;
        self.close_cracks_despite_second_meshes(edges, &mut components, declared)
    }

    /// The faces that are left of both sides may face any way.
    fn orient_two_sided(&mut self) -> Result<()> {
        if self.two_sided.is_empty() {
            return Ok(());
        }
        let (job, stitches, mut kept) = (self.job, Stitches::default(), memory::copied(&self.two_sided)?);
        kept.dedup();
        let edges = Edges::new(self.positions.len(), &self.corners, &kept, |side| [side], job)?;
        let (joints, errors) = ((&edges, &stitches), (&self.normals[..], &self.vertex_error[..]));
        let complex = PatchComplex::new(self.faces(), &kept, joints, errors, Flips::AreRims, job)?;
        let faces = complex.misoriented(job)?;
        self.turn_over(&faces)
    }

    fn set_aside(&mut self, is_sliver: impl Fn(Faces, u32) -> bool) {
        let faces = Faces { positions: self.positions, corners: &self.corners };
        for face in self.pending.extract_if(.., |face| is_sliver(faces, *face)) {
            self.shells.roles[face as usize] = Role::SLIVER;
        }
    }

    /// Takes the closed manifold shells. Returns the edges and the components of the other faces.
    fn take_closed(&mut self) -> Result<(Option<Edges>, UnionFind)> {
        self.set_aside(|faces, face| {
            let [a, b, c] = faces.corners[face as usize];
            a == b || b == c || c == a
        });
        let (edges, before) = (self.edges()?, self.pending.len());
        let faces = Faces { positions: self.positions, corners: &self.corners };
        let components = take_closed(faces, &edges, &mut self.pending, &mut self.shells, self.job)?;
        Ok(((self.pending.len() == before).then_some(edges), components))
    }

    /// Replaces the pending faces' vertices by their welded ones, and says whether any has changed.
    fn weld(&mut self, welded: &[u32]) -> Result<bool> {
        let is_changed =
            |&face: &u32| self.corners[face as usize].iter().any(|&at| welded[at as usize] != at);
        if !self.pending.iter().any(is_changed) {
            return Ok(false);
        }
        for step in 0..self.pending.len() {
            self.job.poll_at(step)?;
            let face = self.pending[step] as usize;
            self.corners_mut()?[face].iter_mut().for_each(|at| *at = welded[*at as usize]);
        }
        Ok(true)
    }

    fn find_normals(&mut self) -> Result<()> {
        let (mut normals, mut poll) =
            (memory::filled(DVec3::ZERO, self.corners.len())?, CancelPoll::new(self.job));
        for &face in &self.pending {
            poll.count(8)?;
            let Triangle([a, b, c]) = self.faces().triangle(face);
            normals[face as usize] = (b - a).cross(c - a).normalize_or_zero();
        }
        self.normals = normals;
        Ok(())
    }
}
