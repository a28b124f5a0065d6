//! A BVH of triangles as a list of words, for a saved scene.
//!
//! The words hold the frame's axes, the shape of the tree, and each leaf's box and pairs of triangle numbers. Nodes and
//! blocks are made anew from those and from the triangles, so their layout in memory is free to change, and no list
//! of words gives a BVH that a traversal or an edit cannot take.

use super::aabb::Aabb;
use super::block::LeafWriter;
use super::frame::Frame;
use super::node::{Child, MAX_DEPTH, Node};
use super::quad::{LocalTriangle, Quad};
use super::source::TriangleSource;
use super::tree::{Bvh, Settings};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::memory::{self, MakeRoom, TryPush};
use crate::simd::LANES;
use glam::{DMat3, DVec3, Vec3A};

/// Changes whenever the words of one release would mean something else to another.
pub const STORED_LAYOUT: u32 = 2;

/// A node is its count of children, with a bit above that for each that is a node. Then come its leaves, and
/// then those nodes. The root is the only child of a node of its own.
const COUNT_BITS: u32 = 8;
/// The bits of the matrix and the origin, the wear, and the counts of nodes and blocks.
const HEADER_WORDS: usize = 27;

impl Bvh {
    /// `number_of` gives a triangle's number in the source that the reader will have.
    pub fn to_words(&self, number_of: &dyn Fn(u32) -> u32, job: &Job) -> Result<Vec<u32>> {
        let mut words =
            memory::with_capacity(HEADER_WORDS + self.nodes.len() + (LANES + 7) * self.blocks.len() + 1)?;
        let columns =
            DVec3::AXES.map(|axis| self.frame.vector(axis)).into_iter().chain([self.frame.origin()]);
        words.extend(
            columns.flat_map(|it| it.to_array()).flat_map(|it| [0, 32].map(|at| (it.to_bits() >> at) as u32)),
        );
        words.extend([(self.wear() as f32).to_bits(), self.nodes.len() as u32, self.blocks.len() as u32]);
        self.write_node(&Node::of([self.root]), number_of, &mut words, job).map(|()| words)
    }

    fn write_node(
        &self,
        node: &Node,
        number_of: &dyn Fn(u32) -> u32,
        words: &mut Vec<u32>,
        job: &Job,
    ) -> Result<()> {
        job.poll()?;
        let children = || node.children();
        let inner = children().zip(COUNT_BITS..).map(|(child, bit)| u32::from(!child.root.is_leaf()) << bit);
        words.try_push(children().count() as u32 + inner.sum::<u32>())?;
        // The reader puts the triangles where they are, which is up to this far from where a moved BVH has them.
        let error = 2.0 * self.frame.error_from(self.frame.origin()) as f32;
        for leaf @ Child { bounds, .. } in children().filter(|child| child.root.is_leaf()) {
            let sides =
                [bounds.min - error, bounds.max + error].map(|side| side.to_array().map(f32::to_bits));
            let count = self.quads_of(leaf).count();
            words.make_room(7 + 2 * count)?;
            words.extend(sides.as_flattened().iter().copied().chain([count as u32]));
            words.extend(self.quads_of(leaf).flat_map(|quad| quad.ids.map(number_of)));
        }
        let mut inner = children().filter(|child| !child.root.is_leaf());
        inner.try_for_each(|child| self.write_node(self.nodes.get(child.root.index()), number_of, words, job))
    }

    /// None if the words are not a BVH of this source.
    pub fn from_words(
        words: &[u32],
        source: &impl TriangleSource,
        settings: Settings,
        job: &Job,
    ) -> Result<Option<Self>> {
        let Some((header, words)) = words.split_first_chunk::<HEADER_WORDS>() else { return Ok(None) };
        let Some((frame, rescale)) = frame_of(header, source) else { return Ok(None) };
        let mut tree = Self::empty(frame, settings, true);
        tree.allocate([header[25], header[26]].map(|count| (count as usize).min(words.len() / 8)))?;
        let pieces = memory::filled(0, source.count())?;
        let mut reader =
            Reader { words, source, frame: &frame, rescale, tree, pieces, poll: CancelPoll::new(job) };
        match reader.read_node(0) {
            Ok(top) if top.slots().all(|slot| slot == 0) && reader.is_complete() => {
                reader.tree.root = top.child(0)
            }
            Err(Some(error)) => return Err(error),
            _ => return Ok(None),
        }
        let bvh = reader.tree;
        let wear = f64::from(f32::from_bits(header[24]).clamp(1.0, f32::MAX)).max(1.0);
        Ok(Some(Self { cost_when_built: bvh.wear() / wear, ..bvh }))
    }
}

