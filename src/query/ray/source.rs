//! The forms in which a batch's rays are given.

use crate::bvh::Projection;
use crate::exact::Ray;
use crate::memory::Unaligned;
use crate::simd::Upcoming;
use glam::DVec3;
use std::ops::Range;

/// The rays of a picture or a height map, row by row.
#[derive(Clone, Copy, Debug)]
pub struct RayGrid {
    /// The steps are added to the direction in perspective, and otherwise to the origin.
    pub projection: Projection,
    pub width: u32,
    pub height: u32,
    pub first: Ray,
    pub column_step: DVec3,
    pub row_step: DVec3,
}

impl RayGrid {
    pub fn count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The part of a ray's direction or origin that its column decides.
    #[inline(always)]
    pub(super) fn of_column(&self, x: i64) -> DVec3 {
        self.projection.split(&self.first).1 + self.column_step * x as f64
    }

    #[inline(always)]
    pub(super) fn of_row(&self, y: i64) -> DVec3 {
        self.row_step * y as f64
    }

    #[inline(always)]
    pub fn ray(&self, x: usize, y: usize) -> Ray {
        self.ray_at(x as i64, y as i64)
    }

    #[inline(always)]
    fn ray_at(&self, x: i64, y: i64) -> Ray {
        let varying = self.of_column(x) + self.of_row(y);
        match self.projection {
            Projection::Perspective => Ray { direction: varying, ..self.first },
            Projection::Parallel => Ray { origin: varying, ..self.first },
        }
    }
}

/// Numbered rays, good or bad.
#[derive(Clone, Copy)]
pub enum RaySource<'a> {
    Array(&'a [Unaligned<Ray>]),
    /// One ray, from each of many origins.
    Origins(&'a [Unaligned<DVec3>], &'a Ray),
    /// Its columns and rows are counted from these.
    Grid(&'a RayGrid, [i64; 2]),
}

impl RaySource<'_> {
    #[inline(always)]
    pub fn ray(&self, index: usize) -> Ray {
        match *self {
            Self::Array(rays) => rays[index].get(),
            Self::Origins(origins, ray) => Ray { origin: origins[index].get(), ..*ray },
            Self::Grid(grid, [left, top]) => grid.ray_at(
                left + (index % grid.width as usize) as i64,
                top + (index / grid.width as usize) as i64,
            ),
        }
    }

    /// The memory that these rays lie in, for prefetching. The range may run past the batch.
    pub fn upcoming(&self, indices: Range<usize>) -> Upcoming {
        let Self::Array(rays) = self else { return Upcoming::NONE };
        Upcoming::of(rays).within(indices)
    }
}
