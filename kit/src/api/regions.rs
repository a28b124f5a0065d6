use std::ptr;

use plumbray::Lists;
use plumbray::ffi::*;

use super::{Query, Result, Target, check, gather, vec3};

pub fn plane(origin: impl Into<[f64; 3]>, normal: impl Into<[f64; 3]>) -> plumb_plane {
    plumb_plane { origin: vec3(origin), normal: vec3(normal) }
}

pub fn between(min: impl Into<[f64; 3]>, max: impl Into<[f64; 3]>) -> plumb_box {
    plumb_box { min: vec3(min), max: vec3(max) }
}

pub fn sphere(centre: impl Into<[f64; 3]>, radius: f64) -> plumb_sphere {
    plumb_sphere { centre: vec3(centre), radius }
}

/// Selection, picking, spans and sections, on a mesh or a scene. `mode` is a `PLUMB_SELECT_` value.
pub trait RegionQueries: Target {
    fn select_boxes(&self, boxes: &[plumb_box], mode: u32, query: &Query) -> Result<Lists<plumb_element>> {
        let (count, options) = (boxes.len(), query.raw(boxes.len()));
        // SAFETY: `gather` gives the room that it states, and `count + 1` offsets.
        gather(count, |out, capacity, offsets| unsafe {
            plumb_select_boxes(self.target(), boxes.as_ptr(), count, mode, &options, out, capacity, offsets)
        })
    }

    fn select_spheres(
        &self,
        spheres: &[plumb_sphere],
        mode: u32,
        query: &Query,
    ) -> Result<Lists<plumb_element>> {
        let (count, options) = (spheres.len(), query.raw(spheres.len()));
        // SAFETY: `gather` gives the room that it states, and `count + 1` offsets.
        gather(count, |out, capacity, offsets| unsafe {
            plumb_select_spheres(
                self.target(),
                spheres.as_ptr(),
                count,
                mode,
                &options,
                out,
                capacity,
                offsets,
            )
        })
    }

    fn spans(&self, rays: &[plumb_ray], query: &Query) -> Result<Lists<plumb_span>> {
        let (count, options) = (rays.len(), query.raw(rays.len()));
        // SAFETY: `gather` gives the room that it states, and `count + 1` offsets.
        gather(count, |out, capacity, offsets| unsafe {
            plumb_raycast_spans(self.target(), rays.as_ptr(), count, &options, out, capacity, offsets)
        })
    }

    fn pick(&self, rays: &[plumb_ray], aperture: &plumb_aperture, query: &Query) -> Result<Vec<plumb_hit>> {
        let (count, mut hits) = (rays.len(), vec![plumb_hit::default(); rays.len()]);
        // SAFETY: there is a hit for each ray.
        check(unsafe {
            plumb_pick(self.target(), rays.as_ptr(), count, aperture, &query.raw(count), hits.as_mut_ptr())
        })?;
        Ok(hits)
    }

    /// `side` is a `PLUMB_SECTION_` value.
    fn section(&self, planes: &[plumb_plane], side: u32, max_gap: f64, query: &Query) -> Result<Section> {
        let (count, mut handle, mut sizes) = (planes.len(), ptr::null_mut(), (0, 0));
        // SAFETY: every pointer comes from a reference or a vector, with its own length.
        unsafe {
            check(plumb_section_create(
                self.target(),
                planes.as_ptr(),
                count,
                side,
                max_gap,
                &query.raw(count),
                &mut handle,
            ))?;
            check(plumb_section_count(handle, &mut sizes.0, &mut sizes.1))?;
            let (mut polylines, mut points) =
                (vec![Default::default(); sizes.0], vec![Default::default(); sizes.1]);
            check(plumb_section_read(handle, polylines.as_mut_ptr(), sizes.0, points.as_mut_ptr(), sizes.1))?;
            check(plumb_section_destroy(handle))?;
            Ok(Section { polylines, points })
        }
    }
}

impl<T: Target + ?Sized> RegionQueries for T {}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub polylines: Vec<plumb_polyline>,
    pub points: Vec<plumb_vec3>,
}
