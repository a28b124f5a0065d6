//! Binary space partitioning of the region where two elements' boxes meet, by the planes of their faces.
//!
//! A cell that none of an element's faces crosses is wholly in or out of its material, and one point tells
//! which. Faces only say where to cut, so buried, doubled and flush ones need no rule of their own.

use super::pair::Pair;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Cell, Facet, extent_along};
use crate::memory::{self, MakeRoom, TryPush};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};
use std::mem::swap;

/// An element with no more fragments than this in a cell is cut out first, which may discard the other's.
const FEW: usize = 8;
/// A cell with more fragments than this is halved, or a convex surface would take quadratic time.
const MANY: usize = 48;
/// A plane to halve a cell is chosen on about this many fragments.
const SAMPLES: usize = 12;

#[derive(Clone, Copy)]
struct Plane {
    point: DVec3,
    normal: DVec3,
}

impl Plane {
    #[inline(always)]
    fn height_of(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }
}

/// The next plane to cut by.
struct Splitter {
    plane: Plane,
    /// The side with the fewer fragments.
    side: usize,
    /// The face that the plane is of, unless it halves the cell.
    face: Option<usize>,
}

/// The part of a face that lies in one cell.
#[derive(Clone, Copy)]
struct Fragment {
    /// Where its corners are among the points.
    first: usize,
    count: u32,
    /// The face's number, which also says where its own corners are.
    face: usize,
    /// Orders faces by area.
    size: f64,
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
    /// A point this near a plane lies in it.
    snap: f64,
    /// The corners of faces and of fragments.
    points: Vec<DVec3>,
    heights: Vec<f64>,
    numbers: Vec<u32>,
    spare_cell: Cell,
}

/// Visits convex cells that together make up the material that both sides have.
pub fn shared_cells(pair: &Pair, job: &Job, mut visit: impl FnMut(&Cell) -> Result<()>) -> Result<()> {
    if !(pair.has_solids(0) && pair.has_solids(1)) {
        return Ok(());
    }
    let (points, heights) = (memory::with_capacity(8 * MANY)?, memory::with_capacity(MANY)?);
    let (numbers, spare_cell) = (memory::with_capacity(MANY)?, Cell::default());
    let mut partition = Partition { pair, job, snap: pair.noise / 2.0, points, heights, numbers, spare_cell };
    let (mut waiting, mut spare, mut poll) = (Vec::new(), Vec::new(), CancelPoll::new(job));
    if let Some(root) = partition.root()? {
        waiting.try_push(root)?;
    }
    while let Some(mut node) = waiting.pop() {
        partition.points.truncate(node.point_count);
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

/// The outline of two triangles that lie side by side in one plane. Most faces of a building are such halves, and come
/// in turn. It starts with the larger, which gives the plane. It need not be convex: too large a fragment only costs a cut.
#[inline]
fn quad([a, b, c]: [DVec3; 3], other: [DVec3; 3], snap: f64) -> Option<[DVec3; 4]> {
    let mut corners = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, own]| {
        let at = (0..3).find(|&at| other[at] == to && other[(at + 1) % 3] == from)?;
        Some([to, own, from, other[(at + 2) % 3]])
    })?;
    let [to, own, from, apex] = corners;
    let (mut larger, mut smaller) = ((own - to).cross(from - to), (apex - from).cross(to - from));
    if larger.length_squared() < smaller.length_squared() {
        (corners, larger, smaller) = ([from, apex, to, own], smaller, larger);
    }
    let is_flat = (corners[3] - to).dot(larger).abs() <= snap * larger.length();
    (is_flat && larger.dot(smaller) > 0.0).then_some(corners)
}