/// A frame with the stored axes and origin, and its scale over the stored one's.
fn frame_of(header: &[u32; HEADER_WORDS], source: &impl TriangleSource) -> Option<(Frame, f32)> {
    let number = |at: usize| f64::from_bits(u64::from(header[2 * at]) | u64::from(header[2 * at + 1]) << 32);
    let [x, y, z, origin] = [0, 3, 6, 9].map(|at| DVec3::new(number(at), number(at + 1), number(at + 2)));
    let scale = f64::from_bits((x.length() * 1.25).to_bits() >> 52 << 52);
    let axes = DMat3::from_cols(x, y, z).transpose() / scale;
    let is_rigid = (axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-9) && axes.determinant() > 0.0;
    let is_in_range = origin.abs().cmple(DVec3::splat(limits::COORDINATE)).all();
    let frame = (is_rigid && is_in_range).then(|| Frame::new(axes, origin, &source.bounds()))?;
    let rescale = (frame.vector(DVec3::X).abs().max_element() / x.abs().max_element()) as f32;
    rescale.is_normal().then_some((frame, rescale))
}

#[inline(always)]
fn placed(source: &impl TriangleSource, frame: &Frame, number: u32) -> Option<LocalTriangle> {
    let (id, triangle) = source.fetch(Some(number as usize).filter(|&number| number < source.count())?)?;
    Some(frame.triangle(id, &triangle))
}

/// Fails with None if the words are at fault.
type Read<T> = std::result::Result<T, Option<Error>>;

struct Reader<'a, S> {
    words: &'a [u32],
    source: &'a S,
    frame: &'a Frame,
    rescale: f32,
    tree: Bvh,
    /// For each triangle, 1 for a leaf that holds a part of it, and 2 for one that holds it all.
    pieces: Vec<u8>,
    poll: CancelPoll<'a>,
}

impl<'a, S: TriangleSource> Reader<'a, S> {
    fn take(&mut self, count: usize) -> Read<&'a [u32]> {
        self.words.split_off(..count).ok_or(None)
    }

    /// Whether the pieces of a split triangle leave no gap would take as long to check as to build.
    fn is_complete(&self) -> bool {
        let is_held = |(number, &pieces): (usize, &u8)| pieces >= 2 || self.source.fetch(number).is_none();
        self.words.is_empty() && self.pieces.iter().enumerate().all(is_held)
    }

    fn read_node(&mut self, depth: usize) -> Read<Node> {
        let word = self.take(1)?[0];
        let count =
            Some(word as usize % (1 << COUNT_BITS)).filter(|&count| count <= LANES && depth <= MAX_DEPTH);
        let (count, mut node) = (count.ok_or(None)?, Node::EMPTY);
        let slots = |is_inner: bool| {
            (0..count).filter(move |&slot| (word >> COUNT_BITS >> slot & 1 != 0) == is_inner)
        };
        for slot in slots(false) {
            node.set_child(slot, self.read_leaf()?);
        }
        for slot in slots(true) {
            let inner = self.read_node(depth + 1)?;
            node.set_child(
                slot,
                Some(self.tree.add_node(&inner)?).filter(|it| !it.bounds.is_empty()).ok_or(None)?,
            );
        }
        Ok(node)
    }

    /// A quad that lies outside the leaf's box is left out, since a removal would not look for it there.
    fn read_leaf(&mut self) -> Read<Child> {
        let head = self.take(7)?;
        let [min, max] = [0, 3]
            .map(|at| Vec3A::from([0, 1, 2].map(|axis| f32::from_bits(head[at + axis]))) * self.rescale);
        let stored = Some(Aabb { min, max }).filter(|_| min.is_finite() && max.is_finite()).ok_or(None)?;
        let (pairs, source, frame) = (self.take(2 * head[6] as usize)?, self.source, self.frame);
        let (mut writer, pieces) = (LeafWriter::new(&mut self.tree.blocks), &mut self.pieces);
        for &[first, second] in pairs.as_chunks().0 {
            self.poll.count(32)?;
            let other = if second == first { None } else { Some(placed(source, frame, second).ok_or(None)?) };
            let first_triangle = placed(source, frame, first).ok_or(None)?;
            // A removal takes a whole quad.
            if other.is_some_and(|other| !other.may_pair_with(&first_triangle)) {
                return Err(None);
            }
            Quad::each_of(
                first_triangle,
                other,
                #[inline(always)]
                |quad| {
                    let (own, held) = (quad.bounds(), quad.bounds().intersection(stored));
                    if held.is_empty() {
                        return Ok(());
                    }
                    let number_of = |id| if id == first_triangle.id { first } else { second } as usize;
                    for number in std::iter::once(quad.ids[0]).chain(quad.second_id()).map(number_of) {
                        pieces[number] = pieces[number].saturating_add(1 + u8::from(held == own));
                    }
                    writer.push(&quad)
                },
            )?;
        }
        Ok(writer.finish(stored)?)
    }
}
