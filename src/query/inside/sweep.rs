//! Many points in one small closed mesh: sixteen points at a time meet every triangle, with no tree and no branch.
//!
//! The mesh's box is scaled to -1..1. Under each triangle stands a prism of four planes, and a point's ray up
//! crosses the triangle just when the point is in that prism.

use super::{Place, Rule};
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::job::Job;
use crate::mesh::Shape;
use crate::simd::{Kernel, LANES, Lanes, Row, Simd, with_simd};
use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

/// With more, the tree is quicker.
const MOST_TRIANGLES: usize = 256;
/// Two vectors share each load of a prism.
const GROUP: usize = 2 * LANES;
/// A triangle this narrow from above counts as a wall.
const NARROW: f64 = two_to(-24);
/// Twice what `NARROW` and all rounding can add to a height over a plane, whose terms sum to at most 2.
const HEIGHT_ERROR: f32 = two_to(-19) as f32;

/// Each plane's normal has components whose magnitudes sum to 1, and is followed by its offset.
struct Prism {
    sides: [[f32; 3]; 3],
    roof: [f32; 4],
    sign: f32,
}

pub struct Sweep {
    prisms: ArrayVec<Prism, MOST_TRIANGLES>,
    /// The planes of triangles that a ray can only graze.
    walls: ArrayVec<[f32; 3], MOST_TRIANGLES>,
    /// Where each shell's prisms end, and whether it is a cavity of the last solid before it.
    shells: ArrayVec<(u16, bool), MOST_TRIANGLES>,
    bounds: Bounds,
    scale: DVec3,
    by_parity: bool,
}

/// The upright plane through an edge, with its normal to the left for a `sign` of 1.
fn upright((from, along): (DVec3, DVec2), sign: f64) -> [f32; 3] {
    let inward = along.perp() * (sign / along.abs().element_sum());
    inward.extend(-inward.dot(from.truncate())).as_vec3().to_array()
}

#[inline(always)]
fn height_over<S: Simd>(simd: S, plane: &[f32; 3], x: S::F32, y: S::F32) -> S::F32 {
    x.mul_add(simd.splat(plane[0]), y.mul_add(simd.splat(plane[1]), simd.splat(plane[2])))
}

impl Sweep {
    /// It is large, so it is filled in its place.
    #[inline]
    pub fn empty() -> Self {
        let (prisms, walls, shells) = (ArrayVec::new(), ArrayVec::new(), ArrayVec::new());
        Self { prisms, walls, shells, bounds: Bounds::EMPTY, scale: DVec3::ZERO, by_parity: false }
    }

    /// None unless the rule goes by counting, and `count` points pay for the prisms.
    #[inline]
    pub fn fill(&mut self, shape: &Shape, rule: Rule, count: usize, job: &Job) -> Result<Option<&Self>> {
        let bounds = shape.bounds();
        if shape.count() > MOST_TRIANGLES.min(count / 2) || bounds.size().min_element() <= two_to(-500) {
            return Ok(None);
        }
        let material = (rule == Rule::Auto).then(|| shape.material(job)).transpose()?;
        let is_closed = match material {
            Some(material) => material.repaired().is_none(),
            None => rule.goes_by_any_ray(shape.seams(job)?.closure),
        };
        if !is_closed {
            return Ok(None);
        }
        (self.bounds, self.scale, self.by_parity) = (bounds, 2.0 / bounds.size(), rule == Rule::Parity);
        let Some(material) = material.filter(|material| !material.is_one_shell()) else {
            shape
                .hittable()
                .for_each(|at| self.add(shape.triangle(at).0.map(|corner| self.scaled(corner)), 1.0));
            self.shells.push((self.prisms.len() as u16, false));
            return Ok(Some(self));
        };
        let shell_of = |triangle| material.role(triangle).shell();
        let mut by_shell: ArrayVec<_, MOST_TRIANGLES> =
            shape.hittable().map(|at| (shell_of(at), at)).collect();
        by_shell.sort_unstable_by_key(|(shell, _)| shell.map_or(u32::MAX, |(shell, _)| shell));
        for run in by_shell.chunk_by(|a, b| a.0.map(|(shell, _)| shell) == b.0.map(|(shell, _)| shell)) {
            for &(shell, triangle) in run {
                // A triangle in no shell counts for nothing, but a point may still lie on it.
                let weight = shell.map_or(0.0, |(_, faces_in)| if faces_in { -1.0 } else { 1.0 });
                self.add(shape.triangle(triangle).0.map(|corner| self.scaled(corner)), weight);
            }
            let is_cavity = run[0].0.is_some_and(|(shell, _)| material.is_cavity(shell));
            self.shells.push((self.prisms.len() as u16, is_cavity));
        }
        Ok(Some(self))
    }

