//! Questions about points: inside, closest point and signed distance.

use super::batch::{CHUNK, Detailed, Faults, detailed, set_detailed, to_vec, to_vecs};
use super::hit::{Answer, Hit};
use super::options::QueryOptions;
use super::target::{Query, Target};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory::Unaligned;
use crate::mesh::Placement;
use crate::query::inside::{Locator, Place, Rule, Sweep};
use crate::query::{self, Element, nearest};
use crate::simd::Out;
use crate::split::Split;
use glam::DVec3;

const OUTSIDE: (Answer, Element) = (Answer::No, Element::NONE);

impl Target {
    /// Whether each point is inside, and the first element that gives each answer.
    pub fn contains(
        &self,
        points: &[DVec3],
        rule: Rule,
        options: &QueryOptions,
    ) -> Result<(Vec<Answer>, Vec<Element>)> {
        to_vecs(points.len(), |answers, elements| {
            self.contains_into(Unaligned::slice(points), rule, options, answers, elements)
        })
    }

    pub fn contains_into(
        &self,
        points: &[Unaligned<DVec3>],
        rule: Rule,
        options: &QueryOptions,
        answers: &mut [Out<Answer>],
        elements: Option<&mut [Out<Element>]>,
    ) -> Result<()> {
        let (count, points, wants_first) = (points.len(), PointArray::new(points), elements.is_some());
        let out = detailed(answers, elements, count)?;
        self.query(options, count, |query, job| {
            let locator = query.locator(rule, wants_first, job)?;
            let locate = |index, job: &Job| {
                let Some(point) = points.checked(index) else { return Ok((Answer::Invalid, Element::NONE)) };
                let found = locator.locate(point, &query.filter(index), job)?;
                Ok(found.map_or(OUTSIDE, |(place, holder)| answer_for(place, holder)))
            };
            let mut storage = Sweep::empty();
            let sweep = match query.target {
                query::Target::Mesh(shape, _) if count > 1 => storage.fill(shape, rule, count, job)?,
                _ => None,
            };
            job.fill_split(out, if sweep.is_some() { 16 * CHUNK } else { CHUNK }, |start, mut out, job| {
                let count = out.count();
                let mut set = |at, (answer, element)| set_detailed(&mut out, at, answer, || element);
                let Some(sweep) = &sweep else {
                    return (0..count).try_for_each(|at| locate(start + at, job).map(|found| set(at, found)));
                };
                sweep.locate(
                    query.kernel,
                    (count, |at| points.unchecked(start + at)),
                    #[inline(always)]
                    |at, place| {
                        let found = match place {
                            Some(place) => answer_for(place, &Placement::OF_A_MESH),
                            None => locate(start + at, job)?,
                        };
                        set(at, found);
                        Ok(())
                    },
                )
            })
        })?;
        points.faults.into_result()
    }

    /// The nearest point of any triangle within `max_distance` of each point, inclusive.
    pub fn closest_point(
        &self,
        points: &[DVec3],
        max_distance: f64,
        options: &QueryOptions,
    ) -> Result<Vec<Hit>> {
        to_vec(points.len(), |hits| {
            self.closest_point_into(Unaligned::slice(points), max_distance, options, hits)
        })
    }

    pub fn closest_point_into(
        &self,
        points: &[Unaligned<DVec3>],
        max_distance: f64,
        options: &QueryOptions,
        hits: &mut [Out<Hit>],
    ) -> Result<()> {
        check_max_distance(max_distance)?;
        let out = detailed(hits, None, points.len())?;
        self.query(options, points.len(), |query, job| {
            PointArray::new(points).each(
                out,
                || (Hit::invalid(), ()),
                job,
                |index, point, job| Ok((query.nearest(index, point, max_distance, job)?, ())),
            )
        })
    }

    /// The distance to the closest point, negative inside, and that point. With nothing within
    /// `max_distance` it is infinite, and still has its sign.
    pub fn signed_distance(
        &self,
        points: &[DVec3],
        max_distance: f64,
        rule: Rule,
        options: &QueryOptions,
    ) -> Result<(Vec<f64>, Vec<Hit>)> {
        to_vecs(points.len(), |distances, hits| {
            self.signed_distance_into(Unaligned::slice(points), max_distance, rule, options, distances, hits)
        })
    }

