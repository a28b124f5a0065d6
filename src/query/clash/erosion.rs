//! Shaves a very shallow overlap by eroding the solid that it lies in.
//!
//! Where cracks or corners meet, facets are too small and ragged to show a line or a move. This test uses no
//! normals: it only asks what lies on a small sphere round a point.

use super::element::Element;
use super::tolerance::Tolerances;
use crate::error::Result;
use crate::job::Job;
use crate::measure::Polygon;
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

/// The deepest erosion, as a fraction of the tolerance.
const DEEPEST: f64 = 1.0 / 64.0;
/// The sphere's radius, and how far a point of it must be from the surface to count, both over the depth.
const RADIUS: f64 = 32.0;
const CLEARANCE: f64 = 2.0;
/// Orthogonal axes that are unlikely to lie in a joint.
const SKEW: DMat3 = DMat3::from_cols_array(&[2.0, 3.0, 6.0, 3.0, -6.0, 2.0, 6.0, 2.0, -3.0]);

/// For a piece of the first element's surface in the second: None unless erosion frees its centre. Otherwise
/// the parts that need a test of their own.
pub fn erode(
    elements: [&Element; 2],
    piece: &Polygon,
    tolerances: Tolerances,
    job: &Job,
) -> Result<Option<ArrayVec<Polygon, 2>>> {
    let (centre, deepest) = (piece.centre(), DEEPEST * tolerances.tolerance);
    let Some(closest) = elements[1].closest_point(centre, deepest / 2.0, job)? else { return Ok(None) };
    let is_eroded = |point: DVec3| {
        let depth = closest.facet.distance_to(point).max(tolerances.inset());
        is_at_a_thick_surface(elements, point, depth, job)
    };
    if !is_eroded(centre)? {
        return Ok(None);
    } else if let Some(parts) = piece.split_beyond(&closest.facet, closest.distance, deepest) {
        return Ok(Some(parts.into()));
    }
    for &corner in piece.corners() {
        if !is_eroded(corner)? {
            return Ok(None);
        }
    }
    Ok(Some(ArrayVec::new()))
}

/// Whether the sphere reaches both the second element's outside, so that the nearest face is not buried, and
/// material that the first does not share, so that something is left after shaving.
fn is_at_a_thick_surface([own, other]: [&Element; 2], point: DVec3, depth: f64, job: &Job) -> Result<bool> {
    let (mut has_outside, mut has_material) = (false, false);
    for at in (0..27).filter(|&at| at != 13) {
        let step = DVec3::from([1, 3, 9].map(|unit| f64::from(at / unit % 3 - 1)));
        let beside = point + (SKEW * step).normalize() * (RADIUS * depth);
        if other.closest_point(beside, CLEARANCE * depth, job)?.is_none() {
            match other.contains_deeply(beside, 0.0, job)? {
                true => has_material = has_material || !own.contains_deeply(beside, 0.0, job)?,
                false => has_outside = true,
            }
        }
        if has_outside && has_material {
            return Ok(true);
        }
    }
    Ok(false)
}
