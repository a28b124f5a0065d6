//! Joins triangles into the flat polygons that they were cut from, so that copies can be compared whatever their
//! diagonals.

use super::edges::{Edges, FOLDED, HalfEdge};
use super::faces::Faces;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::given_rounding_of;
use crate::memory::{self, Scratch, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;
use std::ops::Range;

pub struct Polygon {
    /// Its lowest face.
    pub first: u32,
    /// Whether it runs against the first edge of its outline.
    pub is_reversed: bool,
    pub is_flat: bool,
    outline: Range<usize>,
}

pub struct Polygons {
    pub all: Vec<Polygon>,
    /// The faces of each polygon. Its root is `Polygon::first`.
    pub sets: UnionFind,
    /// Each edge with its polygon, its ends and whether that runs from the lower.
    outlines: Vec<(u32, [u32; 2], bool)>,
}

/// Whether the faces at an edge are all in one plane.
pub fn is_level(uses: &[HalfEdge], normals: &[DVec3]) -> bool {
    uses.iter().all(|half| half.cosine_to(uses[0], normals).abs() > FOLDED)
}

impl Polygons {
    /// Of the `chosen` faces, which are whole components and ascend. A diagonal parts faces only if it `is_shared` by
    /// all copies, which is judged by how many faces run each way on one side of it.
    pub fn new(
        faces: Faces,
        (edges, normals): (&Edges, &[DVec3]),
        chosen: &[u32],
        is_shared: impl Fn([usize; 2]) -> bool,
        job: &Job,
    ) -> Result<Self> {
        let (mut sets, mut outlines) = (UnionFind::new(faces.corners.len())?, Vec::new());
        edges.each(job, |(ends, uses)| {
            if chosen.binary_search(&uses[0].face()).is_err() {
                return Ok(());
            }
            // By side, and by the way that they face.
            let mut sorts: [[Scratch<u32, 2>; 2]; 2] = Default::default();
            for half in uses {
                let is_across = half.cosine_to(uses[0], normals) < 0.0;
                sorts[usize::from(is_across)][usize::from(half.is_forward() != is_across)]
                    .try_push(half.face())?;
            }
            let [near, far] = sorts.each_ref().map(|side| side.each_ref().map(|it| it.len()));
            if near == far && !is_shared(near) && is_level(uses, normals) {
                let [near, far] = sorts.each_ref().map(|side| side.iter().flat_map(|it| it.iter()));
                near.zip(far).for_each(|(&a, &b)| sets.union(a, b));
                return Ok(());
            }
            uses.iter().try_for_each(|half| outlines.try_push((half.face(), ends, half.is_forward())))
        })?;
        let mut is_flat = memory::filled(true, faces.corners.len())?;
        for (step, &face) in chosen.iter().enumerate() {
            job.poll_at(4 * step + 3)?;
            let first = sets.root(face);
            let corners = [face, first].map(|it| faces.triangle(it).0);
            let rounding = given_rounding_of(&Bounds::around(corners.into_iter().flatten()));
            // Rounding tilts the plane of a narrow face.
            is_flat[first as usize] &= face == first
                || corners[0].iter().map(|&at| at - corners[1][0]).all(|arm| {
                    let tilt = 4.0 * rounding / faces.height(first);
                    arm.dot(normals[first as usize]).abs() <= 4.0 * rounding + tilt * arm.length()
                });
        }
        for (step, edge) in outlines.iter_mut().enumerate() {
            job.poll_at(step)?;
            edge.0 = sets.root(edge.0);
        }
        job.sort_by(&mut outlines, Ord::cmp)?;
        let mut end = 0;
        let all = job.collect(outlines.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let (first, _, is_forward) = own[0];
            end += own.len();
            Polygon {
                first,
                is_reversed: !is_forward,
                is_flat: is_flat[first as usize],
                outline: end - own.len()..end,
            }
        }))?;
        Ok(Self { all, sets, outlines })
    }

    /// Equal for polygons that lie on each other, whichever way they face.
    pub fn outline(&self, polygon: &Polygon) -> impl Iterator<Item = ([u32; 2], bool)> {
        let is_reversed = polygon.is_reversed;
        self.outlines[polygon.outline.clone()].iter().map(move |&(_, ends, way)| (ends, way != is_reversed))
    }
}
