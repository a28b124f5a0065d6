//! Hole filling: triangles that close a loop of vertices. They run the way the loop does, and keep all its
//! edges.

use crate::error::Result;
use crate::exact::two_to;
use crate::measure::{Triangulator, perpendicular_part};
use crate::memory::{self, TryPush};
use glam::DVec3;

/// With more corners, finding the triangles of least area takes too long.
const MAX_CORNERS: usize = 96;

pub type Emit<'e> = &'e mut dyn FnMut([u32; 3]) -> Result<()>;

/// Halves the outline again and again, which suits a convex or a straight one.
pub fn bisect(outline: &[u32], emit: Emit) -> Result<()> {
    let [first, _, .., last] = *outline else { return Ok(()) };
    let (half, middle) = (outline.len() / 2, outline[outline.len() / 2]);
    if first != middle && middle != last && last != first {
        emit([first, middle, last])?;
    }
    bisect(&outline[..=half], emit)?;
    bisect(&outline[half..], emit)
}

/// Corners within `vertex_error` of a line or a plane are taken to be in it.
pub fn cap(outline: &[u32], positions: &[DVec3], vertex_error: f64, emit: Emit) -> Result<()> {
    let outline = without_straight_corners(outline, positions, vertex_error, emit)?;
    let points = memory::collect(outline.iter().map(|&vertex| positions[vertex as usize]))?;
    if points.len() <= 3 {
        return bisect(&outline, emit);
    }
    let area: DVec3 = points.array_windows().map(|[b, c]| (b - points[0]).cross(c - points[0])).sum();
    let (normal, size) = (area.normalize_or_zero(), area.length().sqrt());
    let is_planar =
        points.iter().all(|point| (point - points[0]).dot(normal).abs() <= vertex_error + size * two_to(-16));
    let nth = |at: usize| points[at % points.len()];
    let turns_left = |at| (nth(at + 1) - nth(at)).cross(nth(at + 2) - nth(at + 1)).dot(normal) >= 0.0;
    let mut emit_at = |corners: [u32; 3]| emit(corners.map(|at| outline[at as usize]));
    if !is_planar && points.len() <= MAX_CORNERS {
        least_area(&points, &mut emit_at)
    } else if (0..points.len()).all(turns_left) {
        bisect(&outline, emit)
    } else {
        Triangulator::default().triangles(&points)?.iter().copied().try_for_each(emit_at)
    }
}

/// Cuts off the corners on straight stretches, so that a subdivided mesh gets the same cap.
fn without_straight_corners(
    outline: &[u32],
    positions: &[DVec3],
    vertex_error: f64,
    emit: Emit,
) -> Result<Vec<u32>> {
    let point = |at: usize| positions[outline[at % outline.len()] as usize];
    let is_straight = |[before, at, after]: [usize; 3]| {
        let (arm, chord) = (point(at) - point(before), point(after) - point(before));
        (0.0..=chord.length_squared()).contains(&arm.dot(chord))
            && perpendicular_part(arm, chord).length() <= vertex_error.min(chord.length() * two_to(-10))
    };
    let count = outline.len();
    let Some(start) = (count..2 * count).find(|&at| !is_straight([at - 1, at, at + 1])) else {
        return memory::copied(outline);
    };
    let (mut corners, mut stretch, mut from) = (Vec::new(), vec![outline[start % count]], start);
    for at in start + 1..=start + count {
        stretch.try_push(outline[at % count])?;
        if at == start + count || !is_straight([from, at, at + 1]) {
            bisect(&stretch, emit)?;
            corners.try_push(stretch[0])?;
            stretch.drain(..stretch.len() - 1);
            from = at;
        }
    }
    Ok(corners)
}

/// The triangulation of least area, by the dynamic program of Barequet and Sharir (1995).
fn least_area(points: &[DVec3], emit: Emit) -> Result<()> {
    let count = points.len();
    // For each stretch of the outline, the least area that spans it, and the apex over its chord.
    let mut best = memory::filled((0.0, 0), count * count)?;
    for (from, to) in (2..count).flat_map(|span| (0..count - span).map(move |from| (from, from + span))) {
        let with_apex = |apex: usize| {
            let area = (points[apex] - points[from]).cross(points[to] - points[from]).length();
            (area + best[from * count + apex].0 + best[apex * count + to].0, apex)
        };
        best[from * count + to] =
            (from + 1..to).map(with_apex).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    let mut waiting = vec![(0, count - 1)];
    while let Some((from, to)) = waiting.pop() {
        if to - from >= 2 {
            let apex = best[from * count + to].1;
            emit([from, apex, to].map(|at| at as u32))?;
            waiting.extend([(from, apex), (apex, to)]);
        }
    }
    Ok(())
}
