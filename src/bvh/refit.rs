//! The same BVH over moved vertices, in linear time.

use super::aabb::Aabb;
use super::axes::Sample;
use super::source::TriangleSource;
use super::tree::Bvh;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;

impl Bvh {
    /// For a BVH without edits. `moved` gives the new triangle for an id; `source` has the same triangles.
    pub fn refitted(
        &self,
        source: &impl TriangleSource,
        moved: impl Fn(u32) -> Triangle,
        job: &Job,
    ) -> Result<Self> {
        let (frame, rescale) = self.frame.refitted(Sample::of(source).middle(), &source.bounds());
        let mut subtree = self.copied_arrays()?;
        subtree.fit_boxes(job, |blocks, first, old_box| {
            let (mut whole, mut shifts) = (Aabb::EMPTY, Aabb::EMPTY);
            for (old_block, block) in self.leaf(first).zip(&mut blocks[first..]) {
                for (lane, old) in old_block.triangles().enumerate() {
                    let new = frame.triangle(old.id, &moved(old.id));
                    block.set(lane, &new);
                    for (to, from) in new.corners().into_iter().zip(old.corners()) {
                        (whole, shifts) = (whole.with(to), shifts.with(to - from * rescale));
                    }
                }
            }
            // A piece of a split triangle moves no farther than its corners do, so it keeps a small box.
            let followed =
                Aabb { min: old_box.min * rescale + shifts.min, max: old_box.max * rescale + shifts.max };
            let usable = (0.25..=4.0).contains(&rescale) && !followed.is_empty();
            let bounds = if usable { whole.intersection(followed.with_margin_for(shifts)) } else { whole };
            bounds.with_margin_for(whole)
        })?;
        Ok(Self {
            cost_when_built: self.cost_when_built,
            has_triangles: true,
            ..Self::new(frame, subtree, self.settings)
        })
    }
}
