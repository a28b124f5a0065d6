//! The patches of one element's sheets that lie within the other's material.

use super::pair::Pair;
use super::piece::Piece;
use super::segments::Segments;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, extent_along};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use crate::union_find::UnionFind;
use glam::{DMat3, DVec3};

/// A polygon is a sliver up to this fraction of the distance at which faces are flush.
const SLIVER: f64 = 0.25;
/// Facets that lie on each other have normals with at least this product, in size.
const PARALLEL: f64 = 0.99;

/// The pieces of the sheets of one side.
pub fn pieces(pair: &Pair, side: usize, job: &Job) -> Result<Vec<Piece>> {
    if !(pair.has_sheets(side) && pair.has_solids(1 - side)) {
        return Ok(Vec::new());
    }
    let mut facets = Vec::new();
    pair.faces(side, (&pair.extent(1 - side, DMat3::IDENTITY).corners(), 0.0), job, |corners, is_sheet| {
        let facet = Facet::new(Triangle(corners));
        if is_sheet && facet.has_area() { facets.try_push(facet) } else { Ok(()) }
    })?;
    let (index, mut polygons) =
        (BoxIndex::build(facets.iter().map(Facet::bounds), DVec3::ZERO, job)?, Vec::new());
    for (own, facet) in facets.iter().enumerate() {
        for part in uncovered_parts(own, (&facets, &index), pair.flush, job)? {
            add_inner_parts((facet, part), (pair, 1 - side), &mut polygons, job)?;
        }
    }
    let (edges, owners) = Segments::round(polygons.iter().map(|(polygon, _)| polygon), pair.flush, job)?;
    let (mut sets, mut outlines) = (UnionFind::new(polygons.len())?, memory::filled(0.0, polygons.len())?);
    // Both sides of a sliver lie along an edge of the outline, and would hide it.
    let is_sliver =
        job.collect(polygons.iter().map(|(polygon, _)| polygon.width() <= SLIVER * pair.flush))?;
    let mut ranges = Vec::new();
    for (own, &owner) in owners.iter().enumerate() {
        ranges.clear();
        edges.near(own, job, |other| {
            let Some(range) = edges.shared(own, other).filter(|_| owners[other] != owner) else {
                return Ok(());
            };
            sets.union(owner as u32, owners[other] as u32);
            if is_sliver[owners[other]] { Ok(()) } else { ranges.try_push(range) }
        })?;
        if !is_sliver[owner] {
            outlines[owner] += edges.uncovered(own, &mut ranges, job)?.0;
        }
    }
    let (mut pieces, numbers) = Piece::for_sets(&mut sets, polygons.len())?;
    for (at, (polygon, normal)) in polygons.iter().enumerate() {
        let piece = &mut pieces[numbers[at]];
        for [a, b, c] in polygon.fan() {
            let area = (b - a).cross(c - a).length() / 2.0;
            piece.area += area;
            piece.moment += (a + b + c) * (area / 3.0);
        }
        piece.length += outlines[at];
        piece.add(polygon.corners(), [(*normal, polygon.area())])?;
    }
    // A sheet whose rim rests on a face enters it by no more than rounding.
    let size = |piece: &Piece| Bounds::around(piece.points.iter().copied()).size().length();
    let is_wide = |piece: &Piece| piece.area > pair.flush * size(piece);
    if pieces.iter().any(is_wide) {
        pieces.retain(is_wide);
    }
    Ok(pieces)
}

/// The parts of a facet that no earlier one lies on, so that copies of a sheet count once.
fn uncovered_parts(
    own: usize,
    (facets, index): (&[Facet], &BoxIndex),
    flush: f64,
    job: &Job,
) -> Result<Vec<Polygon>> {
    let whole = Polygon::of(&facets[own].corners);
    let mut parts = memory::collect([whole.clone()])?;
    meeting(index, &facets[own].bounds().grown(flush), job, |other| {
        if other < own
            && facets[own].normal.dot(facets[other].normal).abs() > PARALLEL
            && let shared = whole.clone().under(&facets[other])
            && shared.width() > SLIVER * flush
            && let (low, high) = facets[other].heights_of(shared.corners())
            && high.max(-low) <= flush
        {
            parts = Polygon::without(std::mem::take(&mut parts), &facets[other], SLIVER * flush)?;
        }
        stop_if(parts.is_empty())
    })?;
    Ok(parts)
}

/// Splits part of a facet by the faces of a side, and keeps what has its material on both sides.
fn add_inner_parts(
    (facet, whole): (&Facet, Polygon),
    (pair, solid): (&Pair, usize),
    polygons: &mut Vec<(Polygon, DVec3)>,
    job: &Job,
) -> Result<()> {
    let (snap, mut faces) = (pair.noise / 2.0, Vec::new());
    // A face that ends at a flush one may stop short of the facet.
    let may_cut = |face: &Facet, polygon: &Polygon| {
        let (low, high) = face.heights_of(polygon.corners());
        low < -snap && high > snap && comes_near(face, polygon, facet, pair.flush)
    };
    pair.faces(solid, (&facet.corners, 2.0 * pair.flush), job, |corners, is_sheet| {
        let face = Facet::new(Triangle(corners));
        if !is_sheet && may_cut(&face, &whole) { faces.try_push(face) } else { Ok(()) }
    })?;
    let mut waiting = memory::collect([(whole, faces)])?;
    while let Some((polygon, mut faces)) = waiting.pop() {
        job.poll()?;
        if faces.is_empty() {
            let beside =
                |sign: f64| pair.contains(solid, polygon.centre() + facet.normal * (sign * pair.flush), job);
            if polygon.width() > snap && beside(1.0)? && beside(-1.0)? {
                polygons.try_push((polygon, facet.normal))?;
            }
            continue;
        }
        let face = faces.swap_remove(faces.len() / 2);
        for mut part in polygon.split(|point| face.height_of(point)) {
            for part in part.split_off_excess().into_iter().chain([part]).filter(|it| it.corners().len() > 2)
            {
                let left = job.collect(faces.iter().copied().filter(|face| may_cut(face, &part)))?;
                waiting.try_push((part, left))?;
            }
        }
    }
    Ok(())
}

/// Whether a face comes within `reach` of the plane of `facet`, beside a part of it.
fn comes_near(face: &Facet, part: &Polygon, facet: &Facet, reach: f64) -> bool {
    let ((low, high), line) = (facet.heights_of(&face.corners), facet.normal.cross(face.normal));
    let [own, other] =
        [part.corners(), &face.corners].map(|points| extent_along(points, face.corners[0], line));
    low <= reach && high >= -reach && own.0 <= other.1 + reach && other.0 <= own.1 + reach
}
