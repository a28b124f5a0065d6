//! Whether an overlap is only a bite, which shaving would free.
//!
//! Shaving is taken as a move that may differ from place to place. Each piece of either surface that lies in
//! the other element must come free by a short move, together with all that is within a little more than that
//! move's length of it. The margin keeps two neighbouring places from leaving on opposite sides of a wall.

use super::Gauge;
use super::collider::{Collider, stop_if};
use super::element::Element;
use super::moves::{COST_OF_A_TRY, Outcome};
use super::neighbourhood::Neighbourhood;
use super::obstacle::Collision;
use super::piece::{Pieces, cuts};
use crate::error::Result;
use crate::exact::Bounds;
use crate::measure::{Facet, Polygon};
use crate::mesh::Kind;
use crate::work::Work;
use glam::DVec3;

/// The margin round a piece, over the longest move that is tried for it.
const MARGIN: f64 = 1.25;
/// A move within the noise needs no thickness, if it frees all within this many times the noise.
const FLUSH_MARGIN: f64 = 4096.0;
/// Shaving may take this share of the material's thickness, and a hundredth more for rounding.
const SHARE_OF_THICKNESS: f64 = 0.2525;
/// What the search may spend: at first, and in addition for each face that it meets.
const BUDGET: usize = 32768 * COST_OF_A_TRY;
const BUDGET_FOR_A_FACE: usize = 64 * COST_OF_A_TRY;
/// A piece that needs more is halved.
const BUDGET_FOR_A_PIECE: usize = 64 * COST_OF_A_TRY;
const BUDGET_FOR_A_POINT: usize = 4096 * COST_OF_A_TRY;

#[derive(Clone, Copy, PartialEq)]
pub enum Bite {
    Yes,
    /// With a point of the overlap that shaving does not free.
    No(DVec3),
    Undecided,
}

/// The longest move to try, and the margin for it.
#[derive(Clone, Copy, PartialEq)]
struct Scale {
    radius: f64,
    margin: f64,
}

struct Search<'a> {
    /// The element whose surface is examined comes first.
    elements: [&'a Element<'a>; 2],
    gauge: Gauge,
    /// The one that served last, if any has.
    scale: Scale,
    has_served: bool,
    budget: usize,
    work: &'a Work<'a>,
}

pub fn is_a_bite(elements: [&Element; 2], gauge: Gauge, work: &Work) -> Result<Bite> {
    let scale = Scale { radius: gauge.bar(), margin: MARGIN * gauge.bar() };
    let (mut search, mut pieces, mut verdict) = (
        Search { elements, gauge, scale, has_served: false, budget: BUDGET, work },
        Pieces::default(),
        Bite::Yes,
    );
    for _ in 0..2 {
        let [own, other] = search.elements;
        for guest in own.colliders {
            let regions = other.colliders.iter().map(|host| guest.around_other(host, DVec3::ZERO, 0.0));
            guest.meeting(&Bounds::enclosing(regions), work, |face| {
                verdict = search.examine(guest, face, &mut pieces)?;
                stop_if(verdict != Bite::Yes)
            })?;
            if verdict != Bite::Yes {
                return Ok(verdict);
            }
        }
        search.elements.reverse();
    }
    Ok(verdict)
}

