//! The heights of points over a surface.

use super::batch::{Detailed, detailed, set_detailed, to_vecs};
use super::hit::Hit;
use super::options::QueryOptions;
use super::points::{PointArray, check_direction};
use super::target::Target;
use super::trace::{Batch, HitSink, set_each};
use crate::error::Result;
use crate::exact::{Ray, length};
use crate::memory::Unaligned;
use crate::query::ray::{HitRow, Outcome, RaySource};
use crate::simd::{Out, prefetch_items};
use crate::split::Split;
use glam::DVec3;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrapeMode {
    /// The highest surface on the line through the point, whether the point is above it or under it.
    Top,
    /// The first surface at or under the point.
    Below,
}

impl Target {
    /// The height of each point over the surface that it meets along `down`, or NaN, and the hit there.
    pub fn drape(
        &self,
        points: &[DVec3],
        down: DVec3,
        mode: DrapeMode,
        options: &QueryOptions,
    ) -> Result<(Vec<f64>, Vec<Hit>)> {
        to_vecs(points.len(), |heights, hits| {
            self.drape_into(Unaligned::slice(points), down, mode, options, heights, hits)
        })
    }

    pub fn drape_into(
        &self,
        points: &[Unaligned<DVec3>],
        down: DVec3,
        mode: DrapeMode,
        options: &QueryOptions,
        heights: &mut [Out<f64>],
        hits: Option<&mut [Out<Hit>]>,
    ) -> Result<()> {
        check_direction(down, "down")?;
        let t_min = match mode {
            DrapeMode::Top => f64::NEG_INFINITY,
            DrapeMode::Below => 0f64.next_down(),
        };
        let (ray, origins) = (
            Ray { origin: DVec3::ZERO, direction: down, t_min, t_max: f64::INFINITY },
            PointArray::new(points),
        );
        // Only the origin can be bad.
        let batch = Batch {
            source: RaySource::Origins(points, &ray),
            note_fault: &|index, _| origins.note_bad(index),
        };
        let out = Heights { out: detailed(heights, hits, points.len())?, scale: length(down).min(f64::MAX) };
        self.clipped_query(options, points.len(), |query, job| query.first_hits(batch, out, job))?;
        origins.faults.into_result()
    }
}

struct Heights<'a> {
    out: Detailed<'a, f64, Hit>,
    /// The height for a `t` of one.
    scale: f64,
}

impl Split for Heights<'_> {
    fn count(&self) -> usize {
        self.out.count()
    }

    fn split_front(&mut self, count: usize) -> Self {
        Self { out: self.out.split_front(count), scale: self.scale }
    }
}

impl HitSink for Heights<'_> {
    #[inline(always)]
    fn set(&mut self, index: usize, outcome: Outcome) {
        let height = if let Outcome::Closest(Some(hit)) = &outcome { hit.t * self.scale } else { f64::NAN };
        set_detailed(&mut self.out, index, height, || Hit::of(outcome));
    }

    #[inline(always)]
    fn prefetch(&self, entries: Range<usize>) {
        prefetch_items(self.out.0, entries);
    }

    #[inline(always)]
    fn set_row(&mut self, at: usize, row: HitRow, rays: (&RaySource, usize)) {
        let (heights, None) = &mut self.out else { return set_each(self, at, row, rays) };
        for (height, &t) in heights[at..].iter_mut().zip(row.t) {
            height.set(if t < f64::INFINITY { t * self.scale } else { f64::NAN });
        }
    }
}
