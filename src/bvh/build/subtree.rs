//! What a build gives: nodes and blocks in plain arrays.

use crate::bvh::block::TriangleBlock;
use crate::bvh::node::{Child, Node};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;

/// Children come after their parent.
pub struct Subtree {
    pub root: Child,
    pub nodes: Vec<Node>,
    pub blocks: Vec<TriangleBlock>,
}

impl Subtree {
    pub const EMPTY: Self = Self { root: Child::NONE, nodes: Vec::new(), blocks: Vec::new() };

    /// Replaces each leaf by what `fit_leaf` makes of it, and gives each node the box of its children.
    pub fn fit_boxes(
        &mut self,
        job: &Job,
        mut fit_leaf: impl FnMut(&mut Vec<TriangleBlock>, Child) -> Result<Child>,
    ) -> Result<()> {
        let mut poll = CancelPoll::new(job);
        let mut fitted = |nodes: &[Node], child: Child| match child.root.index() {
            _ if child.root.is_leaf() => fit_leaf(&mut self.blocks, child),
            index => Ok(nodes[index].as_child(index)),
        };
        for index in (0..self.nodes.len()).rev() {
            poll.count(64)?;
            for slot in self.nodes[index].slots() {
                let child = fitted(&self.nodes, self.nodes[index].child(slot))?;
                self.nodes[index].set_child(slot, child);
            }
        }
        if !self.root.is_none() {
            self.root = fitted(&self.nodes, self.root)?;
        }
        Ok(())
    }
}
