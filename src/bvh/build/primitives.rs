//! The input of a build, and the steps from there to a subtree.

use super::binary::build_binary;
use super::pairing::quads_of;
use super::prim_ref::PrimRef;
use super::settings::Settings;
use super::subtree::Subtree;
use crate::bvh::aabb::Aabb;
use crate::bvh::block::{LeafWriter, QUADS};
use crate::bvh::frame::Frame;
use crate::bvh::node::Child;
use crate::bvh::quad::Quad;
use crate::bvh::source::TriangleSource;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::simd::{LANES, prefer_huge_pages};

/// A quad, and the box of the part of it that matters.
pub type Piece = (Quad, Aabb);

pub struct Primitives {
    quads: Vec<Quad>,
    references: Vec<PrimRef>,
    /// The units of progress that their build counts off.
    units: usize,
}

impl Primitives {
    /// Each triangle is a unit of progress.
    pub fn of(source: &impl TriangleSource, frame: &Frame, settings: Settings, job: &Job) -> Result<Self> {
        let triangles = (0..source.count()).filter_map(|number| source.fetch(number));
        let triangles = triangles.map(|(id, triangle)| frame.triangle(id, &triangle));
        let quads = match settings.leaf_size() {
            1 => job.collect(triangles.map(|triangle| Quad::lone(&triangle)))?,
            _ => quads_of(triangles, source.count(), job)?,
        };
        let references = quads.iter().enumerate().map(|(number, quad)| PrimRef::new(quad.bounds(), number));
        Ok(Self { references: job.collect(references)?, quads, units: source.count() })
    }

    /// Boxes that each become a leaf with the number given. Each is `LANES` units of progress.
    pub fn opaque(boxes: impl Iterator<Item = (usize, Aabb)>) -> Result<Self> {
        let references = memory::collect(boxes.map(|(number, bounds)| PrimRef::opaque(bounds, number)))?;
        Ok(Self { units: LANES * references.len(), references, quads: Vec::new() })
    }

    /// Joins the pieces of each quad first, or every rebuild would multiply them.
    pub fn add_pieces(&mut self, mut pieces: Vec<Piece>, job: &Job) -> Result<()> {
        job.sort_by_key(&mut pieces, |piece| piece.0.ids)?;
        for same in pieces.chunk_by(|a, b| a.0.ids == b.0.ids) {
            let bounds = same.iter().map(|piece| piece.1).fold(Aabb::EMPTY, Aabb::union);
            self.references.try_push(PrimRef::new(bounds, self.quads.len()))?;
            self.quads.try_push(same[0].0)?;
        }
        Ok(())
    }

    pub fn build(self, settings: Settings, job: &Job) -> Result<Subtree> {
        let binary = build_binary((self.references, self.units), settings, &self.quads, job)?;
        let of_quads = binary.leaves().filter(|leaf| !leaf[0].is_opaque());
        let mut blocks = memory::with_capacity(of_quads.map(|leaf| leaf.len().div_ceil(QUADS)).sum())?;
        prefer_huge_pages(&mut blocks);
        let subtree = binary.collapse(job, |leaf| match leaf {
            [only] if only.is_opaque() => Ok(Child::leaf(only.number(), only.bounds())),
            _ => {
                let mut writer = LeafWriter::new(&mut blocks);
                leaf.iter().try_for_each(|reference| writer.push(&self.quads[reference.number()]))?;
                Ok(writer.finish(leaf.iter().map(PrimRef::bounds).fold(Aabb::EMPTY, Aabb::union)))
            }
        })?;
        Ok(Subtree { blocks, ..subtree })
    }
}
