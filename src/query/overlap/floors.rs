//! The envelope of a service that lies in one plane: all that is over its floor, up to the top of its walls.
//!
//! Bends, tees, crosses and reducers of trays and rectangular ducts are such, and so is a riser that lies on one rail.
//! Every upright cut has the outline that this gives, so no direction of run is needed.

use super::creases::PARALLEL;
use super::filling::Filling;
use super::sections::Run;
use super::surface::Surface;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, perpendicular_part, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::{DMat3, DVec3};

/// The faces that are parallel to a floor have at least this share of the service's area.
const LEAST_AREA: f64 = 1.0 / 128.0;
/// Where the floor slopes, two walls are among this many of the largest sets of parallel faces, or two ends among as many ports.
const MOST_WALLS: usize = 6;
/// Directions within this angle are tried once.
const SAME: f64 = 1.0 / 65536.0;

/// A service may have several. That of a square U-bend that lies on one leg takes in air.
pub fn least_filling<'a>(facets: &[Facet], runs: &[Run<'a>], job: &Job) -> Result<Option<Filling<'a>>> {
    let mut least = None::<Filling>;
    for run in runs.iter().flat_map(|run| [*run, run.reversed()]) {
        let limit = least.as_ref().map_or((true, true, true, f64::INFINITY), |it| it.rank);
        least = Filling::of(run, job.collect(run.local_faces(facets))?, limit, job)?.or(least);
    }
    Ok(least)
}

/// The directions that may be square to a floor or to flanges: the normal of each large set of parallel facets, the
/// lines in which the largest meet, and those in which two ends meet. Only the ends show it if the floor slopes and
/// the walls lean.
pub fn upward_directions<'a>(surface: &Surface<'a>, job: &Job) -> Result<Vec<Run<'a>>> {
    let (facets, flush) = (&surface.facets, surface.pair.flush);
    let (least, sets) =
        (LEAST_AREA * facets.iter().map(area).sum::<f64>(), parallel_facets(facets, flush, job)?);
    let mut directions = memory::collect(sets.iter().filter(|set| set.0 >= least).map(|set| set.1))?;
    let walls = memory::collect(sets.iter().take(MOST_WALLS).map(|set| set.1))?;
    // Of all ports, the ends have the least faces in their planes.
    let mut ports = job.collect(surface.ports.iter().map(|port| {
        let is_in_it = |at: &DVec3| (at - port.corner).dot(port.inward).abs() <= flush;
        (facets.iter().filter(|it| it.corners.iter().all(is_in_it)).map(area).sum::<f64>(), port.inward)
    }))?;
    job.sort_by(&mut ports, |a, b| a.0.total_cmp(&b.0))?;
    let ends = memory::collect(ports.iter().take(MOST_WALLS).map(|port| port.1))?;
    // The ends of a U-bend are parallel, and so meet in no line. The first port may be a tray's open top.
    let in_an_end =
        ends.iter().take(2).flat_map(|&end| walls.iter().map(move |&it| perpendicular_part(it, end)));
    let steep = in_an_end.filter(|it| it.length() > 0.5).map(DVec3::normalize);
    let size = surface.pair.extent(surface.service, DMat3::IDENTITY).size().length();
    // Each costs an overlay of the whole service, and one that is all but right costs most.
    let same = SAME.max(flush / size);
    for direction in creases(&walls).chain(creases(&ends)).chain(steep) {
        if directions.iter().all(|other| other.cross(direction).length() > same) {
            directions.try_push(direction)?;
        }
    }
    memory::collect(directions.into_iter().map(|up| Run::towards(up, (surface.pair, surface.service))))
}

fn area(facet: &Facet) -> f64 {
    vector_area(&facet.corners).length()
}

/// The area and the normal of each set of parallel facets, the largest first. Rounding tilts a facet by up to `flush` over
/// its width, so a normal is the mean of all that may be the same, and a set that may be a larger one is left out.
fn parallel_facets(facets: &[Facet], flush: f64, job: &Job) -> Result<Vec<(f64, DVec3)>> {
    // Different normals seldom have the same product with a direction that is askew to all axes.
    let (mut facets, key) = (job.collect(facets.iter())?, |facet: &Facet| facet.normal.dot(SKEW).abs());
    job.sort_by(&mut facets, |a, b| key(a).total_cmp(&key(b)))?;
    let sets = facets.chunk_by(|a, b| a.normal.dot(b.normal).abs() > PARALLEL).filter_map(|set| {
        let largest = set.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let tilt = flush * largest.bounds().size().length() / (2.0 * area(largest));
        let alike = set.iter().filter(|it| it.normal.cross(largest.normal).length() <= tilt);
        let sum: DVec3 = alike.map(|it| it.normal * area(it).copysign(it.normal.dot(largest.normal))).sum();
        Some((set.iter().map(|it| area(it)).sum::<f64>(), sum.normalize_or(largest.normal), tilt))
    });
    let (mut sets, mut kept) = (job.collect(sets)?, Vec::<(f64, DVec3)>::new());
    job.sort_by(&mut sets, |a, b| b.0.total_cmp(&a.0))?;
    for (area, normal, tilt) in sets {
        if kept.iter().take(MOST_WALLS).all(|it| it.1.cross(normal).length() > tilt) {
            kept.try_push((area, normal))?;
        }
    }
    Ok(kept)
}

/// The directions of the lines in which each two of some planes meet.
fn creases(normals: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let pairs = normals.iter().enumerate().flat_map(|(at, a)| normals[..at].iter().map(move |b| [*a, *b]));
    pairs.filter(|[a, b]| a.dot(*b).abs() <= PARALLEL).map(|[a, b]| a.cross(b).normalize())
}
