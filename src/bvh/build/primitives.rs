//! The input of a build, and the steps from there to a subtree. First builds, insertions and partial rebuilds all take them.

use super::binary::Builder;
use super::pairing::quads_of;
use super::prim_ref::PrimRef;
use crate::bvh::aabb::Aabb;
use crate::bvh::axes::{Sample, median};
use crate::bvh::block::{LeafWriter, QUADS};
use crate::bvh::frame::Frame;
use crate::bvh::node::Child;
use crate::bvh::quad::Quad;
use crate::bvh::source::TriangleSource;
use crate::bvh::tree::{Bvh, Settings, TreeKind};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::memory::TryPush;
use crate::simd::LANES;
use glam::DMat3;

#[derive(Default)]
pub struct Primitives {
    quads: Vec<Quad>,
    /// What becomes part of the result as it is.
    subtrees: Vec<Child>,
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
        Ok(Self { references: job.collect(references)?, quads, subtrees: Vec::new(), units: source.count() })
    }

    /// Each piece is a quad, and the box of the part of it that matters. The pieces of a quad are joined, or every
    /// rebuild would multiply them.
    pub fn of_parts(mut pieces: Vec<(Quad, Aabb)>, subtrees: Vec<Child>, job: &Job) -> Result<Self> {
        let (mut quads, units) = (Vec::new(), LANES * subtrees.len());
        let mut references =
            job.collect((0..subtrees.len()).map(|at| PrimRef::opaque(subtrees[at].bounds, at)))?;
        job.sort_by_key(&mut pieces, |piece| piece.0.ids)?;
        for same in pieces.chunk_by(|a, b| a.0.ids == b.0.ids) {
            references
                .try_push(PrimRef::new(Aabb::enclosing(same.iter().map(|piece| piece.1)), quads.len()))?;
            quads.try_push(same[0].0)?;
        }
        Ok(Self { quads, subtrees, references, units })
    }

    pub fn len(&self) -> usize {
        self.references.len()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::enclosing(self.references.iter().map(PrimRef::bounds))
    }

    /// What its quads have on each side of a plane.
    pub fn halves(&self, axis: usize, position: f32) -> Result<[Self; 2]> {
        let mut halves = [Self { units: self.units, ..Self::default() }, Self::default()];
        for reference in &self.references {
            let quad = self.quads[reference.number()];
            for (half, piece) in halves.iter_mut().zip(quad.clip(reference.bounds(), axis, position)) {
                if !piece.is_empty() {
                    half.references.try_push(PrimRef::new(piece, half.quads.len()))?;
                    half.quads.try_push(quad)?;
                }
            }
        }
        Ok(halves)
    }
}

impl Bvh {
    /// Counts off one unit of `job` for each triangle.
    pub fn over_triangles(source: &impl TriangleSource, settings: Settings, job: &Job) -> Result<Self> {
        let (sample, bounds) = (Sample::of(source), source.bounds());
        let is_one_leaf = settings.kind == TreeKind::None || source.count() <= LANES;
        let axes = if is_one_leaf { DMat3::IDENTITY } else { sample.best_axes() };
        let frame = Frame::new(axes, sample.middle(&bounds), &bounds);
        let mut bvh = Self::empty(frame, settings, true);
        bvh.root = bvh.build(Primitives::of(source, &frame, settings, job)?, settings, job)?;
        Ok(Self { cost_when_built: bvh.sah_cost(), ..bvh })
    }

    /// Each box has a leaf, with the box's number.
    pub fn over_boxes(boxes: &[(usize, Bounds)], kind: TreeKind, job: &Job) -> Result<Self> {
        job.expect(LANES * boxes.len());
        let mut centres: Vec<_> =
            boxes.iter().step_by(boxes.len() / 256 + 1).map(|it| it.1.centre()).collect();
        let whole = Bounds::enclosing(boxes.iter().map(|it| it.1));
        let frame = Frame::new(DMat3::IDENTITY, median(&mut centres).unwrap_or_default(), &whole);
        let leaves = boxes.iter().map(|(number, it)| Child::leaf(*number, frame.aabb([it.min, it.max], 0.0)));
        let mut bvh = Self::empty(frame, Settings { kind, max_leaf_triangles: 0 }, false);
        bvh.root =
            bvh.build(Primitives::of_parts(Vec::new(), job.collect(leaves)?, job)?, bvh.settings, job)?;
        Ok(bvh)
    }

    /// Adds a subtree that has no parent yet. Unless the BVH is empty, its leaves must be of one block.
    pub(in crate::bvh) fn build(
        &mut self,
        primitives: Primitives,
        settings: Settings,
        job: &Job,
    ) -> Result<Child> {
        let Primitives { quads, subtrees, mut references, units } = primitives;
        if references.is_empty() {
            return Ok(Child::NONE);
        }
        let binary = Builder { settings, quads: &quads }.build(&mut references, units, job)?;
        if self.size() == 0 {
            let of_quads = binary.leaves().filter(|leaf| !references[leaf.start].is_opaque());
            self.allocate([
                binary.count_wide_nodes(binary.root(), job)?,
                of_quads.map(|leaf| leaf.len().div_ceil(QUADS)).sum(),
            ])?;
        }
        binary.collapse(binary.root(), self, job, &mut |bvh, leaf| match &references[leaf] {
            [only] if only.is_opaque() => Ok(subtrees[only.number()]),
            leaf => {
                let mut writer = LeafWriter::new(&mut bvh.blocks);
                leaf.iter().try_for_each(|reference| writer.push(&quads[reference.number()]))?;
                writer.finish(Aabb::enclosing(leaf.iter().map(PrimRef::bounds)))
            }
        })
    }
}
