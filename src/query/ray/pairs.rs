//! Pairs of a triangle and a ray's line in columns, so that the f64 arithmetic on them runs in vectors.

use crate::columns::Columns;
use crate::exact::{Details, Ray, Triangle};
use crate::simd::{LANES, Simd};
use glam::DVec3;

/// The corners, the origin and the direction.
#[derive(Clone, Copy)]
pub struct Pairs<const N: usize>(Columns<[DVec3; 5], f64, 15, N>);

impl<const N: usize> Pairs<N> {
    pub const BLANK: Self = Self(Columns::BLANK);

    #[inline(always)]
    pub fn get(&self, row: usize) -> (Triangle, Ray) {
        let [a, b, c, origin, direction] = self.0.get(row);
        (Triangle([a, b, c]), Ray { origin, direction, t_min: 0.0, t_max: 0.0 })
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, (Triangle([a, b, c]), ray): (Triangle, Ray)) {
        self.0.set(row, [a, b, c, ray.origin, ray.direction]);
    }

    /// Describes the crossings at `t` of some rows, all below `count`. The vector loop takes a few more: old pairs do
    /// no harm.
    #[inline(always)]
    pub fn describe(
        &self,
        simd: impl Simd,
        (rows, count): (impl Iterator<Item = usize>, usize),
        t: &[f64; N],
        out: &mut DetailColumns<N>,
    ) {
        simd.enter_with(
            self,
            out,
            #[inline(always)]
            |pairs, out| {
                for (row, &t) in t[..count.next_multiple_of(LANES).min(N)].iter().enumerate() {
                    let (triangle, ray) = pairs.get(row);
                    out.set(row, triangle.plain_details(&ray, t));
                }
            },
        );
        for row in rows {
            if !out.get(row).1 {
                std::hint::cold_path();
                let (triangle, ray) = self.get(row);
                out.set(row, (triangle.precise_details(&ray, t[row]), true));
            }
        }
    }
}

/// `Details`, and whether they are accurate. The two flags are as wide as the numbers beside them.
#[derive(Clone, Copy)]
pub struct DetailColumns<const N: usize>(Columns<[f64; 10], f64, 10, N>);

impl<const N: usize> DetailColumns<N> {
    pub const BLANK: Self = Self(Columns::BLANK);

    #[inline(always)]
    pub fn get(&self, row: usize) -> (Details, bool) {
        let [x, y, z, nx, ny, nz, u, v, from_above, is_accurate] = self.0.get(row);
        let (point, normal) = (DVec3::new(x, y, z), DVec3::new(nx, ny, nz));
        (Details { point, normal, u, v, from_above: from_above.to_bits() != 0 }, is_accurate.to_bits() != 0)
    }

    #[inline(always)]
    fn set(
        &mut self,
        row: usize,
        (Details { point: p, normal: n, u, v, from_above }, is_accurate): (Details, bool),
    ) {
        let (from_above, is_accurate) =
            (f64::from_bits(from_above.into()), f64::from_bits(is_accurate.into()));
        self.0.set(row, [p.x, p.y, p.z, n.x, n.y, n.z, u, v, from_above, is_accurate]);
    }
}
