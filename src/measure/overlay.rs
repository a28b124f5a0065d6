//! Planar overlay: the regions that directed segments bound, however they cross or overlap.
//!
//! Iterated snapping makes the segments a planar graph. Each face of that graph gets one label, from the
//! windings round it, so the outlines are closed whatever rounding has done.

use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::{Result, break_on_error, into_result};
use crate::exact::{Bounds, position_key, pseudo_angle};
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::union_find::UnionFind;
use glam::{DVec2, DVec3};
use hashbrown::HashMap;
use std::ops::Range;

/// Snapping can bring further segments together, but seldom twice.
const MAX_ROUNDS: usize = 6;

/// A segment with the number of the curve that it belongs to.
pub type Tagged = ([DVec3; 2], u32);

/// Takes the curves that wind round a point, by rising number, and names the region there, if any.
pub type Labeller<'l> = &'l dyn Fn(&[u32]) -> Option<u32>;

#[derive(Clone, Copy)]
struct Segment {
    /// The two vertices, lower number first.
    ends: [u32; 2],
    tag: u32,
    /// How many more times the curve runs along it forwards than back.
    winding: i32,
}

impl Segment {
    fn new([from, to]: [u32; 2], tag: u32, winding: i32) -> Self {
        Self { ends: [from.min(to), from.max(to)], tag, winding: if from < to { winding } else { -winding } }
    }
}

/// A run of segments with equal ends, as seen from above.
struct Edge {
    segments: Range<usize>,
    ends: [u32; 2],
    line: [DVec2; 2],
    direction: DVec2,
    length: f64,
}

impl Edge {
    fn bounds(&self) -> Bounds {
        Bounds::around(self.line.map(|end| end.extend(0.0)))
    }
}

struct Graph<'w> {
    points: Vec<DVec3>,
    /// The two coordinates that show the plane from above.
    axes: [usize; 2],
    segments: Vec<Segment>,
    edges: Vec<Edge>,
    job: &'w Job<'w>,
}

/// Loops with their region on the left, seen from `up`. The curves are closed, and lie in one plane. Points
/// within `snap` of each other or of a segment are taken to be on it.
pub fn outlines(
    curves: &[Tagged],
    up: DVec3,
    snap: f64,
    label: Labeller,
    job: &Job,
) -> Result<Vec<Vec<DVec3>>> {
    let mut graph = Graph::new(curves, up, job)?;
    let mut index = graph.merge()?;
    for _ in 0..MAX_ROUNDS {
        if !graph.split(&index, snap)? {
            break;
        }
        index = graph.merge()?;
    }
    let next = graph.successors()?;
    let labels = graph.labels(&next, &index, label)?;
    graph.trace(&next, &labels)
}

impl<'w> Graph<'w> {
    fn new(curves: &[Tagged], up: DVec3, job: &'w Job) -> Result<Self> {
        let axis = up.abs().max_position();
        let axes = if up[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|turn| (axis + turn) % 3);
        let (mut points, mut segments) = (Vec::new(), memory::with_capacity(curves.len())?);
        let (mut numbers, mut poll) = (HashMap::new(), CancelPoll::new(job));
        numbers.make_room(2 * curves.len())?;
        for &(line, tag) in curves {
            poll.count(32)?;
            points.make_room(2)?;
            let ends = line.map(|point| {
                *numbers.entry(position_key(point * (DVec3::ONE - DVec3::AXES[axis]))).or_insert_with(|| {
                    points.push(point);
                    points.len() as u32 - 1
                })
            });
            segments.push(Segment::new(ends, tag, 1));
        }
        Ok(Self { points, axes, segments, edges: Vec::new(), job })
    }

    fn flat(&self, vertex: u32) -> DVec2 {
        DVec2::from(self.axes.map(|axis| self.points[vertex as usize][axis]))
    }

    fn along(&self, edge: usize) -> &[Segment] {
        &self.segments[self.edges[edge].segments.clone()]
    }

    /// Half-edge `2 * edge` runs from the edge's lower vertex, and the next one back.
    fn start_of(&self, half: usize) -> u32 {
        self.edges[half / 2].ends[half % 2]
    }

    fn line_of(&self, half: usize) -> [DVec2; 2] {
        [half, half ^ 1].map(|half| self.edges[half / 2].line[half % 2])
    }

