//! Smooth patches: faces that join without a crease. Their widths say how wide a crack beside them may be.

use super::edges::{Edges, FOLDED};
use super::faces::Faces;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::memory::{self, MakeRoom, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;
use hashbrown::HashMap;

/// The cosine of 40°, the sharpest fold within a patch.
pub const SMOOTH: f64 = 0.766;
/// Among more faces than this at one edge, none is taken to carry on from another.
const MAX_FACES: usize = 4;

#[derive(Clone, Copy, Default)]
struct Moments {
    area: f64,
    centroid: DVec3,
    /// The integral of the squared distance from the centroid.
    spread: f64,
}

impl Moments {
    fn of(Triangle([a, b, c]): Triangle, weight: f64) -> Self {
        let area = weight * (b - a).cross(c - a).length() / 2.0;
        let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
        Self { area, centroid: a + ((b - a) + (c - a)) / 3.0, spread: area * sides / 36.0 }
    }

    fn add(&mut self, other: Self) {
        if self.area == 0.0 {
            *self = other;
            return;
        }
        let (arm, fraction) = (other.centroid - self.centroid, other.area / (self.area + other.area));
        self.spread += other.spread + self.area * fraction * arm.length_squared();
        self.centroid += arm * fraction;
        self.area += other.area;
    }
}

pub struct SmoothPatches {
    sets: UnionFind,
    /// By root, for the patches that were asked for.
    moments: HashMap<u32, Moments>,
}

impl SmoothPatches {
    /// Only the patches of the `wanted` faces are measured.
    pub fn new(
        faces: Faces,
        pending: &[u32],
        edges: &Edges,
        wanted: impl Iterator<Item = u32>,
        normals: &[DVec3],
        job: &Job,
    ) -> Result<Self> {
        let (mut sets, mut poll) = (UnionFind::new(faces.corners.len())?, CancelPoll::new(job));
        let mut flush = Vec::new();
        edges.each(job, |(_, uses)| {
            for (at, a) in uses.iter().enumerate().filter(|_| uses.len() <= MAX_FACES) {
                for b in &uses[..at] {
                    let cosine = a.cosine_to(*b, normals);
                    if cosine < -SMOOTH {
                        sets.union(a.face(), b.face());
                    } else if cosine > FOLDED && uses.len() > 2 {
                        flush.try_push([a.face(), b.face()])?;
                    }
                }
            }
            Ok(())
        })?;
        // A patch is no wider for being given twice.
        let mut is_doubled = memory::filled(false, faces.corners.len())?;
        for [a, b] in flush {
            poll.count(4)?;
            if sets.root(a) == sets.root(b) {
                (is_doubled[a as usize], is_doubled[b as usize]) = (true, true);
            }
        }
        let mut moments = HashMap::new();
        for face in wanted {
            poll.count(16)?;
            moments.make_room(1)?;
            moments.insert(sets.root(face), Moments::default());
        }
        for &face in pending {
            poll.count(16)?;
            if let Some(moments) = moments.get_mut(&sets.root(face)) {
                moments.add(Moments::of(
                    faces.triangle(face),
                    if is_doubled[face as usize] { 0.5 } else { 1.0 },
                ));
            }
        }
        Ok(Self { sets, moments })
    }

    pub fn patch_of(&mut self, face: u32) -> u32 {
        self.sets.root(face)
    }

    /// The patch's area over its extent: about the width of a strip, or the girth of a pipe.
    pub fn width(&self, patch: u32) -> f64 {
        let Some(&Moments { area, spread, .. }) = self.moments.get(&patch) else { return f64::INFINITY };
        if spread > 0.0 { area / (12.0 * spread / area).sqrt() } else { 0.0 }
    }

    pub fn merge(&mut self, a: u32, b: u32) {
        let (a, b) = (self.sets.root(a), self.sets.root(b));
        if a != b
            && let Some(higher) = self.moments.remove(&a.max(b))
        {
            self.sets.union(a, b);
            self.moments.entry(a.min(b)).and_modify(|lower| lower.add(higher));
        }
    }
}
