//! Whether an overlap is only a bite, which shaving would free.
//!
//! Shaving is taken as a move that may differ from place to place. Each piece of either surface that lies in
//! the other element must come free by a short move, together with all that is within a little more than that
//! move's length of it. The margin keeps two neighbouring places from leaving on opposite sides of a wall.

use super::collider::{Collider, stop_if};
use super::element::Element;
use super::moves::{COST_OF_A_TRY, Moves, Outcome};
use super::neighbourhood::Neighbourhood;
use super::obstacle::Collision;
use super::piece::{Pieces, cuts};
use super::thickness::may_shave;
use super::tolerance::Gauge;
use crate::error::{Error, Result};
use crate::exact::Bounds;
use crate::measure::{Facet, Polygon, across, span};
use crate::mesh::Kind;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::DVec3;

/// The margin round a piece, over the longest move that is tried for it.
const MARGIN: f64 = 1.25;
/// A move within the noise needs no thickness, if it frees all within this many times the noise.
const FLUSH_MARGIN: f64 = 4096.0;
/// Corners are tried this share of the way out from a piece's centre.
const NEAR_A_CORNER: f64 = 0.984;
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
    /// Whether the margin is taken of the other element, as where it pinches a thin plate from both sides.
    is_reversed: bool,
}

/// A piece of a facet, or a point of it, with what may be spent on it at one scale.
#[derive(Clone, Copy)]
struct Spot<'s> {
    corners: &'s [DVec3],
    centre: DVec3,
    facet: &'s Facet,
    budget: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    Shaved,
    /// The shortest move is this long, which is too long for the margin.
    Needs(f64),
    TooThin,
    Blocked,
    Open,
}

struct Search<'a> {
    /// The element whose surface is examined comes first.
    elements: [&'a Element<'a>; 2],
    gauge: Gauge,
    /// The move that served last, which often serves the next piece too.
    latest: Option<(Scale, DVec3)>,
    budget: usize,
    work: &'a Work<'a>,
}

