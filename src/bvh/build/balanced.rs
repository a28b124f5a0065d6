//! The quickest build: median splits into full nodes, with no binary tree in between.
//!
//! Clash searches build one for each mesh that they meet, and `bench/run clashes` is mostly this.

use crate::bvh::aabb::Aabb;
use crate::bvh::frame::Frame;
use crate::bvh::node::{Child, Node};
use crate::bvh::tree::{Bvh, Settings};
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use crate::persistent::Pool;
use crate::simd::LANES;
use glam::Vec3A;

/// So few boxes are quicker to scan than to sort.
const UNSORTED: usize = 32;

/// Puts neighbours in the same run of 8, 64, 512 and so on. The numbers are room for sort keys.
fn sort(entries: &mut [(Aabb, u32, i32)], job: &Job) -> Result<()> {
    if entries.len() <= LANES {
        return Ok(());
    } else if entries.len() > 1 << 12 {
        job.poll()?;
    }
    let run = LANES.pow((entries.len() - 1).ilog(LANES));
    let middle = entries.len().div_ceil(run) / 2 * run;
    let axis = Aabb::around(entries.iter().map(|entry| entry.0.centre())).size().max_position();
    for (bounds, _, key) in entries.iter_mut() {
        // Integers compare more quickly, and these are in the order of the floats.
        let bits = (bounds.min + bounds.max).dot(Vec3A::AXES[axis]).to_bits() as i32;
        *key = bits ^ (bits >> 31 & i32::MAX);
    }
    job.select_by(entries, middle, |a, b| a.2.cmp(&b.2))?;
    let (low, high) = entries.split_at_mut(middle);
    sort(low, job)?;
    sort(high, job)
}

fn emit(entries: &[(Aabb, u32, i32)], nodes: &mut Vec<Node>, job: &Job) -> Result<Child> {
    if let &[(bounds, number, _)] = entries
        && !nodes.is_empty()
    {
        return Ok(Child::leaf(number as usize, bounds));
    }
    let index = nodes.len();
    job.poll_at(LANES * index + LANES - 1)?;
    nodes.push(Node::EMPTY);
    for (slot, run) in entries.chunks(LANES.pow((entries.len() - 1).max(1).ilog(LANES))).enumerate() {
        let child = emit(run, nodes, job)?;
        nodes[index].set_child(slot, child);
    }
    Ok(nodes[index].as_child(index))
}

impl Bvh {
    /// Each box has a leaf, numbered in the order given. Even one box has a node, which tests it.
    pub(in crate::bvh) fn balanced(
        frame: Frame,
        boxes: impl Iterator<Item = Aabb>,
        job: &Job,
    ) -> Result<Self> {
        let mut entries = job.collect(boxes.zip(0..).map(|(bounds, number)| (bounds, number, 0)))?;
        if entries.len() > UNSORTED {
            sort(&mut entries, job)?;
        }
        let levels = std::iter::successors(Some(entries.len().div_ceil(LANES)), |&n| {
            (n > 1).then(|| n.div_ceil(LANES))
        });
        let mut nodes = memory::with_capacity(levels.sum())?;
        let root = if entries.is_empty() { Child::NONE } else { emit(&entries, &mut nodes, job)? };
        Ok(Self { root, nodes: Pool::new(nodes), ..Self::empty(frame, Settings::default(), false) })
    }
}
