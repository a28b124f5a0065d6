//! Whether two elements meet once the first has moved.

use super::collider::{Collider, meeting, stop_if};
use super::obstacle::Collision;
use super::scan::{Tally, scan};
use crate::error::Result;
use crate::measure::{Facet, span};
use crate::work::Work;
use glam::DVec3;

/// The deepest collision so far.
#[derive(Clone, Copy)]
pub struct Deepest {
    pub found: Option<Collision>,
    /// How many more are to be looked at, since a deeper one rules out more moves.
    choices: usize,
    shift: DVec3,
    /// Facets this near each other meet.
    rounding: f64,
    /// No move longer than this matters.
    reach: f64,
}

impl Deepest {
    pub fn new(shift: DVec3, [reach, rounding]: [f64; 2], choices: usize) -> Self {
        Self { found: None, choices, shift, rounding, reach }
    }

    #[inline]
    pub fn try_facets(&mut self, a: &Facet, b: &Facet) {
        if let Some(collision) = Collision::of_facets(a, b, self.shift, -self.rounding) {
            self.absorb(Self { found: Some(collision), choices: self.choices.saturating_sub(1), ..*self });
        }
    }

    /// `side` is that of the facet: 0 for the element that moves.
    pub fn try_burial(
        &mut self,
        (point, facet): (DVec3, &Facet),
        host: &Collider,
        side: usize,
        work: &Work,
    ) -> Result<()> {
        if self.found.is_none() && host.contains(point + self.shift * [1.0, -1.0][side], work)? {
            self.found = Collision::of_burial((point, facet), (host, side), (self.shift, self.reach), work)?;
        }
        Ok(())
    }
}

impl Tally for Deepest {
    fn is_final(&self) -> bool {
        self.choices == 0 || self.found.is_some_and(|found| found.depth > self.reach + self.shift.length())
    }

    fn absorb(&mut self, copy: Self) {
        self.choices = self.choices.min(copy.choices);
        if copy.found.is_some_and(|new| self.found.is_none_or(|known| new.depth > known.depth)) {
            self.found = copy.found;
        }
    }
}

/// Each contact is an instance of the element that moves, and one of the other.
pub fn collide(contacts: &[[Collider; 2]], mut deepest: Deepest, work: &Work) -> Result<Option<Collision>> {
    let Deepest { shift, rounding, .. } = deepest;
    let shift_of = |side: usize| shift * [1.0, -1.0][side];
    for pair in contacts {
        work.poll()?;
        let side = usize::from(pair[1].len() < pair[0].len());
        let (guest, host, shift) = (&pair[side], &pair[1 - side], shift_of(side));
        scan(
            (guest, &guest.around_other(host, -shift, rounding)),
            &mut deepest,
            work,
            |face, deepest, work| {
                let corners = guest.corners(face);
                let (query, mut own) = (host.around(&corners.map(|corner| corner + shift), rounding), None);
                host.meeting(&query, work, |other| {
                    let own = own.get_or_insert_with(|| guest.facet(face));
                    let (low, high) = span(&host.corners(other), corners[0] + shift, own.normal);
                    if low <= 2.0 * rounding && high >= -2.0 * rounding && guest.face(face).is_surface() {
                        let other = host.facet(other);
                        if side == 0 {
                            deepest.try_facets(own, &other)
                        } else {
                            deepest.try_facets(&other, own)
                        }
                    }
                    stop_if(deepest.is_final())
                })
            },
        )?;
    }
    // A surface that crosses nothing is wholly inside or wholly outside.
    for (pair, side) in contacts.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let (guest, host) = (&pair[side], &pair[1 - side]);
        if deepest.found.is_none() && host.has_solids() {
            let (samples, index) = &guest.mesh.samples;
            meeting(index, &guest.around_other(host, -shift_of(side), 0.0), work, |at| {
                let facet = guest.facet(samples[at] as usize);
                work.poll()
                    .and_then(|()| deepest.try_burial((facet.centroid(), &facet), host, side, work))?;
                stop_if(deepest.found.is_some())
            })?;
        }
    }
    Ok(deepest.found)
}
