//! Selection by a box, a sphere or a set of planes.

use super::boundary::{Call, Faults, Lists, Query, guarded, host};
use super::{
    plumb_box, plumb_element, plumb_plane, plumb_query_options, plumb_status, plumb_target, plumb_vec3,
};
use crate::error::{Error, Result};
use crate::exact::{Bounds, Plane, Sphere};
use crate::job::Job;
use crate::limits;
use crate::query::select::{Mode, Polyhedron, Zone, select};

/// Regions for a thread to take at a time.
const CHUNK: usize = 32;

/// Elements with a triangle that meets the region, if only by touching it.
pub const PLUMB_SELECT_CROSSING: u32 = 0;
/// Elements whose every triangle, in all instances that the query sees, lies within the region.
pub const PLUMB_SELECT_WINDOW: u32 = 1;

/// A sphere is bad if it holds a NaN or an infinity, or its radius is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_sphere {
    pub centre: plumb_vec3,
    pub radius: f64,
}

/// What the three functions share.
struct Selection {
    target: plumb_target,
    count: usize,
    mode: u32,
    options: *const plumb_query_options,
    out: (*mut plumb_element, usize, *mut usize),
}

impl Selection {
    /// `zone` gives the region with an index, or its fault.
    ///
    /// # Safety
    /// The pointers are as the C ABI describes them.
    unsafe fn run<Z: Zone>(
        self,
        call: &Call,
        what: &'static str,
        zone: impl Fn(usize) -> std::result::Result<Z, &'static str> + Sync,
    ) -> Result<()> {
        let Self { target, count, mode, options, out: (elements, capacity, offsets) } = self;
        let (mode, faults) = (host::choice(mode, &[Mode::Crossing, Mode::Window], "mode")?, Faults::of(what));
        // SAFETY: passed on.
        unsafe {
            let out = Lists::new((elements, "out_elements"), capacity, offsets, count)?;
            Query::run(call, target, options, count, |query, job| {
                let selected = |index, job: &Job| match zone(index) {
                    Ok(zone) => select(&query.view(index), &zone, mode, job),
                    Err(fault) => {
                        faults.note(index, fault);
                        Ok(Vec::new())
                    }
                };
                out.fill(
                    CHUNK,
                    job,
                    |mut indices, sink, job| indices.try_for_each(|index| sink(&selected(index, job)?)),
                    |_, &element| element.into(),
                )
            })?;
        }
        faults.verdict()
    }
}

/// The elements in or crossing each box, judged exactly on their triangles, by rising model and element.
/// A box includes its sides, which may be infinite; it is bad if it holds a NaN or has min > max. `mode`
/// is one of PLUMB_SELECT_*. A mesh counts as element 0 of model 0. The results are laid out as for
/// plumb_raycast_all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_select_boxes(
    target: plumb_target,
    boxes: *const plumb_box,
    count: usize,
    mode: u32,
    options: *const plumb_query_options,
    out_elements: *mut plumb_element,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let boxes = host::array(boxes, count, "boxes")?;
        let selection =
            Selection { target, count, mode, options, out: (out_elements, capacity, out_offsets) };
        selection.run(call, "box", |index| {
            let plumb_box { min, max } = boxes[index].get();
            let bounds = Bounds { min: min.into(), max: max.into() };
            match bounds.min.cmple(bounds.max).all() {
                true => Ok(Polyhedron::of_box(&bounds)),
                false if bounds.min.is_nan() || bounds.max.is_nan() => Err("holds a NaN"),
                false => Err("has min > max"),
            }
        })
    })
}

/// plumb_select_boxes for spheres, which include their surfaces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_select_spheres(
    target: plumb_target,
    spheres: *const plumb_sphere,
    count: usize,
    mode: u32,
    options: *const plumb_query_options,
    out_elements: *mut plumb_element,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        let spheres = host::array(spheres, count, "spheres")?;
        let selection =
            Selection { target, count, mode, options, out: (out_elements, capacity, out_offsets) };
        selection.run(call, "sphere", |index| {
            let plumb_sphere { centre, radius } = spheres[index].get();
            let sphere = Sphere { centre: centre.into(), radius };
            sphere.fault().map_or(Ok(sphere), Err)
        })
    })
}

/// plumb_select_boxes for `count` convex regions, such as turned boxes or a view's rubber band. Each is
/// the points above none of its planes, so normals point outwards, and it need not be bounded. `planes`
/// holds planes_each for one region after another, from 1 to 64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_select_convex(
    target: plumb_target,
    planes: *const plumb_plane,
    planes_each: usize,
    count: usize,
    mode: u32,
    options: *const plumb_query_options,
    out_elements: *mut plumb_element,
    capacity: usize,
    out_offsets: *mut usize,
) -> plumb_status {
    // SAFETY: the host vouches for its pointers.
    guarded(|call| unsafe {
        limits::check_count(planes_each, limits::PLANES, "planes for a region")?;
        if planes_each == 0 {
            return Err(Error::Argument("planes_each is 0: a region needs a plane".into()));
        }
        let planes = host::array(planes, count.saturating_mul(planes_each), "planes")?;
        let selection =
            Selection { target, count, mode, options, out: (out_elements, capacity, out_offsets) };
        selection.run(call, "a plane of region", |index| {
            let own =
                planes[index * planes_each..][..planes_each].iter().map(|plane| Plane::from(plane.get()));
            own.clone().find_map(|plane| plane.fault()).map_or_else(|| Ok(Polyhedron::new(own)), Err)
        })
    })
}
