//! The same BVH over moved vertices, in linear time.

use super::aabb::Aabb;
use super::axes::Sample;
use super::block::LeafWriter;
use super::build::Subtree;
use super::quad::Quad;
use super::source::TriangleSource;
use super::tree::Bvh;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::memory;
use crate::simd::prefer_huge_pages;

impl Bvh {
    /// For a BVH without edits. `moved` gives the new triangle for an id; `source` has the same triangles.
    pub fn refitted(
        &self,
        source: &impl TriangleSource,
        moved: impl Fn(u32) -> Triangle,
        job: &Job,
    ) -> Result<Self> {
        let (frame, rescale) = self.frame.refitted(Sample::of(source).middle(), &source.bounds());
        let (nodes, blocks) =
            (memory::copied(self.nodes.built())?, memory::with_capacity(self.blocks.len())?);
        let (mut subtree, placed) = (
            Subtree { root: self.root, nodes, blocks },
            #[inline(always)]
            |id| frame.triangle(id, &moved(id)),
        );
        prefer_huge_pages(&mut subtree.blocks);
        subtree.fit_boxes(job, |blocks, leaf| {
            let (mut writer, mut shifts, mut has_parted) = (LeafWriter::new(blocks), Aabb::EMPTY, false);
            for block in self.leaf(leaf.root.index()) {
                for old in block.quads() {
                    Quad::each_of(
                        placed(old.ids[0]),
                        old.second_id().map(placed),
                        #[inline(always)]
                        |new| {
                            let moves = new.corners().into_iter().zip(old.corners());
                            shifts =
                                moves.fold(shifts, |shifts, (to, from)| shifts.with(to - from * rescale));
                            has_parted |= new.ids != old.ids;
                            writer.push(&new)
                        },
                    )?;
                }
            }
            // A piece of a split triangle moves no farther than its corners do, so it keeps a small box.
            let Aabb { min, max } = leaf.bounds;
            let followed = Aabb { min: min * rescale + shifts.min, max: max * rescale + shifts.max };
            let is_usable = (0.25..=4.0).contains(&rescale) && !followed.is_empty() && !has_parted;
            Ok(writer.finish(if is_usable { followed.with_margin_for(shifts) } else { Aabb::EVERYTHING }))
        })?;
        Ok(Self {
            cost_when_built: self.cost_when_built,
            has_triangles: true,
            ..Self::new(frame, subtree, self.settings)
        })
    }
}
