//! Convex hulls in a plane by Quickhull, and the least rectangle round one.

use crate::error::Result;
use crate::exact::two_to;
use crate::memory::TryPush;
use glam::DVec2;
use std::hint::select_unpredictable;

/// A rectangle is tried along at most this many edges of a hull.
const MAX_EDGES: usize = 32;
/// Sizes are compared with this fraction of the longest added, so that of equal areas the squarer wins.
pub(super) const PADDING: f64 = two_to(-12);

/// Makes `hull` the corners, anticlockwise, without those that stand out by `flat` or less. Reorders `points`.
pub fn convex_hull(points: &mut [DVec2], flat: f64, hull: &mut Vec<DVec2>) -> Result<()> {
    hull.clear();
    let Some(&any) = points.first() else { return Ok(()) };
    // The farthest point from any other is a corner, however rounding has broken ties along an edge.
    let farthest = |from: DVec2| {
        let farther = |best: (f64, DVec2), &at: &DVec2| {
            let squared = at.distance_squared(from);
            if squared > best.0 { (squared, at) } else { best }
        };
        points.iter().fold((0.0, from), farther).1
    };
    let first = farthest(any);
    let second = farthest(first);
    hull.try_push(first)?;
    let taken = add_corners(points, [first, second], flat, hull)?;
    hull.try_push(second)?;
    add_corners(&mut points[taken..], [second, first], flat, hull).map(drop)
}

/// Adds the corners to the right of an edge, moves the points that are there to the front, and counts them. Each level
/// quarters the area left, which bounds the recursion.
#[inline(always)]
fn add_corners(
    points: &mut [DVec2],
    [from, to]: [DVec2; 2],
    flat: f64,
    hull: &mut Vec<DVec2>,
) -> Result<usize> {
    if points.is_empty() {
        return Ok(0);
    }
    let along = to - from;
    let least = flat * along.length();
    let (mut count, mut greatest, mut apex) = (0, least, 0);
    // No branch depends on a height, since none could be predicted.
    for at in 0..points.len() {
        let height = (points[at] - from).perp_dot(along);
        points.swap(at, count);
        apex = select_unpredictable(height > greatest, count, apex);
        greatest = select_unpredictable(height > greatest, height, greatest);
        count += usize::from(height > least);
    }
    if count > 0 {
        points.swap(0, apex);
        add_apex(&mut points[..count], [from, to], flat, hull)?;
    }
    Ok(count)
}

/// The same for points that are all to the right, of which the first is the farthest.
fn add_apex(points: &mut [DVec2], [from, to]: [DVec2; 2], flat: f64, hull: &mut Vec<DVec2>) -> Result<()> {
    let apex = points[0];
    let taken = add_corners(&mut points[1..], [from, apex], flat, hull)?;
    let place = hull.len();
    hull.try_push(apex)?;
    add_corners(&mut points[1 + taken..], [apex, to], flat, hull)?;
    // All points of a side that is parallel to the edge tie, so the apex may be in the middle of one.
    let (before, after) = (hull[place - 1], hull.get(place + 1).copied().unwrap_or(to));
    if (apex - before).perp_dot(after - before) <= flat / 4.0 * after.distance(before) {
        hull.remove(place);
    }
    Ok(())
}

/// The least and greatest coordinates of some points, along a unit direction and to its left.
pub fn rectangle_along(points: &[DVec2], along: DVec2) -> [DVec2; 2] {
    points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], &point| {
        let turned = DVec2::new(along.dot(point), along.perp_dot(point));
        [min.min(turned), max.max(turned)]
    })
}

/// The direction of a side of the least rectangle round a hull, and its size along and across that.
pub fn least_rectangle(hull: &[DVec2]) -> (DVec2, DVec2) {
    let edge = |at: usize| hull.get(at + 1).unwrap_or(&hull[0]) - hull[at];
    let (run, mut best) = (hull.len().div_ceil(MAX_EDGES).max(1), (f64::INFINITY, DVec2::X, DVec2::ZERO));
    for start in (0..hull.len()).step_by(run) {
        let edges = (start..hull.len().min(start + run)).map(edge);
        let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = longest.unwrap_or_default().normalize_or(DVec2::X);
        let [min, max] = rectangle_along(hull, along);
        let size = max - min;
        let area = (size + size.max_element() * PADDING).element_product();
        if area < best.0 {
            best = (area, along, size);
        }
    }
    (best.1, best.2)
}

pub fn hull_area(hull: &[DVec2]) -> f64 {
    hull.array_windows().map(|[from, to]| (from - hull[0]).perp_dot(to - hull[0])).sum::<f64>() / 2.0
}

/// The centroid of a hull, or the middle of one without area.
pub fn hull_centroid(hull: &[DVec2]) -> DVec2 {
    let (mut area, mut moment) = (0.0, DVec2::ZERO);
    for [from, to] in hull.array_windows().map(|edge| edge.map(|end| end - hull[0])) {
        (area, moment) = (area + from.perp_dot(to), moment + (from + to) * from.perp_dot(to));
    }
    if area > 0.0 { hull[0] + moment / (3.0 * area) } else { hull[0].midpoint(hull[hull.len() - 1]) }
}

/// The ends of each side of a polygon.
pub fn sides_of<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Whether two hulls come within about `gap` of each other, by separating axes. Either may be a point or a segment.
pub fn hulls_meet(a: &[DVec2], b: &[DVec2], gap: f64) -> bool {
    let ([a_min, a_max], [b_min, b_max]) = (rectangle_along(a, DVec2::X), rectangle_along(b, DVec2::X));
    let is_beyond = |[from, to]: [DVec2; 2], points: &[DVec2]| {
        let along = (to - from).normalize_or_zero();
        points.iter().all(|point| (point - from).perp_dot(along) > gap)
    };
    (a_min - b_max).max(b_min - a_max).max_element() <= gap
        && !sides_of(a).any(|side| is_beyond(side, b))
        && !sides_of(b).any(|side| is_beyond(side, a))
}
