//! Hits, and what a host can do with them afterwards.

use super::boundary::host::{self, growable};
use super::boundary::{Bodies, guarded, handles};
use super::{PLUMB_NO_PART, VertexArray, plumb_instance, plumb_mesh, plumb_status, plumb_target, plumb_vec3};
use crate::error::{Error, Result};
use crate::live::LiveMesh;
use crate::mesh::Surface;
use crate::query::Hit;
use glam::DVec3;
use std::cmp::Ordering;
use std::ffi::c_void;
use std::ops::{Add, Mul, Sub};

pub const PLUMB_HIT_FOUND: u32 = 1u32;
/// The triangle was met from its front. Hits merged at an edge or corner can have both sides.
pub const PLUMB_HIT_FRONT: u32 = 2u32;
pub const PLUMB_HIT_BACK: u32 = 4u32;
/// The query itself was bad.
pub const PLUMB_HIT_INVALID: u32 = 8u32;

/// A point on a triangle. Without PLUMB_HIT_FOUND in flags, every other field is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_hit {
    /// The ray's parameter, or the distance for a closest point.
    pub t: f64,
    /// In the target's coordinates. It is rounded: to cast on from it, see plumb_step_clear.
    pub point: plumb_vec3,
    /// Of unit length, on the triangle's front side.
    pub normal: plumb_vec3,
    /// point = (1 - u - v) a + u b + v c.
    pub u: f64,
    pub v: f64,
    pub element: u64,
    /// 0 for a mesh.
    pub instance: plumb_instance,
    pub part_tag: u64,
    pub category: i64,
    pub reserved: u64,
    pub model: u32,
    /// In the host's own numbering.
    pub triangle: u32,
    /// The part's index, or PLUMB_NO_PART.
    pub part: u32,
    /// PLUMB_HIT_* bits.
    pub flags: u32,
}

impl plumb_hit {
    pub(crate) fn invalid() -> Self {
        Self { flags: PLUMB_HIT_INVALID, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn new<S: Surface>(hit: Option<Hit<S>>) -> Self {
        let Some(Hit { surface, triangle, t, point, normal, weights: (u, v), sides }) = hit else {
            return Self::default();
        };
        let (placement, (part, part_tag)) =
            (surface.placement(), surface.part_of(triangle).unwrap_or((PLUMB_NO_PART, 0)));
        Self {
            t,
            point: point.into(),
            normal: normal.into(),
            u,
            v,
            element: placement.element,
            instance: placement.instance,
            part_tag,
            category: placement.category,
            reserved: 0,
            model: placement.model,
            triangle,
            part,
            flags: PLUMB_HIT_FOUND
                | (u32::from(sides.front) * PLUMB_HIT_FRONT)
                | (u32::from(sides.back) * PLUMB_HIT_BACK),
        }
    }

    /// In this form a value that all three corners share comes back exactly.
    pub(crate) fn blend<T>(&self, [a, b, c]: [T; 3]) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        a + ((b - a) * self.u + (c - a) * self.v)
    }

    pub(crate) fn is_found(&self) -> bool {
        self.flags & PLUMB_HIT_FOUND != 0
    }
}

/// Numbers that the host keeps for each vertex: a normal, a UV, a temperature.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct plumb_attribute {
    pub struct_size: u32,
    /// One of PLUMB_POSITION_*.
    pub format: u32,
    pub values: *const c_void,
    /// Bytes from one vertex to the next; 0 = packed.
    pub stride: usize,
    /// The same as the mesh's.
    pub vertex_count: usize,
    /// The mesh that the values belong to, for a scene that places several: hits on other meshes are then
    /// passed over, and their results left as they are. NULL = every hit is on such a mesh.
    pub mesh: *const plumb_mesh,
    /// Numbers for each vertex; 0 = 1.
    pub components: u32,
    /// Leave it 0.
    pub reserved: u32,
}
growable!(plumb_attribute { format, values, stride, vertex_count, mesh, components, reserved });

