//! The top-down build that all tree kinds share. They differ only in where they split.

use super::collapse::BinaryTree;
use super::prim_ref::{PrimRef, Summary};
use super::sah::SplitPlane;
use super::{simple, spatial};
use crate::bvh::node::MAX_DEPTH;
use crate::bvh::quad::Quad;
use crate::bvh::tree::{Settings, TreeKind};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};

/// From here on every split halves the items, of which there are fewer than 2^31.
const FREE_DEPTH: usize = MAX_DEPTH - 31;
/// Room for the pieces that spatial splits add, as a share of the items.
const SPLIT_ROOM: f32 = 0.2;
/// A subtree of this many items is worth a thread, and is the step in which progress is counted.
const TASK_ITEMS: usize = 2048;

/// Items that wait for their subtree. They fill the start of `room`; the rest is for split pieces.
struct Group<'a> {
    room: &'a mut [PrimRef],
    offset: usize,
    summary: Summary,
    depth: usize,
    /// This group's share of the units of progress.
    units: usize,
}

/// The top of a tree in post-order: subtrees for threads to build, and the areas of the branches that join them.
enum Step<'a> {
    Subtree(Group<'a>, BinaryTree),
    Join(f32),
}

pub struct Builder<'a> {
    pub settings: Settings,
    pub quads: &'a [Quad],
}

impl Builder<'_> {
    /// Reorders one or more items, and may add to them. Counts off `units` of `job`.
    pub fn build(&self, items: &mut Vec<PrimRef>, units: usize, job: &Job) -> Result<BinaryTree> {
        let summary = Summary::of(items);
        if !self.quads.is_empty() && self.settings.kind == TreeKind::Sah {
            let room = (items.len() as f32 * SPLIT_ROOM) as usize;
            memory::make_exact_room(items, room)?;
            items.resize(items.len() + room, PrimRef::default());
        }
        let mut root = Group { room: items, offset: 0, summary, depth: 0, units };
        let (mut tree, mut steps) = (BinaryTree(memory::with_capacity(summary.count)?), Vec::new());
        if summary.count <= TASK_ITEMS || job.threads() == 1 {
            return self.grow(&mut root, &mut tree, job).map(|()| tree);
        }
        self.plan(root, TASK_ITEMS.max(summary.count / (4 * job.threads())), &mut steps, job)?;
        let mut tasks = memory::collect(steps.iter_mut().filter_map(|step| match step {
            Step::Subtree(group, subtree) => Some((group, subtree)),
            Step::Join(_) => None,
        }))?;
        tasks.sort_unstable_by_key(|(group, _)| std::cmp::Reverse(group.summary.count));
        job.each(tasks.into_iter(), |(group, subtree), job| self.grow(group, subtree, job))?;
        for step in steps {
            match step {
                Step::Subtree(_, subtree) => tree.append(subtree)?,
                Step::Join(area) => tree.join(area)?,
            }
        }
        Ok(tree)
    }

    /// Splits a group until no part has over `most` items.
    fn plan<'a>(
        &self,
        mut group: Group<'a>,
        most: usize,
        steps: &mut Vec<Step<'a>>,
        job: &Job,
    ) -> Result<()> {
        let halves = if group.summary.count > most { self.split(&mut group, job)? } else { None };
        let Some(halves) = halves else { return steps.try_push(Step::Subtree(group, BinaryTree::default())) };
        let area = group.summary.bounds.half_area();
        group.divide(halves).into_iter().try_for_each(|half| self.plan(half, most, steps, job))?;
        steps.try_push(Step::Join(area))
    }

    /// Adds a group's subtree to the end of `tree`.
    fn grow(&self, group: &mut Group, tree: &mut BinaryTree, job: &Job) -> Result<()> {
        if group.units > 0 && group.summary.count <= TASK_ITEMS {
            job.advance(std::mem::take(&mut group.units))?;
        }
        let Some(halves) = self.split(group, job)? else {
            return tree.push_leaf(group.offset..group.offset + group.summary.count);
        };
        for half in &mut (Group { room: group.room, ..*group }).divide(halves) {
            self.grow(half, tree, job)?;
        }
        tree.join(group.summary.bounds.half_area())
    }

    /// Orders the group's items as a left and a right half, or gives None for a leaf.
    #[inline(never)]
    fn split(
        &self,
        Group { room, summary, depth, .. }: &mut Group,
        job: &Job,
    ) -> Result<Option<[Summary; 2]>> {
        let (kind, leaf_size, count) = (self.settings.kind, self.settings.leaf_size(), summary.count);
        let fits = summary.weight <= leaf_size;
        if count == 1 || (fits && (kind != TreeKind::Sah || *depth >= FREE_DEPTH)) {
            return Ok(None);
        }
        let halves = match kind {
            _ if *depth >= FREE_DEPTH => None,
            TreeKind::Sah => match SplitPlane::between(&room[..count], summary.centres, leaf_size, job)? {
                Some(plane) if !fits => {
                    match spatial::split(room, summary, &plane, leaf_size, self.quads, job)? {
                        None => plane.partition(&mut room[..count], job)?,
                        halves => halves,
                    }
                }
                Some(plane) if plane.beats_one_leaf(summary) => plane.partition(&mut room[..count], job)?,
                _ if fits => return Ok(None),
                _ => None,
            },
            TreeKind::Octree => simple::at_octree_plane(&mut room[..count], summary, job)?,
            TreeKind::Midpoint | TreeKind::None => simple::at_midpoint(&mut room[..count], summary, job)?,
        };
        Ok(halves.or_else(|| Some(simple::at_median(&mut room[..count], summary))))
    }
}

impl<'a> Group<'a> {
    /// Gives each half its share of the spare room. Large items gain most from being cut, so area counts too.
    fn divide(self, [left, right]: [Summary; 2]) -> [Group<'a>; 2] {
        let count = left.count + right.count;
        let spare = self.room.len() - count;
        let [left_claim, right_claim] =
            [left, right].map(|half| (half.count as f32 * half.bounds.half_area()).sqrt());
        let gap = ((spare as f32 * (left_claim / (left_claim + right_claim))) as usize).min(spare);
        // Order within a half does not matter, so only the items in the gap move.
        let moved = gap.min(right.count);
        self.room.copy_within(left.count..left.count + moved, count + gap - moved);
        let (left_room, right_room) = self.room.split_at_mut(left.count + gap);
        let (depth, left_units) = (self.depth + 1, self.units * left.count / count);
        let right_offset = self.offset + left_room.len();
        [
            Group { room: left_room, offset: self.offset, summary: left, depth, units: left_units },
            Group {
                room: right_room,
                offset: right_offset,
                summary: right,
                depth,
                units: self.units - left_units,
            },
        ]
    }
}
