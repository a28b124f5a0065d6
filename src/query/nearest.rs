//! The nearest point of a target.

use super::hit::{Hit, Sides};
use super::scan::Scan;
use super::view::View;
use crate::bvh::{Ball, NodeTest, Query};
use crate::cancel_poll::CancelPoll;
use crate::error::{Error, Result, break_on_error, into_result};
use crate::exact::{DISTANCE_ERROR, DISTANCE_UNDERFLOW, Nearest};
use crate::job::{Job, POLL_STRIDE};
use crate::mesh::{Body, Surface};
use crate::scene::Blas;
use crate::simd::{Lanes, SetLanes, with_simd};
use arrayvec::ArrayVec;
use glam::DVec3;
use std::ops::ControlFlow::{self, Break, Continue};

/// Triangles that f32 cannot tell from the nearest, each with its key.
type Candidates = ArrayVec<(f32, u32), 64>;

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
    let mut search = NearestSearch { point, max_distance, best: None, poll: CancelPoll::new(job) };
    let end = scan.blases(view.target, &mut reach_for(max_distance), |blas, reach| {
        if !search.search_by_estimate(&scan, blas, reach)? {
            scan.triangles(blas, reach, &mut |body, triangle, reach| search.measure(body, triangle, reach))?;
        }
        Continue(())
    });
    into_result(end).map(|()| search.hit())
}

struct NearestSearch<'a, 'w> {
    point: DVec3,
    max_distance: f64,
    best: Option<(Nearest, Body<'a>, u32)>,
    poll: CancelPoll<'w>,
}

impl<'a> NearestSearch<'a, '_> {
    /// Keys are lower bounds, but nearly always close ones. So this prunes by the least key as if it were
    /// the distance, and measures only the last few triangles. False if their distances show that to have
    /// pruned too much, or there are too many.
    #[inline(always)]
    fn search_by_estimate(
        &mut self,
        scan: &Scan<Ball>,
        blas: &Blas<'a>,
        reach: &mut f64,
    ) -> ControlFlow<Error, bool> {
        let ball = scan.query.seen_in(blas.frame);
        let sees_all = scan.filter.admits_everything();
        let is_seen = |id| scan.filter.admits(blas.owners.resolve(id).0.placement);
        let (mut candidates, mut guess, mut blocks) = (Candidates::new(), ball.limit(*reach), 0);
        let end = with_simd!(scan.kernel, |simd| blas.bvh.traverse_blocks(
            simd,
            &ball,
            &mut { guess },
            #[inline(always)]
            |block, limit| {
                let (met, keys) = block.test_region(simd, &ball, guess);
                let (keys, mut least) = (keys.to_array(), f32::INFINITY);
                for lane in SetLanes(met).filter(|&lane| sees_all || is_seen(block.id(lane))) {
                    least = least.min(keys[lane]);
                    if candidates.is_full() {
                        candidates.retain(|candidate| candidate.0 <= guess);
                    }
                    if candidates.try_push((keys[lane], block.id(lane))).is_err() {
                        return Break(());
                    }
                }
                if met != 0 {
                    guess = guess.min(ball.likely_limit(least));
                }
                (*limit, blocks) = (guess, blocks + 1);
                if blocks < POLL_STRIDE { Continue(()) } else { Break(()) }
            }
        ));
        if end.is_break() {
            return Continue(false);
        }
        let mut limit = guess;
        for (at, &(key, id)) in candidates.iter().enumerate() {
            // A triangle may stand in several leaves.
            if key <= limit && candidates[..at].iter().all(|candidate| candidate.1 != id) {
                let (body, triangle) = blas.owners.resolve(id);
                self.measure(body, triangle, reach)?;
                limit = limit.min(ball.limit(*reach));
            }
        }
        Continue(ball.limit(*reach) <= guess)
    }

    #[inline(always)]
    fn measure(&mut self, body: Body<'a>, triangle: u32, reach: &mut f64) -> ControlFlow<Error> {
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
        break_on_error(self.poll.count(16))
    }

    #[inline(always)]
    fn hit(&self) -> Option<Hit<Body<'a>>> {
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
