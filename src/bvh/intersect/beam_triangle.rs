//! Eight triangles as a beam sees them: three edge functions and a nearness, each linear in a ray's place. This is
//! rasterisation in homogeneous coordinates (Olano and Greer, 1997), with error bounds.

use super::beam::{LONGEST, Rectangles};
use super::frustum::{AXIS_ERROR, LocalBeam};
use super::ray::Cull;
use crate::bvh::aabb::F32_ROUNDING;
use crate::bvh::block::{Corners, TriangleBlock};
use crate::bvh::tree::Bvh;
use crate::exact::two_to;
use crate::simd::{LANES, Lanes, Row, Simd};
use glam::{DMat3, DVec3};

/// Covers the roundings on the way from corners in beam space to a function's value at a ray.
const ARITHMETIC: f32 = 24.0 * F32_ROUNDING;
/// Far more than underflow can add to a product of three lengths.
const UNDERFLOW: f32 = two_to(-100) as f32;
/// Stands in for a depth of zero.
const LEAST_DEPTH: f32 = two_to(-60) as f32;

/// The map from a BVH's coordinates to a beam's: two across it, and the depth.
pub struct BeamSpace {
    rows: [[f32; 4]; 3],
    is_perspective: bool,
    radius: f32,
    /// Across the beam and along it, a mapped corner is off by at most `gain` times its size, plus `error`.
    gain: [f32; 2],
    error: [f32; 2],
    /// The same for any corner in the BVH.
    most_error: [f32; 2],
    /// The least and greatest place on each axis.
    sides: [[f32; 2]; 2],
    /// The sign of the edge functions on the side that is culled, or zero.
    culled_sign: f32,
    /// No coordinate of a mapped corner is larger.
    pub reach: f32,
}

