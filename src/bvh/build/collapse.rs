//! Turns a binary tree into the wide nodes of least total area (Ylitie, Karras and Laine, 2017).

use super::binary::{BinaryTree, Contents};
use super::prim_ref::PrimRef;
use super::subtree::Subtree;
use crate::bvh::node::{Child, Node};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use crate::simd::{LANES, prefer_huge_pages};
use arrayvec::ArrayVec;

/// Lets nodes without area count too, so that the fewest are made.
const LEAST_AREA: f32 = 1e-20;

/// Entry `i`: the least area of wide nodes under a binary node that may take `i + 1` slots of its parent.
type Costs = [f32; LANES - 1];
type Slots = ArrayVec<u32, LANES>;

struct Collapse<'a> {
    binary: &'a BinaryTree,
    costs: Vec<Costs>,
}

impl BinaryTree {
    /// `emit_leaf` stores a leaf's items. The subtree has no blocks.
    pub fn collapse(
        &self,
        job: &Job,
        mut emit_leaf: impl FnMut(&[PrimRef]) -> Result<Child>,
    ) -> Result<Subtree> {
        if self.nodes.is_empty() {
            return Ok(Subtree::EMPTY);
        } else if let Some(items) = self.leaf_items(0) {
            return Ok(Subtree { root: emit_leaf(items)?, ..Subtree::EMPTY });
        }
        let wide = Collapse::new(self, job)?.wide_nodes(job)?;
        let (mut nodes, mut poll) = (memory::with_capacity(wide.len())?, CancelPoll::new(job));
        prefer_huge_pages(&mut nodes);
        for _ in &wide {
            poll.count(32)?;
            nodes.push(Node::EMPTY);
        }
        // Backwards, so that a node's children have their boxes.
        for (index, (slots, first_inner)) in wide.into_iter().enumerate().rev() {
            poll.step()?;
            let (mut children, mut inner) = (ArrayVec::<Child, LANES>::new(), first_inner);
            for binary in slots {
                let leaf = self.leaf_items(binary as usize).map(&mut emit_leaf).transpose()?;
                children.push(leaf.unwrap_or_else(|| nodes[inner].as_child(inner)));
                inner += usize::from(leaf.is_none());
            }
            // An any-hit ray in a stream visits the last slot first. A large leaf is the likeliest to end it soon.
            children
                .sort_by_key(|it| u64::from(!it.height) << 32 | u64::from(it.bounds.half_area().to_bits()));
            nodes[index] = Node::of(children);
        }
        Ok(Subtree { root: nodes[0].as_child(0), nodes, blocks: Vec::new() })
    }
}

impl<'a> Collapse<'a> {
    fn new(binary: &'a BinaryTree, job: &Job) -> Result<Self> {
        let mut collapse = Self { binary, costs: memory::filled(Costs::default(), binary.nodes.len())? };
        for (index, node) in binary.nodes.iter().enumerate().rev() {
            job.poll_at(index)?;
            let Contents::Branch { first_child, level } = node.contents else { continue };
            let children = collapse.child_costs(first_child, level);
            let mut costs = [node.area + LEAST_AREA + best_share(&children, LANES).1; LANES - 1];
            for slots in 2..LANES {
                costs[slots - 1] = costs[slots - 2].min(best_share(&children, slots).1);
            }
            collapse.costs[index] = costs;
        }
        Ok(collapse)
    }

    /// A child of another level must stay a node of its own, however many slots it is offered.
    fn child_costs(&self, first_child: u32, parent_level: u8) -> [Costs; 2] {
        [first_child, first_child + 1].map(|child| match self.binary.nodes[child as usize].contents {
            Contents::Branch { level, .. } if level != parent_level => {
                [self.costs[child as usize][0]; LANES - 1]
            }
            _ => self.costs[child as usize],
        })
    }

    /// Adds what the children of a branch become when they may take `slots` slots.
    fn open(&self, branch: u32, slots: usize, out: &mut Slots) {
        let Contents::Branch { first_child, level } = self.binary.nodes[branch as usize].contents else {
            return;
        };
        let children = self.child_costs(first_child, level);
        let left = best_share(&children, slots).0;
        for (child, costs, share) in
            [(first_child, children[0], left), (first_child + 1, children[1], slots - left)]
        {
            if costs[share - 1] < costs[0] { self.open(child, share, out) } else { out.push(child) }
        }
    }

    /// Each wide node's slots with the index of its first inner child. Siblings
    /// are adjacent, and a subtree's nodes stay together.
    fn wide_nodes(&self, job: &Job) -> Result<Vec<(Slots, usize)>> {
        let mut wide = vec![(Slots::new(), 0)];
        let mut waiting = vec![(0, 0)];
        while let Some((branch, index)) = waiting.pop() {
            job.poll_at(index)?;
            let mut slots = Slots::new();
            self.open(branch, LANES, &mut slots);
            wide[index] = (slots.clone(), wide.len());
            for child in slots.into_iter().filter(|&child| self.binary.leaf_items(child as usize).is_none()) {
                waiting.push((child, wide.len()));
                wide.try_push((Slots::new(), 0))?;
            }
        }
        Ok(wide)
    }
}

/// How many of `slots` slots the left child should get, and the cost then.
#[inline(always)]
fn best_share([left, right]: &[Costs; 2], slots: usize) -> (usize, f32) {
    let shares = (1..slots).map(|share| (share, left[share - 1] + right[slots - share - 1]));
    shares.fold((1, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}
