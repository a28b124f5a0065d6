//! Sections by planes.

use super::boundary::{handles, host};
use super::guard::guarded;
use super::options::{plumb_query_options, query};
use super::status::plumb_status;
use super::values::{plumb_element, plumb_instance, plumb_plane, plumb_target, plumb_vec3};
use crate::api::{Error, Polyline, Result, SectionSide};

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
        let (out, planes) = (host::out(out_section, "out_section")?, host::twins(planes, count, "planes")?);
        let side = host::choice(side, &[SectionSide::Both, SectionSide::Above, SectionSide::Below], "side")?;
        let section = query(call, target, options, count, |target, options| {
            target.section_unaligned(planes, side, max_gap, options)
        })?;
        out.set(handles::create(|_| section)?);
        Ok(())
    })
}

/// Of polylines and of points.
fn counts(section: &[Polyline]) -> (usize, usize) {
    (section.len(), section.iter().map(|polyline| polyline.points.len()).sum())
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
        let (polylines, points) = counts(handles::hold(section, "section")?.of_kind::<Vec<Polyline>>()?);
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
        let held = handles::hold(section, "section")?;
        let section = held.of_kind::<Vec<Polyline>>()?;
        // SAFETY: the host vouches for its pointers.
        let (out_polylines, out_points) = unsafe {
            let polylines = host::out_array(out_polylines, polyline_capacity, "out_polylines")?;
            (polylines, host::out_array(out_points, point_capacity, "out_points")?)
        };
        let (polylines, points) = counts(section);
        for (needed, capacity) in [(polylines, polyline_capacity), (points, point_capacity)] {
            if needed > capacity {
                return Err(Error::BufferTooSmall { needed, capacity });
            }
        }
        let mut first_point = 0;
        for (out, polyline) in out_polylines.iter_mut().zip(section) {
            out.set(plumb_polyline {
                element: polyline.element.into(),
                instance: polyline.instance,
                category: polyline.category,
                area: polyline.area,
                plane: polyline.plane,
                first_point,
                point_count: polyline.points.len(),
                flags: (u32::from(polyline.is_closed) * PLUMB_POLYLINE_CLOSED)
                    | (u32::from(polyline.is_hole()) * PLUMB_POLYLINE_HOLE),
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
    guarded(|_| handles::destroy::<Vec<Polyline>, _>(section, "section"))
}
