//! Handles and the small values that every part of the API uses.

use crate::error::{Error, Result};
use crate::exact::{Bounds, Plane, Transform};
use crate::memory::Unaligned;
use crate::mesh::ElementId;
use crate::query::Selector;
use glam::{DMat3, DVec3};
use std::ffi::c_void;

/// Triangles, with a tree for queries.
pub struct plumb_mesh {
    _opaque: (),
}

/// Placed meshes.
pub struct plumb_scene {
    _opaque: (),
}

/// A plumb_mesh * or a plumb_scene *: every query takes either.
pub type plumb_target = *const c_void;

/// One placement of a mesh in one scene and its snapshots. Never 0, and never used again.
pub type plumb_instance = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// The box of nothing has min = +infinity and max = -infinity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_box {
    pub min: plumb_vec3,
    pub max: plumb_vec3,
}

/// The plane through origin. "Above" is where the normal points, which may have any length. A plane is
/// bad if it holds a NaN or an infinity, or its normal is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_plane {
    pub origin: plumb_vec3,
    pub normal: plumb_vec3,
}

/// Local to world: ((x_axis * x + y_axis * y) + z_axis * z) + origin, each step rounded to double.
/// It may scale, shear and mirror, but must be invertible.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct plumb_transform {
    pub x_axis: plumb_vec3,
    pub y_axis: plumb_vec3,
    pub z_axis: plumb_vec3,
    pub origin: plumb_vec3,
}

/// The entry stands for every element of its model.
pub const PLUMB_ELEMENT_WHOLE_MODEL: u32 = 1u32;
/// The entry stands for no element.
pub const PLUMB_ELEMENT_NONE: u32 = 2u32;

/// Names an element: all instances that were added with this model and element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct plumb_element {
    pub element: u64,
    pub model: u32,
    /// 0, PLUMB_ELEMENT_WHOLE_MODEL or PLUMB_ELEMENT_NONE.
    pub flags: u32,
}

impl plumb_element {
    pub(crate) const NONE: Self = Self { element: 0, model: 0, flags: PLUMB_ELEMENT_NONE };

    #[inline(always)]
    pub(crate) fn selector(self) -> Selector {
        match self.flags {
            0 => Selector::Element { model: self.model, element: self.element },
            PLUMB_ELEMENT_WHOLE_MODEL => Selector::Model(self.model),
            _ => Selector::Nothing,
        }
    }
}

#[inline(always)]
pub(crate) fn check_elements(elements: &[Unaligned<plumb_element>], name: &str) -> Result<()> {
    let known = PLUMB_ELEMENT_WHOLE_MODEL | PLUMB_ELEMENT_NONE;
    match elements
        .iter()
        .map(|element| element.get().flags)
        .enumerate()
        .find(|(_, flags)| flags & !known != 0)
    {
        Some((index, flags)) => Err(Error::Argument(format!(
            "{name}[{index}].flags is {flags}, which is not a PLUMB_ELEMENT flag"
        ))),
        None => Ok(()),
    }
}

impl From<ElementId> for plumb_element {
    #[inline(always)]
    fn from((model, element): ElementId) -> Self {
        Self { element, model, flags: 0 }
    }
}

impl From<plumb_vec3> for DVec3 {
    #[inline(always)]
    fn from(plumb_vec3 { x, y, z }: plumb_vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DVec3> for plumb_vec3 {
    /// Adding zero clears a zero's sign, which depends on whether a transform was applied.
    #[inline(always)]
    fn from(vector: DVec3) -> Self {
        let DVec3 { x, y, z } = vector + 0.0;
        Self { x, y, z }
    }
}

impl From<Bounds> for plumb_box {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<plumb_plane> for Plane {
    fn from(plumb_plane { origin, normal }: plumb_plane) -> Self {
        Self { origin: origin.into(), normal: normal.into() }
    }
}

impl From<plumb_transform> for Transform {
    fn from(plumb_transform { x_axis, y_axis, z_axis, origin }: plumb_transform) -> Self {
        Self { axes: DMat3::from_cols(x_axis.into(), y_axis.into(), z_axis.into()), origin: origin.into() }
    }
}

impl From<Transform> for plumb_transform {
    fn from(Transform { axes, origin }: Transform) -> Self {
        let [x_axis, y_axis, z_axis, origin] =
            [axes.x_axis, axes.y_axis, axes.z_axis, origin].map(|DVec3 { x, y, z }| plumb_vec3 { x, y, z });
        Self { x_axis, y_axis, z_axis, origin }
    }
}
