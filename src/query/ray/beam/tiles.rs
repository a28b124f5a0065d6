//! Rays that come in rows, cut into tiles of one beam each.

use super::hit_row::{self, HitRow};
use super::tracer::BeamTracer;
use crate::bvh::{BEAM_SIZE, Beam, PACKETS, Projection, RayMask};
use crate::exact::Ray;
use crate::query::ray::source::RaySource;
use crate::simd::{Kernel, LANES, prefetch, with_widest_simd};
use glam::DVec3;
use std::array::from_fn;
use std::ops::Range;

/// A packet is two runs of four rays, one above the other, and a bundle is square.
const RUN: usize = LANES / 2;
const BUNDLE_SIDE: usize = LANES;
const TILE_WIDTH: usize = hit_row::LONGEST_ROW;
pub const TILE_HEIGHT: usize = 2 * BUNDLE_SIDE;
/// So many rays are searched for the end of the first row.
const LONGEST_ROW: usize = 1 << 16;
/// Rows that lie more steps apart than this are no picture.
const MOST_STEPS_APART: f64 = 16.0;

/// A batch whose rays seem to form rows of neighbours. Only speed depends on whether they do.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    source: RaySource<'a>,
    projection: Projection,
    pub width: usize,
}

/// Some columns of some rows.
#[derive(Clone, Copy)]
pub struct Tile {
    first: usize,
    stride: usize,
    width: usize,
    height: usize,
}

impl<'a> Rows<'a> {
    /// Without a grid, a row ends where the rays first step back.
    pub fn of(source: RaySource<'a>, count: usize) -> Option<Self> {
        if count < BEAM_SIZE / 2 {
            return None;
        } else if let RaySource::Grid(grid, _) = source {
            let is_flat = grid.width.min(grid.height) < 2;
            return (!is_flat).then_some(Self {
                source,
                projection: grid.projection,
                width: grid.width as usize,
            });
        }
        let (first, second) = (source.ray(0), source.ray(1));
        let projection =
            if first.origin == second.origin { Projection::Perspective } else { Projection::Parallel };
        let part = |index| projection.split(&source.ray(index));
        let step_to = |index| part(index).1 - part(index - 1).1;
        let end = (2..(count / 2 + 1).min(LONGEST_ROW))
            .find(|&index| part(index).0 != part(0).0 || step_to(index).dot(step_to(index - 1)) <= 0.0)?;
        let is_near = part(end).1.distance(part(0).1) <= MOST_STEPS_APART * step_to(1).length();
        (end >= RUN && is_near && part(end).0 == part(0).0).then_some(Self { source, projection, width: end })
    }

    /// The tiles of up to `TILE_HEIGHT` whole rows, which begin with the ray `first`.
    pub fn tiles(&self, first: usize, height: usize) -> impl Iterator<Item = Tile> + use<> {
        let stride = self.width;
        (0..if height > 0 { stride } else { 0 }).step_by(TILE_WIDTH).map(move |x| Tile {
            first: first + x,
            stride,
            width: TILE_WIDTH.min(stride - x),
            height,
        })
    }

    /// Makes a beam of a tile's rays, if they can be one.
    pub fn aim(&self, kernel: Kernel, tile: Tile, beam: &mut Beam) -> bool {
        let (first, projection) = (self.source.ray(tile.first), self.projection);
        (beam.projection, beam.common) = (projection, projection.split(&first).0);
        (beam.t_min, beam.t_max) = (first.t_min, first.t_max);
        beam.bundle_count = tile.bundles_across() * tile.height.div_ceil(BUNDLE_SIDE);
        let at = |x, y| projection.split(&self.source.ray(tile.first + y * tile.stride + x)).1;
        let middle = at(0, 0).midpoint(at(tile.width - 1, tile.height - 1));
        let across = at(tile.width - 1, tile.height / 2) - at(0, tile.height / 2);
        let layout = [middle, across, across.cross(at(0, tile.height - 1) - at(0, 0))];
        with_widest_simd!(kernel, |_simd| self.load(tile, &first, beam)) && beam.aim(kernel, layout)
    }

    /// Whether the rays have all but one part in common with the first.
    #[inline(always)]
    fn load(&self, tile: Tile, first: &Ray, beam: &mut Beam) -> bool {
        let (projection, common, mut are_alike) = (self.projection, beam.common, true);
        match self.source {
            RaySource::Grid(grid, [left, top]) => {
                let (left, top) =
                    (left + (tile.first % tile.stride) as i64, top + (tile.first / tile.stride) as i64);
                let columns: [_; TILE_WIDTH] =
                    from_fn(|x| grid.of_column(left + x.min(tile.width - 1) as i64));
                let columns: [_; 3] = from_fn(|axis| columns.map(|column| column[axis]));
                tile.fill(
                    beam,
                    #[inline(always)]
                    |run, y| {
                        let row = grid.of_row(top + y as i64);
                        from_fn(|axis| {
                            columns[axis].as_chunks::<RUN>().0[run].map(|column| column + row[axis])
                        })
                    },
                );
            }
            RaySource::Origins(origins, _) if projection == Projection::Parallel => tile.gather(
                beam,
                origins,
                #[inline(always)]
                |origin| origin.get(),
            ),
            RaySource::Origins(..) => return false,
            RaySource::Array(rays) => tile.gather(
                beam,
                rays,
                #[inline(always)]
                |ray| {
                    let ray = ray.get();
                    let (shared, varying) = projection.split(&ray);
                    are_alike &=
                        shared.cmpeq(common).all() & (ray.t_min == first.t_min) & (ray.t_max == first.t_max);
                    varying
                },
            ),
        }
        are_alike
    }
}

