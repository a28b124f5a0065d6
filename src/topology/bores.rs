//! Keeps the bore of a hollow pipe open at its ends.
//!
//! The caps of the pipe and of its bore are made apart, so material would be left between them. The pipe is
//! closed instead by a strip from its boundary loop to that of the bore, and by the bore's own cap.

use super::shell::{Fill, Kind, NO_SOURCE, ShellCap, Shells};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use crate::memory::{self, TryPush};
use glam::DVec3;

pub fn open(shells: &mut Shells, kinds: &[Kind], positions: &[DVec3], job: &Job) -> Result<()> {
    let Shells { caps, fills, .. } = shells;
    if caps.iter().all(|cap| !matches!(kinds[cap.shell as usize], Kind::CavityOf(_))) {
        return Ok(());
    }
    let point = |vertex: u32| positions[vertex as usize];
    let ends = job.collect(caps.iter().map(|cap| End::of(cap, point)))?;
    let index = BoxIndex::build(ends.iter().map(End::reach), ends[0].centre, job)?;
    let (mut is_replaced, mut is_taken) =
        (memory::filled(false, fills.len())?, memory::filled(false, caps.len())?);
    let mut poll = CancelPoll::new(job);
    for (inner, end) in caps.iter().zip(&ends) {
        let Kind::CavityOf(solid) = kinds[inner.shell as usize] else { continue };
        let mut first = usize::MAX;
        into_result(index.meeting(&Bounds::around([end.centre]).grown(end.slack), |at| {
            if caps[at].shell == solid && !is_taken[at] && ends[at].surrounds(end) {
                first = first.min(at);
            }
            break_on_error(poll.count(8))
        }))?;
        let Some(outer) = caps.get(first) else { continue };
        poll.count(16 * outer.outline.len())?;
        let (mut corners, normal) = (Vec::new(), ends[first].area);
        strip(&outer.outline, &inner.outline, point, &mut corners)?;
        let is_reversed = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(point);
            (b - a).cross(c - a).dot(normal) < -two_to(-16) * normal.length_squared()
        };
        // Flat caps lie on each other, which is better than a strip that folds.
        if outer.is_flat && inner.is_flat && corners.iter().any(is_reversed) {
            continue;
        }
        is_taken[first] = true;
        is_replaced[outer.fills.clone()].fill(true);
        fills[inner.fills.clone()].iter().try_for_each(|fill| corners.try_push(fill.corners))?;
        for corners in corners {
            fills.try_push(Fill { corners, shell: solid, source: NO_SOURCE, slack: outer.slack })?;
        }
    }
    let mut is_replaced = is_replaced.into_iter();
    fills.retain(|_| is_replaced.next() != Some(true));
    Ok(())
}

/// Where a cap is.
struct End {
    /// The middle of its loop, by length, so that added vertices do not move it.
    centre: DVec3,
    /// The vector area.
    area: DVec3,
    slack: f64,
}

impl End {
    fn of(cap: &ShellCap, point: impl Fn(u32) -> DVec3) -> Self {
        let origin = point(cap.outline[0]);
        let (mut moment, mut length, mut area) = (DVec3::ZERO, f64::MIN_POSITIVE, DVec3::ZERO);
        for (&from, &to) in cap.outline.iter().zip(cap.outline.iter().cycle().skip(1)) {
            let (from, to) = (point(from) - origin, point(to) - origin);
            moment += from.midpoint(to) * from.distance(to);
            (length, area) = (length + from.distance(to), area + from.cross(to) / 2.0);
        }
        Self { centre: origin + moment / length, area, slack: cap.slack }
    }

    /// How far the middle of a bore may be to one side of its own.
    fn eccentricity(&self) -> f64 {
        self.area.length().sqrt() / 4.0
    }

    fn reach(&self) -> Bounds {
        Bounds::around([self.centre]).grown(self.eccentricity() + self.slack)
    }

    fn surrounds(&self, bore: &Self) -> bool {
        let (normal, way) = (self.area.normalize_or_zero(), bore.centre - self.centre);
        bore.area.dot(normal) > bore.area.length() / 2.0
            && way.dot(normal).abs() <= self.slack + bore.slack
            && (way - normal * way.dot(normal)).length() <= self.eccentricity()
    }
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
