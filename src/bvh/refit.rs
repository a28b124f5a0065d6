//! The same tree over moved vertices, in linear time.

use super::local_box::LocalBox;
use super::triangle_tree::{frame_for, local_corners};
use super::{Bvh, Sample, Tree, TriangleSource};
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::memory;

impl Bvh {
    /// `moved` gives the new triangle for an id; `source` has the same triangles.
    pub fn refitted(
        &self,
        source: &impl TriangleSource,
        moved: impl Fn(u32) -> Triangle,
        job: &Job,
    ) -> Result<Self> {
        let frame = frame_for(source, &Sample::of(source), self.axes);
        let rescale = (frame.scale() / self.frame.scale()) as f32;
        let mut packets = memory::copied(&self.packets)?;
        let mut move_leaf = |first: usize, old_box: LocalBox| {
            let (mut whole, mut shifts) = (LocalBox::EMPTY, LocalBox::EMPTY);
            for (old, new) in self.leaf(first).zip(&mut packets[first..]) {
                for lane in 0..old.used_lanes() {
                    let corners = local_corners(&frame, &moved(old.id(lane)));
                    new.set_corners(lane, corners);
                    for (to, from) in corners.into_iter().zip(old.corners(lane)) {
                        (whole, shifts) = (whole.with(to), shifts.with(to - from * rescale));
                    }
                }
            }
            // A piece of a split triangle moves no farther than its corners do, so it keeps a small box.
            let followed =
                LocalBox { min: old_box.min * rescale + shifts.min, max: old_box.max * rescale + shifts.max };
            let usable = (0.25..=4.0).contains(&rescale) && !followed.is_empty();
            let bounds = if usable { whole.intersection(followed.with_margin_for(shifts)) } else { whole };
            bounds.with_margin_for(whole)
        };
        let mut tree = Tree { nodes: memory::copied(&self.tree.nodes)?, ..self.tree };
        if tree.nodes.is_empty() {
            move_leaf(0, LocalBox::EMPTY);
        }
        tree.fit_boxes(job, move_leaf)?;
        Ok(Self { frame, tree, packets, ..*self })
    }
}
