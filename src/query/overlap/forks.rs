//! Tees and crosses. The edges of their legs stop short of the junction, but each leg runs on into it.

use super::compactness::STRIP;
use super::creases::PARALLEL;
use super::ends::ACROSS;
use super::folds::{Fold, main_direction, parallel_sets};
use super::piece::Piece;
use super::prisms::{DETAIL, hull_of};
use super::run_direction::GRAZING;
use super::rungs::faces_on_line;
use super::sections::{Run, Section};
use super::steps::sides_moved;
use super::surface::Surface;
use crate::error::Result;
use crate::exact::Triangle;
use crate::job::Job;
use crate::measure::{
    extent_along, hull_area, hull_centroid, hulls_meet, perpendicular_part, rectangle_along, sides_of,
};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};
use std::cmp::Reverse;

/// A leg is sought at these shares of the way in from an end: past a flange, and short of the junction.
const PLACES: [f64; 5] = [1.0 / 64.0, 1.0 / 32.0, 1.0 / 16.0, 1.0 / 8.0, 1.0 / 4.0];
/// The product of a branch with the main run is at most this.
const FLATTEST: f64 = 15.0 / 16.0;
/// An oblique end goes past the start of a leg's folds by less than this share of its height.
const OVERHANG: f64 = 1.0 / 2.0;
/// One rail has less than this share of the area of its leg.
const ONE_RAIL: f64 = 1.0 / 4.0;
/// The top of a leg spans at least this share of its width.
const TOP: f64 = 3.0 / 4.0;
/// Sides of a cut with at least this product face one way.
const ONE_WAY: f64 = 0.75;

/// A cut near an end of the service, which parallel folds bound on three sides or more. The top of a tray may slope.
struct Leg<'a> {
    run: Run<'a>,
    section: Section,
}

impl<'a> Leg<'a> {
    /// One for each end of a `set` of folds that is an end of the service.
    fn at_ends(set: &[Fold], surface: &Surface<'a>, job: &Job) -> Result<[Option<Self>; 2]> {
        let run = Run::towards(main_direction(set, job)?, (surface.pair, surface.service));
        let folds = job.collect(set.iter().map(|it| [run.local(it.from), run.local(it.to)]))?;
        let (low, high) = extent_along(folds.as_flattened(), DVec3::ZERO, DVec3::Z);
        Ok([Self::near(run, &folds, [low, high], job)?, Self::near(run, &folds, [high, low], job)?])
    }

    /// The first from the z at which some `folds` start that is clear of an oblique end, and of a flange.
    fn near(run: Run<'a>, folds: &[[DVec3; 2]], [start, end]: [f64; 2], job: &Job) -> Result<Option<Self>> {
        let (flush, mut best) = (run.pair.flush, None::<(Section, _)>);
        for z in PLACES.map(|share| start + (end - start) * share) {
            let passing = folds.iter().filter(|[from, to]| from.z <= z && z < to.z);
            let seed = hull_of(passing.map(|[from, _]| from.truncate()), flush)?;
            if seed.len() < 2 {
                continue;
            }
            let cut = run.section(z, &seed, job)?;
            let sides = cut.sides();
            let free = free_sides(&cut, &seed);
            if sides.y <= STRIP * sides.x || free > 1 {
                continue;
            }
            // An oblique end takes off part of a cut.
            let is_short = cut.faces.iter().any(|&face| Triangle(face).normal().z.abs() > ACROSS);
            let rank = (free, is_short.then(|| Reverse(cut.area().to_bits())));
            let is_better = match &best {
                None if !ends_at(&run, (&cut, &seed), start, job)? => break,
                None => true,
                // The known cut may have a flange, or one rail that starts before the other. A leg goes on from round the
                // middle of those, as the spine of a ladder does not.
                Some((known, least)) => {
                    let surrounds = |a: &Section, b: &Section| {
                        hulls_meet(&a.outline, &[hull_centroid(&b.outline)], flush)
                    };
                    let is_a_rail = known.area() < ONE_RAIL * cut.area() && !surrounds(known, &cut);
                    let is_a_flange = sides_moved([&known.outline, &cut.outline], 2.0 * flush)[1] > 2;
                    surrounds(&cut, known) && (rank < *least || is_a_flange || is_a_rail && free <= least.0)
                }
            };
            if is_better {
                best = Some((cut, rank));
            }
        }
        Ok(best.map(|(section, _)| Self { run, section }))
    }

    /// In the pair's frame, as are the points that the other methods take.
    fn centre(&self) -> DVec3 {
        self.run.axes * hull_centroid(&self.section.outline).extend(self.section.z)
    }

    /// Whether it runs into the hull of some points.
    fn points_at(&self, points: &[DVec3]) -> Result<bool> {
        let flush = self.run.pair.flush;
        let seen = hull_of(points.iter().map(|&at| self.run.local(at).truncate()), flush)?;
        Ok(hulls_meet(&self.section.outline, &seen, flush))
    }

