//! What a set of parallel folds encloses, and the tests of whether a service runs along it at a piece.

use super::creases::{ALONG, PARALLEL};
use super::folds::{Fold, Folds};
use super::fragments::Plane;
use super::mouths::{Mouth, leads_through, mouths};
use super::pair::Pair;
use super::piece::Piece;
use super::run_hint::RunHint;
use super::rungs::faces_on_line;
use super::sections::{Run, Section};
use super::steps::end_past_steps;
use crate::error::Result;
use crate::job::Job;
use crate::measure::{convex_hull, extent_along, hull_centroid, hulls_meet, sides_of, vector_area};
use crate::memory::{self, TryPush};
use glam::{DVec2, DVec3};

/// A run is long if it is this many times its section's longer side.
pub const LONG: f64 = 3.0;
/// A round section has at least this many corners.
pub const ROUND: usize = 6;

// Shares of a section's shorter side.
/// A bolt may stand this far out of the outline.
pub const DETAIL: f64 = 1.0 / 16.0;
/// A flange may stand this far beyond the edges.
const FLANGE: f64 = 1.0 / 4.0;

pub struct Prism<'a> {
    run: Run<'a>,
    pub section: Section,
    /// The planes in which the folds end, in the pair's frame. Their normals point out.
    ends: [Plane; 2],
    /// The same past any sockets and flanges, as far as the piece goes.
    outer_ends: [Plane; 2],
    /// The range of z that all the folds cover.
    span: [f64; 2],
}

pub fn hull_of(points: impl Iterator<Item = DVec2>, flush: f64) -> Result<Vec<DVec2>> {
    let mut hull = Vec::new();
    convex_hull(&mut memory::collect(points)?, flush, &mut hull).map(|()| hull)
}

