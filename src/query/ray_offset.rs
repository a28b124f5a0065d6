//! Offsets a ray origin along its normal, past the surfaces within rounding of it, to avoid
//! self-intersection.
//!
//! A ball query finds those surfaces. A ray along the normal would miss a face whose edge the point lies on.

use super::{Target, View};
use crate::bvh::Ball;
use crate::error::Result;
use crate::job::Job;
use crate::measure::F32Range;
use crate::mesh::{Body, Rounding, Surface};
use glam::DVec3;

/// A face that is nearer than this to edge-on has no side that the normal names, and clearing it would
/// take a long step.
const LEAST_COSINE: f64 = 1.0 / 16.0;

/// An f32 point's three coordinates can all be round by chance. So a round point counts as f32 where that
/// error is at most this many times a triangle's isotropic one, which it is not at map coordinates.
const ROUND_POINT_LIMIT: f64 = 256.0;

/// Offsets the points of one mesh or scene.
pub struct RayOffset {
    /// A bound on any triangle's rounding. The value depends on the history of edits, so it only sizes the
    /// search.
    most_rounding: f64,
}

/// A point's error along each axis.
#[derive(Clone, Copy, Default)]
struct PointError {
    /// The error of evident f32 coordinates: the point's own, or those of triangles that it lies on.
    evident: DVec3,
    /// The error if the point was rounded to f32, however round its coordinates are.
    possible: DVec3,
}

impl PointError {
    fn beside(&self, isotropic: f64) -> DVec3 {
        let is_slight = self.possible.max_element() <= ROUND_POINT_LIMIT * isotropic;
        if is_slight { self.evident.max(self.possible) } else { self.evident }
    }
}

/// The step that the triangles round a point require. Each field is a maximum, so their order does not
/// matter.
struct Clearance {
    step: f64,
    /// The f32 error of the point, and of the triangles that it lies on.
    point_error: DVec3,
    /// Whether a larger error could take in another triangle.
    has_near_miss: bool,
}

impl RayOffset {
    pub fn new(target: Target) -> Self {
        let most_rounding = match target {
            Target::Mesh(shape, _) => Body::unplaced(shape).most_rounding(),
            Target::Scene(state) => state.top.most_rounding,
        };
        // The excess covers the rounding of these bounds themselves.
        Self { most_rounding: 1.25 * most_rounding }
    }

    /// `point` itself if no surface is within rounding. `normal` has unit length.
    pub fn origin(&self, view: &View, point: DVec3, normal: DVec3, job: &Job) -> Result<DVec3> {
        let error = F32Range::of_point(point).map_or_else(PointError::default, |range| PointError {
            evident: range.error_at(point),
            possible: F32Range::ALL.error_at(point),
        });
        // One body's isotropic error can add to another's f32 error.
        let reach = 2.0 * self.most_rounding + error.beside(self.most_rounding).element_sum();
        let region = (&Ball(point), reach);
        let mut found = clearance(view, region, normal, error, job)?;
        // A point on an f32 face shares its error, which may be all that separates it from a coincident f64
        // face.
        if found.has_near_miss && found.point_error != error.evident {
            found = clearance(view, region, normal, PointError { evident: found.point_error, ..error }, job)?;
        }
        Ok(point + normal * found.step)
    }
}

fn clearance(
    view: &View,
    region: (&Ball, f64),
    normal: DVec3,
    point_error: PointError,
    job: &Job,
) -> Result<Clearance> {
    let (&Ball(point), _) = region;
    let mut found = Clearance { step: 0.0, point_error: point_error.evident, has_near_miss: false };
    view.triangles(region, job, |body, number, _| {
        let triangle = body.triangle(number);
        let above = triangle.normal();
        let cosine = above.dot(normal);
        if cosine.abs() < LEAST_COSINE {
            return Ok(true);
        }
        let Rounding { isotropic, per_axis } = body.rounding_of(number);
        let height = above.dot(point - triangle.0[0]) * cosine.signum();
        let error = per_axis.max(point_error.beside(isotropic));
        if height.abs() <= isotropic + above.abs().dot(error)
            && triangle.nearest(point).distance <= isotropic + error.element_sum()
        {
            // Grazing rays must also clear the rest of the face, which rounding has made uneven.
            let margin = 0.5 * (isotropic + above.abs().dot(per_axis));
            found.step = found.step.max((margin - height) / cosine.abs());
            found.point_error = found.point_error.max(error);
        } else {
            found.has_near_miss = true;
        }
        Ok(true)
    })?;
    Ok(found)
}
