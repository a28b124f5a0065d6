//! The record of stitched cracks: which vertices count as one, and which split another face's edge.
//!
//! Stitches move no vertex. They say how faces join, and thin triangles later fill what they span.

use super::edges::Edges;
use super::hole_filling::bisect;
use super::shell::{Fill, Shells};
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, MakeRoom, Scratch, TryPush};
use hashbrown::HashMap;

/// A vertex on an edge, with its fraction of the way from the edge's lower vertex.
type Split = (f64, u32);

#[derive(Default)]
pub struct Stitches {
    /// For each vertex, the one that stands for it. Empty if there are no stitches.
    pub(super) merged: Vec<u32>,
    /// The vertices that split each edge, in order along it.
    pub(super) splits: HashMap<[u32; 2], Vec<Split>>,
    /// Whether they are known to leave no edge free.
    pub is_watertight: bool,
}

impl Stitches {
    pub fn is_empty(&self) -> bool {
        self.merged.is_empty()
    }

    #[inline]
    pub fn vertex(&self, vertex: u32) -> u32 {
        self.merged.get(vertex as usize).copied().unwrap_or(vertex)
    }

    pub(super) fn split(&mut self, edge: [u32; 2], split: Split) -> Result<bool> {
        self.splits.make_room(1)?;
        let splits = self.splits.entry(edge).or_default();
        let at = splits.partition_point(|known| *known < split);
        let is_new = splits.get(at) != Some(&split);
        if is_new {
            splits.make_room(1)?;
            splits.insert(at, split);
        }
        Ok(is_new)
    }

    /// The pieces that a directed edge has become, in order. Some may have no length.
    pub fn pieces(&self, [from, to]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
        let splits = self.splits.get(&[from.min(to), from.max(to)]).map_or(&[][..], Vec::as_slice);
        let nth = move |at: usize| match at.checked_sub(1) {
            None => from,
            Some(at) if at == splits.len() => to,
            Some(at) => splits[if from < to { at } else { splits.len() - 1 - at }].1,
        };
        (0..=splits.len()).map(move |at| [self.vertex(nth(at)), self.vertex(nth(at + 1))])
    }

    /// Fills the space between each unmatched edge of the shells from `first_shell` on and its pieces.
    pub fn fill(&self, edges: &Edges, first_shell: usize, shells: &mut Shells, job: &Job) -> Result<()> {
        let mut outline = Vec::new();
        edges.each(job, |([low, high], uses)| {
            if self.pieces([low, high]).eq([[low, high]]) {
                return Ok(());
            }
            let mut directed = Scratch::<_, 8>::new();
            for half in uses {
                if let Some((shell, faces_in)) = shells.roles[half.face() as usize].shell()
                    && shell as usize >= first_shell
                {
                    directed.try_push((shell, half.is_forward() != faces_in, half.face()))?;
                }
            }
            job.sort_by(&mut directed, Ord::cmp)?;
            for of_shell in directed.chunk_by(|a, b| a.0 == b.0) {
                let (back, forward) = of_shell.split_at(of_shell.partition_point(|half| !half.1));
                let matched = back.len().min(forward.len());
                for &(shell, is_forward, source) in back[matched..].iter().chain(&forward[matched..]) {
                    let [from, to] = if is_forward { [low, high] } else { [high, low] };
                    outline.clear();
                    let path = self.pieces([from, to]).map(|piece| piece[1]);
                    [from, self.vertex(from)]
                        .into_iter()
                        .chain(path)
                        .chain([to])
                        .try_for_each(|vertex| outline.try_push(vertex))?;
                    outline.dedup();
                    bisect(&outline, &mut |corners| {
                        shells.fills.try_push(Fill { corners, shell, source, slack: 0.0 })
                    })?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn start(&mut self, vertex_count: usize) -> Result<()> {
        self.merged = memory::collect(0..vertex_count as u32)?;
        Ok(())
    }
}
