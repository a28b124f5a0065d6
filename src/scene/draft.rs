//! Edits of a private copy of a state. Dropping the draft undoes them all.

use super::index::Ids;
use super::layout::Layout;
use super::{Arrangement, Cluster, Instance, MeshId, State};
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::exact::Transform;
use crate::limits;
use crate::memory::{self, TryPush};
use crate::mesh::{Placement, Shape};
use std::sync::Arc;

/// A small mesh is copied into clusters until its copies have this many triangles; later instances share
/// its own tree. Copies are faster, so scenes that can afford them get more.
const COPIES_IN_A_SMALL_SCENE: usize = 1 << 17;
const COPIES_IN_A_LARGE_SCENE: usize = 1 << 12;
const LARGE_SCENE: usize = 4_000_000;
/// Less than this of a moved model is rebuilt rather than followed by its cluster's tree.
const WORTH_FOLLOWING: usize = 2048;
/// About the most that changing one instance copies of the maps, or of its cluster.
const BYTES_PER_CHANGE: usize = 8 << 10;

pub struct Draft {
    pub(super) state: State,
    /// Stands in for the state's layout.
    pub(super) clusters: Vec<Arc<Cluster>>,
    /// The instances that this draft has made pending.
    pub(super) changed: Vec<u64>,
    /// Where the last instance was found; the next is usually there too.
    last_cluster: usize,
}

impl Draft {
    pub fn of(state: &State) -> Result<Self> {
        memory::spend(BYTES_PER_CHANGE)?;
        let clusters = memory::copied(&state.layout.clusters)?;
        Ok(Self { state: state.clone(), clusters, changed: Vec::new(), last_cluster: 0 })
    }

    pub fn finish(mut self) -> Result<State> {
        let before = &self.state.layout.clusters;
        if before.len() != self.clusters.len()
            || std::iter::zip(before, &self.clusters).any(|(a, b)| !Arc::ptr_eq(a, b))
        {
            self.state.layout = Arc::new(Layout::new(self.clusters, self.state.settings.kind)?);
        }
        Ok(self.state)
    }

    pub fn add(&mut self, mesh: MeshId, shape: Arc<Shape>, placement: Placement) -> Result<()> {
        limits::check_count(self.state.instance_count() + 1, limits::INSTANCES, "instances")?;
        let uses = self.state.by_mesh.get(mesh).map_or(0, Ids::len);
        let flattened = self.would_flatten(&shape, uses);
        self.put(Instance::new(shape, placement, mesh, flattened)?)?;
        self.state.by_mesh.insert(mesh, placement.instance);
        self.state
            .by_element
            .get_or_default_cow(placement.model)
            .insert(placement.element, placement.instance);
        Ok(())
    }

    fn would_flatten(&self, shape: &Shape, earlier_uses: usize) -> bool {
        let large_scene = self.state.triangle_count > LARGE_SCENE;
        let allowance = if large_scene { COPIES_IN_A_LARGE_SCENE } else { COPIES_IN_A_SMALL_SCENE };
        shape.is_small() && earlier_uses * shape.count() <= allowance
    }

    pub fn set_transform(&mut self, id: u64, transform: Transform) -> Result<()> {
        self.put(self.state.instance(id)?.with_transform(transform)?)
    }

    pub fn remove(&mut self, id: u64) -> Result<()> {
        let instance = self.state.instance(id)?.clone();
        self.retire(&instance)?;
        self.state.instances.remove_cow(&id);
        self.state.census.note_removal();
        self.state.by_mesh.remove(instance.mesh, id);
        let Placement { model, element, .. } = instance.placement;
        let elements = self.state.by_element.get_or_default_cow(model);
        elements.remove(element, id);
        if elements.is_empty() {
            self.state.by_element.remove_cow(&model);
        }
        Ok(())
    }

    pub fn remove_elements(&mut self, model: u32, element: Option<u64>) -> Result<()> {
        let before = self.state.clone();
        before.instances_of(model, element).try_for_each(|instance| self.remove(instance.id()))
    }

