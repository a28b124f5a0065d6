//! What a host shares with a service's envelope: the convex outlines of its cross-sections, bores included.
//!
//! Between two planes that have no vertex between them, the envelope is a convex slice. The parts of the host's
//! faces in those slices add to the pieces that they touch, and join them.

use super::ends::capped_section;
use super::pair::Pair;
use super::piece::Piece;
use super::rungs::{is_hollow, whole_section};
use super::sections::{Run, Section};
use super::segments::Segments;
use crate::bvh::BoxIndex;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, Polygon, convex_hull, extent_along, hulls_meet, sides_of};
use crate::memory::{self, TryPush};
use crate::query::clash::{meeting, stop_if};
use crate::union_find::UnionFind;
use glam::{DVec2, DVec3};

/// The connected parts that hold some of the pieces. Only their points are set.
pub fn crossings(pieces: &[Piece], (pair, service): (&Pair, usize), job: &Job) -> Result<Vec<Piece>> {
    let (mut sets, mut added) = (UnionFind::new(pieces.len())?, Vec::new());
    for (own, piece) in pieces.iter().enumerate() {
        let polygons = host_faces_at(piece, (pair, service), job)?;
        if polygons.is_empty() {
            continue;
        }
        let mut linked = link(pieces, &polygons, pair.flush, job)?;
        let root = linked.root(own as u32);
        for member in (0..pieces.len() + polygons.len()).filter(|&it| linked.root(it as u32) == root) {
            match member.checked_sub(pieces.len()) {
                None => sets.union(own as u32, member as u32),
                Some(at) => added.try_push((own, polygons[at].clone()))?,
            }
        }
    }
    let (mut crossings, numbers) = Piece::for_sets(&mut sets, pieces.len())?;
    let own_points = pieces.iter().map(|piece| &piece.points[..]).enumerate();
    for (own, points) in own_points.chain(added.iter().map(|(own, polygon)| (*own, polygon.corners()))) {
        crossings[numbers[own]].add(points, [])?;
    }
    Ok(crossings)
}

/// The parts of the host's faces in the envelope, from a piece along the service for as far as they go on. None are
/// needed if the service is solid there, or if the piece has its whole cross-section.
fn host_faces_at(piece: &Piece, (pair, service): (&Pair, usize), job: &Job) -> Result<Vec<Polygon>> {
    let mut polygons = Vec::new();
    let Some((run, section)) = whole_section(piece, (pair, service), job)? else { return Ok(polygons) };
    let mut caps = Vec::new();
    let section = capped_section(&run, (section.z, &section.outline), &mut caps, job)?;
    let (mut seen, mut hull) =
        (memory::collect(piece.points.iter().map(|&at| run.local(at).truncate()))?, Vec::new());
    convex_hull(&mut seen, pair.noise, &mut hull)?;
    if section.outline.iter().all(|&corner| hulls_meet(&hull, &[corner], pair.flush))
        || !is_hollow(&run, &section, job)?
    {
        return Ok(polygons);
    }
    for (run, z) in [(run, section.z), (run.reversed(), -section.z)] {
        let piece_end = extent_along(&piece.points, DVec3::ZERO, run.axes.z_axis).1;
        let mut near = capped_section(&run, (z, &section.outline), &mut caps, job)?;
        while let Some(slice) = Slice::after(&near, &run)? {
            let reached = slice.add_host_faces(&run, &mut polygons, job)?.max(piece_end);
            if reached < slice.bounds.max.z - pair.flush {
                break;
            }
            near = capped_section(&run, (slice.bounds.max.z, &slice.far_outline), &mut caps, job)?;
        }
    }
    Ok(polygons)
}

/// The hull of two sections, in the coordinates of a `Run`.
struct Slice {
    bounds: Bounds,
    far_outline: Vec<DVec2>,
    /// Each a point and an outward unit normal.
    sides: Vec<(DVec3, DVec3)>,
}

