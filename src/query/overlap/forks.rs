//! Tees and crosses. The edges of their legs stop short of the junction, but each leg runs on into it.

use super::compactness::STRIP;
use super::creases::PARALLEL;
use super::folds::{Fold, main_direction, parallel_sets};
use super::piece::Piece;
use super::prisms::{DETAIL, hull_of};
use super::run_direction::GRAZING;
use super::rungs::faces_on_line;
use super::sections::{Run, Section};
use super::steps::sides_moved;
use super::surface::Surface;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{extent_along, hull_area, hull_centroid, hulls_meet, perpendicular_part};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};

/// A leg is sought at these shares of the way in from an end: past a flange, and short of the junction.
const PLACES: [f64; 5] = [1.0 / 64.0, 1.0 / 32.0, 1.0 / 16.0, 1.0 / 8.0, 1.0 / 4.0];
/// The product of a branch with the main run is at most this.
const FLATTEST: f64 = 15.0 / 16.0;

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
        let (flush, mut best) = (run.pair.flush, None::<(Section, usize)>);
        for z in PLACES.map(|share| start + (end - start) * share) {
            let passing = folds.iter().filter(|[from, to]| from.z <= z && z < to.z);
            let seed = hull_of(passing.map(|[from, _]| from.truncate()), flush)?;
            if seed.len() < 2 {
                continue;
            }
            let cut = run.section(z, &seed, job)?;
            let (sides, margin) = (cut.sides(), DETAIL * cut.sides().y);
            let [_, unbounded] = sides_moved([&cut.outline, &seed], margin);
            if sides.y <= STRIP * sides.x || unbounded > 1 {
                continue;
            }
            match &best {
                None if !run
                    .section(start + margin.copysign(start - end), &cut.outline, job)?
                    .outline
                    .is_empty() =>
                {
                    break;
                }
                Some((known, fewest))
                    if unbounded >= *fewest
                        && sides_moved([&known.outline, &cut.outline], 2.0 * flush)[1] < 3 => {}
                _ => best = Some((cut, unbounded)),
            }
        }
        Ok(best.map(|(section, _)| Self { run, section }))
    }

    /// In the pair's frame, as are the points that the other methods take.
    fn centre(&self) -> DVec3 {
        self.run.axes * hull_centroid(&self.section.outline).extend(self.section.z)
    }

    fn points_at(&self, point: DVec3) -> bool {
        hulls_meet(&self.section.outline, &[self.run.local(point).truncate()], self.run.pair.flush)
    }

    /// Whether its centre line gets level with a point, and meets no wall. A joint between two solids is none.
    fn leads_to(&self, point: DVec3, job: &Job) -> Result<bool> {
        let run = if self.run.local(point).z < self.section.z { self.run.reversed() } else { self.run };
        let (start, end) = (run.local(self.centre()), run.local(point).z);
        let holds = |z: f64| run.pair.contains(run.service, run.axes * start.with_z(z), job);
        for z in faces_on_line(&run, start, job)?.into_iter().take_while(|&z| z < end) {
            if !(holds(z - 2.0 * run.pair.flush)? && holds(z + 2.0 * run.pair.flush)?) {
                return Ok(false);
            }
        }
        Ok(true)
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
        Ok(along.dot(ahead).abs() <= FLATTEST
            && self.section.outline.iter().all(is_between)
            && main.iter().all(|it| it.points_at(junction) && is_beside(it))
            && self.leads_to(junction, job)?
            && first.leads_to(junction, job)?
            && last.leads_to(junction, job)?)
    }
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

    /// The direction at a piece, where edges that pass it give the `straight` one. That holds within a leg. In the junction
    /// it is the leg along which a sleeve takes least out of the host, of those that do not graze its face.
    pub fn direction(
        &self,
        (piece, normal): (&Piece, DVec3),
        straight: Option<DVec3>,
        job: &Job,
    ) -> Result<Option<DVec3>> {
        let is_straight = |leg: &Leg| straight.is_some_and(|it| it.dot(leg.run.axes.z_axis).abs() > PARALLEL);
        let is_in_a_leg = self.legs.iter().any(is_straight)
            && self.legs.iter().all(|leg| is_straight(leg) || !leg.points_at(piece.middle()));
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