    pub fn replace_shape(&mut self, mesh: MeshId, shape: &Arc<Shape>) -> Result<()> {
        let before = self.state.clone();
        for (instance, uses) in before.instances_of_mesh(mesh).zip(0..) {
            let replaced =
                Instance::new(shape.clone(), instance.placement, mesh, self.would_flatten(shape, uses));
            self.put(replaced.map_err(|error| error.at("instance", instance.id() as usize))?)?;
        }
        Ok(())
    }

    /// Trees that hold much of the model move with it, so that nothing large is rebuilt.
    pub fn move_model(&mut self, model: u32, motion: &Transform) -> Result<()> {
        motion.mirrors()?;
        let (before, clusters) = (self.state.clone(), memory::copied(&self.clusters)?);
        for instance in before.instances_of(model, None) {
            self.set_transform(instance.id(), motion.after(&instance.placement.transform))?;
        }
        for (index, cluster) in clusters.iter().enumerate() {
            if cluster.living_weight - self.clusters[index].living_weight < WORTH_FOLLOWING {
                continue;
            }
            let moved = |old: &Instance| {
                self.state.instances.get(&old.id()).filter(|_| old.placement.model == model).cloned()
            };
            if let Some(follower) = cluster.following(motion, moved)? {
                self.adopt_cluster(Arc::new(follower))?;
            }
        }
        Ok(())
    }

    /// Takes over clusters that were built from this state or an earlier one.
    pub fn adopt(&mut self, arrangement: &Arrangement) -> Result<()> {
        arrangement.clusters.iter().try_for_each(|cluster| self.adopt_cluster(cluster.clone()))
    }

    /// Members that have since been edited are struck, and the others leave wherever they were.
    pub fn adopt_cluster(&mut self, built: Arc<Cluster>) -> Result<()> {
        let mut adopted = built.clone();
        for number in 0..built.roster.len() {
            let Some(member) = built.roster.get(number) else { continue };
            if self
                .state
                .instances
                .get(&member.instance.id())
                .is_some_and(|now| now.is_same_as(&member.instance))
            {
                self.unhouse(&member.instance)?;
            } else {
                memory::spend(BYTES_PER_CHANGE)?;
                Arc::make_mut(&mut adopted).strike(number);
            }
        }
        self.clusters.try_push(adopted)
    }

    /// Adds an instance, or replaces the one with its id.
    fn put(&mut self, instance: Instance) -> Result<()> {
        memory::spend(BYTES_PER_CHANGE)?;
        let (id, has_triangles) = (instance.id(), !instance.bounds.is_empty());
        self.state.pristine = false;
        self.state.census.note(id);
        self.state.triangle_count += instance.shape.count();
        if let Some(old) = self.state.instances.insert_cow(id, Arc::new(instance)) {
            self.retire(&old)?;
        }
        if has_triangles {
            self.state.pending.insert_cow(id);
            self.changed.try_push(id)?;
        }
        Ok(())
    }

    fn retire(&mut self, instance: &Instance) -> Result<()> {
        self.state.pristine = false;
        self.state.triangle_count -= instance.shape.count();
        self.unhouse(instance)
    }

    fn unhouse(&mut self, instance: &Instance) -> Result<()> {
        memory::spend(BYTES_PER_CHANGE)?;
        if self.state.pending.contains(&instance.id()) {
            self.state.pending.remove_cow(&instance.id());
            return Ok(());
        }
        let candidates = (self.last_cluster..self.clusters.len()).chain(0..self.last_cluster);
        let mut near = candidates.filter(|&index| self.clusters[index].bounds.contains(&instance.bounds));
        if let Some((index, number)) =
            near.find_map(|index| Some((index, self.clusters[index].roster.number_of(instance.id())?)))
        {
            Arc::make_mut(&mut self.clusters[index]).strike(number);
            self.last_cluster = index;
        }
        Ok(())
    }
}