impl BeamSpace {
    /// None if the map is too skewed or too large for its error bounds.
    #[inline(always)]
    pub fn new(local: &LocalBeam, bvh: &Bvh, cull: Cull) -> Option<Self> {
        let (beam, determinant) = (local.beam, local.axes.determinant());
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = local.axes;
        let matrix = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)).transpose() * (1.0 / determinant);
        let (shift, norms) = (-(matrix * local.origin), matrix.abs() * DVec3::ONE);
        let residue = (matrix * local.axes - DMat3::IDENTITY).abs() * DVec3::ONE;
        let skew = residue.element_sum() + AXIS_ERROR * local.stretch * norms.element_sum();
        let size = f64::from(bvh.root.bounds.magnitude());
        let reach = (norms * size + shift.abs()).element_sum() + f64::from(beam.origin_depth);
        let reach = reach + if beam.is_perspective() { 0.0 } else { f64::from(beam.radius) };
        if !(skew < two_to(-20) && reach < f64::from(LONGEST)) {
            return None;
        }
        let rounding = 8.0 * f64::from(F32_ROUNDING);
        let mut error = norms * (local.error + two_to(-50) * local.origin.abs().element_sum())
            + shift.abs() * rounding
            + (4.0 * skew * reach + two_to(-43));
        error.z += rounding * f64::from(beam.origin_depth);
        let by_role = |values: DVec3| [values.x.max(values.y) as f32, values.z as f32];
        let (gain, error) = (by_role(norms * rounding), by_role(error));
        let Rectangles { centre, half_size, .. } = &beam.bounds;
        let sides =
            [0, 1].map(|axis| [-1.0, 1.0].map(|sign| centre[axis].0[0] + sign * half_size[axis].0[0]));
        let most = |role: usize| 4.0 * (gain[role] * size as f32 + error[role]);
        let lateral = if beam.is_perspective() { most(1) } else { ARITHMETIC };
        let front_sign = -determinant.signum() as f32;
        Some(Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).extend(shift[row]).as_vec4().to_array()),
            is_perspective: beam.is_perspective(),
            radius: beam.radius,
            gain,
            error,
            most_error: [most(0) + beam.radius * lateral, most(1)],
            sides,
            reach: reach as f32,
            culled_sign: [0.0, -front_sign, front_sign][cull as usize],
        })
    }

    /// Maps a block's corners, and gives a bit for each triangle that may lie in the beam before the depth `limit`.
    #[inline(always)]
    pub fn map<S: Simd>(&self, simd: S, block: &TriangleBlock, limit: f32) -> (Corners<S>, u32) {
        let mut corners = block.corners(simd);
        for corner in &mut corners {
            let [x, y, z] = *corner;
            for (mapped, row) in corner.iter_mut().zip(&self.rows) {
                let rest = y.mul_add(simd.splat(row[1]), z.mul_add(simd.splat(row[2]), simd.splat(row[3])));
                *mapped = x.mul_add(simd.splat(row[0]), rest);
            }
        }
        let [a, b, c] = corners;
        let w = if self.is_perspective { [a[2], b[2], c[2]] } else { [simd.splat(1.0); 3] };
        let mut outside = simd.splat(f32::NEG_INFINITY);
        for (axis, [low, high]) in self.sides.into_iter().enumerate() {
            let (low, high) = (simd.splat(low), simd.splat(-high));
            let below =
                w[0].mul_sub(low, a[axis]).min(w[1].mul_sub(low, b[axis])).min(w[2].mul_sub(low, c[axis]));
            let above =
                w[0].mul_add(high, a[axis]).min(w[1].mul_add(high, b[axis])).min(w[2].mul_add(high, c[axis]));
            outside = outside.max(below.max(above));
        }
        let is_near = a[2].min(b[2]).min(c[2]).at_most(simd.splat(limit + self.most_error[1]));
        (corners, is_near & outside.at_most(simd.splat(self.most_error[0])))
    }

    /// `corners` are the block's, mapped. `docs/error-bounds.md` derives each margin.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, block: &TriangleBlock, corners: Corners<S>) -> Projected {
        let (zero, one, radius) = (simd.splat(0.0), simd.splat(1.0), simd.splat(self.radius));
        let [a, b, c] = corners;
        let mut local_size = zero;
        for [x, y, z] in block.corners(simd) {
            local_size = local_size.max(x.abs().max(y.abs()).max(z.abs()));
        }
        let width = largest(a[0], b[0], c[0]).max(largest(a[1], b[1], c[1]));
        let depth_error = local_size.mul_add(simd.splat(self.gain[1]), simd.splat(self.error[1]));
        let mut depth = largest(a[2], b[2], c[2]) + depth_error;
        let mut shift = local_size.mul_add(simd.splat(self.gain[0]), simd.splat(self.error[0]));
        shift = width.mul_add(simd.splat(ARITHMETIC), shift);
        if self.is_perspective {
            shift = radius.mul_add(depth.mul_add(simd.splat(ARITHMETIC), depth_error), shift);
        } else {
            (shift, depth) = (radius.mul_add(simd.splat(ARITHMETIC), shift), depth.max(width));
        }

        let sides = [difference(a, b), difference(b, c), difference(c, a)];
        let (mut edges, mut edge_errors) = ([[zero; 3]; 3], [zero; 3]);
        for (((edge, error), [x, y, z]), [dx, dy, dz]) in
            edges.iter_mut().zip(&mut edge_errors).zip(corners).zip(sides)
        {
            let mut length = dx.abs() + dy.abs() + (shift + shift);
            *edge = [zero - dy, dx, x.mul_sub(dy, y * dx)];
            if self.is_perspective {
                (edge[0], edge[1]) = (y.mul_sub(dz, z * dy), z.mul_sub(dx, x * dz));
                length = (radius + radius).mul_add(dz.abs(), length);
            }
            *error = shift * length;
        }

        let (mut normal, mut terms) = ([zero; 3], [zero; 3]);
        for (axis, (i, j)) in [(1, 2), (2, 0), (0, 1)].into_iter().enumerate() {
            let (plus, minus) = (sides[0][i] * sides[1][j], sides[0][j] * sides[1][i]);
            (normal[axis], terms[axis]) = (plus - minus, plus.abs() + minus.abs());
        }
        let height = normal[0].mul_add(a[0], normal[1].mul_add(a[1], normal[2] * a[2]));
        let rounding = (terms[0] + terms[1]).mul_add(width + shift, terms[2] * depth);
        let moved = (normal[0].abs() + normal[1].abs()).mul_add(shift, normal[2].abs() * depth_error);
        let plane_error = rounding.mul_add(simd.splat(ARITHMETIC), moved + simd.splat(UNDERFLOW));

        let (pivot, pivot_scale) = if self.is_perspective { (height, one) } else { (normal[2], depth) };
        let (pivot_error, clearance) = (plane_error * simd.splat(8.0), pivot.abs() * pivot_scale);
        let (reciprocal, margin) = (one / pivot, depth_error + depth_error);
        let (first, last) = (a[2].min(b[2]).min(c[2]) - margin, a[2].max(b[2]).max(c[2]) + margin);
        let error = plane_error * reciprocal.abs() * simd.splat(2.0);
        let (nearest, farthest, nearness, low);
        if self.is_perspective {
            let (scale, least) = (reciprocal.mul_add(error, reciprocal), simd.splat(LEAST_DEPTH));
            (nearest, farthest) = (one / first.max(least), one / last.max(least));
            nearness = [normal[0] * scale, normal[1] * scale, normal[2] * scale];
            low = [one - (error + error), zero];
        } else {
            (nearest, farthest) = (zero - first, zero - last);
            nearness = [normal[0] * reciprocal, normal[1] * reciprocal, error - height * reciprocal];
            low = [one, zero - (error + error)];
        }

        let sign = one.or_sign(pivot);
        let mut functions = [[zero.to_row(); 3]; 4];
        for ((rows, [x, y, constant]), error) in functions.iter_mut().zip(edges).zip(edge_errors) {
            let scale = sign / error;
            *rows = [(x * scale).to_row(), (y * scale).to_row(), (constant * scale).to_row()];
        }
        for (row, (known, unknown)) in
            functions[3].iter_mut().zip(nearness.into_iter().zip([zero, zero, nearest]))
        {
            *row = pivot_error.if_at_most(clearance, known, unknown).to_row();
        }
        let is_oriented = pivot_error.at_most(clearance);
        let (mut is_culled, mut keeps_side) = (0, 0xFF);
        if self.culled_sign != 0.0 {
            let area_error = (edge_errors[0] + edge_errors[1] + edge_errors[2]) * simd.splat(4.0);
            is_culled = zero.at_most(sign * simd.splat(self.culled_sign));
            keeps_side =
                if self.is_perspective { area_error * depth } else { area_error }.at_most(pivot.abs());
        }
        let is_behind = if self.is_perspective { last.at_most(zero) } else { 0 };
        Projected {
            functions,
            low: [
                pivot_error.if_at_most(clearance, low[0], zero),
                pivot_error.if_at_most(clearance, low[1], farthest),
            ]
            .map(Lanes::to_row),
            nearest: nearest.to_row(),
            farthest: farthest.to_row(),
            is_oriented,
            can_prove: is_oriented & !is_culled,
            can_be_hit: !(is_oriented & is_culled & keeps_side) & !is_behind,
        }
    }
}

