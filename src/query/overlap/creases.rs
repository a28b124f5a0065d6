//! The edges of a service on which the corners of a cut lie. They show which way it runs, and where it next turns.

use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Offset, convex_hull, extent_along, perpendicular_part, sides_of, vector_area};
use crate::memory::{self, TryPush};
use glam::DVec3;

/// Unit vectors with at least this product are parallel.
pub const PARALLEL: f64 = 1.0 - 1.0 / 65536.0;
/// A face runs along a direction if the product with its normal is no more than this.
pub const ALONG: f64 = 1.0 / 1024.0;
/// Points within this share of a cut's size of a line or a plane are in it.
const FLAT: f64 = 1.0 / 1024.0;
/// Creases run together if they have at least this product with their mean.
const TOGETHER: f64 = 0.99;
/// The least product of a joint's normal with such creases. The mitre of a square elbow has 0.71.
const MITRE: f64 = 0.6;
/// The same for others. Where the sides of a bend have different facets, one would else get far ahead of the other.
const TAPER: f64 = 0.85;

/// A straight edge, in the coordinates of a `Run`, with `from` at the lesser z.
#[derive(Clone, Copy)]
pub struct Crease {
    pub from: DVec3,
    pub to: DVec3,
}

impl Crease {
    pub fn direction(&self) -> DVec3 {
        (self.to - self.from).normalize()
    }

    pub fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// With the edges that go on from it in line, for `reach` each way.
    pub fn whole(self, reach: f64, run: &Run, job: &Job) -> Result<Self> {
        let ahead = self.extended(self.length() + reach, run, job)?;
        let behind = Self { from: ahead.to, to: ahead.from }.extended(ahead.length() + reach, run, job)?;
        Ok(Self { from: behind.to, to: behind.from })
    }

    /// With the edges that go on from `to` in line, until it is `reach` long.
    fn extended(mut self, reach: f64, run: &Run, job: &Job) -> Result<Self> {
        let flush = run.pair.flush;
        while self.length() < reach {
            job.poll()?;
            let (end, along) = (self.to, self.direction());
            // The faces on the two sides of a diagonal that happens to be in line cancel out.
            let (mut farthest, mut sideways) = (end, DVec3::ZERO);
            run.faces(run.service, &Bounds::around([end]), job, |[a, b, c]| {
                for [from, to, third] in [[a, b, c], [b, a, c], [b, c, a], [c, b, a], [c, a, b], [a, c, b]] {
                    if (to - end).dot(along) > flush
                        && (to - from).normalize_or_zero().dot(along) > PARALLEL
                        && Offset::from_segment(from, to, end).vector.length() <= flush
                    {
                        sideways += perpendicular_part(third - from, to - from).normalize_or_zero();
                        farthest = if (to - farthest).dot(along) > 0.0 { to } else { farthest };
                    }
                }
                Ok(())
            })?;
            if sideways.length() <= 4.0 * FLAT {
                break;
            }
            self.to = farthest;
        }
        Ok(self)
    }
}

/// One for each corner of the outline, in order. None if the section has no faces.
pub fn creases(run: &Run, section: &Section, job: &Job) -> Result<Vec<Crease>> {
    // There a corner is on one edge only.
    let Some(z) = section.clear_of_vertices(run.pair.flush) else { return Ok(Vec::new()) };
    let mut crossings = Vec::new();
    for [a, b] in section.faces.iter().flat_map(|face| sides_of(face)) {
        let (from, to) = if a.z < b.z { (a, b) } else { (b, a) };
        if from.z < z && z <= to.z {
            crossings
                .try_push((from.lerp(to, (z - from.z) / (to.z - from.z)).truncate(), Crease { from, to }))?;
        }
    }
    let (mut points, mut corners) = (memory::collect(crossings.iter().map(|it| it.0))?, Vec::new());
    convex_hull(&mut points, FLAT * section.size(), &mut corners)?;
    let mut creases = Vec::new();
    for corner in corners {
        job.poll()?;
        crossings.iter().find(|it| it.0 == corner).map_or(Ok(()), |it| creases.try_push(it.1))?;
    }
    Ok(creases)
}

/// Whether a cut is square to all of its creases. Then it is within one straight length.
pub fn are_square(creases: &[Crease]) -> bool {
    creases.iter().all(|it| it.direction().z > PARALLEL)
}

/// A plane across the run: the points whose product with the unit `normal` is `offset`.
pub struct Joint {
    pub normal: DVec3,
    pub offset: f64,
    /// Where each crease ends.
    pub ends: Vec<DVec3>,
}

impl Joint {
    /// The plane in which all the creases end, as at a mitre, between two facets of a bend, or at an end. Without one,
    /// it is the plane square to them where the first ends. They are followed for `reach` times the section's size.
    pub fn after(section: &Section, reach: f64, run: &Run, job: &Job) -> Result<Option<Self>> {
        let (mut creases, size) = (creases(run, section, job)?, section.size());
        for crease in &mut creases {
            let behind = (section.z - crease.from.z) / crease.direction().z;
            *crease = crease.extended(behind + reach * size, run, job)?;
        }
        let ends = memory::collect(creases.iter().map(|it| it.to))?;
        let Some(&first) = ends.first() else { return Ok(None) };
        let fitted = vector_area(&ends).normalize_or_zero();
        let (low, high) = extent_along(&ends, first, fitted);
        let mean = creases.iter().map(Crease::direction).sum::<DVec3>().normalize();
        let is_straight = creases.iter().all(|it| it.direction().dot(mean) >= TOGETHER);
        let steepest = if is_straight { MITRE } else { TAPER };
        let is_shared = high - low <= 4.0 * FLAT * size
            && creases.iter().all(|it| it.direction().dot(fitted) >= steepest)
            && is_on_the_surface(&ends, 4.0 * FLAT * size, run, job)?;
        let normal = if is_shared { fitted } else { mean };
        Ok(Some(Self { normal, offset: extent_along(&ends, DVec3::ZERO, normal).0, ends }))
    }
}

/// Whether all sides of a polygon lie on the service, but for the top of a tray. Four points are often in one plane by chance.
fn is_on_the_surface(corners: &[DVec3], gap: f64, run: &Run, job: &Job) -> Result<bool> {
    let mut open = 0;
    for [from, to] in sides_of(corners) {
        open += usize::from(!run.pair.reaches(run.service, run.axes * from.midpoint(to), gap, job)?);
    }
    Ok(open <= 1)
}
