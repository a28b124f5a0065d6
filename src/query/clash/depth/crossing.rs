//! How far two triangles must move to stop crossing. It finds thin walls that pass through each other.

use crate::error::Result;
use crate::measure::{Facet, Polygon, Witness, escape, span};
use crate::query::clash::collider::{Collider, stop_if};
use crate::query::clash::scan::{Tally, scan};
use crate::work::Work;
use glam::DVec3;

/// Equal crossings are common, and this margin spares measuring each in full.
const WORTH_MEASURING: f64 = 1.0 + 1.0 / 1024.0;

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

/// The deepest crossing that is over `floor`, with the ends of the line in which the two triangles cross.
/// None is deeper than `ceiling`.
pub fn deepest_crossing(
    [a, b]: &[Collider; 2],
    [floor, ceiling]: [f64; 2],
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
                let own = own.get_or_insert_with(|| guest.facet(face));
                let (low, high) = span(&host.corners(other), corners[0], own.normal);
                if high.min(-low) > deepest.floor
                    && guest.face(face).is_surface()
                    && let Some(length) = escape(own, &host.facet(other), deepest.floor)
                {
                    (deepest.found, deepest.floor) =
                        (Some((length, [face, other])), length * WORTH_MEASURING);
                }
                stop_if(false)
            })
        },
    )?;
    Ok(deepest.found.map(|(length, [own, other])| Witness {
        length,
        points: crossing_line(&guest.facet(own), &host.facet(other)),
    }))
}

fn crossing_line(a: &Facet, b: &Facet) -> [DVec3; 2] {
    let mut ends = a.edges().into_iter().filter_map(|edge| b.plane_crossing(edge));
    let first = ends.next().unwrap_or(a.corners[0]);
    let last = ends.next().unwrap_or(first);
    let within = |piece: Polygon, (corner, outward): (DVec3, DVec3)| {
        Some(piece.below(|at| (at - corner).dot(outward)))
            .filter(|part| !part.corners().is_empty())
            .unwrap_or(piece)
    };
    let line = b.sides().into_iter().fold(Polygon::of(&[first, last, last]), within);
    let start = line.centre() + line.spoke(line.centre());
    [start, start + line.spoke(start)]
}
