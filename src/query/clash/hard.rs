//! Whether two elements are a hard clash: they overlap, no short move frees them, and it is more than a bite.
//! Cheap proofs of either side come first.

use super::bite::{Bite, is_a_bite};
use super::collide::{Deepest, collide};
use super::collider::Collider;
use super::depth;
use super::element::Element;
use super::moves::{COST_OF_A_TRY, Moves, Outcome};
use super::obstacle::{Cause, Collision};
use super::tolerance::Gauge;
use crate::error::Result;
use crate::measure::Witness;
use crate::memory;
use crate::work::Work;
use glam::DVec3;

/// What the search for a move may spend before a depth is looked for, and after.
const FIRST_BUDGET: usize = 4 * COST_OF_A_TRY;
const BUDGET: usize = 16384 * COST_OF_A_TRY;
const BUDGET_FOR_A_FACE: usize = 4;
/// Each try goes on for this many pairs of facets, before and after.
const FEW: usize = 16;
const MANY: usize = 1024;
/// The same, to find a depth that says more than that it is over the tolerance.
const BUDGET_FOR_DEPTH: usize = 32 * COST_OF_A_TRY;
/// Shrinking more faces than this costs more than looking for a depth.
const QUICKLY_SHRUNK: usize = 256;

pub struct Hard {
    /// Its length is the depth.
    pub witness: Witness,
    pub is_undecided: bool,
}

/// The instances of two elements, and which of them are near each other.
pub struct Pair<'a> {
    pub sides: [&'a [Collider<'a>]; 2],
    pub near: &'a [[usize; 2]],
    pub gauge: Gauge,
}

impl<'a> Pair<'a> {
    fn contacts(&self) -> Result<Vec<[Collider<'a>; 2]>> {
        memory::collect(self.near.iter().map(|&[a, b]| [self.sides[0][a], self.sides[1][b]]))
    }

    fn faces_of(&self, side: usize) -> usize {
        self.sides[side].iter().map(Collider::len).sum()
    }

    /// The side to shrink. None against a sheet, which could lie in the gap that opens between two solids.
    fn side_to_shrink(&self) -> Option<usize> {
        let may_shrink = |side: &usize| {
            self.sides[*side].iter().any(Collider::has_solids)
                && !self.sides[1 - side].iter().any(|it| it.mesh.has_sheets)
        };
        (0..2).filter(may_shrink).min_by_key(|&side| self.faces_of(side))
    }

    pub fn hard(&self, work: &Work) -> Result<Option<Hard>> {
        let (gauge, mut contacts, side) = (self.gauge, self.contacts()?, self.side_to_shrink());
        let by_depth = || -> Result<_> {
            let witness = depth::deepest(&self.contacts()?, gauge, false, work)?;
            Ok(witness.map(|witness| Hard { witness, is_undecided: false }))
        };
        let is_depth_first = side.is_some_and(|side| self.faces_of(side) > QUICKLY_SHRUNK);
        if is_depth_first && let Some(hard) = by_depth()? {
            return Ok(Some(hard));
        }
        for (pair, side) in contacts.iter_mut().filter_map(|pair| Some((pair, side?))) {
            pair[side] = pair[side].shrunk(gauge.inset(), work)?;
        }
        // A move must clear each obstacle by twice the rounding, unless shrinking has seen to that.
        let rounding = gauge.rounding();
        let radius = gauge.bar() - if side.is_some() { 2.0 * rounding } else { 0.0 };
        let meet =
            |shift, reach, choices| collide(&contacts, Deepest::new(shift, [reach, rounding], choices), work);
        let Some(first) = meet(DVec3::ZERO, radius, FEW)? else { return Ok(None) };

        let mut moves = Moves::new(radius, rounding)?;
        let mut outcome = moves.run(&mut { FIRST_BUDGET }, work, |shift| {
            if shift == DVec3::ZERO { Ok(Some(first)) } else { meet(shift, radius, FEW) }
        })?;
        if let Outcome::Free(_) = outcome {
            return Ok(None);
        } else if !is_depth_first && let Some(hard) = by_depth()? {
            return Ok(Some(hard));
        } else if outcome == Outcome::Open {
            for direction in contact_normals(&first.collision) {
                if meet(direction * radius, radius, 1)?.is_none() {
                    return Ok(None);
                }
            }
            outcome = moves.run(
                &mut (BUDGET + BUDGET_FOR_A_FACE * self.faces_of(0).min(self.faces_of(1))),
                work,
                |shift| meet(shift, radius, MANY),
            )?;
        }
        if let Outcome::Free(_) = outcome {
            return Ok(None);
        }
        let elements = [Element::new(self.sides[0], work)?, Element::new(self.sides[1], work)?];
        let (point, is_undecided) = match is_a_bite([&elements[0], &elements[1]], gauge, work)? {
            Bite::Yes => return Ok(None),
            Bite::No(point) => (point, outcome == Outcome::Open),
            Bite::Undecided => (first.collision.point(), true),
        };
        let widest = contacts.iter().map(|[a, b]| a.hull.overlap(b.hull)).fold(radius, f64::max);
        let mut longer = Moves::new(widest, rounding)?;
        longer.run(&mut { BUDGET_FOR_DEPTH }, work, |shift| meet(shift, widest, MANY))?;
        let length = (longer.lower_bound() - 2.0 * gauge.inset()).max(gauge.limit().midpoint(gauge.bar()));
        Ok(Some(Hard { witness: Witness { length, points: [point; 2] }, is_undecided }))
    }

    /// For duplicates: any volume that they share, however thin.
    pub fn shared_volume(&self, work: &Work) -> Result<Option<Hard>> {
        let gauge = Gauge { tolerance: self.gauge.noise, ..self.gauge };
        let mut contacts = self.contacts()?;
        contacts.retain(|pair| pair.iter().all(Collider::has_solids));
        Ok(depth::deepest(&contacts, gauge, true, work)?.map(|witness| Hard { witness, is_undecided: false }))
    }
}

/// Where fine facets make the search slow, a full move in one of these directions often frees the pair.
fn contact_normals(collision: &Collision) -> impl Iterator<Item = DVec3> {
    let directions = match collision.cause {
        Cause::Facets([a, b]) => [b.normal - a.normal, b.normal, -a.normal, -b.normal, a.normal],
        Cause::Ball { up, .. } => [up, -up, DVec3::ZERO, DVec3::ZERO, DVec3::ZERO],
    };
    directions.into_iter().filter_map(DVec3::try_normalize)
}