    pub fn signed_distance_into(
        &self,
        points: &[Unaligned<DVec3>],
        max_distance: f64,
        rule: Rule,
        options: &QueryOptions,
        distances: &mut [Out<f64>],
        hits: Option<&mut [Out<Hit>]>,
    ) -> Result<()> {
        check_max_distance(max_distance)?;
        let out = detailed(distances, hits, points.len())?;
        self.query(options, points.len(), |query, job| {
            let (locator, invalid) = (query.locator(rule, false, job)?, || (f64::NAN, Hit::invalid()));
            PointArray::new(points).each(out, invalid, job, |index, point, job| {
                let hit = query.nearest(index, point, max_distance, job)?;
                let distance = if hit.is_found() { hit.t } else { f64::INFINITY };
                let place = locator.locate(point, &query.filter(index), job)?;
                Ok((if matches!(place, Some((Place::Inside, _))) { 0.0 - distance } else { distance }, hit))
            })
        })
    }
}

#[inline(always)]
fn answer_for(place: Place, holder: &Placement) -> (Answer, Element) {
    match place {
        Place::Outside => OUTSIDE,
        Place::OnSurface => (Answer::OnSurface, holder.element_id().into()),
        Place::Inside => (Answer::Yes, holder.element_id().into()),
    }
}

fn check_max_distance(max_distance: f64) -> Result<()> {
    if max_distance >= 0.0 {
        return Ok(());
    }
    Err(Error::Argument(format!("max_distance is {max_distance}: give 0 or more, or infinity for no limit")))
}

impl<'a> Query<'a> {
    #[inline(always)]
    fn locator(&self, rule: Rule, wants_first: bool, job: &Job) -> Result<Locator<'a>> {
        if let query::Target::Mesh(shape, _) = self.target {
            // Or each thread of a batch would do it for itself.
            match rule {
                Rule::Auto => shape.prepare_inside_tests(job)?,
                Rule::Parity => _ = shape.seams(job)?,
                Rule::Winding => _ = shape.dipoles(job)?,
            }
        }
        Ok(Locator { kernel: self.kernel, target: self.target, rule, wants_first })
    }

    #[inline(always)]
    fn nearest(&self, index: usize, point: DVec3, max_distance: f64, job: &Job) -> Result<Hit> {
        nearest(&self.view(index), point, max_distance, job).map(Hit::new)
    }
}

/// The caller's array of points.
pub(super) struct PointArray<'a> {
    points: &'a [Unaligned<DVec3>],
    pub(super) faults: Faults,
}

impl<'a> PointArray<'a> {
    #[inline(always)]
    pub(super) fn new(points: &'a [Unaligned<DVec3>]) -> Self {
        Self { points, faults: Faults::of("point") }
    }

    #[inline(always)]
    pub(super) fn unchecked(&self, index: usize) -> DVec3 {
        self.points[index].get()
    }

    #[cold]
    pub(super) fn note_bad(&self, index: usize) {
        self.faults.note(index, "is NaN or infinite");
    }

    /// None for a bad point, which is noted.
    #[inline(always)]
    pub(super) fn checked(&self, index: usize) -> Option<DVec3> {
        let point = self.unchecked(index);
        if !point.is_finite() {
            self.note_bad(index);
            return None;
        }
        Some(point)
    }

    /// Answers the points one by one.
    #[inline(always)]
    fn each<T: Copy + Send, D: Copy + Send>(
        self,
        out: Detailed<T, D>,
        invalid: impl Fn() -> (T, D) + Sync,
        job: &Job,
        answer: impl Fn(usize, DVec3, &Job) -> Result<(T, D)> + Sync,
    ) -> Result<()> {
        job.fill_split(out, CHUNK, |start, mut out, job| {
            for at in 0..out.count() {
                let (value, detail) = match self.checked(start + at) {
                    Some(point) => answer(start + at, point, job)?,
                    None => invalid(),
                };
                set_detailed(&mut out, at, value, || detail);
            }
            Ok(())
        })?;
        self.faults.into_result()
    }
}

pub(super) fn check_direction(direction: DVec3, name: impl std::fmt::Display) -> Result<()> {
    if direction.is_finite() && direction != DVec3::ZERO {
        return Ok(());
    }
    Err(Error::Argument(format!("{name} is {direction}: it must be finite and not zero")))
}
