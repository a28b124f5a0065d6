//! Many points in one small closed mesh: eight points at a time meet every triangle, with no tree and no branch.
//!
//! The mesh's box is scaled to -1..1. Under each triangle stands a prism of four planes, and a point's ray up
//! crosses the triangle just when the point is in that prism.

use super::{Place, Rule};
use crate::error::Result;
use crate::exact::{Bounds, two_to};
use crate::mesh::Shape;
use crate::simd::{Kernel, LANES, Lanes, Row, Simd, with_simd};
use crate::tree::TriangleSource;
use crate::work::Work;
use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

/// With more, the tree is quicker.
const MOST_TRIANGLES: usize = 256;
/// A triangle this narrow from above counts as a wall.
const NARROW: f64 = two_to(-24);
/// Twice what `NARROW` and all rounding can add to a height over a plane, whose terms sum to at most 2.
const DOUBT: f32 = two_to(-19) as f32;

/// Each plane's normal has components whose magnitudes sum to 1, and is followed by its offset.
struct Prism {
    sides: [[f32; 3]; 3],
    roof: [f32; 4],
    sign: f32,
}

pub struct Sweep {
    prisms: ArrayVec<Prism, MOST_TRIANGLES>,
    /// The planes of triangles that no ray crosses but for a doubt.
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
    pub fn fill(&mut self, shape: &Shape, rule: Rule, count: usize, work: &Work) -> Result<Option<&Self>> {
        let bounds = shape.bounds();
        if shape.count() > MOST_TRIANGLES.min(count / 2) || bounds.size().min_element() <= two_to(-500) {
            return Ok(None);
        }
        let material = (rule == Rule::Auto).then(|| shape.material(work)).transpose()?;
        let is_closed = match material {
            Some(material) => material.repaired().is_none(),
            None => rule.goes_by_any_ray(shape.seams(work)?.closure),
        };
        if !is_closed {
            return Ok(None);
        }
        (self.bounds, self.scale, self.by_parity) = (bounds, 2.0 / bounds.size(), rule == Rule::Parity);
        let shell_of =
            |triangle| material.map_or(Some((0, false)), |material| material.role(triangle).shell());
        let mut by_shell: ArrayVec<_, MOST_TRIANGLES> =
            shape.hittable().map(|at| (shell_of(at), at)).collect();
        by_shell.sort_unstable_by_key(|(shell, _)| shell.map_or(u32::MAX, |(shell, _)| shell));
        for run in by_shell.chunk_by(|a, b| a.0.map(|(shell, _)| shell) == b.0.map(|(shell, _)| shell)) {
            for &(shell, triangle) in run {
                // A triangle in no shell counts for nothing, but a point may still lie on it.
                let weight = shell.map_or(0.0, |(_, faces_in)| if faces_in { -1.0 } else { 1.0 });
                self.add(shape.triangle(triangle).0.map(|corner| self.scaled(corner)), weight);
            }
            let is_cavity =
                material.zip(run[0].0).is_some_and(|(material, (shell, _))| material.is_cavity(shell));
            self.shells.push((self.prisms.len() as u16, is_cavity));
        }
        Ok(Some(self))
    }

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

    /// Gives `answer` the place of each of `count` points. None is a doubt, or a point that is not finite.
    #[inline]
    pub fn locate(
        &self,
        kernel: Kernel,
        (count, point): (usize, impl Fn(usize) -> DVec3),
        mut answer: impl FnMut(usize, Option<Place>) -> Result<()>,
    ) -> Result<()> {
        with_simd!(kernel, |simd| {
            for first in (0..count).step_by(LANES) {
                let mut rows = [Row([0.0; LANES]); 3];
                for lane in 0..LANES {
                    let scaled = self.scaled(point((first + lane).min(count - 1)));
                    for (axis, row) in rows.iter_mut().enumerate() {
                        row.0[lane] = scaled[axis] as f32;
                    }
                }
                let (inside, sure) = self.eight(simd, &rows);
                for lane in 0..LANES.min(count - first) {
                    answer(
                        first + lane,
                        (sure >> lane & 1 != 0).then(|| Place::inside_if(inside >> lane & 1 != 0)),
                    )?;
                }
            }
            Ok(())
        })
    }

    /// A bit for each point that is inside, and one for each that is beyond doubt.
    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, rows: &[Row; 3]) -> (u32, u32) {
        let (x, y, z, zero) =
            (simd.load(&rows[0]), simd.load(&rows[1]), simd.load(&rows[2]), simd.splat(0.0));
        let (mut odd, mut closest, mut start) = (0, simd.splat(1.0), 0);
        let (mut in_earlier_solids, mut in_solid) = (0, 0);
        for &(end, is_cavity) in &self.shells {
            let mut sum = zero;
            for Prism { sides, roof, sign } in
                &self.prisms[std::mem::replace(&mut start, end.into())..end.into()]
            {
                let mut depth = z.mul_add(simd.splat(roof[2]), simd.splat(roof[3]));
                depth = x.mul_add(simd.splat(roof[0]), y.mul_add(simd.splat(roof[1]), depth));
                for side in sides {
                    depth = depth.min(height_over(simd, side, x, y));
                }
                sum = sum + zero.if_at_most(depth, simd.splat(*sign), zero);
                closest = closest.min(depth.abs());
            }
            if self.by_parity {
                odd = (0..).zip(sum.to_array()).map(|(lane, sum)| (sum as i32 as u32 & 1) << lane).sum();
            }
            let in_shell = simd.splat(1.0).at_most(sum.abs());
            if is_cavity {
                in_solid &= !in_shell
            } else {
                (in_earlier_solids, in_solid) = (in_earlier_solids | in_solid, in_shell)
            }
        }
        for wall in &self.walls {
            closest = closest.min(height_over(simd, wall, x, y).abs());
        }
        let inside = if self.by_parity { odd } else { in_earlier_solids | in_solid };
        let (near, is_finite) =
            (simd.splat(1.0 + DOUBT), (x.abs() + y.abs() + z.abs()).at_most(simd.splat(f32::MAX)));
        let in_box = x.abs().max(y.abs()).max(z.abs()).at_most(near);
        (inside & in_box, is_finite & (!in_box | simd.splat(DOUBT).at_most(closest)))
    }
}
