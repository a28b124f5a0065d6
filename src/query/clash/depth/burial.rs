//! How far a point of one surface lies inside the other instance.
//!
//! Each facet is cut into pieces until every piece is outside, or nowhere much deeper than the deepest
//! point found. A piece's centre is the only point that is tested for being inside.

use super::bounds::Deepest;
use crate::error::Result;
use crate::measure::{Facet, Polygon, Witness};
use crate::mesh::Face;
use crate::query::clash::collider::{Collider, Foot, stop_if};
use crate::query::clash::piece::{Pieces, cuts};
use crate::query::clash::scan::{Tally, scan};
use crate::work::Work;
use glam::DVec3;

#[derive(Clone)]
struct Burial<'a> {
    host: &'a Collider<'a>,
    deepest: Deepest,
    pieces: Pieces,
    /// The host's facet that served last, which often serves the next piece too.
    latest: Option<Facet>,
}

impl Tally for Burial<'_> {
    fn is_final(&self) -> bool {
        self.deepest.is_final()
    }

    fn absorb(&mut self, copy: Self) {
        self.deepest.absorb(copy.deepest);
    }
}

pub(super) fn search(guest: &Collider, host: &Collider, deepest: &mut Deepest, work: &Work) -> Result<()> {
    if !host.has_solids() {
        return Ok(());
    }
    let mut burial = Burial { host, deepest: *deepest, pieces: Pieces::default(), latest: None };
    scan(
        (guest, &guest.around_other(host, DVec3::ZERO, -deepest.bar())),
        &mut burial,
        work,
        |face, burial, work| {
            if guest.face(face).is_surface() { burial.settle(guest, face, work) } else { Ok(()) }
        },
    )?;
    if let Some(mut witness) = burial.deepest.found.filter(|_| burial.deepest.floor > deepest.floor) {
        // The way out of the host is given only if it ends at the overlap.
        if !guest.reaches(witness.points[1], deepest.gauge.noise, work)? {
            witness.points[1] = witness.points[0];
        }
        deepest.raise(witness);
    }
    Ok(())
}

impl Burial<'_> {
    fn settle(&mut self, guest: &Collider, face: usize, work: &Work) -> Result<()> {
        let (hull, first_floor) = (self.host.hull, self.deepest.floor);
        let Some(piece) = hull.clip(Polygon::of(&guest.corners(face)), self.deepest.bar()) else {
            return Ok(());
        };
        if self.latest.is_some_and(|latest| piece.is_within(&latest, self.deepest.bar())) {
            return Ok(());
        }
        let facet = guest.facet(face);
        self.pieces.begin(piece, self.host.len())?;
        while !self.is_final()
            && let Some(mut piece) = self.pieces.take(work)?
        {
            if self.deepest.floor > first_floor {
                let Some(clipped) = hull.clip(piece, self.deepest.bar()) else { continue };
                piece = clipped;
            }
            let parts = self.divide(&piece, &facet, work)?;
            self.pieces.add(parts.into_iter().flatten())?;
        }
        Ok(())
    }

    /// The parts that a piece must be cut into, or None once it is settled.
    fn divide(&mut self, piece: &Polygon, facet: &Facet, work: &Work) -> Result<Option<[Polygon; 2]>> {
        let (centre, near) = (piece.centre(), self.deepest.floor.midpoint(self.deepest.bar()));
        let foot = match self.host.foot(centre, [near; 2], Face::is_surface, work)? {
            Some(foot) => foot,
            None if self.host.contains(centre, work)? => match self.sound(centre, piece, work)? {
                Some(foot) => foot,
                None => return Ok(None),
            },
            None => return self.divide_outside(piece, facet, work),
        };
        self.latest = Some(foot.facet);
        Ok(piece.carve(&foot.facet, foot.distance, self.deepest.bar()))
    }

    /// Records the depth of a point that is inside. None if there is no more to find.
    fn sound(&mut self, point: DVec3, piece: &Polygon, work: &Work) -> Result<Option<Foot>> {
        let Some(foot) = self.host.nearest(point, work)? else { return Ok(None) };
        self.record(point, &foot);
        // The deepest point is often a corner, and round numbers read better than a tenth less.
        let away = |corner: &DVec3| (*corner - point).dot(foot.offset.vector);
        let corner =
            piece.corners().iter().max_by(|a, b| away(a).total_cmp(&away(b))).copied().unwrap_or(point);
        if let Some(deeper) = self.host.nearest(corner, work)?
            && deeper.distance > self.deepest.floor
            && self.host.contains(corner, work)?
        {
            self.record(corner, &deeper);
        }
        Ok((!self.is_final()).then_some(foot))
    }

    fn record(&mut self, point: DVec3, foot: &Foot) {
        self.deepest.raise(Witness { length: foot.distance, points: [point, point - foot.offset.vector] });
    }

    fn divide_outside(&self, piece: &Polygon, facet: &Facet, work: &Work) -> Result<Option<[Polygon; 2]>> {
        let (rounding, mut halves) = (self.deepest.gauge.rounding(), None);
        self.host.meeting(&self.host.around(piece.corners(), 0.0), work, |other| {
            let other = self.host.facet(other);
            if cuts(&other, piece, facet, rounding) {
                halves = Some(piece.split(|point| other.height_of(point)));
            }
            stop_if(halves.is_some())
        })?;
        Ok(halves)
    }
}