    /// Adds up the segments that coincide, and indexes the edges that remain.
    fn merge(&mut self) -> Result<BoxIndex> {
        self.job.sort_by_key(&mut self.segments, |&Segment { ends: [from, to], tag, .. }| {
            (u64::from(from) << 32 | u64::from(to), tag)
        })?;
        self.segments.dedup_by(|next, kept| {
            let is_same = (next.ends, next.tag) == (kept.ends, kept.tag);
            kept.winding += if is_same { next.winding } else { 0 };
            is_same
        });
        self.segments.retain(|segment| segment.winding != 0 && segment.ends[0] != segment.ends[1]);
        let (mut edges, mut start) = (memory::with_capacity(self.segments.len())?, 0);
        for run in self.segments.chunk_by(|a, b| a.ends == b.ends) {
            let (ends, line) = (run[0].ends, run[0].ends.map(|end| self.flat(end)));
            let (direction, length) = (line[1] - line[0]).normalize_and_length();
            edges.push(Edge { segments: start..start + run.len(), ends, line, direction, length });
            start += run.len();
        }
        self.edges = edges;
        let origin = self.edges.first().map_or(DVec2::ZERO, |edge| edge.line[0]);
        BoxIndex::build(self.edges.iter().map(Edge::bounds), origin.extend(0.0), self.job)
    }

