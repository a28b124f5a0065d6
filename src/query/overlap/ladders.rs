//! Whether two rails that turn together are a ladder.

use super::lengths::Length;
use super::surface::Surface;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{extent_along, perpendicular_part};
use crate::memory::TryPush;
use glam::DVec3;

/// Whether the rails go on past the last thing that joins them, and the air between such things is over half as long as the
/// rails are high. One bypass between two pipes has less. `across` leads from rail to rail at the start of the `lengths`.
pub fn has_rungs(lengths: &[Length], mut across: DVec3, surface: &Surface, job: &Job) -> Result<bool> {
    let (&Surface { pair, service, ref folds, .. }, start) = (surface, &lengths[0].near);
    let (low, high) = extent_along(&start.corners, DVec3::ZERO, across.cross(start.normal).normalize());
    // Where folds cross the surface that is halfway between the rails, and how far along the run that is.
    let (mut crossings, mut run) = (Vec::new(), 0.0);
    for length in lengths {
        let (middle, hull) = (length.near.middle(), length.hull(pair.flush, job)?);
        let (along, reach) = (length.far.middle() - middle).normalize_and_length();
        across = perpendicular_part(across, along).normalize_or_zero();
        for (at, fold) in folds.all.iter().enumerate() {
            job.poll_at(at)?;
            let [from, to] = [fold.from, fold.to].map(|at| (at - middle).dot(across));
            if from < 0.0
                && to >= 0.0
                && let point = fold.from.lerp(fold.to, from / (from - to))
                && hull.holds(point, 2.0 * pair.flush)
            {
                crossings.try_push((run + (point - middle).dot(along), point))?;
            }
        }
        run += reach;
    }
    job.sort_by(&mut crossings, |a, b| a.0.total_cmp(&b.0))?;
    let mut air = 0.0;
    for [a, b] in crossings.array_windows() {
        air += if pair.reaches(service, a.1.midpoint(b.1), pair.flush, job)? { 0.0 } else { b.0 - a.0 };
    }
    Ok(air > (high - low) / 2.0 && crossings.last().is_some_and(|last| last.0 < run - 4.0 * pair.flush))
}
