//! Everything a scene holds at one moment. Cloning it takes constant time.

use super::arrangement::WORTH_THREADS;
use super::broad_phase::{BroadPhase, Neighbours};
use super::index::{Map, Set, range};
use super::instance::{Instance, MeshId};
use super::location::{Instances, Location, Slot};
use super::top_level::TopLevel;
use crate::bvh::{Settings, Validity};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::memory;
use crate::mesh::{ElementId, Shape};
use arrayvec::ArrayVec;
use std::sync::Arc;

/// What the maps take for each instance, with its `Arc`, by the count in tests/allocation/accounting.rs.
const INDEX_BYTES: usize = 105;

#[derive(Clone, Default)]
pub struct State {
    pub top: Arc<TopLevel>,
    /// How many instances have triangles and are not in the BVH yet.
    pub(super) pending_count: usize,
    pub(super) instances: Instances,
    /// The model, the element and the id of each instance.
    pub(super) by_element: Set<(u32, u64, u64)>,
    pub(super) by_mesh: Set<(MeshId, u64)>,
    /// How many instances each mesh has, if several. Most have one, and an edit would copy part of this map too.
    pub(super) repeats: Map<MeshId, usize>,
    pub(super) broad_phase: BroadPhase,
    /// Ids, oldest first, each with whether the instance is being dragged.
    pub(super) recently_moved: ArrayVec<(u64, bool), 16>,
    pub triangle_count: usize,
    pub settings: Settings,
    /// Nothing has changed since the whole BVH was built at once.
    pub pristine: bool,
}

impl State {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Whether the BVH holds every instance, as a query needs.
    #[inline(always)]
    pub fn is_arranged(&self) -> bool {
        self.pending_count == 0
    }

    pub fn instance(&self, id: u64) -> Result<&Arc<Instance>> {
        self.instances.get(&id).map(|entry| &entry.0).ok_or_else(|| {
            Error::Handle(format!(
                "the scene has no instance {id}: it was removed, or belongs to another scene"
            ))
        })
    }

    pub(super) fn location(&self, id: u64) -> Option<Location> {
        self.instances.get(&id).map(|entry| entry.1)
    }

    /// Whether it has this instance, unchanged.
    pub(super) fn holds(&self, instance: &Instance) -> bool {
        self.instances.get(&instance.id()).is_some_and(|entry| entry.0.is_same_as(instance))
    }

    pub fn neighbours(&self, job: &Job) -> Result<Neighbours<'_>> {
        self.broad_phase.over(&self.instances, job)
    }

    /// In the order of adding.
    pub fn instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.instances.into_iter().map(|(_, entry)| &entry.0)
    }

    /// In rising order.
    pub fn models(&self) -> impl Iterator<Item = u32> {
        let first_from = |model| Some(range(&self.by_element, (model, 0, 0), (!0, !0, !0)).next()?.0);
        std::iter::successors(first_from(0), move |model: &u32| first_from(model.checked_add(1)?))
    }

    /// The instances of one element of a model, or of all, by element and then in the order of adding.
    pub fn instances_of(&self, model: u32, element: Option<u64>) -> impl Iterator<Item = &Arc<Instance>> {
        let (least, greatest) = ((model, element.unwrap_or(0), 0), (model, element.unwrap_or(!0), !0));
        range(&self.by_element, least, greatest).filter_map(|(_, _, id)| Some(&self.instances.get(&id)?.0))
    }

    pub fn instances_of_element(&self, (model, element): ElementId) -> impl Iterator<Item = &Instance> {
        self.instances_of(model, Some(element)).map(|instance| &**instance)
    }

    pub(super) fn instances_of_mesh(&self, mesh: MeshId) -> impl Iterator<Item = &Arc<Instance>> {
        range(&self.by_mesh, (mesh, 0), (mesh, !0)).filter_map(|(_, id)| Some(&self.instances.get(&id)?.0))
    }

    /// Each mesh once.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let first_from = |mesh| range(&self.by_mesh, (mesh, 0), (!0, !0)).next();
        let firsts = std::iter::successors(first_from(0), move |(mesh, _): &(MeshId, _)| {
            first_from(mesh.checked_add(1)?)
        });
        firsts.filter_map(|(_, id)| Some(&*self.instances.get(&id)?.0.shape))
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    /// Does now what inside tests would do to each mesh when they first meet it.
    pub fn prepare_inside_tests(&self, job: &Job) -> Result<()> {
        let shapes = memory::collect(self.shapes())?;
        job.narrowed(usize::from(self.triangle_count < WORTH_THREADS), |job| {
            job.each(shapes.chunks(16), |shapes, job| {
                shapes.iter().try_for_each(|shape| shape.prepare_inside_tests(job)).and_then(|()| job.poll())
            })
        })
    }

    /// Checks every BVH, and that each instance is where it is said to be, and nowhere else.
    pub fn validate(&self) -> Validity {
        self.top.validate()?;
        self.shapes().try_for_each(Shape::validate)?;
        let (top, mut counts) = (&self.top, [0; 2]);
        for (id, (instance, location)) in &self.instances {
            let is_there = match *location {
                Location::Nowhere => instance.bounds.is_empty(),
                Location::Pending => true,
                Location::At(Slot { group, number }) => match group {
                    Some(group) => top.group(group as usize).member(number as usize),
                    None => top.shared.get(number as usize).and_then(|it| Some(it.instances().next()?.1)),
                }
                .is_some_and(|held| held.is_same_as(instance)),
            };
            if !is_there {
                return Err(format!("instance {id} is not at {location:?}"));
            }
            counts[usize::from(*location == Location::Pending)] +=
                usize::from(*location != Location::Nowhere);
        }
        let held = top.shared.len() + top.groups().map(|(_, group)| group.members.len()).sum::<usize>();
        match [held, self.pending_count] {
            found if found == counts => Ok(()),
            found => Err(format!("{found:?} instances are held and pending, not {counts:?}")),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let instances = self.instance_count() * (size_of::<Instance>() + INDEX_BYTES);
        size_of::<Self>()
            + instances
            + self.top.memory_bytes()
            + self.broad_phase.memory_bytes()
            + self.shapes().map(Shape::memory_bytes).sum::<usize>()
    }
}
