//! The input of a build, and the steps from there to a subtree.

use super::binary::build_binary;
use super::prim_ref::{PrimRef, weight_of};
use super::settings::Settings;
use super::subtree::Subtree;
use crate::bvh::aabb::Aabb;
use crate::bvh::block::{LocalTriangle, TriangleBlock};
use crate::bvh::frame::Frame;
use crate::bvh::node::Child;
use crate::bvh::source::{FLATTENED_BITS, TriangleSource};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::simd::{LANES, prefer_huge_pages};

/// Two triangles go through the build as one if their joint box has at most this much of their mean area.
const PAIRING_WASTE: f32 = 1.3;

/// A triangle, and the box of the part of it that matters.
pub type Piece = (LocalTriangle, Aabb);

#[derive(Default)]
pub struct Primitives {
    triangles: Vec<LocalTriangle>,
    references: Vec<PrimRef>,
}

impl Primitives {
    pub fn of(source: &impl TriangleSource, frame: &Frame, settings: Settings, job: &Job) -> Result<Self> {
        let mut primitives = Self { triangles: memory::with_capacity(source.count())?, ..Self::default() };
        for number in 0..source.count() {
            job.poll_at(number)?;
            primitives
                .triangles
                .extend(source.fetch(number).map(|(id, triangle)| frame.triangle(id, &triangle)));
        }
        primitives.pair_up(|_, triangle| triangle.bounds(), settings, job)?;
        Ok(primitives)
    }

    /// Boxes that each become a leaf with the number given.
    pub fn opaque(boxes: impl Iterator<Item = (usize, Aabb)>) -> Result<Self> {
        let references = memory::collect(boxes.map(|(number, bounds)| PrimRef::opaque(bounds, number)))?;
        Ok(Self { references, ..Self::default() })
    }

    /// Joins the pieces of each triangle first, or every rebuild would multiply them.
    pub fn add_pieces(&mut self, mut pieces: Vec<Piece>, settings: Settings, job: &Job) -> Result<()> {
        job.sort_by_key(&mut pieces, |piece| piece.0.id)?;
        pieces
            .dedup_by(|next, kept| (next.0.id == kept.0.id).then(|| kept.1 = kept.1.union(next.1)).is_some());
        self.triangles = memory::collect(pieces.iter().map(|piece| piece.0))?;
        self.pair_up(|index, _| pieces[index].1, settings, job)
    }

    /// The halves of a rectangle share one box, so no split could part them: joining them halves the build.
    /// A pair is of one mesh, so that each leaf meets the box of every mesh in it, where a removal looks.
    fn pair_up(
        &mut self,
        box_of: impl Fn(usize, &LocalTriangle) -> Aabb,
        settings: Settings,
        job: &Job,
    ) -> Result<()> {
        let mut first = 0;
        while let Some(triangle) = self.triangles.get(first) {
            job.poll_at(self.references.len())?;
            let own = box_of(first, triangle);
            let may_join = |next: &&LocalTriangle| {
                settings.leaf_size() > 1 && (next.id ^ triangle.id) >> FLATTENED_BITS == 0
            };
            let joint = self.triangles.get(first + 1).filter(may_join).and_then(|next| {
                let next = box_of(first + 1, next);
                let apart = own.half_area() + next.half_area();
                Some(own.union(next)).filter(|joint| 2.0 * joint.half_area() <= PAIRING_WASTE * apart)
            });
            let weight = if joint.is_some() { 2 } else { 1 };
            self.references.try_push(PrimRef::new(joint.unwrap_or(own), first, weight))?;
            first += weight;
        }
        Ok(())
    }

    /// Counts off as many units of `job` as the primitives weigh.
    pub fn build(self, settings: Settings, job: &Job) -> Result<Subtree> {
        let binary = build_binary(self.references, settings, &self.triangles, job)?;
        let of_triangles = binary.leaves().filter(|leaf| !leaf[0].is_opaque());
        let mut blocks =
            memory::with_capacity(of_triangles.map(|leaf| weight_of(leaf).div_ceil(LANES)).sum())?;
        prefer_huge_pages(&mut blocks);
        let subtree = binary.collapse(job, |leaf| match leaf {
            [only] if only.is_opaque() => Child::leaf(only.first(), only.bounds()),
            _ => pack(leaf, &self.triangles, &mut blocks),
        })?;
        Ok(Subtree { blocks, ..subtree })
    }
}

/// Appends a leaf's blocks.
fn pack(leaf: &[PrimRef], triangles: &[LocalTriangle], blocks: &mut Vec<TriangleBlock>) -> Child {
    let (first, mut whole) = (blocks.len(), Aabb::EMPTY);
    blocks.resize(first + weight_of(leaf).div_ceil(LANES), TriangleBlock::EMPTY);
    for (count, triangle) in leaf.iter().flat_map(|reference| reference.triangles(triangles)).enumerate() {
        blocks[first + count / LANES].set(count % LANES, triangle);
        whole = whole.union(triangle.bounds());
    }
    blocks[first..].iter_mut().rev().skip(1).for_each(TriangleBlock::set_continues);
    Child::leaf(first, leaf.iter().map(PrimRef::bounds).fold(Aabb::EMPTY, Aabb::union).with_margin_for(whole))
}
