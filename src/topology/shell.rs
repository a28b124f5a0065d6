//! The closed shells that the analysis has found so far, and what each triangle is to them.

use super::faces::Measures;
use super::smooth::SMOOTH;
use crate::error::Result;
use crate::memory::{self, TryPush};
use glam::DVec3;
use std::ops::Range;

/// A sliver's mean thickness is under this fraction of its girth.
const THIN: f64 = 1.0 / 16.0;

/// What the host says of a mesh's shells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Declared {
    #[default]
    Unknown,
    Solid,
    Sheet,
}

/// What a shell is among the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Solid,
    CavityOf(u32),
    /// The same surface as another shell, or as the outside of several.
    Copy,
}

/// What one triangle is to the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role(u32);

impl Role {
    pub const SHEET: Self = Self(u32::MAX - 1);
    /// A partition, a second copy of a face, or a triangle that cannot be hit.
    pub const NONE: Self = Self(u32::MAX);
    /// Outside any shell, and too thin to be a sheet.
    pub const SLIVER: Self = Self(u32::MAX - 2);

    /// `faces_in` if the triangle's front is towards what the shell encloses.
    pub fn of_shell(shell: u32, faces_in: bool) -> Self {
        Self(shell << 1 | u32::from(faces_in))
    }

    /// The shell, and whether the triangle faces into it. None for a triangle in no shell.
    #[inline(always)]
    pub fn shell(self) -> Option<(u32, bool)> {
        (self.0 < Self::SLIVER.0).then_some((self.0 >> 1, self.0 & 1 != 0))
    }
}

/// The source of a triangle that caps an opening.
pub const NO_SOURCE: u32 = u32::MAX;

/// A triangle that the analysis has added, facing out of its shell.
#[derive(Clone, Copy)]
pub struct Fill {
    pub corners: [u32; 3],
    pub shell: u32,
    /// For one that spans a crack, the face beside it.
    pub source: u32,
    /// A cap is a guess: the true end may be this far from it. Zero for other triangles.
    pub slack: f64,
}

/// The triangles that close one opening of a shell.
pub struct ShellCap {
    pub shell: u32,
    /// The loop, anticlockwise seen from outside the shell.
    pub outline: Vec<u32>,
    pub fills: Range<usize>,
    pub slack: f64,
    pub is_flat: bool,
}

#[derive(Default)]
pub struct Shells {
    /// The role of each of the host's triangles.
    pub roles: Vec<Role>,
    /// The measures of each shell, with its faces turned outwards.
    pub measures: Vec<Measures>,
    pub fills: Vec<Fill>,
    pub caps: Vec<ShellCap>,
    /// Each shell that needs an earlier one's faces or edges to close, with that one. Pairs may repeat.
    pub loans: Vec<[u32; 2]>,
    /// Each open shell that is known to be copies of another's faces, with that one.
    pub doubles: Vec<[u32; 2]>,
    /// Each of the first of those with one of the faces, and whether that faces into it.
    pub borrowed: Vec<(u32, u32, bool)>,
    /// The shells that have the reverse side of a whole face, in order.
    pub backs: Vec<u32>,
}

impl Shells {
    pub fn new(triangle_count: usize) -> Result<Self> {
        Ok(Self { roles: memory::filled(Role::NONE, triangle_count)?, ..Self::default() })
    }

    /// For each shell, whether it has a cap.
    pub fn are_open(&self) -> Result<Vec<bool>> {
        let mut is_open = memory::filled(false, self.measures.len())?;
        self.caps.iter().for_each(|cap| is_open[cap.shell as usize] = true);
        Ok(is_open)
    }

    /// For each shell, whether it is open and may be only the space between two meshes of a face: a cap comes to a
    /// point, and is far longer than the shell is thick.
    pub fn are_slivers(&self, positions: &[DVec3]) -> Result<Vec<bool>> {
        let mut is_sliver = memory::filled(false, self.measures.len())?;
        for ShellCap { shell, outline, .. } in &self.caps {
            let point = |at: usize| positions[outline[at % outline.len()] as usize];
            let side = |at: usize| (point(at + 1) - point(at)).normalize_and_length();
            let perimeter: f64 = (0..outline.len()).map(|at| side(at).1).sum();
            let Measures { volume, area, .. } = self.measures[*shell as usize];
            is_sliver[*shell as usize] |= 2.0 * volume / area < THIN * perimeter
                && (0..outline.len()).any(|at| side(at).0.dot(side(at + 1).0) < -SMOOTH);
        }
        Ok(is_sliver)
    }

    /// Adds the shell that some oriented faces make. Returns its number, and whether they face inwards.
    pub fn add(&mut self, faces: &Measures) -> Result<(u32, bool)> {
        let (mut outward, faces_in) = (Measures::EMPTY, faces.volume < 0.0);
        outward.add(faces, faces_in);
        self.measures.try_push(outward)?;
        Ok((self.measures.len() as u32 - 1, faces_in))
    }
}
