//! Tells outlines from holes by what surrounds them, so that neither an inside-out mesh nor a flipped face
//! changes which way a loop runs.

use super::Polyline;
use crate::error::Result;
use crate::exact::{Bounds, position_key, two_to};
use crate::memory::{self, TryPush};
use crate::pace::Pace;
use crate::work::Work;
use glam::DVec3;

/// How far within a loop it is sampled, as a share of its longest side.
const INSET: f64 = two_to(-24);

/// Gives outlines a positive area and holes a negative one, and puts the largest first.
pub(super) fn orient(
    mut polylines: Vec<Polyline>,
    is_mixed: bool,
    up: DVec3,
    work: &Work,
) -> Result<Vec<Polyline>> {
    let start = |polyline: &Polyline| position_key(polyline.points[0]);
    work.sort_by(&mut polylines, |a, b| b.area.abs().total_cmp(&a.area.abs()).then(start(a).cmp(&start(b))))?;
    let count = polylines.partition_point(|polyline| polyline.is_closed);
    let loops = &mut polylines[..count];
    let may_nest = count > 1 && (is_mixed || loops.iter().any(|it| (it.area > 0.0) != (loops[0].area > 0.0)));
    let holes = if may_nest { find_holes(loops, is_mixed, up, work)? } else { Vec::new() };
    for (number, polyline) in loops.iter_mut().enumerate() {
        if (polyline.area < 0.0) != (may_nest && holes[number]) {
            polyline.points.reverse();
            polyline.area = -polyline.area;
        }
    }
    Ok(polylines)
}

/// A hole runs against the larger loops around it or, if directions say nothing, has an odd number of them.
fn find_holes(loops: &[Polyline], is_mixed: bool, up: DVec3, work: &Work) -> Result<Vec<bool>> {
    let axes = axes_across(up);
    let boxes = memory::collect(loops.iter().map(|it| Bounds::around(it.points.iter().copied())))?;
    let mut samples = memory::collect(loops.iter().map(|it| point_within(it, up)).enumerate())?;
    let mut waiting = memory::collect(0..loops.len())?;
    let [x, y] = axes;
    work.sort_by(&mut samples, |a, b| a.1[x].total_cmp(&b.1[x]))?;
    work.sort_by(&mut waiting, |&a, &b| boxes[b].min[x].total_cmp(&boxes[a].min[x]))?;

    let (mut holes, mut abreast, mut pace) =
        (memory::filled(false, loops.len())?, Vec::new(), Pace::new(work));
    for (number, point) in samples {
        while let Some(next) = waiting.pop_if(|next| boxes[*next].min[x] <= point[x]) {
            abreast.try_push(next)?;
        }
        abreast.retain(|&other| point[x] <= boxes[other].max[x]);
        let mut against = 0i64;
        for &other in &abreast {
            pace.step()?;
            let is_near = other < number && (boxes[other].min[y]..=boxes[other].max[y]).contains(&point[y]);
            if is_near && surrounds(&loops[other].points, point, axes, &mut pace)? {
                against += if (loops[other].area > 0.0) == (loops[number].area > 0.0) { -1 } else { 1 };
            }
        }
        holes[number] = if is_mixed { against % 2 != 0 } else { against > 0 };
    }
    Ok(holes)
}

/// Whether an odd number of the loops surround a point.
pub(super) fn covers(polylines: &[Polyline], point: DVec3, up: DVec3, pace: &mut Pace) -> Result<bool> {
    polylines.iter().filter(|polyline| polyline.is_closed).try_fold(false, |is_covered, polyline| {
        Ok(is_covered != surrounds(&polyline.points, point, axes_across(up), pace)?)
    })
}

fn axes_across(up: DVec3) -> [usize; 2] {
    [1, 2].map(|turn| (up.abs().max_position() + turn) % 3)
}

fn sides(points: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn point_within(polyline: &Polyline, up: DVec3) -> DVec3 {
    let length = |&(from, to): &(DVec3, DVec3)| from.distance_squared(to);
    let (from, to) =
        sides(&polyline.points).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default();
    from.midpoint(to) + up.cross(to - from) * INSET.copysign(polyline.area)
}

fn surrounds(points: &[DVec3], point: DVec3, [x, y]: [usize; 2], pace: &mut Pace) -> Result<bool> {
    pace.count(points.len())?;
    let passes = |&(from, to): &(DVec3, DVec3)| {
        let (from, to) = (from - point, to - point);
        (from[y] > 0.0) != (to[y] > 0.0) && (from[x] * to[y] > from[y] * to[x]) == (to[y] > 0.0)
    };
    Ok(sides(points).filter(passes).count() % 2 == 1)
}
