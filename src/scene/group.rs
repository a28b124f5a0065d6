//! Nearby small instances, with their world triangles in one BVH: the unit of building and of f32 precision.

use super::box_set::BoxSet;
use super::flattened::{Flattened, split_id};
use super::instance::{Instance, weight_of};
use super::member::Member;
use super::partition::{FARTHEST_MEMBER, LEAST_WEIGHT, MOST_WEIGHT};
use crate::bvh::{Bvh, Frame, Settings, TreeKind, TriangleSource, Validity};
use crate::error::Result;
use crate::exact::{Bounds, Transform, two_to};
use crate::job::Job;
use crate::memory;
use std::sync::Arc;

/// A BVH that has drifted this far from its triangles, in its own units, is not worth carrying along.
const MOST_DRIFT: f64 = two_to(-22);
/// A group may grow to this weight, which keeps its members under the 2^17 that a triangle's id has room for.
pub(super) const FULL: usize = MOST_WEIGHT + MOST_WEIGHT / 5;
/// A large group takes in what adds at most this share to the area of its box. The rest is another building.
const MOST_GROWTH: f64 = 0.5;
/// A group is built anew when one edit of many instances adds more than one part in this many.
const REBUILT_SHARE: usize = 3;
const MANY_INSTANCES: usize = 64;

#[derive(Clone)]
pub struct Group {
    pub(super) bvh: Bvh,
    pub members: BoxSet<Member>,
    /// Holds every member that it has had.
    pub(super) bounds: Bounds,
    pub(super) weight: usize,
    built_weight: usize,
}

impl Group {
    /// The caller has announced the triangles to `job`.
    pub(super) fn build(instances: &mut [Arc<Instance>], settings: Settings, job: &Job) -> Result<Self> {
        instances.sort_unstable_by_key(|instance| instance.id());
        let bvh = Bvh::over_triangles(&Flattened::new(instances, 0)?, settings, job)?;
        Self::over(bvh, instances, settings.kind, job)
    }

    /// The BVH has the triangles of these instances, numbered in this order.
    pub(super) fn over(bvh: Bvh, instances: &[Arc<Instance>], kind: TreeKind, job: &Job) -> Result<Self> {
        let (members, built_weight) = (BoxSet::default(), weight_of(instances));
        let mut group = Self { bvh, members, bounds: Bounds::EMPTY, weight: 0, built_weight };
        group.add_members(instances, kind, job).map(|_| group)
    }

    fn add_members(&mut self, instances: &[Arc<Instance>], kind: TreeKind, job: &Job) -> Result<Vec<usize>> {
        for instance in instances {
            self.bounds = self.bounds.union(instance.bounds);
            self.weight += instance.weight();
        }
        self.members.insert(instances.iter().map(Member::new), kind, job)
    }

    pub(super) fn member(&self, number: usize) -> Option<&Arc<Instance>> {
        self.members.get(number).map(|member| &member.instance)
    }

    /// Each with its number.
    pub(super) fn instances(&self) -> impl Iterator<Item = (usize, &Arc<Instance>)> {
        self.members.iter().map(|(number, member)| (number, &member.instance))
    }

    /// Whether rebuilding it takes no longer than an edit may.
    pub(super) fn is_small(&self) -> bool {
        self.weight <= LEAST_WEIGHT
    }

    /// How badly an instance fits, once the group has grown by `joining`. None if it must not join.
    /// Without room for more small groups, they take in anything.
    pub(super) fn misfit(&self, instance: &Instance, joining: usize, has_room: bool) -> Option<f64> {
        let (own, new) = (self.bounds, instance.bounds);
        let growth = own.union(new).half_area() - own.half_area();
        let fits = match self.is_small() {
            true => {
                !has_room || own.distance_to(&new) <= FARTHEST_MEMBER * (own.size() + new.size()).length()
            }
            false => growth <= MOST_GROWTH * own.half_area() && self.bvh.frame.covers(&new),
        };
        (fits && self.weight + joining + instance.weight() <= FULL)
            .then(|| growth + 1e-4 * own.centre().distance_squared(new.centre()))
    }

