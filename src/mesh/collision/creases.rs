//! Groups the host's faces into flat patches by flood fill, and indexes the edges at which the patches end.

use super::face::{Face, triangle_of};
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use crate::topology::{Edges, equal_positions};
use glam::DVec3;

const NONE: u32 = u32::MAX;

pub struct Crease {
    pub ends: [DVec3; 2],
    pub face: u32,
    /// Whether no other face has the edge.
    pub is_boundary: bool,
}

pub struct Creases {
    /// For each face that the host gave, the first face of its patch.
    pub patches: Vec<u32>,
    /// How far a patch may stray from the plane of its first face.
    pub flatness: f64,
    pub edges: Vec<Crease>,
    pub index: BoxIndex,
}

impl Creases {
    pub(super) fn of(faces: &[Face], positions: &[DVec3], flatness: f64, job: &Job) -> Result<Self> {
        let (welded, mut poll) = (equal_positions(positions, job)?, CancelPoll::new(job));
        let corners = job.collect(faces.iter().map(|face| face.corners.map(|at| welded[at as usize])))?;
        let given =
            job.collect((0..).zip(faces).filter(|(_, face)| face.is_given).map(|(number, _)| number))?;
        // For each side, the side beyond it: none at a boundary edge, and itself where more than two meet.
        let mut beyond = memory::filled(NONE, 3 * corners.len())?;
        Edges::new(welded.len(), &corners, &given, |side| [side], job)?.each(job, |(_, uses)| {
            match uses {
                [_] => {}
                [a, b] => (beyond[a.side() as usize], beyond[b.side() as usize]) = (b.side(), a.side()),
                _ => uses.iter().for_each(|half| beyond[half.side() as usize] = half.side()),
            }
            Ok(())
        })?;
        let triangle = |face: u32| triangle_of(&faces[face as usize], positions);
        let corner = |side: u32, step: u32| triangle(side / 3).0[((side + step) % 3) as usize];
        let (mut patches, mut edges, mut waiting) =
            (memory::filled(NONE, corners.len())?, Vec::new(), Vec::new());
        for &first in &given {
            if patches[first as usize] != NONE {
                continue;
            }
            let plane = Facet::new(triangle(first));
            patches[first as usize] = first;
            waiting.try_push(first)?;
            while let Some(face) = waiting.pop() {
                poll.count(64)?;
                for side in 3 * face..3 * face + 3 {
                    let (ends, other) = ([corner(side, 0), corner(side, 1)], beyond[side as usize]);
                    let aside =
                        |side: u32| (ends[1] - ends[0]).cross(corner(side, 2) - ends[0]).dot(plane.normal);
                    let carries_on = other != NONE
                        && [NONE, first].contains(&patches[other as usize / 3])
                        && plane.height_of(corner(other, 2)).abs() <= flatness
                        && aside(side) * aside(other) < 0.0;
                    if !carries_on {
                        edges.try_push(Crease { ends, face, is_boundary: other == NONE })?;
                    } else if std::mem::replace(&mut patches[other as usize / 3], first) == NONE {
                        waiting.try_push(other / 3)?;
                    }
                }
            }
        }
        let index = BoxIndex::build(edges.iter().map(|edge| Bounds::around(edge.ends)), DVec3::ZERO, job)?;
        Ok(Self { patches, flatness, edges, index })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        memory::bytes_of(&self.patches) + memory::bytes_of(&self.edges) + self.index.memory_bytes()
    }
}