pub fn is_a_bite(elements: [&Element; 2], gauge: Gauge, work: &Work) -> Result<Bite> {
    let (mut search, mut pieces, mut verdict) =
        (Search { elements, gauge, latest: None, budget: BUDGET, work }, Pieces::default(), Bite::Yes);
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
                    inside.add([whole.clone().near(&other, 2.0 * rounding)])?;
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
        let (centre, before) = (piece.centre(), self.latest.map(|(scale, _)| scale));
        let whole = Spot { corners: piece.corners(), centre, facet, budget: BUDGET_FOR_A_PIECE };
        if let Some(scale) = before
            && self.attempt(whole, scale)? == Attempt::Shaved
        {
            return Ok(Bite::Yes);
        }
        // What shaving cannot free shows at the centre or at a corner, sooner or later.
        let mut shifts = ArrayVec::<DVec3, 17>::new();
        for point in [centre].iter().chain(piece.scaled(centre, NEAR_A_CORNER).corners()) {
            let spot = Spot {
                corners: std::slice::from_ref(point),
                centre: *point,
                facet,
                budget: BUDGET_FOR_A_POINT,
            };
            let verdict = self.shave_point(spot)?;
            let Some((scale, shift)) = self.latest.filter(|_| verdict == Bite::Yes) else {
                return Ok(verdict);
            };
            if shifts.is_empty() && self.widen(whole, scale)? == Attempt::Shaved {
                return Ok(verdict);
            }
            shifts.push(shift);
        }
        // Parting places that need different moves cuts a long strip along its length, and so only once.
        let differences = shifts.iter().flat_map(|&a| shifts.iter().map(move |&b| a - b));
        let widest =
            differences.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let apart =
            Some(across(widest, facet.normal)).filter(|apart| apart.length() > shifts[0].length() / 2.0);
        let is_long = |way: &DVec3| {
            let (low, high) = span(piece.corners(), centre, way.normalize_or_zero());
            high - low > self.gauge.bar() / 4.0
        };
        if let Some(way) = apart.into_iter().chain([piece.spoke(centre)]).find(is_long) {
            waiting.add(piece.split(|point| (point - centre).dot(way)))?;
        }
        Ok(Bite::Yes)
    }

    /// The widest margin mostly serves. Where other contacts crowd this one, the margin is grown from nothing.
    fn shave_point(&mut self, spot: Spot) -> Result<Bite> {
        let (gauge, mut verdict) = (self.gauge, Bite::No(spot.centre));
        let flush = Scale { radius: gauge.noise, margin: FLUSH_MARGIN * gauge.noise, is_reversed: false };
        let (widest, narrowest) = (
            self.scale_for(f64::INFINITY, false),
            [false, true].map(|way| self.scale_for(4.0 * gauge.inset(), way)),
        );
        let latest = self.latest.map(|(scale, _)| scale).filter(|&scale| scale != widest);
        for (scale, may_widen) in latest
            .into_iter()
            .chain([widest, flush])
            .map(|it| (it, false))
            .chain(narrowest.map(|it| (it, true)))
        {
            match if may_widen { self.widen(spot, scale)? } else { self.attempt(spot, scale)? } {
                Attempt::Shaved => return Ok(Bite::Yes),
                Attempt::Open => verdict = Bite::Undecided,
                _ => {}
            }
        }
        Ok(verdict)
    }

    /// Moves are tried a little past those that the margin allows, to learn what margin is needed.
    fn scale_for(&self, margin: f64, is_reversed: bool) -> Scale {
        let longest = self.gauge.bar();
        Scale { radius: (1.5 * margin).min(longest), margin: margin.min(MARGIN * longest), is_reversed }
    }

    /// Widens the margin until it suits the move that it needs. A piece that is blocked is better halved.
    fn widen(&mut self, spot: Spot, mut scale: Scale) -> Result<Attempt> {
        loop {
            let attempt = self.attempt(spot, scale)?;
            let margin = match attempt {
                Attempt::Needs(length) => 1.03 * MARGIN * length,
                Attempt::Blocked if spot.corners.len() == 1 && scale.radius < self.gauge.bar() => {
                    MARGIN * scale.radius
                }
                Attempt::TooThin if spot.corners.len() == 1 => 2.0 * scale.margin,
                _ => return Ok(attempt),
            };
            let wider = self.scale_for(margin, scale.is_reversed);
            if wider.margin <= scale.margin {
                return Ok(attempt);
            }
            scale = wider;
        }
    }

    /// Looks for a move at this scale that frees a piece, and that the material is thick enough for.
    fn attempt(&mut self, spot: Spot, scale: Scale) -> Result<Attempt> {
        let Spot { corners: piece, centre, facet, budget: most } = spot;
        let (Scale { radius, margin, is_reversed }, gauge, [own, other], work) =
            (scale, self.gauge, self.elements, self.work);
        let Some(budget) = self.budget.checked_sub(COST_OF_A_TRY) else { return Ok(Attempt::Open) };
        self.budget = budget;
        let elements = if is_reversed { [other, own] } else { [own, other] };
        let near =
            Neighbourhood::new(elements, (piece, facet.normal), [margin, radius, gauge.rounding()], work)?;
        let corners = piece.iter().filter(|_| piece.len() > 1).map(|&at| centre.lerp(at, NEAR_A_CORNER));
        let samples: ArrayVec<_, 17> =
            corners.chain([centre]).map(|at| at - facet.normal * gauge.inset()).collect();
        let is_allowed =
            |shift: DVec3| match shift.length() <= gauge.noise && margin >= FLUSH_MARGIN * gauge.noise {
                true => Ok(true),
                false => may_shave([own, other], &samples, shift, gauge, work),
            };
        let longest = radius.min(margin / MARGIN * (1.0 + f64::EPSILON));
        let serves = |shift: DVec3| {
            Ok::<_, Error>(
                shift.length() <= longest && near.collide(shift, work)?.is_none() && is_allowed(shift)?,
            )
        };
        if let Some((_, shift)) = self.latest.filter(|latest| latest.0 == scale)
            && serves(shift)?
        {
            return Ok(Attempt::Shaved);
        }
        let mut left = most.min(budget);
        let outcome =
            Moves::new(radius, gauge.rounding())?.run(&mut left, work, |shift| near.collide(shift, work))?;
        self.budget -= most.min(budget) - left;
        let shortest = match outcome {
            Outcome::Free(shift) if shift.length() > longest => return Ok(Attempt::Needs(shift.length())),
            Outcome::Free(shift) => shift,
            Outcome::Blocked => return Ok(Attempt::Blocked),
            Outcome::Open => return Ok(Attempt::Open),
        };
        let mut found = is_allowed(shortest)?.then_some(shortest);
        // A thin wall that pokes through at a slant is trimmed along itself, which is a longer way.
        for along in near.normals().filter_map(|normal| across(shortest, normal).try_normalize()) {
            let shift = along * (shortest.length_squared() / along.dot(shortest) * (1.0 + 1.0 / 256.0));
            if found.is_none() && serves(shift)? {
                found = Some(shift);
            }
        }
        self.latest = found.map(|shift| (scale, shift)).or(self.latest);
        Ok(if found.is_some() { Attempt::Shaved } else { Attempt::TooThin })
    }
}
