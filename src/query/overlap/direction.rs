//! The direction in which a service runs at a piece: the one whose cut is most like a cross-section.

use super::mouths::{faces_among, mouths};
use super::pair::Pair;
use super::piece::Piece;
use super::sections::{Run, Section, projected};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, hulls_meet, least_rectangle, sides_of};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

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
/// A doubtful cut that grows abruptly counts as this many times as long.
const ABRUPT: f64 = 8.0;
/// A face is square to the run if its normal has at least this product with it.
const SQUARE: f64 = 0.999;
/// The same, from a cut along a thin wall. In a bend, the floor's facets are askew to such a cut.
const NEARLY_SQUARE: f64 = 0.9;
/// A service is long if it is this many times its width.
const LONG: f64 = 3.0;
/// A section's first point is this many times `flush` from the edges of its face, so that the plane cuts the face.
const INSET: f64 = 64.0;

impl<'a> Run<'a> {
    /// The direction along the piece's largest face that gives the least section, and that section.
    pub fn at(
        piece: &Piece,
        (pair, service): (&'a Pair, usize),
        job: &Job,
    ) -> Result<Option<(Self, Section)>> {
        let facet = largest_face_at(piece, (pair, service), job)?;
        facet.map_or(Ok(None), |facet| Self::along((&facet, false), piece, (pair, service), job))
    }

    /// The same for any face, where that is nearest to the piece. If the face `is_a_rail`, the cut across a whole straight
    /// tray wins outright.
    pub fn along(
        (facet, is_a_rail): (&Facet, bool),
        piece: &Piece,
        (pair, service): (&'a Pair, usize),
        job: &Job,
    ) -> Result<Option<(Self, Section)>> {
        let bounds = Bounds::around(piece.points.iter().copied());
        let nearest = bounds.centre() - facet.offset_of(bounds.centre()).vector;
        let start = nearest.move_towards(facet.centroid(), INSET * pair.flush);
        // The longest edge is often a diagonal, and the next runs along the service.
        let mut edges = facet.edges().map(|[from, to]| to - from);
        edges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        // A face with deep material behind it may be the end of a solid.
        let is_deep =
            pair.contains(service, facet.centroid() - facet.normal * edges[0].length() / 2.0, job)?;
        let edges = [1, 2, 0].map(|at| edges[at].normalize());
        let host = (pair, 1 - service);
        let (normals, areas) = faces_among(&mouths(piece, host, job)?, host, job)?;
        let greatest = areas.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let (mut tried, mut best) = (ArrayVec::<DVec3, 7>::new(), (f64::INFINITY, None));
        let in_face = edges.into_iter().chain(edges.map(|edge| edge.cross(facet.normal)));
        let inward = is_deep.then_some((-facet.normal, edges[0], facet.corners[0]));
        for (along, up, start) in in_face.map(|along| (along, facet.normal, start)).chain(inward) {
            if tried.iter().all(|other| other.dot(along).abs() < ALIKE) {
                tried.push(along);
                let axes = DMat3::from_cols(up.cross(along), up, along);
                let run = Self { pair, service, axes, caps: &[] };
                let (point, reach) = (run.local(start), bounds.size().length());
                let is_too_long = |length: f64| length * length * length > best.0;
                let section = run.section_until((point.z, &[point.truncate()]), reach, is_too_long, job)?;
                if up != facet.normal && !run.is_solid(&section, job)? {
                    continue;
                } else if is_a_rail && run.is_profile(&section, job)? {
                    return Ok(Some((run, section)));
                }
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
        let growth = if (trust < 1.0 || width < DETAIL * length) && self.face_ahead(section, job)?.is_some() {
            ABRUPT
        } else {
            1.0
        };
        // The faces of a cross-section go along the run. An oblique cut is fatter, and could else be the lesser.
        let long = section.faces.iter().zip(&chords).filter(|(_, [from, to])| from.distance(*to) > gap);
        let slant = long.map(|(&face, _)| Triangle(face).normal().z.abs()).fold(0.0, f64::max);
        let weighed =
            growth * length / (trust.max(LEAST_TRUST) * ((1.0 - slant) * (1.0 - slant)).max(LEAST_TRUST));
        Ok(weighed * weighed * weighed * length / width)
    }

    /// The largest face that is square to the run and spreads out from the cut, where the cut's own faces lead. A cut along
    /// one wall of a tray comes to the floor in that way. A cross-section only ends, or turns by degrees.
    pub fn face_ahead(&self, section: &Section, job: &Job) -> Result<Option<Facet>> {
        let (Bounds { min, max }, sides) = (section.bounds(), least_rectangle(&section.outline).1);
        let length = sides.max_element();
        let square = if sides.min_element() < DETAIL * length { NEARLY_SQUARE } else { SQUARE };
        let own = Bounds::around(section.faces.iter().flatten().copied()).grown(length);
        let (column, mut largest) =
            (Bounds { min: min.with_z(own.min.z), max: max.with_z(own.max.z) }, (0.0, None));
        self.faces(self.service, &column, job, |face| {
            let (seen, doubled) = projected(face);
            if doubled > largest.0
                && Triangle(face).normal().z.abs() > square
                && (own.min.z..own.max.z).contains(&face[0].z)
                && hulls_meet(&section.outline, &seen, self.pair.flush)
                && seen.iter().any(|&corner| !hulls_meet(&section.outline, &[corner], DETAIL * length))
            {
                largest = (doubled, Some(Facet::new(Triangle(face.map(|at| self.axes * at)))));
            }
            Ok(())
        })?;
        Ok(largest.1)
    }

    /// Whether the service is long and straight: this cut spans all its width and height, and so do those near its ends.
    pub fn is_profile(&self, section: &Section, job: &Job) -> Result<bool> {
        let whole = self.pair.extent(self.service, self.axes);
        let least = whole.size().truncate() * (1.0 - DETAIL);
        let spans = |section: &Section| least.cmple(section.bounds().size().truncate()).all();
        let all = [whole.min, whole.min.with_x(whole.max.x), whole.max, whole.max.with_x(whole.min.x)]
            .map(DVec3::truncate);
        let spans_at =
            |share: f64| self.section(whole.min.lerp(whole.max, share).z, &all, job).map(|it| spans(&it));
        Ok(whole.size().z >= LONG * least.max_element()
            && spans(section)
            && spans_at(DETAIL)?
            && spans_at(1.0 - DETAIL)?)
    }
}

/// Of the service's faces that the piece reaches. Ends, flanges and rungs have smaller faces than the sides do.
fn largest_face_at(piece: &Piece, (pair, service): (&Pair, usize), job: &Job) -> Result<Option<Facet>> {
    let (mut greatest, mut largest) = (0.0, None);
    for &point in &piece.points {
        job.poll()?;
        pair.faces(service, (&[point], pair.flush), job, |corners @ [a, b, c], _| {
            let size = (b - a).cross(c - a).length_squared();
            if size > greatest
                && let facet = Facet::new(Triangle(corners))
                && facet.has_area()
                && facet.distance_to(point) <= pair.flush
            {
                (greatest, largest) = (size, Some(facet));
            }
            Ok(())
        })?;
    }
    Ok(largest)
}