impl Tile {
    pub fn len(&self) -> usize {
        self.width * self.height
    }

    /// The indices of each row's rays.
    pub fn rows(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.height)
            .map(move |y| self.first + y * self.stride)
            .map(move |first| first..first + self.width)
    }

    /// Row by row.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        self.rows().flatten()
    }

    fn bundles_across(&self) -> usize {
        self.width.div_ceil(BUNDLE_SIDE)
    }

    /// The packet of a run, and which half of it the run is.
    #[inline(always)]
    fn place(&self, run: usize, y: usize) -> (usize, usize) {
        let bundle = y / BUNDLE_SIDE * self.bundles_across() + run / 2;
        ((bundle * LANES + y % BUNDLE_SIDE / 2 * 2 + run % 2) % PACKETS, y % 2)
    }

    /// Fills whole bundles with the runs that `values` gives by axis. Rows past the tile repeat its last.
    #[inline(always)]
    fn fill(&self, beam: &mut Beam, mut values: impl FnMut(usize, usize) -> [[f64; RUN]; 3]) {
        for y in 0..self.height.next_multiple_of(BUNDLE_SIDE) {
            for run in 0..(2 * self.bundles_across()).min(TILE_WIDTH / RUN) {
                let (packet, half) = self.place(run, y);
                let rows = &mut beam.bundles[packet / LANES].varying[packet % LANES];
                for (row, values) in rows.iter_mut().zip(values(run, y.min(self.height - 1))) {
                    row.0.as_chunks_mut().0[half] = values;
                }
            }
        }
    }

    /// `fill`, from an item for each ray of the batch.
    #[inline(always)]
    fn gather<T>(&self, beam: &mut Beam, items: &[T], mut varying: impl FnMut(&T) -> DVec3) {
        self.fill(
            beam,
            #[inline(always)]
            |run, y| {
                // The next tile's, since the CPU does not follow so many rows at once.
                prefetch(
                    items
                        .as_ptr()
                        .wrapping_add(self.first + y * self.stride + TILE_WIDTH + RUN * run)
                        .cast::<[T; RUN]>(),
                );
                let (row, mut values) =
                    (&items[self.first + y * self.stride..][..self.width], [[0.0; RUN]; 3]);
                for x in 0..RUN {
                    (values[0][x], values[1][x], values[2][x]) =
                        varying(&row[(RUN * run + x).min(row.len() - 1)]).into();
                }
                values
            },
        );
    }

    pub fn rays(&self) -> RayMask {
        if self.len() == BEAM_SIZE {
            return [0xFF; PACKETS];
        }
        let mut rays = [0; PACKETS];
        for (run, y) in (0..self.height).flat_map(|y| (0..self.width.div_ceil(RUN)).map(move |run| (run, y)))
        {
            let (packet, half) = self.place(run, y);
            rays[packet] |= !(u8::MAX << RUN.min(self.width - RUN * run)) << (RUN * half);
        }
        rays
    }

    /// Tells `take` each ray's index, and whether it is in the mask.
    #[inline]
    pub fn each_of(&self, rays: &RayMask, mut take: impl FnMut(usize, bool)) {
        for y in 0..self.height {
            for x in 0..self.width {
                let (packet, half) = self.place(x / RUN, y);
                take(self.first + y * self.stride + x, rays[packet] >> (RUN * half + x % RUN) & 1 != 0);
            }
        }
    }

    /// Gives `take` the index of each row's first ray and its hits, once `tracer` has answered the tile's beam.
    #[inline(always)]
    pub fn each_row<'a>(
        &self,
        kernel: Kernel,
        tracer: &mut BeamTracer<'a>,
        mut take: impl FnMut(usize, HitRow<'_, 'a>),
    ) {
        let (mut t, mut numbers) = ([0.0; TILE_WIDTH], [0; TILE_WIDTH]);
        for y in 0..self.height {
            for (run, (t, numbers)) in
                t.as_chunks_mut().0.iter_mut().zip(numbers.as_chunks_mut().0).enumerate()
            {
                let (packet, half) = self.place(run, y);
                *t = tracer.closest.t[packet].0.as_chunks::<RUN>().0[half];
                *numbers = tracer.closest.winners[packet].as_chunks::<RUN>().0[half];
            }
            let row = HitRow {
                t: &t[..self.width],
                numbers: &numbers[..self.width],
                winners: &tracer.winners,
                kernel,
                scratch: &mut tracer.row,
            };
            take(self.first + y * self.stride, row);
        }
    }
}
