//! Vertex directions that offset all of a solid's faces inwards. A solid that is shrunk very slightly no
//! longer touches what it is flush with, so any contact that is left is an overlap.

use super::face::{Face, Kind, triangle_of};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::{Triangle, two_to};
use crate::job::Job;
use crate::measure::{Constraint, least_norm};
use crate::memory::{self, TryPush};
use crate::topology::equal_positions;
use glam::{DVec3, Vec3};

/// The normal of a face that is narrower than this fraction of its length means nothing.
const NARROWEST: f64 = two_to(-20);
/// The fraction by which a face may fall short of its step.
const STEP_TOLERANCE: f64 = 1.0 / 16.0;

pub struct Insets {
    /// For each corner of each face, the move that takes all faces there in by 1. Zero where there is none.
    pub directions: Vec<[Vec3; 3]>,
    /// The solids' volume over their area: half the thickness of a plate.
    pub thickness: f64,
}

impl Insets {
    /// The greatest length of a direction.
    pub const LONGEST: f64 = 16.0;

    pub(super) fn of(faces: &[Face], positions: &[DVec3], job: &Job) -> Result<Self> {
        let (welded, mut poll) = (equal_positions(positions, job)?, CancelPoll::new(job));
        let (mut inward, mut corners) =
            (memory::filled(DVec3::ZERO, faces.len())?, memory::with_capacity(3 * faces.len())?);
        let (mut volume, mut area) = (0.0, 0.0);
        for (number, face) in
            (0u32..).zip(faces).filter(|(_, face)| !matches!(face.kind, Kind::Sheet | Kind::Sliver))
        {
            poll.count(16)?;
            let Triangle([a, b, c]) = triangle_of(face, positions);
            let normal = (b - a).cross(c - a);
            let length = normal.length();
            if face.kind != Kind::Remainder {
                (volume, area) = (volume + normal.dot(a) / 3.0, area + length);
            }
            if length > NARROWEST * a.distance_squared(b).max(a.distance_squared(c)) {
                inward[number as usize] = normal / -length;
            }
            let key = |at: usize| u64::from(welded[face.corners[at] as usize]) << 32 | u64::from(face.shell);
            corners.extend((0..3).map(|at| (key(at), 3 * number + at as u32)));
        }
        job.sort_by_key(&mut corners, |&(key, corner)| u128::from(key) << 32 | u128::from(corner))?;
        let (mut directions, mut steps) = (memory::filled([Vec3::ZERO; 3], faces.len())?, Vec::new());
        for at_vertex in corners.chunk_by(|a, b| a.0 == b.0) {
            poll.count(16 * at_vertex.len())?;
            steps.clear();
            let normals = at_vertex.iter().map(|&(_, corner)| inward[corner as usize / 3]);
            for direction in normals.filter(|&normal| normal != DVec3::ZERO) {
                steps.try_push(Constraint { direction, least: 1.0 })?;
            }
            let step = least_norm(&steps, Self::LONGEST, STEP_TOLERANCE).unwrap_or_default();
            for &(_, corner) in at_vertex {
                directions[corner as usize / 3][corner as usize % 3] = step.as_vec3();
            }
        }
        Ok(Self { directions, thickness: if area > 0.0 { (volume / area).abs() } else { 0.0 } })
    }
}
