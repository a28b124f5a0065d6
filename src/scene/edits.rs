//! The edits that a host can make to a draft.

use super::draft::Draft;
use super::index::range;
use super::instance::{Instance, MeshId};
use super::location::{Location, Slot};
use super::top_level::Entry;
use crate::bvh::TriangleSource;
use crate::error::Result;
use crate::exact::Transform;
use crate::limits;
use crate::memory::{self, TryPush};
use crate::mesh::{Placement, Shape};
use std::sync::Arc;

/// A small mesh is copied into groups until its copies have this many triangles; later instances share
/// its own BVH. Copies are faster, so scenes that can afford them get more.
const COPIES_IN_A_SMALL_SCENE: usize = 1 << 17;
const COPIES_IN_A_LARGE_SCENE: usize = 1 << 12;
const LARGE_SCENE: usize = 4_000_000;
/// A group's BVH follows a moved model that has this weight in it, and one part in `FOLLOWING_SHARE`.
const WORTH_FOLLOWING: usize = 2048;
const FOLLOWING_SHARE: usize = 16;
/// An instance of so many triangles is slow to flatten at each step of a drag, so meanwhile it is shared.
const WORTH_SHARING: usize = 128;

impl Draft<'_> {
    pub fn add(&mut self, mesh: MeshId, shape: Arc<Shape>, placement: Placement) -> Result<()> {
        limits::check_count(self.state.instance_count() + 1, limits::INSTANCES, "instances")?;
        let once = || usize::from(range(&self.state.by_mesh, (mesh, 0), (mesh, !0)).next().is_some());
        let uses = self.state.repeats.get(&mesh).copied().unwrap_or_else(once);
        let flattened = self.would_flatten(&shape, uses);
        self.put(Instance::new(shape, placement, mesh, flattened)?)?;
        if uses > 0 {
            self.state.repeats.insert_cow(mesh, uses + 1);
        }
        self.state.by_mesh.insert_cow((mesh, placement.instance), ());
        self.state.by_element.insert_cow(placement.rank(), ());
        Ok(())
    }

    fn would_flatten(&self, shape: &Shape, earlier_uses: usize) -> bool {
        let large_scene = self.state.triangle_count > LARGE_SCENE;
        let allowance = if large_scene { COPIES_IN_A_LARGE_SCENE } else { COPIES_IN_A_SMALL_SCENE };
        shape.is_small() && earlier_uses * shape.count() <= allowance
    }

    /// An instance that is moved again within a few moves is being dragged. It is shared until a few moves after
    /// its last.
    pub fn set_transform(&mut self, id: u64, transform: Transform) -> Result<()> {
        let mut moved = self.state.instance(id)?.with_transform(transform)?;
        let recent = &mut self.state.recently_moved;
        let again = recent.iter().position(|entry| entry.0 == id).map(|at| recent.remove(at));
        let is_dragged = again.is_some_and(|(_, was_dragged)| {
            was_dragged || (moved.flattened && moved.weight() > WORTH_SHARING)
        });
        moved.flattened &= !is_dragged;
        let oldest = recent.is_full().then(|| recent.remove(0));
        recent.push((id, is_dragged));
        self.put(moved)?;
        oldest.map_or(Ok(()), |oldest| self.end_drag(oldest))
    }

    fn end_drag(&mut self, (id, is_dragged): (u64, bool)) -> Result<()> {
        match self.state.instances.get(&id).filter(|_| is_dragged) {
            Some((instance, _)) => self.put(Instance::clone(instance).flattened_if_small()),
            None => Ok(()),
        }
    }

    pub fn remove(&mut self, id: u64) -> Result<()> {
        let instance = self.state.instance(id)?.clone();
        self.relocate(id, Location::Nowhere)?;
        self.state.instances.remove_cow(&id);
        self.state.pristine = false;
        self.state.triangle_count -= instance.shape.count();
        self.state.broad_phase.note_removal();
        self.state.by_element.remove_cow(&instance.placement.rank());
        self.state.by_mesh.remove_cow(&(instance.mesh, id));
        match self.state.repeats.get(&instance.mesh) {
            Some(&uses) if uses > 2 => self.state.repeats.insert_cow(instance.mesh, uses - 1),
            Some(_) => self.state.repeats.remove_cow(&instance.mesh),
            None => None,
        };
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

    /// Groups that hold much of the model move with it, so that nothing large is rebuilt.
    pub fn move_model(&mut self, model: u32, motion: &Transform) -> Result<()> {
        motion.mirrors()?;
        let before = self.state.clone();
        let mut by_group = memory::filled(Vec::new(), before.top.groups.end())?;
        for instance in before.instances_of(model, None) {
            self.put(instance.with_transform(motion.after(&instance.placement.transform))?)?;
            if let Some(Location::At(Slot { group: Some(group), number })) = before.location(instance.id()) {
                by_group[group as usize]
                    .try_push((number as usize, self.state.instance(instance.id())?.clone()))?;
            }
        }
        let mut followers = Vec::new();
        for (number, moved) in by_group.into_iter().enumerate() {
            let weight: usize = moved.iter().map(|entry| entry.1.weight()).sum();
            if weight >= WORTH_FOLLOWING
                && FOLLOWING_SHARE * weight >= before.top.group(number).weight
                && let Some(follower) = before.top.group(number).following(motion, moved, self.job)?
            {
                followers.try_push(Entry::Group(Arc::new(follower)))?;
            }
        }
        self.adopt(&followers)
    }

    /// Empties the BVH, and makes every instance pending.
    pub fn start_afresh(&mut self) -> Result<()> {
        for recent in std::mem::take(&mut self.state.recently_moved) {
            self.end_drag(recent)?;
        }
        let before = self.state.clone();
        for instance in before.instances().filter(|instance| !instance.bounds.is_empty()) {
            self.relocate(instance.id(), Location::Pending)?;
        }
        (self.state.top, self.vacated) = Default::default();
        self.include_pending()
    }
}
