//! Edge adjacency: for each edge, the half-edges of the faces that use it.

use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory;
use glam::DVec3;

/// Faces at a greater cosine than this may lie on each other.
pub const FOLDED: f64 = 1.0 - 1.0 / 8192.0;

/// Two faces that run the same way along an edge, at a greater cosine than this, may be those of two open
/// solids with one rim. Otherwise one of them is flipped.
pub const ACUTE: f64 = 0.1;

/// One face's use of an edge.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct HalfEdge {
    high: u32,
    /// The side, times two, plus one if it runs from the lower vertex to the higher.
    tagged_side: u32,
}

impl HalfEdge {
    #[inline(always)]
    pub fn face(self) -> u32 {
        self.side() / 3
    }

    /// Three times the face, plus the corner at which the side starts.
    #[inline(always)]
    pub fn side(self) -> u32 {
        self.tagged_side >> 1
    }

    #[inline(always)]
    pub fn is_forward(self) -> bool {
        self.tagged_side & 1 != 0
    }

    /// The cosine of the angle between two faces at their edge: -1 if one carries on from the other.
    #[inline(always)]
    pub fn cosine_to(self, other: Self, normals: &[DVec3]) -> f64 {
        let cosine = normals[self.face() as usize].dot(normals[other.face() as usize]);
        if self.is_forward() == other.is_forward() { cosine } else { -cosine }
    }
}

/// Half-edges, bucketed by their lower vertex and sorted by the higher.
pub struct Edges {
    ends: Vec<usize>,
    halves: Vec<HalfEdge>,
}

/// Two vertices, the lower first, and their uses.
pub type Edge<'a> = ([u32; 2], &'a [HalfEdge]);

/// How many more uses run forward than back.
pub fn imbalance(uses: &[HalfEdge]) -> isize {
    uses.iter().map(|half| if half.is_forward() { 1 } else { -1 }).sum()
}

impl Edges {
    /// `pieces` gives the directed edges that a side consists of. Those from a vertex to itself are left out.
    pub fn new<I: IntoIterator<Item = [u32; 2]>>(
        vertex_count: usize,
        triangles: &[[u32; 3]],
        faces: &[u32],
        pieces: impl Fn([u32; 2]) -> I,
        job: &Job,
    ) -> Result<Self> {
        let (mut ends, mut poll) = (memory::filled(0, vertex_count)?, CancelPoll::new(job));
        let pieces = |face: u32, side: usize| {
            let corners = &triangles[face as usize];
            pieces([corners[side], corners[(side + 1) % 3]]).into_iter().filter(|[from, to]| from != to)
        };
        for &face in faces {
            poll.count(4)?;
            for side in 0..3 {
                pieces(face, side).for_each(|[from, to]| ends[from.min(to) as usize] += 1);
            }
        }
        let mut total = 0;
        for end in &mut ends {
            (*end, total) = (total, total + *end);
        }
        let mut halves = memory::filled(HalfEdge::default(), total)?;
        for &face in faces {
            poll.count(4)?;
            for side in 0..3 {
                for [from, to] in pieces(face, side) {
                    let end = &mut ends[from.min(to) as usize];
                    halves[*end] = HalfEdge {
                        high: from.max(to),
                        tagged_side: (3 * face + side as u32) << 1 | u32::from(from < to),
                    };
                    *end += 1;
                }
            }
        }
        let mut start = 0;
        for &end in &ends {
            poll.count(end - start)?;
            job.sort_by_key(&mut halves[start..end], |half| half.high)?;
            start = end;
        }
        Ok(Self { ends, halves })
    }

    /// Visits the edges in the order of their vertices.
    #[inline]
    pub fn each<'a>(&'a self, job: &Job, mut visit: impl FnMut(Edge<'a>) -> Result<()>) -> Result<()> {
        let (mut start, mut poll) = (0, CancelPoll::new(job));
        for (low, &end) in (0..).zip(&self.ends) {
            for uses in self.halves[start..end].chunk_by(|a, b| a.high == b.high) {
                poll.count(4 * uses.len())?;
                visit(([low, uses[0].high], uses))?;
            }
            start = end;
        }
        Ok(())
    }
}

/// Whether an edge is used more often one way than the other, or the surface ends there in several layers.
pub fn is_boundary(uses: &[HalfEdge], normals: &[DVec3]) -> bool {
    imbalance(uses) != 0 || uses[1..].iter().all(|half| half.cosine_to(uses[0], normals) > FOLDED)
}
