//! Leads a region through a target's trees, to the triangles or the instances that may lie in it.

use super::{QueryFilter, Target};
use crate::bvh::{BoxTree, Probe, Region, TriangleSource, Walk};
use crate::exact::Bounds;
use crate::mesh::Body;
use crate::scene::{Blas, Cluster, Member};
use crate::simd::{Kernel, Lanes, SetLanes, with_simd};
use std::ops::ControlFlow::{self, Continue};

/// Visitors get the reach, and may lower it. They are called in an order that depends on the trees.
#[derive(Clone, Copy)]
pub struct Scan<'q, R> {
    pub kernel: Kernel,
    pub admission: &'q QueryFilter<'q>,
    pub region: &'q R,
}

impl<R: Region> Scan<'_, R> {
    /// Visits every admitted triangle that meets the region, some more than once, and a few that do not.
    #[inline]
    pub fn triangles<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(Body<'a>, u32, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.blases(target, reach, |blas, reach| self.blas(blas, reach, &mut visit))
    }

    /// Visits every tree that may have such triangles.
    #[inline]
    pub fn blases<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(&Blas<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let layout = match target {
            Target::Mesh(shape, tree) => return visit(&Blas::of_mesh(shape, tree), reach),
            Target::Scene(state) => state.layout(),
        };
        self.boxes(layout.top.as_ref(), layout.clusters.len(), reach, |number, reach| {
            let cluster = &layout.clusters[number];
            match cluster.blas() {
                Some(blas) => visit(&blas, reach),
                None => self.members(cluster, reach, |member, reach| {
                    member.blas().map_or(Continue(()), |blas| visit(&blas, reach))
                }),
            }
        })
    }

    /// Visits, once each, every admitted body whose box meets the region, and a few others. With it come
    /// its box and the tree that has its triangles, perhaps among those of others.
    #[inline]
    pub fn bodies<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(Body<'a>, Bounds, Blas<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let layout = match target {
            Target::Mesh(shape, tree) => {
                return visit(Body::unplaced(shape), shape.bounds(), Blas::of_mesh(shape, tree), reach);
            }
            Target::Scene(state) => state.layout(),
        };
        self.boxes(layout.top.as_ref(), layout.clusters.len(), reach, |number, reach| {
            let cluster = &layout.clusters[number];
            self.members(cluster, reach, |member, reach| {
                let Some(blas) = cluster.blas().or_else(|| member.blas()) else { return Continue(()) };
                visit(member.instance.body(), member.instance.bounds, blas, reach)
            })
        })
    }

    /// `triangles`, for one tree.
    #[inline]
    pub fn blas<'a, B>(
        &self,
        blas: &Blas<'a>,
        reach: &mut f64,
        visit: &mut impl FnMut(Body<'a>, u32, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        with_simd!(self.kernel, |simd| {
            let (probe, tree) = (self.region.seen_in(blas.frame), &blas.tree.tree);
            let mut limit = probe.limit(*reach);
            let mut walk = Walk::new();
            walk.begin(tree);
            while let Some(leaf) = walk.next_leaf(simd, tree, &probe, limit) {
                for packet in blas.tree.leaf(leaf) {
                    let (met, keys) = packet.probe(simd, &probe, limit);
                    let keys = keys.to_array();
                    for lane in SetLanes(met) {
                        if keys[lane] <= limit
                            && let Some((body, triangle)) = blas.owners.resolve(packet.id(lane))
                            && self.admission.admits(body.placement)
                        {
                            visit(body, triangle, reach)?;
                            limit = probe.limit(*reach);
                        }
                    }
                }
            }
            Continue(())
        })
    }

    #[inline]
    fn members<'a, B>(
        &self,
        cluster: &'a Cluster,
        reach: &mut f64,
        mut visit: impl FnMut(&'a Member, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.boxes(cluster.boxes.as_deref(), cluster.roster.len(), reach, |number, reach| {
            match cluster.roster.get(number) {
                Some(member) if self.admission.admits(&member.instance.placement) => visit(member, reach),
                _ => Continue(()),
            }
        })
    }

    /// Visits those of `count` boxes that the region meets, or all if they have no tree.
    #[inline]
    fn boxes<B>(
        &self,
        boxes: Option<&BoxTree>,
        count: usize,
        reach: &mut f64,
        mut visit: impl FnMut(usize, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(BoxTree { frame, tree }) = boxes else {
            return (0..count).try_for_each(|number| visit(number, reach));
        };
        with_simd!(self.kernel, |simd| {
            let probe = self.region.seen_in(frame);
            let mut walk = Walk::new();
            walk.begin(tree);
            while let Some(number) = walk.next_leaf(simd, tree, &probe, probe.limit(*reach)) {
                visit(number, reach)?;
            }
            Continue(())
        })
    }
}
