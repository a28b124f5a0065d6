//! The cross-section of a ladder or a basket tray, whose rails are apart between the rungs.

use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::hulls_meet;
use crate::memory::TryPush;
use glam::DVec3;

/// Outlines are the same if they differ by less than this fraction of the rail's size.
const SAME: f64 = 1.0 / 16.0;
/// The nearest thing on a rail may be a bolt or a splice plate, so this many are tried in each direction.
const MOST_JOINTS: usize = 4;

/// A section with the other rails that a rung joins to it. They must all go on past the rung, as the two legs of a
/// bend do not.
pub fn with_other_rails(run: &Run, rail: Section, job: &Job) -> Result<Section> {
    let slack = SAME * rail.bounds().size().length();
    let is_same = |a: &Section, b: &Section| {
        !b.outline.is_empty()
            && a.bounds().grown(slack).contains(&b.bounds())
            && b.bounds().grown(slack).contains(&a.bounds())
    };
    for (onward, z) in [(*run, rail.z), (run.reversed(), -rail.z)] {
        for [from, to] in joints(&onward, (z, &rail), slack, job)?.into_iter().take(MOST_JOINTS) {
            let beyond = to + 2.0 * run.pair.flush;
            if !is_same(&rail, &onward.section(beyond, &rail.outline, job)?) {
                break;
            }
            let rung = onward.section(from.midpoint(to), &rail.outline, job)?.outline;
            let rails = run.section(rail.z, &rung, job)?;
            if !rails.outline.is_empty()
                && !is_same(&rail, &rails)
                && is_same(&rails, &onward.section(beyond, &rung, job)?)
            {
                return Ok(rails);
            }
        }
    }
    Ok(rail)
}

/// The ranges beyond `z`, in order, over which faces stand out from a straight rail.
fn joints(run: &Run, (z, rail): (f64, &Section), slack: f64, job: &Job) -> Result<Vec<[f64; 2]>> {
    let (bounds, mut ranges) = (rail.bounds(), Vec::new());
    let end = run.pair.extent(run.service, run.axes).max.z;
    run.faces(
        run.service,
        &Bounds { min: bounds.min.with_z(z), max: bounds.max.with_z(end) },
        job,
        |face| {
            let (Bounds { min, max }, [a, b, c]) = (Bounds::around(face), face.map(DVec3::truncate));
            let seen = if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
            let stands_out =
                !bounds.grown(slack).contains(&Bounds { min: min.with_z(0.0), max: max.with_z(0.0) });
            match min.z > z && stands_out && hulls_meet(&rail.outline, &seen, run.pair.flush) {
                true => ranges.try_push([min.z, max.z]),
                false => Ok(()),
            }
        },
    )?;
    job.sort_by(&mut ranges, |a, b| a[0].total_cmp(&b[0]))?;
    ranges.dedup_by(|next, kept| {
        let overlaps = next[0] <= kept[1] + 2.0 * run.pair.flush;
        if overlaps {
            kept[1] = kept[1].max(next[1]);
        }
        overlaps
    });
    Ok(ranges)
}
