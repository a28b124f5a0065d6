//! A target's triangles at one moment, for calls that need no tree.

use super::handles::{self, Object};
use crate::bvh::TriangleSource;
use crate::error::{Error, Result};
use crate::ffi::{plumb_hit, plumb_instance, plumb_target};
use crate::mesh::{Body, Shape};
use crate::scene::{MeshId, State};
use std::sync::Arc;

pub(crate) enum Bodies {
    Mesh(Arc<Shape>, MeshId),
    Scene(Arc<State>),
}

impl Bodies {
    pub(crate) fn of(target: plumb_target) -> Result<Self> {
        let held = handles::hold(target, "target")?;
        match held.object() {
            Object::Mesh(mesh) => Ok(Self::Mesh(mesh.shape().clone(), mesh.id())),
            Object::Scene(scene) => Ok(Self::Scene(scene.state().clone())),
            _ => Err(held.is_not("mesh or scene")),
        }
    }

    /// `with_triangle` for a hit, which for a mesh may have come from any scene that places it.
    pub(crate) fn under(&self, hit: &plumb_hit) -> Result<(Body<'_>, MeshId)> {
        self.with_triangle(if matches!(self, Self::Mesh(..)) { 0 } else { hit.instance }, hit.triangle)
    }

    /// The body that has this triangle, and its mesh.
    pub(crate) fn with_triangle(
        &self,
        instance: plumb_instance,
        triangle: u32,
    ) -> Result<(Body<'_>, MeshId)> {
        let (body, mesh) = match self {
            Self::Mesh(shape, mesh) if instance == 0 => (Body::unplaced(shape), *mesh),
            Self::Mesh(..) => {
                return Err(Error::Handle(format!(
                    "the target is a mesh, so the instance is 0, not {instance}"
                )));
            }
            Self::Scene(state) => {
                state.instance(instance).map(|instance| (instance.body(), instance.mesh))?
            }
        };
        match body.shape.count() {
            count if (triangle as usize) < count => Ok((body, mesh)),
            count => Err(Error::Argument(format!("there is no triangle {triangle}: the mesh has {count}"))),
        }
    }
}
