//! What a walk asks of a query: which of eight boxes or triangles may matter to it.

use super::local_box::MARGIN;
use super::node::Node;
use super::walk::Sieve;
use super::{Frame, Packet};
use crate::simd::{Lanes, Simd};

/// A part of the world whose size goes with one number, the *reach*, which a search may shrink.
pub trait Region {
    type Local: Probe;

    fn seen_in(&self, frame: &Frame) -> Self::Local;
}

/// A region in one tree's coordinates. It may keep too much, never too little.
///
/// Each test gives a bit for the lanes that may be within `limit`, and keys that are at most the limit of
/// any reach that takes the lane in. Walks go by rising key.
pub trait Probe {
    fn limit(&self, reach: f64) -> f32;

    /// The boxes are 32 roundings of their coordinates too wide. An empty one, whose sides are infinite,
    /// must fail.
    fn meet_boxes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, limit: f32) -> (u32, S::F32);

    /// The corners have no margin: each coordinate is off by a rounding and the frame's slack.
    #[inline(always)]
    fn meet_triangles<S: Simd>(&self, simd: S, corners: &Corners<S>, limit: f32) -> (u32, S::F32) {
        self.meet_boxes(simd, &Boxes::around(simd, corners), limit)
    }
}

/// Eight points, by axis.
pub type Points<S> = [<S as Simd>::F32; 3];
pub type Corners<S> = [Points<S>; 3];

pub struct Boxes<S: Simd> {
    pub min: Points<S>,
    pub max: Points<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn around(simd: S, [a, b, c]: &Corners<S>) -> Self {
        let (mut min, mut max) = (*a, *a);
        for axis in 0..3 {
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            min[axis] = low.abs().mul_add(simd.splat(-MARGIN), low);
            max[axis] = high.abs().mul_add(simd.splat(MARGIN), high);
        }
        Self { min, max }
    }
}

impl<P: Probe> Sieve for P {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32) {
        let [x, y, z] = &node.planes;
        let min = [simd.load(&x[0]), simd.load(&y[0]), simd.load(&z[0])];
        let max = [simd.load(&x[1]), simd.load(&y[1]), simd.load(&z[1])];
        self.meet_boxes(simd, &Boxes { min, max }, limit)
    }
}

impl Packet {
    /// The used lanes that `probe` keeps, and their keys.
    #[inline(always)]
    pub fn probe<S: Simd>(&self, simd: S, probe: &impl Probe, limit: f32) -> (u32, S::F32) {
        let corners = self.lanes(simd);
        let (met, keys) = probe.meet_triangles(simd, &corners, limit);
        (met & corners[0][0].at_most(corners[0][0]), keys)
    }
}
