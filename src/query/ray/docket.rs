//! Judges a wave's suspects in f64, many at a time.
//!
//! The way from a suspect to its corners is a chain of cache misses, and what follows is a chain of
//! arithmetic. So each link is a loop over all suspects, whose turns overlap or vectorise.

use super::Crossing;
use super::standings::Standings;
use crate::bvh::Slots;
use crate::columns::{Columnar, Columns};
use crate::exact::{Details, Ray, Triangle};
use crate::mesh::{Body, Surface};
use crate::query::Hit;
use crate::simd::{Kernel, LANES, Simd, Tags, prefetch, with_widest_simd};
use glam::DVec3;
use std::hint::cold_path;

/// Set on a suspect's id when f32 has proved it pierced.
pub const PIERCED: u32 = 1 << 31;
const ROOM: usize = 136;

/// Hears of hits that are nearer than any before on their rays.
pub type Report<'r, 'a> = &'r mut dyn FnMut(&Docket<'a>);

/// Triangles, each with a ray's line.
#[derive(Clone, Copy)]
struct Cases {
    corners: Columns<[DVec3; 3], ROOM>,
    lines: Columns<[DVec3; 2], ROOM>,
}

impl Cases {
    #[inline(always)]
    fn get(&self, row: usize) -> (Triangle, Ray) {
        let [origin, direction] = self.lines.get(row);
        (Triangle(self.corners.get(row)), Ray { origin, direction, t_min: 0.0, t_max: 0.0 })
    }

    #[inline(always)]
    fn set(&mut self, row: usize, (triangle, ray): (Triangle, Ray)) {
        self.corners.set(row, triangle.0);
        self.lines.set(row, [ray.origin, ray.direction]);
    }
}

#[derive(Clone, Copy)]
pub struct Docket<'a> {
    len: usize,
    slots: [u8; ROOM],
    tags: [u32; ROOM],
    owners: [Option<(Body<'a>, u32)>; ROOM],
    cases: Cases,
    t: Columns<(f64, bool), ROOM>,
    details: Columns<(Details, bool), ROOM>,
    /// The rows that beat their ray's winner.
    leading: Slots,
}

impl<'a> Docket<'a> {
    pub(super) const EMPTY: &'static Docket<'static> = &Docket {
        len: 0,
        slots: [0; ROOM],
        tags: [0; ROOM],
        owners: [None; ROOM],
        cases: Cases { corners: Columns::BLANK, lines: Columns::BLANK },
        t: Columns::BLANK,
        details: Columns::BLANK,
        leading: Slots::NONE,
    };

    #[inline(always)]
    pub(super) fn add(&mut self, slot: usize, (count, tags): (usize, Tags)) {
        self.slots[self.len..self.len + LANES].fill(slot as u8);
        self.tags[self.len..self.len + LANES].copy_from_slice(&tags);
        self.len += count;
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len >= ROOM - LANES
    }

    /// Judges the suspects, reports those that take the lead, and empties itself.
    #[inline(never)]
    pub(super) fn hear(&mut self, kernel: Kernel, standings: &mut Standings<'a>, report: Report<'_, 'a>) {
        with_widest_simd!(kernel, |_simd| self.summon(standings));
        with_widest_simd!(kernel, |simd| self.measure(simd));
        with_widest_simd!(kernel, |_simd| self.rank(standings));
        with_widest_simd!(kernel, |simd| self.detail(simd));
        report(self);
        self.len = 0;
    }

    #[inline(always)]
    fn summon(&mut self, standings: &Standings<'a>) {
        let rows = 0..self.len.min(ROOM);
        for row in rows.clone() {
            self.owners[row] = standings.resolve(usize::from(self.slots[row]), self.tags[row] & !PIERCED);
        }
        let summoned = || self.owners[rows.clone()].iter().flatten();
        for (body, _) in summoned() {
            prefetch(body.placement);
            body.shape.prefetch_arrays();
        }
        for &(body, triangle) in summoned() {
            prefetch(body.shape.triangles().as_ptr().wrapping_add(triangle as usize));
        }
        for &(body, triangle) in summoned() {
            for vertex in body.shape.triangles()[triangle as usize] {
                prefetch(body.shape.positions().as_ptr().wrapping_add(vertex as usize));
            }
        }
        for row in rows {
            if let Some((body, triangle)) = self.owners[row] {
                self.cases
                    .set(row, (body.triangle(triangle), standings.rays.get(usize::from(self.slots[row]))));
            }
        }
    }

    /// Finds each case's `t`, or NaN if the ray misses.
    #[inline(always)]
    fn measure(&mut self, simd: impl Simd) {
        let Self { cases, t, .. } = self;
        compute(
            simd,
            self.len,
            cases,
            t,
            #[inline(always)]
            |cases, row| {
                let (triangle, ray) = cases.get(row);
                triangle.plain_parameter(&ray)
            },
        );
        for row in Slots::of(0..self.len, |row| self.tags[row] & PIERCED == 0).iter() {
            let (triangle, ray) = cases.get(row);
            if !triangle.is_pierced_by(&ray) {
                t.set(row, (f64::NAN, true));
            }
        }
        for row in Slots::of(0..self.len, |row| !t.get(row).1).iter() {
            let (triangle, ray) = cases.get(row);
            t.set(row, (triangle.parameter(&ray), true));
        }
    }

    #[inline(always)]
    fn rank(&mut self, standings: &mut Standings<'a>) {
        self.leading = Slots::of(
            0..self.len.min(ROOM),
            #[inline(always)]
            |row| {
                self.crossing(row)
                    .is_some_and(|crossing| standings.offer(usize::from(self.slots[row]), crossing))
            },
        );
    }

    #[inline(always)]
    fn crossing(&self, row: usize) -> Option<Crossing<Body<'a>>> {
        let (surface, triangle) = self.owners[row]?;
        Some(Crossing { t: self.t.get(row).0, surface, triangle })
    }

    #[inline(always)]
    fn detail(&mut self, simd: impl Simd) {
        let t = &self.t;
        compute(
            simd,
            self.len,
            &self.cases,
            &mut self.details,
            #[inline(always)]
            |cases, row| {
                let (triangle, ray) = cases.get(row);
                triangle.plain_details(&ray, t.get(row).0)
            },
        );
        for row in self.leading.iter() {
            if !self.details.get(row).1 {
                cold_path();
                let (triangle, ray) = self.cases.get(row);
                self.details.set(row, (triangle.details(&ray, t.get(row).0), true));
            }
        }
    }

    /// Gives `take` each new leader with its ray's slot. A ray's last one is its best.
    #[inline(always)]
    pub fn for_leaders(&self, mut take: impl FnMut(usize, Hit<Body<'a>>)) {
        for row in self.leading.iter() {
            if let Some(crossing) = self.crossing(row) {
                take(usize::from(self.slots[row]), crossing.lone_hit(&self.details.get(row).0));
            }
        }
    }
}

/// Fills `count` rows, in vectors. It rounds the count up: old cases in the other rows do no harm.
#[inline(always)]
fn compute<T: Columnar<ROOM>>(
    simd: impl Simd,
    count: usize,
    cases: &Cases,
    out: &mut Columns<T, ROOM>,
    value: impl Fn(&Cases, usize) -> T,
) {
    simd.enter_with(
        cases,
        out,
        #[inline(always)]
        |cases, out| {
            for row in 0..count.next_multiple_of(LANES).min(ROOM) {
                out.set(row, value(cases, row));
            }
        },
    );
}
