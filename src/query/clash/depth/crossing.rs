//! How far two triangles must move to stop crossing. It finds thin walls that pass through each other.

use crate::error::Result;
use crate::measure::{Facet, Witness, escape, nearest_points, separating_axes};
use crate::query::clash::collider::{Collider, stop_if};
use crate::query::clash::scan::{Tally, scan};
use crate::work::Work;
use glam::DVec3;

#[derive(Clone, Copy)]
struct Crossing {
    found: Option<(f64, [usize; 2])>,
    floor: f64,
    ceiling: f64,
}

impl Tally for Crossing {
    fn is_final(&self) -> bool {
        self.floor >= self.ceiling
    }

    fn absorb(&mut self, copy: Self) {
        if copy.floor > self.floor {
            *self = copy;
        }
    }
}

/// The deepest crossing that is over `floor`, with the points that touch last if they are in the overlap.
/// None is deeper than `ceiling`, and one that is not `worth` times as deep as another may be overlooked.
pub fn deepest_crossing(
    [a, b]: &[Collider; 2],
    [floor, ceiling, worth]: [f64; 3],
    noise: f64,
    work: &Work,
) -> Result<Option<Witness>> {
    let (guest, host) = if b.len() < a.len() { (b, a) } else { (a, b) };
    let mut deepest = Crossing { found: None, floor, ceiling };
    // Boxes that overlap by less than the floor are freed by less.
    scan(
        (guest, &guest.around_other(host, DVec3::ZERO, -floor)),
        &mut deepest,
        work,
        |face, deepest, work| {
            let (corners, mut own) = (guest.corners(face), None);
            host.meeting(&host.around(&corners, -deepest.floor), work, |other| {
                let (own, heights) = own.get_or_insert_with(|| {
                    let own = guest.facet(face);
                    (own, host.heights_over(corners[0], own.normal))
                });
                let (low, high) = heights(other);
                if high.min(-low) > deepest.floor
                    && guest.face(face).is_surface()
                    && let Some(length) = escape(own, &host.facet(other), deepest.floor)
                {
                    (deepest.found, deepest.floor) = (Some((length, [face, other])), length * worth);
                }
                stop_if(false)
            })
        },
    )?;
    let Some((length, [own, other])) = deepest.found else { return Ok(None) };
    let (own, other) = (guest.facet(own), host.facet(other));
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
    for (point, collider) in witness.points.iter_mut().zip([host, guest]) {
        if !collider.reaches(*point, noise, work)? {
            *point = nearest_points(&own, &other).points[0];
        }
    }
    Ok(Some(if std::ptr::eq(guest, a) { witness } else { witness.swapped() }))
}