    /// Cuts edges where others cross or end on them, and says whether any did.
    fn split(&mut self, index: &BoxIndex, snap: f64) -> Result<bool> {
        let (mut cuts, mut welds, mut poll) = (Vec::new(), Vec::new(), CancelPoll::new(self.job));
        let mut crossings = Vec::new();
        for edge in 0..self.edges.len() {
            into_result(index.meeting(&self.edges[edge].bounds().grown(snap), |other| {
                break_on_error(poll.count(32).and_then(|()| match other > edge {
                    true => self.meet([edge, other], snap, &mut cuts, &mut welds, &mut crossings),
                    false => Ok(()),
                }))
            }))?;
        }
        if cuts.is_empty() && welds.is_empty() {
            return Ok(false);
        }
        self.points.make_room(crossings.len())?;
        self.points.extend(crossings);
        let mut vertices = UnionFind::new(self.points.len())?;
        welds.into_iter().for_each(|[a, b]| vertices.union(a, b));
        self.job.sort_by(&mut cuts, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))?;
        let (mut pieces, mut rest) = (Vec::new(), &cuts[..]);
        for edge in 0..self.edges.len() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|cut| cut.0 == edge));
            for &Segment { ends: [mut from, last], tag, winding } in self.along(edge) {
                for to in own.iter().map(|cut| cut.2).chain([last]) {
                    poll.count(16)?;
                    pieces.try_push(Segment::new([from, to].map(|end| vertices.root(end)), tag, winding))?;
                    from = to;
                }
            }
        }
        self.segments = pieces;
        Ok(true)
    }

    /// A cut is an edge, a fraction of its length and a vertex. New vertices are numbered after the present
    /// ones.
    fn meet(
        &self,
        pair: [usize; 2],
        snap: f64,
        cuts: &mut Vec<(usize, f64, u32)>,
        welds: &mut Vec<[u32; 2]>,
        crossings: &mut Vec<DVec3>,
    ) -> Result<()> {
        let (mut fractions, mut is_crossing) = ([0.0; 2], true);
        for own in 0..2 {
            let Edge { ends, line: [from, _], direction, length, .. } = self.edges[pair[1 - own]];
            let Edge { ends: vertices, line, .. } = self.edges[pair[own]];
            let heights = line.map(|end| direction.perp_dot(end - from));
            for end in 0..2 {
                let (vertex, height, run) = (vertices[end], heights[end], direction.dot(line[end] - from));
                if ends.contains(&vertex) {
                    is_crossing = false;
                } else if height.abs() <= snap && (-snap..=length + snap).contains(&run) {
                    is_crossing = false;
                    match run.min(length - run) <= snap {
                        true => welds.try_push([vertex, ends[usize::from(2.0 * run > length)]])?,
                        false => cuts.try_push((pair[1 - own], run / length, vertex))?,
                    }
                }
            }
            is_crossing &=
                (heights[0] < 0.0) != (heights[1] < 0.0) && heights[0].abs().min(heights[1].abs()) > snap;
            fractions[own] = heights[0] / (heights[0] - heights[1]);
        }
        if is_crossing {
            let [from, to] = self.edges[pair[0]].ends.map(|end| self.points[end as usize]);
            let vertex = (self.points.len() + crossings.len()) as u32;
            crossings.try_push(from + (to - from) * fractions[0])?;
            (0..2).try_for_each(|own| cuts.try_push((pair[own], fractions[own], vertex)))?;
        }
        Ok(())
    }

    /// For each half-edge, the next one round the face on its left.
    fn successors(&self) -> Result<Vec<usize>> {
        let leaving = (0..2 * self.edges.len()).map(|half| {
            let [from, to] = self.line_of(half);
            let way = to - from;
            (self.start_of(half), pseudo_angle(way.x, way.y + 0.0), half)
        });
        let mut leaving = memory::collect(leaving)?;
        self.job.sort_by(&mut leaving, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))?;
        let mut next = memory::filled(0, leaving.len())?;
        for fan in leaving.chunk_by(|a, b| a.0 == b.0) {
            (0..fan.len()).for_each(|at| next[fan[(at + 1) % fan.len()].2 ^ 1] = fan[at].2);
        }
        Ok(next)
    }

    /// For each half-edge, the label on its left.
    fn labels(&self, next: &[usize], index: &BoxIndex, label: Labeller) -> Result<Vec<Option<u32>>> {
        let (mut labels, mut is_done) =
            (memory::filled(None, next.len())?, memory::filled(false, next.len())?);
        let (mut crossed, mut tags, mut poll) = (Vec::new(), Vec::new(), CancelPoll::new(self.job));
        for first in 0..next.len() {
            if is_done[first] {
                continue;
            }
            let cycle =
                || std::iter::successors(Some(first), |&half| Some(next[half]).filter(|&half| half != first));
            let length = |half: usize| self.edges[half / 2].bounds().size().length_squared();
            let measured = cycle().map(|half| (half, length(half)));
            let longest = measured.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(first, |longest| longest.0);
            crossed.clear();
            self.cross_from(longest, index, &mut crossed, &mut poll)?;
            self.job.sort_by(&mut crossed, Ord::cmp)?;
            tags.clear();
            for of_tag in crossed.chunk_by(|a, b| a.0 == b.0) {
                if of_tag.iter().map(|crossing| crossing.1).sum::<i32>() != 0 {
                    tags.try_push(of_tag[0].0)?;
                }
            }
            let found = label(&tags);
            cycle().for_each(|half| (labels[half], is_done[half]) = (found, true));
        }
        Ok(labels)
    }

    /// The tags and windings that a ray crosses, from just left of the middle of a half-edge.
    fn cross_from(
        &self,
        half: usize,
        index: &BoxIndex,
        crossed: &mut Vec<(u32, i32)>,
        poll: &mut CancelPoll,
    ) -> Result<()> {
        let [from, to] = self.line_of(half);
        let (start, left) = (from.midpoint(to), (to - from).perp());
        let axis = left.abs().max_position();
        let (ahead, aside) = (DVec2::AXES[axis] * left[axis].signum(), 1 - axis);
        let far = DVec2::select(ahead.cmpeq(DVec2::ZERO), start, ahead * f64::MAX);
        into_result(index.meeting(&Bounds::around([start.extend(0.0), far.extend(0.0)]), |edge| {
            let [a, b] = self.edges[edge].line.map(|end| end - start);
            let is_rising = b[aside] > 0.0;
            if edge != half / 2
                && (a[aside] > 0.0) != is_rising
                && (a + (b - a) * (a[aside] / (a[aside] - b[aside]))).dot(ahead) > 0.0
            {
                let mut winding = self
                    .along(edge)
                    .iter()
                    .map(|it| (it.tag, if is_rising { it.winding } else { -it.winding }));
                break_on_error(winding.try_for_each(|crossing| crossed.try_push(crossing)))?;
            }
            break_on_error(poll.count(16))
        }))
    }

    fn trace(&self, next: &[usize], labels: &[Option<u32>]) -> Result<Vec<Vec<DVec3>>> {
        let is_outline = |half: usize| labels[half].is_some() && labels[half] != labels[half ^ 1];
        let (mut loops, mut is_done) = (Vec::new(), memory::filled(false, next.len())?);
        for first in (0..next.len()).filter(|&half| is_outline(half)) {
            let (mut points, mut half) = (Vec::new(), first);
            while !std::mem::replace(&mut is_done[half], true) {
                self.job.poll_at(half)?;
                points.try_push(self.points[self.start_of(half) as usize])?;
                half = next[half];
                while !is_outline(half) {
                    half = next[half ^ 1];
                }
            }
            if !points.is_empty() {
                loops.try_push(points)?;
            }
        }
        Ok(loops)
    }
}
