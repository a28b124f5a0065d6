//! Runs the f64 intersection test on a stream's candidates, several in each vector.
//!
//! The way from a candidate to its corners is a chain of cache misses, and what follows is a chain of
//! arithmetic. So each link is a loop over all candidates, whose turns overlap or vectorise.

use super::rays::StreamRays;
use crate::bvh::{Cull, PIERCED, Slots};
use crate::mesh::{Body, Surface};
use crate::query::hit::Hit;
use crate::query::ray::cast::{Cast, Crossing};
use crate::query::ray::pairs::{DetailColumns, Pairs};
use crate::simd::{Kernel, LANES, Simd, Tags, prefetch, with_widest_simd};

const CAPACITY: usize = 136;

/// Hears of hits that are nearer than any before on their rays.
pub type Report<'r, 'a> = &'r mut dyn FnMut(&ExactStage<'a>);

#[derive(Clone, Copy)]
pub struct ExactStage<'a> {
    len: usize,
    slots: [u8; CAPACITY],
    tags: [u32; CAPACITY],
    owners: [Option<(Body<'a>, u32)>; CAPACITY],
    inputs: Pairs<CAPACITY>,
    t: [f64; CAPACITY],
    details: DetailColumns<CAPACITY>,
    /// The rows that beat their ray's closest hit so far.
    closer: Slots,
}

impl<'a> ExactStage<'a> {
    pub(super) const EMPTY: &'static ExactStage<'static> = &ExactStage {
        len: 0,
        slots: [0; CAPACITY],
        tags: [0; CAPACITY],
        owners: [None; CAPACITY],
        inputs: Pairs::BLANK,
        t: [0.0; CAPACITY],
        details: DetailColumns::BLANK,
        closer: Slots::NONE,
    };

    #[inline(always)]
    pub(super) fn add(&mut self, slot: usize, (count, [_, tags]): (u32, [Tags; 2])) {
        self.slots[self.len..self.len + LANES].fill(slot as u8);
        self.tags[self.len..self.len + LANES].copy_from_slice(&tags);
        self.len += count as usize;
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len >= CAPACITY - LANES
    }

    /// Tests the candidates, reports the closer hits, and empties itself.
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        kernel: Kernel,
        cull: Cull,
        rays: &mut StreamRays<'a>,
        report: Report<'_, 'a>,
    ) {
        with_widest_simd!(kernel, |_simd| self.fetch(rays));
        with_widest_simd!(kernel, |simd| self.measure(simd, cull));
        with_widest_simd!(kernel, |_simd| self.rank(rays));
        with_widest_simd!(kernel, |simd| {
            self.inputs.describe(simd, (self.closer.iter(), self.len), &self.t, &mut self.details)
        });
        report(self);
        self.len = 0;
    }

    #[inline(always)]
    fn fetch(&mut self, rays: &StreamRays<'a>) {
        let rows = 0..self.len.min(CAPACITY);
        for row in rows.clone() {
            if let Some(owners) = &rays.owners[usize::from(self.slots[row])] {
                owners.prefetch(self.tags[row] & !PIERCED);
            }
        }
        for row in rows.clone() {
            let owners = rays.owners[usize::from(self.slots[row])];
            self.owners[row] = owners.map(|owners| owners.resolve(self.tags[row] & !PIERCED));
        }
        for &(body, triangle) in self.owners[rows.clone()].iter().flatten() {
            for vertex in body.shape.triangles()[triangle as usize] {
                prefetch(body.shape.positions().as_ptr().wrapping_add(vertex as usize));
            }
        }
        for row in rows {
            if let Some((body, triangle)) = self.owners[row] {
                self.inputs.set(row, (body.triangle(triangle), rays.rays.get(usize::from(self.slots[row]))));
            }
        }
    }

    /// Finds each row's `t`, which for a miss is before any range.
    #[inline(always)]
    fn measure(&mut self, simd: impl Simd, cull: Cull) {
        let (inputs, t, rows) = (&self.inputs, &mut self.t, self.len.next_multiple_of(LANES));
        simd.enter_with(
            inputs,
            t,
            #[inline(always)]
            |inputs, t| {
                for (row, t) in t[..rows.min(CAPACITY)].iter_mut().enumerate() {
                    let (triangle, ray) = inputs.get(row);
                    let (plain, is_accurate) = triangle.plane_equation().parameter(&ray);
                    *t = if is_accurate { plain } else { f64::NAN };
                }
            },
        );
        for row in Slots::of(0..self.len, |row| self.tags[row] & PIERCED == 0).iter() {
            let (triangle, ray) = inputs.get(row);
            let is_mirrored = self.owners[row].is_some_and(|(body, _)| body.placement.mirrored);
            if !(Cast { ray, cull }).pierces(&triangle, is_mirrored) {
                t[row] = f64::NEG_INFINITY;
            }
        }
        for row in Slots::of(0..self.len, |row| t[row].is_nan()).iter() {
            let (triangle, ray) = inputs.get(row);
            t[row] = triangle.parameter(&ray);
        }
    }

    #[inline(always)]
    fn rank(&mut self, rays: &mut StreamRays<'a>) {
        self.closer = Slots::of(
            0..self.len.min(CAPACITY),
            #[inline(always)]
            |row| {
                self.crossing(row).is_some_and(|crossing| rays.offer(usize::from(self.slots[row]), crossing))
            },
        );
    }

    #[inline(always)]
    fn crossing(&self, row: usize) -> Option<Crossing<Body<'a>>> {
        let (surface, triangle) = self.owners[row]?;
        Some(Crossing { t: self.t[row], surface, triangle })
    }

    /// Gives `take` each closer hit with its ray's slot. A ray's last one is its best.
    #[inline(always)]
    pub fn for_closer_hits(&self, mut take: impl FnMut(usize, Hit<Body<'a>>)) {
        for row in self.closer.iter() {
            if let Some(crossing) = self.crossing(row) {
                take(usize::from(self.slots[row]), crossing.one_sided_hit(&self.details.get(row).0));
            }
        }
    }
}
