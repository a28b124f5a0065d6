//! Binary space partitioning of the region where two elements' boxes meet, by the planes of their faces.
//!
//! A cell that none of an element's faces crosses is wholly in or out of its material, and one point tells
//! which. Faces only say where to cut, so buried, doubled and flush ones need no rule of their own.

use super::fragments::{Corners, Fragment, MOST_PLANES, Plane};
use super::pair::Pair;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Cell, Facet, extent_along};
use crate::memory::{self, MakeRoom, TryPush};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};
use std::mem::swap;

/// An element with no more fragments than this in a cell is cut out first, which may discard the other's.
const FEW: usize = 8;
/// A cell with more fragments than this is halved, or a convex surface would take quadratic time.
const MANY: usize = 96;

/// The next plane to cut by.
struct Splitter {
    plane: Plane,
    /// The side whose fragments are shared out first.
    side: usize,
    /// The face that the plane is of, unless it halves the cell.
    face: Option<u32>,
}

#[derive(Default)]
struct Node {
    cell: Cell,
    fragments: [Vec<Fragment>; 2],
    /// For each side, whether the cell is known to lie in its material.
    is_inside: [bool; 2],
    /// Points past these belong to nodes that are done by the time this one is taken.
    point_count: usize,
}

struct Partition<'a> {
    pair: &'a Pair<'a>,
    job: &'a Job<'a>,
    corners: Corners,
    heights: Vec<f64>,
    numbers: Vec<u32>,
    /// The last cell that was cut, as it was before.
    whole: Cell,
}

/// Visits convex cells that together make up the material that both sides have.
pub fn shared_cells(pair: &Pair, job: &Job, mut visit: impl FnMut(&Cell) -> Result<()>) -> Result<()> {
    if !(pair.has_solids(0) && pair.has_solids(1)) {
        return Ok(());
    }
    let corners = Corners { points: memory::with_capacity(4 * MANY)?, snap: pair.noise / 2.0 };
    let (heights, numbers) = (memory::with_capacity(MANY)?, memory::with_capacity(MANY)?);
    let mut partition = Partition { pair, job, corners, heights, numbers, whole: Cell::default() };
    let (mut waiting, mut spare, mut poll) = (Vec::new(), Vec::new(), CancelPoll::new(job));
    if let Some(root) = partition.root()? {
        waiting.try_push(root)?;
    }
    while let Some(mut node) = waiting.pop() {
        partition.corners.points.truncate(node.point_count);
        loop {
            poll.count(256 + 8 * (node.fragments[0].len() + node.fragments[1].len()))?;
            let Some(splitter) = partition.splitter(&node) else {
                visit(&node.cell)?;
                break;
            };
            let mut front: Node = spare.pop().unwrap_or_default();
            let [keeps_back, keeps_front] = partition.split([&mut node, &mut front], splitter)?;
            if keeps_front { &mut waiting } else { &mut spare }.try_push(front)?;
            if !keeps_back {
                break;
            }
        }
        spare.try_push(node)?;
    }
    Ok(())
}

