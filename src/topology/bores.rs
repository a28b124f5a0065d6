//! Keeps the bore of a hollow pipe open at an end that is not flat, such as a saddle.
//!
//! The caps of the pipe and of its bore are made apart, so material would be left between them. The pipe is
//! closed instead by a strip from its boundary loop to that of the bore, and by the bore's own cap.

use super::nesting::Kind;
use super::shell::{Fill, NO_SOURCE, Shells, WarpedCap};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use glam::DVec3;

pub fn open(shells: &mut Shells, kinds: &[Kind], positions: &[DVec3], job: &Job) -> Result<()> {
    let Shells { warped_caps: caps, fills, .. } = shells;
    let point = |vertex: u32| positions[vertex as usize];
    // The middle of a boundary loop, and its vector area.
    let measure = |cap: &WarpedCap| {
        let (origin, count) = (point(cap.outline[0]), cap.outline.len() as f64);
        let area: DVec3 =
            cap.outline.array_windows().map(|&[a, b]| (point(a) - origin).cross(point(b) - origin)).sum();
        (origin + cap.outline.iter().map(|&at| point(at) - origin).sum::<DVec3>() / count, area / 2.0)
    };
    let (mut is_replaced, mut is_taken) =
        (memory::filled(false, fills.len())?, memory::filled(false, caps.len())?);
    let mut poll = CancelPoll::new(job);
    for inner in caps.iter() {
        let Kind::CavityOf(solid) = kinds[inner.shell as usize] else { continue };
        let (centre, area) = measure(inner);
        for at in
            caps.partition_point(|cap| cap.shell < solid)..caps.partition_point(|cap| cap.shell <= solid)
        {
            let (outer, (outer_centre, outer_area)) = (&caps[at], measure(&caps[at]));
            poll.count(16 * outer.outline.len())?;
            let (normal, way) = (outer_area.normalize_or_zero(), centre - outer_centre);
            let is_its_end = area.dot(normal) > area.length() / 2.0
                && way.dot(normal).abs() <= inner.warp + outer.warp
                && way.reject_from_normalized(normal).length_squared() <= outer_area.length() / 16.0;
            if is_its_end && !std::mem::replace(&mut is_taken[at], true) {
                is_replaced[outer.fills.clone()].fill(true);
                let mut corners =
                    memory::collect(fills[inner.fills.clone()].iter().map(|fill| fill.corners))?;
                strip(&outer.outline, &inner.outline, point, &mut corners)?;
                for corners in corners {
                    fills.try_push(Fill { corners, shell: solid, source: NO_SOURCE, warp: outer.warp })?;
                }
                break;
            }
        }
    }
    let mut is_replaced = is_replaced.into_iter();
    fills.retain(|_| is_replaced.next() != Some(true));
    Ok(())
}

/// Joins two outlines that run the same way, taking the shorter diagonal at each step.
fn strip(
    outer: &[u32],
    inner: &[u32],
    point: impl Fn(u32) -> DVec3,
    triangles: &mut Vec<[u32; 3]>,
) -> Result<()> {
    let distance = |a: u32, b: u32| point(a).distance_squared(point(b));
    let start = (0..inner.len())
        .min_by(|&a, &b| distance(outer[0], inner[a]).total_cmp(&distance(outer[0], inner[b])));
    let (on_outer, on_inner) =
        (|at: usize| outer[at % outer.len()], |at: usize| inner[(start.unwrap_or(0) + at) % inner.len()]);
    let (mut a, mut b) = (0, 0);
    while a < outer.len() || b < inner.len() {
        let is_shorter = distance(on_outer(a + 1), on_inner(b)) <= distance(on_outer(a), on_inner(b + 1));
        if b == inner.len() || (a < outer.len() && is_shorter) {
            triangles.try_push([on_outer(a), on_outer(a + 1), on_inner(b)])?;
            a += 1;
        } else {
            triangles.try_push([on_outer(a), on_inner(b + 1), on_inner(b)])?;
            b += 1;
        }
    }
    Ok(())
}
