//! The direction of a service that is straight at a piece. Parallel edges then run past the piece on all sides, whatever
//! rungs, holes or flanges lie between them, and however little of the section the host takes.

use super::creases::PARALLEL;
use super::folds::{Fold, Folds};
use super::fragments::Plane;
use super::mouths::{Mouth, mouths};
use super::pair::Pair;
use super::piece::Piece;
use super::rungs::faces_on_line;
use super::sections::{Run, Section};
use crate::error::Result;
use crate::job::Job;
use crate::measure::{convex_hull, extent_along, hull_centroid, hulls_meet, sides_of, vector_area};
use crate::memory::{self, TryPush};
use crate::topology::SKEW;
use glam::{DVec2, DVec3};

/// A face runs along a direction if the product with its normal is no more than this.
pub const ALONG: f64 = 1.0 / 1024.0;
/// A run is long if it is this many times its section's longer side.
const LONG: f64 = 3.0;
/// A round section has at least this many corners.
const ROUND: usize = 6;

// Shares of a section's shorter side.
/// A bolt may stand this far out of the outline.
const DETAIL: f64 = 1.0 / 16.0;
/// A flange may stand this far beyond the edges.
const FLANGE: f64 = 1.0 / 4.0;

/// What a service's envelope tells of the way that it runs, in the pair's frame.
pub enum Course {
    Straight(DVec3),
    /// Along one of these.
    Lengths(Vec<DVec3>),
    /// Across this upward direction.
    Planar(DVec3),
    Unknown,
}

/// What some parallel folds enclose.
struct Prism<'a> {
    run: Run<'a>,
    section: Section,
    /// The planes in which the folds end, in the pair's frame. Their normals point out.
    ends: [Plane; 2],
    /// The range of z that all the folds cover.
    span: [f64; 2],
}

/// A unit vector along the service, in either sense. None if it turns or tapers at the piece.
pub fn straight_run(
    (piece, mouths): (&Piece, &[Mouth]),
    (course, folds): (&Course, &Folds),
    service: (&Pair, usize),
    job: &Job,
) -> Result<Option<DVec3>> {
    if let &Course::Straight(along) = course {
        return Ok(Some(along));
    }
    let middle = piece.points.iter().sum::<DVec3>() / piece.points.len() as f64;
    let mut runs = Vec::new();
    for set in parallel_sets(folds, middle, job)? {
        let along = main_direction(&set, job)?;
        let is_allowed = course.allows(along);
        if !is_allowed && set.len() < ROUND {
            continue;
        }
        for prism in Prism::round((piece, middle), (&set, along), folds, service, job)? {
            let is_round = prism.is_round();
            if !(is_allowed || is_round) || !prism.holds(piece, job)? {
                continue;
            }
            // A pipe runs one way only, however short it is and whatever sockets or flanges it has. The loft of a
            // solid one may go across it.
            if is_round && prism.is_closed(job)? && prism.has_square_steps(piece, job)? {
                return Ok(Some(prism.run.axes.z_axis));
            }
            if is_allowed && prism.is_a_run(course, (piece, middle), mouths, job)? {
                runs.try_push((prism.section.sides().length(), prism))?;
            }
        }
    }
    // The run has the most compact section.
    let least = runs.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1.run.axes.z_axis);
    for (_, prism) in runs.iter().filter(|it| Some(it.1.run.axes.z_axis) == least) {
        if prism.goes_past(piece, job)? {
            return Ok(least);
        }
    }
    Ok(None)
}

/// Whether a line goes in at one of the host's `mouths` and out at another.
pub fn leads_through(mouths: &[Mouth], along: DVec3) -> bool {
    [along, -along].iter().all(|&out| mouths.iter().any(|it| it.normal.dot(out) > ALONG))
}

impl Course {
    fn allows(&self, along: DVec3) -> bool {
        let is_along = |other: &DVec3| other.dot(along).abs() > PARALLEL;
        match self {
            Self::Straight(own) => is_along(own),
            Self::Lengths(all) => all.iter().any(is_along),
            Self::Planar(up) => !is_along(up),
            Self::Unknown => true,
        }
    }
}