    #[inline(always)]
    fn add(&mut self, [a, b, c]: [DVec3; 3], weight: f32) {
        let normal = (b - a).cross(c - a);
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| (from, (to - from).truncate()));
        let span = |edge: &(DVec3, DVec2)| edge.1.abs().element_sum();
        let longest = edges.into_iter().max_by(|a, b| span(a).total_cmp(&span(b))).unwrap_or_default();
        if span(&longest) <= NARROW {
            self.walls.push(upright((a, DVec2::X), 1.0));
        } else if normal.z.abs() <= NARROW * span(&longest) {
            let wall = upright(longest, 1.0);
            // The halves of a rectangle usually come together.
            if self.walls.last().is_none_or(|&last| last != wall && last != wall.map(|term| -term)) {
                self.walls.push(wall);
            }
        } else {
            let sign = normal.z.signum();
            let down = normal * (-sign / normal.abs().element_sum());
            let roof = down.extend(-down.dot(a)).as_vec4().to_array();
            self.prisms.push(Prism {
                sides: edges.map(|edge| upright(edge, sign)),
                roof,
                sign: sign as f32 * weight,
            });
        }
    }

    #[inline(always)]
    fn scaled(&self, point: DVec3) -> DVec3 {
        (point - self.bounds.min) * self.scale - 1.0
    }

    /// Gives `answer` the place of each of `count` points. None if it is undecided or not finite.
    #[inline]
    pub fn locate(
        &self,
        kernel: Kernel,
        (count, point): (usize, impl Fn(usize) -> DVec3),
        mut answer: impl FnMut(usize, Option<Place>) -> Result<()>,
    ) -> Result<()> {
        with_simd!(kernel, |simd| {
            for first in (0..count).step_by(GROUP) {
                let mut rows = [[Row([0.0; LANES]); 3]; 2];
                for (half, [x, y, z]) in rows.iter_mut().enumerate() {
                    for lane in 0..LANES {
                        let scaled =
                            self.scaled(point((first + half * LANES + lane).min(count - 1))).as_vec3();
                        (x.0[lane], y.0[lane], z.0[lane]) = scaled.into();
                    }
                }
                let (inside, sure) = self.group(simd, &rows);
                let place = |at: usize| Place::inside_if(inside >> at & 1 != 0);
                if sure == (1 << GROUP) - 1 && first + GROUP <= count {
                    for at in 0..GROUP {
                        answer(first + at, Some(place(at)))?;
                    }
                    continue;
                }
                for at in 0..GROUP.min(count - first) {
                    answer(first + at, (sure >> at & 1 != 0).then(|| place(at)))?;
                }
            }
            Ok(())
        })
    }

    /// A bit for each point that is inside, and one for each that is decided.
    #[inline(always)]
    fn group<S: Simd>(&self, simd: S, [low, high]: &[[Row; 3]; 2]) -> (u32, u32) {
        let points = [
            (simd.load(&low[0]), simd.load(&low[1]), simd.load(&low[2])),
            (simd.load(&high[0]), simd.load(&high[1]), simd.load(&high[2])),
        ];
        let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
        let (mut closest, mut start, mut in_earlier_solids, mut in_solid) = ([one; 2], 0, 0, 0);
        for &(end, is_cavity) in &self.shells {
            let mut sums = [zero; 2];
            for Prism { sides, roof, sign } in
                &self.prisms[std::mem::replace(&mut start, end.into())..end.into()]
            {
                for (half, &(x, y, z)) in points.iter().enumerate() {
                    let mut depth = z.mul_add(simd.splat(roof[2]), simd.splat(roof[3]));
                    depth = x.mul_add(simd.splat(roof[0]), y.mul_add(simd.splat(roof[1]), depth));
                    for side in sides {
                        depth = depth.min(height_over(simd, side, x, y));
                    }
                    sums[half] = sums[half] + zero.if_at_most(depth, simd.splat(*sign), zero);
                    closest[half] = closest[half].min(depth.abs());
                }
            }
            let mut in_shell = 0;
            for (half, sum) in sums.into_iter().enumerate() {
                let odd =
                    || (0..).zip(sum.to_array()).map(|(lane, sum)| (sum as i32 as u32 & 1) << lane).sum();
                in_shell |= if self.by_parity { odd() } else { one.at_most(sum.abs()) } << (half * LANES);
            }
            if is_cavity {
                in_solid &= !in_shell
            } else {
                (in_earlier_solids, in_solid) = (in_earlier_solids | in_solid, in_shell)
            }
        }
        for wall in &self.walls {
            for (half, &(x, y, _)) in points.iter().enumerate() {
                closest[half] = closest[half].min(height_over(simd, wall, x, y).abs());
            }
        }
        let (mut in_box, mut sure) = (0, 0);
        for (half, &(x, y, z)) in points.iter().enumerate() {
            let is_finite = (x.abs() + y.abs() + z.abs()).at_most(simd.splat(f32::MAX));
            let is_near = x.abs().max(y.abs()).max(z.abs()).at_most(simd.splat(1.0 + HEIGHT_ERROR));
            in_box |= is_near << (half * LANES);
            sure |=
                (is_finite & (!is_near | simd.splat(HEIGHT_ERROR).at_most(closest[half]))) << (half * LANES);
        }
        ((in_earlier_solids | in_solid) & in_box, sure)
    }
}