impl Partition<'_> {
    /// The cell where the two boxes meet, if they do and it may be shared.
    fn root(&mut self) -> Result<Option<Node>> {
        let pair = self.pair;
        let (own, normals) = (pair.extent(pair.smaller, DMat3::IDENTITY), pair.box_normals(1 - pair.smaller));
        if own.size().min_element() <= self.corners.snap {
            return Ok(None);
        }
        let mut node = Node { cell: Cell::of_box(&own)?, ..Node::default() };
        let walls = |normals: DMat3, Bounds { min, max }: Bounds| {
            let ends = (0..3).flat_map(move |axis| [(axis, -1.0, min[axis]), (axis, 1.0, max[axis])]);
            ends.map(move |(axis, sign, at)| Plane {
                point: normals.col(axis) * at,
                normal: normals.col(axis) * sign,
            })
        };
        let mut planes = ArrayVec::<Plane, MOST_PLANES>::new();
        for plane in walls(normals, pair.extent(1 - pair.smaller, normals)) {
            let [has_back, has_front] = self.measure(&node.cell, &plane)?;
            if !has_back {
                return Ok(None);
            }
            if has_front {
                node.cell.clip(&self.heights, -1.0, &mut self.whole, &mut self.numbers)?;
                swap(&mut node.cell, &mut self.whole);
            }
            planes.push(plane);
        }
        planes.extend(walls(DMat3::IDENTITY, own));
        let snap = self.corners.snap;
        planes.retain(|plane| extent_along(node.cell.vertices(), plane.point, plane.normal).1 >= -snap);
        for side in 0..2 {
            node.fragments[side] =
                self.corners.of_side((pair, side), (node.cell.vertices(), &planes), self.job)?;
        }
        node.point_count = self.corners.points.len();
        let mut may_be_within = |side| self.may_be_within(side, &mut node, Cell::inner_point);
        Ok((may_be_within(0)? && may_be_within(1)?).then_some(node))
    }

    /// False once the cell is found to lie outside a side's material.
    #[inline]
    fn may_be_within(
        &self,
        side: usize,
        node: &mut Node,
        inner_point: impl FnOnce(&Cell) -> DVec3,
    ) -> Result<bool> {
        if node.fragments[side].is_empty() && !node.is_inside[side] {
            node.is_inside[side] = self.pair.contains(side, inner_point(&node.cell), self.job)?;
            return Ok(node.is_inside[side]);
        }
        Ok(true)
    }

    /// None if no fragment is left.
    fn splitter(&self, node: &Node) -> Option<Splitter> {
        let [a, b] = node.fragments.each_ref().map(Vec::len);
        let fewer = usize::from(a == 0 || b != 0 && b < a);
        let has_few = node.fragments[fewer].len() <= FEW;
        if !has_few
            && a.max(b) > MANY
            && let Some(plane) = self.corners.halving(&node.fragments[usize::from(b >= a)])
        {
            return Some(Splitter { plane, side: fewer, face: None });
        }
        // The plane of a large face is the best known, and takes the small ones that lie in it along.
        let largest = |side: usize| Some((side, node.fragments[side].iter().max_by_key(|it| it.size)?));
        let own = largest(fewer)?;
        let other = if has_few { None } else { largest(1 - fewer) };
        let (side, fragment) = other.filter(|it| it.1.size > own.1.size).unwrap_or(own);
        let Facet { corners, normal } = self.corners.facet(fragment.face);
        Some(Splitter { plane: Plane { point: corners[0], normal }, side, face: Some(fragment.face) })
    }

    /// Notes the heights of a cell's vertices, and says whether it reaches behind the plane, and in front.
    fn measure(&mut self, cell: &Cell, plane: &Plane) -> Result<[bool; 2]> {
        let (mut sides, snap) = ([false; 2], self.corners.snap);
        self.heights.clear();
        self.heights.make_room(cell.vertices().len())?;
        self.heights.extend(cell.vertices().iter().map(|&vertex| {
            let height = plane.height_of(vertex);
            sides = [sides[0] | (height < -snap), sides[1] | (height > snap)];
            if height.abs() > snap { height } else { 0.0 }
        }));
        Ok(sides)
    }

    /// Moves what is in front of the plane to `front`, and drops the fragments that lie in it. Says for the back and the
    /// front whether there is one that may be shared.
    fn split(&mut self, [node, front]: [&mut Node; 2], splitter: Splitter) -> Result<[bool; 2]> {
        let Splitter { mut plane, side, face } = splitter;
        if plane.normal == DVec3::ZERO {
            node.fragments[side].retain(|fragment| Some(fragment.face) != face);
            return Ok([self.may_be_within(side, node, Cell::inner_point)?, false]);
        }
        let [has_back, has_front] = self.measure(&node.cell, &plane)?;
        let mut is_kept = [true, false];
        if has_back && has_front {
            is_kept[1] =
                face.is_none() || self.pair.may_pass(side, (plane.point, plane.normal), self.corners.snap);
            swap(&mut node.cell, &mut self.whole);
            self.whole.clip(&self.heights, -1.0, &mut node.cell, &mut self.numbers)?;
            front.is_inside = node.is_inside;
        } else if has_front {
            plane.normal = -plane.normal;
        }
        // A half that is outside the first side needs none of the other's fragments, and most fronts need no cell.
        for side in [side, 1 - side] {
            let halves = [&mut node.fragments[side], &mut front.fragments[side]];
            self.corners.share_out(halves, is_kept, &plane, face)?;
            is_kept[0] = is_kept[0] && self.may_be_within(side, node, Cell::inner_point)?;
            let ahead = |_: &Cell| self.whole.inner_point_ahead(&self.heights, &node.cell);
            is_kept[1] = is_kept[1] && self.may_be_within(side, front, ahead)?;
        }
        if is_kept[1] {
            self.whole.clip(&self.heights, 1.0, &mut front.cell, &mut self.numbers)?;
        }
        front.point_count = self.corners.points.len();
        Ok(is_kept)
    }
}