impl<'a> Prism<'a> {
    /// Those that enclose the piece's middle and the cut there. One has all the `set`, as a ladder needs. The other has
    /// only its folds in that cut, without the other leg of a U-bend.
    pub fn round(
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
                prisms.try_push(Self::of((run, section), piece, set, folds, job)?)?;
            }
        }
        Ok(prisms)
    }

    /// Follows the fold of the `set` at each corner of a section to its ends.
    fn of(
        (run, section): (Run<'a>, Section),
        piece: &Piece,
        set: &[Fold],
        folds: &Folds,
        job: &Job,
    ) -> Result<Self> {
        let (along, seen) = (run.axes.z_axis, |it: &Fold| run.local(it.from).truncate());
        let (mut starts, mut stops) = (Vec::new(), Vec::new());
        for &corner in &section.outline {
            let Some(&fold) = set.iter().find(|it| seen(it).distance(corner) <= folds.gap) else { continue };
            starts.try_push(folds.extended(Fold { from: fold.to, to: fold.from }, job)?.to)?;
            stops.try_push(folds.extended(fold, job)?.to)?;
        }
        let span = [extent_along(&starts, DVec3::ZERO, along).1, extent_along(&stops, DVec3::ZERO, along).0];
        // An end may be mitred or sheared. Where some folds go on into a reducer, they end in no plane, and the shortest counts.
        let ends = [(starts, -1.0), (stops, 1.0)].map(|(corners, sign)| {
            let fitted = vector_area(&corners).normalize_or(along);
            let (low, high) = extent_along(&corners, DVec3::ZERO, fitted);
            let normal = if high - low <= DETAIL * section.sides().y { fitted } else { along } * sign;
            Plane { point: normal * extent_along(&corners, DVec3::ZERO, normal).0, normal }
        });
        let mut outer_ends = ends;
        for (end, onward) in outer_ends.iter_mut().zip([run.reversed(), run]) {
            let normal = onward.axes.z_axis;
            if end.normal.dot(normal) > PARALLEL {
                let z = if normal == along { span[1] } else { -span[0] };
                let limit = extent_along(&piece.points, DVec3::ZERO, normal).1 + 2.0 * folds.gap;
                let farther = end_past_steps(&onward, (z, &section.outline), limit, job)?;
                if farther > z {
                    *end = Plane { point: normal * farther, normal };
                }
            }
        }
        Ok(Self { run, section, ends, outer_ends, span })
    }

    /// A flange stands out of the outline, but the air over a rung does not.
    pub fn holds(&self, piece: &Piece, job: &Job) -> Result<bool> {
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
        self.outer_ends.map(|end| extent_along(&piece.points, end.point, end.normal).1)
    }

    pub fn ends_reached(&self, piece: &Piece) -> usize {
        self.overhangs(piece).iter().filter(|&&it| it >= -2.0 * self.run.pair.flush).count()
    }

    /// Whether the piece is between the ends, and none of the service's faces crosses the run on the way. The plan of a
    /// bend has its floor in the way, or is not convex.
    pub fn is_swept(&self, piece: &Piece, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let gap = 2.0 * pair.flush;
        let is_at_an_end = |point: DVec3| self.outer_ends.iter().any(|end| end.height_of(point) >= -gap);
        let is_a_channel = self.section.is_rectangular(gap) && !self.run.is_solid(&self.section, job)?;
        if !((is_a_channel || self.is_closed(job)?) && self.is_clear(self.centre(), job)?) {
            return Ok(false);
        }
        let fits = |it: &Mouth| it.normal.dot(axes.z_axis).abs() < ALONG || is_at_an_end(it.point);
        Ok(self.overhangs(piece).iter().all(|&it| it <= gap)
            && mouths(piece, (pair, service), job)?.iter().all(fits))
    }

    /// Whether the line through the piece's middle comes to an end of the service before it leaves the host.
    pub fn ends_in_host(&self, (piece, middle): (&Piece, DVec3), job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let gap = 2.0 * pair.flush;
        for (end, overhang) in self.outer_ends.iter().zip(self.overhangs(piece)) {
            let beyond =
                middle + axes.z_axis * ((2.0 * gap - end.height_of(middle)) / end.normal.dot(axes.z_axis));
            if overhang > -gap && pair.contains(1 - service, beyond, job)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The edges of joints and ends are parallel too, and go across the run.
    pub fn is_a_run(
        &self,
        hint: &RunHint,
        (piece, middle): (&Piece, DVec3),
        mouths: &[Mouth],
        job: &Job,
    ) -> Result<bool> {
        let Self { run, section, .. } = self;
        let (axes, gap) = (run.axes, 2.0 * run.pair.flush);
        // The web of a beam is in the middle of its outline too.
        let is_closed = self.is_closed(job)?;
        let is_solid = is_closed && run.is_solid(section, job)?;
        // A solid is a prism in several directions, and runs in one in which it comes out of the host.
        let comes_out =
            leads_through(mouths, axes.z_axis) && self.overhangs(piece).iter().any(|&it| it < -gap);
        if is_solid && !comes_out {
            return Ok(false);
        }
        // A short duct may be long from side to side.
        if hint.follows(axes.z_axis) || comes_out && self.is_long() {
            return Ok(true);
        }
        if let &RunHint::Planar(up) = hint
            && !is_solid
        {
            // Rungs leave the top or the bottom clear.
            let corners = memory::collect(section.outline.iter().map(|at| axes * at.extend(section.z)))?;
            let (low, high) = extent_along(&corners, middle, up);
            let is_clear = |share: f64| self.is_clear(middle + up * (low + (high - low) * share), job);
            return Ok(is_clear(1.0 / 4.0)? || is_clear(3.0 / 4.0)?);
        }
        Ok(is_closed && (is_solid || self.is_clear(self.centre(), job)?))
    }

    /// Whether the service goes no farther than its ends.
    pub fn is_whole(&self, folds: &Folds) -> bool {
        let [start, stop] = self.span;
        folds
            .vertices()
            .all(|at| (start - 2.0 * folds.gap..=stop + 2.0 * folds.gap).contains(&self.run.local(at).z))
    }

    /// Whether the service is a solid box, and this is all of it.
    pub fn is_a_box(&self, folds: &Folds, job: &Job) -> Result<bool> {
        let Self { run, section, .. } = self;
        Ok(section.is_rectangular(2.0 * run.pair.flush)
            && self.is_whole(folds)
            && self.is_closed(job)?
            && run.is_solid(section, job)?)
    }

    /// Its length over its section's longer side.
    pub fn slenderness(&self) -> f64 {
        let [from, to] = self.feet(self.centre());
        from.distance(to) / self.section.sides().x
    }

    pub fn is_long(&self) -> bool {
        self.slenderness() >= LONG
    }

    /// Whether it is long even beyond a piece, and is no wide stub. That would cover the piece's depth along the host's
    /// `normal` at both its ends.
    pub fn comes_from_afar(&self, piece: &Piece, normal: DVec3, job: &Job) -> Result<bool> {
        let Self { run, section, .. } = self;
        let corners =
            job.collect(section.outline.iter().map(|at| self.feet(run.axes * at.extend(section.z))))?;
        let (low, high) = extent_along(&piece.points, DVec3::ZERO, normal);
        let covers = |end: usize| {
            let (depths, gap) = (corners.iter().map(|feet| feet[end].dot(normal)), 2.0 * run.pair.flush);
            depths.clone().any(|it| it <= low + gap) && depths.clone().any(|it| it >= high - gap)
        };
        let [near, far] = self.overhangs(piece);
        Ok(-near.min(far) >= LONG * section.sides().x && !(covers(0) && covers(1)))
    }

    /// Whether its centre line goes through air from end to end.
    pub fn has_a_bore(&self, job: &Job) -> Result<bool> {
        Ok(!self.run.is_solid(&self.section, job)? && self.is_clear(self.centre(), job)?)
    }

    /// Whether the outline is a circle or a flat oval, whose corners are in opposite pairs.
    pub fn is_round(&self) -> bool {
        let (outline, gap) = (&self.section.outline, 4.0 * self.run.pair.flush);
        let (centre, (half, rest)) = (hull_centroid(outline), outline.split_at(outline.len() / 2));
        outline.len() >= ROUND
            && half.len() == rest.len()
            && half.iter().zip(rest).all(|(a, b)| a.midpoint(*b).distance(centre) <= gap)
    }

    /// Whether there is material on each side of the outline. The plan of a bend or a tee is not convex.
    pub fn is_closed(&self, job: &Job) -> Result<bool> {
        let Self { run: Run { pair, service, axes, .. }, section, .. } = self;
        for [a, b] in sides_of(&section.outline) {
            if !pair.reaches(*service, axes * a.midpoint(b).extend(section.z), 2.0 * pair.flush, job)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether each of the service's faces at a piece is along the run or square to it.
    pub fn has_square_steps(&self, piece: &Piece, job: &Job) -> Result<bool> {
        let Run { pair, service, axes, .. } = self.run;
        let is_square = |normal: DVec3| !(ALONG..PARALLEL).contains(&normal.dot(axes.z_axis).abs());
        Ok(mouths(piece, (pair, service), job)?.iter().all(|it| is_square(it.normal)))
    }

    /// Of its section, in the pair's frame.
    fn centre(&self) -> DVec3 {
        self.run.axes * hull_centroid(&self.section.outline).extend(self.section.z)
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

    /// Whether the piece is between the ends, but for a flange. That is square to the run, as a mitre is not.
    pub fn goes_past(&self, piece: &Piece, job: &Job) -> Result<bool> {
        for (end, overhang) in self.outer_ends.iter().zip(self.overhangs(piece)) {
            if overhang > 2.0 * self.run.pair.flush
                && !(overhang <= FLANGE * self.section.sides().y
                    && end.normal.dot(self.run.axes.z_axis).abs() > PARALLEL
                    && self.has_square_steps(piece, job)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
