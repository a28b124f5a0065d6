//! A tree over triangles, whose leaves are runs of packets.

use super::build::{self, Item, LocalTriangle, Settings, TreeKind};
use super::local_box::LocalBox;
use super::packet::Packet;
use super::{Frame, Sample, Tree};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::simd::{LANES, prefer_huge_pages};
use glam::{DMat3, Vec3A};

/// Two triangles go through the build as one if their joint box has at most this much of their mean area.
const PAIRING_WASTE: f32 = 1.3;

pub trait TriangleSource: Sync {
    fn count(&self) -> usize;
    /// The `number`th triangle with its id, which is below 2^31; None for one that cannot be hit.
    fn fetch(&self, number: usize) -> Option<(u32, Triangle)>;
    fn bounds(&self) -> Bounds;
}

/// A triangle that a split has cut stands in several leaves.
pub struct Bvh {
    /// Leads here from the coordinates that the triangles were given in.
    pub frame: Frame,
    pub tree: Tree,
    pub(super) packets: Vec<Packet>,
    pub(super) axes: DMat3,
    pub(super) visits_when_built: f64,
}

impl Bvh {
    /// Counts off one unit of `job` for each triangle.
    pub fn build(source: &impl TriangleSource, settings: Settings, job: &Job) -> Result<Self> {
        let sample = Sample::of(source);
        let is_one_leaf = settings.kind == TreeKind::None || source.count() <= LANES;
        let axes = if is_one_leaf { DMat3::IDENTITY } else { sample.best_axes() };
        let frame = frame_for(source, &sample, axes);
        let mut triangles = memory::with_capacity(source.count())?;
        for number in 0..source.count() {
            job.poll_at(number)?;
            if let Some((id, triangle)) = source.fetch(number) {
                triangles.push(LocalTriangle::new(local_corners(&frame, &triangle), id));
            }
        }
        let items = pair_up(&triangles, settings, job)?;
        let plan = build::plan(items, settings, Some(&triangles), job)?;
        let packet_count = plan.leaves().map(|leaf| build::weight_of(leaf).div_ceil(LANES)).sum();
        let mut packets = memory::with_capacity(packet_count)?;
        prefer_huge_pages(&mut packets);
        let tree = plan.into_tree(job, |leaf| (packets.len(), pack(leaf, &triangles, &mut packets)))?;
        Ok(Self { frame, visits_when_built: tree.expected_visits(), tree, packets, axes })
    }

    #[inline(always)]
    pub fn packets(&self) -> &[Packet] {
        &self.packets
    }

    /// The packets of the leaf with this number.
    #[inline(always)]
    pub fn leaf(&self, number: usize) -> Leaf<'_> {
        Leaf(&self.packets[number..])
    }

    /// How many times more boxes a ray is expected to meet than when the tree was built.
    pub fn wear(&self) -> f64 {
        (self.tree.expected_visits() / self.visits_when_built).max(1.0)
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.tree.memory_bytes() + memory::bytes_of(&self.packets)
    }
}

pub struct Leaf<'a>(pub(super) &'a [Packet]);

impl<'a> Iterator for Leaf<'a> {
    type Item = &'a Packet;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Packet> {
        let (packet, rest) = self.0.split_first()?;
        self.0 = if packet.continues() { rest } else { &[] };
        Some(packet)
    }
}

pub(super) fn frame_for(source: &impl TriangleSource, sample: &Sample, axes: DMat3) -> Frame {
    let bounds = source.bounds();
    let fallback = if bounds.is_empty() { glam::DVec3::ZERO } else { bounds.centre() };
    Frame::new(axes, sample.middle().unwrap_or(fallback), &bounds)
}

#[inline]
pub(super) fn local_corners(frame: &Frame, triangle: &Triangle) -> [Vec3A; 3] {
    triangle.0.map(|corner| frame.point(corner).as_vec3a())
}

/// The halves of a rectangle share one box, so no split could part them: joining them halves the build.
fn pair_up(triangles: &[LocalTriangle], settings: Settings, job: &Job) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    let mut first = 0;
    while let Some(triangle) = triangles.get(first) {
        job.poll_at(items.len())?;
        let own = triangle.bounds();
        let joint = triangles.get(first + 1).filter(|_| settings.leaf_size() > 1).and_then(|next| {
            let joint = own.union(next.bounds());
            let apart = own.half_area() + next.bounds().half_area();
            (2.0 * joint.half_area() <= PAIRING_WASTE * apart).then_some(joint)
        });
        let weight = if joint.is_some() { 2 } else { 1 };
        items.try_push(Item::new(joint.unwrap_or(own), first, weight))?;
        first += weight;
    }
    Ok(items)
}

/// Appends a leaf's packets and gives its box.
fn pack(leaf: &[Item], triangles: &[LocalTriangle], packets: &mut Vec<Packet>) -> LocalBox {
    let mut whole = LocalBox::EMPTY;
    for (count, triangle) in leaf.iter().flat_map(|item| item.triangles(triangles)).enumerate() {
        let lane = count % LANES;
        if lane == 0 {
            if let Some(full) = packets.last_mut().filter(|_| count > 0) {
                full.set_continues();
            }
            packets.push(Packet::EMPTY);
        }
        let packet = packets.last_mut().expect("one was pushed for lane 0");
        packet.set_corners(lane, triangle.corners());
        packet.set_id(lane, triangle.id);
        whole = whole.union(triangle.bounds());
    }
    leaf.iter().map(Item::bounds).fold(LocalBox::EMPTY, LocalBox::union).with_margin_for(whole)
}
