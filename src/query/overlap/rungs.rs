//! The cross-section of a ladder or a basket tray, whose rails are apart between the rungs.

use super::pair::Pair;
use super::piece::Piece;
use super::sections::{Run, Section, projected};
use super::walls::wall_ahead;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, hull_centroid, hulls_meet};
use crate::memory::TryPush;
use glam::{DMat3, DVec3};

/// Outlines are the same if they differ by less than this fraction of the rail's size.
const SAME: f64 = 1.0 / 16.0;
/// The nearest thing on a rail may be a bolt or a splice plate, so this many are tried in each direction.
const MOST_JOINTS: usize = 4;
/// A face is across the run if its normal has more than this product with it.
const ACROSS: f64 = 1.0 / 64.0;

/// The run of the service at a piece, and all of its section. A piece may lie on a rung alone, or between the slots in a
/// floor. The face that those lead to, or else the largest, is then on a rail, whose section takes them in.
pub fn whole_section<'a>(
    piece: &Piece,
    service: (&'a Pair, usize),
    job: &Job,
) -> Result<Option<(Run<'a>, Section)>> {
    let Some((run, own)) = Run::at(piece, service, job)? else { return Ok(None) };
    let ahead = if run.is_solid(&own, job)? { wall_ahead(&run, &own, job)? } else { None };
    let mut best = (run, with_other_rails(&run, own, job)?);
    let area = |section: &Section| section.sides().element_product();
    for side in ahead.into_iter().chain([largest_face(service, job)?]) {
        let Some((tray, rail)) = Run::along((&side, true), piece, service, job)? else { continue };
        let whole = with_other_rails(&tray, rail, job)?;
        if area(&whole) > area(&best.1)
            && holds(&tray, &whole, piece)
            && is_hollow(&tray, &whole, job)?
            && (ahead.is_some() || tray.is_profile(&whole, job)?)
        {
            best = (tray, whole);
        }
    }
    Ok(Some(best))
}

/// Whether a piece is within the outline of a section, as seen along the run.
fn holds(run: &Run, section: &Section, piece: &Piece) -> bool {
    piece.points.iter().all(|&at| hulls_meet(&section.outline, &[run.local(at).truncate()], run.pair.flush))
}

/// Whether the middle of a section is empty, or is filled only by a deep rung: its outline goes on, empty, past two such.
pub fn is_hollow(run: &Run, section: &Section, job: &Job) -> Result<bool> {
    if !run.is_solid(section, job)? {
        return Ok(true);
    }
    let (slack, flush) = (SAME * section.size(), run.pair.flush);
    for (onward, z) in [(*run, section.z), (run.reversed(), -section.z)] {
        let mut rungs = 0;
        for end in faces_on_line(&onward, hull_centroid(&section.outline).extend(z), job)?
            .into_iter()
            .take(MOST_JOINTS)
        {
            let beyond = onward.section(end + 2.0 * flush, &section.outline, job)?;
            if !section.is_like(&beyond, slack) {
                break;
            }
            rungs += usize::from(!onward.is_solid(&beyond, job)?);
            if rungs == 2 {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Each z, in order, at which the line from a point along the run crosses the service's surface.
pub fn faces_on_line(run: &Run, start: DVec3, job: &Job) -> Result<Vec<f64>> {
    let (flush, mut crossings) = (run.pair.flush, Vec::new());
    let end = start.with_z(run.pair.extent(run.service, run.axes).max.z);
    run.faces(run.service, &Bounds::around([start, end]), job, |face| {
        let normal = Triangle(face).normal();
        let z = start.z + (face[0] - start).dot(normal) / normal.z;
        let is_crossed = || Facet::new(Triangle(face)).distance_to(start.with_z(z)) <= flush;
        if normal.z.abs() > ACROSS && z > start.z && is_crossed() { crossings.try_push(z) } else { Ok(()) }
    })?;
    job.sort_by(&mut crossings, f64::total_cmp)?;
    crossings.dedup_by(|next, kept| *next - *kept <= 2.0 * flush);
    Ok(crossings)
}

fn largest_face((pair, service): (&Pair, usize), job: &Job) -> Result<Facet> {
    let mut largest = (0.0, [DVec3::ZERO; 3]);
    pair.faces(
        service,
        (&pair.extent(service, DMat3::IDENTITY).corners(), 0.0),
        job,
        |face @ [a, b, c], _| {
            let size = (b - a).cross(c - a).length_squared();
            largest = if size > largest.0 { (size, face) } else { largest };
            Ok(())
        },
    )?;
    Ok(Facet::new(Triangle(largest.1)))
}

/// A section with the other rails that two rungs join to it. They must all go on past the rungs, as the two legs of a
/// bend do not. Pipes that one bypass or clamp joins are no ladder.
fn with_other_rails(run: &Run, rail: Section, job: &Job) -> Result<Section> {
    let slack = SAME * rail.size();
    let is_same = |a: &Section, b: &Section| a.is_like(b, slack);
    let mut first = None;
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
                && let Some(before) = first.replace(rails)
                && first.as_ref().is_some_and(|rails| is_same(rails, &before))
            {
                return Ok(before);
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
            let (Bounds { min, max }, (seen, _)) = (Bounds::around(face), projected(face));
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
