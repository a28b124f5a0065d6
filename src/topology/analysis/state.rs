//! The state that the steps of the analysis share.

use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::topology::edges::Edges;
use crate::topology::faces::Faces;
use crate::topology::shell::Shells;
use glam::DVec3;
use std::borrow::Cow;

pub struct Analysis<'a> {
    pub positions: &'a [DVec3],
    /// Each face's vertices, after welding.
    pub corners: Cow<'a, [[u32; 3]]>,
    /// The faces that are in no shell so far, in order.
    pub pending: Vec<u32>,
    pub shells: Shells,
    /// For each vertex, how far it is from those that it was welded or stitched to.
    pub vertex_error: Vec<f64>,
    /// The normals of the pending faces. Empty until some face turns out to be in no closed shell.
    pub normals: Vec<DVec3>,
    /// The faces that were pending when stitching began, in order.
    pub stitched: Vec<u32>,
    /// Faces that the last stitches collapsed to no area. Each goes with whatever surface it lies in.
    pub collapsed: Vec<u32>,
    /// Faces that stand for their reverse side too, in order. One that stands for several such pairs is repeated.
    pub two_sided: Vec<u32>,
    /// Whether the flipped faces of joints have been turned over.
    pub has_turned: bool,
    pub job: &'a Job<'a>,
}

impl Analysis<'_> {
    pub fn faces(&self) -> Faces<'_> {
        Faces { positions: self.positions, corners: &self.corners }
    }

    pub fn shell_of(&self, face: u32) -> Option<u32> {
        self.shells.roles[face as usize].shell().map(|it| it.0)
    }

    /// The faces that are in a shell, or that stitching has left out.
    pub fn given_faces(&self) -> impl Iterator<Item = u32> {
        (0..self.corners.len() as u32)
            .filter(|face| self.shell_of(*face).is_some() || self.stitched.binary_search(face).is_ok())
    }

    pub fn corners_mut(&mut self) -> Result<&mut [[u32; 3]]> {
        if let Cow::Borrowed(given) = self.corners {
            self.corners = memory::copied(given)?.into();
        }
        Ok(self.corners.to_mut())
    }

    pub fn turn_over(&mut self, faces: &[u32]) -> Result<()> {
        for &face in faces {
            self.corners_mut()?[face as usize].swap(1, 2);
            self.normals[face as usize] *= -1.0;
        }
        Ok(())
    }

    pub fn edges(&self) -> Result<Edges> {
        Edges::new(self.positions.len(), &self.corners, &self.pending, |side| [side], self.job)
    }
}
