//! The collision mesh: a mesh's material as outward faces in a tight frame, under a box index.
//!
//! Clash tests stop at an estimate, so what they find depends on the order in which they meet faces. That
//! order comes from here, and so from the triangles alone: never from a tree that options or edits shape.

mod coincident;
mod creases;
mod face;
mod insets;

pub use creases::Creases;
pub use face::{Face, Kind};
pub use insets::Insets;

use super::indexed::IndexedMesh;
use super::material::MaterialOf;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::{Bounds, Transform, Triangle};
use crate::job::Job;
use crate::measure::{noise_of, perpendicular_part};
use crate::memory::{self, TryPush};
use crate::topology::Role;
use crate::union_find::UnionFind;
use face::triangle_of;
use glam::{DMat3, DVec3};
use std::sync::OnceLock;

/// The frame is chosen from about this many triangles.
const SAMPLES: usize = 32;

pub struct CollisionMesh {
    /// The rigid transform from these coordinates into the mesh's.
    pub frame: Transform,
    pub bounds: Bounds,
    pub positions: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub index: BoxIndex,
    /// One face of each connected surface, and their index.
    pub samples: (Vec<u32>, BoxIndex),
    pub has_sheets: bool,
    /// The widest gap between two coincident faces, if there are any.
    pub coincident_gap: Option<f64>,
    /// The rounding of the coordinates that the positions came from.
    noise: f64,
    insets: OnceLock<Insets>,
    creases: OnceLock<Creases>,
}

impl CollisionMesh {
    /// `mesh` is the material's boundary, and `transform` is applied to its vertices.
    pub(super) fn new<S>(
        mesh: IndexedMesh,
        material: &MaterialOf<S>,
        transform: &Transform,
        job: &Job,
    ) -> Result<Self> {
        let is_mirrored = transform.mirrors()?;
        let mut faces = memory::with_capacity(mesh.triangles.len())?;
        for triangle in mesh.hittable() {
            job.poll_at(triangle as usize)?;
            let (role, [a, b, c]) = (material.role(triangle), mesh.triangles[triangle as usize]);
            let (kind, (shell, faces_in)) = match role.shell() {
                Some(shell) => (Kind::Shell, shell),
                None if role == Role::NONE => continue,
                None => (if role == Role::SHEET { Kind::Sheet } else { Kind::Sliver }, (0, false)),
            };
            let is_reversed = faces_in ^ is_mirrored ^ (kind == Kind::Shell && material.is_cavity(shell));
            let corners = if is_reversed { [a, c, b] } else { [a, b, c] };
            faces.push(Face { corners, shell, kind, is_given: material.source(triangle).is_some() });
        }
        let placed = |vertex: u32| transform.point(mesh.positions[vertex as usize]);
        let frame =
            frame_of(faces.iter().step_by(faces.len() / SAMPLES + 1).map(|face| face.corners.map(placed)));
        let to_frame = frame.axes.transpose();
        let mut positions =
            job.collect((0..mesh.positions.len() as u32).map(|at| to_frame * (placed(at) - frame.origin)))?;

        let index_of = |faces: &[Face], positions: &[DVec3]| {
            BoxIndex::build(faces.iter().map(|face| triangle_of(face, positions).bounds()), DVec3::ZERO, job)
        };
        let (mut index, noise) = (index_of(&faces, &positions)?, noise_of(&transform.bounds(mesh.bounds)));
        let vertex_error = noise + material.weld_error() * transform.stretch();
        let coincident_gap =
            coincident::remove((&mut faces, &mut positions), &index, material, vertex_error, job)?;
        if coincident_gap.is_some() {
            index = index_of(&faces, &positions)?;
        }
        let (mut bounds, mut has_sheets) = (Bounds::EMPTY, false);
        for (step, face) in faces.iter().enumerate() {
            job.poll_at(step)?;
            bounds = bounds.union(triangle_of(face, &positions).bounds());
            has_sheets |= face.kind == Kind::Sheet;
        }
        let samples =
            samples_of(&faces, material.shell_count(), if has_sheets { positions.len() } else { 0 }, job)?;
        let boxes = samples.iter().map(|&face| triangle_of(&faces[face as usize], &positions).bounds());
        let sample_index = BoxIndex::build(boxes, DVec3::ZERO, job)?;
        let (samples, (insets, creases)) = ((samples, sample_index), Default::default());
        Ok(Self {
            frame,
            bounds,
            positions,
            faces,
            index,
            samples,
            has_sheets,
            coincident_gap,
            noise,
            insets,
            creases,
        })
    }