    /// Whether its centre line gets level with a point, and meets no wall. A joint between two solids is none. Nor is a rung,
    /// which leaves the way clear halfway to both ends of the top.
    fn leads_to(&self, point: DVec3, job: &Job) -> Result<bool> {
        let run = if self.run.local(point).z < self.section.z { self.run.reversed() } else { self.run };
        let (centre, end, outline) = (run.local(self.centre()), run.local(point).z, &self.section.outline);
        let is_clear = |towards: DVec2| -> Result<bool> {
            let start = centre.midpoint(towards.extend(centre.z));
            let holds = |z: f64| run.pair.contains(run.service, run.axes * start.with_z(z), job);
            for z in faces_on_line(&run, start, job)?.into_iter().take_while(|&z| z < end) {
                if !(holds(z - 2.0 * run.pair.flush)? && holds(z + 2.0 * run.pair.flush)?) {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut leads = is_clear(centre.truncate())?;
        for [from, to] in sides_of(outline) {
            let (along, length) = (to - from).normalize_and_length();
            let [min, max] = rectangle_along(outline, along);
            leads = leads || length >= TOP * (max.x - min.x) && is_clear(from)? && is_clear(to)?;
        }
        Ok(leads)
    }

    /// Whether it opens into the side of the main run between two legs.
    fn branches_from(&self, main @ [first, last]: [&Self; 2], job: &Job) -> Result<bool> {
        let (centre, along, ahead) = (self.centre(), self.run.axes.z_axis, first.run.axes.z_axis);
        let across = perpendicular_part(along, ahead);
        let junction = centre + along * (first.centre() - centre).dot(across) / across.length_squared();
        // Beyond all of an outline, and not only off a corner that a cut along a tray lacks.
        let is_beside = |leg: &Self| {
            let [own, outward] = [centre, centre - junction].map(|it| leg.run.local(it).truncate());
            leg.section.outline.iter().all(|at| (own - at).dot(outward) > 0.0)
        };
        // The open top of a short ladder is no branch from its rungs.
        let is_between = |at: &DVec2| {
            let corner = junction + self.run.axes * at.extend(self.section.z) - centre;
            (first.section.z..last.section.z).contains(&corner.dot(ahead))
        };
        // The centre line of the lower of the two goes through the other.
        let meets = |leg: &Self| -> Result<bool> {
            let foot = junction + perpendicular_part(leg.centre() - junction, ahead);
            Ok(leg.points_at(&[junction])? || self.points_at(&[foot])?)
        };
        Ok(along.dot(ahead).abs() <= FLATTEST
            && self.section.outline.iter().all(is_between)
            && main.into_iter().all(is_beside)
            && meets(first)?
            && meets(last)?
            && self.leads_to(junction, job)?
            && first.leads_to(junction, job)?
            && last.leads_to(junction, job)?)
    }
}

/// Whether the service ends at the z where the `folds` of a cut start. An oblique end goes on a little, but clear of them.
fn ends_at(run: &Run, (cut, folds): (&Section, &[DVec2]), z: f64, job: &Job) -> Result<bool> {
    let height = cut.sides().y;
    let beyond = |share: f64| run.section(z + (share * height).copysign(z - cut.z), &cut.outline, job);
    let near = beyond(DETAIL)?.outline;
    Ok(near.is_empty() || !hulls_meet(&near, folds, DETAIL * height) && beyond(OVERHANG)?.outline.is_empty())
}

/// In how many directions, up to two, a cut has a side that some `folds` do not reach.
fn free_sides(cut: &Section, folds: &[DVec2]) -> usize {
    let margin = DETAIL * cut.sides().y;
    let mut free = sides_of(&cut.outline).filter_map(|[from, to]| {
        let (along, length) = (to - from).normalize_and_length();
        (length > 2.0 * margin && folds.iter().all(|at| along.perp_dot(at - from) > margin)).then_some(along)
    });
    free.next().map_or(0, |first| 1 + usize::from(free.any(|it| it.dot(first) < ONE_WAY)))
}

/// The legs of a service that has a straight main run, and branches from that. Any other has none.
pub struct Fork<'a> {
    legs: Vec<Leg<'a>>,
}

impl<'a> Fork<'a> {
    pub fn of(surface: &Surface<'a>, job: &Job) -> Result<Self> {
        let mut ends = Vec::new();
        for set in parallel_sets(&job.collect(surface.folds.one_way())?, job)? {
            job.poll()?;
            Leg::at_ends(&set, surface, job)?.into_iter().try_for_each(|end| ends.try_push(end))?;
        }
        let mut is_a_leg = memory::filled(false, ends.len())?;
        for (set, main) in ends.as_chunks().0.iter().enumerate() {
            let [Some(first), Some(last)] = main else { continue };
            job.poll()?;
            for (at, end) in ends.iter().enumerate() {
                if end.as_ref().map_or(Ok(false), |it| it.branches_from([first, last], job))? {
                    (is_a_leg[2 * set], is_a_leg[at]) = (true, true);
                }
            }
        }
        Ok(Self {
            legs: job.collect(ends.into_iter().zip(is_a_leg).filter(|it| it.1).filter_map(|it| it.0))?,
        })
    }

    /// The direction at a piece, where edges that pass it give the `straight` one. That holds if it is all within a leg.
    /// In the junction it is the leg along which a sleeve takes least out of the host, of those that do not graze its face.
    pub fn direction(
        &self,
        (piece, normal): (&Piece, DVec3),
        straight: Option<DVec3>,
        job: &Job,
    ) -> Result<Option<DVec3>> {
        let is_straight = |leg: &Leg| straight.is_some_and(|it| it.dot(leg.run.axes.z_axis).abs() > PARALLEL);
        let mut is_in_a_leg = self.legs.iter().any(is_straight);
        for other in self.legs.iter().filter(|it| !is_straight(it)) {
            is_in_a_leg = is_in_a_leg && !other.points_at(&piece.points)?;
        }
        if self.legs.is_empty() || is_in_a_leg {
            return Ok(straight);
        }
        let mut least = (f64::INFINITY, None);
        for Leg { run, .. } in &self.legs {
            job.poll()?;
            let outline = hull_of(piece.points.iter().map(|&at| run.local(at).truncate()), run.pair.flush)?;
            let slope = run.axes.z_axis.dot(normal).abs();
            if slope > GRAZING && hull_area(&outline) / slope < least.0 {
                least = (hull_area(&outline) / slope, Some(run.axes.z_axis));
            }
        }
        Ok(least.1)
    }
}
