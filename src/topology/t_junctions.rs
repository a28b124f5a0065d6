//! Finds T-junctions: vertices that lie on a boundary edge, such as where it meets two faces that join each other.

use super::edges::{Edges, imbalance};
use super::faces::Faces;
use super::weld::MAX_CANDIDATES;
use crate::bvh::BoxIndex;
use crate::cancel_poll::CancelPoll;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::Offset;
use crate::memory::{self, TryPush};
use std::ops::ControlFlow::{Break, Continue};

/// Marks the vertices that are on a boundary edge, to within a `fraction` of the height of its face.
pub fn mark_junctions(
    faces: Faces,
    edges: &Edges,
    fraction: f64,
    is_on_boundary: &mut [bool],
    job: &Job,
) -> Result<()> {
    let (mut lines, mut is_closed) = (Vec::new(), memory::filled(false, is_on_boundary.len())?);
    edges.each(job, |(ends, uses)| {
        ends.into_iter().for_each(|end| is_closed[end as usize] = !is_on_boundary[end as usize]);
        match imbalance(uses) != 0 || (uses.len() > 1 && ends.iter().all(|&end| is_on_boundary[end as usize]))
        {
            true => {
                lines.try_push((ends.map(|end| faces.point(end)), faces.height(uses[0].face()) * fraction))
            }
            false => Ok(()),
        }
    })?;
    let Some(first) = lines.first().filter(|_| is_closed.contains(&true)) else { return Ok(()) };
    let boxes = lines.iter().map(|&(line, reach)| Bounds::around(line).grown(reach));
    let (index, mut poll) = (BoxIndex::build(boxes, first.0[0], job)?, CancelPoll::new(job));
    for (vertex, &point) in faces.positions.iter().enumerate().filter(|&(vertex, _)| is_closed[vertex]) {
        let mut candidates = 0;
        let _ = index.meeting(&Bounds { min: point, max: point }, |at| {
            let ([from, to], reach) = lines[at];
            is_on_boundary[vertex] = Offset::from_segment(from, to, point).vector.length() <= reach;
            candidates += 1;
            if is_on_boundary[vertex] || candidates == MAX_CANDIDATES { Break(()) } else { Continue(()) }
        });
        poll.count(16 + 4 * candidates)?;
    }
    Ok(())
}
