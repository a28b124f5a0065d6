//! CGAL's AABB tree and `Side_of_triangle_mesh`.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::NonNull;

use anyhow::{Result, ensure};
use plumbray_kit::api::{plumb_hit, plumb_vec3};
use plumbray_kit::models::Shape;

use crate::measure::Job;

type Object = NonNull<c_void>;

unsafe extern "C" {
    fn cgal_soup_create(positions: *const [f64; 3], triangles: *const [u32; 3], count: usize) -> Object;
    fn cgal_soup_nearest(soup: Object, points: *const plumb_vec3, count: usize, distances: *mut f64);
    fn cgal_soup_destroy(soup: Object);
    fn cgal_solid_create(
        positions: *const [f64; 3],
        triangles: *const [u32; 3],
        count: usize,
    ) -> Option<Object>;
    fn cgal_solid_contains(solid: Object, points: *const plumb_vec3, count: usize, answers: *mut u8);
    fn cgal_solid_destroy(solid: Object);
}

pub struct Soup(Object);

impl Soup {
    pub fn new(shape: &Shape) -> Self {
        // SAFETY: a shape's triangles use its own vertices, and the call copies both.
        Self(unsafe {
            cgal_soup_create(shape.positions.as_ptr(), shape.triangles.as_ptr(), shape.triangles.len())
        })
    }

    /// Fails unless CGAL finds the distances of `ours`.
    pub fn nearest<'a>(&'a self, points: &'a [plumb_vec3], ours: &[plumb_hit]) -> Result<Job<'a>> {
        let mut distances = vec![0.0; points.len()];
        // SAFETY: there is a distance for each point.
        let ask = |to: &mut [f64]| unsafe {
            cgal_soup_nearest(self.0, points.as_ptr(), points.len(), to.as_mut_ptr())
        };
        ask(&mut distances);
        let differing =
            distances.iter().zip(ours).filter(|(distance, hit)| (*distance - hit.t).abs() > 1e-6).count();
        ensure!(differing <= points.len() / 1000, "CGAL disagrees on {differing} distances");
        Ok(Box::new(move || {
            ask(&mut distances);
            Ok(())
        }))
    }
}

impl Drop for Soup {
    fn drop(&mut self) {
        // SAFETY: it is alive, and is not used again.
        unsafe { cgal_soup_destroy(self.0) };
    }
}

pub struct Solid(Object);

impl Solid {
    /// None unless the shape is a closed manifold with no degenerate triangle, as CGAL needs.
    pub fn new(shape: &Shape) -> Option<Self> {
        // SAFETY: a shape's triangles use its own vertices, and the call copies both.
        unsafe {
            cgal_solid_create(shape.positions.as_ptr(), shape.triangles.as_ptr(), shape.triangles.len())
        }
        .map(Self)
    }

    /// `PLUMB_ANSWER_` values.
    pub fn contains(&self, points: &[plumb_vec3]) -> Vec<u8> {
        let mut answers = vec![0; points.len()];
        // SAFETY: there is an answer for each point.
        unsafe { cgal_solid_contains(self.0, points.as_ptr(), points.len(), answers.as_mut_ptr()) };
        answers
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        // SAFETY: it is alive, and is not used again.
        unsafe { cgal_solid_destroy(self.0) };
    }
}
