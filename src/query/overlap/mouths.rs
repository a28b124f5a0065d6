//! Where a piece reaches the outside of its host, and which face of the host that is.

use super::creases::ALONG;
use super::pair::Pair;
use super::piece::{Piece, forwards};
use crate::error::Result;
use crate::exact::{Bounds, Triangle};
use crate::job::Job;
use crate::measure::Facet;
use crate::memory::{self, TryPush};
use glam::{DMat3, DVec3};

/// Facets whose normals have at least this product are one face, which may be curved.
pub const ONE_FACE: f64 = 0.9;
/// A facet narrower than this fraction of the piece may fill a crack, and then its normal means nothing.
const NARROWEST: f64 = 1.0 / 4096.0;

/// A point of a piece on the host's surface.
pub struct Mouth {
    pub point: DVec3,
    /// The unit vector that leads out of the host there.
    pub normal: DVec3,
}

/// Whether a line goes in at one of the host's `mouths` and out at another.
pub fn leads_through(mouths: &[Mouth], along: DVec3) -> bool {
    [along, -along].iter().all(|&out| mouths.iter().any(|it| it.normal.dot(out) > ALONG))
}

pub fn mouths(piece: &Piece, (pair, host): (&Pair, usize), job: &Job) -> Result<Vec<Mouth>> {
    let (mut mouths, flush) = (Vec::new(), pair.flush);
    let narrowest = NARROWEST * Bounds::around(piece.points.iter().copied()).size().length();
    for &point in &piece.points {
        job.poll()?;
        pair.faces(host, (&[point], 2.0 * flush), job, |corners, is_sheet| {
            let (facet, [a, b, c]) = (Facet::new(Triangle(corners)), corners);
            let is_wide = (b - a).cross(c - a).length() > narrowest * facet.bounds().size().length();
            if !is_wide || facet.distance_to(point) > 2.0 * flush {
                return Ok(());
            }
            // Away from the facet's edges, since a face beside it may be the outside where this one is buried.
            let within = point.move_towards(facet.centroid(), 64.0 * flush);
            for normal in [facet.normal, -facet.normal].into_iter().take(1 + usize::from(is_sheet)) {
                if !pair.contains(host, within + normal * (4.0 * flush), job)? {
                    mouths.try_push(Mouth { point, normal })?;
                }
            }
            Ok(())
        })?;
    }
    Ok(mouths)
}

/// The host's faces among the mouths, each with its opposite: their unit normals, and numbers in the ratio of their areas.
fn faces_among(mouths: &[Mouth], (pair, host): (&Pair, usize), job: &Job) -> Result<(Vec<DVec3>, Vec<f64>)> {
    let mut faces: Vec<DVec3> = Vec::new();
    for mouth in mouths {
        if faces.iter().all(|face| face.dot(mouth.normal).abs() < ONE_FACE) {
            faces.try_push(mouth.normal)?;
        }
    }
    let mut areas = memory::filled(f64::from(faces.len() == 1), faces.len())?;
    if faces.len() > 1 {
        pair.faces(host, (&pair.extent(host, DMat3::IDENTITY).corners(), 0.0), job, |[a, b, c], _| {
            let (normal, doubled) = (b - a).cross(c - a).normalize_and_length();
            for (face, area) in faces.iter().zip(&mut areas) {
                *area += if face.dot(normal).abs() >= ONE_FACE { doubled } else { 0.0 };
            }
            Ok(())
        })?;
    }
    Ok((faces, areas))
}

/// The unit normal of the host's largest face among the mouths: the side of a wall, and not its top. A face whose
/// opposite is among them comes first, and of those two it is the one that points forwards in the world.
pub fn main_face(mouths: &[Mouth], (pair, host): (&Pair, usize), job: &Job) -> Result<Option<DVec3>> {
    let (faces, areas) = faces_among(mouths, (pair, host), job)?;
    let is_reached = |side: DVec3| mouths.iter().any(|mouth| mouth.normal.dot(side) >= ONE_FACE);
    let rank = |at: usize| (is_reached(-faces[at]), areas[at].to_bits());
    let Some(largest) = (0..faces.len()).max_by_key(|&at| rank(at)) else {
        return Ok(None);
    };
    let ahead = pair.frame.axes.transpose_mul_vec3(forwards(pair.frame.vector(faces[largest])));
    // The middle of the range, which unlike a mean does not depend on the triangles.
    Ok([ahead, -ahead].into_iter().find_map(|side| {
        let range = Bounds::around(mouths.iter().map(|it| it.normal).filter(|it| it.dot(side) >= ONE_FACE));
        (!range.is_empty()).then(|| range.centre().normalize())
    }))
}
