//! Questions about points: inside, nearest and signed distance.

mod batch;
mod drape;
mod visibility;

pub use drape::*;
pub use visibility::*;

use super::boundary::{Query, guarded, host};
use super::{
    PLUMB_ANSWER_INVALID, PLUMB_ANSWER_NO, PLUMB_ANSWER_ON_SURFACE, PLUMB_ANSWER_YES, plumb_element,
    plumb_hit, plumb_query_options, plumb_status, plumb_target, plumb_vec3,
};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::mesh::Placement;
use crate::query::inside::{Locator, Place, Rule, Sweep};
use crate::query::{Target, nearest};
use batch::{CHUNK, Points, Results};

/// The point is in the mesh's material: its solids, less their cavities. Cracks, flipped or doubled faces,
/// partitions and uncapped ends change nothing, and a sheet has no inside. It is exact for closed shells.
pub const PLUMB_INSIDE_AUTO: u32 = 0;
/// A ray from the point crosses the mesh an odd number of times. It is exact for any closed mesh.
pub const PLUMB_INSIDE_PARITY: u32 = 1;
/// The generalised winding number has a magnitude over 1/2. It copes with holes and cracks.
pub const PLUMB_INSIDE_WINDING: u32 = 2;

#[inline(always)]
fn verdict(place: Place, holder: &Placement) -> (u8, plumb_element) {
    let element = holder.element_id().into();
    match place {
        Place::Outside => (PLUMB_ANSWER_NO, plumb_element::NONE),
        Place::OnSurface => (PLUMB_ANSWER_ON_SURFACE, element),
        Place::Inside => (PLUMB_ANSWER_YES, element),
    }
}

fn rule_from(number: u32) -> Result<Rule> {
    host::choice(number, &[Rule::Auto, Rule::Parity, Rule::Winding], "rule")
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
        if let Target::Mesh(shape, _) = self.target {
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
    fn nearest(&self, index: usize, point: glam::DVec3, max_distance: f64, job: &Job) -> Result<plumb_hit> {
        nearest(&self.view(index), point, max_distance, job).map(plumb_hit::new)
    }
}

/// Whether each point is inside, as one of PLUMB_ANSWER_*; `rule` is one of PLUMB_INSIDE_*. In a scene a
/// point is inside if any instance holds it, and otherwise on the surface if it lies exactly on any
/// triangle. out_elements may be NULL; it gets the first element that gives each answer, by model, element
/// and order of adding, or PLUMB_ELEMENT_NONE. A point with a NaN or an infinity is bad: it gets
/// PLUMB_ANSWER_INVALID, the others are answered, and the call returns PLUMB_ERROR_INVALID_QUERY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_contains(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    rule: u32,
    options: *const plumb_query_options,
    out_answers: *mut u8,
    out_elements: *mut plumb_element,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, rule) = (Points::new(points, count)?, rule_from(rule)?);
        let out = Results::new((out_answers, "out_answers"), out_elements, count)?;
        Query::run(call, target, options, count, |query, job| {
            let locator = query.locator(rule, out.wants_details(), job)?;
            let locate = |index, job: &Job| {
                let Some(point) = points.get(index) else {
                    return Ok((PLUMB_ANSWER_INVALID, plumb_element::NONE));
                };
                let found = locator.locate(point, &query.admission(index), job)?;
                Ok(found
                    .map_or((PLUMB_ANSWER_NO, plumb_element::NONE), |(place, holder)| verdict(place, holder)))
            };
            let mut room = Sweep::empty();
            let sweep = match query.target {
                Target::Mesh(shape, _) if count > 1 => room.fill(shape, rule, count, job)?,
                _ => None,
            };
            out.fill(job, if sweep.is_some() { 16 * CHUNK } else { CHUNK }, |start, mut out, job| {
                let count = out.len();
                let mut set = |at, (answer, element)| out.set(at, answer, || element);
                let Some(sweep) = &sweep else {
                    return (0..count).try_for_each(|at| locate(start + at, job).map(|found| set(at, found)));
                };
                sweep.locate(
                    query.kernel,
                    (count, |at| points.unchecked(start + at)),
                    #[inline(always)]
                    |at, place| {
                        set(
                            at,
                            place.map_or_else(
                                || locate(start + at, job),
                                |place| Ok(verdict(place, &Placement::OF_A_MESH)),
                            )?,
                        );
                        Ok(())
                    },
                )
            })?;
            points.faults.verdict()
        })
    })
}

/// The nearest point of any triangle within max_distance of each point, inclusive; infinity is no limit.
/// hit.t is the distance, and ties go as for rays. PLUMB_HIT_FRONT or _BACK says which side of that
/// triangle's plane the point is on, and neither is set in the plane. A triangle without area counts as the
/// segment or point that it is, and has a zero normal. A bad point gets PLUMB_HIT_INVALID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_closest_point(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    max_distance: f64,
    options: *const plumb_query_options,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let points = Points::new(points, count)?;
        let out = Results::new((out_hits, "out_hits"), std::ptr::null_mut(), count)?;
        check_max_distance(max_distance)?;
        Query::run(call, target, options, count, |query, job| {
            let invalid = || (plumb_hit::invalid(), ());
            points.answer(out, invalid, job, |index, point, job| {
                Ok((query.nearest(index, point, max_distance, job)?, ()))
            })
        })
    })
}

/// The distance that plumb_closest_point gives, made negative where plumb_contains says yes. With nothing
/// within max_distance it is infinite, and still has its sign; for a bad point it is NaN. out_hits may be
/// NULL; it gets the closest points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_signed_distance(
    target: plumb_target,
    points: *const plumb_vec3,
    count: usize,
    max_distance: f64,
    rule: u32,
    options: *const plumb_query_options,
    out_distances: *mut f64,
    out_hits: *mut plumb_hit,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (points, rule) = (Points::new(points, count)?, rule_from(rule)?);
        let out = Results::new((out_distances, "out_distances"), out_hits, count)?;
        check_max_distance(max_distance)?;
        Query::run(call, target, options, count, |query, job| {
            let locator = query.locator(rule, false, job)?;
            let invalid = || (f64::NAN, plumb_hit::invalid());
            points.answer(out, invalid, job, |index, point, job| {
                let hit = query.nearest(index, point, max_distance, job)?;
                let distance = if hit.is_found() { hit.t } else { f64::INFINITY };
                let place = locator.locate(point, &query.admission(index), job)?;
                Ok((if matches!(place, Some((Place::Inside, _))) { 0.0 - distance } else { distance }, hit))
            })
        })
    })
}