impl Search<'_> {
    fn examine(&mut self, guest: &Collider, face: usize, pieces: &mut Pieces) -> Result<Bite> {
        let (facet, is_sheet) = (guest.facet(face), guest.face(face).kind == Kind::Sheet);
        let (host, rounding, work) = (self.elements[1], self.gauge.rounding(), self.work);
        let whole = Polygon::of(&facet.corners);
        if !is_sheet && whole.width() <= rounding {
            // Its normal means nothing, and the faces beside it answer for it.
            return Ok(Bite::Yes);
        }
        self.budget += BUDGET_FOR_A_FACE;
        // Which is inside is asked a little within the solid, or on both sides of a sheet, so flush faces are not.
        let (step, depth) = (facet.normal * self.gauge.inset(), self.gauge.inset() / 2.0);
        let (buries, mut inside, mut is_near) =
            (|point| host.buries(point, depth, work), Pieces::default(), false);
        host.meeting(&facet.corners, rounding, work, |collider, other| {
            is_near = true;
            if is_sheet && collider.face(other).kind == Kind::Sheet {
                let other = collider.facet(other);
                if Collision::of_facets(&facet, &other, DVec3::ZERO, -rounding).is_some() {
                    inside.add([other.touched_by(whole.clone(), 2.0 * rounding)])?;
                }
            }
            stop_if(!is_sheet)
        })?;
        pieces.begin(whole, usize::MAX)?;
        loop {
            while let Some(piece) = inside.take(work)? {
                let verdict = self.shave(&piece, &facet, &mut inside)?;
                if verdict != Bite::Yes {
                    return Ok(verdict);
                }
            }
            let Some(piece) = pieces.take(work)? else { return Ok(Bite::Yes) };
            let mut halves = None;
            if is_near {
                host.meeting(piece.corners(), rounding, work, |collider, other| {
                    let other = collider.facet(other);
                    if cuts(&other, &piece, &facet, rounding) {
                        halves = Some(piece.split(|point| other.height_of(point)));
                    }
                    stop_if(halves.is_some())
                })?;
            }
            let centre = piece.centre();
            if let Some(halves) = halves {
                let Some(left) = self.budget.checked_sub(1) else { return Ok(Bite::Undecided) };
                self.budget = left;
                pieces.add(halves)?;
            } else if buries(centre - step)? && (!is_sheet || buries(centre + step)?) {
                inside.add([piece])?;
            }
        }
    }

    /// The verdict on a piece that lies in the other element, but for any parts that it leaves `waiting`.
    fn shave(&mut self, piece: &Polygon, facet: &Facet, waiting: &mut Pieces) -> Result<Bite> {
        let (centre, before) = (piece.centre(), self.has_served.then_some(self.scale));
        if self.has_served && self.frees(piece.corners(), centre, facet, BUDGET_FOR_A_PIECE)? == Some(true) {
            return Ok(Bite::Yes);
        }
        let (gauge, mut is_sure, mut is_free) = (self.gauge, true, false);
        // A narrower margin serves where other contacts crowd this one.
        let radii = std::iter::successors(Some(gauge.bar()), |radius| {
            Some(radius / 2.0).filter(|&half| half > 2.0 * gauge.inset())
        });
        let flush = Scale { radius: gauge.noise, margin: FLUSH_MARGIN * gauge.noise };
        for scale in radii.map(|radius| Scale { radius, margin: MARGIN * radius }).chain([flush]) {
            self.scale = scale;
            let outcome = self.frees(&[centre], centre, facet, BUDGET_FOR_A_POINT)?;
            (is_sure, is_free) = (is_sure && outcome.is_some(), outcome == Some(true));
            if is_free {
                break;
            }
        }
        if !is_free {
            return Ok(if is_sure { Bite::No(centre) } else { Bite::Undecided });
        }
        self.has_served = true;
        let spoke = piece.spoke(centre);
        let is_settled = spoke.length() <= self.scale.margin / 64.0 + gauge.noise
            || (Some(self.scale) != before
                && self.frees(piece.corners(), centre, facet, BUDGET_FOR_A_PIECE)? == Some(true));
        if !is_settled {
            waiting.add(piece.split(|point| (point - centre).dot(spoke)))?;
        }
        Ok(Bite::Yes)
    }

    /// Whether a move at the present scale frees a piece, and the material is thick enough. None if undecided.
    fn frees(&mut self, piece: &[DVec3], centre: DVec3, facet: &Facet, most: usize) -> Result<Option<bool>> {
        let (Scale { radius, margin }, gauge) = (self.scale, self.gauge);
        let near = Neighbourhood::new(
            self.elements,
            (piece, facet.normal),
            [margin, radius, gauge.rounding()],
            self.work,
        )?;
        let given = most.min(self.budget);
        let mut left = given;
        let outcome = near.shortest_move(&mut left, self.work)?;
        self.budget -= given - left;
        let Outcome::Free(shift) = outcome else { return Ok((outcome == Outcome::Blocked).then_some(false)) };
        let (direction, length) = shift.normalize_and_length();
        if length <= gauge.noise && margin >= FLUSH_MARGIN * gauge.noise {
            return Ok(Some(true));
        }
        let (needed, line) =
            (length / SHARE_OF_THICKNESS, (centre - facet.normal * gauge.inset(), direction));
        let mut thickness = 0.0;
        for element in self.elements.into_iter().rev() {
            thickness += element.thickness(line, [gauge.noise, length, needed + length], self.work)?;
            if thickness >= needed || element.has_rim_near(centre, gauge.bar(), self.work)? {
                return Ok(Some(true));
            }
        }
        Ok(Some(false))
    }
}
