//! Whether two elements meet once the first has moved.

use super::collider::{Collider, meeting, stop_if};
use super::obstacle::{Blockage, Collision};
use super::scan::{Tally, scan};
use crate::error::Result;
use crate::measure::{Facet, escape, pass_each_other};
use crate::work::Work;
use glam::DVec3;

/// The deepest collision so far.
#[derive(Clone, Copy)]
pub struct Deepest<'a> {
    pub found: Option<Collision>,
    /// Those whose facets it is of.
    colliders: Option<[&'a Collider<'a>; 2]>,
    /// How many more pairs of facets are to be tried once one meets, since a deeper collision rules out more moves.
    choices: usize,
    pub effort: usize,
    shift: DVec3,
    /// Facets this near each other meet.
    rounding: f64,
    /// No move longer than this matters.
    reach: f64,
}

impl<'a> Deepest<'a> {
    pub fn new(shift: DVec3, [reach, rounding]: [f64; 2], choices: usize) -> Self {
        Self { found: None, colliders: None, choices, effort: 0, shift, rounding, reach }
    }

    #[inline]
    pub fn try_facets(&mut self, [a, b]: [&Facet; 2], colliders: [&'a Collider<'a>; 2]) {
        let floor = self.floor();
        self.effort += 1;
        self.choices = self.choices.saturating_sub(self.found.is_some().into());
        let moved = Facet {
            corners: [a.corners[0] + self.shift, a.corners[1] + self.shift, a.corners[2] + self.shift],
            ..*a
        };
        let may_pass = if floor > 0.0 {
            escape(&moved, b, floor).is_some()
        } else {
            !pass_each_other(&moved, b, self.rounding)
        };
        if may_pass && let Some(collision) = Collision::of_facets(a, b, self.shift, floor) {
            (self.found, self.colliders) = (Some(collision), Some(colliders));
        }
    }

    /// The depth that a collision must pass to be taken.
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.found.map_or(-self.rounding, |found| (found.depth * 1.125).max(self.rounding))
    }

    pub fn finish(self, work: &Work) -> Result<Option<Blockage>> {
        let Some(collision) = self.found else { return Ok(None) };
        let is_fine = self.shift != DVec3::ZERO && collision.depth < self.reach / 4.0;
        let deeper = match self.colliders.filter(|pair| is_fine && pair.iter().all(|it| it.has_solids())) {
            Some(pair) => collision.ball_behind(pair, self.reach, work)?,
            None => None,
        };
        Ok(Some(Blockage { collision, deeper, effort: self.effort }))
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

impl Tally for Deepest<'_> {
    fn is_final(&self) -> bool {
        self.choices == 0 || self.found.is_some_and(|found| found.depth > self.reach + self.shift.length())
    }

    fn absorb(&mut self, copy: Self) {
        (self.choices, self.effort) = (self.choices.min(copy.choices), self.effort.max(copy.effort));
        if copy.found.is_some_and(|new| self.found.is_none_or(|known| new.depth > known.depth)) {
            (self.found, self.colliders) = (copy.found, copy.colliders);
        }
    }
}

/// Each contact is an instance of the element that moves, and one of the other.
pub fn collide<'a>(
    contacts: &'a [[Collider<'a>; 2]],
    mut deepest: Deepest<'a>,
    work: &Work,
) -> Result<Option<Blockage>> {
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
                if !guest.face(face).is_surface() {
                    return Ok(());
                }
                deepest.effort += 1;
                let (corners, mut own) = (guest.corners(face).map(|corner| corner + shift), None);
                host.meeting(&host.around(&corners, rounding), work, |other| {
                    let (own, heights) = own.get_or_insert_with(|| {
                        let own = guest.facet(face);
                        (own, host.heights_over(corners[0], own.normal))
                    });
                    let (low, high) = heights(other);
                    if high.min(-low) >= deepest.floor() - 8.0 * rounding {
                        let other = host.facet(other);
                        deepest.try_facets(
                            if side == 0 { [own, &other] } else { [&other, own] },
                            pair.each_ref(),
                        );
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
    deepest.finish(work)
}
