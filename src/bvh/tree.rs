//! The BVH itself, and its builds over triangles and over boxes.

use super::aabb::Aabb;
use super::axes::{Sample, median};
use super::block::TriangleBlock;
use super::build::{Primitives, Settings, Subtree, TreeKind};
use super::frame::{BOX_HEADROOM, Frame, TRIANGLE_HEADROOM};
use super::node::{Child, Node};
use super::quad::Quad;
use super::source::TriangleSource;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::persistent::Pool;
use crate::simd::LANES;
use glam::DMat3;

/// Clones share their memory, and an edit of one copies only what it changes. A triangle that a spatial split
/// has cut stands in several leaves.
#[derive(Clone)]
pub struct Bvh {
    /// Leads here from the coordinates that the primitives were given in.
    pub frame: Frame,
    pub(super) root: Child,
    pub(super) nodes: Pool<Node>,
    pub(super) blocks: Pool<TriangleBlock>,
    pub(super) has_triangles: bool,
    pub(super) settings: Settings,
    /// How many primitives insertions may still rebuild.
    pub(super) rebuild_budget: isize,
    pub(super) cost_when_built: f64,
}

impl Bvh {
    pub(super) fn new(frame: Frame, Subtree { root, nodes, blocks }: Subtree, settings: Settings) -> Self {
        let (has_triangles, nodes, blocks) = (!blocks.is_empty(), Pool::new(nodes), Pool::new(blocks));
        Self { frame, root, nodes, blocks, has_triangles, settings, rebuild_budget: 0, cost_when_built: 1.0 }
    }

    /// Counts off one unit of `job` for each triangle.
    pub fn over_triangles(source: &impl TriangleSource, settings: Settings, job: &Job) -> Result<Self> {
        let sample = Sample::of(source);
        let is_one_leaf = settings.kind == TreeKind::None || source.count() <= LANES;
        let axes = if is_one_leaf { DMat3::IDENTITY } else { sample.best_axes() };
        let frame = Frame::new(axes, sample.middle(), &source.bounds(), TRIANGLE_HEADROOM);
        let subtree = Primitives::of(source, &frame, settings, job)?.build(settings, job)?;
        let bvh = Self::new(frame, subtree, settings);
        Ok(Self { cost_when_built: bvh.sah_cost(), has_triangles: true, ..bvh })
    }

    /// Each box has a leaf, with the box's number.
    pub fn over_boxes(boxes: &[(usize, Bounds)], kind: TreeKind, job: &Job) -> Result<Self> {
        job.expect(LANES * boxes.len());
        let mut centres: Vec<_> =
            boxes.iter().step_by(boxes.len() / 256 + 1).map(|it| it.1.centre()).collect();
        let whole = Bounds::enclosing(boxes.iter().map(|it| it.1));
        let frame =
            Frame::new(DMat3::IDENTITY, median(&mut centres).unwrap_or_default(), &whole, BOX_HEADROOM);
        let settings = Settings { kind, max_leaf_triangles: 0 };
        let leaves =
            boxes.iter().map(|(number, bounds)| (*number, frame.aabb([bounds.min, bounds.max], 0.0)));
        Ok(Self::new(frame, Primitives::opaque(leaves)?.build(settings, job)?, settings))
    }

    /// The blocks of the leaf with this number.
    #[inline(always)]
    pub fn leaf(&self, number: usize) -> impl Iterator<Item = &TriangleBlock> {
        let mut next = Some(number);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let block = self.blocks.get(next?);
                next = block.continues().then_some(next? + 1);
                Some(block)
            },
        )
    }

    pub(super) fn quads_of(&self, leaf: Child) -> impl Iterator<Item = Quad> {
        self.leaf(leaf.root.index()).flat_map(TriangleBlock::quads)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn depth(&self) -> u32 {
        self.root.height.into()
    }

    /// How many boxes a random line through the root's box is expected to meet. For a BVH without edits.
    fn sah_cost(&self) -> f64 {
        let boxes =
            self.nodes.built().iter().flat_map(|node| node.slots().map(|slot| node.child(slot).bounds));
        let (area, root_area) =
            (boxes.map(Aabb::half_area).map(f64::from).sum::<f64>(), self.root.bounds.half_area());
        if root_area > 0.0 { 1.0 + area / f64::from(root_area) } else { 1.0 }
    }

    /// How many times more boxes a ray is expected to meet than before any refit.
    pub fn wear(&self) -> f64 {
        (self.sah_cost() / self.cost_when_built).max(1.0)
    }

    /// Of what it owns.
    pub fn memory_bytes(&self) -> usize {
        self.nodes.memory_bytes() + self.blocks.memory_bytes()
    }
}
