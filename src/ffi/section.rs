//! Sections by planes.

use super::boundary::{Query, guarded, handles, host};
use super::{
    plumb_element, plumb_instance, plumb_plane, plumb_query_options, plumb_status, plumb_target, plumb_vec3,
};
use crate::error::{Error, Result};
use crate::exact::Plane;
use crate::memory;
use crate::query::section::{Cut, Cutter, Polyline, Section, Side};

/// Polylines that planes have cut. They are a copy, which no later edit changes.
pub struct plumb_section {
    _opaque: (),
}

/// A solid with a face in the plane is cut, whichever side it lies on.
pub const PLUMB_SECTION_BOTH: u32 = 0;
/// As if the plane lay infinitely little higher: at floor level, the walls and not the slab.
pub const PLUMB_SECTION_ABOVE: u32 = 1;
/// As if the plane lay infinitely little lower.
pub const PLUMB_SECTION_BELOW: u32 = 2;

/// Its last point leads back to its first, which is not repeated.
pub const PLUMB_POLYLINE_CLOSED: u32 = 1u32;
/// It is closed and runs clockwise, seen from above. Every other closed one runs anticlockwise.
pub const PLUMB_POLYLINE_HOLE: u32 = 2u32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_polyline {
    pub element: plumb_element,
    /// 0 for a mesh.
    pub instance: plumb_instance,
    pub category: i64,
    /// Negative for a hole, and 0 unless it is closed.
    pub area: f64,
    /// The index of the plane that cut it.
    pub plane: usize,
    /// Where its points are among the section's.
    pub first_point: usize,
    pub point_count: usize,
    /// PLUMB_POLYLINE_* bits.
    pub flags: u32,
    pub reserved: u32,
}

/// Cuts the target with each plane. Every instance gives its own polylines, which are closed for a solid
/// and open for a sheet. `side` is one of PLUMB_SECTION_*. Gaps in a sheet up to max_gap wide are bridged;
/// solids need none. A bad plane is an invalid argument. Culling does not apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_section_create(
    target: plumb_target,
    planes: *const plumb_plane,
    count: usize,
    side: u32,
    max_gap: f64,
    options: *const plumb_query_options,
    out_section: *mut *mut plumb_section,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let (out, planes) = (host::out(out_section, "out_section")?, host::array(planes, count, "planes")?);
        let side = host::choice(side, &[Side::Both, Side::Above, Side::Below], "side")?;
        if !(0.0..f64::INFINITY).contains(&max_gap) {
            return Err(Error::Argument(format!(
                "max_gap is {max_gap:?}, which is negative, NaN or infinite"
            )));
        }
        let plane = |index: usize| Plane::from(planes[index].get());
        if let Some((index, fault)) = (0..count).find_map(|index| Some((index, plane(index).fault()?))) {
            return Err(Error::Argument(format!("plane {index} {fault}")));
        }
        let section = Query::run(call, target, options, count, |query, job| {
            let mut by_plane = memory::collect((0..count).map(|_| Vec::new()))?;
            job.fill(&mut by_plane, 1, |index, cuts, job| {
                let cutter = Cutter { view: query.view(index), plane: plane(index), side, max_gap };
                cutter.cuts(index, job).map(|found| cuts[0] = found)
            })?;
            Ok(Section { cuts: memory::collect(by_plane.into_iter().flatten())? })
        })?;
        out.set(handles::create(|_| section)?);
        Ok(())
    })
}

impl Section {
    fn polylines(&self) -> impl Iterator<Item = (&Cut, &Polyline)> {
        self.cuts.iter().flat_map(|cut| cut.polylines.iter().map(move |polyline| (cut, polyline)))
    }

    /// Of polylines and of points.
    fn counts(&self) -> (usize, usize) {
        self.polylines()
            .fold((0, 0), |(lines, points), (_, polyline)| (lines + 1, points + polyline.points.len()))
    }
}

/// How much room plumb_section_read needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_section_count(
    section: *const plumb_section,
    out_polyline_count: *mut usize,
    out_point_count: *mut usize,
) -> plumb_status {
    guarded(|_| {
        // SAFETY: the host vouches for its pointers.
        let (out_polylines, out_points) = unsafe {
            (
                host::out(out_polyline_count, "out_polyline_count")?,
                host::out(out_point_count, "out_point_count")?,
            )
        };
        let (polylines, points) = handles::get::<Section, _>(section, "section")?.counts();
        out_polylines.set(polylines);
        out_points.set(points);
        Ok(())
    })
}

/// Copies out all polylines and their points, which are in the target's coordinates. They come by plane,
/// model, element and order of adding, then from the largest area down, so a hole follows its outline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_section_read(
    section: *const plumb_section,
    out_polylines: *mut plumb_polyline,
    polyline_capacity: usize,
    out_points: *mut plumb_vec3,
    point_capacity: usize,
) -> plumb_status {
    guarded(|_| -> Result<()> {
        let section = handles::get::<Section, _>(section, "section")?;
        // SAFETY: the host vouches for its pointers.
        let (out_polylines, out_points) = unsafe {
            let polylines = host::out_array(out_polylines, polyline_capacity, "out_polylines")?;
            (polylines, host::out_array(out_points, point_capacity, "out_points")?)
        };
        let (polylines, points) = section.counts();
        for (needed, capacity) in [(polylines, polyline_capacity), (points, point_capacity)] {
            if needed > capacity {
                return Err(Error::BufferTooSmall { needed, capacity });
            }
        }
        let mut first_point = 0;
        for (out, (Cut { plane, placement, .. }, polyline)) in
            out_polylines.iter_mut().zip(section.polylines())
        {
            out.set(plumb_polyline {
                element: placement.element_id().into(),
                instance: placement.instance,
                category: placement.category,
                area: polyline.area,
                plane: *plane,
                first_point,
                point_count: polyline.points.len(),
                flags: (u32::from(polyline.is_closed) * PLUMB_POLYLINE_CLOSED)
                    | (u32::from(polyline.area < 0.0) * PLUMB_POLYLINE_HOLE),
                reserved: 0,
            });
            for (out, &point) in out_points[first_point..].iter_mut().zip(&polyline.points) {
                out.set(point.into());
            }
            first_point += polyline.points.len();
        }
        Ok(())
    })
}

/// NULL is fine.
#[unsafe(no_mangle)]
pub extern "C" fn plumb_section_destroy(section: *mut plumb_section) -> plumb_status {
    guarded(|_| handles::destroy::<Section, _>(section, "section"))
}
