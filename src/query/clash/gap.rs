//! The minimum distance between two surfaces, by branch and bound over their box indexes.

use super::collider::{Collider, stop_if};
use super::scan::{Reduction, scan};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{Witness, nearest_points, planes_separate};
use crate::mesh::Kind;
use glam::DVec3;

/// This many faces are measured nearest first, which bounds the search among the others.
const FIRST_FACES: usize = 16;

#[derive(Clone, Copy)]
struct Gap {
    least: Option<Witness>,
    reach: f64,
    rounding: f64,
}

impl Reduction for Gap {
    fn is_final(&self) -> bool {
        self.least.is_some_and(|least| least.length == 0.0)
    }

    fn merge(&mut self, copy: Self) {
        if copy.least.is_some() && (self.least.is_none() || copy.reach < self.reach) {
            *self = copy;
        }
    }
}

impl Gap {
    fn measure(&mut self, (scanned, face): (&Collider, usize), target: &Collider, job: &Job) -> Result<()> {
        let (Self { least, reach, rounding }, mut own) = (self, None);
        target.nearest_first(&target.around(&scanned.corners(face), 0.0), reach, job, |other, reach| {
            let (own, facet) = (own.get_or_insert_with(|| scanned.facet(face)), target.facet(other));
            // Parallel faces tie, and are not worth measuring twice.
            let to_beat = *reach + if least.is_some() { -*rounding } else { *rounding };
            if [scanned.face(face).kind, target.face(other).kind].contains(&Kind::Coincident)
                || planes_separate(own, &facet, to_beat)
            {
                return stop_if(false);
            }
            let mut witness = nearest_points(own, &facet);
            if witness.length <= *rounding {
                witness.length = 0.0;
            }
            if witness.length < *reach || (witness.length == *reach && least.is_none()) {
                (*least, *reach) = (Some(witness), witness.length);
            }
            stop_if(witness.length == 0.0)
        })
    }
}

/// The nearest points, if they are at most `reach` apart. A gap of no more than `rounding` counts as zero.
pub fn least_gap([a, b]: &[Collider; 2], reach: f64, rounding: f64, job: &Job) -> Result<Option<Witness>> {
    let is_swapped = b.len() < a.len();
    let (scanned, target) = if is_swapped { (b, a) } else { (a, b) };
    let (mut gap, mut seen) = (Gap { least: None, reach, rounding }, 0);
    scanned.nearest_first(
        &scanned.around_other(target, DVec3::ZERO, 0.0),
        &mut { reach },
        job,
        |face, reach| {
            gap.measure((scanned, face), target, job)?;
            (*reach, seen) = (gap.reach, seen + 1);
            stop_if(gap.is_final() || seen == FIRST_FACES)
        },
    )?;
    if seen == FIRST_FACES {
        let query = scanned.around_other(target, DVec3::ZERO, gap.reach);
        scan((scanned, &query), &mut gap, job, |face, gap, job| gap.measure((scanned, face), target, job))?;
    }
    Ok(gap.least.map(|least| if is_swapped { least.swapped() } else { least }))
}
