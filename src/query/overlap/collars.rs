//! The flanges on the ends of a fitting that forks. Without them it is a floor with walls.

use super::compactness::open_sides;
use super::creases::PARALLEL;
use super::ends::ACROSS;
use super::filling::Filling;
use super::floors::least_filling;
use super::frames::Frame;
use super::polytope::Polytope;
use super::sections::{Run, Section};
use super::surface::Surface;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{Facet, Offset, Polygon, hull_centroid, hulls_meet, sides_of};
use crate::memory::TryPush;
use crate::topology::SKEW;
use glam::{DVec2, DVec3};

/// A flange is at most this share of its height thick.
const THICKEST: f64 = 1.0 / 4.0;
/// No more parts of one plane are tried.
const MOST_PARTS: usize = 4;

/// A prism from the front of a flange to its back, in the coordinates of its run.
struct Collar<'a> {
    run: Run<'a>,
    prism: Polytope,
}

impl Collar<'_> {
    fn holds(&self, point: DVec3) -> bool {
        self.prism.holds(self.run.local(point), 2.0 * self.run.pair.flush)
    }

    /// Takes a point that is within it to its back.
    fn behind(&self, point: DVec3) -> DVec3 {
        if self.holds(point) {
            self.run.axes * self.run.local(point).with_z(self.prism.bounds.max.z)
        } else {
            point
        }
    }
}

/// A floor with walls, and the flanges on its ends.
pub struct Fitting<'a> {
    pub filling: Filling<'a>,
    collars: Vec<Collar<'a>>,
}