    #[inline(always)]
    pub fn triangle(&self, face: usize) -> Triangle {
        triangle_of(&self.faces[face], &self.positions)
    }

    /// Found on first use and kept.
    pub fn insets(&self, job: &Job) -> Result<&Insets> {
        match self.insets.get() {
            Some(insets) => Ok(insets),
            None => {
                Insets::of(&self.faces, &self.positions, job).map(|insets| self.insets.get_or_init(|| insets))
            }
        }
    }

    /// Found on first use and kept.
    pub fn creases(&self, job: &Job) -> Result<&Creases> {
        match self.creases.get() {
            Some(creases) => Ok(creases),
            None => Creases::of(&self.faces, &self.positions, self.noise + noise_of(&self.bounds), job)
                .map(|creases| self.creases.get_or_init(|| creases)),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + memory::bytes_of(&self.positions)
            + memory::bytes_of(&self.faces)
            + self.index.memory_bytes()
            + memory::bytes_of(&self.samples.0)
            + self.samples.1.memory_bytes()
            + self.insets.get().map_or(0, |insets| memory::bytes_of(&insets.directions))
            + self.creases.get().map_or(0, Creases::memory_bytes)
    }
}

/// A frame whose z is normal to the largest triangle, and whose x is normal to the one with the most area
/// across that.
fn frame_of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Transform {
    let (mut areas, mut origin) = (arrayvec::ArrayVec::<_, { SAMPLES + 1 }>::new(), None);
    for [a, b, c] in triangles {
        origin.get_or_insert(a);
        areas.push((b - a).cross(c - a));
    }
    let largest = |direction: &dyn Fn(DVec3) -> DVec3| {
        let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let vector = areas.iter().map(|&area| direction(area)).fold(DVec3::ZERO, longer);
        vector.length_squared().is_normal().then(|| vector / vector.length())
    };
    let z = largest(&|area| area).unwrap_or(DVec3::Z);
    let sideways = |area: DVec3| {
        Some(perpendicular_part(area, z))
            .filter(|side| side.length_squared() > 0.01 * area.length_squared())
            .unwrap_or_default()
    };
    let x = largest(&sideways)
        .map_or_else(|| z.any_orthonormal_vector(), |x| perpendicular_part(x, z).normalize());
    Transform { axes: DMat3::from_cols(x, z.cross(x), z), origin: origin.unwrap_or_default() }
}

/// The first face of each shell, and of each set of sheet faces that share vertices.
fn samples_of(faces: &[Face], shell_count: usize, sheet_vertices: usize, job: &Job) -> Result<Vec<u32>> {
    let (mut sheets, mut samples) = (UnionFind::new(sheet_vertices)?, Vec::new());
    for (step, Face { corners: [a, b, c], .. }) in
        faces.iter().filter(|face| face.kind == Kind::Sheet).enumerate()
    {
        job.poll_at(step)?;
        sheets.union(*a, *b);
        sheets.union(*a, *c);
    }
    let mut is_sampled = memory::filled(false, shell_count + sheet_vertices)?;
    for (number, face) in faces.iter().enumerate().filter(|(_, face)| face.is_surface()) {
        job.poll_at(number)?;
        let surface = match face.kind {
            Kind::Sheet => shell_count + sheets.root(face.corners[0]) as usize,
            _ => face.shell as usize,
        };
        if !std::mem::replace(&mut is_sampled[surface], true) {
            samples.try_push(number as u32)?;
        }
    }
    Ok(samples)
}
