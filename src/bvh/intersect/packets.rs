//! A beam's packets in a BVH's coordinates, and their tests against boxes: a whole packet in interval arithmetic (Wald,
//! Boulos and Shirley, 2007), and then its eight rays.
//!
//! The beam need not be aimed, so its rays may spread over the whole sphere. What depends only on the part that varies
//! is kept while the shared origin or direction changes. `docs/error-bounds.md` derives the margins.

use super::beam::{Beam, LONGEST, PACKETS, RayMask};
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::frame::Frame;
use crate::bvh::node::Node;
use crate::exact::{Bounds, Real, two_to};
use crate::simd::{LANES, Lanes, Row, SetBits, Side, Simd, WideLanes};
use glam::{DVec3, Vec3};

/// Past every `t` at which a located ray can hit.
const FAR: f32 = two_to(100) as f32;
/// Stands in for a zero slope, as a share of the greatest.
const LEAST_SLOPE: f32 = two_to(-30) as f32;
/// A frame that shrinks a direction by more than this may have turned it by more than f32 does.
const MOST_SHRINKING: f32 = two_to(-22) as f32;

/// How a perspective packet meets the boxes on one axis.
#[derive(Clone, Copy)]
struct Wedge {
    near: Side,
    far: Side,
    /// The reciprocals of the slopes that reach those sides first and last.
    scales: [f32; 2],
    /// Infinity if the slopes differ in sign, so that the far side is entered too. Otherwise minus infinity.
    cap: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Packet {
    /// In perspective the directions, whose greatest components are 1. Otherwise the origins, less the beam's middle.
    pub vectors: [Row; 3],
    /// Each ray's `t_min` and `t_max`, for its local direction. An empty range is one far point.
    pub ranges: [Row; 2],
    /// The centre and half size of the vectors' box.
    pub centre: [f32; 3],
    pub half_size: [f32; 3],
    /// The least `t_min` and the greatest `t_max`.
    pub span: [f32; 2],
    reciprocals: [Row; 3],
    /// What each direction was divided by.
    sizes: Row,
    wedges: [Wedge; 3],
}

/// The packets of one beam in one frame, each worked out when it is first needed.
#[derive(Clone, Copy)]
pub struct PacketCache {
    packets: [Packet; PACKETS],
    /// A bit for each packet that is ready.
    ready: u64,
}

impl PacketCache {
    pub const EMPTY: &Self = &{
        let (zeros, wedge) =
            (Row([0.0; LANES]), Wedge { near: Side::LOW, far: Side::HIGH, scales: [0.0; 2], cap: 0.0 });
        let packet = Packet {
            vectors: [zeros; 3],
            ranges: [zeros; 2],
            centre: [0.0; 3],
            half_size: [0.0; 3],
            span: [0.0; 2],
            reciprocals: [zeros; 3],
            sizes: zeros,
            wedges: [wedge; 3],
        };
        Self { packets: [packet; PACKETS], ready: 0 }
    };

    pub fn clear(&mut self) {
        self.ready = 0;
    }

    /// Readies the packets in the mask `wanted`. `varying` bounds that part of the rays, which are all good, and whose
    /// directions are of moderate length. None if the frame cannot locate them well enough.
    #[inline(always)]
    pub fn in_frame<S: Simd>(
        &mut self,
        simd: S,
        (beam, varying): (&Beam, &Bounds),
        frame: &Frame,
        wanted: u64,
    ) -> Option<LocalPackets<'_>> {
        let (is_perspective, gain) = (beam.is_perspective(), frame.gain);
        let (middle, radius, direction) = match is_perspective {
            true => (beam.common, 0.0, Vec3::ONE),
            false => {
                let radius = varying.reach_from(varying.centre()).max_element() * gain;
                (varying.centre(), radius as f32, (frame.vector(beam.common) / gain).as_vec3())
            }
        };
        let (origin, error) = (frame.point(middle).as_vec3(), 2.0 * frame.error_from(middle) as f32);
        let (reach, size) = (origin.abs().element_sum() + radius, direction.abs().max_element());
        let is_straight = is_perspective || size >= MOST_SHRINKING * beam.common.abs().element_sum() as f32;
        if !(error < 1.0 && reach < LONGEST && is_straight) {
            return None;
        }
        for number in SetBits(wanted & !self.ready) {
            let packet = &mut self.packets[number];
            packet.load(simd, (beam, number), frame, if is_perspective { DVec3::ZERO } else { middle })?;
            packet.load_ranges(simd, (beam, number), gain);
        }
        for number in SetBits(if beam.has_ranges { wanted & self.ready } else { 0 }) {
            self.packets[number].load_ranges(simd, (beam, number), gain);
        }
        self.ready |= wanted;
        Some(LocalPackets {
            packets: &self.packets,
            is_perspective,
            origin,
            direction,
            reciprocal: direction.abs().max(Vec3::splat(LEAST_SLOPE * size)).copysign(direction).recip(),
            radius,
            error: error + 2.0 * F32_ROUNDING * origin.abs().max_element(),
            margin: error + 16.0 * F32_ROUNDING * (origin.abs().max_element() + radius),
        })
    }
}

