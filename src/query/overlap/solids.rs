//! Joins the cells that two solids share into connected pieces.
//!
//! Flush faces that rounding has pushed into each other leave a film. It adds its volume to a piece that it
//! adjoins, but is no piece itself, joins no two, and stretches no box.

use super::cells::{Cells, SharedCell};
use super::pair::Pair;
use super::piece::Piece;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::job::Job;
use crate::measure::extent_along;
use crate::memory;
use crate::query::clash::{meeting, stop_if};
use crate::union_find::UnionFind;
use glam::DVec3;

/// A film may stand out at one corner only, so a cell is tested at these fractions of the way in from each.
const NEAR_A_CORNER: [f64; 4] = [1.0 / 8.0, 1.0 / 64.0, 1.0 / 1024.0, 1.0 / 16384.0];
/// A vertex is the tip of a spike if its cell widens from there by less than this slope.
const SPIKE: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Film,
    /// As thin as a film, but it lies on more of what is shared. It adds nothing to a box, but its corners may run on
    /// along a crack.
    Skin,
    Body,
}

pub fn pieces(pair: &Pair, job: &Job) -> Result<Vec<Piece>> {
    let cells = Cells::of(pair, job)?;
    let (mut flush, mut kinds) = (pair.flush, memory::filled(Kind::Film, cells.all.len())?);
    // If films are all there is, it is for the verdict to say whether they count.
    for thickness in [pair.flush, pair.noise] {
        if kinds.iter().all(|&kind| kind == Kind::Film) {
            flush = thickness;
            for (cell, kind) in cells.all.iter().zip(&mut kinds) {
                *kind = kind_of((&cells, cell), pair, flush, job)?;
            }
        }
    }
    let (mut pieces, numbers) =
        Piece::for_sets(&mut join(&cells, &kinds, [flush, pair.noise], job)?, kinds.len())?;
    for (at, cell) in cells.all.iter().enumerate() {
        job.poll_at(64 * at)?;
        let piece = &mut pieces[numbers[at]];
        piece.volume += cell.volume;
        piece.moment += cell.centroid * cell.volume;
        if kinds[at] != Kind::Film {
            let radius = cells.inner_radius(cell);
            if radius > piece.ball.0 {
                piece.ball = (radius, cell.centroid);
            }
            let first = piece.points.len();
            let is_skin = kinds[at] == Kind::Skin;
            let points = if is_skin { std::slice::from_ref(&cell.centroid) } else { cells.vertices(cell) };
            piece.add(points, cells.faces(cell).iter().map(|face| (face.normal, face.area)))?;
            blunt_spikes((&cells, cell), &mut piece.points[first..], flush);
        }
    }
    // A skin gives one point. On its own it is a sliver along a crack, too narrow to join what it lies on.
    pieces.retain(|piece| piece.points.len() > 1);
    Ok(pieces)
}

/// Moves the tips of a cell in to where it is as wide as `flush`. Farther out it may run on along an edge at
/// which the two elements only touch.
fn blunt_spikes((cells, cell): (&Cells, &SharedCell), points: &mut [DVec3], flush: f64) {
    // No wider cell can reach far into a crack.
    let widest = flush / SPIKE;
    let largest = cells.largest_face(cell).map_or(0.0, |face| face.area);
    if largest > widest * cell.bounds.size().length() {
        return;
    }
    for point in points {
        let axis = (cell.centroid - *point).normalize_or_zero();
        let arms =
            cells.vertices(cell).iter().map(|vertex| vertex - *point).filter(|arm| arm.length() > flush);
        let slope = arms.map(|arm| arm.cross(axis).length() / arm.length()).fold(0.0, f64::max);
        if slope < SPIKE {
            *point = point.move_towards(cell.centroid, flush / slope);
        }
    }
}

/// A film is no thicker than `flush` and somewhere has one element on each side, or is no wider either.
/// A thin wall of one element that runs through the other is no film.
fn kind_of((cells, cell): (&Cells, &SharedCell), pair: &Pair, flush: f64, job: &Job) -> Result<Kind> {
    let Some(face) = cells.largest_face(cell) else {
        return Ok(Kind::Film);
    };
    let (low, high) = extent_along(cells.vertices(cell), cell.centroid, face.normal);
    // These come first, since rounding decides which way the faces of such a cell point.
    if cell.volume <= pair.noise / 2.0 * face.area || face.area <= flush * cell.bounds.size().length() {
        return Ok(Kind::Film);
    } else if high - low > flush {
        return Ok(Kind::Body);
    }
    // A cell between two planes that all but coincide may run on past the faces that they are of.
    for &vertex in cells.vertices(cell) {
        if !(pair.reaches(0, vertex, flush, job)? && pair.reaches(1, vertex, flush, job)?) {
            return Ok(Kind::Film);
        }
    }
    let near_corners = cells
        .corners(face)
        .iter()
        .flat_map(|&corner| NEAR_A_CORNER.map(|fraction| corner.lerp(cell.centroid, fraction)));
    let (mut is_shared_only_on, mut at_centroid) = ([false; 2], None);
    for point in [cell.centroid].into_iter().chain(near_corners) {
        job.poll()?;
        let holders = |sign: f64| -> Result<[bool; 2]> {
            let beside = point + face.normal * (2.0 * sign * flush);
            Ok([pair.contains(0, beside, job)?, pair.contains(1, beside, job)?])
        };
        let (ahead @ [a, b], behind) = (holders(1.0)?, holders(-1.0)?);
        let is_shared = [ahead, behind].map(|holders| holders == [true; 2]);
        at_centroid.get_or_insert(is_shared);
        if is_shared[0] != is_shared[1] {
            is_shared_only_on[usize::from(is_shared[0])] = true;
        }
        // Where the shared side changes, the cell is a bridge between two pieces that meet at an edge.
        if (a != b && behind == [b, a]) || is_shared_only_on == [true; 2] {
            return Ok(Kind::Film);
        }
    }
    Ok(if at_centroid == Some([false; 2]) { Kind::Body } else { Kind::Skin })
}

fn join(cells: &Cells, kinds: &[Kind], [flush, noise]: [f64; 2], job: &Job) -> Result<UnionFind> {
    let mut sets = UnionFind::new(kinds.len())?;
    if kinds.len() < 2 {
        return Ok(sets);
    }
    let index = BoxIndex::build(cells.all.iter().map(|cell| cell.bounds), DVec3::ZERO, job)?;
    // By root: whether the set has a cell that is no film.
    let mut is_piece = memory::collect(kinds.iter().map(|&kind| kind != Kind::Film))?;
    let is_film = |at: usize| kinds[at] == Kind::Film;
    for of_films in [false, true] {
        let limits = [2.0 * flush, if of_films { noise } else { flush } / 4.0];
        for (at, cell) in cells.all.iter().enumerate().filter(|&(at, _)| is_film(at) == of_films) {
            job.poll()?;
            meeting(&index, &cell.bounds.grown(limits[0]), job, |other| {
                if if is_film(other) == of_films { other < at } else { of_films }
                    && let [a, b] = [at, other].map(|member| sets.root(member as u32) as usize)
                    && a != b
                    && !(of_films && is_piece[a] && is_piece[b])
                    && cells.adjoin([cell, &cells.all[other]], limits)
                {
                    sets.union(a as u32, b as u32);
                    is_piece[a.min(b)] = is_piece[a] || is_piece[b];
                }
                stop_if(false)
            })?;
        }
    }
    Ok(sets)
}