impl Partition<'_> {
    /// The cell where the two boxes meet, if they do and it may be shared.
    fn root(&mut self) -> Result<Option<Node>> {
        let pair = self.pair;
        let (own, normals) = (pair.extent(pair.smaller, DMat3::IDENTITY), pair.box_normals(1 - pair.smaller));
        if own.size().min_element() <= self.snap {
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
        let mut planes = ArrayVec::<Plane, 12>::new();
        for plane in walls(normals, pair.extent(1 - pair.smaller, normals)) {
            let [has_back, has_front] = self.measure(&node.cell, &plane)?;
            if !has_back {
                return Ok(None);
            }
            if has_front {
                node.cell.clip(&self.heights, -1.0, &mut self.spare_cell, &mut self.numbers)?;
                swap(&mut node.cell, &mut self.spare_cell);
            }
            planes.push(plane);
        }
        planes.extend(walls(DMat3::IDENTITY, own));
        let snap = self.snap;
        planes.retain(|plane| extent_along(node.cell.vertices(), plane.point, plane.normal).1 >= -snap);
        for (side, fragments) in node.fragments.iter_mut().enumerate() {
            fragments.make_room(MANY / 2)?;
            let mut last = None;
            pair.faces(side, (node.cell.vertices(), 0.0), self.job, |corners, is_sheet| {
                let Some(before) = (!is_sheet).then(|| last.replace(corners)).flatten() else {
                    return Ok(());
                };
                match quad(before, corners, snap) {
                    Some(quad) => {
                        last = None;
                        self.add_clipped(&quad, &planes, fragments)
                    }
                    None => self.add_clipped(&before, &planes, fragments),
                }
            })?;
            last.map_or(Ok(()), |corners| self.add_clipped(&corners, &planes, fragments))?;
        }
        node.point_count = self.points.len();
        Ok((self.may_be_within(0, &mut node)? && self.may_be_within(1, &mut node)?).then_some(node))
    }

    /// Adds the part of a face that is behind all the planes.
    fn add_clipped(&mut self, corners: &[DVec3], planes: &[Plane], to: &mut Vec<Fragment>) -> Result<()> {
        let (face, size) =
            (self.points.len(), (corners[1] - corners[0]).cross(corners[2] - corners[0]).length_squared());
        self.points.make_room(corners.len())?;
        self.points.extend(corners);
        let mut fragment = Fragment { first: face, count: corners.len() as u32, face, size };
        for plane in planes {
            match self.sides_of(&fragment, plane) {
                [true, false] => {}
                [true, true] => fragment = self.part_of(&fragment, plane, -1.0)?,
                [false, _] => {
                    self.points.truncate(face);
                    return Ok(());
                }
            }
        }
        to.try_push(fragment)
    }

    /// False once the cell is found to lie outside a side's material.
    #[inline]
    fn may_be_within(&self, side: usize, node: &mut Node) -> Result<bool> {
        if node.fragments[side].is_empty() && !node.is_inside[side] {
            node.is_inside[side] = self.pair.contains(side, node.cell.inner_point(), self.job)?;
            return Ok(node.is_inside[side]);
        }
        Ok(true)
    }

    #[inline(always)]
    fn corners(&self, fragment: &Fragment) -> &[DVec3] {
        &self.points[fragment.first..][..fragment.count as usize]
    }

    fn facet(&self, face: usize) -> Facet {
        Facet::new(Triangle([self.points[face], self.points[face + 1], self.points[face + 2]]))
    }

    /// None if no fragment is left.
    fn splitter(&self, node: &Node) -> Option<Splitter> {
        let [a, b] = node.fragments.each_ref().map(Vec::len);
        let side = usize::from(a == 0 || b != 0 && b < a);
        let (fewer, more) = (&node.fragments[side], &node.fragments[usize::from(b >= a)]);
        if fewer.len() > FEW
            && more.len() > MANY
            && let Some(plane) = self.halving(more)
        {
            return Some(Splitter { plane, side, face: None });
        }
        // The plane of a large face is the best known, and takes the small ones that lie in it along.
        let face = fewer.iter().reduce(|best, next| if next.size > best.size { next } else { best })?.face;
        let Facet { corners, normal } = self.facet(face);
        Some(Splitter { plane: Plane { point: corners[0], normal }, side, face: Some(face) })
    }

    /// A plane that leaves well under all of the fragments on either side: across an axis, or for pipes and
    /// fans, upright on a long edge.
    fn halving(&self, fragments: &[Fragment]) -> Option<Plane> {
        let samples = fragments.iter().step_by(fragments.len() / SAMPLES);
        let middles = samples.clone().map(|it| self.corners(it).iter().sum::<DVec3>() / f64::from(it.count));
        let count = middles.len();
        let point = middles.sum::<DVec3>() / count as f64;
        let facet = self.facet(fragments[fragments.len() / 2].face);
        let length = |[from, to]: &[DVec3; 2]| from.distance_squared(*to);
        let mut edges = facet.edges();
        edges.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let upright = |[from, to]: [DVec3; 2]| Plane {
            point: from,
            normal: (to - from).cross(facet.normal).normalize_or(DVec3::X),
        };
        let planes = DVec3::AXES.map(|normal| Plane { point, normal }).into_iter().chain([upright(edges[1])]);
        let fuller_side = |plane: &Plane| {
            let sides = samples.clone().map(|fragment| self.sides_of(fragment, plane).map(usize::from));
            let [back, front] = sides.fold([0, 0], |sum, next| [sum[0] + next[0], sum[1] + next[1]]);
            back.max(front)
        };
        let (most, plane) = planes.map(|plane| (fuller_side(&plane), plane)).min_by_key(|choice| choice.0)?;
        (5 * most <= 4 * count).then_some(plane)
    }

    /// Whether a fragment reaches behind a plane, and in front of it.
    #[inline(always)]
    fn sides_of(&self, fragment: &Fragment, plane: &Plane) -> [bool; 2] {
        let (low, high) = extent_along(self.corners(fragment), plane.point, plane.normal);
        [low < -self.snap, high > self.snap]
    }

    /// The part of a fragment where `sign` times the height is positive.
    fn part_of(&mut self, fragment: &Fragment, plane: &Plane, sign: f64) -> Result<Fragment> {
        let (first, end) = (self.points.len(), fragment.first + fragment.count as usize);
        self.points.make_room(2 * fragment.count as usize)?;
        let mut before = (self.points[end - 1], sign * plane.height_of(self.points[end - 1]));
        for at in fragment.first..end {
            let (corner, height) = (self.points[at], sign * plane.height_of(self.points[at]));
            if before.1.min(height) < -self.snap && before.1.max(height) > self.snap {
                self.points.push(before.0 + (corner - before.0) * (before.1 / (before.1 - height)));
            }
            if height >= -self.snap {
                self.points.push(corner);
            }
            before = (corner, height);
        }
        Ok(Fragment { first, count: (self.points.len() - first) as u32, ..*fragment })
    }

    /// Notes the heights of a cell's vertices, and says whether it reaches behind the plane, and in front.
    fn measure(&mut self, cell: &Cell, plane: &Plane) -> Result<[bool; 2]> {
        let (mut sides, snap) = ([false; 2], self.snap);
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
            return Ok([self.may_be_within(side, node)?, false]);
        }
        let [has_back, has_front] = self.measure(&node.cell, &plane)?;
        let mut is_kept = [true, false];
        if has_back && has_front {
            is_kept[1] = face.is_none() || self.pair.may_pass(side, (plane.point, plane.normal), self.snap);
            if is_kept[1] {
                node.cell.clip(&self.heights, 1.0, &mut front.cell, &mut self.numbers)?;
                front.is_inside = node.is_inside;
            }
            node.cell.clip(&self.heights, -1.0, &mut self.spare_cell, &mut self.numbers)?;
            swap(&mut node.cell, &mut self.spare_cell);
        } else if has_front {
            plane.normal = -plane.normal;
        }
        // A half that is outside the first side needs none of the other's fragments.
        for side in [side, 1 - side] {
            let halves = [&mut node.fragments[side], &mut front.fragments[side]];
            self.share_out(halves, is_kept, &plane, face)?;
            is_kept[0] = is_kept[0] && self.may_be_within(side, node)?;
            is_kept[1] = is_kept[1] && self.may_be_within(side, front)?;
        }
        front.point_count = self.points.len();
        Ok(is_kept)
    }

    /// Gives each half that is kept its parts of the fragments, which start in the first.
    fn share_out(
        &mut self,
        [behind, ahead]: [&mut Vec<Fragment>; 2],
        is_kept: [bool; 2],
        plane: &Plane,
        face: Option<usize>,
    ) -> Result<()> {
        ahead.clear();
        ahead.make_room(if is_kept[1] { behind.len() } else { 0 })?;
        let mut count = 0;
        for at in 0..behind.len() {
            let fragment = behind[at];
            let [has_back, has_front] =
                if Some(fragment.face) == face { [false; 2] } else { self.sides_of(&fragment, plane) };
            if has_front && is_kept[1] {
                ahead.push(if has_back { self.part_of(&fragment, plane, 1.0)? } else { fragment });
            }
            if has_back && is_kept[0] {
                behind[count] = if has_front { self.part_of(&fragment, plane, -1.0)? } else { fragment };
                count += 1;
            }
        }
        behind.truncate(count);
        Ok(())
    }
}
