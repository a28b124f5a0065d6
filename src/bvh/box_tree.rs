//! A tree over world boxes, one to a leaf.

use super::build::{self, Item, Settings, TreeKind};
use super::local_box::LocalBox;
use super::{Frame, Tree, axes};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory;
use glam::DMat3;

/// A leaf's number is the index of its box.
pub struct BoxTree {
    pub frame: Frame,
    pub tree: Tree,
}

impl BoxTree {
    /// None when every box is to be visited: there are too few to sort, or the host wants no tree.
    /// An empty box gets no leaf.
    pub fn build(boxes: &[Bounds], kind: TreeKind, job: &Job) -> Result<Option<Self>> {
        if kind == TreeKind::None || boxes.len() <= 2 {
            return Ok(None);
        }
        job.expect(boxes.len());
        let filled = || boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
        let mut centres: Vec<_> =
            filled().step_by(boxes.len() / 256 + 1).map(|(_, bounds)| bounds.centre()).collect();
        let origin = axes::median(&mut centres).unwrap_or_default();
        let frame = Frame::new(DMat3::IDENTITY, origin, &Bounds::enclosing(boxes.iter().copied()));
        let local =
            |bounds: &Bounds| LocalBox::around([bounds.min, bounds.max].map(|p| frame.point(p).as_vec3a()));
        let items = memory::collect(filled().map(|(i, bounds)| Item::new(local(bounds), i, 1)))?;
        let plan = build::plan(items, Settings { kind, max_leaf_triangles: 1 }, None, job)?;
        let tree = plan
            .into_tree(job, |leaf| (leaf[0].first(), leaf[0].bounds().with_margin_for(leaf[0].bounds())))?;
        Ok(Some(Self { frame, tree }))
    }
}
