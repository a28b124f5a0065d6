//! The envelope of a service that lies in one plane: all that is over its floor, up to the top of its walls.
//!
//! Bends, tees, crosses and reducers of trays and rectangular ducts are such, and so is a riser that lies on one rail.
//! Every upright cut has the outline that this gives, so no direction of run is needed.

use super::creases::PARALLEL;
use super::filling::Filling;
use super::pair::Pair;
use super::sections::Run;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::DVec3;

/// The faces that are parallel to a floor have at least this share of the service's area.
const LEAST_AREA: f64 = 1.0 / 128.0;
/// Where the floor slopes, two walls are among this many of the largest sets of parallel faces.
const MOST_WALLS: usize = 6;
/// Directions within this angle are tried once.
const SAME: f64 = 1.0 / 65536.0;

/// A service's faces, and the directions that may be square to its floor or its flanges.
pub struct Planes<'a> {
    pub facets: Vec<Facet>,
    pub runs: Vec<Run<'a>>,
}

impl<'a> Planes<'a> {
    pub fn of((pair, service): (&'a Pair, usize), with_caps: bool, job: &Job) -> Result<Self> {
        let mut facets = Vec::new();
        for faces in pair.faces_by_instance(service, with_caps, job) {
            let own = faces?.into_iter().map(|face| Facet::new(Triangle(face)));
            own.filter(Facet::has_area).try_for_each(|facet| facets.try_push(facet))?;
        }
        let ups = upward_directions(&mut facets, pair.frame.axes.transpose_mul_vec3(DVec3::Z), job)?;
        Ok(Self {
            facets,
            runs: memory::collect(ups.into_iter().map(|up| Run::towards(up, (pair, service))))?,
        })
    }

    /// A service may have several. That of a square U-bend that lies on one leg takes in air.
    pub fn least_filling(&self, job: &Job) -> Result<Option<Filling<'a>>> {
        let mut least = None::<Filling>;
        for run in self.runs.iter().flat_map(|run| [*run, run.reversed()]) {
            let faces = job.collect(self.facets.iter().map(|it| it.corners.map(|at| run.local(at))))?;
            let limit = least.as_ref().map_or(f64::INFINITY, Filling::volume);
            least = Filling::of(run, faces, limit, job)?.or(least);
        }
        Ok(least)
    }
}

/// The normal of each large set of parallel facets, the lines in which the largest meet, and the `zenith`, which no face
/// shows if the floor slopes and the walls lean. Reorders the facets.
fn upward_directions(facets: &mut [Facet], zenith: DVec3, job: &Job) -> Result<Vec<DVec3>> {
    // Different normals seldom have the same product with a direction that is askew to all axes.
    let key = |facet: &Facet| facet.normal.dot(SKEW).abs();
    job.sort_by(facets, |a, b| key(a).total_cmp(&key(b)))?;
    let area = |facet: &Facet| vector_area(&facet.corners).length();
    let least = LEAST_AREA * facets.iter().map(area).sum::<f64>();
    let sets = facets.chunk_by(|a, b| a.normal.dot(b.normal).abs() > PARALLEL).filter_map(|set| {
        let largest = set.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
        Some((set.iter().map(area).sum::<f64>(), largest.normal))
    });
    let mut sets = memory::collect(sets)?;
    job.sort_by(&mut sets, |a, b| b.0.total_cmp(&a.0))?;
    let mut directions = memory::collect(sets.iter().filter(|set| set.0 >= least).map(|set| set.1))?;
    let walls = &sets[..sets.len().min(MOST_WALLS)];
    let pairs = walls.iter().enumerate().flat_map(|(at, a)| walls[..at].iter().map(move |b| [a.1, b.1]));
    let creases = pairs.filter(|[a, b]| a.dot(*b).abs() <= PARALLEL).map(|[a, b]| a.cross(b).normalize());
    for direction in creases.chain([zenith]) {
        if directions.iter().all(|other| other.cross(direction).length() > SAME) {
            directions.try_push(direction)?;
        }
    }
    Ok(directions)
}
