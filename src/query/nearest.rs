//! The nearest point of a target.

use super::{Admission, Hit, Scan, Sides, Target};
use crate::error::Result;
use crate::exact::{DISTANCE_ERROR, DISTANCE_UNDERFLOW, Nearest};
use crate::mesh::{Body, Surface};
use crate::simd::Kernel;
use crate::tree::Ball;
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::{Break, Continue};

/// How far a triangle can truly be whose reported distance is at most this.
#[inline(always)]
fn reach_for(distance: f64) -> f64 {
    distance * (1.0 + 2.0 * DISTANCE_ERROR) + DISTANCE_UNDERFLOW
}

/// The least reported distance up to `max_distance`, and among equals the first as for rays.
#[inline]
pub fn nearest<'a>(
    (kernel, target): (Kernel, Target<'a>),
    point: DVec3,
    max_distance: f64,
    admission: &Admission,
    work: &Work,
) -> Result<Option<Hit<Body<'a>>>> {
    let mut best: Option<(Nearest, Body, u32)> = None;
    let (scan, mut steps) = (Scan { kernel, admission, region: &Ball(point) }, 0);
    let end = scan.triangles(target, &mut reach_for(max_distance), |body, triangle, reach| {
        let found = body.triangle(triangle).nearest(point);
        let is_better = best.as_ref().map_or(found.distance <= max_distance, |(best, holder, its)| {
            found.distance < best.distance
                || (found.distance == best.distance
                    && (body.placement.rank(), triangle) < (holder.placement.rank(), *its))
        });
        if is_better {
            (best, *reach) = (Some((found, body, triangle)), reach_for(found.distance));
        }
        steps += 16;
        work.poll_at(steps - 1).map_or_else(Break, Continue)
    });
    if let Break(error) = end {
        return Err(error);
    }
    Ok(best.map(|(Nearest { distance, point: foot, weights }, body, triangle)| {
        let (corners, mirrored) = (body.triangle(triangle), body.placement.mirrored);
        let side = corners.side_of(point);
        Hit {
            surface: body,
            triangle,
            t: distance,
            point: foot,
            normal: if mirrored { -corners.normal() } else { corners.normal() },
            weights,
            sides: if side.is_eq() { Sides::default() } else { Sides::one(side.is_gt() != mirrored) },
        }
    }))
}
