//! Everything a scene holds at one moment. Cloning it takes constant time.

use super::census::Census;
use super::index::{Ids, Index, Map, Set};
use super::layout::Layout;
use super::{Instance, MeshId};
use crate::bvh::Settings;
use crate::error::{Error, Result};
use crate::exact::Bounds;
use crate::mesh::Shape;
use std::sync::Arc;

/// What the maps take for each instance, with its `Arc`, by the count in tests/allocation/accounting.rs.
const INDEX_BYTES: usize = 105;

#[derive(Clone, Default)]
pub struct State {
    pub(super) layout: Arc<Layout>,
    /// Instances with triangles that no cluster holds yet. Every other one is in exactly one.
    pub(super) pending: Set<u64>,
    pub(super) instances: Map<u64, Arc<Instance>>,
    /// By model, then element.
    pub(super) by_element: Map<u32, Index>,
    pub(super) by_mesh: Index,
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

    /// The instances of one element of a model, or of all, by element and then in the order of adding.
    pub fn instances_of(&self, model: u32, element: Option<u64>) -> impl Iterator<Item = &Arc<Instance>> {
        let elements = self.by_element.get(&model);
        let one = element.and_then(|element| elements?.get(element));
        let all = elements.filter(|_| element.is_none()).into_iter().flat_map(Index::values);
        self.listed(one.into_iter().chain(all))
    }

    pub(super) fn instances_of_mesh(&self, mesh: MeshId) -> impl Iterator<Item = &Arc<Instance>> {
        self.listed(self.by_mesh.get(mesh).into_iter())
    }

    fn listed<'a>(&'a self, lists: impl Iterator<Item = &'a Ids>) -> impl Iterator<Item = &'a Arc<Instance>> {
        lists.flat_map(Ids::iter).filter_map(|id| self.instances.get(&id))
    }

    /// Each mesh once.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.by_mesh.values().filter_map(|ids| Some(&*self.instances.get(&ids.iter().next()?)?.shape))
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