/// Blends an attribute at hits, as (1 - u - v) a + u b + v c. out_values gets `components` doubles for
/// each hit, and zeros for a miss. The target is the scene or mesh that was hit, or the mesh whose
/// instances were. Values are not transformed: a normal stays in the mesh's own coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_interpolate(
    target: plumb_target,
    hits: *const plumb_hit,
    count: usize,
    attribute: *const plumb_attribute,
    out_values: *mut f64,
) -> plumb_status {
    guarded(|_| {
        let bodies = Bodies::of(target)?;
        // SAFETY: the host vouches for its pointers.
        let (hits, values, components, mesh, out) = unsafe {
            let plumb_attribute { format, values: start, stride, vertex_count, mesh, components, .. } =
                host::sized(attribute, "attribute")?;
            let components = components.max(1) as usize;
            let values = VertexArray {
                name: "attribute.values",
                start,
                format,
                components,
                stride,
                count: vertex_count,
            }
            .view()?;
            let out = host::out_array(out_values, count.saturating_mul(components), "out_values")?;
            (host::array(hits, count, "hits")?, values, components, mesh, out)
        };
        let only =
            (!mesh.is_null()).then(|| handles::get::<LiveMesh, _>(mesh, "attribute.mesh")).transpose()?;
        let blend = |hit: plumb_hit, out: &mut [host::Out<f64>]| -> Result<()> {
            if !hit.is_found() {
                out.iter_mut().for_each(|out| out.set(0.0));
                return Ok(());
            }
            let (body, mesh) = bodies.under(&hit)?;
            if only.as_ref().is_some_and(|only| only.id() != mesh) {
                return Ok(());
            }
            let (given, held) = (values.count, body.shape.positions().len());
            if given != held {
                return Err(Error::Argument(format!(
                    "the attribute has {given} vertices, but the mesh has {held}"
                )));
            }
            for (component, out) in out.iter_mut().enumerate() {
                let at_corners = body.shape.triangles()[hit.triangle as usize]
                    .map(|vertex| values.number(vertex as usize, component));
                out.set(hit.blend(at_corners));
            }
            Ok(())
        };
        let mut pairs = hits.iter().zip(out.chunks_mut(components)).enumerate();
        pairs
            .try_for_each(|(index, (hit, out))| blend(hit.get(), out).map_err(|error| error.at("hit", index)))
    })
}

/// The side that the ray came from, for shadow and mirror rays. A hit with both sides counts as front.
pub const PLUMB_SIDE_FACING: u32 = 0;
/// The other side, for rays that go on through.
pub const PLUMB_SIDE_BEYOND: u32 = 1;
pub const PLUMB_SIDE_FRONT: u32 = 2;
pub const PLUMB_SIDE_BACK: u32 = 3;

/// For each hit, a point that exact arithmetic has shown to lie strictly on the chosen side of its
/// triangle's plane, some ulps from hit.point. A ray from there that leaves the plane, with t_min = 0,
/// cannot hit that triangle. `side` is one of PLUMB_SIDE_*. A miss gives its point unchanged, as does a
/// triangle without area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plumb_step_clear(
    target: plumb_target,
    hits: *const plumb_hit,
    count: usize,
    side: u32,
    out_points: *mut plumb_vec3,
) -> plumb_status {
    guarded(|_| {
        let bodies = Bodies::of(target)?;
        // Whether the point goes to the front, for a hit from the front and from the back.
        let to_front =
            host::choice(side, &[[true, false], [false, true], [true, true], [false, false]], "side")?;
        // SAFETY: the host vouches for its pointers.
        let (hits, out) =
            unsafe { (host::array(hits, count, "hits")?, host::out_array(out_points, count, "out_points")?) };
        let step = |hit: plumb_hit| -> Result<DVec3> {
            let point = DVec3::from(hit.point);
            if !hit.is_found() {
                return Ok(point);
            } else if !point.is_finite() {
                return Err(Error::Argument("its point is NaN or infinite".into()));
            }
            let (body, _) = bodies.with_triangle(hit.instance, hit.triangle)?;
            let from_back = hit.flags & (PLUMB_HIT_FRONT | PLUMB_HIT_BACK) == PLUMB_HIT_BACK;
            let side = if to_front[usize::from(from_back)] != body.placement.mirrored {
                Ordering::Greater
            } else {
                Ordering::Less
            };
            Ok(body.triangle(hit.triangle).step_clear(point, side).unwrap_or(point))
        };
        for (index, (hit, out)) in hits.iter().zip(out).enumerate() {
            out.set(step(hit.get()).map_err(|error| error.at("hit", index))?.into());
        }
        Ok(())
    })
}