impl Packet {
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        (beam, number): (&Beam, usize),
        frame: &Frame,
        middle: DVec3,
    ) -> Option<()> {
        let [x, y, z] = beam.varying(number);
        let x = simd.load_wide(x) - simd.splat_wide(middle.x);
        let y = simd.load_wide(y) - simd.splat_wide(middle.y);
        let z = simd.load_wide(z) - simd.splat_wide(middle.z);
        let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
        let (mut vectors, mut sizes) = ([zero; 3], one);
        let matrix = frame.matrix * if beam.is_perspective() { 1.0 / frame.gain } else { 1.0 };
        for (axis, vector) in vectors.iter_mut().enumerate() {
            let row = matrix.row(axis);
            *vector = (x * simd.splat_wide(row.x) + y * simd.splat_wide(row.y) + z * simd.splat_wide(row.z))
                .narrow();
        }
        if beam.is_perspective() {
            sizes = vectors[0].abs().max(vectors[1].abs()).max(vectors[2].abs());
            if ((x.abs() + y.abs() + z.abs()).narrow() * simd.splat(MOST_SHRINKING)).at_most(sizes) != 0xFF {
                return None;
            }
        }
        self.sizes = sizes.to_row();
        for (axis, mut vector) in vectors.into_iter().enumerate() {
            if beam.is_perspective() {
                vector = (vector / sizes).abs().max(simd.splat(LEAST_SLOPE)).or_sign(vector);
                self.reciprocals[axis] = (one / vector).to_row();
            }
            let (low, high) = (vector.least(), -(zero - vector).least());
            self.vectors[axis] = vector.to_row();
            (self.centre[axis], self.half_size[axis]) = (0.5 * (low + high), 0.5 * (high - low));
            if beam.is_perspective() {
                let cap = if low * high < 0.0 { f32::INFINITY } else { f32::NEG_INFINITY };
                self.wedges[axis] = match high > 0.0 {
                    true => Wedge { near: Side::LOW, far: Side::HIGH, scales: [1.0 / high, 1.0 / low], cap },
                    false => Wedge { near: Side::HIGH, far: Side::LOW, scales: [1.0 / low, 1.0 / high], cap },
                };
            }
        }
        Some(())
    }

    #[inline(always)]
    fn load_ranges<S: Simd>(&mut self, simd: S, (beam, number): (&Beam, usize), gain: f64) {
        let (far, zero, mut ranges) = (simd.splat(FAR), simd.splat(0.0), [simd.splat(0.0); 2]);
        for (local, t) in ranges.iter_mut().zip(beam.ranges(simd, number)) {
            *local = ((t * simd.splat_wide(gain)).narrow() * simd.load(&self.sizes)).min(far).max(zero - far);
        }
        let [start, end] = ranges;
        self.ranges = [start.if_at_most(end, start, far).to_row(), start.if_at_most(end, end, far).to_row()];
        self.span = [start.least(), -(zero - end).least()];
    }
}

/// A beam as one BVH sees it. A set of its packets is a mask.
pub struct LocalPackets<'c> {
    pub(super) packets: &'c [Packet; PACKETS],
    pub(super) is_perspective: bool,
    /// The shared origin, or the middle of the origins.
    pub(super) origin: Vec3,
    /// The shared direction.
    pub(super) direction: Vec3,
    reciprocal: Vec3,
    /// The greatest size of an origin's coordinate, from that middle.
    pub(super) radius: f32,
    /// How far a vertex may be off, seen from `origin`, before any rounding of the difference.
    pub(super) error: f32,
    /// What each side of a box is moved out by.
    margin: f32,
}

