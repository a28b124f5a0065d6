//! Follows links from point to point, the way they run.

use super::stitch::Strand;
use crate::error::Result;
use crate::exact::{position_key, two_to, unit};
use crate::memory::{self, MakeRoom, TryPush};
use crate::pace::Pace;
use crate::work::Work;
use glam::DVec3;
use hashbrown::HashMap;
use std::ops::Range;

/// More ways on from one point than this are not compared.
const MOST_CHOICES: usize = 8;
/// Within this angle of straight back, a link is taken to run back.
const REVERSAL: f64 = two_to(-20);

pub(super) type Link = [DVec3; 2];

struct Node {
    point: DVec3,
    /// The links that leave it and have not been followed.
    unused: Range<usize>,
    /// How many more leave it than arrive.
    surplus: isize,
    place_on_path: Option<usize>,
}

struct Graph {
    nodes: Vec<Node>,
    /// From and to, sorted by the first.
    links: Vec<[usize; 2]>,
    up: DVec3,
}

/// Every link is in one strand, and no strand visits a point twice.
pub(super) fn trace(links: &[Link], up: DVec3, work: &Work) -> Result<Vec<Strand>> {
    let mut pace = Pace::new(work);
    let mut graph = Graph::new(links, up, work)?;
    let (mut strands, mut path) = (Vec::new(), memory::with_capacity(graph.nodes.len())?);
    // Open strands go first, so that none is begun in its middle.
    for start in 0..graph.nodes.len() {
        for _ in 0..graph.nodes[start].surplus {
            graph.walk(start, &mut path, &mut strands, &mut pace)?;
        }
    }
    for start in 0..graph.nodes.len() {
        if !graph.nodes[start].unused.is_empty() {
            graph.walk(start, &mut path, &mut strands, &mut pace)?;
        }
    }
    Ok(strands)
}

impl Graph {
    fn new(ends: &[Link], up: DVec3, work: &Work) -> Result<Self> {
        let (mut nodes, mut links) = (memory::with_capacity(ends.len())?, memory::with_capacity(ends.len())?);
        let (mut numbers, mut pace) = (HashMap::new(), Pace::new(work));
        numbers.make_room(2 * ends.len())?;
        for link in ends {
            pace.step()?;
            nodes.make_room(2)?;
            let [from, to] = link.map(|point| {
                *numbers.entry(position_key(point)).or_insert_with(|| {
                    nodes.push(Node { point, unused: 0..0, surplus: 0, place_on_path: None });
                    nodes.len() - 1
                })
            });
            nodes[from].surplus += 1;
            nodes[to].surplus -= 1;
            links.push([from, to]);
        }
        work.sort_by(&mut links, Ord::cmp)?;
        let mut start = 0;
        for leaving in links.chunk_by(|a, b| a[0] == b[0]) {
            nodes[leaving[0][0]].unused = start..start + leaving.len();
            start += leaving.len();
        }
        Ok(Self { nodes, links, up })
    }

    /// Goes on until no link is left, taking a loop off the path whenever it comes back to it.
    fn walk(
        &mut self,
        start: usize,
        path: &mut Vec<usize>,
        strands: &mut Vec<Strand>,
        pace: &mut Pace,
    ) -> Result<()> {
        let (mut previous, mut here) = (None, Some(start));
        while let Some(node) = here {
            pace.step()?;
            if let Some(place) = self.nodes[node].place_on_path {
                strands.try_push(self.strand(path.drain(place..), true)?)?;
            }
            self.nodes[node].place_on_path = Some(path.len());
            path.push(node);
            (previous, here) = (here, self.follow(previous, node));
        }
        let rest = self.strand(path.drain(..), false)?;
        if rest.points.len() > 1 { strands.try_push(rest) } else { Ok(()) }
    }

    fn strand(&mut self, path: impl Iterator<Item = usize>, is_closed: bool) -> Result<Strand> {
        let points = path.map(|node| {
            self.nodes[node].place_on_path = None;
            self.nodes[node].point
        });
        Ok(Strand { points: memory::collect(points)?, is_closed })
    }

    /// Where solids touch it takes the sharpest left turn, which keeps to the one that it came along.
    fn follow(&mut self, previous: Option<usize>, node: usize) -> Option<usize> {
        let (choices, point) = (self.nodes[node].unused.clone(), self.nodes[node].point);
        let first = self.nodes[node].unused.next()?;
        if let Some(previous) = previous.filter(|_| choices.len() > 1) {
            let arriving = unit(point - self.nodes[previous].point);
            let turn = |link: &usize| {
                let leaving = unit(self.nodes[self.links[*link][1]].point - point);
                let (cosine, sine) = (arriving.dot(leaving), arriving.cross(leaving).dot(self.up));
                if cosine < 0.0 && sine < REVERSAL { cosine - 1.0 } else { (1.0 - cosine).copysign(sine) }
            };
            let best = choices.take(MOST_CHOICES).max_by(|a, b| turn(a).total_cmp(&turn(b)))?;
            self.links.swap(first, best);
        }
        Some(self.links[first][1])
    }
}
