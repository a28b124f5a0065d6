//! Tests for duplicates: whether the Hausdorff distance between two elements' surfaces is within the
//! tolerance.

use super::collider::{ClosestPoint, Collider, meeting, stop_if};
use super::piece::Pieces;
use super::scan::{Reduction, scan};
use super::tolerance::Tolerances;
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Polygon, extent_along};
use crate::memory;
use crate::mesh::Surface;
use crate::scene::Instance;
use glam::DVec3;

/// After this many pieces of one facet, whole flat patches are used to cover the rest.
const BY_FACETS: usize = 2;
/// The quick test looks at about this many triangles of an instance.
const SAMPLES: usize = 16;

/// A quick test that nearly all other pairs fail: each side keeps within the other's box.
pub fn may_be<'a>(pairs: impl Iterator<Item = [&'a Instance; 2]> + Clone, tolerance: f64) -> bool {
    [0, 1].into_iter().all(|side| {
        let grown =
            |pair: [&Instance; 2]| pair[1 - side].bounds.grown(Tolerances::new(tolerance, pair).limit());
        let bounds = Bounds::enclosing(pairs.clone().map(grown));
        pairs.clone().map(|pair| pair[side]).all(|instance| {
            let (shape, body) = (&instance.shape, instance.body());
            let samples = (0..shape.count() as u32).step_by(shape.count() / SAMPLES + 1);
            samples
                .filter(|&triangle| shape.parts().admit(triangle))
                .all(|at| bounds.contains(&body.triangle(at).bounds()))
        })
    })
}

/// Whether, both ways round, each instance lies within the tolerance of those that it is `near`.
pub fn cover_each_other(
    sides: [&[Collider]; 2],
    near: &[[usize; 2]],
    tolerances: Tolerances,
    job: &Job,
) -> Result<bool> {
    let mut near = memory::copied(near)?;
    for own in 0..2 {
        job.sort_by_key(&mut near, |pair| (pair[own], pair[1 - own]))?;
        for group in near.chunk_by(|a, b| a[own] == b[own]) {
            let others = memory::collect(group.iter().map(|pair| sides[1 - own][pair[1 - own]]))?;
            let scanned = &sides[own][group[0][own]];
            let mut coverage =
                Coverage { others: &others, tolerances, pieces: Pieces::default(), is_whole: true };
            scan((scanned, &scanned.mesh.bounds), &mut coverage, job, |face, coverage, job| {
                if scanned.face(face).is_given {
                    coverage.search_face(scanned.corners(face), job)
                } else {
                    Ok(())
                }
            })?;
            if !coverage.is_whole {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

#[derive(Clone)]
struct Coverage<'a> {
    others: &'a [Collider<'a>],
    tolerances: Tolerances,
    pieces: Pieces,
    is_whole: bool,
}

impl Reduction for Coverage<'_> {
    fn is_final(&self) -> bool {
        !self.is_whole
    }

    fn merge(&mut self, copy: Self) {
        self.is_whole &= copy.is_whole;
    }
}

impl<'a> Coverage<'a> {
    fn search_face(&mut self, corners: [DVec3; 3], job: &Job) -> Result<()> {
        self.pieces.begin(Polygon::of(&corners), self.others.iter().map(Collider::len).sum())?;
        while let Some(piece) = self.pieces.take(job)? {
            let Some((other, closest)) = self.nearest(piece.centre(), job)? else {
                self.is_whole = false;
                return Ok(());
            };
            let mut parts =
                piece.split_beyond(&closest.facet, closest.distance, self.tolerances.prune_limit());
            if parts.is_some() && self.pieces.taken() > BY_FACETS {
                parts = self.divide_by_patch(&piece, (other, &closest), parts, job)?;
            }
            self.pieces.add(parts.into_iter().flatten())?;
        }
        self.is_whole = self.pieces.is_empty();
        Ok(())
    }

    fn nearest(&self, point: DVec3, job: &Job) -> Result<Option<(&'a Collider<'a>, ClosestPoint)>> {
        let (mut nearest, mut reach) = (None, self.tolerances.limit());
        for other in self.others {
            if let Some(closest) =
                other.closest_point(point, [self.tolerances.noise, reach], |face| face.is_given, job)?
            {
                (nearest, reach) = (Some((other, closest)), closest.distance);
            }
        }
        Ok(nearest)
    }

    /// A flat patch covers a piece whose centre is over it, unless one of its edges passes under the piece. So
    /// two fans that cross need not be cut along every triangle. Gives `otherwise` if the patch is no help.
    fn divide_by_patch(
        &self,
        piece: &Polygon,
        (other, closest): (&Collider, &ClosestPoint),
        otherwise: Option<[Polygon; 2]>,
        job: &Job,
    ) -> Result<Option<[Polygon; 2]>> {
        let (creases, centre, prune_limit) =
            (other.mesh.creases(job)?, piece.centre(), self.tolerances.prune_limit());
        let patch = creases.patches[closest.number];
        let plane = other.facet(patch as usize);
        let (low, high) = plane.heights_of(piece.corners());
        let room = prune_limit - high.max(-low) - creases.flatness * other.oriented_box.to_world.stretch();
        let is_over = closest.offset.vector.cross(plane.normal).length() <= self.tolerances.rounding();
        if room <= 0.0 || !is_over || !plane.has_area() {
            return Ok(otherwise);
        }
        // All of the piece is within `room` of this smaller copy.
        let inner = piece.scaled(centre, (1.0 - room / piece.farthest_offset(centre).length()).max(0.0));
        let mut cut = None;
        meeting(&creases.index, &other.around(inner.corners(), prune_limit), job, |at| {
            let edge = &creases.edges[at];
            if creases.patches[edge.face as usize] == patch {
                let [from, to] = edge.ends.map(|end| other.oriented_box.to_world.point(end));
                let aside = (to - from).cross(plane.normal).normalize_or_zero();
                let ((low, high), (first, last)) = (
                    extent_along(inner.corners(), from, aside),
                    extent_along(inner.corners(), from, to - from),
                );
                if low <= 0.0 && high >= 0.0 && last >= 0.0 && first <= from.distance_squared(to) {
                    cut = Some((from, aside, high.min(-low)));
                }
            }
            stop_if(cut.is_some())
        })?;
        Ok(match cut {
            None => None,
            Some((from, aside, depth)) if depth > self.tolerances.noise => {
                Some(piece.split(|point| (point - from).dot(aside)))
            }
            Some(_) => otherwise,
        })
    }
}
