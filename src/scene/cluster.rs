//! Nearby instances under one tree: the unit of building, of rebuilding and of f32 precision.

use super::Instance;
use super::roster::{Member, PlacedTree, Roster};
use super::soup::Soup;
use crate::error::Result;
use crate::exact::{Bounds, Transform, two_to};
use crate::memory;
use crate::mesh::Body;
use crate::tree::{BoxTree, Frame, Settings, TreeKind, TriangleSource, TriangleTree};
use crate::work::Work;
use std::sync::Arc;

/// A tree that has drifted this far from its triangles, in its own units, is not worth carrying along.
const MOST_DRIFT: f64 = two_to(-20);

#[derive(Clone)]
pub enum Contents {
    /// The members' world triangles in one tree. The frame is not the tree's own once the model has moved.
    Flat { frame: Frame, tree: Arc<TriangleTree> },
    /// The members' boxes, each leading to its mesh's own tree.
    Placed(Option<Arc<BoxTree>>),
}

#[derive(Clone)]
pub struct Cluster {
    pub contents: Contents,
    pub roster: Roster,
    pub bounds: Bounds,
    /// The box of the members' centres. Unlike `bounds`, it hardly overlaps the neighbours'.
    pub(super) cell: Bounds,
    pub(super) built_weight: usize,
    pub(super) living_weight: usize,
    /// It holds recent edits from anywhere, until tidying settles them.
    pub(super) young: bool,
}

/// One tree of triangles, with the way to it from the target's coordinates and back to its owners.
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub frame: &'a Frame,
    pub tree: &'a TriangleTree,
    pub owners: Owners<'a>,
}

#[derive(Clone, Copy)]
pub enum Owners<'a> {
    One(Body<'a>),
    Many(&'a Roster),
}

impl<'a> Owners<'a> {
    /// The body and triangle behind an id of the tree, unless that instance has been struck.
    #[inline(always)]
    pub fn resolve(&self, id: u32) -> Option<(Body<'a>, u32)> {
        match *self {
            Self::One(body) => Some((body, id)),
            Self::Many(roster) => {
                let (number, triangle) = Soup::split_id(id);
                Some((roster.get(number)?.instance.body(), triangle))
            }
        }
    }

    #[inline(always)]
    pub fn all_living(&self) -> bool {
        match self {
            Self::One(_) => true,
            Self::Many(roster) => roster.living() == roster.len(),
        }
    }
}

impl Member {
    pub(super) fn with_own_tree(instance: Arc<Instance>, work: &Work) -> Result<Self> {
        let (tree, transform) = (instance.shape.lend_tree(work)?, &instance.placement.transform);
        let frame = tree.frame.carried(transform);
        let drift = Frame::drift(
            [(&tree.frame, &Transform::IDENTITY), (&frame, transform)],
            &instance.shape.bounds(),
        );
        let frame = frame.with_more_slack(drift).serving(&instance.bounds);
        Ok(Self { instance, own_tree: Some(Arc::new(PlacedTree { frame, tree })) })
    }

    /// For a member of a [`Contents::Placed`] cluster.
    #[inline(always)]
    pub fn patch(&self) -> Option<Patch<'_>> {
        let PlacedTree { frame, tree } = self.own_tree.as_deref()?;
        Some(Patch { frame, tree, owners: Owners::One(self.instance.body()) })
    }
}

impl Cluster {
    fn new(contents: Contents, roster: Roster, young: bool) -> Self {
        let instances = || roster.members().map(|member| &member.instance);
        let weight = instances().map(|instance| instance.weight()).sum();
        Self {
            bounds: Bounds::enclosing(instances().map(|instance| instance.bounds)),
            cell: Bounds::around(instances().map(|instance| instance.bounds.centre())),
            built_weight: weight,
            living_weight: weight,
            contents,
            roster,
            young,
        }
    }

    /// The caller has announced the triangles to `work`.
    pub(super) fn flat(instances: &mut [Arc<Instance>], settings: Settings, work: &Work) -> Result<Self> {
        instances.sort_unstable_by_key(|instance| instance.id());
        let tree = Arc::new(TriangleTree::build(&Soup::new(instances)?, settings, work)?);
        let members = memory::collect(
            instances.iter().map(|instance| Member { instance: instance.clone(), own_tree: None }),
        )?;
        Ok(Self::new(Contents::Flat { frame: tree.frame, tree }, Roster::new(members)?, false))
    }

    pub(super) fn placed(mut members: Vec<Member>, kind: TreeKind, young: bool, work: &Work) -> Result<Self> {
        members.sort_unstable_by_key(|member| member.instance.id());
        let boxes = memory::collect(members.iter().map(|member| member.instance.bounds))?;
        let contents = Contents::Placed(BoxTree::build(&boxes, kind, work)?.map(Arc::new));
        Ok(Self::new(contents, Roster::new(members)?, young))
    }

    /// The same tree for those members that `motion` has carried off, each as `moved` gives it. None if
    /// the tree cannot follow them.
    pub(super) fn following(
        &self,
        motion: &Transform,
        moved: impl Fn(&Instance) -> Option<Arc<Instance>>,
    ) -> Result<Option<Self>> {
        let Contents::Flat { frame: old_frame, tree } = &self.contents else { return Ok(None) };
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
        let mut cluster =
            Self { built_weight: self.built_weight, ..Self::new(Contents::Placed(None), roster, false) };
        let frame = frame.with_more_slack(drift).serving(&cluster.bounds);
        cluster.contents = Contents::Flat { frame, tree: tree.clone() };
        Ok((followed && frame.slack_from(cluster.bounds.centre()) < 16.0 * MOST_DRIFT).then_some(cluster))
    }

    pub(super) fn is_flat(&self) -> bool {
        matches!(self.contents, Contents::Flat { .. })
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.roster.members().map(|member| &member.instance)
    }

    pub(super) fn strike(&mut self, number: usize) {
        self.living_weight -= self.roster.strike(number).map_or(0, |member| member.instance.weight());
    }
}
