//! The faces of a collision mesh, and what each kind is to the material.

use crate::exact::Triangle;
use glam::DVec3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Part of a closed shell.
    Shell,
    Sheet,
    /// Outside any shell, and without area.
    Sliver,
    /// Part of a closed shell that lies against another with no material between them.
    Coincident,
    /// The part of a coincident face that the opposite one does not cover.
    Remainder,
}

#[derive(Clone, Copy)]
pub struct Face {
    /// The vertices, anticlockwise seen from outside the material.
    pub corners: [u32; 3],
    pub shell: u32,
    pub kind: Kind,
    /// Whether the face is the host's, or fills a crack beside one. False for caps and remainders.
    pub is_given: bool,
}

impl Face {
    /// Whether the face bounds material or is a sheet.
    #[inline(always)]
    pub fn is_surface(&self) -> bool {
        matches!(self.kind, Kind::Shell | Kind::Sheet | Kind::Remainder)
    }
}

#[inline(always)]
pub(super) fn triangle_of(face: &Face, positions: &[DVec3]) -> Triangle {
    let [a, b, c] = face.corners;
    Triangle([positions[a as usize], positions[b as usize], positions[c as usize]])
}
