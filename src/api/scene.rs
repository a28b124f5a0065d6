//! Making, freezing and tuning scenes.

use super::hit::unsigned_zeros;
use super::options::BuildOptions;
use super::target::{Live, Target};
use crate::error::Result;
use crate::exact::{Bounds, Transform};
use crate::live::LiveScene;
use crate::memory;
use crate::mesh::Placement;
use crate::scene::{Instance, MeshId};
use glam::DAffine3;
use std::ops::Deref;
use std::sync::Arc;

/// One placement of a mesh in one scene and its snapshots. Never 0, and never used again.
pub type InstanceId = u64;

/// The host's names for an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    /// A document, or one placed link.
    pub model: u32,
    /// One element may have many instances.
    pub element: u64,
    pub category: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstanceInfo {
    pub tags: Tags,
    pub transform: DAffine3,
    /// Of the placed triangles.
    pub bounds: Bounds,
    pub mesh: MeshId,
}

/// Placed meshes. A clone is the same scene.
#[derive(Clone)]
pub struct Scene(Target);

impl Scene {
    /// It keeps the options' tree kind, leaf size and thread limit for all its own tree work.
    pub fn new(options: &BuildOptions) -> Result<Self> {
        options.run(|settings, _| Self::of(|| LiveScene::new(settings, options.max_threads as usize)))
    }

    /// Freezes the present state, in constant time. A snapshot cannot be edited.
    pub fn snapshot(&self) -> Result<Self> {
        Self::of(|| self.live().snapshot())
    }

    /// Builds the best trees now, so that no query pays for pending work. Without options it keeps its tree
    /// kind and leaf size.
    pub fn optimize(&self, options: Option<&BuildOptions>) -> Result<()> {
        let base = self.live().state().clone();
        BuildOptions::run_or_keep(options, base.settings, |settings, job| {
            self.live().optimize(&base, settings, job)
        })
    }

    pub fn instance(&self, instance: InstanceId) -> Result<InstanceInfo> {
        let state = self.live().state();
        let instance = state.instance(instance)?;
        let Placement { model, element, category, transform, .. } = instance.placement;
        Ok(InstanceInfo {
            tags: Tags { model, element, category },
            transform: DAffine3::from_mat3_translation(transform.axes, transform.origin),
            bounds: reported(Instance::tight_bounds(std::iter::once(instance))),
            mesh: instance.mesh,
        })
    }

    pub(super) fn of(make: impl FnOnce() -> LiveScene) -> Result<Self> {
        memory::spend(size_of::<LiveScene>())?;
        Ok(Self(Target(Live::Scene(Arc::new(make())))))
    }

    pub(super) fn live(&self) -> &Arc<LiveScene> {
        match &self.0.0 {
            Live::Scene(scene) => scene,
            Live::Mesh(_) => unreachable!("a scene's target is a scene"),
        }
    }
}

impl Deref for Scene {
    type Target = Target;

    #[inline(always)]
    fn deref(&self) -> &Target {
        &self.0
    }
}

pub(super) fn to_transform(affine: &DAffine3) -> Transform {
    Transform { axes: affine.matrix3, origin: affine.translation }
}

pub(super) fn reported(Bounds { min, max }: Bounds) -> Bounds {
    Bounds { min: unsigned_zeros(min), max: unsigned_zeros(max) }
}
