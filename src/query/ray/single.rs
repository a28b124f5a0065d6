//! One ray's way through a target.

use super::candidates::{self, CandidateQueue, DONE, PIERCED};
use super::cast::{Cast, Goal, Wanted};
use crate::bvh::{NodeTest, Query, WorldRay};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::mesh::Body;
use crate::query::filter::QueryFilter;
use crate::query::scan::Scan;
use crate::query::view::View;
use crate::scene::Blas;
use crate::simd::{LANES, Simd, with_simd};
use std::ops::ControlFlow::{self, Break, Continue};

/// A search ends early with `Ok` when its goal is met.
type Flow = ControlFlow<Result<()>>;

impl<'a> View<'a> {
    /// Gives `goal` every crossing that it needs.
    #[inline(always)]
    pub fn trace(&self, cast: &Cast, goal: &mut impl Goal<Body<'a>>, job: &Job) -> Result<()> {
        self.trace_filtered(&self.filter, cast, goal, job)
    }

    /// The same with another filter.
    #[inline(always)]
    pub(super) fn trace_filtered(
        &self,
        filter: &QueryFilter,
        cast: &Cast,
        goal: &mut impl Goal<Body<'a>>,
        job: &Job,
    ) -> Result<()> {
        let (ray, mut poll) = (WorldRay::new(&cast.ray), CancelPoll::new(job));
        let scan = Scan { kernel: self.kernel, filter, query: &ray };
        let end = scan.blases(self.target, &mut { cast.ray.t_max }, |blas, t_max| {
            with_simd!(self.kernel, |simd| trace_blas(simd, &scan, blas, cast, goal, &mut poll))?;
            *t_max = goal.t_max(&cast.ray);
            Continue(())
        });
        end.break_value().unwrap_or(Ok(()))
    }

    /// The same in one BVH, which need not be the target's.
    pub fn trace_within<'b>(
        &self,
        blas: &Blas<'b>,
        cast: &Cast,
        goal: &mut impl Goal<Body<'b>>,
        job: &Job,
    ) -> Result<()> {
        let (ray, mut poll) = (WorldRay::new(&cast.ray), CancelPoll::new(job));
        let end =
            with_simd!(self.kernel, |simd| trace_blas(simd, &self.scan(&ray), blas, cast, goal, &mut poll));
        end.break_value().unwrap_or(Ok(()))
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
                candidates::filter(simd, &mut found, *limit, block, |id| {
                    scan.filter.admits(blas.owners.resolve(id).0.placement)
                });
            }
            if trusts_proofs && *limit != DONE {
                *limit = candidates::narrowed(simd, &found, *limit, G::WANTED);
                if G::WANTED == Wanted::Any && *limit == DONE {
                    goal.take_proof();
                    return Break(Ok(()));
                }
            }
            let (entries, count) = candidates::entries(simd, &found, *limit, block);
            if count > 0 {
                blas.owners.prefetch(entries[1][0] & !PIERCED);
            }
            queue.push(&mut len, entries, count);
            if usize::from(len) > LANES {
                simd.enter(
                    #[inline(always)]
                    || candidates::test_exactly(simd, (&queue, len), *limit, (cast, blas.owners), goal),
                );
                (len, *limit) = (0, limit.min(ray.limit(goal.t_max(&cast.ray))));
                check_end(goal, poll)?;
            }
            Continue(())
        },
    )?;
    candidates::test_exactly(simd, (&queue, len), limit, (cast, blas.owners), goal);
    check_end(goal, poll)
}

#[inline(always)]
fn check_end<'a>(goal: &impl Goal<Body<'a>>, poll: &mut CancelPoll) -> Flow {
    match poll.step() {
        Ok(()) if !goal.is_met() => Continue(()),
        end => Break(end),
    }
}
