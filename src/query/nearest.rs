//! The nearest point of a target.

use super::{Hit, Scan, Sides, View};
use crate::bvh::{Ball, Probe, Region};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result, ended, going_on};
use crate::exact::{DISTANCE_ERROR, DISTANCE_UNDERFLOW, Nearest};
use crate::job::{Job, POLL_STRIDE};
use crate::mesh::{Body, Surface};
use crate::scene::Blas;
use crate::simd::{Lanes, SetLanes, with_simd};
use arrayvec::ArrayVec;
use glam::DVec3;
use std::ops::ControlFlow::{self, Continue};

/// Triangles that f32 cannot tell from the nearest, each with its key.
type Suspects = ArrayVec<(f32, u32), 64>;

/// How far a triangle can truly be whose reported distance is at most this.
#[inline(always)]
fn reach_for(distance: f64) -> f64 {
    distance * (1.0 + 2.0 * DISTANCE_ERROR) + DISTANCE_UNDERFLOW
}

/// The least reported distance up to `max_distance`, and among equals the first as for rays.
#[inline]
pub fn nearest<'a>(
    view: &View<'a>,
    point: DVec3,
    max_distance: f64,
    job: &Job,
) -> Result<Option<Hit<Body<'a>>>> {
    let ball = Ball(point);
    let scan = view.scan(&ball);
    let mut contest = Contest { point, max_distance, best: None, poll: CancelPoll::new(job) };
    let end = scan.blases(view.target, &mut reach_for(max_distance), |blas, reach| {
        if !contest.settle_in_f32(&scan, blas, reach)? {
            scan.blas(blas, reach, &mut |body, triangle, reach| contest.judge(body, triangle, reach))?;
        }
        Continue(())
    });
    ended(end).map(|()| contest.winner())
}

struct Contest<'a, 'w> {
    point: DVec3,
    max_distance: f64,
    best: Option<(Nearest, Body<'a>, u32)>,
    poll: CancelPoll<'w>,
}

impl<'a> Contest<'a, '_> {
    /// Keys are lower bounds, but nearly always close ones. So this prunes by the least key as if it were
    /// the distance, and judges only the last few triangles. False if their distances show that to have
    /// been rash, or there are too many.
    #[inline(always)]
    fn settle_in_f32(
        &mut self,
        scan: &Scan<Ball>,
        blas: &Blas<'a>,
        reach: &mut f64,
    ) -> ControlFlow<Error, bool> {
        let ball = scan.region.seen_in(blas.frame);
        let sees_all = blas.owners.all_living() && scan.admission.admits_everything();
        let is_seen =
            |id| blas.owners.resolve(id).is_some_and(|(body, _)| scan.admission.admits(body.placement));
        let (mut suspects, mut guess, mut packets) = (Suspects::new(), ball.limit(*reach), 0);
        with_simd!(scan.kernel, |simd| blas.tree.tree.descend(
            simd,
            &ball,
            guess,
            #[inline(always)]
            |leaf| {
                for packet in blas.tree.leaf(leaf) {
                    packets += 1;
                    let (met, keys) = packet.probe(simd, &ball, guess);
                    let (keys, mut least) = (keys.to_array(), f32::INFINITY);
                    for lane in SetLanes(met).filter(|&lane| sees_all || is_seen(packet.id(lane))) {
                        least = least.min(keys[lane]);
                        if suspects.is_full() {
                            suspects.retain(|suspect| suspect.0 <= guess);
                        }
                        if suspects.try_push((keys[lane], packet.id(lane))).is_err() {
                            packets = POLL_STRIDE;
                        }
                    }
                    if met != 0 {
                        guess = guess.min(ball.likely_limit(least));
                    }
                    if packets >= POLL_STRIDE {
                        guess = -1.0;
                        break;
                    }
                }
                guess
            }
        ));
        let mut limit = guess;
        for (at, &(key, id)) in suspects.iter().enumerate() {
            // A triangle may stand in several leaves.
            if key <= limit
                && suspects[..at].iter().all(|suspect| suspect.1 != id)
                && let Some((body, triangle)) = blas.owners.resolve(id)
            {
                self.judge(body, triangle, reach)?;
                limit = limit.min(ball.limit(*reach));
            }
        }
        Continue(ball.limit(*reach) <= guess)
    }

    #[inline(always)]
    fn judge(&mut self, body: Body<'a>, triangle: u32, reach: &mut f64) -> ControlFlow<Error> {
        let found = body.triangle(triangle).nearest(self.point);
        let is_better =
            self.best.as_ref().map_or(found.distance <= self.max_distance, |(best, holder, its)| {
                found.distance < best.distance
                    || (found.distance == best.distance
                        && (body.placement.rank(), triangle) < (holder.placement.rank(), *its))
            });
        if is_better {
            (self.best, *reach) = (Some((found, body, triangle)), reach_for(found.distance));
        }
        going_on(self.poll.count(16))
    }

    #[inline(always)]
    fn winner(&self) -> Option<Hit<Body<'a>>> {
        let (Nearest { distance, point, weights }, body, triangle) = self.best?;
        let (corners, mirrored) = (body.triangle(triangle), body.placement.mirrored);
        let (side, above) = (corners.side_of(self.point), corners.normal());
        Some(Hit {
            surface: body,
            triangle,
            t: distance,
            point,
            normal: if mirrored { -above } else { above },
            weights,
            sides: if side.is_eq() { Sides::default() } else { Sides::one(side.is_gt() != mirrored) },
        })
    }
}
