//! The same BVH over moved vertices, in linear time.

use crate::bvh::aabb::Aabb;
use crate::bvh::axes::Sample;
use crate::bvh::block::LeafWriter;
use crate::bvh::quad::Quad;
use crate::bvh::source::TriangleSource;
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;

impl Bvh {
    /// `moved` gives the new triangle for an id; `source` has the same triangles.
    pub fn refitted(
        &self,
        source: &impl TriangleSource,
        moved: impl Fn(u32) -> Triangle,
        job: &Job,
    ) -> Result<Self> {
        let bounds = source.bounds();
        let (frame, rescale) = self.frame.refitted(Sample::of(source).middle(&bounds), &bounds);
        let mut bvh = self.copied(job, |leaf, blocks| {
            let (mut writer, mut shifts, mut has_parted) = (LeafWriter::new(blocks), Aabb::EMPTY, false);
            for block in self.leaf(leaf.root.index()) {
                for old in block.quads() {
                    Quad::each_of(
                        frame.triangle(old.ids[0], &moved(old.ids[0])),
                        old.second_id().map(
                            #[inline(always)]
                            |id| frame.triangle(id, &moved(id)),
                        ),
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
            writer.finish(if is_usable { followed.with_margin_for(shifts) } else { Aabb::EVERYTHING })
        })?;
        // Quads that have parted take more blocks than the array had room for.
        if bvh.blocks.len() > self.blocks.len() {
            bvh.compact(job)?;
        }
        Ok(Self { frame, ..bvh })
    }
}
