//! The deepest point of one surface inside the other instance, by branch and bound.
//!
//! Each facet is cut into pieces until every piece is outside, or nowhere much deeper than the deepest point
//! found. A piece's centre is the only point that is tested for being inside.

use super::bounds::DepthBounds;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, Polygon, Witness};
use crate::mesh::Face;
use crate::query::clash::collider::{ClosestPoint, Collider, stop_if};
use crate::query::clash::piece::{Pieces, cuts};
use crate::query::clash::scan::{Reduction, scan};
use glam::DVec3;

#[derive(Clone)]
struct Penetration<'a> {
    target: &'a Collider<'a>,
    deepest: DepthBounds,
    pieces: Pieces,
    /// The target's last closest facet, which is often enough to prune the next piece too.
    latest: Option<Facet>,
}

impl Reduction for Penetration<'_> {
    fn is_final(&self) -> bool {
        self.deepest.is_final()
    }

    fn merge(&mut self, copy: Self) {
        self.deepest.merge(copy.deepest);
    }
}

pub(super) fn search(
    scanned: &Collider,
    target: &Collider,
    deepest: &mut DepthBounds,
    job: &Job,
) -> Result<()> {
    if !target.has_solids() {
        return Ok(());
    }
    let mut penetration = Penetration { target, deepest: *deepest, pieces: Pieces::default(), latest: None };
    scan(
        (scanned, &scanned.around_other(target, DVec3::ZERO, -deepest.prune_limit())),
        &mut penetration,
        job,
        |face, penetration, job| {
            if scanned.face(face).is_surface() { penetration.search_face(scanned, face, job) } else { Ok(()) }
        },
    )?;
    if let Some(mut witness) =
        penetration.deepest.found.filter(|_| penetration.deepest.min_depth > deepest.min_depth)
    {
        // The closest point on the target's surface is reported only if it lies in the overlap.
        if !scanned.reaches(witness.points[1], deepest.tolerances.noise, job)? {
            witness.points[1] = witness.points[0];
        }
        deepest.raise(witness);
    }
    Ok(())
}

impl Penetration<'_> {
    fn search_face(&mut self, scanned: &Collider, face: usize, job: &Job) -> Result<()> {
        let (oriented_box, first_min_depth) = (self.target.oriented_box, self.deepest.min_depth);
        let Some(piece) = oriented_box.clip(Polygon::of(&scanned.corners(face)), self.deepest.prune_limit())
        else {
            return Ok(());
        };
        if self.latest.is_some_and(|latest| piece.is_within(&latest, self.deepest.prune_limit())) {
            return Ok(());
        }
        let facet = scanned.facet(face);
        self.pieces.begin(piece, self.target.len())?;
        while !self.is_final()
            && let Some(mut piece) = self.pieces.take(job)?
        {
            if self.deepest.min_depth > first_min_depth {
                let Some(clipped) = oriented_box.clip(piece, self.deepest.prune_limit()) else { continue };
                piece = clipped;
            }
            let parts = self.divide(&piece, &facet, job)?;
            self.pieces.add(parts.into_iter().flatten())?;
        }
        Ok(())
    }

    /// The parts that a piece must be cut into, or None once it is settled.
    fn divide(&mut self, piece: &Polygon, facet: &Facet, job: &Job) -> Result<Option<[Polygon; 2]>> {
        let (centre, near) = (piece.centre(), self.deepest.min_depth.midpoint(self.deepest.prune_limit()));
        let closest = match self.target.closest_point(centre, [near; 2], Face::is_surface, job)? {
            Some(closest) => closest,
            None if self.target.contains(centre, job)? => match self.record_depth(centre, piece, job)? {
                Some(closest) => closest,
                None => return Ok(None),
            },
            None => return self.divide_outside(piece, facet, job),
        };
        self.latest = Some(closest.facet);
        Ok(piece.split_beyond(&closest.facet, closest.distance, self.deepest.prune_limit()))
    }

    /// Records the depth of a point that is inside. None if there is no more to find.
    fn record_depth(&mut self, point: DVec3, piece: &Polygon, job: &Job) -> Result<Option<ClosestPoint>> {
        let Some(closest) = self.target.nearest(point, job)? else { return Ok(None) };
        self.record(point, &closest);
        // The deepest point is often a corner, so trying one tends to give the true depth and not 90% of it.
        let away = |corner: &DVec3| (*corner - point).dot(closest.offset.vector);
        let corner =
            piece.corners().iter().max_by(|a, b| away(a).total_cmp(&away(b))).copied().unwrap_or(point);
        if let Some(deeper) = self.target.nearest(corner, job)?
            && deeper.distance > self.deepest.min_depth
            && self.target.contains(corner, job)?
        {
            self.record(corner, &deeper);
        }
        Ok((!self.is_final()).then_some(closest))
    }

    fn record(&mut self, point: DVec3, closest: &ClosestPoint) {
        self.deepest
            .raise(Witness { length: closest.distance, points: [point, point - closest.offset.vector] });
    }

    fn divide_outside(&self, piece: &Polygon, facet: &Facet, job: &Job) -> Result<Option<[Polygon; 2]>> {
        let (rounding, mut halves) = (self.deepest.tolerances.rounding(), None);
        self.target.meeting(&self.target.around(piece.corners(), 0.0), job, |other| {
            let other = self.target.facet(other);
            if cuts(&other, piece, facet, rounding) {
                halves = Some(piece.split(|point| other.height_of(point)));
            }
            stop_if(halves.is_some())
        })?;
        Ok(halves)
    }
}