#[inline(always)]
fn largest<F: Lanes>(a: F, b: F, c: F) -> F {
    a.abs().max(b.abs()).max(c.abs())
}

#[inline(always)]
fn difference<F: Lanes>(from: [F; 3], to: [F; 3]) -> [F; 3] {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

/// See [`ProjectedTriangle`]. The masks have a bit for each triangle.
pub struct Projected {
    functions: [[Row; 3]; 4],
    low: [Row; 2],
    nearest: Row,
    farthest: Row,
    is_oriented: u32,
    can_prove: u32,
    pub can_be_hit: u32,
}

impl Projected {
    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> ProjectedTriangle<'_> {
        ProjectedTriangle { of: self, lane: lane % LANES }
    }

    /// If it is unknown which way round the beam sees a triangle: turns it round, once, and says so.
    #[inline(always)]
    pub fn try_other_side(&mut self, lane: usize) -> bool {
        let is_unknown = self.is_oriented >> lane & 1 == 0;
        if is_unknown {
            self.is_oriented |= 1 << lane;
            self.functions[..3].as_flattened_mut().iter_mut().for_each(|row| row.0[lane] = -row.0[lane]);
        }
        is_unknown
    }
}

/// Its edge functions are in units of their error. Its fourth function is at least the nearness of a hit.
#[derive(Clone, Copy)]
pub struct ProjectedTriangle<'p> {
    of: &'p Projected,
    lane: usize,
}

