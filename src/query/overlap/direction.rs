//! The direction in which a service runs at a piece: the one whose cut is most like a cross-section.

use super::compactness::{is_thin, size_of};
use super::creases::{Crease, are_square, creases};
use super::pair::Pair;
use super::piece::Piece;
use super::sections::{Run, Section};
use super::walls::wall_ahead;
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::{Facet, perpendicular_part};
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

/// Directions with at least this product are one direction to try.
const ALIKE: f64 = 0.99;
/// A cut must have under this share of the size to replace one that was tried before it.
const SMALLER: f64 = 0.9;
/// A service is long if it is this many times its width.
const LONG: f64 = 3.0;
/// The share of a service's size that a cut may fall short of and still span it.
const MARGIN: f64 = 1.0 / 16.0;
/// A section's first point is this many times `flush` from the edges of its face, so that the plane cuts the face.
const INSET: f64 = 64.0;

/// The most compact of the cuts so far.
struct Search<'a> {
    best: Option<(Run<'a>, Section)>,
    size: f64,
    /// How far from its first point a cut is first looked for.
    reach: f64,
}

impl<'a> Search<'a> {
    /// Through a point in the pair's frame. It is empty if it is too long to be the best.
    fn cut(&self, run: &Run, point: DVec3, job: &Job) -> Result<Section> {
        let (point, is_too_long) = (run.local(point), |length: f64| length * length * length > self.size);
        run.section_until((point.z, &[point.truncate()]), self.reach, is_too_long, job)
    }

    fn offer(&mut self, run: Run<'a>, section: Section, is_square: bool, job: &Job) -> Result<()> {
        let limit = SMALLER * self.size;
        let size = size_of(&run, &section, is_square, limit, job)?;
        if size < limit {
            (self.best, self.size) = (Some((run, section)), size);
        }
        Ok(())
    }

    /// An oblique cut may cross a joint. This offers in its place one nearby that is square to all its creases. A taper
    /// has none, and then the cut is offered with one through the middle of a crease.
    fn offer_squared(&mut self, oblique: Run<'a>, section: Section, job: &Job) -> Result<()> {
        let own = creases(&oblique, &section, job)?;
        let is_square = are_square(&own);
        let nearest = own.iter().max_by(|a, b| a.direction().z.total_cmp(&b.direction().z));
        if let Some(crease) = nearest.filter(|_| !is_square)
            && let along = oblique.axes * crease.direction()
            && let Some(up) = perpendicular_part(oblique.axes.y_axis, along).try_normalize()
        {
            let (run, mut middle) =
                (Run { axes: DMat3::from_cols(up.cross(along), up, along), ..oblique }, None);
            // A facet of a bend has room in its middle, and a short leg only at the end away from its mitre.
            for point in places_on(crease.whole(section.size(), &oblique, job)?, &oblique) {
                let section = self.cut(&run, point, job)?;
                if !section.faces.is_empty() && are_square(&creases(&run, &section, job)?) {
                    return self.offer(run, section, true, job);
                }
                middle.get_or_insert(section);
            }
            middle.map_or(Ok(()), |section| self.offer(run, section, false, job))?;
        }
        self.offer(oblique, section, is_square, job)
    }

    /// In the corner of a square elbow the best cut has one plate only, or comes up against the other leg. Farther along
    /// its own leg it is whole.
    fn offer_moved(&mut self, job: &Job) -> Result<()> {
        let Some((run, section)) = &self.best else { return Ok(()) };
        if !is_thin(section) && (run.is_solid(section, job)? || wall_ahead(run, section, job)?.is_none()) {
            return Ok(());
        }
        let (run, mut longest) = (*run, None::<Crease>);
        for crease in creases(&run, section, job)? {
            let whole = crease.whole(2.0 * section.size(), &run, job)?;
            longest = longest.filter(|it| it.length() >= whole.length()).or(Some(whole));
        }
        for point in longest.into_iter().flat_map(|crease| places_on(crease, &run)) {
            let section = self.cut(&run, point, job)?;
            let is_square = are_square(&creases(&run, &section, job)?);
            self.offer(run, section, is_square, job)?;
        }
        Ok(())
    }
}

/// The middle of a crease and a point near each end, in the pair's frame.
fn places_on(Crease { from, to }: Crease, run: &Run) -> [DVec3; 3] {
    let inset = INSET * run.pair.flush;
    [from.midpoint(to), from.move_towards(to, inset), to.move_towards(from, inset)].map(|at| run.axes * at)
}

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
        let mut tried = ArrayVec::<DVec3, 7>::new();
        let mut search = Search { best: None, size: f64::INFINITY, reach: bounds.size().length() };
        let in_face = edges.into_iter().chain(edges.map(|edge| edge.cross(facet.normal)));
        let inward = is_deep.then_some((-facet.normal, edges[0], facet.corners[0]));
        for (along, up, start) in in_face.map(|along| (along, facet.normal, start)).chain(inward) {
            if tried.iter().all(|other| other.dot(along).abs() < ALIKE) {
                tried.push(along);
                let axes = DMat3::from_cols(up.cross(along), up, along);
                let run = Self { pair, service, axes, caps: &[] };
                let section = search.cut(&run, start, job)?;
                if up != facet.normal && !run.is_solid(&section, job)? {
                    continue;
                } else if is_a_rail && run.is_profile(&section, job)? {
                    return Ok(Some((run, section)));
                }
                search.offer_squared(run, section, job)?;
            }
        }
        search.offer_moved(job)?;
        Ok(search.best)
    }

    /// Whether the service is long and straight: this cut spans all its width and height, and so do those near its ends.
    pub fn is_profile(&self, section: &Section, job: &Job) -> Result<bool> {
        let whole = self.pair.extent(self.service, self.axes);
        let least = whole.size().truncate() * (1.0 - MARGIN);
        let spans = |section: &Section| least.cmple(section.bounds().size().truncate()).all();
        let spans_at = |share: f64| self.section_across(&whole, share, job).map(|it| spans(&it));
        Ok(whole.size().z >= LONG * least.max_element()
            && spans(section)
            && spans_at(MARGIN)?
            && spans_at(1.0 - MARGIN)?)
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
