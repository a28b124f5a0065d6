//! The descent of a target's BVH by one query, to the triangles or the bodies that it may meet.

use super::filter::QueryFilter;
use super::target::Target;
use crate::bvh::{NodeTest, Query, Region, TriangleSource};
use crate::exact::Bounds;
use crate::mesh::Body;
use crate::scene::{Blas, Bounded, BoxSet, Member, Owners};
use crate::simd::{Kernel, Lanes, SetLanes, with_simd};
use std::ops::ControlFlow::{self, Continue};

/// Visitors get the reach, and may lower it. They are called in an order that depends on the BVH.
#[derive(Clone, Copy)]
pub struct Scan<'q, Q> {
    pub kernel: Kernel,
    pub filter: &'q QueryFilter<'q>,
    pub query: &'q Q,
}

impl<Q: Query> Scan<'_, Q> {
    /// Visits every bottom-level BVH in which the query may meet something that the filter admits.
    #[inline(always)]
    pub fn blases<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(&Blas<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let top = match target {
            Target::Mesh(shape, bvh) => return visit(&Blas::of_mesh(shape, bvh), reach),
            Target::Scene(state) => &state.top,
        };
        for set in top.sets() {
            self.items(
                set,
                reach,
                #[inline(always)]
                |entry, reach| match entry.blas() {
                    blas if self.filter.may_admit(&blas) => visit(&blas, reach),
                    _ => Continue(()),
                },
            )?;
        }
        Continue(())
    }

    /// Visits, once each, every admitted body whose box the query meets, and a few others. With it come its box and
    /// the BVH that has its triangles, perhaps among those of others.
    #[inline]
    pub fn bodies<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(Body<'a>, Bounds, Blas<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.blases(target, reach, |&blas, reach| match (blas.owners, target) {
            (Owners::One(body), Target::Mesh(..)) => visit(body, body.shape.bounds(), blas, reach),
            (Owners::One(body), _) => {
                visit(body, body.placement.transform.bounds(&body.shape.bounds()), blas, reach)
            }
            (Owners::Many(members), _) => {
                self.items(members, reach, |Member { instance: member, .. }, reach| {
                    match self.filter.admits(&member.placement) {
                        true => visit(member.body(), member.bounds, blas, reach),
                        false => Continue(()),
                    }
                })
            }
        })
    }

    /// Visits the items whose boxes the query meets, or all if they have no BVH.
    #[inline(always)]
    fn items<'a, T: Bounded + Clone, B>(
        &self,
        set: &'a BoxSet<T>,
        reach: &mut f64,
        mut visit: impl FnMut(&'a T, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(bvh) = set.bvh() else {
            for number in 0..set.end() {
                set.get(number).map_or(Continue(()), |item| visit(item, reach))?;
            }
            return Continue(());
        };
        with_simd!(self.kernel, |simd| {
            let local = self.query.seen_in(&bvh.frame);
            bvh.traverse(
                simd,
                &local,
                &mut local.limit(*reach),
                #[inline(always)]
                |number, limit| {
                    set.get(number).map_or(Continue(()), |item| visit(item, reach))?;
                    *limit = local.limit(*reach);
                    Continue(())
                },
            )
        })
    }
}

impl<R: Region> Scan<'_, R> {
    /// Visits every admitted triangle of one BVH that meets the region, some more than once, and a few that do not.
    #[inline]
    pub fn triangles<'a, B>(
        &self,
        blas: &Blas<'a>,
        reach: &mut f64,
        visit: &mut impl FnMut(Body<'a>, u32, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        with_simd!(self.kernel, |simd| {
            let local = self.query.seen_in(blas.frame);
            blas.bvh.traverse_blocks(
                simd,
                &local,
                &mut local.limit(*reach),
                #[inline(always)]
                |block, limit| {
                    let (met, keys) = block.test_region(simd, &local, *limit);
                    let keys = keys.to_array();
                    for lane in SetLanes(met) {
                        let (body, triangle) = blas.owners.resolve(block.id(lane));
                        if keys[lane] <= *limit && self.filter.admits(body.placement) {
                            visit(body, triangle, reach)?;
                            *limit = local.limit(*reach);
                        }
                    }
                    Continue(())
                },
            )
        })
    }
}

impl QueryFilter<'_> {
    /// False for the BVH of a single body that it hides.
    #[inline(always)]
    pub(in crate::query) fn may_admit(&self, blas: &Blas) -> bool {
        if let Owners::One(body) = blas.owners { self.admits(body.placement) } else { true }
    }
}
