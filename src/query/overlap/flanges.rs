//! A straight run with flanges. However short it is, it runs square to them: they are not the floor and top of a bend.

use super::compactness::{STRIP, open_sides};
use super::creases::PARALLEL;
use super::piece::Piece;
use super::sections::{Run, Section};
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, extent_along, least_rectangle, rectangle_along};
use crate::memory;
use glam::DVec3;

/// A flange takes up at most this share of the length.
const THICKEST: f64 = 1.0 / 4.0;
/// A tray is at most this many times as high as it is long.
const HIGHEST: f64 = 3.0;

/// The cuts through the middle and each end of a duct, a pipe or a square tray whose flanges are square to `run`. None
/// for any other.
pub fn sections<'a>(
    run: &Run<'a>,
    facets: &[Facet],
    pieces: &[Piece],
    job: &Job,
) -> Result<Option<[(Run<'a>, Section); 3]>> {
    let (along, flush) = (run.axes.z_axis, run.pair.flush);
    let whole = Bounds::around(facets.iter().flat_map(|it| it.corners).map(|at| run.local(at)));
    let [start, end] = [THICKEST, 1.0 - THICKEST].map(|share| whole.min.lerp(whole.max, share).z);
    let is_a_plate = |facet: &&Facet| facet.normal.dot(along).abs() > PARALLEL;
    let fits = |facet: &Facet| {
        let (low, high) = extent_along(&facet.corners, DVec3::ZERO, along);
        facet.normal.cross(along).length() > PARALLEL || is_a_plate(&facet) && (high < start || low > end)
    };
    if !facets.iter().all(fits) {
        return Ok(None);
    }
    let section = run.section_across(&whole, 0.5, job)?;
    let (side, size) = least_rectangle(&section.outline);
    // A cut between the rails of a bend has only the floor.
    if size.min_element() <= STRIP * size.max_element() || run.is_solid(&section, job)? {
        return Ok(None);
    }
    // The other leg of an elbow or a tee stands out in only one direction.
    let plates = facets.iter().filter(is_a_plate);
    let seen = memory::collect(plates.flat_map(|it| it.corners).map(|at| run.local(at).truncate()))?;
    let [min, max] = rectangle_along(&seen, side);
    if (max - min - size).min_element() <= 4.0 * flush {
        return Ok(None);
    }
    // A square U-bend that is open to its outer side has the faces of such a tray. Its legs each pass through the host.
    let length = whole.size().z;
    let is_a_leg = |piece: &&Piece| {
        let (low, high) = extent_along(&piece.points, DVec3::ZERO, along);
        high - low >= length - 2.0 * flush
    };
    let is_straight = match open_sides(run, &section, job)?[..] {
        [] => true,
        [width] => {
            section.area() > PARALLEL * size.element_product()
                && section.area() / width <= HIGHEST * length
                && pieces.iter().filter(is_a_leg).count() < 2
        }
        _ => false,
    };
    if !is_straight {
        return Ok(None);
    }
    // Slices that follow the walls to their ends pass by a flange that is round them.
    let back = Bounds { min: whole.min.with_z(-whole.max.z), max: whole.max.with_z(-whole.min.z) };
    let (first, last) =
        (run.section_across(&whole, 0.0, job)?, run.reversed().section_across(&back, 0.0, job)?);
    Ok(Some([(*run, section), (*run, first), (run.reversed(), last)]))
}
