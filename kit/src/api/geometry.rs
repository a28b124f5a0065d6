use std::marker::PhantomData;

use plumbray::ffi::*;

use super::{Query, Result, check, vec3};
use crate::sized;

/// `plumb_geometry`, borrowing its arrays.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    raw: plumb_geometry,
    arrays: PhantomData<&'a ()>,
}

impl<'a> Geometry<'a> {
    pub fn new(positions: &'a [[f64; 3]], triangles: &'a [[u32; 3]]) -> Self {
        let mut geometry = Self::soup(positions);
        geometry.raw.indices = triangles.as_ptr().cast();
        geometry.raw.triangle_count = triangles.len();
        geometry
    }

    /// Every three positions are a triangle.
    pub fn soup(positions: &'a [[f64; 3]]) -> Self {
        let raw = sized!(plumb_geometry {
            positions: positions.as_ptr().cast(),
            vertex_count: positions.len(),
            triangle_count: positions.len() / 3,
        });
        Self { raw, arrays: PhantomData }
    }

    pub(super) fn with_parts(mut self, parts: &'a [plumbray::Part]) -> Self {
        self.raw.parts = parts.as_ptr().cast();
        self.raw.part_count = parts.len();
        self
    }

    /// For the other formats and strides.
    ///
    /// # Safety
    /// The arrays that `raw` describes must stay readable for `'a`.
    pub unsafe fn from_raw(raw: plumb_geometry) -> Self {
        Self { raw, arrays: PhantomData }
    }

    pub fn raw(&self) -> &plumb_geometry {
        &self.raw
    }

    /// First hits, with no handle and no tree.
    pub fn raycast(&self, rays: &[plumb_ray], query: &Query) -> Result<Vec<plumb_hit>> {
        let count = rays.len();
        let mut hits = vec![plumb_hit::default(); count];
        // SAFETY: there is a hit for each ray.
        check(unsafe {
            plumb_raycast_geometry(&self.raw, rays.as_ptr(), count, &query.raw(count), hits.as_mut_ptr())
        })?;
        Ok(hits)
    }
}

pub fn raycast_triangle(corners: [[f64; 3]; 3], ray: &plumb_ray, cull: u32) -> Result<plumb_hit> {
    let mut hit = plumb_hit::default();
    // SAFETY: there are three corners.
    check(unsafe { plumb_raycast_triangle(corners.map(vec3).as_ptr(), ray, cull, &mut hit) })?;
    Ok(hit)
}
