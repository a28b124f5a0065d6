//! Leads a region through a target's trees, to the triangles or the instances that may lie in it.

use super::{Admission, Target};
use crate::exact::Bounds;
use crate::mesh::Body;
use crate::scene::{Cluster, Member, Patch};
use crate::simd::{Kernel, Lanes, SetLanes, with_simd};
use crate::tree::{BoxTree, Probe, Region, TriangleSource, Walk};
use std::ops::ControlFlow::{self, Continue};

/// Visitors get the reach, and may lower it. They are called in an order that depends on the trees.
#[derive(Clone, Copy)]
pub struct Scan<'q, R> {
    pub kernel: Kernel,
    pub admission: &'q Admission<'q>,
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
        self.patches(target, reach, |patch, reach| self.patch(patch, reach, &mut visit))
    }

    /// Visits every tree that may have such triangles.
    #[inline]
    pub fn patches<'a, B>(
        &self,
        target: Target<'a>,
        reach: &mut f64,
        mut visit: impl FnMut(&Patch<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let layout = match target {
            Target::Mesh(shape, tree) => return visit(&Patch::of_mesh(shape, tree), reach),
            Target::Scene(state) => state.layout(),
        };
        self.boxes(layout.top.as_ref(), layout.clusters.len(), reach, |number, reach| {
            let cluster = &layout.clusters[number];
            match cluster.patch() {
                Some(patch) => visit(&patch, reach),
                None => self.members(cluster, reach, |member, reach| {
                    member.patch().map_or(Continue(()), |patch| visit(&patch, reach))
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
        mut visit: impl FnMut(Body<'a>, Bounds, Patch<'a>, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let layout = match target {
            Target::Mesh(shape, tree) => {
                return visit(Body::unplaced(shape), shape.bounds(), Patch::of_mesh(shape, tree), reach);
            }
            Target::Scene(state) => state.layout(),
        };
        self.boxes(layout.top.as_ref(), layout.clusters.len(), reach, |number, reach| {
            let cluster = &layout.clusters[number];
            self.members(cluster, reach, |member, reach| {
                let Some(patch) = cluster.patch().or_else(|| member.patch()) else { return Continue(()) };
                visit(member.instance.body(), member.instance.bounds, patch, reach)
            })
        })
    }

    /// `triangles`, for one tree.
    #[inline]
    pub fn patch<'a, B>(
        &self,
        patch: &Patch<'a>,
        reach: &mut f64,
        visit: &mut impl FnMut(Body<'a>, u32, &mut f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        with_simd!(self.kernel, |simd| {
            let (probe, tree) = (self.region.seen_in(patch.frame), &patch.tree.tree);
            let mut limit = probe.limit(*reach);
            let mut walk = Walk::new();
            walk.begin(tree);
            while let Some(leaf) = walk.next_leaf(simd, tree, &probe, limit) {
                for packet in patch.tree.leaf(leaf) {
                    let (met, keys) = packet.probe(simd, &probe, limit);
                    let keys = keys.to_array();
                    for lane in SetLanes(met) {
                        if keys[lane] <= limit
                            && let Some((body, triangle)) = patch.owners.resolve(packet.id(lane))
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
