//! One ray's way through a target.

use super::cast::{Cast, Flow, Goal, ended, or_fail};
use super::goals::{AnyHit, ClosestHit};
use crate::bvh::{CandidateQueue, DONE, NodeTest, PIERCED, Query, Wanted, WorldRay};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::mesh::Body;
use crate::query::hit::Hit;
use crate::query::scan::Scan;
use crate::query::view::View;
use crate::scene::{Blas, Owners};
use crate::simd::{LANES, Simd, with_simd};
use std::ops::ControlFlow::{Break, Continue};

impl<'a> View<'a> {
    /// Gives `goal` every crossing that it needs, and says whether it was met early.
    #[inline(always)]
    pub fn trace(&self, cast: &Cast, goal: &mut impl Goal<Body<'a>>, job: &Job) -> Result<bool> {
        let (ray, mut poll) = (WorldRay::new(&cast.ray), CancelPoll::new(job));
        let scan = self.scan(&ray);
        ended(scan.blases(self.target, &mut { cast.ray.t_max }, |blas, t_max| {
            with_simd!(self.kernel, |simd| trace_blas(simd, &scan, blas, cast, goal, &mut poll))?;
            *t_max = goal.t_max(&cast.ray);
            Continue(())
        }))
    }

    /// The part of a ray within the clip planes, if it has one.
    #[inline(always)]
    pub fn clipped(&self, cast: &Cast) -> Option<Cast> {
        Some(Cast { ray: self.clip.map_or(Some(cast.ray), |clip| clip.narrowed(&cast.ray))?, ..*cast })
    }

    /// The first hit on a triangle within the clip planes.
    pub fn first_face(&self, cast: &Cast, job: &Job) -> Result<Option<Hit<Body<'a>>>> {
        let mut first = ClosestHit::new();
        self.clipped(cast).map_or(Ok(false), |cast| self.trace(&cast, &mut first, job))?;
        Ok(first.hit(&cast.ray))
    }

    /// Whether there is one.
    pub fn meets_face(&self, cast: &Cast, job: &Job) -> Result<bool> {
        self.clipped(cast).map_or(Ok(false), |cast| self.trace(&cast, &mut AnyHit, job))
    }

    /// `trace` in one BVH, which need not be the target's.
    pub fn trace_within<'b>(
        &self,
        blas: &Blas<'b>,
        cast: &Cast,
        goal: &mut impl Goal<Body<'b>>,
        job: &Job,
    ) -> Result<bool> {
        let (ray, mut poll) = (WorldRay::new(&cast.ray), CancelPoll::new(job));
        ended(with_simd!(self.kernel, |simd| trace_blas(simd, &self.scan(&ray), blas, cast, goal, &mut poll)))
    }
}

#[inline(always)]
fn trace_blas<'a, G: Goal<Body<'a>>>(
    simd: impl Simd,
    scan: &Scan<WorldRay>,
    blas: &Blas<'a>,
    cast: &Cast,
    goal: &mut G,
    poll: &mut CancelPoll,
) -> Flow {
    let ray = scan.query.seen_in(blas.frame);
    let (mut queue, mut len, mut limit) = (CandidateQueue::EMPTY, 0, ray.limit(goal.t_max(&cast.ray)));
    // f32 knows nothing of a `t` that overflows.
    let (trusts_proofs, is_filtered) = (WorldRay::is_ordinary(&cast.ray), !scan.filter.admits_everything());
    blas.bvh.traverse_blocks(
        simd,
        &ray,
        &mut limit,
        #[inline(always)]
        |block, limit| {
            let edges = block.edge_functions(simd, &ray.setup, cast.cull);
            if !edges.may_pierce() {
                return Continue(());
            }
            let mut found = edges.candidates(simd, &ray.setup);
            if is_filtered {
                found.filter(simd, block, *limit, |id| {
                    scan.filter.admits(blas.owners.resolve(id).0.placement)
                });
            }
            if trusts_proofs && *limit != DONE {
                *limit = found.narrowed(simd, *limit, G::WANTED);
                if G::WANTED == Wanted::Any && *limit == DONE {
                    return Break(Ok(()));
                }
            }
            let (entries, count) = found.entries(simd, block, *limit);
            if count > 0 {
                blas.owners.prefetch(entries[1][0] & !PIERCED);
            }
            queue.push(&mut len, entries, count);
            if usize::from(len) > LANES {
                simd.enter(
                    #[inline(always)]
                    || test_exactly(simd, (&queue, len), *limit, (cast, blas.owners), goal),
                )?;
                (len, *limit) = (0, limit.min(ray.limit(goal.t_max(&cast.ray))));
                or_fail(poll.step())?;
            }
            Continue(())
        },
    )?;
    test_exactly(simd, (&queue, len), limit, (cast, blas.owners), goal)?;
    or_fail(poll.step())
}

/// Runs the exact test on the first `len` of a queue's candidates that are within `limit`.
#[inline(always)]
fn test_exactly<'a>(
    simd: impl Simd,
    (queue, len): (&CandidateQueue, u8),
    limit: f32,
    (cast, owners): (&Cast, Owners<'a>),
    goal: &mut impl Goal<Body<'a>>,
) -> Flow {
    for start in (0..usize::from(len)).step_by(LANES) {
        let (count, [_, tags]) = queue.within(simd, start % (2 * LANES)..len.into(), limit);
        for &tag in tags.iter().take(count as usize) {
            let (body, triangle) = owners.resolve(tag & !PIERCED);
            cast.intersect(body, triangle, tag & PIERCED != 0, goal)?;
        }
    }
    Continue(())
}
