//! One immutable state of one placed mesh.

use crate::bvh::TriangleSource;
use crate::error::{Error, Result};
use crate::exact::{Bounds, Transform};
use crate::limits;
use crate::mesh::{Body, Placement, Shape};
use glam::DVec3;
use std::sync::Arc;

/// The handle under which the host knows a mesh.
pub type MeshId = u64;

/// What putting any instance in a BVH costs, in triangles.
const BASE_WEIGHT: usize = 4;
const NOISE_ULPS: f64 = 64.0;

#[derive(Clone)]
#[repr(C)] // What a hit reads comes first.
pub struct Instance {
    pub shape: Arc<Shape>,
    pub placement: Placement,
    /// Holds the placed triangles, though not tightly when they are turned.
    pub bounds: Bounds,
    /// The largest number met in placing its vertices.
    magnitude: f64,
    pub mesh: MeshId,
    /// Whether its triangles belong in a group's BVH, rather than shared through the mesh's own.
    pub flattened: bool,
}

impl Instance {
    /// Sets `placement.mirrored`.
    pub fn new(shape: Arc<Shape>, mut placement: Placement, mesh: MeshId, flattened: bool) -> Result<Self> {
        placement.mirrored = placement.transform.mirrors()?;
        let bounds = placement.transform.bounds(&shape.bounds());
        let reach = bounds.reach_from(DVec3::ZERO).max_element();
        let magnitude = placement.transform.magnitude_over(&shape.bounds());
        if !(reach <= limits::COORDINATE && magnitude.is_finite()) {
            let limit = limits::COORDINATE;
            return Err(Error::Limit(format!(
                "the placed mesh reaches {reach:e}, past the limit of {limit:e}"
            )));
        }
        Ok(Self { shape, placement, bounds, magnitude, mesh, flattened })
    }

    pub(super) fn with_transform(&self, transform: Transform) -> Result<Self> {
        Self::new(self.shape.clone(), Placement { transform, ..self.placement }, self.mesh, self.flattened)
    }

    pub(super) fn flattened_if_small(self) -> Self {
        Self { flattened: self.shape.is_small(), ..self }
    }

    pub fn id(&self) -> u64 {
        self.placement.instance
    }

    #[inline(always)]
    pub fn body(&self) -> Body<'_> {
        Body { shape: &self.shape, placement: &self.placement }
    }

    /// How far rounding alone, ours or the host's, may have put its vertices from where they were meant.
    #[inline]
    pub fn noise(&self) -> f64 {
        NOISE_ULPS * (self.magnitude.next_up() - self.magnitude)
    }

    /// Whether a BVH built for one serves the other.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape)
            && (self.placement, self.flattened) == (other.placement, other.flattened)
    }

    /// What putting it in the BVH costs, in triangles.
    pub(super) fn weight(&self) -> usize {
        BASE_WEIGHT + if self.flattened { self.shape.count() } else { 0 }
    }

    /// The box of some instances' placed triangles themselves.
    pub fn tight_bounds<'a>(instances: impl Iterator<Item = &'a Arc<Self>>) -> Bounds {
        instances.fold(Bounds::EMPTY, |bounds, it| {
            if bounds.contains(&it.bounds) {
                return bounds;
            }
            let vertices = it.shape.hittable().flat_map(|triangle| it.shape.triangle(triangle).0);
            bounds.union(Bounds::around(vertices.map(|vertex| it.placement.transform.point(vertex))))
        })
    }
}

pub(super) fn weight_of(instances: &[Arc<Instance>]) -> usize {
    instances.iter().map(|instance| instance.weight()).sum()
}
