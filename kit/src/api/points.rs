use std::ptr;

use plumbray::ffi::*;

use super::{Query, Result, Target, check};
use crate::sized;

/// `plumb_sky`. No weights means 1 each, and a `t_max` of zero no limit.
#[derive(Clone, Copy, Default)]
pub struct Sky<'a> {
    pub directions: &'a [plumb_vec3],
    pub weights: Option<&'a [f64]>,
    pub flags: u32,
    pub t_min: f64,
    pub t_max: f64,
}

impl Sky<'_> {
    /// The C form, which points into the same arrays.
    pub fn raw(&self) -> plumb_sky {
        let Self { directions, weights, flags, t_min, t_max } = *self;
        let (direction_count, weights) = (directions.len(), optional(weights, directions.len()));
        sized!(plumb_sky { directions: directions.as_ptr(), weights, direction_count, flags, t_min, t_max })
    }
}

fn optional<T>(entries: Option<&[T]>, count: usize) -> *const T {
    entries.inspect(|entries| assert_eq!(entries.len(), count)).map_or(ptr::null(), <[T]>::as_ptr)
}

fn room<T>(entries: Option<&mut [T]>, count: usize) -> *mut T {
    entries.inspect(|entries| assert_eq!(entries.len(), count)).map_or(ptr::null_mut(), <[T]>::as_mut_ptr)
}

/// The point queries. The `_into` forms write to the caller's buffers and allocate nothing.
pub trait PointQueries: Target {
    /// `rule` is a `PLUMB_INSIDE_` value.
    fn contains_into(
        &self,
        points: &[plumb_vec3],
        rule: u32,
        query: &Query,
        answers: &mut [u8],
        elements: Option<&mut [plumb_element]>,
    ) -> Result<()> {
        let (start, count) = (points.as_ptr(), points.len());
        let (answers, elements) = (room(Some(answers), count), room(elements, count));
        // SAFETY: each array has an entry for each point.
        check(unsafe {
            plumb_contains(self.target(), start, count, rule, &query.raw(count), answers, elements)
        })
    }

    fn closest_point_into(
        &self,
        points: &[plumb_vec3],
        reach: f64,
        query: &Query,
        hits: &mut [plumb_hit],
    ) -> Result<()> {
        let (start, count, hits) = (points.as_ptr(), points.len(), room(Some(hits), points.len()));
        // SAFETY: there is a hit for each point.
        check(unsafe { plumb_closest_point(self.target(), start, count, reach, &query.raw(count), hits) })
    }

    fn signed_distance_into(
        &self,
        points: &[plumb_vec3],
        (reach, rule): (f64, u32),
        query: &Query,
        distances: &mut [f64],
        hits: Option<&mut [plumb_hit]>,
    ) -> Result<()> {
        let (start, count) = (points.as_ptr(), points.len());
        let (options, distances, hits) = (query.raw(count), room(Some(distances), count), room(hits, count));
        // SAFETY: each array has an entry for each point.
        check(unsafe {
            plumb_signed_distance(self.target(), start, count, reach, rule, &options, distances, hits)
        })
    }

    /// `mode` is a `PLUMB_DRAPE_` value.
    fn drape_into(
        &self,
        points: &[plumb_vec3],
        (down, mode): (plumb_vec3, u32),
        query: &Query,
        heights: &mut [f64],
        hits: Option<&mut [plumb_hit]>,
    ) -> Result<()> {
        let (start, count) = (points.as_ptr(), points.len());
        let (options, heights, hits) = (query.raw(count), room(Some(heights), count), room(hits, count));
        // SAFETY: each array has an entry for each point.
        check(unsafe { plumb_drape(self.target(), start, count, &down, mode, &options, heights, hits) })
    }

    fn visibility_into(
        &self,
        (points, normals): (&[plumb_vec3], Option<&[plumb_vec3]>),
        sky: &Sky,
        query: &Query,
        weights: &mut [f64],
    ) -> Result<()> {
        let (start, count) = (points.as_ptr(), points.len());
        let (options, normals, weights) =
            (query.raw(count), optional(normals, count), room(Some(weights), count));
        // SAFETY: each array has an entry for each point.
        check(unsafe {
            plumb_visibility(self.target(), start, normals, count, &sky.raw(), &options, weights)
        })
    }

    fn contains(
        &self,
        points: &[plumb_vec3],
        rule: u32,
        query: &Query,
    ) -> Result<(Vec<u8>, Vec<plumb_element>)> {
        let (mut answers, mut elements) =
            (vec![0; points.len()], vec![plumb_element::default(); points.len()]);
        self.contains_into(points, rule, query, &mut answers, Some(&mut elements))
            .map(|()| (answers, elements))
    }

    fn closest_point(&self, points: &[plumb_vec3], reach: f64, query: &Query) -> Result<Vec<plumb_hit>> {
        let mut hits = vec![plumb_hit::default(); points.len()];
        self.closest_point_into(points, reach, query, &mut hits).map(|()| hits)
    }

    fn visibility(
        &self,
        points: &[plumb_vec3],
        normals: Option<&[plumb_vec3]>,
        sky: &Sky,
        query: &Query,
    ) -> Result<Vec<f64>> {
        let mut weights = vec![0.0; points.len()];
        self.visibility_into((points, normals), sky, query, &mut weights).map(|()| weights)
    }
}

impl<T: Target + ?Sized> PointQueries for T {}
