//! The top-down build that all tree kinds share. They differ only in where they split.

use super::prim_ref::{PrimRef, Summary};
use super::settings::{Settings, TreeKind};
use super::{sah, simple, spatial};
use crate::bvh::node::MAX_DEPTH;
use crate::bvh::quad::Quad;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};

/// From here on every split halves the items, of which there are fewer than 2^31.
const FREE_DEPTH: usize = MAX_DEPTH - 31;
/// Room for the pieces that spatial splits add, as a share of the items.
const SPLIT_ROOM: f32 = 0.2;
/// A subtree of this many items is worth a thread, and is the step in which progress is counted.
const TASK_ITEMS: usize = 2048;

#[derive(Clone, Copy)]
pub(super) enum Contents {
    Leaf {
        first_item: u32,
        count: u32,
    },
    /// The children are `first_child` and the next. Only branches of one `level` may share a wide node.
    Branch {
        first_child: u32,
        level: u8,
    },
}

#[derive(Clone, Copy)]
pub(super) struct BinaryNode {
    pub area: f32,
    pub contents: Contents,
}

const UNBUILT: BinaryNode = BinaryNode { area: 0.0, contents: Contents::Leaf { first_item: 0, count: 0 } };

/// A binary tree with its root first and children after their parents.
pub struct BinaryTree {
    pub(super) nodes: Vec<BinaryNode>,
    pub(super) items: Vec<PrimRef>,
}

impl BinaryTree {
    pub fn leaves(&self) -> impl Iterator<Item = &[PrimRef]> {
        (0..self.nodes.len()).filter_map(|node| self.leaf_items(node))
    }

    pub(super) fn leaf_items(&self, node: usize) -> Option<&[PrimRef]> {
        match self.nodes[node].contents {
            Contents::Leaf { first_item, count } => {
                Some(&self.items[first_item as usize..][..count as usize])
            }
            Contents::Branch { .. } => None,
        }
    }
}

/// Items that wait for their subtree. They fill the start of `room`; the rest is for split pieces.
struct Group<'a> {
    room: &'a mut [PrimRef],
    offset: usize,
    summary: Summary,
    depth: usize,
    /// This group's share of the units of progress.
    units: usize,
}

struct Builder<'a> {
    settings: Settings,
    quads: Option<&'a [Quad]>,
}

/// Counts off `units` of `job`.
pub fn build_binary(
    (mut items, units): (Vec<PrimRef>, usize),
    settings: Settings,
    quads: &[Quad],
    job: &Job,
) -> Result<BinaryTree> {
    if items.is_empty() {
        return Ok(BinaryTree { nodes: Vec::new(), items });
    }
    let summary = Summary::of(&items);
    let quads = Some(quads).filter(|all| !all.is_empty() && settings.kind == TreeKind::Sah);
    if quads.is_some() {
        let room = (items.len() as f32 * SPLIT_ROOM) as usize;
        memory::make_exact_room(&mut items, room)?;
        items.resize(items.len() + room, PrimRef::default());
    }
    let builder = Builder { settings, quads };
    let root = Group { room: &mut items, offset: 0, summary, depth: 0, units };
    let mut nodes = vec![UNBUILT];
    let mut tasks = Vec::new();
    let task_items =
        TASK_ITEMS.max(if summary.count > TASK_ITEMS { summary.count / (4 * job.threads()) } else { 0 });
    builder.grow(root, 0, &mut nodes, job, &mut |group, node, _| {
        if group.summary.count > task_items {
            return Ok(Some(group));
        }
        tasks.try_push((Some(group), node, Vec::new()))?;
        Ok(None)
    })?;
    tasks.sort_unstable_by_key(|(group, ..)| {
        std::cmp::Reverse(group.as_ref().map(|group| group.summary.count))
    });
    job.each(tasks.iter_mut(), |(group, _, subtree), job| {
        *subtree = builder.subtree(group.take().expect("each task runs once"), job)?;
        Ok(())
    })?;
    memory::make_exact_room(&mut nodes, tasks.iter().map(|task| task.2.len()).sum())?;
    for (_, node, subtree) in tasks {
        graft(&mut nodes, node, &subtree);
    }
    Ok(BinaryTree { nodes, items })
}

