//! How far a point of one surface lies inside the other instance.
//!
//! Each facet is cut into pieces until every piece is outside, or nowhere much deeper than the deepest
//! point found. A piece's centre is the only point that is tested for being inside.

use super::Deepest;
use crate::error::{Result, ended, going_on};
use crate::measure::Polygon;
use crate::measure::{Facet, span};
use crate::query::clash::Witness;
use crate::query::clash::piece::Pieces;
use crate::query::clash::skin::{Foot, Skin};
use crate::work::Work;
use glam::DVec3;
use std::ops::ControlFlow::{Break, Continue};

/// An open mesh can be entered without crossing it, so pieces are sampled down to this share of its size.
const OPENING_SHARE: f64 = 1.0 / 8.0;

struct Burial<'s> {
    host: &'s Skin<'s>,
    deepest: &'s mut Deepest,
    pieces: Pieces,
    work: &'s Work<'s>,
}

pub(super) fn search(guest: &Skin, host: &Skin, deepest: &mut Deepest, work: &Work) -> Result<()> {
    let region = guest.hull.box_of_hull(&host.hull);
    let mut burial = Burial { host, deepest, pieces: Pieces::new(), work };
    ended(guest.meeting(&region, -burial.inset()?, |_, facet| going_on(burial.settle(facet))))
}

impl Burial<'_> {
    /// How far inside the host's hull a point must be to matter.
    fn inset(&self) -> Result<f64> {
        let is_bounded_by_hull = self.deepest.is_hard() && self.host.is_closed(self.work)?;
        Ok(if is_bounded_by_hull { self.deepest.bar() } else { self.deepest.gauge.bar() })
    }

    fn settle(&mut self, facet: &Facet) -> Result<()> {
        let mut inset = self.inset()?;
        let Some(piece) = self.host.hull.clip(Polygon::of(&facet.corners), inset) else { return Ok(()) };
        self.pieces.begin(piece, self.host.facets.len())?;
        let first_floor = self.deepest.floor;
        while !self.deepest.is_final()
            && let Some(mut piece) = self.pieces.take(self.work)?
        {
            if self.deepest.floor > first_floor {
                inset = inset.max(self.inset()?);
                let Some(clipped) = self.host.hull.clip(piece, inset) else { continue };
                piece = clipped;
            }
            let parts = self.divide(&piece, facet)?;
            self.pieces.add(parts.into_iter().flatten())?;
        }
        Ok(())
    }

    /// The parts that a piece must be cut into, or None once it is settled.
    fn divide(&mut self, piece: &Polygon, facet: &Facet) -> Result<Option<[Polygon; 2]>> {
        let centre = piece.centre();
        let foot = match self.host.foot(centre, self.deepest.floor) {
            Some(foot) => foot,
            None if self.is_buried(centre, facet)? => match self.sound(centre, piece, facet)? {
                Some(foot) => foot,
                None => return Ok(None),
            },
            None => return self.divide_outside(piece, centre, facet),
        };
        Ok(piece.carve(&self.host.facets[foot.facet], foot.distance, self.deepest.bar()))
    }

    /// For a point of `facet` that is more than the tolerance from the host's triangles. Across an opening
    /// there are none, so a facet that only covers one, as a slab does under a hollow post, is told by moving it.
    fn is_buried(&self, point: DVec3, facet: &Facet) -> Result<bool> {
        let (step, holds) =
            (facet.normal * self.deepest.gauge.limit(), |point| self.host.contains(point, self.work));
        Ok(holds(point)?
            && (self.host.is_closed(self.work)? || (holds(point + step)? && holds(point - step)?)))
    }

    /// Records the depth of a point that is inside. None if there is no more to find.
    fn sound(&mut self, point: DVec3, piece: &Polygon, facet: &Facet) -> Result<Option<Foot>> {
        let Some(foot) = self.host.foot(point, f64::INFINITY) else {
            // An excerpt with no facets: the depth is past its margin, and a wider one will tell it.
            self.deepest.raise(Witness { length: f64::INFINITY, points: [point; 2] });
            return Ok(None);
        };
        self.record(point, &foot);
        // The deepest point is often a corner, and round numbers read better than a tenth less.
        let away = |corner: &DVec3| (*corner - point).dot(foot.offset.vector);
        let corner =
            piece.corners().iter().max_by(|a, b| away(a).total_cmp(&away(b))).copied().unwrap_or(point);
        if let Some(deeper) = self.host.foot(corner, f64::INFINITY)
            && deeper.distance > self.deepest.floor
            && self.is_buried(corner, facet)?
        {
            self.record(corner, &deeper);
        }
        Ok((!self.deepest.is_final()).then_some(foot))
    }

    fn record(&mut self, point: DVec3, foot: &Foot) {
        self.deepest.raise(Witness { length: foot.distance, points: [point, point - foot.offset.vector] });
    }

    fn divide_outside(&self, piece: &Polygon, centre: DVec3, facet: &Facet) -> Result<Option<[Polygon; 2]>> {
        let rounding = self.deepest.gauge.rounding();
        let region = self.host.hull.box_of(piece.corners());
        let cut = self.host.meeting(&region, 2.0 * rounding, |_, other| {
            match cuts(other, piece, facet, rounding) {
                true => Break(piece.split(|point| other.height_of(point))),
                false => Continue(()),
            }
        });
        if cut.is_break() || self.host.is_closed(self.work)? {
            return Ok(cut.break_value());
        }
        let spoke = piece.spoke(centre);
        let is_small = spoke.length() <= OPENING_SHARE * self.host.hull.bounds.size().length();
        Ok((!is_small).then(|| piece.split(|point| (point - centre).dot(spoke))))
    }
}

/// Whether `other` may meet a piece of `facet`, and has parts of it on both sides.
#[inline]
fn cuts(other: &Facet, piece: &Polygon, facet: &Facet, rounding: f64) -> bool {
    let (low, high) = other.heights_of(piece.corners());
    if low >= -rounding || high <= rounding {
        return false;
    }
    let (low, high) = facet.heights_of(&other.corners);
    if low > 2.0 * rounding || high < -2.0 * rounding {
        return false;
    }
    let (line, origin) = (facet.normal.cross(other.normal), other.corners[0]);
    let ((low, high), (first, last)) =
        (span(piece.corners(), origin, line), span(&other.corners, origin, line));
    low <= last + 2.0 * rounding && first <= high + 2.0 * rounding
}