impl Slice {
    /// From a section to the next vertex of its faces.
    fn after(near: &Section, run: &Run) -> Result<Option<Self>> {
        let ahead = near.faces.iter().flatten().map(|at| at.z).filter(|z| z - near.z > run.pair.flush);
        let Some(z) = ahead.reduce(f64::min) else { return Ok(None) };
        let (far_outline, mut sides) = (run.outline_of(&near.faces, z)?, Vec::new());
        for [from, to] in sides_of(&near.outline).chain(sides_of(&far_outline)) {
            let Some(outward) = (from - to).perp().try_normalize() else { continue };
            let [start, end] = [&near.outline, &far_outline]
                .map(|outline| outline.iter().map(|at| at.dot(outward)).fold(f64::MIN, f64::max));
            let normal = outward.extend((start - end) / (z - near.z)).normalize();
            sides.try_push(((outward * start).extend(near.z), normal))?;
        }
        let ends =
            near.outline.iter().map(|at| at.extend(near.z)).chain(far_outline.iter().map(|at| at.extend(z)));
        Ok(Some(Self { bounds: Bounds::around(ends), far_outline, sides }))
    }

    /// Adds them in the pair's frame, and gives their greatest z. A face that is flush with a side is not within.
    fn add_host_faces(&self, run: &Run, polygons: &mut Vec<Polygon>, job: &Job) -> Result<f64> {
        let (&Pair { noise, flush, .. }, Bounds { min, max }) = (run.pair, self.bounds);
        let ends = [(min, DVec3::NEG_Z), (max, DVec3::Z)];
        let (mut reached, mut waiting) = (f64::MIN, Vec::new());
        run.faces(1 - run.service, &self.bounds, job, |face| waiting.try_push((Polygon::of(&face), 0)))?;
        while let Some((mut polygon, first)) = waiting.pop() {
            job.poll()?;
            for (at, &(point, outward)) in ends.iter().chain(&self.sides).enumerate().skip(first) {
                if let Some(half) = polygon.split_off_excess() {
                    waiting.try_push((half, at))?;
                }
                let height = |corner: DVec3| (corner - point).dot(outward);
                polygon =
                    polygon.below(|corner| Some(height(corner)).filter(|it| it.abs() > noise).unwrap_or(0.0));
            }
            let is_within =
                |&(point, outward): &_| extent_along(polygon.corners(), point, outward).0 < -flush;
            if polygon.corners().len() > 2 && polygon.width() > noise && self.sides.iter().all(is_within) {
                reached = reached.max(extent_along(polygon.corners(), DVec3::ZERO, DVec3::Z).1);
                polygons.try_push(polygon.mapped(|corner| run.axes * corner))?;
            }
        }
        Ok(reached)
    }
}

/// Joins polygons that share an edge, and the pieces that have a point on them. The pieces are the first members.
fn link(pieces: &[Piece], polygons: &[Polygon], flush: f64, job: &Job) -> Result<UnionFind> {
    let mut sets = UnionFind::new(pieces.len() + polygons.len())?;
    let member = |polygon: usize| (pieces.len() + polygon) as u32;
    let (edges, owners) = Segments::round(polygons.iter(), 2.0 * flush, job)?;
    for (own, &owner) in owners.iter().enumerate() {
        edges.near(own, job, |other| {
            if edges.shared(own, other).is_some() {
                sets.union(member(owner), member(owners[other]));
            }
            Ok(())
        })?;
    }
    let bounds = polygons.iter().map(|polygon| Bounds::around(polygon.corners().iter().copied()));
    let index = BoxIndex::build(bounds, DVec3::ZERO, job)?;
    for (own, piece) in pieces.iter().enumerate() {
        for &point in &piece.points {
            job.poll()?;
            meeting(&index, &Bounds::around([point]).grown(2.0 * flush), job, |at| {
                let holds = |corners| Facet::new(Triangle(corners)).distance_to(point) <= 2.0 * flush;
                if sets.root(own as u32) != sets.root(member(at)) && polygons[at].fan().any(holds) {
                    sets.union(own as u32, member(at));
                }
                stop_if(false)
            })?;
        }
    }
    Ok(sets)
}
