//! Sections by planes.

use super::hit::unsigned_zeros;
use super::options::QueryOptions;
use super::target::Target;
use crate::error::{Error, Result};
use crate::exact::Plane;
use crate::memory::{self, Unaligned};
use crate::query::Element;
use crate::query::section::{self, Cut, Cutter, Side};
use glam::DVec3;

/// One line that a plane cuts from an instance: closed for a solid, and open for a sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline {
    pub element: Element,
    /// 0 for a mesh.
    pub instance: u64,
    pub category: i64,
    /// The index of the plane that cut it.
    pub plane: usize,
    /// Then its last point leads back to its first, which is not repeated.
    pub is_closed: bool,
    /// Negative for a hole, and 0 unless it is closed.
    pub area: f64,
    pub points: Vec<DVec3>,
}

impl Polyline {
    /// A hole runs clockwise, seen from above.
    pub fn is_hole(&self) -> bool {
        self.area < 0.0
    }
}

impl Target {
    /// Cuts the target with each plane, and bridges gaps in sheets up to `max_gap` wide. The lines come by
    /// plane, model, element and order of adding, then from the largest area down.
    pub fn section(
        &self,
        planes: &[Plane],
        side: Side,
        max_gap: f64,
        options: &QueryOptions,
    ) -> Result<Vec<Polyline>> {
        self.section_unaligned(Unaligned::slice(planes), side, max_gap, options)
    }

    pub(crate) fn section_unaligned(
        &self,
        planes: &[Unaligned<Plane>],
        side: Side,
        max_gap: f64,
        options: &QueryOptions,
    ) -> Result<Vec<Polyline>> {
        if !(0.0..f64::INFINITY).contains(&max_gap) {
            return Err(Error::Argument(format!(
                "max_gap is {max_gap:?}, which is negative, NaN or infinite"
            )));
        }
        let first_fault =
            planes.iter().enumerate().find_map(|(index, plane)| Some((index, plane.get().fault()?)));
        if let Some((index, fault)) = first_fault {
            return Err(Error::Argument(format!("plane {index} {fault}")));
        }
        self.query(options, planes.len(), |query, job| {
            let mut by_plane = memory::collect(planes.iter().map(|_| Vec::new()))?;
            job.fill(&mut by_plane, 1, |index, cuts, job| {
                let cutter = Cutter { view: query.view(index), plane: planes[index].get(), side, max_gap };
                cutter.cuts(index, job).map(|found| cuts[0] = found)
            })?;
            memory::collect(by_plane.into_iter().flatten().flat_map(polylines_of))
        })
    }
}

fn polylines_of(Cut { plane, placement, polylines }: Cut) -> impl Iterator<Item = Polyline> {
    let (element, instance, category) =
        (placement.element_id().into(), placement.instance, placement.category);
    polylines.into_iter().map(move |section::Polyline { mut points, is_closed, area }| {
        points.iter_mut().for_each(|point| *point = unsigned_zeros(*point));
        Polyline { element, instance, category, plane, is_closed, area, points }
    })
}
