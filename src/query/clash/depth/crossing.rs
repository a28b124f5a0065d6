//! The greatest penetration depth between two triangles, one of each instance. Finds thin walls that pass
//! through each other.

use crate::error::Result;
use crate::job::Job;
use crate::measure::{Facet, Witness, nearest_points, penetration_depth, separating_axes};
use crate::query::clash::collider::{Collider, stop_if};
use crate::query::clash::scan::{Reduction, scan};
use glam::DVec3;

#[derive(Clone, Copy)]
struct Crossing {
    found: Option<(f64, [usize; 2])>,
    min_depth: f64,
    max_depth: f64,
}

impl Reduction for Crossing {
    fn is_final(&self) -> bool {
        self.min_depth >= self.max_depth
    }

    fn merge(&mut self, copy: Self) {
        if copy.min_depth > self.min_depth {
            *self = copy;
        }
    }
}

/// The deepest crossing that is over `min_depth`, with the points that touch last if they are in the overlap.
/// None is deeper than `max_depth`, and one that is not `min_improvement` times as deep as another may be
/// overlooked.
pub fn deepest_crossing(
    [a, b]: &[Collider; 2],
    [min_depth, max_depth, min_improvement]: [f64; 3],
    noise: f64,
    job: &Job,
) -> Result<Option<Witness>> {
    let (scanned, target) = if b.len() < a.len() { (b, a) } else { (a, b) };
    let mut deepest = Crossing { found: None, min_depth, max_depth };
    // Two triangles cross no deeper than their boxes overlap.
    scan(
        (scanned, &scanned.around_other(target, DVec3::ZERO, -min_depth)),
        &mut deepest,
        job,
        |face, deepest, job| {
            let (corners, mut own) = (scanned.corners(face), None);
            target.meeting(&target.around(&corners, -deepest.min_depth), job, |other| {
                let (own, heights) = own.get_or_insert_with(|| {
                    let own = scanned.facet(face);
                    (own, target.heights_over(corners[0], own.normal))
                });
                let (low, high) = heights(other);
                if high.min(-low) > deepest.min_depth
                    && scanned.face(face).is_surface()
                    && let Some(length) = penetration_depth(own, &target.facet(other), deepest.min_depth)
                {
                    (deepest.found, deepest.min_depth) =
                        (Some((length, [face, other])), length * min_improvement);
                }
                stop_if(false)
            })
        },
    )?;
    let Some((length, [own, other])) = deepest.found else { return Ok(None) };
    let (own, other) = (scanned.facet(own), target.facet(other));
    let (mut shift, mut shortest) = (DVec3::ZERO, f64::INFINITY);
    separating_axes(&own, &other, |axis, range| {
        let end = if range[1] < -range[0] { range[1] } else { range[0] };
        if end.abs() < shortest {
            (shift, shortest) = (axis * end, end.abs());
        }
        Some(())
    });
    let [on_own, on_other] =
        nearest_points(&Facet { corners: own.corners.map(|at| at + shift), ..own }, &other).points;
    let mut witness = Witness { length, points: [on_own - shift, on_other] };
    for (point, collider) in witness.points.iter_mut().zip([target, scanned]) {
        if !collider.reaches(*point, noise, job)? {
            *point = nearest_points(&own, &other).points[0];
        }
    }
    Ok(Some(if std::ptr::eq(scanned, a) { witness } else { witness.swapped() }))
}
