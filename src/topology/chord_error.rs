//! Estimates how far flat facets lie from the curves that they were meshed from. Coplanar triangles count as one
//! polygon, and sides in line as one chord, so subdividing changes nothing.

use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use crate::measure::{Facet, perpendicular_part};
use crate::memory::{self, TryPush};
use crate::union_find::UnionFind;
use glam::DVec3;

/// The cosine of the sharpest turn that may stand for a curve, which a pentagon's just passes.
pub const SHARPEST_BEND: f64 = 0.25;
/// A face that curves two ways has two sagittas. The rest of this factor is for cracks and uneven facets.
const MARGIN: f64 = 2.5;
/// Sides at a greater cosine than this are in line.
const IN_LINE: f64 = 1.0 - two_to(-20);

/// The error of the shorter of two chords that meet at an angle: half its length times the tangent of a quarter of
/// that angle. The longer may be a straight part.
fn sagitta(chords: [f64; 2], cosine: f64) -> f64 {
    let half = ((1.0 + cosine.min(1.0)) / 2.0).sqrt();
    MARGIN * chords[0].min(chords[1]) / 2.0 * ((1.0 - half) / (1.0 + half)).sqrt()
}

/// For each polygon, the error along its normal. `bends` has a side of a facet, that facet, and the one beyond.
pub fn across_faces(
    facets: &[Facet],
    polygon_of: &[usize],
    bends: &[(usize, [usize; 2])],
    job: &Job,
) -> Result<Vec<f64>> {
    // A polygon's depth from any side is measured by its farthest corners along the axes and diagonals.
    let diagonals = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners();
    let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(diagonals);
    let mut extremes = job.collect(facets.iter().map(|facet| [facet.corners[0]; 14]))?;
    for (step, (facet, &polygon)) in facets.iter().zip(polygon_of).enumerate() {
        job.poll_at(32 * step + 31)?;
        for (extreme, direction) in extremes[polygon].iter_mut().zip(directions.clone()) {
            for corner in facet.corners {
                if (corner - *extreme).dot(direction) > 0.0 {
                    *extreme = corner;
                }
            }
        }
    }
    let mut errors = memory::filled(0f64, facets.len())?;
    for (step, &(side, pair)) in bends.iter().enumerate() {
        job.poll_at(32 * step + 31)?;
        let [from, to] = facets[pair[0]].edges()[side];
        let depth = |corner: &DVec3| perpendicular_part(corner - from, to - from).length();
        let chords = pair.map(|at| extremes[polygon_of[at]].iter().map(depth).fold(0.0, f64::max));
        let error = &mut errors[polygon_of[pair[0]]];
        *error = error.max(sagitta(chords, facets[pair[0]].normal.dot(facets[pair[1]].normal)));
    }
    Ok(errors)
}

/// For each of `count` polygons, the error of its outline within its plane. Each of the `sides` has its polygon.
pub fn along_outlines(mut sides: Vec<(usize, [DVec3; 2])>, count: usize, job: &Job) -> Result<Vec<f64>> {
    let key = |polygon: usize, point: DVec3| (polygon, point.to_array().map(f64::to_bits));
    job.sort_by_key(&mut sides, |&(polygon, [from, _])| key(polygon, from))?;
    let (mut chords, mut turns) = (UnionFind::new(sides.len())?, Vec::new());
    for (at, &(polygon, [from, to])) in sides.iter().enumerate() {
        job.poll_at(32 * at + 31)?;
        if let Ok(next) = sides.binary_search_by_key(&key(polygon, to), |side| key(side.0, side.1[0])) {
            let cosine = (to - from).normalize().dot((sides[next].1[1] - to).normalize());
            if cosine > IN_LINE {
                chords.union(at as u32, next as u32);
            } else if cosine >= SHARPEST_BEND {
                turns.try_push((polygon, [at as u32, next as u32], cosine))?;
            }
        }
    }
    let (mut lengths, mut errors) = (memory::filled(0.0, sides.len())?, memory::filled(0f64, count)?);
    for (at, (_, [from, to])) in (0..).zip(&sides) {
        lengths[chords.root(at) as usize] += from.distance(*to);
    }
    for (polygon, pair, cosine) in turns {
        let chords = pair.map(|at| lengths[chords.root(at) as usize]);
        errors[polygon] = errors[polygon].max(sagitta(chords, cosine));
    }
    Ok(errors)
}
