//! Cross-sections of a service, and the direction in which it runs at a piece.

use super::mouths::{faces_among, mouths};
use super::pair::Pair;
use super::piece::Piece;
use super::segments::Segments;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, convex_hull, hull_centroid, hulls_meet, least_rectangle, sides_of};
use crate::memory::{self, TryPush};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3};

/// Directions with at least this product are one direction to try.
const ALIKE: f64 = 0.99;
/// A direction must give a section of under this share of the size to replace one that was tried before it.
const SMALLER: f64 = 0.75;
/// A cut is a strip if its width is under this share of its length.
const STRIP: f64 = 1.0 / 28.0;
/// Gaps and faces under this share of a cut's width do not count in judging it.
const DETAIL: f64 = 1.0 / 16.0;
/// The trust in an open outline that faces the host, where a closed one has 1.
const OPEN_TRUST: f64 = 1.0 / 4.0;
/// The least trust in a cut. A service may well lie along a wall, and a ladder's rail is a strip.
const LEAST_TRUST: f64 = 1.0 / 16.0;
/// A section's first point is this many times `flush` from the edges of its face, so that the plane cuts the face.
const INSET: f64 = 64.0;

/// The planes square to one direction. Its methods take and give coordinates along `axes`, with the run as z.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub pair: &'a Pair<'a>,
    pub service: usize,
    /// Orthonormal, in the pair's frame.
    pub axes: DMat3,
}

/// One connected part of a cut through the service, with all that lies within its outline.
pub struct Section {
    pub z: f64,
    /// Convex, so it takes in a duct's bore and the inside of a tray. Empty if nothing was cut.
    pub outline: Vec<DVec2>,
    /// The faces that it cuts, and that go on towards rising z.
    pub faces: Vec<[DVec3; 3]>,
}

impl Section {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.outline.iter().map(|corner| corner.extend(0.0)))
    }
}

