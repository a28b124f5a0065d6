//! Finds the seams at which open solids may end. Where one touches another solid, its rim runs along that one's edges,
//! and is known only by lying in a plane with a part that is free.

use super::complex::{COINCIDENT, PatchComplex};
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::job::Job;
use crate::memory::{self, TryPush};
use glam::DVec3;

/// No more seams than this are followed from a vertex.
const MAX_AT_A_VERTEX: usize = 32;
/// The cosine of the greatest angle by which an end is cut off square.
const MOST_MITRED: f64 = 0.5;

/// A seam, seen from one of its ends.
#[derive(Clone, Copy)]
struct Spoke {
    from: u32,
    to: u32,
    seam: u32,
    direction: DVec3,
    /// How far rounding or repair may have turned it.
    error: f64,
}

impl PatchComplex<'_> {
    /// For each seam, whether a solid may end there.
    pub fn rim_seams(&self, job: &Job) -> Result<Vec<bool>> {
        let (mut spokes, mut free) = (Vec::new(), Vec::new());
        self.each_seam(job, |radial_cycle| {
            let (seam, [a, b]) = (radial_cycle[0].seam, self.edge(&radial_cycle[0]).ends);
            let (along, length) = (self.faces.point(b) - self.faces.point(a)).normalize_and_length();
            let error = 2.0 * (self.vertex_error[a as usize] + self.vertex_error[b as usize]) / length;
            for (from, to, direction) in [(a, b, along), (b, a, -along)] {
                let spoke = Spoke { from, to, seam, direction, error: error.min(1.0) + COINCIDENT };
                spokes.try_push(spoke)?;
                if self.is_free(seam) {
                    free.try_push((spoke, self.faces.conormal(radial_cycle[0].side).0))?;
                }
            }
            Ok(())
        })?;
        job.sort_by_key(&mut spokes, |spoke| (spoke.from, spoke.seam))?;
        let spokes_at = |vertex: u32| {
            let own = &spokes[spokes.partition_point(|spoke| spoke.from < vertex)..];
            own.iter().take_while(move |spoke| spoke.from == vertex).take(MAX_AT_A_VERTEX)
        };
        let (mut is_rim, mut poll) = (memory::filled(false, self.seams.len())?, CancelPoll::new(job));
        let (mut is_reached, mut waiting) = (memory::copied(&is_rim)?, Vec::new());
        for (start, conormal) in free {
            poll.count(64)?;
            is_rim[start.seam as usize] = true;
            // Of the planes that it spans with the next seams, the one that cuts its face most squarely.
            let planes = spokes_at(start.from).filter_map(|next| {
                let (normal, sine) = start.direction.cross(next.direction).normalize_and_length();
                let error = (start.error + next.error) / sine;
                (error < MOST_MITRED / 4.0).then_some((normal, error))
            });
            let squareness = |plane: &(DVec3, f64)| plane.0.dot(conormal).abs();
            let best = planes.max_by(|a, b| squareness(a).total_cmp(&squareness(b)));
            let (normal, error) =
                best.filter(|plane| squareness(plane) > MOST_MITRED).unwrap_or((conormal, start.error));
            waiting.try_push(start.from)?;
            while let Some(vertex) = waiting.pop() {
                for &Spoke { to, seam, direction, error: own, .. } in spokes_at(vertex) {
                    poll.count(16)?;
                    if !is_reached[seam as usize] && direction.dot(normal).abs() <= error + own {
                        let leaves_the_plane = self
                            .radial_cycle(seam)
                            .any(|it| self.faces.conormal(it.side).0.dot(normal).abs() > MOST_MITRED);
                        is_reached[seam as usize] = true;
                        is_rim[seam as usize] |= leaves_the_plane;
                        waiting.try_push(to)?;
                    }
                }
            }
        }
        Ok(is_rim)
    }
}