    /// A small group that has doubled is rebuilt too, since its axes came from its first few triangles.
    pub(super) fn is_better_rebuilt(&self, joining: &[Arc<Instance>], kind: TreeKind) -> bool {
        let (added, frame) = (weight_of(joining), &self.bvh.frame);
        let is_outgrown = || self.weight + added > 2 * self.built_weight || kind == TreeKind::None;
        (REBUILT_SHARE * added > self.weight && (self.is_small() || joining.len() > MANY_INSTANCES))
            || (self.is_small() && is_outgrown())
            || joining.iter().any(|instance| !frame.covers(&instance.bounds))
    }

    /// Gives the new members' numbers. The frame must cover them.
    pub(super) fn insert(
        &mut self,
        instances: &[Arc<Instance>],
        kind: TreeKind,
        job: &Job,
    ) -> Result<Vec<usize>> {
        let numbers = self.add_members(instances, kind, job)?;
        for (instance, &number) in instances.chunks(1).zip(&numbers) {
            self.bvh.insert_triangles(&Flattened::new(instance, number)?, job)?;
        }
        self.bvh.compact_a_little(job).map(|()| numbers)
    }

    pub(super) fn remove(&mut self, numbers: &[usize], job: &Job) -> Result<()> {
        let leaving = memory::collect(numbers.iter().filter_map(|&number| self.member(number).cloned()))?;
        self.weight -= weight_of(&leaving);
        self.members.remove(numbers, job)?;
        let keeps = |id| self.members.get(split_id(id).0).is_some();
        let region_of = |instance: &Arc<Instance>| {
            (
                instance.shape.bounds().corners().map(|corner| instance.placement.transform.point(corner)),
                instance.noise(),
            )
        };
        self.bvh.remove(leaving.iter().map(region_of), &keeps, job)
    }

    /// The same BVH for the members that `motion` has carried off, which `moved` gives with their numbers. None
    /// if the BVH cannot follow them.
    pub(super) fn following(
        &self,
        motion: &Transform,
        moved: Vec<(usize, Arc<Instance>)>,
        job: &Job,
    ) -> Result<Option<Self>> {
        let (old_frame, frame) = (&self.bvh.frame, self.bvh.frame.carried(motion));
        let (mut drift, mut stays) = (0f64, memory::filled(true, self.members.end())?);
        for (old, (number, new)) in moved.iter().filter_map(|entry| Some((self.member(entry.0)?, entry))) {
            let views = [(old_frame, &old.placement.transform), (&frame, &new.placement.transform)];
            let own_drift = Frame::drift(views, &new.shape.bounds());
            let keeps_side = (old.placement.mirrored != new.placement.mirrored)
                == (old_frame.mirrors() != frame.mirrors());
            if !(own_drift < MOST_DRIFT && keeps_side) {
                return Ok(None);
            }
            (drift, stays[*number]) = (drift.max(own_drift), false);
        }
        let mut group = self.clone();
        let others =
            memory::collect(self.members.iter().map(|entry| entry.0).filter(|&number| stays[number]))?;
        group.remove(&others, job)?;
        group.bounds = Bounds::enclosing(moved.iter().map(|entry| entry.1.bounds));
        group.members.replace_all(moved.iter().map(|(number, new)| (*number, Member::new(new))), job)?;
        group.bvh.frame =
            frame.with_more_error(drift).serving(&group.bounds.grown(group.bounds.size().length()));
        Ok((group.bvh.frame.error_from(group.bounds.centre()) < 16.0 * MOST_DRIFT).then_some(group))
    }

    pub(super) fn validate(&self) -> Validity {
        self.members.validate()?;
        let mut triangles = Vec::new();
        for (number, instance) in self.instances() {
            let source =
                Flattened::new(std::slice::from_ref(instance), number).map_err(|error| error.to_string())?;
            triangles.extend((0..source.count()).filter_map(|at| source.fetch(at)));
        }
        self.bvh.validate_triangles(triangles.into_iter())
    }
}

// `Owners::member_key` tells groups apart by their addresses.
const _: () = assert!(size_of::<Group>() > 256);