/// What a triangle is to a packet of rays.
pub struct Coverage<F> {
    /// Negative where the ray surely passes it by.
    pub may_pierce: F,
    /// Not negative where the ray's line surely pierces it, from a side that is not culled.
    pub pierces: F,
    /// The least and greatest nearness of a hit.
    pub low: F,
    pub high: F,
}

impl ProjectedTriangle<'_> {
    #[inline(always)]
    fn splat<S: Simd>(self, simd: S, row: &Row) -> S::F32 {
        simd.splat(row.0[self.lane])
    }

    #[inline(always)]
    fn low<S: Simd>(self, simd: S, high: S::F32) -> S::F32 {
        high.mul_add(self.splat(simd, &self.of.low[0]), self.splat(simd, &self.of.low[1]))
    }

    /// A bit for each rectangle in which a ray may hit it, at a nearness of `floors` or more.
    #[inline(always)]
    pub fn overlaps<S: Simd>(self, simd: S, bounds: &Rectangles, floors: &Row) -> u32 {
        let [x, y] = [simd.load(&bounds.centre[0]), simd.load(&bounds.centre[1])];
        let [width, height] = [simd.load(&bounds.half_size[0]), simd.load(&bounds.half_size[1])];
        let (mut most, mut least_high) = ([x; 4], x);
        for (most, [a, b, c]) in most.iter_mut().zip(&self.of.functions) {
            let (a, b, c) = (self.splat(simd, a), self.splat(simd, b), self.splat(simd, c));
            let (centre, spread) = (a.mul_add(x, b.mul_add(y, c)), a.abs().mul_add(width, b.abs() * height));
            (*most, least_high) = (centre + spread, centre - spread);
        }
        let inside = most[0].min(most[1]).min(most[2]) + simd.splat(1.0);
        let in_front = most[3].min(self.splat(simd, &self.of.nearest)) - simd.load(floors);
        let in_range =
            simd.load(&bounds.ceiling) - self.low(simd, least_high).max(self.splat(simd, &self.of.farthest));
        inside.min(in_range).min(in_front).unsigned_lanes()
    }

    #[inline(always)]
    pub fn coverage<S: Simd>(self, simd: S, [x, y]: &[Row; 2]) -> Coverage<S::F32> {
        let (x, y) = (simd.load(x), simd.load(y));
        let mut values = [x; 4];
        for (value, [a, b, c]) in values.iter_mut().zip(&self.of.functions) {
            *value = self.splat(simd, a).mul_add(x, self.splat(simd, b).mul_add(y, self.splat(simd, c)));
        }
        let (inside, high) = (values[0].min(values[1]).min(values[2]), values[3]);
        let proof = if self.of.can_prove >> self.lane & 1 != 0 { 1.0 } else { f32::INFINITY };
        Coverage {
            may_pierce: inside + simd.splat(1.0),
            pierces: inside - simd.splat(proof),
            low: self.low(simd, high),
            high,
        }
    }
}
