//! The envelope of a service that lies in one plane: all that is over its floor, up to the top of its walls.
//!
//! Bends, tees, crosses and reducers of trays and rectangular ducts are such, and so is a riser that lies on one rail.
//! Every upright cut has the outline that this gives, so no direction of run is needed.

use super::creases::PARALLEL;
use super::filling::{Filling, Walls};
use super::pair::Pair;
use super::sections::Run;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, Polygon, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::{DMat3, DVec3};

/// The faces that are parallel to a floor or a wall have at least this share of the service's area.
const LEAST_AREA: f64 = 1.0 / 128.0;
/// Where the floor slopes, two walls are among this many of the largest sets of parallel faces.
const MOST_WALLS: usize = 6;
/// Directions within this angle are tried once.
const SAME: f64 = 1.0 / 65536.0;

/// The parts of the host's faces that are over the service's floor, in the pair's frame. None if it has no such floor.
pub fn host_faces_over_floor(service: (&Pair, usize), job: &Job) -> Result<Option<Vec<Polygon>>> {
    // The cap on a sheet that is bent to a U may cut across its inside, so the given faces come first.
    if service.0.has_caps(service.1)
        && let Some(filling) = least_filling(service, false, job)?
    {
        return filling.host_faces(job).map(Some);
    }
    let Some(filling) = least_filling(service, true, job)? else { return Ok(None) };
    Ok(Some(if filling.is_solid(job)? { Vec::new() } else { filling.host_faces(job)? }))
}

/// A service may have several. That of a square U-bend that lies on one leg takes in air.
fn least_filling<'a>(
    (pair, service): (&'a Pair, usize),
    with_caps: bool,
    job: &Job,
) -> Result<Option<Filling<'a>>> {
    let mut facets = Vec::new();
    for faces in pair.faces_by_instance(service, with_caps, job) {
        let own = faces?.into_iter().map(|face| Facet::new(Triangle(face)));
        own.filter(Facet::has_area).try_for_each(|facet| facets.try_push(facet))?;
    }
    let ups = upward_directions(&mut facets, job)?;
    for walls in [Walls::OfOneHeight, Walls::Upright] {
        let mut least = None::<Filling>;
        for up in ups.iter().flat_map(|&up| [up, -up]) {
            let x = up.any_orthonormal_vector();
            let run = Run { pair, service, axes: DMat3::from_cols(x, up.cross(x), up), caps: &[] };
            let faces = job.collect(facets.iter().map(|it| it.corners.map(|at| run.local(at))))?;
            if let Some(filling) = Filling::of(run, &faces, walls, job)?
                && least.as_ref().is_none_or(|it| filling.volume() < it.volume())
            {
                least = Some(filling);
            }
        }
        if least.is_some() {
            return Ok(least);
        }
    }
    Ok(None)
}

/// The normal of each large set of parallel facets, and the lines in which the largest meet. Reorders the facets.
fn upward_directions(facets: &mut [Facet], job: &Job) -> Result<Vec<DVec3>> {
    // Different normals seldom have the same product with a direction that is askew to all axes.
    let key = |facet: &Facet| facet.normal.dot(SKEW).abs();
    job.sort_by(facets, |a, b| key(a).total_cmp(&key(b)))?;
    let area = |facet: &Facet| vector_area(&facet.corners).length();
    let least = LEAST_AREA * facets.iter().map(area).sum::<f64>();
    let sets = facets.chunk_by(|a, b| a.normal.dot(b.normal).abs() > PARALLEL).filter_map(|set| {
        let largest = set.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
        Some((set.iter().map(area).sum::<f64>(), largest.normal))
    });
    let mut large = memory::collect(sets.filter(|set| set.0 >= least))?;
    job.sort_by(&mut large, |a, b| b.0.total_cmp(&a.0))?;
    let mut directions = memory::collect(large.iter().map(|set| set.1))?;
    for (at, &(_, first)) in large.iter().enumerate().take(MOST_WALLS) {
        for &(_, second) in &large[..at] {
            if first.dot(second).abs() <= PARALLEL
                && let crease = first.cross(second).normalize()
                && directions.iter().all(|other| other.cross(crease).length() > SAME)
            {
                directions.try_push(crease)?;
            }
        }
    }
    Ok(directions)
}
