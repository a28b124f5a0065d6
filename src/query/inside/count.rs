//! Counts the crossings of a ray from a point out of a body, each with the sign of its side.

use super::Solid;
use crate::error::{Result, going_on};
use crate::exact::{Bounds, Triangle};
use crate::memory::{Scratch, TryPush};
use crate::mesh::{Body, Surface};
use crate::pace::Pace;
use crate::query::{Admission, Scan};
use crate::simd::{Kernel, SetLanes, with_simd};
use crate::tree::{Convex, HalfSpace, Shaft, Walk};
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::{DVec3, Vec3Swizzles};
use std::ops::ControlFlow::{Break, Continue};

/// A ray with more crossings is left to the exact count.
const QUICK_CROSSINGS: usize = 64;
/// A ray with at most this many allocates nothing.
const ON_THE_STACK: usize = 1024;

/// Up or down one of the world's axes.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    axis: usize,
    sign: f64,
}

impl Heading {
    /// Towards the nearest side.
    pub(super) fn out_of(bounds: &Bounds, point: DVec3) -> Self {
        let (down, up) = (point - bounds.min, bounds.max - point);
        let axis = down.min(up).min_position();
        Self { axis, sign: if up[axis] <= down[axis] { 1.0 } else { -1.0 } }
    }

    /// The same point, exactly, in coordinates where the heading is up z.
    #[inline(always)]
    pub(super) fn view(self, point: DVec3) -> DVec3 {
        let turned = match self.axis {
            0 => point.yzx(),
            1 => point.zxy(),
            _ => point,
        };
        turned.with_z(turned.z * self.sign)
    }

    /// Where the ray from `point` leaves `bounds`.
    pub(super) fn end(self, mut point: DVec3, bounds: &Bounds) -> DVec3 {
        point[self.axis] = if self.sign > 0.0 { bounds.max } else { bounds.min }[self.axis];
        point
    }

    /// The ray from `point` to the side of `bounds`.
    fn planes(self, point: DVec3, bounds: &Bounds) -> [HalfSpace; 6] {
        let [along, left, right] = [0, 1, 2].map(|turn| DVec3::AXES[(self.axis + turn) % 3] * self.sign);
        let mut planes = [along, -along, left, -left, right, -right].map(|normal| HalfSpace {
            point,
            normal,
            offset: 0.0,
        });
        planes[0].point = self.end(point, bounds);
        planes
    }
}

impl Solid<'_> {
    #[inline(always)]
    fn is(&self, body: Body) -> bool {
        body.placement.instance == self.body.placement.instance
    }

    /// In f32 and in a direction that suits the tree. None unless every triangle is beyond doubt.
    #[inline]
    pub(super) fn quick_count(&self, kernel: Kernel, point: DVec3) -> Option<i64> {
        let patch = self.patch.as_ref()?;
        with_simd!(kernel, |simd| {
            let shaft = Shaft::leaving(point, &self.bounds, patch.frame)?;
            // A triangle may stand in several leaves.
            let mut crossed = ArrayVec::<u32, QUICK_CROSSINGS>::new();
            let (mut walk, mut count) = (Walk::new(), 0);
            walk.begin(&patch.tree.tree);
            while let Some(leaf) = walk.next_leaf(simd, &patch.tree.tree, &shaft, 0.0) {
                for packet in patch.tree.leaf(leaf) {
                    let passes = packet.pass(simd, &shaft);
                    for lane in SetLanes(passes.positive | passes.negative | passes.unsure) {
                        let id = packet.id(lane);
                        if crossed.contains(&id)
                            || !patch.owners.resolve(id).is_some_and(|(body, _)| self.is(body))
                        {
                            continue;
                        } else if passes.unsure >> lane & 1 != 0 {
                            return None;
                        }
                        crossed.try_push(id).ok()?;
                        count += 2 * i64::from(passes.positive >> lane & 1) - 1;
                    }
                }
            }
            Some(count)
        })
    }

    /// None if the point is on the surface.
    #[inline(never)]
    pub(super) fn exact_count(
        &self,
        kernel: Kernel,
        point: DVec3,
        heading: Heading,
        work: &Work,
    ) -> Result<Option<i64>> {
        let (start, mut pace) = (heading.view(point), Pace::new(work));
        let mut crossing = |triangle| {
            let corners = Triangle(self.body.triangle(triangle).0.map(|corner| heading.view(corner)));
            pace.count(8).map(|()| corners.upward_crossing(start))
        };
        let Some(patch) = &self.patch else {
            let mut count = 0;
            for triangle in self.body.shape.hittable() {
                let Some(sign) = crossing(triangle)? else { return Ok(None) };
                count += i64::from(sign);
            }
            return Ok(Some(count));
        };
        let mut crossed = Scratch::<(u32, i8), ON_THE_STACK>::new();
        let admission = &Admission::EVERYTHING;
        let scan = Scan { kernel, admission, region: &Convex(&heading.planes(point, &self.bounds)) };
        let end = scan.patch(patch, &mut 0.0, &mut |body, triangle, _| match if self.is(body) {
            crossing(triangle)
        } else {
            Ok(Some(0))
        } {
            Ok(Some(0)) => Continue(()),
            Ok(Some(sign)) => going_on(crossed.try_push((triangle, sign))).map_break(Err),
            Ok(None) => Break(Ok(None)),
            Err(error) => Break(Err(error)),
        });
        end.break_value().unwrap_or_else(|| {
            work.sort_by(&mut crossed, Ord::cmp)?;
            crossed.dedup();
            Ok(Some(crossed.iter().map(|&(_, sign)| i64::from(sign)).sum()))
        })
    }
}
