//! The walk for a nearest point. It starts with no limit, so most boxes pass at first and fail by their
//! turn. Rather than sort them, it keeps each node's keys and picks the least that is left.

use super::ball::LocalBall;
use super::node::{Child, MAX_DEPTH, Node, Tree};
use super::walk::Sieve;
use crate::simd::{LANES, Lanes, Row, Simd};
use arrayvec::ArrayVec;

const LANE_NUMBERS: Row = Row([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

impl Tree {
    /// Gives `visit` the leaves within a finite `limit`, nearest first at each node. It returns the limit
    /// from then on.
    #[inline(always)]
    pub fn descend<S: Simd>(
        &self,
        simd: S,
        ball: &LocalBall,
        mut limit: f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let mut open = ArrayVec::<(S::F32, &Node), { MAX_DEPTH + 1 }>::new();
        let mut child = self.root;
        while child != Child::NONE {
            let (mut keys, mut node);
            if child.is_leaf() {
                limit = visit(child.index());
                let Some(above) = open.pop() else { return };
                (keys, node) = above;
            } else {
                node = &self.nodes[child.index()];
                keys = ball.meet(simd, node, limit).1;
            }
            while keys.at_most(simd.splat(limit)) == 0 {
                let Some(above) = open.pop() else { return };
                (keys, node) = above;
            }
            let lane = keys.at_most(simd.splat(keys.least())).trailing_zeros() as usize % LANES;
            let apart = (simd.load(&LANE_NUMBERS) - simd.splat(lane as f32)).abs();
            open.push((apart.if_at_most(simd.splat(0.0), simd.splat(f32::INFINITY), keys), node));
            child = node.children[lane];
        }
    }
}