/// The folds that pass a point, by direction. Each set has three or more, and its longest first.
fn parallel_sets(folds: &Folds, point: DVec3, job: &Job) -> Result<Vec<Vec<Fold>>> {
    let passes = |it: &&Fold| {
        let along = it.direction();
        along.dot(SKEW) > 0.0
            && (it.from - point).dot(along) <= folds.gap
            && (point - it.to).dot(along) <= folds.gap
    };
    // Parallel folds have nearly the same product with any one direction.
    let keyed = folds.all.iter().filter(passes).map(|it| (it.direction().dot(SKEW), Some(*it)));
    let (mut keyed, mut sets) = (job.collect(keyed)?, Vec::new());
    job.sort_by(&mut keyed, |a, b| a.0.total_cmp(&b.0))?;
    let spread = SKEW.length() * (2.0 * (1.0 - PARALLEL)).sqrt();
    for first in 0..keyed.len() {
        let (key, Some(own)) = keyed[first] else { continue };
        let near = keyed[first..].iter_mut().take_while(|it| it.0 <= key + spread);
        let mut set = job.collect(
            near.filter_map(|it| it.1.take_if(|it| it.direction().dot(own.direction()) > PARALLEL)),
        )?;
        if set.len() > 2 {
            job.sort_by(&mut set, |a, b| b.from.distance(b.to).total_cmp(&a.from.distance(a.to)))?;
            sets.try_push(set)?;
        }
    }
    Ok(sets)
}

/// The median of the long ones. The longest may be the diagonal of a narrow face that rounding has creased.
fn main_direction(set: &[Fold], job: &Job) -> Result<DVec3> {
    let is_long = |it: &&Fold| 2.0 * it.from.distance(it.to) >= set[0].from.distance(set[0].to);
    let mut all = job.collect(set.iter().take_while(is_long).map(Fold::direction))?;
    job.sort_by(&mut all, |a, b| a.dot(SKEW).total_cmp(&b.dot(SKEW)))?;
    Ok(all[all.len() / 2])
}

fn hull_of(points: impl Iterator<Item = DVec2>, flush: f64) -> Result<Vec<DVec2>> {
    let mut hull = Vec::new();
    convex_hull(&mut memory::collect(points)?, flush, &mut hull).map(|()| hull)
}

