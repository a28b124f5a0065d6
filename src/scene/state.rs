//! Everything a scene holds at one moment. Cloning it takes constant time.

use super::census::Census;
use super::layout::Layout;
use super::{Instance, MeshId};
use crate::error::{Error, Result};
use crate::exact::Bounds;
use crate::mesh::Shape;
use crate::tree::Settings;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Each edit copies a chunk of each map, so they are small.
const CHUNK: usize = 32;
type Map<K, V> = immutable_chunkmap::map::Map<K, V, CHUNK>;
pub(super) type Set<K> = immutable_chunkmap::set::Set<K, CHUNK>;
/// What the maps take for each instance, with its `Arc`, by the count in tests/allocation/accounting.rs.
const INDEX_BYTES: usize = 105;

#[derive(Clone, Default)]
pub struct State {
    pub(super) layout: Arc<Layout>,
    /// Instances with triangles that no cluster holds yet. Every other one is in exactly one.
    pub(super) pending: Set<u64>,
    pub(super) instances: Map<u64, Arc<Instance>>,
    /// Model, element, instance.
    pub(super) by_element: Set<(u32, u64, u64)>,
    pub(super) by_mesh: Set<(MeshId, u64)>,
    pub(super) mesh_uses: Map<MeshId, u32>,
    pub(super) census: Census,
    pub(super) triangle_count: usize,
    pub(super) settings: Settings,
    /// Nothing has changed since all clusters were built together.
    pub(super) pristine: bool,
}

impl State {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Whether the layout holds every instance, as a query needs.
    #[inline(always)]
    pub fn is_arranged(&self) -> bool {
        self.pending.len() == 0
    }

    #[inline(always)]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn instance(&self, id: u64) -> Result<&Arc<Instance>> {
        self.instances.get(&id).ok_or_else(|| {
            Error::Handle(format!(
                "the scene has no instance {id}: it was removed, or belongs to another scene"
            ))
        })
    }

    /// In the order of adding.
    pub fn instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.instances.into_iter().map(|(_, instance)| instance)
    }

    /// The instances of some elements of a model, by element and then in the order of adding.
    pub fn instances_of(
        &self,
        model: u32,
        elements: RangeInclusive<u64>,
    ) -> impl Iterator<Item = &Arc<Instance>> {
        let keys = self.by_element.range((model, *elements.start(), 0)..=(model, *elements.end(), u64::MAX));
        keys.filter_map(|(_, _, id)| self.instances.get(id))
    }

    pub(super) fn instances_of_mesh(&self, mesh: MeshId) -> impl Iterator<Item = &Arc<Instance>> {
        self.by_mesh.range((mesh, 0)..=(mesh, u64::MAX)).filter_map(|(_, id)| self.instances.get(id))
    }

    /// Each mesh once.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.mesh_uses.into_iter().filter_map(|(&mesh, _)| Some(&*self.instances_of_mesh(mesh).next()?.shape))
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// The box of the placed triangles themselves.
    pub fn tight_bounds(&self) -> Bounds {
        self.instances().fold(Bounds::EMPTY, |bounds, instance| {
            if bounds.contains(&instance.bounds) { bounds } else { bounds.union(instance.tight_bounds()) }
        })
    }

    pub fn memory_bytes(&self) -> usize {
        let instances = self.instance_count() * (size_of::<Instance>() + INDEX_BYTES);
        size_of::<Self>()
            + instances
            + self.layout.memory_bytes()
            + self.census.memory_bytes()
            + self.shapes().map(Shape::memory_bytes).sum::<usize>()
    }
}