impl<'a> Run<'a> {
    /// The direction along the piece's largest face that gives the least section, and that section.
    pub fn at(
        piece: &Piece,
        (pair, service): (&'a Pair, usize),
        job: &Job,
    ) -> Result<Option<(Self, Section)>> {
        let Some(facet) = largest_face(piece, (pair, service), job)? else { return Ok(None) };
        let bounds = Bounds::around(piece.points.iter().copied());
        let nearest = bounds.centre() - facet.offset_of(bounds.centre()).vector;
        let start = nearest.move_towards(facet.centroid(), INSET * pair.flush);
        // The longest edge is often a diagonal, and the next runs along the service.
        let mut edges = facet.edges().map(|[from, to]| to - from);
        edges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let edges = [1, 2, 0].map(|at| edges[at].normalize());
        let host = (pair, 1 - service);
        let (normals, areas) = faces_among(&mouths(piece, host, job)?, host, job)?;
        let greatest = areas.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let (mut tried, mut best) = (ArrayVec::<DVec3, 6>::new(), (f64::INFINITY, None));
        for along in edges.into_iter().chain(edges.map(|edge| edge.cross(facet.normal))) {
            if tried.iter().all(|other| other.dot(along).abs() < ALIKE) {
                tried.push(along);
                let axes = DMat3::from_cols(facet.normal.cross(along), facet.normal, along);
                let run = Self { pair, service, axes };
                let (point, reach) = (run.local(start), bounds.size().length());
                let is_too_long = |length: f64| length * length * length > best.0;
                let section = run.section_until((point.z, &[point.truncate()]), reach, is_too_long, job)?;
                let seen: f64 = normals.iter().zip(&areas).map(|(it, area)| it.dot(along).abs() * area).sum();
                let size = run.size_of(&section, seen / greatest, job)?;
                if size < SMALLER * best.0 {
                    best = (size, Some((run, section)));
                }
            }
        }
        Ok(best.1)
    }

    /// The cube of a cut's length, times its length over its width. The length counts for more, the less the cut is like a
    /// cross-section. A strip is likely to be along a thin wall. An open outline may be a tray's, or the side view of a
    /// bend, so it goes by `facing`: the share of the host that is seen along the run.
    fn size_of(&self, section: &Section, facing: f64, job: &Job) -> Result<f64> {
        let sides = least_rectangle(&section.outline).1;
        let (length, width) = (sides.max_element(), sides.min_element());
        if width <= 0.0 {
            return Ok(f64::INFINITY);
        }
        let (gap, chords) =
            (DETAIL * width, job.collect(section.faces.iter().map(|it| self.chord(it, section.z)))?);
        let mut trust = if width < STRIP * length { LEAST_TRUST } else { 1.0 };
        for [from, to] in sides_of(&section.outline).filter(|[from, to]| from.distance(*to) > 2.0 * gap) {
            job.poll()?;
            if !chords.iter().any(|chord| hulls_meet(chord, &[from.midpoint(to)], gap)) {
                trust = trust.min(OPEN_TRUST * facing.min(1.0).sqrt());
            }
        }
        // The faces of a cross-section go along the run. An oblique cut is fatter, and could else be the lesser.
        let long = section.faces.iter().zip(&chords).filter(|(_, [from, to])| from.distance(*to) > gap);
        let slant = long.map(|(&face, _)| Triangle(face).normal().z.abs()).fold(0.0, f64::max);
        let weighed = length / (trust.max(LEAST_TRUST) * ((1.0 - slant) * (1.0 - slant)).max(LEAST_TRUST));
        Ok(weighed * weighed * weighed * length / width)
    }

    /// With z negated, and x and y as they were.
    pub fn reversed(&self) -> Self {
        Self { axes: DMat3 { z_axis: -self.axes.z_axis, ..self.axes }, ..*self }
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose_mul_vec3(point)
    }

    /// Visits a side's faces that meet a box, and others nearby.
    pub fn faces(
        &self,
        side: usize,
        within: &Bounds,
        job: &Job,
        mut visit: impl FnMut([DVec3; 3]) -> Result<()>,
    ) -> Result<()> {
        let corners = within.corners().map(|corner| self.axes * corner);
        self.pair
            .faces(side, (&corners, self.pair.flush), job, |face, _| visit(face.map(|at| self.local(at))))
    }

    /// The part of the cut at `z` that meets a convex polygon.
    pub fn section(&self, z: f64, seed: &[DVec2], job: &Job) -> Result<Section> {
        let reach = Bounds::around(seed.iter().map(|at| at.extend(0.0))).size().length();
        self.section_until((z, seed), reach, |_| false, job)
    }

    /// Looks within `reach` of the seed, and then farther. It gives up, with nothing, on a section that is too long.
    fn section_until(
        &self,
        (z, seed): (f64, &[DVec2]),
        reach: f64,
        is_too_long: impl Fn(f64) -> bool,
        job: &Job,
    ) -> Result<Section> {
        let flush = self.pair.flush;
        let mut window = Bounds::around(seed.iter().map(|at| at.extend(0.0))).grown(reach + flush);
        loop {
            let mut faces = Vec::new();
            let plane = Bounds { min: window.min.with_z(z), max: window.max.with_z(z + flush) };
            self.faces(self.service, &plane, job, |face| {
                let Bounds { min, max } = Bounds::around(face);
                if min.z - z <= flush && max.z - z > flush { faces.try_push(face) } else { Ok(()) }
            })?;
            let section = self.connected((z, seed), &faces, job)?;
            let bounds = section.bounds();
            if section.outline.is_empty() || window.contains(&bounds) {
                return Ok(section);
            } else if is_too_long(bounds.size().max_element()) {
                return Ok(Section { z, outline: Vec::new(), faces: Vec::new() });
            }
            window = window.union(bounds.grown(bounds.size().length()));
        }
    }

    /// Takes the faces whose cuts meet the seed, then those that touch these, then those within their hull, and so on.
    fn connected(&self, (z, seed): (f64, &[DVec2]), faces: &[[DVec3; 3]], job: &Job) -> Result<Section> {
        let (gap, chords) = (self.pair.flush, job.collect(faces.iter().map(|face| self.chord(face, z)))?);
        let index =
            Segments::new(job.collect(chords.iter().map(|it| it.map(|end| end.extend(0.0))))?, gap, job)?;
        let mut section = Section { z, outline: Vec::new(), faces: Vec::new() };
        let (mut is_taken, mut waiting) = (memory::filled(false, faces.len())?, Vec::new());
        loop {
            let (count, hull) =
                (section.faces.len(), if section.faces.is_empty() { seed } else { &section.outline });
            for (at, chord) in chords.iter().enumerate() {
                job.poll_at(64 * at)?;
                if !is_taken[at] && hulls_meet(hull, chord, gap) {
                    is_taken[at] = true;
                    waiting.try_push(at)?;
                }
            }
            while let Some(own) = waiting.pop() {
                section.faces.try_push(faces[own])?;
                index.near(own, job, |other| {
                    if !is_taken[other] && hulls_meet(&chords[own], &chords[other], gap) {
                        is_taken[other] = true;
                        waiting.try_push(other)?;
                    }
                    Ok(())
                })?;
            }
            if section.faces.len() == count {
                return Ok(section);
            }
            section.outline = self.outline_of(&section.faces, z)?;
        }
    }

    /// The hull of the cuts through some faces, which all reach `z`.
    pub fn outline_of(&self, faces: &[[DVec3; 3]], z: f64) -> Result<Vec<DVec2>> {
        let (mut ends, mut outline) =
            (memory::collect(faces.iter().flat_map(|it| self.chord(it, z)))?, Vec::new());
        convex_hull(&mut ends, self.pair.noise, &mut outline).map(|()| outline)
    }

    /// The cut through a face that reaches `z` and does not lie in that plane.
    fn chord(&self, face: &[DVec3; 3], z: f64) -> [DVec2; 2] {
        let heights = face.map(|at| at.z - z).map(|it| if it.abs() > self.pair.flush { it } else { 0.0 });
        let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
            let (start, end) = (heights[from], heights[to]);
            let crosses = start.min(end) < 0.0 && start.max(end) > 0.0;
            let crossing = || face[from].lerp(face[to], start / (start - end));
            if start == 0.0 { Some(face[from]) } else { crosses.then(crossing) }
        });
        let first = ends.next().unwrap_or(face[0]);
        [first, ends.next().unwrap_or(first)].map(DVec3::truncate)
    }

    /// Whether material fills the outline: its faces go round once, and have material between them.
    pub fn is_filled(&self, section: &Section, job: &Job) -> Result<bool> {
        let length = |[from, to]: [DVec2; 2]| from.distance(to);
        let cut: f64 = section.faces.iter().map(|face| length(self.chord(face, section.z))).sum();
        let excess = cut - sides_of(&section.outline).map(length).sum::<f64>();
        let middle = self.axes * hull_centroid(&section.outline).extend(section.z);
        Ok(excess <= self.pair.flush * section.faces.len() as f64
            && self.pair.contains(self.service, middle, job)?)
    }
}

/// Of the service's faces that the piece reaches. Ends, flanges and rungs have smaller faces than the sides do.
fn largest_face(piece: &Piece, (pair, service): (&Pair, usize), job: &Job) -> Result<Option<Facet>> {
    let (mut greatest, mut largest) = (0.0, None);
    for &point in &piece.points {
        job.poll()?;
        pair.faces(service, (&[point], pair.flush), job, |corners @ [a, b, c], _| {
            let size = (b - a).cross(c - a).length_squared();
            if size > greatest
                && let facet = Facet::new(Triangle(corners))
                && facet.has_area()
                && facet.offset_of(point).vector.length() <= pair.flush
            {
                (greatest, largest) = (size, Some(facet));
            }
            Ok(())
        })?;
    }
    Ok(largest)
}