/// Puts `subtree`'s root at `at`, and the rest of it at the end.
fn graft(nodes: &mut Vec<BinaryNode>, at: usize, subtree: &[BinaryNode]) {
    let shift = nodes.len() as u32 - 1;
    let mut shifted = subtree.iter().copied().map(|mut node| {
        if let Contents::Branch { first_child, .. } = &mut node.contents {
            *first_child += shift;
        }
        node
    });
    nodes[at] = shifted.next().unwrap_or(UNBUILT);
    nodes.extend(shifted);
}

/// Sees each group with its node's index before it is split, and keeps it or hands it back.
type Gate<'g, 'a> = &'g mut dyn FnMut(Group<'a>, usize, &Job) -> Result<Option<Group<'a>>>;

impl Builder<'_> {
    fn subtree(&self, group: Group, job: &Job) -> Result<Vec<BinaryNode>> {
        let mut nodes = memory::with_capacity(group.summary.count)?;
        nodes.push(UNBUILT);
        self.grow(group, 0, &mut nodes, job, &mut |mut group, _, job| {
            if group.units > 0 && group.summary.count <= TASK_ITEMS {
                job.advance(std::mem::take(&mut group.units))?;
            }
            Ok(Some(group))
        })?;
        Ok(nodes)
    }

    fn grow<'a>(
        &self,
        group: Group<'a>,
        node: usize,
        nodes: &mut Vec<BinaryNode>,
        job: &Job,
        gate: Gate<'_, 'a>,
    ) -> Result<()> {
        let Some(mut group) = gate(group, node, job)? else { return Ok(()) };
        let area = group.summary.bounds.half_area();
        let Some((halves, level)) = self.split(&mut group, job)? else {
            let contents =
                Contents::Leaf { first_item: group.offset as u32, count: group.summary.count as u32 };
            nodes[node] = BinaryNode { area, contents };
            return Ok(());
        };
        let first_child = nodes.len();
        nodes.make_room(2)?;
        nodes.extend([UNBUILT; 2]);
        nodes[node] =
            BinaryNode { area, contents: Contents::Branch { first_child: first_child as u32, level } };
        let [left, right] = group.divide(halves);
        self.grow(left, first_child, nodes, job, gate)?;
        self.grow(right, first_child + 1, nodes, job, gate)
    }

    /// Orders the group's items as a left and a right half, or gives None for a leaf.
    #[inline(never)]
    fn split(&self, group: &mut Group, job: &Job) -> Result<Option<([Summary; 2], u8)>> {
        let summary = &group.summary;
        let fits = summary.weight <= self.settings.leaf_size();
        if summary.count == 1 || (fits && (self.settings.kind != TreeKind::Sah || group.depth >= FREE_DEPTH))
        {
            return Ok(None);
        }
        let items = &mut group.room[..summary.count];
        let mut level = 0;
        let halves = match self.settings.kind {
            _ if group.depth >= FREE_DEPTH => None,
            TreeKind::Sah => {
                let block = self.settings.leaf_size();
                let cut = sah::best_object_split(items, summary, block, job)?;
                if fits && !cut.as_ref().is_some_and(|cut| cut.beats_one_leaf(summary)) {
                    return Ok(None);
                }
                let spatial = match self.quads.filter(|_| !fits) {
                    Some(quads) => spatial::split(group.room, summary, cut.as_ref(), block, quads, job)?,
                    None => None,
                };
                match (spatial, cut) {
                    (None, Some(cut)) => cut.apply(&mut group.room[..summary.count], job)?,
                    (halves, _) => halves,
                }
            }
            TreeKind::Octree => {
                let halves;
                (halves, level) = simple::at_octree_plane(items, summary, job)?;
                halves
            }
            TreeKind::Midpoint | TreeKind::None => simple::at_midpoint(items, summary, job)?,
        };
        Ok(Some((
            halves.unwrap_or_else(|| simple::at_median(&mut group.room[..summary.count], summary)),
            level,
        )))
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
