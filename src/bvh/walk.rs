//! The leaves whose boxes a query meets, roughly nearest first.

use super::node::{Child, MAX_DEPTH, Node, Tree};
use crate::simd::{LANES, Lanes, SetLanes, Simd};
use arrayvec::ArrayVec;

/// A query in a tree's coordinates.
pub trait Sieve {
    /// Which of a node's boxes it enters by `limit`, and where it enters each.
    fn meet<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u32, S::F32);
}

#[derive(Clone, Copy)]
struct Waiting {
    child: Child,
    entry: f32,
}

/// Room for a walk. It stands apart from the walk's other state so that the latter can stay in registers.
pub struct Walk(ArrayVec<Waiting, { MAX_DEPTH * (LANES - 1) + 2 }>);

impl Walk {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn begin(&mut self, tree: &Tree) {
        self.0.clear();
        if tree.root != Child::NONE {
            self.0.push(Waiting { child: tree.root, entry: f32::NEG_INFINITY });
        }
    }

    /// The next leaf that the query enters by `limit`.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        sieve: &impl Sieve,
        limit: f32,
    ) -> Option<usize> {
        'waiting: loop {
            let Waiting { mut child, entry } = self.0.pop()?;
            if entry > limit {
                continue;
            }
            while !child.is_leaf() {
                let node = &tree.nodes[child.index()];
                let (met, entries) = sieve.meet(simd, node, limit);
                let mut lanes = SetLanes(met);
                let Some(first) = lanes.next() else { continue 'waiting };
                child = node.children[first];
                let Some(second) = lanes.next() else { continue };
                let entries = entries.to_array();
                let waiting = |lane: usize| Waiting { child: node.children[lane], entry: entries[lane] };
                let (mut nearest, farther) = std::hint::select_unpredictable(
                    entries[first] <= entries[second],
                    (first, second),
                    (second, first),
                );
                let base = self.0.len();
                self.0.push(waiting(farther));
                for mut lane in lanes {
                    if entries[lane] < entries[nearest] {
                        std::mem::swap(&mut lane, &mut nearest);
                    }
                    let mut at = self.0.len();
                    self.0.push(waiting(lane));
                    while at > base && self.0[at - 1].entry < entries[lane] {
                        self.0.swap(at - 1, at);
                        at -= 1;
                    }
                }
                child = node.children[nearest];
            }
            return Some(child.index());
        }
    }
}