impl<'a> Fitting<'a> {
    /// From the `plain` filling of the whole service, or from that of what is left without its flanges.
    pub fn of(
        plain: Option<Filling<'a>>,
        surface: &Surface<'a>,
        runs: &[Run<'a>],
        job: &Job,
    ) -> Result<Option<Self>> {
        // A flange may pass for a step in the floor, or for a lip.
        if plain.as_ref().is_none_or(|it| it.has_a_step() || it.lip > 0.0)
            && let Some(flanged) = with_collars(surface, runs, job)?
        {
            return Ok(Some(flanged));
        }
        Ok(plain.map(|filling| Self { filling, collars: Vec::new() }))
    }

    /// Seen from its side or its end, a ladder has a floor and a ceiling, and the lips of its rails pass for flanges.
    pub fn may_be_a_ladder(&self) -> bool {
        self.filling.has_a_ceiling
    }

    /// Whether the service is rather that `frame`.
    pub fn yields_to(&self, frame: &Frame) -> bool {
        frame.has_holes && (self.collars.is_empty() || !frame.is_walled)
    }

    /// The parts of the host's faces that are in it, in the pair's frame.
    pub fn host_faces(&self, job: &Job) -> Result<Vec<Polygon>> {
        let mut polygons = self.filling.columns.host_faces(job)?;
        self.collars.iter().try_for_each(|it| it.prism.add_host_faces(&it.run, &mut polygons, job))?;
        Ok(polygons)
    }
}

/// None without both flanges and a filling of the rest.
fn with_collars<'a>(surface: &Surface<'a>, runs: &[Run<'a>], job: &Job) -> Result<Option<Fitting<'a>>> {
    let mut collars = Vec::new();
    for (run, front) in ends(surface, job)? {
        if let Some(back) = back_of(&run, &front, surface, job)? {
            collars.try_push(Collar {
                run,
                prism: Polytope::prism(&front.outline, [front.z, back], run.pair.flush, job)?,
            })?;
        }
    }
    while !collars.is_empty()
        && let Some(filling) = least_filling(&without(&collars, surface, job)?, runs, job)?
    {
        // What lies along the floor is a lip, or the edges of flanges that meet.
        let (count, up) = (collars.len(), filling.columns.run.axes.z_axis);
        collars.retain(|it| it.run.axes.z_axis.dot(up).abs() < ACROSS);
        if collars.len() == count {
            return Ok(Some(Fitting { filling, collars }));
        }
    }
    Ok(None)
}

fn without(collars: &[Collar], surface: &Surface, job: &Job) -> Result<Vec<Facet>> {
    let mut rest = Vec::new();
    for facet in &surface.facets {
        job.poll()?;
        // Flanges that meet may share a facet.
        if !facet
            .corners
            .into_iter()
            .chain([facet.centroid()])
            .all(|at| collars.iter().any(|it| it.holds(at)))
        {
            // In one mesh the inside of a wall goes on through the flange, and its outside stops at the back.
            let corners = facet.corners.map(|at| collars.iter().fold(at, |at, it| it.behind(at)));
            rest.try_push(Facet::new(Triangle(corners)))?;
        }
    }
    rest.retain(Facet::has_area);
    Ok(rest)
}

/// The z of the nearest face that is parallel to a cut and within its outline. None unless these bound a flange.
fn back_of(run: &Run, front: &Section, surface: &Surface, job: &Job) -> Result<Option<f64>> {
    let (along, gap, size) = (run.axes.z_axis, 2.0 * run.pair.flush, front.sides());
    // The plane of one leg's wall cuts across the flanges of the others, and their edges only pass through it.
    let is_a_vertex = |at: &DVec2| {
        surface
            .folds
            .leaving(run.axes * at.extend(front.z))
            .any(|it| it.direction().dot(along).abs() < ACROSS)
    };
    let is_within = |at: &DVec3| at.z > front.z + gap && hulls_meet(&front.outline, &[at.truncate()], gap);
    let plates = surface.facets.iter().filter(|it| it.normal.dot(along).abs() > PARALLEL);
    let plates = plates.map(|it| it.corners.map(|at| run.local(at))).filter(|it| it.iter().all(is_within));
    let back = plates.map(|it| it[0].z).fold(f64::INFINITY, f64::min);
    // The edges of two flanges have air between them.
    if back - front.z > THICKEST * size.y
        || !front.outline.iter().all(is_a_vertex)
        || open_sides(run, front, size.y, job)?.len() > 1
    {
        return Ok(None);
    }
    // It stands out on all sides but those where other flanges meet it.
    let mut covered = 0;
    for [from, to] in sides_of(&front.outline) {
        let behind = run.axes * from.midpoint(to).extend(back + 2.0 * gap);
        covered += usize::from(run.pair.reaches(run.service, behind, gap, job)?);
    }
    // A leg goes on from round its middle. The side view of a fitting is open at both ends.
    let (middle, faces) = (hull_centroid(&front.outline), surface.faces_from(run, back, job)?);
    let arms = faces.iter().map(|face| run.chord(face, back).map(|at| at.extend(0.0)));
    let arms =
        arms.map(|[from, to]| (Offset::from_segment(from, to, middle.extend(0.0)).vector.length(), from));
    let Some((_, nearest)) = arms.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
    let leg = run.connected((back, &[nearest.truncate()]), &faces, job)?.0;
    let inner = leg.sides();
    let is_a_flange = 2 * covered <= front.outline.len()
        && (size - inner).min_element() > gap
        && hulls_meet(&leg.outline, &[middle], gap);
    Ok(is_a_flange.then_some(back))
}

/// The parts of the cut at each port. The edge of a flange is one, which does not touch the bore.
fn ends<'a>(surface: &Surface<'a>, job: &Job) -> Result<Vec<(Run<'a>, Section)>> {
    let mut ends = Vec::new();
    for port in &surface.ports {
        let run = Run::towards(port.inward, (surface.pair, surface.service));
        let z = run.local(port.corner).z;
        let mut faces = surface.faces_from(&run, z, job)?;
        // The farthest face first, since a part takes in those within it.
        for _ in 0..MOST_PARTS {
            let seeds = faces.iter().flat_map(|face| run.chord(face, z));
            let place = |at: &DVec2| at.dot(SKEW.truncate());
            let Some(seed) = seeds.max_by(|a, b| place(a).total_cmp(&place(b))) else { break };
            let (end, is_taken) = run.connected((z, &[seed]), &faces, job)?;
            faces = job.collect(faces.iter().zip(is_taken).filter(|it| !it.1).map(|it| *it.0))?;
            ends.try_push((run, end))?;
        }
    }
    Ok(ends)
}
