//! A binary tree, and the wide nodes of least total area that it collapses into (Ylitie, Karras and Laine, 2017).

use crate::bvh::node::{Child, Node};
use crate::bvh::tree::Bvh;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{MakeRoom, TryPush};
use crate::simd::LANES;
use arrayvec::ArrayVec;
use std::ops::Range;

/// Lets nodes without area count too, so that the fewest are made.
const LEAST_AREA: f32 = 1e-20;

pub struct BinaryNode {
    /// Entry `i`: the least area of the wide nodes under it, if it may take `i + 1` slots of its parent.
    costs: [f32; LANES - 1],
    /// How many nodes lie below it.
    descendants: u32,
    items: Range<u32>,
}

/// In post-order, so that trees which were built apart can simply be put end to end.
#[derive(Default)]
pub struct BinaryTree(pub Vec<BinaryNode>);

impl BinaryTree {
    pub fn push_leaf(&mut self, items: Range<usize>) -> Result<()> {
        let items = items.start as u32..items.end as u32;
        self.0.try_push(BinaryNode { costs: [0.0; _], descendants: 0, items })
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        self.0.make_room(other.0.len()).map(|()| self.0.extend(other.0))
    }

    /// Adds the parent of the last two subtrees.
    pub fn join(&mut self, area: f32) -> Result<()> {
        let children = self.children(self.0.len());
        let mut costs = [area + LEAST_AREA + self.best_share(children, LANES).1; LANES - 1];
        for slots in 2..LANES {
            costs[slots - 1] = costs[slots - 2].min(self.best_share(children, slots).1);
        }
        let descendants = children.iter().map(|&child| self.0[child].descendants + 1).sum();
        self.0.try_push(BinaryNode { costs, descendants, items: 0..0 })
    }

    #[inline(always)]
    fn children(&self, branch: usize) -> [usize; 2] {
        [branch - 2 - self.0[branch - 1].descendants as usize, branch - 1]
    }

    /// How many of `slots` slots the left child should get, and the cost then.
    #[inline(always)]
    fn best_share(&self, [left, right]: [usize; 2], slots: usize) -> (usize, f32) {
        let (left, right) = (&self.0[left].costs, &self.0[right].costs);
        let shares = (1..slots).map(|share| (share, left[share - 1] + right[slots - share - 1]));
        shares.fold((1, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
    }

    /// Visits what the children of a branch become when they may take `slots` slots.
    fn open(&self, branch: usize, slots: usize, visit: &mut impl FnMut(usize) -> Result<()>) -> Result<()> {
        let [left, right] = self.children(branch);
        let share = self.best_share([left, right], slots).0;
        [(left, share), (right, slots - share)].into_iter().try_for_each(|(child, share)| {
            let costs = &self.0[child].costs;
            if costs[share - 1] < costs[0] { self.open(child, share, visit) } else { visit(child) }
        })
    }

    fn leaf(&self, node: usize) -> Option<Range<usize>> {
        let BinaryNode { descendants: 0, items, .. } = &self.0[node] else { return None };
        Some(items.start as usize..items.end as usize)
    }

    /// The items of each.
    pub fn leaves(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.0.len()).filter_map(|node| self.leaf(node))
    }

    pub fn root(&self) -> usize {
        self.0.len() - 1
    }

    /// How many nodes `collapse` would add.
    pub fn count_wide_nodes(&self, at: usize, job: &Job) -> Result<usize> {
        let mut count = usize::from(self.leaf(at).is_none());
        if count > 0 {
            job.poll()?;
            self.open(at, LANES, &mut |child| self.count_wide_nodes(child, job).map(|below| count += below))?;
        }
        Ok(count)
    }

    /// Adds a subtree's wide nodes to `bvh`. `emit_leaf` stores a leaf's items.
    pub fn collapse(
        &self,
        at: usize,
        bvh: &mut Bvh,
        job: &Job,
        emit_leaf: &mut impl FnMut(&mut Bvh, Range<usize>) -> Result<Child>,
    ) -> Result<Child> {
        if let Some(items) = self.leaf(at) {
            return emit_leaf(bvh, items);
        }
        job.poll()?;
        let mut children = ArrayVec::<Child, LANES>::new();
        self.open(at, LANES, &mut |child| {
            self.collapse(child, bvh, job, emit_leaf).map(|it| children.push(it))
        })?;
        // An any-hit ray in a stream visits the last slot first. A large leaf is the likeliest to end it soon.
        children.sort_by_key(|it| u64::from(!it.height) << 32 | u64::from(it.bounds.half_area().to_bits()));
        bvh.add_node(&Node::of(children))
    }
}