impl LocalPackets<'_> {
    /// The sides of boxes on one axis, from the origin. In a parallel beam, they are depths, and the near one is first.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, axis: usize, [low, high]: [S::F32; 2]) -> [S::F32; 2] {
        let low = low - simd.splat(self.origin[axis] + self.margin);
        let high = high - simd.splat(self.origin[axis] - self.margin);
        let scale = simd.splat(self.reciprocal[axis]);
        match (self.is_perspective, self.reciprocal[axis] < 0.0) {
            (true, _) => [low, high],
            (false, false) => [low * scale, high * scale],
            (false, true) => [high * scale, low * scale],
        }
    }

    /// Notes for each of some packets which of a node's children it may meet. Gives the children that any may meet,
    /// and where the first of the packets does.
    #[inline(always)]
    pub(in crate::bvh) fn test_node<S: Simd>(
        &self,
        simd: S,
        node: &Node,
        packets: u64,
        met: &mut [u8; PACKETS],
    ) -> (u32, S::F32) {
        let (far, mut sides) = (simd.splat(FAR), [[Row([0.0; LANES]); 2]; 3]);
        for (axis, (sides, [low, high])) in sides.iter_mut().zip(&node.planes).enumerate() {
            let [first, second] = self.sides(simd, axis, [simd.load(low), simd.load(high)]);
            *sides = [first.to_row(), second.to_row()];
        }
        let (mut any, mut entries) = (0, far);
        for number in SetBits(packets) {
            let packet = &self.packets[number];
            let (mut entry, mut exit) = (simd.splat(packet.span[0]), simd.splat(packet.span[1]));
            if self.is_perspective {
                for (sides, Wedge { near, far, scales, cap }) in sides.iter().zip(&packet.wedges) {
                    let (first, cap) = (simd.load(near.of(sides)) * simd.splat(scales[0]), simd.splat(*cap));
                    let second = simd.load(far.of(sides)) * simd.splat(scales[1]);
                    (entry, exit) = (entry.max(first.max(second.min(cap))), exit.min(second.max(cap)));
                }
            } else {
                for (axis, [near, far]) in sides.iter().enumerate() {
                    let (scale, half) =
                        (simd.splat(self.reciprocal[axis]), simd.splat(packet.half_size[axis]));
                    let (shift, spread) = (simd.splat(packet.centre[axis]) * scale, half * scale.abs());
                    entry = entry.max(simd.load(near) - (shift + spread));
                    exit = exit.min(simd.load(far) - (shift - spread));
                }
            }
            met[number] = entry.at_most(exit) as u8;
            (any, entries) = (any | u32::from(met[number]), entries.min(entry.if_at_most(exit, entry, far)));
        }
        (any, entries)
    }

    /// Drops the first of some packets until one has an open ray that meets a child's box.
    #[inline(always)]
    pub(in crate::bvh) fn skip_missing<S: Simd>(
        &self,
        simd: S,
        (node, slot): (&Node, usize),
        mut packets: u64,
        open: &RayMask,
    ) -> u64 {
        let mut sides = [[simd.splat(0.0); 2]; 3];
        for (axis, (sides, [low, high])) in sides.iter_mut().zip(&node.planes).enumerate() {
            *sides = self.sides(simd, axis, [simd.splat(low.0[slot]), simd.splat(high.0[slot])]);
        }
        while let Some(number) = SetBits(packets).next() {
            let packet = &self.packets[number];
            let (mut entry, mut exit) = (simd.load(&packet.ranges[0]), simd.load(&packet.ranges[1]));
            if self.is_perspective {
                for ([low, high], scale) in sides.into_iter().zip(&packet.reciprocals) {
                    let (low, high) = (low * simd.load(scale), high * simd.load(scale));
                    (entry, exit) = (entry.max(low.min(high)), exit.min(low.max(high)));
                }
            } else {
                for (axis, ([near, far], origins)) in sides.into_iter().zip(&packet.vectors).enumerate() {
                    let (origins, scale) = (simd.load(origins), simd.splat(-self.reciprocal[axis]));
                    entry = entry.max(origins.mul_add(scale, near));
                    exit = exit.min(origins.mul_add(scale, far));
                }
            }
            if entry.at_most(exit) as u8 & open[number] != 0 {
                break;
            }
            packets &= packets - 1;
        }
        packets
    }
}