impl<'a> Prism<'a> {
    /// Those that enclose the piece's middle and the cut there. One has all the `set`, as a ladder needs. The other has
    /// only its folds in that cut, without the other leg of a U-bend.
    fn round(
        (piece, middle): (&Piece, DVec3),
        (set, along): (&[Fold], DVec3),
        folds: &Folds,
        service: (&'a Pair, usize),
        job: &Job,
    ) -> Result<Vec<Self>> {
        let (run, flush) = (Run::towards(along, service), service.0.flush);
        let (at, seen) = (run.local(middle), set.iter().map(|it| run.local(it.from).truncate()));
        let encloses =
            |outline: &Vec<DVec2>| outline.len() > 2 && hulls_meet(outline, &[at.truncate()], flush);
        let (all, mut prisms) = (hull_of(seen.clone(), flush)?, Vec::new());
        if !encloses(&all) {
            return Ok(prisms);
        }
        let seed = hull_of(piece.points.iter().map(|&at| run.local(at).truncate()), flush)?;
        let cut = run.section(at.z, &seed, job)?.outline;
        let own = hull_of(seen.filter(|&it| !cut.is_empty() && hulls_meet(&cut, &[it], 2.0 * flush)), flush)?;
        for outline in [Some(own).filter(|own| *own != all), Some(all)].into_iter().flatten().filter(encloses)
        {
            let section = Section { z: at.z, outline, faces: Vec::new() };
            let margin = DETAIL * section.sides().y;
            if cut.iter().all(|&at| hulls_meet(&section.outline, &[at], margin)) {
                prisms.try_push(Self::of(run, section, set, folds, job)?)?;
            }
        }
        Ok(prisms)
    }

    /// Follows the fold of the `set` at each corner of a section to its ends.
    fn of(run: Run<'a>, section: Section, set: &[Fold], folds: &Folds, job: &Job) -> Result<Self> {
        let (along, seen) = (run.axes.z_axis, |it: &Fold| run.local(it.from).truncate());
        let (mut starts, mut stops) = (Vec::new(), Vec::new());
        for &corner in &section.outline {
            let Some(&fold) = set.iter().find(|it| seen(it).distance(corner) <= folds.gap) else { continue };
            starts.try_push(folds.extended(Fold { from: fold.to, to: fold.from }, job)?.to)?;
            stops.try_push(folds.extended(fold, job)?.to)?;
        }
        let span = [extent_along(&starts, DVec3::ZERO, along).1, extent_along(&stops, DVec3::ZERO, along).0];
        // An end may be mitred or sheared.
        let ends = [(starts, -1.0), (stops, 1.0)].map(|(corners, sign)| {
            let normal = vector_area(&corners).normalize_or(along) * sign;
            Plane { point: normal * extent_along(&corners, DVec3::ZERO, normal).0, normal }
        });
        Ok(Self { run, section, ends, span })
    }

    /// A flange stands out of the outline, but the air over a rung does not.
    fn holds(&self, piece: &Piece, job: &Job) -> Result<bool> {
        let (Run { pair, service, .. }, margin) = (self.run, DETAIL * self.section.sides().y);
        for &point in &piece.points {
            if !hulls_meet(&self.section.outline, &[self.run.local(point).truncate()], margin)
                && !pair.reaches(service, point, 2.0 * pair.flush, job)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How far a piece goes beyond each end.
    fn overhangs(&self, piece: &Piece) -> [f64; 2] {
        self.ends.map(|end| extent_along(&piece.points, end.point, end.normal).1)
    }

    /// The edges of joints and ends are parallel too, and go across the run.
    fn is_a_run(
        &self,
        course: &Course,
        (piece, middle): (&Piece, DVec3),
        mouths: &[Mouth],
        job: &Job,
    ) -> Result<bool> {
        let Self { run, section, .. } = self;
        let (axes, gap) = (run.axes, 2.0 * run.pair.flush);
        let centre = axes * hull_centroid(&section.outline).extend(section.z);
        let [from, to] = self.feet(centre);
        let is_solid = run.is_solid(section, job)?;
        // A solid is a prism in several directions, and runs in one in which it comes out of the host.
        let comes_out =
            leads_through(mouths, axes.z_axis) && self.overhangs(piece).iter().any(|&it| it < -gap);
        if is_solid && !comes_out {
            return Ok(false);
        }
        // A short duct may be long from side to side.
        if matches!(course, Course::Lengths(_)) || comes_out && from.distance(to) >= LONG * section.sides().x
        {
            return Ok(true);
        }
        if let &Course::Planar(up) = course
            && !is_solid
        {
            // Rungs leave the top or the bottom clear.
            let corners = memory::collect(section.outline.iter().map(|at| axes * at.extend(section.z)))?;
            let (low, high) = extent_along(&corners, middle, up);
            let is_clear = |share: f64| self.is_clear(middle + up * (low + (high - low) * share), job);
            return Ok(is_clear(1.0 / 4.0)? || is_clear(3.0 / 4.0)?);
        }
        Ok(self.is_closed(job)? && (is_solid || self.is_clear(centre, job)?))
    }

    /// Whether the outline is a circle or a flat oval, whose corners are in opposite pairs.
    fn is_round(&self) -> bool {
        let (outline, gap) = (&self.section.outline, 4.0 * self.run.pair.flush);
        let (centre, (half, rest)) = (hull_centroid(outline), outline.split_at(outline.len() / 2));
        outline.len() >= ROUND
            && half.len() == rest.len()
            && half.iter().zip(rest).all(|(a, b)| a.midpoint(*b).distance(centre) <= gap)
    }

    /// Whether there is material on each side of the outline. The plan of a bend or a tee is not convex.
    fn is_closed(&self, job: &Job) -> Result<bool> {
        let Self { run: Run { pair, service, axes, .. }, section, .. } = self;
        for [a, b] in sides_of(&section.outline) {
            if !pair.reaches(*service, axes * a.midpoint(b).extend(section.z), 2.0 * pair.flush, job)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether each of the service's faces at a piece is along the run or square to it.
    fn has_square_steps(&self, piece: &Piece, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let is_square = |normal: DVec3| !(ALONG..PARALLEL).contains(&normal.dot(axes.z_axis).abs());
        Ok(mouths(piece, (pair, service), job)?.iter().all(|it| is_square(it.normal)))
    }

    /// Where the line through a point meets the ends.
    fn feet(&self, point: DVec3) -> [DVec3; 2] {
        let along = self.run.axes.z_axis;
        self.ends.map(|end| point - along * end.height_of(point) / end.normal.dot(along))
    }

    /// Whether the line through a point meets no wall between the ends. Within a wall it may meet only those.
    fn is_clear(&self, point: DVec3, job: &Job) -> Result<bool> {
        let Run { pair, service, .. } = self.run;
        // Past the shorter edges of a reducer its wall turns in.
        let ([start, stop], slack) = (self.span, self.section.sides().y / 2.0);
        let [from, to] = self.feet(point).map(|at| self.run.local(at));
        let [from, to] = [from.with_z(from.z.max(start - slack)), to.with_z(to.z.min(stop + slack))];
        let margin = if pair.contains(service, point, job)? { -2.0 } else { 2.0 } * pair.flush;
        let crossings = faces_on_line(&self.run, from - DVec3::Z * margin, job)?;
        Ok(crossings.first().is_none_or(|&z| z > to.z + margin))
    }

    /// Whether the piece is between the ends, but for a flange.
    fn goes_past(&self, piece: &Piece, job: &Job) -> Result<bool> {
        let [near, far] = self.overhangs(piece);
        Ok(near.max(far) <= 2.0 * self.run.pair.flush
            || near.max(far) <= FLANGE * self.section.sides().y && self.has_square_steps(piece, job)?)
    }
}
