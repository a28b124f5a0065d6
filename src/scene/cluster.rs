//! Nearby instances under one tree: the unit of building, of rebuilding and of f32 precision.

use super::Instance;
use super::blas::{Blas, Owners, PlacedBvh};
use super::roster::{Member, Roster};
use super::soup::Soup;
use crate::bvh::{BoxTree, Bvh, Frame, Settings, TreeKind, TriangleSource};
use crate::error::Result;
use crate::exact::{Bounds, Transform, two_to};
use crate::job::Job;
use crate::memory;
use std::sync::Arc;

/// A tree that has drifted this far from its triangles, in its own units, is not worth carrying along.
const MOST_DRIFT: f64 = two_to(-20);

#[derive(Clone)]
pub struct Cluster {
    /// The members' world triangles in one tree. Without it, each member has its mesh's own.
    pub(super) flat: Option<PlacedBvh>,
    /// The members' boxes.
    pub boxes: Option<Arc<BoxTree>>,
    pub roster: Roster,
    pub bounds: Bounds,
    /// The greatest `Body::most_rounding` of the members that it was built with.
    pub most_rounding: f64,
    /// The box of the members' centres. Unlike `bounds`, it hardly overlaps the neighbours'.
    pub(super) cell: Bounds,
    pub(super) built_weight: usize,
    pub(super) living_weight: usize,
    /// It holds recent edits from anywhere, until tidying settles them.
    pub(super) young: bool,
}

impl Member {
    pub(super) fn with_own_tree(instance: Arc<Instance>, job: &Job) -> Result<Self> {
        memory::spend(size_of::<PlacedBvh>())?;
        Ok(Self { own_tree: Some(Arc::new(PlacedBvh::of(instance.body(), job)?)), instance })
    }

    /// None in a flat cluster.
    #[inline(always)]
    pub fn blas(&self) -> Option<Blas<'_>> {
        Some(self.own_tree.as_deref()?.blas(Owners::One(self.instance.body())))
    }
}

impl Cluster {
    fn new(roster: Roster, kind: TreeKind, young: bool, job: &Job) -> Result<Self> {
        let box_of = |number| roster.get(number).map_or(Bounds::EMPTY, |member| member.instance.bounds);
        let boxes = BoxTree::build(&memory::collect((0..roster.len()).map(box_of))?, kind, job)?;
        let instances = || roster.members().map(|member| &member.instance);
        let weight = instances().map(|instance| instance.weight()).sum();
        Ok(Self {
            bounds: Bounds::enclosing(instances().map(|instance| instance.bounds)),
            most_rounding: instances().map(|instance| instance.body().most_rounding()).fold(0.0, f64::max),
            cell: Bounds::around(instances().map(|instance| instance.bounds.centre())),
            built_weight: weight,
            living_weight: weight,
            flat: None,
            boxes: boxes.map(Arc::new),
            roster,
            young,
        })
    }

    /// The caller has announced the triangles to `job`.
    pub(super) fn flat(instances: &mut [Arc<Instance>], settings: Settings, job: &Job) -> Result<Self> {
        instances.sort_unstable_by_key(|instance| instance.id());
        let tree = Arc::new(Bvh::build(&Soup::new(instances)?, settings, job)?);
        let members = memory::collect(
            instances.iter().map(|instance| Member { instance: instance.clone(), own_tree: None }),
        )?;
        let flat = Some(PlacedBvh { frame: tree.frame, tree });
        Ok(Self { flat, ..Self::new(Roster::new(members)?, settings.kind, false, job)? })
    }

    pub(super) fn placed(mut members: Vec<Member>, kind: TreeKind, young: bool, job: &Job) -> Result<Self> {
        members.sort_unstable_by_key(|member| member.instance.id());
        Self::new(Roster::new(members)?, kind, young, job)
    }

    /// The same tree for those members that `motion` has carried off, each as `moved` gives it. None if
    /// the tree cannot follow them.
    pub(super) fn following(
        &self,
        motion: &Transform,
        moved: impl Fn(&Instance) -> Option<Arc<Instance>>,
    ) -> Result<Option<Self>> {
        let Some(PlacedBvh { frame: old_frame, tree }) = &self.flat else { return Ok(None) };
        let frame = old_frame.carried(motion);
        let (mut drift, mut followed) = (0f64, true);
        let roster = self.roster.replaced(|member| {
            let instance = moved(&member.instance)?;
            let views =
                [(old_frame, &member.instance.placement.transform), (&frame, &instance.placement.transform)];
            let own_drift = Frame::drift(views, &instance.shape.bounds());
            (drift, followed) = (drift.max(own_drift), followed && own_drift < MOST_DRIFT);
            Some(Member { instance, own_tree: None })
        })?;
        let kind = if self.boxes.is_some() { TreeKind::Midpoint } else { TreeKind::None };
        let mut cluster = Job::run(1, None, |job| Self::new(roster, kind, false, job))?;
        cluster.built_weight = self.built_weight;
        let frame = frame.with_more_slack(drift).serving(&cluster.bounds);
        cluster.flat = Some(PlacedBvh { frame, tree: tree.clone() });
        Ok((followed && frame.slack_from(cluster.bounds.centre()) < 16.0 * MOST_DRIFT).then_some(cluster))
    }

    /// None unless it is flat.
    #[inline(always)]
    pub fn blas(&self) -> Option<Blas<'_>> {
        Some(self.flat.as_ref()?.blas(Owners::Many(&self.roster)))
    }

    pub(super) fn is_flat(&self) -> bool {
        self.flat.is_some()
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.roster.members().map(|member| &member.instance)
    }

    pub(super) fn strike(&mut self, number: usize) {
        self.living_weight -= self.roster.strike(number).map_or(0, |member| member.instance.weight());
    }
}
